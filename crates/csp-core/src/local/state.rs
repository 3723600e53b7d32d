//! A value for every variable, and how badly that violates the model.

use super::clashes::{Clashes, Layout};
use super::space::Space;
use super::tallies::{Ledger, Tallies};
use crate::model::{Domain, IntVar, Rule};
use crate::search::Brief;

pub(super) struct State<'m> {
    /// By variable index.
    pub values: Vec<i64>,
    pub clashes: Clashes,
    pub tallies: Tallies<'m>,
    /// Updates of one constraint so far. Budgets are set in these, so that a search goes alike on any machine.
    pub work: u64,
    has_tight_clashes: bool,
}

impl<'m> State<'m> {
    /// Shares the rules out: each is kept by swaps in `space`, or counted as clashes, or tallied.
    pub fn new(brief: &Brief<'m>, space: &mut Space, cost: Option<IntVar>) -> Self {
        let mut values: Vec<i64> = space.domains.iter().map(Domain::min).collect();
        let (mut layout, mut ledger) = (Layout::default(), Ledger::default());
        for posted in brief.model.rules() {
            let is_placed = match &posted.rule {
                // Swaps range over declared domains, so the slots must too.
                Rule::AllDifferent(vars) if posted.condition.is_none() => {
                    space.adopt_permutation(vars, &mut values) || layout.add(vars, brief.model.domains())
                }
                _ => false,
            };
            if !is_placed {
                ledger.add_rule(posted);
            }
        }
        brief.assumptions.iter().for_each(|&atom| ledger.add_atom(atom));
        cost.into_iter().for_each(|cost| ledger.add_cost(cost));
        let (clashes, tallies) = (Clashes::new(&layout, values.len()), Tallies::new(ledger, values.len()));
        Self { values, clashes, tallies, work: 0, has_tight_clashes: layout.is_tight }
    }

    /// The work of one pass over everything.
    pub fn size(&self) -> u64 {
        self.values.len() as u64 + self.clashes.size() + self.tallies.size()
    }

    /// Whether some all-different has no value to spare, and yet is not kept by swaps.
    pub fn has_tight_clashes(&self) -> bool {
        self.has_tight_clashes
    }

    /// Zero exactly at a solution.
    pub fn violation(&self) -> u64 {
        self.clashes.total + self.tallies.total
    }

    #[inline]
    pub fn is_conflicted(&self, var: usize) -> bool {
        self.clashes.is_clashing(var, self.values[var]) || self.tallies.blames(var)
    }

    /// Changes a value, and returns the old one.
    #[inline]
    pub fn set(&mut self, var: usize, value: i64) -> i64 {
        let old = std::mem::replace(&mut self.values[var], value);
        self.clashes.lift(var, old);
        self.clashes.place(var, value);
        self.work += 1 + self.clashes.degree(var) + self.tallies.update(var, old, &self.values);
        old
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        let old = self.set(a, self.values[b]);
        self.set(b, old);
    }

    /// Requires the cost, less its offset, to be at most `bound`.
    pub fn cap_cost(&mut self, bound: i64) {
        self.tallies.cap_cost(bound, &self.values);
    }
}
