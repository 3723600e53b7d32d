//! The slack of a very long sum, brought up to date from the trail. Adding it up afresh at each node would make even a
//! search without failures quadratic.

use rustc_hash::FxHashMap;

use crate::model::Side;
use crate::propagator::{Context, Setup, Trailed};

/// Looking a change up costs about as much as adding this many terms.
const TERMS_PER_CHANGE: usize = 8;

#[derive(Clone)]
pub(super) struct RunningSlack {
    /// By variable: its side in the sum, its coefficient, and the last update that counted it.
    terms: FxHashMap<u32, (Side, i64, u64)>,
    updates: u64,
    slack: Trailed,
    /// The length of the trail that `slack` is true of.
    seen: Trailed,
}

impl RunningSlack {
    pub fn new(terms: impl Iterator<Item = (Side, i64)>, setup: &mut Setup) -> Self {
        let terms = terms.map(|(side, coefficient)| (side.var() as u32, (side, coefficient, 0))).collect();
        Self { terms, updates: 0, slack: setup.trailed(0), seen: setup.trailed(u64::MAX) }
    }

    /// The slack now, unless adding it up afresh is quicker.
    pub fn update(&mut self, cx: &impl Context) -> Option<i64> {
        let changes = cx.trail().get(cx.load(self.seen) as usize..)?;
        if cx.level() == 0 || changes.len() * TERMS_PER_CHANGE > self.terms.len() {
            return None;
        }
        self.updates += 1;
        let mut slack = cx.load(self.slack) as i64;
        for &change in changes {
            // A variable's first change of this bound has the value that the slack was based on.
            if let Some((side, coefficient, counted)) = self.terms.get_mut(&change.var)
                && let Some(old) = cx.lower_before(change, *side).filter(|_| *counted != self.updates)
            {
                slack -= *coefficient * (cx.lower(*side) - old);
                *counted = self.updates;
            }
        }
        Some(slack)
    }

    pub fn record(&self, cx: &mut impl Context, slack: i64) {
        // The root's trail is dropped before the first decision.
        let seen = if cx.level() == 0 { 0 } else { cx.trail().len() };
        cx.store(self.seen, seen as u64);
        cx.store(self.slack, slack as u64);
    }
}
