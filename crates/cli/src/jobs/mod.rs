//! Long work as independent jobs: for `--journal`, `--split` and `csp jobs`.
//!
//! A [`Plan`] holds a [`Task`] and its jobs, and a [`Record`] what came of one job. [`Work`] makes and runs jobs, a
//! [`Ledger`] checks records against their plan, and a journal is a file with a plan and its records.

mod conditions;
mod file;
mod format;
mod ledger;
mod merge;
mod resume;
mod work;

pub use self::file::Lines;
pub use self::format::{Job, Outcome, Plan, Question, Record, Search, Task};
pub use self::ledger::Ledger;
pub use self::resume::count_with_journal;
pub use self::work::Work;
use crate::command::Context;
use crate::error::{Error, Status};
use crate::output::{print, tell};

/// The most jobs in a plan. Every process that runs one reads them all.
const MAX_JOBS: u32 = 100_000;

#[derive(clap::Args)]
pub struct SplitArgs {
    /// Search nothing, and print a plan of about N independent jobs for the `jobs` command
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_JOBS)))]
    pub split: Option<u32>,
}

/// Does what `--split` asks.
pub fn print_plan(context: &Context, task: Task, wanted: u32) -> Result<Status, Error> {
    let plan = Work::new(context, task)?.plan(wanted as usize)?;
    if context.cancel.is_cancelled() {
        return Ok(Status::CutShort);
    }
    print(&format::line(&plan))?;
    tell(&format!("jobs: 0-{}\n", plan.size - 1));
    Ok(Status::Solved)
}

/// Writes a record to standard output.
pub fn print_record(record: &Record) -> Result<(), Error> {
    Ok(print(&format::line(record))?)
}
