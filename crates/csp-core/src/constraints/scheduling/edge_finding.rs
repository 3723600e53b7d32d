//! Overload checking and edge finding for tasks that never run at once, in quadratic time (Nuijten, 1994).
//!
//! If a task cannot fit into a window with those that must lie in it, it runs after them all. The mirror image gives
//! the latest starts. Each task is taken at its least duration.

use super::Interval;
use super::disjunctive::Disjunctive;
use crate::model::{Assignment, Global, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// All starts and durations must add up to a value that fits.
#[derive(Clone)]
pub(super) struct EdgeFinding {
    tasks: Vec<Interval>,
    /// In order of release.
    windows: Vec<Window>,
}

/// A task as one run sees it.
#[derive(Clone, Copy)]
struct Window {
    /// Its start, or in the mirror image its negated end.
    start: IntVar,
    length: IntVar,
    duration: i64,
    release: i64,
    deadline: i64,
    /// Of the tasks from this one on that are due by the deadline in hand: their work, and when they can be done.
    work: i64,
    finish: i64,
}

impl Window {
    fn add_from(&self, release: i64, why: &mut Why) {
        why.all([self.start.ge(release), self.length.ge(self.duration)]);
    }
}

impl EdgeFinding {
    pub fn new(tasks: Vec<Interval>) -> Self {
        Self { tasks, windows: Vec::new() }
    }

    /// The tasks from `first` on that are due by `deadline`.
    fn due(&self, first: usize, deadline: i64) -> impl Iterator<Item = (usize, &Window)> {
        self.windows.iter().enumerate().skip(first).filter(move |(_, task)| task.deadline <= deadline)
    }

    /// The tasks from `first` on lie in a window too short for their work and `extra` more.
    /// Those from `late.0` on are released at `late.1`.
    fn explain_window(&self, first: usize, deadline: i64, extra: i64, late: (usize, i64), why: &mut Why) {
        let Window { release, work, .. } = self.windows[first];
        for (place, task) in self.due(first, deadline) {
            task.add_from(if place >= late.0 { late.1 } else { release }, why);
            why.add(task.start.lt(release + work + extra - task.duration));
        }
    }

    fn filter(&mut self, cx: &mut impl Context, deadline: i64) -> Result<(), Conflict> {
        let (mut work, mut finish, mut longest_other) = (0, i64::MIN, 0);
        for task in self.windows.iter_mut().rev() {
            if task.deadline <= deadline {
                work += task.duration;
                finish = finish.max(task.release + work);
            } else if task.release < deadline {
                longest_other = longest_other.max(task.duration);
            }
            (task.work, task.finish) = (work, finish);
        }
        if finish + longest_other <= deadline {
            return Ok(());
        }
        let completion = |place: usize| self.windows[place].release + self.windows[place].work;
        if let Some((first, _)) = self.due(0, deadline).filter(|&(place, _)| completion(place) > deadline).last() {
            return cx.fail(|why| self.explain_window(first, deadline, 0, (usize::MAX, 0), why));
        }
        // The earlier task that starts the fullest window.
        let mut fullest: Option<usize> = None;
        for (place, task) in self.windows.iter().enumerate() {
            if task.deadline <= deadline {
                fullest = fullest.filter(|&first| completion(first) > completion(place)).or(Some(place));
                continue;
            }
            let is_too_full = |&first: &usize| completion(first) + task.duration > deadline;
            let Some(first) = fullest.filter(is_too_full).or(Some(place).filter(is_too_full)) else { continue };
            let earliest = self.windows[first].finish;
            cx.set_min(task.start, earliest, |why| {
                let last = self.due(first, deadline).filter(|&(place, _)| completion(place) == earliest).last();
                let (late, opener) = last.expect("some task starts the last block");
                self.explain_window(first, deadline, task.duration, (late, opener.release), why);
                task.add_from(self.windows[first].release, why);
            })?;
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    fn scope(&self) -> Vec<IntVar> {
        self.tasks.iter().flat_map(|task| task.vars()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        Disjunctive { tasks: self.tasks.clone(), is_strict: false }.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Bounds);
        setup.priority(Priority::Slow);
        setup.optional();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        for is_mirrored in [false, true] {
            self.windows.clear();
            for &Interval { start, length } in self.tasks.iter().filter(|task| cx.min(task.length) > 0) {
                let duration = cx.min(length);
                let start = if is_mirrored { -start - duration } else { start };
                let (release, deadline) = (cx.min(start), cx.max(start) + duration);
                self.windows.push(Window { start, length, duration, release, deadline, work: 0, finish: 0 });
            }
            self.windows.sort_unstable_by_key(|task| task.release);
            (0..self.windows.len()).try_for_each(|place| self.filter(cx, self.windows[place].deadline))?;
        }
        Ok(())
    }
}
