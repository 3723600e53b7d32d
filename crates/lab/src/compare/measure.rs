//! Makes one run, and times it.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use csp_core::{Limit, Solver, Statistics};
use csp_kit::Modelled;
use serde::{Deserialize, Serialize};

use super::{CompareError, Comparison, Job};
use crate::fingerprint::Fingerprint;
use crate::{Answer, Problem, Question, Status};

/// A search shorter than this is at the mercy of cold caches and interrupts, so it is repeated until it adds up to it.
const SHORT: Duration = Duration::from_millis(2);
/// Enough for a steady median, and few enough for 100,000 tiny runs.
const MAX_REPEATS: usize = 5;

/// The limit that cut a run short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cutoff {
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// Local search gave up.
    Stalled,
}

/// One strategy on one problem with one seed. But for `job`, the fields are the columns of the CSV file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Its place in the comparison.
    #[serde(skip)]
    pub job: Job,
    /// The problem's name.
    pub instance: String,
    /// The variable order, or the name of a strategy that is not from the catalogue.
    pub var: String,
    /// The value order.
    pub val: String,
    /// The level of propagation.
    pub propagation: String,
    /// The restart policy.
    pub restart: String,
    /// The seed.
    pub seed: u64,
    /// How the search ended.
    pub status: Status,
    /// Branches taken.
    pub nodes: u64,
    /// Dead ends met.
    pub failures: u64,
    /// CPU time of the search alone: the median, if it was repeated.
    pub seconds: f64,
    /// CPU time to build and compile the model.
    pub build_seconds: f64,
    /// How often the search was timed.
    pub repeats: usize,
    /// What cut it short.
    pub limit: Option<Cutoff>,
    /// What was asked.
    pub question: Question,
    /// See [`Answer::value`].
    pub answer: Option<i128>,
    /// See [`Answer::bound`].
    pub bound: Option<i64>,
    /// See [`Problem::size`](crate::Problem::size).
    pub size: u64,
    /// The time limit in force, in seconds.
    pub time_limit: Option<f64>,
    /// The node limit in force.
    pub node_limit: Option<u64>,
    /// A checksum of the problem, by which resuming notices that it has changed.
    pub model: String,
}

impl Run {
    /// What the search found out.
    pub fn found(&self) -> Answer {
        Answer { status: self.status, value: self.answer, bound: self.bound }
    }

    /// Its nodes and failures, to add to other totals.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        (statistics.nodes, statistics.failures) = (self.nodes, self.failures);
        statistics
    }

    /// Whether the search ran to its end.
    pub fn is_finished(&self) -> bool {
        self.status != Status::Unknown
    }
}

/// The model of a puzzle, for all the problems in a row that differ only in their givens.
pub(super) struct Built {
    modelled: Arc<Modelled>,
    time: Duration,
    fingerprint: Fingerprint,
}

impl Built {
    pub fn new(problem: &Problem) -> Self {
        let (modelled, time) = timed(|| problem.instance.modelled());
        Self { fingerprint: Fingerprint::of(&modelled.model), modelled: Arc::new(modelled), time }
    }

    pub fn serves(&self, problem: &Problem) -> bool {
        Arc::ptr_eq(&self.modelled.puzzle, &problem.instance.puzzle)
    }
}

/// One thread's workplace for one model.
pub(super) struct Bench<'c> {
    comparison: &'c Comparison,
    built: &'c Built,
    /// By contender: a solver that has never searched, and the time that it took to compile.
    compiled: Vec<Option<(Solver<'c>, Duration)>>,
}

impl<'c> Bench<'c> {
    pub fn new(comparison: &'c Comparison, built: &'c Built) -> Self {
        Self { comparison, built, compiled: vec![None; comparison.contenders.len()] }
    }

    /// Returns `None` if the comparison was cancelled.
    pub fn measure(&mut self, job: Job) -> Result<Option<Run>, CompareError> {
        let Comparison { problems, contenders, limits, .. } = self.comparison;
        let (problem, contender) = (&problems[job.problem], &contenders[job.contender]);
        let blame = |cause| self.comparison.model_error(job, cause);
        let posed = problem.pose_on(self.built.modelled.clone());
        let (fresh, compiling) = match self.compiled[job.contender].take() {
            Some(compiled) => compiled,
            None => {
                let mut fresh = limits.solver(&self.built.modelled.model, &contender.strategy);
                let (outcome, time) = timed(|| fresh.compile());
                outcome.map(|()| (fresh, time)).map_err(blame)?
            }
        };

        let search = || {
            let mut solver = fresh.clone().seed(job.seed);
            solver.assume(&posed.assumptions);
            let (reply, time) = timed(|| posed.ask(&mut solver));
            reply.map(|reply| (reply, solver.statistics(), time)).map_err(blame)
        };
        let (reply, statistics, time) = search()?;
        let mut times = vec![time];
        while reply.limit != Some(Limit::Time) && times.len() < MAX_REPEATS && times.iter().sum::<Duration>() < SHORT {
            let (again, _, time) = search()?;
            if again.limit != reply.limit {
                break;
            }
            times.push(time);
        }
        times.sort_unstable();
        // A large model compiled for every contender at once could fill the memory.
        self.compiled[job.contender] = (compiling < SHORT).then_some((fresh, compiling));

        if !reply.solutions.iter().all(|solution| posed.accepts(solution)) {
            let (problem, contender) = (problem.name.clone(), contender.name.clone());
            return Err(CompareError::WrongSolution { problem, contender, seed: job.seed });
        }
        let limit = match reply.limit {
            None => None,
            Some(Limit::Time) => Some(Cutoff::Time),
            Some(Limit::Nodes) => Some(Cutoff::Nodes),
            Some(Limit::Stalled) => Some(Cutoff::Stalled),
            Some(_) => return Ok(None),
        };
        let (answer, [var, val, propagation, restart]) = (posed.answer(&reply), contender.parts.clone());
        Ok(Some(Run {
            job,
            instance: problem.name.clone(),
            var,
            val,
            propagation,
            restart,
            seed: job.seed,
            status: answer.status,
            nodes: statistics.nodes,
            failures: statistics.failures,
            seconds: seconds(times[(times.len() - 1) / 2]),
            build_seconds: seconds(self.built.time + compiling),
            repeats: times.len(),
            limit,
            question: posed.question,
            answer: answer.value,
            bound: answer.bound,
            size: posed.size,
            time_limit: limits.time.map(seconds),
            node_limit: limits.nodes,
            model: self.built.fingerprint.under(&posed.assumptions),
        }))
    }
}

/// One division gives a number that prints with nine decimals at most, which `as_secs_f64` does not.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ThreadTime::now();
    (work(), start.elapsed())
}
