//! Adds variables, propagators and clauses to an engine that learns, at its root.

use std::ops::Range;

use super::literals::Lit;
use super::propagators::Slot;
use super::{Engine, NO_CULPRIT};
use crate::model::{Atom, IntVar, Side};
use crate::propagator::BoxedPropagator;

impl Engine {
    /// A variable that is no part of the model.
    pub fn add_variable(&mut self, min: i64, max: i64) -> IntVar {
        let var = self.store.domains.len();
        self.store.domains.push(&(min..=max).into());
        self.store.literals.cover(&self.store.domains);
        self.store.history.cover(var + 1);
        self.is_watched.push(true);
        self.make_boolean_literal(var);
        self.reserve_literals();
        IntVar::plain(Side::of(var))
    }

    /// Returns their slots.
    pub fn add_propagators(&mut self, propagators: Vec<BoxedPropagator>) -> Range<u32> {
        let (first, mut subscriptions) = (self.propagators.slots.len() as u32, Vec::new());
        let attach = |(index, propagator)| {
            Slot::attach(
                propagator,
                (Lit::TRUE, Atom::TRUE),
                NO_CULPRIT,
                index,
                &mut self.store.domains,
                &mut subscriptions,
            )
        };
        let slots = (first..).zip(propagators).map(attach).collect();
        self.propagators.extend(slots, subscriptions, self.store.domains.len());
        first..self.propagators.slots.len() as u32
    }

    /// Adds a clause, for good, against some atoms all holding.
    pub fn forbid(&mut self, nogood: &[Atom]) {
        let mut lits: Vec<Lit> =
            nogood.iter().map(|&atom| self.literal(!atom)).filter(|&lit| lit != Lit::FALSE).collect();
        lits.sort_unstable();
        lits.dedup();
        self.reserve_literals();
        match lits[..] {
            [] => drop(self.decide(Atom::FALSE)),
            [only] => drop(self.decide(self.store.literals.atom(only))),
            _ if lits[0] == Lit::TRUE || lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => drop(self.clauses.learn(&lits, 1)),
        }
    }

    /// Stops running a propagator that others imply.
    pub fn retire(&mut self, slot: u32) {
        self.propagators.slots[slot as usize].condition = Lit::FALSE;
    }
}
