//! Lexicographic order, as precedences under Booleans that say how far the lists are still tied.
//! Domain consistent on distinct variables, and each change costs constant time for each place that it reaches.

use super::shared::{exprs, over_lists, post_clause};
use crate::model::{Assignment, Atom, Constraint, Expr, Global, IntVar, Model};

/// `a` comes before `b`, as words do in a dictionary. A list comes before any longer one that it begins.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (a, b) = (model.int_vars(2, 0..=1), model.int_vars(2, 0..=1));
/// model.post(lex_less(&a, &b));
/// assert_eq!(model.solver().count()?, Count::Exact(6));
/// # Ok::<(), ModelError>(())
/// ```
pub fn lex_less(
    a: impl IntoIterator<Item = impl Into<Expr>>,
    b: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    over_lists([exprs(a), exprs(b)], |[a, b]| Constraint::global(Lexicographic { a, b, is_strict: true }))
}

/// `a` equals `b`, or is [`lex_less`].
pub fn lex_less_equal(
    a: impl IntoIterator<Item = impl Into<Expr>>,
    b: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    over_lists([exprs(a), exprs(b)], |[a, b]| Constraint::global(Lexicographic { a, b, is_strict: false }))
}

struct Lexicographic {
    a: Vec<IntVar>,
    b: Vec<IntVar>,
    is_strict: bool,
}

impl Global for Lexicographic {
    fn scope(&self) -> Vec<IntVar> {
        [&self.a[..], &self.b].concat()
    }

    fn holds(&self, values: Assignment) -> bool {
        let (a, b) = (values.values(&self.a), values.values(&self.b));
        if self.is_strict { a < b } else { a <= b }
    }

    fn decompose(&self, model: &mut Model) {
        let mut is_tied = Atom::TRUE;
        for (&x, &y) in self.a.iter().zip(&self.b) {
            let is_less = model.reify(x.lt(y));
            model.post(is_tied.implies(x.le(y)));
            is_tied = model.reify(is_tied & !is_less);
        }
        let may_tie = self.a.len() + usize::from(self.is_strict) <= self.b.len();
        post_clause(model, [!is_tied, may_tie.into()]);
    }

    fn negation(&self) -> Option<Constraint> {
        Some(Constraint::global(Self { a: self.b.clone(), b: self.a.clone(), is_strict: !self.is_strict }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Draw, Harness};

    #[test]
    fn is_domain_consistent() {
        let list = |draw: &mut Draw| (0..draw.size(0..=4)).map(|_| draw.var_in(-1..=1)).collect::<Vec<_>>();
        let harness = Harness::new(|draw| {
            let (a, b) = (list(draw), list(draw));
            if draw.one_in(2) { lex_less(a, b) } else { lex_less_equal(a, b) }
        });
        harness.consistency(Consistency::Domain).assert();
    }
}
