//! Last-conflict reasoning (Lecoutre, Saïs, Tabary and Vidal, 2009).

use crate::heuristics::{SearchEvent, State, VarOrder};
use crate::model::IntVar;

/// A variable whose branch failed is chosen again and again until it takes a value. `otherwise` chooses in between.
pub fn last_conflict(otherwise: impl Into<Box<dyn VarOrder>>) -> impl VarOrder + Clone {
    LastConflict { chosen: None, culprit: None, otherwise: otherwise.into() }
}

#[derive(Clone)]
struct LastConflict {
    /// The last choice, until its first branch has been propagated.
    chosen: Option<IntVar>,
    culprit: Option<IntVar>,
    otherwise: Box<dyn VarOrder>,
}

impl VarOrder for LastConflict {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        *self.chosen.insert(self.culprit.unwrap_or_else(|| self.otherwise.select(state, vars)))
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match event {
            SearchEvent::Conflict => self.culprit = self.chosen.take().or(self.culprit),
            SearchEvent::Fixpoint => {
                self.chosen = None;
                self.culprit.take_if(|x| state.is_fixed(*x));
            }
            _ => {}
        }
        self.otherwise.notify(event, state);
    }
}
