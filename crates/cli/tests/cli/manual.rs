//! Runs the commands of the manual and of `--help`, as a user would type them into a shell.
//!
//! In a `console` block each `$` command prints the lines under it. In an `sh` block each command succeeds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::{Run, csp, finish};

/// Stands in for the programs that a test cannot count on. `examples/tests` runs the examples that cargo would.
const STAND_INS: &str = r#"
set -e
cargo() { if [ "$1 $2 $3" = "run --release --" ]; then shift 3; csp "$@"; fi; }
parallel() { xargs -n 1 "$@"; }
sbatch() {
  for wrapped; do :; done
  for id in $(csp jobs list plan.jsonl); do SLURM_ARRAY_TASK_ID=$id sh -ec "$wrapped"; done
}
pip() { test -f "$3"; }
python() { test -f "$1"; }
command -v minizinc >/dev/null || minizinc() { :; }
"#;

/// The files that the manual takes a user to have.
const USER_FILES: [(&str, &str); 4] = [
    ("my-puzzle.txt", "1...\n..1.\n.2..\n...3\n"),
    ("model.mzn", "int: n; array [1..2] of var 1..n: x; constraint x[1] < x[2];"),
    ("data.dzn", "n = 3;"),
    ("model.fzn", "var 1..3: x :: output_var; solve satisfy;"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let paths = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let paths = paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The language and text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// A home folder that also looks like a checkout.
fn scratch() -> TempDir {
    let folder = TempDir::new().unwrap();
    USER_FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for name in ["examples", "cluster"] {
        std::os::unix::fs::symlink(root().join(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn shell(folder: &TempDir, script: &str) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_csp")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{STAND_INS}{script}")]).current_dir(folder).env("HOME", folder.path());
    finish(crate::piped(shell.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))), "")
}

/// Runs a script with the long counts made short, and without the comparisons that would wait for a time limit.
fn succeeds(folder: &TempDir, script: &str) {
    let script = script.replace("queens 8 12 16 20", "queens 6 8");
    let script = (15..=27).fold(script, |script, size| script.replace(&format!("queens {size} "), "queens 7 "));
    let run = shell(folder, &script);
    assert_eq!(run.status, 0, "{script}\n{}", run.err);
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = scratch();
        for (_, session) in blocks(&page).filter(|block| block.0 == "console") {
            for step in format!("\n{session}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let printed = shell(&folder, command).out;
                assert_eq!(printed.trim_end(), expected.trim_end(), "{}: {command}", path.display());
                commands += 1;
            }
        }
    }
    assert!(commands >= 12);
}

#[test]
fn the_scripts_of_the_manual_succeed() {
    for (path, page) in pages() {
        let folder = scratch();
        for (language, script) in blocks(&page) {
            match language {
                "sh" => succeeds(&folder, script),
                "console" | "rust" | "text" | "toml" => {}
                _ => panic!("{}: no test reads a block of {language:?}", path.display()),
            }
        }
    }
}

#[test]
fn the_help_of_each_verb_has_examples_that_succeed() {
    let help = csp("--help").out;
    let commands = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let verbs = commands.filter_map(|line| line[2..].split(' ').next()).filter(|verb| !["", "help"].contains(verb));
    for verb in verbs.chain([""]) {
        let help = csp(&format!("{verb} --help")).out;
        let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{verb} has no examples"));
        assert!(examples.contains(&format!("csp {verb}")), "{verb}");
        succeeds(&scratch(), examples);
    }
}

#[test]
fn commands_in_running_text_have_real_verbs_and_options() {
    for (path, page) in pages() {
        for command in prose(&page).split('`').skip(1).step_by(2).filter_map(|code| code.strip_prefix("csp ")) {
            let words: Vec<&str> = command.split_whitespace().collect();
            let depth = if ["jobs", "minizinc"].contains(&words[0]) { words.len().min(2) } else { 1 };
            let help = csp(&format!("{} --help", words[..depth].join(" ").replace("VERB", "")));
            let is_known = words.iter().all(|word| !word.starts_with("--") || help.out.contains(word));
            assert!(help.status == 0 && is_known, "{}: csp {command}", path.display());
        }
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
            .replace(' ', "-")
    };
    for (path, page) in pages() {
        let prose = prose(&page);
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == heading)
            };
            let is_there = target.exists() && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading));
            assert!(is_there, "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_page_with_rust_in_it_is_compiled() {
    let tested = ["examples/src/lib.rs", "examples/tests/run.rs"].map(|path| fs::read_to_string(root().join(path)));
    let tested = tested.map(Result::unwrap).concat();
    for (path, _) in pages().iter().filter(|(_, page)| page.contains("```rust")) {
        assert!(tested.contains(&format!("/{}\"", path.file_name().unwrap().display())), "{}", path.display());
    }
}

#[test]
fn completions_and_man_pages_know_the_verbs_and_kinds() {
    let script = csp("completions bash").out;
    assert!(["slitherlink", "--time-limit", "generate"].iter().all(|word| script.contains(word)));
    let folder = scratch();
    succeeds(&folder, "csp man pages; test -f pages/csp.1; test -f pages/csp-jobs-run.1");
    let page = fs::read_to_string(folder.path().join("pages/csp-solve.1")).unwrap();
    assert!(page.contains("slitherlink") && page.contains("csp solve queens 6"));
}
