//! Arithmetic expressions: a sum of terms, each a variable or a function's result.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::constraint::{Constraint, MAX_DEPTH};
use super::var::OVERFLOWED;
use super::{Atom, IntVar, Model, ModelError};

/// An integer expression, built with operators from variables, constants and atoms (which count as 0 or 1).
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (x, y) = (model.int_var(0..=9), model.int_var(0..=9));
/// model.post((3 * x + 2 * y).eq(12));
/// assert_eq!(model.solver().count()?, Count::Exact(3));
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Expr {
    pub(super) terms: SmallVec<[(i64, Operand); 2]>,
    pub(super) constant: i128,
    pub(super) depth: u32,
    pub(super) error: Option<Box<ModelError>>,
}

#[derive(Clone)]
pub(super) enum Operand {
    /// Has no sign or offset.
    Var(IntVar),
    Call(Arc<Call>),
}

type Definition = dyn Fn(&mut Model, &[IntVar]) -> FunctionValue + Send + Sync;

pub(super) struct Call {
    pub arguments: Vec<Expr>,
    pub define: Box<Definition>,
}

/// The result of a function in an expression; see [`Expr::function`].
#[derive(Clone, Copy, Debug)]
pub struct FunctionValue {
    /// The result. Where the function is undefined, it may be anything, but there must be something.
    pub value: IntVar,
    /// True exactly where the function is defined. Elsewhere the comparison that holds the call is false.
    pub defined: Atom,
}

impl From<IntVar> for FunctionValue {
    fn from(value: IntVar) -> Self {
        Self { value, defined: Atom::TRUE }
    }
}

impl Expr {
    /// A call of a function that is not linear.
    ///
    /// When the expression is posted, `define` gets a variable for each argument. It makes a variable for the result
    /// and posts what ties the two together. That always holds, so it must not restrict the arguments.
    pub fn function(
        arguments: impl IntoIterator<Item = impl Into<Self>>,
        define: impl Fn(&mut Model, &[IntVar]) -> FunctionValue + Send + Sync + 'static,
    ) -> Self {
        let arguments: Vec<Self> = arguments.into_iter().map(Into::into).collect();
        let depth = arguments.iter().map(|argument| argument.depth).max().unwrap_or(0);
        Self::call(depth, Call { arguments, define: Box::new(define) })
    }

    /// An expression whose use is an error.
    pub fn invalid(error: ModelError) -> Self {
        Self { error: Some(Box::new(error)), ..Self::default() }
    }

    fn call(inner_depth: u32, call: Call) -> Self {
        if inner_depth >= MAX_DEPTH {
            return Self::invalid(ModelError::TooDeep { limit: MAX_DEPTH });
        }
        Self { terms: smallvec![(1, Operand::Call(Arc::new(call)))], depth: inner_depth + 1, ..Self::default() }
    }

    /// This expression as a view or constant, if it is one.
    #[inline]
    pub(crate) fn as_var(&self) -> Option<IntVar> {
        let offset = i64::try_from(self.constant).ok().filter(|_| self.error.is_none())?;
        match self.terms[..] {
            [] => Some(IntVar::constant(offset)),
            [(1, Operand::Var(x))] => Some(x + offset),
            [(-1, Operand::Var(x))] => Some(-x + offset),
            _ => None,
        }
    }
}

/// The sum of variables, atoms or expressions.
pub fn sum(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    terms.into_iter().fold(Expr::default(), |total, term| total + term)
}

impl From<IntVar> for Expr {
    #[inline]
    fn from(x: IntVar) -> Self {
        if x.model == OVERFLOWED {
            return Self::invalid(ModelError::Overflow);
        }
        let mut expr = Self::from(x.offset);
        if x.index() != 0 {
            expr.terms.push((x.side.orient(1), Operand::Var(x.base())));
        }
        expr
    }
}

impl From<i64> for Expr {
    #[inline]
    fn from(constant: i64) -> Self {
        Self { constant: constant.into(), ..Self::default() }
    }
}

/// 1 where the constraint holds, 0 elsewhere.
impl From<Constraint> for Expr {
    fn from(constraint: Constraint) -> Self {
        let depth = constraint.depth;
        let define = move |model: &mut Model, _: &[IntVar]| {
            let truth = model.reify(constraint.clone());
            model.indicator(truth).into()
        };
        Self::call(depth, Call { arguments: Vec::new(), define: Box::new(define) })
    }
}

impl From<Atom> for Expr {
    fn from(atom: Atom) -> Self {
        Constraint::from(atom).into()
    }
}

macro_rules! from_reference {
    ($($owned:ty),*) => {$(
        impl From<&$owned> for Expr {
            fn from(value: &$owned) -> Self {
                value.to_owned().into()
            }
        }
    )*};
}
from_reference!(IntVar, Atom, i64, Expr);

impl<T: Into<Expr>> AddAssign<T> for Expr {
    fn add_assign(&mut self, other: T) {
        let other = other.into();
        match self.constant.checked_add(other.constant) {
            Some(constant) => self.constant = constant,
            None => self.error = Some(Box::new(ModelError::Overflow)),
        }
        self.terms.extend(other.terms);
        self.depth = self.depth.max(other.depth);
        self.error = self.error.take().or(other.error);
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self += other;
        self
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().neg())
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i64> for Expr {
    type Output = Self;

    fn mul(mut self, factor: i64) -> Self {
        let mut scale = || {
            for (coefficient, _) in &mut self.terms {
                *coefficient = coefficient.checked_mul(factor)?;
            }
            self.constant = self.constant.checked_mul(factor.into())?;
            Some(())
        };
        if scale().is_some() { self } else { Self::invalid(ModelError::Overflow) }
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        sum(terms)
    }
}

/// Sums of operands that are not yet expressions. A variable plus a constant is a view, and is not among these.
macro_rules! add_and_subtract {
    ($($left:ty: $($right:ty),*;)*) => {$($(
        impl Add<$right> for $left {
            type Output = Expr;

            fn add(self, other: $right) -> Expr {
                Expr::from(self) + other
            }
        }

        impl Sub<$right> for $left {
            type Output = Expr;

            fn sub(self, other: $right) -> Expr {
                Expr::from(self) - other
            }
        }
    )*)*};
}
add_and_subtract! {
    IntVar: IntVar, Atom, Expr;
    Atom: IntVar, Atom, Expr, i64;
    i64: Atom, Expr;
}

macro_rules! scale {
    ($($operand:ty),*) => {$(
        impl Mul<i64> for $operand {
            type Output = Expr;

            fn mul(self, factor: i64) -> Expr {
                Expr::from(self) * factor
            }
        }

        impl Mul<$operand> for i64 {
            type Output = Expr;

            fn mul(self, operand: $operand) -> Expr {
                operand * self
            }
        }
    )*};
}
scale!(IntVar, Atom);

impl Mul<Expr> for i64 {
    type Output = Expr;

    fn mul(self, expr: Expr) -> Expr {
        expr * self
    }
}
