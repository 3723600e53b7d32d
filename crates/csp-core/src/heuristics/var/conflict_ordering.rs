//! Conflict ordering search (Gay, Hartert, Lecoutre and Schaus, 2015).

use std::cmp::Reverse;

use super::least;
use crate::heuristics::{SearchEvent, State, VarOrder};
use crate::model::IntVar;

/// The variable whose branch failed most recently. While no unfixed variable has failed, `otherwise` chooses.
pub fn conflict_ordering(otherwise: impl Into<Box<dyn VarOrder>>) -> impl VarOrder + Clone {
    ConflictOrdering { stamps: Vec::new(), conflicts: 0, chosen: None, otherwise: otherwise.into() }
}

#[derive(Clone)]
struct ConflictOrdering {
    /// By variable index, the number of its last conflict, or 0.
    stamps: Vec<u64>,
    conflicts: u64,
    chosen: Option<IntVar>,
    otherwise: Box<dyn VarOrder>,
}

impl VarOrder for ConflictOrdering {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        let latest = least(state, vars, |x| Reverse(self.stamps[x.index()]));
        *self.chosen.insert(if self.stamps[latest.index()] > 0 { latest } else { self.otherwise.select(state, vars) })
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match event {
            SearchEvent::Start => self.stamps = state.for_each_variable(0),
            SearchEvent::Branch { atom, .. } => self.chosen = self.chosen.filter(|x| x.index() == atom.var().index()),
            SearchEvent::Conflict => {
                if let Some(x) = self.chosen.take() {
                    self.conflicts += 1;
                    self.stamps[x.index()] = self.conflicts;
                }
            }
            _ => {}
        }
        self.otherwise.notify(event, state);
    }
}
