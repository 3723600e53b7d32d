//! Variable orders. Ties go to the variable that comes first.

mod activity;
mod conflict_history;
mod conflict_ordering;
mod degree;
mod dom_wdeg;
mod impact;
mod last_conflict;

use std::cmp::Reverse;

pub use self::activity::activity;
pub use self::conflict_history::conflict_history;
pub use self::conflict_ordering::conflict_ordering;
pub use self::degree::{brelaz, degree, dom_ddeg, dom_deg, most_constrained, occurrence};
pub use self::dom_wdeg::dom_wdeg;
pub use self::impact::impact;
pub use self::last_conflict::last_conflict;
use super::{State, VarOrder};
use crate::model::IntVar;

/// The variable with the smallest key.
///
/// ```
/// # use csp_core::prelude::*;
/// # use std::cmp::Reverse;
/// let crowded = var::min_by_key(|state, x| (state.size(x), Reverse(state.degree(x))));
/// # let _ = Model::new().solver().var_order(crowded);
/// ```
pub fn min_by_key<K: PartialOrd>(
    key: impl Fn(&State, IntVar) -> K + Clone + Send + Sync + 'static,
) -> impl VarOrder + Clone {
    from_fn(move |state, vars| least(state, vars, |x| key(state, x)))
}

/// A closure that does what [`VarOrder::select`] does.
pub fn from_fn(select: impl Fn(&State, &[IntVar]) -> IntVar + Clone + Send + Sync + 'static) -> impl VarOrder + Clone {
    FromFn(select)
}

#[derive(Clone)]
struct FromFn<F>(F);

impl<F: Fn(&State, &[IntVar]) -> IntVar + Clone + Send + Sync + 'static> VarOrder for FromFn<F> {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        (self.0)(state, vars)
    }

    fn listens(&self) -> bool {
        false
    }
}

/// The first of the unfixed `vars` with the smallest key. `vars` is as [`VarOrder::select`] gets it.
#[inline]
pub fn least<K: PartialOrd>(state: &State, vars: &[IntVar], mut key: impl FnMut(IntVar) -> K) -> IntVar {
    let mut best = (key(vars[0]), vars[0]);
    for &x in vars[1..].iter().filter(|&&x| !state.is_fixed(x)) {
        let key = key(x);
        if key < best.0 {
            best = (key, x);
        }
    }
    best.1
}

/// The first variable that is not fixed.
pub fn input_order() -> impl VarOrder + Clone {
    from_fn(|_, vars| vars[0])
}

/// The variable with the fewest values (Haralick and Elliott, 1980).
pub fn first_fail() -> impl VarOrder + Clone {
    from_fn(|state, vars| {
        // Less two, a fixed variable wraps round to the worst key, which spares a branch that is hard to predict.
        let (mut fewest, mut best) = (u64::MAX, 0);
        for (index, &x) in vars.iter().enumerate() {
            let spare = state.size(x).wrapping_sub(2);
            if spare == 0 {
                return x;
            }
            (fewest, best) = std::hint::select_unpredictable(spare < fewest, (spare, index), (fewest, best));
        }
        vars[best]
    })
}

/// The variable with the most values.
pub fn anti_first_fail() -> impl VarOrder + Clone {
    min_by_key(|state, x| Reverse(state.size(x)))
}

/// Any variable that is not fixed, each as likely, from the solver's seed.
pub fn random() -> impl VarOrder + Clone {
    from_fn(|state, vars| {
        let unfixed = || vars.iter().copied().filter(|&x| !state.is_fixed(x));
        unfixed().nth(state.random_below(unfixed().count() as u64) as usize).unwrap_or(vars[0])
    })
}

/// The variable with the smallest lower bound.
pub fn smallest() -> impl VarOrder + Clone {
    min_by_key(|state, x| state.min(x))
}

/// The variable with the largest upper bound.
pub fn largest() -> impl VarOrder + Clone {
    min_by_key(|state, x| Reverse(state.max(x)))
}

/// The variable with the widest gap between its two smallest values.
pub fn max_regret() -> impl VarOrder + Clone {
    min_by_key(|state, x| {
        let min = state.min(x);
        Reverse(state.next_from(x, min + 1).map_or(0, |second| second - min))
    })
}

/// First-fail with ties broken by a key, which is worked out only for the variables that tie.
fn first_fail_by<K: Ord>(key: impl Fn(&State, IntVar) -> K + Clone + Send + Sync + 'static) -> impl VarOrder + Clone {
    from_fn(move |state, vars| {
        let fewest = state.size(least(state, vars, |x| state.size(x)));
        vars.iter().copied().filter(|&x| state.size(x) == fewest).min_by_key(|&x| key(state, x)).unwrap_or(vars[0])
    })
}
