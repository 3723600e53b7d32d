//! The lazy iterator of solutions.

use super::race::Race;
use crate::limits::Limit;
use crate::local::LocalSearch;
use crate::model::Solution;
use crate::search::Search;

/// Each answer once, found as it is asked for. When it ends, [`stopped`](Self::stopped) says whether that was all.
pub struct Solutions<'s> {
    source: Source<'s>,
    stopped: Option<Limit>,
}

enum Source<'s> {
    Complete(Box<Race<'s>>),
    Local(Box<LocalSearch<'s>>),
}

impl<'s> Solutions<'s> {
    pub(super) fn new(search: Search<'s>) -> Self {
        Self { source: Source::Complete(Box::new(Race::new(search))), stopped: None }
    }

    pub(super) fn local(search: LocalSearch<'s>) -> Self {
        Self { source: Source::Local(Box::new(search)), stopped: None }
    }

    /// The limit that cut the search short, if one did.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        let next = match &mut self.source {
            Source::Complete(race) => race.next(),
            Source::Local(_) if self.stopped.is_some() => return None,
            Source::Local(search) => search.next().map_err(Some),
        };
        next.map_err(|limit| self.stopped = limit).ok()
    }
}
