//! Puts grids together from rows. A missing or damaged row spoils its own grid and never shifts into the next.

use csp_kit::read::{Found, ReadError};

use super::cells::Cell;
use super::grids::Grids;
use crate::MIN_SIZE;

/// Rows with no break between them are held up to about this many, to see whether they divide into grids.
const ROWS_HELD: usize = 4096;

pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<Cell>,
}

impl Row {
    /// Dashes or commas alone: a row of blanks in a grid that writes blanks so, and otherwise a divider.
    pub fn is_doubtful(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Faint)
    }
}

#[derive(Default)]
pub(super) struct Rows {
    /// The rows since the last blank line.
    paragraph: Vec<Row>,
    /// How many of those are not doubtful.
    sure_rows: usize,
    /// The start of a grid from before that line, as when blank lines stand between bands of boxes.
    started: Vec<Row>,
}

impl Rows {
    /// Whether the rows in hand make whole grids, or there are none.
    pub fn is_between_grids(&self) -> bool {
        let sure = self.started.iter().chain(&self.paragraph).filter(|row| !row.is_doubtful());
        (self.started.len() + self.sure_rows).is_multiple_of(usual_width(sure))
    }

    pub fn add(&mut self, row: Row, grids: &mut Grids, found: &mut Found) {
        self.sure_rows += usize::from(!row.is_doubtful());
        self.paragraph.push(row);
        if self.paragraph.len() >= 2 * ROWS_HELD || (self.paragraph.len() >= ROWS_HELD && self.is_between_grids()) {
            self.end_paragraph(grids, found);
        }
    }

    /// Reports the rows in hand if they make whole grids.
    pub fn pause(&mut self, grids: &mut Grids, found: &mut Found) {
        if self.is_between_grids() {
            self.end_paragraph(grids, found);
        }
    }

    pub fn end_paragraph(&mut self, grids: &mut Grids, found: &mut Found) {
        let mut rows = std::mem::take(&mut self.paragraph);
        self.sure_rows = 0;
        let sure = || self.started.iter().chain(&rows).filter(|row| !row.is_doubtful());
        let (width, has_faint_blanks) = (usual_width(sure()), sure().any(|row| row.cells.contains(&Cell::Faint)));
        let is_whole_without = sure().count().is_multiple_of(width);
        rows.retain(|row| !row.is_doubtful() || (has_faint_blanks && row.cells.len() == width && !is_whole_without));

        let may_be_list = are_small_grids(&self.started) && (rows.is_empty() || are_small_grids(&rows));
        if !may_be_list && self.started.len() + rows.len() > usual_width(self.started.iter()) {
            self.report(grids, found);
        }
        self.started.append(&mut rows);
        // A seventeenth line would show that sixteen are a list of small grids.
        let rows_needed = usual_width(self.started.iter()) + usize::from(are_small_grids(&self.started));
        if self.started.len() >= rows_needed {
            self.report(grids, found);
        }
    }

    /// Nothing more can belong to the grid in hand.
    pub fn end_grid(&mut self, grids: &mut Grids, found: &mut Found) {
        if !(self.paragraph.is_empty() && self.started.is_empty()) {
            self.end_paragraph(grids, found);
            self.report(grids, found);
        }
    }

    fn report(&mut self, grids: &mut Grids, found: &mut Found) {
        let mut rows = std::mem::take(&mut self.started);
        // A delimiter at the end of each row looks like a column of blanks, but for the count.
        let is_one_too_wide = |row: &Row| row.cells.len() == rows.len() + 1 && row.cells.last() == Some(&Cell::Faint);
        if rows.len() == 9 && rows.iter().all(is_one_too_wide) {
            rows.iter_mut().for_each(|row| row.cells.truncate(9));
        }
        let follows_small_grid = grids.last.as_ref().is_some_and(|last| last.0 == 4);
        if are_small_grids(&rows) && grids.variant.size().is_none() && (rows.len() != 16 || follows_small_grid) {
            rows.iter().for_each(|row| grids.report(&row.cells, &[row.line], found));
        } else if !rows.is_empty() {
            report_grids(&rows, grids, found);
        }
    }
}

/// The commonest width among the first few rows, so that one damaged row is outvoted.
fn usual_width<'a>(rows: impl Iterator<Item = &'a Row>) -> usize {
    let widths: Vec<usize> = rows.take(9).map(|row| row.cells.len()).collect();
    widths.iter().copied().max_by_key(|&width| widths.iter().filter(|&&other| other == width).count()).unwrap_or(0)
}

/// Whether these look like a list of 4x4 grids, a line each, allowing for a few damaged ones.
fn are_small_grids(rows: &[Row]) -> bool {
    let has_large_number = |row: &&Row| row.cells.iter().any(|cell| cell.value() > 4);
    usual_width(rows.iter()) == 16 && rows.iter().filter(has_large_number).count() <= rows.len() / 17
}

fn report_grids(rows: &[Row], grids: &mut Grids, found: &mut Found) {
    let width = usual_width(rows.iter());
    if width < MIN_SIZE || !rows.len().is_multiple_of(width) {
        return found.invalid(misfit(rows));
    }
    for grid in rows.chunks(width) {
        if grid.iter().all(|row| row.cells.len() == width) {
            let cells: Vec<Cell> = grid.iter().flat_map(|row| row.cells.iter().copied()).collect();
            grids.report(&cells, &grid.iter().map(|row| row.line).collect::<Vec<_>>(), found);
        } else {
            found.invalid(misfit(grid));
        }
    }
}

/// Says why some rows are not a grid.
fn misfit(rows: &[Row]) -> ReadError {
    let (width, first, last) = (usual_width(rows.iter()), rows[0].line, rows[rows.len() - 1].line);
    match rows.iter().find(|row| row.cells.len() != width) {
        Some(row) => {
            ReadError::new(row.line, format!("{} cells, but the rows around it have {width}", row.cells.len()))
        }
        None if rows.len() == 1 => ReadError::new(first, format!("{width} cells, which is not a whole grid")),
        None => {
            let cause = format!("{} rows of {width} cells, down to line {last}, do not make a square grid", rows.len());
            ReadError::new(first, cause)
        }
    }
}
