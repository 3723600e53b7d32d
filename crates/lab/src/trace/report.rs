//! A trace as a page, in the puzzle's own words.

use csp_core::Claim;
use csp_core::prelude::*;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::pictures::Pictures;
use super::tree::{Arrival, Ending, Node};
use super::{MAX_CELLS, Trace};
use crate::page;

const BODY: &str = include_str!("../../web/trace.html");
const MODULES: [&str; 4] = [
    include_str!("../../web/search.js"),
    include_str!("../../web/tree.js"),
    include_str!("../../web/board.js"),
    include_str!("../../web/trace.js"),
];

/// The values of a cell that spans more than this go by their numbers.
const MAX_NAMED_VALUES: i64 = 128;
/// A longer name does not fit beside an edge of the tree.
const MAX_LABEL: usize = 7;

/// `web/types.d.ts` describes these to the page.
#[derive(Serialize)]
struct Data<'a> {
    name: &'a str,
    strategy: &'a str,
    summary: String,
    omissions: Vec<String>,
    command: &'a str,
    cells: Vec<CellData>,
    vocabularies: Vec<Vec<String>>,
    nodes: Vec<NodeData>,
    pictures: Option<Pictures>,
}

#[derive(Serialize)]
struct CellData {
    name: String,
    domain: Vec<[i64; 2]>,
    vocabulary: usize,
}

#[derive(Serialize)]
struct NodeData {
    depth: usize,
    arrival: &'static str,
    restart: bool,
    #[serde(flatten)]
    branch: Option<BranchData>,
    changes: Vec<(usize, Vec<[i64; 2]>)>,
    ending: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    counts: [u64; 3],
}

#[derive(Serialize)]
struct BranchData {
    sentence: String,
    label: String,
    cell: Option<usize>,
    relation: &'static str,
    value: i64,
}

impl Trace {
    /// One offline page with the search tree beside the board. `command` says how to make it again.
    pub fn to_html(&self, command: &str) -> String {
        let (problem, modelled) = (&self.tracer.problem, &self.posed.modelled);
        let mut vocabularies = IndexSet::new();
        let cell = |(cell, &x): (usize, &IntVar)| {
            let domain = modelled.model.domain(x);
            let named = (domain.min()..=domain.max()).take_while(|_| domain.max() - domain.min() < MAX_NAMED_VALUES);
            let names: Vec<String> = named.map(|value| short_value(&modelled.puzzle.value_name(cell, value))).collect();
            let (vocabulary, _) = vocabularies.insert_full(names);
            CellData { name: modelled.puzzle.cell_name(cell), domain: ranges(&domain), vocabulary }
        };
        let cells = modelled.cells.iter().take(MAX_CELLS).enumerate().map(cell).collect();
        let cells_by_variable = modelled.cells.iter().enumerate().rev().map(|(cell, x)| (x.index(), cell)).collect();
        let data = Data {
            name: &problem.name,
            strategy: &self.tracer.name,
            summary: self.to_string(),
            omissions: self.omissions(),
            command,
            cells,
            vocabularies: vocabularies.into_iter().collect(),
            nodes: self.tree.nodes.iter().map(|node| self.describe(node, &cells_by_variable)).collect(),
            pictures: self.has_board.then(|| Pictures::new(&self.posed, &problem.instance.givens, &self.tree.nodes)),
        };
        page::assemble(&format!("Search of {}", problem.name), BODY, &MODULES, &data)
    }

    fn describe(&self, node: &Node, cells_by_variable: &FxHashMap<usize, usize>) -> NodeData {
        let (arrival, branch) = match node.arrival {
            Arrival::Root => ("root", None),
            Arrival::Inference => ("inference", None),
            Arrival::Branch { atom, is_right } => {
                let cell = cells_by_variable.get(&atom.var().index()).copied();
                (if is_right { "right" } else { "left" }, Some(self.branch(atom, cell)))
            }
        };
        let mut changes: Vec<_> = node.changes.iter().map(|change| (change.cell, ranges(&change.domain()))).collect();
        let (ending, cause) = match node.ending {
            Ending::Open => ("open", None),
            Ending::Solution => ("solution", None),
            Ending::Failure { emptied: Some(cell), .. } => {
                changes.retain(|change| change.0 != cell);
                changes.push((cell, Vec::new()));
                ("failure", Some(format!("nothing is left for {}", self.posed.modelled.puzzle.cell_name(cell))))
            }
            Ending::Failure { rule, emptied: None } => {
                let model = &self.posed.modelled.model;
                let name = rule.and_then(|rule| model.rules()[rule].clue).map(|clue| model.clue_name(clue));
                ("failure", Some(format!("{} cannot be satisfied", name.unwrap_or("a constraint"))))
            }
        };
        let counts = [node.counts.nodes, node.counts.failures, node.counts.solutions];
        NodeData { depth: node.depth, arrival, restart: node.follows_restart, branch, changes, ending, cause, counts }
    }

    fn branch(&self, atom: Atom, cell: Option<usize>) -> BranchData {
        let (modelled, x) = (&self.posed.modelled, atom.var());
        let (words, relation, value) = match cell.map_or(atom.claim(), |cell| atom.claim_on(modelled.cells[cell])) {
            Claim::Equal(value) => ("is", "=", value),
            Claim::NotEqual(value) => ("is not", "≠", value),
            Claim::AtMost(value) => ("is at most", "≤", value),
            Claim::AtLeast(value) => ("is at least", "≥", value),
        };
        let helper = || modelled.model.name(x).map_or_else(|| format!("helper {}", x.index()), str::to_owned);
        let name = cell.map_or_else(helper, |cell| modelled.puzzle.cell_name(cell));
        let value_name = cell.map_or_else(|| value.to_string(), |cell| modelled.puzzle.value_name(cell, value));
        let label = format!("{}{relation}{}", short_cell(&name), short_value(&value_name));
        BranchData { sentence: format!("{name} {words} {value_name}"), label, cell, relation, value }
    }
}

fn ranges(domain: &Domain) -> Vec<[i64; 2]> {
    domain.ranges().map(|range| [*range.start(), *range.end()]).collect()
}

/// "the queen of row 3" as "r3".
fn short_cell(name: &str) -> String {
    let words: Vec<&str> = name.split(' ').collect();
    match words[..] {
        [.., noun, number] if name.len() > MAX_LABEL && number.parse::<i64>().is_ok() => {
            noun.chars().take(1).chain(number.chars()).collect()
        }
        _ => name.to_owned(),
    }
}

/// "in column 3" as "3".
fn short_value(name: &str) -> String {
    name.rsplit(' ').next().filter(|last| last.parse::<i64>().is_ok()).unwrap_or(name).to_owned()
}
