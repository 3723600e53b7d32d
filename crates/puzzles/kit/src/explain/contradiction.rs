//! Why a puzzle has no answer, and what would give it one.

use csp_core::prelude::*;

use super::premise::{Premise, Prover, Test, left_out};
use crate::budget::{Allowance, Reply};
use crate::{Budget, Modelled, Stopped};

/// The searches for a minimal clash, and those for repairs, get these nodes and one more each for each cell. That is
/// ample for all but the hardest puzzles, and with those the explanation says what is left open.
const FOR_CLASH: Allowance = Allowance { each: 100, spare: 3000 };
const FOR_REPAIRS: Allowance = Allowance { each: 300, spare: 6000 };
/// What a repair gets on the solver that serves them all, before it has one of its own.
const NODES_TO_RULE_OUT_REPAIR: u64 = 30;
/// More rules than this say nothing about where a clash lies, so no time goes into making them fewer.
const MAX_RULES_TRIMMED: usize = 30;
/// A rule whose need takes more nodes than this to test is cited. Without their rules, puzzles can be very hard.
const NODES_PER_RULE: u64 = 200;

/// Why a puzzle has no answer.
#[derive(Clone, Debug)]
pub struct Contradiction {
    /// Clues and givens that cannot all hold. Empty if the rules alone cannot.
    pub clash: Vec<Premise>,
    /// Whether it is known that all but any one of them can. On a very hard puzzle that may take too long to show.
    pub is_minimal: bool,
    /// Rules that are enough to make them clash.
    pub rules: Vec<Premise>,
    /// The clues and givens whose removal alone leaves an answer, those that leave exactly one first.
    pub repairs: Vec<Repair>,
    /// Those that may be repairs too. Without any one of them, the puzzle is too hard to solve in a moment.
    pub undecided: Vec<Premise>,
}

/// A clue without which the puzzle can be solved. A typing mistake is always among these or the undecided.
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
    let relaxed = modelled.model.relaxed_where(|clue| !modelled.model.is_rule(clue));
    let mut prover = Prover::new(modelled, &relaxed, budget);
    let (rules, clues): (Vec<_>, Vec<_>) =
        Premise::all(modelled, givens).into_iter().partition(|it| it.is_rule(modelled));

    let core = prover.test(&[], &clues, FOR_CLASH.spare)?.refuted().unwrap_or_else(|| clues.clone());
    let unused: Vec<Atom> = prover.switching_off(left_out(&clues, &core)).collect();
    let (clash, is_minimal) = prover.shrink(&unused, core, sized(FOR_CLASH, modelled))?;
    let (repairs, undecided) = repairs(&mut prover, &clues, clash.clone())?;

    let relaxed = modelled.model.relaxed();
    let mut prover = Prover::new(modelled, &relaxed, budget);
    let always: Vec<Atom> = prover.switching_off(left_out(&clues, &clash)).chain(prover.atoms(&clash)).collect();
    let rules = match prover.test(&always, &rules, NODES_PER_RULE)? {
        Test::Refuted(used) if used.len() > MAX_RULES_TRIMMED => used,
        Test::Refuted(used) => {
            let always: Vec<Atom> = prover.switching_off(left_out(&rules, &used)).chain(always).collect();
            prover.shrink(&always, used, Allowance::of(NODES_PER_RULE))?.0
        }
        _ => rules,
    };
    Ok(Contradiction { clash, is_minimal, rules, repairs, undecided })
}

fn sized(allowance: Allowance, modelled: &Modelled) -> Allowance {
    Allowance { each: allowance.each + modelled.cells.len() as u64, ..allowance }
}

/// A clue that repairs the puzzle is in every clash. So `suspects` starts as one, and each that turns up narrows it.
fn repairs(
    prover: &mut Prover,
    clues: &[Premise],
    mut suspects: Vec<Premise>,
) -> Result<(Vec<Repair>, Vec<Premise>), Stopped> {
    let (mut repairs, mut undecided, mut allowance) = (Vec::new(), Vec::new(), sized(FOR_REPAIRS, prover.modelled));
    while let Some(premise) = suspects.pop() {
        let others = clues.iter().filter(|&&clue| clue != premise).map(|&clue| prover.atom(clue));
        let others: Vec<Atom> = others.chain(prover.switching_off([premise])).collect();
        if let Reply::Impossible(core) = prover.oracle.ask(others.iter().copied(), NODES_TO_RULE_OUT_REPAIR)? {
            for list in [&mut suspects, &mut undecided] {
                list.retain(|&suspect| core.contains(&prover.atom(suspect)));
            }
            continue;
        }
        let verdict = allowance.spend(prover.budget, |nodes| {
            let mut oracle = prover.oracle.afresh();
            oracle.amend(|solver| solver.node_limit(nodes)).assume(others);
            oracle.run(Solver::verdict)
        })?;
        let (solution, is_unique) = match verdict {
            Verdict::Unique(solution) => (solution, true),
            Verdict::Multiple(solution, _) => (solution, false),
            Verdict::None => continue,
            Verdict::Unknown(..) => {
                undecided.insert(0, premise);
                continue;
            }
        };
        repairs.push(Repair { premise, answer: prover.modelled.answer(&solution), is_unique });
    }
    repairs.sort_by_key(|repair| (!repair.is_unique, repair.premise));
    Ok((repairs, undecided))
}
