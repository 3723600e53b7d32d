//! Two permutations that undo each other. Each value that one side loses goes from the other too, which also keeps
//! both sides pairwise different. A run takes time linear in the words of the domains.

use super::shared::{bad_argument, exprs, over_lists};
use crate::engine::{ones, window};
use crate::model::{Assignment, Constraint, Expr, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Trailed, Wake};

/// `f[i] = j` exactly where `g[j] = i`, counting from 0. The two lists must be equally long.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let partners = model.int_vars(4, 0..4);
/// model.post(inverse(&partners, &partners));
/// assert_eq!(model.solver().count()?, Count::Exact(10));
/// # Ok::<(), ModelError>(())
/// ```
pub fn inverse(
    f: impl IntoIterator<Item = impl Into<Expr>>,
    g: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let (f, g) = (exprs(f), exprs(g));
    if f.len() != g.len() {
        return bad_argument(format!("the lists of `inverse` have {} and {} items", f.len(), g.len()));
    }
    over_lists([f, g], |sides| Inverse { sides, seen: Trailed::default(), has_run: Trailed::default() }.into())
}

#[derive(Clone)]
struct Inverse {
    sides: [Vec<IntVar>; 2],
    /// The words of each variable's domain, as far as the other side knows.
    seen: Trailed,
    has_run: Trailed,
}

impl Propagator for Inverse {
    fn scope(&self) -> Vec<IntVar> {
        self.sides.concat()
    }

    fn holds(&self, values: Assignment) -> bool {
        let [f, g] = &self.sides;
        (0..).zip(f).all(|(i, &x)| g.get(values.value(x) as usize).is_some_and(|&y| values.value(y) == i))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Domain);
        setup.priority(Priority::Fast);
        let len = self.sides[0].len() as i64;
        let full = (0..len).step_by(64).map(|first| window(first, 0, len - 1));
        self.seen = setup.trailed_block((0..2 * len).flat_map(|_| full.clone()));
        self.has_run = setup.trailed(0);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let ([f, g], mut cell, is_first_run) = (&self.sides, self.seen, cx.load(self.has_run) == 0);
        let len = f.len() as i64;
        if is_first_run {
            cx.store(self.has_run, 1);
            for &x in f.iter().chain(g) {
                cx.set_min(x, 0, |why| why.always())?;
                cx.set_max(x, len - 1, |why| why.always())?;
            }
        }
        for (own, other) in [(f, g), (g, f)] {
            for (i, &x) in (0..).zip(own) {
                for first in (0..len).step_by(64) {
                    let (word, seen) = (cx.word(x, first), cx.load(cell));
                    if word != seen {
                        cx.store(cell, word);
                        if let Some(j) = cx.value(x) {
                            cx.fix(other[j as usize], i, |why| why.add(x.eq(j)))?;
                        }
                        for j in ones(seen & !word).map(|bit| first + i64::from(bit)) {
                            cx.remove(other[j as usize], i, |why| why.add(x.ne(j)))?;
                        }
                    }
                    cell = cell.at(1);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Harness;

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| {
            let len = draw.size(0..=4) as i64;
            let [f, g] = [0, 1].map(|spare| (0..len).map(|_| draw.var_in(-spare..=len - 1)).collect::<Vec<_>>());
            inverse(f, g)
        })
        .assert();
    }
}
