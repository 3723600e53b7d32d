//! The settings of a solver.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Solver;
use crate::heuristics::{Observer, ValueOrder, VarOrder};
use crate::limits::CancelToken;
use crate::model::Atom;
use crate::search::{Propagation, Restart, Strategy};

/// More threads than any machine has cores, and few enough for any system to start.
const MAX_THREADS: usize = 1024;

impl Solver<'_> {
    /// Sets how to search.
    pub fn strategy(self, strategy: Strategy) -> Self {
        self.amend(|_| strategy)
    }

    /// Short for [`Strategy::var_order`].
    pub fn var_order(self, order: impl Into<Box<dyn VarOrder>>) -> Self {
        self.amend(|strategy| strategy.var_order(order))
    }

    /// Short for [`Strategy::value_order`].
    pub fn value_order(self, order: impl Into<Box<dyn ValueOrder>>) -> Self {
        self.amend(|strategy| strategy.value_order(order))
    }

    /// Short for [`Strategy::propagation`].
    pub fn propagation(self, level: Propagation) -> Self {
        self.amend(|strategy| strategy.propagation(level))
    }

    /// Short for [`Strategy::restart`].
    pub fn restart(self, policy: Restart) -> Self {
        self.amend(|strategy| strategy.restart(policy))
    }

    fn amend(mut self, change: impl FnOnce(Strategy) -> Strategy) -> Self {
        self.brief.strategy = change(std::mem::take(&mut self.brief.strategy));
        self.forget();
        self
    }

    /// Seeds the heuristics that use chance. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.brief.seed = seed;
        self
    }

    /// Cuts each call short after this much time on the wall clock.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.brief.limits.time = Some(limit);
        self
    }

    /// Cuts each call short after this many nodes.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.brief.limits.nodes = Some(limit);
        self
    }

    /// Cuts each call short at the first node after this much [work](crate::Statistics::work).
    ///
    /// Like a node limit it ends alike on any machine, and like a time limit it means about the same for any model.
    pub fn work_limit(mut self, limit: u64) -> Self {
        self.brief.limits.work = Some(limit);
        self
    }

    /// Cuts each call short after this many solutions.
    pub fn solution_limit(mut self, limit: u64) -> Self {
        self.brief.limits.solutions = Some(limit);
        self
    }

    /// Cuts each call short once `token` is cancelled.
    pub fn cancel_on(mut self, token: CancelToken) -> Self {
        self.brief.limits.cancel = Some(token);
        self
    }

    /// Sets how many threads one call may use, once it has run for some milliseconds. The default is 1.
    ///
    /// [`count`](Self::count) and [`enumerate`](Self::enumerate) divide the tree, under any strategy.
    /// [`first`](Self::first), [`verdict`](Self::verdict) and [`optimise`](Self::optimise) run several searches side by
    /// side, if no strategy is named. An observer, or a limit on nodes, work or solutions, keeps a call on one
    /// thread.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.clamp(1, MAX_THREADS);
        self
    }

    /// Tells `observer` of each event of each search. The search then runs on the trail engine, on one thread.
    pub fn observer(mut self, observer: Arc<Mutex<impl Observer + 'static>>) -> Self {
        self.brief.observer = Some(observer);
        self
    }

    /// Makes the following calls consider only solutions in which `atoms` hold. Replaces earlier assumptions.
    pub fn assume(&mut self, atoms: impl IntoIterator<Item = impl Into<Atom>>) -> &mut Self {
        self.brief.assumptions.clear();
        self.brief.assumptions.extend(atoms.into_iter().map(Into::into));
        self
    }
}
