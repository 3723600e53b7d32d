//! Counts on several threads, for models that only the trail engine can take.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use csp_core::prelude::*;

/// Digits that add up to `total`, and a helper with many values for each answer.
fn digit_sums(digits: usize, total: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let vars = model.int_vars(digits, 0..=9);
    model.post(sum(&vars).eq(total));
    model.answer(&vars);
    let helper = model.int_var(0..=20);
    model.post(helper.ge(vars[0]));
    (model, vars)
}

#[test]
fn a_split_count_is_exact() {
    let (model, vars) = digit_sums(7, 27);
    for (threads, assumptions, expected) in
        [(1, vec![], 436_975), (5, vec![], 436_975), (2, vec![vars[3].ne(0)], 381_723)]
    {
        let mut solver = model.solver().threads(threads);
        assert_eq!(solver.assume(assumptions).count(), Ok(Count::Exact(expected)));
        assert_eq!(u128::from(solver.statistics().solutions), expected);
    }
}

#[test]
fn a_split_count_that_is_cut_short_says_so() {
    let (model, _) = digit_sums(20, 90);
    let count = model.solver().threads(3).time_limit(Duration::from_millis(150)).count();
    assert!(matches!(count, Ok(Count::AtLeast(_, Limit::Time))), "{count:?}");
}

#[test]
fn a_panic_on_one_thread_reaches_the_caller() {
    let (mut model, vars) = digit_sums(20, 90);
    let (caller, has_panicked) = (thread::current().id(), AtomicBool::new(false));
    model.post(predicate(&vars[15..], move |_| {
        assert!(thread::current().id() == caller || has_panicked.swap(true, Ordering::Relaxed), "on purpose");
        true
    }));
    assert!(catch_unwind(AssertUnwindSafe(|| model.solver().threads(3).count())).is_err());
}
