//! What it takes to run a search by turns with the lanes engine.

use super::{Brief, Search};
use crate::limits::Alarm;
use crate::statistics::Statistics;

impl<'s> Search<'s> {
    /// Makes [`next_or_pause`](Self::next_or_pause) pause after as much work as this many steps of propagation.
    pub fn pause_after(&mut self, steps: u64) {
        self.pause_at = self.clock().saturating_add(steps);
    }

    /// The work of this search so far, in steps.
    #[inline]
    pub fn clock(&self) -> u64 {
        self.engine.steps() + self.scouted_steps + self.statistics.bookkeeping()
    }

    pub fn brief(&self) -> &'s Brief<'s> {
        self.brief
    }

    pub fn alarm(&self) -> &Alarm {
        &self.alarm
    }

    /// Nodes and work that are added here count towards their limits.
    pub fn statistics_mut(&mut self) -> &mut Statistics {
        self.statistics
    }

    pub fn nodes_left(&self) -> u64 {
        self.last_node.saturating_sub(self.statistics.nodes)
    }

    /// Makes the work limit count from an earlier reading of the statistics.
    pub fn limit_work_since(&mut self, earlier: &Statistics) {
        self.last_work = self.brief.limits.last_work(earlier);
    }

    /// Whether the work limit is reached.
    #[inline]
    pub fn is_out_of_work(&self) -> bool {
        let unrecorded = || self.engine.steps() - self.recorded_steps;
        self.last_work.is_some_and(|last| self.statistics.work() + unrecorded() >= last)
    }
}
