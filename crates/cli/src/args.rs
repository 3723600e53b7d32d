//! Arguments that several verbs share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use csp_core::{CancelToken, Solver, Statistics, Strategy};

use crate::error::Error;
use crate::output::tell;

#[derive(clap::Args)]
pub struct InputArgs {
    /// A file of puzzles, `-` for standard input, or the puzzle itself
    #[arg(value_name = "INPUT", required = true, value_hint = clap::ValueHint::FilePath)]
    pub inputs: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A drawn board
    Grid,
    /// A line for each puzzle
    Line,
    /// A JSON object for each puzzle, one a line
    Json,
    /// One picture, with every board on it
    Svg,
}

// What every verb that searches accepts.
#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Threads to use [default: all cores for lists and counts, one for a single search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Give up on a puzzle after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// The seed of all random choices
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Print totals of the search on standard error
    #[arg(long)]
    pub stats: bool,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds >= 0.0).ok_or("expected 0 or more seconds")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

impl RunArgs {
    /// The threads asked for, or else one for each core.
    pub fn threads_or_cores(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    /// Applies the seed and the limits.
    pub fn configure<'m>(&self, mut solver: Solver<'m>, cancel: &CancelToken) -> Solver<'m> {
        if let Some(limit) = self.time_limit {
            solver = solver.time_limit(limit);
        }
        if let Some(seed) = self.seed {
            solver = solver.seed(seed);
        }
        solver.cancel_on(cancel.clone())
    }

    /// Jobs on several machines share no clock.
    pub fn refuse_time_limit(&self) -> Result<(), Error> {
        let refusal = "--split takes no --time-limit here; `jobs run --split-after` bounds the time of a job";
        self.time_limit.map_or(Ok(()), |_| Err(Error::Usage(refusal.into())))
    }

    /// Prints the totals, if they were asked for.
    pub fn print_statistics(&self, puzzles: u64, statistics: &Statistics, start: Instant) {
        if self.stats {
            tell(&format!("puzzles: {puzzles}\n{statistics}\nseconds: {:.6}\n", start.elapsed().as_secs_f64()));
        }
    }
}

#[derive(Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Strategy (with none the solver picks; `list` has the names)")]
pub struct StrategyArgs {
    /// Which variable to branch on
    #[arg(long, value_name = "NAME")]
    pub var: Option<String>,
    /// Which value to try first
    #[arg(long, value_name = "NAME")]
    pub val: Option<String>,
    /// How much to infer at each node: check, forward, full or learn; or local, for local search
    #[arg(long, value_name = "LEVEL")]
    pub propagation: Option<String>,
    /// When to begin the search again
    #[arg(long, value_name = "NAME")]
    pub restart: Option<String>,
}

impl StrategyArgs {
    pub fn is_named(&self) -> bool {
        [&self.var, &self.val, &self.propagation, &self.restart].iter().any(|name| name.is_some())
    }

    pub fn strategy(&self) -> Result<Strategy, Error> {
        let [var, val, propagation, restart] =
            [&self.var, &self.val, &self.propagation, &self.restart].map(Option::as_deref);
        let strategy =
            Strategy::from_names(var, val, propagation, restart).map_err(|error| Error::Usage(error.to_string()))?;
        if strategy.is_local() && var.or(val).or(restart).is_some() {
            return Err(Error::Usage("local search takes no --var, --val or --restart".into()));
        }
        Ok(strategy)
    }

    /// The strategy, for a verb that needs a search tree in order to do its `job`.
    pub fn complete_strategy(&self, job: &str) -> Result<Strategy, Error> {
        let strategy = self.strategy()?;
        if strategy.is_local() {
            return Err(Error::Usage(format!("local search only finds answers, so it cannot {job}")));
        }
        Ok(strategy)
    }
}
