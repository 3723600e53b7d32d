//! Skyscrapers: a Latin square of heights, with clues round the edge that count the towers in view.

use std::sync::Arc;

use csp_core::Position;
use csp_formats::{GameId, NUMBER_GRIDS, Table, is_blank};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;
use csp_kit::read::whole_number;

use crate::square::{MAX_SIZE, SIZE, SIZES, kept, latin_square, write_optional_givens};

/// The kind `skyscrapers`.
pub const KIND: Kind =
    Kind::new("skyscrapers", "a Latin square of towers, counted from each side", NUMBER_GRIDS, parse)
        .settings(&[SIZE])
        .generated_from(|options| {
            Ok(Arc::new(Skyscrapers { size: options.number("size", SIZES)?.unwrap_or(5), views: Vec::new() }))
        });

/// An automaton prunes all that a clue can, but its size grows as the fourth power of the side.
const MAX_AUTOMATON: usize = 9;

/// A skyscrapers puzzle. Its cells run row by row, and a given is the height itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skyscrapers {
    /// The number of cells along a side.
    pub size: usize,
    /// The clues.
    pub views: Vec<View>,
}

/// How many towers of a row or column are taller than all in front of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// Where the viewer stands.
    pub side: Side,
    /// The row or column, from 0.
    pub line: usize,
    /// The number of towers in view.
    pub count: usize,
}

/// Every place for a clue, in the order of a game id.
fn viewpoints(size: usize) -> impl Iterator<Item = (Side, usize)> {
    [Side::Top, Side::Bottom, Side::Left, Side::Right]
        .into_iter()
        .flat_map(move |side| (0..size).map(move |i| (side, i)))
}

/// The cells in a line of sight, the nearest first.
fn sight(side: Side, line: usize, size: usize) -> impl Iterator<Item = Position> {
    (0..size).map(move |distance| match side {
        Side::Top => (distance, line),
        Side::Bottom => (size - 1 - distance, line),
        Side::Left => (line, distance),
        Side::Right => (line, size - 1 - distance),
    })
}

impl View {
    fn name(self) -> String {
        let place = match self.side {
            Side::Top => "above column",
            Side::Bottom => "below column",
            Side::Left => "left of row",
            Side::Right => "right of row",
        };
        format!("the {} {place} {}", self.count, self.line + 1)
    }
}

/// Accepts the lines with `count` towers in view. Its state is the tallest tower so far and the number seen.
fn counter(size: usize, count: usize) -> Automaton {
    let state = |tallest: usize, seen: usize| tallest * (count + 1) + seen;
    // The tallest of all is the last in view, and each of those still to be seen needs a height of its own.
    let is_live = |tallest, seen| seen <= count && count - seen <= size - tallest && (seen < count || tallest == size);
    let mut transitions = Vec::new();
    for tallest in 0..=size {
        for seen in (tallest.min(1)..=tallest).filter(|&seen| is_live(tallest, seen)) {
            let from = state(tallest, seen);
            transitions.extend((1..tallest).map(|height| (from, height as i64, from)));
            let taller = (tallest + 1..=size).filter(|&height| is_live(height, seen + 1));
            transitions.extend(taller.map(|height| (from, height as i64, state(height, seen + 1))));
        }
    }
    Automaton::new(state(0, 0), transitions, [state(size, count)])
}

/// The same for a long line, by the tallest tower so far at each step. It prunes less, and is linear in size.
fn skyline(model: &mut Model, towers: &[IntVar], count: i64) -> Constraint {
    let (size, mut tallest, mut in_view) = (towers.len() as i64, towers[0], Vec::new());
    for &tower in &towers[1..] {
        in_view.push(model.reify(tower.gt(tallest)));
        tallest = model.var_for(maximum([tallest, tower]));
    }
    let leaves_room = |(&tower, distance): (&IntVar, i64)| tower.le(size - count + 1 + distance);
    sum(in_view).eq(count - 1) & all(towers.iter().zip(0..count).map(leaves_room))
}

impl Puzzle for Skyscrapers {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = latin_square(model, self.size);
        for &view in &self.views {
            let towers = cells.pick(sight(view.side, view.line, self.size));
            let constraint = match self.size {
                ..=MAX_AUTOMATON => regular(towers, &counter(self.size, view.count)),
                _ => skyline(model, &towers, view.count as i64),
            };
            model.clue(view.name(), constraint);
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::numbers(self.size, self.size, marks);
        self.views.iter().for_each(|view| board.margin(view.side, view.line, [view.count]));
        board.into()
    }
}

impl Generate for Skyscrapers {
    fn write(&self, givens: &[u8]) -> String {
        let clue =
            |place| self.views.iter().find(|view| (view.side, view.line) == place).map(|view| view.count.to_string());
        let clues: Vec<String> = viewpoints(self.size).map(|place| clue(place).unwrap_or_default()).collect();
        format!("{}:{}{}", self.size, clues.join("/"), write_optional_givens(givens, self.size))
    }

    fn with_clues(&self, answer: &[i64], _: &mut Rng) -> Option<Arc<dyn Generate>> {
        let (size, answer) = (self.size, Grid::from_cells(self.size, self.size, answer.to_vec())?);
        let view = |(side, line)| {
            let mut skyline = answer.pick(sight(side, line, size));
            skyline.dedup_by(|behind, tallest| behind < tallest);
            View { side, line, count: skyline.len() }
        };
        Some(Arc::new(Self { size, views: viewpoints(size).map(view).collect() }))
    }

    fn keeping(&self, keep: &[bool]) -> Option<Arc<dyn Generate>> {
        Some(Arc::new(Self { size: self.size, views: kept(&self.views, keep) }))
    }
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    GameId::find(record)?.map_or_else(|| read_typed(record), read_id)
}

fn read_id(id: GameId) -> Result<Instance, ReadError> {
    let size = id.size(SIZES)?;
    let (clues, givens) = id.description.split_once(',').unwrap_or((id.description, ""));
    let count = clues.split('/').count();
    if count != 4 * size {
        return Err(id
            .line
            .error(format!("a {size}x{size} grid has {} places for clues; the id lists {count}", 4 * size)));
    }
    let mut views = Vec::new();
    for ((side, line), clue) in viewpoints(size).zip(clues.split('/')).filter(|(_, clue)| !clue.is_empty()) {
        views.push(View { side, line, count: id.line.number(clue, "a clue", 1..=size)? });
    }
    let givens = if givens.is_empty() { Vec::new() } else { id.givens(givens, size)? };
    Ok(Instance::with_givens(Skyscrapers { size, views }, givens))
}

/// Reads the grid inside a frame of clues. The frame's corners may be left out.
fn read_typed(record: &Record) -> Result<Instance, ReadError> {
    let mut table = Table::new(record, &record.lines, MAX_SIZE + 2)?;
    let (size, width) = (table.rows.len() - 2, table.rows[1].entries.len());
    if size < *SIZES.start() {
        return Err(record.first().error("expected a grid of at least 2x2 cells inside a frame of clues"));
    }
    let is_written = |&entry: &&str| !is_blank(entry) && whole_number(entry) != Some(0);
    for row in [0, size + 1] {
        let row = &mut table.rows[row];
        if row.entries.len() + 2 == width {
            row.entries = [&[""], &row.entries[..], &[""]].concat();
        } else if row.entries.len() == width && row.entries.iter().step_by(size + 1).any(is_written) {
            return Err(row.line.error("this should be a row of clues, with nothing in its corners"));
        }
    }
    let frame = table.square(|row, entry| row.number(entry, "a clue or given", 1..=size as i64))?;
    let view = |(side, line): (Side, usize)| {
        let count = sight(side, line + 1, size + 2).next().and_then(|edge| frame[edge])?;
        Some(View { side, line, count: count as usize })
    };
    let givens = Grid::from_fn(size, size, |(row, column)| frame[(row + 1, column + 1)].unwrap_or(0) as u8);
    let puzzle = Skyscrapers { size, views: viewpoints(size).filter_map(view).collect() };
    Ok(Instance::with_givens(puzzle, givens.cells().to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_a_clue_allow_the_same_lines() {
        // The orders of six towers with so many in view: Stirling numbers of the first kind.
        for (count, orders) in (1..).zip([120, 274, 225, 85, 15, 1]) {
            let mut model = Model::new();
            let towers = model.int_vars(6, 1..=6);
            model.post(all_different(&towers));
            let long = skyline(&mut model, &towers, count as i64);
            model.post(long);
            assert_eq!(model.solver().count(), Ok(Count::Exact(orders)));
            model.post(regular(&towers, &counter(6, count)));
            assert_eq!(model.solver().count(), Ok(Count::Exact(orders)));
        }
    }
}
