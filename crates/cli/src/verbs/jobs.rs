//! `csp jobs`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use csp_core::{Limit, Statistics};

use crate::args::{Format, seconds};
use crate::command::{Context, Verb};
use crate::comparison::ReportArgs;
use crate::error::{Error, Status};
use crate::jobs::{Ledger, Lines, Outcome, Question, Record, Work, print_record};
use crate::output::{print, tell};

/// List, run and merge the jobs of a plan, on any machines
///
/// `count`, `solve --all` and `compare` print a plan when given --split. A journal is a plan too.
#[derive(clap::Args)]
pub struct Jobs {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the id of each job that has no record yet
    List(Files),
    /// Run one job on one thread, and print its record
    Run {
        /// A plan or a journal, or `-` for standard input
        plan: PathBuf,
        /// The job's id
        job: String,
        /// If the job takes longer, print a record that splits it into smaller jobs
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        split_after: Option<Duration>,
    },
    /// Print the result, unless a job is missing, doubled or foreign
    Merge {
        #[command(flatten)]
        files: Files,
        #[command(flatten, next_help_heading = "For a comparison")]
        report: ReportArgs,
    },
}

#[derive(clap::Args)]
struct Files {
    /// A plan or a journal, or `-` for standard input
    plan: PathBuf,
    /// Files of records, beside those in the plan's own file
    records: Vec<PathBuf>,
}

impl Verb for Jobs {
    const NAME: &str = "jobs";
    const TAKES_KIND: bool = false;

    fn run(self, context: &Context) -> Result<Status, Error> {
        match self.action {
            Action::List(files) => {
                let ids: String = files.ledger()?.whole()?.pending().map(|job| job.id.clone() + "\n").collect();
                print(ids.as_bytes())?;
                Ok(Status::Solved)
            }
            Action::Run { plan, job, split_after } => {
                let ledger = Files { plan, records: Vec::new() }.ledger()?;
                run(context, &ledger, &job, split_after.unwrap_or(Duration::MAX))
            }
            Action::Merge { files, report } => merge(context, &files, &report),
        }
    }
}

fn run(context: &Context, ledger: &Ledger, id: &str, patience: Duration) -> Result<Status, Error> {
    let job = ledger.job(id).ok_or_else(|| Error::Usage(format!("the plan has no job {id}")))?;
    let (work, start) = (Work::new(context, ledger.task.clone())?, Instant::now());
    let Some(outcome) = work.settle(job, (patience, Duration::MAX), &mut Statistics::default())? else {
        tell(&format!("job {id} was cut short, and has no record\n"));
        return Ok(Status::CutShort);
    };
    print_record(&Record::new(job, ledger.digest, start.elapsed(), outcome))?;
    Ok(Status::Solved)
}

fn merge(context: &Context, files: &Files, report: &ReportArgs) -> Result<Status, Error> {
    let ledger = files.ledger()?.complete()?;
    let work = Work::new(context, ledger.task.clone())?;
    match &work.task.question {
        Question::Compare(grid) => {
            report.check(files.paths())?;
            let comparison = report.with_csv(work.comparison(grid)?);
            report.show(&comparison.merge(ledger.runs(&comparison)?)?)
        }
        _ if report.names_a_file() => Err(Error::Usage("--csv and --html are for a comparison".into())),
        Question::Count(_) => ledger.print_counts(&work, Format::Line, Limit::Cancelled),
        Question::List(_) => files.print_answers(),
    }
}

impl Files {
    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.plan).chain(&self.records)
    }

    fn ledger(&self) -> Result<Ledger, Error> {
        let mut lines = Lines::open(&self.plan)?;
        Ledger::read(lines.plan()?, &mut lines, &self.records)
    }

    /// Reads the files a second time, so that memory holds one job's answers at most.
    fn print_answers(&self) -> Result<Status, Error> {
        if let Some(path) = self.paths().find(|path| *path == "-" || !path.is_file()) {
            return Err(Error::Usage(format!("{}: an enumeration is merged from plain files", path.display())));
        }
        let mut status = Status::NoSolution;
        for (position, path) in self.paths().enumerate() {
            let mut lines = Lines::open(path)?;
            if position == 0 {
                lines.plan()?;
            }
            while let Some(record) = lines.record()? {
                if let Outcome::Answers(answers) = record.outcome
                    && !answers.is_empty()
                {
                    print(answers.as_bytes())?;
                    status = Status::Solved;
                }
            }
        }
        Ok(status)
    }
}
