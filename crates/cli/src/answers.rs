//! Writes the result of one puzzle in each format.

use csp_core::BatchResults;
use csp_kit::Modelled;

use crate::args::Format;
use crate::error::Status;
use crate::inputs::Origin;
use crate::output::Report;

/// What is known of a puzzle's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Unique,
    Multiple,
    Solved,
    Optimal,
    None,
    Unknown,
}

impl Finding {
    pub fn word(self) -> &'static str {
        ["unique", "multiple", "solved", "optimal", "none", "unknown"][self as usize]
    }

    fn phrase(self) -> &'static str {
        match self {
            Self::Unique => "unique: this is the only answer",
            Self::Multiple => "multiple: this is one of several answers",
            Self::Solved => "solved",
            Self::Optimal => "optimal",
            Self::None => "none: there is no answer",
            Self::Unknown => "unknown: the search was cut short",
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::None => Status::NoSolution,
            Self::Unknown => Status::CutShort,
            _ => Status::Solved,
        }
    }
}

impl From<csp_core::Status> for Finding {
    fn from(status: csp_core::Status) -> Self {
        match status {
            csp_core::Status::Unique => Self::Unique,
            csp_core::Status::Multiple => Self::Multiple,
            csp_core::Status::Solved => Self::Solved,
            csp_core::Status::None => Self::None,
            csp_core::Status::Unknown => Self::Unknown,
        }
    }
}

/// One puzzle of the input.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub origin: &'a Origin,
    pub line: u64,
    pub givens: &'a [u8],
}

/// What was found for one puzzle.
pub struct Answer {
    /// `None` for one solution among all that are being listed.
    pub finding: Option<Finding>,
    pub values: Option<Vec<i64>>,
    pub objective: Option<i64>,
}

/// A line of JSON output.
#[derive(Default, serde::Serialize)]
pub struct Json<'a> {
    pub input: &'a str,
    pub line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Values<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
    /// An object whose fields stand beside these.
    #[serde(flatten)]
    pub details: Option<serde_json::Value>,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Values<'a> {
    Rows(Vec<&'a [i64]>),
    List(&'a [i64]),
}

impl<'a> Json<'a> {
    pub fn at(origin: &'a Origin, line: u64) -> Self {
        Self { input: &origin.name, line, ..Self::default() }
    }

    pub fn write(&self, report: &mut Report) {
        write_json(self, report);
    }
}

/// Writes a value as one line of JSON.
pub fn write_json(value: &impl serde::Serialize, report: &mut Report) {
    serde_json::to_writer(&mut report.text, value).expect("plain data written to memory");
    report.text.push(b'\n');
}

/// How results are shown.
#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub colour: bool,
    /// There are several puzzles, so that a board needs a heading.
    pub is_list: bool,
}

/// Writes the results of the puzzles that share one model.
pub struct Writer<'a> {
    style: Style,
    modelled: &'a Modelled,
    joins_values: bool,
    /// Each cell's smallest value, if the cells are small enough for batches.
    smallest: Vec<i64>,
}

impl<'a> Writer<'a> {
    pub fn new(style: Style, modelled: &'a Modelled) -> Self {
        let batched_cells = if modelled.has_byte_cells() { modelled.cells.len() } else { 0 };
        let smallest = (0..batched_cells).map(|cell| modelled.smallest(cell)).collect();
        Self { style, modelled, joins_values: modelled.joins_values(), smallest }
    }

    pub fn write(&self, subject: Subject, answer: &Answer, report: &mut Report) {
        let place = || subject.origin.place(subject.line);
        let clash = (answer.finding == Some(Finding::None)).then(|| self.modelled.clash(subject.givens)).flatten();
        if let Some(clash) = &clash {
            report.messages += &format!("{}: no answer: {clash}\n", place());
        }
        report.raise(answer.finding.map_or(Status::Solved, Finding::status));
        let values = answer.values.as_deref();
        let drawing = || self.modelled.puzzle.draw(&self.modelled.marks(subject.givens, values));
        let caption = |wording: fn(Finding) -> &'static str| {
            let objective = answer.objective.map(|value| format!(" (objective {value})")).unwrap_or_default();
            answer.finding.map_or(String::new(), |finding| format!("{}{objective}", wording(finding)))
        };
        match self.style.format {
            Format::Line => self.write_line(answer, &mut report.text),
            Format::Json => {
                let columns = self.modelled.puzzle.columns().filter(|&columns| columns > 0);
                let json = Json {
                    verdict: answer.finding.map(Finding::word),
                    answer: values
                        .map(|all| columns.map_or(Values::List(all), |n| Values::Rows(all.chunks(n).collect()))),
                    objective: answer.objective,
                    message: clash.as_deref(),
                    ..Json::at(subject.origin, subject.line)
                };
                json.write(report);
            }
            Format::Grid => {
                let heading = if self.style.is_list { place() + "\n" } else { String::new() };
                let gap = if self.style.is_list && answer.finding.is_some() { "\n" } else { "" };
                let board = drawing().to_terminal(self.style.colour);
                report.text.extend(format!("{heading}{board}{}\n{gap}", caption(Finding::phrase)).bytes());
            }
            Format::Svg if self.style.is_list => {
                report.drawings.push((drawing(), format!("{} {}", place(), caption(Finding::word))));
            }
            Format::Svg => report.drawings.push((drawing(), caption(Finding::word))),
        }
    }

    fn write_line(&self, answer: &Answer, text: &mut Vec<u8>) {
        match &answer.values {
            None => text.push(b'-'),
            Some(values) => {
                for (cell, &value) in values.iter().enumerate() {
                    text.extend((cell > 0 && !self.joins_values).then_some(b' '));
                    text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
                }
            }
        }
        if let Some(finding) = answer.finding {
            text.push(b'\t');
            text.extend_from_slice(finding.word().as_bytes());
        }
        text.push(b'\n');
    }

    /// Writes a batch's results. `subject` gives the puzzle at a position in it.
    pub fn write_batch<'s>(&self, results: &BatchResults, subject: impl Fn(usize) -> Subject<'s>, report: &mut Report) {
        // A list of easy Sudokus spends as long on its lines as on its search, unless they are made from the bytes.
        let is_plain = self.style.format == Format::Line && self.joins_values;
        let digit_offset = (is_plain && self.smallest.windows(2).all(|pair| pair[0] == pair[1]))
            .then(|| b'0' - 1 + self.smallest.first().map_or(0, |&smallest| smallest as u8));
        for (index, (status, codes)) in results.iter().enumerate() {
            let finding = Finding::from(status);
            if let (Some(offset), Some(codes), Status::Solved) = (digit_offset, codes, finding.status()) {
                // Pieces of a fixed size compile to one vector operation each.
                let (pieces, rest) = codes.as_chunks::<16>();
                for piece in pieces {
                    report.text.extend_from_slice(&piece.map(|code| code.wrapping_add(offset)));
                }
                rest.iter().for_each(|code| report.text.push(code.wrapping_add(offset)));
                match finding {
                    Finding::Unique => report.text.extend_from_slice(b"\tunique\n"),
                    _ => ["\t", finding.word(), "\n"]
                        .iter()
                        .for_each(|part| report.text.extend_from_slice(part.as_bytes())),
                }
            } else {
                let decode = |codes: &[u8]| {
                    codes.iter().zip(&self.smallest).map(|(&code, low)| low + i64::from(code) - 1).collect()
                };
                self.write(
                    subject(index),
                    &Answer { finding: Some(finding), values: codes.map(decode), objective: None },
                    report,
                );
            }
        }
    }
}

/// Writes one puzzle's count.
pub fn write_count(format: Format, subject: Subject, count: csp_core::Count, report: &mut Report) {
    let exact = match count {
        csp_core::Count::Exact(count) => Some(count),
        csp_core::Count::AtLeast(found, limit) => {
            let place = subject.origin.place(subject.line);
            report.messages += &format!("{place}: cut short by {limit}, with at least {found} solutions\n");
            None
        }
    };
    report.raise(exact.map_or(Status::CutShort, |count| if count == 0 { Status::NoSolution } else { Status::Solved }));
    if format == Format::Json {
        let verdict = exact.map_or("unknown", |count| ["none", "unique", "multiple"][count.min(2) as usize]);
        Json { verdict: Some(verdict), count: exact, ..Json::at(subject.origin, subject.line) }.write(report);
    } else {
        let mut digits = itoa::Buffer::new();
        report.text.extend_from_slice(exact.map_or("unknown", |count| digits.format(count)).as_bytes());
        report.text.push(b'\n');
    }
}
