//! Reads plans and records, and appends to a journal.
//!
//! Each line is written in one piece, so a process that is killed leaves at worst a torn last line. That is ignored.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::format::{FORMAT, VERSION, line};
use super::{Ledger, Plan, Record, Task};
use crate::error::Error;
use crate::signals::abruptly;

/// A record that comes this long after the last sync is synced, so that a power cut loses little.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// The longest line, which may hold all the answers of a job.
const MAX_LINE_MIB: usize = 2048;

/// The lines of a plan, a journal or a file of records.
pub struct Lines<'a> {
    name: &'a Path,
    bytes: Box<dyn BufRead + 'a>,
    line: Vec<u8>,
    number: u64,
    /// The bytes up to the end of the last line that was understood, and whether a line break ends them.
    sound: (u64, bool),
    position: u64,
}

impl<'a> Lines<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        let decoded = |bytes| BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes));
        if path == "-" {
            return Ok(Self::new(Path::new("standard input"), decoded(Box::new(io::stdin()) as Box<dyn Read>)));
        }
        let file = abruptly(|| File::open(path)).map_err(|cause| Error::File(path.into(), cause))?;
        Ok(Self::new(path, decoded(Box::new(file))))
    }

    fn new(name: &'a Path, bytes: impl BufRead + 'a) -> Self {
        Self { name, bytes: Box::new(bytes), line: Vec::new(), number: 0, sound: (0, true), position: 0 }
    }

    /// `file:line`
    pub fn place(&self) -> String {
        format!("{}:{}", self.name.display(), self.number.max(1))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::Usage(format!("{}: {cause}", self.place()))
    }

    /// Moves to the next line that is not blank. Returns `false` at the end.
    fn advance(&mut self) -> Result<bool, Error> {
        loop {
            let length = abruptly(|| self.read_line()).map_err(|cause| Error::File(self.name.into(), cause))?;
            self.number += u64::from(length > 0);
            self.position += length as u64;
            if length == 0 || !self.text().is_empty() {
                return Ok(length > 0);
            }
        }
    }

    /// Reads a line a MiB at a time, so that an endless one is refused.
    fn read_line(&mut self) -> io::Result<usize> {
        self.line.clear();
        for _ in 0..MAX_LINE_MIB {
            let length = self.bytes.by_ref().take(1 << 20).read_until(b'\n', &mut self.line)?;
            if length < 1 << 20 || self.line.ends_with(b"\n") {
                return Ok(self.line.len());
            } else if !self.text().starts_with(b"{") {
                return Err(io::Error::other("this is not a plan, a journal or a file of records"));
            }
            self.line.try_reserve(1 << 20)?;
        }
        Err(io::Error::other(format!("a line is longer than the limit of {MAX_LINE_MIB} MiB")))
    }

    fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    fn accept<T>(&mut self, value: T) -> T {
        self.sound = (self.position, self.line.ends_with(b"\n"));
        value
    }

    /// Reads the plan, which must come first.
    pub fn plan(&mut self) -> Result<Plan, Error> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        self.advance()?;
        match serde_json::from_slice::<Label>(self.text()).ok().filter(|label| label.format == FORMAT) {
            None => Err(self.fault("this is not a plan or a journal")),
            Some(Label { version: VERSION, .. }) => match serde_json::from_slice(self.text()) {
                Ok(plan) => Ok(self.accept(plan)),
                Err(cause) => Err(self.fault(format!("the plan is damaged: {cause}"))),
            },
            Some(Label { version, .. }) => {
                Err(self.fault(format!("this has version {version} of the format, and this program reads {VERSION}")))
            }
        }
    }

    /// Reads the next record, if there is one.
    pub fn record(&mut self) -> Result<Option<Record>, Error> {
        if !self.advance()? {
            return Ok(None);
        }
        match serde_json::from_slice(self.text()) {
            Ok(record) => Ok(Some(self.accept(record))),
            // After a power cut, the end of a file can be zeros.
            Err(_) if !self.line.ends_with(b"\n") && matches!(self.line[0], b'{' | 0) => Ok(None),
            Err(cause) => Err(self.fault(format!("this is not the record of a job: {cause}"))),
        }
    }

    /// Whether all that was read is the start of a plan for `task`, as a process leaves that is killed at once.
    fn is_torn_plan(&self, task: &Task) -> bool {
        let mut start = format!(r#"{{"format":"{FORMAT}","version":{VERSION},"task":"#).into_bytes();
        start.extend(line(task).trim_ascii_end());
        let is_cut = serde_json::from_slice::<serde::de::IgnoredAny>(&self.line).is_err_and(|error| error.is_eof());
        is_cut && !self.line.ends_with(b"\n") && self.line.iter().zip(&start).all(|(found, own)| found == own)
    }
}

/// A journal that this process alone is writing.
pub struct Journal {
    path: PathBuf,
    file: File,
    synced: Instant,
}

impl Journal {
    /// Opens the journal of a count, or starts one with a new `plan`. Any other file is left as it was.
    pub fn open(path: &Path, task: &Task, plan: impl FnOnce() -> Result<Plan, Error>) -> Result<(Self, Ledger), Error> {
        let failed = |cause| Error::File(path.into(), cause);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(failed(io::Error::other("a journal must be a plain file")));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed(io::Error::other("another process is writing to this journal")));
        }
        let mut lines = Lines::new(path, BufReader::new(&file));
        let earlier = match lines.plan() {
            Ok(plan) if plan.task.is_same_count(task) => Ledger::read(plan, &mut lines, &[]).map(Some),
            Ok(_) => Err(lines.fault("this journal was made for another problem")),
            Err(Error::Usage(_)) if lines.is_torn_plan(task) => Ok(None),
            Err(error) => Err(error),
        };
        let earlier = earlier.and_then(|ledger| ledger.map(Ledger::whole).transpose());
        let earlier = earlier.map_err(|error| Error::Usage(format!("{error}; the file is left as it was")))?;
        let (length, is_ended) = lines.sound;
        drop(lines);

        let mut journal = Self { path: path.into(), file, synced: Instant::now() };
        journal.file.set_len(length).and_then(|()| journal.file.seek(SeekFrom::End(0))).map_err(failed)?;
        let ledger = match earlier {
            Some(ledger) => journal.write(if is_ended { b"" } else { b"\n" }).map(|()| ledger)?,
            None => {
                let plan = plan()?;
                journal.write(&line(&plan))?;
                Ledger::new(plan)?
            }
        };
        Ok((journal, ledger))
    }

    pub fn append(&mut self, record: &Record) -> Result<(), Error> {
        self.write(&line(record))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let failed = |cause| Error::File(self.path.clone(), cause);
        self.file.write_all(bytes).map_err(failed)?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.file.sync_data().map_err(failed)?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}
