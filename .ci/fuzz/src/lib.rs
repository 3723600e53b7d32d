//! What the fuzz targets share.

use std::io::sink;
use std::time::Duration;

use csp_kit::prelude::*;
use csp_kit::read::{Item, Puzzles, Source};

/// Enough to reach propagation and learning, and little enough for thousands of inputs a second.
const NODE_LIMIT: u64 = 20;
const TIME_LIMIT: Duration = Duration::from_millis(5);
/// Larger puzzles are valid but slow, so they get no further than their model.
const MAX_CELLS: usize = 400;

/// Reads `bytes`, then models, searches and draws the first puzzle. Returns each puzzle's givens, or its error.
pub fn exercise(kind: &Kind, options: &Options, bytes: &[u8]) -> Vec<Result<Vec<u8>, ReadError>> {
    let (mut results, mut first) = (Vec::new(), None);
    for item in Puzzles::new(Source::text(bytes), kind.reader(options).expect("valid options"), 4) {
        match item {
            Item::Batch(batch) => {
                results.extend(batch.instances().map(|instance| Ok(instance.givens)));
                first = first.or(batch.instances().next());
            }
            Item::Invalid(error) => results.push(Err(error)),
            Item::Warning(_) | Item::Waiting => {}
        }
    }
    first.iter().for_each(solve_and_draw);
    results
}

fn solve_and_draw(instance: &Instance) {
    let (modelled, givens) = (instance.modelled(), &instance.givens);
    assert!(givens.is_empty() || givens.len() == modelled.cells.len());
    if modelled.cells.len() > MAX_CELLS {
        return;
    }
    let solver = modelled.solver(givens).node_limit(NODE_LIMIT);
    let outcome = solver.time_limit(TIME_LIMIT).first();
    let answer = match outcome.expect("a puzzle that was read has a valid model") {
        Outcome::Found(solution) => Some(modelled.answer(&solution)),
        _ => None,
    };
    let drawing = modelled.puzzle.draw(&modelled.marks(givens, answer.as_deref()));
    drawing.to_terminal(false);
    csp_kit::draw::Sheet::default().add(&drawing, "");
}

/// Takes FlatZinc through the simplifier and into a short search. Its length picks the flags.
pub fn solve_flatzinc(text: &str) {
    let options = csp_flatzinc::Options {
        free_search: text.len().is_multiple_of(2),
        solution_limit: text.len().is_multiple_of(3).then_some(3),
        time_limit: Some(TIME_LIMIT),
        ..Default::default()
    };
    let _ = csp_flatzinc::run(text, &options, &mut sink(), &mut sink());
    let _ = csp_flatzinc::Translation::new(text);
}
