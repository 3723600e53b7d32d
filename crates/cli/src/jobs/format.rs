//! Version 1 of the journal format: a plan on the first line, then a record a line, all in JSON.
//!
//! Keys are hashes of these types as they serialise, so a new field must be left out while it has its default.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::args::{RunArgs, StrategyArgs};
use crate::command::Context;
use crate::comparison::Grid;
use crate::error::Error;
use crate::inputs::Text;

pub const FORMAT: &str = "csp-journal";
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub format: String,
    pub version: u32,
    pub task: Task,
    /// The number of jobs. A worker may be sent a plan that lists only its own, which then cannot be merged.
    pub size: usize,
    pub jobs: Vec<Job>,
}

/// All that a machine needs to run jobs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub kind: String,
    pub options: BTreeMap<String, String>,
    pub inputs: Vec<Text>,
    pub question: Question,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Count(Search),
    List(Search),
    Compare(Grid),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Search {
    pub strategy: StrategyArgs,
    pub seed: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// Its position in the plan, then in each split that led to it, with dots between.
    pub id: String,
    /// Its estimated work, where a whole puzzle or grid has [`Job::WHOLE`].
    pub share: u64,
    /// Its puzzle's position among the inputs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub puzzle: usize,
    /// The fields of a [`Part`](csp_core::Part), as [conditions](super::conditions) on cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub orbit: String,
    /// The positions of its runs in a comparison's grid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub runs: std::ops::Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub job: String,
    /// A hash of the task and the job, by which a foreign record is known.
    pub key: String,
    pub milliseconds: u64,
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// A [`Subtotal`](csp_core::Subtotal).
    Count(Vec<u128>),
    /// As `--format line` prints them.
    Answers(String),
    Runs(Vec<csp_lab::Run>),
    /// The jobs that take this one's place.
    Split(Vec<Job>),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A value as a line of the file.
pub fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("plain data written to memory");
    line.push(b'\n');
    line
}

impl Task {
    /// The task of the command that was typed, with the text of its inputs.
    pub fn new(context: &Context, inputs: &[OsString], question: Question) -> Result<Self, Error> {
        let option = |name: &str| Some((name.to_owned(), context.options.get(name)?.to_owned()));
        Ok(Self {
            kind: context.kind.name.into(),
            options: context.kind.settings.iter().filter_map(|setting| option(setting.name)).collect(),
            inputs: inputs.iter().map(|input| Text::read(input)).collect::<Result<_, _>>()?,
            question,
        })
    }

    /// Whether both count the same puzzles, whatever their files are called and however they search.
    pub fn is_same_count(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|task| task.inputs.iter().map(|input| input.text.lines()));
        matches!((&self.question, &other.question), (Question::Count(_), Question::Count(_)))
            && (&self.kind, &self.options) == (&other.kind, &other.options)
            && own.len() == others.len()
            && own.zip(others).all(|(own, other)| own.eq(other))
    }

    pub fn digest(&self) -> u64 {
        xxh64(&line(self), 0)
    }
}

impl Search {
    pub fn new(strategy: &StrategyArgs, run: &RunArgs) -> Self {
        Self { strategy: strategy.clone(), seed: run.seed.unwrap_or(0) }
    }
}

impl Job {
    pub const WHOLE: u64 = 1 << 40;

    /// The key of its record, given its task's [`digest`](Task::digest).
    pub fn key(&self, digest: u64) -> String {
        format!("{:016x}", xxh64(&line(self), digest))
    }

    /// How many splits led to the job with this id.
    pub fn depth(id: &str) -> usize {
        id.matches('.').count()
    }
}

impl Record {
    pub fn new(job: &Job, digest: u64, time: std::time::Duration, outcome: Outcome) -> Self {
        Self { job: job.id.clone(), key: job.key(digest), milliseconds: time.as_millis() as u64, outcome }
    }
}
