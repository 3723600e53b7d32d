//! Variable orders. Ties go to the variable that comes first.

mod dom_wdeg;

pub use self::dom_wdeg::dom_wdeg;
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
