//! Membership of a set or of a list.
//!
//! For a set it is domain consistent, except that among spans of more than a few thousand only bounds skip its gaps.

use super::shared::{exprs, over_lists, post_clause};
use crate::model::{Assignment, Constraint, Domain, Expr, Global, IntVar, Model, any};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Trailed, Wake};

/// Up to this many values are each named in a clause.
const MAX_NAMED: u64 = 64;
/// Gaps are removed value by value within a span this short, where a domain has a bit for each.
const MAX_SPAN: i64 = 1 << 13;

/// `x` is one of the values in `set`.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let x = model.int_var(1..=9);
/// model.post(!within(x, [2, 3, 5, 7]));
/// assert_eq!(model.solver().count()?, Count::Exact(5));
/// # Ok::<(), ModelError>(())
/// ```
pub fn within(x: impl Into<Expr>, set: impl Into<Domain>) -> Constraint {
    let set = set.into();
    Constraint::over([x], move |vars| Constraint::global(Within { x: vars[0], set: set.clone() }))
}

/// Some item equals `value`.
pub fn member(value: impl Into<Expr>, items: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    over_lists([vec![value.into()], exprs(items)], |[value, items]| any(items.into_iter().map(|x| x.eq(value[0]))))
}

/// [`within`] for a decomposition, whose variables are checked already.
pub(super) fn post_within(model: &mut Model, x: IntVar, set: &Domain) {
    if model.domain(x) != *set {
        Within { x, set: set.clone() }.decompose(model);
    }
}

struct Within {
    x: IntVar,
    set: Domain,
}

impl Global for Within {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.x]
    }

    fn holds(&self, values: Assignment) -> bool {
        self.set.contains(values.value(self.x))
    }

    fn decompose(&self, model: &mut Model) {
        let (x, domain) = (self.x, model.domain(self.x));
        let kept = domain.intersection(&self.set);
        if kept.is_empty() {
            return model.post(false);
        }
        [x.ge(kept.min()), x.le(kept.max())].into_iter().for_each(|bound| model.post(bound));
        let holes = domain.intersection(&Domain::from_ranges(kept.gaps().iter().map(|&(start, end)| start..=end)));
        if holes.size() <= MAX_NAMED {
            holes.values().for_each(|value| model.post(x.ne(value)));
        } else {
            model.post(Gaps { x, set: kept.clone(), is_punched: Trailed::default() });
        }
        // This makes the condition false once no member is left.
        if model.is_conditional() && kept.size() <= MAX_NAMED && kept != domain {
            post_clause(model, kept.values().map(|value| x.eq(value)));
        }
    }

    fn negation(&self) -> Option<Constraint> {
        Some(within(self.x, self.set.complement()))
    }
}

/// `x` is in none of the gaps of a set.
#[derive(Clone)]
struct Gaps {
    x: IntVar,
    set: Domain,
    is_punched: Trailed,
}

impl Gaps {
    fn around(&self, value: i64) -> Option<(i64, i64)> {
        let gaps = self.set.gaps();
        gaps.get(gaps.partition_point(|gap| gap.1 < value)).copied().filter(|gap| gap.0 <= value)
    }

    fn is_short(&self) -> bool {
        self.set.max() - self.set.min() < MAX_SPAN
    }
}

impl Propagator for Gaps {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.x]
    }

    fn holds(&self, values: Assignment) -> bool {
        self.around(values.value(self.x)).is_none()
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on(self.x, Wake::Bounds);
        setup.priority(Priority::Fast);
        self.is_punched = setup.trailed(0);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let x = self.x;
        if cx.load(self.is_punched) == 1 {
            return Ok(());
        }
        if self.is_short() {
            cx.store(self.is_punched, 1);
            let mut holes = self.set.gaps().iter().flat_map(|&(start, end)| start..=end);
            return holes.try_for_each(|value| cx.remove(x, value, |why| why.always()));
        }
        if let Some((start, end)) = self.around(cx.min(x)) {
            cx.set_min(x, end + 1, |why| why.add(x.ge(start)))?;
        }
        match self.around(cx.max(x)) {
            Some((start, end)) => cx.set_max(x, start - 1, |why| why.add(x.le(end))),
            None => Ok(()),
        }
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        match self.around(cx.min(self.x)).filter(|gap| cx.max(self.x) <= gap.1) {
            Some((start, end)) => cx.fail(|why| why.all([self.x.ge(start), self.x.le(end)])),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness, Subject};

    #[test]
    fn sets_are_domain_consistent() {
        let harness =
            Harness::new(|draw| within(draw.var(), (0..draw.size(0..=5)).map(|_| draw.value()).collect::<Domain>()));
        harness.consistency(Consistency::Domain).assert();
    }

    #[test]
    fn long_gaps_agree_with_brute_force() {
        Harness::new(|draw| {
            let set = (0..4).map(|_| draw.value()).collect();
            Gaps { x: draw.var(), set, is_punched: Trailed::default() }
        })
        .assert();
    }

    #[test]
    fn lists_agree_with_brute_force() {
        Harness::new(|draw| {
            let (x, items) = (draw.var(), draw.vars(0..=3));
            Subject::new(member(x, &items), move |v| v.values(&items).contains(&v.value(x)))
        })
        .assert();
    }
}
