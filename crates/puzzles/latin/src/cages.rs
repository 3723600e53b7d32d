//! Cages, as killer Sudoku and KenKen have them: their typed form, their picture, and random ones.

use std::fmt::Display;

use csp_core::Position;
use csp_formats::{MAPS, Table, cell_name, is_blank, members, regions_from_labels};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use crate::MAX_SIZE;

/// Some cells with a clue about them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage<C> {
    /// At least one cell, in reading order.
    pub cells: Vec<Position>,
    /// What is known of them.
    pub clue: C,
}

impl<C: Display> Cage<C> {
    pub(crate) fn name(&self) -> String {
        format!("the {} cage at {}", self.clue, cell_name(self.cells[0]))
    }
}

/// The cage of each cell, as an index.
pub(crate) fn owners<C>(cages: &[Cage<C>], size: usize) -> Grid<Option<usize>> {
    let mut owners = Grid::from_fn(size, size, |_| None);
    for (index, cage) in cages.iter().enumerate() {
        cage.cells.iter().for_each(|&cell| owners[cell] = Some(index));
    }
    owners
}

/// Writes each clue in the first cell of its cage.
pub(crate) fn label<C: Display>(board: &mut Board, cages: &[Cage<C>], owners: &Grid<Option<usize>>) {
    for (index, cage) in cages.iter().enumerate() {
        board[cage.cells[0]].label = cage.clue.to_string();
        // Outlines cannot show which pieces of a broken cage belong together.
        let touches = |cell: Position| owners.neighbours(cell).filter(|&other| owners[other] == Some(index)).count();
        if cage.cells.iter().map(|&cell| touches(cell)).sum::<usize>() < 2 * (cage.cells.len() - 1) {
            cage.cells.iter().for_each(|&cell| board[cell].fill = Fill::Tint(index));
        }
    }
}

/// Blank lines may stand between a map and its clues.
pub(crate) const LAYOUT: Layout = MAPS.complete_once(|text| text.contains('='));

/// A puzzle in the typed form: a map with a label in each cell, then `label=clue` and givens such as `r1c2=5`.
pub(crate) struct Typed<C> {
    pub size: usize,
    pub cages: Vec<Cage<C>>,
    pub givens: Vec<u8>,
}

impl<C> Typed<C> {
    /// `read_clue` gets the text of a clue and the number of cells in its cage.
    pub fn read(
        record: &Record,
        read_clue: impl Fn(Line, &str, usize) -> Result<C, ReadError>,
    ) -> Result<Self, ReadError> {
        let height = record.lines.iter().position(|line| line.text.contains('=')).unwrap_or(record.lines.len());
        let table = Table::new(record, &record.lines[..height], MAX_SIZE)?;
        let map = table.square(|_, label| Ok(label))?;
        let size = map.width();
        let mut groups = members(&regions_from_labels(&map));
        groups.retain(|cells| !is_blank(map[cells[0]]));
        let mut clues: Vec<Option<C>> = groups.iter().map(|_| None).collect();
        let mut givens = vec![0; size * size];
        for &line in &record.lines[height..] {
            let mut spaced = String::new();
            line.text.split('=').for_each(|part| spaced.extend(["=", part.trim()]));
            for word in (Line { text: &spaced[1..], ..line }).words() {
                let malformed = || line.error(format!("expected a clue such as a=12, not \"{word:.20}\""));
                let (label, value) = word.split_once('=').ok_or_else(malformed)?;
                let find = |same: fn(&str, &str) -> bool| groups.iter().position(|cells| same(map[cells[0]], label));
                let was_set = if let Some(cage) = find(|a, b| a == b).or_else(|| find(str::eq_ignore_ascii_case)) {
                    clues[cage].replace(read_clue(line, value, groups[cage].len())?).is_some()
                } else if let Some((row, column)) = position(label).filter(|&cell| map.get(cell).is_some()) {
                    let given = line.number(value, "a given", 1..=size as u8)?;
                    std::mem::replace(&mut givens[row * size + column], given) != 0
                } else {
                    return Err(line.error(format!("the map has no cage or cell \"{label:.20}\"")));
                };
                if was_set {
                    return Err(line.error(format!("{label} is given twice")));
                }
            }
        }
        let cages = groups.into_iter().zip(clues).map(|(cells, clue)| {
            let (label, line) = (map[cells[0]], table.rows[cells[0].0].line);
            let missing = || line.error(format!("cage {label:.20} has no clue; add {label:.20}=… below the map"));
            Ok(Cage { cells, clue: clue.ok_or_else(missing)? })
        });
        Ok(Self { size, cages: cages.collect::<Result<_, _>>()?, givens })
    }
}

/// Reads a name such as `r1c2`.
fn position(name: &str) -> Option<Position> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let index = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
    index(row).zip(index(column))
}

/// Cuts a grid into random connected groups, mostly of two to four cells, each of which `allows` accepts.
pub(crate) fn random_groups(size: usize, random: &mut Rng, allows: impl Fn(&[Position]) -> bool) -> Vec<Vec<Position>> {
    /// About the mix of a newspaper's puzzles.
    const SIZES: [usize; 7] = [2, 2, 2, 2, 3, 3, 4];
    let mut labels = Grid::from_fn(size, size, |cell| cell);
    let mut groups = labels.map(|&cell| vec![cell]);
    let mut order: Vec<Position> = labels.positions().collect();
    random.shuffle(&mut order);
    // The first pass grows groups from lone cells. The second joins each cell that is still alone to a group.
    for largest_neighbour in [1, 3] {
        for &cell in &order {
            let wanted = if largest_neighbour == 1 { SIZES[random.usize(..SIZES.len())] } else { 2 };
            if groups[labels[cell]].len() > 1 {
                continue;
            }
            while groups[cell].len() < wanted {
                let neighbours = groups[cell].iter().flat_map(|&member| labels.neighbours(member));
                let fits = |&other: &Position| {
                    other != cell
                        && groups[other].len() <= largest_neighbour
                        && allows(&[&groups[cell][..], &groups[other]].concat())
                };
                let choices: Vec<Position> = neighbours.map(|other| labels[other]).filter(fits).collect();
                let Some(other) = random.choice(choices) else { break };
                for member in std::mem::take(&mut groups[other]) {
                    labels[member] = cell;
                    groups[cell].push(member);
                }
            }
        }
    }
    members(&regions_from_labels(&labels))
}
