//! `csp compare`

use std::time::{Duration, Instant};

use csp_core::Statistics;

use crate::command::{Context, Verb};
use crate::comparison::{Grid, ReportArgs, StrategyLists};
use crate::error::{Error, Status};
use crate::experiment::ExperimentArgs;
use crate::jobs::{Question, SplitArgs, Task, print_plan};
use crate::progress::Progress;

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
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    jobs: SplitArgs,
    #[command(flatten)]
    experiment: ExperimentArgs,
    #[command(flatten)]
    strategies: StrategyLists,
}

impl Verb for Compare {
    const NAME: &str = "compare";

    fn run(self, context: &Context) -> Result<Status, Error> {
        let (start, run, contenders) = (Instant::now(), &self.experiment.run, self.strategies.contenders()?);
        let (limits, inputs) = (self.experiment.limits(context), &self.experiment.input.inputs);
        let first_seed = run.seed.unwrap_or(0);
        let last_seed = first_seed.checked_add(self.seeds).ok_or_else(|| Error::Usage("--seed is too large".into()))?;
        let grid = Grid {
            strategies: self.strategies,
            seeds: first_seed..last_seed,
            question: self.experiment.question(),
            time_limit: limits.time.or(limits.nodes.is_none().then_some(DEFAULT_TIME_LIMIT)),
            node_limit: limits.nodes,
        };
        if let Some(wanted) = self.jobs.split {
            if self.report.names_a_file() {
                return Err(Error::Usage("with --split, give --csv and --html to `jobs merge`".into()));
            }
            return print_plan(context, Task::new(context, inputs, Question::Compare(grid))?, wanted);
        }
        self.report.check(inputs.iter())?;
        let (problems, status) = self.experiment.problems(context, MAX_PROBLEMS, "")?;
        if problems.is_empty() {
            return Ok(status);
        }
        let (puzzles, runs) = (problems.len() as u64, (problems.len() * contenders.len()) as u64);
        let comparison = grid.comparison(problems, &context.cancel)?.threads(run.threads_or_cores());
        let comparison = self.report.with_csv(comparison);

        let progress = Progress::new(Some(runs.saturating_mul(self.seeds)));
        let results =
            comparison.run_jobs(comparison.jobs(), |done, _| progress.set(done as u64, done as u64, "runs"))?;
        drop(progress);

        let status = status.max(self.report.show(&results)?);
        let mut totals = Statistics::default();
        results.runs().iter().for_each(|run| totals += run.statistics());
        run.print_statistics(puzzles, &totals, start);
        Ok(status)
    }
}
