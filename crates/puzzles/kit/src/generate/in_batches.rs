//! Thins out many grids side by side: each step tries one given of every grid, in one batch for the lanes engine.

use csp_core::{BatchResults, Goal, Status};

use super::answers::Answers;
use super::{Generated, Generator, Rng};
use crate::{Budget, Stopped};

/// `count` minimal puzzles whose only clues are givens.
pub(super) fn make(
    generator: &Generator,
    answers: &mut Answers,
    count: usize,
    random: &mut Rng,
    budget: &Budget,
) -> Result<Vec<Generated>, Stopped> {
    let modelled = &generator.modelled;
    let width = modelled.cells.len();
    let (mut grids, mut orders) = (Vec::new(), Vec::new());
    for _ in 0..count {
        grids.extend(modelled.as_givens(&answers.draw(random)?));
        let mut order: Vec<usize> = (0..width).collect();
        random.shuffle(&mut order);
        orders.push(order);
    }

    // A given that is needed now is still needed when others have gone, so one pass leaves none to spare.
    let (mut oracle, mut results) = (budget.oracle(modelled.model.solver()), BatchResults::default());
    for step in 0..width {
        let places = || orders.iter().enumerate().map(|(grid, order)| grid * width + order[step]);
        let removed: Vec<u8> = places().map(|place| std::mem::take(&mut grids[place])).collect();
        oracle.run(|solver| solver.solve_batch(&modelled.cells, &grids, Goal::Verdict, &mut results))?;
        for ((place, given), (status, _)) in places().zip(removed).zip(results.iter()) {
            if status != Status::Unique {
                grids[place] = given;
            }
        }
    }
    let puzzle =
        |givens: &[u8]| Generated { puzzle: generator.blank.clone(), givens: givens.to_vec(), is_minimal: true };
    Ok(grids.chunks(width).map(puzzle).collect())
}
