//! Reasons for inferences.

use crate::engine::{Domains, History};
use crate::model::{Atom, IntVar, Side, Test};

/// Collects the reason for an inference: atoms that were true just before it. It shows the domains of that moment.
///
/// A reason that is left untouched stands for the domains of the whole scope, which is always right and seldom short.
pub struct Why<'a> {
    domains: &'a Domains,
    history: &'a History,
    /// Only events before this one have happened.
    moment: u32,
    atoms: &'a mut Vec<Atom>,
    given: Given,
}

/// What form of reason a propagator gave.
#[derive(Clone, Copy)]
pub(crate) enum Given {
    Nothing,
    Atoms,
    Later(u32),
}

/// Leaves a reason out: the engine uses the domains of the propagator's scope.
pub fn no_reason(_: &mut Why) {}

impl<'a> Why<'a> {
    #[inline]
    pub(crate) fn new(domains: &'a Domains, history: &'a History, moment: u32, atoms: &'a mut Vec<Atom>) -> Self {
        Self { domains, history, moment, atoms, given: Given::Nothing }
    }

    #[inline]
    pub(crate) fn given(&self) -> Given {
        self.given
    }

    /// Adds an atom that was true.
    #[inline]
    pub fn add(&mut self, atom: Atom) {
        debug_assert!(self.is_true(atom), "{atom:?} is given as a reason, but was not true");
        self.atoms.push(atom);
        self.given = Given::Atoms;
    }

    /// Adds atoms that were true. With none, the inference follows from the constraint alone.
    #[inline]
    pub fn all(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.given = Given::Atoms;
        atoms.into_iter().for_each(|atom| self.add(atom));
    }

    /// Says that the inference follows from the constraint alone.
    #[inline]
    pub fn always(&mut self) {
        self.given = Given::Atoms;
    }

    /// Adds the lower bound of `x`.
    #[inline]
    pub fn add_min(&mut self, x: IntVar) {
        self.add(Atom::bound(x.side, self.lower(x.side)));
    }

    /// Adds the upper bound of `x`.
    #[inline]
    pub fn add_max(&mut self, x: IntVar) {
        self.add_min(-x);
    }

    /// Adds all that was known of `x`: its value, or else its bounds and holes.
    pub fn add_domain(&mut self, x: IntVar) {
        let x = x.base();
        let (min, max) = (self.min(x), self.max(x));
        if min == max {
            return self.add(x.eq(min));
        }
        self.all([x.ge(min), x.le(max)]);
        let holes = self.history.holes_before(x.index(), self.moment);
        self.atoms.extend(holes.filter(|value| (min..=max).contains(value)).map(|value| x.ne(value)));
    }

    /// Puts the reason off. If it is ever needed, [`Propagator::explain`](super::Propagator::explain) gets `payload`.
    #[inline]
    pub fn later(&mut self, payload: u32) {
        self.given = Given::Later(payload);
    }

    #[inline]
    fn lower(&self, side: Side) -> i64 {
        self.history.lower_before(side, self.moment, self.domains.lower(side))
    }

    /// The smallest value that `x` had.
    #[inline]
    pub fn min(&self, x: IntVar) -> i64 {
        self.lower(x.side) + x.offset
    }

    /// The largest value that `x` had.
    #[inline]
    pub fn max(&self, x: IntVar) -> i64 {
        -self.min(-x)
    }

    /// The smallest value that `x` has before any decision. Bounds this weak need not be given.
    #[inline]
    pub fn root_min(&self, x: IntVar) -> i64 {
        self.domains.root_lower(x.side) + x.offset
    }

    /// The largest value that `x` has before any decision.
    #[inline]
    pub fn root_max(&self, x: IntVar) -> i64 {
        -self.root_min(-x)
    }

    /// The value of `x`, if it had only one.
    #[inline]
    pub fn value(&self, x: IntVar) -> Option<i64> {
        Some(self.min(x)).filter(|&min| min == self.max(x))
    }

    /// Whether `x` still had `value`.
    pub fn contains(&self, x: IntVar, value: i64) -> bool {
        !self.is_true(x.ne(value))
    }

    /// Whether `atom` was true.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        match atom.test() {
            Test::AtLeast => self.lower(atom.side) >= atom.value,
            _ => self.domains.is_true(atom) && self.history.locate(self.domains, atom).event < self.moment,
        }
    }

    /// Whether `atom` was false.
    #[inline]
    pub fn is_false(&self, atom: Atom) -> bool {
        self.is_true(!atom)
    }
}
