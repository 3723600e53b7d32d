//! The puzzles that the INPUT arguments name, as one stream.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use csp_core::CancelToken;
use csp_kit::read::{Batch, Item, Puzzles, Source, read_whole};
use csp_kit::{Kind, Options};

use crate::error::{Error, Status};
use crate::pipeline::Supply;
use crate::signals::abruptly;

/// A literal that is longer than this is cut short in messages.
const NAME_LENGTH: usize = 24;

/// The largest input that is copied into a plan.
const MAX_TEXT_MIB: u64 = 64;

/// One INPUT argument, as messages name it.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    is_literal: bool,
}

impl Origin {
    /// `file:line`, or the literal itself.
    pub fn place(&self, line: u64) -> String {
        if self.is_literal { self.name.clone() } else { format!("{}:{line}", self.name) }
    }
}

/// An INPUT argument with its content, which a plan takes to machines that lack the file.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Text {
    /// The name of its file, unless it is a literal.
    file: Option<String>,
    pub text: String,
}

impl Text {
    pub fn read(argument: &OsStr) -> Result<Self, Error> {
        let name = argument.to_string_lossy().into_owned();
        if is_literal(argument) {
            return Ok(Self { file: None, text: name });
        }
        let bytes = abruptly(|| read_whole(argument.as_ref(), MAX_TEXT_MIB));
        let bytes = bytes.map_err(|cause| Error::File(argument.into(), cause))?;
        Ok(Self { file: Some(name), text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() })
    }
}

/// One step through the inputs.
pub enum Entry {
    Batch(Arc<Origin>, Batch),
    /// An unreadable puzzle, with its line and the cause.
    Invalid(Arc<Origin>, u64, String),
    /// A message, ending in a line break, that stands for no puzzle.
    Notice(String, Status),
}

impl Entry {
    /// How many results it calls for.
    pub fn puzzles(&self) -> usize {
        match self {
            Self::Batch(_, batch) => batch.lines.len(),
            Self::Invalid(..) => 1,
            Self::Notice(..) => 0,
        }
    }
}

struct Open {
    origin: Arc<Origin>,
    puzzles: Puzzles,
    /// It is no file, though it looks like the name of one.
    looks_like_path: bool,
    has_puzzles: bool,
}

pub struct Inputs {
    kind: Kind,
    options: Options,
    batch_size: usize,
    cancel: CancelToken,
    arguments: VecDeque<OsString>,
    /// If the arguments came with their content: that of each.
    texts: VecDeque<Text>,
    open: Option<Open>,
    /// Entries read ahead, each with the bytes used up to its end.
    ahead: VecDeque<(Entry, u64)>,
    bytes_closed: u64,
    /// The bytes used up to the end of the entry last returned.
    position: u64,
    /// The bytes in all, if every input is a plain file.
    pub length: Option<u64>,
    /// A person is typing the puzzles.
    pub is_interactive: bool,
}

impl Inputs {
    pub fn new(
        kind: &Kind,
        options: Options,
        arguments: &[OsString],
        batch_size: usize,
        cancel: &CancelToken,
    ) -> Result<Self, Error> {
        kind.reader(&options)?;
        let length =
            |argument: &OsString| Some(Path::new(argument).metadata().ok().filter(|file| file.is_file())?.len());
        Ok(Self {
            kind: *kind,
            options,
            batch_size,
            cancel: cancel.clone(),
            arguments: arguments.iter().cloned().collect(),
            texts: VecDeque::new(),
            open: None,
            ahead: VecDeque::new(),
            bytes_closed: 0,
            position: 0,
            length: arguments.iter().map(length).sum(),
            is_interactive: arguments.iter().any(|argument| argument == "-") && io::stdin().is_terminal(),
        })
    }

    /// Reads these in place of the arguments, and opens no file.
    pub fn with_texts(self, texts: &[Text]) -> Self {
        let arguments = texts.iter().map(|text| text.file.as_ref().unwrap_or(&text.text).into()).collect();
        Self { arguments, texts: texts.iter().cloned().collect(), ..self }
    }

    /// Makes each puzzle a batch of its own, for work that takes long.
    pub fn one_at_a_time(self) -> Self {
        Self { batch_size: 1, ..self }
    }

    /// Reads ahead to see whether there are at most `most` puzzles in all. A stream that goes quiet may have more.
    pub fn has_at_most(&mut self, most: usize) -> bool {
        loop {
            let puzzles: usize = self.ahead.iter().map(|(entry, _)| entry.puzzles()).sum();
            if puzzles > most {
                return false;
            }
            if self.is_exhausted() {
                return true;
            }
            if !self.read_ahead() && puzzles > 0 && self.open.is_some() {
                return false;
            }
        }
    }

    fn is_exhausted(&self) -> bool {
        self.cancel.is_cancelled() || (self.open.is_none() && self.arguments.is_empty())
    }

    /// Takes one step. Returns false if a stream has gone quiet.
    fn read_ahead(&mut self) -> bool {
        let Some(open) = &mut self.open else {
            let argument = self.arguments.pop_front().unwrap_or_default();
            match self.open(&argument) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.ahead.push_back((failure(&argument.to_string_lossy(), &error), self.bytes_closed)),
            }
            return true;
        };
        let (item, origin) = (open.puzzles.next(), open.origin.clone());
        let position = self.bytes_closed + open.puzzles.position();
        let cause = |cause: &str| if open.looks_like_path { "no such file".into() } else { cause.to_owned() };
        let entry = match item {
            Some(Item::Waiting) => return false,
            Some(Item::Batch(batch)) => Some(Entry::Batch(origin, batch)),
            Some(Item::Invalid(error)) => Some(Entry::Invalid(origin, error.line, cause(&error.cause))),
            Some(Item::Warning(warning)) => Some(Entry::Notice(
                format!("warning: {}: {}\n", origin.place(warning.line), warning.cause),
                Status::Solved,
            )),
            None => {
                let entry = match (open.has_puzzles, origin.is_literal) {
                    (true, _) => None,
                    (false, true) => Some(Entry::Invalid(origin, 1, cause("neither a file nor a puzzle"))),
                    (false, false) => Some(failure(&origin.name, &"no puzzle found")),
                };
                (self.open, self.bytes_closed) = (None, position);
                entry
            }
        };
        if let Some(entry) = entry {
            self.open.iter_mut().for_each(|open| open.has_puzzles |= entry.puzzles() > 0);
            self.ahead.push_back((entry, position));
        }
        true
    }

    fn open(&mut self, argument: &OsStr) -> io::Result<Open> {
        let (path, text) = (Path::new(argument), argument.to_string_lossy());
        let carried = self.texts.pop_front();
        let is_literal = carried.as_ref().map_or_else(|| is_literal(argument), |carried| carried.file.is_none());
        let (name, source) = if let Some(Text { file: Some(file), text }) = carried {
            (if file == "-" { "standard input".into() } else { file }, Source::text(text))
        } else if argument == "-" && !is_literal {
            ("standard input".into(), Source::stream(io::stdin()))
        } else if is_literal {
            let start: String = text.chars().take(NAME_LENGTH).map(|c| if c.is_control() { ' ' } else { c }).collect();
            let is_whole = text.chars().count() <= NAME_LENGTH || looks_like_path(path);
            (if is_whole { text.replace('\n', " ") } else { start + "…" }, Source::text(text.as_bytes()))
        } else {
            (text.into_owned(), Source::open(path)?)
        };
        Ok(Open {
            origin: Arc::new(Origin { name, is_literal }),
            puzzles: Puzzles::new(source, self.kind.reader(&self.options).map_err(io::Error::other)?, self.batch_size),
            looks_like_path: is_literal && looks_like_path(path),
            has_puzzles: false,
        })
    }
}

fn is_literal(argument: &OsStr) -> bool {
    let is_absent = Path::new(argument).metadata().is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied);
    argument != "-" && is_absent
}

fn looks_like_path(path: &Path) -> bool {
    let is_suffix = |suffix: &OsStr| {
        (2..=10).contains(&suffix.len()) && suffix.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
    };
    path.extension().is_some_and(is_suffix) && !path.to_string_lossy().contains([':', '?', '\n'])
}

fn failure(name: &str, cause: &dyn std::fmt::Display) -> Entry {
    Entry::Notice(format!("error: {name}: {cause}\n"), Status::BadInput)
}

/// Ends early on Ctrl-C.
impl Iterator for Inputs {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        while self.ahead.is_empty() && !self.is_exhausted() {
            self.read_ahead();
        }
        let (entry, position) = self.ahead.pop_front()?;
        self.position = position;
        Some(entry)
    }
}

impl Supply for Inputs {
    fn is_empty(&self) -> bool {
        self.ahead.is_empty() && self.open.is_none() && self.arguments.is_empty()
    }

    fn position(&self) -> u64 {
        self.position
    }

    fn holds_result(entry: &Entry) -> bool {
        entry.puzzles() > 0
    }

    fn recycle(&mut self, entry: Entry) {
        if let (Entry::Batch(_, batch), Some(open)) = (entry, &mut self.open) {
            open.puzzles.recycle(batch);
        }
    }
}
