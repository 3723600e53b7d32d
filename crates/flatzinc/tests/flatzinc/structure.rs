//! What the translation makes of the forms in which MiniZinc writes things.

use csp_core::Rule;
use csp_flatzinc::Translation;

/// The number of variables, and the kind of each rule with `?` if it has a condition.
fn shape(text: &str) -> (usize, String) {
    let translation = Translation::new(&format!("{text} solve satisfy;")).unwrap();
    let kind = |rule: &Rule| format!("{rule:?}").split('(').next().unwrap().to_owned();
    let rules = translation.model().rules().iter();
    let mut kinds: Vec<_> = rules.map(|posted| kind(&posted.rule) + posted.condition.map_or("", |_| "?")).collect();
    kinds.sort();
    (translation.model().variables().len(), kinds.join(" "))
}

const XYZ: &str = "var 0..9: x :: output_var; var 0..9: y :: output_var; var 0..9: z :: output_var;";
const FLAGS: &str = "var bool: p; var bool: q; var bool: r; var 0..1: i; var 0..1: j; var 0..1: k;
    constraint bool2int(p, i); constraint bool2int(q, j); constraint bool2int(r, k);";

#[track_caller]
fn assert_shape(constraints: &[&str], variables: usize, rules: &str) {
    let constraints: String = constraints.iter().map(|constraint| format!("constraint {constraint};")).collect();
    assert_eq!(shape(&format!("{XYZ} var int: t; var int: u; {FLAGS} {constraints}")), (variables, rules.to_owned()));
}

#[test]
fn equations_become_views_and_unary_constraints_domains() {
    assert_shape(&["int_lin_eq([1, 1], [x, t], 3)", "int_plus(t, 7, y)", "int_ne(z, 4)", "int_le(x, 99)"], 2, "");
}

#[test]
fn comparisons_with_constants_need_no_variable() {
    let constraints =
        ["int_eq_reif(x, 3, p)", "int_le_imp(y, 4, q)", "set_in_reif(z, 7..20, r)", "bool_clause([q, r], [p])"];
    assert_shape(&constraints, 3, "Clause");
}

#[test]
fn sums_of_booleans_become_clauses_and_groups() {
    let meanings = ["int_eq_reif(x, 3, p)", "int_eq_reif(y, 3, q)", "int_eq_reif(z, 3, r)"];
    for (sum, rule) in [
        ("int_lin_le([-2, -3, -2], [i, j, k], -2)", "Clause"),
        ("int_lin_le([3, 4, 5], [i, j, k], 5)", "AtMostOne"),
        ("int_lin_eq([1, 1, -1], [i, j, k], 0)", "ExactlyOne"),
    ] {
        assert_shape(&[&meanings[..], &[sum]].concat(), 3, rule);
    }
}

#[test]
fn a_disjunction_needs_one_flag_however_it_is_written() {
    let big_m = ["int_lin_le([1, -1, 50], [x, y, i], 48)", "int_lin_le([-1, 1, -50], [x, y, i], -3)"];
    let implied =
        ["int_lin_le_imp([1, -1], [x, y], -2, p)", "int_lin_le_imp([-1, 1], [x, y], -3, q)", "bool_or(p, q, true)"];
    assert_shape(&big_m, 4, "LessEqual? LessEqual?");
    assert_shape(&implied, 4, "LessEqual? LessEqual?");
}

#[test]
fn duplicates_and_common_subexpressions_are_shared() {
    assert_shape(
        &["int_lt(x, y)", "int_lin_le([-2, 2], [y, x], -1)", "int_le_reif(y, x, p)", "int_eq_imp(z, 1, p)"],
        3,
        "LessEqual",
    );
    assert_shape(&["int_times(x, y, t)", "int_times(y, x, u)", "int_le(t, u)"], 4, "Propagator");
}

#[test]
fn opposite_orders_of_distinct_variables_share_a_flag() {
    let orders = ["int_lt_reif(x, y, p)", "int_lt_reif(y, x, q)", "fzn_all_different_int([x, y, z])"];
    assert_shape(&orders, 4, "AllDifferent LessEqual? LessEqual?");
}

#[test]
fn a_fixed_cell_of_a_matrix_needs_no_index() {
    let place = "int_lin_eq([2, 1, -1], [x, y, t], -1) :: domain";
    let cell = [place, "array_var_int_element(t, [z, 7, 7, 7], 7)", "int_le(x, 1)", "int_le(y, 1)"];
    assert_shape(&cell, 3, "Clause");
}

#[test]
fn cliques_of_not_equals_become_all_different() {
    let queens: String = (0..12).map(|row| format!("var 1..12: q{row} :: output_var;")).collect();
    let pairs = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| [0, a - b, b - a].map(|gap| (a, b, gap))));
    let pairs: String =
        pairs.map(|(a, b, gap)| format!("constraint int_lin_ne([1, -1], [q{a}, q{b}], {gap});")).collect();
    assert_eq!(shape(&(queens + &pairs)), (12, ["AllDifferent"; 3].join(" ")));
}

#[test]
fn cliques_of_disjunctions_become_machines() {
    let mut text: String = (0..4).map(|task| format!("var 0..{}: s{task} :: output_var;", 10 - task)).collect();
    for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
        for (first, second) in [(a, b), (b, a)] {
            text += &format!("var bool: p{first}{second};");
            text += &format!(
                "constraint int_lin_le_imp([1, -1], [s{first}, s{second}], {}, p{first}{second});",
                -1 - first
            );
        }
        text += &format!("constraint bool_clause([p{a}{b}, p{b}{a}], []);");
    }
    assert_eq!(shape(&text), (10, "LessEqual? ".repeat(12) + "Propagator"));
    // Durations 1 to 4 in 11 steps: any order, and five places for the idle step.
    assert_eq!(crate::solutions(&crate::run(&(text + "solve satisfy;"), &crate::all_solutions())).len(), 24 * 5);
}
