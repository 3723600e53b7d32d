//! N-Queens: `cargo run --example queens -- 10`

use csp_core::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(8), |text| text.parse())?;

    // One variable for each row holds the column of its queen.
    let mut model = Model::new();
    let queens = model.int_vars(n, 0..n as i64);
    model.post(all_different(&queens));
    model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column + row)));
    model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column - row)));

    let mut solver = model.solver();
    if let Some(solution) = solver.first()?.solution() {
        println!(
            "{}",
            Grid::from_fn(n, n, |(row, column)| if solution[queens[row]] == column as i64 { 'Q' } else { '.' })
        );
    }
    if let Count::Exact(count) = solver.count()? {
        println!("{count} solutions in all");
    }
    Ok(())
}
