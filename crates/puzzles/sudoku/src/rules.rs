//! The rules of Sudoku, as a model and a picture.

use csp_kit::prelude::*;

/// The side of the smallest grid.
pub const MIN_SIZE: usize = 4;
/// The side of the largest grid.
pub const MAX_SIZE: usize = 25;

/// The shape of a Sudoku. Its cells run row by row, and a given is the number itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sudoku {
    size: usize,
    /// The box or region of each cell, numbered from 0 in order of first appearance.
    regions: Vec<usize>,
    is_jigsaw: bool,
    has_diagonals: bool,
}

/// Why there is no Sudoku of some shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// The side is out of range.
    #[error("a grid is {MIN_SIZE} to {MAX_SIZE} cells wide, not {0}")]
    Size(usize),
    /// The side is prime.
    #[error("a {0}x{0} grid cannot be cut into boxes")]
    NoBoxes(usize),
    /// A map of regions is not square.
    #[error("a map of {0} cells is not a square grid")]
    NotSquare(usize),
    /// A region has the wrong number of cells.
    #[error("the region that starts at r{row}c{column} has {cells} cells, not {size}")]
    #[expect(missing_docs, reason = "the message says what each is")]
    Region { row: usize, column: usize, cells: usize, size: usize },
}

impl Sudoku {
    /// A grid of side `size` whose boxes are as near to square as can be, and wider than tall.
    pub fn new(size: usize) -> Result<Self, ShapeError> {
        check_size(size)?;
        let height =
            (2..=size.isqrt()).rfind(|&height| size.is_multiple_of(height)).ok_or(ShapeError::NoBoxes(size))?;
        Self::with_boxes(height, size / height)
    }

    /// A grid with boxes of the given shape.
    pub fn with_boxes(height: usize, width: usize) -> Result<Self, ShapeError> {
        let size = check_size(height.saturating_mul(width))?;
        let regions = (0..size * size).map(|cell| cell / size / height * height + cell % size / width).collect();
        Ok(Self { size, regions, is_jigsaw: false, has_diagonals: false })
    }

    /// A grid with regions in place of boxes. `map` has a label for each cell, row by row.
    pub fn jigsaw<T: PartialEq>(map: &[T]) -> Result<Self, ShapeError> {
        let size = Some(map.len().isqrt()).filter(|size| size * size == map.len());
        let size = check_size(size.ok_or(ShapeError::NotSquare(map.len()))?)?;
        let mut labels = Vec::new();
        let mut regions = Vec::new();
        for (cell, label) in map.iter().enumerate() {
            if !labels.contains(&label) {
                let cells = map.iter().filter(|&other| other == label).count();
                if cells != size {
                    return Err(ShapeError::Region { row: cell / size + 1, column: cell % size + 1, cells, size });
                }
                labels.push(label);
            }
            regions.extend(labels.iter().position(|&known| known == label));
        }
        Ok(Self { size, regions, is_jigsaw: true, has_diagonals: false })
    }

    /// The same, with or without the rule that each long diagonal also holds every number.
    #[must_use]
    pub fn diagonals(self, has_diagonals: bool) -> Self {
        Self { has_diagonals, ..self }
    }

    /// The number of cells along a side.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Posts the rules on a new grid of variables, for variants that add more.
    pub fn post(&self, model: &mut Model) -> Grid<IntVar> {
        let cells = model.grid(self.size, self.size, 1..=self.size as i64);
        for (name, line) in named_lines(&cells) {
            model.rule(name, all_different(line));
        }
        for region in 0..self.size {
            let members = cells.cells().iter().zip(&self.regions).filter(|&(_, &owner)| owner == region);
            let name = format!("{} {}", if self.is_jigsaw { "region" } else { "box" }, region + 1);
            model.rule(name, all_different(members.map(|(cell, _)| cell)));
        }
        if self.has_diagonals {
            for (diagonal, name) in cells.diagonals().into_iter().zip(["the falling diagonal", "the rising diagonal"]) {
                model.rule(name, all_different(diagonal));
            }
        }
        cells
    }

    /// The board with its boxes and numbers, for variants that draw more.
    pub fn board(&self, marks: &Marks) -> Board {
        let mut board = Board::numbers(self.size, self.size, marks);
        board.regions(|(row, column)| self.regions[row * self.size + column]);
        for (row, column) in board.places() {
            if self.has_diagonals && (row == column || row + column + 1 == self.size) {
                board[(row, column)].fill = Fill::Shade;
            }
        }
        board
    }
}

fn check_size(size: usize) -> Result<usize, ShapeError> {
    if (MIN_SIZE..=MAX_SIZE).contains(&size) { Ok(size) } else { Err(ShapeError::Size(size)) }
}

impl Puzzle for Sudoku {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        self.post(model).cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        self.board(marks).into()
    }
}

impl Generate for Sudoku {
    fn write(&self, givens: &[u8]) -> String {
        let cells = givens.iter().map(|&given| if given == 0 { ".".into() } else { given.to_string() });
        cells.collect::<Vec<_>>().join(if self.size > 9 { " " } else { "" })
    }
}
