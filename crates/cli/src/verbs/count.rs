//! `csp count`

use csp_kit::Modelled;

use super::each_puzzle::{Handler, Job, Session, is_batched, subject};
use crate::answers::{Json, Subject};
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::Report;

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
                    self.write(subject, count, &mut worker.report);
                }
                worker.report.statistics += shared.take_statistics();
                return Ok(());
            }
            for subject in subjects {
                let mut solver = self.session.solver(modelled, subject.givens, self.search_threads);
                self.write(subject, solver.count()?, &mut worker.report);
                worker.report.statistics += solver.statistics();
                worker.spill()?;
            }
            Ok(())
        })
    }
}

impl Counting<'_> {
    fn write(&self, subject: Subject, count: csp_core::Count, report: &mut Report) {
        let exact = match count {
            csp_core::Count::Exact(count) => Some(count),
            csp_core::Count::AtLeast(found, limit) => {
                let place = subject.origin.place(subject.line);
                report.messages += &format!("{place}: cut short by {limit}, with at least {found} solutions\n");
                None
            }
        };
        report.raise(
            exact.map_or(Status::CutShort, |count| if count == 0 { Status::NoSolution } else { Status::Solved }),
        );
        if self.format == Format::Json {
            let verdict = exact.map_or("unknown", |count| ["none", "unique", "multiple"][count.min(2) as usize]);
            Json { verdict: Some(verdict), count: exact, ..Json::at(subject.origin, subject.line) }.write(report);
        } else {
            let mut digits = itoa::Buffer::new();
            report.text.extend_from_slice(exact.map_or("unknown", |count| digits.format(count)).as_bytes());
            report.text.push(b'\n');
        }
    }
}
