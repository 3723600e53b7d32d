//! The questions that can be asked of a model.
//!
//! - [`decide`], [`solutions`], [`enumerate`], [`count`], [`optimise`], [`batch`], [`parts`] and [`refute`] each
//!   put one kind.
//! - [`race`] shares a question between the two engines.
//! - [`portfolio`] and [`stealing`] share it between [`threads`].

mod batch;
mod count;
mod decide;
mod enumerate;
mod optimise;
mod options;
mod outcomes;
mod parts;
mod portfolio;
mod race;
mod refute;
mod solutions;
mod stealing;
mod threads;

use self::batch::BatchCache;
pub use self::batch::{BATCH_SIZE, BatchResults, Goal, Status};
pub use self::outcomes::{Count, Improvement, Optimum, Outcome, Verdict};
pub use self::parts::{Part, Subtotal};
pub use self::solutions::Solutions;
use crate::compile::compile;
use crate::engine::{Domains, Engine, Halt};
use crate::limits::Alarm;
use crate::model::{Atom, Model, ModelError};
use crate::search::{Brief, Search};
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
        Solver {
            brief: Brief::new(self),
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

    /// The threads that a call may use.
    fn usable_threads(&self) -> usize {
        let Brief { limits, observer, .. } = &self.brief;
        if limits.has_count() || observer.is_some() { 1 } else { self.threads }
    }

    /// Asks a question with `conditions` added to the assumptions.
    fn within<T>(&mut self, conditions: impl Iterator<Item = Atom>, ask: impl FnOnce(&mut Self) -> T) -> T {
        let assumed = self.brief.assumptions.len();
        self.brief.assumptions.extend(conditions);
        let reply = ask(self);
        self.brief.assumptions.truncate(assumed);
        reply
    }

    /// A new search on the trail engine.
    fn search(&mut self, alarm: Alarm) -> Search<'_> {
        Search::new(ready(&mut self.engine, &self.brief), &self.brief, &mut self.statistics, alarm)
    }
}

/// The engine that earlier calls have left, or a new one.
fn ready<'e>(engine: &'e mut Option<Engine>, brief: &Brief) -> &'e mut Engine {
    engine.take_if(|engine| engine.is_spent());
    engine.get_or_insert_with(|| compile(brief.model, brief.strategy.level()))
}
