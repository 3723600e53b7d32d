//! Counting. Where the lanes apply they [race](super::race) the trail engine, and each engine keeps a count of its own.

use std::time::Duration;

use super::outcomes::End;
use super::race::{self, Contender, FIRST_TURN, ROUNDS_PER_POLL, SHORTEST_TURN};
use super::stealing::{self, collect};
use super::threads::{Pool, STEPS_ALONE, together};
use super::{Count, Solver, Subtotal};
use crate::lanes::WORK_PER_STEP;
use crate::lanes::{Cube, Walk};
use crate::limits::Limit;
use crate::model::ModelError;
use crate::search::{Search, Territory};

/// How long the lead waits for a cube before it gives the trail engine a turn.
const WAIT_FOR_CUBE: Duration = Duration::from_millis(2);

impl Solver<'_> {
    /// Counts the answers.
    pub fn count(&mut self) -> Result<Count, ModelError> {
        let (alarm, threads, solutions_before) = (self.start()?, self.usable_threads(), self.statistics.solutions);
        let (found, end) = count(self.search(alarm), threads);
        // Some solutions were met twice, and others only through symmetry.
        self.statistics.solutions = solutions_before.saturating_add(found.try_into().unwrap_or(u64::MAX));
        Ok(end.limit().map_or(Count::Exact(found), |limit| Count::AtLeast(found, limit)))
    }
}

fn count(mut trail: Search, threads: usize) -> (u128, End) {
    let mut found = 0;
    if threads > 1 {
        trail.keep_to(Territory::WHOLE);
    }
    if race::may_use_lanes(trail.brief()) {
        if let Some(end) = collect(&mut trail, &mut found, FIRST_TURN / WORK_PER_STEP) {
            return (found, end);
        } else if let Some(lanes) = Contender::new(trail.brief(), true) {
            return CountingRace { trail, found_on_trail: found, lanes, has_cubes: true }.run(threads);
        }
    }
    if let Some(end) = collect(&mut trail, &mut found, if threads > 1 { STEPS_ALONE } else { u64::MAX }) {
        return (found, end);
    }
    let (end, shares) = stealing::finish_on_trail(&mut trail, threads, 0);
    (found + shares.into_iter().sum::<u128>(), end)
}

/// The lead thread of a count in the lanes. It gives the trail engine a turn whenever the lanes find nothing in theirs.
struct CountingRace<'s> {
    trail: Search<'s>,
    found_on_trail: u128,
    lanes: Contender,
    /// Whether its walk holds a share of the pool.
    has_cubes: bool,
}

impl CountingRace<'_> {
    fn run(mut self, threads: usize) -> (u128, End) {
        let (pool, alarm) = (&Pool::new(threads), &self.trail.alarm().clone());
        // Threads join only once the job has outlasted a turn.
        let first_end = self.take_turn(pool);
        let forks: Vec<Walk> = (1..threads).filter(|_| !pool.is_closed()).map(|_| self.lanes.walk.fork()).collect();
        let helpers = forks.into_iter().map(|mut walk| {
            move || (stealing::serve_in_lanes(&mut walk, pool, alarm, |walk| Some(walk.count(ROUNDS_PER_POLL))), walk)
        });
        let lead = || {
            let mut end = first_end;
            while !pool.is_closed() {
                end = self.take_turn(pool);
            }
            end
        };
        let (end, helped) = together(|| pool.close(), lead, helpers);
        *self.trail.statistics_mut() += helped.iter().map(|(work, _)| *work).sum();
        let total = total_of(helped.iter().map(|(_, walk)| walk).chain([&self.lanes.walk]));
        match (end, self.trail.brief().limits.solutions) {
            (Some(End::Exhausted), _) => (self.found_on_trail, End::Exhausted),
            (_, Some(enough)) if total >= enough.into() => (enough.into(), End::Limit(Limit::Solutions)),
            _ if pool.is_done() => (total, End::Exhausted),
            _ => (total.max(self.found_on_trail), end.unwrap_or_else(|| End::cut_short(alarm))),
        }
    }

    /// Closes the pool if the count is over. Returns the end of the trail engine's search, if it has come to that.
    fn take_turn(&mut self, pool: &Pool<Cube>) -> Option<End> {
        let met = |walk: &Walk| walk.tallies().map(|(_, _, found)| found).sum::<u64>();
        let before = met(&self.lanes.walk);
        self.run_lanes(pool);
        if pool.is_closed() || met(&self.lanes.walk) > before {
            return None;
        }
        let work = if self.has_cubes { self.lanes.turn() } else { SHORTEST_TURN };
        collect(&mut self.trail, &mut self.found_on_trail, work / WORK_PER_STEP).inspect(|_| pool.close())
    }

    fn run_lanes(&mut self, pool: &Pool<Cube>) {
        let (lanes, limits) = (&mut self.lanes, &self.trail.brief().limits);
        let rounds = if limits.nodes.is_some() { 1 } else { ROUNDS_PER_POLL };
        lanes.begin_turn();
        while lanes.may_go_on(&self.trail) && !pool.is_closed() {
            if !self.has_cubes {
                let Some(cube) = pool.take(WAIT_FOR_CUBE) else { return };
                lanes.walk.take_over(cube);
            }
            self.has_cubes = lanes.walk.count(rounds);
            lanes.account(&mut self.trail);
            if self.has_cubes {
                pool.offer(|| lanes.walk.give_away())
            } else {
                pool.finish()
            };
            let has_enough = limits.solutions.is_some_and(|enough| total_of([&lanes.walk]) >= enough.into());
            if has_enough || self.trail.alarm().check().is_err() {
                pool.close();
            }
        }
    }
}

/// The solutions that these walks have proved, which is all of them once they have finished.
fn total_of<'w>(walks: impl IntoIterator<Item = &'w Walk>) -> u128 {
    let mut sum = Subtotal::default();
    walks.into_iter().flat_map(Walk::tallies).for_each(|(orbit, hits, found)| sum.weigh(orbit, hits, found));
    sum.at_least()
}
