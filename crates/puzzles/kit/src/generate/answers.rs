//! Random answers to a blank puzzle.

use csp_core::prelude::*;

use super::Rng;
use crate::budget::{ANY_NODES, Oracle, Reply};
use crate::{Budget, Modelled, Stopped};

/// A blank grid nearly always fills with hardly a step back. Past this many nodes a cell, learning takes over.
const NODES_PER_CELL: u64 = 3;

pub(super) struct Answers<'a> {
    modelled: &'a Modelled,
    quick: Oracle<'a>,
    thorough: Oracle<'a>,
}

impl<'a> Answers<'a> {
    pub fn new(modelled: &'a Modelled, budget: &'a Budget) -> Self {
        let solver = || modelled.model.solver().value_order(value::random());
        let quick = solver().var_order(var::first_fail()).propagation(Propagation::Forward);
        let thorough =
            solver().var_order(var::dom_wdeg()).propagation(Propagation::Learn).restart(Restart::Luby { scale: 100 });
        Self { modelled, quick: budget.oracle(quick), thorough: budget.oracle(thorough) }
    }

    pub fn draw(&mut self, random: &mut Rng) -> Result<Vec<i64>, Stopped> {
        let few = NODES_PER_CELL * self.modelled.cells.len() as u64;
        for attempt in 0..3 {
            let (oracle, nodes) = if attempt < 2 { (&mut self.quick, few) } else { (&mut self.thorough, ANY_NODES) };
            oracle.amend(|solver| solver.seed(random.u64(..)));
            if let Reply::Possible(solution) = oracle.ask([], nodes)? {
                return Ok(self.modelled.answer(&solution));
            }
        }
        Err(Stopped::Refused("no grid meets these rules".into()))
    }
}
