//! What the characters of a line mean: blanks, numbers, decoration or prose.

use crate::{MAX_SIZE, MIN_SIZE};

/// A cell as written, before the grid's size says whether it fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// `0`, which is a blank here but a number in some other alphabets.
    Zero,
    /// Any other sign for a blank.
    Blank,
    /// A blank written `-` or as an empty field. A line of these alone may be a mere divider.
    Faint,
    Number(u8),
    Letter(char),
    /// A spreadsheet's field that holds something else.
    Unreadable,
}

impl Cell {
    fn of(character: char) -> Self {
        match character {
            '0' => Self::Zero,
            '1'..='9' => Self::Number(character as u8 - b'0'),
            '-' => Self::Faint,
            _ if BLANKS.contains(&character) => Self::Blank,
            _ => Self::Letter(character),
        }
    }

    /// 0 for a blank. Letters count on from 9, and what is in no alphabet is too large for any grid.
    pub fn value(self) -> u8 {
        match self {
            Self::Zero | Self::Blank | Self::Faint => 0,
            Self::Number(number) => number,
            Self::Unreadable => u8::MAX,
            Self::Letter(letter) => letter.to_digit(36).map_or(u8::MAX, |value| value as u8),
        }
    }
}

const BLANKS: [char; 10] = ['.', '-', '_', '*', '?', 'x', 'X', '·', '•', '□'];
/// What separates the fields of a table.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The runs of letters, digits and blanks in `text`, each with its offset. All else is decoration.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !BLANKS.contains(&c)).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

/// A cell for each character.
pub(super) fn spelled(word: &str) -> Vec<Cell> {
    word.chars().map(Cell::of).collect()
}

fn letters(word: &str) -> usize {
    word.chars().filter(|&c| matches!(Cell::of(c), Cell::Letter(_))).count()
}

/// The side of a grid with this many cells.
pub(super) fn side_of(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && (MIN_SIZE..=MAX_SIZE).contains(side))
}

/// Whether a word is a whole grid, perhaps a damaged one, rather than a row, a ruler, a hash or a name.
pub(super) fn is_grid(word: &str) -> bool {
    let length = word.chars().count();
    let is_ruler = word.chars().all(|c| matches!(c, '-' | '_' | '*')) && length != 81;
    length > MAX_SIZE && !is_ruler && (length > 72 || 10 * letters(word) <= length)
}

/// Whether a word is language rather than cells. Rows of large grids have letters too, but up to P and among digits.
fn is_prose(word: &str) -> bool {
    let (length, letters) = (word.chars().count(), letters(word));
    let is_row = word.chars().all(|c| !c.is_lowercase() && Cell::of(c).value() <= MAX_SIZE as u8);
    let is_mostly_cells = length >= 4 && letters < length && (word.len() >= 10 || 2 * letters <= length);
    !(letters == 0 || length == 1 || (is_row && length >= 3) || is_mostly_cells || matches!(word, "null" | "None"))
}

/// The cells on a line that has no whole grid in one word. Empty if the line is a title.
pub(super) fn of_line(text: &str) -> Vec<Cell> {
    if let Some(row) = of_fields(text) {
        return row;
    }
    let runs = || text.split(':').map(|part| words(part).map(|word| word.1).collect::<Vec<_>>());
    let longest = |run: Vec<&str>| run.split(|word| is_prose(word)).map(of_words).max_by_key(Vec::len);
    let cells = runs().filter_map(longest).max_by_key(Vec::len).unwrap_or_default();
    let has_prose = text.contains(':') || words(text).any(|word| is_prose(word.1));
    let is_date =
        cells.len() == 10 && cells[4] == Cell::Faint && cells[7] == Cell::Faint && cells[0] == Cell::Number(2);
    if is_date || (has_prose && !matches!(cells.len(), 9 | 16 | MAX_SIZE..)) { Vec::new() } else { cells }
}

/// The cells of a spreadsheet's row, if nearly every field is one cell.
fn of_fields(text: &str) -> Option<Vec<Cell>> {
    // NumPy saves a matrix as `5.000e+00 0.000e+00`.
    let delimiters: &[char] = if text.contains("e+0") && !text.contains(DELIMITERS) { &[' '] } else { &DELIMITERS };
    let field = |field: &str| match field.trim_matches(|c: char| c.is_whitespace() || "\"'|".contains(c)) {
        "" => Some(Cell::Faint),
        word => number_in(word),
    };
    let fields: Vec<Option<Cell>> = text.split(delimiters).map(field).collect();
    let count = |test: fn(&Option<Cell>) -> bool| fields.iter().filter(|field| test(field)).count();
    let (odd, numbers) = (count(Option::is_none), count(|field| matches!(field, Some(Cell::Number(_) | Cell::Zero))));
    // An empty field is a blank, unless the line has another way of writing one.
    let has_other_blanks = count(|field| matches!(field, Some(Cell::Zero | Cell::Blank))) > 0;
    let cells = fields.iter().map(|field| field.unwrap_or(Cell::Unreadable));
    (fields.len() >= MIN_SIZE && (odd == 0 || (odd == 1 && numbers >= 2 && fields.len() >= 9)))
        .then(|| cells.filter(|&cell| !has_other_blanks || cell != Cell::Faint).collect())
}

/// Either each word is one cell, as in `12 . 3`, or each character is, as in `12. 4.6`.
fn of_words(words: &[&str]) -> Vec<Cell> {
    let are_numbers = words.iter().all(|word| number_in(word).is_some());
    if are_numbers && words.len() >= 9 {
        words.iter().filter_map(|word| number_in(word)).collect()
    } else {
        words
            .iter()
            .flat_map(|&word| if matches!(word, "null" | "None") { vec![Cell::Blank] } else { spelled(word) })
            .collect()
    }
}

/// The one cell that a word stands for, if it can stand for one.
fn number_in(word: &str) -> Option<Cell> {
    // Numerical programs write 5 as `5.`, `5.0` or `5e+00`. Three plain digits are three cells.
    let is_one_number =
        word.len() <= 2 || word.find(|c: char| !c.is_ascii_digit()).is_some_and(|digits| (1..=2).contains(&digits));
    let number = word.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && (0.0..100.0).contains(number));
    match number.filter(|_| is_one_number && word.starts_with(|c: char| c.is_ascii_digit())) {
        Some(0.0) => Some(Cell::Zero),
        Some(number) => Some(Cell::Number(number as u8)),
        None if matches!(word, "null" | "None" | "NaN" | "nan" | ".." | "--" | "__") => Some(Cell::Blank),
        None => Some(spelled(word)).filter(|cells| cells.len() == 1).map(|cells| cells[0]),
    }
}

/// Why these cells are not in the alphabet of a grid of side `size`, and the position of the first at fault.
pub(super) fn fault(cells: &[Cell], size: usize) -> Option<(usize, String)> {
    const EXPECTED: &str = "write 1-9 and then letters from A, or separated numbers, with . or 0 for a blank";
    let find = |test: &dyn Fn(Cell) -> bool| cells.iter().position(|&cell| test(cell));
    let first_letter = find(&|cell| matches!(cell, Cell::Letter(_)));
    if let Some(position) = first_letter.filter(|_| find(&|cell| matches!(cell, Cell::Number(_))).is_none()) {
        return Some((position, format!("the grid seems to be written in letters alone; {EXPECTED}")));
    }
    let has_other_blanks = find(&|cell| matches!(cell, Cell::Blank | Cell::Faint)).is_some();
    if let Some(position) = find(&|cell| cell == Cell::Zero).filter(|_| size > 9 && has_other_blanks) {
        return Some((
            position,
            format!("the grid seems to count from 0, as it has another sign for a blank; {EXPECTED}"),
        ));
    }
    let position = find(&|cell| usize::from(cell.value()) > size)?;
    let written = match cells[position] {
        Cell::Letter(letter) => format!("{letter:?}"),
        Cell::Unreadable => "text".into(),
        cell => cell.value().to_string(),
    };
    let (row, column) = (position / size + 1, position % size + 1);
    Some((position, format!("r{row}c{column} is {written}, which is neither a blank nor a number from 1 to {size}")))
}

/// Reads 81 digits and dots, the usual case, without a branch on any of them so that it compiles to vector code.
#[inline]
pub(super) fn plain(text: &[u8; 81]) -> Option<[u8; 81]> {
    let mut givens = [0; 81];
    for (given, &byte) in givens.iter_mut().zip(text) {
        *given = if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
    }
    let mut largest = [givens[80]; 16];
    for piece in givens.as_chunks::<16>().0 {
        largest = std::array::from_fn(|i| largest[i].max(piece[i]));
    }
    (largest.map(|given| given.saturating_sub(9)) == [0; 16]).then_some(givens)
}
