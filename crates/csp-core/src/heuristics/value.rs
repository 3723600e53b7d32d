//! Value orders.

use super::{State, ValueOrder};
use crate::model::{Atom, IntVar};

/// A closure that does what [`ValueOrder::branch`] does.
pub fn from_fn(branch: impl Fn(&State, IntVar) -> Atom + Clone + Send + Sync + 'static) -> impl ValueOrder + Clone {
    FromFn(branch)
}

#[derive(Clone)]
struct FromFn<F>(F);

impl<F: Fn(&State, IntVar) -> Atom + Clone + Send + Sync + 'static> ValueOrder for FromFn<F> {
    fn branch(&mut self, state: &State, x: IntVar) -> Atom {
        (self.0)(state, x)
    }

    fn listens(&self) -> bool {
        false
    }
}

/// The smallest value first.
pub fn min() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.eq(state.min(x)))
}

/// The largest value first.
pub fn max() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.eq(state.max(x)))
}
