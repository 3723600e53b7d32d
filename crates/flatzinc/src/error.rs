//! Why a FlatZinc file cannot be solved.

use std::io;

use csp_core::ModelError;

/// Why a FlatZinc file cannot be solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is broken, or asks for something that the solver lacks.
    #[error("line {line}, column {column}: {cause}")]
    Input {
        /// The line, from 1.
        line: usize,
        /// The character within the line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The model as a whole is beyond the solver.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The results could not be written.
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

impl Error {
    /// An error at a byte offset of `text`.
    #[cold]
    pub(crate) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Self::Input { line: breaks + 1, column: before[line_start..].chars().count() + 1, cause: cause.into() }
    }
}
