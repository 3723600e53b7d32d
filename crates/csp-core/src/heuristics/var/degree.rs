//! Orders that read the constraint graph. A rule over many variables counts once, as any other does.

use std::cmp::Reverse;

use super::{first_fail_by, min_by_key};
use crate::heuristics::{State, VarOrder};
use crate::model::IntVar;

/// The variable in the most rules on other unfixed variables: the degree heuristic of Russell and Norvig.
pub fn degree() -> impl VarOrder + Clone {
    min_by_key(|state, x| Reverse(state.degree(x)))
}

/// The variable in the most rules, whatever the state of their other variables.
pub fn occurrence() -> impl VarOrder + Clone {
    min_by_key(|state, x| Reverse(static_degree(state, x)))
}

/// The variable with the fewest values, and of those the one with the highest [`degree`] (Brélaz, 1979).
pub fn brelaz() -> impl VarOrder + Clone {
    first_fail_by(|state, x| Reverse(state.degree(x)))
}

/// The variable with the fewest values, and of those the one with the highest [`occurrence`].
pub fn most_constrained() -> impl VarOrder + Clone {
    first_fail_by(|state, x| Reverse(static_degree(state, x)))
}

/// The variable with the fewest values for its number of rules (Bessière and Régin, 1996).
pub fn dom_deg() -> impl VarOrder + Clone {
    min_by_key(|state, x| state.size(x) as f64 / static_degree(state, x) as f64)
}

/// As [`dom_deg`], but counting only the rules on other unfixed variables.
pub fn dom_ddeg() -> impl VarOrder + Clone {
    min_by_key(|state, x| state.size(x) as f64 / state.degree(x) as f64)
}

fn static_degree(state: &State, x: IntVar) -> usize {
    state.graph().rules_of(x).len()
}
