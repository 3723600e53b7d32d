//! Checks cells against a grid's size, and reports them under a shape that a whole list shares.

use std::sync::Arc;

use csp_kit::Puzzle;
use csp_kit::read::{Found, ReadError};

use super::cells::{self, Cell};
use crate::variant::Variant;
use crate::{MIN_SIZE, Sudoku};

pub(super) struct Grids {
    pub variant: Variant,
    /// The size and shape of the last grid.
    pub last: Option<(usize, Arc<dyn Puzzle>)>,
    /// The shape of the last grid that brought its own.
    own: Option<Arc<Sudoku>>,
}

impl Grids {
    pub fn new(variant: Variant) -> Self {
        Self { variant, last: None, own: None }
    }

    /// Reports a grid that brings its own shape.
    pub fn report_shaped(&mut self, shape: Sudoku, givens: &[u8], line: u64, found: &mut Found) {
        let shape = self.own.take().filter(|own| **own == shape).unwrap_or_else(|| Arc::new(shape));
        found.shared(line, &(self.own.insert(shape).clone() as Arc<dyn Puzzle>), givens);
    }

    /// Reports a grid. `lines` has the line that holds it, or the line of each row.
    pub fn report(&mut self, cells: &[Cell], lines: &[u64], found: &mut Found) {
        match self.shape(cells, lines) {
            Ok(shape) => found.shared(lines[0], shape, &givens(cells)),
            Err(error) => found.invalid(error),
        }
    }

    /// Reports a jigsaw puzzle from a line that has it and then its map.
    pub fn report_with_map(&mut self, text: &str, line: u64, found: &mut Found) {
        let mut words = cells::words(text).map(|word| word.1).filter(|word| word.len() >= MIN_SIZE * MIN_SIZE);
        let mut read = || {
            let (puzzle, map) =
                words.next().zip(words.next()).ok_or("expected a puzzle and then its map of regions")?;
            let (cells, shape) = (cells::spelled(puzzle), self.variant.mapped(map).map_err(|error| error.to_string())?);
            if cells.len() != shape.size().pow(2) {
                return Err(format!("{} cells, but the map has {}", cells.len(), shape.size().pow(2)));
            }
            cells::fault(&cells, shape.size()).map_or(Ok(()), |fault| Err(fault.1))?;
            Ok((shape, givens(&cells)))
        };
        match read() {
            Ok((shape, givens)) => self.report_shaped(shape, &givens, line, found),
            Err(cause) => found.invalid(ReadError::new(line, cause)),
        }
    }

    fn shape(&mut self, cells: &[Cell], lines: &[u64]) -> Result<&Arc<dyn Puzzle>, ReadError> {
        let fixed = self.variant.size();
        let Some(size) = cells::side_of(cells.len()).filter(|&size| fixed.is_none_or(|fixed| fixed == size)) else {
            let nearest = [4, 6, 9, 12, 16, 25].into_iter().min_by_key(|size| cells.len().abs_diff(size * size));
            let last = self.last.as_ref().map(|last| last.0).filter(|size| cells.len() <= 2 * size * size);
            let size = fixed.or(last).or(nearest).unwrap_or(9);
            let cause = format!("{} cells, but a {size}x{size} grid has {}", cells.len(), size * size);
            return Err(ReadError::new(lines[0], cause));
        };
        if let Some((position, cause)) = cells::fault(cells, size) {
            return Err(ReadError::new(lines[position * lines.len() / cells.len()], cause));
        }
        let shape = match self.last.take_if(|last| last.0 == size) {
            Some((_, shape)) => shape,
            None => Arc::new(self.variant.shape(size).map_err(|error| ReadError::new(lines[0], error.to_string()))?),
        };
        Ok(&self.last.insert((size, shape)).1)
    }
}

fn givens(cells: &[Cell]) -> Vec<u8> {
    cells.iter().map(|cell| cell.value()).collect()
}
