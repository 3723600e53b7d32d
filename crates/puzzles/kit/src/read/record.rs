//! The reader for kinds that parse one puzzle's text at a time.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Found, ReadError, Reader};
use crate::{Options, Parse};

/// The most text that one puzzle may have.
pub const MAX_RECORD_BYTES: usize = 256 << 20;

/// Where one puzzle ends and the next begins. Lines that start with `#` are comments, except in a whole `File`.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// A puzzle a line.
    Lines,
    /// Blank lines separate puzzles.
    Paragraphs,
    /// A line that passes the test, such as a game id, is a puzzle by itself. Blank lines separate the others.
    LinesOrParagraphs(fn(&str) -> bool),
    /// The whole input is one puzzle, blank lines and all.
    File,
}

/// One line of a [`Record`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number in the input, from 1.
    pub number: u64,
    /// Its text, without white space at the end.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// An error on this line.
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.number, cause)
    }

    /// The words between white space, commas, semicolons and double quotes.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty())
    }

    /// `word` as a number in `range`, or an error that says what it should have been.
    pub fn number<T>(&self, word: &str, what: &str, range: RangeInclusive<T>) -> Result<T, ReadError>
    where
        T: FromStr + PartialOrd + Display,
    {
        word.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let word: String = word.trim().chars().take(40).collect();
            self.error(format!("{what} must be a whole number from {} to {}, not {word:?}", range.start(), range.end()))
        })
    }
}

/// The text of one puzzle: at least one line, the first of which is not blank.
pub struct Record<'a> {
    /// The lines, without comments.
    pub lines: Vec<Line<'a>>,
    /// The kind's options.
    pub options: &'a Options,
    warnings: RefCell<Vec<ReadError>>,
}

impl<'a> Record<'a> {
    /// The first line.
    pub fn first(&self) -> Line<'a> {
        self.lines[0]
    }

    /// Tells the user of something odd that does not stop the puzzle from being read.
    pub fn warn(&self, warning: ReadError) {
        self.warnings.borrow_mut().push(warning);
    }
}

pub(crate) struct Records {
    layout: Layout,
    parse: Parse,
    options: Options,
    /// The lines of the record so far, each ended by a line feed, and their numbers.
    text: String,
    numbers: Vec<u64>,
    /// The record passed the limit and has been reported; the rest of it is dropped.
    overflowed: bool,
}

impl Records {
    pub(crate) fn new(layout: Layout, parse: Parse, options: Options) -> Self {
        Self { layout, parse, options, text: String::new(), numbers: Vec::new(), overflowed: false }
    }

    fn add(&mut self, number: u64, text: &str, found: &mut Found) {
        if self.overflowed || (text.is_empty() && self.numbers.is_empty()) {
            return;
        }
        self.text.push_str(text);
        self.text.push('\n');
        self.numbers.push(number);
        if self.text.len() + size_of::<Line>() * self.numbers.len() > MAX_RECORD_BYTES {
            let cause = format!("the puzzle is larger than the limit of {} MiB", MAX_RECORD_BYTES >> 20);
            found.invalid(ReadError::new(self.numbers[0], cause));
            (self.text, self.numbers, self.overflowed) = (String::new(), Vec::new(), true);
        }
    }
}

impl Reader for Records {
    fn line(&mut self, number: u64, text: &[u8], found: &mut Found) {
        let text = String::from_utf8_lossy(text);
        let text = text.trim_end();
        let stands_alone = match self.layout {
            Layout::File => return self.add(number, text, found),
            _ if text.trim_start().starts_with('#') => return,
            // A spreadsheet writes an empty row as bare separators.
            _ if text.chars().all(|c| c.is_whitespace() || c == ',' || c == ';') => return self.end(found),
            Layout::Lines => true,
            Layout::Paragraphs => false,
            Layout::LinesOrParagraphs(stands_alone) => stands_alone(text.trim_start()),
        };
        if stands_alone {
            self.end(found);
            self.add(number, text.trim_start(), found);
            self.end(found);
        } else {
            self.add(number, text, found);
        }
    }

    fn end(&mut self, found: &mut Found) {
        self.overflowed = false;
        let Some(&first) = self.numbers.first() else { return };
        let lines = self.numbers.iter().zip(self.text.lines()).map(|(&number, text)| Line { number, text }).collect();
        let record = Record { lines, options: &self.options, warnings: RefCell::default() };
        let result = (self.parse)(&record);
        record.warnings.take().into_iter().for_each(|warning| found.warn(warning));
        match result {
            Ok(instance) => found.single(first, instance),
            Err(error) => found.invalid(error),
        }
        self.text.clear();
        self.numbers.clear();
    }
}
