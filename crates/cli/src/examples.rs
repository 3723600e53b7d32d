//! The examples that `--help` and the man pages end with. The tests run them, each verb's in a folder of its own.

use csp_kit::Kind;

/// For the program itself and for each verb. `csp` stands for the program's name.
const EXAMPLES: &[(&str, &[&str])] = &[
    ("", &["csp solve queens 8", "csp generate sudoku --number 10 > puzzles.txt", "csp solve sudoku puzzles.txt"]),
    (
        "solve",
        &[
            "csp solve sudoku 1.....1..2.....3",
            "csp generate sudoku --number 100 | csp solve sudoku - --format json",
            "csp solve queens 6 --all --format line",
            "csp solve kenken 3:a___aab_,a3d3s2m12 --format svg > answer.svg",
        ],
    ),
    (
        "count",
        &[
            "csp count queens 8 10 12",
            "csp count sudoku ................ --diagonal",
            "csp count queens 12 --journal queens.jsonl",
        ],
    ),
    ("explain", &["csp explain sudoku 1.....1..2.....3 --steps 3", "csp explain sudoku 1.3.3.1.2143432."]),
    (
        "generate",
        &[
            "csp generate sudoku --number 100 --seed 1 > puzzles.txt",
            "csp generate futoshiki --size 6 --format grid",
            "csp generate kenken --number 6 --format svg > sheet.svg",
        ],
    ),
    (
        "compare",
        &[
            "csp compare queens 8 12 --html report.html",
            "csp compare queens 8 --all --propagation check,forward,full --csv runs.csv",
        ],
    ),
    ("trace", &["csp trace queens 8 --var input-order --propagation forward --html queens.html"]),
    (
        "jobs",
        &[
            "csp count queens 12 --split 10 > plan.jsonl",
            "csp jobs list plan.jsonl | xargs -n 1 csp jobs run plan.jsonl > done.jsonl",
            "csp jobs merge plan.jsonl done.jsonl",
        ],
    ),
    ("list", &["csp list"]),
    ("minizinc", &["csp minizinc install", "minizinc --solver csp model.mzn data.dzn"]),
    ("completions", &["csp completions bash > csp.bash", "csp completions zsh > _csp"]),
    ("man", &["csp man ~/.local/share/man/man1"]),
];

/// The section for `verb`, unless the program lacks the kinds that the examples use.
pub fn section(verb: &str, program: &str, kinds: &[Kind]) -> Option<String> {
    let has_all_kinds = crate::KINDS.iter().all(|needed| kinds.iter().any(|kind| kind.name == needed.name));
    let (_, lines) = EXAMPLES.iter().find(|(name, _)| *name == verb).filter(|_| has_all_kinds)?;
    let example = |line: &&str| match line.strip_prefix("csp ") {
        Some(rest) => format!("\n  {program} {}", rest.replace(" csp ", &format!(" {program} "))),
        None => format!("\n  {line}"),
    };
    Some(format!("Examples:{}", lines.iter().map(example).collect::<String>()))
}
