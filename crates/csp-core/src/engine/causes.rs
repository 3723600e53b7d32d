//! Turns the cause of an event into its premises.

use std::ops::Range;

use super::clauses::Clauses;
use super::history::{Cause, Event, Premise, ROOT};
use super::literals::Lit;
use super::precedences::Precedences;
use super::propagators::Slot;
use super::store::Store;
use crate::model::{Atom, Side};
use crate::propagator::{Given, Why};

/// All that a cause can refer to.
pub(super) struct Causes<'a> {
    pub store: &'a Store,
    pub clauses: &'a Clauses,
    pub precedences: &'a Precedences,
    pub slots: &'a [Slot],
}

/// A growing list of premises. Those that hold at the root are left out.
#[derive(Clone, Default)]
pub(super) struct Premises {
    pub list: Vec<Premise>,
    /// How many have been met, as a measure of work.
    pub total: u64,
    atoms: Vec<Atom>,
    /// By event: the value that a propagator has explained it for, and where in `answers` the premises are.
    /// Minimisation asks for the same early events at conflict after conflict.
    explained: Vec<Option<(i64, Range<u32>)>>,
    answers: Vec<Premise>,
}

/// Explanations are forgotten once they take this many premises, so that those of undone events do not pile up.
const MAX_REMEMBERED: usize = 1 << 18;

impl Premises {
    /// Forgets the explanations of the events from `event` on, which have been undone.
    #[inline]
    pub fn forget_from(&mut self, event: u32) {
        self.explained.truncate(event as usize);
    }

    fn recall(&mut self, premise: Premise) -> bool {
        let known = self.explained.get(premise.event as usize).and_then(Option::as_ref);
        let Some((_, range)) = known.filter(|known| known.0 == premise.value) else { return false };
        self.list.extend(&self.answers[range.start as usize..range.end as usize]);
        self.total += range.len() as u64 / 2;
        true
    }

    /// Keeps the premises from `start` on as the explanation of `premise`.
    fn remember(&mut self, premise: Premise, start: usize) {
        if self.answers.len() > MAX_REMEMBERED {
            self.answers.clear();
            self.explained.clear();
        }
        let (event, first) = (premise.event as usize, self.answers.len() as u32);
        self.answers.extend(&self.list[start..]);
        self.explained.resize(self.explained.len().max(event + 1), None);
        self.explained[event] = Some((premise.value, first..self.answers.len() as u32));
    }

    #[inline]
    fn push(&mut self, premise: Premise) {
        self.total += 1;
        if premise.event != ROOT {
            self.list.push(premise);
        }
    }
}

impl Causes<'_> {
    /// Adds the premises of an event that has happened.
    #[inline]
    pub fn of_event(&self, premise: Premise, out: &mut Premises) {
        let (history, start) = (&self.store.history, out.list.len());
        let Event { cause, level, .. } = *history.event(premise.event);
        let is_worth_keeping =
            matches!(cause, Cause::Propagator { .. }) && (level as usize) < self.store.domains.level();
        if !(is_worth_keeping && out.recall(premise)) {
            self.expand(history.atom_of(premise), cause, premise.event, out);
            if is_worth_keeping {
                out.remember(premise, start);
            }
        }
    }

    /// Adds premises that cannot all hold, after a conflict.
    pub fn of_conflict(&self, out: &mut Premises) {
        let (atom, cause) = self.store.refused;
        self.expand(atom, cause, self.store.history.now(), out);
        self.add_atom(!atom, out);
    }

    #[inline]
    fn expand(&self, atom: Atom, cause: Cause, moment: u32, out: &mut Premises) {
        let Store { history, reasons, .. } = self.store;
        match cause {
            Cause::Decision => {}
            Cause::Clause(offset) => self.clauses.literals(offset).skip(1).for_each(|lit| self.add_literal(!lit, out)),
            Cause::Literal(lit) => self.add_literal(lit, out),
            Cause::Event(event) => out.push(Premise { event, value: history.event(event).atom.value }),
            Cause::Atoms { start, end } => {
                reasons[start as usize..end as usize].iter().for_each(|&atom| self.add_atom(atom, out));
            }
            Cause::Precedence(index) => {
                let precedence = self.precedences.get(index);
                out.push(history.locate_bound(precedence.from, atom.value - precedence.gap));
                self.add_literal(precedence.condition, out);
            }
            Cause::Propagator { slot, payload, is_explained, is_refutation } => {
                let (slot, atom) = (&self.slots[slot as usize], if is_refutation { Atom::FALSE } else { atom });
                self.ask(slot, atom, is_explained.then_some(payload), moment, out);
                out.total += u64::from(slot.steps);
                if !is_refutation {
                    self.add_literal(slot.condition, out);
                }
            }
            Cause::Skipped => self.add_skipped(atom.side, history.event(moment).old, atom.value, out),
            Cause::Passed(event) => {
                out.push(Premise { event, value: history.event(event).atom.side.orient(atom.value) + 1 })
            }
            Cause::BoundsMet => {
                out.push(history.locate_bound(atom.side, atom.value));
                out.push(history.locate_bound(atom.side.opposite(), -atom.value));
            }
        }
    }

    /// Asks a propagator for the reason that it put off. If it gives none, the domains of its scope serve.
    fn ask(&self, slot: &Slot, atom: Atom, payload: Option<u32>, moment: u32, out: &mut Premises) {
        let mut atoms = std::mem::take(&mut out.atoms);
        let mut why = Why::new(&self.store.domains, &self.store.history, moment, &mut atoms);
        if let Some(payload) = payload {
            slot.propagator.0.erased_explain(atom, payload, &mut why);
        }
        if !matches!(why.given(), Given::Atoms) {
            slot.propagator.scope().into_iter().for_each(|x| why.add_domain(x));
        }
        atoms.drain(..).for_each(|atom| self.add_atom(atom, out));
        out.atoms = atoms;
    }

    /// `side ≥ new` follows from `side ≥ old` and the holes between.
    fn add_skipped(&self, side: Side, old: i64, new: i64, out: &mut Premises) {
        let history = &self.store.history;
        out.push(history.locate_bound(side, old));
        let mut add_hole = |event| out.push(Premise { event, value: history.event(event).atom.value });
        if new - old <= 64 {
            (old..new).filter_map(|value| history.hole_event(side.var(), side.orient(value))).for_each(add_hole);
        } else {
            let is_between = |&event: &u32| (old..new).contains(&side.orient(history.event(event).atom.value));
            history.hole_chain(side.var()).filter(is_between).for_each(&mut add_hole);
        }
    }

    #[inline]
    fn add_atom(&self, atom: Atom, out: &mut Premises) {
        out.push(self.store.history.locate(&self.store.domains, atom));
    }

    #[inline]
    fn add_literal(&self, lit: Lit, out: &mut Premises) {
        out.push(Premise { event: self.store.literals.truth.event(lit), value: self.store.literals.atom(lit).value });
    }
}
