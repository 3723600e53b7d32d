//! The constraints that come with the solver: one a file, each with its meaning and its filter.

mod all_different;
mod arithmetic;
mod at_most_one;
mod bin_packing;
mod counting;
mod element;
mod equal;
mod function;
mod graph;
mod inverse;
mod lexicographic;
mod linear;
mod membership;
mod not_equal;
mod parity;
mod predicate;
mod regular;
mod runs;
mod scheduling;
mod shared;
mod table;
mod value_precedence;

pub(crate) use self::all_different::{DistinctValues, HallIntervals, HallSets};
pub use self::all_different::{all_different, all_different_except};
pub use self::arithmetic::{
    abs, is_abs, is_maximum, is_minimum, is_power, is_product, is_quotient, is_remainder, maximum, minimum, pow,
};
pub(crate) use self::at_most_one::AtMostOne;
pub use self::at_most_one::{at_most_one, exactly_one};
pub use self::bin_packing::bin_packing;
pub use self::counting::{count, distinct_count, global_cardinality};
pub use self::element::{element, is_element};
pub(crate) use self::equal::Equal;
pub use self::graph::{circuit, connected, single_loop, subcircuit};
pub use self::inverse::inverse;
pub use self::lexicographic::{lex_less, lex_less_equal};
pub(crate) use self::linear::{LinearAtMost, LinearNotEqual, TripleSum};
pub use self::membership::{member, within};
pub(crate) use self::not_equal::NotEqual;
pub use self::parity::{even, odd};
pub use self::predicate::predicate;
pub(crate) use self::predicate::{Predicate, forward_check};
pub use self::regular::{Automaton, regular};
pub use self::runs::runs;
pub use self::scheduling::{cumulative, disjunctive, disjunctive_strict, no_overlap, no_overlap_strict};
pub use self::table::{exact_sum, forbidden, table};
pub use self::value_precedence::value_precedence;
