//! Game ids of Simon Tatham's Portable Puzzle Collection: `parameters:description`.

use std::ops::RangeInclusive;

use csp_core::Position;
use csp_kit::prelude::*;

use crate::layout::refuse_other_columns;
use crate::regions::regions_from_links;

/// The most cells that one letter skips.
const LONGEST_SKIP: usize = 26;
/// The open borders that `z` stands for. Unlike the other letters, it has no wall after them.
const LONGEST_OPENING: usize = 25;

/// A game id, such as `7x7m2:2c1c2d…`.
#[derive(Clone, Copy, Debug)]
pub struct GameId<'a> {
    /// The line that it is on.
    pub line: Line<'a>,
    /// What comes before the colon.
    pub parameters: &'a str,
    /// What comes after it.
    pub description: &'a str,
}

/// How a list of cells writes its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// In decimal, with `_` between two numbers.
    Decimal,
    /// As one character each, with `A` for 10.
    Single,
}

/// The id in the address of the collection's web version, or else all of `text`.
fn without_address(text: &str) -> &str {
    text.split_once(".html#").map_or(text, |(_, id)| id)
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

impl<'a> GameId<'a> {
    pub(crate) fn is_one(text: &str) -> bool {
        let text = without_address(text);
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.trim_start_matches(|c: char| c.is_ascii_alphanumeric()).starts_with([':', '#'])
    }

    /// The id that a record consists of, if it does.
    pub fn find(record: &Record<'a>) -> Result<Option<Self>, ReadError> {
        Self::on(record.first())?.map(|id| refuse_other_columns(id.line).map(|()| id)).transpose()
    }

    /// The id that a line consists of, if it does.
    pub fn on(line: Line<'a>) -> Result<Option<Self>, ReadError> {
        if !Self::is_one(line.text) {
            return Ok(None);
        }
        let Some((parameters, description)) = without_address(line.text).split_once(':') else {
            return Err(line.error("this is a random seed; give the game id, which has a colon where this has #"));
        };
        Ok(Some(Self { line, parameters, description: description.trim() }))
    }

    /// The number that the parameters start with.
    pub fn size(&self, range: RangeInclusive<usize>) -> Result<usize, ReadError> {
        self.line.number(split_number(self.parameters).0, "the size", range)
    }

    /// The two numbers of parameters such as `7x5`, in that order. One number stands for both.
    pub fn sides(&self, longest: usize) -> Result<(usize, usize), ReadError> {
        let (first, second, _) = self.split_parameters();
        let side = |text| self.line.number(text, "a side", 1..=longest);
        Ok((side(first)?, side(second)?))
    }

    /// The parameters after the sides and before the difficulty.
    pub fn flags(&self) -> &'a str {
        self.split_parameters().2.split('d').next().unwrap_or_default()
    }

    fn split_parameters(&self) -> (&'a str, &'a str, &'a str) {
        let (first, rest) = split_number(self.parameters);
        match rest.strip_prefix(['x', 'X']).map(split_number) {
            Some((second, rest)) if !second.is_empty() => (first, second, rest),
            _ => (first, first, rest),
        }
    }

    /// The digits after `letter` in the parameters, if it is there.
    pub fn setting(&self, letter: char) -> Option<&'a str> {
        self.parameters.split_once(letter).map(|(_, rest)| split_number(rest).0)
    }

    /// Reads a list of cells, in which `a` to `z` skip 1 to 26. `what` names its numbers in errors.
    pub fn cells(
        &self,
        mut text: &str,
        (height, width): (usize, usize),
        digits: Digits,
        (what, range): (&str, RangeInclusive<i64>),
    ) -> Result<Grid<Option<i64>>, ReadError> {
        let (mut cells, expected) = (Vec::with_capacity(height * width), height * width);
        while let Some(first) = text.chars().next().filter(|_| cells.len() <= expected) {
            let mut length = first.len_utf8();
            match (first, digits) {
                ('a'..='z', _) => cells.resize(cells.len() + (first as usize - 'a' as usize + 1), None),
                ('_', Digits::Decimal) => {}
                ('0'..='9', Digits::Decimal) => {
                    length = split_number(text).0.len();
                    cells.push(Some(self.line.number(&text[..length], what, range.clone())?));
                }
                ('0'..='9' | 'A'..='Z', Digits::Single) => {
                    let value = first.to_digit(36).unwrap_or_default().to_string();
                    cells.push(Some(self.line.number(&value, what, range.clone())?));
                }
                _ => return Err(self.line.error(format!("{first:?} has no meaning in a list of cells"))),
            }
            text = &text[length..];
        }
        let listed = if cells.len() > expected { "more".into() } else { cells.len().to_string() };
        Grid::from_cells(height, width, cells).ok_or_else(|| {
            self.line.error(format!("a {width}x{height} grid has {expected} cells; the id lists {listed}"))
        })
    }

    /// Reads the [givens](Instance::givens) of a square grid of numbers from a list of cells.
    pub fn givens(&self, text: &str, size: usize) -> Result<Vec<u8>, ReadError> {
        let cells = self.cells(text, (size, size), Digits::Decimal, ("a given", 1..=size as i64))?;
        Ok(cells.cells().iter().map(|given| given.unwrap_or(0) as u8).collect())
    }

    /// Reads a list of walls, and numbers the regions between them in order of their first cells.
    pub fn regions(&self, mut text: &str, size: usize) -> Result<Grid<usize>, ReadError> {
        // One more wall ends the list.
        let expected = 2 * size * (size - 1) + 1;
        let mut is_open = Vec::with_capacity(expected);
        while let Some(symbol) = text.chars().next().filter(|_| is_open.len() <= expected) {
            let (opening, has_wall) = match symbol {
                '_' => (0, true),
                'z' => (LONGEST_OPENING, false),
                'a'..='y' => (symbol as usize - 'a' as usize + 1, true),
                _ => return Err(self.line.error(format!("{symbol:?} has no meaning in a list of walls"))),
            };
            let (count, rest) = split_number(&text[1..]);
            let count = if count.is_empty() { 1 } else { self.line.number(count, "a run of walls", 1..=expected)? };
            for _ in 0..count {
                is_open.resize(is_open.len() + opening, true);
                is_open.extend(has_wall.then_some(false));
            }
            text = rest;
        }
        if is_open.len() != expected {
            let length = if is_open.len() < expected { "short" } else { "long" };
            return Err(self.line.error(format!("the list of walls is too {length} for a {size}x{size} grid")));
        }
        let links = borders(size).zip(is_open).filter_map(|(border, is_open)| is_open.then_some(border));
        Ok(regions_from_links(size, size, links))
    }
}

/// The borders between side-by-side cells row by row, then those between stacked cells column by column.
fn borders(size: usize) -> impl Iterator<Item = (Position, Position)> {
    let steps = move || (0..size).flat_map(move |line| (1..size).map(move |step| (line, step)));
    let across = steps().map(|(row, step)| ((row, step - 1), (row, step)));
    across.chain(steps().map(|(column, step)| ((step - 1, column), (step, column))))
}

fn letter(count: usize) -> char {
    char::from(b'a' + count as u8 - 1)
}

/// Writes a list of cells, as [`GameId::cells`] reads it.
pub fn write_cells(cells: &[Option<i64>], digits: Digits) -> String {
    let mut text = String::new();
    for run in cells.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let numbers = run.iter().flatten();
        match (run[0], digits) {
            (None, _) => text.extend(run.chunks(LONGEST_SKIP).map(|skip| letter(skip.len()))),
            (_, Digits::Decimal) => text += &numbers.map(i64::to_string).collect::<Vec<_>>().join("_"),
            (_, Digits::Single) => {
                text.extend(numbers.filter_map(|&n| char::from_digit(n as u32, 36)).map(|c| c.to_ascii_uppercase()));
            }
        }
    }
    text
}

/// Writes the walls between the regions of a square grid, as [`GameId::regions`] reads them.
pub fn write_walls<T: PartialEq>(regions: &Grid<T>) -> String {
    let (mut text, mut opening) = (String::new(), 0);
    for is_open in borders(regions.width()).map(|(a, b)| regions[a] == regions[b]).chain([false]) {
        if is_open {
            opening += 1;
            continue;
        }
        text += &"z".repeat(opening / LONGEST_OPENING);
        opening %= LONGEST_OPENING;
        text.push(if opening == 0 { '_' } else { letter(opening) });
        opening = 0;
    }
    text
}
