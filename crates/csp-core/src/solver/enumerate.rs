//! Every solution, from any number of threads.
//!
//! It starts as [`Solver::solutions`] does. Once that has run for a while and one engine has won the
//! [race](super::race), threads share the rest of that engine's tree.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::outcomes::End;
use super::race::{Given, Race};
use super::stealing::{self, Collector};
use super::threads::{Pool, together};
use super::{Count, Solver};
use crate::lanes::Walk;
use crate::limits::Limit;
use crate::model::{ModelError, Solution};
use crate::search::Search;

/// A thread hands its solutions over when they hold this many values, or else at the end of a slice.
const MAX_HELD_VALUES: usize = 1 << 14;

impl Solver<'_> {
    /// Passes every answer once to `visit`, a few at a time, and returns how many that were.
    ///
    /// With several [`threads`](Self::threads), each calls `visit` with what it has found, so the order varies. Memory
    /// does not grow with the number of answers. If `visit` breaks, the search ends as if it had been cancelled;
    /// other threads may still make a few calls.
    ///
    /// ```
    /// # use std::{ops::ControlFlow, sync::Mutex};
    /// # use csp_core::prelude::*;
    /// let mut model = Model::new();
    /// let digits = model.int_vars(4, 1..=4);
    /// model.post(all_different(&digits));
    /// let firsts = Mutex::new(Vec::new());
    /// let count = model.solver().threads(4).enumerate(|found| {
    ///     firsts.lock().unwrap().extend(found.iter().map(|solution| solution[digits[0]]));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!((count, firsts.into_inner().unwrap().len()), (Count::Exact(24), 24));
    /// # Ok::<(), ModelError>(())
    /// ```
    pub fn enumerate(&mut self, visit: impl Fn(&[Solution]) -> ControlFlow<()> + Sync) -> Result<Count, ModelError> {
        let (visited, solutions_before) = (AtomicU64::new(0), self.statistics.solutions);
        let end = self.visit_all(&|found| {
            found.is_empty() || {
                visited.fetch_add(found.len() as u64, Relaxed);
                visit(found).is_continue()
            }
        })?;
        let visited = visited.into_inner();
        self.statistics.solutions = solutions_before + visited;
        Ok(end.limit().map_or(Count::Exact(visited.into()), |limit| Count::AtLeast(visited.into(), limit)))
    }

    fn visit_all(&mut self, visit: Visit) -> Result<End, ModelError> {
        let threads = self.usable_threads();
        let (mut solutions, mut held) = (self.open(usize::MAX, threads > 1)?, Vec::new());
        loop {
            let end = solutions.step().map(|solution| held.extend(solution)).err();
            if end.is_none() && solutions.race().is_some_and(|race| race.has_waiting()) {
                continue;
            } else if !visit(&held) {
                return Ok(End::Limit(Limit::Cancelled));
            } else if let Some(end) = end {
                return Ok(end);
            } else if let Some(race) = solutions.race().filter(|race| threads > 1 && race.is_won() && race.is_long()) {
                return Ok(finish_together(race, threads, visit));
            }
            held.clear();
        }
    }
}

/// Returns `false` to stop.
type Visit<'v> = &'v (dyn Fn(&[Solution]) -> bool + Sync);

/// The solutions that one thread has yet to hand over.
#[derive(Clone)]
struct Basket<'a> {
    held: Vec<Solution>,
    given: &'a Given,
    visit: Visit<'a>,
}

impl Basket<'_> {
    fn add(&mut self, solution: Solution) {
        self.held.extend(Some(solution).filter(|solution| !self.given.contains(solution)));
    }
}

impl Collector for Basket<'_> {
    fn take(&mut self, search: &Search) -> bool {
        self.add(search.solution());
        self.held.len() * search.brief().model.domains().len() < MAX_HELD_VALUES || self.flush()
    }

    fn flush(&mut self) -> bool {
        let goes_on = (self.visit)(&self.held);
        self.held.clear();
        goes_on
    }
}

fn finish_together(race: &mut Race, threads: usize, visit: Visit) -> End {
    let empty = Basket { held: Vec::new(), given: &race.remembered, visit };
    let Some(lanes) = race.lanes.as_deref_mut().filter(|_| race.is_in_lanes) else {
        return stealing::finish_on_trail(&mut race.trail, threads, empty).0;
    };
    let (model, alarm, pool) = (race.trail.brief().model, race.trail.alarm(), &Pool::new(threads));
    let (encoding, walk) = (&lanes.encoding, &mut lanes.walk);
    let slices = || {
        let mut basket = empty.clone();
        move |walk: &mut Walk| {
            let more = walk.list(|literals| basket.add(encoding.solution(model, literals)));
            basket.flush().then_some(more)
        }
    };
    let forks: Vec<Walk> = (1..threads).map(|_| walk.fork()).collect();
    let helpers = forks.into_iter().map(|mut walk| move || stealing::serve_in_lanes(&mut walk, pool, alarm, slices()));
    let lead = || {
        if stealing::walks_to_end(walk, pool, alarm, &mut slices()) {
            pool.finish()
        } else {
            pool.close()
        };
        stealing::serve_in_lanes(walk, pool, alarm, slices())
    };
    let (own, others) = together(|| pool.close(), lead, helpers);
    let end = if pool.is_done() { End::Exhausted } else { End::cut_short(alarm) };
    *race.trail.statistics_mut() += others.into_iter().chain([own]).sum();
    end
}
