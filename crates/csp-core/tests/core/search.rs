//! Every way of searching agrees with brute force.

use csp_core::Catalogue;
use csp_core::prelude::*;

use crate::random_models::RandomModel;

/// Set `CSP_SEEDS` for a longer run.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CSP_SEEDS").map_or(300, |seeds| seeds.parse().unwrap())
}

/// The default, and each level with heuristics and restarts drawn from the catalogue.
fn strategies(seed: u64, vars: &[IntVar]) -> Vec<(String, Strategy)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let eager = Restart::Luby { scale: 1 };
    let backwards = Phase::new(vars.iter().rev(), var::input_order(), value::max());
    let mut all = vec![
        ("default".to_owned(), Strategy::default()),
        ("activity".to_owned(), Strategy::default().propagation(Propagation::Learn).restart(eager)),
        ("learn if faster".to_owned(), Strategy::default().phase(backwards.clone()).learn_if_faster()),
        ("discrepancies".to_owned(), Strategy::default().propagation(Propagation::Forward).limited_discrepancy()),
    ];
    for level in Catalogue::PROPAGATIONS.entries.iter().filter(|level| level.name != "local") {
        let [var, value] =
            [Catalogue::VAR_ORDERS, Catalogue::VALUE_ORDERS].map(|part| rng.choice(part.entries).unwrap().name);
        let strategy = Strategy::from_names(Some(var), Some(value), Some(level.name), None).unwrap();
        let strategy =
            if rng.bool() { strategy.restart(Restart::Geometric { first: 1, growth: 1.5 }) } else { strategy };
        let strategy = if rng.bool() { strategy.phase(backwards.clone()) } else { strategy };
        all.push((format!("{var} {value} {}", level.name), strategy));
    }
    all
}

/// Without pruning, a helper variable with a huge range is tried value by value.
fn is_tractable(model: &Model, name: &str) -> bool {
    let product = model.variables().map(|x| model.domain(x).size() as f64).product::<f64>();
    product < 1e5 || !["check", "forward", "discrepancies"].iter().any(|weak| name.ends_with(weak))
}

#[test]
fn each_answer_is_enumerated_once() {
    for seed in seeds() {
        let random = RandomModel::new(seed);
        let (model, expected) = (&random.model, random.answers());
        for (name, strategy) in strategies(seed, &random.vars).into_iter().filter(|(name, _)| is_tractable(model, name))
        {
            let mut solver = model.solver().strategy(strategy).seed(seed);
            let mut found = Vec::new();
            for solution in solver.solutions().unwrap() {
                let values = solution.values(&random.vars);
                assert!(
                    model.accepts(&solution) && random.solutions.contains(&values),
                    "seed {seed}, {name}: {values:?}"
                );
                found.push(values[..random.answer_len].to_vec());
            }
            found.sort();
            assert_eq!(found, expected, "seed {seed}, {name}");
            assert_eq!(solver.count().unwrap(), Count::Exact(expected.len() as u128), "seed {seed}, {name}");
            let verdict = solver.verdict().unwrap();
            let is_right = matches!(
                (&verdict, expected.len()),
                (Verdict::None, 0) | (Verdict::Unique(_), 1) | (Verdict::Multiple(..), 2..)
            );
            assert!(is_right, "seed {seed}, {name}: {verdict:?}");
        }
    }
}

#[test]
fn the_optimum_is_the_best_by_brute_force() {
    for seed in seeds() {
        let RandomModel { mut model, vars, solutions, .. } = RandomModel::new(seed);
        let sign = if seed % 2 == 0 { 1 } else { -1 };
        let value = vars[0] + vars[1] - 2 * vars[2];
        if sign == 1 {
            model.minimise(value)
        } else {
            model.maximise(value)
        }
        let expected = solutions.iter().map(|v| sign * (v[0] + v[1] - 2 * v[2])).min();
        for (name, strategy) in strategies(seed, &vars).into_iter().filter(|(name, _)| is_tractable(&model, name)) {
            let mut costs = Vec::new();
            let optimum = model.solver().strategy(strategy).optimise(|improvement| {
                assert!(Some(sign * improvement.bound) <= expected, "seed {seed}, {name}: the bound is too bold");
                costs.push(sign * improvement.objective);
            });
            assert!(costs.is_sorted_by(|a, b| a > b), "seed {seed}, {name}: {costs:?}");
            assert_eq!(costs.last().copied(), expected, "seed {seed}, {name}");
            assert!(matches!((optimum, expected), (Ok(Optimum::Optimal(_)), Some(_)) | (Ok(Optimum::None), None)));
        }
    }
}

#[test]
fn cores_are_subsets_of_the_assumptions_that_cannot_hold() {
    for seed in seeds() {
        let (random, mut rng) = (RandomModel::new(seed), fastrand::Rng::with_seed(seed));
        let meets = |values: &Vec<i64>, atom: &Atom| atom.holds_for(values[atom.var().index() - 1]);
        let is_possible =
            |atoms: &[Atom]| random.solutions.iter().any(|values| atoms.iter().all(|atom| meets(values, atom)));
        let mut solver = random.model.solver().propagation(Propagation::Learn);
        for _ in 0..8 {
            let mut atom = |_| {
                let (x, k) = (*rng.choice(&random.vars).unwrap(), rng.i64(-2..=3));
                rng.choice([x.eq(k), x.ne(k), x.le(k), x.ge(k)]).unwrap()
            };
            let assumptions: Vec<Atom> = (0..4).map(&mut atom).collect();
            let (known, suspects) = assumptions.split_at(2);
            for (suspect, core) in solver.assume(known).refute(suspects, 2).unwrap() {
                assert!(core.iter().all(|atom| known.contains(atom)), "seed {seed}");
                assert!(!is_possible(&[&core[..], &[suspects[suspect]]].concat()), "seed {seed}: {core:?}");
            }
            let found = solver.assume(&assumptions).first().unwrap().solution();
            assert_eq!(found.is_some(), is_possible(&assumptions), "seed {seed}");
            match found {
                Some(solution) => assert!(assumptions.iter().all(|&atom| solution[atom]), "seed {seed}"),
                None => {
                    let core = solver.core().unwrap();
                    assert!(
                        core.iter().all(|atom| assumptions.contains(atom)) && !is_possible(core),
                        "seed {seed}: {core:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_relaxed_model_switches_its_clues_on_and_off() {
    for seed in seeds() {
        let random = RandomModel::new(seed);
        let relaxed = random.model.relaxed();
        let mut solver = relaxed.model.solver();
        let all_on = solver.assume(&relaxed.selectors).count().unwrap();
        assert_eq!(all_on, Count::Exact(random.answers().len() as u128), "seed {seed}");
        let unconstrained = random.vars[..random.answer_len].iter().map(|&x| u128::from(random.model.domain(x).size()));
        let all_off = solver.assume(relaxed.selectors.iter().map(|&on| !on)).count().unwrap();
        assert_eq!(all_off, Count::Exact(unconstrained.product()), "seed {seed}");
    }
}

pub fn queens(n: i64) -> Model {
    let mut model = Model::new();
    let queens = model.int_vars(n as usize, 0..n);
    for slope in [-1, 0, 1] {
        model.post(all_different((0..).zip(&queens).map(|(row, &queen)| queen + slope * row)));
    }
    model
}

/// Long enough for clauses to be thinned and for many restarts, which small random models never see.
#[test]
fn a_long_enumeration_under_learning_keeps_its_count() {
    let model = queens(10);
    for restart in [Restart::Never, Restart::Luby { scale: 2 }, Restart::Glucose] {
        let mut solver = model.solver().propagation(Propagation::Learn).restart(restart);
        assert_eq!(solver.count().unwrap(), Count::Exact(724));
        assert!(solver.statistics().nogoods > 2000);
    }
}

#[test]
fn stronger_propagation_takes_fewer_nodes() {
    let model = queens(8);
    let nodes = [Propagation::Check, Propagation::Forward, Propagation::Full].map(|level| {
        let mut solver = model.solver().var_order(var::input_order()).propagation(level);
        assert_eq!(solver.count().unwrap(), Count::Exact(92));
        solver.statistics().nodes
    });
    assert!(nodes.is_sorted_by(|a, b| a > b), "{nodes:?}");
}
