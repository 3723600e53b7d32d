//! Propagators with their type erased. A generic method cannot be boxed, so there is one for each context.

use std::fmt;

use dyn_clone::DynClone;

use super::{Conflict, Propagator, Setup, Why};
use crate::engine::{Learning, Plain};
use crate::model::{Assignment, Atom, IntVar, Linear};

/// Any [`Propagator`], as a model keeps it.
#[derive(Clone)]
pub struct BoxedPropagator(pub(crate) Box<dyn Erased>);

impl BoxedPropagator {
    pub(crate) fn new(propagator: impl Propagator) -> Self {
        Self(Box::new(propagator))
    }

    /// The variables that the constraint speaks of.
    pub fn scope(&self) -> Vec<IntVar> {
        self.0.erased_scope()
    }

    /// The constraint's meaning, as a plain predicate.
    pub fn holds(&self, values: Assignment) -> bool {
        self.0.erased_holds(values)
    }

    /// The propagator's type, without its path.
    pub fn name(&self) -> &'static str {
        let path = self.0.type_name().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default()
    }
}

impl fmt::Debug for BoxedPropagator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.name(), self.scope())
    }
}

pub(crate) trait Erased: DynClone + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn erased_scope(&self) -> Vec<IntVar>;
    fn erased_holds(&self, values: Assignment) -> bool;
    fn erased_attach(&mut self, setup: &mut Setup);
    fn erased_explain(&self, atom: Atom, payload: u32, why: &mut Why);
    fn erased_inequality(&self) -> Option<Linear>;
    fn propagate_plain(&mut self, cx: &mut Plain) -> Result<(), Conflict>;
    fn propagate_learning(&mut self, cx: &mut Learning) -> Result<(), Conflict>;
    fn refute_plain(&mut self, cx: &mut Plain) -> Result<(), Conflict>;
    fn refute_learning(&mut self, cx: &mut Learning) -> Result<(), Conflict>;
}

dyn_clone::clone_trait_object!(Erased);

impl<P: Propagator> Erased for P {
    fn type_name(&self) -> &'static str {
        std::any::type_name::<P>()
    }

    fn erased_scope(&self) -> Vec<IntVar> {
        self.scope()
    }

    fn erased_holds(&self, values: Assignment) -> bool {
        self.holds(values)
    }

    fn erased_attach(&mut self, setup: &mut Setup) {
        self.attach(setup);
    }

    fn erased_explain(&self, atom: Atom, payload: u32, why: &mut Why) {
        self.explain(atom, payload, why);
    }

    fn erased_inequality(&self) -> Option<Linear> {
        self.inequality()
    }

    fn propagate_plain(&mut self, cx: &mut Plain) -> Result<(), Conflict> {
        self.propagate(cx)
    }

    fn propagate_learning(&mut self, cx: &mut Learning) -> Result<(), Conflict> {
        self.propagate(cx)
    }

    fn refute_plain(&mut self, cx: &mut Plain) -> Result<(), Conflict> {
        self.refute(cx)
    }

    fn refute_learning(&mut self, cx: &mut Learning) -> Result<(), Conflict> {
        self.refute(cx)
    }
}
