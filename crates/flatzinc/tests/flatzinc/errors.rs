//! Broken files get their line, column and cause, and odd but valid ones are read.

use csp_flatzinc::{Options, Translation};

use crate::{run, run_with_log};

fn error(text: &str) -> String {
    csp_flatzinc::run(text, &Options::default(), &mut Vec::new(), &mut Vec::new()).unwrap_err().to_string()
}

#[test]
fn broken_files_name_the_place_and_cause() {
    let files = [
        "",
        "var 1..3: x\nsolve satisfy;",
        "var 1..3: x;\r\nconstraint int_le(x, y);",
        "% é\n/* é */ var 1..3: x; var bool: x;",
        "var 1..3: x; constraint int_le(x);",
        "var 1..3: x; constraint int_le(x, [1]);",
        "var 1..3: x; constraint bool_clause([x], []);",
        "var 1..3: x; constraint int_lin_le([1, 2], [x], 3);",
        "var 1..3: x; constraint int_lin_le([x], [x], 3);",
        "var 1..3: x; constraint int_le(x 3);",
        "var 1..3: x; constraint my_own(x);",
        "var 1..3: x; constraint csp_table([x, x], [1, 2, 3]); solve satisfy;",
        "var 1..3: x; constraint csp_regular([x], [1, 2], [1, 1], 7, {1}); solve satisfy;",
        "var 1..99999999999999999999: x;",
        "var 1..3x: x;",
        "var 0.5..1.5: x;",
        "var float: x;",
        "constraint float_le(1.0, 2.0);",
        "var set of 1..3: s;",
        "array [0..1] of int: a = [1, 2];",
        "array [1..3] of int: a = [1, 2];",
        "array [1..2] of int: a = [1, 2]; int: b = a[3];",
        "array [1..2] of var int: a :: output_array([1..3]) = [1, 2];",
        "array [1..2] of var 1..3: a;",
        "array [1..1] of int: a = [[1]];",
        "var bool: b = 3;",
        "var bool: b :: mzn_path(\"open;",
        "var bool: b :: note(1;",
        "solve satisfy; solve satisfy;",
        "solve minimize {1};",
        "solve :: seq_search([a, b) satisfy;",
        "include \"globals.mzn\";",
        "\0\u{1b}[31m",
        "var int: x; var int: y; constraint int_lin_eq([1, -8], [x, y], 0);\n\
         constraint int_le(4000000000000000000, y); solve satisfy;",
    ];
    insta::assert_snapshot!(files.map(|text| format!("{text:?}\n    {}\n", error(text))).concat());
}

#[test]
fn every_truncation_and_damaged_byte_is_an_error_or_a_result() {
    let text = "predicate p(array [int] of var int: a);\nset of int: s = {1,0x3}; float: f = -1.5e-3;\n\
        var -2..0o7: x :: output_var :: a(\"é\\\"\"); var bool: 'é b';\n\
        array [1..2] of var int: a :: output_array([1..1,0..1]) = [x,2];\n\
        constraint set_in_reif(x,s,'é b') :: domain; constraint int_lin_le([1,1],a,4);\n\
        solve :: seq_search([int_search(a,first_fail,indomain,complete)]) maximize x;";
    assert_eq!(run(text, &Options::default()), "x = 2;\na = array2d(1..1, 0..1, [2, 2]);\n----------\n==========\n");
    for (offset, original) in text.char_indices() {
        assert!(Translation::new(&text[..offset]).is_err());
        for damage in ["", "(", ")", "[", "]", "\"", "'", "-", ".", "é", "9999999999999999999", ";", "%"] {
            let damaged = [&text[..offset], damage, &text[offset + original.len_utf8()..]].concat();
            let mut out = Vec::new();
            match csp_flatzinc::run(&damaged, &Options::default(), &mut out, &mut Vec::new()) {
                Ok(()) => assert!(out.ends_with(b"=====\n")),
                Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
            }
        }
    }
}

#[test]
fn nesting_has_no_limit() {
    let depth = 200_000;
    let (open, close) = ("seq_search([".repeat(depth), "])".repeat(depth));
    let search = "int_search([x], input_order, indomain_max, complete)";
    let text = format!("var 1..3: x :: output_var :: {open}{close}; solve :: {open}{search}{close} satisfy;");
    assert_eq!(run(&text, &Options::default()), "x = 3;\n----------\n");
}

#[test]
fn long_chains_of_aliases_and_bounds_are_followed() {
    let len = 50_000;
    let declarations: String = (1..=len).map(|i| format!("var int: x{i};\n")).collect();
    for link in ["int_lin_eq", "int_lin_le"] {
        let links: String =
            (1..len).rev().map(|i| format!("constraint {link}([1,-1],[x{i},x{}],-1);\n", i + 1)).collect();
        let ends = format!("var 0..0: first = x1; var 0..{len}: last :: output_var = x{len};");
        let text = format!("{declarations}{ends}{links}solve minimize last;");
        assert_eq!(run(&text, &Options::default()), format!("last = {};\n----------\n==========\n", len - 1));
    }
}

#[test]
fn introduced_names_that_differ_in_zeros_are_distinct() {
    let text = "var 1..1: X_INTRODUCED_1_; var 2..2: X_INTRODUCED_01_ :: output_var;\n\
        var 3..3: X_INTRODUCED_999999999_ :: output_var; solve satisfy;";
    assert_eq!(run(text, &Options::default()), "X_INTRODUCED_01_ = 2;\nX_INTRODUCED_999999999_ = 3;\n----------\n");
}

#[test]
fn unknown_annotations_are_warnings() {
    let text = "var 2..3: x :: output_var :: shiny; solve :: int_search([x], wisest, indomain_max) :: fast(1) satisfy;";
    let (out, log) = run_with_log(text, &Options::default());
    assert_eq!(out, "x = 3;\n----------\n");
    assert_eq!(
        log,
        ["fast", "shiny", "wisest"].map(|name| format!("Warning: ignoring the unknown annotation `{name}`\n")).concat()
    );
}

#[test]
fn a_long_array_that_suits_one_call_is_still_checked_for_another() {
    let array = format!("var 1..3: x; array [1..100] of var int: a = [{}x];", "1, ".repeat(99));
    let calls = "constraint array_var_int_element(x, a, x); constraint int_lin_le(a, a, 9);";
    assert!(error(&format!("{array} {calls}")).contains("needs an array of integer constants"));
}
