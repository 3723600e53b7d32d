//! Journals, and plans that are split, run and merged.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

use crate::{Run, command, csp, finish};

/// A count of 9 queens in version 1 of the format, with a job split and some missing. Never regenerate it.
const SAMPLE: &str = include_str!("journal-v1.jsonl");

/// A 4 by 4 Sudoku with one given.
const SUDOKU: &str = "1...............";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn csp(&self, arguments: &str) -> Run {
        finish(command(arguments).current_dir(&self.0), "")
    }

    /// Writes `plan`, and returns the records of all its jobs. Job 0 is split again if it can be.
    fn run_all(&self, arguments: &str) -> Vec<String> {
        self.write("plan", &self.csp(arguments).out);
        let first = self.csp("jobs run plan 0 --split-after 0").out;
        self.write("grown", &(self.read("plan") + &first));
        let others = self.csp("jobs list grown").out;
        others.lines().map(|id| self.csp(&format!("jobs run grown {id}")).out).chain([first]).collect()
    }

    fn merge(&self, records: &[String], options: &str) -> Run {
        self.write("records", &records.concat());
        self.csp(&format!("jobs merge plan records {options}"))
    }
}

fn assert_refused(run: &Run, cause: &str) {
    assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{run}");
}

#[test]
fn a_journal_changes_no_count() {
    let sudoku = format!("sudoku {SUDOKU}");
    for puzzles in ["queens 11", "queens 1 3 8", "queens 8 --var first-fail --format json", &sudoku] {
        let (folder, expected) = (Folder::with(&[]), csp(&format!("count {puzzles}")));
        assert_eq!(folder.csp(&format!("count {puzzles} --journal j --threads 5")), expected);
        let journal = folder.read("j");
        assert_eq!(folder.csp(&format!("count {puzzles} --journal j")), expected);
        assert_eq!(folder.read("j"), journal);
    }
}

#[test]
fn the_saved_sample_opens_however_it_was_saved() {
    for text in [SAMPLE, SAMPLE.trim_end(), &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n"))] {
        // Its jobs rest on symmetry, which a named strategy must then weigh too.
        for strategy in ["", "--var input-order"] {
            let folder = Folder::with(&[("j", text)]);
            assert_eq!(folder.csp(&format!("count queens 9 --journal j {strategy}")).out, "352\n");
            assert!(folder.read("j").starts_with(text.trim_end()));
            assert_eq!(folder.csp("jobs merge j").out, "352\n");
        }
    }
}

#[test]
fn a_journal_that_is_torn_anywhere_resumes() {
    let plan = SAMPLE.find('\n').unwrap();
    for length in (0..SAMPLE.len()).step_by(97).chain([1, plan - 1, plan, plan + 1, plan + 2, SAMPLE.len() - 2]) {
        let folder = Folder::with(&[("j", &SAMPLE[..length])]);
        assert_eq!(folder.csp("count queens 9 --journal j").out, "352\n", "{length}");
        assert_eq!(folder.csp("jobs merge j").out, "352\n", "{length}");
    }
}

#[test]
fn a_count_that_is_killed_again_and_again_is_exact() {
    let (folder, arguments) = (Folder::with(&[]), "count queens 12 --propagation forward --threads 2 --journal j");
    for records in [0, 2, 5, 9] {
        let mut child = command(arguments).current_dir(&folder.0).spawn().unwrap();
        while folder.read("j").lines().count() < records && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(folder.csp(arguments).out, "14200\n");
}

#[test]
fn a_count_that_is_cut_short_says_so_and_goes_on() {
    let folder = Folder::with(&[("j", SAMPLE)]);
    let cut = folder.csp("count queens 9 --journal j --time-limit 0");
    assert_eq!((cut.status, &*cut.out), (3, "unknown\n"));
    let resumed = folder.csp("count queens 9 --journal j");
    assert!(resumed.out == "352\n" && resumed.err.contains("going on from"), "{resumed}");
}

#[test]
fn any_other_file_is_refused_and_left_untouched() {
    let (torn, last) = (&SAMPLE[..SAMPLE.len() - 5], SAMPLE.lines().last().unwrap());
    for (puzzle, text, cause) in [
        ("queens 10", torn, "j:1: this journal was made for another problem"),
        ("queens 9 9", SAMPLE, "another problem"),
        ("queens 10", &SAMPLE[..150], "not a plan or a journal"),
        ("queens 9", "my notes", "not a plan or a journal"),
        ("queens 9", "{}", "not a plan or a journal"),
        ("queens 9", &SAMPLE.replace("\"version\":1", "\"version\":2"), "version 2"),
        ("queens 9", &format!("{SAMPLE}{last}\n"), "doubled"),
        ("queens 9", &SAMPLE.replacen("\"key\"", "\"hole\"", 1), "j:2: this is not the record of a job"),
    ] {
        let folder = Folder::with(&[("j", text)]);
        assert_refused(&folder.csp(&format!("count {puzzle} --journal j")), cause);
        assert_eq!(folder.read("j"), text);
    }
}

#[test]
fn a_journal_has_one_writer() {
    let folder = Folder::with(&[("j", SAMPLE)]);
    let held = fs::File::open(folder.0.path().join("j")).unwrap();
    held.lock().unwrap();
    assert_refused(&folder.csp("count queens 9 --journal j"), "another process");
}

#[test]
fn a_merge_refuses_a_job_missing_doubled_or_foreign() {
    let folder = Folder::with(&[]);
    let foreign = folder.run_all("count queens 9 --split 6");
    let records = folder.run_all("count queens 10 --split 6");
    assert!(records.len() > 6);
    assert_eq!(folder.merge(&records, "").out, "724\n");
    assert_refused(&folder.merge(&records[1..], ""), "job 1 is missing");
    assert_refused(&folder.merge(&[&records[..], &records[..1]].concat(), ""), "job 1 is doubled");
    assert_refused(&folder.merge(&[&foreign[..1], &records[1..]].concat(), ""), "records:1: job 1 is foreign");
    assert_refused(&folder.csp("jobs run plan 6"), "no job 6");
}

#[test]
fn a_split_enumeration_lists_each_answer_once() {
    for puzzle in ["queens 8", "queens 3", &format!("sudoku {SUDOKU} --propagation learn")] {
        let (folder, arguments) = (Folder::with(&[]), format!("solve {puzzle} --all --format line"));
        let runs = [folder.merge(&folder.run_all(&format!("{arguments} --split 5")), ""), csp(&arguments)];
        let [merged, whole] = runs.each_ref().map(|run| {
            let mut lines: Vec<_> = run.out.lines().collect();
            lines.sort_unstable();
            (run.status, lines)
        });
        assert_eq!(merged, whole);
    }
}

#[test]
fn a_split_comparison_makes_the_same_runs() {
    let folder = Folder::with(&[("boards.txt", "6\n8\n")]);
    let arguments = "compare queens boards.txt --all --var input-order,random --seeds 2";
    assert_eq!(folder.csp(&format!("{arguments} --csv whole.csv")).status, 0);
    let records = folder.run_all(&format!("{arguments} --split 3"));
    assert_eq!(records.len(), 5);
    // The plan holds the puzzles.
    folder.write("boards.txt", "");
    let merged = folder.merge(&records, "--csv merged.csv --html page.html");
    assert!(merged.status == 0 && merged.out.contains("input-order"), "{merged}");
    assert!(folder.read("page.html").contains("input-order"));
    let [whole, merged] = ["whole.csv", "merged.csv"].map(|name| {
        let without_times = |row: &str| row.split(',').take(9).collect::<Vec<_>>().join(",");
        let mut rows: Vec<_> = folder.read(name).lines().map(without_times).collect();
        rows.sort_unstable();
        rows
    });
    assert_eq!((merged.len(), merged), (9, whole));
    assert_refused(&folder.merge(&records, "--html records"), "would overwrite");
}

#[test]
fn what_cannot_be_split_is_refused() {
    assert_refused(&csp("solve queens 8 --split 4"), "needs --all");
    assert_refused(&csp("solve queens 8 9 --all --split 4"), "one puzzle at a time");
    assert_refused(&csp("count queens 8 eight --split 4"), "eight");
    assert_refused(&csp("count queens 8 --split 4 --time-limit 1"), "--split-after");
}
