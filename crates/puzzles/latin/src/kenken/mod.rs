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
const MAX_STEPS: usize = 30_000;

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
    fn fillings(&self, cage: &Cage<Clue>) -> Option<Vec<i64>> {
        let (mut fillings, mut steps_left) = (Vec::new(), MAX_STEPS);
        self.complete(cage, &mut Vec::new(), &mut fillings, &mut steps_left).map(|()| fillings)
    }

    /// Adds the fillings that start with `values`.
    fn complete(
        &self,
        cage: &Cage<Clue>,
        values: &mut Vec<i64>,
        fillings: &mut Vec<i64>,
        steps_left: &mut usize,
    ) -> Option<()> {
        let Some(&(row, column)) = cage.cells.get(values.len()) else {
            if cage.clue.holds(values) {
                fillings.extend_from_slice(values);
            }
            return Some(());
        };
        let in_line = cage.cells.iter().zip(&*values).filter(|(other, _)| other.0 == row || other.1 == column);
        let taken = in_line.fold(0_u64, |taken, (_, value)| taken | 1 << value);
        let next = cage.clue.next_values(values, cage.cells.len() - values.len() - 1, self.size as i64);
        for value in next.filter(|value| taken >> value & 1 == 0) {
            *steps_left = steps_left.checked_sub(1)?;
            values.push(value);
            self.complete(cage, values, fillings, steps_left)?;
            values.pop();
        }
        Some(())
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
