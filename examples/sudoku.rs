//! Sudoku: `cargo run --example sudoku`

use csp_core::prelude::*;

const PUZZLE: &str = "6.4..1..8...8...2.8.....61..6....8...9........5..3..97....2....7.9.....2.2.97.36.";

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    let cells = model.grid(9, 9, 1..=9);
    for house in cells.rows().chain(cells.columns()).chain(cells.boxes(3, 3)) {
        model.post(all_different(house));
    }
    for (&cell, character) in cells.cells().iter().zip(PUZZLE.chars()) {
        if let Some(given) = character.to_digit(10) {
            model.post(cell.eq(i64::from(given)));
        }
    }

    match model.solver().verdict()? {
        Verdict::Unique(solution) => println!("{}\nThis is the only answer.", solution.grid(&cells)),
        Verdict::Multiple(one, other) => println!("Two answers:\n{}\n{}", one.grid(&cells), other.grid(&cells)),
        Verdict::None => println!("There is no answer."),
        Verdict::Unknown(limit, _) => println!("Stopped by {limit}."),
    }
    Ok(())
}
