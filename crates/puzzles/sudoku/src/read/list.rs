//! Lines that hold a whole grid in one word, among other things: lists, tables and markup.

use super::cells::{self, DELIMITERS};

/// What a table's header may call the puzzle's column.
const PUZZLE_HEADINGS: [&str; 5] = ["puzzle", "quiz", "quizze", "question", "problem"];

/// No table has more grids in a row. The bound keeps a line of very many from taking quadratic time.
const MAX_GRID_COLUMNS: usize = 16;

/// What the lines so far have shown about where the puzzle stands on a line.
#[derive(Default)]
pub(super) struct List {
    /// The puzzle's column, fixed by the header or the first puzzle.
    column: Option<usize>,
    /// Lines have had two grids, so that a finished one is a solution and no puzzle.
    has_solutions: bool,
    /// The surroundings of the last puzzle, if it was a 9x9 grid near the start of its line.
    pub pattern: Option<Pattern>,
}

/// Lets the next line skip the search for its puzzle, if it is laid out like the last.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    offset: usize,
    delimiters_before: usize,
    before: Option<u8>,
    after: Option<u8>,
    needs_blank: bool,
}

impl Pattern {
    fn at(line: &[u8], offset: usize, needs_blank: bool) -> Self {
        let delimiters_before = line[..offset].iter().filter(|byte| b",;\t\"#/".contains(byte)).count();
        Self {
            offset,
            delimiters_before,
            before: line[..offset].last().copied(),
            after: line.get(offset + 81).copied(),
            needs_blank,
        }
    }

    /// Whether a line with a grid and nothing else fits.
    pub fn is_bare(&self) -> bool {
        self.offset == 0 && self.after.is_none() && !self.needs_blank
    }

    /// The givens on `line`, if it fits.
    #[inline]
    pub fn read(&self, line: &[u8]) -> Option<[u8; 81]> {
        let givens = cells::plain(line.get(self.offset..)?.first_chunk()?)?;
        let here = Self::at(line, self.offset, self.needs_blank);
        let fits =
            (here.delimiters_before, here.before, here.after) == (self.delimiters_before, self.before, self.after);
        (fits && (!self.needs_blank || givens.contains(&0))).then_some(givens)
    }
}

/// The number of the field that starts or goes on at the end of `before`. Delimiters within quotes do not count.
fn column_after(before: &str) -> usize {
    before.split('"').step_by(2).map(|outside| outside.matches(DELIMITERS).count()).sum()
}

pub(super) fn has_blank(word: &str) -> bool {
    cells::spelled(word).iter().any(|cell| cell.value() == 0)
}

pub(super) fn is_markup(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['<', '{', '[', ']', '}']) || (text.starts_with('"') && text.contains("\":"))
}

impl List {
    /// Whether a table with more than one column is being read.
    pub fn is_table(&self) -> bool {
        self.column.is_some_and(|column| column > 0) || self.has_solutions
    }

    /// Takes note if `text` is a header that names the puzzle's column beside a solution's.
    pub fn header(&mut self, text: &str) {
        let text = text.to_lowercase();
        let is_table = text.contains(DELIMITERS);
        let fields = text.split(|c: char| DELIMITERS.contains(&c) || (c == ' ' && !is_table));
        let headings: Vec<&str> = fields.map(|field| field.trim_matches([' ', '"']).trim_end_matches('s')).collect();
        let column = PUZZLE_HEADINGS.iter().find_map(|name| headings.iter().position(|heading| heading == name));
        if column.is_some() && (text.contains("solution") || text.contains("answer")) {
            (self.column, self.has_solutions) = (column.filter(|_| is_table), true);
        }
    }

    /// Picks the puzzles from the `grids` on a line, of which there is at least one.
    pub fn pick<'a>(&mut self, text: &str, grids: &[(usize, &'a str)]) -> Result<Vec<&'a str>, String> {
        self.pattern = None;
        let unfinished = || grids.iter().filter(|grid| has_blank(grid.1));
        if is_markup(text) {
            let is_solved_too = unfinished().next().is_some() || text.to_lowercase().contains("solution");
            return Ok(grids.iter().map(|grid| grid.1).filter(|grid| !is_solved_too || has_blank(grid)).collect());
        }
        self.has_solutions |= grids.len() > 1;
        // Leading tabs are indentation until a table says otherwise.
        let indent = if self.is_table() { 0 } else { text.len() - text.trim_start().len() };
        let column_of = |grid: &(usize, &str)| column_after(&text[indent..grid.0]);
        let in_column: Vec<_> = grids
            .iter()
            .take(MAX_GRID_COLUMNS)
            .filter(|grid| self.column.is_none_or(|column| column == column_of(grid)))
            .collect();
        let Some(&grid) = in_column.iter().find(|grid| has_blank(grid.1)).or(in_column.first()) else {
            return Err(format!("no grid in column {}, where the other puzzles are", self.column.unwrap_or(0) + 1));
        };
        // A finished grid is a puzzle only where it cannot be the solution of a lost one.
        let is_fixed_field = self.column.is_some() && text.contains(DELIMITERS);
        let stands_first = text[..grid.0].trim_start_matches([' ', '"', '\'']).is_empty();
        let is_sure = is_fixed_field || (stands_first && (grids.len() > 1 || !self.has_solutions));
        if !is_sure && !has_blank(grid.1) {
            return Err("a solution with no puzzle before it".into());
        }
        self.column = Some(column_of(grid));
        // With room for a grid before this one, the next line might have its puzzle there.
        if grid.1.len() == 81 && grid.0 <= crate::MAX_SIZE {
            self.pattern = Some(Pattern::at(text.as_bytes(), grid.0, grid.0 > 0 || self.has_solutions));
        }
        Ok(vec![grid.1])
    }
}
