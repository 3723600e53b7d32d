//! Works through a stream on several threads, and prints the results in the order of the stream.
//!
//! Each thread takes its turn at reading, solves what it read, and prints whatever is due. No thread waits for a
//! slow neighbour until it is a whole window ahead, which is what bounds the memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use csp_core::CancelToken;

use crate::error::{Error, Status};
use crate::output::{Printer, Report, tell};

/// Finished reports may hold about this many bytes while they wait for their turn.
const WINDOW_BYTES: usize = 32 << 20;

/// Where the work comes from.
pub trait Supply: Iterator + Send {
    /// Whether it is certain that nothing is left, so that another thread would be idle.
    fn is_empty(&self) -> bool;

    /// How far through the whole job the item last returned ends.
    fn position(&self) -> u64;

    /// Takes back an item that is done with.
    fn recycle(&mut self, _item: Self::Item) {}
}

/// Runs `work` on up to `threads` threads, this one first. Each calls [`Worker::advance`] until it returns `None`.
pub fn run<S: Supply>(
    supply: S,
    threads: usize,
    printer: &mut Printer,
    cancel: &CancelToken,
    work: impl Fn(&mut Worker<S>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let shared = Shared {
        intake: Mutex::new(Intake { supply, taken: 0, threads_left: threads - 1, ended: false }),
        outlet: Mutex::new(Outlet { printer, printed: 0, waiting: BTreeMap::new(), waiting_bytes: 0, error: None }),
        room: Condvar::new(),
        cancel,
    };
    thread::scope(|scope| shared.work(scope, &work));
    let ended = lock(&shared.intake).ended;
    let error = lock(&shared.outlet).error.take();
    let finished = printer.finish();
    if error.is_none() && !ended {
        tell("interrupted: the rest was not started\n");
        printer.status = printer.status.max(Status::CutShort);
    }
    error.map_or(finished, Err)
}

/// A panic in one thread reaches the caller when the scope ends; until then the others only need to wind down.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Intake<S> {
    supply: S,
    taken: u64,
    threads_left: usize,
    /// The supply ran out, rather than being cut off.
    ended: bool,
}

struct Outlet<'a> {
    printer: &'a mut Printer,
    printed: u64,
    waiting: BTreeMap<u64, Report>,
    waiting_bytes: usize,
    error: Option<Error>,
}

struct Shared<'a, S> {
    intake: Mutex<Intake<S>>,
    outlet: Mutex<Outlet<'a>>,
    room: Condvar,
    cancel: &'a CancelToken,
}

fn weight(report: &Report) -> usize {
    size_of::<Report>() + report.text.capacity() + report.messages.len() + (report.drawings.len() << 13)
}

impl<'a, S: Supply> Shared<'a, S> {
    fn work<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        work: &'scope (impl Fn(&mut Worker<S>) -> Result<(), Error> + Sync),
    ) {
        // If the system has no thread to give, those that run share the work.
        let hire = || drop(thread::Builder::new().spawn_scoped(scope, move || self.work(scope, work)));
        let mut worker = Worker { shared: self, hire: &hire, turn: None, report: Report::default() };
        if let Err(error) = work(&mut worker) {
            self.fail(&mut lock(&self.outlet), error);
        }
    }

    fn fail(&self, outlet: &mut Outlet, error: Error) {
        outlet.error.get_or_insert(error);
        self.cancel.cancel();
        self.room.notify_all();
    }

    /// Prints the report of item `turn`, and any that waited for it, or else leaves it to wait.
    fn hand_in(&self, turn: u64, report: &mut Report) {
        let mut outlet = lock(&self.outlet);
        if outlet.error.is_some() {
            return;
        }
        if turn != outlet.printed {
            outlet.waiting_bytes += weight(report);
            outlet.waiting.insert(turn, std::mem::take(report));
            let is_full = |outlet: &mut Outlet| outlet.waiting_bytes > WINDOW_BYTES && !self.cancel.is_cancelled();
            return drop(self.room.wait_while(outlet, is_full));
        }
        let mut result = outlet.printer.take(report);
        outlet.printed += 1;
        while result.is_ok()
            && let due = outlet.printed
            && let Some(mut report) = outlet.waiting.remove(&due)
        {
            outlet.waiting_bytes -= weight(&report);
            result = outlet.printer.take(&mut report);
            outlet.printed += 1;
            self.room.notify_all();
        }
        if let Err(error) = result {
            self.fail(&mut outlet, error);
        }
    }
}

/// One thread's view of the pipeline.
pub struct Worker<'w, 'a, S: Supply> {
    shared: &'w Shared<'a, S>,
    hire: &'w dyn Fn(),
    turn: Option<u64>,
    /// What there is to say of the item in hand.
    pub report: Report,
}

impl<S: Supply> Worker<'_, '_, S> {
    /// Hands in the report on the item that is `done`, and takes the next.
    pub fn advance(&mut self, done: Option<S::Item>) -> Option<S::Item> {
        if let Some(turn) = self.turn.take() {
            self.shared.hand_in(turn, &mut self.report);
        }
        let mut intake = lock(&self.shared.intake);
        if let Some(done) = done {
            intake.supply.recycle(done);
        }
        let item = if self.shared.cancel.is_cancelled() { None } else { intake.supply.next() };
        intake.ended |= intake.supply.is_empty();
        let item = item?;
        (self.turn, self.report.position) = (Some(intake.taken), intake.supply.position());
        intake.taken += 1;
        if intake.threads_left > 0 && !intake.ended {
            intake.threads_left -= 1;
            (self.hire)();
        }
        Some(item)
    }

    /// Prints the report so far, if no earlier one is still to come. With one thread that is always so.
    pub fn spill(&mut self) -> Result<(), Error> {
        let mut outlet = lock(&self.shared.outlet);
        if self.turn == Some(outlet.printed) { outlet.printer.take(&mut self.report) } else { Ok(()) }
    }
}

/// A thread that panics never hands in its report, so the others must not wait for it.
impl<S: Supply> Drop for Worker<'_, '_, S> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.shared.fail(&mut lock(&self.shared.outlet), Error::Usage("a thread panicked".into()));
        }
    }
}
