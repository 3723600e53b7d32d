//! Makes, splits and runs the jobs of a task.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use csp_core::{BATCH_SIZE, CancelToken, Limit, Part, Solver, Statistics, Strategy};
use csp_kit::{Instance, Modelled, Options};
use csp_lab::{Comparison, Problem};

use super::conditions::Notation;
use super::format::{FORMAT, VERSION};
use super::{Job, MAX_JOBS, Outcome, Plan, Question, Task};
use crate::answers::{Answer, Style, Subject, Writer};
use crate::args::Format;
use crate::command::Context;
use crate::comparison::Grid;
use crate::error::{Error, Status};
use crate::inputs::{Entry, Inputs, Origin};
use crate::output::{Report, tell};

/// How many jobs take the place of one that runs too long.
const PIECES: usize = 16;

struct Puzzle {
    origin: Arc<Origin>,
    line: u64,
    instance: Instance,
}

impl Puzzle {
    fn subject(&self) -> Subject<'_> {
        Subject { origin: &self.origin, line: self.line, givens: &self.instance.givens }
    }
}

/// A task with its puzzles read.
pub struct Work {
    pub task: Task,
    puzzles: Vec<Puzzle>,
    strategy: Strategy,
    seed: u64,
    pub cancel: CancelToken,
}

impl Work {
    /// Refuses a task with an unreadable puzzle.
    pub fn new(context: &Context, task: Task) -> Result<Self, Error> {
        let kind = context.kinds.iter().find(|kind| kind.name == task.kind);
        let kind = kind.ok_or_else(|| Error::Usage(format!("this program has no kind called {:?}", task.kind)))?;
        let mut options = task.options.iter().fold(Options::default(), |all, (name, value)| all.with(name, value));
        let (strategy, seed);
        (strategy, seed, options.exhaustive) = match &task.question {
            Question::Count(search) | Question::List(search) => {
                (search.strategy.complete_strategy("be split into jobs")?, search.seed, true)
            }
            Question::Compare(grid) => (Strategy::default(), 0, grid.question == Some(csp_lab::Question::Count)),
        };
        let mut puzzles = Vec::new();
        // Ctrl-C must not shorten the list, since jobs go by position in it.
        for entry in Inputs::new(kind, options, &[], BATCH_SIZE, &CancelToken::new())?.with_texts(&task.inputs) {
            match entry {
                Entry::Batch(origin, batch) => {
                    let puzzle = |(instance, &line)| Puzzle { origin: origin.clone(), line, instance };
                    puzzles.extend(batch.instances().zip(&batch.lines).map(puzzle));
                }
                Entry::Invalid(origin, line, cause) => {
                    return Err(Error::Usage(format!("{}: {cause}", origin.place(line))));
                }
                Entry::Notice(message, Status::Solved) => tell(&message),
                Entry::Notice(message, _) => {
                    return Err(Error::Usage(message.trim_start_matches("error: ").trim_end().into()));
                }
            }
            if puzzles.len() > MAX_JOBS as usize {
                return Err(Error::Usage(format!("a plan or a journal holds at most {MAX_JOBS} puzzles")));
            }
        }
        if matches!(task.question, Question::List(_)) && puzzles.len() > 1 {
            return Err(Error::Usage("an enumeration is split one puzzle at a time".into()));
        }
        Ok(Self { task, puzzles, strategy, seed, cancel: context.cancel.clone() })
    }

    pub fn puzzles(&self) -> usize {
        self.puzzles.len()
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        self.puzzles.iter().map(Puzzle::subject)
    }

    fn solver<'m>(&self, modelled: &'m Modelled, puzzle: &Puzzle) -> Solver<'m> {
        let solver = modelled.solver(&puzzle.instance.givens).strategy(self.strategy.clone());
        solver.seed(self.seed).cancel_on(self.cancel.clone())
    }

    pub fn comparison(&self, grid: &Grid) -> Result<Comparison, Error> {
        let problem = |puzzle: &Puzzle| Problem::puzzle(puzzle.origin.place(puzzle.line), puzzle.instance.clone());
        let problems = self.puzzles.iter().map(problem);
        let asked = problems.map(|problem| grid.question.into_iter().fold(problem, Problem::question));
        grid.comparison(asked.collect(), &self.cancel)
    }

    /// A plan of about `wanted` jobs. Each puzzle of a count has at least one.
    pub fn plan(&self, wanted: usize) -> Result<Plan, Error> {
        let mut jobs = Vec::new();
        if let Question::Compare(grid) = &self.task.question {
            let comparison = self.comparison(grid)?;
            comparison.validate()?;
            jobs = jobs_of_runs(0..comparison.jobs().count(), Job::WHOLE, wanted);
        } else {
            let wanted = (wanted / self.puzzles.len().max(1)).max(1);
            for (position, puzzle) in self.puzzles.iter().enumerate() {
                let modelled = puzzle.instance.modelled();
                let solver = self.solver(&modelled, puzzle);
                let parts = match self.task.question {
                    _ if wanted == 1 => vec![Part::WHOLE],
                    Question::Count(_) => solver.split_count(wanted)?,
                    _ => solver.split(&Part::WHOLE, wanted)?,
                };
                jobs.extend(jobs_of_parts(&modelled, position, &parts));
            }
        }
        let jobs = numbered(jobs, "");
        Ok(Plan { format: FORMAT.into(), version: VERSION, task: self.task.clone(), size: jobs.len(), jobs })
    }

    /// The jobs that can take this one's place, or `None` if it cannot be cut.
    pub fn split(&self, job: &Job) -> Result<Option<Outcome>, Error> {
        let jobs = if let Question::Compare(_) = self.task.question {
            jobs_of_runs(job.runs.clone(), job.share, PIECES)
        } else {
            let (puzzle, modelled, part) = self.pose(job)?;
            jobs_of_parts(&modelled, job.puzzle, &self.solver(&modelled, puzzle).split(&part, PIECES)?)
        };
        Ok((jobs.len() > 1).then(|| Outcome::Split(numbered(jobs, &format!("{}.", job.id)))))
    }

    fn pose(&self, job: &Job) -> Result<(&Puzzle, Modelled, Part), Error> {
        let puzzle = self.puzzles.get(job.puzzle).ok_or_else(|| damaged(job))?;
        let modelled = puzzle.instance.modelled();
        let notation = Notation::new(&modelled);
        let (conditions, orbit) =
            notation.read(&job.conditions).zip(notation.read(&job.orbit)).ok_or_else(|| damaged(job))?;
        Ok((puzzle, modelled, Part { conditions, orbit, share: job.share as f64 / Job::WHOLE as f64 }))
    }

    /// Runs a job on this thread, and splits it if it outlasts its `patience`. `None` if it is cancelled, or
    /// outlasts its `time_limit`.
    pub fn settle(
        &self,
        job: &Job,
        (patience, time_limit): (Duration, Duration),
        statistics: &mut Statistics,
    ) -> Result<Option<Outcome>, Error> {
        let start = Instant::now();
        match self.run(job, patience.min(time_limit), statistics)? {
            Err(Limit::Time) if patience < time_limit => match self.split(job)? {
                None => Ok(self.run(job, time_limit.saturating_sub(start.elapsed()), statistics)?.ok()),
                split => Ok(split),
            },
            outcome => Ok(outcome.ok()),
        }
    }

    fn run(&self, job: &Job, time: Duration, statistics: &mut Statistics) -> Result<Result<Outcome, Limit>, Error> {
        if let Question::Compare(grid) = &self.task.question {
            return self.compare(grid, job, time);
        }
        let (puzzle, modelled, part) = self.pose(job)?;
        let mut solver = self.solver(&modelled, puzzle).time_limit(time);
        let outcome = if let Question::Count(_) = self.task.question {
            solver.count_part(&part)?.map(|subtotal| Outcome::Count(subtotal.0))
        } else {
            let writer = Writer::new(Style { format: Format::Line, colour: false, is_list: false }, &modelled);
            let assumptions = modelled.assumptions(&puzzle.instance.givens).into_iter().chain(part.conditions);
            let (mut solutions, mut report) = (solver.assume(assumptions).solutions()?, Report::default());
            for solution in &mut solutions {
                let answer = Answer { finding: None, values: Some(modelled.answer(&solution)), objective: None };
                writer.write(puzzle.subject(), &answer, &mut report);
            }
            let answers = String::from_utf8(report.text).expect("an answer is written in digits");
            solutions.stopped().map_or(Ok(Outcome::Answers(answers)), Err)
        };
        *statistics += solver.statistics();
        Ok(outcome)
    }

    /// The time is looked at only between runs, since each is a measurement.
    fn compare(&self, grid: &Grid, job: &Job, time: Duration) -> Result<Result<Outcome, Limit>, Error> {
        let (comparison, start, is_late) = (self.comparison(grid)?, Instant::now(), AtomicBool::new(false));
        let results = comparison.run_jobs(runs_of(&comparison, job), |done, all| {
            if done < all && start.elapsed() >= time {
                is_late.store(true, Ordering::Relaxed);
                self.cancel.cancel();
            }
        })?;
        Ok(if results.runs().len() == job.runs.len() {
            Ok(Outcome::Runs(results.runs().to_vec()))
        } else if is_late.into_inner() {
            Err(Limit::Time)
        } else if self.cancel.is_cancelled() {
            Err(Limit::Cancelled)
        } else {
            return Err(damaged(job));
        })
    }
}

pub(super) fn damaged(job: &Job) -> Error {
    Error::Usage(format!("job {} is damaged: it does not fit its task", job.id))
}

fn runs_of(comparison: &Comparison, job: &Job) -> impl Iterator<Item = csp_lab::Job> {
    comparison.jobs().skip(job.runs.start).take(job.runs.len())
}

fn numbered(jobs: Vec<Job>, prefix: &str) -> Vec<Job> {
    jobs.into_iter().enumerate().map(|(number, job)| Job { id: format!("{prefix}{number}"), ..job }).collect()
}

fn jobs_of_parts(modelled: &Modelled, puzzle: usize, parts: &[Part]) -> Vec<Job> {
    let notation = Notation::new(modelled);
    let job = |part: &Part| Job {
        share: ((part.share * Job::WHOLE as f64) as u64).max(1),
        puzzle,
        conditions: notation.write(&part.conditions),
        orbit: notation.write(&part.orbit),
        ..Job::default()
    };
    parts.iter().map(job).collect()
}

fn jobs_of_runs(runs: Range<usize>, share: u64, wanted: usize) -> Vec<Job> {
    let pieces = wanted.min(runs.len());
    let bound = |piece: usize| runs.start + (runs.len() as u128 * piece as u128 / pieces as u128) as usize;
    let job = |piece| Job { share: share / pieces as u64, runs: bound(piece)..bound(piece + 1), ..Job::default() };
    (0..pieces).map(job).collect()
}
