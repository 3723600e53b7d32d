//! Random small MiniZinc models, solved through the solver library and in other ways. All must find the same.
//!
//! The other ways are MiniZinc's own decompositions, and the solvers whose ids are in `CSP_MINIZINC_PEERS`.
//! `CSP_MINIZINC_SEEDS` is the range of models, such as `0..500`.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::{command, finish};

/// `#` is a constant, `$` an integer, `@` a Boolean, `&` a size, and `%` the index set of a list of three.
const ANYWHERE: &[&str] = &[
    "# * $ + # * $ <= # + $",
    "$ + $ = $",
    "$ - $ != #",
    "$ * $ = $",
    "$ div $ = $",
    "$ mod $ >= $",
    "abs($ - $) < $",
    "max([$, $, $]) = min($, $)",
    "array1d(%, [$, $, $])[$] = $",
    "array1d(%, [#, #, #])[$] <= $",
    "array1d(%, [@, @, @])[$]",
    "array2d(0..1, %, [$, #, $, #, $, $])[$, $] > $",
    "array2d(%, 1..2, [#, #, #, #, #, #])[$, $] = $",
    "$ in {#, #, #}",
    "@ xor @ xor @",
    "(if @ then $ else $ endif) = $",
    "sum([$ = #, $ < $, @]) <= 1",
    "$ <= $ + 20 * @",
    "all_different([$, $, $])",
    "alldifferent_except_0([$, $, $, $])",
    "table([$, $, $], [| #, #, # | #, #, # | #, #, # | #, #, # | 1, 1, 1 | 0, 1, 2 |])",
    "lex_less([$, $], [$, $, $])",
    "lex_lesseq([$, $, $], [$, $])",
    "lex_less([@, @], [@, @])",
    "lex_lesseq([@, @, @], [@, @, @])",
    "count([$, $, $], $) = $",
    "nvalue([$, $, $]) = $",
    "global_cardinality([$, $, $], [0, 2], [$, $])",
    "disjunctive([$, $, $], [&, &, &])",
    "disjunctive_strict([$, $, $], [&, &, &])",
    "cumulative([$, $, $], [&, &, &], [&, &, &], abs($))",
    "diffn([$, $, $], [$, $, $], [&, &, &], [&, &, $])",
    "diffn_nonstrict([$, $, $], [$, $, $], [&, &, &], [&, &, &])",
];

/// MiniZinc cannot reify these.
const AT_THE_ROOT: &[&str] = &[
    "table([@, @], [| true, false | false, false |])",
    "regular([$, $, $], 3, 2, [| 2, 1 | 3, 0 | 1, 3 |], 1, {1, 3})",
    "regular([$, $], 2, {0, 1}, array2d(1..2, 0..1, [2, 1, 0, 2]), 1, {2})",
    "regular_nfa([$, $, $], 2, 2, [| {1, 2}, {1} | {}, {2} |], 1, {2})",
    "circuit(array1d(%, [v0, v1, v2]))",
    "subcircuit(array1d(%, [v1, v2, v3]))",
    "inverse(array1d(%, [v0, v1, v2]), array1d(%, [v3, v4, $]))",
    "bin_packing_load(array1d(%, [$, $, $]), [$, $], [1, 2])",
    "value_precede(0, 2, [$, $, $])",
    "value_precede_chain([2, 0, 1], [$, $, $, $])",
    "seq_precede_chain([$, $, $, $])",
    "connected([1, 2, 1], [2, 3, 3], [@, @, $ > 0], [@, $ > 1, $ = 1])",
    "tree(3, 3, [1, 2, 1], [2, 3, 3], $, [@, @, $ > 0], [@, $ > 1, $ = 1])",
];

fn fill(rng: &mut Rng, templates: &[&str]) -> String {
    let template = rng.choice(templates).unwrap();
    let piece = |symbol| match (symbol, rng.u8(..6)) {
        ('#', _) | ('$', 0) => format!("({})", rng.i8(-1..=3)),
        ('$', _) => format!("v{}", rng.u8(..5)),
        ('@', 0) => format!("(not b{})", rng.u8(..2)),
        ('@', 1) => format!("(v{} >= 1)", rng.u8(..5)),
        ('@', _) => format!("b{}", rng.u8(..2)),
        ('&', 0) => format!("abs(v{})", rng.u8(..5)),
        ('&', _) => rng.u8(..3).to_string(),
        ('%', first) => format!("{}..{}", first % 2, first % 2 + 2),
        _ => symbol.to_string(),
    };
    template.chars().map(piece).collect()
}

fn model(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = "include \"globals.mzn\";\nvar bool: b0;\nvar bool: b1;\n".to_owned();
    for index in 0..5 {
        text += &format!("var {}: v{index};\n", rng.choice(["0..2", "1..3", "0..3", "{-1, 1, 2}", "-1..2"]).unwrap());
    }
    for _ in 0..rng.u8(1..=3) {
        let [a, b] = [(); 2].map(|()| fill(&mut rng, ANYWHERE));
        let forms = [format!("b0 <-> ({a})"), format!("({a}) \\/ ({b})"), format!("({a}) -> ({b})"), a, b];
        let constraint = if rng.u8(..4) == 0 { fill(&mut rng, AT_THE_ROOT) } else { rng.choice(forms).unwrap() };
        text += &format!("constraint {constraint};\n");
    }
    text + "solve satisfy;\noutput [show([v0, v1, v2, v3, v4, b0, b1])];\n"
}

/// Every solution in order, or `None` if the solver failed.
fn solve(file: &Path, flags: &[&str]) -> Option<Vec<String>> {
    let output = Command::new("minizinc")
        .args(flags)
        .args(["-a", "--time-limit", "5000"])
        .arg(file)
        .output()
        .expect("MiniZinc is installed");
    let text = String::from_utf8(output.stdout).unwrap();
    let mut solutions: Vec<String> = text.lines().filter(|line| line.starts_with('[')).map(str::to_owned).collect();
    solutions.sort();
    (text.ends_with("==========\n") || text.contains("UNSATISFIABLE")).then_some(solutions)
}

#[test]
#[ignore = "needs MiniZinc"]
fn random_models_agree_with_other_solvers() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(finish(command("minizinc install").arg(folder.path()), "").status, 0);
    let (file, configuration) = (folder.path().join("model.mzn"), folder.path().join("csp.msc"));
    let ours = configuration.to_str().unwrap();
    let peers = std::env::var("CSP_MINIZINC_PEERS").unwrap_or_default();
    let mut others = vec![vec!["--solver", ours, "-G", "std"]];
    others.extend(peers.split_whitespace().map(|peer| vec!["--solver", peer]));
    let seeds = std::env::var("CSP_MINIZINC_SEEDS").unwrap_or("0..100".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut agreements, mut disagreements) = (vec![0; others.len()], String::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        std::fs::write(&file, model(seed)).unwrap();
        let found = solve(&file, &[&["--solver", ours, "--non-unique"][..], &["-f"][..seed as usize % 2]].concat());
        for (flags, agreements) in others.iter().zip(&mut agreements) {
            match solve(&file, flags) {
                Some(expected) if found.as_ref() == Some(&expected) => *agreements += 1,
                Some(expected) => {
                    let counts = (found.as_ref().map(Vec::len), expected.len());
                    disagreements += &format!("seed {seed}, {counts:?} solutions with {flags:?}:\n{}\n", model(seed));
                }
                None => {}
            }
        }
    }
    println!("agreements with each: {agreements:?}");
    assert!(disagreements.is_empty() && !agreements.contains(&0), "{disagreements}");
}
