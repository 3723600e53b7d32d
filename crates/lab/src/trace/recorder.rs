//! Turns the events of a search into a tree.

use csp_core::Observer;
use csp_core::prelude::*;

use super::dead_end::is_wiped_out;
use super::tree::{Arrival, Change, Counts, Ending, Tree};

pub(super) struct Recorder {
    tree: Tree,
    cells: Vec<IntVar>,
    /// The size of each cell's domain at the current node. Domains only shrink along a path, so this shows any change.
    sizes: Vec<u64>,
    /// The current node has been entered, and its propagation has not ended.
    is_propagating: bool,
    has_restarted: bool,
}

impl Recorder {
    pub fn new(cells: &[IntVar], detail: usize) -> Self {
        let (mut tree, sizes) = (Tree::new(detail), vec![u64::MAX; cells.len()]);
        tree.enter(Arrival::Root, 0, false);
        Self { tree, cells: cells.to_vec(), sizes, is_propagating: true, has_restarted: false }
    }

    pub fn finish(&mut self) -> Tree {
        self.tree.finish();
        std::mem::take(&mut self.tree)
    }

    fn enter(&mut self, arrival: Arrival, level: usize) {
        self.is_propagating = self.tree.enter(arrival, level, std::mem::take(&mut self.has_restarted));
    }

    fn end_propagation(&mut self, state: &State, has_failed: bool) {
        let has_changed = || self.cells.iter().zip(&self.sizes).any(|(&x, &size)| state.size(x) != size);
        if !self.is_propagating && !self.tree.is_full && (has_failed || has_changed()) {
            self.enter(Arrival::Inference, state.depth());
        }
        self.tree.count(Counts { failures: has_failed.into(), ..Counts::default() });
        let Some(node) = self.tree.current().filter(|_| std::mem::take(&mut self.is_propagating)) else { return };
        if has_failed {
            // Two cells that clash are both wiped out. The one to name is that which was open, and was not chosen.
            let chosen = if let Arrival::Branch { atom, .. } = node.arrival { atom.var().index() } else { 0 };
            let mut suspects =
                (0..self.cells.len()).filter(|&cell| self.sizes[cell] > 1 && self.cells[cell].index() != chosen);
            let rule = state.failed_rule();
            let emptied = rule.and_then(|rule| suspects.find(|&cell| is_wiped_out(state, rule, self.cells[cell])));
            node.ending = Ending::Failure { rule, emptied };
        }
        for (cell, (&x, size)) in self.cells.iter().zip(&mut self.sizes).enumerate() {
            if state.size(x) != *size {
                node.changes.push(Change::new(state, cell, x, std::mem::replace(size, state.size(x))));
            }
        }
    }
}

impl Observer for Recorder {
    fn notify(&mut self, event: SearchEvent, state: &State) {
        while let Some(node) = self.tree.leave_below(state.depth()) {
            node.changes.iter().for_each(|change| self.sizes[change.cell] = change.size_before);
        }
        match event {
            SearchEvent::Branch { atom, is_right } => self.enter(Arrival::Branch { atom, is_right }, state.depth() + 1),
            SearchEvent::Fixpoint => self.end_propagation(state, false),
            SearchEvent::Conflict => self.end_propagation(state, true),
            SearchEvent::Restart => self.has_restarted = true,
            SearchEvent::Solution => {
                // A solution can come without a branch, when only helper variables were left to infer.
                if !self.tree.is_full && self.tree.current().is_some_and(|node| node.counts.nodes > 1) {
                    self.enter(Arrival::Inference, state.depth());
                    self.is_propagating = false;
                }
                self.tree.count(Counts { solutions: 1, ..Counts::default() });
                let is_recorded = !self.tree.is_full;
                if let Some(node) = self.tree.current().filter(|_| is_recorded) {
                    node.ending = Ending::Solution;
                }
            }
            _ => {}
        }
    }
}
