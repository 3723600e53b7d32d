//! The binary, run as a user would run it.

mod experiments;
mod explain;
mod formats;
mod generate;
mod jobs;
mod kinds;
#[cfg(target_os = "linux")]
mod limits;
mod lists;
mod local;
#[cfg(unix)]
mod manual;
mod minizinc;
mod minizinc_peers;
mod verdicts;

use std::io::Write;
use std::process::{Command, Stdio};
use std::{fmt, thread};

/// Two hundred Sudokus with one answer each, a line each.
const LIST: &str = include_str!("../../../../examples/puzzles/sudoku.txt");

fn sudoku(index: usize) -> &'static str {
    LIST.lines().filter(|line| !line.starts_with('#')).nth(index).unwrap()
}

/// What a run printed, and its exit status. It displays as all three, for snapshots.
#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit {}\n{}", self.status, self.out)?;
        if self.err.is_empty() { Ok(()) } else { write!(f, "-- standard error --\n{}", self.err) }
    }
}

/// The binary with `arguments`, which are split at spaces, in the root of the project and with all three pipes.
fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
    piped(command.args(arguments.split_whitespace()).current_dir("../.."));
    command
}

fn piped(command: &mut Command) -> &mut Command {
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("COLUMNS");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

/// Runs a command to its end with `input` on standard input.
fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn csp(arguments: &str) -> Run {
    finish(&mut command(arguments), "")
}

/// Runs the binary on a file called `input.txt` that holds `text`.
fn csp_on(arguments: &str, text: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input.txt"), text).unwrap();
    finish(command(arguments).arg("input.txt").current_dir(&folder), "")
}
