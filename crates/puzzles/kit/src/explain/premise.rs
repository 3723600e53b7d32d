//! What an explanation can cite, and the search for few such things that are enough.

use csp_core::prelude::*;
use csp_core::{ClueId, Relaxed};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Allowance, Oracle, Reply};
use crate::{Budget, Modelled, Stopped};

/// That a cell has a value, or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

/// Whether some premises can hold together.
pub(super) enum Test {
    Consistent,
    /// These among them cannot.
    Refuted(Vec<Premise>),
    Undecided,
}

impl Test {
    pub fn refuted(self) -> Option<Vec<Premise>> {
        if let Self::Refuted(premises) = self { Some(premises) } else { None }
    }
}

/// The assumptions that switch premises on and off in a relaxed model.
#[derive(Clone, Copy)]
pub(super) struct Switches<'a> {
    modelled: &'a Modelled,
    selectors: &'a [Atom],
}

impl Switches<'_> {
    pub fn atom(self, premise: Premise) -> Atom {
        match premise {
            Premise::Named(clue) => self.selectors[clue.index()],
            Premise::Fact(fact) => fact.atom(self.modelled),
        }
    }

    pub fn on(self, premises: &[Premise]) -> impl Iterator<Item = Atom> {
        premises.iter().map(move |&premise| self.atom(premise))
    }

    /// Switches off the rules and clues among `premises`. A selector that is left free may be switched on by the
    /// search, which then has a harder puzzle to solve.
    pub fn off(self, premises: impl IntoIterator<Item = Premise>) -> impl Iterator<Item = Atom> {
        let named = premises.into_iter().filter(|premise| matches!(premise, Premise::Named(_)));
        named.map(move |premise| !self.atom(premise))
    }

    /// Switches `one` off, and the rest of `premises` on.
    pub fn all_but(self, premises: &[Premise], one: Premise) -> impl Iterator<Item = Atom> {
        let others = premises.iter().filter(move |&&premise| premise != one);
        others.map(move |&premise| self.atom(premise)).chain(self.off([one]))
    }
}

/// Refutes premises on a model in which each can be switched off.
pub(super) struct Prover<'a> {
    pub modelled: &'a Modelled,
    pub switches: Switches<'a>,
    pub oracle: Oracle<'a>,
}

impl<'a> Prover<'a> {
    pub fn new(modelled: &'a Modelled, relaxed: &'a Relaxed, budget: &'a Budget) -> Self {
        let oracle = budget.oracle(relaxed.model.solver().propagation(Propagation::Learn));
        Self { modelled, switches: Switches { modelled, selectors: &relaxed.selectors }, oracle }
    }

    /// Whether `premises` can hold along with `always`. With no nodes it only propagates.
    pub fn test(&mut self, always: &[Atom], premises: &[Premise], nodes: u64) -> Result<Test, Stopped> {
        let switches = self.switches;
        let assumptions = switches.on(premises).chain(always.iter().copied());
        let reply = if nodes > 0 {
            self.oracle.ask(assumptions, nodes)?
        } else {
            let refuted = self.oracle.run(|solver| solver.assume(assumptions).refute(&[Atom::TRUE], 1))?.pop();
            refuted.map_or(Reply::Undecided, |(_, core)| Reply::Impossible(core))
        };
        Ok(match reply {
            Reply::Possible(_) => Test::Consistent,
            Reply::Undecided => Test::Undecided,
            Reply::Impossible(core) => {
                let core = FxHashSet::from_iter(core);
                Test::Refuted(
                    premises.iter().copied().filter(|&premise| core.contains(&switches.atom(premise))).collect(),
                )
            }
        })
    }

    /// Up to `most` of the `goals` whose opposite fails by propagation, each with the premises that it takes.
    pub fn derive(
        &mut self,
        goals: &[Fact],
        premises: &[Premise],
        most: usize,
    ) -> Result<Vec<(Fact, Vec<Premise>)>, Stopped> {
        let atoms: Vec<Atom> = self.switches.on(premises).collect();
        let opposites: Vec<Atom> = goals.iter().map(|goal| !goal.atom(self.modelled)).collect();
        let refuted = self.oracle.run(|solver| solver.assume(&atoms).refute(&opposites, most))?;
        let premise_of: FxHashMap<Atom, Premise> = atoms.into_iter().zip(premises.iter().copied()).collect();
        let proof =
            |(goal, core): (usize, Vec<Atom>)| (goals[goal], core.iter().map(|atom| premise_of[atom]).collect());
        Ok(refuted.into_iter().map(proof).collect())
    }

    /// Drops each premise that a refutation can do without. Returns the rest, and those of them whose need is in doubt.
    pub fn shrink(
        &mut self,
        always: &[Atom],
        mut untried: Vec<Premise>,
        mut allowance: Allowance,
    ) -> Result<(Vec<Premise>, Vec<Premise>), Stopped> {
        let (mut always, mut needed, mut doubtful) = (always.to_vec(), Vec::new(), Vec::new());
        while let Some(premise) = untried.pop() {
            let without = always.len();
            always.extend(self.switches.off([premise]));
            let test = self.test(&always, &untried, allowance.next())?;
            allowance.note(!matches!(test, Test::Undecided));
            match test {
                Test::Refuted(fewer) => {
                    always.extend(self.switches.off(left_out(&untried, &fewer)));
                    untried = fewer;
                }
                test => {
                    always.splice(without.., [self.switches.atom(premise)]);
                    needed.push(premise);
                    doubtful.extend(matches!(test, Test::Undecided).then_some(premise));
                }
            }
        }
        needed.sort_unstable();
        Ok((needed, doubtful))
    }
}

/// Those of `all` that are not among `some`.
pub(super) fn left_out(all: &[Premise], some: &[Premise]) -> Vec<Premise> {
    let some: FxHashSet<&Premise> = some.iter().collect();
    all.iter().filter(|premise| !some.contains(premise)).copied().collect()
}
