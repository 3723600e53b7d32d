//! One time limit over the many small searches that explaining and generating are made of.

use std::cell::Cell;
use std::time::{Duration, Instant};

use csp_core::prelude::*;
use csp_core::{CancelToken, Domains, Statistics};

/// What may cut a job short, and the work that the job has done. The default has no limit.
#[derive(Debug, Default)]
pub struct Budget {
    deadline: Deadline,
    cancel: CancelToken,
    threads: usize,
    statistics: Cell<Statistics>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    /// The solver, with the time that is left for its next call.
    pub fn applied_to(self, solver: Solver) -> Solver {
        match self.0 {
            Some(deadline) => solver.time_limit(deadline.saturating_duration_since(Instant::now())),
            None => solver,
        }
    }
}

/// Why a job has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    /// The budget ran out.
    #[error("cut short by {0}")]
    CutShort(Limit),
    /// The puzzle's model is faulty.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// What was asked for cannot be done; the text says why.
    #[error("{0}")]
    Refused(String),
}

impl Budget {
    /// A budget whose clock starts now.
    pub fn new(time_limit: Option<Duration>, cancel: &CancelToken) -> Self {
        let deadline = Deadline(time_limit.and_then(|limit| Instant::now().checked_add(limit)));
        Self { deadline, cancel: cancel.clone(), ..Self::default() }
    }

    /// Lets an explanation run so many long searches at a time. The default is 1, and any number gives the same result.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The totals of all searches so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics.get()
    }

    pub(crate) fn deadline(&self) -> Deadline {
        self.deadline
    }

    pub(crate) fn cancel_token(&self) -> &CancelToken {
        &self.cancel
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads
    }

    /// Adds a search to the totals. It is an error if the budget has run out.
    pub(crate) fn record(&self, search: Statistics) -> Result<(), Stopped> {
        self.statistics.set([self.statistics(), search].into_iter().sum());
        self.check()
    }

    /// An error if the time is up or the job is cancelled.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.cancel.is_cancelled() {
            Err(Stopped::CutShort(Limit::Cancelled))
        } else if self.deadline.0.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stopped::CutShort(Limit::Time))
        } else {
            Ok(())
        }
    }

    /// A solver that keeps to this budget.
    pub(crate) fn oracle<'a>(&'a self, solver: Solver<'a>) -> Oracle<'a> {
        Oracle { budget: self, solver: Some(solver.cancel_on(self.cancel.clone())) }
    }
}

/// A search that may take as long as the budget allows.
pub(crate) const ANY_NODES: u64 = u64::MAX;

/// Nodes for one search after another. They get fewer while they keep running out, since a shorter one fails sooner.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    least: u64,
    most: u64,
    next: u64,
}

impl Allowance {
    pub fn of(each: u64) -> Self {
        Self::between(each, each)
    }

    pub fn between(least: u64, most: u64) -> Self {
        Self { least, most, next: most }
    }

    pub fn next(self) -> u64 {
        self.next
    }

    /// Takes note of whether the last search had enough.
    pub fn note(&mut self, was_enough: bool) {
        self.next = if was_enough { self.next.saturating_mul(4) } else { self.next / 2 }.clamp(self.least, self.most);
    }
}

/// Whether some assumptions can hold.
pub(crate) enum Reply {
    Possible(Solution),
    /// These among them cannot.
    Impossible(Vec<Atom>),
    /// The node limit came first.
    Undecided,
}

/// Answers question after question on one model, and keeps what it learns.
pub(crate) struct Oracle<'a> {
    budget: &'a Budget,
    /// Empty only for the moment in which its settings change.
    solver: Option<Solver<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn solver(&mut self) -> &mut Solver<'a> {
        self.amend(|solver| solver)
    }

    /// Changes the solver's settings.
    pub fn amend(&mut self, change: impl FnOnce(Solver<'a>) -> Solver<'a>) -> &mut Solver<'a> {
        let solver = change(self.solver.take().expect("the solver is always put back"));
        self.solver.insert(solver)
    }

    /// Puts any question to the solver. It is an error if the budget has run out by the end.
    pub fn run<T>(&mut self, question: impl FnOnce(&mut Solver<'a>) -> Result<T, ModelError>) -> Result<T, Stopped> {
        let budget = self.budget;
        let solver = self.amend(|solver| budget.deadline.applied_to(solver));
        let result = question(solver)?;
        budget.record(solver.take_statistics()).map(|()| result)
    }

    /// Looks for a solution under `assumptions`, within `nodes`. With no nodes it only propagates.
    pub fn ask(&mut self, assumptions: impl IntoIterator<Item = Atom>, nodes: u64) -> Result<Reply, Stopped> {
        self.amend(|solver| solver.node_limit(nodes));
        self.run(|solver| {
            Ok(match solver.assume(assumptions).first()? {
                Outcome::Found(solution) => Reply::Possible(solution),
                Outcome::None => Reply::Impossible(solver.core().unwrap_or_default().to_vec()),
                Outcome::Unknown(_) => Reply::Undecided,
            })
        })
    }

    /// Like [`ask`](Self::ask) for `quick` nodes. Then a new solver has `nodes` more. That picks its own search and
    /// takes the assumptions as facts, which is several times faster on a hard question, but gives no small core.
    pub fn insist(&mut self, assumptions: &[Atom], quick: u64, nodes: u64) -> Result<Reply, Stopped> {
        match self.ask(assumptions.iter().copied(), quick)? {
            Reply::Undecided => {
                self.budget.oracle(self.solver().model().solver()).ask(assumptions.iter().copied(), nodes)
            }
            reply => Ok(reply),
        }
    }

    /// Reads the domains that propagation leaves under `assumptions`. `None` if it fails.
    pub fn propagate<T>(
        &mut self,
        assumptions: impl IntoIterator<Item = Atom>,
        read: impl FnOnce(&Domains) -> T,
    ) -> Result<Option<T>, Stopped> {
        self.run(|solver| Ok(solver.assume(assumptions).propagate()?.map(read)))
    }
}
