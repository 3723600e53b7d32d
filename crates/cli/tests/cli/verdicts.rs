//! Verdicts, errors and exit statuses.

use insta::assert_snapshot;

use crate::{csp, csp_on, sudoku};

/// Far more than any test's time limit allows.
const ENDLESS: &str = "queens 40";

#[test]
fn each_verdict_has_its_status() {
    for (arguments, verdict, status) in [
        (format!("sudoku {}", sudoku(0)), "unique", 0),
        (format!("sudoku {} --first", sudoku(0)), "solved", 0),
        (format!("sudoku {}", ".".repeat(81)), "multiple", 0),
        (format!("sudoku 5{}5", ".".repeat(79)), "multiple", 0),
        (format!("sudoku 5{}5 --diagonal", ".".repeat(79)), "none", 1),
        ("sudoku 1234.........1.. --regions aaaabbbbccccdddd".into(), "multiple", 0),
        ("sudoku 1........1...... --regions abbbabccaacdcddd".into(), "none", 1),
        ("queens 8".into(), "solved", 0),
        ("queens 3".into(), "none", 1),
        ("queens 0".into(), "invalid", 2),
        (format!("{ENDLESS} --propagation check --var input-order --time-limit 0.01"), "unknown", 3),
    ] {
        let run = csp(&format!("solve {arguments} --format line"));
        assert_eq!((run.out.trim_end().rsplit('\t').next(), run.status), (Some(verdict), status), "{arguments}");
    }
}

#[test]
fn the_worst_status_wins() {
    assert_eq!(csp("count queens 3 4").status, 1);
    let run = csp(&format!("count {ENDLESS} 3 --time-limit 0.2"));
    assert_eq!((run.out.as_str(), run.status), ("unknown\n0\n", 3));
    assert_eq!(csp(&format!("count {ENDLESS} x 3 --time-limit 0.01")).status, 2);
}

#[test]
fn listing_says_when_it_was_cut_short() {
    let run = csp("solve queens 20 --all --format line --time-limit 0.02");
    assert!(run.status == 3 && run.err.contains("there may be more"), "{}", run.err);
    let run = csp("solve queens 20 --limit 3 --format line");
    assert_eq!((run.out.lines().count(), run.status), (3, 0));
}

#[test]
fn errors_name_their_cause() {
    let runs = [
        csp("solve sudoku missing.txt"),
        csp("solve sudoku hello"),
        csp("solve sudoku crates"),
        csp_on("solve sudoku", "Nothing but a title\n"),
        csp_on("solve sudoku", ""),
        csp("solve sudoku 1234 --size 30"),
        csp("solve queens 8 --diagonal"),
        csp("solve queens 8 --propagation most"),
        csp("solve queens 8 --time-limit soon"),
        csp("count queens 8 --format svg"),
    ];
    assert!(runs.iter().all(|run| run.status == 2));
    assert_snapshot!(runs.map(|run| run.err).concat());
}

#[test]
fn a_file_beats_a_literal() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("8"), "6").unwrap();
    assert_eq!(crate::finish(crate::command("count queens 8").current_dir(&folder), "").out, "4\n");
}

#[test]
fn statistics_are_totals() {
    let nodes = |sizes: &str| {
        let run = csp(&format!("count queens {sizes} --var first-fail --stats"));
        run.err.lines().find_map(|line| line.strip_prefix("nodes: ")).unwrap().parse::<u64>().unwrap()
    };
    assert!(nodes("6") > 0);
    assert_eq!(nodes("6 7"), nodes("6") + nodes("7"));
}
