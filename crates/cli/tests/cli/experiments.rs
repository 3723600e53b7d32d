//! `compare` and `trace`

use std::fs;

use tempfile::TempDir;

use crate::{Run, command, csp, csp_on, finish, sudoku};

fn csp_in(folder: &TempDir, arguments: &str) -> Run {
    finish(command(arguments).current_dir(folder), "")
}

#[test]
fn with_no_flags_six_variable_orders_are_ranked() {
    let run = csp("compare queens 8 12");
    assert_eq!((run.status, run.out.matches(" 2/2 ").count(), &*run.err), (0, 6, ""), "{run}");
}

#[test]
fn the_csv_file_has_a_row_for_each_run_and_the_same_command_resumes() {
    let folder = TempDir::new().unwrap();
    let arguments = "compare queens 6 7 --all --var input-order,First_Fail --propagation check,learn --csv runs.csv";
    assert_eq!(csp_in(&folder, arguments).status, 0);
    let run = csp_in(&folder, &format!("{arguments} --seeds 2"));
    assert!(run.out.contains("Runs taken from the CSV file: 8."), "{run}");
    let csv = fs::read_to_string(folder.path().join("runs.csv")).unwrap();
    assert!(csv.starts_with("instance,var,val,propagation,restart,seed,status,nodes,failures,seconds,"));
    assert!(csv.contains("\n7,first-fail,min,learn,none,1,solved,"));
    assert_eq!((csv.lines().count(), csv.matches(",count,40,").count()), (17, 8));
}

#[test]
fn the_exit_status_is_that_of_the_worst_run() {
    let folder = TempDir::new().unwrap();
    for verb in ["compare", "trace"] {
        for (arguments, status) in
            [("4", 0), ("3", 1), ("eight", 2), ("30 --node-limit 3", 3), ("30 --time-limit 0", 3)]
        {
            assert_eq!(csp_in(&folder, &format!("{verb} queens {arguments}")).status, status, "{verb} {arguments}");
        }
    }
}

#[test]
fn a_bad_puzzle_costs_the_others_nothing() {
    let run =
        csp_on("compare sudoku --var first-fail", &format!("{}\n{}\n{}\n", sudoku(0), &sudoku(1)[1..], sudoku(2)));
    assert!(run.status == 2 && run.out.contains(" 2/2 ") && run.err.contains("input.txt:2"), "{run}");
}

#[test]
fn mistakes_are_refused_before_any_search_and_overwrite_nothing() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("sizes.txt"), "8\n").unwrap();
    let mistakes = [
        "compare queens 8 --val min,best",
        "compare queens 8 --propagation full,learn --restart limited-discrepancy",
        "compare queens 8 --seeds 99999999",
        "compare queens 8 --csv out --html ./out",
        "trace queens sizes.txt --html sizes.txt",
    ];
    insta::assert_snapshot!(
        mistakes.map(|arguments| format!("$ {arguments}\n{}", csp_in(&folder, arguments))).join("\n")
    );
    assert_eq!(csp_in(&folder, "trace queens 8 --html missing/page.html").status, 2);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("sizes.txt")).unwrap(), "8\n");
}

#[test]
fn a_trace_says_what_it_left_out_and_runs_the_search_that_solve_does() {
    let (folder, search) = (TempDir::new().unwrap(), "queens 16 --var input-order --propagation forward --stats");
    let run = csp_in(&folder, &format!("trace {search} --detail 100"));
    let nodes = |run: &Run| run.err.lines().find(|line| line.starts_with("nodes: ")).unwrap().to_owned();
    assert_eq!(nodes(&run), nodes(&csp(&format!("solve {search}"))));
    assert!(run.out.contains("\nLeft out: ") && folder.path().join("trace.html").exists(), "{run}");
}
