//! What a propagator asks of the engine before search.

use std::ops::Deref;

use crate::engine::{Domains, Touched};
use crate::model::{Atom, IntVar, Test};

/// The kind of change that wakes a propagator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// One value is left.
    Fixed,
    /// The minimum rose.
    Min,
    /// The maximum fell.
    Max,
    /// Either bound moved.
    Bounds,
    /// Any value went.
    Domain,
}

/// When a woken propagator runs: each class waits until those before it have nothing left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// Constant time.
    Fast,
    /// Linear time. This is the default.
    Normal,
    /// Anything dearer.
    Slow,
}

/// A word of state that is restored on backtracking. Read it with [`Domains::load`], and write it with
/// [`Context::store`](super::Context::store).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trailed(pub(crate) u32);

impl Trailed {
    /// The cell `index` places on, within a block from [`Setup::trailed_block`].
    #[inline]
    #[must_use]
    pub fn at(self, index: usize) -> Self {
        Self(self.0 + index as u32)
    }
}

/// A propagator's requests of the engine. It dereferences to the [`Domains`] before search.
pub struct Setup<'a> {
    pub(crate) domains: &'a mut Domains,
    pub(crate) subscriptions: Vec<(usize, Touched)>,
    pub(crate) priority: Priority,
    pub(crate) is_idempotent: bool,
    pub(crate) is_optional: bool,
}

impl<'a> Setup<'a> {
    pub(crate) fn new(domains: &'a mut Domains) -> Self {
        Self {
            domains,
            subscriptions: Vec::new(),
            priority: Priority::Normal,
            is_idempotent: false,
            is_optional: false,
        }
    }

    /// Wakes the propagator on a kind of change to `x`.
    pub fn wake_on(&mut self, x: IntVar, wake: Wake) {
        let touched = match wake {
            Wake::Fixed => Touched::FIXED,
            Wake::Min => Touched::bound(x.side),
            Wake::Max => Touched::bound(x.side.opposite()),
            Wake::Bounds => Touched::BOUNDS,
            Wake::Domain => Touched::ANY,
        };
        self.subscriptions.push((x.index(), touched));
    }

    /// Wakes the propagator on a kind of change to any of `vars`.
    pub fn wake_on_each(&mut self, vars: impl IntoIterator<Item = impl Into<IntVar>>, wake: Wake) {
        vars.into_iter().for_each(|x| self.wake_on(x.into(), wake));
    }

    /// Wakes the propagator when `atom` becomes true, and perhaps on other changes to its variable.
    pub fn wake_when(&mut self, atom: Atom) {
        let wake = match atom.test() {
            Test::AtLeast => Wake::Min,
            Test::Equal => Wake::Fixed,
            Test::NotEqual => Wake::Domain,
        };
        self.wake_on(IntVar::plain(atom.side), wake);
    }

    /// Sets when the propagator runs.
    pub fn priority(&mut self, priority: Priority) {
        self.priority = priority;
    }

    /// Promises that one call reaches a fixpoint, so the propagator's own changes need not wake it.
    ///
    /// The promise is ignored if a variable was subscribed to twice, as happens when the scope repeats one.
    pub fn idempotent(&mut self) {
        self.is_idempotent = true;
    }

    /// Promises that other constraints imply this one. The engine then runs it less often while it prunes nothing,
    /// unless the strongest propagation was asked for.
    pub fn optional(&mut self) {
        self.is_optional = true;
    }

    /// A new cell that is restored on backtracking.
    pub fn trailed(&mut self, initial: u64) -> Trailed {
        self.trailed_block([initial])
    }

    /// New consecutive cells; see [`Trailed::at`].
    pub fn trailed_block(&mut self, initial: impl IntoIterator<Item = u64>) -> Trailed {
        self.domains.allocate(initial)
    }
}

impl Deref for Setup<'_> {
    type Target = Domains;

    fn deref(&self) -> &Domains {
        self.domains
    }
}
