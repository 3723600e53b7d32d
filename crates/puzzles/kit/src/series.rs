//! A series of questions that may each be as hard as solving the puzzle, under one allowance of work.
//!
//! Threads work ahead on later questions. Replies are taken in order, and judged by the limit that each would have had
//! in its turn, so they are the same on any number of threads.

use std::collections::BTreeMap;
use std::iter::{repeat_n, repeat_with};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, Scope};
use std::time::Duration;

use csp_core::prelude::*;
use csp_core::{CancelToken, Statistics};

use crate::{Budget, Stopped};

/// Each question gets this much [work](Statistics::work) for each unit of the model's size: some hundreds of nodes.
const WORK_PER_SIZE: u64 = 128;
/// Beyond that, all questions share some 20 s of work, of which the hardest killer Sudokus need about half. One question
/// gets at most a quarter.
const SPARE_WORK: u64 = 600_000_000;
const MOST_WORK: u64 = SPARE_WORK / 4;
/// No question gets more than this many even shares. If it needs them, the series would hardly come to its end.
const MOST_SHARES: u64 = 8;
/// Each question that fails divides the most that a later one gets by this.
const LOSS_OF_HOPE: u64 = 4;
/// Threads join after this much work, some 10 ms.
const WORK_ALONE: u64 = 300_000;
/// Each thread compiles the model, so there is only one more for each time that its size goes into this.
const SIZE_ON_THREADS: u64 = 1_000_000;
/// How often the budget is looked at while helpers work.
const POLL: Duration = Duration::from_millis(10);

type Attempt<R> = (Result<R, ModelError>, Statistics);

/// Puts questions to new solvers, which pick their own search and take assumptions as facts. On a hard question that
/// is many times faster than a solver that keeps what it learns.
pub(crate) struct Series<'a> {
    model: &'a Model,
    budget: &'a Budget,
    threads: usize,
    /// The work that every question gets, and the most that it gets from the spare.
    each: u64,
    most: u64,
    spare: u64,
    spent: u64,
}

impl<'a> Series<'a> {
    /// A series of up to so many `questions`, on a model whose `size` is its number of rules and candidates.
    pub fn new(model: &'a Model, size: u64, questions: usize, budget: &'a Budget) -> Self {
        let threads = budget.thread_count().min(1 + (SIZE_ON_THREADS / size.max(1)) as usize);
        let most = MOST_WORK.min(MOST_SHARES * SPARE_WORK / questions.max(1) as u64);
        Self { model, budget, threads, each: WORK_PER_SIZE * size, most, spare: SPARE_WORK, spent: 0 }
    }

    /// Passes the reply to each question to `take`, until that breaks. It is `None` if the work ran out.
    pub fn ask<Q: Sync, R: Send>(
        &mut self,
        questions: &[Q],
        put: impl Fn(&Q, &mut Solver) -> Result<R, ModelError> + Sync,
        mut take: impl FnMut(&Q, Option<R>) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let (model, budget, deadline) = (self.model, self.budget, self.budget.deadline());
        let limit = AtomicU64::new(self.limit());
        let attempt = |index: usize, cancel: &CancelToken| {
            let solver = model.solver().work_limit(limit.load(Relaxed)).cancel_on(cancel.clone());
            let mut solver = deadline.applied_to(solver);
            (put(&questions[index], &mut solver), solver.statistics())
        };
        thread::scope(|scope| {
            let mut helpers = None;
            for (index, question) in questions.iter().enumerate() {
                if helpers.is_none() && self.threads > 1 && self.spent >= WORK_ALONE {
                    helpers = Some(Helpers::hire(scope, self.threads, index..questions.len(), &attempt));
                }
                let helped = helpers.as_mut().and_then(|helpers| helpers.wait_for(index, budget));
                let (reply, statistics) = helped.unwrap_or_else(|| attempt(index, budget.cancel_token()));
                budget.record(statistics)?;
                let reply = Some(reply?).filter(|_| self.charge(statistics.work()));
                limit.store(self.limit(), Relaxed);
                if take(question, reply).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// It never grows, so a question that is put early has no less than it is due.
    fn limit(&self) -> u64 {
        self.each + self.most.min(self.spare)
    }

    /// Returns whether the work was within the limit.
    fn charge(&mut self, work: u64) -> bool {
        let (is_within, work) = (work < self.limit(), work.min(self.limit()));
        self.spent += work;
        self.spare -= work.saturating_sub(self.each);
        self.most /= if is_within { 1 } else { LOSS_OF_HOPE };
        is_within
    }
}

/// Threads that work through the questions, until this is dropped.
struct Helpers<R> {
    attempts: Receiver<(usize, Attempt<R>)>,
    early: BTreeMap<usize, Attempt<R>>,
    is_over: CancelToken,
}

impl<R: Send> Helpers<R> {
    /// Starts up to so many threads, as far as the system has them to give.
    fn hire<'scope>(
        scope: &'scope Scope<'scope, '_>,
        threads: usize,
        indices: Range<usize>,
        attempt: &'scope (impl Fn(usize, &CancelToken) -> Attempt<R> + Sync),
    ) -> Self
    where
        R: 'scope,
    {
        let (sender, attempts) = mpsc::channel();
        let (next, is_over) = (Arc::new(AtomicUsize::new(indices.start)), CancelToken::new());
        for (sender, next, is_over) in repeat_n((sender, next, is_over.clone()), threads.min(indices.len())) {
            let work = move || {
                repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&index| index < indices.end && !is_over.is_cancelled())
                    .try_for_each(|index| sender.send((index, attempt(index, &is_over))).ok())
            };
            drop(thread::Builder::new().spawn_scoped(scope, work));
        }
        Self { attempts, early: BTreeMap::new(), is_over }
    }

    /// `None` if no thread is left.
    fn wait_for(&mut self, index: usize, budget: &Budget) -> Option<Attempt<R>> {
        while !self.early.contains_key(&index) {
            match self.attempts.recv_timeout(POLL) {
                Ok(attempt) => self.early.extend([attempt]),
                Err(RecvTimeoutError::Timeout) if budget.check().is_err() => self.is_over.cancel(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.early.remove(&index)
    }
}

impl<R> Drop for Helpers<R> {
    fn drop(&mut self) {
        self.is_over.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether so many pigeons fit into one hole fewer. The proof that they do not grows steeply with their number.
    fn replies(pigeons: &[usize], threads: usize, most: u64, spare: u64) -> Vec<Option<Outcome>> {
        let mut model = Model::new();
        let perches = model.bool_grid(16, 15);
        let are_out = model.bool_vars(16);
        model.post(all(perches.rows().zip(&are_out).map(|(holes, &is_out)| any(holes) | is_out)));
        model.post(all(perches.columns().map(at_most_one)));
        let put = |&pigeons: &usize, solver: &mut Solver| {
            let closed = perches.columns().skip(pigeons - 1).flatten().map(|perch| !perch);
            solver.assume(are_out[..pigeons].iter().map(|&is_out| !is_out).chain(closed)).first()
        };
        let (budget, mut replies) = (Budget::default().threads(threads), Vec::new());
        let mut series = Series { most, spare, spent: WORK_ALONE, ..Series::new(&model, 100, pigeons.len(), &budget) };
        let take = |_: &usize, reply| {
            replies.push(reply);
            ControlFlow::Continue(())
        };
        series.ask(pigeons, put, take).unwrap();
        replies
    }

    #[test]
    fn a_hopeless_question_leaves_later_ones_their_least() {
        for threads in [1, 3] {
            let expected = [Some(Outcome::None), None, None, Some(Outcome::None)];
            assert_eq!(replies(&[6, 16, 15, 2], threads, 1_000_000, 1_000_000), expected);
        }
    }

    #[test]
    fn a_question_that_is_put_early_gets_no_more_than_its_due() {
        let pigeons = [16, 6, 7, 15, 6, 7, 6, 5, 4];
        for most in [30_000, 300_000, 1_000_000] {
            let alone = replies(&pigeons, 1, most, 2 * most);
            assert!(alone.contains(&None) && alone.contains(&Some(Outcome::None)));
            assert_eq!(replies(&pigeons, 9, most, 2 * most), alone);
        }
    }
}
