//! Reasons for inferences.

use crate::engine::{Domains, History, ones, window};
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

    /// Adds that `x` had none of `values`. Where a bound or its one value says so of several, that is added instead.
    pub fn add_absent(&mut self, x: IntVar, values: impl IntoIterator<Item = i64>) {
        self.given = Given::Atoms;
        let (min, max) = (self.min(x), self.max(x));
        // On each side of the bounds: how many values, and the nearest.
        let (mut below, mut above) = ((0, i64::MIN), (0, i64::MAX));
        for value in values {
            if (min..=max).contains(&value) {
                self.add(x.ne(value));
            } else if self.since(x.ne(value)) == 0 {
                continue;
            } else if value < min {
                below = (below.0 + 1, below.1.max(value));
            } else {
                above = (above.0 + 1, above.1.min(value));
            }
        }
        if min == max && below.0 > 0 && above.0 > 0 {
            return self.add(x.eq(min));
        }
        for ((count, nearest), bound) in [(below, x.gt(below.1)), (above, x.lt(above.1))] {
            if count > 0 {
                self.add(if count == 1 { x.ne(nearest) } else { bound });
            }
        }
    }

    /// When a true atom became so, on a clock that reads 0 before any decision. Earlier atoms make better reasons.
    #[inline]
    pub fn since(&self, atom: Atom) -> u32 {
        self.history.locate(self.domains, atom).event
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

    /// 64 values at once: bit `i` is set if `x` still had `first + i`.
    #[inline]
    pub fn word(&self, x: IntVar, first: i64) -> u64 {
        let (within_bounds, now) = (window(first, self.min(x), self.max(x)), self.domains.word(x, first));
        let doubtful = ones(within_bounds & !now).filter(|&bit| self.contains(x, first + i64::from(bit)));
        doubtful.fold(now, |word, bit| word | 1 << bit)
    }

    /// Like [`word`](Self::word) before any decision, though it may miss holes in a wide domain.
    #[inline]
    pub(crate) fn root_word(&self, x: IntVar, first: i64) -> u64 {
        self.domains.root_word(x, first).unwrap_or_else(|| window(first, self.root_min(x), self.root_max(x)))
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
