//! What `compare` and a merge of its jobs share: the grid of runs, and the reports on it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use csp_core::CancelToken;
use csp_lab::{Comparison, Contender, Limits, Metric, Problem, Question, Results};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Status};
use crate::experiment::write_page;
use crate::files::check_output;
use crate::output::print;

/// With no strategy named: two baselines, the classic choice, and the three main ways of adapting to the search.
const DEFAULT_VAR_ORDERS: [&str; 6] = ["input-order", "random", "first-fail", "dom-wdeg", "activity", "impact"];

/// A comparison, but for its puzzles.
#[derive(Clone, Serialize, Deserialize)]
pub struct Grid {
    pub strategies: StrategyLists,
    pub seeds: Range<u64>,
    pub question: Option<Question>,
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
}

impl Grid {
    pub fn comparison(&self, problems: Vec<Problem>, cancel: &CancelToken) -> Result<Comparison, Error> {
        let limits = Limits { time: self.time_limit, nodes: self.node_limit, cancel: cancel.clone() };
        let comparison = Comparison::new().problems(problems).contenders(self.strategies.contenders()?);
        Ok(comparison.seeds(self.seeds.clone()).limits(limits))
    }
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// What to rank by, after the number of runs solved
    #[arg(long, value_name = "COST", default_value = "time")]
    rank_by: Cost,
    /// Append each run to this file as it ends; the same command goes on where it stopped
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page of plots and tables
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportArgs {
    pub fn names_a_file(&self) -> bool {
        self.csv.is_some() || self.html.is_some()
    }

    /// Finds out whether the page can be written, and would replace none of the command's `inputs`.
    pub fn check<'a, P: AsRef<Path> + 'a>(&'a self, inputs: impl Iterator<Item = &'a P>) -> Result<(), Error> {
        let in_use = inputs.map(P::as_ref).chain(self.csv.as_deref());
        self.html.as_deref().map_or(Ok(()), |page| check_output(page, in_use))
    }

    pub fn with_csv(&self, comparison: Comparison) -> Comparison {
        self.csv.iter().fold(comparison, Comparison::csv)
    }

    /// Prints the ranking and writes the page.
    pub fn show(&self, results: &Results) -> Result<Status, Error> {
        let metric = [Metric::Time, Metric::Nodes, Metric::Failures][self.rank_by as usize];
        // The page is written even if the table's reader has gone.
        let printed = print(format!("{}\n", results.ranking(metric)).as_bytes());
        self.html.iter().try_for_each(|page| write_page(page, |command| results.to_html(metric, command)))?;
        printed?;
        let status = if results.missing() > 0 { Status::CutShort } else { Status::Solved };
        Ok(results.runs().iter().map(|run| run.status.into()).fold(status, Status::max))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Cost {
    Time,
    Nodes,
    Failures,
}

#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Strategies (with commas between; `list` has the names, and `default` names none)")]
pub struct StrategyLists {
    /// Variable orders
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    var: Vec<String>,
    /// Value orders
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    val: Vec<String>,
    /// Levels of propagation: check, forward, full, learn; or local, for local search
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    propagation: Vec<String>,
    /// Restart policies
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    restart: Vec<String>,
}

impl StrategyLists {
    pub fn contenders(&self) -> Result<Vec<Contender>, Error> {
        let lists = [&self.var, &self.val, &self.propagation, &self.restart];
        let [var, val, propagation, restart] = lists.map(|list| list.iter().map(String::as_str).collect::<Vec<_>>());
        // Naming one level, say, still leaves nothing to compare.
        let takes_default = var.is_empty() && lists.iter().all(|list| list.len() < 2);
        let var = if takes_default { &DEFAULT_VAR_ORDERS[..] } else { &var };
        Contender::grid(var, &val, &propagation, &restart).map_err(|error| Error::Usage(error.to_string()))
    }
}
