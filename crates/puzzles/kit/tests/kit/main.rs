//! Explaining and generating, checked against brute force on a puzzle that is small enough for it.

mod explain;
mod generate;
mod reading;

use std::sync::Arc;

use csp_kit::generate::Rng;
use csp_kit::prelude::*;

const SIZE: usize = 3;
const CELLS: usize = 2 * SIZE;

/// Two rows of three cells from 1 to 4. Rows and columns have no repeats, and each clue is the sum of two cells.
#[derive(Clone, Debug, Default)]
struct Sums(Vec<(usize, usize, i64)>);

/// The cells of each rule, in the order that the model posts them.
const HOUSES: [&[usize]; 5] = [&[0, 1, 2], &[3, 4, 5], &[0, 3], &[1, 4], &[2, 5]];

impl Puzzle for Sums {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = model.int_vars(CELLS, 1..=4);
        for house in HOUSES {
            model.rule(format!("{house:?}"), all_different(house.iter().map(|&cell| cells[cell])));
        }
        for &(a, b, total) in &self.0 {
            model.clue(format!("{a} and {b} make {total}"), (cells[a] + cells[b]).eq(total));
        }
        cells
    }
}

impl Generate for Sums {
    fn write(&self, _givens: &[u8]) -> String {
        self.0.iter().map(|(a, b, total)| format!("{a} {b} {total} ")).collect()
    }

    fn with_clues(&self, answer: &[i64], random: &mut Rng) -> Option<Arc<dyn Generate>> {
        let pairs = (0..CELLS).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| random.u8(..4) == 0);
        Some(Arc::new(Self(pairs.map(|(a, b)| (a, b, answer[a] + answer[b])).collect())))
    }

    fn keeping(&self, keep: &[bool]) -> Option<Arc<dyn Generate>> {
        Some(Arc::new(Self(self.0.iter().zip(keep).filter(|(_, kept)| **kept).map(|(&clue, _)| clue).collect())))
    }
}

impl Sums {
    /// Whether the rule or clue with this number holds in a grid.
    fn holds(&self, named: usize, grid: &[i64]) -> bool {
        match HOUSES.get(named) {
            Some(house) => house.iter().all(|&a| house.iter().all(|&b| a == b || grid[a] != grid[b])),
            None => Some(self.0[named - HOUSES.len()]).is_some_and(|(a, b, total)| grid[a] + grid[b] == total),
        }
    }

    fn answers(&self, givens: &[u8]) -> Vec<Vec<i64>> {
        let keeps_givens =
            |grid: &[i64]| givens.iter().zip(grid).all(|(&given, &value)| given == 0 || value == given.into());
        grids(|grid| keeps_givens(grid) && (0..HOUSES.len() + self.0.len()).all(|named| self.holds(named, grid)))
    }
}

/// Every way to fill the cells that passes a test.
fn grids(test: impl Fn(&[i64]) -> bool) -> Vec<Vec<i64>> {
    let grid = |code: i64| -> [i64; CELLS] { std::array::from_fn(|cell| 1 + (code >> (2 * cell) & 3)) };
    (0..1 << (2 * CELLS)).map(grid).filter(|grid| test(grid)).map(Vec::from).collect()
}
