//! Killer Sudoku: a Sudoku with cages, whose numbers differ and add up to a total.

mod numbers;
mod read;
mod rules;

use std::sync::Arc;

use csp_core::Position;
use csp_formats::{Digits, write_cells, write_walls};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;
use csp_sudoku::{MAX_SIZE, MIN_SIZE, Sudoku};

use crate::cages::{self, Cage};
use crate::square::{SIZE, write_givens};

/// The kind `killer`.
pub const KIND: Kind = Kind::new("killer", "Sudoku with cages that add up to a total", cages::LAYOUT, read::parse)
    .settings(&[SIZE, Setting::flag("diagonal", "Each long diagonal also holds every number")])
    .generated_from(|options| {
        let sudoku = Sudoku::new(options.number("size", MIN_SIZE..=MAX_SIZE)?.unwrap_or(9));
        let sudoku = sudoku.map_err(|error| OptionError::new("size", error.to_string()))?;
        let has_diagonals = options.flag("diagonal");
        Ok(Arc::new(Generated {
            killer: Killer { sudoku: sudoku.diagonals(has_diagonals), cages: Vec::new() },
            has_diagonals,
        }))
    });

/// A killer Sudoku. Its cells run row by row, and a given is the number itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Killer {
    /// The shape of the grid.
    pub sudoku: Sudoku,
    /// The cages with their totals. No two share a cell, and a cell may be in none.
    pub cages: Vec<Cage<i64>>,
}

impl Puzzle for Killer {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        rules::post(self, model)
    }

    fn columns(&self) -> Option<usize> {
        Some(self.sudoku.size())
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let (mut board, owners) = (self.sudoku.board(marks), cages::owners(&self.cages, self.sudoku.size()));
        board.cages(|cell| owners[cell]);
        cages::label(&mut board, &self.cages, &owners);
        board.into()
    }
}

/// A killer with the usual boxes whose cages cover the grid, which is what a game id can say.
struct Generated {
    killer: Killer,
    has_diagonals: bool,
}

impl Puzzle for Generated {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        self.killer.model(model)
    }

    fn columns(&self) -> Option<usize> {
        self.killer.columns()
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        self.killer.draw(marks)
    }
}

impl Generate for Generated {
    fn write(&self, givens: &[u8]) -> String {
        let (size, cages) = (self.killer.sudoku.size(), &self.killer.cages);
        let height = (1..=size.isqrt()).rfind(|&height| size.is_multiple_of(height)).unwrap_or(1);
        let mut totals = Grid::from_fn(size, size, |_| None);
        cages.iter().for_each(|cage| totals[cage.cells[0]] = Some(cage.clue));
        let parameters = format!("{height}x{}{}k", size / height, if self.has_diagonals { "x" } else { "" });
        let (walls, totals) = (write_walls(&cages::owners(cages, size)), write_cells(totals.cells(), Digits::Decimal));
        format!("{parameters}:{},{walls},{totals}", write_givens(givens, size))
    }

    fn with_clues(&self, answer: &[i64], random: &mut Rng) -> Option<Arc<dyn Generate>> {
        let size = self.killer.sudoku.size();
        let answer = Grid::from_cells(size, size, answer.to_vec())?;
        let differ = |cells: &[Position]| {
            cells.iter().fold(0_u64, |seen, &cell| seen | 1 << answer[cell]).count_ones() as usize == cells.len()
        };
        let cage = |cells: Vec<Position>| Cage { clue: answer.pick(&cells).iter().sum(), cells };
        let cages = cages::random_groups(size, random, differ).into_iter().map(cage).collect();
        Some(Arc::new(Self { killer: Killer { sudoku: self.killer.sudoku.clone(), cages }, ..*self }))
    }
}
