//! Local search: gives every variable a value, then repairs what is violated. It finds solutions and proves nothing.
//!
//! A greedy start (Sosič and Gu, 1994) is followed by min-conflicts with a random walk (Minton et al., 1992).

mod clashes;
mod moves;
mod space;
mod state;
mod tallies;

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use rustc_hash::{FxHashSet, FxHasher};

use self::space::Space;
use self::state::State;
use crate::limits::{Alarm, Limit};
use crate::model::{IntVar, Model, Rule, Solution};
use crate::search::Brief;
use crate::statistics::{Method, Statistics};

/// With fewer variables or values than this, complete search is quick and solutions may be scarce.
const MIN_SUITED: usize = 32;

/// Work is counted in updates of one constraint, and a clock is read after this many.
const WORK_PER_POLL: u64 = 20_000;

/// The first run takes this many steps for each variable, and each later run half as many again.
const STEPS_PER_VARIABLE: u64 = 50;

/// Conflicts are looked for afresh after this many times the work of looking.
const WORK_PER_SCAN: u64 = 4;

/// A local search in progress.
pub(crate) struct LocalSearch<'s> {
    brief: &'s Brief<'s>,
    statistics: &'s mut Statistics,
    alarm: Alarm,
    rng: Rng,
    space: Space<'s>,
    state: State<'s>,
    /// Variables that were in conflict when last seen. A move lists only what it moved, and a scan finds the rest.
    suspects: Vec<u32>,
    /// The steps that this run was given, and has left. With none left, the search begins again.
    run_length: u64,
    steps_left: u64,
    /// The work to spend on one solution before giving up.
    patience: u64,
    /// Readings of the work at which to poll, to scan and to give up.
    poll_at: u64,
    scan_at: u64,
    give_up_at: u64,
    /// The values of `statistics.nodes` and of `statistics.work()` at which to stop.
    last_node: u64,
    last_work: u64,
    /// How much of the work the statistics hold.
    recorded_work: u64,
    solutions: u64,
    /// Hashes of the answers given. A collision loses a solution, as this search may anyway.
    given: FxHashSet<u64>,
}

impl<'s> LocalSearch<'s> {
    /// A search that was asked for by name. It goes on to its limit, and gives up only without one.
    pub fn named(brief: &'s Brief<'s>, statistics: &'s mut Statistics, alarm: Alarm, cost: Option<IntVar>) -> Self {
        let counts = [brief.limits.nodes, brief.limits.work];
        let is_limited = alarm.has_deadline() || counts.into_iter().flatten().any(|count| count < u64::MAX);
        let search = Self::new(brief, statistics, alarm, cost);
        // A tiny model is soon walked all over; any other gets a few seconds, or more if it is huge.
        let size = search.state.size();
        let patience = 1000 * (size + size.saturating_mul(size).min(300_000));
        Self { patience: if is_limited { u64::MAX } else { patience }, ..search }
    }

    /// Whether a model looks as if solutions were plentiful: many variables that each have many values, and must
    /// mostly just differ.
    pub fn may_suit(brief: &Brief) -> bool {
        brief.strategy.is_automatic() && brief.observer.is_none() && is_loose(brief.model)
    }

    /// A short try for the default strategy. It gives up at once if a variable lies in several permutations.
    pub fn on_trial(brief: &'s Brief<'s>, statistics: &'s mut Statistics, alarm: Alarm) -> Self {
        let search = Self::new(brief, statistics, alarm, None);
        // A few milliseconds, and some ten times what the start takes.
        let patience = if search.state.has_tight_clashes() { 0 } else { 1_000_000 + 30 * search.state.size() };
        Self { patience, ..search }
    }

    fn new(brief: &'s Brief<'s>, statistics: &'s mut Statistics, alarm: Alarm, cost: Option<IntVar>) -> Self {
        let mut space = Space::new(brief.model, &brief.assumptions);
        let state = State::new(brief, &mut space, cost);
        Self {
            last_node: statistics.nodes.saturating_add(brief.limits.nodes.unwrap_or(u64::MAX)),
            last_work: brief.limits.last_work(statistics).unwrap_or(u64::MAX),
            recorded_work: 0,
            rng: Rng::with_seed(brief.seed),
            brief,
            statistics,
            alarm,
            space,
            state,
            suspects: Vec::new(),
            run_length: 0,
            steps_left: 0,
            patience: 0,
            poll_at: 0,
            scan_at: 0,
            give_up_at: 0,
            solutions: 0,
            given: FxHashSet::default(),
        }
    }

    /// Moves on to a solution whose answer differs from all before it.
    pub fn advance(&mut self) -> Result<(), Limit> {
        if self.solutions > 0 {
            self.given.insert(self.hash_of_answer());
        }
        self.find(|search| search.given.is_empty() || !search.given.contains(&search.hash_of_answer()))
    }

    fn hash_of_answer(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.brief.model.answer_variables().for_each(|x| self.state.values[x.index()].hash(&mut hasher));
        hasher.finish()
    }

    /// The solution that the search has stopped at.
    pub fn solution(&self) -> Solution {
        self.brief.model.solution(self.state.values.clone())
    }

    /// The same without a copy.
    pub fn into_solution(self) -> Solution {
        self.brief.model.solution(self.state.values)
    }

    /// Ends the search, and gives back what it was made with.
    pub fn give_up(self) -> (&'s Brief<'s>, &'s mut Statistics, Alarm) {
        (self.brief, self.statistics, self.alarm)
    }

    /// Finds a solution that costs less than all before it. `cost` is the one that the search was made with.
    pub fn improve(&mut self, cost: IntVar) -> Result<Solution, Limit> {
        self.find(|_| true)?;
        let solution = self.solution();
        self.state.cap_cost(solution.value(cost) - 1 - cost.offset());
        Ok(solution)
    }

    /// Moves on to a solution that `is_wanted`.
    fn find(&mut self, is_wanted: impl Fn(&Self) -> bool) -> Result<(), Limit> {
        if self.brief.limits.solutions == Some(self.solutions) {
            return Err(Limit::Solutions);
        } else if self.patience == 0 {
            return Err(Limit::Stalled);
        }
        self.statistics.note(Method::Local);
        (self.poll_at, self.give_up_at) = (0, self.state.work.saturating_add(self.patience));
        loop {
            if self.steps_left == 0 {
                self.begin_run()?;
            }
            if self.state.violation() > 0 {
                self.step()?;
            } else if is_wanted(self) {
                self.solutions += 1;
                self.statistics.solutions += 1;
                return Ok(());
            } else {
                self.steps_left = 0;
            }
        }
    }

    fn begin_run(&mut self) -> Result<(), Limit> {
        self.count_node()?;
        self.statistics.restarts += u64::from(self.run_length > 0);
        self.place_all()?;
        let shortest = STEPS_PER_VARIABLE * self.state.values.len() as u64;
        self.run_length = shortest.max(self.run_length.saturating_add(self.run_length / 2));
        self.steps_left = self.run_length;
        self.scan_at = self.state.work + WORK_PER_SCAN * self.state.size();
        Ok(())
    }

    /// Repairs one variable that is in conflict.
    fn step(&mut self) -> Result<(), Limit> {
        let var = self.pick_conflicted().ok_or(Limit::Stalled)?;
        self.count_node()?;
        let before = self.state.violation();
        self.repair(var);
        self.statistics.failures += u64::from(self.state.violation() >= before);
        // The last step of a run may be the one that solves the model.
        self.steps_left -= u64::from(self.state.violation() > 0);
        Ok(())
    }

    /// `None` if all that is violated is over fixed variables.
    fn pick_conflicted(&mut self) -> Option<usize> {
        while self.state.work < self.scan_at && !self.suspects.is_empty() {
            let place = self.rng.usize(..self.suspects.len());
            if self.state.is_conflicted(self.suspects[place] as usize) {
                return Some(self.suspects[place] as usize);
            }
            self.suspects.swap_remove(place);
        }
        let conflicted =
            (0..self.state.values.len()).filter(|&var| self.state.is_conflicted(var) && !self.space.is_fixed(var));
        self.suspects.clear();
        self.suspects.extend(conflicted.map(|var| var as u32));
        self.state.work += self.state.size();
        self.scan_at = self.state.work + WORK_PER_SCAN * self.state.size();
        self.rng.choice(&self.suspects).map(|&var| var as usize)
    }

    /// Counts a start, a placement or a repair, unless a limit forbids it.
    #[inline]
    fn count_node(&mut self) -> Result<(), Limit> {
        if self.state.work >= self.poll_at {
            self.poll_at = self.state.work + WORK_PER_POLL;
            self.statistics.other_steps +=
                self.state.work - std::mem::replace(&mut self.recorded_work, self.state.work);
            self.alarm.check()?;
            if self.statistics.work() >= self.last_work {
                return Err(Limit::Work);
            } else if self.state.work >= self.give_up_at {
                return Err(Limit::Stalled);
            }
        }
        if self.statistics.nodes >= self.last_node {
            return Err(Limit::Nodes);
        }
        self.statistics.nodes += 1;
        self.state.work += 1;
        Ok(())
    }
}

/// Whether the model is a large all-different with little else, over wide domains.
fn is_loose(model: &Model) -> bool {
    let rules = || model.rules().iter();
    let is_simple = |rule: &Rule| matches!(rule, Rule::AllDifferent(_) | Rule::NotEqual(..) | Rule::Clause(_));
    rules().all(|posted| posted.condition.is_none() && is_simple(&posted.rule))
        && rules().any(|posted| matches!(&posted.rule, Rule::AllDifferent(vars) if vars.len() >= MIN_SUITED))
        && model.domains().iter().all(|domain| !(1..MIN_SUITED as i64 - 1).contains(&(domain.max() - domain.min())))
}
