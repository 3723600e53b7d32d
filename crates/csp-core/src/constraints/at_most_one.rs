//! At most one, or exactly one, of some atoms. Domain consistent on distinct variables, in linear time.
//!
//! The engine propagates these beside its clauses. The propagator here serves one that is under a condition.

use crate::model::{Assignment, Atom, Constraint, IntVar, Rule};
use crate::propagator::{Conflict, Context, Propagator, Setup};

/// No two of the atoms hold.
pub fn at_most_one(atoms: impl IntoIterator<Item = impl Into<Atom>>) -> Constraint {
    Rule::AtMostOne(atoms.into_iter().map(Into::into).collect()).into()
}

/// One of the atoms holds, and no other.
pub fn exactly_one(atoms: impl IntoIterator<Item = impl Into<Atom>>) -> Constraint {
    Rule::ExactlyOne(atoms.into_iter().map(Into::into).collect()).into()
}

#[derive(Clone)]
pub(crate) struct AtMostOne(pub Vec<Atom>);

impl Propagator for AtMostOne {
    fn scope(&self) -> Vec<IntVar> {
        self.0.iter().map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.0.iter().filter(|&&atom| values.is_true(atom)).count() <= 1
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.0.iter().for_each(|&atom| setup.wake_when(atom));
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Some(chosen) = self.0.iter().position(|&atom| cx.is_true(atom)) else { return Ok(()) };
        let mut rivals = self.0[..chosen].iter().chain(&self.0[chosen + 1..]);
        rivals.try_for_each(|&rival| cx.set(!rival, |why| why.add(self.0[chosen])))
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let mut held = self.0.iter().copied().filter(|&atom| cx.is_true(atom));
        match (held.next(), held.next()) {
            (Some(first), Some(second)) => cx.fail(|why| why.all([first, second])),
            _ => Ok(()),
        }
    }
}
