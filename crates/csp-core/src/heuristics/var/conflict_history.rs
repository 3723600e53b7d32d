//! Conflict-history search (Habet and Terrioux, 2019). The constants are the paper's.

use super::least;
use crate::heuristics::{SearchEvent, State, VarOrder};
use crate::model::IntVar;

/// The weight of a new reward starts at the first figure, and falls by the second at each conflict to the third.
const FIRST_STEP: f64 = 0.4;
const STEP_DECREMENT: f64 = 1e-6;
const LAST_STEP: f64 = 0.06;
/// Added to a variable's score, so that the order is first-fail until there are conflicts.
const BASE_SCORE: f64 = 1e-4;
/// At a restart, a score shrinks by this factor for each conflict since the rule's last.
const SMOOTHING: f64 = 0.995;

/// The variable with the fewest values for the scores of its open rules. A rule that fails often and lately scores high.
pub fn conflict_history() -> impl VarOrder + Clone {
    ConflictHistory { rules: Vec::new(), conflicts: 0, step: FIRST_STEP }
}

#[derive(Clone)]
struct ConflictHistory {
    rules: Vec<History>,
    conflicts: u64,
    step: f64,
}

#[derive(Clone, Copy, Default)]
struct History {
    score: f64,
    last_conflict: u64,
}

impl VarOrder for ConflictHistory {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        least(state, vars, |x| {
            let score: f64 = state.open_rules(x).map(|rule| self.rules[rule].score).sum();
            state.size(x) as f64 / (score + BASE_SCORE)
        })
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match (event, state.failed_rule()) {
            (SearchEvent::Start, _) => self.rules = vec![History::default(); state.model().rules().len()],
            (SearchEvent::Conflict, Some(rule)) => {
                let rule = &mut self.rules[rule];
                let reward = 1.0 / (self.conflicts - rule.last_conflict + 1) as f64;
                rule.score += self.step * (reward - rule.score);
                rule.last_conflict = self.conflicts;
                self.conflicts += 1;
                self.step = (self.step - STEP_DECREMENT).max(LAST_STEP);
            }
            (SearchEvent::Restart, _) => {
                self.step = FIRST_STEP;
                for rule in &mut self.rules {
                    rule.score *= SMOOTHING.powi((self.conflicts - rule.last_conflict).try_into().unwrap_or(i32::MAX));
                }
            }
            _ => {}
        }
    }
}
