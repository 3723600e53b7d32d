//! Adds a heuristic in ten lines and races it: `cargo run --release --example heuristic [PAGE.html]`

use csp_kit::prelude::*;
use csp_lab::{Comparison, Contender, Limits, Metric, Problem};
use csp_queens::Queens;

/// First-fail, with ties going to the row nearest the middle of the board, and the middle column first.
fn inside_out() -> Strategy {
    let rows = var::min_by_key(|state, queen| {
        let middle = state.model().variables().len() / 2;
        (state.size(queen), queen.index().abs_diff(middle))
    });
    Strategy::default().var_order(rows).value_order(value::middle()).propagation(Propagation::Forward)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let results = Comparison::new()
        .problems((20..=60).step_by(2).map(|n| Problem::puzzle(format!("{n} queens"), Instance::new(Queens(n)))))
        .contender(Contender::new("inside-out", inside_out()))
        .contenders(Contender::grid(&["input-order", "first-fail"], &["min", "middle"], &["forward"], &[])?)
        .limits(Limits { nodes: Some(20_000), ..Limits::default() })
        .run()?;
    println!("{}", results.ranking(Metric::Nodes));
    if let Some(page) = std::env::args_os().nth(1) {
        std::fs::write(page, results.to_html(Metric::Nodes, "cargo run --release --example heuristic"))?;
    }
    Ok(())
}
