//! The changes that a propagator can make.

use std::ops::Deref;

use super::{Trailed, Why};
use crate::engine::{Domains, ones};
use crate::model::{Atom, IntVar};

/// Proof that the current domains have no solution. Pass it on with `?`.
#[derive(Debug)]
pub struct Conflict(pub(crate) ());

/// The engine, as a propagator sees it. It dereferences to the current [`Domains`].
///
/// Each change takes a reason: a closure that names true atoms which, with the constraint, imply the change. It is
/// called only under learning, and only if something changes. Pass [`no_reason`](super::no_reason) to leave it out.
pub trait Context: Deref<Target = Domains> {
    /// Whether reasons are used. Test it only to skip work that serves reasons alone.
    const EXPLAINS: bool;

    /// Makes an atom true.
    fn set(&mut self, atom: Atom, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict>;

    /// Writes a cell that is restored on backtracking.
    fn store(&mut self, cell: Trailed, value: u64);

    /// Fails.
    #[inline]
    fn fail(&mut self, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        self.set(Atom::FALSE, reason)
    }

    /// Removes the values below `min`.
    #[inline(always)]
    fn set_min(&mut self, x: IntVar, min: i64, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        if min <= Domains::min(self, x) { Ok(()) } else { self.set(x.ge(min), reason) }
    }

    /// Removes the values above `max`.
    #[inline(always)]
    fn set_max(&mut self, x: IntVar, max: i64, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        if max >= Domains::max(self, x) { Ok(()) } else { self.set(x.le(max), reason) }
    }

    /// Removes one value.
    #[inline(always)]
    fn remove(&mut self, x: IntVar, value: i64, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        self.set(x.ne(value), reason)
    }

    /// Removes all values but one.
    #[inline(always)]
    fn fix(&mut self, x: IntVar, value: i64, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        self.set(x.eq(value), reason)
    }

    /// Removes `first + i` for each bit `i` of `mask`. The reason is asked for each value that goes.
    #[inline]
    fn remove_word(
        &mut self,
        x: IntVar,
        first: i64,
        mask: u64,
        mut reason: impl FnMut(i64, &mut Why),
    ) -> Result<(), Conflict> {
        let mut values = ones(mask & self.word(x, first)).map(|bit| first + i64::from(bit));
        values.try_for_each(|value| self.remove(x, value, |why| reason(value, why)))
    }
}
