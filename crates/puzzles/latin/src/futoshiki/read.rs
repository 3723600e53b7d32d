//! Reads Unequal's game ids and the typed form.

use csp_formats::{GameId, cell_name, is_blank, is_id_or_link, starts_with_word};
use csp_kit::prelude::*;

use super::{Futoshiki, SIDES};
use crate::square::{MAX_SIZE, SIZES};

pub(super) const LAYOUT: Layout =
    Layout::PARAGRAPHS.or_line(is_id_or_link).titles(starts_with_word).complete_once(has_all_rows);
const POINTING_DOWN: [char; 3] = ['v', 'V', '∨'];
const POINTING_UP: [char; 2] = ['^', '∧'];

pub(super) fn parse(record: &Record) -> Result<Instance, ReadError> {
    GameId::find(record)?.map_or_else(|| read_typed(record), read_id)
}

fn read_id(id: GameId) -> Result<Instance, ReadError> {
    let (size, line) = (id.size(SIZES)?, id.line);
    if id.setting('a').is_some() {
        return Err(line.error("this id is for Unequal's Adjacent mode, which is not futoshiki"));
    }
    let entries = id.description.trim_end_matches(',').split(',');
    let count = entries.clone().count();
    let entries = Grid::from_cells(size, size, entries.take(size * size + 1).collect())
        .ok_or_else(|| line.error(format!("a {size}x{size} grid has {} cells; the id lists {count}", size * size)))?;
    let (mut givens, mut signs) = (Vec::new(), Vec::new());
    for cell in entries.positions() {
        let number = entries[cell].trim_end_matches(char::is_alphabetic);
        givens.push(line.number(number, "a given", 0..=size as u8)?);
        for letter in entries[cell][number.len()..].chars() {
            let side = SIDES.iter().find(|side| side.1 == letter.to_ascii_uppercase());
            let other = side.and_then(|side| entries.steps(cell, &[side.2]).next());
            let stray = || line.error(format!("{letter:?} names no neighbour of {}", cell_name(cell)));
            let sign = (cell, other.ok_or_else(stray)?);
            if !signs.contains(&sign) {
                signs.push(sign);
            }
        }
    }
    Ok(Instance::with_givens(Futoshiki { size, signs }, givens))
}

/// The cells and signs on a line, each with its distance from the left: in fields if it has any, else in characters.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    // A line with more than this is refused whatever the rest holds.
    let most = 2 * MAX_SIZE + 1;
    if let Some(fields) = (Line { number: 0, text }).fields() {
        return fields.enumerate().filter(|(_, field)| !field.is_empty()).take(most).collect();
    }
    // Digits that touch are one number only if the line has the spaces to set numbers apart.
    let is_spaced = text.trim().contains(' ');
    let (mut tokens, mut rest, mut place) = (Vec::new(), text, 0);
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < most) {
        let digits = if is_spaced { rest.bytes().take_while(u8::is_ascii_digit).count() } else { 0 };
        let (token, after) = rest.split_at(digits.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some((place, token)));
        (rest, place) = (after, place + digits.max(1));
    }
    tokens
}

fn is_between_rows(text: &str) -> bool {
    text.contains(POINTING_DOWN) || text.contains(POINTING_UP) || tokens(text).is_empty()
}

/// A blank line inside a grid stands for a line without signs.
fn has_all_rows(text: &str) -> bool {
    let first = tokens(text.lines().next().unwrap_or_default());
    let width = first.iter().filter(|(_, token)| !matches!(*token, "<" | ">")).count();
    text.lines().filter(|line| !is_between_rows(line)).count() >= width
}

fn read_typed(record: &Record) -> Result<Instance, ReadError> {
    let size = record.lines.iter().filter(|line| !is_between_rows(line.text)).count();
    if !SIZES.contains(&size) {
        return Err(record.first().error(format!("expected a game id, or a grid of 2 to {MAX_SIZE} rows, not {size}")));
    }
    let (mut givens, mut signs) = (Vec::new(), Vec::new());
    // Where the cells of the last row are on their line.
    let mut places: Vec<usize> = Vec::new();
    for line in &record.lines {
        let row = givens.len() / size;
        let stray = |token| line.error(format!("{token:?} is not between two cells"));
        if is_between_rows(line.text) {
            for (place, token) in tokens(line.text).into_iter().filter(|(_, token)| !is_blank(token)) {
                let column = places.iter().position(|&cell| cell == place).filter(|_| row < size);
                let column =
                    column.ok_or_else(|| line.error(format!("{token:?} is not directly between two cells")))?;
                let (above, below) = ((row - 1, column), (row, column));
                signs.push(match token {
                    _ if token.starts_with(POINTING_DOWN) => (above, below),
                    _ if token.starts_with(POINTING_UP) => (below, above),
                    _ => return Err(line.error(format!("expected ^ or v between two rows, not {token:?}"))),
                });
            }
            continue;
        }
        places.clear();
        for (place, token) in tokens(line.text) {
            let column = places.len();
            match token {
                "<" | ">" if column == 0 || column >= size => return Err(stray(token)),
                "<" => signs.push(((row, column), (row, column - 1))),
                ">" => signs.push(((row, column - 1), (row, column))),
                _ => {
                    givens.push(if is_blank(token) { 0 } else { line.number(token, "a given", 0..=size as u8)? });
                    places.push(place);
                }
            }
        }
        if places.len() != size {
            let cause =
                format!("this row has {} cells, but the grid has {size} rows; write . for a blank", places.len());
            return Err(line.error(cause));
        }
    }
    Ok(Instance::with_givens(Futoshiki { size, signs }, givens))
}
