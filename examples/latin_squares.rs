//! Counts the reduced Latin squares of order 6: those whose first row and column are in order.

use csp_core::prelude::*;

const ORDER: usize = 6;

fn main() -> Result<(), ModelError> {
    let mut model = Model::new();
    let cells = model.grid(ORDER, ORDER, 1..=ORDER as i64);
    for line in cells.rows().chain(cells.columns()) {
        model.post(all_different(line));
    }
    for edge in [cells.row(0), cells.column(0)] {
        edge.into_iter().zip(1..).for_each(|(cell, symbol)| model.post(cell.eq(symbol)));
    }

    let mut solver = model.solver();
    if let Outcome::Found(solution) = solver.first()? {
        println!("{}\n", solution.grid(&cells));
    }
    if let Count::Exact(count) = solver.count()? {
        println!("{count} reduced Latin squares of order {ORDER}");
    }
    Ok(())
}
