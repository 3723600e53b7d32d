//! Timetabling: a task surely runs from its latest start to its earliest end, and those parts add up to a profile
//! that the others must fit under. At worst quadratic in the tasks, whatever the horizon.
//!
//! A reason names few tasks, and says only that they run at one moment (Schutt et al., 2011).

use super::Interval;
use super::cumulative::{Cumulative, Task};
use crate::model::{Assignment, Global, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Why};

/// A task moves past a stretch of the profile moment by moment, unless that takes more steps than this.
const MAX_STEPS: i64 = 4;

/// The demands must add up to a value that fits.
#[derive(Clone)]
pub(super) struct Timetable {
    rule: Cumulative,
    is_redundant: bool,
    /// By task.
    parts: Vec<Part>,
    /// The tasks whose parts are not empty, by falling demand.
    builders: Vec<usize>,
    /// The times at which the profile changes, and by how much.
    steps: Vec<(i64, i64)>,
    profile: Vec<Stretch>,
}

/// The times `from..to` at which a task surely runs, with its least duration and demand.
#[derive(Clone, Copy)]
struct Part {
    from: i64,
    to: i64,
    duration: i64,
    demand: i64,
}

/// Times `from..to` throughout which the same parts lie.
#[derive(Clone, Copy)]
struct Stretch {
    from: i64,
    to: i64,
    height: i64,
}

impl Part {
    #[inline]
    fn covers(&self, from: i64, to: i64) -> bool {
        self.from <= from && to <= self.to
    }
}

impl Timetable {
    pub fn new(tasks: Vec<Task>, capacity: IntVar, is_redundant: bool) -> Self {
        let rule = Cumulative { tasks, capacity };
        Self { rule, is_redundant, parts: Vec::new(), builders: Vec::new(), steps: Vec::new(), profile: Vec::new() }
    }

    fn build_profile<C: Context>(&mut self, cx: &C) {
        let Self { rule, parts, builders, steps, profile, .. } = self;
        parts.clear();
        builders.clear();
        steps.clear();
        profile.clear();
        for (index, &Task { time, demand }) in rule.tasks.iter().enumerate() {
            let (duration, demand) = (cx.min(time.length).max(0), cx.min(demand).max(0));
            let part = Part { from: cx.max(time.start), to: cx.min(time.start) + duration, duration, demand };
            if part.from < part.to && demand > 0 {
                builders.push(index);
                steps.extend([(part.from, demand), (part.to, -demand)]);
            }
            parts.push(part);
        }
        if C::EXPLAINS {
            builders.sort_unstable_by_key(|&task| -parts[task].demand);
        }
        steps.sort_unstable_by_key(|step| step.0);
        let mut height = 0;
        for pair in steps.windows(2) {
            height += pair[0].1;
            if pair[0].0 < pair[1].0 && height > 0 {
                profile.push(Stretch { from: pair[0].0, to: pair[1].0, height });
            }
        }
    }

    /// Adds that tasks other than `skipped` run throughout `from..to`, until they demand more than `limit`.
    /// Returns what they demand.
    fn add_load(&self, (from, to): (i64, i64), limit: i64, skipped: usize, why: &mut Why) -> i64 {
        let mut load = 0;
        for &index in self.builders.iter().filter(|&&index| index != skipped && self.parts[index].covers(from, to)) {
            if load > limit {
                break;
            }
            let start = self.rule.tasks[index].time.start;
            why.all([start.le(from), start.ge(to - self.parts[index].duration)]);
            self.add_size(index, why);
            load += self.parts[index].demand;
        }
        load
    }

    fn add_size(&self, index: usize, why: &mut Why) {
        let (Task { time, demand }, part) = (self.rule.tasks[index], self.parts[index]);
        let sizes = [time.length.ge(part.duration), demand.ge(part.demand)];
        why.all(sizes.into_iter().filter(|atom| atom.var().index() != 0));
    }

    /// Adds that at no time in `times` is there room for `demand` beside the tasks other than `index`.
    fn add_no_room(&self, times: (i64, i64), demand: i64, index: usize, why: &mut Why) {
        let capacity = self.rule.capacity;
        let load = self.add_load(times, why.max(capacity) - demand, index, why);
        why.add(capacity.lt(load + demand));
    }

    /// The stretches that end after `time`.
    #[inline]
    fn after(&self, time: i64) -> &[Stretch] {
        &self.profile[self.profile.partition_point(|stretch| stretch.to <= time)..]
    }

    #[inline]
    fn filter_start(&self, cx: &mut impl Context, index: usize, room: i64) -> Result<(), Conflict> {
        let (start, part) = (self.rule.tasks[index].time.start, &self.parts[index]);
        let (duration, after) = (part.duration, self.after(cx.min(start)));
        let blocks = |stretch: &Stretch| stretch.height > room && !part.covers(stretch.from, stretch.to);
        let explain = |times, bound, why: &mut Why| {
            why.add(bound);
            self.add_size(index, why);
            self.add_no_room(times, part.demand, index, why);
        };
        for stretch in after {
            if stretch.from >= cx.min(start) + duration {
                break;
            }
            while blocks(stretch) && cx.min(start) < stretch.to {
                let from = (cx.min(start) + duration).min(stretch.to) - 1;
                let to = if (stretch.to - from) / MAX_STEPS > duration { stretch.to } else { from + 1 };
                cx.set_min(start, to, |why| explain((from, to), start.gt(from - duration), why))?;
            }
        }
        for stretch in after[..after.partition_point(|stretch| stretch.from < cx.max(start) + duration)].iter().rev() {
            if stretch.to <= cx.max(start) {
                break;
            }
            while blocks(stretch) && cx.max(start) + duration > stretch.from {
                let to = cx.max(start).max(stretch.from) + 1;
                let from = if (to - stretch.from) / MAX_STEPS > duration { stretch.from } else { to - 1 };
                cx.set_max(start, from - duration, |why| explain((from, to), start.lt(to), why))?;
            }
        }
        Ok(())
    }

    /// The task must end before the first time after its latest start at which there is no room for it.
    fn filter_duration(&self, cx: &mut impl Context, index: usize, room: i64) -> Result<(), Conflict> {
        let (Interval { start, length }, part) = (self.rule.tasks[index].time, &self.parts[index]);
        let (earliest, latest) = (cx.min(start), cx.max(start));
        let wall =
            self.after(latest).iter().find(|stretch| stretch.height > room && !part.covers(stretch.from, stretch.to));
        let Some(time) = wall.map(|stretch| stretch.from.max(latest)) else { return Ok(()) };
        cx.set_max(length, time.saturating_sub(earliest), |why| {
            why.all([start.ge(earliest), start.le(time), self.rule.tasks[index].demand.ge(part.demand)]);
            self.add_no_room((time, time + 1), part.demand, index, why);
        })
    }

    /// Where the task surely runs, it can have only what the others leave.
    fn filter_demand(&self, cx: &mut impl Context, index: usize) -> Result<(), Conflict> {
        let (Task { time, demand }, part) = (self.rule.tasks[index], &self.parts[index]);
        let beneath = self.after(part.from).iter().take_while(|stretch| stretch.from < part.to);
        let Some(peak) = beneath.max_by_key(|stretch| stretch.height) else { return Ok(()) };
        let (moment, left) = (peak.from.max(part.from), cx.max(self.rule.capacity) - (peak.height - part.demand));
        cx.set_max(demand, left, |why| {
            why.all([time.start.le(moment), time.start.gt(moment - part.duration), time.length.ge(part.duration)]);
            self.add_no_room((moment, moment + 1), left + 1, index, why);
        })
    }
}

impl Propagator for Timetable {
    fn scope(&self) -> Vec<IntVar> {
        self.rule.scope()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.rule.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.rule.subscribe(setup);
        setup.priority(Priority::Slow);
        if self.is_redundant {
            setup.optional();
        }
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        self.build_profile(cx);
        let Some(peak) = self.profile.iter().max_by_key(|stretch| stretch.height) else { return Ok(()) };
        let (capacity, middle) = (cx.max(self.rule.capacity), peak.from + (peak.to - peak.from) / 2);
        let needed = peak.height.min(capacity + 1);
        cx.set_min(self.rule.capacity, needed, |why| {
            why.always();
            self.add_load((middle, middle + 1), needed - 1, usize::MAX, why);
        })?;
        for (index, (task, part)) in self.rule.tasks.iter().zip(&self.parts).enumerate() {
            let room = capacity - part.demand;
            if part.demand > 0 && peak.height > room {
                if part.duration > 0 && part.to - part.from < part.duration {
                    self.filter_start(cx, index, room)?;
                }
                if cx.max(task.time.length) > part.duration {
                    self.filter_duration(cx, index, room)?;
                }
            }
            if part.from < part.to && cx.max(task.demand) > part.demand {
                self.filter_demand(cx, index)?;
            }
        }
        Ok(())
    }
}
