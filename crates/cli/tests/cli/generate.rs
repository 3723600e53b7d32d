//! `generate`, checked by `solve`.

use crate::{csp, csp_on};

fn verdicts(arguments: &str, puzzles: &str) -> Vec<String> {
    let run = csp_on(&format!("solve {arguments} --format line"), puzzles);
    run.out.lines().map(|line| line.split_once('\t').unwrap().1.to_owned()).collect()
}

#[test]
fn sudokus_of_each_shape_have_one_answer_and_no_given_to_spare() {
    for shape in ["", "--size 4", "--box 3x2", "--size 6 --diagonal", "--regions aaaabbbbcccdcddd", "--difficulty easy"]
    {
        let puzzles = csp(&format!("generate sudoku {shape} --number 5 --seed 1")).out;
        let solve = format!("sudoku {}", shape.replace("--difficulty easy", ""));
        assert_eq!(verdicts(&solve, &puzzles), ["unique"; 5], "{shape}");

        let blanked = |puzzle: &str| -> String {
            let givens = puzzle.match_indices(|c| c != '.');
            givens.map(|(cell, _)| format!("{}.{},\n", &puzzle[..cell], &puzzle[cell + 1..])).collect()
        };
        let verdicts = verdicts(&solve, &puzzles.lines().map(blanked).collect::<String>());
        assert!(verdicts.len() >= 10 && verdicts.iter().all(|verdict| verdict == "multiple"), "{shape}");
    }
}

#[test]
fn the_seed_alone_decides_the_puzzles() {
    let generate = |rest: &str| csp(&format!("generate sudoku --size 6 {rest}")).out;
    let many = generate("--seed 7 --number 200 --threads 1");
    assert_eq!(many.lines().collect::<std::collections::BTreeSet<_>>().len(), 200);
    assert_eq!(many, generate("--seed 7 --number 200 --threads 3"));
    assert!(many.starts_with(&generate("--seed 7 --number 20")));
    assert!(!many.starts_with(&generate("--seed 8")));
}

#[test]
fn difficulty_is_the_propagation_that_needs_no_search() {
    for (difficulty, expected) in [("easy", [true, true]), ("medium", [false, true]), ("hard", [false, false])] {
        for puzzle in csp(&format!("generate sudoku --difficulty {difficulty} --number 2 --seed 3")).out.lines() {
            let solve = |level| csp(&format!("solve sudoku {puzzle} --propagation {level} --stats"));
            assert_eq!(
                ["forward", "full"].map(|level| solve(level).err.contains("\nnodes: 0\n")),
                expected,
                "{puzzle}"
            );
        }
    }
}

#[test]
fn a_sheet_has_the_givens_and_no_answers() {
    let puzzles = csp("generate sudoku --number 6 --seed 2").out;
    let svg = csp("generate sudoku --number 6 --seed 2 --format svg").out;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text")).count();
    assert_eq!(texts, puzzles.matches(char::is_numeric).count() + 6);
}

#[test]
fn what_cannot_be_made_is_refused() {
    for (arguments, cause) in [
        ("queens", "queens cannot be generated"),
        ("sudoku --size 4 --difficulty hard", "of this size was hard"),
        ("sudoku --size 7", "cannot be cut into boxes"),
        ("sudoku --regions aaabacbbccdbcddd", "no grid meets these rules"),
    ] {
        let run = csp(&format!("generate {arguments} --seed 1"));
        assert!(run.status == 2 && run.err.contains(cause), "{arguments}: {run}");
    }
}
