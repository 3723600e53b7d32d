//! Why a puzzle has no answer, and what would give it one.
//!
//! Short searches on one solver go first, since their proofs name the clues that they need. That settles nearly all of
//! an ordinary puzzle. What it leaves open gets a [`Series`] of full searches.

use std::ops::ControlFlow::{Break, Continue};

use csp_core::prelude::*;

use super::premise::{Premise, Prover, Switches, Test, left_out};
use crate::budget::{Allowance, Reply};
use crate::series::Series;
use crate::{Budget, Modelled, Stopped};

/// The nodes for the first clash.
const NODES_FOR_CORE: u64 = 3000;
/// The least and the most for each short search that shrinks it. The most grows by one for each cell.
const NODES_PER_CLUE: (u64, u64) = (50, 200);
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
    /// Those that may be repairs too. Without any one of them, the puzzle took too long to solve.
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

/// The instance must have no answer. If the budget ends in the full searches, what they have found is kept.
pub(super) fn find(modelled: &Modelled, givens: &[u8], budget: &Budget) -> Result<Contradiction, Stopped> {
    let relaxed = modelled.model.relaxed_where(|clue| !modelled.model.is_rule(clue));
    let mut prover = Prover::new(modelled, &relaxed, budget);
    let (rules, clues): (Vec<_>, Vec<_>) =
        Premise::all(modelled, givens).into_iter().partition(|it| it.is_rule(modelled));

    let core = prover.test(&[], &clues, NODES_FOR_CORE)?.refuted().unwrap_or_else(|| clues.clone());
    let unused: Vec<Atom> = prover.switches.off(left_out(&clues, &core)).collect();
    let allowance = Allowance::between(NODES_PER_CLUE.0, NODES_PER_CLUE.1 + modelled.cells.len() as u64);
    let (clash, doubtful) = prover.shrink(&unused, core, allowance)?;
    let undecided = suspects(&mut prover, &clues, clash.clone())?;

    let series = Series::new(&relaxed.model, super::size(modelled), undecided.len() + doubtful.len(), budget);
    let mut why = Contradiction { clash, is_minimal: doubtful.is_empty(), rules, repairs: Vec::new(), undecided };
    let mut inquiry = Inquiry { why: &mut why, modelled, clues: &clues, switches: prover.switches, series };
    let outcome = inquiry.find_repairs().and_then(|()| inquiry.make_minimal(doubtful));
    match outcome.and_then(|()| rules_for(&why, &clues, modelled, budget)) {
        Ok(rules) => why.rules = rules,
        Err(Stopped::CutShort(_)) => {}
        Err(error) => return Err(error),
    }
    why.repairs.sort_by_key(|repair| (!repair.is_unique, repair.premise));
    Ok(why)
}

/// A clue that repairs the puzzle is in every clash. So `untried` starts as one, and each that turns up narrows it.
fn suspects(prover: &mut Prover, clues: &[Premise], mut untried: Vec<Premise>) -> Result<Vec<Premise>, Stopped> {
    let (mut suspects, switches) = (Vec::new(), prover.switches);
    while let Some(premise) = untried.pop() {
        match prover.oracle.ask(switches.all_but(clues, premise), NODES_TO_RULE_OUT_REPAIR)? {
            Reply::Impossible(core) => {
                for list in [&mut untried, &mut suspects] {
                    list.retain(|&suspect| core.contains(&switches.atom(suspect)));
                }
            }
            _ => suspects.push(premise),
        }
    }
    suspects.reverse();
    Ok(suspects)
}

/// The full searches. `why` is true after each of them.
struct Inquiry<'a> {
    why: &'a mut Contradiction,
    modelled: &'a Modelled,
    clues: &'a [Premise],
    switches: Switches<'a>,
    series: Series<'a>,
}

impl Inquiry<'_> {
    fn find_repairs(&mut self) -> Result<(), Stopped> {
        let Self { why, modelled, clues, switches, series } = self;
        let put = |&premise: &Premise, solver: &mut Solver| solver.assume(switches.all_but(clues, premise)).verdict();
        series.ask(&why.undecided.clone(), put, |&premise, verdict| {
            let repair = |solution, is_unique| Repair { premise, answer: modelled.answer(&solution), is_unique };
            match verdict {
                Some(Verdict::Unique(solution)) => why.repairs.push(repair(solution, true)),
                Some(Verdict::Multiple(solution, _)) => why.repairs.push(repair(solution, false)),
                Some(Verdict::None) => {}
                Some(Verdict::Unknown(..)) | None => return Continue(()),
            }
            why.undecided.retain(|&other| other != premise);
            Continue(())
        })
    }

    /// Drops each of the `doubtful` clues that the clash can do without. Ends at the first that stays in doubt.
    fn make_minimal(&mut self, doubtful: Vec<Premise>) -> Result<(), Stopped> {
        let Self { why, clues, switches, series, .. } = self;
        let mut doubtful = left_out(&doubtful, &Vec::from_iter(why.repairs.iter().map(|repair| repair.premise)));
        let mut is_stuck = false;
        while !doubtful.is_empty() && !is_stuck {
            let (clash, unused) = (why.clash.clone(), left_out(clues, &why.clash));
            let put = |&premise: &Premise, solver: &mut Solver| {
                solver.assume(switches.all_but(&clash, premise).chain(switches.off(unused.iter().copied()))).first()
            };
            series.ask(&doubtful.clone(), put, |&premise, outcome| {
                doubtful.remove(0);
                match outcome {
                    Some(Outcome::Found(_)) => return Continue(()),
                    Some(Outcome::None) => {
                        why.clash.retain(|&other| other != premise);
                        why.undecided.retain(|&other| other != premise);
                    }
                    Some(Outcome::Unknown(_)) | None => is_stuck = true,
                }
                Break(())
            })?;
        }
        why.is_minimal = !is_stuck;
        Ok(())
    }
}

/// Few of the rules that are enough for the clash.
fn rules_for(
    Contradiction { clash, rules, .. }: &Contradiction,
    clues: &[Premise],
    modelled: &Modelled,
    budget: &Budget,
) -> Result<Vec<Premise>, Stopped> {
    let relaxed = modelled.model.relaxed();
    let mut prover = Prover::new(modelled, &relaxed, budget);
    let switches = prover.switches;
    let always: Vec<Atom> = switches.off(left_out(clues, clash)).chain(switches.on(clash)).collect();
    Ok(match prover.test(&always, rules, NODES_PER_RULE)? {
        Test::Refuted(used) if used.len() > MAX_RULES_TRIMMED => used,
        Test::Refuted(used) => {
            let always: Vec<Atom> = switches.off(left_out(rules, &used)).chain(always).collect();
            prover.shrink(&always, used, Allowance::of(NODES_PER_RULE))?.0
        }
        _ => rules.clone(),
    })
}
