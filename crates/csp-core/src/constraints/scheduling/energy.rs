//! Overload checking by energy for tasks that share a resource, in quadratic time: the work that must be done between
//! a release and a deadline has to fit under the capacity. A task that may end later counts for the part of it that
//! cannot. It prunes nothing, but proves bounds that a timetable takes exponential time over.

use super::cumulative::{Cumulative, Task};
use crate::model::{Assignment, Global, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Why};

/// The demands must add up to a value that fits.
#[derive(Clone)]
pub(super) struct Energy {
    rule: Cumulative,
    /// Latest release first.
    loads: Vec<Load>,
    deadlines: Vec<i64>,
}

/// A task at its least duration and demand.
#[derive(Clone, Copy)]
struct Load {
    task: usize,
    release: i64,
    latest_start: i64,
    duration: i64,
    demand: i64,
}

impl Load {
    /// For how long it must run before `deadline`.
    #[inline]
    fn time_before(&self, deadline: i64) -> i64 {
        deadline.saturating_sub(self.latest_start).max(0).min(self.duration)
    }

    #[inline]
    fn work_before(&self, deadline: i64) -> i128 {
        i128::from(self.time_before(deadline)) * i128::from(self.demand)
    }
}

impl Energy {
    pub fn new(tasks: Vec<Task>, capacity: IntVar) -> Self {
        Self { rule: Cumulative { tasks, capacity }, loads: Vec::new(), deadlines: Vec::new() }
    }

    /// `loads` bring `excess` more work than fits between the last one's release and `deadline`.
    fn explain_overload(&self, loads: &[Load], deadline: i64, mut excess: i128, why: &mut Why) {
        let release = loads[loads.len() - 1].release;
        why.add_max(self.rule.capacity);
        for load in loads {
            if load.work_before(deadline) < excess {
                excess -= load.work_before(deadline);
                continue;
            }
            let (Task { time, demand }, inside) = (self.rule.tasks[load.task], load.time_before(deadline));
            why.all([time.start.ge(release), time.start.le(deadline - inside)]);
            why.all([time.length.ge(inside), demand.ge(load.demand)]);
        }
    }
}

impl Propagator for Energy {
    fn scope(&self) -> Vec<IntVar> {
        self.rule.scope()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.rule.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.rule.subscribe(setup);
        setup.priority(Priority::Slow);
        setup.optional();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let loads = self.rule.tasks.iter().enumerate().map(|(task, &Task { time, demand })| {
            let (release, latest_start) = (cx.min(time.start), cx.max(time.start));
            Load { task, release, latest_start, duration: cx.min(time.length), demand: cx.min(demand) }
        });
        self.loads.clear();
        self.loads.extend(loads.filter(|load| load.duration > 0 && load.demand > 0));
        self.loads.sort_unstable_by_key(|load| -load.release);
        self.deadlines.clear();
        self.deadlines.extend(self.loads.iter().map(|load| load.latest_start + load.duration));
        self.deadlines.sort_unstable();
        self.deadlines.dedup();
        let capacity = i128::from(cx.max(self.rule.capacity));
        for &deadline in &self.deadlines {
            let (first, mut work) = (self.loads.partition_point(|load| load.release >= deadline), 0);
            for (last, load) in self.loads.iter().enumerate().skip(first) {
                work += load.work_before(deadline);
                let excess = work - capacity * i128::from(deadline) + capacity * i128::from(load.release);
                if excess > 0 {
                    return cx.fail(|why| self.explain_overload(&self.loads[first..=last], deadline, excess, why));
                }
            }
        }
        Ok(())
    }
}
