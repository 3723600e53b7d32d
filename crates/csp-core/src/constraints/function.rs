//! Functions that are not linear. Each is written once, and serves as an expression and as a constraint on its result.

use std::marker::PhantomData;

use crate::model::{Assignment, Atom, Constraint, Domain, Expr, FunctionValue, Global, IntVar, MAX_VALUE, Model};

pub(super) trait Function: Send + Sync + 'static {
    /// The meaning: `None` where it is undefined. A result past the limit on values may saturate.
    fn apply(arguments: &[i64]) -> Option<i64>;

    /// At least all results over the declared domains, and not empty.
    fn range(model: &Model, arguments: &[IntVar]) -> Domain;

    /// Requires the function to be defined and to have this result.
    fn post(model: &mut Model, result: IntVar, arguments: &[IntVar]);

    /// An atom that is true exactly where the function is defined.
    fn defined(_: &mut Model, _arguments: &[IntVar]) -> Atom {
        Atom::TRUE
    }

    /// A variable for the result where the function is defined, if there is one already.
    fn shortcut(_: &Model, _arguments: &[IntVar]) -> Option<IntVar> {
        None
    }
}

pub(super) fn call<F: Function>(arguments: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::function(arguments, |model, arguments| {
        let defined = F::defined(model, arguments);
        let value = F::shortcut(model, arguments).unwrap_or_else(|| {
            let result = model.int_var(F::range(model, arguments));
            model.post(defined.implies(is_call::<F>(result, arguments)));
            result
        });
        FunctionValue { value, defined }
    })
}

pub(super) fn is_call<F: Function>(
    result: impl Into<Expr>,
    arguments: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let all = std::iter::once(result.into()).chain(arguments.into_iter().map(Into::into));
    Constraint::over(all, |vars| Constraint::global(Application::<F> { vars, function: PhantomData }))
}

/// From the least to the greatest of `values`. Past the limit on values, it stays just past it.
pub(super) fn hull(values: impl IntoIterator<Item = i64>) -> Domain {
    let clamped = values.into_iter().map(|value| value.clamp(-MAX_VALUE - 1, MAX_VALUE + 1));
    let (min, max) = clamped.fold((i64::MAX, i64::MIN), |(min, max), value| (min.min(value), max.max(value)));
    if min <= max { min..=max } else { 0..=0 }.into()
}

struct Application<F> {
    /// The result, then the arguments.
    vars: Vec<IntVar>,
    function: PhantomData<F>,
}

impl<F: Function> Global for Application<F> {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        F::apply(&values.values(&self.vars[1..])) == Some(values.value(self.vars[0]))
    }

    fn decompose(&self, model: &mut Model) {
        F::post(model, self.vars[0], &self.vars[1..]);
    }

    fn negation(&self) -> Option<Constraint> {
        Some(!call::<F>(&self.vars[1..]).eq(self.vars[0]))
    }
}
