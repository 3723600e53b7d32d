//! Where the answers of a puzzle differ.
//!
//! Each answer vouches for a value of every cell. If there are only a few, they are all listed. Otherwise quick searches
//! for answers that are unlike those before go first, for as long as they mostly succeed. Then each value that is still
//! unseen gets a full search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use csp_core::prelude::*;
use rustc_hash::FxHashMap;

use super::MAX_CANDIDATES;
use crate::budget::{ANY_NODES, Reply};
use crate::{Budget, Modelled, Stopped};

/// With fewer answers than this, one search for them all is far shorter than one for each value that none has.
const FEW_ANSWERS: usize = 32;
/// A quick search gets this many nodes for each cell that is open.
const NODES_PER_CELL: u64 = 3;
/// A full search gets this many more on the solver that serves them all, and then a solver of its own.
const NODES_BEFORE_STARTING_AFRESH: u64 = 2000;
/// Quick searches end once they have failed this many times more than they have succeeded.
const MAX_SHORTFALL: usize = 3;

/// Where the answers of a puzzle differ.
#[derive(Clone, Debug)]
pub struct Ambiguity {
    /// For each cell, in ascending order, exactly the values that it has in some answer. A settled cell has one.
    pub candidates: Vec<Vec<i64>>,
}

/// Each cell's values that propagation leaves, with whether an answer has had them. A value order reads them.
struct Sightings {
    cells: Vec<IntVar>,
    cells_by_variable: FxHashMap<usize, usize>,
    values: Vec<Vec<(i64, AtomicBool)>>,
}

impl Sightings {
    fn note(&self, solution: &Solution) {
        for (&cell, values) in self.cells.iter().zip(&self.values) {
            let place = values.partition_point(|(value, _)| *value < solution.value(cell));
            values[place].1.store(true, Relaxed);
        }
    }

    fn of(&self, cell: usize, is_seen: bool) -> impl Iterator<Item = i64> {
        self.values[cell].iter().filter(move |(_, seen)| seen.load(Relaxed) == is_seen).map(|(value, _)| *value)
    }

    /// It skips what is seen while it is being read.
    fn unseen(&self) -> impl Iterator<Item = Atom> {
        (0..self.cells.len()).flat_map(|cell| self.unseen_in(cell))
    }

    fn unseen_in(&self, cell: usize) -> impl Iterator<Item = Atom> {
        self.of(cell, false).map(move |value| self.cells[cell].eq(value))
    }

    fn quick_nodes(&self) -> u64 {
        NODES_PER_CELL * self.values.iter().filter(|values| values.len() > 1).count() as u64
    }

    /// A random value, and one that is new for its cell if any is left.
    fn new_values_first(self: &Arc<Self>) -> impl ValueOrder + use<> {
        let this = self.clone();
        value::from_fn(move |state, x| {
            let cell = this.cells_by_variable.get(&x.index());
            let new = cell.into_iter().flat_map(|&cell| this.unseen_in(cell)).filter(|&atom| !state.is_false(atom));
            match &new.collect::<Vec<_>>()[..] {
                [] => value::random().branch(state, x),
                new => new[state.random_below(new.len() as u64) as usize],
            }
        })
    }
}

pub(super) fn find(
    modelled: &Modelled,
    givens: &[u8],
    known: [Solution; 2],
    budget: &Budget,
) -> Result<Ambiguity, Stopped> {
    let (cells, mut model) = (&modelled.cells, modelled.model.clone());
    if cells.iter().fold(0, |sum: u64, &cell| sum.saturating_add(model.domain(cell).size())) > MAX_CANDIDATES {
        let cause = format!("there are several answers, and over {MAX_CANDIDATES} candidates to try");
        return Err(Stopped::Refused(cause));
    }
    modelled.assumptions(givens).into_iter().for_each(|given| model.post(given));
    let values = budget.oracle(model.solver()).propagate([], |domains| {
        cells.iter().map(|&x| domains.values(x).map(|value| (value, false.into())).collect()).collect()
    })?;
    let sightings = Arc::new(Sightings {
        cells: cells.clone(),
        cells_by_variable: cells.iter().map(|x| x.index()).zip(0..).collect(),
        values: values.expect("propagation keeps every answer"),
    });
    known.iter().for_each(|solution| sightings.note(solution));
    let list = |solver: &mut Solver| Ok(solver.solutions()?.take(FEW_ANSWERS).inspect(|it| sightings.note(it)).count());
    if budget.oracle(model.solver()).run(list)? == FEW_ANSWERS {
        sample(&model, &sightings, budget)?;
        exhaust(&model, &sightings, budget)?;
    }
    Ok(Ambiguity { candidates: (0..cells.len()).map(|cell| sightings.of(cell, true).collect()).collect() })
}

fn sample(model: &Model, sightings: &Arc<Sightings>, budget: &Budget) -> Result<(), Stopped> {
    let solver = model.solver().propagation(Propagation::Forward).value_order(sightings.new_values_first());
    let (mut oracle, mut credit, nodes) = (budget.oracle(solver), MAX_SHORTFALL, sightings.quick_nodes());
    for (atom, seed) in sightings.unseen().zip(0..) {
        oracle.amend(|solver| solver.seed(seed));
        match oracle.ask([atom], nodes)? {
            Reply::Possible(solution) => {
                sightings.note(&solution);
                credit += 1;
            }
            _ if credit == 1 => break,
            _ => credit -= 1,
        }
    }
    Ok(())
}

fn exhaust(model: &Model, sightings: &Arc<Sightings>, budget: &Budget) -> Result<(), Stopped> {
    let solver = model.solver().propagation(Propagation::Learn).restart(Restart::Luby { scale: 100 });
    let mut oracle = budget.oracle(solver.var_order(var::dom_wdeg()).value_order(sightings.new_values_first()));
    let (mut known, nodes) = (Vec::new(), sightings.quick_nodes() + NODES_BEFORE_STARTING_AFRESH);
    for (atom, seed) in sightings.unseen().zip(0..) {
        oracle.amend(|solver| solver.seed(seed));
        match oracle.insist(&[&known[..], &[atom]].concat(), nodes, ANY_NODES)? {
            Reply::Possible(solution) => sightings.note(&solution),
            _ => known.push(!atom),
        }
    }
    Ok(())
}
