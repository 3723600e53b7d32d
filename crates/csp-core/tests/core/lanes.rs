//! The default strategy and batches, on models that suit the lanes engine.

use std::collections::HashSet;
use std::time::Duration;

use csp_core::prelude::*;
use csp_core::{BatchResults, CancelToken, Goal, Method, Status};

fn queens(n: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let rows = model.int_vars(n as usize, 0..n);
    for slope in [0, 1, -1] {
        model.post(all_different(rows.iter().zip(0..).map(|(&x, row)| x + slope * row)));
    }
    model.symmetry(move |x, column| (x, n - 1 - column));
    (model, rows)
}

fn langford(n: i64) -> Model {
    let mut model = Model::new();
    let firsts: Vec<_> = (1..=n).map(|k| (model.int_var(0..2 * n - k - 1), k)).collect();
    model.post(all_different(firsts.iter().flat_map(|&(x, k)| [x, x + (k + 1)])));
    model
}

fn sudoku(side: usize) -> (Model, Vec<IntVar>) {
    let (mut model, size) = (Model::new(), side * side);
    let cells = model.grid(size, size, 1..=size as i64);
    cells
        .rows()
        .chain(cells.columns())
        .chain(cells.boxes(side, side))
        .for_each(|house| model.post(all_different(house)));
    let vars = model.variables().collect();
    (model, vars)
}

fn used_lanes(solver: &Solver) -> bool {
    solver.statistics().methods().any(|method| method == Method::Lanes)
}

fn batch(solver: &mut Solver, vars: &[IntVar], givens: &[u8], goal: Goal) -> Vec<(Status, Option<Vec<u8>>)> {
    let mut results = BatchResults::default();
    solver.solve_batch(vars, givens, goal, &mut results).unwrap();
    results.iter().map(|(status, answer)| (status, answer.map(<[u8]>::to_vec))).collect()
}

fn statuses(solver: &mut Solver, vars: &[IntVar], givens: &[u8], goal: Goal) -> Vec<Status> {
    batch(solver, vars, givens, goal).into_iter().map(|(status, _)| status).collect()
}

#[test]
fn counts_are_exact_on_any_number_of_threads() {
    let (model, _) = queens(13);
    for threads in [1, 2, 7] {
        let mut solver = model.solver().threads(threads);
        assert_eq!(solver.count(), Ok(Count::Exact(73_712)));
        assert!(used_lanes(&solver));
        assert_eq!(solver.statistics().solutions, 73_712);
    }
}

#[test]
fn easy_questions_and_named_strategies_stay_on_the_trail() {
    let (small, large) = (queens(5).0, queens(9).0);
    for (mut solver, expected) in [(small.solver(), 10), (large.solver().propagation(Propagation::Forward), 352)] {
        assert_eq!(solver.count(), Ok(Count::Exact(expected)));
        assert!(!used_lanes(&solver));
    }
}

#[test]
fn each_solution_comes_once_though_both_engines_find_some() {
    for (model, expected) in [(queens(8).0, 92), (queens(10).0, 724), (langford(8), 300)] {
        let mut solver = model.solver();
        let all: Vec<_> = solver.solutions().unwrap().collect();
        assert!(all.iter().all(|solution| model.accepts(solution)));
        let distinct: HashSet<_> = all.iter().map(|solution| solution.values(model.variables())).collect();
        assert_eq!((all.len(), distinct.len()), (expected, expected));
        assert!(used_lanes(&solver));
        assert_eq!(solver.statistics().solutions, expected as u64);
    }
}

#[test]
fn the_lanes_refute_what_is_hard_to_learn() {
    let model = langford(10);
    let mut solver = model.solver();
    assert_eq!(solver.first(), Ok(Outcome::None));
    assert!(used_lanes(&solver));
    assert_eq!(solver.count(), Ok(Count::Exact(0)));
}

#[test]
fn learning_refutes_what_is_hard_to_enumerate() {
    // Four pigeons in three holes, behind 2^60 ways to colour unrelated edges.
    let mut model = Model::new();
    for _ in 0..60 {
        let ends = model.int_vars(2, 0..=1);
        model.post(ends[0].ne(ends[1]));
    }
    let pigeons = model.int_vars(4, 0..=2);
    (0..3).for_each(|hole| model.post(at_most_one(pigeons.iter().map(|&x| x.eq(hole)))));
    assert_eq!(model.solver().node_limit(50_000_000).count(), Ok(Count::Exact(0)));
}

#[test]
fn limits_cut_a_count_short() {
    let (model, _) = queens(24);
    let cancelled = CancelToken::new();
    cancelled.cancel();
    let solvers = [
        (model.solver().time_limit(Duration::from_millis(30)).threads(3), Limit::Time),
        (model.solver().cancel_on(cancelled), Limit::Cancelled),
        (model.solver().solution_limit(3000).threads(2), Limit::Solutions),
        (model.solver().node_limit(200_000), Limit::Nodes),
    ];
    for (mut solver, expected) in solvers {
        let Ok(Count::AtLeast(found, limit)) = solver.count() else { panic!("{expected} was not reached") };
        assert_eq!(limit, expected);
        assert!(limit != Limit::Solutions || found == 3000);
        assert!(limit != Limit::Nodes || (used_lanes(&solver) && solver.statistics().nodes == 200_000));
    }
}

#[test]
fn limits_cut_a_listing_short() {
    let (model, _) = queens(14);
    let mut solver = model.solver().solution_limit(1000);
    let mut solutions = solver.solutions().unwrap();
    assert_eq!((solutions.by_ref().count(), solutions.stopped()), (1000, Some(Limit::Solutions)));

    let mut solver = model.solver().node_limit(50_000);
    let mut solutions = solver.solutions().unwrap();
    assert!(solutions.by_ref().count() > 0 && solutions.stopped() == Some(Limit::Nodes));

    let token = CancelToken::new();
    let mut solver = model.solver().cancel_on(token.clone());
    let mut solutions = solver.solutions().unwrap();
    assert!(solutions.nth(1000).is_some());
    token.cancel();
    assert_eq!((solutions.next(), solutions.stopped()), (None, Some(Limit::Cancelled)));
}

/// Four by four: a puzzle with one answer, a blank grid, clashing givens, and a digit that does not exist.
const GIVENS: [[u8; 16]; 4] = [
    [1, 2, 0, 0, 0, 4, 0, 2, 2, 0, 4, 0, 0, 0, 0, 1],
    [0; 16],
    [1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 17],
];

#[test]
fn batches_agree_on_both_engines() {
    let ((model, vars), givens) = (sudoku(2), GIVENS.as_flattened());
    for (mut solver, lanes) in [(model.solver(), true), (model.solver().propagation(Propagation::Learn), false)] {
        let results = batch(&mut solver, &vars, givens, Goal::Verdict);
        assert_eq!(results[0], (Status::Unique, Some(vec![1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1])));
        assert_eq!(results[1].0, Status::Multiple);
        assert_eq!(results[2..], [(Status::None, None), (Status::None, None)]);
        assert_eq!(
            statuses(&mut solver, &vars, givens, Goal::First),
            [Status::Solved, Status::Solved, Status::None, Status::None]
        );
        assert_eq!(solver.count_batch(&vars, givens).unwrap(), [1, 288, 0, 0].map(Count::Exact));
        solver.assume([vars[0].eq(2)]);
        assert_eq!(solver.count_batch(&vars, givens).unwrap(), [0, 72, 0, 0].map(Count::Exact));
        assert_eq!(batch(&mut solver, &vars, &[], Goal::First), []);
        assert_eq!(used_lanes(&solver), lanes);
    }
}

#[test]
fn an_instance_that_outlasts_the_lanes_is_finished_alone() {
    let (model, rows) = queens(13);
    let mut givens = [0; 26];
    givens[13..15].copy_from_slice(&[1, 2]);
    assert_eq!(model.solver().count_batch(&rows, &givens).unwrap(), [73_712, 0].map(Count::Exact));

    let (model, vars) = sudoku(4);
    let [(status, Some(answer))] = &batch(&mut model.solver(), &vars, &[0; 256], Goal::Verdict)[..] else {
        panic!("no answer")
    };
    assert_eq!(*status, Status::Multiple);
    assert!(!answer.contains(&0));
    assert_eq!(statuses(&mut model.solver(), &vars, answer, Goal::Verdict), [Status::Unique]);
}

#[test]
fn a_batch_does_not_depend_on_earlier_calls() {
    let (model, vars) = sudoku(3);
    let givens: Vec<_> = (0..81 * 20).map(|cell| if cell % 43 == 0 { 1 + (cell % 9) as u8 } else { 0 }).collect();
    let mut solver = model.solver();
    let first = batch(&mut solver, &vars, &givens, Goal::Verdict);
    batch(&mut solver, &vars, &givens[81..81 * 5], Goal::First);
    assert_eq!(batch(&mut solver, &vars, &givens, Goal::Verdict), first);
    assert_eq!(batch(&mut solver.clone(), &vars, &givens, Goal::Verdict), first);
}

#[test]
fn limits_apply_to_each_instance_of_a_batch() {
    let ((model, vars), blanks) = (sudoku(3), [0; 2 * 81]);
    let cancelled = CancelToken::new();
    cancelled.cancel();
    for mut solver in [
        model.solver().node_limit(3),
        model.solver().work_limit(3),
        model.solver().time_limit(Duration::ZERO),
        model.solver().cancel_on(cancelled),
    ] {
        assert_eq!(
            batch(&mut solver, &vars, &blanks, Goal::Verdict),
            [(Status::Unknown, None), (Status::Unknown, None)]
        );
    }
    let results = batch(&mut model.solver().solution_limit(1), &vars, &blanks, Goal::Verdict);
    assert!(results.iter().all(|(status, answer)| *status == Status::Unknown && answer.is_some()));
    let counts = model.solver().solution_limit(5).count_batch(&vars, &blanks).unwrap();
    assert_eq!(counts, [Count::AtLeast(5, Limit::Solutions); 2]);
}

#[test]
fn bad_batches_are_errors() {
    let (mut model, vars) = sudoku(2);
    let (wide, foreign) = (model.int_var(0..=255), Model::new().int_var(0..=1));
    let mut solver = model.solver();
    for (vars, givens) in [(&vars[..], &[0; 15][..]), (&[], &[]), (&[wide], &[0])] {
        assert!(matches!(solver.count_batch(vars, givens), Err(ModelError::BadArgument(_))));
    }
    assert_eq!(solver.count_batch(&[foreign], &[0]), Err(ModelError::ForeignVariable));
}
