//! Maximum, minimum and absolute value, bounds consistent in linear time.
//!
//! All three are a maximum over views. Precedences keep the result above each item, and one propagator makes some
//! item reach it.

use crate::constraints::function::{Function, call, hull, is_call};
use crate::constraints::shared::{bounds, claimed_min, exprs, post_clause};
use crate::model::{Assignment, Atom, Constraint, Domain, Expr, IntVar, Model};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// The payload of the result's bound, where that of an item's is its index.
const RESULT: u32 = u32::MAX;

/// The greatest of `items`. With none, it is undefined.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let dice = model.int_vars(3, 1..=6);
/// model.post((maximum(&dice) - minimum(&dice)).eq(5));
/// assert_eq!(model.solver().count()?, Count::Exact(30));
/// # Ok::<(), ModelError>(())
/// ```
pub fn maximum(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    call::<Maximum>(items)
}

/// The least of `items`. With none, it is undefined.
pub fn minimum(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    -maximum(negated(items))
}

/// The absolute value.
pub fn abs(x: impl Into<Expr>) -> Expr {
    call::<Magnitude>([x])
}

/// `result` is the greatest of `items`.
pub fn is_maximum(result: impl Into<Expr>, items: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    is_call::<Maximum>(result, items)
}

/// `result` is the least of `items`.
pub fn is_minimum(result: impl Into<Expr>, items: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    is_maximum(-result.into(), negated(items))
}

/// `result` is the absolute value of `x`.
pub fn is_abs(result: impl Into<Expr>, x: impl Into<Expr>) -> Constraint {
    is_call::<Magnitude>(result, [x])
}

fn negated(items: impl IntoIterator<Item = impl Into<Expr>>) -> impl Iterator<Item = Expr> {
    exprs(items).into_iter().map(|item| -item)
}

struct Maximum;

impl Function for Maximum {
    fn apply(items: &[i64]) -> Option<i64> {
        items.iter().copied().max()
    }

    fn range(model: &Model, items: &[IntVar]) -> Domain {
        let highest = items.iter().map(|&x| bounds(model, x)).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
        hull(highest.into_iter().flat_map(<[i64; 2]>::from))
    }

    fn defined(_: &mut Model, items: &[IntVar]) -> Atom {
        (!items.is_empty()).into()
    }

    fn post(model: &mut Model, result: IntVar, items: &[IntVar]) {
        let range = Self::range(model, items);
        let (floor, top) = (range.min(), range.max());
        if top - floor == 1 {
            model.post(result.ge(floor) & result.le(top));
            items.iter().for_each(|&x| post_clause(model, [x.lt(top), result.ge(top)]));
            return post_clause(model, items.iter().map(|&x| x.ge(top)).chain([result.lt(top)]));
        }
        items.iter().for_each(|&x| model.post(x.le(result)));
        let items: Vec<IntVar> = items.iter().copied().filter(|&x| bounds(model, x).1 >= floor).collect();
        match items[..] {
            [] => model.post(false),
            [only] => model.post(result.le(only)),
            _ => model.post(SomeReaches { result, items }),
        }
    }
}

struct Magnitude;

impl Function for Magnitude {
    fn apply(arguments: &[i64]) -> Option<i64> {
        Some(arguments[0].abs())
    }

    fn range(model: &Model, arguments: &[IntVar]) -> Domain {
        let (min, max) = bounds(model, arguments[0]);
        (0..=max.max(-min)).into()
    }

    fn shortcut(model: &Model, arguments: &[IntVar]) -> Option<IntVar> {
        [arguments[0], -arguments[0]].into_iter().find(|&x| bounds(model, x).0 >= 0)
    }

    fn post(model: &mut Model, result: IntVar, arguments: &[IntVar]) {
        let x = arguments[0];
        model.post(result.ge(0) & result.eq(0).iff(x.eq(0)));
        Maximum::post(model, result, &[x, -x]);
    }
}

/// Some item is at least the result.
#[derive(Clone)]
struct SomeReaches {
    result: IntVar,
    items: Vec<IntVar>,
}

impl Propagator for SomeReaches {
    fn scope(&self) -> Vec<IntVar> {
        [&[self.result], &self.items[..]].concat()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.items.iter().any(|&x| values.value(x) >= values.value(self.result))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on(self.result, Wake::Min);
        setup.wake_on_each(&self.items, Wake::Max);
        setup.priority(if self.items.len() <= 4 { Priority::Fast } else { Priority::Normal });
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (mut leader, mut first, mut second) = (0, i64::MIN, i64::MIN);
        for (index, &x) in self.items.iter().enumerate() {
            let max = cx.max(x);
            second = second.max(first.min(max));
            if max > first {
                (leader, first) = (index, max);
            }
        }
        cx.set_max(self.result, first, |why| why.later(RESULT))?;
        let needed = cx.min(self.result);
        if second < needed {
            cx.set_min(self.items[leader], needed, |why| why.later(leader as u32))?;
        }
        Ok(())
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let needed = cx.min(self.result);
        if self.items.iter().any(|&x| cx.max(x) >= needed) {
            return Ok(());
        }
        cx.fail(|why| why.all(self.items.iter().map(|&x| x.lt(needed)).chain([self.result.ge(needed)])))
    }

    fn explain(&self, atom: Atom, leader: u32, why: &mut Why) {
        if leader == RESULT {
            let max = -claimed_min(atom, -self.result);
            return why.all(self.items.iter().map(|&x| x.le(max)));
        }
        let others = || (0..).zip(&self.items).filter(|&(index, _)| index != leader).map(|(_, &x)| x);
        let needed = others().map(|x| why.max(x) + 1).fold(claimed_min(atom, self.items[leader as usize]), i64::max);
        why.all(others().map(|x| x.lt(needed)).chain([self.result.ge(needed)]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness, Subject};

    #[test]
    fn maxima_and_minima_are_bounds_consistent() {
        Harness::new(|draw| is_maximum(draw.var(), draw.vars(0..=4))).consistency(Consistency::Bounds).assert();
        let minima = Harness::new(|draw| {
            let (z, items) = (draw.var(), draw.vars(0..=3));
            Subject::new(is_minimum(z, &items), move |v| v.values(&items).into_iter().min() == Some(v.value(z)))
        });
        minima.consistency(Consistency::Bounds).assert();
    }

    #[test]
    fn absolute_values_are_bounds_consistent() {
        Harness::new(|draw| is_abs(draw.var(), draw.var())).consistency(Consistency::Bounds).assert();
    }
}
