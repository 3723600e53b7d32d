//! The manual's sessions: in a `console` block, each `$ csp` command prints the lines under it.

use crate::csp;

#[test]
fn the_manual_shows_what_the_commands_print() {
    let mut commands = 0;
    for page in ["README.md", "docs/command-line.md", "docs/explain.md", "docs/puzzles.md", "docs/sudoku.md"] {
        let text = std::fs::read_to_string(format!("../../{page}")).unwrap();
        for session in text.split("```console\n").skip(1).filter_map(|block| block.split("```").next()) {
            for (arguments, expected) in session.split("$ csp ").filter_map(|step| step.split_once('\n')) {
                assert_eq!(csp(arguments).out, expected, "{page}: csp {arguments}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 8);
}
