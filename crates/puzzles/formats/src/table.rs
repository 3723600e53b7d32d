//! Grids as people type them, or as a spreadsheet saves them.

use std::ops::RangeInclusive;

use csp_kit::prelude::*;
use csp_kit::read::whole_number;

/// The most empty rows or columns that a spreadsheet may add round a grid.
const MAX_PADDING: usize = 1000;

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
    /// Splits into fields, or else at spaces, or else into characters. It stops after `most` entries.
    fn new(line: Line<'a>, most: usize) -> Self {
        let text = line.text.trim().trim_matches('"');
        let entries = match line.fields() {
            Some(fields) => fields.take(most).collect(),
            None if text.contains(char::is_whitespace) => text.split_whitespace().take(most).collect(),
            None => text.split_inclusive(|_| true).take(most).collect(),
        };
        Self { line, entries }
    }

    fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| entry.is_empty())
    }

    /// The number in an entry, or `None` for a blank. `what` names it in errors.
    pub fn number(&self, entry: &str, what: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, ReadError> {
        if is_blank(entry) || (whole_number(entry) == Some(0) && !range.contains(&0)) {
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
        let (mut rows, most) = (Vec::new(), longest + MAX_PADDING);
        for &line in lines {
            let row = Row::new(line, most + 1);
            if rows.len() == most || row.entries.len() > most {
                return Err(too_large(line));
            }
            rows.push(row);
        }
        drop_padding(&mut rows)?;
        match rows.get(longest).or_else(|| rows.iter().find(|row| row.entries.len() > longest)) {
            _ if rows.len() < 2 => {
                Err(record.first().error("expected a game id, or a grid with no blank line between its rows"))
            }
            Some(row) => Err(too_large(row.line)),
            None => Ok(Self { rows }),
        }
    }

    /// The entries as a grid of any shape, each read by `read`.
    ///
    /// Where blanks are empty fields, an empty row or column at an edge may be padding, so it gets a warning.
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
        let hint = if height < width && self.rows.iter().all(|row| row.entries[width - 1].is_empty()) {
            "a separator at the end of each row adds a column"
        } else if height < width {
            "a blank line ends a puzzle"
        } else if self.rows.iter().any(Row::is_empty) {
            "a row of bare separators counts"
        } else {
            "put a blank line between puzzles"
        };
        Err(self.rows[0]
            .line
            .error(format!("the grid must be square, but has {height} rows of {width} cells ({hint})")))
    }
}

/// Drops the empty rows and columns round a grid that writes something in every cell.
fn drop_padding(rows: &mut Vec<Row>) -> Result<(), ReadError> {
    let is_written = |entry: &&str| !entry.is_empty();
    let left = rows.iter().filter_map(|row| row.entries.iter().position(is_written)).min().unwrap_or(0);
    let right = rows.iter().filter_map(|row| row.entries.iter().rposition(is_written)).max().unwrap_or(0) + 1;
    if !rows.iter().all(|row| row.is_empty() || row.entries.iter().take(right).skip(left).all(is_written)) {
        return Ok(());
    }
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().take_while(|row| row.is_empty()).count());
    for row in rows {
        if row.is_empty() {
            return Err(row.line.error("an empty row: write . in its cells, or make it a blank line between puzzles"));
        }
        row.entries.truncate(right);
        row.entries.drain(..left);
    }
    Ok(())
}
