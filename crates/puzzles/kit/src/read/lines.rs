//! Cuts a source into lines without copying them. A line ends in LF, CRLF or CR.

use std::io;

use super::source::{BLOCK_BYTES, Source};

/// The longest line that is read. A million Sudokus fit on one line of JSON.
const MAX_LINE_BYTES: usize = 128 << 20;

pub(super) struct Lines {
    source: Source,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is unread, and `buffer[start..searched]` holds no line break.
    start: usize,
    searched: usize,
    end: usize,
    after_return: bool,
    ended: bool,
    bytes_read: u64,
    /// The number of the line last returned.
    pub number: u64,
}

impl Lines {
    pub fn new(source: Source) -> Self {
        let buffer = vec![0; BLOCK_BYTES];
        Self {
            source,
            buffer,
            start: 0,
            searched: 0,
            end: 0,
            after_return: false,
            ended: false,
            bytes_read: 0,
            number: 0,
        }
    }

    /// The text that is in memory, from the start of the next line.
    #[inline]
    pub fn unread(&mut self) -> &[u8] {
        if self.after_return && self.start < self.end {
            self.after_return = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
            self.searched = self.start;
        }
        &self.buffer[self.start..self.end]
    }

    /// Passes over whole lines of the [`unread`](Self::unread) text.
    pub fn skip(&mut self, lines: u64, bytes: usize) {
        self.number += lines;
        self.start += bytes;
        self.searched = self.searched.max(self.start);
    }

    /// The next line that is already in memory, with its number.
    #[inline]
    pub fn buffered(&mut self) -> Option<(u64, &[u8])> {
        self.unread();
        let stop = match memchr::memchr2(b'\n', b'\r', &self.buffer[self.searched..self.end]) {
            Some(offset) => self.searched + offset,
            None if self.ended && self.start < self.end => self.end,
            None => {
                self.searched = self.end;
                return None;
            }
        };
        let line = self.start..stop;
        self.after_return = self.buffer.get(stop) == Some(&b'\r');
        self.start = self.end.min(stop + 1);
        self.searched = self.start;
        self.number += 1;
        Some((self.number, &self.buffer[line]))
    }

    /// The bytes in the lines returned so far.
    pub fn position(&self) -> u64 {
        self.bytes_read - (self.end - self.start) as u64
    }

    /// Whether the source is used up, so that only buffered lines remain.
    pub fn ended(&self) -> bool {
        self.ended
    }

    /// Whether the source can keep a reader waiting for as long as it likes.
    pub fn may_stall(&self) -> bool {
        self.source.is_stream
    }

    /// Reads one more block.
    pub fn refill(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.searched, self.end, self.start) = (self.searched - self.start, self.end - self.start, 0);
        }
        if self.end >= MAX_LINE_BYTES {
            return Err(io::Error::other(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)));
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(self.end + BLOCK_BYTES, 0);
        }
        let length = self.source.read(&mut self.buffer[self.end..])?;
        self.end += length;
        self.bytes_read += length as u64;
        self.ended = length == 0;
        Ok(())
    }
}
