//! `csp explain`

use csp_kit::explain::explain;
use csp_kit::{Budget, Modelled, Stopped};

use super::each_puzzle::{Handler, Job, Session, subject};
use crate::answers::{Finding, Json, Style, Subject};
use crate::args::{Format, InputArgs, RunArgs, StrategyArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::{Report, wants_colour};
use crate::wording::Account;

/// Say why a puzzle has no answer, where its answers differ, or what can be deduced next
#[derive(clap::Args)]
pub struct Explain {
    #[command(flatten)]
    input: InputArgs,
    /// How many deductions to show
    #[arg(long, value_name = "N", default_value = "5")]
    steps: usize,
    /// Show every deduction, to the end of the puzzle
    #[arg(long, conflicts_with = "steps")]
    all: bool,
    /// How to show the explanation; `line` is the words without the board
    #[arg(long, default_value = "grid")]
    format: Format,
    #[command(flatten)]
    run: RunArgs,
}

impl Verb for Explain {
    const NAME: &str = "explain";

    fn run(self, context: &Context) -> Result<Status, Error> {
        // A kind that cannot list every solution under these options is optimising, and its optimum is explained.
        let mut options = context.options.clone();
        options.exhaustive = true;
        let exhaustive = context.kind.reader(&options).is_ok();
        let (session, inputs) = Session::open(context, (&self.input, &self.run, &StrategyArgs::default()), exhaustive)?;
        let mut inputs = inputs.one_at_a_time();
        let is_list = !inputs.has_at_most(1);
        let style = Style { format: self.format, colour: wants_colour(), is_list };
        let cores = self.run.threads_or_cores();
        let (at_a_time, threads) = if is_list { (cores, 1) } else { (1, cores) };
        session.run(inputs, at_a_time, is_list, &Explaining { args: &self, context, style, threads })
    }
}

struct Explaining<'a> {
    args: &'a Explain,
    context: &'a Context<'a>,
    style: Style,
    /// For each puzzle.
    threads: usize,
}

impl Job for Explaining<'_> {
    fn placeholder(&self) -> (Format, &'static str) {
        (self.style.format, "")
    }

    fn handler<'a>(&'a self, modelled: &'a Modelled) -> Handler<'a> {
        Box::new(move |origin, batch, worker| {
            (0..batch.lines.len())
                .try_for_each(|index| self.one(modelled, subject(origin, batch, index), &mut worker.report))
        })
    }
}

impl Explaining<'_> {
    fn one(&self, modelled: &Modelled, subject: Subject, report: &mut Report) -> Result<(), Error> {
        let budget = Budget::new(self.args.run.time_limit, &self.context.cancel).threads(self.threads);
        let result =
            explain(modelled, subject.givens, if self.args.all { usize::MAX } else { self.args.steps }, &budget);
        report.statistics += budget.statistics();
        let (place, head) = (subject.origin.place(subject.line), Json::at(subject.origin, subject.line));
        let account = match result {
            Ok(explanation) => Account::new(modelled, subject.givens, &explanation),
            Err(Stopped::Model(error)) => return Err(error.into()),
            Err(stopped) => {
                let message = stopped.to_string();
                report.messages += &format!("{place}: not explained: {message}\n");
                report.raise(if matches!(stopped, Stopped::CutShort(_)) { Status::CutShort } else { Status::BadInput });
                if self.style.format == Format::Json {
                    Json { verdict: Some("unknown"), message: Some(&message), ..head }.write(report);
                }
                return Ok(());
            }
        };
        report.raise(account.finding.status());
        if let (Finding::None | Finding::Optimal, Err(stopped)) = (account.finding, budget.check()) {
            report.messages += &format!("{place}: explained in part: {stopped}\n");
            report.raise(Status::CutShort);
        }
        let (heading, gap) = if self.style.is_list { (place + "\n", "\n") } else { Default::default() };
        let drawing = || modelled.puzzle.draw(&account.marks);
        match self.style.format {
            Format::Line => report.text.extend(format!("{heading}{}{gap}", account.text).bytes()),
            Format::Grid => {
                let board = drawing().to_terminal(self.style.colour);
                report.text.extend(format!("{heading}{board}{}{gap}", account.text).bytes());
            }
            Format::Svg => {
                report.drawings.push((drawing(), account.text.lines().next().unwrap_or_default().to_owned()))
            }
            Format::Json => {
                Json { verdict: Some(account.finding.word()), details: Some(account.details), ..head }.write(report);
            }
        }
        Ok(())
    }
}
