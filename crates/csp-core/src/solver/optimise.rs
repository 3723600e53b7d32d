//! Optimisation: branch and bound, alone or with helper threads, or else local search.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::threads::STEPS_ALONE;
use super::{Improvement, Optimum, Solver, portfolio};
use crate::local::LocalSearch;
use crate::model::{ModelError, Objective, Solution};
use crate::search::{Exchange, Search, Stop};

/// The best solution so far, and who is told of it.
struct Record<F> {
    objective: Objective,
    exchange: Arc<Exchange>,
    best: Option<Solution>,
    /// Nothing costs less than this.
    bound: i64,
    report: F,
}

impl<F: FnMut(Improvement)> Record<F> {
    /// Searches for one turn, and reports what any thread has found. Returns why the search has ended, if it has.
    fn follow(&mut self, search: &mut Search) -> Option<Stop> {
        search.pause_after(STEPS_ALONE);
        loop {
            let stop = search.next_or_pause();
            if stop == Some(Stop::Solution) {
                self.exchange.offer(search.solution(), search.value(self.objective.cost()));
            }
            self.bound = search.bound();
            self.report_news();
            if stop != Some(Stop::Solution) {
                return stop;
            }
        }
    }

    fn follow_to_end(&mut self, mut search: Search) -> Stop {
        std::iter::repeat_with(|| self.follow(&mut search)).flatten().next().expect("the turns never end")
    }

    fn cost(&self) -> i64 {
        self.best.as_ref().map_or(i64::MAX, |best| best.value(self.objective.cost()))
    }

    /// The bound in the objective's own terms. A search proves its bound only for what would beat the best solution.
    fn proved_bound(&self) -> i64 {
        let bound = self.bound.min(self.cost());
        if let Objective::Minimise(_) = self.objective { bound } else { -bound }
    }

    fn report_news(&mut self) {
        let Some(better) = self.exchange.better_than(self.cost()) else { return };
        self.best = Some(better);
        let bound = self.proved_bound();
        if let Some(solution) = &self.best {
            (self.report)(Improvement { solution, objective: solution.value(self.objective.var()), bound });
        }
    }
}

impl Solver<'_> {
    /// Finds the best solution by the model's objective, and reports each improvement on the way.
    pub fn optimise(&mut self, report: impl FnMut(Improvement)) -> Result<Optimum, ModelError> {
        if self.brief.strategy.is_local() {
            return self.optimise_by_repair(report);
        }
        let (alarm, threads) = (self.start()?, self.portfolio_threads());
        let objective = self.brief.model.objective().ok_or(ModelError::NoObjective)?;
        let exchange = Arc::new(Exchange::new());
        let mut record = Record { objective, exchange: exchange.clone(), best: None, bound: i64::MIN, report };
        let mut search = self.search(alarm.clone());
        search.minimise(objective.cost());
        let stop = match record.follow(&mut search) {
            Some(stop) => stop,
            None if threads > 1 => {
                let (brief, cost) = (search.brief(), objective.cost());
                search.join(exchange.clone(), 0);
                let help = |search: &mut Search| {
                    search.minimise(cost);
                    portfolio::follow(search, |search| {
                        exchange.offer(search.solution(), search.value(cost));
                        true
                    })
                };
                let lead = || record.follow_to_end(search);
                let (stop, work) = portfolio::run(brief, &alarm, &exchange, threads, lead, help);
                self.statistics += work;
                record.report_news();
                // A helper that met a limit first has cancelled the rest.
                let stop =
                    if stop == Stop::Exhausted { stop } else { alarm.check().map_or_else(Stop::Limit, |()| stop) };
                if exchange.is_exhausted.load(Relaxed) { Stop::Exhausted } else { stop }
            }
            None => record.follow_to_end(search),
        };
        let (bound, is_open) = (record.proved_bound(), record.bound < record.cost());
        Ok(match (stop, record.best) {
            (Stop::Limit(limit), Some(solution)) if is_open => Optimum::Best { solution, bound, limit },
            (_, Some(solution)) => Optimum::Optimal(solution),
            (Stop::Limit(limit), None) => Optimum::Unknown(limit),
            (_, None) => Optimum::None,
        })
    }

    /// Asks for ever better solutions. Only one at the end of the objective's domain is known to be optimal.
    fn optimise_by_repair(&mut self, mut report: impl FnMut(Improvement)) -> Result<Optimum, ModelError> {
        let (alarm, model) = (self.start_any()?, self.brief.model);
        let objective = model.objective().ok_or(ModelError::NoObjective)?;
        let range = model.domain(objective.var());
        let bound = if let Objective::Minimise(_) = objective { range.min() } else { range.max() };
        let mut search = LocalSearch::named(&self.brief, &mut self.statistics, alarm, Some(objective.cost()));
        let mut best = None;
        loop {
            let solution = match (search.improve(objective.cost()), best) {
                (Ok(solution), _) => solution,
                (Err(limit), Some(solution)) => return Ok(Optimum::Best { solution, bound, limit }),
                (Err(limit), None) => return Ok(Optimum::Unknown(limit)),
            };
            let value = solution.value(objective.var());
            report(Improvement { solution: &solution, objective: value, bound });
            if value == bound {
                return Ok(Optimum::Optimal(solution));
            }
            best = Some(solution);
        }
    }
}
