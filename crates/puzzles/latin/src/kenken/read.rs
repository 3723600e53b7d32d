//! Reads Keen's game ids and the typed form.

use csp_formats::{GameId, members};
use csp_kit::prelude::*;

use super::{Clue, KenKen, MAX_TARGET, Operation};
use crate::cages::{Cage, Typed};
use crate::square::SIZES;

pub(super) fn parse(record: &Record) -> Result<Instance, ReadError> {
    if let Some(id) = GameId::find(record)? {
        return read_id(id);
    }
    let Typed { size, cages, givens } = Typed::read(record, read_clue)?;
    Ok(Instance::with_givens(KenKen { size, cages }, givens))
}

fn read_clue(line: Line, text: &str, cells: usize) -> Result<Clue, ReadError> {
    let without = |operation: Operation| {
        let target = text.strip_suffix(operation.signs()).or_else(|| text.strip_prefix(operation.signs()))?;
        Some((target, operation))
    };
    let (target, operation) = Operation::WRITTEN.into_iter().find_map(without).unwrap_or((text, Operation::None));
    let target = line.number(target, "a target", 0..=MAX_TARGET)?;
    if operation == Operation::None && cells > 1 {
        return Err(line.error(format!("the clue {target} is for {cells} cells, so it needs one of + - * /")));
    }
    Ok(Clue::new(target, operation, cells))
}

fn read_id(id: GameId) -> Result<Instance, ReadError> {
    let (size, line) = (id.size(SIZES)?, id.line);
    let mut parts = id.description.splitn(3, ',');
    let groups = members(&id.regions(parts.next().unwrap_or_default(), size)?);
    let clues = parts.next().unwrap_or_default();
    let (letters, mut targets) =
        (clues.chars().filter(|c| !c.is_ascii_digit()), clues.split(|c: char| !c.is_ascii_digit()));
    let count = letters.clone().count();
    if count != groups.len() || targets.next() != Some("") {
        return Err(line.error(format!("the walls make {} cages, but the id has {count} clues", groups.len())));
    }
    let mut cages = Vec::new();
    for ((cells, letter), target) in groups.into_iter().zip(letters).zip(targets) {
        let operation = Operation::WRITTEN.into_iter().find(|operation| operation.letter() == letter);
        let operation =
            operation.ok_or_else(|| line.error(format!("a clue starts with a, s, m or d, not {letter:?}")))?;
        let clue = Clue::new(line.number(target, "a target", 0..=MAX_TARGET)?, operation, cells.len());
        cages.push(Cage { cells, clue });
    }
    let givens = parts.next().map(|text| id.givens(text, size)).transpose()?;
    Ok(Instance::with_givens(KenKen { size, cages }, givens.unwrap_or_default()))
}
