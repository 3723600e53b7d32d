//! Cuts a file into puzzles, where ids and addresses take a line each and typed puzzles take several.

use csp_kit::prelude::*;
use csp_kit::read::{Found, Reader};
use csp_kit::{Kind, Parse};

use crate::{GameId, Link};

/// A puzzle with more lines than this is taken to be complete, so that testing it stays cheap.
const MAX_LINES_TESTED: usize = 200;
/// More than any grid has.
const MAX_EMPTY_ROWS: usize = 1000;

/// How the files of a kind are laid out. Lines that start with `#` are comments.
#[derive(Clone, Copy)]
pub struct Format {
    /// Reads one puzzle.
    pub parse: Parse,
    /// Whether a line above a puzzle is its title, which is skipped.
    pub is_title: fn(&str) -> bool,
    /// Where a typed puzzle ends.
    pub ending: Ending,
}

/// Where a typed puzzle ends.
#[derive(Clone, Copy)]
pub enum Ending {
    /// At a blank line.
    BlankLine,
    /// At a blank line, once the lines so far pass the test. Earlier blank lines are dropped.
    BlankLineOnce(fn(&[String]) -> bool),
    /// With the input. Blank lines are part of it.
    Input,
}

/// Whether a line starts with three letters, as a title does and a row of numbers does not.
pub fn starts_with_word(text: &str) -> bool {
    text.trim_start_matches([' ', '\t', '"']).chars().take(3).filter(|c| c.is_alphabetic()).count() == 3
}

/// Whether a line has a word of three letters among others, as a title does and a row of short labels does not.
pub fn has_prose(text: &str) -> bool {
    text.trim().contains([' ', '\t', ',', ';']) && text.split([' ', '\t', ',', ';']).any(starts_with_word)
}

impl Format {
    /// A reader for one source, to give to [`Kind::with_reader`].
    pub fn reader(self, options: &Options) -> Result<Box<dyn Reader>, OptionError> {
        let records = Kind::new("", "", Layout::File, self.parse).reader(options)?;
        Ok(Box::new(Cutter { format: self, records, lines: Vec::new(), empty_rows: Vec::new(), title: None }))
    }
}

struct Cutter {
    format: Format,
    /// Takes all that it is given as one puzzle, until it is told that the input has ended.
    records: Box<dyn Reader>,
    /// The first lines of the puzzle so far.
    lines: Vec<String>,
    /// Rows of bare separators, which count only if a grid goes on below them.
    empty_rows: Vec<(u64, String)>,
    /// The line of a title that no puzzle has followed yet.
    title: Option<u64>,
}

impl Cutter {
    fn add(&mut self, number: u64, text: &str, found: &mut Found) {
        self.title = None;
        self.records.line(number, text.as_bytes(), found);
        if self.lines.len() < MAX_LINES_TESTED {
            self.lines.push(text.into());
        }
    }

    fn finish(&mut self, found: &mut Found) {
        self.records.end(found);
        self.lines.clear();
        self.empty_rows.clear();
    }
}

/// Whether a line is a spreadsheet's row of numbers, or an address, however it starts.
fn is_data(text: &str) -> bool {
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    text.contains("://") || text.split([',', ';', '\t']).skip(1).any(is_number)
}

impl Reader for Cutter {
    fn line(&mut self, number: u64, text: &[u8], found: &mut Found) {
        let text = String::from_utf8_lossy(text);
        let bare = text.trim().trim_matches('"');
        // The end of a line is trimmed, which would lose empty cells that tabs set apart.
        let row = text.replace('\t', ",");
        if bare.starts_with('#') && (bare.contains(' ') || bare.contains("://") || !is_data(bare)) {
            // A comment.
        } else if GameId::is_one(bare) || Link::is_one(bare) {
            self.finish(found);
            self.add(number, bare.trim_end_matches([',', ';']), found);
            self.finish(found);
        } else if row.trim().is_empty() {
            match self.format.ending {
                _ if self.lines.is_empty() => self.finish(found),
                Ending::Input => self.add(number, "", found),
                Ending::BlankLineOnce(test) if self.lines.len() < MAX_LINES_TESTED && !test(&self.lines) => {}
                Ending::BlankLine | Ending::BlankLineOnce(_) => self.finish(found),
            }
        } else if !self.lines.is_empty() {
            self.add(number, &row, found);
        } else if row.chars().all(|c| matches!(c, ',' | ';' | ' ')) && self.empty_rows.len() < MAX_EMPTY_ROWS {
            self.empty_rows.push((number, row));
        } else if (self.format.is_title)(bare) && !is_data(bare) {
            self.empty_rows.clear();
            self.title = Some(number);
        } else {
            for (number, row) in std::mem::take(&mut self.empty_rows).into_iter().chain([(number, row)]) {
                self.add(number, &row, found);
            }
        }
    }

    fn end(&mut self, found: &mut Found) {
        self.finish(found);
        if let Some(line) = self.title.take() {
            found.invalid(ReadError::new(line, "this reads as a title, and no puzzle follows it"));
        }
    }
}
