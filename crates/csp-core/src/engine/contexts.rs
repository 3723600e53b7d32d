//! The two contexts that a propagator is compiled for.

use std::ops::Deref;

use super::domains::Domains;
use super::history::Cause;
use super::literals::Lit;
use super::store::Store;
use crate::model::{Atom, IntVar};
use crate::propagator::{Conflict, Context, Given, Trailed, Why};

/// Drops every reason, so that it costs nothing.
pub(crate) struct Plain<'a>(pub(super) &'a mut Domains);

impl Context for Plain<'_> {
    const EXPLAINS: bool = false;

    #[inline(always)]
    fn set(&mut self, atom: Atom, _: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        self.0.set(atom)
    }

    #[inline]
    fn store(&mut self, cell: Trailed, value: u64) {
        self.0.store(cell, value);
    }

    #[inline]
    fn remove_word(&mut self, x: IntVar, first: i64, mask: u64, _: impl FnMut(i64, &mut Why)) -> Result<(), Conflict> {
        self.0.remove_word(x, first, mask)
    }
}

impl Deref for Plain<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        self.0
    }
}

/// Records each change with its reason.
pub(crate) struct Learning<'a> {
    pub(super) store: &'a mut Store,
    pub(super) slot: u32,
    /// The condition under which the propagator runs, which is part of each of its reasons.
    pub(super) condition: Lit,
}

impl Context for Learning<'_> {
    const EXPLAINS: bool = true;

    #[inline(always)]
    fn set(&mut self, atom: Atom, reason: impl FnOnce(&mut Why)) -> Result<(), Conflict> {
        if self.store.domains.is_true(atom) {
            return Ok(());
        }
        let Store { domains, history, reasons, literals, .. } = &mut *self.store;
        let start = reasons.len() as u32;
        let mut why = Why::new(domains, history, history.now(), reasons);
        reason(&mut why);
        let ask =
            |payload, is_explained| Cause::Propagator { slot: self.slot, payload, is_explained, is_refutation: false };
        let cause = match why.given() {
            Given::Nothing => ask(0, false),
            Given::Later(payload) => ask(payload, true),
            Given::Atoms => {
                reasons.extend((self.condition != Lit::TRUE).then(|| literals.atom(self.condition)));
                Cause::Atoms { start, end: reasons.len() as u32 }
            }
        };
        self.store.record(atom, cause)
    }

    #[inline]
    fn store(&mut self, cell: Trailed, value: u64) {
        self.store.domains.store(cell, value);
    }
}

impl Deref for Learning<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        &self.store.domains
    }
}
