//! `z = base ^ exponent`, by interval arithmetic for each exponent that behaves differently: at most 70.

use num_integer::Roots;

use super::extremum::abs;
use crate::constraints::function::{Function, call, hull, is_call};
use crate::constraints::shared::{bounds, constant};
use crate::model::{Assignment, Atom, Constraint, Domain, Expr, IntVar, Model};
use crate::propagator::{Conflict, Context, Propagator, Setup, Wake};

/// From this exponent up only parity matters, since every base but -1, 0 and 1 overflows.
const OVERFLOWING: i64 = 64;

/// `base` to the power of `exponent`. `0^0` is 1.
///
/// A negative exponent gives `1 / base^-exponent`, rounded towards zero and undefined for a base of 0.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (base, exponent) = (model.int_var(-9..=9), model.int_var(0..=9));
/// model.post(pow(base, exponent).eq(64));
/// assert_eq!(model.solver().count()?, Count::Exact(5));
/// # Ok::<(), ModelError>(())
/// ```
pub fn pow(base: impl Into<Expr>, exponent: impl Into<Expr>) -> Expr {
    call::<Exponentiation>([base.into(), exponent.into()])
}

/// `result` is [`pow`] of `base` and `exponent`. Unlike the expression, this allows arguments that would overflow.
pub fn is_power(result: impl Into<Expr>, base: impl Into<Expr>, exponent: impl Into<Expr>) -> Constraint {
    is_call::<Exponentiation>(result, [base.into(), exponent.into()])
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (0, ..0) => None,
        (-1 | 1, ..0) => power(base, -exponent),
        (_, ..0) => Some(0),
        _ => Some(base.saturating_pow(exponent.min(OVERFLOWING + exponent % 2) as u32)),
    }
}

/// The greatest base, not negative, whose power is at most `value`, or else -1. The exponent must be positive.
fn root(value: i64, exponent: i64) -> i64 {
    if value < 0 { -1 } else { value.nth_root(exponent.min(OVERFLOWING) as u32) }
}

/// The least and greatest base in `bases` whose power is in `results`, and some between that bound the powers.
fn supports(bases: (i64, i64), exponent: i64, results: (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    // On each side of 0 the power is monotone, so its extremes are at these.
    let roots = [results.0, results.1].map(|result| root(result.abs() - 1, exponent.max(1)));
    let magnitudes = roots.into_iter().flat_map(|root| [root, root + 1]).chain(0..=2);
    let candidates = magnitudes.flat_map(|magnitude| [-magnitude, magnitude]).chain([bases.0, bases.1]);
    let powers = candidates.filter_map(move |base| Some((base, power(base, exponent)?)));
    powers.filter(move |(base, z)| (bases.0..=bases.1).contains(base) && (results.0..=results.1).contains(z))
}

/// Exponents of `min..=max` that show all that the others do, at both ends too.
fn exponents((min, max): (i64, i64)) -> impl Iterator<Item = i64> {
    let middle = min.max(-2)..=max.min(OVERFLOWING + 1);
    [min, min + 1, max - 1, max].into_iter().filter(move |exponent| (min..=max).contains(exponent)).chain(middle)
}

struct Exponentiation;

impl Function for Exponentiation {
    fn apply(arguments: &[i64]) -> Option<i64> {
        power(arguments[0], arguments[1])
    }

    fn range(model: &Model, arguments: &[IntVar]) -> Domain {
        let (min, max) = bounds(model, arguments[0]);
        let bases = [-2, -1, 0, 1, 2, min, max].map(|base| base.clamp(min, max));
        hull(
            exponents(bounds(model, arguments[1]))
                .flat_map(|exponent| bases.map(|base| power(base, exponent)))
                .flatten(),
        )
    }

    fn defined(model: &mut Model, arguments: &[IntVar]) -> Atom {
        let either = [arguments[0].ne(0), arguments[1].ge(0)];
        let is_total = either.iter().any(|&atom| model.settled(atom) == Some(true));
        if is_total { Atom::TRUE } else { model.reify(either[0] | either[1]) }
    }

    fn post(model: &mut Model, z: IntVar, arguments: &[IntVar]) {
        let (base, exponent) = (arguments[0], arguments[1]);
        let is_even = constant(model, exponent).is_some_and(|exponent| exponent % 2 == 0);
        let base = if is_even { model.var_for(abs(base)) } else { base };
        model.post(Power { z, base, exponent });
    }
}

#[derive(Clone, Copy)]
struct Power {
    z: IntVar,
    base: IntVar,
    exponent: IntVar,
}

impl Power {
    /// For a positive exponent and a base that is not negative, where each bound rests on one other.
    fn filter_monotone(self, cx: &mut impl Context, exponent: i64) -> Result<(), Conflict> {
        let Self { z, base, .. } = self;
        let given = |atom: Atom| [atom, base.ge(0), self.exponent.eq(exponent)];
        let raised = |base: i64| power(base, exponent).expect("the exponent is positive");
        let (min, max) = (cx.min(base), cx.max(base));
        cx.set_min(z, raised(min), |why| why.all(given(base.ge(min))))?;
        cx.set_max(z, raised(max), |why| why.all(given(base.le(max))))?;
        let (below, top) = (root(cx.min(z) - 1, exponent), root(cx.max(z), exponent));
        cx.set_min(base, below + 1, |why| why.all(given(z.gt(raised(below)))))?;
        cx.set_max(base, top, |why| why.all(given(z.lt(raised(top + 1)))))
    }
}

impl Propagator for Power {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.z, self.base, self.exponent]
    }

    fn holds(&self, values: Assignment) -> bool {
        power(values.value(self.base), values.value(self.exponent)) == Some(values.value(self.z))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Bounds);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        if let Some(exponent) = cx.value(self.exponent).filter(|&exponent| exponent > 0 && cx.min(self.base) >= 0) {
            return self.filter_monotone(cx, exponent);
        }
        let vars = [self.z, self.base, self.exponent];
        let (old, mut new) = (vars.map(|x| (cx.min(x), cx.max(x))), [(i64::MAX, i64::MIN); 3]);
        for exponent in exponents(old[2]) {
            for (base, z) in supports(old[1], exponent, old[0]) {
                for (range, value) in new.iter_mut().zip([z, base, exponent]) {
                    *range = (range.0.min(value), range.1.max(value));
                }
            }
        }
        let reason = || vars.into_iter().zip(old).flat_map(|(x, (min, max))| [x.ge(min), x.le(max)]);
        vars.into_iter().zip(new).try_for_each(|(x, (min, max))| {
            cx.set_min(x, min, |why| why.all(reason()))?;
            cx.set_max(x, max, |why| why.all(reason()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn the_meaning_is_that_of_minizinc() {
        let cases = [((0, 0), Some(1)), ((0, -1), None), ((-1, -3), Some(-1)), ((2, -1), Some(0)), ((-2, 3), Some(-8))];
        cases.into_iter().for_each(|((base, exponent), result)| assert_eq!(power(base, exponent), result));
    }

    #[test]
    fn is_bounds_consistent() {
        let harness = Harness::new(|draw| is_power(draw.var_in(-9..=9), draw.var(), draw.var()));
        harness.consistency(Consistency::Bounds).assert();
    }
}
