//! A rectangle of squares, and all that puzzles put in, between and around them.

use std::ops::{Index, IndexMut};

use crate::Marks;

/// A square's row and column, from 0.
pub type Place = (usize, usize);

/// A side of a square or of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

/// Who wrote a square's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ink {
    /// The solver.
    #[default]
    Answer,
    /// The setter, giving away part of the answer.
    Given,
    /// The setter, as a clue of another sort, such as the number on an island.
    Clue,
}

/// A square's background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    /// The paper.
    #[default]
    None,
    /// A light grey, as on a chessboard or a diagonal.
    Shade,
    /// Inked in, as in a nonogram.
    Solid,
    /// One of a cycle of pale colours, by number.
    Tint(usize),
}

/// The faint guide under an SVG board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// A thin line round every square, and a frame round the board.
    #[default]
    Lines,
    /// A dot at every corner, for loops. The terminal shows these too.
    Dots,
    /// Nothing.
    None,
}

/// A pencil mark: a value that a cell may still take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The cell's position among the puzzle's cells. SVG carries it as `data-cell`, for scripts.
    pub cell: usize,
    /// The value. SVG carries it as `data-value`.
    pub value: i64,
    /// What to show.
    pub text: String,
    /// Its fixed position in the square, as `(position, positions)`, so that marks stay put when others go.
    pub slot: (usize, usize),
}

/// What is in one square.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Square {
    /// The number or symbol in the middle.
    pub text: String,
    /// Who wrote `text`.
    pub ink: Ink,
    /// Small print in the top left corner, such as a cage's total.
    pub label: String,
    /// Pencil marks, shown when there is no text.
    pub candidates: Vec<Candidate>,
    /// The background.
    pub fill: Fill,
    /// Whether the text is in a circle, as an island is.
    pub circled: bool,
}

/// What lies on the border between two squares.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Border {
    pub wall: bool,
    pub cage: bool,
    pub track: bool,
    /// The side on which the smaller number lies.
    pub smaller: Option<Side>,
}

/// A board under construction. Index it by [`Place`] to write in a square.
///
/// ```
/// use csp_kit::draw::{Board, Drawing};
///
/// let mut board = Board::new(2, 2);
/// board[(0, 1)].text = "7".into();
/// board.regions(|(_, column)| column);
/// assert_eq!(Drawing::from(board).to_terminal(false), "┌───┬───┐\n│ · │ 7 │\n│ · │ · │\n└───┴───┘\n");
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) lattice: Lattice,
    pub(super) squares: Vec<Square>,
    /// The borders above and to the left of each square, with one more row and column for the far sides.
    borders: Vec<[Border; 2]>,
    /// For each side, the clues of each row or column, in reading order.
    margins: [Vec<Vec<String>>; 4],
    pub(super) bridges: Vec<(Place, Place, u8)>,
}

impl Board {
    /// An empty board in a frame.
    pub fn new(rows: usize, columns: usize) -> Self {
        let mut board = Self::unframed(rows, columns, Lattice::Lines);
        for side in SIDES.into_iter().filter(|_| rows * columns > 0) {
            for line in 0..[columns, rows][side as usize % 2] {
                let place = board.at_edge(side, line);
                board.border_mut(place, side).wall = true;
            }
        }
        board
    }

    /// An empty board with no frame.
    pub fn unframed(rows: usize, columns: usize, lattice: Lattice) -> Self {
        Self {
            rows,
            columns,
            lattice,
            squares: vec![Square::default(); rows * columns],
            borders: vec![Default::default(); (rows + 1) * (columns + 1)],
            margins: [columns, rows, columns, rows].map(|lines| vec![Vec::new(); lines]),
            bridges: Vec::new(),
        }
    }

    /// A framed board whose squares are the puzzle's cells, row by row, showing each one's number or candidates.
    pub fn numbers(rows: usize, columns: usize, marks: &Marks) -> Self {
        let mut board = Self::new(rows, columns);
        for (cell, square) in board.squares.iter_mut().enumerate() {
            square.ink = if marks.is_given(cell) { Ink::Given } else { Ink::Answer };
            match marks.value(cell) {
                Some(value) => square.text = itoa::Buffer::new().format(value).into(),
                None => square.candidates = marks.pencil(cell),
            }
        }
        board
    }

    /// Every square's place, row by row.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// Draws walls between squares of different regions, such as the boxes of a Sudoku, and round the board.
    pub fn regions<T: PartialEq>(&mut self, region: impl Fn(Place) -> T) {
        self.outline(|place| Some(region(place)), |border| border.wall = true);
    }

    /// Outlines cages, which may lie across walls. A square with `None` is in no cage.
    pub fn cages<T: PartialEq>(&mut self, cage: impl Fn(Place) -> Option<T>) {
        self.outline(cage, |border| border.cage = true);
    }

    /// Draws one piece of a loop along a side of a square.
    pub fn track(&mut self, place: Place, side: Side) {
        self.border_mut(place, side).track = true;
    }

    /// Draws the sign that says the square at `place` is greater than its neighbour on `side`.
    pub fn greater(&mut self, place: Place, side: Side) {
        self.border_mut(place, side).smaller = Some(side);
    }

    /// Joins two squares of one row or column with `count` parallel lines.
    pub fn bridge(&mut self, from: Place, to: Place, count: u8) {
        if count > 0 {
            self.bridges.push((from.min(to), from.max(to), count));
        }
    }

    /// Writes clues outside the board, beside row or column `line`, in reading order.
    pub fn margin<T: ToString>(&mut self, side: Side, line: usize, clues: impl IntoIterator<Item = T>) {
        self.margins[side as usize][line] = clues.into_iter().map(|clue| clue.to_string()).collect();
    }

    /// The square at the end on `side` of row or column `line`.
    pub(super) fn at_edge(&self, side: Side, line: usize) -> Place {
        let (last_row, last_column) = (self.rows.saturating_sub(1), self.columns.saturating_sub(1));
        [(0, line), (line, last_column), (last_row, line), (line, 0)][side as usize]
    }

    /// The most clues that any line has on `side`.
    pub(super) fn margin_depth(&self, side: Side) -> usize {
        self.margins[side as usize].iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The clues on `side`, each with its row or column and its distance from the board, from 0.
    pub(super) fn margin_clues(&self, side: Side) -> impl Iterator<Item = (usize, usize, &str)> {
        self.margins[side as usize].iter().enumerate().flat_map(move |(line, clues)| {
            clues.iter().enumerate().map(move |(position, clue)| {
                let distance =
                    if matches!(side, Side::Top | Side::Left) { clues.len() - 1 - position } else { position };
                (line, distance, clue.as_str())
            })
        })
    }

    /// The border on `side` of a square. `Top` and `Left` also take places one past the last row and column.
    pub(super) fn border(&self, place: Place, side: Side) -> Border {
        let (corner, direction) = self.locate(place, side);
        self.borders[corner][direction]
    }

    fn border_mut(&mut self, place: Place, side: Side) -> &mut Border {
        let (corner, direction) = self.locate(place, side);
        &mut self.borders[corner][direction]
    }

    fn locate(&self, (row, column): Place, side: Side) -> (usize, usize) {
        let (row, column) = (row + usize::from(side == Side::Bottom), column + usize::from(side == Side::Right));
        (row * (self.columns + 1) + column, usize::from(matches!(side, Side::Left | Side::Right)))
    }

    /// The square across `side`, if it is on the board.
    pub(super) fn neighbour(&self, (row, column): Place, side: Side) -> Option<Place> {
        let (row, column) = match side {
            Side::Top => (row.checked_sub(1)?, column),
            Side::Right => (row, column + 1),
            Side::Bottom => (row + 1, column),
            Side::Left => (row, column.checked_sub(1)?),
        };
        (row < self.rows && column < self.columns).then_some((row, column))
    }

    fn outline<T: PartialEq>(&mut self, group: impl Fn(Place) -> Option<T>, mark: impl Fn(&mut Border)) {
        for place in self.places() {
            let own = group(place);
            for side in SIDES {
                if own != self.neighbour(place, side).and_then(&group) {
                    mark(self.border_mut(place, side));
                }
            }
        }
    }
}

/// Clockwise from the top.
pub(super) const SIDES: [Side; 4] = [Side::Top, Side::Right, Side::Bottom, Side::Left];

impl Index<Place> for Board {
    type Output = Square;

    fn index(&self, (row, column): Place) -> &Square {
        &self.squares[row * self.columns + column]
    }
}

impl IndexMut<Place> for Board {
    fn index_mut(&mut self, (row, column): Place) -> &mut Square {
        &mut self.squares[row * self.columns + column]
    }
}
