//! The flat form in which a model keeps its constraints.

use super::{Assignment, Atom, ClueId, IntVar};
use crate::propagator::BoxedPropagator;

/// A rule of a model, with the condition under which it must hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Posted {
    /// What must hold.
    pub rule: Rule,
    /// If given, the rule need hold only where this does.
    pub condition: Option<Atom>,
    /// The clue that the rule is part of.
    pub clue: Option<ClueId>,
}

/// A constraint without nesting. The engines know the structure of each but the last.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Rule {
    /// At least one atom holds.
    Clause(Vec<Atom>),
    /// No two of the atoms hold.
    AtMostOne(Vec<Atom>),
    /// One atom holds, and no other.
    ExactlyOne(Vec<Atom>),
    /// No two variables are equal.
    AllDifferent(Vec<IntVar>),
    /// `x = y`
    Equal(IntVar, IntVar),
    /// `x ≠ y`
    NotEqual(IntVar, IntVar),
    /// `x ≤ y`
    LessEqual(IntVar, IntVar),
    /// Any other linear constraint.
    Linear(Box<Linear>),
    /// A constraint that brings its own filtering.
    Propagator(BoxedPropagator),
}

/// How a sum stands to its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `=`
    Equal,
    /// `≠`
    NotEqual,
    /// `≤`
    AtMost,
}

/// A weighted sum compared with a bound. Its partial sums fit an `i128`.
#[derive(Clone, Debug)]
pub struct Linear {
    pub(crate) terms: Vec<(i64, IntVar)>,
    pub(crate) relation: Relation,
    pub(crate) bound: i128,
}

impl Linear {
    /// Positive coefficients on distinct variables, each perhaps negated but without an offset.
    pub fn terms(&self) -> &[(i64, IntVar)] {
        &self.terms
    }

    /// How the sum stands to the bound.
    pub fn relation(&self) -> Relation {
        self.relation
    }

    /// The right-hand side.
    pub fn bound(&self) -> i128 {
        self.bound
    }

    /// The same with both sides negated. The relation stays, so `≤` comes to mean what `≥` did.
    pub(crate) fn mirrored(&self) -> Self {
        let terms = self.terms.iter().map(|&(coefficient, x)| (coefficient, -x)).collect();
        Self { terms, relation: self.relation, bound: -self.bound }
    }

    pub(crate) fn holds(&self, values: Assignment) -> bool {
        let total: i128 = self.terms.iter().map(|&(a, x)| i128::from(a) * i128::from(values.value(x))).sum();
        self.relation.holds(total, self.bound)
    }
}

impl Relation {
    pub(crate) fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::AtMost => left <= right,
        }
    }
}

impl Rule {
    /// The variables that the rule speaks of, perhaps with repeats.
    pub fn scope(&self) -> Vec<IntVar> {
        match self {
            Self::Clause(atoms) | Self::AtMostOne(atoms) | Self::ExactlyOne(atoms) => {
                atoms.iter().map(|atom| atom.var()).collect()
            }
            Self::AllDifferent(vars) => vars.clone(),
            Self::Equal(x, y) | Self::NotEqual(x, y) | Self::LessEqual(x, y) => vec![*x, *y],
            Self::Linear(linear) => linear.terms.iter().map(|&(_, x)| x).collect(),
            Self::Propagator(propagator) => propagator.scope(),
        }
    }

    /// The rule's meaning, as a plain predicate.
    pub fn holds(&self, values: Assignment) -> bool {
        let true_among = |atoms: &[Atom]| atoms.iter().filter(|&&atom| values.is_true(atom)).count();
        match self {
            Self::Clause(atoms) => true_among(atoms) >= 1,
            Self::AtMostOne(atoms) => true_among(atoms) <= 1,
            Self::ExactlyOne(atoms) => true_among(atoms) == 1,
            Self::AllDifferent(vars) => are_distinct(&mut values.values(vars)),
            Self::Equal(x, y) => values.value(*x) == values.value(*y),
            Self::NotEqual(x, y) => values.value(*x) != values.value(*y),
            Self::LessEqual(x, y) => values.value(*x) <= values.value(*y),
            Self::Linear(linear) => linear.holds(values),
            Self::Propagator(propagator) => propagator.holds(values),
        }
    }
}

impl Posted {
    /// The variables of the rule and its condition, perhaps with repeats.
    pub fn scope(&self) -> Vec<IntVar> {
        let mut scope = self.rule.scope();
        scope.extend(self.condition.map(Atom::var));
        scope
    }

    /// Whether the rule holds or its condition does not.
    pub fn holds(&self, values: Assignment) -> bool {
        self.condition.is_some_and(|condition| !values.is_true(condition)) || self.rule.holds(values)
    }
}

/// Whether no value occurs twice. Reorders them.
pub(crate) fn are_distinct(values: &mut [i64]) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}
