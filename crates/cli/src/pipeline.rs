//! Works through a stream on several threads, and prints the results in the order of the stream.
//!
//! Each thread takes its turn at reading, solves what it read, and prints whatever is due unless another is printing.
//! No thread waits for a slow neighbour until it is a whole window ahead, which is what bounds the memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::Instant;

use csp_core::CancelToken;

use crate::error::{Error, Status};
use crate::output::{Printer, Report, tell};

/// Finished reports may hold about this many bytes while they wait for their turn.
const WINDOW_BYTES: usize = 32 << 20;

/// A report in the making may hold this many bytes of text before its thread waits for its turn to print.
const UNFINISHED_BYTES: usize = 4 << 20;

/// Where the work comes from.
pub trait Supply: Iterator + Send {
    /// Whether it is certain that nothing is left, so that another thread would be idle.
    fn is_empty(&self) -> bool;

    /// How far through the whole job the item last returned ends.
    fn position(&self) -> u64;

    /// Whether an item holds a result, and not just a message.
    fn holds_result(_item: &Self::Item) -> bool {
        true
    }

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
        intake: Mutex::new(Intake {
            supply,
            taken: 0,
            has_given_result: false,
            threads_left: threads - 1,
            ended: false,
        }),
        outlet: Mutex::default(),
        printer: Mutex::new(&mut *printer),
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
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Intake<S> {
    supply: S,
    taken: u64,
    has_given_result: bool,
    threads_left: usize,
    /// The supply ran out, rather than being cut off.
    ended: bool,
}

#[derive(Default)]
struct Outlet {
    /// Whoever holds the report of this item may print.
    due: u64,
    waiting: BTreeMap<u64, Report>,
    waiting_bytes: usize,
    /// Printed reports, since fresh memory costs a page fault every 50 puzzles.
    spare: Vec<Report>,
    error: Option<Error>,
}

struct Shared<'a, S> {
    intake: Mutex<Intake<S>>,
    outlet: Mutex<Outlet>,
    printer: Mutex<&'a mut Printer>,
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
        let mut worker = Worker {
            shared: self,
            hire: &hire,
            turn: None,
            has_first_result: true,
            taken_at: None,
            report: Report::default(),
        };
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
        if turn != outlet.due {
            let spare = outlet.spare.pop().unwrap_or_default();
            outlet.waiting_bytes += weight(report);
            outlet.waiting.insert(turn, std::mem::replace(report, spare));
            let is_full = |outlet: &mut Outlet| outlet.waiting_bytes > WINDOW_BYTES && outlet.error.is_none();
            return drop(self.room.wait_while(outlet, is_full));
        }
        outlet = self.print(outlet, report);
        while let due = outlet.due
            && let Some(mut report) = outlet.waiting.remove(&due)
        {
            outlet.waiting_bytes -= weight(&report);
            outlet = self.print(outlet, &mut report);
            outlet.spare.push(report);
        }
    }

    /// Prints the report that is due. Meanwhile the outlet is free for others to hand theirs in.
    fn print<'s>(&'s self, outlet: MutexGuard<'s, Outlet>, report: &mut Report) -> MutexGuard<'s, Outlet> {
        if outlet.error.is_some() {
            return outlet;
        }
        drop(outlet);
        let printed = lock(&self.printer).take(report);
        let mut outlet = lock(&self.outlet);
        outlet.due += 1;
        printed.unwrap_or_else(|error| self.fail(&mut outlet, error));
        self.room.notify_all();
        outlet
    }
}

/// One thread's view of the pipeline.
pub struct Worker<'w, 'a, S: Supply> {
    shared: &'w Shared<'a, S>,
    hire: &'w (dyn Fn() + Sync),
    turn: Option<u64>,
    has_first_result: bool,
    /// When the item in hand was taken.
    pub taken_at: Option<Instant>,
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
        self.taken_at = Some(Instant::now());
        self.has_first_result = !intake.has_given_result;
        intake.has_given_result |= S::holds_result(&item);
        if intake.threads_left > 0 && !intake.ended {
            intake.threads_left -= 1;
            (self.hire)();
        }
        Some(item)
    }

    /// Whether no earlier item held a result.
    pub fn has_first_result(&self) -> bool {
        self.has_first_result
    }

    /// Prints the report so far, if no earlier one is still to come. A long report waits for that.
    pub fn spill(&mut self) -> Result<(), Error> {
        let (turn, is_long) = (self.turn, self.report.text.len() > UNFINISHED_BYTES);
        let must_wait = |outlet: &mut Outlet| is_long && Some(outlet.due) != turn && outlet.error.is_none();
        let outlet = self.shared.room.wait_while(lock(&self.shared.outlet), must_wait);
        let is_due = outlet.is_ok_and(|outlet| Some(outlet.due) == turn && outlet.error.is_none());
        if is_due { lock(&self.shared.printer).take(&mut self.report) } else { Ok(()) }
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
