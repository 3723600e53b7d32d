//! Nonograms: each row and column lists the lengths of its runs of filled cells.

mod read;
mod scarcity;

use csp_kit::prelude::*;

use self::scarcity::{Line, share_sparse_lines};

/// The kind `nonogram`.
pub const KIND: Kind =
    Kind::new("nonogram", "a picture from the runs in each row and column", read::LAYOUT, read::parse);

/// The most rows or columns.
pub const MAX_SIDE: usize = 1000;

/// A nonogram. Its cells run row by row, with 1 for filled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nonogram {
    /// The runs of each row, from the left.
    pub rows: Vec<Vec<usize>>,
    /// The runs of each column, from the top.
    pub columns: Vec<Vec<usize>>,
}

/// A clue as it is printed beside its line.
fn printed(lengths: &[usize]) -> Vec<String> {
    if lengths.is_empty() { &[0] } else { lengths }.iter().map(usize::to_string).collect()
}

fn post_lines<'a>(
    model: &mut Model,
    direction: &str,
    lines: impl Iterator<Item = Vec<Atom>>,
    clues: &'a [Vec<usize>],
) -> Vec<Line<'a>> {
    let post = |((cells, lengths), number): ((Vec<Atom>, &'a Vec<usize>), usize)| {
        let name = format!("{direction} {number} ({})", printed(lengths).join(" "));
        Line { clue: model.clue(name, runs(&cells, lengths.iter().copied())), cells, lengths }
    };
    lines.zip(clues).zip(1..).map(post).collect()
}

impl Puzzle for Nonogram {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = model.grid(self.rows.len(), self.columns.len(), 0..=1);
        let filled = cells.map(|&cell| cell.ge(1));
        let rows = post_lines(model, "row", filled.rows(), &self.rows);
        let columns = post_lines(model, "column", filled.columns(), &self.columns);
        share_sparse_lines(model, &rows, &columns);
        share_sparse_lines(model, &columns, &rows);
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.columns.len())
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::new(self.rows.len(), self.columns.len());
        let is_partial = (0..marks.len()).any(|cell| marks.value(cell).is_none());
        for (cell, place) in board.places().enumerate() {
            match marks.value(cell) {
                Some(1) => board[place].fill = Fill::Solid,
                Some(_) if is_partial => board[place].text = "×".into(),
                _ => {}
            }
        }
        for (side, lines) in [(Side::Left, &self.rows), (Side::Top, &self.columns)] {
            lines.iter().enumerate().for_each(|(line, lengths)| board.margin(side, line, printed(lengths)));
        }
        board.into()
    }

    fn value_name(&self, _cell: usize, value: i64) -> String {
        if value == 1 { "filled" } else { "empty" }.into()
    }
}
