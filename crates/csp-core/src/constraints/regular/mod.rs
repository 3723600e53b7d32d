//! A sequence that an automaton accepts. Domain consistent on distinct variables.
//!
//! An automaton that mostly steps to the same or the next state, as that of a pattern does, runs as the bit-parallel
//! propagator in `layers`. Any other becomes `clauses`, which learn far better, unless there would be too many.
//! What fits neither gets a variable for the state at each step, and a table of the transitions.

mod clauses;
mod layers;

use std::sync::Arc;

use self::clauses::Unrolled;
use self::layers::{Layers, Moves};
use super::membership::within;
use super::table::table;
use crate::model::{Assignment, Constraint, Domain, Expr, Global, IntVar, Model};

/// With up to this many kinds of move, the propagator is the faster: 3 times on nonograms, which have 3 kinds.
/// Under learning, clauses were 2 to 6 times faster on rosters and tilings, which have 15 to 90.
const FEW_MOVES: usize = 8;
/// Nor do clauses repay their set-up on a sequence this short: skyscrapers took four times as long with them.
const SHORT: usize = 9;
/// Clauses serve up to this many transitions over all steps, each a few clauses.
const MAX_UNROLLED: usize = 1 << 16;

/// A transition `(from, symbol, to)`.
type Transition = (usize, i64, usize);

fn sorted_set(states: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut states: Vec<usize> = states.collect();
    states.sort_unstable();
    states.dedup();
    states
}

/// A finite automaton. A state may have any number of transitions on a symbol; with none, it rejects.
///
/// It runs fastest when most transitions lead to the same state or to one a few numbers on.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// States are numbered from 0 without gaps.
    states: usize,
    start: usize,
    /// Sorted.
    transitions: Arc<[Transition]>,
    accepting: Arc<[usize]>,
}

impl Automaton {
    /// Takes each transition as `(from, symbol, to)`. Any numbers serve as states.
    pub fn new(
        start: usize,
        transitions: impl IntoIterator<Item = (usize, i64, usize)>,
        accepting: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut transitions: Vec<_> = transitions.into_iter().collect();
        transitions.sort_unstable();
        let names = sorted_set(transitions.iter().flat_map(|&(from, _, to)| [from, to]).chain([start]));
        let number = |name: usize| names.partition_point(|&other| other < name);
        Self {
            states: names.len(),
            start: number(start),
            transitions: transitions.iter().map(|&(from, symbol, to)| (number(from), symbol, number(to))).collect(),
            accepting: accepting.into_iter().filter_map(|name| names.binary_search(&name).ok()).collect(),
        }
    }

    /// Whether some run on `symbols` ends in an accepting state.
    pub fn accepts(&self, symbols: impl IntoIterator<Item = i64>) -> bool {
        let mut states = vec![self.start];
        for symbol in symbols {
            let leaving = states.iter().flat_map(|&state| self.leaving(state));
            states = sorted_set(leaving.filter(|transition| transition.1 == symbol).map(|transition| transition.2));
        }
        self.accepting.iter().any(|state| states.binary_search(state).is_ok())
    }

    fn leaving(&self, state: usize) -> &[Transition] {
        let from = |state: usize| self.transitions.partition_point(|transition| transition.0 < state);
        &self.transitions[from(state)..from(state + 1)]
    }
}

/// The automaton accepts the values of `items`, in order.
///
/// ```
/// # use csp_core::prelude::*;
/// let no_two_ones = Automaton::new(0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]);
/// let mut model = Model::new();
/// let bits = model.int_vars(10, 0..=1);
/// model.post(regular(&bits, &no_two_ones));
/// assert_eq!(model.solver().count()?, Count::Exact(144));
/// # Ok::<(), ModelError>(())
/// ```
pub fn regular(items: impl IntoIterator<Item = impl Into<Expr>>, automaton: &Automaton) -> Constraint {
    let automaton = automaton.clone();
    Constraint::over(items, move |vars| {
        let max_unrolled = if vars.len() <= SHORT && automaton.states <= 64 { 0 } else { MAX_UNROLLED };
        Constraint::global(Regular { vars, automaton: automaton.clone(), max_unrolled })
    })
}

struct Regular {
    vars: Vec<IntVar>,
    automaton: Automaton,
    max_unrolled: usize,
}

impl Regular {
    fn post_steps(&self, model: &mut Model) {
        let Automaton { states, start, transitions, accepting } = &self.automaton;
        let rows: Vec<[i64; 3]> =
            transitions.iter().map(|&(from, symbol, to)| [from as i64, symbol, to as i64]).collect();
        let mut state = IntVar::constant(*start as i64);
        for &x in &self.vars {
            let next = model.int_var(0..*states as i64);
            model.post(table([state, x, next], &rows));
            state = next;
        }
        model.post(within(state, accepting.iter().map(|&state| state as i64).collect::<Domain>()));
    }
}

impl Global for Regular {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.automaton.accepts(values.values(&self.vars))
    }

    fn decompose(&self, model: &mut Model) {
        let Self { vars, automaton, max_unrolled } = self;
        if vars.is_empty() {
            return model.post(automaton.accepts([]));
        }
        let moves = Moves::new(automaton);
        if moves.as_ref().is_none_or(|moves| moves.len() > FEW_MOVES)
            && let Some(unrolled) = Unrolled::new(model, vars, automaton, *max_unrolled)
        {
            return unrolled.post(model, vars, automaton);
        }
        let Some(moves) = moves else { return self.post_steps(model) };
        let (vars, automaton) = (vars.clone(), automaton.clone());
        match automaton.states.div_ceil(64) {
            1 => model.post(Layers::<1>::new(vars, automaton, moves)),
            2..=4 => model.post(Layers::<4>::new(vars, automaton, moves)),
            5..=16 => model.post(Layers::<16>::new(vars, automaton, moves)),
            _ => self.post_steps(model),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Draw, Harness};

    /// A few states that matter, spread out among `filler` that are never reached.
    fn random_regular(draw: &mut Draw, filler: i64, max_unrolled: usize) -> Constraint {
        let states: Vec<usize> = (0..draw.size(1..=5)).map(|_| 2 * draw.int(0..=filler + 4) as usize).collect();
        let state = |draw: &mut Draw| states[draw.int(0..=states.len() as i64 - 1) as usize];
        let mut transitions: Vec<_> = (0..filler as usize).map(|i| (2 * i + 1, 0, 2 * i + 1)).collect();
        for _ in 0..draw.size(0..=4 * states.len()) {
            transitions.push((state(draw), if draw.one_in(8) { draw.value() } else { draw.int(0..=2) }, state(draw)));
        }
        let automaton = Automaton::new(state(draw), transitions, [state(draw), state(draw)]);
        let vars = (0..draw.size(0..=6)).map(|_| draw.var_in(0..=2)).collect();
        Constraint::global(Regular { vars, automaton, max_unrolled })
    }

    #[test]
    fn is_domain_consistent() {
        for max_unrolled in [0, MAX_UNROLLED] {
            Harness::new(|draw| random_regular(draw, 0, max_unrolled)).consistency(Consistency::Domain).assert();
        }
    }

    #[test]
    fn states_may_take_several_words() {
        let harness = Harness::new(|draw| {
            let filler = [100, 200, 600][draw.size(0..=2)];
            random_regular(draw, filler, 0)
        });
        harness.consistency(Consistency::Domain).cases(100).assert();
    }
}
