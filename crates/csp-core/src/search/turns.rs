//! What it takes to run a search by turns with the lanes engine.

use super::{Brief, Search};
use crate::limits::Alarm;
use crate::statistics::Statistics;

impl<'s> Search<'s> {
    /// Makes [`next_or_pause`](Self::next_or_pause) pause after this many more nodes and steps of propagation.
    pub fn pause_after(&mut self, steps: u64) {
        self.pause_at = self.clock().saturating_add(steps);
    }

    #[inline]
    pub(super) fn clock(&self) -> u64 {
        self.engine.steps() + self.statistics.nodes
    }

    pub fn brief(&self) -> &'s Brief<'s> {
        self.brief
    }

    pub fn alarm(&self) -> &Alarm {
        &self.alarm
    }

    /// Nodes that are added here count towards the node limit.
    pub fn statistics_mut(&mut self) -> &mut Statistics {
        self.statistics
    }

    pub fn nodes_left(&self) -> u64 {
        self.last_node.saturating_sub(self.statistics.nodes)
    }
}
