//! What `compare` and `trace` share: their problems, their limits and their pages.

use std::path::Path;

use csp_core::BATCH_SIZE;
use csp_lab::{Limits, Problem, Question};

use crate::args::{InputArgs, RunArgs};
use crate::command::Context;
use crate::error::{Error, Status};
use crate::files;
use crate::inputs::{Entry, Inputs};
use crate::output::tell;

#[derive(clap::Args)]
pub struct ExperimentArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Search for every solution
    #[arg(long, conflicts_with = "first")]
    all: bool,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// Cut a search short after this many nodes, which unlike a time limit ends alike on any machine
    #[arg(long, value_name = "N")]
    node_limit: Option<u64>,
    #[command(flatten)]
    pub run: RunArgs,
}

impl ExperimentArgs {
    /// Reads up to `most` puzzles, each named by `prefix` and its place, and reports those that are unreadable.
    pub fn problems(&self, context: &Context, most: usize, prefix: &str) -> Result<(Vec<Problem>, Status), Error> {
        let mut options = context.options.clone();
        options.exhaustive = self.all;
        let question = self.question();
        let (mut problems, mut status) = (Vec::new(), Status::Solved);
        for entry in Inputs::new(context.kind, options, &self.input.inputs, BATCH_SIZE, &context.cancel)? {
            match entry {
                Entry::Batch(origin, batch) => {
                    for (instance, &line) in batch.instances().zip(&batch.lines) {
                        let problem = Problem::puzzle(prefix.to_owned() + &origin.place(line), instance);
                        problems.push(question.into_iter().fold(problem, Problem::question));
                    }
                }
                Entry::Invalid(origin, line, cause) => {
                    tell(&format!("error: {}: {cause}\n", origin.place(line)));
                    status = Status::BadInput;
                }
                Entry::Notice(message, notice) => {
                    tell(&message);
                    status = status.max(notice);
                }
            }
            if problems.len() >= most {
                problems.truncate(most);
                break;
            }
        }
        Ok((problems, if context.cancel.is_cancelled() { status.max(Status::CutShort) } else { status }))
    }

    pub fn limits(&self, context: &Context) -> Limits {
        Limits { time: self.run.time_limit, nodes: self.node_limit, cancel: context.cancel.clone() }
    }

    /// The question, unless it is the one that solving asks.
    pub fn question(&self) -> Option<Question> {
        self.all.then_some(Question::Count).or(self.first.then_some(Question::First))
    }
}

/// Writes a page, which `html` makes from the command that this process was started with.
pub fn write_page(path: &Path, html: impl FnOnce(&str) -> String) -> Result<(), Error> {
    let mut words = std::env::args_os();
    let program = words.next().and_then(|program| Some(Path::new(&program).file_stem()?.to_owned()));
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into);
    let words: Vec<String> = program.into_iter().chain(words).map(|word| quote(&word.to_string_lossy())).collect();
    files::replace(&[(path.into(), html(&words.join(" ")).into())])?;
    tell(&format!("wrote {}\n", path.display()));
    Ok(())
}

impl From<csp_lab::Status> for Status {
    fn from(status: csp_lab::Status) -> Self {
        match status {
            csp_lab::Status::None => Self::NoSolution,
            csp_lab::Status::Unknown => Self::CutShort,
            _ => Self::Solved,
        }
    }
}
