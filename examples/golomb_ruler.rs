//! The shortest ruler on which no two pairs of marks are equally far apart: `cargo run --example golomb_ruler -- 9`

use csp_core::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(8), |text| text.parse())?;
    if n < 2 {
        return Err("a ruler has at least 2 marks".into());
    }

    let mut model = Model::new();
    let marks = model.int_vars(n, 0..=(n * n) as i64);
    model.post(marks[0].eq(0) & all(marks.windows(2).map(|pair| pair[0].lt(pair[1]))));
    let pairs = (0..n).flat_map(|right| (0..right).map(move |left| (left, right)));
    model.post(all_different(pairs.map(|(left, right)| marks[right] - marks[left])));
    // Of a ruler and its mirror image, keep the one that starts with the shorter gap.
    model.post((marks[1] - marks[0]).le(marks[n - 1] - marks[n - 2]));
    model.minimise(marks[n - 1]);

    let optimum = model.solver().optimise(|better| println!("length {}", better.objective))?;
    if let Optimum::Optimal(solution) = optimum {
        println!("shortest: {:?}", solution.values(&marks));
    }
    Ok(())
}
