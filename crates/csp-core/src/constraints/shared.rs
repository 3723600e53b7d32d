//! Small things that many constraints need.

use crate::model::{Atom, Claim, Constraint, Expr, IntVar, Model, ModelError, Rule};

pub(super) fn exprs(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

/// [`Constraint::over`] for several lists.
pub(super) fn over_lists<const N: usize>(
    lists: [Vec<Expr>; N],
    build: impl Fn([Vec<IntVar>; N]) -> Constraint + Send + Sync + 'static,
) -> Constraint {
    let lengths = lists.each_ref().map(Vec::len);
    Constraint::over(lists.into_iter().flatten(), move |vars| {
        let mut vars = vars.into_iter();
        build(lengths.map(|len| vars.by_ref().take(len).collect()))
    })
}

pub(super) fn bad_argument(message: String) -> Constraint {
    Constraint::invalid(ModelError::BadArgument(message))
}

pub(super) fn post_clause(model: &mut Model, atoms: impl IntoIterator<Item = Atom>) {
    model.post(Rule::Clause(atoms.into_iter().collect()));
}

/// Requires `x` to be an index into `len` things.
pub(super) fn post_index(model: &mut Model, x: IntVar, len: usize) {
    model.post(x.ge(0) & x.lt(len as i64));
}

/// The declared bounds of `x`.
pub(super) fn bounds(model: &Model, x: IntVar) -> (i64, i64) {
    let base = model.domain(x.base());
    let (a, b) = (x.from_base(base.min()), x.from_base(base.max()));
    (a.min(b), a.max(b))
}

/// The value of `x`, if it was declared with only one.
pub(super) fn constant(model: &Model, x: IntVar) -> Option<i64> {
    let (min, max) = bounds(model, x);
    (min == max).then_some(min)
}

/// The `v` of an atom that was set as `x ≥ v`, when its reason is asked for.
#[inline]
pub(super) fn claimed_min(atom: Atom, x: IntVar) -> i64 {
    let Claim::AtLeast(min) = atom.claim_on(x) else { unreachable!("{atom:?} is no lower bound of {x:?}") };
    min
}
