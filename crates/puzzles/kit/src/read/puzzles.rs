//! Drives a reader over a source.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use super::lines::Lines;
use super::{Batch, Found, Item, ReadError, Reader, Source};

/// How long a batch may wait for a slow stream to fill it: short to a person, long to a program that is merely busy.
const PATIENCE: Duration = Duration::from_millis(100);

/// The puzzles of a source, in order. It ends early only after an [`Item::Invalid`] that says why.
pub struct Puzzles {
    lines: Lines,
    reader: Box<dyn Reader>,
    found: Found,
}

impl Puzzles {
    /// Reads `source` with `reader`, in batches of at most `batch_size` puzzles.
    pub fn new(source: Source, reader: Box<dyn Reader>, batch_size: usize) -> Self {
        Self { lines: Lines::new(source), reader, found: Found::new(batch_size) }
    }

    /// How many bytes of text have been used.
    pub fn position(&self) -> u64 {
        self.lines.position()
    }

    /// Hands back a batch, so that its memory serves a later one.
    pub fn recycle(&mut self, batch: Batch) {
        self.found.spare = (batch.givens, batch.lines);
    }
}

impl Iterator for Puzzles {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let mut waited = Duration::ZERO;
        while !self.found.has_items() && !self.found.is_done {
            let (lines, bytes) = self.reader.lines(self.lines.number + 1, self.lines.unread(), &mut self.found);
            if lines > 0 {
                self.lines.skip(lines, bytes);
            } else if let Some((number, text)) = self.lines.buffered() {
                self.reader.line(number, text, &mut self.found);
            } else if self.lines.ended() {
                self.reader.end(&mut self.found);
                self.found.close();
                self.found.is_done = true;
            } else {
                let start = Instant::now();
                let result = self.lines.refill();
                let quiet = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::TimedOut);
                if self.lines.may_stall() {
                    waited += start.elapsed();
                }
                if let Some(error) = result.err().filter(|error| !quiet && error.kind() != ErrorKind::Interrupted) {
                    self.found.give_up(ReadError::new(self.lines.number + 1, error.to_string()));
                } else if waited >= PATIENCE {
                    if quiet {
                        self.reader.pause(&mut self.found);
                    }
                    self.found.close();
                    self.found.ready.push_back(Item::Waiting);
                }
            }
        }
        self.found.ready.pop_front()
    }
}
