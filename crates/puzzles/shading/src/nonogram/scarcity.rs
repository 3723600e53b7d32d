//! A count that no single line can make: the sparse lines have few filled cells to give, and the runs that cross them
//! need some. Without it, a search proves each such shortage by trying every way to share the cells out.

use csp_core::ClueId;
use csp_kit::prelude::*;

/// A row or column.
pub(super) struct Line<'a> {
    pub cells: Vec<Atom>,
    pub lengths: &'a [usize],
    pub clue: ClueId,
}

impl Line<'_> {
    fn total(&self) -> usize {
        self.lengths.iter().fold(0, |total: usize, &length| total.saturating_add(length))
    }

    /// The fewest of the `marked` cells that the runs can cover. `None` if they do not fit the line.
    fn least_cover(&self, marked_before: &[usize]) -> Option<usize> {
        let slack = (self.cells.len() + 1).checked_sub(self.total().saturating_add(self.lengths.len()))?;
        // By how far the runs so far may be shifted from the start of the line.
        let (mut least, mut first) = (vec![0; slack + 1], 0);
        for &length in self.lengths {
            let mut best = usize::MAX;
            for (start, least) in (first..).zip(&mut least) {
                best = best.min(*least + marked_before[start + length] - marked_before[start]);
                *least = best;
            }
            first += length + 1;
        }
        least.pop()
    }
}

/// Shares the cells of the `lines` that have fewer than most among the `crossing` lines, if those need over half of them.
pub(super) fn share_sparse_lines(model: &mut Model, lines: &[Line], crossing: &[Line]) {
    let totals: Vec<usize> = lines.iter().map(|line| line.total().min(crossing.len() + 1)).collect();
    let filled: usize = totals.iter().sum();
    let is_sparse = |line: usize| totals[line] * lines.len() < filled;
    let sparse: Vec<usize> = (0..lines.len()).filter(|&line| is_sparse(line)).collect();
    let before: Vec<usize> = (0..=lines.len()).map(|line| sparse.partition_point(|&other| other < line)).collect();
    let Some(needs) = crossing.iter().map(|line| line.least_cover(&before)).collect::<Option<Vec<_>>>() else { return };
    let supply: usize = sparse.iter().map(|&line| totals[line]).sum();
    if 2 * needs.iter().sum::<usize>() <= supply {
        return;
    }
    let mut share = |(line, need): (&Line, usize)| {
        let share = model.var_for(sum(sparse.iter().map(|&place| line.cells[place])));
        model.implied([line.clue], share.ge(need as i64));
        share
    };
    let shares: Vec<IntVar> = crossing.iter().zip(needs).map(&mut share).collect();
    model.implied(sparse.iter().map(|&line| lines[line].clue), sum(shares).eq(supply as i64));
}
