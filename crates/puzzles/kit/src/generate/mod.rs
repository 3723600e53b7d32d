//! New puzzles with exactly one answer.

use std::sync::Arc;

pub use fastrand::Rng;

use crate::Puzzle;

/// What a kind adds so that its puzzles can be generated; see [`Kind::generated_from`](crate::Kind::generated_from).
///
/// The generator draws a random answer to the blank puzzle, asks for clues that are true of it, gives every cell
/// away, and then removes givens and clues for as long as the answer stays unique. Givens go first.
pub trait Generate: Puzzle {
    /// The puzzle on one line, in a form that its kind reads.
    fn write(&self, givens: &[u8]) -> String;

    /// This blank puzzle with clues that are true of `answer`. `None` if givens are its only clues.
    fn with_clues(&self, _answer: &[i64], _random: &mut Rng) -> Option<Arc<dyn Generate>> {
        None
    }

    /// This puzzle with only some of its clues: `keep` has an entry for each call of `Model::clue`, in order.
    /// `None` if its clues cannot be left out, as cages cannot.
    fn keeping(&self, _keep: &[bool]) -> Option<Arc<dyn Generate>> {
        None
    }
}
