//! The CSV file.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use csp_kit::Instance;
use csp_lab::{CompareError, Comparison, Problem, Question};
use csp_queens::Queens;
use tempfile::TempDir;

use crate::{node_limit, queens, queens_comparison};

/// A finished comparison with its file.
fn finished() -> (TempDir, PathBuf, Comparison) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("runs.csv");
    let awkward = Problem::puzzle("=1+1, \"é\"", Instance::new(Queens(6)));
    let comparison = queens_comparison([5, 5]).problem(awkward).csv(&path);
    comparison.run().unwrap();
    (folder, path, comparison)
}

fn new_runs(comparison: &Comparison) -> usize {
    let made = AtomicUsize::new(0);
    let results = comparison.run_jobs(comparison.jobs(), |_, _| _ = made.fetch_add(1, Ordering::Relaxed)).unwrap();
    assert_eq!(results.missing(), 0);
    made.into_inner()
}

#[test]
fn each_run_is_in_the_file_as_it_ends() {
    let (_folder, path, comparison) = finished();
    fs::remove_file(&path).unwrap();
    let check = |done, _| assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), done + 1);
    let results = comparison.run_jobs(comparison.jobs(), check).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains("\n\"'=1+1, \"\"é\"\"\",random,min,forward,none,0,solved,"));
    assert_eq!(comparison.run().unwrap().runs(), results.runs());
}

#[test]
fn a_file_that_was_cut_anywhere_in_a_row_is_completed() {
    let (_folder, path, comparison) = finished();
    let whole = fs::read(&path).unwrap();
    let ends: Vec<usize> = (0..whole.len()).filter(|&at| whole[at] == b'\n').collect();
    for length in (ends[0]..ends[1] + 2).chain(ends[7]..ends[8] + 2) {
        fs::write(&path, &whole[..length]).unwrap();
        let kept = ends[1..].iter().filter(|&&end| end <= length).count();
        assert_eq!((new_runs(&comparison), new_runs(&comparison)), (9 - kept, 0), "cut at {length}");
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 10, "cut at {length}");
    }
}

#[test]
fn a_larger_grid_makes_only_the_new_runs_and_a_smaller_one_loses_none() {
    let (_folder, path, comparison) = finished();
    assert_eq!(new_runs(&comparison.problem(queens(7)).seeds(0..2)), 24 - 9);
    assert_eq!(new_runs(&queens_comparison([7]).csv(&path)), 0);
    assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 25);
}

#[test]
fn rows_are_resumed_in_whatever_order_they_ended() {
    let (_folder, path, _) = finished();
    fs::remove_file(&path).unwrap();
    let counts = [4, 5, 6].map(|n| queens(n).question(Question::Count));
    let comparison = queens_comparison([]).problems(counts).csv(&path);
    comparison.run_jobs(comparison.jobs().collect::<Vec<_>>().into_iter().rev(), |_, _| {}).unwrap();
    assert_eq!(new_runs(&comparison.seeds(0..2)), 9);
}

#[test]
fn a_file_saved_on_windows_is_resumed() {
    let (_folder, path, comparison) = finished();
    fs::write(&path, format!("\u{feff}{},,,\r\n", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"))).unwrap();
    assert_eq!(new_runs(&comparison), 0);
}

#[test]
fn a_file_of_anything_else_is_refused_and_left_alone() {
    let (_folder, path, comparison) = finished();
    let whole = fs::read_to_string(&path).unwrap();
    let other = |problem| queens_comparison([]).problem(problem).csv(&path);
    let cases = [
        (whole.clone(), comparison.clone().limits(node_limit(9)), "other limits"),
        (whole.clone(), other(queens(5).question(Question::Count)), "another question"),
        (whole.clone(), other(Problem::puzzle("5", Instance::new(Queens(8)))), "another problem"),
        (whole.replacen(",solved,", ",done,", 1), comparison.clone(), ":2: the row is damaged"),
        (whole.replace(',', ";"), comparison.clone(), "not the header"),
        ("my notes".to_owned(), comparison, "not the header"),
    ];
    for (text, comparison, cause) in cases {
        fs::write(&path, &text).unwrap();
        let error = comparison.run().unwrap_err();
        assert!(matches!(error, CompareError::Foreign { .. }) && error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn resumed_runs_must_agree_too() {
    let (_folder, path, comparison) = finished();
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen(",solved,", ",none,", 1)).unwrap();
    assert!(matches!(comparison.run(), Err(CompareError::Disagreement { .. })));
}
