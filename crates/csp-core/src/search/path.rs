//! The branches from the root to the current node.
//!
//! The steps below the *floor* record which solutions have been given: all those to their left. Restarts and jumps
//! back leave them in place, and they are taken again if the engine has undone them. So each solution comes once,
//! and none needs a clause.

use super::brancher::Cursor;
use crate::engine::{ASSUMPTION_LEVEL, Engine};
use crate::model::{Atom, Model, Test};

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub atom: Atom,
    /// Whether the negation of `atom` has been dealt with.
    pub is_flipped: bool,
    cursor: Cursor,
}

/// The state of limited discrepancy search, which applies above the floor.
#[derive(Clone, Copy, Default)]
struct Discrepancies {
    allowed: usize,
    was_cut: bool,
}

pub(super) struct Path {
    steps: Vec<Step>,
    floor: usize,
    discrepancies: Option<Discrepancies>,
}

impl Path {
    pub fn new(limits_discrepancies: bool) -> Self {
        Self { steps: Vec::new(), floor: 0, discrepancies: limits_discrepancies.then(Discrepancies::default) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub fn step(&self, depth: usize) -> Step {
        self.steps[depth]
    }

    /// Where the search for an unfixed variable can go on from.
    #[inline]
    pub fn cursor(&self) -> Cursor {
        self.steps.last().map(|step| step.cursor).unwrap_or_default()
    }

    #[inline]
    pub fn push(&mut self, atom: Atom, cursor: Cursor) {
        self.steps.push(Step { atom, is_flipped: false, cursor });
    }

    /// Drops the steps from `depth` on, but none below the floor.
    pub fn retreat(&mut self, depth: usize) {
        self.steps.truncate(depth.max(self.floor));
    }

    /// Drops the steps from `depth` on and returns true, unless that is below the floor.
    pub fn abandon(&mut self, depth: usize) -> bool {
        self.retreat(depth);
        depth >= self.floor
    }

    /// Drops all steps above the floor, and returns the depth that is left.
    pub fn restart(&mut self) -> usize {
        self.retreat(0);
        self.floor
    }

    /// Moves on from the finished node at `depth`. Returns the depth to go on from, or `None` at the end of the tree.
    #[inline]
    pub fn flip(&mut self, depth: usize) -> Option<usize> {
        self.steps.truncate(depth);
        if self.discrepancies.is_some() && self.skip_discrepancies() {
            return Some(self.floor);
        }
        let mut step = std::iter::from_fn(|| self.steps.pop()).find(|step| !step.is_flipped)?;
        (step.atom, step.is_flipped) = (!step.atom, true);
        // A bound that rises value by value keeps one step, so the path does not grow with a huge domain.
        let is_same_bound = |atom: Atom| atom.side == step.atom.side && atom.test() == Test::AtLeast;
        if is_same_bound(step.atom) && self.discrepancies.is_none() {
            let is_kept_together = self.steps.len() != self.floor;
            self.steps.pop_if(|before| before.is_flipped && is_same_bound(before.atom) && is_kept_together);
        }
        self.steps.push(step);
        self.floor = self.floor.min(self.steps.len());
        Some(self.steps.len() - 1)
    }

    /// Drops the steps that may not be flipped in this round. Returns true if it is time for another round.
    fn skip_discrepancies(&mut self) -> bool {
        let Some(Discrepancies { allowed, was_cut }) = &mut self.discrepancies else { return false };
        *was_cut &= self.steps.len() > self.floor;
        let mut used = self.steps.iter().skip(self.floor).filter(|step| step.is_flipped).count();
        while let Some(step) = self.steps.last().filter(|_| self.steps.len() > self.floor) {
            match step.is_flipped {
                true => used -= 1,
                false if used < *allowed => return false,
                false => *was_cut = true,
            }
            self.steps.pop();
        }
        *allowed += usize::from(*was_cut);
        std::mem::take(was_cut)
    }

    /// At a solution, makes the path one that leads to its answer alone, and puts the floor on top of it.
    pub fn pin_solution(&mut self, engine: &mut Engine, model: &Model) {
        if let Some(discrepancies) = &mut self.discrepancies {
            // Their other branches were searched only in part.
            self.steps[self.floor..].iter_mut().for_each(|step| step.is_flipped = false);
            *discrepancies = Discrepancies::default();
        }
        // Flipping a step on a helper variable could give the same answer again.
        let is_on_helper = |step: &Step| !step.is_flipped && !model.is_answer(step.atom.var());
        if let Some(kept) = self.steps[self.floor..].iter().position(is_on_helper) {
            self.steps.truncate(self.floor + kept);
            let answer: Vec<Atom> = model.answer_variables().map(|x| x.eq(engine.domains().min(x))).collect();
            engine.backtrack(self.steps.len() + ASSUMPTION_LEVEL);
            let cursor = self.cursor();
            for atom in answer.into_iter().filter(|&atom| !engine.domains().is_true(atom)) {
                self.push(super::brancher::as_bound(engine.domains(), atom), cursor);
            }
        }
        self.floor = self.steps.len();
    }
}
