//! Checks cells against a grid's size, and reports them under a shape that a whole list shares.

use std::sync::Arc;

use csp_kit::Puzzle;
use csp_kit::read::{Found, ReadError};

use super::cells::{self, Cell};
use crate::variant::Variant;

pub(super) struct Grids {
    pub variant: Variant,
    /// The size and shape of the last grid.
    pub last: Option<(usize, Arc<dyn Puzzle>)>,
}

impl Grids {
    /// Reports a grid. `lines` has the line that holds it, or the line of each row.
    pub fn report(&mut self, cells: &[Cell], lines: &[u64], found: &mut Found) {
        match self.shape(cells, lines) {
            Ok(shape) => found.shared(lines[0], shape, &cells.iter().map(|cell| cell.value()).collect::<Vec<_>>()),
            Err(error) => found.invalid(error),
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
