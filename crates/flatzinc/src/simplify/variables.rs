//! What is known of each variable: its domain, and what it is the same as.
//!
//! A variable is either a *root* or a view of another. A root with two adjacent values is a *flag*, and may have a
//! *meaning*: a literal of a wider variable that holds exactly where the flag has its larger value.

use csp_core::Domain;

use super::terms::{Literal, Test, View, saturate};
use super::{Constraint, Failure, Problem};
use crate::program::{UNBOUNDED, Var};

/// Stands for a missing bound in interval arithmetic. It is far beyond any value, and sums of it do not overflow.
pub(crate) const INFINITE: i128 = 1 << 100;
/// Larger offsets stay equations, so that no chain of views can overflow.
const MAX_OFFSET: i128 = 1 << 28;
/// Values leave a domain with more gaps than this in batches, since each change copies the gaps.
const MAX_GAPS_TO_COPY: usize = 32;

#[derive(Clone)]
pub(super) struct Variable {
    /// Counts only for a root.
    pub domain: Domain,
    /// Itself for a root.
    pub parent: View,
    pub meaning: Option<Literal>,
}

impl Problem<'_> {
    pub(super) fn new_variable(&mut self, domain: Domain) -> Var {
        let var = self.variables.len() as Var;
        self.variables.push(Variable { domain, parent: View::of(var), meaning: None });
        self.changed_at.push(0);
        var
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub fn domain(&self, root: Var) -> &Domain {
        &self.variables[root as usize].domain
    }

    pub fn meaning(&self, root: Var) -> Option<Literal> {
        self.variables[root as usize].meaning
    }

    /// Whether `var` is a root with more than one value.
    pub fn is_open(&self, var: Var) -> bool {
        let Variable { domain, parent, .. } = &self.variables[var as usize];
        parent.var == var && domain.min() < domain.max()
    }

    pub(super) fn is_flag(&self, root: Var) -> bool {
        self.domain(root).max().abs_diff(self.domain(root).min()) == 1
    }

    /// `view` as a constant, or as a view of a root.
    #[inline]
    pub fn resolve(&mut self, view: View) -> View {
        if self.is_open(view.var) || view.is_constant() {
            return view;
        }
        let mut view = view;
        loop {
            let parent = self.variables[view.var as usize].parent;
            if parent.var == view.var {
                break;
            }
            // Path halving.
            let grandparent = parent.over(self.variables[parent.var as usize].parent);
            self.variables[view.var as usize].parent = grandparent;
            view = view.over(grandparent);
        }
        let domain = self.domain(view.var);
        if domain.min() == domain.max() { view.over(View::constant(domain.min())) } else { view }
    }

    /// The bounds of a resolved view, which may be ±[`INFINITE`].
    #[inline]
    pub fn bounds(&self, view: View) -> (i128, i128) {
        let bound = |value: i64| match value.abs() {
            UNBOUNDED => i128::from(value.signum() * view.sign()) * INFINITE,
            _ => view.apply(value),
        };
        let (a, b) = (bound(self.domain(view.var).min()), bound(self.domain(view.var).max()));
        (a.min(b), a.max(b))
    }

    pub(super) fn contains(&self, view: View, value: i128) -> bool {
        self.domain(view.var).contains(saturate(view.invert(value)))
    }

    /// The one way to write `literal`: true, false, or on a root that has no meaning.
    #[inline]
    pub fn normal(&mut self, mut literal: Literal) -> Literal {
        loop {
            literal = self.on_root(literal);
            let Some(meaning) = self.meaning(literal.var) else { return literal };
            literal = meaning.signed(literal.is_positive());
        }
    }

    /// `literal` as true, false, or on a root and one of its values. It is a bound if it can be.
    #[inline]
    pub(super) fn on_root(&mut self, mut literal: Literal) -> Literal {
        if !self.is_open(literal.var) {
            literal = literal.over(self.resolve(View::of(literal.var)));
        }
        let Literal { var, value, test } = literal;
        let domain = self.domain(var);
        let at_least = |value| match value {
            _ if value <= domain.min() => Literal::TRUE,
            _ if value > domain.max() => Literal::FALSE,
            _ => Literal { var, value: next_value(domain, value), test: Test::AtLeast },
        };
        let positive = match test {
            Test::AtLeast | Test::Below => at_least(value),
            _ if !domain.contains(value) => Literal::FALSE,
            _ if value == domain.max() => at_least(value),
            _ if value == domain.min() => !at_least(value + 1),
            _ => Literal { var, value, test: Test::Equal },
        };
        positive.signed(literal.is_positive())
    }

    /// Keeps a root that nothing speaks of any more out of the model.
    pub(super) fn discard(&mut self, root: Var) {
        self.variables[root as usize].domain = (0..=0).into();
    }

    pub(super) fn touch(&mut self, var: Var) {
        self.clock += 1;
        self.changed_at[var as usize] = self.clock;
    }

    /// Gives a root a subset of its domain.
    pub(super) fn set_domain(&mut self, root: Var, domain: Domain) -> Result<(), Failure> {
        let before = self.domain(root);
        if domain.is_empty() {
            return Err(Failure::Infeasible);
        }
        if domain != *before {
            if domain.min() >= UNBOUNDED - 1 || domain.max() <= 1 - UNBOUNDED {
                return Err(Failure::Overflow);
            }
            let missing = |domain: &Domain| [domain.min(), domain.max()].map(|bound| bound.abs() == UNBOUNDED);
            self.found_bound |= missing(before) != missing(&domain);
            self.release_meaning(root);
            self.variables[root as usize].domain = domain;
            self.touch(root);
        }
        Ok(())
    }

    /// Keeps `view` within `min..=max`.
    pub fn narrow(&mut self, view: View, min: i128, max: i128) -> Result<(), Failure> {
        let view = self.resolve(view);
        let (lower, upper) = self.bounds(view);
        if min <= lower && upper <= max {
            return Ok(());
        }
        if min > max || (min > upper && upper < INFINITE) || (max < lower && lower > -INFINITE) {
            return Err(Failure::Infeasible);
        }
        let (a, b) = (view.invert(min), view.invert(max));
        let lower = a.min(b).clamp((-UNBOUNDED).into(), (UNBOUNDED - 1).into()) as i64;
        let upper = a.max(b).clamp((1 - UNBOUNDED).into(), UNBOUNDED.into()) as i64;
        let domain = self.domain(view.var);
        let range = Domain::from(lower.max(domain.min())..=upper.min(domain.max()));
        self.set_domain(view.var, if domain.gaps().is_empty() { range } else { domain.intersection(&range) })
    }

    /// Keeps `view` within `set`.
    pub(super) fn restrict(&mut self, view: View, set: &Domain) -> Result<(), Failure> {
        let view = self.resolve(view);
        if set.is_empty() {
            return Err(Failure::Infeasible);
        }
        let inverse = |value: i64| match value.abs() {
            UNBOUNDED => value * view.sign(),
            _ => saturate(view.invert(value.into())),
        };
        let image = |(a, b): (i64, i64)| inverse(a).min(inverse(b))..=inverse(a).max(inverse(b));
        if set.gaps().is_empty() {
            let range = image((set.min(), set.max()));
            return self.narrow(View::of(view.var), (*range.start()).into(), (*range.end()).into());
        }
        let allowed = Domain::from_ranges(set.ranges().map(|range| image(range.into_inner())));
        self.set_domain(view.var, self.domain(view.var).intersection(&allowed))
    }

    pub fn enforce(&mut self, literal: Literal) -> Result<(), Failure> {
        let literal @ Literal { var, value, test } = self.on_root(literal);
        match test {
            _ if literal == Literal::TRUE => Ok(()),
            Test::AtLeast => self.narrow(View::of(var), value.into(), INFINITE),
            Test::Below => self.narrow(View::of(var), -INFINITE, i128::from(value) - 1),
            Test::Equal => self.set_domain(var, (value..=value).into()),
            Test::NotEqual if self.domain(var).gaps().len() > MAX_GAPS_TO_COPY => {
                self.removals.push((var, value));
                Ok(())
            }
            Test::NotEqual => self.restrict(View::of(var), &complement(&(value..=value).into())),
        }
    }

    pub(super) fn apply_removals(&mut self) -> Result<(), Failure> {
        let mut removals = std::mem::take(&mut self.removals);
        removals.sort_unstable();
        removals.chunk_by(|a, b| a.0 == b.0).try_for_each(|batch| {
            self.restrict(View::of(batch[0].0), &complement(&batch.iter().map(|&(_, value)| value).collect()))
        })
    }

    /// Makes one of two open roots a view of the other, so that `x = ±y + offset`. Returns whether it could.
    pub(super) fn unify(&mut self, x: Var, is_negated: bool, y: Var, offset: i128) -> Result<bool, Failure> {
        if offset.abs() > MAX_OFFSET {
            return Ok(false);
        }
        // The earlier variable stays, since a model declares its decisions first.
        let offset = offset as i64;
        let (child, parent) = match x > y {
            true => (x, View { var: y, is_negated, offset }),
            false => (y, View { var: x, is_negated, offset: if is_negated { offset } else { -offset } }),
        };
        for var in [x, y] {
            self.release_meaning(var);
        }
        let domain = self.domain(child).clone();
        self.variables[child as usize].parent = parent;
        self.touch(child);
        self.restrict(parent, &domain).map(|()| true)
    }

    /// Turns the meaning of a flag back into a constraint. Meanings then never form a cycle.
    pub(super) fn release_meaning(&mut self, flag: Var) {
        if let Some(meaning) = self.variables[flag as usize].meaning.take() {
            let is_raised = View::of(flag).at_least(self.domain(flag).max().into());
            self.add(Constraint::Equivalent(is_raised, meaning));
        }
    }
}

/// The smallest value of `domain` from `value` on, which is within its bounds.
#[inline]
fn next_value(domain: &Domain, value: i64) -> i64 {
    let gaps = domain.gaps();
    match gaps.get(gaps.partition_point(|&(_, last)| last < value)) {
        Some(&(first, last)) if first <= value => last + 1,
        _ => value,
    }
}

pub(super) fn complement(set: &Domain) -> Domain {
    if set.is_empty() {
        return (-UNBOUNDED..=UNBOUNDED).into();
    }
    let below = (set.min() > -UNBOUNDED).then(|| -UNBOUNDED..=set.min() - 1);
    let above = (set.max() < UNBOUNDED).then(|| set.max() + 1..=UNBOUNDED);
    Domain::from_ranges(set.gaps().iter().map(|&(first, last)| first..=last).chain(below).chain(above))
}
