//! How a search chooses its next branch: a variable order, then a value order.

mod graph;
mod lookahead;
mod state;
pub mod value;
pub mod var;

use dyn_clone::DynClone;

pub use self::graph::ConstraintGraph;
pub use self::lookahead::{Lookahead, Narrowing};
pub(crate) use self::state::Shared;
pub use self::state::{SearchEvent, State};
use crate::model::{Atom, IntVar};

/// Chooses the variable to branch on. For one without memory, see [`var::min_by_key`].
///
/// Each search starts from a fresh clone.
pub trait VarOrder: DynClone + Send + Sync + 'static {
    /// Returns one of `vars` that is not fixed. The first of them is not; later ones may be.
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar;

    /// The hook for conflicts, backtracks, restarts and all else that happens in a search.
    fn notify(&mut self, _event: SearchEvent, _state: &State) {}

    /// Return false to spare the calls to [`notify`](Self::notify).
    fn listens(&self) -> bool {
        true
    }
}

/// Chooses how to branch on a variable. For one without memory, see [`value::from_fn`].
///
/// Each search starts from a fresh clone.
pub trait ValueOrder: DynClone + Send + Sync + 'static {
    /// Returns an atom that is neither true nor false yet. The search tries it first, and then its negation.
    fn branch(&mut self, state: &State, x: IntVar) -> Atom;

    /// The hook for conflicts, backtracks, restarts and all else that happens in a search.
    fn notify(&mut self, _event: SearchEvent, _state: &State) {}

    /// Return false to spare the calls to [`notify`](Self::notify).
    fn listens(&self) -> bool {
        true
    }
}

/// Watches a search without steering it; see [`Solver::observer`](crate::Solver::observer).
pub trait Observer: Send {
    /// Called for each event.
    fn notify(&mut self, event: SearchEvent, state: &State);
}

dyn_clone::clone_trait_object!(VarOrder);
dyn_clone::clone_trait_object!(ValueOrder);

impl<T: VarOrder> From<T> for Box<dyn VarOrder> {
    fn from(order: T) -> Self {
        Box::new(order)
    }
}

impl<T: ValueOrder> From<T> for Box<dyn ValueOrder> {
    fn from(order: T) -> Self {
        Box::new(order)
    }
}
