//! The least constraining value, which is the min-conflicts look-ahead of Frost and Dechter (1995).

use crate::heuristics::{Lookahead, State, ValueOrder};
use crate::model::{Atom, IntVar};
use crate::search::Propagation;

/// Each value tried costs a propagation, so a huge domain is judged by this many of its smallest.
const MAX_VALUES_TRIED: usize = 256;

/// The value that forward checking finds to take the fewest values from the other variables; the smallest of equals.
pub fn least_constraining() -> impl ValueOrder + Clone {
    LeastConstraining(None)
}

#[derive(Clone)]
struct LeastConstraining(Option<Lookahead>);

impl ValueOrder for LeastConstraining {
    fn branch(&mut self, state: &State, x: IntVar) -> Atom {
        let ahead = self.0.get_or_insert_with(|| Lookahead::new(state, Propagation::Forward));
        if ahead.is_interrupted() || !ahead.move_to(state) {
            return x.eq(state.min(x));
        }
        let best = state.values(x).take(MAX_VALUES_TRIED).min_by_key(|&value| {
            ahead.probe(state, &[x.eq(value)]).map_or(u128::MAX, |narrowings| {
                let others = narrowings.iter().filter(|narrowing| narrowing.var.index() != x.index());
                others.map(|narrowing| u128::from(narrowing.before - narrowing.after)).sum()
            })
        });
        x.eq(best.expect("a domain is never empty"))
    }

    fn listens(&self) -> bool {
        false
    }
}
