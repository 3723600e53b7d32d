//! Finds constraints that say the same, and common subexpressions.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use csp_core::Relation;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Constraint, Failure, Linear, Problem, REMOVED};
use crate::predicates::Control;

/// The comparison that a linear constraint makes, written one way for it and its opposite, and which of those it is.
fn statement(linear: &Linear) -> (Linear, bool) {
    let mut statement = Linear { control: Control::ALWAYS, wants_holes: false, ..linear.clone() };
    let starts_negative = linear.terms[0].0 < 0;
    let is_opposite = match linear.relation {
        Relation::AtMost => starts_negative,
        relation => relation == Relation::NotEqual,
    };
    if is_opposite {
        statement.negate();
    }
    if statement.terms[0].0 < 0 {
        statement.mirror();
    }
    (statement, is_opposite)
}

impl Problem<'_> {
    pub(super) fn merge_duplicates(&mut self) -> Result<(), Failure> {
        let mut constraints = std::mem::take(&mut self.constraints);
        let mut redundant = self.merge_comparisons(&constraints);
        let mut results = FxHashMap::default();
        let mut seen = FxHashSet::with_capacity_and_hasher(constraints.len(), Default::default());
        for (index, (_, constraint)) in constraints.iter().enumerate() {
            match constraint {
                Constraint::Function(function) => match results.entry((function.operation, &function.arguments)) {
                    Entry::Vacant(entry) => drop(entry.insert(function.result)),
                    Entry::Occupied(entry) => {
                        self.equal(*entry.get(), function.result);
                        redundant.push(index);
                    }
                },
                Constraint::Linear(linear) if is_decided(linear) => {}
                _ if !seen.insert(constraint) => redundant.push(index),
                Constraint::Clause(literals) => {
                    if let [a, b] = literals[..]
                        && (self.is_flag(a.var) || self.is_flag(b.var))
                        && seen.contains(&Constraint::Clause([!a, !b].into_iter().collect()))
                    {
                        self.add(Constraint::Equivalent(a, !b));
                    }
                }
                _ => {}
            }
        }
        redundant.into_iter().for_each(|index| constraints[index].1 = REMOVED);
        self.constraints = constraints;
        self.sweep();
        self.settle()
    }

    /// Once a literal stands for a comparison, other constraints use it. Returns those that have been replaced.
    fn merge_comparisons(&mut self, constraints: &[(u64, Constraint)]) -> Vec<usize> {
        let linear_at = |index: usize| match &constraints[index].1 {
            Constraint::Linear(linear) => Some(linear),
            _ => None,
        };
        // Statements are large, so the table has only their hashes and where they are.
        let (mut decided, mut replaced) = (FxHashMap::<u64, usize>::default(), Vec::new());
        for takes_decided in [true, false] {
            for index in 0..constraints.len() {
                let Some(linear) = linear_at(index).filter(|linear| is_decided(linear) == takes_decided) else {
                    continue;
                };
                let (own, is_opposite) = statement(linear);
                let hash = FxBuildHasher.hash_one(&own);
                if let Some(first) = decided.get(&hash).and_then(|&first| linear_at(first))
                    && let (other, is_first_opposite) = statement(first)
                    && other == own
                {
                    self.tie(first.control.condition.signed(is_opposite == is_first_opposite), linear.control);
                    replaced.push(index);
                } else if takes_decided {
                    decided.insert(hash, index);
                }
            }
        }
        replaced
    }
}

/// Whether the condition of a linear constraint holds exactly where its comparison does.
fn is_decided(linear: &Linear) -> bool {
    linear.control.is_reified || linear.control == Control::ALWAYS
}
