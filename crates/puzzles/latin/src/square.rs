//! What the kinds of this crate share: the square, its size and its givens.

use std::ops::RangeInclusive;

use csp_formats::{Digits, write_cells};
use csp_kit::prelude::*;

/// The side of the largest grid.
pub const MAX_SIZE: usize = 32;
pub(crate) const SIZES: RangeInclusive<usize> = 2..=MAX_SIZE;
pub(crate) const SIZE: Setting = Setting::value("size", "N", "The number of cells along a side");

/// A new grid in which each row and column holds each number from 1 to `size`.
pub(crate) fn latin_square(model: &mut Model, size: usize) -> Grid<IntVar> {
    let cells = model.grid(size, size, 1..=size as i64);
    for (name, line) in named_lines(&cells) {
        model.rule(name, all_different(line));
    }
    cells
}

/// Writes givens for a game id.
pub(crate) fn write_givens(givens: &[u8], size: usize) -> String {
    let given = |cell| givens.get(cell).filter(|&&given| given != 0).map(|&given| i64::from(given));
    write_cells(&(0..size * size).map(given).collect::<Vec<_>>(), Digits::Decimal)
}

/// Writes givens as the last part of a game id, which is left out if there are none.
pub(crate) fn write_optional_givens(givens: &[u8], size: usize) -> String {
    if givens.iter().all(|&given| given == 0) { String::new() } else { format!(",{}", write_givens(givens, size)) }
}

/// The clues for which `keep` is true.
pub(crate) fn kept<T: Clone>(clues: &[T], keep: &[bool]) -> Vec<T> {
    clues.iter().zip(keep).filter(|&(_, &keep)| keep).map(|(clue, _)| clue.clone()).collect()
}
