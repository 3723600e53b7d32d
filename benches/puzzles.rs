//! Queens and Sudoku by each engine, each heuristic and the textbook programs: `cargo bench --bench puzzles`

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use csp_benches::{queens_by_scan, queens_by_sets, sudoku_by_first_empty};
use csp_core::{BATCH_SIZE, BatchResults, Goal};
use csp_kit::prelude::*;
use csp_kit::read::{Puzzles, Source};
use csp_queens::Queens;

const LIST: &str = include_str!("../examples/puzzles/sudoku.txt");

/// The default, which runs these models on the lanes engine, and named searches on the trail engine.
fn strategies() -> Vec<(String, Strategy)> {
    let named = [
        ("input-order", "check"),
        ("input-order", "forward"),
        ("first-fail", "forward"),
        ("dom-wdeg", "forward"),
        ("input-order", "full"),
        ("first-fail", "full"),
        ("dom-wdeg", "full"),
        ("dom-wdeg", "learn"),
    ];
    let named = named.map(|(var, level)| {
        (
            format!("{var} {level}"),
            Strategy::from_names(Some(var), Some("min"), Some(level), None).expect("known names"),
        )
    });
    [("default".into(), Strategy::default())].into_iter().chain(named).collect()
}

fn queens(criterion: &mut Criterion) {
    const N: usize = 11;
    let mut group = criterion.benchmark_group(format!("count {N} queens"));
    group.bench_function("textbook scan", |bencher| bencher.iter(|| queens_by_scan::solve(black_box(N))));
    group.bench_function("textbook sets", |bencher| bencher.iter(|| queens_by_sets::solve(black_box(N))));
    let queens = Instance::new(Queens(N)).modelled();
    for (name, strategy) in strategies() {
        group.bench_function(name, |bencher| bencher.iter(|| queens.solver(&[]).strategy(strategy.clone()).count()));
    }
}

fn sudoku(criterion: &mut Criterion) {
    let list = csp_sudoku::KIND.read_all(LIST, &Options::default()).expect("a readable list");
    let sudoku = list[0].modelled();
    let mut group = criterion.benchmark_group("solve Sudokus");

    let few = &list[..20];
    let character = |&given: &u8| if given == 0 { '.' } else { char::from(b'0' + given) };
    let board =
        |puzzle: &Instance| puzzle.givens.chunks(9).map(|row| row.iter().map(character).collect()).collect::<Vec<_>>();
    group.throughput(Throughput::Elements(few.len() as u64));
    group.bench_function("textbook", |bencher| {
        bencher.iter(|| few.iter().all(|puzzle| sudoku_by_first_empty::solve(&mut board(puzzle))));
    });

    for (name, strategy) in strategies() {
        // The lanes need a full batch; the trail engine takes as long for each puzzle however many there are.
        let count = if strategy.is_automatic() { BATCH_SIZE } else { few.len() };
        let givens: Vec<u8> = list.iter().cycle().take(count).flat_map(|puzzle| puzzle.givens.clone()).collect();
        let (mut solver, mut results) = (sudoku.solver(&[]).strategy(strategy), BatchResults::default());
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| solver.solve_batch(&sudoku.cells, &givens, Goal::First, &mut results))
        });
    }

    let text = LIST.repeat(100);
    group.throughput(Throughput::Elements(100 * list.len() as u64));
    group.bench_function("reading alone", |bencher| {
        let reader = || csp_sudoku::KIND.reader(&Options::default()).expect("no options");
        bencher.iter(|| Puzzles::new(Source::text(text.as_str()), reader(), BATCH_SIZE).count());
    });
}

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    queens(&mut criterion);
    sudoku(&mut criterion);
    criterion.final_summary();
}
