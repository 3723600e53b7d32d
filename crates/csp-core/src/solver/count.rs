//! Counting, and how a count on the trail engine is shared between threads.

use std::collections::BinaryHeap;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::race::{self, count_on_trail};
use super::{Count, Solver};
use crate::limits::{Alarm, CancelToken, Limit};
use crate::model::{Atom, ModelError};

/// More threads than any machine has cores, and few enough for any system to start.
const MAX_THREADS: usize = 1024;

/// When a count starts over on several threads: after so much [work](crate::lanes::Effort::work), if it has so many
/// solutions. One with few is mostly a proof that there are no more, which learning does best in one piece.
const SPLIT_POINTS: [(u64, u128); 2] = [(10_000_000, 16), (1_000_000_000, 0)];

/// Cubes differ widely in size, so a thread needs many to finish when the others do.
const CUBES_PER_THREAD: usize = 64;

/// The work between two looks at whether another thread has panicked.
const WORK_PER_POLL: u64 = 10_000_000;

/// Tells the other threads to stop if its own panics.
struct PanicGuard<'a>(&'a CancelToken);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

impl Solver<'_> {
    /// Counts the answers. Under the default strategy, a long count uses all of its [`threads`](Self::threads).
    pub fn count(&mut self) -> Result<Count, ModelError> {
        let (alarm, solutions_before) = (self.start()?, self.statistics.solutions);
        let threads = self.threads.min(MAX_THREADS);
        let count = self.count_whole(alarm.clone(), threads).map_or_else(|| self.count_split(&alarm, threads), Ok)?;
        // Some solutions were met twice, and others only through symmetry.
        let (Count::Exact(solutions) | Count::AtLeast(solutions, _)) = count;
        self.statistics.solutions = solutions_before.saturating_add(solutions.try_into().unwrap_or(u64::MAX));
        Ok(count)
    }

    /// `None` if the count is better split between trail engines.
    fn count_whole(&mut self, alarm: Alarm, threads: usize) -> Option<Count> {
        let (brief, limits) = (&self.brief, &self.brief.limits);
        let is_free = brief.strategy.is_automatic() && brief.observer.is_none();
        let may_split = threads > 1 && is_free && limits.nodes.is_none() && limits.solutions.is_none();
        let (mut trail, mut found) = (self.search(alarm), 0);
        if let Some(count) = race::count(&mut trail, &mut found, threads) {
            return Some(count);
        }
        for (work, solutions) in SPLIT_POINTS.into_iter().filter(|_| may_split) {
            let count = count_on_trail(&mut trail, &mut found, work);
            if count.is_some() || found >= solutions {
                return count;
            }
        }
        std::iter::repeat_with(|| count_on_trail(&mut trail, &mut found, u64::MAX)).flatten().next()
    }

    fn count_split(&mut self, alarm: &Alarm, threads: usize) -> Result<Count, ModelError> {
        let cubes = self.clone().cubes(alarm, CUBES_PER_THREAD * threads)?;
        let (next, panicked) = (AtomicUsize::new(0), CancelToken::new());
        let take = || cubes.get(next.fetch_add(1, Ordering::Relaxed));
        let share = |mut solver: Self| {
            let (_guard, mut found) = (PanicGuard(&panicked), 0);
            solver.statistics = Default::default();
            let limit = std::iter::from_fn(take).find_map(|cube| solver.count_cube(cube, alarm, &panicked, &mut found));
            (found, limit, solver.statistics)
        };
        let shares: Vec<_> = thread::scope(|scope| {
            let solvers = std::iter::repeat_with(|| self.clone()).take(threads.min(cubes.len()));
            let running: Vec<_> = solvers.map(|solver| scope.spawn(|| share(solver))).collect();
            running.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
        });
        shares.iter().for_each(|share| self.statistics += share.2);
        let total = shares.iter().map(|share| share.0).sum();
        Ok(shares.iter().find_map(|share| share.1).map_or(Count::Exact(total), |limit| Count::AtLeast(total, limit)))
    }

    /// Adds a cube's answers to `found`. Returns the limit that cut it short, if one did.
    fn count_cube(&mut self, cube: &[Atom], alarm: &Alarm, panicked: &CancelToken, found: &mut u128) -> Option<Limit> {
        let mut trail = self.assume(cube).search(alarm.clone());
        while !panicked.is_cancelled() {
            match count_on_trail(&mut trail, found, WORK_PER_POLL) {
                Some(Count::Exact(_)) => return None,
                Some(Count::AtLeast(_, limit)) => return Some(limit),
                None => {}
            }
        }
        Some(Limit::Cancelled)
    }

    /// About `wanted` sets of assumptions that partition the answers, largest first.
    fn cubes(mut self, alarm: &Alarm, wanted: usize) -> Result<Vec<Vec<Atom>>, ModelError> {
        let (model, mut whole) = (self.brief.model, Vec::new());
        // By the logarithm of the number of assignments that the parent had.
        let mut open = BinaryHeap::from([(0, self.brief.assumptions.clone())]);
        // Halves that fail are not cubes, so there must be an end to trying.
        for _ in 0..4 * wanted {
            if open.len() >= wanted || alarm.check().is_err() {
                break;
            }
            let Some((_, cube)) = open.pop() else { break };
            let Some(domains) = self.assume(&cube).propagate()? else { continue };
            let unfixed = || model.answer_variables().filter(|&x| !domains.is_fixed(x));
            let Some(x) = unfixed().min_by_key(|&x| domains.size(x)) else {
                whole.push(cube);
                continue;
            };
            let bits = unfixed().map(|x| (domains.size(x) as f64).log2()).sum::<f64>();
            let lower = x.le(domains.nth(x, (domains.size(x) - 1) / 2));
            open.extend([lower, !lower].map(|half| ((16.0 * bits) as u64, [&cube[..], &[half]].concat())));
        }
        Ok(open.into_sorted_vec().into_iter().rev().map(|(_, cube)| cube).chain(whole).collect())
    }
}
