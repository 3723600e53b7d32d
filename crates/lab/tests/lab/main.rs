//! Tests of `csp-lab` through its public API.

mod compare;
mod resume;
mod trace;

use csp_kit::Instance;
use csp_lab::{Comparison, Contender, Limits, Problem};
use csp_queens::Queens;

fn queens(n: usize) -> Problem {
    Problem::puzzle(n.to_string(), Instance::new(Queens(n)))
}

/// Three variable orders under forward checking.
fn queens_comparison(sizes: impl IntoIterator<Item = usize>) -> Comparison {
    let contenders = Contender::grid(&["input-order", "first-fail", "random"], &[], &["forward"], &[]).unwrap();
    Comparison::new().problems(sizes.into_iter().map(queens)).contenders(contenders)
}

fn node_limit(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

/// The data that a page's script reads.
fn page_data(page: &str) -> serde_json::Value {
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}
