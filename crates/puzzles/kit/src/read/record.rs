//! The text of one puzzle, as a kind's parser gets it.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::ReadError;
use crate::Options;

/// What a spreadsheet writes for a cell whose formula failed. A row may start with one, and is then no comment.
const FAILED_CELLS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// One line of a [`Record`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number in the input, from 1.
    pub number: u64,
    /// Its text, without spaces at the end.
    pub text: &'a str,
}

/// `text` without the white space, separators and quotes that a spreadsheet puts round it.
pub(super) fn bare(text: &str) -> &str {
    text.trim_matches(is_padding)
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

impl<'a> Line<'a> {
    /// An error on this line.
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.number, cause)
    }

    /// Whether it is a `#` comment, a Markdown fence, or the `sep=;` that tells a spreadsheet its separator.
    pub fn is_comment(&self) -> bool {
        match self.text.trim_start().trim_start_matches('"') {
            text if text.starts_with('#') => !FAILED_CELLS.iter().any(|cell| text.starts_with(cell)),
            text => text.starts_with("```") || (text.starts_with("sep=") && text.len() <= "sep=;".len()),
        }
    }

    /// The words between white space, commas, semicolons and double quotes.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split(is_padding).filter(|word| !word.is_empty())
    }

    /// The fields, empty ones too, if commas, semicolons or tabs make this a row of a table. Quotes keep a field whole.
    pub fn fields(&self) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        let inner = self.text.trim();
        let has_commas = inner.bytes().any(|byte| matches!(byte, b',' | b';'));
        // Tabs round one word are empty fields. Round several, they are indentation.
        let has_tabs = self.text.bytes().any(|byte| byte == b'\t')
            && (inner.contains('\t') || !(has_commas || inner.contains(' ')));
        let separators = if has_tabs { ['\t'; 2] } else { has_commas.then_some([',', ';'])? };
        let mut is_quoted = false;
        let ends_field = move |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && (c == separators[0] || c == separators[1])
        };
        Some(self.text.split(ends_field).map(bare))
    }

    /// `word` as a whole number in `range`, or an error that says what it should have been.
    pub fn number<T>(&self, word: &str, what: &str, range: RangeInclusive<T>) -> Result<T, ReadError>
    where
        T: FromStr + PartialOrd + Display,
    {
        whole_number(word.trim()).filter(|number| range.contains(number)).ok_or_else(|| {
            let word: String = word.trim().chars().take(40).collect();
            self.error(format!("{what} must be a whole number from {} to {}, not {word:?}", range.start(), range.end()))
        })
    }
}

/// The whole number that `word` stands for, also as numerical programs write it: `3.0` or `3.000e+00`.
///
/// `1.000` could be a thousand and `1.2E+03` a rounded number, so those are not read.
pub fn whole_number<T: FromStr>(word: &str) -> Option<T> {
    let scientific = || {
        let value: f64 = Some(word).filter(|word| word.contains("e+") || word.contains("E+"))?.parse().ok()?;
        (value < 100.0).then(|| value.to_string().parse().ok())?
    };
    word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word).parse().ok().or_else(scientific)
}

/// The text of one puzzle: at least one line.
pub struct Record<'a> {
    /// The lines, without comments.
    pub lines: Vec<Line<'a>>,
    /// The same lines in one piece, each ended by a line feed.
    pub text: &'a str,
    /// The kind's options.
    pub options: &'a Options,
    pub(super) warnings: RefCell<Vec<ReadError>>,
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
