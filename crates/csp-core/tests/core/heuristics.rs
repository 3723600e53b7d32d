//! Each heuristic makes the choice that its definition asks for, and none loses a solution.

use std::sync::{Arc, Mutex};

use csp_core::prelude::*;
use csp_core::{Catalogue, Observer};

use crate::search::queens;

#[derive(Default)]
struct LeftBranches(Vec<Atom>);

impl Observer for LeftBranches {
    fn notify(&mut self, event: SearchEvent, _: &State) {
        if let SearchEvent::Branch { atom, is_right: false } = event {
            self.0.push(atom);
        }
    }
}

/// The choices made on the way to the first solution.
fn choices(model: &Model, strategy: Strategy, seed: u64) -> Vec<Atom> {
    let branches = Arc::new(Mutex::new(LeftBranches::default()));
    model.solver().strategy(strategy).seed(seed).observer(branches.clone()).first().unwrap();
    std::mem::take(&mut branches.lock().unwrap().0)
}

fn named(var: &str, value: &str, level: &str) -> Strategy {
    Strategy::from_names(Some(var), Some(value), Some(level), None).unwrap()
}

fn chosen_vars(model: &Model, var: &str, level: &str) -> Vec<IntVar> {
    choices(model, named(var, "min", level), 0).into_iter().map(Atom::var).collect()
}

#[test]
fn orders_on_domains_read_real_sizes_and_bounds() {
    let mut model = Model::new();
    let domains = [vec![3, 4, 5], vec![2, 3, 4, 5], vec![1, 2, 6], vec![4, 5, 60], vec![2, 40, 41], vec![3, 30]];
    let vars = domains.map(|values| model.int_var(values));
    let names = ["input-order", "anti-first-fail", "smallest", "largest", "max-regret", "first-fail"];
    for (name, x) in names.into_iter().zip(vars) {
        assert_eq!(chosen_vars(&model, name, "full")[0], x, "{name}");
    }
}

#[test]
fn orders_on_the_graph_tell_static_from_dynamic_degree() {
    let mut model = Model::new();
    let fixed = model.int_vars(6, 50..=50);
    // Each variable's size, rules on fixed variables, and rules on unfixed ones.
    let shapes = [(2, 0, 0), (30, 6, 1), (30, 0, 4), (2, 0, 1), (2, 2, 0), (3, 5, 0), (3, 0, 3)];
    let vars = shapes.map(|(size, closed, open)| {
        let (x, loose) = (model.int_var(0..size), model.int_vars(open, 100..=160));
        fixed[..closed].iter().chain(&loose).for_each(|&y| model.post(all_different([x, y])));
        x
    });
    let names = ["first-fail", "occurrence", "degree", "brelaz", "most-constrained", "dom-deg", "dom-ddeg"];
    for (name, x) in names.into_iter().zip(vars) {
        assert_eq!(chosen_vars(&model, name, "full")[0], x, "{name}");
    }
}

#[test]
fn value_orders_choose_as_defined_on_narrow_and_wide_domains() {
    for scale in [1, 1_000_000] {
        let mut model = Model::new();
        let x = model.int_var([-20, -19, -18, -17, -3, 10].map(|value| value * scale).to_vec());
        let first = |name| choices(&model, named("input-order", name, "full"), 0)[0];
        assert_eq!(first("middle"), x.eq(-3 * scale));
        assert_eq!(first("median"), x.eq(-18 * scale));
        assert_eq!(first("split"), x.le(-5 * scale));
        assert_eq!(first("reverse-split"), x.gt(-5 * scale));
        let negated = Strategy::default().phase(Phase::new([-x], var::input_order(), value::median()));
        assert_eq!(choices(&model, negated, 0)[0], x.eq(-17 * scale));
    }
}

#[test]
fn random_orders_are_uniform_and_follow_the_seed() {
    let mut model = Model::new();
    let vars = model.int_vars(2, vec![1, 2, 1000]);
    let first = |seed| choices(&model, named("random", "random", "full"), seed)[0];
    assert!((0..20).all(|seed| first(seed) == first(seed)));
    let drawn: Vec<Atom> = (0..1200).map(first).collect();
    for atom in vars.iter().flat_map(|&x| [x.le(1), x.eq(2), x.ge(1000)]) {
        assert!((150..250).contains(&drawn.iter().filter(|&&other| other == atom).count()), "{atom:?}");
    }
}

#[test]
fn the_least_constraining_value_spares_the_neighbours_at_any_level() {
    let mut model = Model::new();
    let x = model.int_var(1..=3);
    for values in [vec![1, 2, 9], vec![1, 3, 9], vec![3, 8, 9]] {
        let y = model.int_var(values);
        model.post(x.ne(y));
    }
    for level in Catalogue::PROPAGATIONS.entries.iter().filter(|level| level.name != "local") {
        assert_eq!(choices(&model, named("input-order", "least-constraining", level.name), 0)[0], x.eq(2));
    }
}

/// Free variables, then three that cannot all differ, which forward checking finds only by trying.
fn hidden_core(free: usize) -> (Model, Vec<IntVar>, Vec<IntVar>) {
    let mut model = Model::new();
    let (free, core) = (model.int_vars(free, 0..=1), model.int_vars(3, 0..=1));
    for (a, b) in [(0, 1), (1, 2), (0, 2)] {
        model.post(core[a].ne(core[b]));
    }
    (model, free, core)
}

#[test]
fn conflict_wrappers_return_to_the_variable_that_failed() {
    let (model, free, core) = hidden_core(3);
    assert_eq!(chosen_vars(&model, "input-order", "forward").len(), 15);
    for name in ["last-conflict+input-order", "conflict-ordering+input-order"] {
        assert_eq!(chosen_vars(&model, name, "forward"), [&free[..], &[core[0]; 4]].concat(), "{name}");
    }
}

#[test]
fn adaptive_orders_find_the_hard_part_of_a_model() {
    let (mut model, free, _) = hidden_core(12);
    // Rules that never fail or prune, and make the free variables look the more constrained.
    for (&x, &y) in free.iter().flat_map(|x| free.iter().map(move |y| (x, y))).filter(|(x, y)| x != y) {
        model.post(all_different([x, y + 2]));
    }
    assert!(chosen_vars(&model, "dom-ddeg", "forward").len() > 2000);
    for (name, most) in [("dom-wdeg", 500), ("conflict-history", 30), ("activity", 30), ("impact", 1)] {
        let choices = chosen_vars(&model, name, "forward").len();
        assert!(choices <= most, "{name} made {choices} choices");
    }
}

#[test]
fn a_saved_phase_outlives_a_backtrack() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.int_var(0..=2));
    // x = 0 forces y = 2, and then leaves z no value.
    model.post(x.eq(0).implies(y.eq(2)) & (x.eq(0) & y.eq(2)).implies(z.eq(0)) & (x.eq(0) & y.eq(2)).implies(z.eq(1)));
    let solve = |name| model.solver().strategy(named("input-order", name, "full")).first().unwrap().solution();
    assert_eq!(solve("min").unwrap()[y], 0);
    assert_eq!(solve("saved-phase").unwrap()[y], 2);
}

#[test]
fn every_pair_of_orders_counts_right_under_every_kind_of_restart() {
    let model = queens(6);
    for var in Catalogue::VAR_ORDERS.entries {
        for value in Catalogue::VALUE_ORDERS.entries {
            let plain = named(var.name, value.name, "forward");
            let learning = named(var.name, value.name, "learn");
            let eager = Restart::Luby { scale: 1 };
            for strategy in [plain.clone().limited_discrepancy(), plain.restart(eager), learning.restart(eager)] {
                assert_eq!(
                    model.solver().strategy(strategy).count(),
                    Ok(Count::Exact(4)),
                    "{} {}",
                    var.name,
                    value.name
                );
            }
        }
    }
}

#[test]
fn names_are_read_loosely_and_unknown_ones_list_the_known() {
    let orders = Catalogue::VAR_ORDERS;
    assert_eq!(orders.spell("Last_Conflict + dom/wdeg").unwrap(), "last-conflict+dom-wdeg");
    assert_eq!(orders.spell("Brélaz").unwrap(), "brelaz");
    for name in ["", "mrv", "last-conflict+", "first-fail+degree"] {
        let message = orders.spell(name).unwrap_err().to_string();
        assert!(orders.entries.iter().all(|entry| message.contains(entry.name)), "{message}");
    }
}
