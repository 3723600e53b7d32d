//! The model of a killer: its cages, and what follows from how they lie across the houses.
//!
//! A house is a row, column or box. What is implied loses no answer, and shortens a hard search several times over.

use std::collections::{BTreeSet, HashSet};

use csp_core::{ClueId, Rule};
use csp_kit::prelude::*;

use super::Killer;
use super::numbers::{distinct_sum, tie};

/// Cells that all differ, by their places in reading order.
struct Group {
    cells: Vec<usize>,
    clue: ClueId,
}

struct PostedCage {
    group: Group,
    total: i64,
    holds: Option<Vec<Atom>>,
}

/// Some cells of one house seen as a whole: their total, and for each number whether they hold it.
#[derive(Clone)]
struct Piece {
    total: IntVar,
    holds: Vec<Atom>,
}

struct Layout {
    size: usize,
    vars: Vec<IntVar>,
    /// The rows, the columns, the boxes and then any diagonals.
    houses: Vec<Group>,
    cages: Vec<PostedCage>,
    /// The cage of each cell.
    owners: Vec<Option<usize>>,
}

pub(super) fn post(killer: &Killer, model: &mut Model) -> Vec<IntVar> {
    let (size, first_rule) = (killer.sudoku.size(), model.rules().len());
    let grid = killer.sudoku.post(model);
    let vars = grid.cells().to_vec();
    let houses = model.rules()[first_rule..].iter().filter_map(|posted| {
        let Rule::AllDifferent(members) = &posted.rule else { return None };
        Some(Group { cells: members.iter().map(|x| x.index() - vars[0].index()).collect(), clue: posted.clue? })
    });
    let mut layout =
        Layout { size, houses: houses.collect(), vars, cages: Vec::new(), owners: vec![None; size * size] };
    for cage in &killer.cages {
        let (constraint, holds) = distinct_sum(model, &grid.pick(&cage.cells), cage.clue, size);
        let cells: Vec<usize> = cage.cells.iter().map(|(row, column)| row * size + column).collect();
        cells.iter().for_each(|&cell| layout.owners[cell] = Some(layout.cages.len()));
        let group = Group { cells, clue: model.clue(cage.name(), constraint) };
        if holds.is_some() {
            model.implied([group.clue], sum(grid.pick(&cage.cells)).eq(cage.clue));
        }
        layout.cages.push(PostedCage { group, total: cage.clue, holds });
    }
    if !layout.cages.is_empty() {
        layout.post_leftovers(model);
        layout.houses.chunks_exact(size).take(3).for_each(|family| layout.post_pieces(model, family));
    }
    layout.vars
}

impl Layout {
    fn house_total(&self) -> i64 {
        (self.size * (self.size + 1) / 2) as i64
    }

    fn pick(&self, cells: &[usize]) -> Vec<IntVar> {
        cells.iter().map(|&cell| self.vars[cell]).collect()
    }

    /// The rule of 45: what whole cages leave of a box, or of a band of rows or columns, has a known total.
    fn post_leftovers(&self, model: &mut Model) {
        let (lines, boxes) = self.houses[..3 * self.size].split_at(2 * self.size);
        let bands = lines.chunks(self.size).flat_map(|lines| (1..=self.size).flat_map(|depth| lines.windows(depth)));
        let mut done = HashSet::new();
        for area in boxes.chunks(1).chain(bands) {
            let mut is_left = vec![false; self.vars.len()];
            area.iter().flat_map(|house| &house.cells).for_each(|&cell| is_left[cell] = true);
            let whole: Vec<_> =
                self.cages.iter().filter(|cage| cage.group.cells.iter().all(|&cell| is_left[cell])).collect();
            whole.iter().flat_map(|cage| &cage.group.cells).for_each(|&cell| is_left[cell] = false);
            let left: Vec<usize> = (0..is_left.len()).filter(|&cell| is_left[cell]).collect();
            if whole.is_empty() || left.len() > self.size || !(done.insert(left.clone()) || left.is_empty()) {
                continue;
            }
            let total = area.len() as i64 * self.house_total() - whole.iter().map(|cage| cage.total).sum::<i64>();
            let mut groups = area.iter().chain(&self.houses).chain(self.cages.iter().map(|cage| &cage.group));
            let around = groups.find(|group| left.len() > 1 && left.iter().all(|cell| group.cells.contains(cell)));
            let mut constraint = sum(self.pick(&left)).eq(total);
            if around.is_some() {
                constraint = constraint & distinct_sum(model, &self.pick(&left), total, self.size).0;
            }
            let because = area.iter().chain(around).chain(whole.iter().map(|cage| &cage.group));
            model.implied(because.map(|group| group.clue), constraint);
        }
    }

    /// Cuts the cages along a family of houses that covers the grid. The pieces of a house share out its numbers and its
    /// total, and so do those of a cage. What the search learns of a piece holds for any order of the numbers in it.
    fn post_pieces(&self, model: &mut Model, family: &[Group]) {
        let mut by_cage: Vec<Vec<(Piece, ClueId)>> = vec![Vec::new(); self.cages.len()];
        for house in family {
            let owners: BTreeSet<usize> = house.cells.iter().filter_map(|&cell| self.owners[cell]).collect();
            let loose = house.cells.iter().filter(|&&cell| self.owners[cell].is_none());
            let mut pieces: Vec<Piece> = loose.map(|&cell| self.piece(model, &[cell], house)).collect();
            let mut because = vec![house.clue];
            for owner in owners {
                let PostedCage { group, total, holds } = &self.cages[owner];
                let cells: Vec<usize> = group.cells.iter().copied().filter(|cell| house.cells.contains(cell)).collect();
                let piece = match holds.clone().filter(|_| cells.len() == group.cells.len()) {
                    Some(holds) => {
                        because.push(group.clue);
                        Piece { total: IntVar::constant(*total), holds }
                    }
                    None => self.piece(model, &cells, house),
                };
                by_cage[owner].push((piece.clone(), house.clue));
                pieces.push(piece);
            }
            if pieces.len() < self.size {
                model.implied(because, share_out(&pieces, self.house_total(), &vec![Atom::TRUE; self.size]));
            }
        }
        for (cage, pieces) in self.cages.iter().zip(by_cage) {
            let (pieces, houses): (Vec<Piece>, Vec<ClueId>) = pieces.into_iter().unzip();
            if let Some(holds) = cage.holds.as_ref().filter(|_| (2..cage.group.cells.len()).contains(&pieces.len())) {
                model.implied(houses.into_iter().chain([cage.group.clue]), share_out(&pieces, cage.total, holds));
            }
        }
    }

    fn piece(&self, model: &mut Model, cells: &[usize], house: &Group) -> Piece {
        let (vars, size) = (self.pick(cells), self.size as i64);
        if let [only] = vars[..] {
            return Piece { total: only, holds: (1..=size).map(|number| only.eq(number)).collect() };
        }
        let count = vars.len() as i64;
        let least = count * (count + 1) / 2;
        let piece =
            Piece { total: model.int_var(least..=count * (size + 1) - least), holds: model.bool_vars(self.size) };
        model.implied([house.clue], tie(&vars, &piece.holds) & sum(&vars).eq(piece.total));
        piece
    }
}

/// The pieces add up to `total`, and each number that their whole `holds` is in exactly one of them.
fn share_out(pieces: &[Piece], total: i64, holds: &[Atom]) -> Constraint {
    let places =
        |(number, &held): (usize, &Atom)| exactly_one(pieces.iter().map(|piece| piece.holds[number]).chain([!held]));
    sum(pieces.iter().map(|piece| piece.total)).eq(total) & all(holds.iter().enumerate().map(places))
}
