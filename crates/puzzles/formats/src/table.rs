//! Grids as people type them, or as a spreadsheet saves them.

use std::ops::RangeInclusive;

use csp_kit::prelude::*;

/// Whether an entry of a table stands for an empty cell.
pub fn is_blank(entry: &str) -> bool {
    matches!(entry, "" | "." | "-" | "_" | "·")
}

/// One row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The line that it is on.
    pub line: Line<'a>,
    /// Its entries, without quotes or spaces.
    pub entries: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Splits at commas or semicolons, or else at spaces, or else into characters. It stops after `most` entries.
    fn new(line: Line<'a>, most: usize) -> Self {
        let text = line.text.trim();
        let entries = if text.contains([',', ';']) {
            text.split([',', ';']).map(|entry| entry.trim().trim_matches('"').trim()).take(most).collect()
        } else if text.contains(char::is_whitespace) {
            text.split_whitespace().take(most).collect()
        } else {
            text.trim_matches('"').split_inclusive(|_| true).take(most).collect()
        };
        Self { line, entries }
    }

    fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| entry.is_empty())
    }

    /// The number in an entry, or `None` for a blank. `what` names it in errors.
    pub fn number(&self, entry: &str, what: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, ReadError> {
        if is_blank(entry) || (entry == "0" && !range.contains(&0)) {
            return Ok(None);
        }
        self.line.number(entry, what, range).map(Some)
    }
}

/// At least two rows of entries.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// The rows, which may differ in length.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Table<'a> {
    /// Splits lines of `record` into rows. There may be up to `longest` of them, with as many entries each.
    pub fn new(record: &Record<'a>, lines: &[Line<'a>], longest: usize) -> Result<Self, ReadError> {
        let too_large = |line: Line| line.error(format!("the grid is larger than the limit of {longest}x{longest}"));
        let mut rows = Vec::new();
        let mut filled = 0;
        for &line in lines {
            let row = Row::new(line, longest + 1);
            filled += usize::from(!row.is_empty());
            if filled > longest || row.entries.len() > longest || rows.len() > 2 * longest {
                return Err(too_large(line));
            }
            rows.push(row);
        }
        // Bare separators are a row of blanks only where blanks are written as nothing.
        if !rows.iter().any(|row| !row.is_empty() && row.entries.contains(&"")) {
            rows.retain(|row| !row.is_empty());
        }
        match rows.len() {
            0 | 1 => Err(record.first().error("expected a game id, or a grid with no blank line between its rows")),
            height if height > longest => Err(too_large(rows[longest].line)),
            _ => Ok(Self { rows }),
        }
    }

    /// The entries as a grid of any shape, each read by `read`.
    ///
    /// Spreadsheets add empty rows and columns of their own, so one at an edge gets a warning.
    pub fn rectangle<T>(
        &self,
        record: &Record,
        read: impl FnMut(&Row<'a>, &'a str) -> Result<T, ReadError>,
    ) -> Result<Grid<T>, ReadError> {
        let (grid, first, last) = (self.grid(read)?, &self.rows[0], &self.rows[self.rows.len() - 1]);
        let has_empty_side =
            [0, grid.width() - 1].iter().any(|&at| self.rows.iter().all(|row| row.entries[at].is_empty()));
        if let Some(row) = [first, last].into_iter().find(|row| row.is_empty()).or(has_empty_side.then_some(first)) {
            let size = format!("{} rows of {}", grid.height(), grid.width());
            record.warn(
                row.line.error(format!("an empty row or column at the edge is read as part of the grid: {size}")),
            );
        }
        Ok(grid)
    }

    fn grid<T>(&self, mut read: impl FnMut(&Row<'a>, &'a str) -> Result<T, ReadError>) -> Result<Grid<T>, ReadError> {
        let (first, mut cells) = (&self.rows[0], Vec::new());
        let width = first.entries.len();
        for row in &self.rows {
            if row.entries.len() != width {
                let (length, above) = (row.entries.len(), first.line.number);
                let cause = format!("this row has {length} cells, but line {above} has {width}");
                let hint = if row.line.number == above + 1 { " (if that is a title, start it with #)" } else { "" };
                return Err(row.line.error(cause + hint));
            }
            for entry in &row.entries {
                cells.push(read(row, entry)?);
            }
        }
        Ok(Grid::from_cells(self.rows.len(), width, cells).expect("each row gave a cell for each column"))
    }

    /// The entries as a square grid, each read by `read`.
    pub fn square<T>(&self, read: impl FnMut(&Row<'a>, &'a str) -> Result<T, ReadError>) -> Result<Grid<T>, ReadError> {
        let grid = self.grid(read)?;
        let (height, width) = (grid.height(), grid.width());
        if height == width {
            return Ok(grid);
        }
        let hint = if height < width { "a blank line ends a puzzle" } else { "put a blank line between puzzles" };
        Err(self.rows[0]
            .line
            .error(format!("the grid must be square, but has {height} rows of {width} cells ({hint})")))
    }
}
