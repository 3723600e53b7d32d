//! What is known of each cell, for drawing.

use std::fmt;
use std::ops::RangeInclusive;

use crate::draw::Candidate;

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Blank,
    Given(i64),
    Value(i64),
    /// The values left, out of the range that the cell started with.
    Open(Vec<i64>, RangeInclusive<i64>),
}

/// What is known of each cell: nothing, its candidates or its value. Made by [`Modelled`](crate::Modelled).
#[derive(Clone, Debug)]
pub struct Marks(pub(crate) Vec<Mark>);

impl Marks {
    /// The number of cells.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the puzzle has no cells.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cell's value, given or found.
    pub fn value(&self, cell: usize) -> Option<i64> {
        match self.0[cell] {
            Mark::Given(value) | Mark::Value(value) => Some(value),
            Mark::Blank | Mark::Open(..) => None,
        }
    }

    /// Whether the cell's value is a given.
    pub fn is_given(&self, cell: usize) -> bool {
        matches!(self.0[cell], Mark::Given(_))
    }

    /// The values that an unsettled cell may still take. Empty unless the picture is to show candidates.
    pub fn candidates(&self, cell: usize) -> &[i64] {
        match &self.0[cell] {
            Mark::Open(values, _) => values,
            _ => &[],
        }
    }

    /// The cell's candidates as small numbers, each in its own place in a square.
    pub fn pencil(&self, cell: usize) -> Vec<Candidate> {
        let Mark::Open(values, range) = &self.0[cell] else { return Vec::new() };
        let slot = |value: i64| value.abs_diff(*range.start()) as usize;
        let slots = slot(*range.end()) + 1;
        values
            .iter()
            .map(|&value| Candidate { cell, value, text: value.to_string(), slot: (slot(value), slots) })
            .collect()
    }
}

/// The values with spaces between, and `.` for an unsettled cell.
impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in 0..self.len() {
            f.write_str(if cell == 0 { "" } else { " " })?;
            match self.value(cell) {
                Some(value) => write!(f, "{value}")?,
                None => f.write_str(".")?,
            }
        }
        Ok(())
    }
}
