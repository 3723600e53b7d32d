//! Rectangular arrays, with the lines and neighbourhoods that puzzles speak of.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A cell's row and column, from 0.
pub type Position = (usize, usize);

/// A rectangular array of variables, values or anything else.
///
/// ```
/// # use csp_core::Grid;
/// let grid = Grid::from_fn(4, 4, |(row, column)| 4 * row + column);
/// assert_eq!(grid.boxes(2, 2).next(), Some(vec![0, 1, 4, 5]));
/// assert_eq!(grid.neighbours((0, 0)).collect::<Vec<_>>(), [(0, 1), (1, 0)]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Makes each cell from its position, row by row.
    pub fn from_fn(height: usize, width: usize, cell: impl FnMut(Position) -> T) -> Self {
        Self { height, width, cells: positions(height, width).map(cell).collect() }
    }

    /// Wraps cells given row by row. Returns `None` unless there are `height * width` of them.
    pub fn from_cells(height: usize, width: usize, cells: Vec<T>) -> Option<Self> {
        (height.checked_mul(width) == Some(cells.len())).then_some(Self { height, width, cells })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cell at `position`, if that is on the grid.
    pub fn get(&self, (row, column): Position) -> Option<&T> {
        (row < self.height && column < self.width).then(|| &self.cells[row * self.width + column])
    }

    /// Every position, row by row.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<T> {
        positions(self.height, self.width)
    }

    /// A grid of the same shape.
    pub fn map<U>(&self, cell: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { height: self.height, width: self.width, cells: self.cells.iter().map(cell).collect() }
    }

    /// The positions that share a side with `position`.
    pub fn neighbours(&self, position: Position) -> impl Iterator<Item = Position> + use<T> {
        self.steps(position, &[(-1, 0), (0, -1), (0, 1), (1, 0)])
    }

    /// The positions that share a side or a corner with `position`.
    pub fn touching(&self, position: Position) -> impl Iterator<Item = Position> + use<T> {
        self.steps(position, &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
    }

    /// The positions on the grid that are one of `steps` (rows down, columns right) away from `position`.
    pub fn steps<'a>(
        &self,
        (row, column): Position,
        steps: &'a [(isize, isize)],
    ) -> impl Iterator<Item = Position> + use<'a, T> {
        let (height, width) = (self.height, self.width);
        let moved =
            move |&(down, right): &(isize, isize)| (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        steps.iter().map(moved).filter(move |&(row, column)| row < height && column < width)
    }

    fn offset(&self, (row, column): Position) -> usize {
        assert!(row < self.height && column < self.width, "({row}, {column}) is off the grid");
        row * self.width + column
    }
}

impl<T: Clone> Grid<T> {
    /// The cells at some positions.
    pub fn pick(&self, positions: impl IntoIterator<Item = impl std::borrow::Borrow<Position>>) -> Vec<T> {
        positions.into_iter().map(|position| self[*position.borrow()].clone()).collect()
    }

    /// One row, left to right.
    pub fn row(&self, row: usize) -> Vec<T> {
        self.pick((0..self.width).map(|column| (row, column)))
    }

    /// One column, top to bottom.
    pub fn column(&self, column: usize) -> Vec<T> {
        self.pick((0..self.height).map(|row| (row, column)))
    }

    /// The rows, top to bottom.
    pub fn rows(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.height).map(|row| self.row(row))
    }

    /// The columns, left to right.
    pub fn columns(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.width).map(|column| self.column(column))
    }

    /// The boxes of `height` by `width` cells that tile the grid, in reading order. Those at the edge may be cut short.
    pub fn boxes(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<T>> {
        positions(self.height.div_ceil(height), self.width.div_ceil(width)).map(move |(down, across)| {
            let cell = |(row, column)| self.get((down * height + row, across * width + column)).cloned();
            positions(height, width).filter_map(cell).collect()
        })
    }

    /// The diagonals that start in the top left and the top right corner.
    pub fn diagonals(&self) -> [Vec<T>; 2] {
        let steps = 0..self.height.min(self.width);
        [self.pick(steps.clone().map(|i| (i, i))), self.pick(steps.map(|i| (i, self.width - 1 - i)))]
    }
}

fn positions(height: usize, width: usize) -> impl Iterator<Item = Position> {
    (0..height).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

impl<T> Index<Position> for Grid<T> {
    type Output = T;

    fn index(&self, position: Position) -> &T {
        &self.cells[self.offset(position)]
    }
}

impl<T> IndexMut<Position> for Grid<T> {
    fn index_mut(&mut self, position: Position) -> &mut T {
        let offset = self.offset(position);
        &mut self.cells[offset]
    }
}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.iter()
    }
}

/// A line for each row, with the columns aligned.
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.map(T::to_string);
        let width = texts.cells.iter().map(|text| text.chars().count()).max().unwrap_or(0);
        for position in self.positions() {
            let separator = match position {
                (0, 0) => "",
                (_, 0) => "\n",
                _ => " ",
            };
            write!(f, "{separator}{:>width$}", texts[position])?;
        }
        Ok(())
    }
}
