//! Work stealing: all solutions of one tree, on several threads and on either engine.
//!
//! Each thread searches in short slices. Between two, it gives its largest open subtree to any thread that is idle.

use super::outcomes::End;
use super::ready;
use super::threads::{Pool, together};
use crate::lanes::{Cube, Walk};
use crate::limits::Alarm;
use crate::model::Atom;
use crate::search::{Brief, Search, Stop, Territory};
use crate::statistics::Statistics;

/// A slice on the trail engine: a third of a millisecond, and long beside the start of a search.
const STEPS_PER_SLICE: u64 = 10_000;

/// What one thread does with the solutions that it finds. A method returns `false` to stop all threads.
pub(super) trait Collector: Clone + Send {
    /// Takes the solution that `search` has stopped at.
    fn take(&mut self, search: &Search) -> bool;

    /// Called after each slice.
    fn flush(&mut self) -> bool;
}

/// Counts.
impl Collector for u128 {
    #[inline]
    fn take(&mut self, _: &Search) -> bool {
        *self += 1;
        true
    }

    fn flush(&mut self) -> bool {
        true
    }
}

/// Collects solutions for `steps`. Returns the end of the search, if it comes to that.
pub(super) fn collect(search: &mut Search, collector: &mut impl Collector, steps: u64) -> Option<End> {
    search.pause_after(steps);
    let end = loop {
        match search.next_or_pause() {
            Some(Stop::Solution) if collector.take(search) => {}
            Some(Stop::Solution) => return Some(End::cut_short(search.alarm())),
            Some(Stop::Exhausted) => break Some(End::Exhausted),
            Some(Stop::Limit(limit)) => break Some(End::Limit(limit)),
            None => break None,
        }
    };
    if collector.flush() { end } else { Some(End::cut_short(search.alarm())) }
}

/// Finishes a search that [can be divided](Search::keep_to). Returns each thread's copy of `empty`, filled.
pub(super) fn finish_on_trail<C: Collector>(search: &mut Search, threads: usize, empty: C) -> (End, Vec<C>) {
    let (brief, alarm, pool) = (search.brief(), &search.alarm().clone(), &Pool::new(threads));
    let serve = |mut collector| (serve_on_trail(brief, alarm, pool, &mut collector), collector);
    let mut own = empty.clone();
    let lead = || {
        if finishes(search, pool, &mut own) {
            pool.finish()
        } else {
            pool.close()
        };
        serve(own)
    };
    let helpers = std::iter::repeat_n(empty, threads - 1).map(|collector| move || serve(collector));
    let (own, others) = together(|| pool.close(), lead, helpers);
    let (work, collectors): (Vec<_>, _) = others.into_iter().chain([own]).unzip();
    *search.statistics_mut() += work.into_iter().sum();
    (if pool.is_done() { End::Exhausted } else { End::cut_short(alarm) }, collectors)
}

type Subtree = (Vec<Atom>, Territory);

fn serve_on_trail(brief: &Brief, alarm: &Alarm, pool: &Pool<Subtree>, collector: &mut impl Collector) -> Statistics {
    let (mut brief, mut engine, mut statistics) = (brief.clone(), None, Statistics::default());
    pool.serve(|(assumptions, territory)| {
        brief.assumptions = assumptions;
        let mut search = Search::new(ready(&mut engine, &brief), &brief, &mut statistics, alarm.clone());
        search.keep_to(territory);
        finishes(&mut search, pool, collector)
    });
    statistics
}

/// Returns whether the search ran to its end.
fn finishes(search: &mut Search, pool: &Pool<Subtree>, collector: &mut impl Collector) -> bool {
    while !pool.is_closed() {
        if let Some(end) = collect(search, collector, STEPS_PER_SLICE) {
            return end == End::Exhausted;
        }
        pool.offer(|| search.give_away());
    }
    false
}

/// Runs a walk in slices, and returns whether it ran to its end. A `slice` says if there is more, or `None` to stop.
pub(super) fn walks_to_end(
    walk: &mut Walk,
    pool: &Pool<Cube>,
    alarm: &Alarm,
    slice: &mut impl FnMut(&mut Walk) -> Option<bool>,
) -> bool {
    while !pool.is_closed() && alarm.check().is_ok() {
        match slice(walk) {
            Some(true) => pool.offer(|| walk.give_away()),
            more => return more.is_some(),
        }
    }
    false
}

/// Walks through the cubes that `pool` has to give. Returns the work done.
pub(super) fn serve_in_lanes(
    walk: &mut Walk,
    pool: &Pool<Cube>,
    alarm: &Alarm,
    mut slice: impl FnMut(&mut Walk) -> Option<bool>,
) -> Statistics {
    pool.serve(|cube| {
        walk.take_over(cube);
        walks_to_end(walk, pool, alarm, &mut slice)
    });
    let mut statistics = Statistics::default();
    walk.take_effort().record_in(&mut statistics);
    statistics
}
