//! Slitherlink: one loop along the lines of a grid, where a clue counts the sides of its cell that the loop takes.
//!
//! The answer says which cells are inside the loop. A side is on the loop where the cells across it differ.

use csp_core::{Position, Rule};
use csp_formats::{Digits, GameId, Link, NUMBER_GRIDS, Table, cell_name};
use csp_kit::prelude::*;

use crate::MAX_SIDE;

/// The kind `slitherlink`.
pub const KIND: Kind = Kind::new("slitherlink", "one loop, with clues that count its sides", NUMBER_GRIDS, parse);

/// A slitherlink. Its cells run row by row, with 1 for inside the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slitherlink {
    /// The clue in each cell, from 0 to 4.
    pub clues: Grid<Option<i64>>,
}

impl Puzzle for Slitherlink {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let (height, width) = (self.clues.height(), self.clues.width());
        let cells = model.grid(height, width, 0..=1);
        let inside = |row, column| cells.get((row, column)).map_or(Atom::FALSE, |&cell| cell.ge(1));
        let tops = Grid::from_fn(height + 1, width, |(r, c)| differ(model, inside(r.wrapping_sub(1), c), inside(r, c)));
        let lefts =
            Grid::from_fn(height, width + 1, |(r, c)| differ(model, inside(r, c.wrapping_sub(1)), inside(r, c)));
        let dot = |row, column| row * (width + 1) + column;
        let across = tops.positions().map(|(r, c)| (dot(r, c), dot(r, c + 1), tops[(r, c)]));
        let down = lefts.positions().map(|(r, c)| (dot(r, c), dot(r + 1, c), lefts[(r, c)]));
        let one_loop = model.rule("the single loop", single_loop((height + 1) * (width + 1), across.chain(down)));

        let lines = Lines { tops, lefts };
        for (cell, clue) in self.clues.positions().filter_map(|cell| Some((cell, self.clues[cell]?))) {
            let name = format!("the {clue} at {}", cell_name(cell));
            let counted = model.clue(name, exactly(lines.around(cell), clue as u32));
            if clue % 2 == 1 {
                model.implied([counted, one_loop], lines.corners(cell, clue == 3));
            }
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.clues.width())
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let (height, width) = (self.clues.height(), self.clues.width());
        let mut board = Board::unframed(height, width, Lattice::Dots);
        let known = Grid::from_fn(height, width, |(row, column)| marks.value(row * width + column));
        let is_partial = known.cells().contains(&None);
        let steps = [(Side::Top, (-1, 0)), (Side::Right, (0, 1)), (Side::Bottom, (1, 0)), (Side::Left, (0, -1))];
        for place in board.places() {
            board[place].text = self.clues[place].map(|clue| clue.to_string()).unwrap_or_default();
            board[place].ink = Ink::Clue;
            if is_partial {
                board[place].fill =
                    known[place].map_or(Fill::None, |inside| [Fill::Shade, Fill::Tint(1)][inside as usize]);
            }
            for (side, step) in steps {
                let across = known.steps(place, &[step]).next().map_or(Some(0), |other| known[other]);
                if known[place] == Some(1) && across == Some(0) {
                    board.track(place, side);
                }
            }
        }
        board.into()
    }

    fn value_name(&self, _cell: usize, value: i64) -> String {
        if value == 1 { "inside the loop" } else { "outside the loop" }.into()
    }
}

/// A grid takes tens of clauses a cell, so they skip the nesting that [`any`] allows for.
fn clause(atoms: impl IntoIterator<Item = Atom>) -> Rule {
    Rule::Clause(atoms.into_iter().collect())
}

/// An atom that holds where just one of two does.
fn differ(model: &mut Model, a: Atom, b: Atom) -> Atom {
    if let (Atom::FALSE, only) | (only, Atom::FALSE) = (a, b) {
        return only;
    }
    let apart = model.bool_var();
    for atoms in [[a, b, !apart], [!a, !b, !apart], [a, !b, apart], [!a, b, apart]] {
        model.post(clause(atoms));
    }
    apart
}

/// Exactly `count` of four atoms hold: among any `count + 1` one fails, and among any `5 - count` one holds.
fn exactly(atoms: [Atom; 4], count: u32) -> Constraint {
    let among = move |size| (1..16_u32).filter(move |subset| subset.count_ones() == size);
    let pick = move |subset: u32, absent: Atom| {
        (0..4).map(move |index| if subset >> index & 1 == 1 { atoms[index] } else { absent })
    };
    let at_most = among(count + 1).map(|subset| clause(pick(subset, Atom::TRUE).map(|atom| !atom)));
    all(at_most.chain(among(5 - count).map(|subset| clause(pick(subset, Atom::FALSE)))))
}

/// Whether the loop takes the top and the left side of each cell, with one more row and column for the far sides.
struct Lines {
    tops: Grid<Atom>,
    lefts: Grid<Atom>,
}

impl Lines {
    fn around(&self, (r, c): Position) -> [Atom; 4] {
        [self.tops[(r, c)], self.tops[(r + 1, c)], self.lefts[(r, c)], self.lefts[(r, c + 1)]]
    }

    /// What players know of the corners of a 1 or a 3. Such a cell has one side unlike the rest, and that side is at
    /// a corner exactly where one line arrives there from outside.
    fn corners(&self, (r, c): Position, is_three: bool) -> Constraint {
        let line = |lines: &Grid<Atom>, place| lines.get(place).copied().unwrap_or(Atom::FALSE);
        let is_usual = |side: Atom| if is_three { side } else { !side };
        let mut clauses = Vec::with_capacity(28);
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let a = line(&self.tops, (r + down, (c + 2 * right).wrapping_sub(1)));
            let b = line(&self.lefts, ((r + 2 * down).wrapping_sub(1), c + right));
            let near = [self.tops[(r + down, c)], self.lefts[(r, c + right)]].map(is_usual);
            clauses.extend(near.map(|side| clause([a, b, side])));
            // Two lines never arrive at a corner of a 3.
            clauses.extend(is_three.then(|| clause([!a, !b])));
            for far in [self.tops[(r + 1 - down, c)], self.lefts[(r, c + 1 - right)]].map(is_usual) {
                let lone = |(one, other): (Atom, Atom)| clause([!one, far, if is_three { Atom::FALSE } else { other }]);
                clauses.extend([(a, b), (b, a)].map(lone));
            }
        }
        all(clauses)
    }
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let clues = if let Some(id) = GameId::find(record)? {
        if id.setting('t').is_some_and(|grid| grid != "0") {
            return Err(id.line.error("only Loopy's square grid, t0, is read"));
        }
        let (width, height) = id.sides(MAX_SIDE)?;
        id.cells(id.description, (height, width), Digits::Single, ("a clue", 0..=4))?
    } else if let Some(link) = Link::find(record, &["slither", "slitherlink"], MAX_SIDE)? {
        let decode = |symbol: char| match symbol.to_digit(15) {
            Some(code) => Some((Some(i64::from(code % 5)), code as usize / 5)),
            None => (symbol == '.').then_some((None, 0)),
        };
        link.cells(decode)?.map(|clue| clue.flatten())
    } else {
        Table::new(record, &record.lines, MAX_SIDE)?
            .rectangle(record, |row, entry| row.number(entry, "a clue", 0..=4))?
    };
    Ok(Instance::new(Slitherlink { clues }))
}
