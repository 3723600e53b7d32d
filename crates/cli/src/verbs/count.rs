//! `csp count`

use std::path::PathBuf;

use csp_kit::Modelled;

use super::each_puzzle::{Handler, Job, Session, is_batched, subject};
use crate::answers::write_count;
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::jobs::{Question, Search, SplitArgs, Task, Work, count_with_journal, print_plan};

/// Up to this many puzzles are counted in turn, each by all threads, since one may dwarf the rest.
const FEW_PUZZLES: usize = 24;

/// Count the solutions of each puzzle exactly
#[derive(clap::Args)]
pub struct Count {
    #[command(flatten)]
    input: InputArgs,
    /// How to show results; `grid` is the same as `line`
    #[arg(long, default_value = "line")]
    format: Format,
    /// Record finished jobs in this file; the same command goes on where it stopped
    #[arg(long, value_name = "FILE", conflicts_with = "split")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    jobs: SplitArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
}

impl Verb for Count {
    const NAME: &str = "count";

    fn run(self, context: &Context) -> Result<Status, Error> {
        if self.format == Format::Svg {
            return Err(Error::Usage("a count has no picture; `solve --all --format svg` draws every solution".into()));
        }
        let _ = self.strategy.complete_strategy("count")?;
        let task = || Task::new(context, &self.input.inputs, Question::Count(Search::new(&self.strategy, &self.run)));
        if let Some(wanted) = self.jobs.split {
            return self.run.refuse_time_limit().and_then(|()| print_plan(context, task()?, wanted));
        } else if let Some(journal) = &self.journal {
            return count_with_journal(&Work::new(context, task()?)?, journal, &self.run, self.format);
        }
        let (session, mut inputs) = Session::open(context, (&self.input, &self.run, &self.strategy), true)?;
        let (is_long, threads) = (!inputs.has_at_most(FEW_PUZZLES), self.run.threads_or_cores());
        let (list_threads, search_threads) = if is_long { (threads, 1) } else { (1, threads) };
        session.run(
            inputs,
            list_threads,
            is_long,
            &Counting { session: &session, format: self.format, is_long, search_threads },
        )
    }
}

struct Counting<'a> {
    session: &'a Session<'a>,
    format: Format,
    is_long: bool,
    search_threads: usize,
}

impl Job for Counting<'_> {
    fn placeholder(&self) -> (Format, &'static str) {
        (self.format, "invalid\n")
    }

    fn handler<'a>(&'a self, modelled: &'a Modelled) -> Handler<'a> {
        let mut shared = self.session.solver(modelled, &[], 1);
        Box::new(move |origin, batch, worker| {
            let subjects = (0..batch.lines.len()).map(|index| subject(origin, batch, index));
            if self.is_long && is_batched(modelled, batch) {
                for (subject, count) in subjects.zip(shared.count_batch(&modelled.cells, &batch.givens)?) {
                    write_count(self.format, subject, count, &mut worker.report);
                }
                worker.report.statistics += shared.take_statistics();
                return Ok(());
            }
            for subject in subjects {
                let solver = self.session.solver(modelled, subject.givens, self.search_threads);
                let mut solver = self.session.charge(solver, worker);
                write_count(self.format, subject, solver.count()?, &mut worker.report);
                worker.report.statistics += solver.statistics();
                worker.spill()?;
            }
            Ok(())
        })
    }
}
