//! Learning from a conflict: the nogood becomes a clause, and the search jumps back to where it first applies.

use super::analysis::LevelSet;
use super::causes::Causes;
use super::clauses::Clauses;
use super::history::Cause;
use super::literals::{Encoding, Lit};
use super::{ASSUMPTION_LEVEL, Engine};
use crate::model::{Atom, Side};

/// Learnt clauses are thinned after this many conflicts, and each time after the second figure more, up to the third.
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_GROWTH: u64 = 200;
const MAX_REDUCTION_INTERVAL: u64 = 20_000;

/// Assumptions share a level but have nothing else in common, so this many literals there count as one more level.
const ASSUMPTIONS_PER_GLUE: u32 = 4;

/// What came of a conflict.
pub(crate) enum Lesson {
    /// The engine has jumped back and made one more atom true. The clause spans `glue` levels.
    Learnt { glue: u32 },
    /// The assumptions in this core cannot all hold.
    Refuted(Vec<Atom>),
}

/// Borrows the parts of an engine that causes refer to, and no others.
macro_rules! causes {
    ($engine:expr) => {
        Causes {
            store: &$engine.store,
            clauses: &$engine.clauses,
            precedences: &$engine.precedences,
            slots: &$engine.propagators.slots,
        }
    };
}
pub(super) use causes;

impl Engine {
    /// Switches learning on or off, after undoing every level. Clauses learnt so far stay in force.
    pub fn set_learning(&mut self, learns: bool) {
        self.backtrack(0);
        self.learns = learns;
        if learns && self.store.history.events.is_empty() {
            self.store.history.cover(self.store.domains.len());
            self.is_watched.fill(true);
            (0..self.store.domains.len()).for_each(|var| self.make_boolean_literal(var));
        }
        self.reserve_literals();
    }

    /// Under learning each Boolean has its literal from the start, so that it can gather activity.
    pub(super) fn make_boolean_literal(&mut self, var: usize) {
        if let Encoding::Boolean(_) = self.store.literals.encoding(var) {
            self.literal(Atom::bound(Side::of(var), self.store.domains.cell(var).base + 1));
        }
    }

    pub fn learns(&self) -> bool {
        self.learns
    }

    pub(super) fn reserve_literals(&mut self) {
        self.clauses.reserve(self.store.literals.pairs());
        self.activity.reserve(self.store.literals.pairs());
    }

    /// Analyses the conflict that just happened, above the root and under learning.
    ///
    /// A nogood that `shrinks` is shorter, but speaks of the choices made and no longer of what they left.
    pub fn learn(&mut self, shrinks: bool) -> Lesson {
        let level = self.analysis.start(&causes!(self));
        if level as usize <= ASSUMPTION_LEVEL {
            return Lesson::Refuted(self.core());
        }
        self.analysis.find_nogood(&causes!(self), level, shrinks);
        let mut clause = std::mem::take(&mut self.clause);
        clause.clear();
        let (history, literals) = (&self.store.history, &mut self.store.literals);
        for &premise in &self.analysis.nogood {
            let lit = literals.find_or_make(&self.store.domains, history.atom_of(premise));
            if literals.truth.of(lit) == 0 {
                literals.assign_late(lit, premise.event, history.event(premise.event).level as usize);
            }
            clause.push(!lit);
        }
        self.reserve_literals();
        self.credit_involved();
        self.activity.offer_target(self.store.literals.before(level as usize));

        let history = &self.store.history;
        let mut levels = self.analysis.nogood.iter().map(|premise| history.event(premise.event).level);
        let assumed = levels.clone().filter(|&level| level as usize == ASSUMPTION_LEVEL).count() as u32;
        let glue = self.analysis.levels.fill(levels.clone()) + assumed.saturating_sub(1) / ASSUMPTIONS_PER_GLUE;
        self.steps += std::mem::take(&mut self.analysis.premises.total) / 2;
        self.backtrack(levels.nth(1).unwrap_or(0) as usize);
        let cause = if clause.len() > 1 { self.clauses.learn(&clause, glue) } else { Cause::Decision };
        let asserted = self.set(self.store.literals.atom(clause[0]), cause);
        debug_assert!(asserted.is_ok(), "the implication point was open before its level");
        self.clause = clause;
        self.conflicts_since_reduction += 1;
        Lesson::Learnt { glue }
    }

    /// The atoms of the nogood that [`learn`](Self::learn) found last.
    pub fn latest_nogood(&self) -> impl ExactSizeIterator<Item = Atom> + Clone {
        self.clause.iter().map(|&lit| self.store.literals.atom(!lit))
    }

    /// Raises the activity of the literals, and renews the clauses, that took part in the conflict.
    fn credit_involved(&mut self) {
        let (history, literals) = (&self.store.history, &self.store.literals);
        let glue = |levels: &mut LevelSet, clauses: &Clauses, offset| {
            levels.fill(clauses.literals(offset).map(|lit: Lit| history.event(literals.truth.event(lit)).level))
        };
        let conflict_level = history.event(self.analysis.involved[0].event).level;
        for &premise in &self.analysis.involved {
            if let Some(lit) = literals.find(&self.store.domains, history.atom_of(premise)) {
                self.activity.bump(lit);
            }
            let event = history.event(premise.event);
            if let (Cause::Clause(offset), true) = (event.cause, event.level == conflict_level) {
                self.clauses.mark_used(offset, |clauses| glue(&mut self.analysis.levels, clauses, offset));
            }
        }
        if let Cause::Clause(offset) = self.store.refused.1 {
            self.clauses.mark_used(offset, |clauses| glue(&mut self.analysis.levels, clauses, offset));
        }
        self.activity.decay();
    }

    /// The assumptions that a conflict at their level rests on.
    pub(super) fn core(&mut self) -> Vec<Atom> {
        let decisions = self.analysis.find_decisions(&causes!(self));
        let assumed_at = |event: &u32| self.assumed.binary_search_by_key(event, |entry| entry.0).ok();
        let mut core: Vec<Atom> = decisions.iter().rev().filter_map(assumed_at).map(|at| self.assumed[at].1).collect();
        if let (assumption, Cause::Decision) = self.store.refused {
            core.push(assumption);
        }
        core
    }

    /// Whether it is time to undo every level and call [`reduce`](Self::reduce).
    pub fn wants_reduction(&self) -> bool {
        self.conflicts_since_reduction
            >= (FIRST_REDUCTION + REDUCTION_GROWTH * self.reductions).min(MAX_REDUCTION_INTERVAL)
    }

    /// Thins the learnt clauses. There must be no decision level, and nothing left to propagate.
    pub fn reduce(&mut self) {
        self.clauses.reduce(&self.store.literals.truth);
        (self.conflicts_since_reduction, self.reductions) = (0, self.reductions + 1);
    }

    /// Makes [`most_active`](Self::most_active) give the truth of the longest run without a conflict, or not.
    pub fn follow_target(&mut self, follows: bool) {
        self.activity.follow_target(follows);
    }

    /// The open atom most involved in recent conflicts, with the truth that it last had.
    pub fn most_active(&mut self) -> Option<Atom> {
        self.activity.most_active(&self.store.literals.truth).map(|lit| self.store.literals.atom(lit))
    }
}
