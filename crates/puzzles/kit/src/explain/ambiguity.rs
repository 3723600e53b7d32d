//! Where the answers of a puzzle differ.

use std::collections::BTreeSet;

use csp_core::prelude::*;

use crate::budget::{ANY_NODES, Reply};
use crate::{Budget, Modelled, Stopped};

/// The most pairs of a cell and a value that are examined. Each may take a search.
pub const MAX_CANDIDATES: u64 = 250_000;

/// Where the answers of a puzzle differ.
#[derive(Clone, Debug)]
pub struct Ambiguity {
    /// For each cell, in ascending order, exactly the values that it has in some answer. A settled cell has one.
    pub candidates: Vec<Vec<i64>>,
}

pub(super) fn find(
    modelled: &Modelled,
    givens: &[u8],
    known: [Solution; 2],
    budget: &Budget,
) -> Result<Ambiguity, Stopped> {
    let cells = &modelled.cells;
    if cells.iter().fold(0, |sum: u64, &cell| sum.saturating_add(modelled.model.domain(cell).size())) > MAX_CANDIDATES {
        return Err(Stopped::Refused(format!(
            "there are several answers, and over {MAX_CANDIDATES} candidates to try"
        )));
    }
    // Each answer vouches for a value of every cell, so answers that are unlike each other save searches.
    let mut solver = modelled.model.solver().propagation(Propagation::Learn).restart(Restart::Luby { scale: 100 });
    solver = solver.var_order(var::dom_wdeg()).value_order(value::random());
    let mut oracle = budget.oracle(solver);
    let mut assumptions = modelled.assumptions(givens);
    let open = oracle.propagate(assumptions.clone(), |domains| {
        let pairs = cells.iter().enumerate().flat_map(|(cell, &x)| domains.values(x).map(move |value| (cell, value)));
        pairs.collect::<Vec<_>>()
    })?;

    let mut seen = vec![BTreeSet::new(); cells.len()];
    let note = |seen: &mut [BTreeSet<i64>], solution: &Solution| {
        seen.iter_mut().zip(cells).for_each(|(values, &cell)| _ = values.insert(solution.value(cell)));
    };
    known.iter().for_each(|solution| note(&mut seen, solution));
    for (seed, (cell, value)) in (0..).zip(open.unwrap_or_default()) {
        if seen[cell].contains(&value) {
            continue;
        }
        oracle.amend(|solver| solver.seed(seed));
        match oracle.ask(assumptions.iter().copied().chain([cells[cell].eq(value)]), ANY_NODES)? {
            Reply::Possible(solution) => note(&mut seen, &solution),
            _ => assumptions.push(cells[cell].ne(value)),
        }
    }
    Ok(Ambiguity { candidates: seen.into_iter().map(Vec::from_iter).collect() })
}
