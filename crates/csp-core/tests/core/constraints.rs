//! Global constraints at sizes beyond the harness, against counts that are known, and their misuse.

use csp_core::prelude::*;

#[track_caller]
fn assert_count(model: &Model, expected: u128) {
    for level in [Propagation::Full, Propagation::Learn] {
        assert_eq!(model.solver().propagation(level).count().unwrap(), Count::Exact(expected), "{level:?}");
    }
}

/// The pairs of neighbours in a square grid.
fn lattice(side: usize) -> impl Iterator<Item = (usize, usize)> {
    let across = (0..side * side).filter(move |node| (node + 1) % side != 0).map(|node| (node, node + 1));
    across.chain((side..side * side).map(move |node| (node - side, node)))
}

#[test]
fn a_grid_of_25_nodes_has_9349_cycles() {
    let mut model = Model::new();
    let edges: Vec<_> = lattice(5).map(|(a, b)| (a, b, model.bool_var())).collect();
    model.post(single_loop(25, edges));
    assert_count(&model, 9349);
}

#[test]
fn a_grid_of_16_cells_has_11506_connected_regions() {
    let mut model = Model::new();
    let cells = model.bool_vars(16);
    model.post(connected(&cells, lattice(4).map(|(a, b)| (a, b, Atom::TRUE))) & any(&cells));
    assert_count(&model, 11_506);
}

#[test]
fn a_grid_of_36_nodes_has_1072_tours_each_way() {
    let mut model = Model::new();
    let neighbours = |node| lattice(6).flat_map(|(a, b)| [(a, b), (b, a)]).filter(move |arc| arc.0 == node);
    let next: Vec<_> =
        (0..36).map(|node| model.int_var(neighbours(node).map(|arc| arc.1 as i64).collect::<Domain>())).collect();
    model.post(circuit(next));
    assert_count(&model, 2 * 1072);
}

#[test]
fn subcircuits_are_the_cycles_and_the_identity() {
    let mut model = Model::new();
    let next = model.int_vars(7, 0..7);
    model.post(subcircuit(next));
    assert_count(&model, 1 + 21 + 35 * 2 + 35 * 6 + 21 * 24 + 7 * 120 + 720);
}

#[test]
fn an_inverse_may_be_wider_than_a_word() {
    // Only the ten items around the word boundary may move, each by one place.
    let mut model = Model::new();
    let f: Vec<_> = (0..70).map(|i| model.int_var(if i < 60 { i..=i } else { i - 1..=i + 1 })).collect();
    let g = model.int_vars(70, -1..=100);
    model.post(inverse(f, g));
    assert_count(&model, 89);
}

#[test]
fn a_long_array_is_indexed() {
    let mut model = Model::new();
    let index = model.int_var(-10..=10_000);
    model.post(element((0..5000).map(|i| i * i % 1000), index).eq(1));
    assert_count(&model, 40);
}

#[test]
fn tasks_that_fill_their_window_run_in_any_order() {
    for scale in [1, 1_000_000_007] {
        let mut model = Model::new();
        let durations = [1, 2, 3, 4, 5].map(|duration| duration * scale);
        let starts = durations.map(|duration| model.int_var(0..=15 * scale - duration));
        model.post(disjunctive(starts.into_iter().zip(durations)));
        let mut solver = model.solver().propagation(Propagation::Learn);
        assert_eq!(solver.count().unwrap(), Count::Exact(120));
    }
}

#[test]
fn hundreds_of_tasks_leave_their_gaps() {
    for (is_strict, places) in [(false, 21), (true, 11)] {
        let mut model = Model::new();
        let mut tasks: Vec<_> = (0..500).map(|i| (IntVar::constant(2 * i + i / 400), 2)).collect();
        tasks.extend([(model.int_var(0..=1000), 1), (model.int_var(0..=20), 0)]);
        model.post(if is_strict { disjunctive_strict(tasks) } else { disjunctive(tasks) });
        assert_count(&model, places);
    }
}

#[test]
fn a_timetable_does_not_depend_on_its_horizon() {
    let (mut model, long) = (Model::new(), 1 << 50);
    let start = model.int_var(0..=long);
    model.post(cumulative([(0.into(), long, 2), (0.into(), 5, 1), (start, 1, 2)], 3));
    assert_count(&model, 1);
}

#[test]
fn too_much_work_is_refuted_without_search() {
    let mut model = Model::new();
    let starts = model.int_vars(31, 0..=18);
    model.post(cumulative(starts.iter().map(|start| (start, 2, 1)), 3));
    assert!(model.solver().propagate().unwrap().is_none());
}

#[test]
fn cumulative_counts_what_its_definition_does() {
    let tasks = [(3, 2), (2, 3), (4, 1), (1, 2), (2, 2), (3, 3)];
    let fits = |code: i64| {
        let runs = |time: i64, task: usize| (0..tasks[task].0).contains(&(time - code / 7i64.pow(task as u32) % 7));
        (0..7).all(|time| (0..6).filter(|&task| runs(time, task)).map(|task| tasks[task].1).sum::<i64>() <= 4)
    };
    let mut model = Model::new();
    let starts = model.int_vars(6, 0..7);
    model.post(cumulative(starts.iter().zip(tasks).map(|(start, (duration, demand))| (start, duration, demand)), 4));
    assert_count(&model, (0..7i64.pow(6)).filter(|&code| fits(code)).count() as u128);
}

#[test]
fn a_comparison_is_false_where_its_function_is_undefined() {
    let mut model = Model::new();
    let y = model.int_var(-1..=3);
    model.post(!(6 / y).ge(-100) | !element([1, 2, 3], y).ge(0));
    assert_count(&model, 3);
}

#[test]
fn arguments_that_do_not_fit_are_errors() {
    let mut model = Model::new();
    let (x, chosen) = (model.int_var(0..=3), model.bool_var());
    for (constraint, message) in [
        (table([x, x], [vec![1, 1], vec![1]]), "row 1 of a table over 2 items has 1 values"),
        (inverse([x], [x, x]), "the lists of `inverse` have 1 and 2 items"),
        (single_loop(2, [(0, 2, chosen)]), "an edge joins nodes 0 and 2, but the graph has 2, from 0"),
        (bin_packing([(x, -1)], [x]), "an item to pack has the negative size -1"),
        (pow(x, 50).ge(2), "a value or sum can pass the solver's limit of ±(2^62 - 1)"),
    ] {
        let mut model = model.clone();
        model.post(constraint);
        assert_eq!(model.solver().first().unwrap_err().to_string(), message);
    }
}
