//! How a run ends.

use std::io::{self, ErrorKind};

use csp_core::ModelError;
use csp_kit::OptionError;

use crate::output::tell;

/// The worst that has happened so far. Later variants beat earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Solved,
    NoSolution,
    CutShort,
    BadInput,
}

impl Status {
    /// The exit status.
    pub fn code(self) -> u8 {
        match self {
            Self::Solved => 0,
            Self::NoSolution => 1,
            Self::BadInput => 2,
            Self::CutShort => 3,
        }
    }
}

/// What ends a whole run. One bad puzzle does not.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error("the puzzle's model is faulty: {0}")]
    Model(#[from] ModelError),
    #[error(transparent)]
    Compare(#[from] csp_lab::CompareError),
    #[error("{}: {}", .0.display(), .1)]
    File(std::path::PathBuf, io::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Error {
    /// Tells the user, unless all that happened is that the reader of our output had enough.
    pub fn report(&self) -> Status {
        if matches!(self, Self::Output(error) if error.kind() == ErrorKind::BrokenPipe) {
            return Status::Solved;
        }
        tell(&format!("error: {self}\n"));
        Status::BadInput
    }
}
