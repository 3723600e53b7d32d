//! A kind of puzzle as the command line sees it: a name, a reader and some options.

use std::sync::Arc;

use crate::generate::Generate;
use crate::read::{Item, Layout, Puzzles, ReadError, Reader, Record, Records, Source};
use crate::{Instance, OptionError, Options, Setting};

/// Reads one puzzle from its text.
pub type Parse = fn(&Record) -> Result<Instance, ReadError>;
/// Makes a reader for one source.
pub type MakeReader = fn(&Options) -> Result<Box<dyn Reader>, OptionError>;
/// Makes the puzzle with no clues that new puzzles start from. Its size is in the option `size`, if one was asked for.
pub type MakeBlank = fn(&Options) -> Result<Arc<dyn Generate>, OptionError>;

/// A kind of puzzle. See the [crate's example](crate).
#[derive(Clone, Copy)]
pub struct Kind {
    /// Its name on the command line.
    pub name: &'static str,
    /// One line on what it is.
    pub about: &'static str,
    /// The options that it accepts.
    pub settings: &'static [Setting],
    /// How new puzzles start, if the kind can be generated.
    pub blank: Option<MakeBlank>,
    reading: Reading,
    check: fn(&Options) -> Result<(), OptionError>,
}

#[derive(Clone, Copy)]
enum Reading {
    Records(Layout, Parse),
    Own(MakeReader),
}

/// Why [`Kind::read_all`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KindError {
    /// An option has a bad value.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// A puzzle is unreadable.
    #[error(transparent)]
    Read(#[from] ReadError),
}

impl Kind {
    /// A kind whose input is cut up by `layout`, and read a puzzle at a time by `parse`.
    pub const fn new(name: &'static str, about: &'static str, layout: Layout, parse: Parse) -> Self {
        Self { name, about, settings: &[], blank: None, reading: Reading::Records(layout, parse), check: |_| Ok(()) }
    }

    /// A kind with a [`Reader`] of its own.
    pub const fn with_reader(name: &'static str, about: &'static str, reader: MakeReader) -> Self {
        Self { name, about, settings: &[], blank: None, reading: Reading::Own(reader), check: |_| Ok(()) }
    }

    /// Adds options.
    #[must_use]
    pub const fn settings(self, settings: &'static [Setting]) -> Self {
        Self { settings, ..self }
    }

    /// Adds a check of the options' values, which runs once before anything is read.
    #[must_use]
    pub const fn check(self, check: fn(&Options) -> Result<(), OptionError>) -> Self {
        Self { check, ..self }
    }

    /// Opts in to generation.
    #[must_use]
    pub const fn generated_from(self, blank: MakeBlank) -> Self {
        Self { blank: Some(blank), ..self }
    }

    /// A reader for one source.
    pub fn reader(&self, options: &Options) -> Result<Box<dyn Reader>, OptionError> {
        (self.check)(options)?;
        match self.reading {
            Reading::Records(layout, parse) => Ok(Box::new(Records::new(layout, parse, options.clone()))),
            Reading::Own(make) => make(options),
        }
    }

    /// Every puzzle in `text`, or the first error. [`Puzzles`] streams instead, and goes on after an error.
    pub fn read_all(&self, text: &str, options: &Options) -> Result<Vec<Instance>, KindError> {
        let mut instances = Vec::new();
        for item in Puzzles::new(Source::text(text), self.reader(options)?, usize::MAX) {
            match item {
                Item::Batch(batch) => instances.extend(batch.instances()),
                Item::Invalid(error) => return Err(error.into()),
                Item::Warning(_) | Item::Waiting => {}
            }
        }
        Ok(instances)
    }
}
