//! The general propagators: what wakes them and running one.

use super::Culprit;
use super::contexts::{Learning, Plain};
use super::domains::{Change, Domains, Touched};
use super::history::Cause;
use super::literals::{Lit, Truth};
use super::queue::Queue;
use super::store::Store;
use crate::lists::Lists;
use crate::model::Atom;
use crate::propagator::{BoxedPropagator, Conflict, Priority, Setup};

/// An optional propagator sits out one wake for each this many fruitless runs in a row, up to the second figure.
const IDLE_RUNS_PER_REST: u16 = 2;
const MAX_REST: u16 = 256;

#[derive(Clone)]
pub(super) struct Slot {
    pub propagator: BoxedPropagator,
    pub condition: Lit,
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
    pub condition: Lit,
    pub touched: Touched,
    pub priority: Priority,
}

#[derive(Clone, Default)]
pub(super) struct Propagators {
    pub slots: Vec<Slot>,
    /// By variable.
    subscriptions: Lists<Subscription>,
    queue: Queue,
    /// The idempotent propagator that ran last, and where its changes end on the trail.
    unwakeable: (u32, usize),
}

impl Propagators {
    /// Adds slots, and their subscriptions by variable. Every slot is then queued.
    pub fn extend(&mut self, mut slots: Vec<Slot>, subscriptions: Vec<(u32, Subscription)>, variables: usize) {
        if self.slots.is_empty() {
            self.slots = slots
        } else {
            self.slots.append(&mut slots)
        }
        self.queue = Queue::full(self.slots.iter().map(|slot| slot.priority));
        let earlier = (0..variables).flat_map(|var| self.subscriptions.of(var).iter().map(move |&entry| (var, entry)));
        self.subscriptions =
            Lists::new(variables, earlier.chain(subscriptions.iter().map(|&(var, entry)| (var as usize, entry))));
    }

    pub fn is_waiting_for(&self, var: usize) -> bool {
        !self.subscriptions.of(var).is_empty()
    }

    /// Queues those that wait for a change, which is at `position` on the trail.
    #[inline]
    pub fn wake(&mut self, change: Change, position: usize, truth: &Truth) {
        let author = if position < self.unwakeable.1 { self.unwakeable.0 } else { u32::MAX };
        for subscription in self.subscriptions.of(change.var as usize) {
            let is_relevant = subscription.touched.meets(change.touched) & (truth.of(subscription.condition) >= 0);
            self.queue.push_if(is_relevant & (subscription.slot != author), subscription.slot, subscription.priority);
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<u32> {
        self.unwakeable.1 = 0;
        self.queue.pop()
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
        match store.literals.truth.of(slot.condition) {
            1 => {}
            0 => return slot.refute::<LEARN>(store, index).map_err(|_| slot.rule),
            _ => return Ok(()),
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
    /// Lets a propagator set itself up as the slot `index`, and adds what it waits for to `all_subscriptions`.
    pub fn attach(
        mut propagator: BoxedPropagator,
        (condition, atom): (Lit, Atom),
        rule: Culprit,
        index: u32,
        domains: &mut Domains,
        all_subscriptions: &mut Vec<(u32, Subscription)>,
    ) -> Self {
        let mut setup = Setup::new(domains);
        propagator.0.erased_attach(&mut setup);
        setup.wake_when(atom);
        let Setup { mut subscriptions, priority, mut is_idempotent, is_optional, .. } = setup;
        subscriptions.retain(|&(var, _)| var != 0);
        subscriptions.sort_unstable_by_key(|&(var, _)| var);
        for repeats in subscriptions.chunk_by(|a, b| a.0 == b.0) {
            let touched = repeats.iter().fold(Touched::default(), |all, &(_, touched)| all | touched);
            all_subscriptions.push((repeats[0].0 as u32, Subscription { slot: index, condition, touched, priority }));
            is_idempotent &= repeats.len() == 1;
        }
        let steps = subscriptions.len() as u32 / if priority == Priority::Slow { 1 } else { 8 };
        Self { propagator, condition, rule, steps, priority, is_idempotent, is_optional, idle_runs: 0, rest: 0 }
    }

    /// Makes a condition that is open false, if the constraint cannot hold.
    #[inline]
    fn refute<const LEARN: bool>(&mut self, store: &mut Store, index: u32) -> Result<(), Conflict> {
        let outcome = if LEARN {
            self.propagator.0.refute_learning(&mut Learning { store, slot: index, condition: Lit::TRUE })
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
        store.set_literal::<LEARN>(!self.condition, cause)
    }
}
