//! The questions that local search can answer.

use super::{Improvement, Optimum, Outcome, Solver};
use crate::limits::{Alarm, Limit};
use crate::local::LocalSearch;
use crate::model::{ModelError, Objective};

impl Solver<'_> {
    /// Looks for one solution by local search, if that is named or suits the model. `None` leaves it to complete search.
    pub(super) fn first_by_repair(&mut self, alarm: &Alarm) -> Option<Outcome> {
        let (brief, before) = (&self.brief, self.statistics);
        let search = match brief.strategy.is_local() {
            true => LocalSearch::named(brief, &mut self.statistics, alarm.clone(), None),
            false => LocalSearch::if_suited(brief, &mut self.statistics, alarm.clone())?,
        };
        match search.first() {
            Ok(solution) => {
                debug_assert!(brief.model.accepts(&solution));
                Some(Outcome::Found(solution))
            }
            Err(Limit::Stalled) if !brief.strategy.is_local() => {
                // The complete search gets the whole node limit, and the totals must keep to that.
                (self.statistics.nodes, self.statistics.failures) = (before.nodes, before.failures);
                None
            }
            Err(limit) => Some(Outcome::Unknown(limit)),
        }
    }

    /// Asks for ever better solutions. Only one at the end of the objective's domain is known to be optimal.
    pub(super) fn optimise_by_repair(&mut self, mut report: impl FnMut(Improvement)) -> Result<Optimum, ModelError> {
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
