//! A linear `≤`: bounds consistent, in linear time.
//!
//! Reasons come when asked for, and spend what the sum has to spare on leaving terms out.

use std::ops::{Add, Div, Mul, Sub};

use super::running_slack::RunningSlack;
use crate::engine::Domains;
use crate::model::{Assignment, Atom, IntVar, Linear, Relation, Side};
use crate::propagator::{BoxedPropagator, Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// The payload of a failure, where that of a bound is the index of its term.
const WHOLE_SUM: u32 = u32::MAX;
/// A sum with more terms than this keeps its slack between runs.
const MAX_SHORT: usize = 256;

/// The type that a sum is kept in: `i64` where it fits, or else `i128`.
pub(crate) trait Total:
    Copy
    + Ord
    + From<i64>
    + Into<i128>
    + TryFrom<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Send
    + Sync
    + 'static
{
}
impl Total for i64 {}
impl Total for i128 {}

#[derive(Clone)]
pub(crate) struct LinearAtMost<T> {
    /// The largest coefficient times span comes first.
    terms: Box<[Term<T>]>,
    bound: T,
    running: Option<Box<RunningSlack>>,
}

#[derive(Clone, Copy)]
struct Term<T> {
    coefficient: T,
    /// The coefficient times the declared span. With this much slack, neither this term nor a later one is pruned.
    reach: T,
    side: Side,
}

impl<T: Total> LinearAtMost<T> {
    /// Reads `linear` as a `≤`. Returns `None` if its sums may not fit `T`.
    pub fn new(linear: &Linear, domains: &Domains) -> Option<Self> {
        let extreme =
            |&(a, x): &(i64, IntVar)| i128::from(a) * i128::from(domains.min(x).abs().max(domains.max(x).abs()));
        T::try_from(2 * linear.terms.iter().map(extreme).sum::<i128>() + linear.bound.abs() + 1).ok()?;
        let term = |&(a, x): &(i64, IntVar)| Term {
            coefficient: a.into(),
            reach: T::from(a) * (domains.max(x) - domains.min(x)).into(),
            side: x.side,
        };
        let mut terms: Box<[Term<T>]> = linear.terms.iter().map(term).collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.reach));
        Some(Self { terms, bound: T::try_from(linear.bound).ok()?, running: None })
    }

    /// What is left of the bound with each term at its least.
    #[inline]
    fn slack(&mut self, cx: &mut impl Context) -> Result<T, Conflict> {
        let slack = self.running.as_mut().and_then(|running| running.update(cx)).map(T::from).unwrap_or_else(|| {
            self.terms.iter().fold(self.bound, |slack, term| slack - term.coefficient * cx.lower(term.side).into())
        });
        if let Some(running) = &self.running {
            running.record(cx, narrow(slack));
        }
        if slack < 0.into() {
            cx.fail(|why| why.later(WHOLE_SUM))?;
        }
        Ok(slack)
    }
}

impl LinearAtMost<i64> {
    /// Reads `linear` as a `≤`, with the narrowest sums that fit.
    pub fn boxed(linear: &Linear, domains: &Domains) -> BoxedPropagator {
        match Self::new(linear, domains) {
            Some(narrow) => BoxedPropagator::new(narrow),
            None => BoxedPropagator::new(LinearAtMost::<i128>::new(linear, domains).expect("checked when posted")),
        }
    }
}

/// For a value that is known to fit.
#[inline]
fn narrow<T: Total>(value: T) -> i64 {
    value.into() as i64
}

impl<T: Total> Propagator for LinearAtMost<T> {
    fn scope(&self) -> Vec<IntVar> {
        self.terms.iter().map(|term| IntVar::plain(term.side)).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.inequality().is_some_and(|linear| linear.holds(values))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Min);
        setup.priority(if self.terms.len() <= 4 { Priority::Fast } else { Priority::Normal });
        if self.terms.len() > MAX_SHORT && size_of::<T>() == size_of::<i64>() {
            let terms = self.terms.iter().map(|term| (term.side, narrow(term.coefficient)));
            self.running = Some(Box::new(RunningSlack::new(terms, setup)));
        }
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let slack = self.slack(cx)?;
        for (index, term) in (0..).zip(&self.terms).take_while(|(_, term)| term.reach > slack) {
            let (min, max) = (cx.lower(term.side), cx.upper(term.side));
            if term.coefficient * (max - min).into() > slack {
                cx.set(!Atom::bound(term.side, min + narrow(slack / term.coefficient) + 1), |why| why.later(index))?;
            }
        }
        Ok(())
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        self.slack(cx).map(drop)
    }

    fn explain(&self, atom: Atom, pruned: u32, why: &mut Why) {
        // With the pruned term just past its new bound, the sum would be too large by `spare + 1`.
        let least = |(index, term): (u32, &Term<T>)| {
            term.coefficient * if index == pruned { (!atom).value } else { why.min(IntVar::plain(term.side)) }.into()
        };
        let mut spare = (0..).zip(&self.terms).map(least).fold(T::from(-1) - self.bound, |sum, term| sum + term);
        why.always();
        let mut weakest: Option<(&Term<T>, i64)> = None;
        for (_, term) in (0..self.terms.len() as u32).zip(&self.terms).rev().filter(|&(index, _)| index != pruned) {
            let x = IntVar::plain(term.side);
            let min = why.min(x);
            let gain = term.coefficient * (min - why.root_min(x)).into();
            if gain <= spare {
                spare = spare - gain;
            } else if let Some((earlier, min)) = weakest.replace((term, min)) {
                why.add(Atom::bound(earlier.side, min));
            }
        }
        if let Some((term, min)) = weakest {
            why.add(Atom::bound(term.side, min - narrow(spare / term.coefficient)));
        }
    }

    fn inequality(&self) -> Option<Linear> {
        let terms = self.terms.iter().map(|term| (narrow(term.coefficient), IntVar::plain(term.side))).collect();
        Some(Linear { terms, relation: Relation::AtMost, bound: self.bound.into() })
    }
}
