//! Views and literals over the variables of a program, before any of them is a variable of a model.

use std::ops::{Neg, Not};

use crate::program::{UNBOUNDED, Value, Var};

/// `±var + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct View {
    pub var: Var,
    pub is_negated: bool,
    pub offset: i64,
}

impl View {
    pub const fn of(var: Var) -> Self {
        Self { var, is_negated: false, offset: 0 }
    }

    pub const fn constant(value: i64) -> Self {
        Self { var: 0, is_negated: false, offset: value }
    }

    pub fn is_constant(self) -> bool {
        self.var == 0
    }

    pub fn sign(self) -> i64 {
        if self.is_negated { -1 } else { 1 }
    }

    /// The value of this view where its variable is `value`.
    pub fn apply(self, value: i64) -> i128 {
        i128::from(self.sign() * value) + i128::from(self.offset)
    }

    /// The value of the variable where this view is `value`.
    pub fn invert(self, value: i128) -> i128 {
        value.saturating_sub(self.offset.into()).saturating_mul(self.sign().into())
    }

    /// This view with `inner` in place of its variable.
    pub fn over(self, inner: Self) -> Self {
        let offset = saturate(self.apply(inner.offset));
        Self { var: inner.var, is_negated: inner.var != 0 && self.is_negated != inner.is_negated, offset }
    }

    pub fn at_least(self, value: i128) -> Literal {
        match self.is_negated {
            false => self.literal(Test::AtLeast, self.invert(value)),
            true => self.literal(Test::Below, self.invert(value).saturating_add(1)),
        }
    }

    pub fn at_most(self, value: i128) -> Literal {
        !self.at_least(value.saturating_add(1))
    }

    pub fn equals(self, value: i128) -> Literal {
        self.literal(Test::Equal, self.invert(value))
    }

    fn literal(self, test: Test, value: i128) -> Literal {
        Literal { var: self.var, value: saturate(value), test }
    }
}

/// A value this far out is beyond every bounded variable, and beyond the solver's range for the rest.
pub(super) fn saturate(value: i128) -> i64 {
    value.clamp((1 - UNBOUNDED).into(), (UNBOUNDED - 1).into()) as i64
}

impl Neg for View {
    type Output = Self;

    fn neg(self) -> Self {
        Self { var: self.var, is_negated: self.var != 0 && !self.is_negated, offset: self.offset.saturating_neg() }
    }
}

impl From<Value> for View {
    fn from(value: Value) -> Self {
        value.var().map_or_else(|| Self::constant(value.constant().unwrap_or(0)), Self::of)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Test {
    AtLeast,
    Below,
    Equal,
    NotEqual,
}

/// A comparison of a variable with a constant. In sorted order, a literal stands next to its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Literal {
    pub var: Var,
    pub value: i64,
    pub test: Test,
}

impl Literal {
    pub const TRUE: Self = Self { var: 0, value: 0, test: Test::AtLeast };
    pub const FALSE: Self = Self { var: 0, value: 0, test: Test::Below };

    pub fn is_positive(self) -> bool {
        matches!(self.test, Test::AtLeast | Test::Equal)
    }

    /// Negated unless `keeps_sign`.
    pub fn signed(self, keeps_sign: bool) -> Self {
        if keeps_sign { self } else { !self }
    }

    /// The same comparison, of `view` in place of the variable.
    pub fn over(self, view: View) -> Self {
        let positive = match self.test {
            Test::AtLeast | Test::Below => view.at_least(self.value.into()),
            Test::Equal | Test::NotEqual => view.equals(self.value.into()),
        };
        positive.signed(self.is_positive())
    }
}

impl From<bool> for Literal {
    fn from(truth: bool) -> Self {
        Self::TRUE.signed(truth)
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        let test = match self.test {
            Test::AtLeast => Test::Below,
            Test::Below => Test::AtLeast,
            Test::Equal => Test::NotEqual,
            Test::NotEqual => Test::Equal,
        };
        Self { test, ..self }
    }
}
