//! Every `x + c ≤ y`, perhaps under a condition. They are the bulk of most schedules, so they run ahead of the queue.

use bitvec::bitvec;

use super::Culprit;
use super::history::Cause;
use super::lists::Lists;
use super::literals::{Lit, Literals};
use super::store::Store;
use crate::model::{Atom, Side};

/// If `condition` is true, `to ≥ from + gap`.
#[derive(Clone, Copy)]
pub(super) struct Precedence {
    pub from: Side,
    pub to: Side,
    pub gap: i64,
    /// The literal of a bound.
    pub condition: Lit,
    pub rule: Culprit,
}

impl Precedence {
    /// The same, as it bears on the upper bound of `from`.
    fn mirrored(self) -> Self {
        Self { from: self.to.opposite(), to: self.from.opposite(), ..self }
    }
}

/// For each side, the precedences to look at when its lower bound rises.
#[derive(Clone, Default)]
pub(super) struct Precedences(Lists<Precedence>);

impl Precedences {
    pub fn new(variables: usize, precedences: &[Precedence], literals: &Literals) -> Self {
        let entries = precedences.iter().flat_map(|&p| [p, p.mirrored()]).flat_map(|p| {
            let condition = (p.condition != Lit::TRUE).then(|| literals.atom(p.condition).side);
            std::iter::once(p.from).chain(condition).map(move |side| (side.index(), p))
        });
        Self(Lists::new(2 * variables, entries))
    }

    #[inline]
    pub fn get(&self, index: u32) -> &Precedence {
        &self.0.items()[index as usize]
    }

    pub fn starts_at(&self, side: Side) -> bool {
        !self.0.range(side.index()).is_empty()
    }

    pub fn all(&self) -> &[Precedence] {
        self.0.items()
    }

    #[inline]
    pub fn propagate<const LEARN: bool>(&self, store: &mut Store, side: Side) -> Result<(), Culprit> {
        let range = self.0.range(side.index());
        for (index, p) in range.clone().zip(&self.0.items()[range]) {
            let (truth, from) = (store.literals.truth.of(p.condition), store.domains.lower(p.from));
            // With a true condition, this tests whether `to` must rise; with an open one, whether it cannot.
            let limit = if truth > 0 { store.domains.lower(p.to) } else { store.domains.upper(p.to) };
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
        for root in (0..2 * variables as u32).map(Side).filter(|&side| self.starts_at(side)) {
            if !seen.replace(root.index(), true) {
                stack.push((root, 0u32));
            }
            while let Some((side, visited)) = stack.pop() {
                let Some(next) = self.0.of(side.index()).get(visited as usize) else {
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
