//! `csp solve`

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use csp_core::prelude::*;
use csp_core::{BatchResults, Goal};
use csp_kit::Modelled;

use super::each_puzzle::{Handler, Job, Session, Worker, is_batched, subject};
use crate::answers::{Answer, Finding, Style, Subject, Writer};
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::jobs::{Question, Search, SplitArgs, Task, print_plan};
use crate::output::wants_colour;

/// Solutions that come thick and fast are printed in blocks of this size, or this often.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCK_TIME: Duration = Duration::from_millis(20);

/// Solve puzzles, and say whether each answer is unique
#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    input: InputArgs,
    /// How to show results [default: grid for one puzzle, line for a list]
    #[arg(long)]
    format: Option<Format>,
    /// Show every solution
    #[arg(long)]
    all: bool,
    /// Show up to N solutions of each puzzle
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Stop at the first answer, without looking for a second or a better one
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    first: bool,
    #[command(flatten)]
    jobs: SplitArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
}

impl Verb for Solve {
    const NAME: &str = "solve";

    fn run(self, context: &Context) -> Result<Status, Error> {
        if let Some(wanted) = self.jobs.split {
            if !self.all || self.limit.is_some() || self.format.is_some_and(|format| format != Format::Line) {
                return Err(Error::Usage("--split needs --all, with no --limit and no --format but `line`".into()));
            }
            self.run.refuse_time_limit()?;
            let question = Question::List(Search::new(&self.strategy, &self.run));
            return print_plan(context, Task::new(context, &self.input.inputs, question)?, wanted);
        }
        let lists_all = self.all || self.limit.is_some();
        let (session, mut inputs) = Session::open(context, (&self.input, &self.run, &self.strategy), lists_all)?;
        let is_list = !inputs.has_at_most(1);
        let format = self.format.unwrap_or(if is_list && !inputs.is_interactive { Format::Line } else { Format::Grid });
        let style = Style { format, colour: format == Format::Grid && wants_colour(), is_list };
        let (list_threads, search_threads) = match (is_list, lists_all) {
            (true, false) => (self.run.threads_or_cores(), 1),
            // Solutions go straight out, since one puzzle may have more of them than memory holds.
            (true, true) => (1, 1),
            (false, _) => (1, self.run.threads.map_or(1, usize::from)),
        };
        let job = Solving { args: &self, session: &session, style, lists_all, search_threads, has_begun: false.into() };
        session.run(inputs, list_threads, is_list, &job)
    }
}

struct Solving<'a> {
    args: &'a Solve,
    session: &'a Session<'a>,
    style: Style,
    lists_all: bool,
    search_threads: usize,
    /// Some puzzle's solutions have been listed, so the next needs a blank line before it.
    has_begun: AtomicBool,
}

impl Job for Solving<'_> {
    fn placeholder(&self) -> (Format, &'static str) {
        (self.style.format, if self.style.format == Format::Line && !self.lists_all { "-\tinvalid\n" } else { "" })
    }

    fn before_invalid(&self, worker: &mut Worker) {
        self.separate(worker);
    }

    fn handler<'a>(&'a self, modelled: &'a Modelled) -> Handler<'a> {
        let writer = Writer::new(self.style, modelled);
        let is_local = self.session.is_local();
        let goal = if self.args.first || is_local || !modelled.puzzle.should_be_unique() {
            Goal::First
        } else {
            Goal::Verdict
        };
        let optimises = modelled.model.objective().is_some() && !self.args.first;
        let (mut shared, mut results) = (self.session.solver(modelled, &[], 1), BatchResults::default());
        Box::new(move |origin, batch, worker| {
            if is_batched(modelled, batch) && !self.lists_all && !optimises && !is_local {
                shared.solve_batch(&modelled.cells, &batch.givens, goal, &mut results)?;
                worker.report.statistics += shared.take_statistics();
                writer.write_batch(&results, |index| subject(origin, batch, index), &mut worker.report);
                return Ok(());
            }
            for subject in (0..batch.lines.len()).map(|index| subject(origin, batch, index)) {
                let mut solver = self.session.solver(modelled, subject.givens, self.search_threads);
                if self.lists_all {
                    self.list_solutions(&mut solver, modelled, &writer, subject, worker)?;
                } else {
                    let (finding, solution) =
                        if optimises { optimise(&mut solver)? } else { decide(&mut solver, goal)? };
                    writer.write(subject, &answer(modelled, Some(finding), solution.as_ref()), &mut worker.report);
                }
                worker.report.statistics += solver.statistics();
                if self.lists_all && self.session.is_cancelled() {
                    worker.report.raise(Status::CutShort);
                    break;
                }
            }
            Ok(())
        })
    }
}

fn answer(modelled: &Modelled, finding: Option<Finding>, solution: Option<&Solution>) -> Answer {
    let objective =
        modelled.model.objective().zip(solution).map(|(objective, solution)| solution.value(objective.var()));
    Answer { finding, values: solution.map(|solution| modelled.answer(solution)), objective }
}

fn decide(solver: &mut Solver, goal: Goal) -> Result<(Finding, Option<Solution>), ModelError> {
    Ok(match goal {
        Goal::First => match solver.first()? {
            Outcome::Found(solution) => (Finding::Solved, Some(solution)),
            Outcome::None => (Finding::None, None),
            Outcome::Unknown(_) => (Finding::Unknown, None),
        },
        Goal::Verdict => match solver.verdict()? {
            Verdict::Unique(solution) => (Finding::Unique, Some(solution)),
            Verdict::Multiple(solution, _) => (Finding::Multiple, Some(solution)),
            Verdict::None => (Finding::None, None),
            Verdict::Unknown(_, solution) => (Finding::Unknown, solution),
        },
    })
}

fn optimise(solver: &mut Solver) -> Result<(Finding, Option<Solution>), ModelError> {
    Ok(match solver.optimise(|_| ())? {
        Optimum::Optimal(solution) => (Finding::Optimal, Some(solution)),
        Optimum::Best { solution, .. } => (Finding::Unknown, Some(solution)),
        Optimum::None => (Finding::None, None),
        Optimum::Unknown(_) => (Finding::Unknown, None),
    })
}

impl Solving<'_> {
    fn separate(&self, worker: &mut Worker) {
        if self.lists_all && self.style.format == Format::Line && self.has_begun.swap(true, Ordering::Relaxed) {
            worker.report.text.push(b'\n');
        }
    }

    fn list_solutions(
        &self,
        solver: &mut Solver,
        modelled: &Modelled,
        writer: &Writer,
        subject: Subject,
        worker: &mut Worker,
    ) -> Result<(), Error> {
        self.separate(worker);
        let is_watched = io::stdout().is_terminal();
        let (mut solutions, mut listed, mut last_printed) = (solver.solutions()?, 0, None::<Instant>);
        while self.args.limit != Some(listed)
            && let Some(solution) = solutions.next()
        {
            listed += 1;
            writer.write(subject, &answer(modelled, None, Some(&solution)), &mut worker.report);
            if is_watched
                || worker.report.text.len() >= BLOCK_BYTES
                || last_printed.is_none_or(|time| time.elapsed() >= BLOCK_TIME)
            {
                worker.spill()?;
                last_printed = Some(Instant::now());
            }
        }

        let (report, place) = (&mut worker.report, subject.origin.place(subject.line));
        let tally = if listed == 1 { "1 solution".into() } else { format!("{listed} solutions") };
        if let Some(limit) = solutions.stopped() {
            report.messages += &format!("{place}: cut short by {limit} after {tally}; there may be more\n");
            report.raise(Status::CutShort);
        } else if listed == 0 {
            let clash = modelled.clash(subject.givens).map(|clash| format!(": {clash}")).unwrap_or_default();
            report.messages += &format!("{place}: no answer{clash}\n");
            report.raise(Status::NoSolution);
        } else if self.style.format == Format::Grid {
            let scope = if self.args.limit == Some(listed) { "; there may be more" } else { " in all" };
            report.text.extend(format!("{tally}{scope}\n{}", if self.style.is_list { "\n" } else { "" }).bytes());
        }
        Ok(())
    }
}
