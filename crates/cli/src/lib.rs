//! The `csp` command line. [`run`] gives the same verbs, formats and flags to any kinds of puzzle.

mod answers;
mod args;
mod command;
mod comparison;
mod error;
mod examples;
mod experiment;
mod files;
mod inputs;
mod jobs;
mod output;
mod pipeline;
mod progress;
mod signals;
mod verbs;
mod wording;

use std::process::ExitCode;

use csp_kit::Kind;

/// The kinds that `csp` comes with.
pub const KINDS: &[Kind] = &[
    csp_queens::KIND,
    csp_sudoku::KIND,
    csp_latin::killer::KIND,
    csp_latin::kenken::KIND,
    csp_latin::futoshiki::KIND,
    csp_latin::skyscrapers::KIND,
    csp_shading::nonogram::KIND,
    csp_graphs::slitherlink::KIND,
    csp_graphs::hashi::KIND,
    csp_shading::starbattle::KIND,
    csp_graphs::colouring::KIND,
    csp_flatzinc::KIND,
];

/// Runs the command line of a program called `name` on this process's arguments, and returns its exit status.
///
/// A program with one kind takes no KIND argument: `name solve FILE`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     csp_cli::run("queens", &[csp_queens::KIND])
/// }
/// ```
pub fn run(name: &'static str, kinds: &[Kind]) -> ExitCode {
    let status = command::run(name, kinds).unwrap_or_else(|error| error.report());
    ExitCode::from(status.code())
}
