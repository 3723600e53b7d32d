//! Values that make their first appearances in order, which breaks the symmetry between them.
//!
//! A chain of consecutive values that reaches the top of the domains is a running maximum, of linear size. Any other
//! gets a Boolean for each place and value, which says that the value has appeared.

use super::maximum;
use super::shared::{bounds, post_clause};
use crate::model::{Assignment, Atom, Constraint, Expr, Global, IntVar, Model};

/// Each of `values` occurs in `items` only after the one before it has. Other values may occur anywhere.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let groups = model.int_vars(5, 1..=5);
/// model.post(value_precedence(1..=5, &groups));
/// assert_eq!(model.solver().count()?, Count::Exact(52));
/// # Ok::<(), ModelError>(())
/// ```
pub fn value_precedence(
    values: impl IntoIterator<Item = i64>,
    items: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let chain: Vec<i64> = values.into_iter().collect();
    Constraint::over(items, move |items| Constraint::global(ValuePrecedence { chain: chain.clone(), items }))
}

struct ValuePrecedence {
    chain: Vec<i64>,
    items: Vec<IntVar>,
}

impl Global for ValuePrecedence {
    fn scope(&self) -> Vec<IntVar> {
        self.items.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        let first = |value| self.items.iter().position(|&x| values.value(x) == value);
        self.chain.windows(2).all(|pair| first(pair[1]).is_none_or(|later| first(pair[0]).is_some_and(|it| it < later)))
    }

    fn decompose(&self, model: &mut Model) {
        let [first, .., last] = self.chain[..] else { return };
        let is_consecutive = self.chain.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        if is_consecutive && self.items.iter().all(|&x| bounds(model, x).1 <= last) {
            let mut highest = Expr::from(first) - 1;
            for &x in &self.items {
                model.post(x.le(highest.clone() + 1));
                highest = model.var_for(maximum([highest, x.into()])).into();
            }
            return;
        }
        let mut has_appeared = vec![Atom::FALSE; self.chain.len() - 1];
        for (place, &x) in self.items.iter().enumerate() {
            for (rank, pair) in self.chain.windows(2).enumerate().rev() {
                post_clause(model, [x.ne(pair[1]), has_appeared[rank]]);
                if let Some(&successor) = has_appeared.get(rank + 1) {
                    post_clause(model, [!successor, has_appeared[rank]]);
                }
                // Each value needs a place for each one before it.
                if rank <= place {
                    has_appeared[rank] = model.reify(has_appeared[rank] | x.eq(pair[0]));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Draw, Harness};

    fn items(draw: &mut Draw) -> Vec<IntVar> {
        (0..draw.size(0..=5)).map(|_| draw.var_in(0..=3)).collect()
    }

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| value_precedence(draw.int(0..=1)..=3, items(draw))).assert();
        Harness::new(|draw| {
            value_precedence((0..draw.size(0..=4)).map(|_| draw.value()).collect::<Vec<_>>(), items(draw))
        })
        .assert();
    }
}
