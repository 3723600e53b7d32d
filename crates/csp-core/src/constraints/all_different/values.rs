//! Forward checking for all-different, in linear time for each variable that is fixed.

use crate::model::{Assignment, IntVar, are_distinct};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Trailed, Wake};

#[derive(Clone)]
pub(crate) struct DistinctValues {
    /// Those that are done come first. Backtracking shortens that prefix and need not restore the order.
    vars: Vec<IntVar>,
    done: Trailed,
}

impl DistinctValues {
    pub fn new(vars: Vec<IntVar>) -> Self {
        Self { vars, done: Trailed::default() }
    }
}

impl Propagator for DistinctValues {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        are_distinct(&mut values.values(&self.vars))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.vars, Wake::Fixed);
        setup.priority(Priority::Fast);
        self.done = setup.trailed(0);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        remove_fixed(cx, &mut self.vars, self.done, |_| true)
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let mut fixed: smallvec::SmallVec<[_; 16]> =
            self.vars.iter().filter_map(|&x| Some((cx.value(x)?, x))).collect();
        fixed.sort_unstable();
        match fixed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => cx.fail(|why| why.all(pair.iter().map(|&(value, x)| x.eq(value)))),
            None => Ok(()),
        }
    }
}

/// Removes the value of each newly fixed variable from the rest, if it `counts`. `cell` holds how many are done.
#[inline]
pub(super) fn remove_fixed(
    cx: &mut impl Context,
    vars: &mut [IntVar],
    cell: Trailed,
    counts: impl Fn(i64) -> bool,
) -> Result<(), Conflict> {
    let mut done = cx.load(cell) as usize;
    let pending = done..vars.len();
    for index in pending {
        let x = vars[index];
        if let Some(value) = cx.value(x) {
            vars.swap(index, done);
            done += 1;
            if counts(value) {
                vars[done..].iter().try_for_each(|&y| cx.remove(y, value, |why| why.add(x.eq(value))))?;
            }
        }
    }
    cx.store(cell, done as u64);
    Ok(())
}
