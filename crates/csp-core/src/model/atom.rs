//! Atoms: the statements `x ≥ v`, `x ≤ v`, `x = v` and `x ≠ v`.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Not;

use super::var::{ANY_MODEL, IntVar, ModelTag, Side};

/// A statement about one variable, such as `x.le(3)` or `x.eq(5)`.
///
/// Atoms are the Booleans of a model, the decisions of a search and the words of an explanation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    pub(crate) side: Side,
    /// The model's tag, then two bits for the test. Packed so that an `Option<Atom>` takes two words.
    model_and_test: NonZeroU32,
    pub(crate) value: i64,
}

/// A Boolean variable is the atom `x ≥ 1` of a variable over `0..=1`.
pub type BoolVar = Atom;

/// `Equal` and `NotEqual` are always on the positive side of their variable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Test {
    AtLeast = 1,
    Equal = 2,
    NotEqual = 3,
}

/// What an [`Atom`] says of its variable.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Claim {
    /// `x ≥ v`
    AtLeast(i64),
    /// `x ≤ v`
    AtMost(i64),
    /// `x = v`
    Equal(i64),
    /// `x ≠ v`
    NotEqual(i64),
}

impl Atom {
    /// Always true.
    pub const TRUE: Self = Self::new(ANY_MODEL, Side(0), Test::AtLeast, 0);
    /// Always false.
    pub const FALSE: Self = Self::new(ANY_MODEL, Side(1), Test::AtLeast, 1);

    #[inline]
    pub(crate) const fn new(model: ModelTag, side: Side, test: Test, value: i64) -> Self {
        let model_and_test = NonZeroU32::new(model << 2 | test as u32).expect("no test is numbered 0");
        Self { side, model_and_test, value }
    }

    #[inline]
    pub(crate) fn bound(side: Side, value: i64) -> Self {
        Self::new(ANY_MODEL, side, Test::AtLeast, value)
    }

    #[inline]
    pub(crate) fn equal(var: usize, value: i64) -> Self {
        Self::new(ANY_MODEL, Side::of(var), Test::Equal, value)
    }

    #[inline]
    pub(crate) fn test(self) -> Test {
        match self.model_and_test.get() & 3 {
            1 => Test::AtLeast,
            2 => Test::Equal,
            _ => Test::NotEqual,
        }
    }

    #[inline]
    pub(crate) fn model(self) -> ModelTag {
        self.model_and_test.get() >> 2
    }

    /// The variable that this atom speaks of, without sign or offset.
    #[inline]
    pub fn var(self) -> IntVar {
        IntVar { side: Side::of(self.side.var()), model: self.model(), offset: 0 }
    }

    /// What this atom says of [`var`](Self::var).
    #[inline]
    pub fn claim(self) -> Claim {
        self.claim_on(self.var())
    }

    /// What this atom says of `view`, which must be a view of the same variable.
    #[inline]
    pub fn claim_on(self, view: IntVar) -> Claim {
        debug_assert_eq!(view.index(), self.side.var());
        match self.test() {
            Test::AtLeast if self.side == view.side => Claim::AtLeast(self.value.saturating_add(view.offset)),
            Test::AtLeast => Claim::AtMost(view.offset.saturating_sub(self.value)),
            Test::Equal => Claim::Equal(view.from_base(self.value)),
            Test::NotEqual => Claim::NotEqual(view.from_base(self.value)),
        }
    }

    /// Whether the atom holds when [`var`](Self::var) is `value`.
    #[inline]
    pub fn holds_for(self, value: i64) -> bool {
        match self.test() {
            Test::AtLeast => self.side.orient(value) >= self.value,
            Test::Equal => value == self.value,
            Test::NotEqual => value != self.value,
        }
    }
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self.test() {
            Test::AtLeast => Self { side: self.side.opposite(), value: 1 - self.value, ..self },
            Test::Equal => Self::new(self.model(), self.side, Test::NotEqual, self.value),
            Test::NotEqual => Self::new(self.model(), self.side, Test::Equal, self.value),
        }
    }
}

impl From<bool> for Atom {
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl From<&Atom> for Atom {
    fn from(atom: &Atom) -> Self {
        *atom
    }
}

/// An integer or a Boolean variable, where only the variable underneath matters.
pub trait Variable {
    /// The variable underneath, perhaps as a view.
    fn variable(&self) -> IntVar;
}

impl Variable for IntVar {
    fn variable(&self) -> IntVar {
        *self
    }
}

impl Variable for Atom {
    fn variable(&self) -> IntVar {
        self.var()
    }
}

impl<T: Variable> Variable for &T {
    fn variable(&self) -> IntVar {
        T::variable(self)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(value) => write!(f, "≥ {value}"),
            Self::AtMost(value) => write!(f, "≤ {value}"),
            Self::Equal(value) => write!(f, "= {value}"),
            Self::NotEqual(value) => write!(f, "≠ {value}"),
        }
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?} {}]", self.var(), self.claim())
    }
}
