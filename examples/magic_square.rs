//! A magic square, and up to a side of 4 their number: `cargo run --example magic_square -- 5`

use csp_core::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let side: usize = std::env::args().nth(1).map_or(Ok(4), |text| text.parse())?;
    let (n, last) = (side as i64, side.checked_sub(1).ok_or("the side must be at least 1")?);

    let mut model = Model::new();
    let cells = model.grid(side, side, 1..=n * n);
    model.post(all_different(cells.cells()));
    for line in cells.rows().chain(cells.columns()).chain(cells.diagonals()) {
        model.post(sum(line).eq(n * (n * n + 1) / 2));
    }
    // Of the eight turns and reflections, keep the one whose corners are in this order.
    let [a, b, c, d] = [(0, 0), (0, last), (last, 0), (last, last)].map(|corner| cells[corner]);
    model.post(a.le(b) & b.le(c) & a.le(d));

    let mut solver = model.solver();
    if let Some(solution) = solver.first()?.solution() {
        println!("{}", solution.grid(&cells));
    }
    if side <= 4
        && let Count::Exact(count) = solver.count()?
    {
        println!("{count} magic squares, apart from turns and reflections");
    }
    Ok(())
}
