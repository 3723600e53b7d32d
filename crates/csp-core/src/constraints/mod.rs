//! The constraints that come with the solver: one a file, each with its meaning and its filter.

mod all_different;
mod arithmetic;
mod at_most_one;
mod counting;
mod element;
mod equal;
mod function;
mod inverse;
mod linear;
mod membership;
mod not_equal;
mod parity;
mod predicate;
mod regular;
mod shared;
mod table;

pub use self::all_different::all_different;
pub(crate) use self::all_different::{DistinctValues, HallSets};
pub use self::arithmetic::{
    abs, is_abs, is_maximum, is_minimum, is_power, is_product, is_quotient, is_remainder, maximum, minimum, pow,
};
pub(crate) use self::at_most_one::AtMostOne;
pub use self::at_most_one::{at_most_one, exactly_one};
pub use self::counting::{count, distinct_count, global_cardinality};
pub use self::element::{element, is_element};
pub(crate) use self::equal::Equal;
pub use self::inverse::inverse;
pub(crate) use self::linear::{LinearAtMost, LinearNotEqual};
pub use self::membership::{member, within};
pub(crate) use self::not_equal::NotEqual;
pub use self::parity::{even, odd};
pub use self::predicate::predicate;
pub(crate) use self::predicate::{Predicate, forward_check};
pub use self::regular::{Automaton, regular};
pub use self::table::{exact_sum, forbidden, table};
