//! Grids that are cut into regions, numbered from 0 in order of their first cells.

use std::collections::HashMap;
use std::hash::Hash;

use csp_core::{Grid, Position};

/// Numbers the regions of cells with equal labels. A region may be in several pieces.
pub fn regions_from_labels<T: Clone + Eq + Hash>(labels: &Grid<T>) -> Grid<usize> {
    let mut numbers = HashMap::new();
    labels.map(|label| {
        let next = numbers.len();
        *numbers.entry(label.clone()).or_insert(next)
    })
}

/// Numbers the regions that links between cells hold together.
pub(crate) fn regions_from_links(
    height: usize,
    width: usize,
    links: impl IntoIterator<Item = (Position, Position)>,
) -> Grid<usize> {
    fn root(parents: &mut Grid<Position>, mut cell: Position) -> Position {
        while parents[cell] != cell {
            parents[cell] = parents[parents[cell]];
            cell = parents[cell];
        }
        cell
    }
    let mut parents = Grid::from_fn(height, width, |cell| cell);
    for (a, b) in links {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[b] = a;
    }
    regions_from_labels(&Grid::from_fn(height, width, |cell| root(&mut parents, cell)))
}

/// The cells of each region, in reading order.
pub fn members(regions: &Grid<usize>) -> Vec<Vec<Position>> {
    let mut members = vec![Vec::new(); regions.cells().iter().max().map_or(0, |last| last + 1)];
    regions.positions().for_each(|cell| members[regions[cell]].push(cell));
    members
}
