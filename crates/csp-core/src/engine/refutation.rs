//! What propagation alone rules out under some assumptions, and which of them it takes.

use super::causes::Causes;
use super::learning::causes;
use super::{ASSUMPTION_LEVEL, Engine, Halt};
use crate::limits::Alarm;
use crate::model::Atom;

impl Engine {
    /// See [`Solver::refute`](crate::Solver::refute). The assumptions are propagated once for all suspects.
    pub fn refute(
        &mut self,
        assumptions: &[Atom],
        suspects: &[Atom],
        most: usize,
        alarm: &Alarm,
    ) -> Vec<(usize, Vec<Atom>)> {
        self.set_learning(true);
        match self.propagate_under(assumptions, alarm) {
            Ok(()) => {}
            Err(Halt::Interrupted(_)) => return Vec::new(),
            Err(Halt::Conflict) => {
                let core = if self.level() == 0 { Vec::new() } else { self.assumptions_in_conflict() };
                return (0..suspects.len().min(most)).map(|suspect| (suspect, core.clone())).collect();
            }
        }
        let ruled_out_at = |suspect: Atom| {
            let is_false = self.domains().is_false(suspect);
            if is_false { self.store.history.locate(self.domains(), !suspect).event } else { u32::MAX }
        };
        let mut order: Vec<(u32, usize)> = suspects.iter().map(|&suspect| ruled_out_at(suspect)).zip(0..).collect();
        order.sort_unstable();
        let mut refuted = Vec::new();
        for (_, suspect) in order {
            if refuted.len() == most {
                break;
            }
            let atom = suspects[suspect];
            self.push_level();
            let outcome = self.decide(atom).map_err(|_| Halt::Conflict).and_then(|()| self.propagate(alarm));
            if let Err(Halt::Conflict) = outcome {
                let mut core = self.assumptions_in_conflict();
                core.retain(|&assumption| assumption != atom);
                refuted.push((suspect, core));
            }
            self.backtrack(ASSUMPTION_LEVEL);
            if let Err(Halt::Interrupted(_)) = outcome {
                break;
            }
        }
        refuted
    }

    fn assumptions_in_conflict(&mut self) -> Vec<Atom> {
        self.analysis.start(&causes!(self));
        self.core()
    }
}
