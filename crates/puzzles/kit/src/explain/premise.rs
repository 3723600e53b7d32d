//! What an explanation can cite, and the search for few such things that are enough.

use csp_core::prelude::*;
use csp_core::{ClueId, Relaxed};
use rustc_hash::FxHashSet;

use crate::budget::{Oracle, Reply};
use crate::{Budget, Modelled, Stopped};

/// That a cell has a value, or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    /// The cell's position among the puzzle's cells.
    pub cell: usize,
    /// The value.
    pub value: i64,
    /// Whether the cell has it.
    pub holds: bool,
}

impl Fact {
    /// The fact in the puzzle's words: "r1c2 is 5".
    pub fn words(self, modelled: &Modelled) -> String {
        let (cell, value) = (modelled.puzzle.cell_name(self.cell), modelled.puzzle.value_name(self.cell, self.value));
        format!("{cell} is {}{value}", if self.holds { "" } else { "not " })
    }

    /// The fact as an atom of the model.
    pub fn atom(self, modelled: &Modelled) -> Atom {
        let equal = modelled.cells[self.cell].eq(self.value);
        if self.holds { equal } else { !equal }
    }
}

/// Something that an explanation rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Premise {
    /// A rule or clue of the model.
    Named(ClueId),
    /// A given, or an earlier deduction.
    Fact(Fact),
}

impl Premise {
    /// The premise in the puzzle's words: "row 3", or "r1c2 is 5".
    pub fn words(self, modelled: &Modelled) -> String {
        match self {
            Self::Named(clue) => modelled.model.clue_name(clue).to_owned(),
            Self::Fact(fact) => fact.words(modelled),
        }
    }

    /// Whether it belongs to the kind of puzzle, so that the setter cannot have got it wrong.
    pub fn is_rule(self, modelled: &Modelled) -> bool {
        matches!(self, Self::Named(clue) if modelled.model.is_rule(clue))
    }

    /// Every rule, clue and given of an instance.
    pub(super) fn all(modelled: &Modelled, givens: &[u8]) -> Vec<Self> {
        let givens = modelled.given_values(givens).map(|(cell, value)| Self::Fact(Fact { cell, value, holds: true }));
        modelled.model.clues().map(Self::Named).chain(givens).collect()
    }
}

/// Refutes premises on a model in which each can be switched off.
pub(super) struct Prover<'a> {
    pub modelled: &'a Modelled,
    selectors: &'a [Atom],
    pub oracle: Oracle<'a>,
}

impl<'a> Prover<'a> {
    pub fn new(modelled: &'a Modelled, relaxed: &'a Relaxed, budget: &'a Budget) -> Self {
        let oracle = budget.oracle(relaxed.model.solver().propagation(Propagation::Learn));
        Self { modelled, selectors: &relaxed.selectors, oracle }
    }

    pub fn atom(&self, premise: Premise) -> Atom {
        match premise {
            Premise::Named(clue) => self.selectors[clue.index()],
            Premise::Fact(fact) => fact.atom(self.modelled),
        }
    }

    pub fn atoms(&self, premises: &[Premise]) -> Vec<Atom> {
        premises.iter().map(|&premise| self.atom(premise)).collect()
    }

    /// Those of `premises` that a proof uses, if within `nodes` they can be shown not to hold along with `always`.
    pub fn refute(
        &mut self,
        always: &[Atom],
        premises: &[Premise],
        nodes: u64,
    ) -> Result<Option<Vec<Premise>>, Stopped> {
        let atoms = self.atoms(premises);
        let Reply::Impossible(core) = self.oracle.ask(atoms.iter().chain(always).copied(), nodes)? else {
            return Ok(None);
        };
        let core = FxHashSet::from_iter(core);
        Ok(Some(
            premises.iter().zip(atoms).filter(|(_, atom)| core.contains(atom)).map(|(&premise, _)| premise).collect(),
        ))
    }

    /// Drops each premise that the refutation can do without. With no limit on `nodes` the rest are minimal.
    pub fn shrink(&mut self, always: &[Atom], mut untried: Vec<Premise>, nodes: u64) -> Result<Vec<Premise>, Stopped> {
        let (mut always, mut needed) = (always.to_vec(), Vec::new());
        while let Some(premise) = untried.pop() {
            match self.refute(&always, &untried, nodes)? {
                Some(fewer) => untried = fewer,
                None => {
                    always.push(self.atom(premise));
                    needed.push(premise);
                }
            }
        }
        needed.sort_unstable();
        Ok(needed)
    }
}
