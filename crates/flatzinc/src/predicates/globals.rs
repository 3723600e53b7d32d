//! The global constraints that the solver library passes on. Indices count from 0, and matrices come row by row.

use csp_core::prelude::*;

use super::{Arguments, Meaning, Predicate};
use crate::translate::Builder;

const fn global(
    name: &'static str,
    signature: &'static str,
    state: fn(&mut Builder, Arguments) -> Constraint,
) -> Predicate {
    Predicate { name, signature, meaning: Meaning::Global(state) }
}

pub(super) static GLOBALS: &[Predicate] = &[
    global("array_bool_xor", "B", |b, a| odd(b.atoms(a.literals(0)))),
    global("csp_table", "VI", |b, a| rows(a, |rows| table(b.vars(a.views(0)), rows))),
    global("csp_table_imp", "VIb", |b, a| {
        b.atom(a.literal(2)).implies(rows(a, |rows| table(b.vars(a.views(0)), rows)))
    }),
    global("csp_forbidden_imp", "VIb", |b, a| {
        b.atom(a.literal(2)).implies(rows(a, |rows| forbidden(b.vars(a.views(0)), rows)))
    }),
    global("csp_regular", "VIIis", |b, a| automaton(b, a, a.ints(2).map(|to| (to..=to).into()))),
    global("csp_regular_nfa", "VISis", |b, a| automaton(b, a, a.sets(2).cloned())),
    global("csp_inverse", "ViVi", |b, a| inverse(from_zero(b, a, 0, 3), from_zero(b, a, 2, 1))),
];

fn invalid(cause: &str) -> Constraint {
    Constraint::invalid(ModelError::BadArgument(cause.to_owned()))
}

/// The array at `array`, less the integer at `first`.
fn from_zero(builder: &mut Builder, a: Arguments, array: usize, first: usize) -> Vec<IntVar> {
    a.views(array).map(|x| builder.var(x) - a.int(first)).collect()
}

/// Cuts the second argument into rows as long as the first.
fn rows(a: Arguments, state: impl FnOnce(std::slice::Chunks<i64>) -> Constraint) -> Constraint {
    let (width, cells) = (a.values(0).len(), a.ints(1).collect::<Vec<_>>());
    if width == 0 || !cells.len().is_multiple_of(width) {
        return invalid("the table is not a whole number of rows");
    }
    state(cells.chunks(width))
}

/// The arguments are the items, the symbols, the targets of each state and symbol, the start and the accepting states.
/// States count from 1.
fn automaton(builder: &mut Builder, a: Arguments, targets: impl Iterator<Item = Domain>) -> Constraint {
    let (symbols, cells) = (a.ints(1).collect::<Vec<_>>(), a.values(2).len());
    let states = Domain::from(1..=cells.checked_div(symbols.len()).unwrap_or(0) as i64);
    if !cells.is_multiple_of(symbols.len()) || !states.contains(a.int(3)) {
        return invalid("the transitions do not fit the symbols and the start state");
    }
    let mut transitions = Vec::new();
    for (cell, targets) in targets.enumerate() {
        let (from, symbol) = (cell / symbols.len() + 1, symbols[cell % symbols.len()]);
        transitions.extend(targets.intersection(&states).values().map(|to| (from, symbol, to as usize)));
    }
    let accepting = a.set(4).intersection(&states);
    let automaton = Automaton::new(a.int(3) as usize, transitions, accepting.values().map(|state| state as usize));
    regular(builder.vars(a.views(0)), &automaton)
}
