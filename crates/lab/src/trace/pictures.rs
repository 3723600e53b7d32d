//! The board at each node, drawn by the puzzle itself and stored as edits to the board at the node's parent.
//!
//! So the page needs to know nothing of any kind of puzzle. A picture is SVG text cut into pieces, each stored once.

use csp_core::Domain;
use csp_kit::draw::Drawing;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::MAX_CELLS;
use super::tree::{Change, Ending, Node};
use crate::problem::Posed;

/// A board whose cells have more values than this has no room for them, and gives way to a list of domains.
const MAX_CANDIDATES: u64 = 128;

/// The board with every candidate on it, unless the puzzle has no picture.
pub(super) fn blank(posed: &Posed, givens: &[u8]) -> Option<String> {
    let (model, cells) = (&posed.modelled.model, &posed.modelled.cells);
    let domains =
        (cells.len() <= MAX_CELLS).then(|| cells.iter().map(|&cell| model.domain(cell)).collect::<Vec<_>>())?;
    draw(posed, givens, &domains, None)
}

fn draw(posed: &Posed, givens: &[u8], domains: &[Domain], emptied: Option<usize>) -> Option<String> {
    let marks = posed.modelled.pencil_marks(givens, |cell| match &domains[cell] {
        domain if emptied == Some(cell) || domain.size() > MAX_CANDIDATES => Vec::new(),
        domain => domain.values().collect(),
    });
    Some(posed.modelled.puzzle.draw(&marks)).filter(|drawing| !matches!(drawing, Drawing::Text(_))).map(|d| d.to_svg())
}

/// A stretch of the parent's picture as its start and length, or a piece by its number.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Edit {
    Copy(usize, usize),
    Piece(usize),
}

#[derive(Default, Serialize)]
pub(super) struct Pictures {
    pieces: Vec<String>,
    /// For each node.
    edits: Vec<Vec<Edit>>,
}

struct Ancestor {
    picture: Vec<usize>,
    /// The cells that it changed, with their domains before.
    replaced: Vec<(usize, Domain)>,
}

impl Pictures {
    pub fn new(posed: &Posed, givens: &[u8], nodes: &[Node]) -> Self {
        let mut pieces = IndexSet::<String, FxBuildHasher>::default();
        let mut domains: Vec<Domain> =
            posed.modelled.cells.iter().map(|&cell| posed.modelled.model.domain(cell)).collect();
        let mut path: Vec<Ancestor> = Vec::new();
        let mut edits = Vec::new();
        for node in nodes {
            for (cell, domain) in path.drain(node.depth..).rev().flat_map(|ancestor| ancestor.replaced) {
                domains[cell] = domain;
            }
            let replace =
                |change: &Change| (change.cell, std::mem::replace(&mut domains[change.cell], change.domain()));
            let replaced = node.changes.iter().map(replace).collect();
            let emptied = if let Ending::Failure { emptied, .. } = node.ending { emptied } else { None };
            let svg = draw(posed, givens, &domains, emptied).unwrap_or_default();
            // An element is a line. A path that changes is cut further, at each move of the pen.
            let number =
                |piece: &str| pieces.get_index_of(piece).unwrap_or_else(|| pieces.insert_full(piece.to_owned()).0);
            let picture: Vec<usize> = svg.split_inclusive(['\n', 'M']).map(number).collect();
            edits.push(differences(path.last().map_or(&[], |parent| &parent.picture), &picture));
            path.push(Ancestor { picture, replaced });
        }
        Self { pieces: pieces.into_iter().collect(), edits }
    }
}

fn differences(old: &[usize], new: &[usize]) -> Vec<Edit> {
    let places: FxHashMap<usize, usize> = old.iter().enumerate().rev().map(|(place, &piece)| (piece, place)).collect();
    let mut edits = Vec::new();
    for &piece in new {
        match edits.last_mut() {
            Some(Edit::Copy(start, length)) if old.get(*start + *length) == Some(&piece) => *length += 1,
            _ => edits.push(places.get(&piece).map_or(Edit::Piece(piece), |&place| Edit::Copy(place, 1))),
        }
    }
    edits
}
