//! The search loop of the trail engine, and the strategies that steer it.

mod brancher;
mod catalogue;
mod cores;
mod crew;
mod path;
mod pilot;
mod restart;
mod scouting;
mod shares;
mod strategy;
mod territory;
mod turns;

use std::sync::{Arc, Mutex, OnceLock};

use self::brancher::Brancher;
pub use self::catalogue::{Catalogue, Named, UnknownName};
use self::crew::Seat;
pub(crate) use self::crew::{Exchange, lock};
use self::path::{Path, Step};
use self::pilot::Pilot;
pub use self::restart::Restart;
use self::restart::Restarts;
pub use self::strategy::{Phase, Propagation, Strategy};
pub(crate) use self::territory::Territory;
use crate::engine::{ASSUMPTION_LEVEL, Engine, Halt, Lesson};
use crate::heuristics::{ConstraintGraph, Observer, SearchEvent, Shared, State};
use crate::limits::{Alarm, Limit, Limits};
use crate::model::{Atom, IntVar, Model, Solution};
use crate::statistics::{Method, Statistics};

/// What a search is asked to do.
#[derive(Clone)]
pub(crate) struct Brief<'m> {
    pub model: &'m Model,
    pub strategy: Strategy,
    pub limits: Limits,
    pub assumptions: Vec<Atom>,
    pub seed: u64,
    pub observer: Option<Arc<Mutex<dyn Observer>>>,
    pub graph: Arc<OnceLock<ConstraintGraph>>,
}

impl<'m> Brief<'m> {
    /// Nothing named, assumed or limited.
    pub fn new(model: &'m Model) -> Self {
        let (strategy, limits, assumptions, graph) = Default::default();
        Self { model, strategy, limits, assumptions, seed: 0, observer: None, graph }
    }
}

/// Why [`Search::next`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Solution,
    Exhausted,
    Limit(Limit),
}

/// A search in progress. Each call of [`next`](Self::next) goes on from the last.
pub(crate) struct Search<'s> {
    engine: &'s mut Engine,
    brief: &'s Brief<'s>,
    statistics: &'s mut Statistics,
    shared: Shared<'s>,
    brancher: Brancher,
    path: Path,
    restarts: Restarts,
    alarm: Alarm,
    /// The value of `statistics.nodes` at which to stop.
    last_node: u64,
    /// The value of `statistics.work()` at which to stop.
    last_work: Option<u64>,
    /// How many of the engine's steps the statistics hold, and the steps that a scout has taken beside them.
    recorded_steps: u64,
    scouted_steps: u64,
    /// The reading of `clock` at which to pause.
    pause_at: u64,
    has_listeners: bool,
    /// What the last call returned, if the next must act on it.
    pending: Option<Stop>,
    /// When optimising: the variable to minimise, its proved lower bound, and its value in the best solution.
    cost: Option<IntVar>,
    bound: i64,
    best_cost: i64,
    seat: Option<Seat>,
    territory: Option<Box<Territory>>,
    /// The assumptions that the end of the search rests on, if learning found them.
    core: Option<Vec<Atom>>,
    solutions: u64,
    failures_since_solution: u64,
    /// What is assumed just now. It starts as the brief says, and is the pilot's to change.
    assumptions: Vec<Atom>,
    /// Whether the strategy leaves it to the pilot when to learn.
    may_switch: bool,
    pilot: Option<Box<Pilot>>,
    /// Whether a scout has listed all the solutions that are left.
    is_confined: bool,
    /// The reading of `clock` at which the pilot looks up again.
    turn_end: u64,
}

impl<'s> Search<'s> {
    /// `alarm` is the clock of the whole call, which may have begun with other work.
    pub fn new(engine: &'s mut Engine, brief: &'s Brief<'s>, statistics: &'s mut Statistics, alarm: Alarm) -> Self {
        let brancher = Brancher::new(brief.model, &brief.strategy);
        let mut search = Self {
            has_listeners: brancher.listens() || brief.observer.is_some(),
            last_node: statistics.nodes.saturating_add(brief.limits.nodes.unwrap_or(u64::MAX)),
            last_work: brief.limits.last_work(statistics),
            recorded_steps: engine.steps(),
            scouted_steps: 0,
            pending: alarm.check().err().map(Stop::Limit),
            shared: Shared::new(brief, &alarm),
            path: Path::new(brief.strategy.limits_discrepancies),
            restarts: Restarts::new(Restart::Never),
            engine,
            brief,
            statistics,
            brancher,
            alarm,
            pause_at: u64::MAX,
            cost: None,
            bound: i64::MIN,
            best_cost: i64::MAX,
            seat: None,
            territory: None,
            core: None,
            solutions: 0,
            failures_since_solution: 0,
            assumptions: brief.assumptions.clone(),
            may_switch: brief.strategy.leaves_learning_open(),
            pilot: None,
            is_confined: false,
            turn_end: u64::MAX,
        };
        search.set_learning(brief.strategy.propagation == Some(Propagation::Learn));
        search.engine.show_failures(search.has_listeners);
        search.notify(SearchEvent::Start);
        search
    }

    /// From now on, each solution must have a smaller `cost` than the one before.
    /// This adds to the root, so the engine is of no use to another search.
    pub fn minimise(&mut self, cost: IntVar) {
        (self.cost, self.bound) = (Some(cost), self.engine.domains().min(cost));
        if self.may_switch {
            self.begin_turns();
        }
        self.engine.spend();
    }

    /// No solution that is yet to be found costs less than this.
    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// The solution that the search has stopped at.
    pub fn solution(&self) -> Solution {
        self.brief.model.solution(self.engine.domains().minima(self.brief.model.domains().len()))
    }

    /// The value of `x` in the solution that the search has stopped at.
    #[inline]
    pub fn value(&self, x: IntVar) -> i64 {
        self.engine.domains().min(x)
    }

    /// Assumptions that cannot all hold, after a search that found nothing.
    pub fn core(&mut self) -> Vec<Atom> {
        self.core.take().unwrap_or_else(|| self.brief.assumptions.clone())
    }

    /// Searches on to the next solution, which differs from all before it on the answer variables.
    pub fn next(&mut self) -> Stop {
        self.pause_at = u64::MAX;
        self.next_or_pause().expect("no pause is set")
    }

    /// Like [`next`](Self::next), but `None` if it comes first to a pause, or to another thread's solution.
    pub fn next_or_pause(&mut self) -> Option<Stop> {
        let outcome = match self.pending {
            Some(Stop::Solution) | None if self.brief.limits.solutions == Some(self.solutions) => {
                Err(Stop::Limit(Limit::Solutions))
            }
            Some(Stop::Solution) => self.leave_solution(),
            Some(end) => Err(end),
            None => Ok(()),
        };
        self.pending = outcome.err().or_else(|| self.run());
        self.pending.filter(|&stop| stop != Stop::Solution || self.claim_solution())
    }

    fn run(&mut self) -> Option<Stop> {
        self.recorded_steps = self.engine.steps();
        let stop = loop {
            let outcome = match self.engine.propagate(&self.alarm) {
                Ok(()) => self.descend(),
                Err(Halt::Conflict) => self.recover(),
                Err(Halt::Interrupted(limit)) => Err(Stop::Limit(limit)),
            };
            if let Err(stop) = outcome {
                break Some(stop);
            }
            if self.clock() >= self.turn_end {
                // A scout's turns can follow each other without a node of the trail engine between them.
                if let Some(limit) = self.alarm.check().err().or(self.is_out_of_work().then_some(Limit::Work)) {
                    break Some(Stop::Limit(limit));
                }
                self.next_turn();
            }
            if self.clock() >= self.pause_at {
                break None;
            }
        };
        let steps = self.engine.steps();
        self.statistics.propagations += steps - std::mem::replace(&mut self.recorded_steps, steps);
        self.statistics.note(if self.engine.learns() { Method::Learning } else { Method::Backtracking });
        stop
    }

    /// Takes one step down from a fixpoint.
    #[inline]
    fn descend(&mut self) -> Result<(), Stop> {
        if let Some(cost) = self.cost.filter(|&cost| self.engine.domains().max(cost) >= self.best_cost) {
            return self.engine.decide(cost.lt(self.best_cost)).or_else(|_| self.recover());
        }
        let Some(depth) = self.engine.level().checked_sub(ASSUMPTION_LEVEL) else {
            return self.leave_root();
        };
        self.notify(SearchEvent::Fixpoint);
        if depth == self.path.len() {
            let Some((atom, cursor)) = self.brancher.choose(self.engine, &self.shared, self.path.cursor()) else {
                return Err(self.reach_solution());
            };
            self.count_node()?;
            self.path.push(atom, cursor, self.engine.domains());
            self.statistics.peak_depth = self.statistics.peak_depth.max(depth as u64 + 1);
        }
        self.take(depth)
    }

    fn leave_root(&mut self) -> Result<(), Stop> {
        if self.engine.wants_reduction() {
            self.engine.reduce();
        }
        self.import_nogoods();
        self.renew_assumptions();
        if let Some(cost) = self.cost {
            self.bound = self.bound.max(self.engine.domains().min(cost));
        }
        match self.engine.propagate_under(&self.assumptions, &self.alarm) {
            Ok(()) => Ok(()),
            Err(Halt::Conflict) => self.recover(),
            Err(Halt::Interrupted(limit)) => Err(Stop::Limit(limit)),
        }
    }

    /// Takes the step of the path at `depth`: a new one, a flipped one, or one that a jump back undid.
    #[inline]
    fn take(&mut self, depth: usize) -> Result<(), Stop> {
        let Step { atom, is_flipped, .. } = self.path.step(depth);
        if self.engine.learns() && self.engine.domains().is_false(atom) {
            return if self.path.abandon(depth) { Ok(()) } else { self.flip(depth + 1) };
        }
        self.notify(SearchEvent::Branch { atom, is_right: is_flipped });
        self.engine.push_level();
        self.engine.decide(atom).or_else(|_| self.recover())
    }

    fn recover(&mut self) -> Result<(), Stop> {
        self.statistics.failures += 1;
        self.failures_since_solution += 1;
        self.notify(SearchEvent::Conflict);
        let Some(depth) = self.engine.level().checked_sub(ASSUMPTION_LEVEL) else {
            self.core = (!self.engine.is_spent()).then(Vec::new);
            return Err(Stop::Exhausted);
        };
        let glue = if self.engine.learns() { self.learn()? } else { self.flip(depth).map(|()| 0)? };
        if self.restarts.is_due(glue) {
            self.restart();
        }
        if self.may_switch {
            self.consider_learning();
        }
        Ok(())
    }

    /// Returns the glue of the clause learnt.
    fn learn(&mut self) -> Result<u32, Stop> {
        // Under a fixed order or changing assumptions, other choices lead to the same state again, and only a nogood
        // that is not shrunk knows it then.
        match self.engine.learn(self.brancher.follows_activity() && self.assumptions.is_empty()) {
            Lesson::Learnt { glue } => {
                self.statistics.nogoods += 1;
                self.share_nogood(glue);
                self.path.retreat(self.engine.level().saturating_sub(ASSUMPTION_LEVEL));
                // The path is kept, and is taken again once the clauses have been thinned. The root's own
                // propagation must finish first.
                if self.engine.wants_reduction() {
                    self.engine.backtrack(0);
                }
                self.notify(SearchEvent::Backtrack);
                Ok(glue)
            }
            Lesson::Refuted(core) => self.absorb_core(core).map(|()| 0).map_err(|core| {
                self.core = Some(core).filter(|_| !self.engine.is_spent());
                Stop::Exhausted
            }),
        }
    }

    /// Leaves the node at `depth`, below which nothing is left to find.
    #[inline]
    fn flip(&mut self, depth: usize) -> Result<(), Stop> {
        let depth = self.path.flip(depth).ok_or(Stop::Exhausted)?;
        self.engine.backtrack(depth + ASSUMPTION_LEVEL);
        self.notify(SearchEvent::Backtrack);
        self.count_node()
    }

    fn restart(&mut self) {
        self.statistics.restarts += 1;
        self.notify(SearchEvent::Restart);
        self.brancher.restart();
        let depth = self.path.restart();
        let has_news = self.listen_to_crew();
        self.engine.backtrack(if has_news { 0 } else { depth + ASSUMPTION_LEVEL });
        self.notify(SearchEvent::Backtrack);
    }

    fn return_to_root(&mut self) {
        self.path.restart();
        self.engine.backtrack(0);
    }

    fn set_learning(&mut self, learns: bool) {
        self.engine.set_learning(learns);
        self.path.restart();
        self.restarts = Restarts::new(self.brief.strategy.restart_policy(learns));
    }

    fn reach_solution(&mut self) -> Stop {
        self.statistics.solutions += 1;
        self.solutions += 1;
        self.notify(SearchEvent::Solution);
        Stop::Solution
    }

    fn leave_solution(&mut self) -> Result<(), Stop> {
        let failures = std::mem::take(&mut self.failures_since_solution);
        if let Some(cost) = self.cost {
            self.best_cost = self.value(cost);
            self.brancher.improve_on(self.engine.domains(), cost, self.bound);
            if !self.engine.learns() {
                return self.flip(self.path.len());
            }
            self.return_to_root();
            self.after_improvement();
            return Ok(());
        }
        self.path.pin_solution(self.engine, self.brief.model);
        self.flip(self.path.len())?;
        self.after_solution(failures);
        Ok(())
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), Stop> {
        if self.statistics.nodes >= self.last_node {
            return Err(Stop::Limit(Limit::Nodes));
        } else if self.is_out_of_work() {
            return Err(Stop::Limit(Limit::Work));
        }
        self.statistics.nodes += 1;
        Ok(())
    }

    #[inline(always)]
    fn notify(&mut self, event: SearchEvent) {
        if self.has_listeners {
            self.notify_listeners(event);
        }
    }

    fn notify_listeners(&mut self, event: SearchEvent) {
        let state = State { engine: self.engine, shared: &self.shared };
        self.brancher.notify(event, &state);
        if let Some(observer) = &self.brief.observer {
            lock(observer).notify(event, &state);
        }
    }
}
