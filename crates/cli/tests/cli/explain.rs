//! The wording of explanations. That they are true is tested in the kit, against brute force.

use insta::assert_snapshot;

use crate::{csp, csp_on, sudoku};

#[test]
fn clashing_givens_are_named_with_their_rule() {
    assert_snapshot!(csp("explain sudoku 1..1..1..2.....3"));
}

#[test]
fn a_typing_mistake_is_among_the_repairs() {
    let mistyped = sudoku(0).replacen('6', "3", 1);
    let run = csp(&format!("explain sudoku {mistyped} --format line"));
    assert!(run.status == 1 && run.out.contains("r1c1 is 3: without it, several answers"), "{run}");
}

#[test]
fn several_answers_show_the_true_candidates() {
    assert_snapshot!(format!("{}\n{}", csp("explain sudoku 1.3.3.1.2143432."), csp("explain queens 4")));
}

#[test]
fn one_answer_shows_the_next_deductions() {
    assert_snapshot!(csp("explain sudoku 12343412214.4.2. --steps 2"));
    let run = csp(&format!("explain sudoku {} --all --format json", sudoku(0)));
    let json: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let settles = |step: &&serde_json::Value| !step["fact"].as_str().unwrap().contains("not");
    assert_eq!(json["deductions"].as_array().unwrap().iter().filter(settles).count(), sudoku(0).matches('.').count());
}

#[test]
fn rules_alone_can_clash() {
    assert_snapshot!(csp("explain queens 3 --format line"));
}

#[test]
fn an_explanation_that_is_cut_short_says_nothing_else() {
    let run = csp(&format!("explain sudoku {} --time-limit 0", sudoku(0)));
    assert_eq!((run.status, run.out.as_str()), (3, ""));
}

/// Seven vertices that are all joined clash at once. Beside them, Mycielski's graph takes far longer to show the same.
#[test]
fn a_search_for_repairs_that_is_cut_short_says_so() {
    let (mut vertices, mut edges) = (2, vec![(1, 2)]);
    for _ in 0..5 {
        let shadows: Vec<_> = edges.iter().flat_map(|&(a, b)| [(a, vertices + b), (b, vertices + a)]).collect();
        edges.extend(shadows.into_iter().chain((1..=vertices).map(|a| (vertices + a, 2 * vertices + 1))));
        vertices = 2 * vertices + 1;
    }
    edges.extend((1..=7).flat_map(|a| (1..a).map(move |b| (vertices + a, vertices + b))));
    let lines: String = edges.iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    let graph = format!("p edge {} {}\n{lines}", vertices + 7, edges.len());
    let run = csp_on("explain colouring --colours 6 --format line --time-limit 1", &graph);
    assert!(run.status == 3 && run.err.contains("cut short by the time limit"), "{run}");
    assert!(run.out.is_empty() || run.out.contains("may repair it"), "{run}");
}

#[test]
fn the_fewest_colours_are_explained_by_the_edges_that_need_them() {
    let pentagon_with_a_tail = "p edge 6 6\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\ne 5 6\n";
    let run = csp_on("explain colouring --format line", pentagon_with_a_tail);
    assert!(run.out.starts_with("optimal: the best objective is 3\nThese 5 clues") && !run.out.contains('6'), "{run}");
}

#[test]
fn a_step_that_the_last_one_makes_easy_comes_next() {
    let walls = "a__a_a___a______b______a______ba___b__a_a___a__ab__abb_a_c_aaba_aaa_a__aaa_____aa_______aa_aaaab";
    let totals = "15a7_6_9a10_17b22b17b12a12a20_6_10c8d7_15a22d15d10_10a15a10_15c11_5c12a13_24b12a7d24d7c";
    let run = csp(&format!("explain killer 3x3k:zzzc,{walls},{totals} --format line --steps 3"));
    assert!(run.out.contains("r4c4 is 2\n       by the 6 cage at r3c4\n       as r3c4 is 4\n"), "{run}");
}
