//! Records a search, for a page that shows its tree beside the board.

mod dead_end;
mod pictures;
mod recorder;
mod report;
mod tree;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use csp_core::Statistics;
use csp_core::prelude::*;

use self::recorder::Recorder;
use self::tree::Tree;
use crate::problem::Posed;
use crate::{Answer, Limits, Problem, Status, grouped};

/// The most cells that a trace follows.
const MAX_CELLS: usize = 10_000;
/// Each node kept is drawn once. By default as many are kept as make this much SVG, which takes about 0.2 s.
const DRAWING_BUDGET: usize = 50_000_000;
const DEFAULT_DETAIL: std::ops::RangeInclusive<usize> = 200..=5000;

/// Says which search to trace.
///
/// ```
/// use csp_core::prelude::*;
/// use csp_lab::{Problem, Question, Tracer};
///
/// let mut model = Model::new();
/// let letters = ["a", "b", "c"].map(|name| model.named_var(name, 1..=3));
/// model.post(all_different(letters));
/// let trace = Tracer::new(Problem::new("three letters", model).question(Question::Count)).run()?;
/// assert_eq!(trace.statistics().solutions, 6);
/// let page = trace.to_html("my_program");
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Tracer {
    problem: Problem,
    name: String,
    strategy: Strategy,
    seed: u64,
    limits: Limits,
    detail: Option<usize>,
}

impl Tracer {
    /// Plain backtracking on `problem`: first-fail, the smallest value first, and full propagation.
    pub fn new(problem: Problem) -> Self {
        let (name, strategy) = ("first-fail / min / full".into(), Strategy::default().propagation(Propagation::Full));
        Self { problem, name, strategy, seed: 0, limits: Limits::default(), detail: None }
    }

    /// Sets how to search, and what the page calls that.
    pub fn strategy(self, name: impl Into<String>, strategy: Strategy) -> Self {
        Self { name: name.into(), strategy, ..self }
    }

    /// Seeds the heuristics that use chance.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets what cuts the search short. The trace then has all that came before.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Keeps about this many nodes, and folds the rest. The default is 5,000, or down to 200 for a large board.
    pub fn detail(self, nodes: usize) -> Self {
        Self { detail: Some(nodes), ..self }
    }

    /// Runs the search. Memory does not grow with its length.
    pub fn run(self) -> Result<Trace, ModelError> {
        let posed = self.problem.pose();
        posed.modelled.model.validate()?;
        let cells = &posed.modelled.cells[..posed.modelled.cells.len().min(MAX_CELLS)];
        let blank = pictures::blank(&posed, &self.problem.instance.givens);
        let affordable = DRAWING_BUDGET / blank.as_ref().map_or(1, String::len);
        let detail = self.detail.unwrap_or(affordable.clamp(*DEFAULT_DETAIL.start(), *DEFAULT_DETAIL.end()));

        let recorder = Arc::new(Mutex::new(Recorder::new(cells, detail)));
        let mut solver = posed.solver(&self.strategy, self.seed, &self.limits).observer(recorder.clone());
        let reply = posed.ask(&mut solver)?;
        let (answer, limit, statistics) = (posed.answer(&reply), reply.limit, solver.statistics());
        drop(solver);
        let tree = recorder.lock().unwrap_or_else(PoisonError::into_inner).finish();
        Ok(Trace { tracer: self, posed, has_board: blank.is_some(), tree, answer, limit, statistics })
    }
}

/// A recorded search. It displays as a sentence on what the search did.
pub struct Trace {
    tracer: Tracer,
    posed: Posed,
    has_board: bool,
    tree: Tree,
    answer: Answer,
    limit: Option<Limit>,
    statistics: Statistics,
}

impl Trace {
    /// What the search found out.
    pub fn answer(&self) -> Answer {
        self.answer
    }

    /// The work that it did.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// How many nodes of the tree the page only counts.
    pub fn left_out(&self) -> u64 {
        self.tree.total().nodes - self.tree.nodes.len() as u64
    }

    /// A sentence on each thing that the page does not show.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::new();
        if self.left_out() > 0 {
            let [left_out, kept] = [self.left_out(), self.tree.nodes.len() as u64 - 1].map(grouped);
            let which = if self.tree.is_full {
                "the start of the search"
            } else {
                "the start, the large subtrees and the ways to the first and last solutions"
            };
            omissions.push(format!("Left out: {left_out} nodes, which are only counted. The {kept} kept are {which}."));
        }
        let cells = self.posed.modelled.cells.len();
        if cells > MAX_CELLS {
            let [shown, all] = [MAX_CELLS, cells].map(|count| grouped(count as u64));
            omissions.push(format!("Only the first {shown} of {all} variables are shown."));
        }
        if self.tree.nodes.iter().flat_map(|node| &node.changes).any(|change| change.is_rough()) {
            omissions.push("A very wide domain is shown by its bounds, without its holes.".into());
        }
        omissions
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count: u64, noun| format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" });
        let work =
            format!("{} and {}", count(self.statistics.nodes, "node"), count(self.statistics.failures, "failure"));
        match (self.limit, self.answer.status) {
            (Some(limit), _) => {
                write!(f, "Cut short by {limit} after {work}, with {}.", count(self.statistics.solutions, "solution"))
            }
            (None, Status::Unique) => write!(f, "Found exactly one solution in {work}."),
            (None, _) => write!(f, "Found {} in {work}.", self.answer),
        }
    }
}
