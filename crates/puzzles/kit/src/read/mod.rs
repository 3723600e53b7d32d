//! From bytes to puzzles, in bounded memory.
//!
//! A [`Source`] is cut into lines, a kind's [`Reader`] turns the lines into puzzles, and [`Puzzles`] hands those
//! out in batches. Most kinds need no reader of their own: they give a [`Layout`] and parse one [`Record`].

mod found;
mod layout;
mod lines;
mod puzzles;
mod record;
mod source;

pub use found::{Batch, Found, Item};
pub use layout::Layout;
pub(crate) use layout::Records;
pub use puzzles::Puzzles;
pub use record::{Line, Record, whole_number};
pub use source::{Source, read_whole};

/// Why a puzzle could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line at fault, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

impl ReadError {
    /// An error on line `line`, from 1.
    pub fn new(line: u64, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

/// Turns lines into puzzles. A kind needs its own only if a list should share one model, or no [`Layout`] fits.
pub trait Reader: Send {
    /// Takes line `number`, from 1, without its line break. It is UTF-8 unless the file is in an older encoding.
    fn line(&mut self, number: u64, text: &[u8], found: &mut Found);

    /// A short cut for long lists: takes line `number` from the start of `text`, which is not cut into lines, with as
    /// many following lines as it likes. Returns how many lines and bytes it took, line breaks included.
    ///
    /// It must report what [`line`](Self::line) would have, and should stop once [`Found::has_items`].
    fn lines(&mut self, _number: u64, _text: &[u8], _found: &mut Found) -> (u64, usize) {
        (0, 0)
    }

    /// The input has gone quiet: reports a puzzle that looks complete, rather than wait for what follows it.
    fn pause(&mut self, _found: &mut Found) {}

    /// The input has ended: reports whatever is left.
    fn end(&mut self, found: &mut Found);
}
