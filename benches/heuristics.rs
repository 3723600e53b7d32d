//! Every heuristic in the catalogue, and what it costs to write or watch one: `cargo bench --bench heuristics`

use std::sync::{Arc, Mutex};
use std::time::Duration;

use criterion::Criterion;
use csp_core::{Catalogue, Observer};
use csp_kit::prelude::*;
use csp_queens::Queens;

const LIST: &str = include_str!("../examples/puzzles/sudoku.txt");
const SUDOKUS: usize = 20;

fn forward() -> Strategy {
    Strategy::default().propagation(Propagation::Forward)
}

/// A whole tree, where a heuristic pays by failing early, and searches that it can end sooner by guessing well.
fn catalogue(criterion: &mut Criterion, catalogue: Catalogue) {
    let queens = Instance::new(Queens(9)).modelled();
    let sudokus = csp_sudoku::KIND.read_all(LIST, &Options::default()).expect("the list is well formed");
    let sudoku = sudokus[0].modelled();
    let strategies = || catalogue.entries.iter().map(|entry| (entry.name, catalogue.apply(entry.name, forward())));

    let mut group = criterion.benchmark_group(format!("{}s, count 9 queens", catalogue.subject));
    for (name, strategy) in strategies() {
        let mut solver = queens.solver(&[]).strategy(strategy.expect("a known name"));
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(solver.count(), Ok(Count::Exact(352)))));
    }
    group.finish();

    let mut group = criterion.benchmark_group(format!("{}s, solve {SUDOKUS} Sudokus", catalogue.subject));
    for (name, strategy) in strategies() {
        let mut solver = sudoku.solver(&[]).strategy(strategy.expect("a known name").propagation(Propagation::Full));
        let mut solve = |instance: &Instance| solver.assume(sudoku.assumptions(&instance.givens)).first();
        let mut solves = |instance| matches!(solve(instance), Ok(Outcome::Found(_)));
        group.bench_function(name, |bencher| bencher.iter(|| assert!(sudokus[..SUDOKUS].iter().all(&mut solves))));
    }
    group.finish();
}

#[derive(Clone)]
struct OwnFirstFail;

impl VarOrder for OwnFirstFail {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        var::least(state, vars, |x| state.size(x))
    }
}

struct Idle;

impl Observer for Idle {
    fn notify(&mut self, _: SearchEvent, _: &State) {}
}

/// The same search four times.
fn own_heuristic(criterion: &mut Criterion) {
    let queens = Instance::new(Queens(10)).modelled();
    let solver = || queens.solver(&[]).strategy(forward());
    let solvers = [
        ("built in", solver().var_order(var::first_fail())),
        ("closure", solver().var_order(var::min_by_key(|state, x| state.size(x)))),
        ("trait with hooks", solver().var_order(OwnFirstFail)),
        ("built in, observed", solver().var_order(var::first_fail()).observer(Arc::new(Mutex::new(Idle)))),
    ];
    let mut group = criterion.benchmark_group("first-fail, count 10 queens");
    for (name, mut solver) in solvers {
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(solver.count(), Ok(Count::Exact(724)))));
    }
}

fn main() {
    let quick = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    catalogue(&mut criterion, Catalogue::VAR_ORDERS);
    catalogue(&mut criterion, Catalogue::VALUE_ORDERS);
    own_heuristic(&mut criterion);
    criterion.final_summary();
}
