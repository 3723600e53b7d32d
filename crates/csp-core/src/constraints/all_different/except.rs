//! All-different with values that may repeat. It prunes as its pairs would: by an at-most-one for each value, or over
//! large domains by a propagator that waits for variables to be fixed.

use crate::constraints::at_most_one;
use crate::constraints::counting::{takers, total_size};
use crate::model::{Assignment, Constraint, Domain, Expr, Global, IntVar, Model, are_distinct};
use crate::propagator::{Conflict, Context, Propagator, Setup, Trailed, Wake};

/// At-most-ones take a literal for each variable and value, so they serve up to this many.
const MAX_LITERALS: u64 = 1 << 16;

/// No two are equal, unless their value is in `exempt`.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let seats = model.int_vars(3, 0..=2);
/// model.post(all_different_except(&seats, [0]));
/// assert_eq!(model.solver().count()?, Count::Exact(13));
/// # Ok::<(), ModelError>(())
/// ```
pub fn all_different_except(items: impl IntoIterator<Item = impl Into<Expr>>, exempt: impl Into<Domain>) -> Constraint {
    let counted = exempt.into().complement();
    Constraint::over(items, move |vars| {
        Constraint::global(DistinctAmong { vars, counted: counted.clone(), done: Trailed::default() })
    })
}

#[derive(Clone)]
struct DistinctAmong {
    /// Those that are done come first.
    vars: Vec<IntVar>,
    counted: Domain,
    done: Trailed,
}

impl Global for DistinctAmong {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        let mut values = values.values(&self.vars);
        values.retain(|&value| self.counted.contains(value));
        are_distinct(&mut values)
    }

    fn decompose(&self, model: &mut Model) {
        if total_size(model, &self.vars) > MAX_LITERALS {
            return model.post(self.clone());
        }
        let shared = takers(model, &self.vars, &self.counted).into_iter().filter(|(_, atoms)| atoms.len() > 1);
        shared.for_each(|(_, atoms)| model.post(at_most_one(atoms)));
    }
}

impl Propagator for DistinctAmong {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        Global::holds(self, values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.vars, Wake::Fixed);
        self.done = setup.trailed(0);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        super::values::remove_fixed(cx, &mut self.vars, self.done, |value| self.counted.contains(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Harness;

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| all_different_except(draw.vars(0..=5), [0, draw.value()])).assert();
        let counted = Domain::from([0]).complement();
        Harness::new(|draw| DistinctAmong {
            vars: draw.vars(0..=5),
            counted: counted.clone(),
            done: Trailed::default(),
        })
        .assert();
    }
}
