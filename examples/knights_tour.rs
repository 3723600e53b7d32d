//! A closed knight's tour: `cargo run --example knights_tour -- 12`

use csp_core::prelude::*;

const JUMPS: [(isize, isize); 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let side: usize = std::env::args().nth(1).map_or(Ok(8), |text| text.parse())?;
    if side < 6 || side % 2 == 1 {
        return Err("only even boards from 6 up have a closed tour".into());
    }

    // Each square's variable holds the number of the square that the knight jumps to.
    let mut model = Model::new();
    let numbers = Grid::from_fn(side, side, |(row, column)| (row * side + column) as i64);
    let next: Vec<IntVar> =
        numbers.positions().map(|from| model.int_var(numbers.pick(numbers.steps(from, &JUMPS)))).collect();
    model.post(circuit(&next));

    let solution = model.solver().first()?.solution().ok_or("there is no tour")?;
    let (mut visits, mut square) = (vec![0; next.len()], 0);
    for visit in 1..=next.len() {
        visits[square] = visit;
        square = solution[next[square]] as usize;
    }
    println!("{}", numbers.map(|&square| visits[square as usize]));
    Ok(())
}
