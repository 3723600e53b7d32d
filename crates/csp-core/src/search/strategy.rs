//! What a user can say about how to search.

use super::Restart;
use crate::heuristics::{ValueOrder, VarOrder};
use crate::model::{IntVar, Model, ModelError};

/// How much is inferred at each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Propagation {
    /// Constraints are tested on assigned variables only, and nothing is pruned.
    Check,
    /// Forward checking: a constraint prunes its last unassigned variable.
    /// All-different and at-most-one act as their pairs would.
    Forward,
    /// The strongest filtering, to a fixpoint. All-different is domain consistent.
    Full,
    /// Filtering, and a clause learnt from each conflict.
    Learn,
}

/// A group of variables with the heuristics for it.
#[derive(Clone)]
pub struct Phase {
    pub(super) vars: Vec<IntVar>,
    pub(super) var_order: Box<dyn VarOrder>,
    pub(super) value_order: Box<dyn ValueOrder>,
}

impl Phase {
    /// Branches on `vars` until all are fixed.
    pub fn new(
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        var_order: impl Into<Box<dyn VarOrder>>,
        value_order: impl Into<Box<dyn ValueOrder>>,
    ) -> Self {
        Self {
            vars: vars.into_iter().map(Into::into).collect(),
            var_order: var_order.into(),
            value_order: value_order.into(),
        }
    }
}

/// How to search. By default the solver picks the fastest way. With anything named, it runs exactly that search on
/// the trail engine, and makes no use of symmetry.
///
/// What is then left unnamed is first-fail, smallest value, full propagation and no restarts. Under
/// [`Propagation::Learn`] with no heuristic named, it is activity with saved phases and restarts.
#[derive(Clone, Default)]
#[must_use]
pub struct Strategy {
    pub(super) phases: Vec<Phase>,
    pub(super) hints: Vec<Phase>,
    pub(super) var_order: Option<Box<dyn VarOrder>>,
    pub(super) value_order: Option<Box<dyn ValueOrder>>,
    pub(crate) propagation: Option<Propagation>,
    pub(super) restart: Option<Restart>,
    pub(super) limits_discrepancies: bool,
    learns_if_faster: bool,
    is_local: bool,
}

impl Strategy {
    /// Sets the order of the variables that no phase covers. Answer variables come before helpers.
    pub fn var_order(self, order: impl Into<Box<dyn VarOrder>>) -> Self {
        Self { var_order: Some(order.into()), ..self }
    }

    /// Sets the order of values, for the variables that no phase covers.
    pub fn value_order(self, order: impl Into<Box<dyn ValueOrder>>) -> Self {
        Self { value_order: Some(order.into()), ..self }
    }

    /// Sets how much is inferred at each node.
    pub fn propagation(self, level: Propagation) -> Self {
        Self { propagation: Some(level), ..self }
    }

    /// Sets when the search begins again.
    pub fn restart(self, policy: Restart) -> Self {
        Self { restart: Some(policy), ..self }
    }

    /// Adds a phase, after those added before and ahead of all other variables.
    pub fn phase(mut self, phase: Phase) -> Self {
        self.phases.push(phase);
        self
    }

    /// Adds a phase as advice. The solver still picks, and follows the advice for as long as it seems to pay.
    pub fn hint(mut self, phase: Phase) -> Self {
        self.hints.push(phase);
        self
    }

    /// Keeps to the named heuristics, but leaves it to the solver when to learn. Naming a level of propagation, restarts
    /// or limited discrepancy overrides this.
    pub fn learn_if_faster(self) -> Self {
        Self { learns_if_faster: true, ..self }
    }

    /// Searches in rounds that allow 0, 1, 2, … right branches (Harvey and Ginsberg, 1995). Not under learning.
    pub fn limited_discrepancy(self) -> Self {
        Self { limits_discrepancies: true, ..self }
    }

    /// Repairs a full assignment by min-conflicts, instead of searching a tree. It goes with nothing else that is named.
    ///
    /// It finds solutions and proves nothing: it never reports that there is none or only one, and counting is an
    /// error. With no limit on time, nodes or work it gives up after a while, with
    /// [`Limit::Stalled`](crate::Limit::Stalled).
    pub fn local_search(self) -> Self {
        Self { is_local: true, ..self }
    }

    /// Whether this is [local search](Self::local_search).
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    /// Whether nothing is named, so that the solver picks.
    pub fn is_automatic(&self) -> bool {
        !self.is_local && self.leaves_branching_open() && self.leaves_learning_open()
    }

    pub(super) fn leaves_learning_open(&self) -> bool {
        let is_named = self.propagation.is_some() || self.restart.is_some() || self.limits_discrepancies;
        !is_named && (self.learns_if_faster || self.leaves_branching_open())
    }

    /// The level to compile for, or `None` if the solver picks.
    pub(crate) fn level(&self) -> Option<Propagation> {
        (!self.leaves_learning_open()).then(|| self.propagation.unwrap_or(Propagation::Full))
    }

    pub(super) fn leaves_branching_open(&self) -> bool {
        self.phases.is_empty() && self.var_order.is_none() && self.value_order.is_none()
    }

    pub(super) fn restart_policy(&self, learns: bool) -> Restart {
        self.restart.unwrap_or(if learns && self.leaves_branching_open() {
            Restart::Luby { scale: 100 }
        } else {
            Restart::Never
        })
    }

    pub(crate) fn validate(&self, model: &Model) -> Result<(), ModelError> {
        if self.limits_discrepancies && self.propagation == Some(Propagation::Learn) {
            return Err(ModelError::BadArgument("limited discrepancy search does not work under learning".into()));
        }
        if self.is_local && !(self.leaves_branching_open() && self.leaves_learning_open()) {
            return Err(ModelError::BadArgument("local search takes no orders, propagation or restarts".into()));
        }
        self.phases.iter().chain(&self.hints).flat_map(|phase| &phase.vars).try_for_each(|&x| model.check(x))
    }
}
