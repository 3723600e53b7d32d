//! The binary as MiniZinc calls it, and FlatZinc as a kind of puzzle.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Command;

use crate::{command, csp_on, finish};

const PAIRS: &str = "var 1..3: x;\nvar 1..3: y;\nvar bool: far :: output_var;\n\
    array [1..2] of var int: pair :: output_array([0..1]) = [x, y];\n\
    constraint int_lt(x, y);\nconstraint int_le_reif(3, y, far);\n";

/// Tries to factor a large prime. Not doing so is a solution that comes at once, and the proof takes minutes.
const FACTORS: &str = "var 0..1: factored :: output_var; var bool: p; var 2..2147483647: x; var 2..2147483647: y;
    var int: product; constraint int_times(x, y, product); constraint bool2int(p, factored);
    constraint int_eq_imp(product, 2305843009213693951, p);
    solve :: int_search([factored, x, y], input_order, indomain_min, complete) maximize factored;";

#[test]
fn install_writes_a_configuration_that_runs_this_binary() {
    let home = tempfile::tempdir().unwrap();
    let (folder, library) = (home.path().join("a folder"), home.path().join("a folder/csp-library"));
    std::fs::create_dir_all(&library).unwrap();
    std::fs::write(library.join("fzn_stale.mzn"), "").unwrap();
    assert_eq!(finish(command("minizinc install").arg(&folder), "").status, 0);
    let configuration: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("csp.msc")).unwrap()).unwrap();
    assert!(configuration["id"].as_str().unwrap().ends_with(".csp"));
    assert!(library.join("redefinitions.mzn").exists() && !library.join("fzn_stale.mzn").exists());
    let words: Vec<&str> =
        configuration["executable"].as_array().unwrap().iter().flat_map(|word| word.as_str()).collect();
    assert!(Path::new(words[0]).is_absolute());
    let run = finish(command(&words[1..].join(" ")).args(["-a", "-"]), "solve satisfy;");
    assert_eq!(run.out, "----------\n==========\n");
}

#[test]
fn only_errors_fail() {
    let runs = [
        csp_on("minizinc run -a -i -f -n 2 -p 1 -r -5 -t 60000", &format!("\u{feff}{PAIRS}solve maximize x;")),
        csp_on("minizinc run", &format!("{PAIRS}constraint int_lt(y, x);\nsolve satisfy;")),
        csp_on("minizinc run", &format!("{PAIRS}constraint int_lt(y, z);\nsolve satisfy;")),
    ];
    assert!(
        runs[0].status == 0
            && runs[0].out.ends_with("far = true;\npair = array1d(0..1, [2, 3]);\n----------\n==========\n")
    );
    insta::assert_snapshot!(format!("{}{}", runs[1], runs[2]));
}

#[test]
fn a_time_limit_keeps_the_best_solution() {
    let run = csp_on("minizinc run -t 300", FACTORS);
    assert!(run.status == 0 && (run.out.ends_with("----------\n") || run.out == "=====UNKNOWN=====\n"), "{run}");
}

#[test]
#[cfg(unix)]
fn a_signal_keeps_the_best_solution() {
    for signal in ["-INT", "-TERM"] {
        let mut child = command("minizinc run -v -t 20000 -").spawn().unwrap();
        child.stdin.take().unwrap().write_all(FACTORS.as_bytes()).unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        assert!(log.by_ref().lines().any(|line| line.unwrap().contains("objective 0")));
        assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stdout), "factored = 0;\n----------\n");
    }
}

#[test]
fn flatzinc_is_a_kind() {
    let runs = [
        csp_on("count flatzinc", &format!("{PAIRS}solve satisfy;")),
        csp_on("solve flatzinc", &format!("{PAIRS}solve maximize x;")),
        csp_on("solve flatzinc --format line", &format!("{PAIRS}constraint bool_eq(far, false);\nsolve satisfy;")),
        csp_on("solve flatzinc --format line", &format!("{PAIRS}constraint int_lt(3, x);\nsolve minimize y;")),
        csp_on("count flatzinc", &format!("\n\n{PAIRS}solve satisfy")),
        csp_on("count flatzinc", "var int: x :: output_var;\nsolve satisfy;"),
    ];
    insta::assert_snapshot!(runs.map(|run| run.to_string()).concat());
}
