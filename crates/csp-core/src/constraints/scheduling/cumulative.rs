//! Tasks that share a resource, filtered by a timetable and a redundant check of their energy.
//! Tasks of which no two fit at once are disjunctive instead.

use super::disjunctive::{Disjunctive, MAX_PAIRWISE};
use super::energy::Energy;
use super::timetable::Timetable;
use super::{Interval, sum_fits};
use crate::constraints::shared::{bounds, exprs, over_lists};
use crate::model::{Assignment, Constraint, Expr, Global, IntVar, Model, ModelError};
use crate::propagator::{Setup, Wake};

/// At no time do the demands of the running tasks `(start, duration, demand)` add up to more than `capacity`.
///
/// Durations, demands and the capacity are not negative.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let starts = model.int_vars(3, 0..=2);
/// model.post(cumulative(starts.iter().map(|start| (start, 2, 1)), 2));
/// assert_eq!(model.solver().count()?, Count::Exact(12));
/// # Ok::<(), ModelError>(())
/// ```
pub fn cumulative(
    tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let (starts, durations, demands): (Vec<_>, Vec<_>, Vec<_>) = tasks.into_iter().collect();
    let lists = [exprs(starts), exprs(durations), exprs(demands), exprs([capacity])];
    over_lists(lists, |[starts, durations, demands, capacity]| {
        let tasks =
            Interval::zip(starts, durations).into_iter().zip(demands).map(|(time, demand)| Task { time, demand });
        Constraint::global(Cumulative { tasks: tasks.collect(), capacity: capacity[0] })
    })
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub time: Interval,
    pub demand: IntVar,
}

#[derive(Clone)]
pub(super) struct Cumulative {
    pub tasks: Vec<Task>,
    pub capacity: IntVar,
}

impl Cumulative {
    /// Wakes a propagator whenever the resource gets tighter.
    pub fn subscribe(&self, setup: &mut Setup) {
        for task in &self.tasks {
            setup.wake_on(task.time.start, Wake::Bounds);
            setup.wake_on_each([task.time.length, task.demand], Wake::Min);
        }
        setup.wake_on(self.capacity, Wake::Max);
    }
}

impl Global for Cumulative {
    fn scope(&self) -> Vec<IntVar> {
        self.tasks
            .iter()
            .flat_map(|task| [task.time.start, task.time.length, task.demand])
            .chain([self.capacity])
            .collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let tasks =
            || self.tasks.iter().map(|task| [task.time.start, task.time.length, task.demand].map(|x| values.value(x)));
        let load = |time: i64| {
            let running = tasks().filter(|&[start, duration, _]| (start..start + duration).contains(&time));
            running.map(|[.., demand]| demand).fold(0, i64::saturating_add)
        };
        let capacity = values.value(self.capacity);
        capacity >= 0
            && tasks().all(|[start, duration, demand]| duration >= 0 && demand >= 0 && load(start) <= capacity)
    }

    fn decompose(&self, model: &mut Model) {
        model.post(self.capacity.ge(0));
        for &Task { time, demand } in &self.tasks {
            model.post(time.length.ge(0) & demand.ge(0) & time.length.ge(1).implies(demand.le(self.capacity)));
        }
        let mut tasks = self.tasks.clone();
        tasks.retain(|task| bounds(model, task.time.length).1 > 0 && bounds(model, task.demand).1 > 0);
        if !sum_fits(model, tasks.iter().map(|task| task.demand)) {
            return model.reject(ModelError::Overflow);
        }
        tasks.sort_by_key(|task| -bounds(model, task.demand).0);
        let (least, most) = bounds(model, self.capacity);
        if tasks.len() < 2 || tasks.iter().map(|task| bounds(model, task.demand).1).sum::<i64>() <= least {
            return;
        }
        let [second, smallest] = [2, 1].map(|back| bounds(model, tasks[tasks.len() - back].demand).0);
        if smallest > 0 && smallest + second > most {
            return Disjunctive { tasks: tasks.iter().map(|task| task.time).collect(), is_strict: false }
                .decompose(model);
        }
        model.post(Timetable::new(tasks.clone(), self.capacity, false));
        if tasks.len() <= MAX_PAIRWISE {
            model.post(Energy::new(tasks, self.capacity));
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
            let capacity =
                if draw.one_in(3) { draw.var_in(2..=5) } else { draw.int(-1..=5).max(draw.int(0..=5)).into() };
            let tasks = (0..draw.size(0..=5)).map(|_| (random_size(draw), random_size(draw), draw.var_in(-1..=3)));
            cumulative(tasks.map(|(duration, demand, start)| (start, duration, demand)), capacity)
        })
        .assert();
    }

    #[test]
    fn crowded_windows_agree_with_brute_force() {
        Harness::new(|draw| {
            let tasks: Vec<_> = (0..5).map(|_| (draw.var_in(0..=3), draw.int(1..=2), draw.int(1..=2))).collect();
            cumulative(tasks, draw.int(2..=3))
        })
        .assert();
    }

    #[test]
    fn a_short_task_passes_a_long_one() {
        Harness::new(|draw| {
            let short = (draw.var_in(-4..=14), draw.int(1..=2), 2);
            cumulative([(draw.var_in(-1..=1), 11, 2), short, (draw.var_in(0..=9), 3, 1)], draw.var_in(2..=4))
        })
        .assert();
    }
}
