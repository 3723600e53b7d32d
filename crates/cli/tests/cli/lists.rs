//! Long lists, threads, pipes and signals.

use std::io::{BufRead, BufReader, Read, Write};

use crate::{command, csp, csp_on, finish, sudoku};

/// Several batches of puzzles with one answer, many or none, and some damaged lines.
fn mixed_list() -> String {
    let line = |index: usize| {
        let puzzle = sudoku(index % 200);
        match index % 7 {
            _ if index % 5000 == 77 => format!("{puzzle}1\n"),
            0 => format!("...{}\n", &puzzle[3..]),
            1 => format!("{}{}\n", 1 + index % 9, &puzzle[1..]),
            _ => format!("{puzzle}\n"),
        }
    };
    (0..12_000).map(line).collect()
}

#[test]
fn results_are_in_order_and_the_same_on_any_number_of_threads() {
    let list = mixed_list();
    let alone = csp_on("solve sudoku --threads 1", &list);
    assert!(alone == csp_on("solve sudoku --threads 5", &list));
    assert_eq!(alone.out.lines().count(), 12_000);
    for (puzzle, result) in list.lines().zip(alone.out.lines()).filter(|(_, result)| !result.starts_with('-')) {
        assert!(puzzle.chars().zip(result.chars()).all(|(given, digit)| given == '.' || given == digit), "{result}");
    }

    let counts = csp_on("count sudoku --threads 3", &list);
    for (count, result) in counts.out.lines().zip(alone.out.lines()) {
        let verdict = count.parse().map_or(count, |count: usize| ["none", "unique", "multiple"][count.min(2)]);
        assert!(result.ends_with(verdict), "{count} but {result}");
    }
    assert_eq!((counts.out.lines().count(), counts.status), (12_000, 2));
}

#[test]
fn all_solutions_of_a_list_are_the_same_on_any_number_of_threads() {
    let list = "x\n13\n3\n13\n8\nx\n6\n";
    let alone = csp_on("solve queens --all --threads 1", list);
    assert!(alone == csp_on("solve queens --all --threads 4", list));
    assert_eq!(alone.out.lines().filter(|line| line.is_empty()).count(), 6);
}

#[test]
fn one_enumeration_on_several_threads_gives_each_solution_once() {
    for (options, expected) in [("--all", 73_712), ("--limit 60000", 60_000), ("--limit 9000 --var first-fail", 9000)] {
        let run = csp(&format!("solve queens 13 --format line --threads 4 {options}"));
        let distinct: std::collections::HashSet<_> = run.out.lines().collect();
        assert_eq!((run.status, run.out.lines().count(), distinct.len()), (0, expected, expected), "{options}");
    }
}

#[test]
fn files_literals_and_standard_input_mix() {
    let run = finish(&mut command("count queens 4 - 8"), "5\r\n# a comment\r\n\r\n6");
    assert_eq!((run.out.as_str(), run.status), ("2\n10\n4\n92\n", 0));
    let run = csp("solve sudoku examples/puzzles/sudoku.txt examples/puzzles/sudoku.txt");
    assert_eq!(run.out.lines().filter(|line| line.ends_with("\tunique")).count(), 400);
}

#[test]
fn a_slow_pipe_gets_each_answer_before_it_sends_the_next_puzzle() {
    let mut child = command("solve sudoku - --format line").spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let as_rows = |puzzle: &str| (0..9).map(|row| &puzzle[9 * row..][..9]).collect::<Vec<_>>().join("\n");
    for text in [sudoku(0).to_owned(), as_rows(sudoku(1)), sudoku(2).to_owned()] {
        writeln!(input, "{text}").unwrap();
        assert!(answers.next().unwrap().unwrap().ends_with("\tunique"));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command("solve queens 30 --all --format line").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let output = command("solve queens 8").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: cannot write the output"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_what_was_found() {
    for (arguments, input) in [("count queens 8 40 9", ""), ("count queens -", "8\n")] {
        let mut child = command(arguments).spawn().unwrap();
        let (mut stdin, mut lines) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        stdin.write_all(input.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), "92");
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert!(lines.all(|line| line.unwrap() == "unknown"));
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}
