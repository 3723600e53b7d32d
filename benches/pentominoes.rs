//! Counts the 6 by 10 pentomino tilings, without symmetry, beside dancing links: `cargo bench --bench pentominoes`

#[path = "../examples/pentominoes.rs"]
#[expect(dead_code, reason = "only the example's model is measured")]
mod example;

use std::time::Instant;

use csp_benches::dancing_links::count_exact_covers;

const HEIGHT: usize = 6;
const WIDTH: usize = 10;

/// Each count takes seconds, so the best of a few runs serves in place of criterion's many.
const RUNS: usize = 2;

/// The count, and the seconds that it took.
fn best_of_runs(count: impl Fn() -> u128) -> (u128, f64) {
    let timed = |_| {
        let start = Instant::now();
        (count(), start.elapsed().as_secs_f64())
    };
    (0..RUNS).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a run")
}

fn main() {
    // `cargo test --benches` runs this too, but without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let (pieces, mut options) = (example::PIECES.len(), Vec::new());
    for (piece, (_, shape)) in example::PIECES.into_iter().enumerate() {
        for cells in example::placements(shape, HEIGHT, WIDTH) {
            options.push(cells.iter().map(|(row, column)| pieces + column * HEIGHT + row).chain([piece]).collect());
        }
    }
    let baseline = best_of_runs(|| count_exact_covers(pieces + HEIGHT * WIDTH, &options).into());
    let ours = best_of_runs(|| {
        let count = example::model(HEIGHT, WIDTH).0.solver().count().expect("a valid model");
        count.exact().expect("there is no limit")
    });
    assert_eq!(ours.0, baseline.0);
    println!("{} tilings: dancing links {:.2} s, csp {:.2} s, {:.1}x", ours.0, baseline.1, ours.1, baseline.1 / ours.1);
}
