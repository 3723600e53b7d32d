//! The propagators that wait to run: first come, first served within each priority.

use crate::propagator::Priority;

const PRIORITIES: usize = 3;

/// A ring for each priority, with room for all its slots and one more.
#[derive(Clone, Default)]
pub(super) struct Queue {
    rings: [Vec<u32>; PRIORITIES],
    /// How many have ever left and entered each ring.
    heads: [usize; PRIORITIES],
    tails: [usize; PRIORITIES],
    is_queued: Vec<bool>,
}

impl Queue {
    /// Holds a slot for each of `priorities`, in order.
    pub fn full(priorities: impl Iterator<Item = Priority> + Clone) -> Self {
        let ring =
            |priority| vec![0; (priorities.clone().filter(|&other| other == priority).count() + 1).next_power_of_two()];
        let rings = [Priority::Fast, Priority::Normal, Priority::Slow].map(ring);
        let mut queue = Self { rings, is_queued: vec![false; priorities.clone().count()], ..Self::default() };
        (0..).zip(priorities).for_each(|(slot, priority)| queue.push_if(true, slot, priority));
        queue
    }

    /// Adds a slot if it is wanted and not there yet. That is hard to predict, so it takes no branch.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, slot: u32, priority: Priority) {
        let (ring, tail) = (&mut self.rings[priority as usize], &mut self.tails[priority as usize]);
        let (is_queued, place) = (&mut self.is_queued[slot as usize], *tail & (ring.len() - 1));
        ring[place] = slot;
        *tail += usize::from(is_wanted & !*is_queued);
        *is_queued |= is_wanted;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let priority = (0..PRIORITIES).find(|&priority| self.heads[priority] != self.tails[priority])?;
        let ring = &self.rings[priority];
        let slot = ring[self.heads[priority] & (ring.len() - 1)];
        self.heads[priority] += 1;
        self.is_queued[slot as usize] = false;
        Some(slot)
    }
}
