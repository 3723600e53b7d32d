//! Starting and ending helper threads, and the pool through which they share work.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::search::lock;

/// A search runs alone for this many steps, some 10 ms, so that a small job never pays for threads.
pub(super) const STEPS_ALONE: u64 = 300_000;

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Runs `lead` on this thread and each helper on another, as far as the system has threads to give.
///
/// Each calls `stop_all` when it ends, whether it returns or panics. A panic goes on in the caller.
pub(super) fn together<T, R: Send>(
    stop_all: impl Fn() + Sync,
    lead: impl FnOnce() -> T,
    helpers: impl IntoIterator<Item = impl FnOnce() -> R + Send>,
) -> (T, Vec<R>) {
    let stop_all = &stop_all;
    thread::scope(|scope| {
        let guard = OnDrop(stop_all);
        let running = helpers.into_iter().map_while(|helper| {
            let guarded = move || {
                let _guard = OnDrop(stop_all);
                helper()
            };
            thread::Builder::new().spawn_scoped(scope, guarded).ok()
        });
        let running: Vec<_> = running.collect();
        let outcome = lead();
        drop(guard);
        (
            outcome,
            running.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic))).collect(),
        )
    })
}

/// Shares of one job. The lead begins with all of it, and a thread gives some away whenever another has none.
pub(super) struct Pool<T> {
    threads: usize,
    waiting: Mutex<Vec<T>>,
    changed: Condvar,
    /// The shares that wait or are in hand.
    unfinished: AtomicUsize,
    is_closed: AtomicBool,
}

impl<T: Send> Pool<T> {
    pub fn new(threads: usize) -> Self {
        Self {
            threads,
            waiting: Mutex::default(),
            changed: Condvar::new(),
            unfinished: 1.into(),
            is_closed: false.into(),
        }
    }

    /// Whether every share has been finished.
    pub fn is_done(&self) -> bool {
        self.unfinished.load(Relaxed) == 0
    }

    /// Whether it is done, or a thread has given up.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub fn close(&self) {
        let _waiting = lock(&self.waiting);
        self.is_closed.store(true, Relaxed);
        self.changed.notify_all();
    }

    /// Takes what a thread can spare, for as long as another is idle.
    pub fn offer(&self, mut spare: impl FnMut() -> Option<T>) {
        while self.unfinished.load(Relaxed) < self.threads
            && let Some(share) = spare()
        {
            self.unfinished.fetch_add(1, Relaxed);
            lock(&self.waiting).push(share);
            self.changed.notify_one();
        }
    }

    /// Takes note that a share is finished.
    pub fn finish(&self) {
        if self.unfinished.fetch_sub(1, Relaxed) == 1 {
            self.close();
        }
    }

    /// The next share. `None` once the pool is closed, or if none comes in time.
    pub fn take(&self, patience: Duration) -> Option<T> {
        let is_empty = |waiting: &mut Vec<T>| waiting.is_empty() && !self.is_closed();
        let waited = self.changed.wait_timeout_while(lock(&self.waiting), patience, is_empty);
        waited.unwrap_or_else(PoisonError::into_inner).0.pop().filter(|_| !self.is_closed())
    }

    /// Passes shares to `finishes`, until the pool is closed or that returns `false`.
    pub fn serve(&self, mut finishes: impl FnMut(T) -> bool) {
        while self.take(Duration::MAX).is_some_and(&mut finishes) {
            self.finish();
        }
    }
}
