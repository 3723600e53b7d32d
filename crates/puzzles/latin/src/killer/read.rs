//! Reads Solo's game ids, SumoCue strings and the typed form.

use csp_formats::{Digits, GameId, cell_name, members, regions_from_labels};
use csp_kit::prelude::*;
use csp_sudoku::{MAX_SIZE, MIN_SIZE, ShapeError, Sudoku};

use super::Killer;
use crate::cages::{Cage, Typed};

/// Above the sum of a whole grid of the largest size.
const MAX_TOTAL: i64 = 9999;
/// A SumoCue string has `total * 256 + cage` for each cell.
const SUMOCUE_CAGES: i64 = 256;

pub(super) fn parse(record: &Record) -> Result<Instance, ReadError> {
    match GameId::find(record)? {
        Some(id) if id.description.contains(':') => read_sumocue(id),
        Some(id) => read_solo(id),
        None => {
            let Typed { size, cages, givens } =
                Typed::read(record, |line, text, _| line.number(text.trim_end_matches('+'), "a total", 1..=MAX_TOTAL))?;
            let sudoku = shape(record.first(), Sudoku::new(size))?.diagonals(record.options.flag("diagonal"));
            Ok(Instance::with_givens(Killer { sudoku, cages }, givens))
        }
    }
}

fn shape(line: Line, shape: Result<Sudoku, ShapeError>) -> Result<Sudoku, ReadError> {
    shape.map_err(|error| line.error(error.to_string()))
}

/// Reads `3x3::k:` and a number for each cell. A `d` between the first two colons adds the diagonals.
fn read_sumocue(id: GameId) -> Result<Instance, ReadError> {
    let (line, (height, width)) = (id.line, id.sides(MAX_SIZE)?);
    let sudoku = shape(line, Sudoku::with_boxes(height, width))?;
    let (size, mut fields) = (sudoku.size(), id.description.trim_end_matches(':').split(':'));
    let (Some(variant @ ("" | "d")), Some("k")) = (fields.next(), fields.next()) else {
        return Err(line.error("a SumoCue string starts with 3x3::k: or 3x3:d:k:"));
    };
    let count = fields.clone().count();
    let codes =
        fields.take(size * size + 1).map(|code| line.number(code, "a cell's code", 0..=MAX_TOTAL * SUMOCUE_CAGES));
    let codes = Grid::from_cells(size, size, codes.collect::<Result<_, _>>()?).ok_or_else(|| {
        line.error(format!("a {size}x{size} grid has {} cells; the string lists {count}", size * size))
    })?;
    let groups = members(&regions_from_labels(&codes)).into_iter();
    let cages = groups.map(|cells| Cage { clue: codes[cells[0]] / SUMOCUE_CAGES, cells }).filter(|cage| cage.clue > 0);
    Ok(Instance::new(Killer { sudoku: sudoku.diagonals(variant == "d"), cages: cages.collect() }))
}

/// Reads `3x3k:givens,walls,totals`. With `x` the diagonals count, and with `j` the walls of the regions come second.
fn read_solo(id: GameId) -> Result<Instance, ReadError> {
    let line = id.line;
    let flags = id.flags();
    let parts: Vec<&str> = id.description.splitn(5, ',').collect();
    let (sudoku, givens, walls, totals) = match parts[..] {
        [givens, walls, totals] if !flags.contains('j') => {
            let (height, width) = id.sides(MAX_SIZE)?;
            (Sudoku::with_boxes(height, width), givens, walls, totals)
        }
        [givens, regions, walls, totals] if flags.contains('j') => {
            (Sudoku::jigsaw(id.regions(regions, id.size(MIN_SIZE..=MAX_SIZE)?)?.cells()), givens, walls, totals)
        }
        _ => return Err(line.error("a killer's id has givens, walls and totals, with commas between")),
    };
    let sudoku = shape(line, sudoku)?.diagonals(flags.contains('x'));
    let size = sudoku.size();
    let totals = id.cells(totals, (size, size), Digits::Decimal, ("a total", 1..=MAX_TOTAL))?;
    let cage = |cells: Vec<_>| match cells.iter().filter_map(|&cell| totals[cell]).collect::<Vec<_>>()[..] {
        [clue] => Ok(Cage { cells, clue }),
        ref totals => Err(line.error(format!("the cage at {} has {} totals", cell_name(cells[0]), totals.len()))),
    };
    let cages = members(&id.regions(walls, size)?).into_iter().map(cage).collect::<Result<_, _>>()?;
    Ok(Instance::with_givens(Killer { sudoku, cages }, id.givens(givens, size)?))
}
