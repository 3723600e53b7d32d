//! The lazy iterator of solutions.

use super::race::Race;
use crate::limits::Limit;
use crate::model::Solution;
use crate::search::Search;

/// Each answer once, found as it is asked for. When it ends, [`stopped`](Self::stopped) says whether that was all.
pub struct Solutions<'s> {
    race: Race<'s>,
    stopped: Option<Limit>,
}

impl<'s> Solutions<'s> {
    pub(super) fn new(search: Search<'s>) -> Self {
        Self { race: Race::new(search), stopped: None }
    }

    /// The limit that cut the search short, if one did.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.race.next().map_err(|limit| self.stopped = limit).ok()
    }
}
