//! Several threads on one question that has a single answer: each searches the whole tree in its own way.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::{Outcome, first_of};
use crate::compile::compile;
use crate::limits::{Alarm, CancelToken};
use crate::model::{Atom, IntVar};
use crate::search::{Brief, Exchange, Search, Stop};
use crate::statistics::Statistics;

/// A search runs alone for this many steps, some 10 ms, so that a small job never pays for threads.
pub(super) const STEPS_ALONE: u64 = 300_000;

/// Each thread has an engine of its own, and more than this would only repeat each other.
const MAX_THREADS: usize = 32;

/// Ends every search of a crew when one thread ends, whether it returns or panics.
struct FinishOnDrop<'a>(&'a CancelToken);

impl Drop for FinishOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Whether a search may have helpers. Limits on nodes or solutions could not be kept exactly.
pub(super) fn applies(brief: &Brief, threads: usize) -> bool {
    let is_metered = brief.limits.nodes.is_some() || brief.limits.solutions.is_some();
    threads > 1 && brief.strategy.is_automatic() && brief.observer.is_none() && !is_metered
}

/// Runs `lead` on this thread with a search that has joined `exchange`, and helpers on others until one of them ends.
/// Returns what `lead` does, and the helpers' work.
pub(super) fn with_helpers<'s, T>(
    mut search: Search<'s>,
    (exchange, threads): (&Arc<Exchange>, usize),
    cost: Option<IntVar>,
    lead: impl FnOnce(Search<'s>) -> T,
) -> (T, Statistics) {
    let (brief, alarm) = (search.brief(), &search.alarm().clone());
    search.join(exchange.clone(), 0);
    thread::scope(|scope| {
        let finish = FinishOnDrop(&exchange.finished);
        let spawn = |seat| scope.spawn(move || help(brief, alarm.clone(), exchange, seat, cost));
        let helpers: Vec<_> = (1..threads.min(MAX_THREADS)).map(spawn).collect();
        let outcome = lead(search);
        drop(finish);
        let mut work = Statistics::default();
        helpers.into_iter().for_each(|helper| work += helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        (outcome, work)
    })
}

/// Goes on with a search for one solution, with helpers. Returns what [`first_of`] does, and the helpers' work.
pub(super) fn first(search: Search, threads: usize, alarm: &Alarm) -> ((Outcome, Option<Vec<Atom>>), Statistics) {
    let (exchange, brief) = (Arc::new(Exchange::new()), search.brief());
    let (own, work) = with_helpers(search, (&exchange, threads), None, first_of);
    let found = match (own, exchange.better_than(i64::MAX)) {
        ((Outcome::Unknown(_), _), Some(solution)) => (Outcome::Found(solution), None),
        ((Outcome::Unknown(_), _), _) if exchange.is_exhausted.load(Relaxed) => {
            (Outcome::None, Some(brief.assumptions.clone()))
        }
        ((Outcome::Unknown(limit), _), _) => (Outcome::Unknown(alarm.check().err().unwrap_or(limit)), None),
        (settled, _) => settled,
    };
    (found, work)
}

fn help(brief: &Brief, alarm: Alarm, exchange: &Arc<Exchange>, seat: usize, cost: Option<IntVar>) -> Statistics {
    let _finish = FinishOnDrop(&exchange.finished);
    let (mut engine, mut statistics) = (compile(brief.model, None), Statistics::default());
    let mut search = Search::new(&mut engine, brief, &mut statistics, alarm);
    search.join(exchange.clone(), seat);
    cost.into_iter().for_each(|cost| search.minimise(cost));
    loop {
        let stop = search.next();
        if stop == Stop::Solution {
            exchange.offer(search.solution(), cost.map_or(0, |cost| search.value(cost)));
        }
        if stop != Stop::Solution || cost.is_none() {
            exchange.is_exhausted.fetch_or(stop == Stop::Exhausted, Relaxed);
            return statistics;
        }
    }
}
