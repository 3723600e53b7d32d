//! The back end, from FlatZinc text to the text that MiniZinc reads.

mod errors;
mod faults;
mod meanings;
mod protocol;
mod random;
mod structure;

use csp_flatzinc::Options;

/// What a run prints on standard output, and in its log.
fn run_with_log(text: &str, options: &Options) -> (String, String) {
    let (mut out, mut log) = (Vec::new(), Vec::new());
    csp_flatzinc::run(text, options, &mut out, &mut log).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    (String::from_utf8(out).unwrap(), String::from_utf8(log).unwrap())
}

fn run(text: &str, options: &Options) -> String {
    run_with_log(text, options).0
}

fn all_solutions() -> Options {
    Options { all_solutions: true, ..Options::default() }
}

/// The values in each solution that `out` lists, where each output item is a single variable.
fn solutions(out: &str) -> Vec<Vec<i64>> {
    let value = |line: &str| match line.split_once(" = ").unwrap().1.trim_end_matches(';') {
        "true" => 1,
        "false" => 0,
        number => number.parse().unwrap(),
    };
    let mut blocks: Vec<&str> = out.split("----------\n").collect();
    blocks.pop();
    blocks.into_iter().map(|block| block.lines().map(value).collect()).collect()
}

fn is_complete(out: &str) -> bool {
    out.ends_with("----------\n==========\n") || out == "=====UNSATISFIABLE=====\n"
}
