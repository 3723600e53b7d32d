//! The lanes engine: 512 search nodes in each instruction.
//!
//! It knows literals and groups of them, and bit `i` of every vector belongs to search node `i`. From model to CPU:
//!
//! - [`compile`] turns a model into a [`problem`], and [`program`] lays that out for the [`kernel`];
//! - [`search`] runs the kernel round by round, and moves nodes to idle lanes;
//! - [`batch`] solves many instances of one problem, and [`walk`] goes through all solutions of one;
//! - [`scout`] searches one hard problem, and adapts its branching as it goes.

mod bands;
mod batch;
mod cliques;
mod compile;
mod cubes;
mod cutter;
mod homes;
mod kernel;
mod problem;
mod program;
mod scout;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;
mod walk;

pub use self::batch::{Batcher, Quota, Tally};
pub use self::compile::{Encoding, may_suit};
pub use self::cubes::Cube;
pub use self::cutter::Cutter;
pub use self::kernel::{InstructionSet, LANES, MAX_PLANES as MAX_LITERALS};
pub use self::scout::Scout;
pub use self::search::WORK_PER_STEP;
pub use self::walk::Walk;
