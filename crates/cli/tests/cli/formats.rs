//! What each format looks like.

use insta::assert_snapshot;

use crate::{command, csp, csp_on, finish, sudoku};

const SMALL: &str = "1.....1..2.....3";
const TEXTBOOK: &str = "--var input-order --val min --propagation check";

#[test]
fn one_puzzle_is_drawn_with_its_givens_set_apart() {
    assert_snapshot!(csp(&format!("solve sudoku {}", sudoku(0))));
    let coloured = finish(command(&format!("solve sudoku {SMALL}")).env("CLICOLOR_FORCE", "1"), "").out;
    assert!(coloured.contains("│ \x1b[1m1\x1b[0m \x1b[36m4\x1b[0m │"), "{coloured}");
}

#[test]
fn boxes_are_wider_than_tall_unless_told() {
    let blank = ".".repeat(36);
    let [wide, tall] = ["", "--box 3x2"].map(|shape| csp(&format!("solve sudoku {blank} {shape} {TEXTBOOK}")));
    assert_snapshot!(format!("{wide}{tall}"));
}

#[test]
fn a_list_in_each_text_format() {
    let list = format!("{SMALL},\n11..............,\n{}\n{}\n", &sudoku(0)[1..], sudoku(1));
    let runs = ["", "--format grid", "--format json"].map(|format| csp_on(&format!("solve sudoku {format}"), &list));
    assert_snapshot!(runs.map(|run| run.to_string()).join("\n"));
}

#[test]
fn all_solutions_in_each_text_format() {
    let formats = ["4", "4 3 x 1", "4 --format json", "8 --limit 1"];
    assert_snapshot!(formats.map(|rest| csp(&format!("solve queens --all {TEXTBOOK} {rest}")).to_string()).join("\n"));
}

#[test]
fn counts_in_each_format() {
    assert_snapshot!(format!("{}\n{}", csp("count queens 1 2 8 0"), csp("count queens 1 2 8 0 --format json")));
}

#[test]
fn large_answers_are_separated_numbers() {
    let run = csp(&format!("solve sudoku {} --first --format line", ".".repeat(144)));
    let (answer, verdict) = run.out.split_once('\t').unwrap();
    assert_eq!(
        (answer.split(' ').map(|cell| cell.parse::<u32>().unwrap()).sum::<u32>(), verdict),
        (12 * 78, "solved\n")
    );
}

#[test]
fn a_picture_is_one_document_in_which_file_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = "a&b's.txt";
    std::fs::write(folder.path().join(name), "4\n5\n").unwrap();
    let svg = finish(command("solve queens --format svg").arg(name).current_dir(&folder), "").out;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> =
        document.descendants().filter(|node| node.has_tag_name("text")).flat_map(|n| n.text()).collect();
    assert_eq!(texts, [&["♛"; 4][..], &["a&b's.txt:1 solved"], &["♛"; 5], &["a&b's.txt:2 solved"]].concat());
}

#[test]
fn list_names_kinds_and_heuristics() {
    let run = csp("list");
    for name in ["queens", "sudoku", "input-order", "first-fail", "dom-wdeg", "min", "forward", "luby"] {
        assert!(run.out.contains(&format!("\n  {name} ")), "{name}");
    }
}
