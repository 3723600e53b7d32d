//! The questions that can be asked of a model.

mod batch;
mod count;
mod optimise;
mod options;
mod outcomes;
mod parts;
mod portfolio;
mod race;
mod repair;
mod solutions;

use std::sync::Arc;

use self::batch::BatchCache;
pub use self::batch::{BATCH_SIZE, BatchResults, Goal, Status};
pub use self::outcomes::{Count, Improvement, Optimum, Outcome, Verdict};
pub use self::parts::{Part, Subtotal};
use self::race::Race;
pub use self::solutions::Solutions;
use crate::compile::compile;
use crate::engine::{Domains, Engine, Halt};
use crate::limits::{Alarm, Limits};
use crate::local::LocalSearch;
use crate::model::{Atom, Model, ModelError};
use crate::search::{Brief, Search, Stop, Strategy};
use crate::statistics::Statistics;

/// Solves a model. It compiles on first use, and keeps that between calls.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (x, y) = (model.int_var(1..=3), model.int_var(1..=3));
/// model.post(x.lt(y));
/// let mut solver = model.solver();
/// assert_eq!(solver.count()?, Count::Exact(3));
/// let Verdict::Unique(solution) = solver.assume([x.eq(2)]).verdict()? else { panic!() };
/// assert_eq!(solution[y], 3);
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Solver<'m> {
    brief: Brief<'m>,
    threads: usize,
    engine: Option<Engine>,
    statistics: Statistics,
    core: Option<Vec<Atom>>,
    batch: BatchCache,
}

impl Model {
    /// A solver for this model, which picks its own strategy unless given one.
    pub fn solver(&self) -> Solver<'_> {
        let brief = Brief {
            model: self,
            strategy: Strategy::default(),
            limits: Limits::default(),
            assumptions: Vec::new(),
            seed: 0,
            observer: None,
            graph: Arc::default(),
        };
        Solver {
            brief,
            threads: 1,
            engine: None,
            statistics: Statistics::default(),
            core: None,
            batch: BatchCache::default(),
        }
    }
}

impl<'m> Solver<'m> {
    /// The model being solved.
    pub fn model(&self) -> &'m Model {
        self.brief.model
    }

    /// The work done by all calls so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The work done since the last call of this, after which the totals start again from zero.
    pub fn take_statistics(&mut self) -> Statistics {
        std::mem::take(&mut self.statistics)
    }

    /// Drops all that earlier calls have left behind, so that the next goes as it would on a new solver.
    pub fn forget(&mut self) {
        self.engine = None;
    }

    /// Checks the model and the settings, as every call does first.
    pub fn validate(&self) -> Result<(), ModelError> {
        self.start_any().map(drop)
    }

    /// Compiles the model for the trail engine now, so that the next call can be timed without that.
    pub fn compile(&mut self) -> Result<(), ModelError> {
        self.validate()?;
        if !self.brief.strategy.is_local() {
            ready(&mut self.engine, &self.brief);
        }
        Ok(())
    }

    /// Looks for one solution. Like all calls but [`optimise`](Self::optimise), it ignores the objective.
    pub fn first(&mut self) -> Result<Outcome, ModelError> {
        let (alarm, threads) = (self.start_any()?, self.threads);
        if let Some(outcome) = self.first_by_repair(&alarm) {
            self.core = None;
            return Ok(outcome);
        }
        let mut search = self.search(alarm.clone());
        let (outcome, core) = if portfolio::applies(search.brief(), threads) {
            search.pause_after(portfolio::STEPS_ALONE);
            match search.next_or_pause() {
                Some(Stop::Solution) => (Outcome::Found(search.solution()), None),
                Some(_) => first_of(search),
                None => {
                    let (found, work) = portfolio::first(search, threads, &alarm);
                    self.statistics += work;
                    found
                }
            }
        } else {
            first_of(search)
        };
        self.core = core;
        Ok(outcome)
    }

    /// If the last call of [`first`](Self::first) proved that there is no solution: assumptions that cannot all hold.
    ///
    /// Under [`Propagation::Learn`](crate::Propagation::Learn) these are the ones that the proof used, which is
    /// often far fewer than all, but not always a minimal set.
    pub fn core(&self) -> Option<&[Atom]> {
        self.core.as_deref()
    }

    /// Finds out whether there is exactly one answer.
    pub fn verdict(&mut self) -> Result<Verdict, ModelError> {
        let mut solutions = self.solutions()?;
        Ok(match (solutions.next(), solutions.next(), solutions.stopped()) {
            (Some(first), Some(second), _) => Verdict::Multiple(first, second),
            (first, _, Some(limit)) => Verdict::Unknown(limit, first),
            (Some(only), None, None) => Verdict::Unique(only),
            (None, _, None) => Verdict::None,
        })
    }

    /// Every answer, each once and only when it is asked for.
    pub fn solutions(&mut self) -> Result<Solutions<'_>, ModelError> {
        let alarm = self.start_any()?;
        if self.brief.strategy.is_local() {
            return Ok(Solutions::local(LocalSearch::named(&self.brief, &mut self.statistics, alarm, None)));
        }
        Ok(Solutions::new(self.search(alarm)))
    }

    /// The domains that propagation leaves under the assumptions, without search, or `None` if it fails.
    ///
    /// If a limit cuts propagation short, they are those reached by then.
    pub fn propagate(&mut self) -> Result<Option<&Domains>, ModelError> {
        let (alarm, brief) = (self.start()?, &self.brief);
        let engine = ready(&mut self.engine, brief);
        let outcome = engine.propagate_under(&brief.assumptions, &alarm);
        Ok((!matches!(outcome, Err(Halt::Conflict))).then(|| engine.domains()))
    }

    /// Like [`start_any`](Self::start_any), for a question that takes a complete search.
    fn start(&self) -> Result<Alarm, ModelError> {
        if self.brief.strategy.is_local() {
            return Err(ModelError::BadArgument("local search cannot count, propagate or take a batch".into()));
        }
        self.start_any()
    }

    /// Checks the model and the settings, and starts the clock.
    fn start_any(&self) -> Result<Alarm, ModelError> {
        if self.brief.strategy.is_local() && self.brief.observer.is_some() {
            return Err(ModelError::BadArgument("local search has no tree to observe".into()));
        }
        let Brief { model, strategy, assumptions, limits, .. } = &self.brief;
        model.validate()?;
        strategy.validate(model)?;
        assumptions.iter().try_for_each(|atom| model.check(atom.var()))?;
        Ok(limits.start())
    }

    /// A new search on the trail engine.
    fn search(&mut self, alarm: Alarm) -> Search<'_> {
        Search::new(ready(&mut self.engine, &self.brief), &self.brief, &mut self.statistics, alarm)
    }
}

/// The first solution of a search that has found none yet, or else its core.
fn first_of(search: Search) -> (Outcome, Option<Vec<Atom>>) {
    let mut race = Race::new(search);
    match race.next() {
        Ok(solution) => (Outcome::Found(solution), None),
        Err(None) => (Outcome::None, Some(race.core())),
        Err(Some(limit)) => (Outcome::Unknown(limit), None),
    }
}

/// The engine that earlier calls have left, or a new one.
fn ready<'e>(engine: &'e mut Option<Engine>, brief: &Brief) -> &'e mut Engine {
    engine.take_if(|engine| engine.is_spent());
    engine.get_or_insert_with(|| compile(brief.model, brief.strategy.level()))
}
