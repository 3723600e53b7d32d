//! Whether there is a solution, and whether there is a second.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::outcomes::End;
use super::race::Race;
use super::{Outcome, Solver, Verdict, portfolio};
use crate::model::{Atom, ModelError, Solution};
use crate::search::{Exchange, Search, lock};
use crate::statistics::Statistics;

impl Solver<'_> {
    /// Looks for one solution. Like all calls but [`optimise`](Self::optimise), it ignores the objective.
    pub fn first(&mut self) -> Result<Outcome, ModelError> {
        let (mut found, end) = self.find(1)?;
        Ok(match (found.pop(), end) {
            (Some(solution), _) => Outcome::Found(solution),
            (None, Some(End::Limit(limit))) => Outcome::Unknown(limit),
            (None, _) => Outcome::None,
        })
    }

    /// Finds out whether there is exactly one answer.
    pub fn verdict(&mut self) -> Result<Verdict, ModelError> {
        let (found, end) = self.find(2)?;
        let mut found = found.into_iter();
        Ok(match (found.next(), found.next(), end) {
            (Some(first), Some(second), _) => Verdict::Multiple(first, second),
            (first, _, Some(End::Limit(limit))) => Verdict::Unknown(limit, first),
            (Some(only), ..) => Verdict::Unique(only),
            (None, ..) => Verdict::None,
        })
    }

    /// If the last call of [`first`](Self::first) or [`verdict`](Self::verdict) proved that there is no solution:
    /// assumptions that cannot all hold.
    ///
    /// Under [`Propagation::Learn`](crate::Propagation::Learn) these are the ones that the proof used, which is
    /// often far fewer than all, but not always a minimal set.
    pub fn core(&self) -> Option<&[Atom]> {
        self.core.as_deref()
    }

    /// Up to `wanted` answers and, if there are fewer, the reason.
    fn find(&mut self, wanted: usize) -> Result<(Vec<Solution>, Option<End>), ModelError> {
        let (threads, solutions_before) = (self.portfolio_threads(), self.statistics.solutions);
        let (mut solutions, mut found) = (self.open(wanted, false)?, Vec::new());
        let (mut end, mut help) = (None, None);
        while found.len() < wanted && end.is_none() && help.is_none() {
            if let Some(race) = solutions.race().filter(|race| threads > 1 && race.is_long()) {
                (end, help) = Some(find_together(race, &mut found, wanted, threads)).unzip();
            } else {
                end = solutions.step().map(|solution| found.extend(solution)).err();
            }
        }
        let is_refuted = found.is_empty() && end == Some(End::Exhausted);
        let core = solutions.race().filter(|_| is_refuted).map(|race| race.trail.core());
        drop(solutions);
        self.core = core;
        self.statistics += help.unwrap_or_default();
        self.statistics.solutions = solutions_before + found.len() as u64;
        Ok((found, end))
    }
}

/// Goes on with a race beside helper threads. Returns why it found no more, and the helpers' work.
///
/// A shared nogood may rule out solutions that its author has found. Those are in `found` by then, so nothing is lost.
fn find_together(race: &mut Race, found: &mut Vec<Solution>, wanted: usize, threads: usize) -> (End, Statistics) {
    let (brief, alarm) = (race.trail.brief(), race.trail.alarm().clone());
    let (exchange, found) = (Arc::new(Exchange::new()), Mutex::new(found));
    let wants_more = |solution: Solution| {
        let mut found = lock(&found);
        let differs = |other: &Solution| brief.model.answer_variables().any(|x| other[x] != solution[x]);
        if found.len() < wanted && found.iter().all(differs) {
            found.push(solution);
        }
        found.len() < wanted
    };
    race.trail.join(exchange.clone(), 0);
    let lead = || loop {
        if race.step()?.is_some_and(|solution| !wants_more(solution)) {
            return Ok::<_, End>(());
        }
    };
    let help = |search: &mut Search| portfolio::follow(search, |search| wants_more(search.solution()));
    let (own, work) = portfolio::run(brief, &alarm, &exchange, threads, lead, help);
    let is_exhausted = own == Err(End::Exhausted) || exchange.is_exhausted.load(Relaxed);
    (if is_exhausted { End::Exhausted } else { End::cut_short(&alarm) }, work)
}
