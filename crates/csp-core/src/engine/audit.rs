//! Lists every inference with its reason, for the test harness.

use super::Engine;
use super::causes::{Causes, Premises};
use super::history::{Cause, Premise};
use super::learning::causes;
use crate::model::{Atom, Test};
use crate::propagator::Why;

/// An atom, and the atoms that were given for it.
pub(crate) type Inference = (Atom, Vec<Atom>);

impl Engine {
    /// Under learning, all that was inferred above the root, and the conflict if there is one.
    ///
    /// The error is an inference with those atoms of its reason that were not true at the time.
    pub fn inferences(&self, with_conflict: bool) -> Result<Vec<Inference>, Inference> {
        let history = &self.store.history;
        let atoms_of = |premises: Premises| premises.list.into_iter().map(|premise| history.atom_of(premise)).collect();
        let mut inferences = Vec::new();
        for (index, event) in (0..).zip(&history.events).filter(|(_, event)| !matches!(event.cause, Cause::Decision)) {
            // Analysis may ask for any bound between the old one and the new.
            let weakest = (event.atom.test() == Test::AtLeast).then(|| event.old + 1);
            for value in std::iter::once(event.atom.value).chain(weakest) {
                let (premise, mut premises) = (Premise { event: index, value }, Premises::default());
                self.check_truth(history.atom_of(premise), event.cause, index)?;
                causes!(self).of_event(premise, &mut premises);
                inferences.push((history.atom_of(premise), atoms_of(premises)));
            }
        }
        if with_conflict {
            let mut premises = Premises::default();
            self.check_truth(self.store.refused.0, self.store.refused.1, history.now())?;
            causes!(self).of_conflict(&mut premises);
            inferences.push((Atom::FALSE, atoms_of(premises)));
        }
        Ok(inferences)
    }

    fn check_truth(&self, atom: Atom, cause: Cause, moment: u32) -> Result<(), Inference> {
        let (domains, history, mut given) = (&self.store.domains, &self.store.history, Vec::new());
        match cause {
            Cause::Atoms { start, end } => given.extend(&self.store.reasons[start as usize..end as usize]),
            Cause::Propagator { slot, payload, is_explained: true, is_refutation } => {
                let propagator = &self.propagators.slots[slot as usize].propagator;
                let mut why = Why::new(domains, history, moment, &mut given);
                propagator.0.erased_explain(if is_refutation { Atom::FALSE } else { atom }, payload, &mut why);
            }
            _ => {}
        }
        given.retain(|&premise| !Why::new(domains, history, moment, &mut Vec::new()).is_true(premise));
        if given.is_empty() { Ok(()) } else { Err((atom, given)) }
    }
}
