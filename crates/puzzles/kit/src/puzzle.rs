//! The trait that every kind of puzzle implements.

use std::sync::Arc;

use csp_core::prelude::*;

use crate::draw::{Board, Drawing};
use crate::{Marks, Modelled};

/// The rules and clues of a puzzle: everything but its givens.
///
/// Givens are kept apart, in an [`Instance`], so that a list of Sudokus is one `Puzzle` and one compiled model.
/// Only [`model`](Self::model) is required; a grid of numbers also wants [`columns`](Self::columns).
pub trait Puzzle: Send + Sync {
    /// States the puzzle, and returns its *cells*: the variables that make up an answer, in the order it is written.
    ///
    /// Explanations speak of what is posted under a name, with [`Model::rule`] or [`Model::clue`].
    /// A model with an objective is solved to optimality.
    fn model(&self, model: &mut Model) -> Vec<IntVar>;

    /// If the cells fill a grid row by row, its width.
    fn columns(&self) -> Option<usize> {
        None
    }

    /// A picture of the puzzle, with what is known of each cell: nothing, its candidates or its value.
    fn draw(&self, marks: &Marks) -> Drawing {
        match self.columns() {
            Some(columns) => Board::numbers(marks.len() / columns.max(1), columns, marks).into(),
            None => Drawing::Text(marks.to_string()),
        }
    }

    /// What messages call the cell at this position.
    fn cell_name(&self, cell: usize) -> String {
        match self.columns() {
            Some(columns) => format!("r{}c{}", cell / columns + 1, cell % columns + 1),
            None => format!("cell {}", cell + 1),
        }
    }

    /// What messages call a value of a cell, to follow "r1c2 is": "5", "filled" or "a star".
    fn value_name(&self, _cell: usize, value: i64) -> String {
        value.to_string()
    }

    /// How an answer is written on one line.
    fn notation(&self) -> Notation {
        Notation::Digits
    }

    /// Whether solving goes on to look for a second answer.
    fn should_be_unique(&self) -> bool {
        true
    }
}

/// Each row of a grid and then each column, with its name: "row 1", "row 2" and so on.
pub fn named_lines<T: Clone>(grid: &Grid<T>) -> impl Iterator<Item = (String, Vec<T>)> {
    let rows = grid.rows().zip(1..).map(|(row, number)| (format!("row {number}"), row));
    rows.chain(grid.columns().zip(1..).map(|(column, number)| (format!("column {number}"), column)))
}

/// How the values of an answer are written on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Joined if every cell ranges over single digits, and otherwise with spaces between.
    Digits,
    /// Always with spaces between.
    Spaced,
}

/// One puzzle to solve.
#[derive(Clone)]
pub struct Instance {
    /// Its rules and clues.
    pub puzzle: Arc<dyn Puzzle>,
    /// Empty, or a byte for each cell: 0 for a blank, else the value, counting the cell's smallest as 1.
    pub givens: Vec<u8>,
}

impl Instance {
    /// A puzzle with no givens.
    pub fn new(puzzle: impl Puzzle + 'static) -> Self {
        Self::with_givens(puzzle, Vec::new())
    }

    /// A puzzle with some cells filled in; see [`givens`](Self::givens).
    pub fn with_givens(puzzle: impl Puzzle + 'static, givens: Vec<u8>) -> Self {
        Self { puzzle: Arc::new(puzzle), givens }
    }

    /// Builds the puzzle's model, which leaves out the givens; see [`Modelled::solver`].
    pub fn modelled(&self) -> Modelled {
        Modelled::new(self.puzzle.clone())
    }
}
