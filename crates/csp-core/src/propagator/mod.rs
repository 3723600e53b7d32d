//! What it takes to write a constraint: the [`Propagator`] trait, and the engine as a propagator sees it.

mod boxed;
mod context;
mod setup;
mod why;

pub use self::boxed::BoxedPropagator;
pub use self::context::{Conflict, Context};
pub use self::setup::{Priority, Setup, Trailed, Wake};
pub(crate) use self::why::Given;
pub use self::why::{Why, no_reason};
use crate::model::{Assignment, Atom, IntVar, Linear};

/// A constraint that removes values which cannot be part of a solution. It is written once, for all engines.
///
/// ```
/// use csp_core::prelude::*;
///
/// #[derive(Clone)]
/// struct Differ(IntVar, IntVar);
///
/// impl Propagator for Differ {
///     fn scope(&self) -> Vec<IntVar> {
///         vec![self.0, self.1]
///     }
///
///     fn holds(&self, values: Assignment) -> bool {
///         values.value(self.0) != values.value(self.1)
///     }
///
///     fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
///         for (a, b) in [(self.0, self.1), (self.1, self.0)] {
///             if let Some(value) = cx.value(a) {
///                 cx.remove(b, value, |why| why.add(a.eq(value)))?;
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let mut model = Model::new();
/// let (x, y) = (model.int_var(1..=3), model.int_var(1..=3));
/// model.post(Differ(x, y));
/// assert_eq!(model.solver().count()?, Count::Exact(6));
/// # Ok::<(), ModelError>(())
/// ```
pub trait Propagator: Clone + Send + Sync + 'static {
    /// The variables that the constraint speaks of.
    fn scope(&self) -> Vec<IntVar>;

    /// The constraint's meaning, as a plain predicate.
    fn holds(&self, values: Assignment) -> bool;

    /// Removes values, or fails. Once the whole scope is fixed, it must fail unless the constraint holds.
    ///
    /// It runs again after its own changes, so it need not reach a fixpoint. Fields of `self` are not restored on
    /// backtracking; state that must be goes in a [`Trailed`] cell.
    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict>;

    /// Runs once, before any propagation. By default, any change in the scope wakes the propagator.
    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Domain);
    }

    /// Gives a reason that was put off with [`Why::later`]. `why` shows the domains as they were at the time.
    ///
    /// `atom` is what was inferred, or a weaker bound, or [`Atom::FALSE`] for a failure. On a variable declared with
    /// two adjacent values it is always a bound.
    fn explain(&self, _atom: Atom, _payload: u32, _why: &mut Why) {}

    /// Fails if the constraint cannot hold, and changes nothing.
    ///
    /// This runs in place of `propagate` while the condition of an implied constraint is open. A failure makes the
    /// condition false. Without it, answers are as right, but the search may be longer.
    fn refute(&mut self, _cx: &mut impl Context) -> Result<(), Conflict> {
        Ok(())
    }

    /// The linear `≤` or `=` that this propagator enforces, if it is one. The engine sums such to cut slow cycles short.
    #[doc(hidden)]
    fn inequality(&self) -> Option<Linear> {
        None
    }
}
