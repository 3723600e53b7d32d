//! Langford pairs: arrange 1, 1, 2, 2, …, n, n in a row so that k numbers stand between the two k's.

use std::collections::HashMap;

use csp_core::prelude::*;

const PAIRS: i64 = 12;

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    // Where the first of each pair stands. The second is a view of it.
    let firsts: Vec<_> = (1..=PAIRS).map(|k| model.int_var(0..2 * PAIRS - k - 1)).collect();
    let places: Vec<_> = firsts.iter().zip(1..).flat_map(|(&first, k)| [first, first + (k + 1)]).collect();
    model.post(all_different(&places));
    // An arrangement read backwards is another, so the count needs to search only half of them.
    let last_places: HashMap<_, _> = firsts.iter().map(|&first| (first, model.domain(first).max())).collect();
    model.symmetry(move |first, place| (first, last_places[&first] - place));

    let mut solver = model.solver();
    if let Outcome::Found(solution) = solver.first()? {
        let mut row = vec![0; places.len()];
        places.iter().enumerate().for_each(|(index, &place)| row[solution[place] as usize] = index / 2 + 1);
        println!("{row:?}");
    }
    if let Count::Exact(count) = solver.count()? {
        println!("{count} arrangements of {PAIRS} pairs");
    }
    Ok(())
}
