//! The next steps towards a puzzle's one answer.
//!
//! A fact follows from the premises that refute its opposite. Facts that settle a cell by propagation come first;
//! if there are none, those that strike out a candidate; and if there are none of those, short searches.
//! Failing even that, a cell is read off the answer.

use csp_core::Domains;

use super::premise::{Fact, Premise, Prover};
use crate::budget::Allowance;
use crate::{Budget, Modelled, Stopped};

/// At one point, this many proofs are looked for. Those that propagation comes to later are seldom the shortest.
const PROOFS_FOUND: usize = 200;
/// If even the best cites more than this, proofs are sought again with the opposite supposed from the start, which often
/// fails sooner. That propagates the whole puzzle each time, so their number is the second figure over its cells.
const PLAIN_WEIGHT: usize = 16;
const RETRIES_BY_CELLS: usize = 5000;
/// Of those, at most this many of the shortest are trimmed and compared. Trimming is the slow part.
const PROOFS_TRIMMED: usize = 16;
/// It seldom divides a proof's effort by more than this, so proofs that are longer than that against the best are dropped.
const MOST_TRIMMED: usize = 2;
/// When propagation finds nothing: how many goals get a search in each round, and of how many nodes.
const ROUNDS: [(usize, u64); 3] = [(40, 16), (4, 64), (1, 256)];
/// A round ends once it has this many proofs.
const PROOFS_BY_CASES: usize = 4;

/// How a deduction follows from its premises. Later variants are harder to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reasoning {
    /// By applying them one at a time.
    Direct,
    /// By supposing the opposite, and applying them until one is broken.
    Supposition,
    /// By supposing the opposite, and going through cases.
    Cases,
    /// By solving the whole puzzle, as no shorter way was found. The premises are all that is known.
    Search,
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
    /// How much it cites. Reading a rule or a clue is more work than reading a cell.
    fn weight(&self) -> usize {
        self.premises.iter().map(|premise| if matches!(premise, Premise::Named(_)) { 3 } else { 1 }).sum()
    }

    /// How hard it is to see.
    fn effort(&self) -> usize {
        self.weight() * (2 + self.reasoning as usize)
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
        // What was found earlier still holds. If it is plain, and as simple as the last step, it will do.
        waiting.retain(|deduction| deduction.fact.holds && position.is_open[deduction.fact.cell]);
        let will_do =
            |(next, last): (&Deduction, &Deduction)| next.weight() <= PLAIN_WEIGHT && next.effort() <= last.effort();
        if !waiting.last().zip(taken.last()).is_some_and(will_do) {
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
        let found = self.by_propagation(&settling)?;
        if !found.is_empty() {
            return Ok(found);
        }

        let (cells, atoms) = (&self.prover.modelled.cells, Vec::from_iter(self.prover.switches.on(&self.known)));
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
        let goals = [striking.unwrap_or_default(), settling.clone()].concat();
        let found = self.by_propagation(&goals)?;
        if !found.is_empty() {
            return Ok(found);
        } else if let Some(proof) = self.by_cases(goals)? {
            return Ok(vec![proof]);
        }
        let whole = |fact| Deduction { fact, premises: self.known.clone(), reasoning: Reasoning::Search };
        let most_helpful = by_impact(&mut self.prover, &self.known, settling, true)?.into_iter().take(1);
        Ok(most_helpful.map(whole).collect())
    }

    /// The shortest proofs of those `goals` that have one without a search.
    fn by_propagation(&mut self, goals: &[Fact]) -> Result<Vec<Deduction>, Stopped> {
        let derived = self.prover.derive(goals, &self.known, PROOFS_FOUND)?.into_iter();
        let reasoning = Reasoning::Supposition;
        let mut proofs: Vec<_> = derived.map(|(fact, premises)| Deduction { fact, premises, reasoning }).collect();
        proofs.sort_by_key(Deduction::effort);
        if proofs.first().is_some_and(|best| best.weight() > PLAIN_WEIGHT) {
            for proof in proofs.iter_mut().take(RETRIES_BY_CELLS / self.answer.len()) {
                let opposite = !proof.fact.atom(self.prover.modelled);
                let other = self.prover.test(&[opposite], &self.known, 0)?.refuted();
                if let Some(other) = other.filter(|other| other.len() < proof.premises.len()) {
                    proof.premises = other;
                }
            }
            proofs.sort_by_key(Deduction::effort);
        }
        let mut trimmed: Vec<Deduction> = Vec::new();
        for proof in proofs.into_iter().take(PROOFS_TRIMMED) {
            if trimmed.iter().any(|best| MOST_TRIMMED * best.weight() < proof.weight()) {
                break;
            }
            trimmed.push(self.trim(proof, 0)?);
        }
        Ok(trimmed)
    }

    /// A proof of one of the `goals`. Those whose opposite narrows the puzzle most are the likeliest to have a short one.
    fn by_cases(&mut self, goals: Vec<Fact>) -> Result<Option<Deduction>, Stopped> {
        let (modelled, mut proofs) = (self.prover.modelled, Vec::new());
        let ranked = by_impact(&mut self.prover, &self.known, goals, false)?;
        for (count, nodes) in ROUNDS {
            for &fact in ranked.iter().take(count) {
                let premises = self.prover.test(&[!fact.atom(modelled)], &self.known, nodes)?.refuted();
                proofs.extend(premises.map(|premises| Deduction { fact, premises, reasoning: Reasoning::Cases }));
                if proofs.len() == PROOFS_BY_CASES {
                    break;
                }
            }
            if !proofs.is_empty() {
                break;
            }
        }
        proofs.into_iter().min_by_key(Deduction::effort).map(|proof| self.trim(proof, ROUNDS[0].1)).transpose()
    }

    /// Drops the premises that a proof within `nodes` can do without.
    fn trim(&mut self, Deduction { fact, premises, reasoning }: Deduction, nodes: u64) -> Result<Deduction, Stopped> {
        let goal = fact.atom(self.prover.modelled);
        let (premises, _) = self.prover.shrink(&[!goal], premises, Allowance::of(nodes))?;
        // Clauses that a search has learnt would make a long argument pass for a short one.
        if nodes > 0 {
            self.prover.oracle.solver().forget();
        }
        let atoms = Vec::from_iter(self.prover.switches.on(&premises));
        let is_direct = self.prover.oracle.propagate(atoms, |domains| domains.is_true(goal))? == Some(true);
        Ok(Deduction { fact, premises, reasoning: if is_direct { Reasoning::Direct } else { reasoning } })
    }
}

/// The facts in order of how few values propagation leaves when each is taken to have this `truth`.
fn by_impact(prover: &mut Prover, known: &[Premise], facts: Vec<Fact>, truth: bool) -> Result<Vec<Fact>, Stopped> {
    let (modelled, known, mut ranked) = (prover.modelled, Vec::from_iter(prover.switches.on(known)), Vec::new());
    let values_left = |domains: &Domains| modelled.cells.iter().map(|&x| u128::from(domains.size(x))).sum::<u128>();
    for fact in facts {
        let supposed = if truth { fact.atom(modelled) } else { !fact.atom(modelled) };
        ranked.push((prover.oracle.propagate(known.iter().copied().chain([supposed]), values_left)?, fact));
    }
    ranked.sort_unstable();
    Ok(ranked.into_iter().map(|(_, fact)| fact).collect())
}
