//! Activity-based search (Michel and Van Hentenryck, 2012).

use super::least;
use crate::heuristics::{Lookahead, SearchEvent, State, VarOrder};
use crate::model::IntVar;

/// The paper's rate of forgetting, for each node.
const DECAY: f64 = 0.999;
/// Dives go on until each mean activity is known to within this share, with 95% confidence, as in the paper.
const TOLERANCE: f64 = 0.2;
/// Fewer dives give no usable variance, and a variable that is seldom active would keep them going for very long.
const DIVES: std::ops::RangeInclusive<u32> = 10..=100;

/// The variable with the fewest values for how often propagation has lately narrowed it.
///
/// The first activities come from random dives, which use the solver's seed.
pub fn activity() -> impl VarOrder + Clone {
    Activity { activities: Vec::new(), last_bumped: Vec::new(), branches: 0 }
}

#[derive(Clone)]
struct Activity {
    /// By variable index. Empty until the first choice.
    activities: Vec<f64>,
    /// The value of `branches` when each was last raised.
    last_bumped: Vec<u64>,
    branches: u64,
}

impl VarOrder for Activity {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        if self.activities.is_empty() {
            self.activities = mean_activities(state, vars);
            self.last_bumped = state.for_each_variable(self.branches);
        }
        least(state, vars, |x| state.size(x) as f64 / self.activities[x.index()])
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match event {
            _ if self.activities.is_empty() => {}
            SearchEvent::Branch { .. } => {
                self.branches += 1;
                for (x, activity) in state.model().variables().zip(&mut self.activities[1..]) {
                    *activity *= if state.is_fixed(x) { 1.0 } else { DECAY };
                }
            }
            SearchEvent::Fixpoint | SearchEvent::Conflict => {
                for x in state.narrowed() {
                    if std::mem::replace(&mut self.last_bumped[x.index()], self.branches) != self.branches {
                        self.activities[x.index()] += 1.0;
                    }
                }
            }
            _ => {}
        }
    }
}

/// How often each variable is narrowed on a random path from this node to a leaf.
fn mean_activities(state: &State, vars: &[IntVar]) -> Vec<f64> {
    let mut ahead = Lookahead::new(state, state.propagation());
    let (mut sums, mut squares, mut dives) = (state.for_each_variable(0.0), state.for_each_variable(0.0), 0);
    let mut is_open = ahead.move_to(state);
    while is_open && dives < *DIVES.end() && !ahead.is_interrupted() {
        dives += 1;
        for (index, count) in dive(&mut ahead, state, vars).into_iter().enumerate() {
            sums[index] += count;
            squares[index] += count * count;
        }
        let n = f64::from(dives);
        let is_vague = |x: &IntVar| {
            let mean = sums[x.index()] / n;
            let variance = (squares[x.index()] - n * mean * mean) / (n - 1.0);
            1.96 * (variance / n).sqrt() > TOLERANCE * mean
        };
        is_open = dives < *DIVES.start() || vars.iter().any(is_vague);
    }
    sums.iter().map(|sum| sum / f64::from(dives.max(1))).collect()
}

/// Assigns random variables random values until that fails or all are fixed, and counts the narrowings of each.
fn dive(ahead: &mut Lookahead, state: &State, vars: &[IntVar]) -> Vec<f64> {
    let (mut left, mut depth, mut holds) = (vars.to_vec(), 0, true);
    while holds && !left.is_empty() {
        let x = left.swap_remove(state.random_below(left.len() as u64) as usize);
        if !ahead.is_fixed(x) {
            let value = ahead.nth(x, state.random_below(ahead.size(x)));
            (depth, holds) = (depth + 1, ahead.push(&[x.eq(value)]));
        }
    }
    let mut counts = state.for_each_variable(0.0);
    for _ in 0..depth {
        ahead.pop(state).iter().for_each(|narrowing| counts[narrowing.var.index()] += 1.0);
    }
    counts
}
