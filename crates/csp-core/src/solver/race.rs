//! How the default strategy shares one question between the two engines.
//!
//! The lanes get through nodes a hundred times faster, and learning can need exponentially fewer. Nothing in a model
//! tells which will win, so they take turns, each going on from where it stopped. The trail engine starts, so that an
//! easy question never pays to compile for the lanes. The lanes keep the turn for as long as they find solutions.

use std::thread;

use rustc_hash::FxHashSet;

use super::Count;
use crate::lanes::{self, Effort, Encoding, InstructionSet, LANES, Walk, Walker};
use crate::limits::{Alarm, Limit};
use crate::model::{Atom, Solution};
use crate::search::{Brief, Search, Stop};
use crate::statistics::{Method, Statistics};

/// The [work](Effort::work) of one step of the trail engine, as measured on queens and Sudoku.
const WORK_PER_STEP: u64 = 20;

/// The trail engine's first turn, which is about what it costs to set the lanes up.
const FIRST_TURN: u64 = 200_000;

/// The shortest later turn. Turns grow with the work done, so that a short drought of solutions changes nothing.
const SHORTEST_TURN: u64 = 1_000_000;

/// While no solutions come, a search for a few of them gives the trail engine this many times the lanes' work. A count
/// gives it the same.
const TRAIL_SHARE: u64 = 4;

/// It gets that share again for each this many literals, since a sweep visits them all and the trail only what changed.
const LITERALS_PER_SHARE: u64 = 400;

/// Solutions are remembered so that neither engine repeats the other's. The engine that fills the memory goes on alone.
const MAX_REMEMBERED: usize = 256;

/// Rounds of a count between two looks at the limits.
const ROUNDS_PER_POLL: usize = 16;

/// Whether the lanes may have a part in answering.
pub(super) fn may_use_lanes(brief: &Brief) -> bool {
    brief.strategy.is_automatic() && brief.observer.is_none() && lanes::may_suit(brief.model)
}

pub(super) fn record(effort: Effort, statistics: &mut Statistics) {
    statistics.nodes += effort.nodes;
    statistics.failures += effort.failures;
    statistics.note(Method::Lanes);
}

/// The lanes' side of a race.
struct Contender {
    encoding: Encoding,
    walk: Walk,
    /// Those that may have work left.
    walkers: Vec<Walker>,
    /// The work done, and its value when the current turn ends.
    work: u64,
    turn_end: u64,
}

impl Contender {
    fn new(brief: &Brief, is_count: bool) -> Option<Self> {
        let encoding = Encoding::new(brief.model, &brief.assumptions, &[])?;
        let symmetries = if is_count { encoding.symmetries(brief.model) } else { Vec::new() };
        let walk = Walk::new(encoding.problem.clone(), &symmetries, InstructionSet::preferred());
        if !is_count {
            walk.expect_few();
        }
        Some(Self { walkers: vec![walk.walker()], encoding, walk, work: 0, turn_end: 0 })
    }

    fn turn(&self) -> u64 {
        SHORTEST_TURN.max(self.work / 4)
    }

    fn begin_turn(&mut self) {
        self.turn_end = self.work + self.turn();
    }

    /// Moves the walk's effort into the statistics.
    fn account(&mut self, trail: &mut Search) {
        let effort = self.walk.take_effort();
        self.work += effort.work;
        record(effort, trail.statistics_mut());
    }

    /// Whether the turn goes on. The last nodes of a limit are the trail engine's, which can stop at the very node.
    fn may_go_on(&self, trail: &Search) -> bool {
        self.work < self.turn_end && trail.nodes_left() > 4 * LANES as u64
    }

    /// Counts on every walker until the turn ends or `is_stopped`, and drops the walkers that finish.
    fn count(&mut self, rounds: usize, is_stopped: &(dyn Fn(&Walk) -> bool + Sync)) {
        let (walk, allowance) = (&self.walk, self.turn_end - self.work);
        let run = move |mut walker: Walker| {
            while walker.count(walk, rounds) {
                if walk.effort().work >= allowance || is_stopped(walk) {
                    return Some(walker);
                }
            }
            None
        };
        let mut walkers = std::mem::take(&mut self.walkers).into_iter();
        self.walkers = thread::scope(|scope| {
            let own = walkers.next();
            let others: Vec<_> = walkers.map(|walker| scope.spawn(move || run(walker))).collect();
            let joined = others.into_iter().map(|other| other.join().expect("no thread of a count panics"));
            std::iter::once(own.and_then(run)).chain(joined).flatten().collect()
        });
    }
}

/// Adds the solutions that the trail engine finds within `work` to `found`. Returns the count if its search ends.
pub(super) fn count_on_trail(trail: &mut Search, found: &mut u128, work: u64) -> Option<Count> {
    trail.pause_after(work / WORK_PER_STEP);
    loop {
        match trail.next_or_pause()? {
            Stop::Solution => *found += 1,
            Stop::Exhausted => return Some(Count::Exact(*found)),
            Stop::Limit(limit) => return Some(Count::AtLeast(*found, limit)),
        }
    }
}

/// Counts the answers, beginning a search on the `trail` whose solutions go to `found`.
///
/// `None` if the lanes do not apply and the trail engine has not finished; it can go on from there.
pub(super) fn count(trail: &mut Search, found: &mut u128, threads: usize) -> Option<Count> {
    let (brief, alarm) = (trail.brief(), trail.alarm().clone());
    if !may_use_lanes(brief) {
        return None;
    }
    if let Some(count) = count_on_trail(trail, found, FIRST_TURN) {
        return Some(count);
    }
    let mut lanes = Contender::new(brief, true)?;
    let enough = brief.limits.solutions.map_or(u128::MAX, u128::from);
    let has_enough = |walk: &Walk| enough != u128::MAX && walk.total() >= enough;
    // Under a node limit, the lanes must stop at the same round on every run.
    let is_metered = brief.limits.nodes.is_some();
    let mut spare_threads = if is_metered { 0 } else { threads - 1 };
    let is_stopped = |walk: &Walk| alarm.check().is_err() || has_enough(walk);
    loop {
        let before = lanes.walk.total();
        lanes.begin_turn();
        while lanes.may_go_on(trail) && !lanes.walkers.is_empty() && !is_stopped(&lanes.walk) {
            lanes.count(if is_metered { 1 } else { ROUNDS_PER_POLL }, &|walk| is_metered || is_stopped(walk));
            lanes.account(trail);
        }
        let total = lanes.walk.total();
        if total >= enough {
            return Some(Count::AtLeast(enough, Limit::Solutions));
        } else if lanes.walkers.is_empty() {
            return Some(Count::Exact(total));
        } else if total == before {
            match count_on_trail(trail, found, lanes.turn()) {
                Some(Count::AtLeast(found, limit)) => return Some(Count::AtLeast(found.max(total), limit)),
                Some(exact) => return Some(exact),
                None => {}
            }
        }
        // Threads join only once the job has outlasted a turn.
        lanes.walkers.extend((0..std::mem::take(&mut spare_threads)).map(|_| lanes.walk.walker()));
    }
}

/// Which engine has the turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Trail,
    Lanes,
}

/// A search for one solution after another, each once, by whichever engine finds it first.
pub(super) struct Race<'s> {
    trail: Search<'s>,
    alarm: Alarm,
    lanes: Option<Box<Contender>>,
    turn: Turn,
    /// Whether the turn can still pass to the other engine.
    is_open: bool,
    remembered: FxHashSet<Vec<i64>>,
    /// What the lanes found in their last round and have yet to give, last first.
    waiting: Vec<Solution>,
    given: u64,
}

impl<'s> Race<'s> {
    /// `trail` is a search that has given no solution yet.
    pub fn new(mut trail: Search<'s>) -> Self {
        let is_open = may_use_lanes(trail.brief());
        trail.pause_after(if is_open { FIRST_TURN / WORK_PER_STEP } else { u64::MAX });
        let alarm = trail.alarm().clone();
        Self {
            trail,
            alarm,
            lanes: None,
            turn: Turn::Trail,
            is_open,
            remembered: FxHashSet::default(),
            waiting: Vec::new(),
            given: 0,
        }
    }

    /// The next solution, or why there is none: `None` if there are no more.
    pub fn next(&mut self) -> Result<Solution, Option<Limit>> {
        if self.trail.brief().limits.solutions == Some(self.given) {
            return Err(Some(Limit::Solutions));
        }
        let solutions_before = self.trail.statistics_mut().solutions;
        let next = self.next_new();
        self.given += u64::from(next.is_ok());
        self.trail.statistics_mut().solutions = solutions_before + u64::from(next.is_ok());
        next
    }

    /// Assumptions that cannot all hold, after a race that found nothing.
    pub fn core(&mut self) -> Vec<Atom> {
        self.trail.core()
    }

    fn next_new(&mut self) -> Result<Solution, Option<Limit>> {
        loop {
            let found = match self.turn {
                Turn::Trail => self.step_trail()?,
                Turn::Lanes => self.step_lanes()?,
            };
            let Some(solution) = found.filter(|solution| !self.remembered.contains(solution.by_index())) else {
                continue;
            };
            if self.is_open {
                self.remembered.insert(solution.by_index().to_vec());
                self.is_open = self.remembered.len() < MAX_REMEMBERED || self.lanes.is_none();
            }
            return Ok(solution);
        }
    }

    fn step_trail(&mut self) -> Result<Option<Solution>, Option<Limit>> {
        match self.trail.next_or_pause() {
            Some(Stop::Solution) => return Ok(Some(self.trail.solution())),
            Some(Stop::Exhausted) => return Err(None),
            Some(Stop::Limit(limit)) => return Err(Some(limit)),
            None => {}
        }
        if self.is_open && self.lanes.is_none() {
            self.lanes = Contender::new(self.trail.brief(), false).map(Box::new);
        }
        match &mut self.lanes {
            Some(lanes) if self.is_open => {
                lanes.begin_turn();
                self.turn = Turn::Lanes;
            }
            _ => {
                self.is_open = false;
                self.trail.pause_after(u64::MAX);
            }
        }
        Ok(None)
    }

    fn step_lanes(&mut self) -> Result<Option<Solution>, Option<Limit>> {
        let lanes = self.lanes.as_mut().expect("the lanes get no turn until they are set up");
        self.alarm.check()?;
        if let Some(solution) = self.waiting.pop() {
            return Ok(Some(solution));
        }
        if !self.is_open {
            lanes.begin_turn();
        }
        if !lanes.may_go_on(&self.trail) {
            if !self.is_open {
                return Err(Some(Limit::Nodes));
            }
            let bulk = (lanes.encoding.problem.literals as u64).div_ceil(LITERALS_PER_SHARE);
            self.trail.pause_after(TRAIL_SHARE * bulk.max(1) * lanes.turn() / WORK_PER_STEP);
            self.turn = Turn::Trail;
            return Ok(None);
        }
        let model = self.trail.brief().model;
        let more =
            lanes.walkers[0].list(&lanes.walk, |literals| self.waiting.push(lanes.encoding.solution(model, literals)));
        lanes.account(&mut self.trail);
        if !self.waiting.is_empty() {
            self.waiting.reverse();
            lanes.begin_turn();
        }
        if more { Ok(None) } else { Err(None) }
    }
}
