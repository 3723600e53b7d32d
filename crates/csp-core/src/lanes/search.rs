//! Depth-first search in every lane, a round at a time. Between rounds, the lanes are rows.
//!
//! A round leaves some lanes idle, and others split, with a second node to place. [`Tree`] and [`Forest`] are the two
//! ways of matching them up.

use super::kernel::{self, LANES, LaneSet, Planes, Stacks, Verdicts};
use super::program::Program;
use crate::statistics::{Method, Statistics};

/// A round sweeps until this many sixteenths of its lanes are still moving. From 4 to 8 all do about as well.
const PATIENCE: usize = 8;

/// With more splits than this for each failure, guesses are seldom wrong, and lanes branch without waiting to stall.
const SPLITS_PER_FAILURE: u64 = 4;

/// Room for a 16 by 16 Sudoku with a guess in every cell.
const MAX_STACK_BYTES: usize = 72 << 20;

/// The [work](Effort::work) of one step of the trail engine, as measured on queens and Sudoku.
pub const WORK_PER_STEP: u64 = 20;

/// The work done by a search.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Effort {
    pub nodes: u64,
    pub failures: u64,
    pub rounds: u64,
    /// Lanes at work, summed over the rounds.
    pub busy: u64,
    /// Roughly nanoseconds under AVX-512, but counted and not timed, so that budgets end alike on every run and CPU.
    pub work: u64,
}

impl Effort {
    pub fn record_in(self, statistics: &mut Statistics) {
        statistics.nodes += self.nodes;
        statistics.failures += self.failures;
        statistics.other_steps += self.work / WORK_PER_STEP;
        statistics.note(Method::Lanes);
    }
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.rounds += other.rounds;
        self.busy += other.busy;
        self.work += other.work;
    }
}

/// The nodes in progress.
pub struct Lanes {
    pub planes: Planes,
    pub effort: Effort,
    live: LaneSet,
    /// The live lanes whose second node has yet to be placed.
    split: LaneSet,
    /// Totals since the last reset.
    splits: u64,
    failures: u64,
}

impl Lanes {
    fn new() -> Self {
        Self {
            planes: Planes::new(),
            effort: Effort::default(),
            live: LaneSet::default(),
            split: LaneSet::default(),
            splits: 0,
            failures: 0,
        }
    }

    fn reset(&mut self, program: &Program) {
        self.planes.reshape(program.planes);
        (self.live, self.split, self.splits, self.failures) = Default::default();
    }

    pub fn live(&self) -> LaneSet {
        self.live
    }

    /// Propagates and branches once, in the live lanes and the newly `filled`. Returns those that hold a solution.
    pub fn round(&mut self, program: &Program, filled: LaneSet) -> Option<LaneSet> {
        let (live, planes) = (self.live | filled, &mut self.planes);
        if live.is_empty() {
            return None;
        }
        kernel::transpose(program.set, planes, program.row_length, live);
        let Verdicts { failed, solved, stalled } = kernel::propagate(program, planes, live, filled, PATIENCE);
        let is_easy = self.splits > SPLITS_PER_FAILURE * self.failures + 2 * LANES as u64;
        self.split = kernel::choose(program, planes, live, if is_easy { live & !failed & !solved } else { stalled });
        kernel::transpose(program.set, planes, program.row_length, live);
        self.live = live & !failed & !solved;
        let [split, failures, busy] = [self.split, failed, live].map(|lanes| lanes.len() as u64);
        (self.splits, self.failures) = (self.splits + split, self.failures + failures);
        self.effort += Effort { nodes: 2 * split, failures, rounds: 1, busy, work: program.round_work };
        Some(solved)
    }
}

/// A search of one whole tree. Second nodes go straight to idle lanes, and any that are left over to one stack.
pub struct Tree {
    pub lanes: Lanes,
    stack: Vec<u64>,
}

impl Tree {
    pub fn new() -> Self {
        Self { lanes: Lanes::new(), stack: Vec::new() }
    }

    /// Starts over, at a root where every literal is possible.
    pub fn start(&mut self, program: &Program) {
        self.lanes.reset(program);
        self.lanes.effort.nodes += 1;
        self.stack = row_of(program, 0..program.literals);
    }

    /// Returns the lanes that hold a solution after one more round, or `None` at the end.
    pub fn round(&mut self, program: &Program) -> Option<LaneSet> {
        let moves = self.fill(program);
        self.lanes.round(program, moves.filled())
    }

    /// Places the second node of each split, and gives work to idle lanes.
    #[inline]
    pub fn fill(&mut self, program: &Program) -> Moves {
        let (planes, split, idle) = (&mut self.lanes.planes, self.lanes.split, !self.lanes.live);
        let copies = idle.lowest(split.len());
        let mut moves = Moves { copied: split.lowest(copies.len()), copies, ..Moves::default() };
        kernel::copy_rows(program, planes, moves.copied, copies);
        if copies == idle {
            moves.pushed = split & !moves.copied;
            kernel::save_rows(program, planes, moves.pushed, &mut self.stack);
        } else {
            moves.popped = (idle & !copies).lowest(self.stack.len() / program.row_length);
            let top = self.stack.len() - moves.popped.len() * program.row_length;
            kernel::restore_rows(program, planes, moves.popped, &self.stack[top..]);
            self.stack.truncate(top);
        }
        moves
    }
}

/// Where the nodes of a [`Tree`] went between two rounds. Each set is paired with another, or the stack, in order.
#[derive(Default)]
pub struct Moves {
    pub copied: LaneSet,
    pub copies: LaneSet,
    pub pushed: LaneSet,
    pub popped: LaneSet,
}

impl Moves {
    pub fn filled(&self) -> LaneSet {
        self.copies | self.popped
    }
}

/// A search under many roots, each with an owner that may lose interest after a solution or two.
///
/// An idle lane takes the top of its own stack, or else a new root, or else the bottom of another lane's stack. So no
/// lane works ahead for one owner while another waits.
pub struct Forest {
    pub lanes: Lanes,
    owners: Box<[u32; LANES]>,
    stacks: Stacks,
    roots: Vec<u64>,
    root_owners: Vec<u32>,
    roots_taken: usize,
    /// Whether an owner may have more than one lane.
    is_shared: bool,
}

impl Forest {
    pub fn new() -> Self {
        let owners = Box::new([0; LANES]);
        Self {
            lanes: Lanes::new(),
            owners,
            stacks: Stacks::new(),
            roots: Vec::new(),
            root_owners: Vec::new(),
            roots_taken: 0,
            is_shared: false,
        }
    }

    /// Drops all nodes and gets ready for `program`.
    pub fn reset(&mut self, program: &Program) {
        self.retain(|_| false);
        self.lanes.reset(program);
        self.roots.clear();
        self.root_owners.clear();
        (self.roots_taken, self.is_shared) = (0, false);
    }

    /// Makes roots of the rows in some lanes, lane `i` for owner `first_owner + i`. For use before the first round.
    pub fn add_roots(&mut self, program: &Program, lanes: LaneSet, first_owner: usize) {
        kernel::save_rows(program, &mut self.lanes.planes, lanes, &mut self.roots);
        self.root_owners.extend(lanes.iter().map(|lane| (first_owner + lane) as u32));
    }

    /// Returns the lanes that hold a solution after one more round, or `None` at the end.
    pub fn round(&mut self, program: &Program) -> Option<LaneSet> {
        let Lanes { planes, live, split, .. } = &mut self.lanes;
        let (popped, idle) = (!*live & self.stacks.occupied(), !*live & !self.stacks.occupied());
        self.stacks.push(program, planes, *split & *live);
        self.stacks.pop(program, planes, popped);
        let started = idle.lowest(self.root_owners.len() - self.roots_taken);
        kernel::restore_rows(program, planes, started, &self.roots[self.roots_taken * program.row_length..]);
        for lane in started.iter() {
            self.owners[lane] = self.root_owners[self.roots_taken];
            self.stacks.clear(lane);
            self.roots_taken += 1;
        }
        let stolen = self.stacks.steal(program, planes, idle & !started, &mut self.owners);
        self.is_shared |= !stolen.is_empty();
        self.lanes.round(program, popped | started | stolen)
    }

    /// Whether the stacks have outgrown the memory that they may have.
    pub fn is_too_deep(&self, program: &Program) -> bool {
        self.stacks.words(program) * size_of::<u64>() > MAX_STACK_BYTES
    }

    pub fn owner(&self, lane: usize) -> usize {
        self.owners[lane] as usize
    }

    /// The owner of each lane or root that has work left, with repeats.
    pub fn owners_at_work(&self) -> impl Iterator<Item = usize> {
        let started = (self.lanes.live | self.stacks.occupied()).iter().map(|lane| self.owners[lane]);
        started.chain(self.root_owners[self.roots_taken..].iter().copied()).map(|owner| owner as usize)
    }

    /// Gives up all the nodes of the owners of these `lanes`, which have just ended. `wanted` is false of those owners.
    pub fn abandon(&mut self, lanes: LaneSet, wanted: impl FnMut(usize) -> bool) {
        if self.is_shared && !lanes.is_empty() {
            self.retain(wanted);
        } else {
            lanes.iter().for_each(|lane| self.stacks.clear(lane));
        }
    }

    /// Gives up all the nodes of each lane whose owner is not wanted. Roots that have not started stay.
    pub fn retain(&mut self, mut wanted: impl FnMut(usize) -> bool) {
        for lane in (self.lanes.live | self.stacks.occupied()).iter() {
            if !wanted(self.owner(lane)) {
                self.lanes.live.set(lane, false);
                self.stacks.clear(lane);
            }
        }
    }
}

/// The row in which these literals are set.
pub fn row_of(program: &Program, literals: impl IntoIterator<Item = usize>) -> Vec<u64> {
    let mut row = vec![0; program.row_length];
    for literal in literals {
        row[literal % program.row_length] |= 1 << (literal / program.row_length);
    }
    row
}

/// Calls `visit` with each literal that is set in a row, slack ones included.
pub fn for_each_literal(row: &[u64], mut visit: impl FnMut(usize)) {
    for (word, mut bits) in row.iter().copied().enumerate() {
        while bits != 0 {
            visit(kernel::plane_at(word, bits.trailing_zeros() as usize, row.len()));
            bits &= bits - 1;
        }
    }
}
