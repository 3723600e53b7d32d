//! KenKen: a Latin square cut into cages, each with a target and an operation.

mod clue;
mod read;

use std::sync::Arc;

use csp_core::Position;
use csp_formats::write_walls;
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

pub use self::clue::{Clue, MAX_TARGET, Operation};
use crate::cages::{self, Cage};
use crate::square::{SIZE, latin_square, write_optional_givens};

/// The kind `kenken`.
pub const KIND: Kind = Kind::new("kenken", "a Latin square with arithmetic cages", cages::LAYOUT, read::parse)
    .settings(&[SIZE])
    .generated_from(|options| {
        Ok(Arc::new(KenKen { size: options.number("size", crate::square::SIZES)?.unwrap_or(6), cages: Vec::new() }))
    });

/// A cage is a table of its fillings if they can be listed in this many steps: about a millisecond.
const MAX_STEPS: usize = 100_000;

/// A KenKen. Its cells run row by row, and a given is the number itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KenKen {
    /// The number of cells along a side.
    pub size: usize,
    /// The cages, in order of their first cells.
    pub cages: Vec<Cage<Clue>>,
}

impl Puzzle for KenKen {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = latin_square(model, self.size);
        for cage in &self.cages {
            let members = cells.pick(&cage.cells);
            let constraint = match self.fillings(cage) {
                Some(fillings) => table(&members, fillings.chunks(members.len())),
                None => cage.clue.as_arithmetic(model, &members),
            };
            model.clue(cage.name(), constraint);
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::numbers(self.size, self.size, marks);
        let owners = cages::owners(&self.cages, self.size);
        board.regions(|cell| owners[cell]);
        cages::label(&mut board, &self.cages, &owners);
        board.into()
    }
}

impl KenKen {
    /// Every way to fill a cage with no repeat in a row or column, one after another. `None` if that takes too long.
    fn fillings(&self, Cage { cells, clue }: &Cage<Clue>) -> Option<Vec<i64>> {
        let in_line = |a: Position, b: Position| a.0 == b.0 || a.1 == b.1;
        let (mut fillings, mut values) = (Vec::new(), vec![0]);
        for _ in 0..MAX_STEPS {
            let Some(value) = values.pop() else { return Some(fillings) };
            if value >= self.size as i64 || clue.is_exceeded(&values, value + 1) {
                continue;
            }
            let cell = cells[values.len()];
            let repeats = cells.iter().zip(&values).any(|(&other, &held)| held == value + 1 && in_line(cell, other));
            values.push(value + 1);
            match cells.len() - values.len() {
                missing if repeats || !clue.allows(&values, missing, self.size as i64) => {}
                0 => fillings.extend(&values),
                _ => values.push(0),
            }
        }
        None
    }
}

impl Generate for KenKen {
    fn write(&self, givens: &[u8]) -> String {
        let clue = |cage: &Cage<Clue>| format!("{}{}", cage.clue.operation.letter(), cage.clue.target);
        let walls = write_walls(&cages::owners(&self.cages, self.size));
        let clues: String = self.cages.iter().map(clue).collect();
        format!("{}:{walls},{clues}{}", self.size, write_optional_givens(givens, self.size))
    }

    fn with_clues(&self, answer: &[i64], random: &mut Rng) -> Option<Arc<dyn Generate>> {
        let answer = Grid::from_cells(self.size, self.size, answer.to_vec())?;
        let groups = cages::random_groups(self.size, random, |_| true);
        let cage = |cells: Vec<Position>| Cage { clue: Clue::random(&answer.pick(&cells), random), cells };
        Some(Arc::new(Self { size: self.size, cages: groups.into_iter().map(cage).collect() }))
    }
}
