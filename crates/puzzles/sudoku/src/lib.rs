//! Sudoku from 4x4 to 25x25, with rectangular boxes, jigsaw regions or diagonals.
//!
//! ```
//! use csp_kit::prelude::*;
//!
//! let instance = &csp_sudoku::KIND.read_all("1... ..1. .2.. ...3", &Options::default())?[0];
//! let modelled = instance.modelled();
//! let Verdict::Unique(solution) = modelled.solver(&instance.givens).verdict()? else { panic!() };
//! assert_eq!(modelled.answer(&solution)[..4], [1, 4, 3, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod rules;
mod variant;

use std::sync::Arc;

use csp_kit::prelude::*;

pub use rules::{MAX_SIZE, MIN_SIZE, ShapeError, Sudoku};
use variant::Variant;

/// The kind `sudoku`.
pub const KIND: Kind = Kind::with_reader("sudoku", "each number once in each row, column and box", |options| {
    Ok(Box::new(read::SudokuReader::new(Variant::new(options)?)))
})
.settings(variant::SETTINGS)
.generated_from(|options| Ok(Arc::new(Variant::new(options)?.blank()?)));
