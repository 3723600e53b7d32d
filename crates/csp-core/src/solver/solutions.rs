//! The lazy iterator of solutions.
//!
//! Where local search suits a model, it gives solutions for as long as they come easily. The complete search then goes
//! on, and leaves those out.

use super::outcomes::End;
use super::race::{Given, Race};
use super::{Solver, ready};
use crate::engine::Engine;
use crate::limits::{Alarm, Limit};
use crate::local::LocalSearch;
use crate::model::{ModelError, Solution};
use crate::search::{Brief, Search, Territory};
use crate::statistics::Statistics;

/// Local search hands over once its solutions hold this many values, since they must all be remembered: 128 MiB.
const MAX_REMEMBERED_VALUES: usize = 1 << 24;

/// Each answer once, found as it is asked for. When it ends, [`stopped`](Self::stopped) says whether that was all.
pub struct Solutions<'s> {
    source: Source<'s>,
    /// The most that will be asked for.
    wanted: usize,
    end: Option<End>,
}

enum Source<'s> {
    Complete(Box<Race<'s>>),
    Local(Box<LocalSearch<'s>>, Option<Fallback<'s>>),
    Stopped(Limit),
}

/// What it takes to start a complete search.
struct Fallback<'s> {
    engine: &'s mut Option<Engine>,
    is_divisible: bool,
    /// The statistics before local search.
    before: Statistics,
    given: Given,
}

impl<'s> Fallback<'s> {
    fn start(self, brief: &'s Brief<'s>, statistics: &'s mut Statistics, alarm: Alarm, wanted: usize) -> Source<'s> {
        // The complete search gets the whole node limit, and the totals must keep to that.
        (statistics.nodes, statistics.failures) = (self.before.nodes, self.before.failures);
        let mut trail = Search::new(ready(self.engine, brief), brief, statistics, alarm);
        trail.limit_work_since(&self.before);
        if self.is_divisible {
            trail.keep_to(Territory::WHOLE);
        }
        Source::Complete(Box::new(Race::new(trail, self.given, wanted < usize::MAX)))
    }
}

impl Solver<'_> {
    /// Every answer, each once and only when it is asked for, on this thread. [`enumerate`](Self::enumerate) can use more.
    pub fn solutions(&mut self) -> Result<Solutions<'_>, ModelError> {
        self.open(usize::MAX, false)
    }

    /// Starts a search for up to `wanted` answers. Threads can share the tree of one that `is_divisible`.
    pub(super) fn open(&mut self, wanted: usize, is_divisible: bool) -> Result<Solutions<'_>, ModelError> {
        let alarm = self.start_any()?;
        let Self { brief, engine, statistics, .. } = self;
        let fallback = Fallback { engine, is_divisible, before: *statistics, given: Given::default() };
        // Solutions are remembered whole, so two of them must not be one answer.
        let has_helpers = || brief.model.answer_variables().count() < brief.model.variables().len();
        let tries_local = LocalSearch::may_suit(brief) && (wanted == 1 || !has_helpers());
        let source = if let Some(limit) = alarm.check().err().filter(|_| tries_local || brief.strategy.is_local()) {
            Source::Stopped(limit)
        } else if brief.strategy.is_local() {
            Source::Local(Box::new(LocalSearch::named(brief, statistics, alarm, None)), None)
        } else if tries_local {
            Source::Local(Box::new(LocalSearch::on_trial(brief, statistics, alarm)), Some(fallback))
        } else {
            fallback.start(brief, statistics, alarm, wanted)
        };
        Ok(Solutions { source, wanted, end: None })
    }
}

impl<'s> Solutions<'s> {
    /// The limit that cut the search short, if one did.
    pub fn stopped(&self) -> Option<Limit> {
        self.end.and_then(End::limit)
    }

    /// The complete search, if it has begun.
    pub(super) fn race(&mut self) -> Option<&mut Race<'s>> {
        if let Source::Complete(race) = &mut self.source { Some(race) } else { None }
    }

    /// Searches until the next solution, or for a while.
    pub(super) fn step(&mut self) -> Result<Option<Solution>, End> {
        match &mut self.source {
            Source::Complete(race) => race.step(),
            Source::Stopped(limit) => Err(End::Limit(*limit)),
            Source::Local(..) => self.step_local(),
        }
    }

    fn step_local(&mut self) -> Result<Option<Solution>, End> {
        let source = std::mem::replace(&mut self.source, Source::Stopped(Limit::Solutions));
        let Source::Local(mut search, mut fallback) = source else { unreachable!("the caller has looked") };
        let is_full = fallback.as_ref().is_some_and(|fallback| fallback.given.values() > MAX_REMEMBERED_VALUES);
        match if is_full { Err(Limit::Stalled) } else { search.advance() } {
            Ok(()) if self.wanted == 1 => Ok(Some(search.into_solution())),
            Ok(()) => {
                let solution = search.solution();
                fallback.iter_mut().for_each(|fallback| fallback.given.insert(&solution));
                self.source = Source::Local(search, fallback);
                Ok(Some(solution))
            }
            Err(limit) => {
                let fallback = fallback.filter(|_| limit == Limit::Stalled).ok_or(End::Limit(limit))?;
                let (brief, statistics, alarm) = search.give_up();
                self.source = fallback.start(brief, statistics, alarm, self.wanted);
                Ok(None)
            }
        }
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.end.is_none() {
            match self.step() {
                Ok(None) => {}
                Ok(solution) => return solution,
                Err(end) => self.end = Some(end),
            }
        }
        None
    }
}
