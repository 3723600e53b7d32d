//! Linear constraints. An equation is two inequalities, unless it is a plain sum of three.

mod at_most;
mod not_equal;
mod running_slack;
mod triple_sum;

pub(crate) use self::at_most::LinearAtMost;
pub(crate) use self::not_equal::LinearNotEqual;
pub(crate) use self::triple_sum::TripleSum;
