//! The branches from the root to the current node.
//!
//! The steps below the *floor* record which solutions have been given: all those to their left. Restarts and jumps
//! back leave them in place, and they are taken again if the engine has undone them. So each solution comes once,
//! and none needs a clause.

use super::brancher::Cursor;
use crate::engine::{ASSUMPTION_LEVEL, Domains, Engine};
use crate::model::{Atom, Model, Test};

/// The nogoods for a path are quadratic in its depth. This many atoms take about a millisecond.
const MAX_LIFTED_ATOMS: usize = 100_000;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub atom: Atom,
    /// Whether the negation of `atom` has been dealt with.
    pub is_flipped: bool,
    cursor: Cursor,
    /// The part of its variable's values that its first branch keeps, in 65,536ths.
    part: u16,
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
    measures_progress: bool,
}

impl Path {
    pub fn new(limits_discrepancies: bool) -> Self {
        Self {
            steps: Vec::new(),
            floor: 0,
            measures_progress: false,
            discrepancies: limits_discrepancies.then(Discrepancies::default),
        }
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
    pub fn push(&mut self, atom: Atom, cursor: Cursor, domains: &Domains) {
        let part = if self.measures_progress { part_kept(domains, atom) } else { 0 };
        self.steps.push(Step { atom, is_flipped: false, cursor, part });
    }

    /// A path that can tell its [`progress`](Self::progress).
    pub fn measured() -> Self {
        Self { measures_progress: true, ..Self::new(false) }
    }

    /// The part of the tree to the left of this path, if all values were equally hard.
    pub fn progress(&self) -> f64 {
        let (mut done, mut here) = (0.0, 1.0);
        for step in &self.steps {
            let first_part = f64::from(step.part) / 65536.0;
            done += if step.is_flipped { here * first_part } else { 0.0 };
            here *= if step.is_flipped { 1.0 - first_part } else { first_part };
        }
        done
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

    /// Gives nogoods that say what the steps below the floor do, and drops the path. It stays if they would be long.
    pub fn lift_floor(&mut self, mut forbid: impl FnMut(&[Atom])) {
        let steps = &self.steps[..self.floor];
        if steps.iter().filter(|step| step.is_flipped).count() * steps.len() > MAX_LIFTED_ATOMS {
            return;
        }
        let mut nogood = Vec::new();
        for step in steps {
            nogood.push(if step.is_flipped { !step.atom } else { step.atom });
            if step.is_flipped {
                forbid(&nogood);
                nogood.pop();
            }
        }
        self.steps.clear();
        self.floor = 0;
    }

    /// Counts the first open branch as dealt with, and returns the atoms that lead into it. A branch on a helper
    /// variable stays, since both its sides may hold the same answer.
    pub fn give_away(&mut self, model: &Model) -> Option<Vec<Atom>> {
        // Limited discrepancy search comes back to the steps above the floor.
        let end = if self.discrepancies.is_some() { self.floor } else { self.steps.len() };
        let depth = self.steps[..end].iter().position(|step| !step.is_flipped)?;
        let step = Some(&mut self.steps[depth]).filter(|step| model.is_answer(step.atom.var()))?;
        (step.is_flipped, step.part) = (true, !step.part);
        self.floor = self.floor.max(depth + 1);
        Some(self.steps[..depth].iter().map(|step| step.atom).chain([!self.steps[depth].atom]).collect())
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
            if let Some(before) =
                self.steps.pop_if(|before| before.is_flipped && is_same_bound(before.atom) && is_kept_together)
            {
                step.part = before.part + ((u32::from(!before.part) * u32::from(step.part)) >> 16) as u16;
            }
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
                self.push(super::brancher::as_bound(engine.domains(), atom), cursor, engine.domains());
            }
        }
        self.floor = self.steps.len();
    }
}

fn part_kept(domains: &Domains, atom: Atom) -> u16 {
    let (lower, upper) = (domains.lower(atom.side), domains.upper(atom.side));
    let part = match atom.test() {
        Test::AtLeast => (upper - atom.value + 1) as f32 / (upper - lower + 1) as f32,
        Test::Equal => 1.0 / domains.size(atom.var()) as f32,
        Test::NotEqual => 1.0 - 1.0 / domains.size(atom.var()) as f32,
    };
    (part * 65536.0) as u16
}
