//! How much reasoning a puzzle needs.

use csp_core::prelude::*;

use crate::budget::Oracle;
use crate::{Budget, Modelled, Stopped};

/// The weakest reasoning that solves a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    /// There is always a cell with one value left, once all that the filled cells forbid is struck out.
    Easy,
    /// It takes all that follows from one rule or clue at a time, such as the only place in a row for a number.
    Medium,
    /// At some point, several rules or clues must be weighed together.
    Hard,
}

impl Difficulty {
    /// From easy to hard.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// The word for it.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    /// Grades an instance that has exactly one answer.
    pub fn of(modelled: &Modelled, givens: &[u8], budget: &Budget) -> Result<Self, Stopped> {
        Grader::new(modelled, budget).grade(givens)
    }

    /// The propagation that solves a puzzle of this difficulty without search, if any does.
    pub(super) fn level(self) -> Option<Propagation> {
        [Some(Propagation::Forward), Some(Propagation::Full), None][self as usize]
    }
}

/// Whether the oracle's propagation alone settles every cell.
pub(super) fn settles(oracle: &mut Oracle, cells: &[IntVar], assumptions: Vec<Atom>) -> Result<bool, Stopped> {
    Ok(oracle.propagate(assumptions, |domains| cells.iter().all(|&cell| domains.is_fixed(cell)))? == Some(true))
}

/// Grades the instances of one model.
pub(super) struct Grader<'a> {
    modelled: &'a Modelled,
    oracles: Vec<(Difficulty, Oracle<'a>)>,
}

impl<'a> Grader<'a> {
    pub fn new(modelled: &'a Modelled, budget: &'a Budget) -> Self {
        let oracle =
            |grade: Difficulty| Some((grade, budget.oracle(modelled.model.solver().propagation(grade.level()?))));
        Self { modelled, oracles: Difficulty::ALL.into_iter().filter_map(oracle).collect() }
    }

    pub fn grade(&mut self, givens: &[u8]) -> Result<Difficulty, Stopped> {
        for (grade, oracle) in &mut self.oracles {
            if settles(oracle, &self.modelled.cells, self.modelled.assumptions(givens))? {
                return Ok(*grade);
            }
        }
        Ok(Difficulty::Hard)
    }
}
