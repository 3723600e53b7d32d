//! The notations that several kinds of puzzle share.
//!
//! The layouts [`NUMBER_GRIDS`] and [`MAPS`] cut a file into puzzles. Each is a [`GameId`] of Simon Tatham's
//! collection, a puzz.link [`Link`], or a [`Table`] that a person has typed.

mod game_id;
mod layout;
mod link;
mod regions;
mod table;

pub use game_id::{Digits, GameId, write_cells, write_walls};
pub use layout::{MAPS, NUMBER_GRIDS, has_prose, is_id_or_link, starts_with_word};
pub use link::Link;
pub use regions::{members, regions_from_labels};
pub use table::{Row, Table, is_blank};

/// A cell as messages name it: `r1c2` is in the first row and the second column.
pub fn cell_name((row, column): csp_core::Position) -> String {
    format!("r{}c{}", row + 1, column + 1)
}
