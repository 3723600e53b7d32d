//! Collects what a reader finds into batches, cut by position in the input so that results never depend on threads.

use std::collections::VecDeque;
use std::sync::Arc;

use super::ReadError;
use crate::{Instance, Puzzle};

/// Grids with more cells than this are solved one by one, since each may take long and threads should share them.
const MAX_BATCHED_CELLS: usize = 12 * 12;

/// Consecutive puzzles that differ only in their givens, and so share a model.
#[derive(Clone)]
pub struct Batch {
    /// What they have in common.
    pub puzzle: Arc<dyn Puzzle>,
    /// The [givens](Instance::givens) of each, one after another.
    pub givens: Vec<u8>,
    /// The line on which each starts.
    pub lines: Vec<u64>,
}

impl Batch {
    /// The givens of the puzzle at `index`.
    pub fn givens(&self, index: usize) -> &[u8] {
        let cells = self.givens.len() / self.lines.len();
        &self.givens[index * cells..][..cells]
    }

    /// The puzzles one by one.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        (0..self.lines.len()).map(|index| Instance { puzzle: self.puzzle.clone(), givens: self.givens(index).to_vec() })
    }
}

/// One step of reading.
pub enum Item {
    /// One or more puzzles.
    Batch(Batch),
    /// Something that stands in a puzzle's place and is not one.
    Invalid(ReadError),
    /// Something odd in the puzzle that follows.
    Warning(ReadError),
    /// Nothing yet: the source is a stream that has gone quiet.
    Waiting,
}

/// Where a [`Reader`](super::Reader) puts what it finds.
pub struct Found {
    pub(super) ready: VecDeque<Item>,
    pub(super) open: Option<Batch>,
    pub(super) batch_size: usize,
    /// The buffers of a batch that is done with, since fresh ones cost a page fault every 50 puzzles.
    pub(super) spare: (Vec<u8>, Vec<u64>),
    /// Nothing more will be read.
    pub(super) is_done: bool,
}

impl Found {
    pub(super) fn new(batch_size: usize) -> Self {
        Self { ready: VecDeque::new(), open: None, batch_size, spare: Default::default(), is_done: false }
    }

    /// Reports a puzzle that starts on `line`. Consecutive calls with the same `Arc` share one compiled model.
    #[inline]
    pub fn shared(&mut self, line: u64, puzzle: &Arc<dyn Puzzle>, givens: &[u8]) {
        let batch = match &mut self.open {
            Some(batch) if Arc::ptr_eq(&batch.puzzle, puzzle) => batch,
            _ => self.start(puzzle),
        };
        batch.givens.extend_from_slice(givens);
        batch.lines.push(line);
        if batch.lines.len() >= self.batch_size || givens.len() > MAX_BATCHED_CELLS {
            self.close();
        }
    }

    /// Whether a full batch, or anything else, is waiting to be handed out.
    #[inline]
    pub fn has_items(&self) -> bool {
        !self.ready.is_empty()
    }

    /// Reports a puzzle that starts on `line` and has a model of its own.
    pub fn single(&mut self, line: u64, Instance { puzzle, givens }: Instance) {
        self.push(Item::Batch(Batch { puzzle, givens, lines: vec![line] }));
    }

    /// Reports an unreadable puzzle. It keeps its place in the results.
    pub fn invalid(&mut self, error: ReadError) {
        self.push(Item::Invalid(error));
    }

    /// Reports why the rest of the source is not read. It may be endless.
    pub(super) fn give_up(&mut self, error: ReadError) {
        self.invalid(error);
        self.is_done = true;
    }

    /// Reports something odd that does not stop a puzzle from being read.
    pub fn warn(&mut self, warning: ReadError) {
        self.push(Item::Warning(warning));
    }

    fn push(&mut self, item: Item) {
        self.close();
        self.ready.push_back(item);
    }

    fn start(&mut self, puzzle: &Arc<dyn Puzzle>) -> &mut Batch {
        self.close();
        let (mut givens, mut lines) = std::mem::take(&mut self.spare);
        givens.clear();
        lines.clear();
        self.open.insert(Batch { puzzle: puzzle.clone(), givens, lines })
    }

    pub(super) fn close(&mut self) {
        self.ready.extend(self.open.take().map(Item::Batch));
    }
}
