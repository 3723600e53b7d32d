//! A search, as heuristics and observers see it.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::ConstraintGraph;
use crate::engine::{ASSUMPTION_LEVEL, Domains, Engine};
use crate::limits::Alarm;
use crate::model::{Atom, IntVar, Model};
use crate::search::{Brief, Propagation};

/// Something that happens in a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchEvent {
    /// The search begins. Nothing has been assumed yet.
    Start,
    /// A branch is about to be taken, from the node at [`State::depth`].
    Branch {
        /// What the branch makes true.
        atom: Atom,
        /// Whether this is the second branch of its node.
        is_right: bool,
    },
    /// Propagation has ended without failure.
    Fixpoint,
    /// Propagation has failed. The domains are as the failure left them.
    Conflict,
    /// The search has gone back up to [`State::depth`].
    Backtrack,
    /// The search is about to begin again.
    Restart,
    /// Every variable is fixed.
    Solution,
}

/// What a search keeps for its heuristics besides the engine.
pub(crate) struct Shared<'m> {
    pub model: &'m Model,
    /// Built when first asked for, and kept between searches.
    pub graph: Arc<OnceLock<ConstraintGraph>>,
    pub random: Cell<u64>,
    pub propagation: Propagation,
    pub alarm: Alarm,
}

impl<'m> Shared<'m> {
    pub fn new(brief: &Brief<'m>, alarm: &Alarm) -> Self {
        Self {
            model: brief.model,
            graph: brief.graph.clone(),
            random: Cell::new(brief.seed),
            propagation: brief.strategy.level().unwrap_or(Propagation::Full),
            alarm: alarm.clone(),
        }
    }
}

/// The current node of a search. It dereferences to the [`Domains`].
pub struct State<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) shared: &'a Shared<'a>,
}

impl State<'_> {
    /// The model being solved.
    pub fn model(&self) -> &Model {
        self.shared.model
    }

    /// The links between the model's rules and variables.
    pub fn graph(&self) -> &ConstraintGraph {
        self.shared.graph.get_or_init(|| ConstraintGraph::new(self.shared.model))
    }

    /// How much the search infers at each node.
    pub fn propagation(&self) -> Propagation {
        self.shared.propagation
    }

    /// A table to index by [`IntVar::index`], with `initial` for each variable.
    pub fn for_each_variable<T: Clone>(&self, initial: T) -> Vec<T> {
        vec![initial; self.shared.model.domains().len()]
    }

    /// The number of branches in force.
    pub fn depth(&self) -> usize {
        self.engine.level().saturating_sub(ASSUMPTION_LEVEL)
    }

    /// The rules of `x` that have another variable that is not fixed.
    pub(crate) fn open_rules(&self, x: IntVar) -> impl Iterator<Item = usize> {
        let graph = self.graph();
        // From the end, since most orders fix the first variables first.
        let is_open = move |&y: &IntVar| y.index() != x.index() && !self.is_fixed(y);
        graph.rules_of(x).filter(move |&rule| graph.scope(rule).iter().rev().any(is_open))
    }

    /// The number of rules of `x` that have another variable that is not fixed.
    pub fn degree(&self, x: IntVar) -> usize {
        self.open_rules(x).count()
    }

    /// The rule that the last conflict is blamed on, unless that was a learnt clause or the branch itself.
    pub fn failed_rule(&self) -> Option<usize> {
        self.engine.culprit()
    }

    /// The variables narrowed since the last branch, perhaps with repeats.
    pub fn narrowed(&self) -> impl Iterator<Item = IntVar> {
        let (model, changed) = (self.shared.model, self.latest_changes().iter().map(|change| change.var as usize));
        changed.filter(|&var| var < model.domains().len()).map(|var| model.variable(var))
    }

    /// A number in `0..bound`, from the solver's seed. `bound` must not be 0.
    pub fn random_below(&self, bound: u64) -> u64 {
        let mut generator = fastrand::Rng::with_seed(self.shared.random.get());
        let number = generator.u64(..bound);
        self.shared.random.set(generator.get_seed());
        number
    }
}

impl Deref for State<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        self.engine.domains()
    }
}
