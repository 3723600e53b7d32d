//! Counts or lists all solutions, cube by cube.

use std::sync::Arc;

use super::cubes::{Cube, Cubes, Taken};
use super::kernel::{self, InstructionSet, LaneSet};
use super::problem::{Literal, Problem};
use super::program::{Program, Purpose};
use super::search::{self, Effort, Tree};
use super::symmetry;

/// A cube in the lanes.
struct Piece {
    cube: Cube,
    program: Program,
    /// The literal of the whole problem for each of the program's.
    originals: Vec<Literal>,
    /// The row of the cube's orbit, and how many of the orbit's literals the cube itself made true.
    orbit_row: Vec<u64>,
    orbit_hits: usize,
    /// What was spent on the cube before the last [`Walk::take_effort`].
    effort: Effort,
}

/// A walk through all solutions. It can be stopped after any round, and continued.
///
/// Threads each have a [fork](Self::fork) of one walk, and pass cubes between them.
pub struct Walk {
    set: InstructionSet,
    /// The orbit of each class of cube.
    orbits: Arc<[Vec<Literal>]>,
    cubes: Cubes,
    search: Tree,
    piece: Option<Piece>,
    /// For each class of cube, its solutions by how many literals of its orbit they make true.
    tallies: Vec<Vec<u64>>,
}

impl Walk {
    /// Only counts may be given `symmetries`, which must be verified.
    pub fn new(problem: Arc<Problem>, symmetries: &[Vec<Literal>], set: InstructionSet) -> Self {
        let (roots, orbits) = symmetry::roots(&problem, symmetries);
        Self::through(Cubes::new(problem, roots), orbits.into(), set)
    }

    /// A walk through `cubes`. `orbits` has an item for each class of cube.
    pub(super) fn through(cubes: Cubes, orbits: Arc<[Vec<Literal>]>, set: InstructionSet) -> Self {
        let tallies = orbits.iter().map(|orbit| vec![0; orbit.len() + 1]).collect();
        Self { set, orbits, cubes, search: Tree::new(), piece: None, tallies }
    }

    /// Suits the walk to a caller who may stop after a solution or two.
    pub fn expect_few(&mut self) {
        self.cubes.start_large();
    }

    /// A walk of the same problem, which has nothing to do until it [takes over](Self::take_over) a cube.
    pub fn fork(&self) -> Self {
        Self::through(self.cubes.fork(), self.orbits.clone(), self.set)
    }

    /// Gives up the oldest cube, unless that is all the work there is.
    pub fn give_away(&mut self) -> Option<Cube> {
        (self.cubes.pending.len() > usize::from(self.piece.is_none())).then(|| self.cubes.pending.remove(0))
    }

    pub fn take_over(&mut self, cube: Cube) {
        self.cubes.pending.push(cube);
    }

    /// The solutions counted so far, as the size of an orbit, how many of it hold, and the solutions of that sort.
    pub fn tallies(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let of_class = self.tallies.iter().map(|tally| (0..).zip(tally).map(|(hits, &n)| (tally.len() - 1, hits, n)));
        of_class.flatten()
    }

    /// The work since it was last taken.
    pub fn take_effort(&mut self) -> Effort {
        self.book_effort();
        std::mem::take(&mut self.cubes.effort)
    }

    fn book_effort(&mut self) {
        let effort = std::mem::take(&mut self.search.lanes.effort);
        self.cubes.effort += effort;
        self.piece.iter_mut().for_each(|piece| piece.effort += effort);
    }

    /// Counts for up to `rounds` rounds. Returns `false` at the end.
    pub fn count(&mut self, rounds: usize) -> bool {
        (0..rounds).all(|_| {
            let Some(solved) = self.round() else { return false };
            let Some(piece) = &self.piece else { return true };
            let tally = &mut self.tallies[piece.cube.class][piece.orbit_hits..];
            kernel::tally_rows(&piece.program, &mut self.search.lanes.planes, solved, &piece.orbit_row, tally);
            true
        })
    }

    /// Runs one round and calls `visit` with the true literals of each solution. Returns `false` at the end.
    pub fn list(&mut self, mut visit: impl FnMut(&[Literal])) -> bool {
        let Some(solved) = self.round() else { return false };
        if let Some(piece) = self.piece.as_ref().filter(|_| !solved.is_empty()) {
            let mut literals: Vec<_> = piece.cube.true_literals().collect();
            let (decided, mut rows) = (literals.len(), Vec::new());
            kernel::save_rows(&piece.program, &mut self.search.lanes.planes, solved, &mut rows);
            for row in rows.chunks(piece.program.row_length) {
                literals.truncate(decided);
                search::for_each_literal(row, |literal| literals.extend(piece.originals.get(literal)));
                visit(&literals);
            }
        }
        true
    }

    /// Runs one round. Returns the lanes with a solution, or `None` at the end.
    fn round(&mut self) -> Option<LaneSet> {
        loop {
            if let Some(solved) = self.piece.as_ref().and_then(|piece| self.search.round(&piece.program)) {
                return Some(solved);
            }
            self.book_effort();
            if let Some(piece) = self.piece.take() {
                self.cubes.learn(piece.effort);
            }
            let Taken::Cube(cube) = self.cubes.take()? else { return Some(LaneSet::default()) };
            let piece = self.lay_out(cube);
            self.search.start(&self.piece.insert(piece).program);
        }
    }

    fn lay_out(&self, cube: Cube) -> Piece {
        let (residue, originals) = cube.residue(&self.cubes.problem);
        let program = Program::new(&residue, self.set, Purpose::Counting).expect("cubes are cut to fit");
        let orbit = &self.orbits[cube.class];
        let orbit_row =
            search::row_of(&program, orbit.iter().filter_map(|literal| originals.binary_search(literal).ok()));
        let orbit_hits = orbit.iter().filter(|&&literal| cube.is_true(literal)).count();
        Piece { cube, program, originals, orbit_row, orbit_hits, effort: Effort::default() }
    }
}
