//! The comparisons `eq`, `ne`, `le`, `lt`, `ge` and `gt` of variables and expressions.

use super::constraint::Node;
use super::{Atom, Constraint, Expr, IntVar, Relation};

/// How the left side of a comparison stands to the right.
#[derive(Clone, Copy)]
pub enum Order {
    Eq,
    Ne,
    Le,
    Lt,
    Ge,
    Gt,
}

/// What a variable can be compared with. A constant gives an [`Atom`], and anything else a [`Constraint`].
pub trait Comparand {
    /// The type of the comparison.
    type Output;

    #[doc(hidden)]
    fn compare(x: IntVar, order: Order, other: Self) -> Self::Output;
}

impl Comparand for i64 {
    type Output = Atom;

    #[inline]
    fn compare(x: IntVar, order: Order, value: i64) -> Atom {
        match order {
            Order::Eq => x.equals(value),
            Order::Ne => !x.equals(value),
            Order::Le => x.at_most(value),
            Order::Lt => !x.at_least(value),
            Order::Ge => x.at_least(value),
            Order::Gt => !x.at_most(value),
        }
    }
}

impl Comparand for IntVar {
    type Output = Constraint;

    fn compare(x: IntVar, order: Order, y: Self) -> Constraint {
        compare(x.into(), order, y.into())
    }
}

impl Comparand for Expr {
    type Output = Constraint;

    fn compare(x: IntVar, order: Order, expr: Self) -> Constraint {
        compare(x.into(), order, expr)
    }
}

fn compare(left: Expr, order: Order, right: Expr) -> Constraint {
    let (difference, relation) = match order {
        Order::Eq => (left - right, Relation::Equal),
        Order::Ne => (left - right, Relation::NotEqual),
        Order::Le => (left - right, Relation::AtMost),
        Order::Lt => (left - right + 1, Relation::AtMost),
        Order::Ge => (right - left, Relation::AtMost),
        Order::Gt => (right - left + 1, Relation::AtMost),
    };
    Constraint::nest(difference.depth, Node::Compare(difference, relation))
}

macro_rules! comparisons {
    ($($name:ident $order:ident $sign:literal),*) => {
        impl IntVar {$(
            #[doc = concat!("The statement `self ", $sign, " other`.")]
            #[inline]
            #[must_use]
            pub fn $name<T: Comparand>(self, other: T) -> T::Output {
                T::compare(self, Order::$order, other)
            }
        )*}

        impl Expr {$(
            #[doc = concat!("The statement `self ", $sign, " other`.")]
            pub fn $name(self, other: impl Into<Expr>) -> Constraint {
                compare(self, Order::$order, other.into())
            }
        )*}
    };
}
comparisons!(eq Eq "=", ne Ne "≠", le Le "≤", lt Lt "<", ge Ge "≥", gt Gt ">");
