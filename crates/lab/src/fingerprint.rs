//! Checksums that tell a problem from another of the same name.

use std::hash::{Hash, Hasher};

use csp_core::Rule;
use csp_core::prelude::*;
use rustc_hash::FxHasher;

/// That of a model. It cannot see the constants inside a propagator.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(u32);

impl Fingerprint {
    pub fn of(model: &Model) -> Self {
        let view = |x: IntVar| (x.index(), x.is_negated(), x.offset());
        Self(checksum(|hasher| {
            model.variables().for_each(|x| model.domain(x).ranges().for_each(|range| range.hash(hasher)));
            model.clues().for_each(|clue| model.clue_name(clue).hash(hasher));
            model.objective().map(|objective| view(objective.cost())).hash(hasher);
            for posted in model.rules() {
                std::mem::discriminant(&posted.rule).hash(hasher);
                posted.scope().into_iter().for_each(|x| view(x).hash(hasher));
                match &posted.rule {
                    Rule::Clause(atoms) => hash_atoms(atoms, hasher),
                    Rule::Linear(linear) => {
                        linear.terms().iter().for_each(|term| (term.0, linear.bound()).hash(hasher));
                    }
                    _ => {}
                }
            }
        }))
    }

    /// That of a problem on the model, as the CSV file has it. The letter keeps a spreadsheet from reading a number.
    pub fn under(self, assumptions: &[Atom]) -> String {
        let checksum = checksum(|hasher| {
            self.0.hash(hasher);
            hash_atoms(assumptions, hasher);
        });
        format!("m{checksum:08x}")
    }
}

fn hash_atoms(atoms: &[Atom], hasher: &mut FxHasher) {
    atoms.iter().for_each(|atom| (atom.var().index(), atom.claim()).hash(hasher));
}

/// 32 bits, so that a spreadsheet keeps every digit.
pub(crate) fn checksum(feed: impl FnOnce(&mut FxHasher)) -> u32 {
    let mut hasher = FxHasher::default();
    feed(&mut hasher);
    (hasher.finish() ^ hasher.finish() >> 32) as u32
}
