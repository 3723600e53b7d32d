//! Game ids of Solo, the Sudoku of Simon Tatham's collection: `3x3:a3d1_9…`, `3x3x:…` and `9j:…,walls`.

use csp_formats::GameId;
use csp_kit::prelude::*;

use crate::{MAX_SIZE, Sudoku};

/// The id on a line. A number, a colon and a row of digits is a labelled grid, and no id.
pub(super) fn find(line: Line<'_>) -> Option<GameId<'_>> {
    let is_solo = |id: &GameId| {
        id.parameters.contains(['x', 'j'])
            && id.description.contains(|c: char| c.is_ascii_lowercase() || c == '_')
            && !id.description.contains(['.', ' '])
    };
    GameId::on(line).ok().flatten().filter(is_solo)
}

pub(super) fn read(id: GameId) -> Result<(Sudoku, Vec<u8>), ReadError> {
    if id.flags().contains('k') {
        return Err(id.line.error("this id has cages; its kind is killer"));
    }
    let (givens, walls) = id.description.split_once(',').unwrap_or((id.description, ""));
    let shape = if id.flags().contains('j') {
        Sudoku::jigsaw(id.regions(walls, id.size(1..=MAX_SIZE)?)?.cells())
    } else {
        let (height, width) = id.sides(MAX_SIZE)?;
        Sudoku::with_boxes(height, width)
    };
    let shape = shape.map_err(|error| id.line.error(error.to_string()))?.diagonals(id.flags().contains('x'));
    let givens = id.givens(givens, shape.size())?;
    Ok((shape, givens))
}
