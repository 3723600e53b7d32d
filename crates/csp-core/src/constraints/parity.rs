//! The parity of the number of atoms that hold. Domain consistent on distinct variables, in linear time.

use super::shared::post_clause;
use crate::model::{Assignment, Atom, Constraint, Global, IntVar, Model};
use crate::propagator::{Conflict, Context, Propagator, Setup, Why};

/// Up to this many atoms become clauses, of which there are half as many as assignments.
const MAX_CLAUSAL: usize = 4;

/// An odd number of the atoms hold: their exclusive or.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let bits = model.bool_vars(8);
/// model.post(odd(&bits));
/// assert_eq!(model.solver().count()?, Count::Exact(128));
/// # Ok::<(), ModelError>(())
/// ```
pub fn odd(atoms: impl IntoIterator<Item = impl Into<Atom>>) -> Constraint {
    Constraint::global(Parity { atoms: atoms.into_iter().map(Into::into).collect(), is_odd: true })
}

/// An even number of the atoms hold.
pub fn even(atoms: impl IntoIterator<Item = impl Into<Atom>>) -> Constraint {
    Constraint::global(Parity { atoms: atoms.into_iter().map(Into::into).collect(), is_odd: false })
}

#[derive(Clone)]
struct Parity {
    atoms: Vec<Atom>,
    is_odd: bool,
}

impl Global for Parity {
    fn scope(&self) -> Vec<IntVar> {
        Propagator::scope(self)
    }

    fn holds(&self, values: Assignment) -> bool {
        Propagator::holds(self, values)
    }

    fn decompose(&self, model: &mut Model) {
        if self.atoms.len() > MAX_CLAUSAL {
            return model.post(self.clone());
        }
        for wrong in (0..1u32 << self.atoms.len()).filter(|truths| (truths.count_ones() % 2 == 1) != self.is_odd) {
            post_clause(model, (0..).zip(&self.atoms).map(|(i, &atom)| if wrong >> i & 1 == 1 { !atom } else { atom }));
        }
    }

    fn negation(&self) -> Option<Constraint> {
        Some(Constraint::global(Self { atoms: self.atoms.clone(), is_odd: !self.is_odd }))
    }
}

impl Propagator for Parity {
    fn scope(&self) -> Vec<IntVar> {
        self.atoms.iter().map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.atoms.iter().fold(false, |is_odd, &atom| is_odd ^ values.is_true(atom)) == self.is_odd
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.atoms.iter().flat_map(|&atom| [atom, !atom]).for_each(|atom| setup.wake_when(atom));
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (mut is_short, mut open) = (self.is_odd, None);
        for index in 0..self.atoms.len() {
            match (cx.truth(self.atoms[index]), open) {
                (Some(truth), _) => is_short ^= truth,
                (None, None) => open = Some(index),
                (None, Some(first)) => {
                    // Two open atoms at the front end the next scan at once.
                    self.atoms.swap(0, first);
                    self.atoms.swap(1, index);
                    return Ok(());
                }
            }
        }
        let last = open.map_or(Atom::FALSE, |index| self.atoms[index]);
        cx.set(if is_short { last } else { !last }, |why| why.later(0))
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        if self.atoms.iter().all(|&atom| cx.truth(atom).is_some()) { self.propagate(cx) } else { Ok(()) }
    }

    fn explain(&self, _: Atom, _: u32, why: &mut Why) {
        why.always();
        for atom in self.atoms.iter().flat_map(|&atom| [atom, !atom]) {
            if why.is_true(atom) {
                why.add(atom);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn is_domain_consistent() {
        let harness =
            Harness::new(|draw| if draw.one_in(2) { odd(draw.atoms(0..=7)) } else { even(draw.atoms(0..=7)) });
        harness.consistency(Consistency::Domain).assert();
    }
}
