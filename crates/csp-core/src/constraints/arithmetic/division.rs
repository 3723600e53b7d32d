//! Quotient and remainder, rounding towards zero. Both are stated as `x = q · y + r`, with `|r| < |y|` and `r` of the
//! sign of `x`. A remainder of few values by a constant is looked up instead, which is domain consistent.

use super::extremum::abs;
use super::product::is_product;
use crate::constraints::element::post_lookup;
use crate::constraints::function::{Function, hull, is_call};
use crate::constraints::shared::{bounds, constant};
use crate::model::{Atom, Constraint, Domain, Expr, IntVar, Model};

/// A lookup costs a clause and a literal for each value.
const MAX_LOOKUP: u64 = 256;

/// `result = x / y`, rounding towards zero as in Rust. It is false where `y` is 0.
pub fn is_quotient(result: impl Into<Expr>, x: impl Into<Expr>, y: impl Into<Expr>) -> Constraint {
    is_call::<Quotient>(result, [x.into(), y.into()])
}

/// `result = x % y`, which has the sign of `x` as in Rust. It is false where `y` is 0.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let x = model.int_var(0..=1_000_000);
/// model.post((x / 1000).eq(42) & (x % 1000).eq(7));
/// assert!(matches!(model.solver().verdict()?, Verdict::Unique(solution) if solution[x] == 42_007));
/// # Ok::<(), ModelError>(())
/// ```
pub fn is_remainder(result: impl Into<Expr>, x: impl Into<Expr>, y: impl Into<Expr>) -> Constraint {
    is_call::<Remainder>(result, [x.into(), y.into()])
}

pub(super) struct Quotient;

impl Function for Quotient {
    fn apply(arguments: &[i64]) -> Option<i64> {
        arguments[0].checked_div(arguments[1])
    }

    fn range(model: &Model, arguments: &[IntVar]) -> Domain {
        let ((a, b), (c, d)) = (bounds(model, arguments[0]), bounds(model, arguments[1]));
        let divisors = [c, -1, 1, d].into_iter().filter(|&y| y != 0 && (c..=d).contains(&y));
        hull(divisors.flat_map(|y| [a / y, b / y]))
    }

    fn defined(_: &mut Model, arguments: &[IntVar]) -> Atom {
        arguments[1].ne(0)
    }

    fn post(model: &mut Model, q: IntVar, arguments: &[IntVar]) {
        let (x, y) = (arguments[0], arguments[1]);
        if let Some(divisor) = constant(model, y).filter(|&divisor| divisor > 0 && bounds(model, x).0 >= 0) {
            return model.post((divisor * q).le(x) & (divisor * q + divisor).gt(x));
        }
        let r = model.int_var(Remainder::range(model, arguments));
        post_division(model, x, y, q, r);
    }
}

pub(super) struct Remainder;

impl Function for Remainder {
    fn apply(arguments: &[i64]) -> Option<i64> {
        arguments[0].checked_rem(arguments[1])
    }

    fn range(model: &Model, arguments: &[IntVar]) -> Domain {
        let ((a, b), (c, d)) = (bounds(model, arguments[0]), bounds(model, arguments[1]));
        let most = d.max(-c).max(1) - 1;
        (a.clamp(-most, 0)..=b.clamp(0, most)).into()
    }

    fn defined(_: &mut Model, arguments: &[IntVar]) -> Atom {
        arguments[1].ne(0)
    }

    fn post(model: &mut Model, r: IntVar, arguments: &[IntVar]) {
        let (x, y) = (arguments[0], arguments[1]);
        let dividends = model.domain(x);
        if let Some(divisor) = constant(model, y).filter(|&divisor| divisor != 0 && dividends.size() <= MAX_LOOKUP) {
            return post_lookup(model, r, x, dividends.values().map(|value| (value, value % divisor)).collect());
        }
        let q = model.int_var(Quotient::range(model, arguments));
        post_division(model, x, y, q, r);
    }
}

fn post_division(model: &mut Model, x: IntVar, y: IntVar, q: IntVar, r: IntVar) {
    model.post(y.ne(0) & abs(r).lt(abs(y)));
    let mut parts = vec![r];
    if let Some(divisor) = constant(model, y) {
        model.post((divisor * q + r).eq(x));
    } else {
        let (min, max) = bounds(model, x);
        let multiple = model.int_var(hull([min, 0, max]));
        model.post(is_product(multiple, q, y) & (multiple + r).eq(x));
        parts.push(multiple);
    }
    for part in parts {
        model.post(x.ge(0).implies(part.ge(0)) & x.le(0).implies(part.le(0)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn quotients_agree_with_brute_force() {
        Harness::new(|draw| is_quotient(draw.var(), draw.var_in(-7..=7), draw.var())).assert();
        Harness::new(|draw| is_quotient(draw.var(), draw.var_in(0..=9), draw.value())).assert();
    }

    #[test]
    fn remainders_agree_with_brute_force() {
        Harness::new(|draw| is_remainder(draw.var(), draw.var_in(-7..=7), draw.var())).assert();
        let by_constant = Harness::new(|draw| is_remainder(draw.var(), draw.var_in(-7..=7), draw.int(-3..=3)));
        by_constant.consistency(Consistency::NarrowDomain).assert();
    }
}
