//! Local search, by name and by default.

use std::collections::HashSet;

use crate::{csp, csp_on};

#[test]
fn a_large_board_is_solved_by_default() {
    let run = csp("solve queens 20000 --format line --stats");
    let columns: Vec<i64> =
        run.out.strip_suffix("\tsolved\n").unwrap().split(' ').map(|v| v.parse().unwrap()).collect();
    assert!(columns.iter().all(|column| (0..20_000).contains(column)) && run.err.contains("methods: local\n"));
    for slope in [-1, 0, 1] {
        let lines: HashSet<i64> = columns.iter().zip(0..).map(|(column, row)| column + slope * row).collect();
        assert_eq!(lines.len(), 20_000);
    }
}

#[test]
fn it_claims_neither_none_nor_unique() {
    let run = csp("solve queens 3 --propagation local --format line");
    assert_eq!((run.out.as_str(), run.status), ("-\tunknown\n", 3));
    let run = csp_on("solve sudoku --size 4 --propagation local", &"1.3.3.1..1.3.3.1\n.234.412.143.321\n".repeat(2));
    assert_eq!((run.out.matches("\tsolved\n").count(), run.status), (4, 0), "{run}");
    let run = csp("solve queens 4 --all --propagation local --format line");
    assert!(run.out.lines().count() == 2 && run.status == 3 && run.err.contains("there may be more"), "{run}");
}

#[test]
fn what_it_cannot_do_is_refused() {
    for arguments in ["count queens 8", "trace queens 8", "solve queens 8 --var random", "compare queens 8 --all"] {
        let run = csp(&format!("{arguments} --propagation local"));
        assert!(run.status == 2 && run.err.contains("local search"), "{run}");
    }
}

#[test]
fn it_runs_once_in_a_grid() {
    let run = csp("compare queens 8 12 --var first-fail,random --propagation forward,local --stats");
    assert!(run.status == 0 && run.out.contains("random / forward") && run.out.contains("local"), "{run}");
    assert!(!run.out.contains("/ local"), "{run}");
}
