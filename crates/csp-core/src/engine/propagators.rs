//! The general propagators: what wakes them, the queue that they wait in, and running one.

use std::collections::VecDeque;

use super::Culprit;
use super::contexts::{Learning, Plain};
use super::domains::{Change, Touched};
use super::history::Cause;
use super::lists::Lists;
use super::store::Store;
use crate::model::Atom;
use crate::propagator::{BoxedPropagator, Conflict, Priority};

/// An optional propagator sits out one wake for each this many fruitless runs in a row, up to the second figure.
const IDLE_RUNS_PER_REST: u16 = 2;
const MAX_REST: u16 = 256;

#[derive(Clone)]
pub(super) struct Slot {
    pub propagator: BoxedPropagator,
    pub condition: Option<Atom>,
    pub rule: Culprit,
    /// What a run counts for in steps, by the size of the scope.
    pub steps: u32,
    pub priority: Priority,
    pub is_idempotent: bool,
    pub is_optional: bool,
    /// For an optional propagator: a fading count of fruitless runs, and the wakes left to sit out.
    pub idle_runs: u16,
    pub rest: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Subscription {
    pub slot: u32,
    pub touched: Touched,
    pub priority: Priority,
}

#[derive(Clone, Default)]
pub(super) struct Propagators {
    pub slots: Vec<Slot>,
    /// By variable.
    subscriptions: Lists<Subscription>,
    queues: [VecDeque<u32>; 3],
    is_queued: Vec<bool>,
    /// The idempotent propagator that ran last, and where its changes end on the trail.
    unwakeable: (u32, usize),
}

impl Propagators {
    /// All start in the queue.
    pub fn new(slots: Vec<Slot>, subscriptions: Lists<Subscription>) -> Self {
        let mut queues: [VecDeque<u32>; 3] = Default::default();
        (0..).zip(&slots).for_each(|(index, slot)| queues[slot.priority as usize].push_back(index));
        Self { is_queued: vec![true; slots.len()], slots, subscriptions, queues, unwakeable: (0, 0) }
    }

    pub fn is_waiting_for(&self, var: usize) -> bool {
        !self.subscriptions.of(var).is_empty()
    }

    /// Queues those that wait for a change, which is at `position` on the trail.
    #[inline]
    pub fn wake(&mut self, change: Change, position: usize) {
        let author = if position < self.unwakeable.1 { self.unwakeable.0 } else { u32::MAX };
        for subscription in self.subscriptions.of(change.var as usize) {
            let is_queued = &mut self.is_queued[subscription.slot as usize];
            if subscription.touched.meets(change.touched) & !*is_queued & (subscription.slot != author) {
                *is_queued = true;
                self.queues[subscription.priority as usize].push_back(subscription.slot);
            }
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<u32> {
        self.unwakeable.1 = 0;
        let slot = self.queues.iter_mut().find_map(VecDeque::pop_front)?;
        self.is_queued[slot as usize] = false;
        Some(slot)
    }

    #[inline]
    pub fn clear_queue(&mut self) {
        while self.next().is_some() {}
    }

    /// Forgets who made the changes on the trail, so that each wakes all its subscribers.
    pub fn forget_author(&mut self) {
        self.unwakeable.1 = 0;
    }

    #[inline]
    pub fn run<const LEARN: bool>(&mut self, store: &mut Store, index: u32) -> Result<(), Culprit> {
        let slot = &mut self.slots[index as usize];
        if let Some(condition) = slot.condition.filter(|&condition| !store.domains.is_true(condition)) {
            return slot.refute::<LEARN>(store, index, condition).map_err(|_| slot.rule);
        }
        if slot.rest > 0 {
            slot.rest -= 1;
            return Ok(());
        }
        let changes_before = store.domains.trail().len();
        let outcome = if LEARN {
            slot.propagator.0.propagate_learning(&mut Learning { store, slot: index, condition: slot.condition })
        } else {
            slot.propagator.0.propagate_plain(&mut Plain(&mut store.domains))
        };
        let changes = store.domains.trail().len();
        if slot.is_idempotent {
            self.unwakeable = (index, changes);
        }
        if slot.is_optional {
            let was_fruitful = outcome.is_err() || changes > changes_before;
            slot.idle_runs =
                if was_fruitful { slot.idle_runs / 2 } else { (slot.idle_runs + 1).min(MAX_REST * IDLE_RUNS_PER_REST) };
            slot.rest = slot.idle_runs / IDLE_RUNS_PER_REST;
        }
        outcome.map_err(|_| slot.rule)
    }
}

impl Slot {
    /// Makes a condition that is not true false, if the constraint cannot hold.
    #[inline]
    fn refute<const LEARN: bool>(&mut self, store: &mut Store, index: u32, condition: Atom) -> Result<(), Conflict> {
        if store.domains.is_false(condition) {
            return Ok(());
        }
        let outcome = if LEARN {
            self.propagator.0.refute_learning(&mut Learning { store, slot: index, condition: None })
        } else {
            self.propagator.0.refute_plain(&mut Plain(&mut store.domains))
        };
        if outcome.is_ok() {
            return Ok(());
        }
        let mut cause = store.refused.1;
        if let Cause::Propagator { is_refutation, .. } = &mut cause {
            *is_refutation = true;
        }
        store.set::<LEARN>(!condition, cause)
    }
}
