//! `count --journal`: runs the jobs that a journal lacks, on all threads.

use std::io::{self, IsTerminal};
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use csp_core::{Limit, Statistics};
use indicatif::HumanDuration;

use super::file::Journal;
use super::{Job, Ledger, Outcome, Record, Work};
use crate::args::{Format, RunArgs};
use crate::error::{Error, Status};
use crate::output::tell;
use crate::pipeline::lock;
use crate::progress::Progress;

/// A new journal starts with few jobs, so that a short count pays little for them. Long ones are split as they come.
const JOBS_PER_THREAD: usize = 16;
const MIN_JOBS: usize = 32;

/// A job that runs for longer is split. It doubles with each split, so that a hard proof is not cut up for ever.
const PATIENCE: Duration = Duration::from_secs(4);

/// A job with less of the work is not split on a forecast, which keeps the journal of a very long count small.
const SMALL_SHARE: u64 = Job::WHOLE >> 14;

/// Where standard error is no terminal, progress is a line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(30);

/// Shares of the work that were done in this run, and the time that they took.
#[derive(Clone, Copy, Default)]
struct Pace {
    shares: f64,
    seconds: f64,
}

impl Pace {
    fn forecast(self, shares: f64) -> Option<Duration> {
        Duration::try_from_secs_f64(self.seconds * shares / self.shares).ok()
    }
}

struct State {
    journal: Journal,
    ledger: Ledger,
    /// The next job is last.
    waiting: Vec<Job>,
    running: usize,
    /// For each puzzle: when its first job began, and its pace.
    puzzles: Vec<(Option<Instant>, Pace)>,
    pace: Pace,
    /// Finished jobs and their shares, those of earlier runs included, and the shares of all others.
    finished: u64,
    shares_done: f64,
    shares_left: f64,
    last_line: Instant,
}

struct Runner<'a> {
    work: &'a Work,
    time_limit: Duration,
    threads: usize,
    progress: Progress,
    state: Mutex<State>,
    changed: Condvar,
}

/// Counts the task's puzzles, going on from where the journal at `path` stops.
pub fn count_with_journal(work: &Work, path: &Path, run: &RunArgs, format: Format) -> Result<Status, Error> {
    let (start, threads) = (Instant::now(), run.threads_or_cores());
    let (journal, ledger) = Journal::open(path, &work.task, || work.plan(MIN_JOBS.max(JOBS_PER_THREAD * threads)))?;
    let mut waiting: Vec<Job> = ledger.pending().cloned().collect();
    waiting.reverse();
    let state = State {
        finished: ledger.finished().count() as u64,
        shares_done: ledger.finished().map(|(job, _)| job.share as f64).sum(),
        shares_left: waiting.iter().map(|job| job.share as f64).sum(),
        puzzles: vec![Default::default(); work.puzzles()],
        pace: Pace::default(),
        running: 0,
        last_line: start,
        journal,
        ledger,
        waiting,
    };
    if state.finished > 0 && !state.waiting.is_empty() {
        tell(&format!("{}: going on from {:.0}%\n", path.display(), 100.0 * state.fraction()));
    }
    let (time_limit, progress) = (run.time_limit.unwrap_or(Duration::MAX), Progress::new(Some(1000)));
    let runner = Runner { work, time_limit, threads, progress, state: Mutex::new(state), changed: Condvar::new() };
    runner.show(&mut runner.state());
    let mut statistics = Statistics::default();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| runner.serve())).collect();
        let mut joined = workers.into_iter().map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
        joined.try_for_each(|served| served.map(|own| statistics += own))
    })?;

    let Runner { state, progress, .. } = runner;
    drop(progress);
    let ledger = state.into_inner().unwrap_or_else(PoisonError::into_inner).ledger;
    let limit = if work.cancel.is_cancelled() { Limit::Cancelled } else { Limit::Time };
    let status = ledger.print_counts(work, format, limit)?;
    run.print_statistics(work.puzzles() as u64, &statistics, start);
    Ok(status)
}

impl State {
    fn fraction(&self) -> f64 {
        self.shares_done / (self.shares_done + self.shares_left)
    }

    fn record(&mut self, job: &Job, outcome: Outcome, time: Duration) -> Result<(), Error> {
        let share = job.share as f64;
        self.shares_left -= share;
        if let Outcome::Split(jobs) = &outcome {
            self.shares_left += jobs.iter().map(|job| job.share as f64).sum::<f64>();
            self.waiting.extend(jobs.iter().rev().cloned());
        } else {
            (self.finished, self.shares_done) = (self.finished + 1, self.shares_done + share);
            for pace in [&mut self.pace, &mut self.puzzles[job.puzzle].1] {
                *pace = Pace { shares: pace.shares + share, seconds: pace.seconds + time.as_secs_f64() };
            }
        }
        let record = Record::new(job, self.ledger.digest, time, outcome);
        self.journal.append(&record)?;
        self.ledger.add(record).map_err(Error::Usage)
    }
}

/// A thread's hold on a job. If the job ends in an error or a panic, all threads stop.
struct Turn<'a> {
    runner: &'a Runner<'a>,
    has_failed: bool,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if self.has_failed {
            self.runner.work.cancel.cancel();
        }
        self.runner.state().running -= 1;
        self.runner.changed.notify_all();
    }
}

impl Runner<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// The next job, with its puzzle's pace and the time left for that. It waits while a running job may yet be split.
    fn take(&self) -> Option<(Job, Pace, Duration)> {
        let waited = self.changed.wait_while(self.state(), |state| state.waiting.is_empty() && state.running > 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let job = state.waiting.pop().filter(|_| !self.work.cancel.is_cancelled())?;
        state.running += 1;
        let (spent, pace) = state
            .puzzles
            .get_mut(job.puzzle)
            .map_or_else(Default::default, |(start, pace)| (start.get_or_insert_with(Instant::now).elapsed(), *pace));
        Some((job, pace, self.time_limit.saturating_sub(spent)))
    }

    fn serve(&self) -> Result<Statistics, Error> {
        let mut statistics = Statistics::default();
        while let Some((job, pace, time_left)) = self.take() {
            let (mut turn, start) = (Turn { runner: self, has_failed: true }, Instant::now());
            let looks_long = job.share > SMALL_SHARE && pace.forecast(job.share as f64) > Some(PATIENCE / 2);
            let patience = PATIENCE * (1 << Job::depth(&job.id).min(20));
            let outcome = if time_left.is_zero() {
                None
            } else if looks_long && let Some(split) = self.work.split(&job)? {
                Some(split)
            } else {
                self.work.settle(&job, (patience, time_left), &mut statistics)?
            };
            if let Some(outcome) = outcome {
                let mut state = self.state();
                state.record(&job, outcome, start.elapsed())?;
                self.show(&mut state);
            }
            turn.has_failed = false;
        }
        Ok(statistics)
    }

    fn show(&self, state: &mut State) {
        let left = state.pace.forecast(state.shares_left / self.threads as f64);
        let what = left.map_or("jobs done".into(), |left| format!("about {} left; jobs done", HumanDuration(left)));
        self.progress.set((1000.0 * state.fraction()) as u64, state.finished, &what);
        if state.last_line.elapsed() >= LINE_INTERVAL && !io::stderr().is_terminal() {
            tell(&format!("{:.1}%, {what}: {}\n", 100.0 * state.fraction(), state.finished));
            state.last_line = Instant::now();
        }
    }
}
