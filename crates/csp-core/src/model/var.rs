//! Integer variables and their views.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use super::atom::{Atom, Test};

/// The largest magnitude of a variable's value. It leaves room for the sum or difference of two values in an `i64`.
pub const MAX_VALUE: i64 = (1 << 62) - 1;

/// Tells which model a variable belongs to.
pub(crate) type ModelTag = u32;
/// The tag of constants, which belong to every model.
pub(crate) const ANY_MODEL: ModelTag = 0;
/// The tag of a view whose offset overflowed. It belongs to no model, so posting it is an error.
pub(crate) const OVERFLOWED: ModelTag = (1 << 30) - 1;

/// A variable or its negation. Since `max(x) = -min(-x)`, the engine needs to know of lower bounds only.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub(crate) struct Side(pub u32);

impl Side {
    #[inline]
    pub fn of(var: usize) -> Self {
        Self(2 * var as u32)
    }

    #[inline]
    pub fn var(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// 0 for the variable, 1 for its negation.
    #[inline]
    pub fn sign(self) -> usize {
        (self.0 & 1) as usize
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Turns a value of the variable into one of this side, or back.
    #[inline]
    pub fn orient(self, value: i64) -> i64 {
        if self.sign() == 0 { value } else { -value }
    }
}

/// An integer variable, or a view `±x + c` of one. A view costs nothing and goes wherever a variable does.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let x = model.int_var(1..=3);
/// assert_eq!(model.domain(-x + 10).min(), 7);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IntVar {
    pub(crate) side: Side,
    pub(crate) model: ModelTag,
    pub(crate) offset: i64,
}

impl IntVar {
    /// A variable that has one value, in any model.
    pub const fn constant(value: i64) -> Self {
        // Variable 0 of every model is the constant 0.
        let model = if value == i64::MIN { OVERFLOWED } else { ANY_MODEL };
        Self { side: Side(0), model, offset: value }
    }

    #[inline]
    pub(crate) fn plain(side: Side) -> Self {
        Self { side, model: ANY_MODEL, offset: 0 }
    }

    /// The number of the underlying variable, shared by all its views. Constants have number 0.
    #[inline]
    pub fn index(self) -> usize {
        self.side.var()
    }

    /// The underlying variable, without sign or offset.
    #[inline]
    pub fn base(self) -> Self {
        Self { side: Side::of(self.index()), model: self.model, offset: 0 }
    }

    /// Whether this view is `-x + c`.
    #[inline]
    pub fn is_negated(self) -> bool {
        self.side.sign() == 1
    }

    /// The `c` of `±x + c`.
    #[inline]
    pub fn offset(self) -> i64 {
        self.offset
    }

    /// The value of this view when the underlying variable is `value`.
    #[inline]
    pub fn from_base(self, value: i64) -> i64 {
        self.side.orient(value).wrapping_add(self.offset)
    }

    /// The value of the underlying variable when this view is `value`.
    #[inline]
    pub(crate) fn to_base(self, value: i64) -> i64 {
        self.side.orient(self.to_side(value))
    }

    /// Takes the offset off a value. Values that no variable can have stay just out of range.
    #[inline]
    pub(crate) fn to_side(self, value: i64) -> i64 {
        value.saturating_sub(self.offset).clamp(-MAX_VALUE - 1, MAX_VALUE + 1)
    }

    #[inline]
    pub(crate) fn at_least(self, value: i64) -> Atom {
        Atom::new(self.model, self.side, Test::AtLeast, self.to_side(value))
    }

    #[inline]
    pub(crate) fn at_most(self, value: i64) -> Atom {
        Atom::new(self.model, self.side.opposite(), Test::AtLeast, -self.to_side(value))
    }

    #[inline]
    pub(crate) fn equals(self, value: i64) -> Atom {
        Atom::new(self.model, Side::of(self.index()), Test::Equal, self.to_base(value))
    }

    #[inline]
    fn shifted(self, offset: Option<i64>) -> Self {
        match offset {
            Some(offset) if offset != i64::MIN => Self { offset, ..self },
            _ => Self { model: OVERFLOWED, ..self },
        }
    }
}

impl Add<i64> for IntVar {
    type Output = Self;

    #[inline]
    fn add(self, constant: i64) -> Self {
        self.shifted(self.offset.checked_add(constant))
    }
}

impl Sub<i64> for IntVar {
    type Output = Self;

    #[inline]
    fn sub(self, constant: i64) -> Self {
        self.shifted(self.offset.checked_sub(constant))
    }
}

impl Add<IntVar> for i64 {
    type Output = IntVar;

    fn add(self, var: IntVar) -> IntVar {
        var + self
    }
}

impl Sub<IntVar> for i64 {
    type Output = IntVar;

    fn sub(self, var: IntVar) -> IntVar {
        -var + self
    }
}

impl Neg for IntVar {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { side: self.side.opposite(), model: self.model, offset: self.offset.wrapping_neg() }
    }
}

impl From<i64> for IntVar {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl From<&IntVar> for IntVar {
    fn from(var: &IntVar) -> Self {
        *var
    }
}

impl fmt::Debug for IntVar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negated() { "-" } else { "" };
        match (self.index(), self.offset) {
            (0, constant) => write!(f, "{constant}"),
            (index, 0) => write!(f, "{sign}x{index}"),
            (index, offset) => write!(f, "{sign}x{index}{offset:+}"),
        }
    }
}
