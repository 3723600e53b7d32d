//! Lets the lanes engine search ahead of the trail engine, as one of the pilot's modes.
//!
//! The lanes only advise. A solution of theirs is a way for the trail engine to try, and once they have seen all, it is
//! confined to those. So they may leave out implied rules, and each answer still comes once.

use std::collections::BTreeSet;

use super::Search;
use super::pilot::FEW_SOLUTIONS;
use crate::lanes::{Encoding, InstructionSet, Scout, WORK_PER_STEP};
use crate::model::Atom;

/// A scout stands down after this many solutions, or this many values in them. Going through them again is quadratic.
const MAX_SOLUTIONS: usize = 4096;
const MAX_VALUES: usize = 1 << 20;

/// The trail engine tries the first few answers at once, for this long. Later ones wait for its own turns.
const STEPS_TO_TRY: u64 = 50_000;

/// The last nodes of a limit are left to learning, which gets more out of each.
const MIN_NODES_LEFT: u64 = 1_000_000;

pub(super) struct Scouting {
    encoding: Encoding,
    scout: Scout,
    /// What the solutions so far say of the answer variables, and how many there were.
    answers: BTreeSet<Vec<Atom>>,
    solutions: usize,
    /// Solutions that the trail engine is to try at once.
    untried: Vec<Vec<Atom>>,
    steps_left: f64,
}

impl Scouting {
    /// The work that the scout has yet to do, in steps of the trail engine.
    pub fn estimate_steps_left(&mut self) -> f64 {
        let left = self.scout.work_left() / WORK_PER_STEP as f64;
        // Runs that are given up went astray, and the best of them says most about the run to come.
        self.steps_left = left.min(self.steps_left * if self.scout.has_settled() { 2.0 } else { 1.0 });
        self.steps_left
    }
}

impl Search<'_> {
    /// The lanes cannot show their nodes to an observer.
    pub(super) fn may_scout(&self) -> bool {
        self.brief.strategy.is_automatic()
            && self.brief.observer.is_none()
            && self.cost.is_none()
            && self.has_nodes_to_spare()
    }

    fn has_nodes_to_spare(&self) -> bool {
        self.nodes_left() > MIN_NODES_LEFT
    }

    /// `None` if the lanes cannot take what is open at the root.
    pub(super) fn begin_scouting(&mut self) -> Option<Scouting> {
        let encoding = Encoding::relaxation(self.brief.model, self.engine.domains())?;
        let scout = Scout::new(&encoding.problem, InstructionSet::preferred())?;
        let (answers, untried) = Default::default();
        Some(Scouting { encoding, scout, answers, solutions: 0, untried, steps_left: f64::INFINITY })
    }

    /// Scouts from the root, until `turn_end` or a solution to try. Returns whether there is more to do.
    pub(super) fn scout(&mut self, scouting: &mut Scouting, turn_end: u64) -> bool {
        let Scouting { encoding, scout, answers, solutions, untried, .. } = scouting;
        let model = self.brief.model;
        while self.clock() < turn_end
            && untried.is_empty()
            && self.has_nodes_to_spare()
            && !self.is_out_of_work()
            && self.alarm.check().is_ok()
        {
            let goes_on = scout.round(|literals| {
                let atoms: Vec<Atom> = literals.into_iter().map(|literal| encoding.atom(literal)).collect();
                if answers.insert(atoms.iter().copied().filter(|atom| model.is_answer(atom.var())).collect()) {
                    if answers.len() as u64 <= FEW_SOLUTIONS {
                        untried.push(atoms)
                    } else {
                        self.brancher.try_first(atoms)
                    }
                }
                *solutions += 1;
            });
            let effort = scout.take_effort();
            effort.record_in(self.statistics);
            self.scouted_steps += effort.work / WORK_PER_STEP;
            if !goes_on {
                self.confine_to(answers);
                return false;
            }
        }
        if let Some(solution) = untried.pop() {
            self.brancher.try_first(solution);
            self.turn_end = self.clock() + STEPS_TO_TRY;
        }
        let values = answers.len() * answers.first().map_or(0, Vec::len);
        *solutions <= MAX_SOLUTIONS && values <= MAX_VALUES && self.has_nodes_to_spare()
    }

    /// Rules out all but these answers.
    fn confine_to(&mut self, answers: &BTreeSet<Vec<Atom>>) {
        self.is_confined = true;
        let chosen: Vec<Atom> = answers.iter().map(|_| self.engine.add_variable(0, 1).ge(1)).collect();
        for (&chosen, atoms) in chosen.iter().zip(answers) {
            atoms.iter().for_each(|&atom| self.engine.forbid(&[chosen, !atom]));
        }
        self.engine.forbid(&chosen.iter().map(|&chosen| !chosen).collect::<Vec<_>>());
    }
}
