//! `csp solve`

use csp_core::prelude::*;
use csp_core::{BatchResults, Goal};
use csp_kit::Modelled;

use super::each_puzzle::{Handler, Job, Session, Worker, is_batched, subject};
use super::listing::Listing;
use crate::answers::{Answer, Finding, Style, Writer};
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::jobs::{Question, Search, SplitArgs, Task, print_plan};
use crate::output::wants_colour;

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
        if lists_all {
            inputs = inputs.one_at_a_time();
        }
        let is_list = !inputs.has_at_most(1);
        let format = self.format.unwrap_or(if is_list && !inputs.is_interactive { Format::Line } else { Format::Grid });
        let style = Style { format, colour: format == Format::Grid && wants_colour(), is_list };
        let (list_threads, search_threads) =
            if is_list { (self.run.threads_or_cores(), 1) } else { (1, self.run.threads.map_or(1, usize::from)) };
        let job = Solving { args: &self, session: &session, style, lists_all, search_threads };
        session.run(inputs, list_threads, is_list, &job)
    }
}

struct Solving<'a> {
    args: &'a Solve,
    session: &'a Session<'a>,
    style: Style,
    lists_all: bool,
    search_threads: usize,
}

impl Solving<'_> {
    /// Puts a blank line before the solutions of each puzzle but the first.
    fn separate(&self, worker: &mut Worker) {
        if self.lists_all && self.style.format == Format::Line && !worker.has_first_result() {
            worker.report.text.push(b'\n');
        }
    }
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
                let solver = self.session.solver(modelled, subject.givens, self.search_threads);
                let mut solver = self.session.charge(solver, worker);
                if self.lists_all {
                    self.separate(worker);
                    let listing = Listing { modelled, writer: &writer, style: self.style, limit: self.args.limit };
                    listing.print(&mut solver, subject, worker)?;
                } else {
                    let (finding, solution) =
                        if optimises { optimise(&mut solver)? } else { decide(&mut solver, goal)? };
                    writer.write(subject, &answer(modelled, Some(finding), solution.as_ref()), &mut worker.report);
                }
                worker.report.statistics += solver.statistics();
            }
            Ok(())
        })
    }
}

pub(super) fn answer(modelled: &Modelled, finding: Option<Finding>, solution: Option<&Solution>) -> Answer {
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
