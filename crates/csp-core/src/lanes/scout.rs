//! A search of one hard problem with few solutions, which branches where recent failures were found.
//!
//! Each failure is blamed on the literals that went since its lane's last decision. All lanes share one order of the
//! branches, most blamed first. It acts like the activity of a learning search, at a fraction of the cost a node.

use std::ops::Range;

use super::cubes::Cube;
use super::kernel::{self, InstructionSet, LANES, LaneSet};
use super::problem::{Literal, Problem};
use super::program::{Program, Purpose};
use super::search::{self, Effort, Moves, Tree};

/// The top of a tree is chosen with little to go by, and trees differ a thousandfold. So after each so many rounds, a
/// run is given up if it has so many times more nodes to go than all runs have had.
/// These figures and the next were chosen on hard killer Sudokus, where nearby ones do about as well.
const ROUNDS_PER_REVIEW: u64 = 70;
const PATIENCE: f64 = 4.0;

/// Each round counts this much more than the one before.
const GROWTH: f64 = 1.02;
/// Blame takes a quarter of a round's time. Below the top of the tree, that of one round in so many serves as well.
const ROUNDS_AT_TOP: u64 = 25;
const ROUNDS_PER_BLAME: u64 = 4;
/// The branches are sorted again, and blame is rescaled, after this many rounds.
const ROUNDS_PER_SORT: u64 = 4;

/// About a third of the lanes end or split in a round.
const NODES_PER_ROUND: u64 = LANES as u64 / 3;

pub struct Scout {
    program: Program,
    /// The literal of the whole problem for each of the program's, and those that hold throughout.
    originals: Vec<Literal>,
    facts: Vec<Literal>,
    tree: Tree,
    /// The rounds and the nodes of this run, and the nodes of earlier ones.
    rounds: u64,
    nodes: u64,
    earlier_nodes: u64,
    /// By depth: how many nodes ended, and how many split. Earlier runs count less.
    fates: Vec<[f64; 2]>,
    /// The number of decisions above each lane, and above each node on the tree's stack.
    depths: [i32; LANES],
    stacked_depths: Vec<i32>,
    /// Each lane's row before its last decision.
    starts: Vec<u64>,
    rows: Vec<u64>,
    /// By literal of the program.
    blame: Vec<f64>,
    increment: f64,
}

impl Scout {
    /// `None` if propagation alone decides the problem, or if what it leaves does not fit the lanes.
    pub fn new(problem: &Problem, set: InstructionSet) -> Option<Self> {
        let mut root = Cube::whole(problem);
        let (residue, originals) = root.propagate(problem).then(|| root.residue(problem))?;
        let program = Program::new(&residue, set, Purpose::Scouting).filter(|_| residue.literals > 0)?;
        let mut scout = Self {
            originals,
            facts: root.true_literals().collect(),
            tree: Tree::new(),
            rounds: 0,
            nodes: 0,
            earlier_nodes: 0,
            fates: Vec::new(),
            depths: [0; LANES],
            stacked_depths: Vec::new(),
            starts: vec![0; LANES * program.row_length],
            rows: Vec::new(),
            blame: vec![0.0; 64 * program.row_length],
            increment: 1.0,
            program,
        };
        scout.begin_run();
        Some(scout)
    }

    fn begin_run(&mut self) {
        self.tree.start(&self.program);
        self.fates.iter_mut().flatten().for_each(|count| *count /= 4.0);
        self.earlier_nodes += self.nodes;
        (self.rounds, self.nodes, self.stacked_depths) = (0, 0, vec![-1]);
    }

    /// The [work](Effort::work) that this run has yet to do.
    pub fn work_left(&self) -> f64 {
        self.nodes_left() * (self.program.round_work / NODES_PER_ROUND) as f64
    }

    /// An estimate, by which nodes go on splitting as often at each depth.
    fn nodes_left(&self) -> f64 {
        let (mut width, mut size) = (1.0, 0.0);
        for &[ended, split] in &self.fates {
            size += width;
            width *= 2.0 * split / (ended + split);
        }
        let done = self.nodes as f64;
        (size - done).max(done / 4.0)
    }

    /// Whether this run has passed a review.
    pub fn has_settled(&self) -> bool {
        self.rounds > ROUNDS_PER_REVIEW
    }

    pub fn take_effort(&mut self) -> Effort {
        std::mem::take(&mut self.tree.lanes.effort)
    }

    /// Runs one round, and calls `visit` with the true literals of each solution, some of which may have come before.
    /// Returns `false` once all have come.
    pub fn round(&mut self, mut visit: impl FnMut(Vec<Literal>)) -> bool {
        let is_reviewed = self.rounds > 0 && self.rounds.is_multiple_of(ROUNDS_PER_REVIEW);
        if is_reviewed && self.nodes_left() > PATIENCE * (self.earlier_nodes + self.nodes) as f64 {
            self.begin_run();
        }
        let moves = self.tree.fill(&self.program);
        self.follow(&moves);
        let live = self.tree.lanes.live() | moves.filled();
        let Some(solved) = self.tree.lanes.round(&self.program, moves.filled()) else { return false };
        let ended = live & !self.tree.lanes.live();
        self.tally(ended, 0);
        self.save(solved);
        for row in self.rows.chunks(self.program.row_length) {
            let mut literals = self.facts.clone();
            search::for_each_literal(row, |literal| literals.extend(self.originals.get(literal)));
            visit(literals);
        }
        if self.rounds < ROUNDS_AT_TOP || self.rounds.is_multiple_of(ROUNDS_PER_BLAME) {
            self.blame_for(ended & !solved);
        }
        self.increment *= GROWTH;
        self.rounds += 1;
        if self.rounds.is_multiple_of(ROUNDS_PER_SORT) {
            self.sort_branches();
        }
        true
    }

    fn tally(&mut self, lanes: LaneSet, fate: usize) {
        for depth in lanes.iter().map(|lane| self.depths[lane] as usize) {
            self.fates.resize(self.fates.len().max(depth + 1), [0.0; 2]);
            self.fates[depth][fate] += 1.0;
            self.nodes += 1;
        }
    }

    fn save(&mut self, lanes: LaneSet) {
        self.rows.clear();
        kernel::save_rows(&self.program, &mut self.tree.lanes.planes, lanes, &mut self.rows);
    }

    fn start_of(&self, lane: usize) -> Range<usize> {
        lane * self.program.row_length..(lane + 1) * self.program.row_length
    }

    /// Notes the depth and the row of each lane that is about to apply a decision.
    fn follow(&mut self, moves: &Moves) {
        let split = moves.copied | moves.pushed;
        self.tally(split, 1);
        for (from, to) in moves.copied.iter().zip(moves.copies.iter()) {
            self.depths[to] = self.depths[from];
        }
        self.stacked_depths.extend(moves.pushed.iter().map(|lane| self.depths[lane]));
        let popped = self.stacked_depths.drain(self.stacked_depths.len() - moves.popped.len()..);
        moves.popped.iter().zip(popped).for_each(|(lane, depth)| self.depths[lane] = depth);
        let deciding = split | moves.filled();
        self.save(deciding);
        for (lane, row) in deciding.iter().zip(self.rows.chunks(self.program.row_length)) {
            self.depths[lane] += 1;
            let start = self.start_of(lane);
            self.starts[start].copy_from_slice(row);
        }
    }

    /// Shares out the blame for each failure, so that a short way to it counts most.
    fn blame_for(&mut self, failed: LaneSet) {
        self.save(failed);
        let mut rows = std::mem::take(&mut self.rows);
        for (lane, gone) in failed.iter().zip(rows.chunks_mut(self.program.row_length)) {
            gone.iter_mut().zip(&self.starts[self.start_of(lane)]).for_each(|(now, before)| *now = before & !*now);
            let count: u32 = gone.iter().map(|word| word.count_ones()).sum();
            let share = self.increment / f64::from(count);
            search::for_each_literal(gone, |literal| self.blame[literal] += share);
        }
        self.rows = rows;
    }

    fn sort_branches(&mut self) {
        let increment = std::mem::replace(&mut self.increment, 1.0);
        self.blame.iter_mut().for_each(|blame| *blame /= increment);
        let Program { branches, branch_slots, set, .. } = &mut self.program;
        branches.sort_by_cached_key(|branch| {
            let slots = &branch_slots[branch.literals.clone()];
            let total: f64 = slots.iter().map(|&slot| self.blame[usize::from(slot) / set.width()]).sum();
            // A decision in a large group settles less. Positive floats are ordered as their bits are.
            !(total / (slots.len() * slots.len()) as f64).to_bits()
        });
    }
}
