//! Cuts lines into records, for the kinds that parse one puzzle's text at a time.

use std::cell::RefCell;

use super::record::bare;
use super::{Found, Line, ReadError, Reader, Record};
use crate::{Options, Parse};

/// The most text that one puzzle may have: a graph of ten million edges.
const MAX_BYTES: usize = 256 << 20;
const MAX_LINES: usize = 16_000_000;
/// A puzzle with more lines than this is taken to be complete, so that testing it stays cheap.
const MAX_LINES_TESTED: usize = 200;

/// Where one puzzle ends and the next begins. [Comments](Line::is_comment) are dropped.
///
/// ```
/// # use csp_kit::read::Layout;
/// // Grids with a blank line after each, and ids such as `4:abc` on a line of their own.
/// const LAYOUT: Layout = Layout::PARAGRAPHS.or_line(|line| line.contains(':'));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Layout {
    stands_alone: fn(&str) -> bool,
    is_title: fn(&str) -> bool,
    /// Whether a blank line ends a puzzle with this text. `None` if blank lines are part of a puzzle.
    is_complete: Option<fn(&str) -> bool>,
    has_empty_rows: bool,
}

impl Layout {
    /// A puzzle a line.
    pub const LINES: Self = Self::PARAGRAPHS.or_line(|_| true);
    /// A blank line ends a puzzle, and so does a spreadsheet's row of bare separators.
    pub const PARAGRAPHS: Self = Self::FILE.complete_once(|_| true);
    /// The whole input is one puzzle, blank lines and all.
    pub const FILE: Self =
        Self { stands_alone: |_| false, is_title: |_| false, is_complete: None, has_empty_rows: false };

    /// A line that passes the test is a puzzle by itself. Quotes and separators round it are dropped.
    pub const fn or_line(self, stands_alone: fn(&str) -> bool) -> Self {
        Self { stands_alone, ..self }
    }

    /// A line above a puzzle that passes the test is skipped, unless it is an address or a row of numbers.
    pub const fn titles(self, is_title: fn(&str) -> bool) -> Self {
        Self { is_title, ..self }
    }

    /// A blank line ends a puzzle only once its text so far passes the test. Earlier ones are dropped.
    pub const fn complete_once(self, is_complete: fn(&str) -> bool) -> Self {
        Self { is_complete: Some(is_complete), ..self }
    }

    /// A row of bare separators is a row of empty cells, and no blank line.
    pub const fn with_empty_rows(self) -> Self {
        Self { has_empty_rows: true, ..self }
    }
}

/// The reader that a [`Layout`] and a parser make.
pub(crate) struct Records {
    layout: Layout,
    parse: Parse,
    options: Options,
    /// The lines of the record so far, each ended by a line feed, and their numbers.
    text: String,
    numbers: Vec<u64>,
    /// Some line of it has more than separators.
    has_content: bool,
    /// It has failed the test of completeness since its last line.
    is_incomplete: bool,
    /// The line of a title that no puzzle has followed yet.
    title: Option<u64>,
}

impl Records {
    pub fn new(layout: Layout, parse: Parse, options: Options) -> Self {
        let (text, numbers) = Default::default();
        Self { layout, parse, options, text, numbers, has_content: false, is_incomplete: false, title: None }
    }

    fn add(&mut self, Line { number, text }: Line, found: &mut Found) {
        if self.text.len() + text.len() >= MAX_BYTES || self.numbers.len() == MAX_LINES {
            let cause = format!("the puzzle is past the limit of {} MiB or {MAX_LINES} lines", MAX_BYTES >> 20);
            return found.give_up(ReadError::new(self.numbers.first().copied().unwrap_or(number), cause));
        }
        self.text.push_str(text);
        self.text.push('\n');
        self.numbers.push(number);
        self.is_incomplete = false;
    }

    fn blank(&mut self, line: Line, found: &mut Found) {
        match self.layout.is_complete {
            _ if self.layout.has_empty_rows && line.text.contains([',', ';', '\t']) => self.add(line, found),
            _ if !self.has_content => self.finish(found),
            None => self.add(line, found),
            Some(_) if self.is_incomplete => {}
            Some(is_complete) if self.numbers.len() > MAX_LINES_TESTED || is_complete(&self.text) => self.finish(found),
            Some(_) => self.is_incomplete = true,
        }
    }

    fn finish(&mut self, found: &mut Found) {
        if std::mem::take(&mut self.has_content) {
            let lines = self.numbers.iter().zip(self.text.lines()).map(|(&number, text)| Line { number, text });
            let record = Record {
                lines: lines.collect(),
                text: &self.text,
                options: &self.options,
                warnings: RefCell::default(),
            };
            let result = (self.parse)(&record);
            record.warnings.take().into_iter().for_each(|warning| found.warn(warning));
            match result {
                Ok(instance) => found.single(self.numbers[0], instance),
                Err(error) => found.invalid(with_encoding(error, &record)),
            }
            self.title = None;
        }
        self.text.clear();
        self.numbers.clear();
    }
}

/// Adds the likely cause of an error on a line that did not decode.
fn with_encoding(mut error: ReadError, record: &Record) -> ReadError {
    if record.lines.iter().any(|line| line.number == error.line && line.text.contains(char::REPLACEMENT_CHARACTER)) {
        error.cause += "; the line is not UTF-8, so save the file as that";
    }
    error
}

/// Whether a line is a spreadsheet's row of numbers, or an address, however it starts.
fn is_data(text: &str) -> bool {
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    text.contains("://") || text.split([',', ';', '\t']).skip(1).any(is_number)
}

impl Reader for Records {
    fn line(&mut self, number: u64, text: &[u8], found: &mut Found) {
        let text = String::from_utf8_lossy(text);
        // Tabs at the end of a row stand for empty cells.
        let line = Line { number, text: text.trim_end_matches(|c: char| c.is_whitespace() && c != '\t') };
        let content = bare(line.text);
        if line.is_comment() {
            // It does not even end a puzzle.
        } else if content.is_empty() {
            self.blank(line, found);
        } else if (self.layout.stands_alone)(content) {
            self.finish(found);
            self.add(Line { number, text: content }, found);
            self.has_content = true;
            self.finish(found);
        } else if !self.has_content && (self.layout.is_title)(content) && !is_data(content) {
            self.finish(found);
            self.title = Some(number);
        } else {
            self.add(line, found);
            self.has_content = true;
        }
    }

    fn end(&mut self, found: &mut Found) {
        self.finish(found);
        if let Some(line) = self.title.take() {
            found.invalid(ReadError::new(line, "this reads as a title, and no puzzle follows it"));
        }
    }
}
