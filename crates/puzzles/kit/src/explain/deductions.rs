//! The next steps towards a puzzle's one answer.
//!
//! A fact follows from the premises that refute its opposite. Facts that settle a cell by propagation come first;
//! if there are none, those that strike out a candidate; and if there are none of those, ever longer searches.

use super::premise::{Fact, Premise, Prover};
use crate::{Budget, Modelled, Stopped};

/// Of the proofs found at one point, this many of the shortest are trimmed and compared. Trimming is the slow part.
const PROOFS_TRIMMED: usize = 16;
/// The first search that is tried when propagation finds nothing. Each further one is four times as long.
const FIRST_SEARCH: u64 = 16;

/// How a deduction follows from its premises. Later variants are harder to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reasoning {
    /// By applying them one at a time.
    Direct,
    /// By supposing the opposite, and applying them until one is broken.
    Supposition,
    /// By supposing the opposite, and going through cases.
    Cases,
}

/// One step of a solution.
#[derive(Clone, Debug)]
pub struct Deduction {
    /// What is found.
    pub fact: Fact,
    /// The rules, clues, givens and earlier deductions that force it.
    pub premises: Vec<Premise>,
    /// How they do.
    pub reasoning: Reasoning,
}

impl Deduction {
    /// How hard it is to see. Reading a rule or a clue is more work than reading a cell.
    fn effort(&self) -> usize {
        let weight = |premise: &Premise| if matches!(premise, Premise::Named(_)) { 3 } else { 1 };
        self.premises.iter().map(weight).sum::<usize>() * (2 + self.reasoning as usize)
    }
}

pub(super) fn find(
    modelled: &Modelled,
    givens: &[u8],
    answer: &[i64],
    steps: usize,
    budget: &Budget,
) -> Result<Vec<Deduction>, Stopped> {
    let relaxed = modelled.model.relaxed();
    let mut is_open: Vec<bool> = modelled.cells.iter().map(|&cell| modelled.model.domain(cell).size() > 1).collect();
    modelled.given_values(givens).for_each(|(cell, _)| is_open[cell] = false);
    let known = Premise::all(modelled, givens);
    let mut position = Position { prover: Prover::new(modelled, &relaxed, budget), answer, known, is_open };

    let (mut taken, mut waiting): (Vec<Deduction>, Vec<Deduction>) = (Vec::new(), Vec::new());
    while taken.len() < steps && position.is_open.contains(&true) {
        // What was found earlier still holds. If it is as simple as the last step, there is no need to look again.
        waiting.retain(|deduction| deduction.fact.holds && position.is_open[deduction.fact.cell]);
        if waiting.last().zip(taken.last()).is_none_or(|(next, last)| next.effort() > last.effort()) {
            waiting.extend(position.simplest()?);
            waiting.sort_by_key(|deduction| std::cmp::Reverse((deduction.effort(), deduction.fact)));
        }
        let Some(deduction) = waiting.pop() else { break };
        position.learn(deduction.fact);
        taken.push(deduction);
    }
    Ok(taken)
}

struct Position<'a> {
    prover: Prover<'a>,
    answer: &'a [i64],
    known: Vec<Premise>,
    is_open: Vec<bool>,
}

impl Position<'_> {
    fn learn(&mut self, fact: Fact) {
        if fact.holds {
            self.is_open[fact.cell] = false;
            self.known.retain(|premise| !matches!(premise, Premise::Fact(older) if older.cell == fact.cell));
        }
        self.known.push(Premise::Fact(fact));
    }

    /// Some of the simplest deductions that can be made now.
    fn simplest(&mut self) -> Result<Vec<Deduction>, Stopped> {
        let open = self.answer.iter().enumerate().filter(|&(cell, _)| self.is_open[cell]);
        let settling: Vec<Fact> = open.map(|(cell, &value)| Fact { cell, value, holds: true }).collect();
        let found = self.prove(&settling, 0)?;
        if !found.is_empty() {
            return Ok(found);
        }

        let (cells, atoms) = (&self.prover.modelled.cells, self.prover.atoms(&self.known));
        // To strike out one of two values is to settle the cell.
        let model = &self.prover.modelled.model;
        let has_choice = |fact: &&Fact| model.domain(cells[fact.cell]).size() > 2;
        let striking = self.prover.oracle.propagate(atoms, |domains| {
            let wrong = |&right: &Fact| {
                let values = domains.values(cells[right.cell]).filter(move |&value| value != right.value);
                values.map(move |value| Fact { value, holds: false, ..right })
            };
            settling.iter().filter(has_choice).flat_map(wrong).take(super::MAX_CANDIDATES as usize).collect::<Vec<_>>()
        })?;
        let (goals, mut nodes) = ([striking.unwrap_or_default(), settling].concat(), 0);
        loop {
            let found = self.prove(&goals, nodes)?;
            if !found.is_empty() || nodes == u64::MAX {
                return Ok(found);
            }
            nodes = nodes.saturating_mul(4).max(FIRST_SEARCH);
        }
    }

    /// The shortest proofs of those `goals` that have one within `nodes`.
    fn prove(&mut self, goals: &[Fact], nodes: u64) -> Result<Vec<Deduction>, Stopped> {
        let (modelled, mut proofs) = (self.prover.modelled, Vec::new());
        let (reasoning, trimmed) =
            if nodes == 0 { (Reasoning::Supposition, PROOFS_TRIMMED) } else { (Reasoning::Cases, 1) };
        for &fact in goals {
            let premises = self.prover.refute(&[!fact.atom(modelled)], &self.known, nodes)?;
            proofs.extend(premises.map(|premises| Deduction { fact, premises, reasoning }));
            if nodes > 0 && proofs.len() == PROOFS_TRIMMED {
                break;
            }
        }
        proofs.sort_by_key(Deduction::effort);
        proofs.truncate(trimmed);
        for proof in &mut proofs {
            let goal = proof.fact.atom(modelled);
            proof.premises = self.prover.shrink(&[!goal], std::mem::take(&mut proof.premises), nodes)?;
            // Clauses that a search has learnt would make a long argument pass for a short one.
            if nodes > 0 {
                self.prover.oracle.amend(|solver| solver).forget();
            }
            let atoms = self.prover.atoms(&proof.premises);
            if self.prover.oracle.propagate(atoms, |domains| domains.is_true(goal))? == Some(true) {
                proof.reasoning = Reasoning::Direct;
            }
        }
        Ok(proofs)
    }
}
