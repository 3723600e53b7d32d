//! Sudoku in which both diagonals also hold every digit, solved as a batch: one model for any number of puzzles.

use csp_core::prelude::*;
use csp_core::{BatchResults, Goal};

/// A puzzle, and the same with one given fewer.
const PUZZLES: [&str; 2] = [
    "...2.......3.4.........7....4.5.....9..........7.8........7...5.6.8..34.2.93.....",
    "...........3.4.........7....4.5.....9..........7.8........7...5.6.8..34.2.93.....",
];

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    let cells = model.grid(9, 9, 1..=9);
    for house in cells.rows().chain(cells.columns()).chain(cells.boxes(3, 3)).chain(cells.diagonals()) {
        model.post(all_different(house));
    }

    // One byte a cell, and 0 for a blank.
    let givens: Vec<u8> = PUZZLES.concat().chars().map(|cell| cell.to_digit(10).unwrap_or(0) as u8).collect();
    let mut results = BatchResults::default();
    model.solver().solve_batch(cells.cells(), &givens, Goal::Verdict, &mut results)?;
    for (status, answer) in results.iter() {
        let digits: String = answer.unwrap_or_default().iter().map(u8::to_string).collect();
        println!("{digits} {status:?}");
    }
    Ok(())
}
