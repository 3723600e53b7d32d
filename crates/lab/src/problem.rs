//! A model, a question about it, and what an answer looks like.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use csp_core::CancelToken;
use csp_core::prelude::*;
use csp_kit::{Instance, Modelled, Puzzle};
use serde::{Deserialize, Serialize};

use crate::fingerprint::checksum;
use crate::grouped;

/// What a search is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Is there a solution?
    First,
    /// Is there exactly one?
    Verdict,
    /// How many are there?
    Count,
    /// Which is the best?
    Optimum,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It found a solution, or counted some.
    Solved,
    /// There is exactly one.
    Unique,
    /// There are at least two.
    Multiple,
    /// It proved a solution to be the best.
    Optimal,
    /// There is none.
    None,
    /// It was cut short.
    Unknown,
}

/// What a search found out, in a form that can be held against what another found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// How it ended.
    pub status: Status,
    /// The count, the objective's value, or a checksum of the only solution. If cut short, that of what was found.
    pub value: Option<i128>,
    /// If optimising was cut short, the proved bound on the objective.
    pub bound: Option<i64>,
}

impl Answer {
    fn new(status: Status, value: Option<i128>) -> Self {
        Self { status, value, bound: None }
    }

    /// Whether `other` can be true if this answer, which must be a finished one, is.
    pub(crate) fn admits(&self, other: &Self, question: Question) -> bool {
        let (Status::Unknown, Some(found)) = (other.status, other.value) else {
            return other.status == Status::Unknown || self == other;
        };
        match (question, self.value) {
            (Question::Count, Some(count)) => found <= count,
            (Question::Optimum, Some(optimum)) => {
                let bound = other.bound.map_or(optimum, i128::from);
                (found.min(bound)..=found.max(bound)).contains(&optimum)
            }
            (_, value) => self.status == Status::Multiple || value == Some(found),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status, self.value) {
            (Status::None, _) => write!(f, "no solution"),
            (Status::Multiple, _) => write!(f, "more than one solution"),
            (Status::Unique, Some(checksum)) => write!(f, "exactly one solution (checksum {checksum})"),
            (Status::Optimal, Some(value)) => write!(f, "an optimum of {value}"),
            (Status::Unknown, Some(value)) => write!(f, "{value} before it was cut short"),
            (Status::Unknown, None) => write!(f, "nothing before it was cut short"),
            (_, Some(1) | None) => write!(f, "a solution"),
            (_, Some(count)) => write!(f, "{} solutions", grouped(count.unsigned_abs())),
        }
    }
}

/// What may cut each search short.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Time on the wall clock.
    pub time: Option<Duration>,
    /// Nodes, which are the same on any machine.
    pub nodes: Option<u64>,
    /// Stops all work.
    pub cancel: CancelToken,
}

impl Limits {
    pub(crate) fn solver<'m>(&self, model: &'m Model, strategy: &Strategy) -> Solver<'m> {
        let solver = model.solver().strategy(strategy.clone()).cancel_on(self.cancel.clone());
        solver.time_limit(self.time.unwrap_or(Duration::MAX)).node_limit(self.nodes.unwrap_or(u64::MAX))
    }
}

/// An instance to search, with its name in reports.
#[derive(Clone)]
#[must_use]
pub struct Problem {
    pub(crate) name: String,
    pub(crate) instance: Instance,
    assumptions: Vec<Atom>,
    question: Option<Question>,
    size: Option<u64>,
}

impl Problem {
    /// A model. The question is its optimum if it has an objective, and otherwise a first solution.
    pub fn new(name: impl Into<String>, model: Model) -> Self {
        Self::puzzle(name, Instance::new(Bare(model.answer_variables().collect(), model)))
    }

    /// A puzzle, whose model is built only when its turn comes. The question is the one that solving it asks.
    pub fn puzzle(name: impl Into<String>, instance: Instance) -> Self {
        Self { name: name.into(), instance, assumptions: Vec::new(), question: None, size: None }
    }

    /// Considers only solutions in which `atoms` hold.
    pub fn assuming(self, atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self { assumptions: atoms.into_iter().collect(), ..self }
    }

    /// Asks another question.
    pub fn question(self, question: Question) -> Self {
        Self { question: Some(question), ..self }
    }

    /// Sets its place in the plot of growth. The default is the number of answer variables that are not given.
    pub fn size(self, size: u64) -> Self {
        Self { size: Some(size), ..self }
    }

    pub(crate) fn pose(&self) -> Posed {
        self.pose_on(Arc::new(self.instance.modelled()))
    }

    /// `modelled` is the model of this problem's puzzle, which other problems may share.
    pub(crate) fn pose_on(&self, modelled: Arc<Modelled>) -> Posed {
        let mut assumptions = modelled.assumptions(&self.instance.givens);
        let open_cells = modelled.cells.iter().filter(|&&cell| modelled.model.domain(cell).size() > 1).count();
        let size = self.size.unwrap_or(open_cells.saturating_sub(assumptions.len()) as u64);
        assumptions.extend(&self.assumptions);
        let question = self.question.unwrap_or(match modelled.model.objective() {
            Some(_) => Question::Optimum,
            None if modelled.puzzle.should_be_unique() => Question::Verdict,
            None => Question::First,
        });
        Posed { modelled, assumptions, question, size }
    }
}

/// A model with its answer variables, as a puzzle.
struct Bare(Vec<IntVar>, Model);

impl Puzzle for Bare {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        model.clone_from(&self.1);
        self.0.clone()
    }

    fn cell_name(&self, cell: usize) -> String {
        self.1.name(self.0[cell]).map_or_else(|| format!("x{}", cell + 1), str::to_owned)
    }

    fn should_be_unique(&self) -> bool {
        false
    }
}

/// A [`Problem`] with its model built.
pub(crate) struct Posed {
    pub modelled: Arc<Modelled>,
    pub assumptions: Vec<Atom>,
    pub question: Question,
    pub size: u64,
}

/// All that came of one search.
pub(crate) struct Reply {
    answer: Answer,
    pub solutions: Vec<Solution>,
    pub limit: Option<Limit>,
}

impl Posed {
    pub fn solver(&self, strategy: &Strategy, seed: u64, limits: &Limits) -> Solver<'_> {
        let mut solver = limits.solver(&self.modelled.model, strategy).seed(seed);
        solver.assume(&self.assumptions);
        solver
    }

    /// Runs the search, and does nothing else, since this is what is timed.
    pub fn ask(&self, solver: &mut Solver) -> Result<Reply, ModelError> {
        let reply = |status, solutions, limit| Reply { answer: Answer::new(status, None), solutions, limit };
        let count = |status, count: u128, limit| Reply {
            answer: Answer::new(status, Some(count.try_into().unwrap_or(i128::MAX))),
            ..reply(status, Vec::new(), limit)
        };
        Ok(match self.question {
            Question::First => match solver.first()? {
                Outcome::Found(solution) => reply(Status::Solved, vec![solution], None),
                Outcome::None => reply(Status::None, Vec::new(), None),
                Outcome::Unknown(limit) => reply(Status::Unknown, Vec::new(), Some(limit)),
            },
            Question::Verdict => match solver.verdict()? {
                Verdict::Unique(solution) => reply(Status::Unique, vec![solution], None),
                Verdict::Multiple(first, second) => reply(Status::Multiple, vec![first, second], None),
                Verdict::None => reply(Status::None, Vec::new(), None),
                Verdict::Unknown(limit, found) => reply(Status::Unknown, Vec::from_iter(found), Some(limit)),
            },
            Question::Count => match solver.count()? {
                Count::Exact(0) => count(Status::None, 0, None),
                Count::Exact(exact) => count(Status::Solved, exact, None),
                Count::AtLeast(found, limit) => count(Status::Unknown, found, Some(limit)),
            },
            Question::Optimum => match solver.optimise(|_| {})? {
                Optimum::Optimal(solution) => reply(Status::Optimal, vec![solution], None),
                Optimum::Best { solution, bound, limit } => Reply {
                    answer: Answer { status: Status::Unknown, value: None, bound: Some(bound) },
                    solutions: vec![solution],
                    limit: Some(limit),
                },
                Optimum::None => reply(Status::None, Vec::new(), None),
                Optimum::Unknown(limit) => reply(Status::Unknown, Vec::new(), Some(limit)),
            },
        })
    }

    pub fn answer(&self, reply: &Reply) -> Answer {
        let value = match (self.question, &reply.solutions[..], self.modelled.model.objective()) {
            (Question::Optimum, [best], Some(objective)) => Some(best.value(objective.var()).into()),
            (Question::Verdict, [only], _) => Some(checksum(|hasher| self.modelled.answer(only).hash(hasher)).into()),
            _ => reply.answer.value,
        };
        Answer { value, ..reply.answer }
    }

    /// Whether a solution meets every rule, by their plain predicates.
    pub fn accepts(&self, solution: &Solution) -> bool {
        self.modelled.model.accepts(solution) && self.assumptions.iter().all(|&atom| solution.is_true(atom))
    }
}

#[test]
fn a_run_that_was_cut_short_can_still_contradict() {
    let cut = |value, bound| Answer { status: Status::Unknown, value: Some(value), bound };
    let (counted, optimal) = (Answer::new(Status::Solved, Some(92)), Answer::new(Status::Optimal, Some(7)));
    assert!(counted.admits(&cut(92, None), Question::Count) && !counted.admits(&cut(93, None), Question::Count));
    for (found, bound, is_admitted) in [(9, 5, true), (5, 9, true), (6, 2, false), (12, 8, false)] {
        assert_eq!(optimal.admits(&cut(found, Some(bound)), Question::Optimum), is_admitted);
    }
    let (none, unique) = (Answer::new(Status::None, None), Answer::new(Status::Unique, Some(3)));
    assert!(!none.admits(&cut(3, None), Question::Verdict) && !none.admits(&cut(3, Some(0)), Question::Optimum));
    assert!(unique.admits(&cut(3, None), Question::Verdict) && !unique.admits(&cut(4, None), Question::Verdict));
    assert!(none.admits(&Answer::new(Status::Unknown, None), Question::First));
}
