//! What a search can come to. One that was cut short always says so.

use crate::limits::{Alarm, Limit};
use crate::model::Solution;

/// The result of looking for one solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// There is this one, and perhaps others.
    Found(Solution),
    /// There is none.
    None,
    /// The search was cut short.
    Unknown(Limit),
}

impl Outcome {
    /// The solution, if one was found.
    pub fn solution(self) -> Option<Solution> {
        match self {
            Self::Found(solution) => Some(solution),
            Self::None | Self::Unknown(_) => None,
        }
    }
}

/// Whether a model has exactly one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has this one and no other.
    Unique(Solution),
    /// It has these two, and perhaps more.
    Multiple(Solution, Solution),
    /// It has none.
    None,
    /// The search was cut short, perhaps after finding one.
    Unknown(Limit, Option<Solution>),
}

/// The number of answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// There are exactly this many.
    Exact(u128),
    /// The search was cut short after finding this many.
    AtLeast(u128, Limit),
}

impl Count {
    /// The number, if the search ran to its end.
    pub fn exact(self) -> Option<u128> {
        match self {
            Self::Exact(count) => Some(count),
            Self::AtLeast(..) => None,
        }
    }
}

/// A solution that is better than all before it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Improvement<'a> {
    /// The solution.
    pub solution: &'a Solution,
    /// Its objective value.
    pub objective: i64,
    /// No solution is better than this.
    pub bound: i64,
}

/// The result of optimising. Read the objective's value from the solution, by [`Objective::var`](crate::Objective::var).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Optimum {
    /// No solution is better than this one.
    Optimal(Solution),
    /// The search was cut short.
    Best {
        /// The best solution found.
        solution: Solution,
        /// No solution is better than this.
        bound: i64,
        /// What cut the search short.
        limit: Limit,
    },
    /// There is no solution.
    None,
    /// The search was cut short before it found any.
    Unknown(Limit),
}

/// Why a search has no more solutions to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Exhausted,
    Limit(Limit),
}

impl End {
    /// The end of threads that stopped before they were done. If no alarm rang, one of them was told to stop.
    pub fn cut_short(alarm: &Alarm) -> Self {
        Self::Limit(alarm.check().err().unwrap_or(Limit::Cancelled))
    }

    pub fn limit(self) -> Option<Limit> {
        if let Self::Limit(limit) = self { Some(limit) } else { None }
    }
}
