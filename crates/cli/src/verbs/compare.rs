//! `csp compare`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use csp_core::Statistics;
use csp_lab::{Comparison, Contender, Metric};

use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::experiment::{ExperimentArgs, write_page};
use crate::output::print;
use crate::progress::Progress;

/// With no strategy named: two baselines, the classic choice, and the three main ways of adapting to the search.
const DEFAULT_VAR_ORDERS: [&str; 6] = ["input-order", "random", "first-fail", "dom-wdeg", "activity", "impact"];
/// With no limit given, so that one hopeless strategy does not hold up the rest.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
/// One more than a comparison takes, so that it is the one to refuse.
const MAX_PROBLEMS: usize = 10_000_001;

/// Run search strategies side by side, and rank them
///
/// Every combination of the named strategies runs on every puzzle with every seed. With none named, six variable
/// orders are compared. With no limit given, each run gets 10 seconds.
#[derive(clap::Args)]
pub struct Compare {
    /// Run everything with this many seeds, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// What to rank by, after the number of runs solved
    #[arg(long, value_name = "COST", default_value = "time")]
    rank_by: Cost,
    /// Append each run to this file as it ends; the same command goes on where it stopped
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page of plots and tables
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentArgs,
    #[command(flatten)]
    strategies: StrategyLists,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Cost {
    Time,
    Nodes,
    Failures,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Strategies (with commas between; `list` has the names, and `default` names none)")]
struct StrategyLists {
    /// Variable orders
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    var: Vec<String>,
    /// Value orders
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    val: Vec<String>,
    /// Levels of propagation: check, forward, full, learn
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    propagation: Vec<String>,
    /// Restart policies
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    restart: Vec<String>,
}

impl StrategyLists {
    fn contenders(&self) -> Result<Vec<Contender>, Error> {
        let lists = [&self.var, &self.val, &self.propagation, &self.restart];
        let [var, val, propagation, restart] = lists.map(|list| list.iter().map(String::as_str).collect::<Vec<_>>());
        // Naming one level, say, still leaves nothing to compare.
        let takes_default = var.is_empty() && lists.iter().all(|list| list.len() < 2);
        let var = if takes_default { &DEFAULT_VAR_ORDERS[..] } else { &var };
        Contender::grid(var, &val, &propagation, &restart).map_err(|error| Error::Usage(error.to_string()))
    }
}

impl Verb for Compare {
    const NAME: &str = "compare";

    fn run(self, context: &Context) -> Result<Status, Error> {
        let (start, run, contenders) = (Instant::now(), &self.experiment.run, self.strategies.contenders()?);
        self.html.iter().try_for_each(|page| self.experiment.check_page(page, self.csv.as_deref()))?;
        let (problems, status) = self.experiment.problems(context, MAX_PROBLEMS, "")?;
        if problems.is_empty() {
            return Ok(status);
        }
        let mut limits = self.experiment.limits(context);
        limits.time = limits.time.or(limits.nodes.is_none().then_some(DEFAULT_TIME_LIMIT));
        let first_seed = run.seed.unwrap_or(0);
        let last_seed = first_seed.checked_add(self.seeds).ok_or_else(|| Error::Usage("--seed is too large".into()))?;
        let (puzzles, runs) = (problems.len() as u64, (problems.len() * contenders.len()) as u64);
        let comparison = Comparison::new().problems(problems).contenders(contenders).seeds(first_seed..last_seed);
        let comparison = self.csv.into_iter().fold(comparison, Comparison::csv);
        let comparison = comparison.limits(limits).threads(run.threads_or_cores());

        let progress = Progress::new(Some(runs.saturating_mul(self.seeds)));
        let results =
            comparison.run_jobs(comparison.jobs(), |done, _| progress.set(done as u64, done as u64, "runs"))?;
        drop(progress);

        let metric = [Metric::Time, Metric::Nodes, Metric::Failures][self.rank_by as usize];
        // The page is written even if the table's reader has gone.
        let printed = print(format!("{}\n", results.ranking(metric)).as_bytes());
        self.html.iter().try_for_each(|page| write_page(page, |command| results.to_html(metric, command)))?;
        printed?;
        let mut totals = Statistics::default();
        results.runs().iter().for_each(|run| totals += run.statistics());
        run.print_statistics(puzzles, &totals, start);
        let status = if results.missing() > 0 { status.max(Status::CutShort) } else { status };
        Ok(results.runs().iter().map(|run| run.status.into()).fold(status, Status::max))
    }
}
