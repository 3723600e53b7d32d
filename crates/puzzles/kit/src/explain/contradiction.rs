//! Why a puzzle has no answer, and what would give it one.

use csp_core::prelude::*;

use super::premise::{Premise, Prover};
use crate::budget::ANY_NODES;
use crate::{Budget, Modelled, Stopped};

/// A rule whose need takes more nodes than this to test is cited. Without their rules, puzzles can be very hard.
const NODES_PER_RULE: u64 = 200;

/// Why a puzzle has no answer.
#[derive(Clone, Debug)]
pub struct Contradiction {
    /// Clues and givens that cannot all hold, though all but any one of them can. Empty if the rules alone cannot.
    pub clash: Vec<Premise>,
    /// Rules that are enough to make them clash.
    pub rules: Vec<Premise>,
    /// Every clue or given whose removal alone leaves an answer, those that leave exactly one first.
    pub repairs: Vec<Repair>,
}

/// A clue without which the puzzle can be solved. A typing mistake is always among these.
#[derive(Clone, Debug)]
pub struct Repair {
    /// The clue or given to remove.
    pub premise: Premise,
    /// An answer to the rest.
    pub answer: Vec<i64>,
    /// Whether that is the only one.
    pub is_unique: bool,
}

/// The instance must have no answer.
pub(super) fn find(modelled: &Modelled, givens: &[u8], budget: &Budget) -> Result<Contradiction, Stopped> {
    let relaxed = modelled.model.relaxed();
    let mut prover = Prover::new(modelled, &relaxed, budget);
    let (rules, clues): (Vec<_>, Vec<_>) =
        Premise::all(modelled, givens).into_iter().partition(|it| it.is_rule(modelled));
    let all_rules = prover.atoms(&rules);

    let core = prover.refute(&all_rules, &clues, ANY_NODES)?.unwrap_or_else(|| clues.clone());
    let clash = prover.shrink(&all_rules, core, ANY_NODES)?;
    let clashing = prover.atoms(&clash);
    let rules = match prover.refute(&clashing, &rules, NODES_PER_RULE)? {
        Some(used) => prover.shrink(&clashing, used, NODES_PER_RULE)?,
        None => rules,
    };

    // A clue that repairs the puzzle is in every clash, and so in this one.
    let mut repairs = Vec::new();
    prover.oracle.amend(|solver| solver.node_limit(ANY_NODES));
    for &premise in &clash {
        let switch = |&clue: &Premise| if clue == premise { !prover.atom(clue) } else { prover.atom(clue) };
        let assumptions: Vec<Atom> = clues.iter().map(switch).chain(all_rules.iter().copied()).collect();
        let (solution, is_unique) = match prover.oracle.run(|solver| solver.assume(assumptions).verdict())? {
            Verdict::Unique(solution) => (solution, true),
            Verdict::Multiple(solution, _) => (solution, false),
            Verdict::None | Verdict::Unknown(..) => continue,
        };
        repairs.push(Repair { premise, answer: modelled.answer(&solution), is_unique });
    }
    repairs.sort_by_key(|repair| !repair.is_unique);
    Ok(Contradiction { clash, rules, repairs })
}
