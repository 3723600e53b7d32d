//! Futoshiki: a Latin square with greater-than signs between some neighbours.

mod read;

use std::sync::Arc;

use csp_core::Position;
use csp_formats::cell_name;
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use crate::square::{SIZE, SIZES, kept, latin_square};

/// The kind `futoshiki`.
pub const KIND: Kind = Kind::new("futoshiki", "a Latin square with greater-than signs", read::LAYOUT, read::parse)
    .settings(&[SIZE])
    .generated_from(|options| {
        Ok(Arc::new(Futoshiki { size: options.number("size", SIZES)?.unwrap_or(5), signs: Vec::new() }))
    });

/// Each side with its letter in a game id, and the step across it.
const SIDES: [(Side, char, (isize, isize)); 4] =
    [(Side::Top, 'U', (-1, 0)), (Side::Right, 'R', (0, 1)), (Side::Bottom, 'D', (1, 0)), (Side::Left, 'L', (0, -1))];

/// A futoshiki. Its cells run row by row, and a given is the number itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Futoshiki {
    /// The number of cells along a side.
    pub size: usize,
    /// Pairs of neighbours, the greater first.
    pub signs: Vec<(Position, Position)>,
}

/// The entry of [`SIDES`] that leads from one cell to the other.
fn side_between((from, to): (Position, Position)) -> Option<(Side, char)> {
    let step = (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize);
    SIDES.iter().find(|side| side.2 == step).map(|&(side, letter, _)| (side, letter))
}

impl Puzzle for Futoshiki {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = latin_square(model, self.size);
        for &(greater, less) in &self.signs {
            model.clue(format!("{} > {}", cell_name(greater), cell_name(less)), cells[greater].gt(cells[less]));
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::numbers(self.size, self.size, marks);
        for &sign in &self.signs {
            side_between(sign).into_iter().for_each(|(side, _)| board.greater(sign.0, side));
        }
        board.into()
    }
}

impl Generate for Futoshiki {
    fn write(&self, givens: &[u8]) -> String {
        let given = |(row, column)| givens.get(row * self.size + column).unwrap_or(&0).to_string();
        let mut entries = Grid::from_fn(self.size, self.size, given);
        for &sign in &self.signs {
            entries[sign.0].extend(side_between(sign).map(|(_, letter)| letter));
        }
        format!("{}:{},", self.size, entries.cells().join(","))
    }

    fn with_clues(&self, answer: &[i64], _: &mut Rng) -> Option<Arc<dyn Generate>> {
        let answer = Grid::from_cells(self.size, self.size, answer.to_vec())?;
        let pairs = answer.positions().flat_map(|cell| answer.neighbours(cell).map(move |other| (cell, other)));
        Some(Arc::new(Self { size: self.size, signs: pairs.filter(|&(a, b)| answer[a] > answer[b]).collect() }))
    }

    fn keeping(&self, keep: &[bool]) -> Option<Arc<dyn Generate>> {
        Some(Arc::new(Self { size: self.size, signs: kept(&self.signs, keep) }))
    }
}
