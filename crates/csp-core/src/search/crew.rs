//! What searches of one question on different threads tell each other: the best solution, and short nogoods.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Search;
use crate::limits::CancelToken;
use crate::model::{Atom, Solution};

/// Nogoods with at most this many atoms and levels are shared, as in most parallel SAT solvers.
const MAX_SHARED_ATOMS: usize = 8;
const MAX_SHARED_GLUE: u32 = 2;
/// Sharing stops after this many, since each thread keeps them for good.
const MAX_SHARED_NOGOODS: usize = 200_000;

/// A nogood holds only for solutions better than the best that its author knew. The author has offered that one first.
pub(crate) struct Exchange {
    /// Cancelled once the question is settled, or a thread has ended for any other reason.
    pub finished: CancelToken,
    pub is_exhausted: AtomicBool,
    best: Mutex<Option<Solution>>,
    best_cost: AtomicI64,
    /// Each with its author's seat.
    nogoods: Mutex<Vec<(usize, Vec<Atom>)>>,
    nogood_count: AtomicUsize,
}

/// A panic reaches the caller when the threads are joined. Until then the others only need to wind down.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Exchange {
    pub fn new() -> Self {
        Self {
            finished: CancelToken::new(),
            is_exhausted: AtomicBool::new(false),
            best: Mutex::new(None),
            best_cost: AtomicI64::new(i64::MAX),
            nogoods: Mutex::default(),
            nogood_count: AtomicUsize::new(0),
        }
    }

    /// Keeps a solution if it is the cheapest so far.
    pub fn offer(&self, solution: Solution, cost: i64) {
        let mut best = lock(&self.best);
        if self.best_cost.fetch_min(cost, Relaxed) > cost {
            *best = Some(solution);
        }
    }

    /// The best solution, if it costs less than `cost`.
    pub fn better_than(&self, cost: i64) -> Option<Solution> {
        (self.best_cost.load(Relaxed) < cost).then(|| lock(&self.best).clone())?
    }
}

/// One search's place in a crew.
pub(super) struct Seat {
    exchange: Arc<Exchange>,
    /// 0 for the caller's own thread.
    number: usize,
    nogoods_read: usize,
}

impl Search<'_> {
    /// From now on this search shares with the others of `exchange`, and stops when they have finished.
    pub fn join(&mut self, exchange: Arc<Exchange>, number: usize) {
        self.alarm.also_stop_on(exchange.finished.clone());
        self.seat = Some(Seat { exchange, number, nogoods_read: 0 });
    }

    pub(super) fn seat_number(&self) -> usize {
        self.seat.as_ref().map_or(0, |seat| seat.number)
    }

    /// Shares the nogood just learnt, if it is short and speaks of the model's own variables.
    pub(super) fn share_nogood(&mut self, glue: u32) {
        let Some(Seat { exchange, number, .. }) = &self.seat else { return };
        let nogood = self.engine.latest_nogood();
        let is_short = glue <= MAX_SHARED_GLUE && nogood.len() <= MAX_SHARED_ATOMS;
        if is_short && nogood.clone().all(|atom| atom.side.var() < self.brief.model.domains().len()) {
            let mut nogoods = lock(&exchange.nogoods);
            if nogoods.len() < MAX_SHARED_NOGOODS {
                nogoods.push((*number, nogood.collect()));
                exchange.nogood_count.store(nogoods.len(), Relaxed);
            }
        }
    }

    /// Takes over a better solution, if there is one. Returns whether there is news to apply at the root.
    pub(super) fn listen_to_crew(&mut self) -> bool {
        let Some(Seat { exchange, nogoods_read, .. }) = &self.seat else { return false };
        let better = self.cost.and_then(|cost| Some((cost, exchange.better_than(self.best_cost)?)));
        if let Some((cost, solution)) = &better {
            self.best_cost = solution.value(*cost);
            self.brancher.guide_by(solution.by_index());
        }
        better.is_some() || exchange.nogood_count.load(Relaxed) > *nogoods_read
    }

    /// At the root, under learning: takes in the others' nogoods.
    pub(super) fn import_nogoods(&mut self) {
        let Some(Seat { exchange, number, nogoods_read }) = self.seat.as_mut().filter(|_| self.engine.learns()) else {
            return;
        };
        let nogoods = lock(&exchange.nogoods);
        let unread = &nogoods[std::mem::replace(nogoods_read, nogoods.len())..];
        unread.iter().filter(|entry| entry.0 != *number).for_each(|entry| self.engine.forbid(&entry.1));
    }
}
