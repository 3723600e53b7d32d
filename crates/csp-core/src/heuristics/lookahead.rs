//! Trying branches without taking them.

use std::ops::Deref;

use super::State;
use crate::compile::compile;
use crate::engine::{Domains, Engine, ones};
use crate::limits::Alarm;
use crate::model::{Atom, IntVar};
use crate::search::Propagation;

/// How much one variable lost to a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Narrowing {
    /// The variable.
    pub var: IntVar,
    /// Its number of values before the branch.
    pub before: u64,
    /// Its number of values after propagation.
    pub after: u64,
}

/// A second engine on which a heuristic can try branches. Its work costs time, and is not counted as nodes.
///
/// It dereferences to its own [`Domains`].
#[derive(Clone)]
pub struct Lookahead {
    engine: Engine,
    alarm: Alarm,
    narrowings: Vec<Narrowing>,
}

impl Lookahead {
    /// Compiles the model of a search again, for this level of propagation.
    pub fn new(state: &State, level: Propagation) -> Self {
        Self { engine: compile(state.model(), Some(level)), alarm: state.shared.alarm.clone(), narrowings: Vec::new() }
    }

    /// Copies the domains of the search's current node. Returns false if they fail at this level of propagation.
    pub fn move_to(&mut self, state: &State) -> bool {
        self.engine.backtrack(0);
        if self.engine.propagate(&self.alarm).is_err() {
            return false;
        }
        self.engine.push_level();
        state.model().variables().all(|x| self.copy_domain(state, x)) && self.engine.propagate(&self.alarm).is_ok()
    }

    /// Holes are copied among the first 64 values only, so that a huge domain costs no more than a small one.
    fn copy_domain(&mut self, state: &State, x: IntVar) -> bool {
        let (min, max) = (state.min(x), state.max(x));
        self.engine.decide(x.ge(min)).and_then(|()| self.engine.decide(x.le(max))).is_ok()
            && ones(self.word(x, min) & !state.word(x, min))
                .all(|bit| self.engine.decide(x.ne(min + i64::from(bit))).is_ok())
    }

    /// Whether the search has run out of time or been cancelled, so that looking further ahead is of no use.
    pub fn is_interrupted(&self) -> bool {
        self.alarm.check().is_err()
    }

    /// Takes a branch and propagates. After false, which means failure, only [`pop`](Self::pop) is of use.
    pub fn push(&mut self, atoms: &[Atom]) -> bool {
        self.engine.push_level();
        atoms.iter().all(|&atom| self.engine.decide(atom).is_ok()) && self.engine.propagate(&self.alarm).is_ok()
    }

    /// Undoes the last [`push`](Self::push), and returns what it had narrowed.
    pub fn pop(&mut self, state: &State) -> &[Narrowing] {
        let (domains, model) = (self.engine.domains(), state.model());
        let narrowed = domains.latest_changes().iter().map(|change| model.variable(change.var as usize));
        self.narrowings.clear();
        self.narrowings.extend(narrowed.map(|var| Narrowing { var, before: 0, after: domains.size(var) }));
        self.narrowings.sort_unstable_by_key(|narrowing| narrowing.var.index());
        self.narrowings.dedup();
        self.engine.backtrack(self.engine.level().saturating_sub(1));
        for narrowing in &mut self.narrowings {
            narrowing.before = self.engine.domains().size(narrowing.var);
        }
        &self.narrowings
    }

    /// What a branch would narrow, or `None` if it would fail.
    pub fn probe(&mut self, state: &State, atoms: &[Atom]) -> Option<&[Narrowing]> {
        let holds = self.push(atoms);
        Some(self.pop(state)).filter(|_| holds)
    }
}

impl Deref for Lookahead {
    type Target = Domains;

    fn deref(&self) -> &Domains {
        self.engine.domains()
    }
}
