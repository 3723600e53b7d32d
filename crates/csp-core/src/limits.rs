//! What can cut a search short.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::statistics::Statistics;

/// Why a search stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    Time,
    /// The node limit was reached.
    Nodes,
    /// The work limit was reached.
    Work,
    /// The solution limit was reached.
    Solutions,
    /// A [`CancelToken`] was cancelled.
    Cancelled,
    /// Local search gave up, which says nothing of whether there are more solutions.
    Stalled,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit",
            Self::Nodes => "the node limit",
            Self::Work => "the work limit",
            Self::Solutions => "the solution limit",
            Self::Cancelled => "cancellation",
            Self::Stalled => "local search giving up",
        })
    }
}

/// Stops searches from another thread or a signal handler. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that watches this token, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Wraps a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for CancelToken {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// The limits that a user set. Each applies to one call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub work: Option<u64>,
    pub solutions: Option<u64>,
    pub cancel: Option<CancelToken>,
}

impl Limits {
    /// Whether any is a count, which only one thread's own search can keep to.
    pub fn has_count(&self) -> bool {
        self.nodes.or(self.work).or(self.solutions).is_some()
    }

    /// The [work](Statistics::work) at which a call must stop, if it began with these totals.
    pub fn last_work(&self, before: &Statistics) -> Option<u64> {
        self.work.map(|work| before.work().saturating_add(work))
    }

    /// Starts the clock.
    pub fn start(&self) -> Alarm {
        Alarm {
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
            cancel: self.cancel.iter().cloned().collect(),
        }
    }
}

/// The limits that come from outside the search, and so must be polled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alarm {
    deadline: Option<Instant>,
    cancel: smallvec::SmallVec<[CancelToken; 2]>,
}

impl Alarm {
    pub fn also_stop_on(&mut self, token: CancelToken) {
        self.cancel.push(token);
    }

    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    pub fn check(&self) -> Result<(), Limit> {
        if self.cancel.iter().any(CancelToken::is_cancelled) {
            Err(Limit::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }
}
