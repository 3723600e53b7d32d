//! How files are laid out in which ids and addresses take a line each, and typed puzzles take several.

use csp_kit::read::{Layout, Line, ReadError};

use crate::{GameId, Link};

/// For grids of numbers, in which an empty field is a blank.
pub const NUMBER_GRIDS: Layout = Layout::PARAGRAPHS.or_line(is_id_or_link).titles(starts_with_word).with_empty_rows();

/// For maps with a label in each cell.
pub const MAPS: Layout = Layout::PARAGRAPHS.or_line(is_id_or_link).titles(has_prose);

/// Whether a line is a [`GameId`] or a [`Link`].
pub fn is_id_or_link(text: &str) -> bool {
    GameId::is_one(text) || Link::is_one(text)
}

/// Ids have commas of their own, so the next column of a table could be a note or the rest of the id.
pub(crate) fn refuse_other_columns(line: Line) -> Result<(), ReadError> {
    if line.text.contains(['"', ';', '\t']) {
        return Err(line.error("this row has several columns; give each puzzle a line to itself"));
    }
    Ok(())
}

/// Whether a line starts with three letters, as a title does and a row of numbers does not.
pub fn starts_with_word(text: &str) -> bool {
    text.trim_start_matches('"').chars().take(3).filter(|c| c.is_alphabetic()).count() == 3
}

/// Whether a line has a word of three letters among others, as a title does and a row of short labels does not.
pub fn has_prose(text: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    text.contains(is_gap) && text.split(is_gap).any(starts_with_word)
}
