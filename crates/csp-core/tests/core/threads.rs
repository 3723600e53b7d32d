//! Several threads give exact results, stop when told, and pass a panic on.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use csp_core::prelude::*;
use fastrand::Rng;

use crate::random_models::RandomModel;
use crate::search::{queens, seeds};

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

    for model in [digit_sums(20, 90).0, queens(20)] {
        let visit = |_: &[Solution]| {
            assert!(thread::current().id() == caller, "on purpose");
            ControlFlow::Continue(())
        };
        assert!(catch_unwind(AssertUnwindSafe(|| model.solver().threads(3).enumerate(visit))).is_err());
    }
}

/// The sorted answers, and how many threads found them.
fn enumerated(mut solver: Solver) -> (Vec<Vec<i64>>, usize) {
    let (model, found) = (solver.model(), Mutex::new((Vec::new(), HashSet::new())));
    let count = solver.enumerate(|solutions| {
        let (answers, threads) = &mut *found.lock().unwrap();
        answers.extend(solutions.iter().map(|solution| solution.values(model.answer_variables())));
        threads.insert(thread::current().id());
        ControlFlow::Continue(())
    });
    let (mut answers, threads) = found.into_inner().unwrap();
    assert_eq!(count, Ok(Count::Exact(answers.len() as u128)));
    assert_eq!(solver.statistics().solutions, answers.len() as u64);
    answers.sort();
    (answers, threads.len())
}

#[test]
fn small_jobs_agree_with_brute_force_and_stay_on_the_callers_thread() {
    for seed in seeds() {
        let random = RandomModel::new(seed);
        let (answers, threads) = enumerated(random.model.solver().threads(8));
        assert_eq!(answers.len(), random.answers().len(), "seed {seed}");
        assert!(threads <= 1, "seed {seed}");
    }
}

#[test]
fn long_enumerations_agree_with_brute_force() {
    for seed in 0..8 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let (vars, weights) = (model.int_vars(9, 0..=3), [(); 9].map(|()| rng.i64(1..9)));
        let (bound, pairs) = (3 * weights.iter().sum::<i64>() / 2, [(); 2].map(|()| (rng.usize(..4), rng.usize(4..9))));
        pairs.iter().for_each(|&(a, b)| model.post(vars[a].ne(vars[b])));
        // Without the sum, the lanes take it.
        let has_sum = seed % 4 != 0;
        if has_sum {
            model.post(sum(weights.iter().zip(&vars).map(|(&weight, &x)| weight * x)).le(bound));
        }
        let mut expected: Vec<Vec<i64>> =
            (0..1 << 18).map(|code| (0..9).rev().map(|place| code >> (2 * place) & 3).collect()).collect();
        expected.retain(|v| {
            let total: i64 = v.iter().zip(weights).map(|(value, weight)| value * weight).sum();
            pairs.iter().all(|&(a, b)| v[a] != v[b]) && (!has_sum || total <= bound)
        });
        let solver = model.solver().threads(rng.usize(2..12));
        let mut solver = match seed % 4 {
            1 => solver.var_order(var::dom_wdeg()).restart(Restart::Luby { scale: 1 }),
            2 => solver.propagation(Propagation::Learn),
            _ => solver,
        };
        assert!(enumerated(solver.clone()).0 == expected, "seed {seed}");
        assert_eq!(solver.count(), Ok(Count::Exact(expected.len() as u128)), "seed {seed}");
    }
}

#[test]
fn the_lanes_list_each_solution_once_on_many_threads() {
    let model = queens(13);
    let (mut boards, _) = enumerated(model.solver().threads(5));
    assert_eq!(boards.len(), 73_712);
    boards.dedup();
    assert_eq!(boards.len(), 73_712);
}

#[test]
fn a_named_count_visits_the_same_tree_on_any_number_of_threads() {
    let model = queens(11);
    let tree = |threads| {
        let mut solver = model.solver().var_order(var::first_fail()).propagation(Propagation::Forward).threads(threads);
        assert_eq!(solver.count(), Ok(Count::Exact(2680)));
        (solver.statistics().nodes, solver.statistics().failures)
    };
    assert_eq!(tree(1), tree(6));
}

#[test]
fn a_break_or_a_time_limit_ends_an_enumeration() {
    for model in [digit_sums(20, 90).0, queens(20)] {
        let caller = thread::current().id();
        let until_helped = |_: &[Solution]| match thread::current().id() == caller {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let count = model.solver().threads(3).enumerate(until_helped);
        assert!(matches!(count, Ok(Count::AtLeast(1.., Limit::Cancelled))), "{count:?}");
        let mut solver = model.solver().threads(3).time_limit(Duration::from_millis(100));
        let count = solver.enumerate(|_| ControlFlow::Continue(()));
        assert!(matches!(count, Ok(Count::AtLeast(_, Limit::Time))), "{count:?}");
    }
}

/// Subset sums with no, one or a few answers take long enough for helpers to start.
#[test]
fn a_portfolio_gives_the_verdict_of_brute_force() {
    let mut kinds = HashSet::new();
    for seed in 0..12 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let (taken, weights) = (model.int_vars(18, 0..=1), [(); 18].map(|()| rng.i64(1..1 << 16)));
        let target = weights.iter().sum::<i64>() / 2 + 1000;
        model.post(sum(weights.iter().zip(&taken).map(|(&weight, &x)| weight * x)).eq(target));
        let total = |set: i64| (0..).zip(weights).map(|(item, weight)| weight * (set >> item & 1)).sum::<i64>();
        let expected = (0..1 << 18).filter(|&set| total(set) == target).count().min(2);
        let found = match model.solver().threads(4).verdict().unwrap() {
            Verdict::None => Vec::new(),
            Verdict::Unique(only) => vec![only],
            Verdict::Multiple(first, second) if first != second => vec![first, second],
            verdict => panic!("seed {seed}: {verdict:?}"),
        };
        assert!(found.len() == expected && found.iter().all(|solution| model.accepts(solution)), "seed {seed}");
        kinds.insert(expected);
    }
    assert_eq!(kinds.len(), 3);
}
