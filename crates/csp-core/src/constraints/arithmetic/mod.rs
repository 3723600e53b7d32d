//! Arithmetic that is not linear, and the operators for it.

mod division;
mod extremum;
mod power;
mod product;

use std::ops::{Div, Mul, Rem};

use self::division::{Quotient, Remainder};
pub use self::division::{is_quotient, is_remainder};
pub use self::extremum::{abs, is_abs, is_maximum, is_minimum, maximum, minimum};
pub use self::power::{is_power, pow};
pub use self::product::is_product;
use self::product::product;
use super::function::call;
use crate::model::{Atom, Expr, IntVar};

macro_rules! operators {
    ($operator:ident $method:ident $function:expr; $($left:ty: $($right:ty),*;)*) => {$($(
        impl $operator<$right> for $left {
            type Output = Expr;

            fn $method(self, other: $right) -> Expr {
                $function([Expr::from(self), Expr::from(other)])
            }
        }
    )*)*};
}

// Multiples by a constant are linear, and come with `Expr`.
operators! {
    Mul mul product;
    IntVar: IntVar, Atom, Expr;
    Atom: IntVar, Atom, Expr;
    Expr: IntVar, Atom, Expr;
}
operators! {
    Div div call::<Quotient>;
    IntVar: IntVar, Expr, i64;
    Expr: IntVar, Expr, i64;
    i64: IntVar, Expr;
}
operators! {
    Rem rem call::<Remainder>;
    IntVar: IntVar, Expr, i64;
    Expr: IntVar, Expr, i64;
    i64: IntVar, Expr;
}
