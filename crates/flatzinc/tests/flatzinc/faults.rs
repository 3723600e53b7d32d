//! Kinds of fault that solvers are prone to, and that small random programs do not reach.

use csp_flatzinc::Options;

use crate::{all_solutions, is_complete, run, run_with_log, solutions};

/// Declares each `domain: name` as an output variable, and adds the constraints.
fn program(variables: &[&str], constraints: &[&str], goal: &str) -> String {
    let variables = variables.iter().map(|variable| format!("var {variable} :: output_var;\n"));
    let constraints = constraints.iter().map(|constraint| format!("constraint {constraint};\n"));
    variables.chain(constraints).chain([format!("solve {goal};")]).collect()
}

/// The solutions in the order found, by the own search and by the free one. Both must run to their end.
fn both_ways(text: &str) -> [Vec<Vec<i64>>; 2] {
    [false, true].map(|free_search| {
        let out = run(text, &Options { free_search, ..all_solutions() });
        assert!(is_complete(&out), "{text}\n{out}");
        solutions(&out)
    })
}

#[track_caller]
fn assert_count(variables: &[&str], constraints: &[&str], count: usize) {
    assert_eq!(both_ways(&program(variables, constraints, "satisfy")).map(|found| found.len()), [count; 2]);
}

#[track_caller]
fn assert_best(variables: &[&str], constraints: &[&str], goal: &str, first_value: i64) {
    let text = program(variables, constraints, goal);
    assert_eq!(both_ways(&text).map(|found| found.last().unwrap()[0]), [first_value; 2]);
}

#[test]
fn sums_pass_32_and_64_bits() {
    assert_count(&["0..5: a", "0..5: b"], &["int_lin_le([2000000000, 1999999999], [a, b], 5999999998)"], 8);
    let huge = "{-4500000000000000000, 0, 4500000000000000000}";
    let variables = ["a", "b", "c"].map(|name| format!("{huge}: {name}"));
    let variables = variables.each_ref().map(String::as_str);
    assert_count(&variables, &["int_lin_eq([1000, 1000, 1000], [a, b, c], 0)"], 7);
    assert_count(&variables, &["int_lin_le([1, 1, 1], [a, b, c], -1)"], 10);
    assert_count(&variables, &["int_lin_le([9000000000000, 9000000000001], [a, b], 0)"], 15);
    assert_count(&["0..3: a"], &["int_lin_le([1, 4000000000000000000], [a, -40], 0)"], 4);
}

#[test]
fn products_and_powers_pass_32_bits() {
    let variables = ["2999999999..3000000001: a", "int: b"];
    assert_best(
        &["int: c", "999999999..1000000001: d", variables[0]],
        &["int_times(a, d, c)"],
        "maximize c",
        3_000_000_004_000_000_001,
    );
    assert_count(&variables, &["int_div(a, -1, b)"], 3);
    assert_count(&["int: e"], &["int_pow(3, e, 4052555153018976267)"], 1);
}

#[test]
fn wide_and_sparse_domains_cost_nothing() {
    let wide = ["1..4000000000: a", "1..4000000000: b", "1..4000000000: c"];
    assert_best(&wide, &["fzn_all_different_int([a, b, c])", "int_le(b, a)", "int_le(c, a)"], "minimize a", 3);
    let sparse = ["{-3000000000, 4, 3000000000}: a", "{-3000000000, 5, 3000000000}: b"];
    assert_count(&sparse, &["int_lin_ne([1, 1], [a, b], 0)"], 7);
    assert_count(&sparse, &["int_lin_eq([1, -1], [a, b], -6000000000)"], 1);
}

#[test]
fn cycles_of_bounds_do_not_creep() {
    for domain in ["0..2000000000000", "int"] {
        let variables = ["a", "b", "c"].map(|name| format!("{domain}: {name}"));
        let variables = variables.each_ref().map(String::as_str);
        assert_count(&variables, &["int_lt(a, b)", "int_le(b, c)", "int_le(c, a)"], 0);
        assert_count(&variables, &["int_max(a, b, c)", "int_lin_le([1, -1], [c, a], -2)"], 0);
        assert_count(&variables, &["int_abs(a, b)", "int_lt(b, a)"], 0);
        assert_count(&variables, &["int_lin_le([2, -3], [a, b], -1)", "int_lin_le([-4, 6], [a, b], -2)"], 0);
    }
}

#[test]
fn integers_without_bounds_are_not_cut_short() {
    let free = ["int: a", "int: b"];
    assert_best(
        &free,
        &["int_lin_eq([1, -1000], [a, b], 1)", "int_le(5000000000, b)"],
        "minimize a",
        5_000_000_000_001,
    );
    assert_best(&free, &["int_lin_le([3, 5], [a, b], 70000000000)", "int_lt(a, b)"], "maximize a", 8_749_999_999);
    assert_best(&free, &["int_times(b, b, a)", "int_le(100000, b)"], "minimize a", 10_000_000_000);
    assert_count(&free, &["int_lin_eq([6, 4], [a, b], 7)"], 0);
    assert_count(&free, &["int_times(a, b, 10)"], 8);
    let far = program(
        &[free[0], "bool: p"],
        &["int_eq_reif(a, 7000000000, p)", "int_eq_imp(a, -9000000000, true)"],
        "satisfy",
    );
    assert_eq!(solutions(&run(&far, &Options::default())), [[-9_000_000_000, 0]]);
}

#[test]
fn an_objective_without_end_is_unbounded() {
    for (goal, free_search) in [("maximize a", false), ("minimize b", true)] {
        let text = program(&["int: a", "int: b"], &["int_lin_le([2, 3], [a, b], 10)"], goal);
        assert_eq!(run(&text, &Options { free_search, ..Options::default() }), "=====UNBOUNDED=====\n");
    }
}

#[test]
fn what_may_lie_beyond_the_solvers_integers_is_not_denied() {
    let constraints = [
        "int_times(a, a, b)",
        "int_times(b, b, c)",
        "int_le_imp(40000, a, p)",
        "int_le_imp(a, -40000, q)",
        "bool_or(p, q, true)",
    ];
    let text = program(&["int: a", "int: b", "int: c", "bool: p", "bool: q"], &constraints, "satisfy");
    let (out, log) = run_with_log(&text, &Options::default());
    assert_eq!(out, "=====UNKNOWN=====\n");
    assert!(log.contains("has no bounds"), "{log}");
}

#[test]
fn empty_domains_and_constant_objectives() {
    assert_count(&["3..2: a"], &[], 0);
    assert_count(&["{}: a"], &[], 0);
    assert_count(&[], &[], 1);
    assert_eq!(run("var 1..3: a = 4; solve satisfy;", &Options::default()), "=====UNSATISFIABLE=====\n");
    assert_eq!(both_ways(&program(&["1..3: a"], &[], "maximize 12")).map(|found| found.len()), [1; 2]);
}

#[test]
fn globals_take_repeats_constants_and_any_first_index() {
    let digits = ["0..2: a", "0..2: b"];
    assert_count(&digits, &["csp_table([a, a, b, 1], [0,0,1,1, 0,1,1,1, 2,2,2,1, 1,1,0,0])"], 2);
    assert_count(&digits, &["csp_regular([a, b, a], [0, 2], [1,2, 2,0], 1, {2})"], 1);
    assert_count(&digits, &["csp_regular_nfa([a, b], [0, 1], [{1,2},{1}, {},{3}, {},{}], 1, {3})"], 1);
    assert_count(&["0..9: a", "0..9: b", "-9..9: c", "-9..9: d"], &["csp_inverse([a, b], -1, [c, d], 5)"], 2);
}
