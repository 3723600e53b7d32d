//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use csp_core::Statistics;
use csp_kit::draw::{Drawing, Sheet};

use crate::error::{Error, Status};
use crate::progress::Progress;

/// The most boards in one picture. Viewers give up long before memory would.
pub const MAX_DRAWINGS: usize = 10_000;

/// Writes to standard error. If that is closed there is no one left to tell.
pub fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether standard output is a terminal that shows colour, and the user has not turned that off.
pub fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Lets a pipe on standard output hold a whole batch of answers. Waiting for the reader to drain the usual 64 KiB costs a
/// sixth of the time on a list of easy puzzles.
#[cfg(target_os = "linux")]
fn widen_pipe(bytes: usize) {
    static WIDENED: std::sync::Once = std::sync::Once::new();
    if bytes > 64 << 10 {
        // This fails if the output is no pipe or the user's quota is used up, and neither matters.
        WIDENED.call_once(|| _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20));
    }
}

/// Writes to standard output at once.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    widen_pipe(bytes.len());
    let mut stdout = AutoStream::always(io::stdout().lock());
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// What a piece of work has to say. It is kept until all earlier work has had its turn.
#[derive(Default)]
pub struct Report {
    /// For standard output.
    pub text: Vec<u8>,
    /// For standard error.
    pub messages: String,
    /// For the picture, with their captions.
    pub drawings: Vec<(Drawing, String)>,
    pub status: Status,
    pub statistics: Statistics,
    pub puzzles: u64,
    /// How far through the whole job this piece ends.
    pub position: u64,
}

impl Report {
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }
}

/// Prints reports and adds them up.
#[derive(Default)]
pub struct Printer {
    progress: Progress,
    sheet: Sheet,
    pub status: Status,
    pub statistics: Statistics,
    pub puzzles: u64,
}

impl Printer {
    pub fn new(progress: Progress) -> Self {
        Self { progress, ..Self::default() }
    }

    /// Prints a report and leaves it empty, with its memory kept.
    pub fn take(&mut self, report: &mut Report) -> Result<(), Error> {
        self.status = self.status.max(std::mem::take(&mut report.status));
        self.statistics += std::mem::take(&mut report.statistics);
        self.puzzles += std::mem::take(&mut report.puzzles);
        if self.puzzles > 0 {
            self.progress.set(report.position, self.puzzles, "puzzles");
        }
        self.progress.around(|| print(&report.text).map(|()| tell(&report.messages)))?;
        report.text.clear();
        report.messages.clear();
        for (drawing, caption) in report.drawings.drain(..) {
            if self.sheet.len() == MAX_DRAWINGS {
                return Err(Error::Usage(format!(
                    "a picture holds at most {MAX_DRAWINGS} boards; the rest are left out"
                )));
            }
            self.sheet.add(&drawing, &caption);
        }
        Ok(())
    }

    /// Clears the progress bar, and prints the picture if there is one.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.progress = Progress::default();
        if !self.sheet.is_empty() {
            print(self.sheet.to_svg().as_bytes())?;
        }
        Ok(())
    }
}
