//! Local search gives only true solutions, proves nothing, and keeps to its limits.

use std::collections::BTreeSet;
use std::time::Duration;

use csp_core::prelude::*;
use csp_core::{CancelToken, Method};

use crate::random_models::RandomModel;
use crate::search::{queens, seeds};

fn local(model: &Model) -> Solver<'_> {
    model.solver().strategy(Strategy::default().local_search())
}

fn methods(solver: &Solver) -> Vec<Method> {
    solver.statistics().methods().collect()
}

#[test]
fn random_models_give_only_true_answers_and_each_once() {
    let (mut solvable, mut solved) = (0, 0);
    for seed in seeds() {
        let random = RandomModel::new(seed);
        let mut solver = local(&random.model).seed(seed).node_limit(2000);
        let (mut solutions, mut answers) = (solver.solutions().unwrap(), BTreeSet::new());
        for solution in solutions.by_ref() {
            let values = solution.values(&random.vars);
            assert!(random.solutions.contains(&values) && random.model.accepts(&solution), "seed {seed}");
            assert!(answers.insert(values[..random.answer_len].to_vec()), "seed {seed}");
        }
        assert!(matches!(solutions.stopped(), Some(Limit::Nodes | Limit::Stalled)), "seed {seed}");
        solvable += usize::from(!random.solutions.is_empty());
        solved += usize::from(!answers.is_empty());
    }
    assert!(solved * 10 >= solvable * 9, "solved {solved} of {solvable}");
}

#[test]
fn random_permutations_under_assumptions_agree_with_brute_force() {
    for seed in seeds() {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut model, n) = (Model::new(), rng.usize(2..=5));
        let values: Vec<i64> = (0..n as i64).map(|value| value * (1 + seed as i64 % 2) - 2).collect();
        let vars = model.int_vars(n, values.clone());
        let (sign, shift) = (rng.choice([1, -1]).unwrap(), rng.i64(-3..=3));
        model.post(all_different(vars.iter().map(|&x| sign * x + shift)));
        let views: Vec<_> = (0..3).map(|_| (rng.usize(..n), rng.choice([1, -1]).unwrap(), rng.i64(-2..=2))).collect();
        model.post(all_different(views.iter().map(|&(var, sign, shift)| sign * vars[var] + shift)));
        let assumed: Vec<_> = (0..rng.usize(..4)).map(|_| (rng.usize(..n), rng.i64(-2..=2), rng.bool())).collect();

        let are_distinct = |values: &[i64]| values.iter().collect::<BTreeSet<_>>().len() == values.len();
        let assignment = |code: usize| (0..n as u32).map(|var| values[code / n.pow(var) % n]).collect::<Vec<_>>();
        let expected: BTreeSet<_> = (0..n.pow(n as u32))
            .map(assignment)
            .filter(|v| are_distinct(v) && assumed.iter().all(|&(var, value, equal)| (v[var] == value) == equal))
            .filter(|v| {
                are_distinct(&views.iter().map(|&(var, sign, shift)| sign * v[var] + shift).collect::<Vec<_>>())
            })
            .collect();

        let mut solver = local(&model).seed(seed).node_limit(3000);
        solver.assume(assumed.iter().map(|&(var, v, equal)| if equal { vars[var].eq(v) } else { vars[var].ne(v) }));
        let found: BTreeSet<_> = solver.solutions().unwrap().map(|solution| solution.values(&vars)).collect();
        assert!(found.is_subset(&expected) && found.is_empty() == expected.is_empty(), "seed {seed}");
    }
}

#[test]
fn improvements_are_true_and_only_a_bound_makes_one_optimal() {
    for seed in seeds() {
        let RandomModel { mut model, vars, solutions, .. } = RandomModel::new(seed);
        model.maximise(vars[0] + 3);
        let mut values = Vec::new();
        let optimum = local(&model).seed(seed).node_limit(500).optimise(|better| {
            assert!(solutions.contains(&better.solution.values(&vars)), "seed {seed}");
            values.push(better.objective);
        });
        assert!(values.is_sorted_by(|a, b| a < b), "seed {seed}");
        let best = solutions.iter().map(|values| values[0] + 3).max();
        match optimum.unwrap() {
            Optimum::Optimal(solution) => assert_eq!(Some(solution[vars[0]] + 3), best, "seed {seed}"),
            Optimum::Best { bound, .. } => assert!(Some(bound) >= best, "seed {seed}"),
            Optimum::Unknown(_) => assert!(values.is_empty(), "seed {seed}"),
            Optimum::None => panic!("seed {seed}: local search claims a proof"),
        }
    }
}

#[test]
fn nothing_is_proved() {
    assert_eq!(local(&queens(3)).first(), Ok(Outcome::Unknown(Limit::Stalled)));
    assert!(matches!(local(&queens(1)).verdict(), Ok(Verdict::Unknown(Limit::Stalled, Some(_)))));
    let model = queens(8);
    assert!(matches!(local(&model).verdict(), Ok(Verdict::Multiple(a, b)) if a != b));
    assert!(matches!(local(&model).count(), Err(ModelError::BadArgument(_))));
    assert!(matches!(local(&model).var_order(var::random()).first(), Err(ModelError::BadArgument(_))));
}

#[test]
fn sums_over_wide_domains_are_met() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.int_var(0..=1_000_000_000));
    model.post((x + y + z).eq(1_234_567_890) & x.lt(y) & all_different([x, y, z]) & z.ge(999_999_999));
    assert!(model.accepts(&local(&model).first().unwrap().solution().unwrap()));
}

#[test]
fn limits_hold_whether_it_is_named_or_chosen() {
    let (model, token) = (queens(500), CancelToken::new());
    token.cancel();
    for solver in [local(&model), model.solver()] {
        let mut metered = solver.clone().node_limit(100);
        assert_eq!((metered.first(), metered.statistics().nodes), (Ok(Outcome::Unknown(Limit::Nodes)), 100));
        assert_eq!(solver.clone().time_limit(Duration::ZERO).first(), Ok(Outcome::Unknown(Limit::Time)));
        assert_eq!(solver.clone().solution_limit(0).first(), Ok(Outcome::Unknown(Limit::Solutions)));
        assert_eq!(solver.cancel_on(token.clone()).first(), Ok(Outcome::Unknown(Limit::Cancelled)));
    }
    assert_eq!(local(&queens(3)).time_limit(Duration::from_millis(20)).first(), Ok(Outcome::Unknown(Limit::Time)));
}

#[test]
fn the_default_repairs_a_loose_model_in_few_steps() {
    for (seed, n) in (0..).zip((32..200).chain([1000, 30_000])) {
        let model = queens(n);
        let mut solver = model.solver().seed(seed);
        let outcome = solver.first().unwrap();
        assert_eq!(outcome, model.solver().seed(seed).first().unwrap());
        assert!(model.accepts(&outcome.solution().unwrap()));
        assert_eq!(methods(&solver), [Method::Local], "n = {n}");
        assert!(solver.statistics().nodes < n as u64 + 3000, "n = {n}");
    }
}

#[test]
fn the_default_falls_back_and_leaves_tight_models_alone() {
    let model = queens(40);
    let vars: Vec<_> = model.variables().collect();
    let mut solver = model.solver();
    assert_eq!(solver.assume([vars[0].le(1), vars[1].le(1)]).first(), Ok(Outcome::None));
    assert!(methods(&solver).contains(&Method::Local) && solver.core().is_some());

    let mut model = Model::new();
    let cells = model.grid(32, 32, 1..=32);
    cells.rows().chain(cells.columns()).for_each(|line| model.post(all_different(line)));
    let mut solver = model.solver().node_limit(10);
    solver.first().unwrap();
    assert!(!methods(&solver).contains(&Method::Local));
}

#[test]
fn the_default_lists_by_repair_and_then_finds_the_rest() {
    let model = queens(1000);
    let mut solver = model.solver();
    assert!(matches!(solver.verdict(), Ok(Verdict::Multiple(a, b)) if a != b && model.accepts(&b)));
    assert_eq!(methods(&solver), [Method::Local]);

    // All but five values of a permutation are given, which leaves 120 answers.
    let mut model = Model::new();
    let vars = model.int_vars(40, 0..40);
    model.post(all_different(&vars));
    let mut solver = model.solver();
    let mut solutions = solver.assume(vars[5..].iter().zip(0..).map(|(&x, value)| x.eq(value))).solutions().unwrap();
    let all: Vec<_> = solutions.by_ref().map(|solution| solution.values(&vars)).collect();
    assert_eq!((all.len(), all.iter().collect::<BTreeSet<_>>().len(), solutions.stopped()), (120, 120, None));
    drop(solutions);
    assert!(methods(&solver).contains(&Method::Local) && solver.statistics().solutions == 120);
}
