//! Tiles a board with the twelve pentominoes, as an exact cover: one Boolean for each way to place a piece.
//!
//! The board is 6 by 10, unless two arguments give its height and width.

use std::collections::BTreeSet;

use csp_core::prelude::*;

/// Each piece's name and rows.
pub(crate) const PIECES: [(char, &str); 12] = [
    ('F', ".## ##. .#."),
    ('I', "#####"),
    ('L', "#### #..."),
    ('N', "###. ..##"),
    ('P', "### ##."),
    ('T', "### .#. .#."),
    ('U', "#.# ###"),
    ('V', "#.. #.. ###"),
    ('W', "#.. ##. .##"),
    ('X', ".#. ### .#."),
    ('Y', "#### .#.."),
    ('Z', "##. .#. .##"),
];

/// Every set of cells that a piece can cover, turned and flipped in any way.
pub(crate) fn placements(shape: &str, height: usize, width: usize) -> BTreeSet<BTreeSet<(usize, usize)>> {
    let rows = shape.split(' ').enumerate();
    let mut cells: Vec<_> = rows.flat_map(|(r, row)| row.match_indices('#').map(move |(c, _)| (r, c))).collect();
    let mut placements = BTreeSet::new();
    for step in 0..8 {
        // Transposing and mirroring by turns goes through all eight orientations.
        let right = cells.iter().map(|&(_, c)| c).max().unwrap_or(0);
        cells.iter_mut().for_each(|(r, c)| (*r, *c) = if step % 2 == 0 { (*c, *r) } else { (*r, right - *c) });
        for (top, left) in (0..height).flat_map(|top| (0..width).map(move |left| (top, left))) {
            if cells.iter().all(|&(r, c)| top + r < height && left + c < width) {
                placements.insert(cells.iter().map(|&(r, c)| (top + r, left + c)).collect());
            }
        }
    }
    placements
}

/// The model, and for each cell the placements that cover it, with their piece's name.
pub(crate) fn model(height: usize, width: usize) -> (Model, Grid<Vec<(BoolVar, char)>>) {
    let mut model = Model::new();
    let mut covers = Grid::from_fn(height, width, |_| Vec::new());
    for (name, shape) in PIECES {
        let placements = placements(shape, height, width);
        let chosen = model.bool_vars(placements.len());
        for (cells, &is_chosen) in placements.iter().zip(&chosen) {
            cells.iter().for_each(|&cell| covers[cell].push((is_chosen, name)));
        }
        model.post(exactly_one(chosen));
    }
    for cover in &covers {
        model.post(exactly_one(cover.iter().map(|&(is_chosen, _)| is_chosen)));
    }
    (model, covers)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let side = |position, default| std::env::args().nth(position).map_or(Ok(default), |side| side.parse());
    let (model, covers) = model(side(1, 6)?, side(2, 10)?);
    let mut solver = model.solver();
    if let Outcome::Found(solution) = solver.first()? {
        let piece = |cover: &Vec<(BoolVar, char)>| {
            cover.iter().find(|option| solution[option.0]).map_or('?', |option| option.1)
        };
        println!("{}\n", covers.map(piece));
    }
    if let Count::Exact(count) = solver.count()? {
        println!("{count} tilings");
    }
    Ok(())
}
