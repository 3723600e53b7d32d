//! The CSV file: a row for each run, written as it ends and read back to resume.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::measure::seconds;
use super::{CompareError, Comparison, Job, Run};
use crate::fingerprint::Fingerprint;

const HEADER: &str = "instance,var,val,propagation,restart,seed,status,nodes,failures,seconds,build_seconds,repeats,\
                      limit,question,answer,bound,size,time_limit,node_limit,model";
/// The length of the last field, by which a row that was torn in it is known.
const FINGERPRINT_LENGTH: usize = 9;

pub(super) struct Journal {
    path: PathBuf,
    rows: csv::Writer<File>,
}

impl Journal {
    /// Opens or creates the file, and returns its runs of this comparison. Rows of other runs stay where they are.
    pub fn open(path: &Path, comparison: &Comparison) -> Result<(Self, Vec<Run>), CompareError> {
        let failed = |cause| CompareError::File { path: path.to_owned(), cause };
        let mut bytes = Vec::new();
        // A pipe or a terminal can be written to, but holds no earlier runs.
        let is_plain = path.metadata().map_or(true, |metadata| metadata.is_file());
        let mut file = File::options().read(is_plain).append(true).create(true).open(path).map_err(failed)?;
        if is_plain {
            if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
                return Err(failed(io::Error::other("another comparison is writing to it")));
            }
            file.read_to_end(&mut bytes).map_err(failed)?;
        }
        let foreign = |(line, cause)| CompareError::Foreign { path: path.to_owned(), line, cause };
        let (rows, length) = parse(&bytes).map_err(foreign)?;
        let runs = claim(rows, comparison).map_err(foreign)?;

        if length < bytes.len() {
            // A handle that only appends may not shorten a file on Windows.
            File::options().write(true).open(path).and_then(|file| file.set_len(length as u64)).map_err(failed)?;
        }
        match bytes[..length].last() {
            None => writeln!(file, "{HEADER}").map_err(failed)?,
            Some(b'\n' | b'\r') => {}
            Some(_) => writeln!(file).map_err(failed)?,
        }
        let rows = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        Ok((Self { path: path.to_owned(), rows }, runs))
    }

    pub fn append(&mut self, run: &Run) -> Result<(), CompareError> {
        let row = Run { instance: as_text(&run.instance), var: as_text(&run.var), ..run.clone() };
        let written = self.rows.serialize(row).map_err(io::Error::from).and_then(|()| self.rows.flush());
        written.map_err(|cause| CompareError::File { path: self.path.clone(), cause })
    }
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, a date or another number than it says.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(|first: char| "=+-@'".contains(first) || first.is_whitespace());
    let is_plain_number = name.parse::<u32>().is_ok_and(|number| number.to_string() == name);
    let is_numeric = !name.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter));
    if is_formula || (is_numeric && !is_plain_number) { format!("'{name}") } else { name.to_owned() }
}

/// A line of the file and what is wrong with it.
type Complaint = (u64, String);

/// The rows with their lines, and the length of the file without a last row that was torn while it was written.
fn parse(bytes: &[u8]) -> Result<(Vec<(u64, Run)>, usize), Complaint> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
    let (mut rows, mut header, mut record) = (Vec::new(), None, csv::ByteRecord::new());
    while reader.read_byte_record(&mut record).map_err(|error| (1, error.to_string()))? {
        let (line, start) = record.position().map_or((1, 0), |position| (position.line(), position.byte() as usize));
        let is_torn = reader.position().byte() == bytes.len() as u64 && !bytes.ends_with(b"\n");
        if !is_torn && record.iter().all(|field| field.trim_ascii().is_empty()) {
            continue;
        }
        let Some(header) = &header else {
            if HEADER.len() > bytes.len() && HEADER.as_bytes().starts_with(bytes) {
                break; // A full disk tore it.
            }
            if !record.iter().map(<[u8]>::trim_ascii).eq(HEADER.split(',').map(str::as_bytes)) {
                return Err((line, format!("this is not the header that a comparison writes, in UTF-8: {HEADER}")));
            }
            header = Some(csv::ByteRecord::from_iter(HEADER.split(',')));
            continue;
        };
        match record.deserialize::<Run>(Some(header)) {
            Ok(run) if run.model.len() == FINGERPRINT_LENGTH => rows.push((line, run)),
            _ if is_torn => return Ok((rows, start)),
            Ok(_) => return Err((line, "the column `model` is damaged".to_owned())),
            Err(error) => return Err((line, cause(&error, header))),
        }
    }
    Ok((rows, if header.is_some() { bytes.len() } else { 0 }))
}

fn cause(error: &csv::Error, header: &csv::ByteRecord) -> String {
    let csv::ErrorKind::Deserialize { err, .. } = error.kind() else { return error.to_string() };
    match err.field().and_then(|field| header.get(field as usize)) {
        Some(column) => format!("the column `{}` is damaged: {}", String::from_utf8_lossy(column), err.kind()),
        None => format!("the row is damaged: {}", err.kind()),
    }
}

/// Picks out the rows that are jobs of `comparison`, and checks that they were made as it would make them.
fn claim(rows: Vec<(u64, Run)>, comparison: &Comparison) -> Result<Vec<Run>, Complaint> {
    let Comparison { problems, contenders, seeds, limits, .. } = comparison;
    let problems_by_name: FxHashMap<&str, usize> = problems.iter().map(|problem| &*problem.name).zip(0..).collect();
    let contenders_by_parts: FxHashMap<[&str; 4], usize> =
        contenders.iter().map(|contender| contender.parts.each_ref().map(String::as_str)).zip(0..).collect();
    let (mut identities, mut seen, mut runs) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
    for (line, mut run) in rows {
        for text in [&mut run.instance, &mut run.var].into_iter().filter(|text| text.starts_with('\'')) {
            text.remove(0);
        }
        if (run.time_limit, run.node_limit) != (limits.time.map(seconds), limits.nodes) {
            return Err((line, "this run was made under other limits".to_owned()));
        }
        let Some(&problem) = problems_by_name.get(&*run.instance) else { continue };
        let (question, fingerprint) = identities.entry(problem).or_insert_with(|| {
            let posed = problems[problem].pose();
            (posed.question, Fingerprint::of(&posed.modelled.model).under(&posed.assumptions))
        });
        if run.question != *question {
            return Err((line, format!("this run asked another question about {}", run.instance)));
        }
        if run.model != *fingerprint {
            return Err((line, format!("{} was another problem when this run was made", run.instance)));
        }
        let parts = [&run.var, &run.val, &run.propagation, &run.restart].map(String::as_str);
        if let Some(&contender) = contenders_by_parts.get(&parts).filter(|_| seeds.contains(&run.seed)) {
            run.job = Job { problem, seed: run.seed, contender };
            runs.extend(seen.insert(run.job).then_some(run));
        }
    }
    Ok(runs)
}

#[test]
fn a_torn_header_counts_as_an_empty_file() {
    for length in 0..HEADER.len() {
        assert_eq!(parse(&HEADER.as_bytes()[..length]), Ok((Vec::new(), 0)));
    }
}

#[test]
fn only_names_that_a_spreadsheet_would_change_are_marked() {
    for name in ["8", "hard.txt:12", "../lists/a b.txt:1", "first-fail"] {
        assert_eq!(as_text(name), name);
    }
    for name in ["=1+1", "+cmd", "-2", "@x", "\t=x", "'quoted", "1:3", "007", "1e5", "3-4", "123456789012345678"] {
        assert_eq!(as_text(name), format!("'{name}"));
    }
}
