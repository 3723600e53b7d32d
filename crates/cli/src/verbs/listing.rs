//! `csp solve --all` and `--limit`: prints one puzzle's solutions as they come, from any number of threads.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use csp_core::prelude::*;
use csp_kit::Modelled;

use super::each_puzzle::Worker;
use super::solve::answer;
use crate::answers::{Style, Subject, Writer};
use crate::args::Format;
use crate::error::{Error, Status};
use crate::output::Report;
use crate::pipeline::lock;

/// Solutions that come thick and fast are printed in blocks of this size, or this often, unless a person is watching.
const BLOCK_BYTES: usize = 64 << 10;
const BLOCK_TIME: Duration = Duration::from_millis(20);
static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

pub struct Listing<'a> {
    pub modelled: &'a Modelled,
    pub writer: &'a Writer<'a>,
    pub style: Style,
    pub limit: Option<u64>,
}

/// Where the threads of one search take turns.
struct Desk<'d, 'w, 'a> {
    worker: &'d mut Worker<'w, 'a>,
    last_printed: Option<Instant>,
    printed: Result<(), Error>,
}

impl Desk<'_, '_, '_> {
    /// Returns whether printing still works.
    fn add(&mut self, mut part: Report) -> bool {
        let report = &mut self.worker.report;
        report.text.append(&mut part.text);
        report.drawings.append(&mut part.drawings);
        let is_due = *IS_WATCHED
            || report.text.len() >= BLOCK_BYTES
            || self.last_printed.is_none_or(|time| time.elapsed() >= BLOCK_TIME);
        if is_due && self.printed.is_ok() {
            (self.printed, self.last_printed) = (self.worker.spill(), Some(Instant::now()));
        }
        self.printed.is_ok()
    }
}

impl Listing<'_> {
    pub fn print(&self, solver: &mut Solver, subject: Subject, worker: &mut Worker) -> Result<(), Error> {
        let (wanted, found) = (self.limit.unwrap_or(u64::MAX), AtomicU64::new(0));
        let desk = Mutex::new(Desk { worker, last_printed: None, printed: Ok(()) });
        let count = solver.enumerate(|solutions| {
            let room = wanted.saturating_sub(found.fetch_add(solutions.len() as u64, Ordering::Relaxed));
            let mut part = Report::default();
            part.text.reserve(4 * solutions.len() * self.modelled.cells.len());
            for (solution, _) in solutions.iter().zip(0..room) {
                self.writer.write(subject, &answer(self.modelled, None, Some(solution)), &mut part);
            }
            let goes_on = lock(&desk).add(part) && room > solutions.len() as u64;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        std::mem::replace(&mut lock(&desk).printed, Ok(()))?;
        self.conclude(count, subject, &mut worker.report);
        Ok(())
    }

    fn conclude(&self, count: Count, subject: Subject, report: &mut Report) {
        let place = || subject.origin.place(subject.line);
        let tally = |listed: u128| if listed == 1 { "1 solution".into() } else { format!("{listed} solutions") };
        let (Count::Exact(found) | Count::AtLeast(found, _)) = count;
        let summary = match (count, self.limit) {
            (_, Some(limit)) if found >= limit.into() => format!("{}; there may be more", tally(limit.into())),
            (Count::AtLeast(_, limit), _) => {
                let (place, tally) = (place(), tally(found));
                report.messages += &format!("{place}: cut short by {limit} after {tally}; there may be more\n");
                return report.raise(Status::CutShort);
            }
            (Count::Exact(0), _) => {
                let clash = self.modelled.clash(subject.givens).map(|clash| format!(": {clash}")).unwrap_or_default();
                report.messages += &format!("{}: no answer{clash}\n", place());
                return report.raise(Status::NoSolution);
            }
            (Count::Exact(_), _) => format!("{} in all", tally(found)),
        };
        if self.style.format == Format::Grid {
            report.text.extend(format!("{summary}\n{}", if self.style.is_list { "\n" } else { "" }).bytes());
        }
    }
}
