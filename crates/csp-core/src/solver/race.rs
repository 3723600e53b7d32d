//! How the default strategy shares one question between the two engines.
//!
//! The lanes get through nodes a hundred times faster, and learning can need exponentially fewer. Nothing in a model
//! tells which will win, so they take turns, each going on from where it stopped. The trail engine starts, so that an
//! easy question never pays to compile for the lanes. The lanes keep the turn for as long as they find solutions.

use rustc_hash::FxHashSet;

use super::outcomes::End;
use super::threads::STEPS_ALONE;
use crate::lanes::{self, Encoding, InstructionSet, LANES, WORK_PER_STEP, Walk};
use crate::limits::Limit;
use crate::model::Solution;
use crate::search::{Brief, Search, Stop};

/// The trail engine's first turn, which is about what it costs to set the lanes up.
pub(super) const FIRST_TURN: u64 = 200_000;

/// The shortest later turn. Turns grow with the work done, so that a short drought of solutions changes nothing.
pub(super) const SHORTEST_TURN: u64 = 1_000_000;

/// While no solutions come, a search for a few of them gives the trail engine this many times the lanes' work. A count
/// gives it the same.
const TRAIL_SHARE: u64 = 4;

/// It gets that share again for each this many literals, since a sweep visits them all and the trail only what changed.
const LITERALS_PER_SHARE: u64 = 400;

/// Solutions are remembered so that neither engine repeats the other's. The engine that fills the memory goes on alone.
const MAX_REMEMBERED: u64 = 256;

/// Rounds of a count between two looks at the limits.
pub(super) const ROUNDS_PER_POLL: usize = 16;

/// Solutions that have been given, and that another engine may find again.
#[derive(Default)]
pub(super) struct Given(FxHashSet<Vec<i64>>);

impl Given {
    pub fn insert(&mut self, solution: &Solution) {
        self.0.insert(solution.by_index().to_vec());
    }

    pub fn contains(&self, solution: &Solution) -> bool {
        self.0.contains(solution.by_index())
    }

    /// The values of all of them.
    pub fn values(&self) -> usize {
        self.0.iter().next().map_or(0, Vec::len) * self.0.len()
    }
}

/// Whether the lanes may have a part in answering.
pub(super) fn may_use_lanes(brief: &Brief) -> bool {
    brief.strategy.is_automatic() && brief.observer.is_none() && lanes::may_suit(brief.model)
}

/// The lanes' side of a race.
pub(super) struct Contender {
    pub encoding: Encoding,
    pub walk: Walk,
    /// The work done, and its value when the current turn ends.
    work: u64,
    turn_end: u64,
}

impl Contender {
    /// `None` if the model does not compile. Only a count may use symmetry.
    pub fn new(brief: &Brief, uses_symmetry: bool) -> Option<Self> {
        let encoding = Encoding::new(brief.model, &brief.assumptions, &[])?;
        let symmetries = if uses_symmetry { encoding.symmetries(brief.model) } else { Vec::new() };
        let walk = Walk::new(encoding.problem.clone(), &symmetries, InstructionSet::preferred());
        Some(Self { encoding, walk, work: 0, turn_end: 0 })
    }

    pub fn turn(&self) -> u64 {
        SHORTEST_TURN.max(self.work / 4)
    }

    pub fn begin_turn(&mut self) {
        self.turn_end = self.work + self.turn();
    }

    /// Moves the walk's effort into the statistics.
    pub fn account(&mut self, trail: &mut Search) {
        let effort = self.walk.take_effort();
        self.work += effort.work;
        effort.record_in(trail.statistics_mut());
    }

    /// Whether the turn goes on. The last nodes of a limit are the trail engine's, which can stop at the very node.
    pub fn may_go_on(&self, trail: &Search) -> bool {
        self.work < self.turn_end && trail.nodes_left() > 4 * LANES as u64 && !trail.is_out_of_work()
    }
}

/// A search for one solution after another, each once, by whichever engine finds it first.
pub(super) struct Race<'s> {
    pub trail: Search<'s>,
    pub lanes: Option<Box<Contender>>,
    /// Whether the turn is the lanes' just now.
    pub is_in_lanes: bool,
    /// Whether the turn can still pass to the other engine. Until then, each solution is remembered.
    is_open: bool,
    pub remembered: Given,
    expects_few: bool,
    /// What the lanes found in their last round and have yet to give, last first.
    waiting: Vec<Solution>,
    /// The solutions that were given before the race, and in it.
    given_before: u64,
    given: u64,
    /// The trail engine's clock at the start.
    began: u64,
}

impl<'s> Race<'s> {
    /// `trail` is a search that has given no solution yet. What is `remembered` is left out.
    pub fn new(mut trail: Search<'s>, remembered: Given, expects_few: bool) -> Self {
        trail.pause_after(FIRST_TURN / WORK_PER_STEP);
        Self {
            is_open: may_use_lanes(trail.brief()),
            began: trail.clock(),
            given_before: remembered.0.len() as u64,
            trail,
            lanes: None,
            is_in_lanes: false,
            remembered,
            expects_few,
            waiting: Vec::new(),
            given: 0,
        }
    }

    /// Whether it has run long enough for threads to pay.
    pub fn is_long(&self) -> bool {
        let in_lanes = self.lanes.as_ref().map_or(0, |lanes| lanes.work / WORK_PER_STEP);
        self.trail.clock().saturating_sub(self.began) + in_lanes >= STEPS_ALONE
    }

    /// Whether one engine goes on alone.
    pub fn is_won(&self) -> bool {
        !self.is_open
    }

    /// Whether the next steps need no search.
    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Searches until the next solution, or for a while.
    pub fn step(&mut self) -> Result<Option<Solution>, End> {
        if self.trail.brief().limits.solutions == Some(self.given_before + self.given) {
            return Err(End::Limit(Limit::Solutions));
        }
        let solutions_before = self.trail.statistics_mut().solutions;
        let found = if self.is_in_lanes { self.step_lanes() } else { self.step_trail() };
        self.trail.statistics_mut().solutions = solutions_before;
        let Some(solution) = found?.filter(|solution| !self.remembered.contains(solution)) else { return Ok(None) };
        self.trail.statistics_mut().solutions += 1;
        self.given += 1;
        if self.is_open {
            self.remembered.insert(&solution);
            self.is_open = self.given < MAX_REMEMBERED || self.lanes.is_none();
        }
        Ok(Some(solution))
    }

    fn step_trail(&mut self) -> Result<Option<Solution>, End> {
        match self.trail.next_or_pause() {
            Some(Stop::Solution) => return Ok(Some(self.trail.solution())),
            Some(Stop::Exhausted) => return Err(End::Exhausted),
            Some(Stop::Limit(limit)) => return Err(End::Limit(limit)),
            None => {}
        }
        if self.is_open && self.lanes.is_none() {
            self.lanes = Contender::new(self.trail.brief(), false).map(Box::new);
            self.lanes.iter_mut().filter(|_| self.expects_few).for_each(|lanes| lanes.walk.expect_few());
        }
        match &mut self.lanes {
            Some(lanes) if self.is_open => {
                lanes.begin_turn();
                self.is_in_lanes = true;
            }
            _ => {
                self.is_open = false;
                self.trail.pause_after(SHORTEST_TURN / WORK_PER_STEP);
            }
        }
        Ok(None)
    }

    fn step_lanes(&mut self) -> Result<Option<Solution>, End> {
        let lanes = self.lanes.as_deref_mut().expect("the lanes get no turn until they are set up");
        self.trail.alarm().check().map_err(End::Limit)?;
        if let Some(solution) = self.waiting.pop() {
            return Ok(Some(solution));
        }
        if !self.is_open {
            lanes.begin_turn();
        }
        if !lanes.may_go_on(&self.trail) {
            if !self.is_open {
                return Err(End::Limit(if self.trail.is_out_of_work() { Limit::Work } else { Limit::Nodes }));
            }
            let bulk = (lanes.encoding.problem.literals as u64).div_ceil(LITERALS_PER_SHARE);
            self.trail.pause_after(TRAIL_SHARE * bulk.max(1) * lanes.turn() / WORK_PER_STEP);
            self.is_in_lanes = false;
            return Ok(None);
        }
        let model = self.trail.brief().model;
        let more = lanes.walk.list(|literals| self.waiting.push(lanes.encoding.solution(model, literals)));
        lanes.account(&mut self.trail);
        if !self.waiting.is_empty() {
            self.waiting.reverse();
            lanes.begin_turn();
        }
        if more { Ok(None) } else { Err(End::Exhausted) }
    }
}
