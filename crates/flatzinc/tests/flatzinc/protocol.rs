//! The flags and the lines that MiniZinc relies on.

use std::time::Duration;

use csp_core::CancelToken;
use csp_flatzinc::Options;

use crate::{all_solutions, run, solutions};

const CLIMB: &str = "var 1..3: x :: output_var; solve :: int_search([x], input_order, indomain_min, complete)";

#[test]
fn only_an_exhausted_search_says_so() {
    let (text, limited) =
        (format!("{CLIMB} satisfy;"), |limit| Options { solution_limit: Some(limit), ..Options::default() });
    let blocks = |count: i64| (1..=count).map(|x| format!("x = {x};\n----------\n")).collect::<String>();
    assert_eq!(run(&text, &Options::default()), blocks(1));
    assert_eq!(run(&text, &limited(2)), blocks(2));
    for options in [all_solutions(), limited(0), limited(9)] {
        assert_eq!(run(&text, &options), blocks(3) + "==========\n");
    }
}

#[test]
fn improvements_are_printed_only_if_asked_for() {
    let text = format!("{CLIMB} maximize x;");
    assert_eq!(run(&text, &Options::default()), "x = 3;\n----------\n==========\n");
    for options in [all_solutions(), Options { intermediate: true, ..Options::default() }] {
        let found = solutions(&run(&text, &options));
        assert!(found.is_sorted_by(|a, b| a < b) && found[0] == [1] && found[found.len() - 1] == [3], "{found:?}");
    }
}

#[test]
fn a_search_cut_short_is_unknown() {
    let cancel = CancelToken::new();
    cancel.cancel();
    for options in
        [Options { cancel, ..all_solutions() }, Options { time_limit: Some(Duration::ZERO), ..Options::default() }]
    {
        for goal in ["satisfy", "maximize x"] {
            assert_eq!(run(&format!("{CLIMB} {goal};"), &options), "=====UNKNOWN=====\n");
        }
    }
}

#[test]
fn statistics_are_closed_comments() {
    let out = run(&format!("{CLIMB} maximize x;"), &Options { statistics: true, ..Options::default() });
    let figures =
        out.strip_prefix("x = 3;\n----------\n==========\n").unwrap().strip_suffix("%%%mzn-stat-end\n").unwrap();
    assert!(figures.lines().all(|line| line.starts_with("%%%mzn-stat: ")));
    assert!(["nodes=", "solveTime=", "objective=3\n", "objectiveBound=3\n"].iter().all(|name| figures.contains(name)));
}

#[test]
fn outputs_keep_their_shape_with_aliases_and_constants() {
    let text = "var 1..5: x; var 4..4: y :: output_var = x; var bool: p; var bool: q :: output_var = true;
        var set of int: s :: output_var = {2,5}; var 0..1: i :: output_var;
        array [1..4] of var int: grid :: output_array([0..1, -1..0]) = [x, 7, y, -2];
        array [1..2] of var bool: flags :: output_array([1..2]) = [p, false];
        array [1..0] of var int: none :: output_array([1..0, 1..3]) = [];
        constraint int_le_reif(3, x, p); constraint bool2int(p, i); solve satisfy;";
    let expected = "y = 4;\nq = true;\ns = {2, 5};\ni = 1;\ngrid = array2d(0..1, -1..0, [4, 7, 4, -2]);\n\
        flags = array1d(1..2, [true, false]);\nnone = array2d(1..0, 1..3, []);\n----------\n==========\n";
    assert_eq!(run(text, &all_solutions()), expected);
}

#[test]
fn annotations_choose_the_first_solution() {
    let first = |search: &str| {
        let text = format!(
            "var {{1,2,3,8,9}}: x :: output_var; var 0..1: y :: output_var; var 2..4: z :: output_var; var bool: b;
            constraint int_ne(x, z); constraint int_ne(x, y); constraint int_le_reif(4, z, b); solve :: {search} satisfy;"
        );
        solutions(&run(&text, &Options::default())).remove(0)
    };
    assert_eq!(first("int_search([x, y, z], input_order, indomain_max, complete)"), [9, 1, 4]);
    assert_eq!(first("int_search([x, y, z], input_order, indomain_median, complete)"), [3, 0, 2]);
    assert_eq!(first("int_search([z, x, y], input_order, outdomain_min, complete)"), [9, 1, 4]);
    assert_eq!(first("int_search([x, y, z], input_order, indomain_interval, complete)"), [1, 0, 2]);
    let search = "bool_search([b], input_order, indomain_max), int_search([y, x], first_fail, indomain_split)";
    assert_eq!(first(&format!("seq_search([{search}])")), [1, 0, 4]);
}

#[test]
fn threads_print_each_solution_once_and_no_more_than_are_asked_for() {
    let digits: String = (0..5).map(|index| format!("var 0..9: x{index} :: output_var;")).collect();
    let text = format!("{digits} constraint int_lin_le([1, 1, 1, -1, -1], [x0, x1, x2, x3, x4], 4); solve satisfy;");
    let out = run(&text, &Options { threads: 3, ..all_solutions() });
    let mut found = solutions(&out);
    found.sort();
    let all = (0..100_000).map(|code| [10_000, 1000, 100, 10, 1].map(|place| code / place % 10));
    assert!(
        out.ends_with("==========\n")
            && found.iter().eq(all.filter(|x| x[0] + x[1] + x[2] - x[3] - x[4] <= 4).collect::<Vec<_>>().iter())
    );
    let out = run(&text, &Options { threads: 3, solution_limit: Some(40_000), ..Options::default() });
    assert!(solutions(&out).len() == 40_000 && out.ends_with("----------\n"));
}
