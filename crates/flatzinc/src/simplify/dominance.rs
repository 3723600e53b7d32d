//! Chooses values for hidden variables where one choice is never worse than another.
//!
//! A constraint *locks* a variable in a direction if moving that way can break it (Achterberg, 2007). A variable with
//! no lock in one direction goes to that end. A flag whose only lock in one direction is a clause of two literals goes
//! that way whenever the other literal lets it, and so becomes that literal. This removes the flags of most
//! half-reified comparisons, and makes one flag of the two in a disjunction.

use csp_core::Relation;

use super::{Constraint, Failure, INFINITE, Literal, Problem, Test, View};
use crate::program::Var;

const DOWN: usize = 0;
const UP: usize = 1;
/// Counts stop here: no rule asks about more locks than one.
const MANY: u8 = 2;

impl Problem<'_> {
    pub(super) fn use_dominance(&mut self, visible: &[Var]) -> Result<(), Failure> {
        let mut locks = self.count_locks(visible);
        for var in 1..self.variable_count() as Var {
            if self.is_open(var) && self.meaning(var).is_none() {
                let (min, max) = self.bounds(View::of(var));
                let best = match locks[var as usize] {
                    [0, 0] if max - min >= INFINITE / 2 && self.domain(var).gaps().is_empty() => 0.clamp(min, max),
                    [0, _] if min > -INFINITE => min,
                    [_, 0] if max < INFINITE => max,
                    _ => continue,
                };
                self.narrow(View::of(var), best, best)?;
            }
        }
        for index in 0..self.constraints.len() {
            let Constraint::Clause(literals) = &self.constraints[index].1 else { continue };
            let [a, b] = literals[..] else { continue };
            let is_sole_lock = |(literal, _): &(Literal, Literal)| {
                let is_plain_flag =
                    self.is_open(literal.var) && self.is_flag(literal.var) && self.meaning(literal.var).is_none();
                is_plain_flag && direction(*literal).is_some_and(|way| locks[literal.var as usize][way] == 1)
            };
            // The later variable is the likelier to be the flag of a comparison.
            if let Some((literal, other)) = [(b, a), (a, b)].into_iter().find(is_sole_lock)
                && self.normal(other).var != literal.var
            {
                locks[literal.var as usize] = [MANY; 2];
                self.add(Constraint::Equivalent(literal, !other));
            }
        }
        self.settle()
    }

    /// The locks on each root, by direction.
    fn count_locks(&mut self, visible: &[Var]) -> Vec<[u8; 2]> {
        let (constraints, program) = (std::mem::take(&mut self.constraints), self.program);
        let mut locks = vec![[0; 2]; self.variable_count()];
        let mut lock = |var: Var, way: Option<usize>| {
            if let Some(way) = way.filter(|_| self.is_open(var) && self.meaning(var).is_none()) {
                locks[var as usize][way] = MANY.min(locks[var as usize][way] + 1);
                return;
            }
            let root = self.resolve(View::of(var)).var;
            locks[root as usize] = [MANY; 2];
            if let Some(meaning) = self.meaning(root) {
                locks[self.normal(meaning).var as usize] = [MANY; 2];
            }
        };
        visible.iter().for_each(|&var| lock(var, None));
        for (_, constraint) in &constraints {
            match constraint {
                Constraint::Clause(literals) => literals.iter().for_each(|&l| lock(l.var, direction(l))),
                Constraint::AtMostOne(literals) => literals.iter().for_each(|&l| lock(l.var, direction(!l))),
                Constraint::Linear(linear) if !linear.control.is_reified => {
                    lock(linear.control.condition.var, direction(!linear.control.condition));
                    for &(coefficient, var) in &linear.terms {
                        lock(
                            var,
                            (linear.relation == Relation::AtMost).then_some(if coefficient > 0 { UP } else { DOWN }),
                        );
                    }
                }
                _ => constraint.for_each_var(program, |var| lock(var, None)),
            }
        }
        self.constraints = constraints;
        locks
    }
}

/// The direction in which a variable can make `literal` false, if there is only one.
fn direction(literal: Literal) -> Option<usize> {
    match literal.test {
        Test::AtLeast => Some(DOWN),
        Test::Below => Some(UP),
        Test::Equal | Test::NotEqual => None,
    }
}
