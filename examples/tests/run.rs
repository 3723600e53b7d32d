//! Runs every example, from the executables that `cargo test` builds beside this one.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each example's name, its arguments, and something that it must print.
const EXAMPLES: &[(&str, &[&str], &str)] = &[
    ("heuristic", &[], "inside-out"),
    ("leetcode", &[], r#"[[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]"#),
    ("queens", &[], "92 solutions in all"),
    ("sudoku", &[], "the only answer"),
];

#[test]
fn every_example_prints_what_it_should() {
    let folder = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples");
    for (name, arguments, expected) in EXAMPLES {
        let output = Command::new(folder.join(name)).args(*arguments).current_dir("..").output();
        let output = output.unwrap_or_else(|error| panic!("{name}: {error}; `cargo test -p csp-examples` builds it"));
        let (text, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && text.contains(expected), "{name} printed:\n{text}{errors}");
    }
}

#[test]
fn every_example_is_listed() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap() {
        if let Some(name) = entry.unwrap().file_name().to_string_lossy().strip_suffix(".rs") {
            assert!(EXAMPLES.iter().any(|example| example.0 == name), "{name} has no row in EXAMPLES");
        }
    }
}
