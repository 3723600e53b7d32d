//! Every `x + c ≤ y`, perhaps under a condition. They are the bulk of most schedules, so they run ahead of the queue.

use std::hint::select_unpredictable;
use std::ops::Range;

use bitvec::bitvec;

use super::Culprit;
use super::history::Cause;
use super::literals::Lit;
use super::store::Store;
use crate::lists::Lists;
use crate::model::{Atom, Side};

/// If `condition` is true, `to ≥ from + gap`.
#[derive(Clone, Copy)]
pub(super) struct Precedence {
    pub from: Side,
    pub to: Side,
    pub gap: i64,
    pub condition: Lit,
    pub rule: Culprit,
}

impl Precedence {
    /// The same, as it bears on the upper bound of `from`.
    fn mirrored(self) -> Self {
        Self { from: self.to.opposite(), to: self.from.opposite(), ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Precedences {
    /// What to look at when a literal becomes true, by literal; and then when a lower bound rises, by side.
    lists: Lists<Precedence>,
    literals: usize,
}

impl Precedences {
    pub fn new(variables: usize, precedences: &[Precedence], literal_pairs: usize) -> Self {
        let literals = 2 * literal_pairs;
        let entries = precedences.iter().flat_map(|&p| [p, p.mirrored()]).flat_map(|p| {
            let condition = (p.condition != Lit::TRUE).then(|| p.condition.index());
            std::iter::once(literals + p.from.index()).chain(condition).map(move |key| (key, p))
        });
        Self { lists: Lists::new(literals + 2 * variables, entries), literals }
    }

    #[inline]
    pub fn get(&self, index: u32) -> &Precedence {
        &self.all()[index as usize]
    }

    #[inline]
    pub fn all(&self) -> &[Precedence] {
        self.lists.items()
    }

    /// The indexes of those that start at `side`.
    #[inline]
    pub fn from(&self, side: Side) -> Range<usize> {
        self.lists.range(self.literals + side.index())
    }

    /// The indexes of those whose condition is `lit`.
    #[inline]
    pub fn under(&self, lit: Lit) -> Range<usize> {
        if lit.index() < self.literals { self.lists.range(lit.index()) } else { 0..0 }
    }

    /// Enforces those at some indexes, and returns the steps that it took.
    #[inline(always)]
    pub fn propagate<const LEARN: bool>(&self, store: &mut Store, range: Range<usize>) -> Result<u64, Culprit> {
        let steps = range.len() as u64 / 8;
        if range.is_empty() { Ok(0) } else { self.enforce::<LEARN>(store, range).map(|()| steps) }
    }

    #[inline(never)]
    fn enforce<const LEARN: bool>(&self, store: &mut Store, range: Range<usize>) -> Result<(), Culprit> {
        for (index, p) in range.clone().zip(&self.all()[range]) {
            let (truth, from) = (store.literals.truth.of(p.condition), store.domains.lower(p.from));
            // With a true condition, this tests whether `to` must rise; with an open one, whether it cannot.
            let limit = select_unpredictable(truth > 0, store.domains.lower(p.to), store.domains.upper(p.to));
            if (truth < 0) | (from + p.gap <= limit) {
                continue;
            }
            let outcome = if truth > 0 {
                store.set::<LEARN>(Atom::bound(p.to, from + p.gap), Cause::Precedence(index as u32))
            } else {
                let start = store.reasons.len() as u32;
                if LEARN {
                    // Each bound gives up half of the room to spare.
                    let from = from - (from + p.gap - limit - 1) / 2;
                    store.reasons.extend([Atom::bound(p.from, from), !Atom::bound(p.to, from + p.gap)]);
                }
                store.set_literal::<LEARN>(!p.condition, Cause::Atoms { start, end: start + 2 })
            };
            outcome.map_err(|_| p.rule)?;
        }
        Ok(())
    }

    /// Every side with a precedence, each before those that it pushes, as far as cycles allow.
    /// One pass in this order settles a chain that first-come order would take quadratic time over.
    pub fn topological_order(&self, variables: usize) -> Vec<Side> {
        let (mut order, mut seen, mut stack) = (Vec::new(), bitvec![0; 2 * variables], Vec::new());
        for root in (0..2 * variables as u32).map(Side).filter(|&side| !self.from(side).is_empty()) {
            if !seen.replace(root.index(), true) {
                stack.push((root, 0u32));
            }
            while let Some((side, visited)) = stack.pop() {
                let Some(next) = self.all()[self.from(side)].get(visited as usize) else {
                    order.push(side);
                    continue;
                };
                stack.push((side, visited + 1));
                if next.condition == Lit::TRUE && !seen.replace(next.to.index(), true) {
                    stack.push((next.to, 0));
                }
            }
        }
        order.reverse();
        order
    }
}
