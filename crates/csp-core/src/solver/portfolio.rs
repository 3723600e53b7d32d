//! Several threads on a question with a short answer: each searches the whole tree in its own way.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Solver;
use super::threads::together;
use crate::compile::compile;
use crate::limits::Alarm;
use crate::search::{Brief, Exchange, Search, Stop};
use crate::statistics::Statistics;

/// Each thread has an engine of its own, and more than this would only repeat each other.
const MAX_THREADS: usize = 32;

impl Solver<'_> {
    /// A named strategy is one search, so it has no portfolio.
    pub(super) fn portfolio_threads(&self) -> usize {
        if self.brief.strategy.is_automatic() { self.usable_threads().min(MAX_THREADS) } else { 1 }
    }
}

/// Runs `lead`, whose search has joined `exchange`, and `help` on a new search for each other thread, until one of them
/// ends. Returns what `lead` does, and the helpers' work.
pub(super) fn run<T>(
    brief: &Brief,
    alarm: &Alarm,
    exchange: &Arc<Exchange>,
    threads: usize,
    lead: impl FnOnce() -> T,
    help: impl Fn(&mut Search) -> Stop + Sync,
) -> (T, Statistics) {
    let helper = &|seat| {
        let (mut engine, mut statistics) = (compile(brief.model, None), Statistics::default());
        let mut search = Search::new(&mut engine, brief, &mut statistics, alarm.clone());
        search.join(exchange.clone(), seat);
        exchange.is_exhausted.fetch_or(help(&mut search) == Stop::Exhausted, Relaxed);
        statistics
    };
    let (outcome, work) = together(|| exchange.finished.cancel(), lead, (1..threads).map(|seat| move || helper(seat)));
    (outcome, work.into_iter().sum())
}

/// Searches until the end, or until `wants_more` is false at a solution.
pub(super) fn follow(search: &mut Search, wants_more: impl Fn(&Search) -> bool) -> Stop {
    loop {
        let stop = search.next();
        if stop != Stop::Solution || !wants_more(search) {
            return stop;
        }
    }
}
