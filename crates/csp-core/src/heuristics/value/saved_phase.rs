//! Phase saving (Pipatsrisawat and Darwiche, 2007).

use crate::heuristics::{SearchEvent, State, ValueOrder};
use crate::model::{Atom, IntVar};

/// The value that the variable last had, by choice or by propagation. If that is gone, `otherwise` chooses.
pub fn saved_phase(otherwise: impl Into<Box<dyn ValueOrder>>) -> impl ValueOrder + Clone {
    SavedPhase { saved: Vec::new(), otherwise: otherwise.into() }
}

#[derive(Clone)]
struct SavedPhase {
    /// By variable index.
    saved: Vec<Option<i64>>,
    otherwise: Box<dyn ValueOrder>,
}

impl ValueOrder for SavedPhase {
    fn branch(&mut self, state: &State, x: IntVar) -> Atom {
        let saved = self.saved[x.index()].filter(|&value| state.contains(x.base(), value));
        saved.map_or_else(|| self.otherwise.branch(state, x), |value| x.base().eq(value))
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match event {
            SearchEvent::Start => self.saved = state.for_each_variable(None),
            SearchEvent::Fixpoint | SearchEvent::Conflict => {
                for x in state.narrowed().filter(|&x| state.is_fixed(x)) {
                    self.saved[x.index()] = state.value(x);
                }
            }
            _ => {}
        }
        self.otherwise.notify(event, state);
    }
}
