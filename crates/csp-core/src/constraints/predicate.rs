//! A plain closure as a constraint.
//!
//! Domain consistent while few combinations are left, by trying them all; until then, forward checking.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::{Assignment, Constraint, Expr, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, no_reason};

/// All combinations of values are tried once there are at most this many: some tens of microseconds.
const MAX_COMBINATIONS: u64 = 1000;
/// Forward checking waits until the last variable has at most this many values.
const MAX_LAST_VALUES: u64 = 1 << 16;

/// `test` accepts the values of `arguments`, which it gets in order.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let sides = model.int_vars(3, 1..=5);
/// model.post(predicate(&sides, |v| v[0] * v[0] + v[1] * v[1] == v[2] * v[2]));
/// assert_eq!(model.solver().count()?, Count::Exact(2));
/// # Ok::<(), ModelError>(())
/// ```
pub fn predicate(
    arguments: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    let test = Arc::new(test);
    Constraint::over(arguments, move |vars| {
        let (test, scope) = (test.clone(), vars.clone());
        Predicate::new(scope, move |values| test(&vars.iter().map(|&x| values.value(x)).collect::<SmallVec<[_; 8]>>()))
            .into()
    })
}

#[derive(Clone)]
pub(crate) struct Predicate {
    scope: Vec<IntVar>,
    test: Arc<dyn Fn(Assignment) -> bool + Send + Sync>,
}

impl Predicate {
    pub fn new(scope: Vec<IntVar>, test: impl Fn(Assignment) -> bool + Send + Sync + 'static) -> Self {
        Self { scope, test: Arc::new(test) }
    }
}

impl Propagator for Predicate {
    fn scope(&self) -> Vec<IntVar> {
        self.scope.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        (self.test)(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.scope, Wake::Domain);
        setup.priority(Priority::Slow);
        setup.idempotent();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let open = open_variables(cx, &self.scope);
        if open.iter().fold(1, |product: u64, &x| product.saturating_mul(cx.size(x))) <= MAX_COMBINATIONS {
            keep_supported(cx, &open, &*self.test)
        } else {
            forward_check(cx, &self.scope, &*self.test)
        }
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        if self.scope.iter().all(|&x| cx.is_fixed(x)) { keep_supported(cx, &[], &*self.test) } else { Ok(()) }
    }
}

/// If at most one variable of `scope` is not fixed, removes its values that fail `test`.
pub(crate) fn forward_check(
    cx: &mut impl Context,
    scope: &[IntVar],
    test: impl Fn(Assignment) -> bool,
) -> Result<(), Conflict> {
    let mut open = scope.iter().filter(|&&x| !cx.is_fixed(x)).map(|x| x.base());
    let last = open.next();
    if last.is_some_and(|last| cx.size(last) > MAX_LAST_VALUES || open.any(|other| other.index() != last.index())) {
        return Ok(());
    }
    keep_supported(cx, last.as_slice(), &test)
}

/// The distinct underlying variables that are not fixed, sorted.
fn open_variables(cx: &impl Context, scope: &[IntVar]) -> SmallVec<[IntVar; 8]> {
    let mut open: SmallVec<[IntVar; 8]> = scope.iter().filter(|&&x| !cx.is_fixed(x)).map(|x| x.base()).collect();
    open.sort_unstable_by_key(|x| x.index());
    open.dedup_by_key(|x| x.index());
    open
}

/// Tries every combination of values for `open`, and removes the values that are in none that passes.
fn keep_supported(cx: &mut impl Context, open: &[IntVar], test: &dyn Fn(Assignment) -> bool) -> Result<(), Conflict> {
    let mut candidates: Vec<Vec<(i64, bool)>> =
        open.iter().map(|&x| cx.values(x).map(|value| (value, false)).collect()).collect();
    let (mut choice, mut is_possible) = (SmallVec::<[usize; 8]>::from_elem(0, open.len()), false);
    loop {
        let value = |var| match open.iter().position(|x| x.index() == var) {
            Some(place) => candidates[place][choice[place]].0,
            None => cx.cell(var).lower[0],
        };
        if test(Assignment::new(&value)) {
            is_possible = true;
            candidates.iter_mut().zip(&choice).for_each(|(values, &chosen)| values[chosen].1 = true);
        }
        let Some(place) = (0..open.len()).find(|&place| choice[place] + 1 < candidates[place].len()) else { break };
        choice[..place].fill(0);
        choice[place] += 1;
    }
    if !is_possible {
        return cx.fail(no_reason);
    }
    for (&x, values) in open.iter().zip(candidates) {
        values
            .into_iter()
            .filter(|&(_, is_supported)| !is_supported)
            .try_for_each(|(value, _)| cx.remove(x, value, no_reason))?;
    }
    Ok(())
}
