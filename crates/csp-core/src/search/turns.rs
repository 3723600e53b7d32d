//! What it takes to run a search by turns with the lanes engine.

use super::{Brief, Search};
use crate::limits::Alarm;
use crate::statistics::Statistics;

/// What learning a clause, and watching it afterwards, costs in steps of propagation. Measured from 200 to 700.
const STEPS_PER_NOGOOD: u64 = 300;

impl<'s> Search<'s> {
    /// Makes [`next_or_pause`](Self::next_or_pause) pause after as much work as this many steps of propagation.
    pub fn pause_after(&mut self, steps: u64) {
        self.pause_at = self.clock().saturating_add(steps);
    }

    /// The work so far, in steps.
    #[inline]
    pub fn clock(&self) -> u64 {
        self.engine.steps() + self.statistics.nodes + STEPS_PER_NOGOOD * self.statistics.nogoods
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
