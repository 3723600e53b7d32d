//! N-Queens: n queens on an n by n board, no two in one row, column or diagonal.
//!
//! ```
//! use csp_kit::prelude::*;
//! use csp_queens::Queens;
//!
//! assert_eq!(Instance::new(Queens(8)).modelled().model.solver().count()?, Count::Exact(92));
//! # Ok::<(), ModelError>(())
//! ```

use csp_kit::draw::Candidate;
use csp_kit::prelude::*;

/// The kind `queens`. A puzzle is the number of queens.
pub const KIND: Kind = Kind::new("queens", "n queens on an n by n board, none attacking another", Layout::LINES, parse);

/// The most queens that are read.
pub const MAX_QUEENS: usize = 10_000_000;
/// The most for a count or a list, which local search cannot serve, so that a queen takes several times the memory.
const MAX_COUNTED: usize = 1_000_000;
/// Symmetry serves only counts, so a board that is far too large to count saves its memory.
const MAX_SYMMETRIC: usize = 1000;
/// Larger boards are shown as a list of columns.
const MAX_DRAWN: usize = 100;

/// The puzzle for this many queens. Its cells are the columns of each row's queen, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queens(pub usize);

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let line = record.first();
    let most = if record.options.exhaustive { MAX_COUNTED } else { MAX_QUEENS };
    Ok(Instance::new(Queens(line.number(line.text, "the number of queens", 1..=most)?)))
}

impl Puzzle for Queens {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let last = self.0 as i64 - 1;
        let queens = model.int_vars(self.0, 0..=last);
        model.rule("the columns", all_different(&queens));
        model.rule("the rising diagonals", all_different(queens.iter().zip(0..).map(|(&queen, row)| queen + row)));
        model.rule("the falling diagonals", all_different(queens.iter().zip(0..).map(|(&queen, row)| queen - row)));

        // A mirror and a transposition generate all eight symmetries of the board.
        if self.0 <= MAX_SYMMETRIC {
            let rows = queens.clone();
            model.symmetry(move |queen, column| (queen, last - column));
            model.symmetry(move |queen, column| (rows[column as usize], (queen.index() - rows[0].index()) as i64));
        }
        queens
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        if self.0 > MAX_DRAWN {
            return Drawing::Text(marks.to_string());
        }
        let mut board = Board::new(self.0, self.0);
        for (row, column) in board.places() {
            let (square, value) = (&mut board[(row, column)], column as i64);
            square.fill = if (row + column) % 2 == 0 { Fill::None } else { Fill::Shade };
            if marks.value(row) == Some(value) {
                square.text = "♛".into();
            } else if marks.candidates(row).contains(&value) {
                square.candidates = vec![Candidate { cell: row, value, text: "○".into(), slot: (0, 1) }];
            }
        }
        board.into()
    }

    fn cell_name(&self, row: usize) -> String {
        format!("the queen of row {}", row + 1)
    }

    fn value_name(&self, _row: usize, column: i64) -> String {
        format!("in column {}", column + 1)
    }

    fn notation(&self) -> Notation {
        Notation::Spaced
    }

    fn should_be_unique(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_the_known_ones() {
        for (n, count) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680]) {
            assert_eq!(Instance::new(Queens(n)).modelled().model.solver().count(), Ok(Count::Exact(count)), "n = {n}");
        }
    }

    #[test]
    fn the_declared_symmetries_take_solutions_to_solutions() {
        let modelled = Instance::new(Queens(7)).modelled();
        let boards: Vec<Vec<i64>> = modelled.solver(&[]).solutions().unwrap().map(|s| modelled.answer(&s)).collect();
        assert_eq!(modelled.model.symmetries().len(), 2);
        for (symmetry, board) in modelled.model.symmetries().iter().flat_map(|s| boards.iter().map(move |b| (s, b))) {
            let mut image = vec![-1; 7];
            for (&queen, &column) in modelled.cells.iter().zip(board) {
                let (queen, column) = symmetry(queen, column);
                image[modelled.cells.iter().position(|&cell| cell == queen).unwrap()] = column;
            }
            assert!(boards.contains(&image) && image != *board);
        }
    }

    #[test]
    fn sizes_out_of_range_are_refused() {
        for text in ["0", "-3", "eight", "8.5", "1000000000000"] {
            let error = KIND.read_all(text, &Options::default()).err().unwrap().to_string();
            assert!(error.contains("from 1 to 10000000"), "{error}");
        }
    }
}
