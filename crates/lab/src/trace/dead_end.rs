//! Finds the variable that a failure left without a value.
//!
//! The engine never empties a domain: it stops just before. It also merges all that two variables must not share into
//! one step, and blames the first such rule, which for queens would be the columns even in a clash on a diagonal.

use csp_core::Rule;
use csp_core::prelude::*;

/// Whether `x` is in the failed rule, and each value that it has left is taken by a fixed variable it must differ from.
pub(super) fn is_wiped_out(state: &State, failed_rule: usize, x: IntVar) -> bool {
    let (rules, x) = (state.model().rules(), x.base());
    let is_taken = |value: i64| {
        state.graph().rules_of(x).map(|rule| &rules[rule]).any(|posted| {
            posted.condition.is_none_or(|condition| state.is_true(condition))
                && match &posted.rule {
                    Rule::AllDifferent(members) => is_taken_among(state, members, x, value),
                    &Rule::NotEqual(a, b) => is_taken_among(state, &[a, b], x, value),
                    _ => false,
                }
        })
    };
    // Mere checking prunes nothing, so it blames the right rule, and a variable without a value goes unnoticed.
    state.propagation() != Propagation::Check
        && matches!(rules[failed_rule].rule, Rule::AllDifferent(_) | Rule::NotEqual(..))
        && state.graph().rules_of(x).any(|rule| rule == failed_rule)
        && state.values(x).all(is_taken)
}

fn is_taken_among(state: &State, members: &[IntVar], x: IntVar, value: i64) -> bool {
    members.iter().filter(|view| view.index() == x.index()).any(|view| {
        members.iter().any(|&other| other.index() != x.index() && state.value(other) == Some(view.from_base(value)))
    })
}
