//! A search that is cut short says so, and huge ranges take few steps.

use std::time::Duration;

use csp_core::prelude::*;
use csp_core::{CancelToken, Method};

use crate::search::queens;

#[test]
fn each_limit_is_named_in_the_result() {
    let model = queens(12);
    let plain = || model.solver().var_order(var::input_order());
    assert!(matches!(plain().node_limit(50).count(), Ok(Count::AtLeast(_, Limit::Nodes))));
    assert_eq!(plain().solution_limit(7).count(), Ok(Count::AtLeast(7, Limit::Solutions)));
    assert!(matches!(plain().solution_limit(1).verdict(), Ok(Verdict::Unknown(Limit::Solutions, Some(_)))));
    assert_eq!(plain().time_limit(Duration::ZERO).first(), Ok(Outcome::Unknown(Limit::Time)));
}

#[test]
fn a_work_limit_holds_for_each_method_and_call() {
    let (model, work) = (queens(28), 300_000);
    let named = [Propagation::Forward, Propagation::Learn].map(|level| Strategy::default().propagation(level));
    for strategy in named.into_iter().chain([Strategy::default(), Strategy::default().local_search()]) {
        let mut solver = model.solver().strategy(strategy).work_limit(work).threads(2);
        for calls in 1..=2 {
            let mut solutions = solver.solutions().unwrap();
            assert!(solutions.all(|solution| model.accepts(&solution)));
            assert_eq!(solutions.stopped(), Some(Limit::Work));
            drop(solutions);
            let done = solver.statistics().work();
            assert!((calls * work..calls * work * 11 / 10).contains(&done), "{done}");
        }
    }
    assert!(matches!(model.solver().work_limit(work).count(), Ok(Count::AtLeast(_, Limit::Work))));
}

/// Toroidal queens have no solution at this size, so local search stalls, and all the other methods take turns.
#[test]
fn all_methods_share_one_work_limit() {
    let (mut model, size, work) = (Model::new(), 34, 6_000_000);
    let queens = model.int_vars(size, 0..=size as i64 - 1);
    model.post(all_different(&queens));
    for (a, b) in (0..size).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let apart = (b - a) as i64;
        for shift in [apart, -apart, apart - size as i64, size as i64 - apart] {
            model.post(queens[a].ne(queens[b] + shift));
        }
    }
    let mut solver = model.solver().work_limit(work);
    assert_eq!(solver.first(), Ok(Outcome::Unknown(Limit::Work)));
    let statistics = solver.statistics();
    assert!(statistics.methods().any(|method| method == Method::Local) && statistics.propagations > 0);
    assert!((work..work * 11 / 10).contains(&statistics.work()), "{statistics:?}");
}

#[test]
fn a_work_limit_that_is_not_reached_changes_nothing() {
    let model = queens(11);
    let mut free = model.solver();
    let all: Vec<Solution> = free.solutions().unwrap().collect();
    let mut limited = model.solver().work_limit(free.statistics().work() + 1);
    assert_eq!(limited.solutions().unwrap().collect::<Vec<_>>(), all);
    assert_eq!(limited.statistics(), free.statistics());
}

#[test]
fn cancelling_ends_an_enumeration() {
    let (model, token) = (queens(14), CancelToken::new());
    let mut solver = model.solver().var_order(var::first_fail()).cancel_on(token.clone());
    let mut solutions = solver.solutions().unwrap();
    assert!(solutions.next().is_some());
    token.cancel();
    assert!(solutions.by_ref().count() < 1000);
    assert_eq!(solutions.stopped(), Some(Limit::Cancelled));
}

#[test]
fn an_optimisation_cut_short_is_not_optimal() {
    let mut model = Model::new();
    let x = model.int_var(0..=100);
    model.maximise(x);
    let optimum = model.solver().value_order(value::min()).solution_limit(3).optimise(|_| ());
    let Ok(Optimum::Best { solution, bound: 100, limit: Limit::Solutions }) = optimum else { panic!("{optimum:?}") };
    assert_eq!(solution[x], 2);
}

#[test]
fn cycles_over_a_huge_range_do_not_creep() {
    type Cycle = fn([IntVar; 4]) -> Constraint;
    let cycles: [Cycle; 5] = [
        |[x, y, z, _]| x.lt(y) & y.lt(z) & z.lt(x),
        |[x, y, z, w]| (x + w).lt(y) & y.le(z) & z.le(x),
        |[x, y, _, _]| (2 * x).lt(3 * y) & (3 * y).le(2 * x),
        |[x, y, z, _]| (x.lt(y) | x.lt(z)) & y.le(x) & z.le(x),
        |[x, y, _, w]| (2 * x + w).eq(2 * y) & w.eq(1),
    ];
    for (index, cycle) in cycles.into_iter().enumerate() {
        for strategy in [Strategy::default(), Strategy::default().propagation(Propagation::Learn)] {
            let mut model = Model::new();
            let vars = [(); 4].map(|()| model.int_var(0..=1_000_000_000));
            model.post(cycle(vars));
            let mut solver = model.solver().strategy(strategy).time_limit(Duration::from_secs(20));
            assert_eq!(solver.first(), Ok(Outcome::None), "cycle {index}");
            assert!(solver.statistics().propagations < 1_000_000, "cycle {index}");
        }
    }
}

#[test]
fn an_objective_with_a_huge_range_does_not_creep() {
    let mut model = Model::new();
    let (x, y) = (model.int_var(0..=1_000_000_000), model.int_var(0..=1_000_000_000));
    model.post((x + y).le(1_500_000_000));
    model.maximise(2 * x + y);
    let mut objectives = Vec::new();
    let optimum = model.solver().solution_limit(500).optimise(|improvement| objectives.push(improvement.objective));
    assert!(matches!(optimum, Ok(Optimum::Optimal(_))), "{optimum:?}");
    assert_eq!(objectives.last(), Some(&2_500_000_000));
}

#[test]
fn a_shuffled_chain_takes_linear_work() {
    let mut model = Model::new();
    let mut vars = model.int_vars(5000, 0..=10_000);
    fastrand::Rng::with_seed(1).shuffle(&mut vars);
    vars.windows(2).for_each(|pair| model.post(pair[0].lt(pair[1])));
    let mut solver = model.solver();
    assert!(model.accepts(&solver.first().unwrap().solution().unwrap()));
    assert!(solver.statistics().propagations < 20 * 5000);
}

/// With every Hall set looked for, the first propagation alone would need 80 GB.
#[test]
fn a_huge_all_different_gets_as_far_as_its_limit() {
    assert_eq!(queens(100_000).solver().node_limit(2).count(), Ok(Count::AtLeast(0, Limit::Nodes)));
}
