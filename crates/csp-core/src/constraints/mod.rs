//! The constraints that come with the solver: one a file, each with its meaning and its filter.

mod all_different;
mod at_most_one;
mod equal;
mod linear;
mod not_equal;
mod predicate;

pub use self::all_different::all_different;
pub(crate) use self::all_different::{DistinctValues, HallSets};
pub(crate) use self::at_most_one::AtMostOne;
pub use self::at_most_one::{at_most_one, exactly_one};
pub(crate) use self::equal::Equal;
pub(crate) use self::linear::{LinearAtMost, LinearNotEqual};
pub(crate) use self::not_equal::NotEqual;
pub use self::predicate::predicate;
pub(crate) use self::predicate::{Predicate, forward_check};
