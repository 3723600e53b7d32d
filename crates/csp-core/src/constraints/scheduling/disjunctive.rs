//! Tasks that never run at once. Each pair gets a Boolean for its order, and edge finding is added as a redundant
//! constraint. With very many tasks, a timetable takes the place of the pairs.

use super::cumulative::Task;
use super::edge_finding::EdgeFinding;
use super::timetable::Timetable;
use super::{Interval, post_apart, sum_fits};
use crate::constraints::shared::{bounds, exprs, over_lists};
use crate::model::{Assignment, Constraint, Expr, Global, IntVar, Model};

/// Pairs, and filtering that takes quadratic time, serve up to this many tasks: 80,000 pairs.
pub(super) const MAX_PAIRWISE: usize = 400;

/// No two of the tasks `(start, duration)` overlap. Durations are not negative, and a task of none may lie anywhere.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let starts = model.int_vars(3, 0..=4);
/// model.post(disjunctive(starts.iter().zip([2, 2, 2])));
/// assert_eq!(model.solver().count()?, Count::Exact(6));
/// # Ok::<(), ModelError>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>) -> Constraint {
    over_tasks(tasks, false)
}

/// Like [`disjunctive`], but a task of no duration may not lie strictly inside another.
pub fn disjunctive_strict(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>) -> Constraint {
    over_tasks(tasks, true)
}

fn over_tasks(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>, is_strict: bool) -> Constraint {
    let (starts, durations): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
    over_lists([exprs(starts), exprs(durations)], move |[starts, durations]| {
        Constraint::global(Disjunctive { tasks: Interval::zip(starts, durations), is_strict })
    })
}

#[derive(Clone)]
pub(super) struct Disjunctive {
    pub tasks: Vec<Interval>,
    pub is_strict: bool,
}

impl Global for Disjunctive {
    fn scope(&self) -> Vec<IntVar> {
        self.tasks.iter().flat_map(|task| task.vars()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let tasks: Vec<_> = self.tasks.iter().filter(|task| self.is_strict || values.value(task.length) != 0).collect();
        (0..tasks.len()).all(|i| {
            values.value(tasks[i].length) >= 0 && tasks[..i].iter().all(|other| other.is_apart(*tasks[i], values))
        })
    }

    fn decompose(&self, model: &mut Model) {
        self.tasks.iter().for_each(|task| model.post(task.length.ge(0)));
        let tasks = &self.tasks;
        // A timetable does not see tasks of no duration.
        let is_paired: Vec<bool> = tasks
            .iter()
            .map(|task| tasks.len() <= MAX_PAIRWISE || self.is_strict && bounds(model, task.length).0 <= 0)
            .collect();
        let edges: Vec<_> = tasks.iter().map(|task| task.edges(model)).collect();
        for i in (0..tasks.len()).filter(|&i| is_paired[i]) {
            for j in (0..tasks.len()).filter(|&j| j < i || !is_paired[j]) {
                let escapes = [i, j].map(|task| tasks[task].length.le(0)).into_iter().filter(|_| !self.is_strict);
                post_apart(model, &[[edges[j], edges[i]]], escapes);
            }
        }
        let latest = tasks.iter().map(|task| task.start).max_by_key(|&x| bounds(model, x).1.max(-bounds(model, x).0));
        if tasks.len() > MAX_PAIRWISE {
            let tasks = tasks.iter().map(|&time| Task { time, demand: 1.into() }).collect();
            model.post(Timetable::new(tasks, 1.into(), false));
        } else if tasks.len() > 2 && sum_fits(model, tasks.iter().map(|task| task.length).chain(latest)) {
            model.post(EdgeFinding::new(tasks.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::scheduling::random_size;
    use crate::testing::Harness;

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| {
            let tasks: Vec<_> = (0..draw.size(0..=4)).map(|_| (draw.var_in(-1..=6), random_size(draw))).collect();
            over_tasks(tasks, draw.one_in(2))
        })
        .assert();
    }
}
