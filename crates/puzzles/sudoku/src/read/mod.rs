//! One tolerant reader for Sudokus as people keep them.
//!
//! Game ids aside, it knows no file format. A line holds a whole grid, or a row of one, or neither; what is not a cell
//! is decoration. Anything that looks like cells ends up in a puzzle or in an error, never nowhere.

mod cells;
mod game_id;
mod grids;
mod list;
mod rows;
#[cfg(test)]
mod tests;

use csp_kit::read::{Found, Line, ReadError, Reader};

use self::grids::Grids;
use self::list::{List, has_blank, is_markup};
use self::rows::{Row, Rows};
use crate::variant::Variant;
use crate::{MAX_SIZE, MIN_SIZE};

/// More text than any one row or grid has, however it is indented.
const MAX_GRID_BYTES: usize = 64 << 10;

pub(crate) struct SudokuReader {
    grids: Grids,
    list: List,
    rows: Rows,
    /// The first line and the text of a bracket that is still open.
    bracket: Option<(u64, String)>,
    /// The brackets being read follow the word "solution".
    in_solution: bool,
    /// The last grid stood on one line, so stray text is a damaged puzzle rather than a title.
    in_list: bool,
    /// The letters of the last title, which may come again with another number.
    title: String,
    /// The letters of the markup round the last grid. The same round no grid is a damaged puzzle.
    markup: String,
    has_warned: bool,
}

impl SudokuReader {
    pub fn new(variant: Variant) -> Self {
        Self {
            grids: Grids::new(variant),
            list: List::default(),
            rows: Rows::default(),
            bracket: None,
            in_solution: false,
            in_list: false,
            title: String::new(),
            markup: String::new(),
            has_warned: false,
        }
    }

    #[cold]
    fn any_line(&mut self, number: u64, text: &str, found: &mut Found) {
        self.list.pattern = None;
        if (Line { number, text }).is_comment() || ["//", "%"].iter().any(|mark| text.trim_start().starts_with(mark)) {
            return;
        }
        let is_too_long = |part: &str| part.len() > MAX_GRID_BYTES;
        if is_too_long(text)
            && (!is_markup(text) && !text.contains('[') || cells::words(text).any(|it| is_too_long(it.1)))
        {
            return self.too_long(number, found);
        }
        if let Some(id) = game_id::find(Line { number, text: text.trim() }) {
            self.rows.end_grid(&mut self.grids, found);
            self.in_list = true;
            return match game_id::read(id) {
                Ok((shape, givens)) => self.grids.report_shaped(shape, &givens, number, found),
                Err(error) => found.invalid(error),
            };
        }
        let text = if is_markup(text) { text } else { text.split(" #").next().unwrap_or(text) };
        if self.grids.variant.has_maps {
            if text.contains(|c: char| c.is_ascii_digit() || c == '.') {
                self.grids.report_with_map(text, number, found);
            }
            return;
        }
        let is_small_grid = |word: &str| word.len() == 16 && word.bytes().all(|byte| b".01234".contains(&byte));
        let among_others = text.contains([',', ';', '\t', '"']);
        let grids: Vec<_> = cells::words(text)
            .filter(|word| cells::is_grid(word.1) || (among_others && is_small_grid(word.1)))
            .collect();
        if !grids.is_empty() {
            self.bracket = None;
            self.whole_grids(number, text, &grids, found);
        } else if self.bracket.is_some() || (text.contains('[') && (is_markup(text) || text.contains(['=', ':']))) {
            self.brackets(number, text, found);
        } else {
            self.loose_cells(number, text, found);
        }
    }

    fn whole_grids(&mut self, number: u64, text: &str, grids: &[(usize, &str)], found: &mut Found) {
        self.rows.end_grid(&mut self.grids, found);
        self.in_list = true;
        if is_markup(text) {
            self.markup = letters(text);
        } else if !self.has_warned
            && grids.iter().filter(|grid| has_blank(grid.1) && cells::side_of(grid.1.len()).is_some()).count() > 1
        {
            self.has_warned = true;
            found.warn(ReadError::new(
                number,
                "only the first of several puzzles on a line is read; a map needs --jigsaw",
            ));
        }
        match self.list.pick(text, grids) {
            Ok(puzzles) => puzzles.iter().for_each(|word| self.grids.report(&cells::spelled(word), &[number], found)),
            Err(cause) => found.invalid(ReadError::new(number, cause)),
        }
    }

    fn too_long(&mut self, number: u64, found: &mut Found) {
        self.rows.end_grid(&mut self.grids, found);
        found.invalid(ReadError::new(
            number,
            format!("this is past the limit of {} KiB for a grid", MAX_GRID_BYTES >> 10),
        ));
    }

    /// Reads nested lists, as in JSON or a program: each innermost pair of brackets counts as a line.
    fn brackets(&mut self, number: u64, text: &str, found: &mut Found) {
        for piece in text.split_inclusive(['[', ']']) {
            let content = piece.trim_end_matches(['[', ']']);
            if piece.ends_with('[') {
                if content.contains(char::is_alphabetic) {
                    self.in_solution =
                        content.to_lowercase().rsplit(',').next().is_some_and(|key| key.contains("solution"));
                }
                self.bracket = Some((number, String::new()));
            } else if let Some((_, held)) = &mut self.bracket {
                held.push_str(content);
                held.push(' ');
            }
            let closes = |held: &mut (u64, String)| piece.ends_with(']') || held.1.len() > MAX_GRID_BYTES;
            if let Some((first, held)) = self.bracket.take_if(closes).filter(|_| !self.in_solution) {
                self.loose_cells(first, &held, found);
            }
        }
    }

    /// A line with its cells in several words, or too few for a grid.
    fn loose_cells(&mut self, number: u64, text: &str, found: &mut Found) {
        if text.len() > MAX_GRID_BYTES {
            return self.too_long(number, found);
        }
        let row = Row { line: number, cells: cells::of_line(text) };
        let has_text = text.contains(char::is_alphanumeric);
        let is_heading = row.cells.len() <= 9 && row.cells.iter().all(|cell| matches!(cell, cells::Cell::Letter(_)));
        // A lone small number is a count or a puzzle's number.
        let is_title = has_text && (is_heading || (row.cells.len() < MIN_SIZE && self.rows.is_between_grids()));
        let widest_row = if self.grids.variant.size() == Some(4) { 12 } else { MAX_SIZE };
        if text.trim().is_empty() {
            self.rows.end_paragraph(&mut self.grids, found);
        } else if is_title {
            self.title(number, text, found);
        } else if row.cells.is_empty() || (!has_text && is_ruler(text)) {
            // Lines between boxes say nothing that the size does not.
        } else if row.cells.len() > widest_row && !row.is_doubtful() {
            self.rows.end_grid(&mut self.grids, found);
            self.in_list = true;
            self.grids.report(&row.cells, &[number], found);
        } else if self.in_list && self.list.is_table() && !row.is_doubtful() {
            found.invalid(ReadError::new(number, "no grid in this row of the table"));
        } else {
            self.in_list &= row.is_doubtful();
            self.rows.add(row, &mut self.grids, found);
        }
    }

    fn title(&mut self, number: u64, text: &str, found: &mut Found) {
        self.rows.end_grid(&mut self.grids, found);
        let letters = letters(text);
        let repeats_title = !letters.is_empty() && letters == self.title;
        if !letters.is_empty() && letters == self.markup {
            found.invalid(ReadError::new(number, "no grid where the lines before have one"));
        } else if self.in_list && !repeats_title && !is_markup(text) && !text.trim_end().ends_with(':') {
            let start: String = text.trim().chars().take(30).collect();
            found.invalid(ReadError::new(number, format!("{start:?} is not a grid; a comment starts with #")));
        } else {
            self.title = letters;
            self.list.header(text);
        }
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).collect()
}

/// Whether a line without letters or digits is drawn between boxes, such as `---+---+---` or `*-----*`.
fn is_ruler(text: &str) -> bool {
    text.contains(['+', '=']) || text.contains("--") && text.contains(|c| !matches!(c, '-' | '|' | ' '))
}

impl Reader for SudokuReader {
    fn line(&mut self, number: u64, text: &[u8], found: &mut Found) {
        if let (Some(pattern), Some((9, shape))) = (&self.list.pattern, &self.grids.last)
            && let Some(givens) = pattern.read(text)
        {
            return found.shared(number, shape, &givens);
        }
        self.any_line(number, &String::from_utf8_lossy(text), found);
    }

    fn lines(&mut self, number: u64, text: &[u8], found: &mut Found) -> (u64, usize) {
        let (mut lines, mut rest) = (0, text);
        if let (Some(pattern), Some((9, shape))) = (&self.list.pattern, &self.grids.last)
            && pattern.is_bare()
        {
            while let Some((grid, [b'\n', next @ ..] | [b'\r', b'\n', next @ ..])) = rest.split_first_chunk()
                && !found.has_items()
                && let Some(givens) = cells::plain(grid)
            {
                found.shared(number + lines, shape, &givens);
                (lines, rest) = (lines + 1, next);
            }
        }
        (lines, text.len() - rest.len())
    }

    fn pause(&mut self, found: &mut Found) {
        self.rows.pause(&mut self.grids, found);
    }

    fn end(&mut self, found: &mut Found) {
        if let Some((first, held)) = self.bracket.take() {
            self.loose_cells(first, &held, found);
        }
        self.rows.end_grid(&mut self.grids, found);
    }
}
