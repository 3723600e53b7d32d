//! Atoms as text, such as `3=5 4!2 7>3 7<6`: a cell's position, then `=`, `!` for ≠, `>` for ≥ or `<` for ≤, and a value.
//!
//! They speak of the puzzle's cells and not of its model, so a journal outlives a change of model.

use std::collections::HashMap;

use csp_core::{Atom, Claim, IntVar};
use csp_kit::Modelled;

pub struct Notation {
    /// The cells, then any other variables that the puzzle has made part of the answer.
    cells: Vec<IntVar>,
    cell_by_variable: HashMap<usize, usize>,
}

impl Notation {
    pub fn new(modelled: &Modelled) -> Self {
        let mut cells = modelled.cells.clone();
        let mut cell_by_variable: HashMap<_, _> = cells.iter().map(|cell| cell.index()).zip(0..).collect();
        for x in modelled.model.answer_variables() {
            cell_by_variable.entry(x.index()).or_insert_with(|| {
                cells.push(x);
                cells.len() - 1
            });
        }
        Self { cells, cell_by_variable }
    }

    /// The atoms must be on answer variables, as those of a part are.
    pub fn write(&self, atoms: &[Atom]) -> String {
        let word = |atom: &Atom| {
            let cell = self.cell_by_variable[&atom.var().index()];
            match atom.claim_on(self.cells[cell]) {
                Claim::Equal(value) => format!("{cell}={value}"),
                Claim::NotEqual(value) => format!("{cell}!{value}"),
                Claim::AtLeast(value) => format!("{cell}>{value}"),
                Claim::AtMost(value) => format!("{cell}<{value}"),
            }
        };
        atoms.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    pub fn read(&self, text: &str) -> Option<Vec<Atom>> {
        let atom = |word: &str| {
            let (cell, rest) = word.split_at(word.find(['=', '!', '>', '<'])?);
            let (x, value) = (*self.cells.get(cell.parse::<usize>().ok()?)?, rest[1..].parse::<i64>().ok()?);
            Some(match &rest[..1] {
                "=" => x.eq(value),
                "!" => x.ne(value),
                ">" => x.ge(value),
                _ => x.le(value),
            })
        };
        text.split_whitespace().map(atom).collect()
    }
}
