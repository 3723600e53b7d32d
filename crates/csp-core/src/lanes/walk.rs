//! Counts or lists all solutions, cube by cube, on any number of threads.

use std::sync::{Arc, Mutex, MutexGuard};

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
    /// What has been spent on the cube so far.
    effort: Effort,
}

/// What the threads of a count share.
struct Shared {
    cubes: Cubes,
    /// For each class of cube, its solutions by how many literals of its orbit they make true.
    tallies: Vec<Vec<u64>>,
    effort: Effort,
}

/// The state of a walk through all solutions. It can be stopped after any round, and continued.
pub struct Walk {
    set: InstructionSet,
    problem: Arc<Problem>,
    orbits: Vec<Vec<Literal>>,
    shared: Mutex<Shared>,
}

/// One thread's lanes.
pub struct Walker {
    search: Tree,
    piece: Option<Piece>,
    /// What [`Shared::tallies`] has yet to get for the piece's class.
    tally: Vec<u64>,
}

impl Walk {
    /// Only counts may be given `symmetries`, which must be verified.
    pub fn new(problem: Arc<Problem>, symmetries: &[Vec<Literal>], set: InstructionSet) -> Self {
        let (roots, orbits) = symmetry::roots(&problem, symmetries);
        Self::from_roots(problem, roots, orbits, set)
    }

    /// A walk through `roots`, last first. `orbits` has an item for each class of cube.
    pub fn from_roots(problem: Arc<Problem>, roots: Vec<Cube>, orbits: Vec<Vec<Literal>>, set: InstructionSet) -> Self {
        let tallies = orbits.iter().map(|orbit| vec![0; orbit.len() + 1]).collect();
        let shared = Shared { cubes: Cubes::new(problem.clone(), roots), tallies, effort: Effort::default() };
        Self { set, problem, orbits, shared: Mutex::new(shared) }
    }

    /// Suits the walk to a caller who may stop after a solution or two.
    pub fn expect_few(&self) {
        self.shared().cubes.start_large();
    }

    pub fn walker(&self) -> Walker {
        Walker { search: Tree::new(), piece: None, tally: Vec::new() }
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no thread of a count panics")
    }

    /// The number of solutions proved so far, which is all of them once every walker has finished.
    pub fn total(&self) -> u128 {
        let shared = self.shared();
        let weighed = |(orbit, tally): (&Vec<Literal>, &Vec<u64>)| -> u128 {
            (0..)
                .zip(tally)
                .map(|(hits, &found): (u128, _)| u128::from(found) * orbit.len().max(1) as u128 / hits.max(1))
                .sum()
        };
        self.orbits.iter().zip(&shared.tallies).map(weighed).sum()
    }

    /// The solutions found in a class of cube, by how many literals of its orbit they make true.
    pub fn tally(&self, class: usize) -> Vec<u64> {
        self.shared().tallies[class].clone()
    }

    /// The work of all walkers since it was last taken.
    pub fn effort(&self) -> Effort {
        let shared = self.shared();
        let mut effort = shared.effort;
        effort += shared.cubes.effort;
        effort
    }

    pub fn take_effort(&self) -> Effort {
        let mut shared = self.shared();
        let mut effort = std::mem::take(&mut shared.effort);
        effort += std::mem::take(&mut shared.cubes.effort);
        effort
    }

    fn lay_out(&self, cube: Cube) -> Piece {
        let (residue, originals) = cube.residue(&self.problem);
        let program = Program::new(&residue, self.set, Purpose::Counting).expect("cubes are cut to fit");
        let orbit = &self.orbits[cube.class];
        let orbit_row =
            search::row_of(&program, orbit.iter().filter_map(|literal| originals.binary_search(literal).ok()));
        let orbit_hits = orbit.iter().filter(|&&literal| cube.is_true(literal)).count();
        Piece { cube, program, originals, orbit_row, orbit_hits, effort: Effort::default() }
    }
}

impl Walker {
    /// Runs one round. Returns the lanes with a solution, or `None` once the walk has no cube left for this walker.
    fn round(&mut self, walk: &Walk) -> Option<LaneSet> {
        loop {
            if let Some(solved) = self.piece.as_ref().and_then(|piece| self.search.round(&piece.program)) {
                return Some(solved);
            }
            self.report(walk);
            let mut shared = walk.shared();
            if let Some(piece) = self.piece.take() {
                shared.cubes.learn(piece.effort);
            }
            let Taken::Cube(cube) = shared.cubes.take()? else { return Some(LaneSet::default()) };
            drop(shared);
            let piece = self.piece.insert(walk.lay_out(cube));
            self.tally.resize(walk.orbits[piece.cube.class].len() + 1, 0);
            self.search.start(&piece.program);
        }
    }

    /// Hands this walker's findings to the walk.
    fn report(&mut self, walk: &Walk) {
        let mut shared = walk.shared();
        if let Some(piece) = &mut self.piece {
            let effort = std::mem::take(&mut self.search.lanes.effort);
            shared.effort += effort;
            piece.effort += effort;
            let totals = &mut shared.tallies[piece.cube.class];
            totals.iter_mut().zip(&mut self.tally).for_each(|(total, found)| *total += std::mem::take(found));
        }
    }

    /// Counts for up to `rounds` rounds. Returns `false` once there is nothing left for this walker.
    pub fn count(&mut self, walk: &Walk, rounds: usize) -> bool {
        let more = (0..rounds).all(|_| {
            let Some(solved) = self.round(walk) else { return false };
            let Some(piece) = &self.piece else { return true };
            let tally = &mut self.tally[piece.orbit_hits..];
            kernel::tally_rows(&piece.program, &mut self.search.lanes.planes, solved, &piece.orbit_row, tally);
            true
        });
        self.report(walk);
        more
    }

    /// Runs one round and calls `visit` with the true literals of each solution. Returns `false` at the end.
    pub fn list(&mut self, walk: &Walk, mut visit: impl FnMut(&[Literal])) -> bool {
        let solved = self.round(walk);
        if let (Some(solved), Some(piece)) = (solved, &self.piece) {
            let mut literals: Vec<_> = piece.cube.true_literals().collect();
            let (decided, mut rows) = (literals.len(), Vec::new());
            kernel::save_rows(&piece.program, &mut self.search.lanes.planes, solved, &mut rows);
            for row in rows.chunks(piece.program.row_length) {
                literals.truncate(decided);
                search::for_each_literal(row, |literal| literals.extend(piece.originals.get(literal)));
                visit(&literals);
            }
        }
        self.report(walk);
        solved.is_some()
    }
}
