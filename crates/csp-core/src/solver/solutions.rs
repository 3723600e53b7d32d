//! The lazy iterator of solutions.

use crate::limits::Limit;
use crate::model::Solution;
use crate::search::{Search, Stop};

/// Each answer once, found as it is asked for. When it ends, [`stopped`](Self::stopped) says whether that was all.
pub struct Solutions<'s> {
    search: Search<'s>,
    stopped: Option<Limit>,
}

impl<'s> Solutions<'s> {
    pub(super) fn new(search: Search<'s>) -> Self {
        Self { search, stopped: None }
    }

    /// The limit that cut the search short, if one did.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        match self.search.next() {
            Stop::Solution => return Some(self.search.solution()),
            Stop::Limit(limit) => self.stopped = Some(limit),
            Stop::Exhausted => {}
        }
        None
    }
}
