//! Adds up the outcomes of jobs.

use csp_core::{Count, Limit, Subtotal};
use csp_lab::{Comparison, Run};

use super::work::damaged;
use super::{Ledger, Outcome, Work};
use crate::answers::write_count;
use crate::args::Format;
use crate::error::{Error, Status};
use crate::output::{Printer, Report};

impl Ledger {
    /// The runs of a finished comparison, each with its place in the grid.
    pub fn runs(&self, comparison: &Comparison) -> Result<Vec<Run>, Error> {
        let (grid, mut all) = (comparison.jobs().collect::<Vec<_>>(), Vec::new());
        for (job, outcome) in self.finished() {
            let (Outcome::Runs(runs), Some(places)) = (outcome, grid.get(job.runs.clone())) else {
                return Err(damaged(job));
            };
            // A job's runs come sorted.
            let mut places = places.to_vec();
            places.sort_unstable();
            all.extend(runs.iter().zip(places).map(|(run, job)| Run { job, ..run.clone() }));
        }
        Ok(all)
    }

    /// Prints each puzzle's count. One with a job pending was cut short by `limit`.
    pub fn print_counts(&self, work: &Work, format: Format, limit: Limit) -> Result<Status, Error> {
        let mut sums = vec![(Subtotal::default(), true); work.puzzles()];
        for (job, outcome) in self.finished() {
            let (Outcome::Count(subtotal), Some(sum)) = (outcome, sums.get_mut(job.puzzle)) else {
                return Err(damaged(job));
            };
            sum.0 += &Subtotal(subtotal.clone());
        }
        for job in self.pending() {
            sums.get_mut(job.puzzle).ok_or_else(|| damaged(job))?.1 = false;
        }
        let (mut report, mut printer) = (Report::default(), Printer::default());
        for (subject, (sum, is_done)) in work.subjects().zip(sums) {
            let count =
                if is_done { sum.total().map(Count::Exact) } else { Some(Count::AtLeast(sum.at_least(), limit)) };
            let count =
                count.ok_or_else(|| Error::Usage("a record is damaged: the total is no whole number".into()))?;
            write_count(format, subject, count, &mut report);
        }
        printer.take(&mut report)?;
        Ok(printer.status)
    }
}
