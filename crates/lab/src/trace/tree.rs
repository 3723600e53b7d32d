//! A search tree of bounded size. When it grows too large, its smallest finished subtrees are folded into counts.

use std::ops::AddAssign;

use csp_core::prelude::*;
use smallvec::SmallVec;

/// The ways to this many solutions stay unfolded: the first ones, and the latest.
const SOLUTIONS_KEPT: usize = 8;
/// Holes are recorded in domains that span fewer values than this.
const MAX_EXACT_SPAN: i64 = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub nodes: u64,
    pub failures: u64,
    pub solutions: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.solutions += other.solutions;
    }
}

/// What led to a node from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    Root,
    Branch {
        atom: Atom,
        is_right: bool,
    },
    /// No branch, but a learnt clause or a better bound on the objective.
    Inference,
}

/// How propagation at a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Open,
    Solution,
    /// With the rule to blame and the cell that has no value left, where they are known.
    Failure {
        rule: Option<usize>,
        emptied: Option<usize>,
    },
}

/// The new domain of a cell.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub cell: usize,
    pub size_before: u64,
    min: i64,
    max: i64,
    /// A bit for each value from `min` up. Empty if the domain is too wide.
    words: SmallVec<[u64; 1]>,
}

impl Change {
    pub fn new(state: &State, cell: usize, x: IntVar, size_before: u64) -> Self {
        let (min, max) = (state.min(x), state.max(x));
        let firsts = (min..=max).step_by(64).take_while(|_| max - min < MAX_EXACT_SPAN);
        Self { cell, size_before, min, max, words: firsts.map(|first| state.word(x, first)).collect() }
    }

    pub fn is_rough(&self) -> bool {
        self.words.is_empty()
    }

    pub fn domain(&self) -> Domain {
        if self.is_rough() {
            return (self.min..=self.max).into();
        }
        let firsts = (self.min..=self.max).step_by(64);
        let values = firsts
            .zip(&self.words)
            .flat_map(|(first, &word)| csp_core::ones(word).map(move |bit| first + i64::from(bit)));
        Domain::from_ranges(values.map(|value| value..=value))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub arrival: Arrival,
    pub follows_restart: bool,
    pub changes: Vec<Change>,
    pub ending: Ending,
    /// Its number of ancestors.
    pub depth: usize,
    /// The search's own depth, which an inference does not raise.
    level: usize,
    /// How many nodes came before it.
    ordinal: u64,
    /// All in its subtree, but for the subtree of a child that is still open.
    pub counts: Counts,
    is_closed: bool,
}

#[derive(Default)]
pub(super) struct Tree {
    /// In the order of the search, so each subtree is a slice.
    pub nodes: Vec<Node>,
    /// The positions in `nodes` from the root to the current node.
    path: Vec<usize>,
    detail: usize,
    /// Subtrees up to this size are folded.
    threshold: u64,
    visited: u64,
    /// The ordinals of the solutions to keep.
    solutions: Vec<u64>,
    /// Folding has made too little room, as on a very long path, so all later nodes are only counted.
    pub is_full: bool,
}

impl Tree {
    pub fn new(detail: usize) -> Self {
        Self { detail: detail.max(1), ..Self::default() }
    }

    /// The whole search, once it is finished.
    pub fn total(&self) -> Counts {
        self.nodes.first().map(|root| root.counts).unwrap_or_default()
    }

    /// The last node of the path. Once the tree is full, that stands for all below it.
    pub fn current(&mut self) -> Option<&mut Node> {
        self.path.last().map(|&position| &mut self.nodes[position])
    }

    /// Adds a child to the current node. Returns false if it could only be counted.
    pub fn enter(&mut self, arrival: Arrival, level: usize, follows_restart: bool) -> bool {
        if self.nodes.len() >= self.detail.saturating_mul(2) && !self.is_full {
            self.fold();
            self.is_full = self.nodes.len() > self.detail + self.detail / 2;
        }
        let (ordinal, counts) = (self.visited, Counts { nodes: 1, ..Counts::default() });
        self.visited += 1;
        if self.is_full {
            self.count(counts);
            return false;
        }
        let (depth, changes, ending) = (self.path.len(), Vec::new(), Ending::Open);
        self.path.push(self.nodes.len());
        self.nodes.push(Node {
            arrival,
            follows_restart,
            changes,
            ending,
            depth,
            level,
            ordinal,
            counts,
            is_closed: false,
        });
        true
    }

    pub fn count(&mut self, counts: Counts) {
        if counts.solutions > 0 {
            self.solutions.truncate(SOLUTIONS_KEPT - 1);
            self.solutions.push(self.visited - 1);
        }
        if let Some(node) = self.current() {
            node.counts += counts;
        }
    }

    /// Closes the current node if it lies below the search's `level`, and returns it.
    pub fn leave_below(&mut self, level: usize) -> Option<&Node> {
        let position = self.path.pop_if(|&mut position| self.nodes[position].level > level)?;
        self.close(position);
        Some(&self.nodes[position])
    }

    fn close(&mut self, position: usize) {
        self.nodes[position].is_closed = true;
        let counts = self.nodes[position].counts;
        if let Some(parent) = self.current() {
            parent.counts += counts;
        }
    }

    pub fn finish(&mut self) {
        while let Some(position) = self.path.pop() {
            self.close(position);
        }
        if !self.is_full && (self.threshold > 0 || self.nodes.len() > self.detail) {
            self.fold();
        }
    }

    /// Raises the threshold until the tree is small enough, or until that could not help.
    fn fold(&mut self) {
        self.fold_to_threshold();
        while self.nodes.len() > self.detail && self.threshold < self.visited {
            self.threshold += self.threshold / 2 + 2;
            self.fold_to_threshold();
        }
        self.path = (0..self.nodes.len()).filter(|&position| !self.nodes[position].is_closed).collect();
    }

    fn fold_to_threshold(&mut self) {
        let (opening, mut folded_depth) = (self.detail as u64 / 4, usize::MAX);
        self.nodes.retain(|node| {
            if node.depth > folded_depth {
                return false;
            }
            let subtree = node.ordinal..node.ordinal + node.counts.nodes;
            let is_kept = node.ordinal <= opening || self.solutions.iter().any(|solution| subtree.contains(solution));
            let folds = node.is_closed && node.counts.nodes <= self.threshold && !is_kept;
            folded_depth = if folds { node.depth } else { usize::MAX };
            true
        });
    }
}
