//! dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, 2004).

use super::least;
use crate::heuristics::{SearchEvent, State, VarOrder};
use crate::model::IntVar;

/// The variable with the fewest values for the weight of its open rules. A rule weighs one more for each failure.
pub fn dom_wdeg() -> impl VarOrder + Clone {
    DomWdeg { weights: Vec::new() }
}

#[derive(Clone)]
struct DomWdeg {
    weights: Vec<u64>,
}

impl VarOrder for DomWdeg {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        least(state, vars, |x| {
            state.size(x) as f64 / state.open_rules(x).map(|rule| self.weights[rule]).sum::<u64>() as f64
        })
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match (event, state.failed_rule()) {
            (SearchEvent::Start, _) => self.weights = vec![1; state.model().rules().len()],
            (SearchEvent::Conflict, Some(rule)) => self.weights[rule] += 1,
            _ => {}
        }
    }
}
