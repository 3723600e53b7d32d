//! The runs of true atoms in a line have given lengths, as in a nonogram or a roster.
//!
//! Each run gets a variable for its start. The filter finds the first and last start of each, and settles the cells
//! that are the same for all starts between. It is not domain consistent, but each reason has at most three atoms.

use crate::model::{Assignment, Atom, Constraint, Global, IntVar, Model, ModelError};
use crate::propagator::{Conflict, Context, Propagator, Setup, Wake};

/// The unbroken runs of atoms that hold have exactly these lengths, in this order. No length may be 0.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let days = model.bool_vars(7);
/// model.post(runs(&days, [3, 2]));
/// assert_eq!(model.solver().count()?, Count::Exact(3));
/// # Ok::<(), ModelError>(())
/// ```
pub fn runs(cells: impl IntoIterator<Item = impl Into<Atom>>, lengths: impl IntoIterator<Item = usize>) -> Constraint {
    let runs = Runs { cells: cells.into_iter().map(Into::into).collect(), lengths: lengths.into_iter().collect() };
    if runs.lengths.contains(&0) {
        return Constraint::invalid(ModelError::BadArgument("a run has a length of 0".into()));
    }
    Constraint::global(runs)
}

struct Runs {
    cells: Vec<Atom>,
    lengths: Vec<usize>,
}

impl Global for Runs {
    fn scope(&self) -> Vec<IntVar> {
        self.cells.iter().map(|cell| cell.var()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let found = self.cells.split(|&cell| !values.is_true(cell)).map(<[Atom]>::len);
        found.filter(|&length| length > 0).eq(self.lengths.iter().copied())
    }

    fn decompose(&self, model: &mut Model) {
        let needed =
            self.lengths.iter().fold(0, |needed: usize, &length| needed.saturating_add(length).saturating_add(1));
        let Some(slack) = (self.cells.len() + 1).checked_sub(needed) else { return model.post(false) };
        let (mut runs, mut first) = (Vec::new(), 0);
        for length in self.lengths.iter().map(|&length| length as i64) {
            runs.push(Run { start: model.int_var(first..=first + slack as i64), length });
            first += length + 1;
        }
        let end = self.cells.len() as i64;
        let mirrored = runs.iter().rev().map(|&Run { start, length }| Run { start: end - length - start, length });
        let cells: Vec<IntVar> = self.cells.iter().map(|&cell| model.indicator(cell)).collect();
        let backwards = Line { cells: cells.iter().rev().copied().collect(), runs: mirrored.collect() };
        model.post(Placement { lines: [Line { cells, runs }, backwards], known: Vec::new() });
    }
}

#[derive(Clone, Copy)]
struct Run {
    start: IntVar,
    length: i64,
}

#[derive(Clone)]
struct Line {
    /// 1 for filled and 0 for empty.
    cells: Vec<IntVar>,
    runs: Vec<Run>,
}

/// The runs start where their variables say.
#[derive(Clone)]
struct Placement {
    /// The line and its mirror image, whose first starts are the last ones of the line.
    lines: [Line; 2],
    /// Scratch: the state of each cell.
    known: Vec<u8>,
}

/// The state of a cell is the sum of its bounds.
const EMPTY: u8 = 0;
const OPEN: u8 = 1;
const FILLED: u8 = 2;

impl Line {
    /// Raises each start to the first that the cells and the other runs allow.
    fn push_right(&self, cx: &mut impl Context, known: &[u8]) -> Result<(), Conflict> {
        let last = |from: i64, to: i64, state| (from..to).rev().find(|&cell| known[cell as usize] == state);
        let mut index = 0;
        loop {
            // A run of no length stands just past the end of the line.
            let end = Run { start: IntVar::constant(self.cells.len() as i64), length: 0 };
            let Run { start, length } = self.runs.get(index).copied().unwrap_or(end);
            let previous = index.checked_sub(1).map(|index| self.runs[index]);
            let gap = previous.map_or(0, |previous| cx.min(previous.start) + previous.length);
            if let Some(previous) = previous.filter(|_| length > 0) {
                cx.set_min(start, gap + 1, |why| why.add(previous.start.ge(gap - previous.length)))?;
            }
            while let Some(empty) = last(cx.min(start), cx.min(start) + length, EMPTY) {
                cx.set_min(start, empty + 1, |why| {
                    why.all([self.cells[empty as usize].le(0), start.gt(empty - length)])
                })?;
            }
            match (last(gap, cx.min(start), FILLED), previous) {
                (None, _) if length == 0 => return Ok(()),
                (None, _) => index += 1,
                (Some(filled), _) => {
                    let reach = previous.map_or(Atom::FALSE, |previous| previous.start.gt(filled - previous.length));
                    cx.set(reach, |why| why.all([self.cells[filled as usize].ge(1), start.gt(filled)]))?;
                    index -= 1;
                }
            }
        }
    }

    /// Fills the cells that a run covers wherever it starts, and empties those that none can reach.
    fn settle_cells(&self, cx: &mut impl Context, known: &[u8]) -> Result<(), Conflict> {
        let open = |from: i64, to: i64| (from..to).filter(|&cell| known[cell as usize] == OPEN);
        for index in 0..=self.runs.len() {
            let (previous, next) = (index.checked_sub(1).map(|index| self.runs[index]), self.runs.get(index));
            let gap_start = previous.map_or(0, |run| cx.max(run.start) + run.length);
            let gap_end = next.map_or(self.cells.len() as i64, |run| cx.min(run.start));
            for cell in open(gap_start, gap_end) {
                let ended = previous.map(|run| run.start.le(cell - run.length));
                let reason = ended.into_iter().chain(next.map(|run| run.start.gt(cell)));
                cx.set(self.cells[cell as usize].le(0), |why| why.all(reason))?;
            }
            let Some(&Run { start, length }) = next else { break };
            for cell in open(cx.max(start), gap_end + length) {
                cx.set(self.cells[cell as usize].ge(1), |why| why.all([start.le(cell), start.gt(cell - length)]))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Placement {
    fn scope(&self) -> Vec<IntVar> {
        let Line { cells, runs } = &self.lines[0];
        cells.iter().copied().chain(runs.iter().map(|run| run.start)).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let Line { cells, runs } = &self.lines[0];
        let spans: Vec<_> =
            runs.iter().map(|run| values.value(run.start)..values.value(run.start) + run.length).collect();
        spans.windows(2).all(|pair| pair[0].end < pair[1].start)
            && (0..)
                .zip(cells)
                .all(|(at, &cell)| (values.value(cell) == 1) == spans.iter().any(|span| span.contains(&at)))
    }

    fn attach(&mut self, setup: &mut Setup) {
        let Line { cells, runs } = &self.lines[0];
        setup.wake_on_each(cells, Wake::Fixed);
        setup.wake_on_each(runs.iter().map(|run| run.start), Wake::Bounds);
        setup.idempotent();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let [forwards, backwards] = &self.lines;
        self.known.clear();
        self.known.extend(backwards.cells.iter().map(|&cell| (cx.min(cell) + cx.max(cell)) as u8));
        backwards.push_right(cx, &self.known)?;
        self.known.reverse();
        forwards.push_right(cx, &self.known)?;
        forwards.settle_cells(cx, &self.known)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Draw, Harness};

    fn lengths(draw: &mut Draw) -> Vec<usize> {
        (0..draw.size(0..=3)).map(|_| draw.size(1..=3)).collect()
    }

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| runs(draw.atoms(0..=7), lengths(draw))).assert();
        Harness::new(|draw| runs((0..9).map(|_| draw.var_in(0..=1).ge(1)).collect::<Vec<_>>(), lengths(draw))).assert();
    }
}
