//! Value orders.

mod least_constraining;
mod saved_phase;

pub use self::least_constraining::least_constraining;
pub use self::saved_phase::saved_phase;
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

/// The value nearest to the mean of the bounds first; the smaller of two.
pub fn middle() -> impl ValueOrder + Clone {
    from_fn(|state, x| {
        let (min, max) = (state.min(x), state.max(x));
        let centre = lower_half_end(state, x);
        let below = state.next_from(-x, -centre).map_or(min, |negated| -negated);
        let above = state.next_from(x, centre + 1).unwrap_or(max);
        x.eq(if below - min >= max - above { below } else { above })
    })
}

/// The median of the values left first; the smaller of two.
pub fn median() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.eq(state.nth(x, (state.size(x) - 1) / 2)))
}

/// Any value left, each as likely, from the solver's seed.
pub fn random() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.eq(state.nth(x, state.random_below(state.size(x)))))
}

/// Halves the range, and tries the lower half first.
pub fn split() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.le(lower_half_end(state, x)))
}

/// Halves the range, and tries the upper half first.
pub fn reverse_split() -> impl ValueOrder + Clone {
    from_fn(|state, x| x.gt(lower_half_end(state, x)))
}

/// The mean of the bounds, rounded down.
fn lower_half_end(state: &State, x: IntVar) -> i64 {
    state.min(x) + (state.max(x) - state.min(x)) / 2
}
