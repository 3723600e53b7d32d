//! A puzzle together with its model.

use std::sync::Arc;

use csp_core::Rule;
use csp_core::prelude::*;

use crate::marks::Mark;
use crate::{Marks, Notation, Puzzle};

/// A puzzle, its model and its cells. It serves any number of instances, whose givens it takes as arguments.
#[derive(Clone)]
pub struct Modelled {
    /// The puzzle.
    pub puzzle: Arc<dyn Puzzle>,
    /// Its rules and clues, with the cells marked as the answer.
    pub model: Model,
    /// The variables of an answer, in the order it is written.
    pub cells: Vec<IntVar>,
}

impl Modelled {
    /// Builds the model of `puzzle`.
    pub fn new(puzzle: Arc<dyn Puzzle>) -> Self {
        let mut model = Model::new();
        let cells = puzzle.model(&mut model);
        model.answer(&cells);
        Self { puzzle, model, cells }
    }

    /// A solver for the instance with these givens.
    pub fn solver(&self, givens: &[u8]) -> Solver<'_> {
        let mut solver = self.model.solver();
        solver.assume(self.assumptions(givens));
        solver
    }

    /// Each given's cell and value.
    pub fn given_values(&self, givens: &[u8]) -> impl Iterator<Item = (usize, i64)> {
        let given = givens.iter().take(self.cells.len()).enumerate().filter(|&(_, &code)| code != 0);
        given.map(|(cell, &code)| (cell, self.smallest(cell) + i64::from(code) - 1))
    }

    /// The givens as atoms.
    pub fn assumptions(&self, givens: &[u8]) -> Vec<Atom> {
        self.given_values(givens).map(|(cell, value)| self.cells[cell].eq(value)).collect()
    }

    /// The smallest value of a cell, which a given writes as 1.
    pub fn smallest(&self, cell: usize) -> i64 {
        self.model.domain(self.cells[cell]).min()
    }

    /// Whether any value of any cell can be written as a given.
    pub fn has_byte_cells(&self) -> bool {
        self.cells.iter().map(|&cell| self.model.domain(cell)).all(|domain| domain.max() - domain.min() < 255)
    }

    /// An answer written as givens.
    pub(crate) fn as_givens(&self, answer: &[i64]) -> Vec<u8> {
        answer.iter().enumerate().map(|(cell, value)| (value - self.smallest(cell) + 1) as u8).collect()
    }

    /// The value of each cell in a solution.
    pub fn answer(&self, solution: &Solution) -> Vec<i64> {
        solution.values(&self.cells)
    }

    /// Whether the values of an answer are written with nothing between them.
    pub fn joins_values(&self) -> bool {
        let is_digit = |domain: Domain| domain.min() >= 0 && domain.max() <= 9;
        self.puzzle.notation() == Notation::Digits && self.cells.iter().all(|&cell| is_digit(self.model.domain(cell)))
    }

    /// The marks of the bare puzzle, or of an answer to it.
    pub fn marks(&self, givens: &[u8], answer: Option<&[i64]>) -> Marks {
        self.marks_from(givens, |cell| answer.map_or(Mark::Blank, |answer| Mark::Value(answer[cell])))
    }

    /// The marks of a puzzle that is partly solved. A cell with one candidate shows it as its value.
    pub fn pencil_marks(&self, givens: &[u8], mut candidates: impl FnMut(usize) -> Vec<i64>) -> Marks {
        self.marks_from(givens, |cell| match candidates(cell) {
            values if values.len() == 1 => Mark::Value(values[0]),
            values => Mark::Open(values, self.smallest(cell)..=self.model.domain(self.cells[cell]).max()),
        })
    }

    fn marks_from(&self, givens: &[u8], mark: impl FnMut(usize) -> Mark) -> Marks {
        let mut marks: Vec<Mark> = (0..self.cells.len()).map(mark).collect();
        for (cell, value) in self.given_values(givens) {
            marks[cell] = Mark::Given(value);
        }
        Marks(marks)
    }

    /// Names two givens that are equal and must differ, if there are any. This takes no search.
    pub fn clash(&self, givens: &[u8]) -> Option<String> {
        let mut given_by_variable = vec![None; self.model.variables().len() + 1];
        for (cell, value) in self.given_values(givens) {
            given_by_variable[self.cells[cell].index()] = Some((cell, value));
        }
        self.model.rules().iter().filter(|posted| posted.condition.is_none()).find_map(|posted| {
            let Rule::AllDifferent(members) = &posted.rule else { return None };
            let given =
                |&member: &IntVar| given_by_variable[member.index()].filter(|given| self.cells[given.0] == member);
            let (first, second, value) = members.iter().enumerate().find_map(|(position, member)| {
                let (first, value) = given(member)?;
                let (second, _) = members[position + 1..].iter().filter_map(given).find(|other| other.1 == value)?;
                Some((first, second, value))
            })?;
            let place = posted.clue.map(|clue| format!(" in {}", self.model.clue_name(clue))).unwrap_or_default();
            let [first_name, second_name] = [first, second].map(|cell| self.puzzle.cell_name(cell));
            Some(format!("{first_name} and {second_name} are both {}{place}", self.puzzle.value_name(first, value)))
        })
    }
}
