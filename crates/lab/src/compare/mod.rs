//! Runs problems × strategies × seeds, checks that the answers agree, and ranks the strategies.

mod contender;
mod journal;
mod measure;
mod ranking;
mod report;
mod results;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use csp_core::ModelError;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::contender::Contender;
use self::journal::Journal;
use self::measure::{Bench, Built};
pub use self::measure::{Cutoff, Run};
pub use self::ranking::{Metric, Ranking, Ratio, Standing};
pub use self::results::Results;
use crate::{Limits, Problem};

/// The most runs in one comparison. Each takes about 400 bytes of memory.
const MAX_RUNS: u128 = 10_000_000;

/// Why a comparison stopped. The runs made before it are in the CSV file, if there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// Two runs on one problem cannot both be right.
    #[error("strategies DISAGREE on {problem}: {first}, but {second}")]
    Disagreement {
        /// The problem's name.
        problem: String,
        /// Who found what.
        first: String,
        /// Who found otherwise.
        second: String,
    },
    /// A run gave a solution that breaks a rule.
    #[error("{contender} gave a WRONG solution of {problem}, with seed {seed}")]
    WrongSolution {
        /// The problem's name.
        problem: String,
        /// The strategy's name.
        contender: String,
        /// The seed.
        seed: u64,
    },
    /// A model or a strategy is faulty, or they do not go together.
    #[error("{contender} on {problem}: {cause}")]
    Model {
        /// The problem's name.
        problem: String,
        /// The strategy's name.
        contender: String,
        /// What is wrong.
        cause: ModelError,
    },
    /// The grid is empty or too large.
    #[error("a comparison has from 1 to {MAX_RUNS} runs, and this one would have {0}")]
    Size(u128),
    /// The CSV file holds something else than runs of this comparison. It is left as it was.
    #[error("{}:{line}: {cause}; the file is left as it was, so name another to start afresh", path.display())]
    Foreign {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The CSV file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// One run to make. Jobs are independent, so they can run in any order and in any process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Job {
    /// The problem's position in the comparison.
    pub problem: usize,
    /// The seed.
    pub seed: u64,
    /// The contender's position in the comparison.
    pub contender: usize,
}

/// Problems × strategies × seeds. See the [crate's example](crate).
#[derive(Clone)]
#[must_use]
pub struct Comparison {
    problems: Vec<Problem>,
    contenders: Vec<Contender>,
    /// How often each name has been used, by problems (false) and contenders (true).
    names: FxHashMap<(bool, String), u32>,
    seeds: Range<u64>,
    limits: Limits,
    threads: usize,
    csv: Option<PathBuf>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self::new()
    }
}

impl Comparison {
    /// No problems and no strategies yet; seed 0, one thread and no limits.
    pub fn new() -> Self {
        let (problems, contenders, names, limits) = Default::default();
        Self { problems, contenders, names, seeds: 0..1, limits, threads: 1, csv: None }
    }

    /// Adds a problem. A name that is taken gets a number.
    pub fn problem(mut self, mut problem: Problem) -> Self {
        problem.name += &self.suffix(false, &problem.name);
        self.problems.push(problem);
        self
    }

    /// Adds problems.
    pub fn problems(self, problems: impl IntoIterator<Item = Problem>) -> Self {
        problems.into_iter().fold(self, Self::problem)
    }

    /// Adds a strategy. A name that is taken gets a number.
    pub fn contender(mut self, mut contender: Contender) -> Self {
        contender.name += &self.suffix(true, &contender.name);
        let parts = contender.parts.join("\n") + "\n";
        contender.parts[0] += &self.suffix(true, &parts);
        self.contenders.push(contender);
        self
    }

    /// Adds strategies.
    pub fn contenders(self, contenders: impl IntoIterator<Item = Contender>) -> Self {
        contenders.into_iter().fold(self, Self::contender)
    }

    fn suffix(&mut self, is_contender: bool, name: &str) -> String {
        let uses = self.names.entry((is_contender, name.to_owned())).or_default();
        *uses += 1;
        if *uses == 1 { String::new() } else { format!(" ({uses})") }
    }

    /// Runs each strategy on each problem once for each seed.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Sets what cuts each run short. Cancelling ends the comparison, with the runs made so far.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes this many runs at a time. Each search has one thread.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Appends each run to this file as it ends. Runs that it already holds are not made again.
    pub fn csv(self, path: impl Into<PathBuf>) -> Self {
        Self { csv: Some(path.into()), ..self }
    }

    /// Every run of the grid. The strategies take turns, and turns at going first, so that cold caches and a drift in
    /// the machine's speed fall on all alike.
    pub fn jobs(&self) -> impl Iterator<Item = Job> + use<> {
        let (seeds, contenders) = (self.seeds.clone(), self.contenders.len());
        (0..self.problems.len()).flat_map(move |problem| {
            seeds.clone().zip(problem..).flat_map(move |(seed, first)| {
                (first..first + contenders).map(move |turn| Job { problem, seed, contender: turn % contenders })
            })
        })
    }

    fn size(&self) -> u128 {
        let seeds = self.seeds.end.saturating_sub(self.seeds.start);
        (self.problems.len() as u128 * self.contenders.len() as u128).saturating_mul(seeds.into())
    }

    /// Makes every run.
    pub fn run(&self) -> Result<Results, CompareError> {
        self.run_jobs(self.jobs(), |_, _| {})
    }

    /// Makes some of the [`jobs`](Self::jobs). After each, `progress` hears how many are done, and of how many.
    pub fn run_jobs(
        &self,
        jobs: impl IntoIterator<Item = Job>,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Results, CompareError> {
        self.validate()?;
        let (journal, earlier) = self.csv.as_deref().map(|path| Journal::open(path, self)).transpose()?.unzip();
        let mut results = self.results(earlier.into_iter().flatten())?;
        results.resumed = results.runs.len();
        let done: FxHashSet<Job> = results.runs.iter().map(|run| run.job).collect();
        let queue = Queue { jobs: jobs.into_iter().filter(|job| !done.contains(job)).collect(), next: 0.into() };
        let record = Mutex::new((journal, &mut results));
        let work = || {
            let (_closer, mut next) = (Closer(&queue), queue.take());
            while let Some(first) = next {
                let built = Built::new(&self.problems[first.problem]);
                let mut bench = Bench::new(self, &built);
                while let Some(job) = next.filter(|job| built.serves(&self.problems[job.problem])) {
                    let Some(run) = bench.measure(job)? else { return Ok(()) };
                    let (journal, results) = &mut *record.lock().unwrap_or_else(PoisonError::into_inner);
                    journal.iter_mut().try_for_each(|journal| journal.append(&run))?;
                    results.add(run)?;
                    progress(results.runs.len(), done.len() + queue.jobs.len());
                    next = queue.take();
                }
            }
            Ok(())
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..self.threads.min(queue.jobs.len())).map(|_| scope.spawn(work)).collect();
            let own: Result<(), CompareError> = work();
            let join = |other: thread::ScopedJoinHandle<_>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(join).fold(own, Result::and)
        })?;
        results.runs.sort_unstable_by_key(|run| run.job);
        Ok(results)
    }

    /// Gathers runs of this comparison, wherever they were made, and checks that they agree.
    pub fn results(&self, runs: impl IntoIterator<Item = Run>) -> Result<Results, CompareError> {
        let mut results = Results::new(self);
        runs.into_iter().try_for_each(|run| results.add(run))?;
        results.runs.sort_unstable_by_key(|run| run.job);
        Ok(results)
    }

    /// As [`results`](Self::results), and appends to the [CSV file](Self::csv) the runs that it lacks.
    pub fn merge(&self, runs: impl IntoIterator<Item = Run>) -> Result<Results, CompareError> {
        let results = self.results(runs)?;
        if let Some((mut journal, earlier)) = self.csv.as_deref().map(|path| Journal::open(path, self)).transpose()? {
            let held: FxHashSet<Job> = earlier.iter().map(|run| run.job).collect();
            results.runs.iter().filter(|run| !held.contains(&run.job)).try_for_each(|run| journal.append(run))?;
        }
        Ok(results)
    }

    /// Finds a grid of a wrong size, or a strategy that the solver refuses, before any time is spent on runs.
    pub fn validate(&self) -> Result<(), CompareError> {
        if !(1..=MAX_RUNS).contains(&self.size()) {
            return Err(CompareError::Size(self.size()));
        }
        let posed = self.problems[0].pose();
        self.contenders.iter().enumerate().try_for_each(|(position, contender)| {
            let outcome = posed.solver(&contender.strategy, 0, &self.limits).validate();
            outcome.map_err(|cause| self.model_error(Job { contender: position, ..Job::default() }, cause))
        })
    }

    fn model_error(&self, job: Job, cause: ModelError) -> CompareError {
        let (problem, contender) = (&self.problems[job.problem].name, &self.contenders[job.contender].name);
        CompareError::Model { problem: problem.clone(), contender: contender.clone(), cause }
    }
}

struct Queue {
    jobs: Vec<Job>,
    next: AtomicUsize,
}

impl Queue {
    fn take(&self) -> Option<Job> {
        self.jobs.get(self.next.fetch_add(1, Ordering::Relaxed)).copied()
    }
}

/// Empties the queue when a worker leaves, so that an error or a panic in one stops them all.
struct Closer<'a>(&'a Queue);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.next.store(self.0.jobs.len(), Ordering::Relaxed);
    }
}
