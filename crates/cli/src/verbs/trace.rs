//! `csp trace`

use std::path::PathBuf;
use std::time::Instant;

use csp_lab::Tracer;

use crate::args::StrategyArgs;
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::experiment::{ExperimentArgs, write_page};
use crate::files::check_output;
use crate::output::{print, tell};
use crate::progress::Progress;

/// Write a page that plays a search, with its tree beside the board
///
/// With no strategy named, the search is first-fail with the smallest value first and full propagation.
#[derive(clap::Args)]
pub struct Trace {
    /// Where to write the page
    #[arg(long, value_name = "FILE", default_value = "trace.html")]
    html: PathBuf,
    /// Keep about this many nodes, and only count the rest [default: 5000, or down to 200 for a large board]
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u32).range(10..=200_000))]
    detail: Option<u32>,
    #[command(flatten)]
    experiment: ExperimentArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
}

impl Verb for Trace {
    const NAME: &str = "trace";

    fn run(self, context: &Context) -> Result<Status, Error> {
        let (start, run, strategy) =
            (Instant::now(), &self.experiment.run, self.strategy.complete_strategy("be traced")?);
        check_output(&self.html, self.experiment.input.inputs.iter().map(AsRef::as_ref))?;
        let (problems, status) = self.experiment.problems(context, 2, &format!("{} ", context.kind.name))?;
        if problems.len() > 1 {
            tell("warning: a trace shows one puzzle, so this is of the first\n");
        }
        let Some(problem) = problems.into_iter().next() else { return Ok(status) };
        let mut tracer = Tracer::new(problem).seed(run.seed.unwrap_or(0)).limits(self.experiment.limits(context));
        if self.strategy.is_named() {
            let StrategyArgs { var, val, propagation, restart, .. } = &self.strategy;
            let names: Vec<&str> = [var, val, propagation, restart].into_iter().filter_map(Option::as_deref).collect();
            tracer = tracer.strategy(names.join(" / "), strategy);
        }
        if let Some(nodes) = self.detail {
            tracer = tracer.detail(nodes as usize);
        }

        let progress = Progress::new(None);
        let trace = tracer.run()?;
        drop(progress);
        write_page(&self.html, |command| trace.to_html(command))?;
        print(trace.omissions().iter().fold(format!("{trace}\n"), |text, omission| text + omission + "\n").as_bytes())?;
        run.print_statistics(1, &trace.statistics(), start);
        Ok(status.max(trace.answer().status.into()))
    }
}
