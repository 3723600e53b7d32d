//! The global constraints that the solver library passes on. Matrices come row by row.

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
    global("csp_circuit", "Vi", |b, a| circuit(from_zero(b, a, 0, 1))),
    global("csp_subcircuit", "Vi", |b, a| subcircuit(from_zero(b, a, 0, 1))),
    global("csp_connected", "BiII=B=", graph),
    global("fzn_disjunctive", "VV=", |b, a| disjunctive(rows_of(b, a).map(|[start, duration]| (start, duration)))),
    global("fzn_disjunctive_strict", "VV=", |b, a| {
        disjunctive_strict(rows_of(b, a).map(|[start, duration]| (start, duration)))
    }),
    global("fzn_cumulative", "VV=V=v", |b, a| cumulative(rows_of::<3>(b, a).map(<(_, _, _)>::from), b.var(a.view(3)))),
    global("csp_no_overlap", "VV=V=V=b", |b, a| {
        let rectangles = rows_of::<4>(b, a).map(<(_, _, _, _)>::from);
        if a.int(4) == 1 { no_overlap_strict(rectangles) } else { no_overlap(rectangles) }
    }),
    global("csp_bin_packing", "ViVI=", |b, a| {
        bin_packing(from_zero(b, a, 2, 1).into_iter().zip(a.ints(3)), b.vars(a.views(0)))
    }),
    global("csp_cardinality", "VIV=", |b, a| global_cardinality(b.vars(a.views(0)), a.ints(1).zip(b.vars(a.views(2))))),
    global("fzn_nvalue", "vV", |b, a| distinct_count(b.vars(a.views(1))).eq(b.var(a.view(0)))),
    global("fzn_alldifferent_except", "Vs", |b, a| all_different_except(b.vars(a.views(0)), a.set(1).clone())),
    global("csp_value_precedence", "IV", |b, a| value_precedence(a.ints(0), b.vars(a.views(1)))),
    global("fzn_lex_less_int", "VV", |b, a| lex_less(b.vars(a.views(0)), b.vars(a.views(1)))),
    global("fzn_lex_less_bool", "BB", |b, a| lex_less(b.vars(a.views(0)), b.vars(a.views(1)))),
    global("fzn_lex_lesseq_int", "VV", |b, a| lex_less_equal(b.vars(a.views(0)), b.vars(a.views(1)))),
    global("fzn_lex_lesseq_bool", "BB", |b, a| lex_less_equal(b.vars(a.views(0)), b.vars(a.views(1)))),
];

/// The first `N` arguments, which are equally long arrays, side by side.
fn rows_of<const N: usize>(builder: &mut Builder, a: Arguments) -> impl Iterator<Item = [IntVar; N]> + use<N> {
    let columns: [Vec<IntVar>; N] = std::array::from_fn(|column| builder.vars(a.views(column)));
    (0..a.values(0).len()).map(move |row| columns.each_ref().map(|column| column[row]))
}

/// The arguments are the nodes, the first one's number, the two ends of each edge, and the edges.
fn graph(builder: &mut Builder, a: Arguments) -> Constraint {
    let node = |number: i64| usize::try_from(number.saturating_sub(a.int(1))).unwrap_or(usize::MAX);
    let edges = a.ints(2).zip(a.ints(3)).zip(builder.atoms(a.literals(4)));
    connected(builder.atoms(a.literals(0)), edges.map(|((from, to), edge)| (node(from), node(to), edge)))
}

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
