//! Options that only some kinds have, such as the box shape of a Sudoku.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// An option that a kind accepts. The command line offers it as `--name`.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its name, without dashes.
    pub name: &'static str,
    /// What its value is called in help, or `None` for a flag.
    pub value: Option<&'static str>,
    /// One line of help.
    pub help: &'static str,
}

impl Setting {
    /// An option that takes a value.
    pub const fn value(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { name, value: Some(value), help }
    }

    /// An option that is on or off.
    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self { name, value: None, help }
    }
}

/// An option with a value that its kind cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("--{name}: {cause}")]
pub struct OptionError {
    /// The option's name.
    pub name: String,
    /// What is wrong with its value.
    pub cause: String,
}

impl OptionError {
    /// An error in the option called `name`.
    pub fn new(name: &str, cause: impl Into<String>) -> Self {
        Self { name: name.into(), cause: cause.into() }
    }
}

/// The values given for a kind's [`Setting`]s.
#[derive(Clone, Debug, Default)]
pub struct Options {
    values: Vec<(String, String)>,
    /// Every solution is to be counted or listed, so a model must not drop those that are merely symmetric.
    pub exhaustive: bool,
}

impl Options {
    /// Sets an option. Any value, even an empty one, turns a flag on.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.values.push((name.into(), value.to_string()));
        self
    }

    /// The text given for an option.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Whether a flag is on.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The number given for an option, which must lie in `range`.
    pub fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>, OptionError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.get(name) else { return Ok(None) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        let cause = || format!("expected a whole number from {} to {}, not {text:?}", range.start(), range.end());
        number.map(Some).ok_or_else(|| OptionError::new(name, cause()))
    }
}
