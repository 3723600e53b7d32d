//! Futoshiki: a Latin square with greater-than signs between some neighbours.

use std::sync::Arc;

use csp_core::Position;
use csp_formats::{GameId, cell_name, is_blank, is_id_or_link, starts_with_word};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use crate::square::{MAX_SIZE, SIZE, SIZES, kept, latin_square};

/// The kind `futoshiki`.
pub const KIND: Kind =
    Kind::new("futoshiki", "a Latin square with greater-than signs", LAYOUT, parse).settings(&[SIZE]).generated_from(
        |options| Ok(Arc::new(Futoshiki { size: options.number("size", SIZES)?.unwrap_or(5), signs: Vec::new() })),
    );

const LAYOUT: Layout = Layout::PARAGRAPHS.or_line(is_id_or_link).titles(starts_with_word).complete_once(has_all_rows);
/// Each side with its letter in a game id, and the step across it.
const SIDES: [(Side, char, (isize, isize)); 4] =
    [(Side::Top, 'U', (-1, 0)), (Side::Right, 'R', (0, 1)), (Side::Bottom, 'D', (1, 0)), (Side::Left, 'L', (0, -1))];
const POINTING_DOWN: [char; 3] = ['v', 'V', '∨'];
const POINTING_UP: [char; 2] = ['^', '∧'];

/// A futoshiki. Its cells run row by row, and a given is the number itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Futoshiki {
    /// The number of cells along a side.
    pub size: usize,
    /// Pairs of neighbours, the greater first.
    pub signs: Vec<(Position, Position)>,
}

/// The entry of [`SIDES`] that leads from one cell to the other.
fn side_between((from, to): (Position, Position)) -> Option<(Side, char)> {
    let step = (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize);
    SIDES.iter().find(|side| side.2 == step).map(|&(side, letter, _)| (side, letter))
}

impl Puzzle for Futoshiki {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = latin_square(model, self.size);
        for &(greater, less) in &self.signs {
            model.clue(format!("{} > {}", cell_name(greater), cell_name(less)), cells[greater].gt(cells[less]));
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::numbers(self.size, self.size, marks);
        for &sign in &self.signs {
            side_between(sign).into_iter().for_each(|(side, _)| board.greater(sign.0, side));
        }
        board.into()
    }
}

impl Generate for Futoshiki {
    fn write(&self, givens: &[u8]) -> String {
        let given = |(row, column)| givens.get(row * self.size + column).unwrap_or(&0).to_string();
        let mut entries = Grid::from_fn(self.size, self.size, given);
        for &sign in &self.signs {
            entries[sign.0].extend(side_between(sign).map(|(_, letter)| letter));
        }
        format!("{}:{},", self.size, entries.cells().join(","))
    }

    fn with_clues(&self, answer: &[i64], _: &mut Rng) -> Option<Arc<dyn Generate>> {
        let answer = Grid::from_cells(self.size, self.size, answer.to_vec())?;
        let pairs = answer.positions().flat_map(|cell| answer.neighbours(cell).map(move |other| (cell, other)));
        Some(Arc::new(Self { size: self.size, signs: pairs.filter(|&(a, b)| answer[a] > answer[b]).collect() }))
    }

    fn keeping(&self, keep: &[bool]) -> Option<Arc<dyn Generate>> {
        Some(Arc::new(Self { size: self.size, signs: kept(&self.signs, keep) }))
    }
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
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
