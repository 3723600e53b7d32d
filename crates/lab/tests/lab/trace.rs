//! What a trace records, read back from its page.

use csp_core::prelude::*;
use csp_lab::{Problem, Question, Trace, Tracer};
use serde_json::{Value, json};

use crate::{node_limit, page_data, queens};

fn traced(problem: Problem, names: [&str; 4]) -> Tracer {
    let [var, value, level, restart] = names.map(Some);
    Tracer::new(problem).strategy("", Strategy::from_names(var, value, level, restart).unwrap())
}

const FORWARD: [&str; 4] = ["input-order", "min", "forward", "none"];

fn nodes(trace: &Trace) -> Vec<Value> {
    page_data(&trace.to_html(""))["nodes"].as_array().unwrap().clone()
}

/// The values at each solution node, from the changes along its path alone.
fn solutions(nodes: &[Value], cells: usize) -> Vec<Vec<i64>> {
    let (mut path, mut solutions) = (vec![vec![Value::Null; cells]], Vec::new());
    for node in nodes {
        path.truncate(node["depth"].as_u64().unwrap() as usize + 1);
        let mut domains = path.last().unwrap().clone();
        for change in node["changes"].as_array().unwrap() {
            domains[change[0].as_u64().unwrap() as usize] = change[1].clone();
        }
        if node["ending"] == "solution" {
            assert!(domains.iter().all(|domain| *domain == json!([[domain[0][0], domain[0][0]]])), "{domains:?}");
            solutions.push(domains.iter().map(|domain| domain[0][0].as_i64().unwrap()).collect());
        }
        path.push(domains);
    }
    solutions
}

fn is_placement(columns: &[i64]) -> bool {
    let attack = |a: usize, b: usize| [0, (a - b) as u64].contains(&columns[a].abs_diff(columns[b]));
    (0..columns.len()).all(|a| (0..a).all(|b| !attack(a, b)))
}

#[test]
fn four_queens_go_as_in_the_textbook() {
    let nodes = nodes(&traced(queens(4), FORWARD).run().unwrap());
    let line = |node: &Value| {
        let words = ["label", "ending", "cause"].map(|field| node[field].as_str().unwrap_or_default());
        " ".repeat(2 * node["depth"].as_u64().unwrap() as usize) + words.join(" ").trim()
    };
    insta::assert_snapshot!(nodes.iter().map(line).collect::<Vec<_>>().join("\n"));
}

#[test]
fn every_way_of_searching_gives_a_tree_with_all_its_failures_and_solutions() {
    for level in ["check", "forward", "full", "learn"] {
        for restart in
            ["none", "luby", "limited-discrepancy"].into_iter().filter(|name| level != "learn" || name.len() < 9)
        {
            let tracer = traced(queens(7).question(Question::Count), ["first-fail", "split", level, restart]);
            let trace = tracer.detail(200_000).limits(node_limit(3000)).run().unwrap();
            let (nodes, statistics) = (nodes(&trace), trace.statistics());
            assert_eq!(nodes[0]["counts"], json!([nodes.len(), statistics.failures, statistics.solutions]));
            let solutions = solutions(&nodes, 7);
            assert_eq!(solutions.len() as u64, statistics.solutions, "{level} {restart}");
            assert!(solutions.iter().all(|solution| is_placement(solution)), "{level} {restart}");
        }
    }
}

#[test]
fn optimising_shows_each_improvement() {
    for level in ["forward", "full", "learn"] {
        let mut model = Model::new();
        let vars = model.int_vars(3, 0..=4);
        model.post(all_different(&vars));
        model.maximise(vars[0] + 2 * vars[1] + 3 * vars[2]);
        let trace = traced(Problem::new("sum", model), ["input-order", "min", level, "none"]).run().unwrap();
        let solutions = solutions(&nodes(&trace), 3);
        assert_eq!((solutions.len() as u64, solutions.last()), (trace.statistics().solutions, Some(&vec![2, 3, 4])));
    }
}

#[test]
fn a_long_search_is_folded_and_keeps_its_counts_and_its_solution() {
    let trace = traced(queens(18), FORWARD).detail(300).run().unwrap();
    let (nodes, statistics) = (nodes(&trace), trace.statistics());
    assert!(statistics.nodes > 10_000 && (150..=300).contains(&nodes.len()), "{}", nodes.len());
    assert_eq!(nodes[0]["counts"], json!([statistics.nodes + 1, statistics.failures, 1]));
    assert_eq!(trace.left_out() + nodes.len() as u64, statistics.nodes + 1);
    assert!(is_placement(&solutions(&nodes, 18)[0]) && trace.omissions()[0].starts_with("Left out: "));
}

#[test]
fn a_path_too_long_to_fold_is_cut_off_and_says_so() {
    let mut model = Model::new();
    model.bool_vars(500);
    let trace = Tracer::new(Problem::new("deep", model)).detail(50).run().unwrap();
    assert_eq!((nodes(&trace).len(), &nodes(&trace)[0]["counts"]), (100, &json!([501, 0, 1])));
    assert_eq!(
        trace.omissions(),
        ["Left out: 401 nodes, which are only counted. The 99 kept are the start of the search."]
    );
}

#[test]
fn a_search_that_ends_at_the_root_or_at_a_limit_has_a_page() {
    let cut = Tracer::new(queens(8)).limits(node_limit(2)).run().unwrap();
    assert_eq!(cut.to_string(), "Cut short by the node limit after 2 nodes and 0 failures, with 0 solutions.");
    assert_eq!(nodes(&Tracer::new(queens(1)).run().unwrap())[0]["ending"], "solution");
    let mut model = Model::new();
    let x = model.int_var(0..=1_000_000_000);
    let trace = Tracer::new(Problem::new("none", model).assuming([x.ge(5), x.le(4)])).run().unwrap();
    assert_eq!(nodes(&trace)[0]["ending"], "failure");
}
