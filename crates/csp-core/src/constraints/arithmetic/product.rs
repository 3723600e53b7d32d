//! `z = x · y`, by interval arithmetic in constant time. Once the factors' signs are known, a reason has two bounds.

use num_integer::Integer;

use super::power::is_power;
use crate::constraints::function::{Function, call, hull, is_call};
use crate::constraints::shared::{bounds, constant};
use crate::model::{Assignment, Constraint, Domain, Expr, IntVar, Model};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// `result = x · y`. The expression `x * y` makes its own variable for the result.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (x, y) = (model.int_var(-9..=9), model.int_var(-9..=9));
/// model.post((x * y).eq(12));
/// assert_eq!(model.solver().count()?, Count::Exact(8));
/// # Ok::<(), ModelError>(())
/// ```
pub fn is_product(result: impl Into<Expr>, x: impl Into<Expr>, y: impl Into<Expr>) -> Constraint {
    is_call::<Multiplication>(result, [x.into(), y.into()])
}

pub(super) fn product([x, y]: [Expr; 2]) -> Expr {
    let as_constant = |expr: &Expr| expr.as_var().filter(|x| x.index() == 0).map(IntVar::offset);
    match (as_constant(&x), as_constant(&y)) {
        (Some(factor), _) => y * factor,
        (_, Some(factor)) => x * factor,
        _ => call::<Multiplication>([x, y]),
    }
}

fn corners((a, b): (i64, i64), (c, d): (i64, i64)) -> Domain {
    hull([a.saturating_mul(c), a.saturating_mul(d), b.saturating_mul(c), b.saturating_mul(d)])
}

struct Multiplication;

impl Function for Multiplication {
    fn apply(factors: &[i64]) -> Option<i64> {
        Some(factors[0].saturating_mul(factors[1]))
    }

    fn range(model: &Model, factors: &[IntVar]) -> Domain {
        corners(bounds(model, factors[0]), bounds(model, factors[1]))
    }

    fn post(model: &mut Model, z: IntVar, factors: &[IntVar]) {
        let (x, y) = (factors[0], factors[1]);
        model.post(match (constant(model, x), constant(model, y)) {
            (Some(factor), _) => (y * factor).eq(z),
            (_, Some(factor)) => (x * factor).eq(z),
            _ if factors.iter().all(|&x| bounds(model, x) == (0, 1)) => {
                z.ge(0) & z.le(1) & z.ge(1).iff(x.ge(1) & y.ge(1))
            }
            _ if x == y => is_power(z, x, 2),
            _ => Product { z, x, y }.into(),
        });
    }
}

#[derive(Clone, Copy)]
struct Product {
    z: IntVar,
    x: IntVar,
    y: IntVar,
}

impl Product {
    /// Neither factor may be negative.
    #[inline]
    fn filter_positive(self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Self { z, x, y } = self;
        let (a, b) = (cx.min(x), cx.min(y));
        cx.set_min(z, a.saturating_mul(b), |why| why.all([x.ge(a * b.min(1)), y.ge(b * a.min(1))]))?;
        let (a, b) = (cx.max(x), cx.max(y));
        cx.set_max(z, a.saturating_mul(b), |why| match (a, b) {
            (0, _) => why.add(x.eq(0)),
            (_, 0) => why.add(y.eq(0)),
            _ => why.all([x.le(a), y.le(b), x.ge(0)]),
        })?;
        for (x, y) in [(x, y), (y, x)] {
            let most = cx.max(y);
            if most > 0 && cx.min(x).saturating_mul(most) < cx.min(z) {
                let below = (cx.min(z) - 1) / most;
                cx.set_min(x, below + 1, |why| why.all([z.gt(below * most), y.le(most), y.ge(0)]))?;
            }
            let least = cx.min(y);
            if cx.max(x).saturating_mul(least) > cx.max(z) {
                let above = cx.max(z) / least + 1;
                cx.set_max(x, above - 1, |why| why.all([z.lt(above * least), y.ge(least)]))?;
            }
        }
        Ok(())
    }

    fn filter_any_sign(self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Self { z, x, y } = self;
        let range = corners((cx.min(x), cx.max(x)), (cx.min(y), cx.max(y)));
        let bounds_of =
            |a: IntVar, b: IntVar| move |why: &mut Why| [a, -a, b, -b].into_iter().for_each(|x| why.add_min(x));
        cx.set_min(z, range.min(), bounds_of(x, y))?;
        cx.set_max(z, range.max(), bounds_of(x, y))?;
        for (x, y) in [(x, y), (y, x)] {
            if !cx.contains(z, 0) {
                cx.remove(y, 0, |why| why.add(z.ne(0)))?;
            }
            if cx.contains(y, 0) {
                continue;
            }
            for (z, x) in [(z, x), (-z, -x)] {
                // The greatest quotient, over the positive and the negative divisors.
                let parts = [(z, y), (-z, -y)].into_iter().filter(|&(_, y)| cx.max(y) > 0);
                let quotients = parts.flat_map(|(z, y)| [(cx.max(z), cx.min(y).max(1)), (cx.max(z), cx.max(y))]);
                let most = quotients.map(|(a, b)| Integer::div_floor(&a, &b)).max().expect("y is not 0");
                cx.set_max(x, most, |why| {
                    bounds_of(z, y)(why);
                    why.add(y.ne(0));
                })?;
            }
        }
        Ok(())
    }
}

impl Propagator for Product {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.z, self.x, self.y]
    }

    fn holds(&self, values: Assignment) -> bool {
        values.value(self.x).saturating_mul(values.value(self.y)) == values.value(self.z)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Bounds);
        setup.priority(Priority::Fast);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Self { mut z, mut x, mut y } = *self;
        for factor in [&mut x, &mut y] {
            if cx.min(*factor) < 0 {
                (*factor, z) = (-*factor, -z);
            }
        }
        if cx.min(x) >= 0 && cx.min(y) >= 0 { Self { z, x, y }.filter_positive(cx) } else { self.filter_any_sign(cx) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Harness, Subject};

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| is_product(draw.var_in(-6..=9), draw.var(), draw.var())).assert();
        Harness::new(|draw| is_product(draw.var(), draw.var_in(0..=1), draw.var_in(0..=1))).assert();
    }

    #[test]
    fn the_operator_agrees_with_brute_force() {
        Harness::new(|draw| {
            let [x, y, z] = [(); 3].map(|()| draw.var());
            Subject::new(((x + y) * z).le(2), move |v| {
                i128::from(v.value(x) + v.value(y)) * i128::from(v.value(z)) <= 2
            })
        })
        .assert();
    }
}
