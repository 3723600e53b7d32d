//! What `solve`, `count` and `explain` share: the walk through the inputs, with one model for each run of like puzzles.

use std::sync::Arc;
use std::time::{Duration, Instant};

use csp_core::{BATCH_SIZE, Solver, Strategy};
use csp_kit::read::Batch;
use csp_kit::{Modelled, Options};

use crate::answers::{Json, Subject};
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::Context;
use crate::error::{Error, Status};
use crate::inputs::{Entry, Inputs, Origin};
use crate::output::Printer;
use crate::pipeline;
use crate::progress::Progress;

/// A named search takes a puzzle at a time, so its batches are small enough for threads to share a short list.
const NAMED_BATCH_SIZE: usize = 32;

pub type Worker<'w, 'a> = pipeline::Worker<'w, 'a, Inputs>;

/// What a verb does with a batch of puzzles. It is made once for each model, and may keep a solver between batches.
pub type Handler<'a> = Box<dyn FnMut(&Origin, &Batch, &mut Worker) -> Result<(), Error> + 'a>;

pub trait Job: Sync {
    /// The format, and what stands for an unreadable puzzle in it unless it is JSON.
    fn placeholder(&self) -> (Format, &'static str);

    fn handler<'a>(&'a self, modelled: &'a Modelled) -> Handler<'a>;

    /// Called before each unreadable puzzle is reported.
    fn before_invalid(&self, _worker: &mut Worker) {}
}

pub struct Session<'a> {
    context: &'a Context<'a>,
    run: &'a RunArgs,
    strategy: Strategy,
    start: Instant,
}

impl<'a> Session<'a> {
    /// Checks the arguments and opens the inputs. `exhaustive` says that every solution is wanted.
    pub fn open(
        context: &'a Context,
        (input, run, strategy): (&InputArgs, &'a RunArgs, &StrategyArgs),
        exhaustive: bool,
    ) -> Result<(Self, Inputs), Error> {
        let mut options: Options = context.options.clone();
        options.exhaustive = exhaustive;
        let batch_size = if strategy.is_named() { NAMED_BATCH_SIZE } else { BATCH_SIZE };
        let session = Self { context, run, strategy: strategy.strategy()?, start: Instant::now() };
        Ok((session, Inputs::new(context.kind, options, &input.inputs, batch_size, &context.cancel)?))
    }

    /// A fresh solver, so that a puzzle's result does not depend on what its thread solved before.
    pub fn solver<'m>(&self, modelled: &'m Modelled, givens: &[u8], threads: usize) -> Solver<'m> {
        self.run
            .configure(modelled.solver(givens), &self.context.cancel)
            .strategy(self.strategy.clone())
            .threads(threads)
    }

    /// Takes the time that it took to build a puzzle's model off its limit.
    pub fn charge<'m>(&self, solver: Solver<'m>, worker: &mut Worker) -> Solver<'m> {
        let spent = worker.taken_at.take().map_or(Duration::ZERO, |start| start.elapsed());
        self.run.time_limit.into_iter().fold(solver, |solver, limit| solver.time_limit(limit.saturating_sub(spent)))
    }

    pub fn is_local(&self) -> bool {
        self.strategy.is_local()
    }

    /// Does the job for every puzzle, with `threads` threads taking batches in turn.
    pub fn run(&self, inputs: Inputs, threads: usize, is_list: bool, job: &dyn Job) -> Result<Status, Error> {
        let length = inputs.length.filter(|_| is_list);
        let mut printer = Printer::new(if inputs.is_interactive { Progress::default() } else { Progress::new(length) });
        pipeline::run(inputs, threads, &mut printer, &self.context.cancel, |worker| work(job, worker))?;
        self.run.print_statistics(printer.puzzles, &printer.statistics, self.start);
        Ok(printer.status)
    }
}

fn work(job: &dyn Job, worker: &mut Worker) -> Result<(), Error> {
    let mut entry = next_batch(job, worker, None);
    while let Some((_, first)) = &entry {
        let modelled = Modelled::new(first.puzzle.clone());
        let mut handle = job.handler(&modelled);
        while let Some((origin, batch)) = entry.take_if(|(_, batch)| Arc::ptr_eq(&batch.puzzle, &modelled.puzzle)) {
            handle(&origin, &batch, worker)?;
            worker.report.puzzles += batch.lines.len() as u64;
            entry = next_batch(job, worker, Some(Entry::Batch(origin, batch)));
        }
    }
    Ok(())
}

/// Reports whatever comes before the next batch.
fn next_batch(job: &dyn Job, worker: &mut Worker, mut done: Option<Entry>) -> Option<(Arc<Origin>, Batch)> {
    loop {
        match worker.advance(done.take())? {
            Entry::Batch(origin, batch) => return Some((origin, batch)),
            Entry::Notice(message, status) => {
                worker.report.messages += &message;
                worker.report.raise(status);
            }
            Entry::Invalid(origin, line, cause) => {
                job.before_invalid(worker);
                let report = &mut worker.report;
                report.messages += &format!("error: {}: {cause}\n", origin.place(line));
                report.raise(Status::BadInput);
                match job.placeholder() {
                    (Format::Json, _) => {
                        Json { verdict: Some("invalid"), message: Some(&cause), ..Json::at(&origin, line) }
                            .write(report);
                    }
                    (_, text) => report.text.extend_from_slice(text.as_bytes()),
                }
            }
        }
    }
}

/// The puzzle at `index` of a batch.
pub fn subject<'a>(origin: &'a Origin, batch: &'a Batch, index: usize) -> Subject<'a> {
    Subject { origin, line: batch.lines[index], givens: batch.givens(index) }
}

/// Whether the solver can take a batch whole: it has several puzzles, with a byte for each cell.
pub fn is_batched(modelled: &Modelled, batch: &Batch) -> bool {
    batch.lines.len() > 1 && batch.givens.len() == batch.lines.len() * modelled.cells.len() && modelled.has_byte_cells()
}
