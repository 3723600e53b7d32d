//! Runs every example, from the executables that `cargo test` builds beside this one.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each example's name, its arguments, and something that it must print.
const EXAMPLES: &[(&str, &[&str], &str)] = &[
    ("binairo", &["solve", "1.1....0.0......", "--format", "line"], "\tmultiple"),
    ("binairo", &["count", "................"], "90"),
    ("binairo", &["explain", "11.............."], "several answers"),
    ("binairo", &["generate", "--size", "8", "--format", "svg"], "</svg>"),
    ("custom_propagator", &[], "passed the harness"),
    ("diagonal_sudoku", &[], "259364178 Unique"),
    ("golomb_ruler", &[], "[0, 1, 4, 9, 15, 22, 32, 34]"),
    ("heuristic", &[], "inside-out"),
    ("jigsaw_sudoku", &[], "5 8 9 1 4 3 7 6 2\n\nunique"),
    ("job_shop", &[], "26 hours, and no schedule is shorter"),
    ("knights_tour", &[], "64"),
    ("langford", &[], "216288 arrangements"),
    ("latin_squares", &[], "9408 reduced Latin squares"),
    ("leetcode", &[], r#"[[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]"#),
    ("magic_square", &[], "880 magic squares"),
    ("map_colouring", &[], "with 4 colours:"),
    ("pentominoes", &["3", "20"], "8 tilings"),
    ("queens", &[], "92 solutions in all"),
    ("send_more_money", &[], "9567 + 1085 = 10652"),
    ("sudoku", &[], "the only answer"),
    ("zebra", &[], "The Japanese owns the zebra"),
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

#[test]
fn the_code_of_the_tutorial_is_the_example() {
    let blocks = include_str!("../../docs/own-puzzle.md").split("```rust\n").skip(1);
    let code: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert_eq!(code.join("\n"), include_str!("../binairo.rs").split_once("\n\n").unwrap().1);
}

#[test]
#[cfg(unix)]
fn the_commands_of_the_tutorial_succeed() {
    let example = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/binairo");
    let commands = include_str!("../../docs/own-puzzle.md").lines();
    let commands = commands.filter_map(|line| line.strip_prefix("cargo run --example binairo --"));
    let script: String = commands.map(|arguments| format!("\"$0\"{arguments}\n")).collect();
    let output =
        Command::new("sh").args(["-ec", &script]).arg(example).current_dir(env!("CARGO_TARGET_TMPDIR")).output();
    assert!(!script.is_empty() && output.as_ref().unwrap().status.success(), "{output:?}");
}
