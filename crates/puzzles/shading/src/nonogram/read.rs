//! Reads `.non` files, which are also the typed form, and Pattern's game ids.

use csp_formats::{GameId, is_id_or_link, starts_with_word};
use csp_kit::prelude::*;

use super::{MAX_SIDE, Nonogram};

pub(super) const LAYOUT: Layout = Layout::FILE.or_line(is_id_or_link).titles(is_metadata);

/// The heading of each list of clues, and the key that gives its length.
const SECTIONS: [(&str, &str); 2] = [("rows", "height"), ("columns", "width")];

pub(super) fn parse(record: &Record) -> Result<Instance, ReadError> {
    GameId::find(record)?.map_or_else(|| read_non(record), read_id).map(Instance::new)
}

/// The word that a line starts with in lower case, if any, and the rest.
fn key(text: &str) -> Option<(String, &str)> {
    let text = text.trim().trim_start_matches('"');
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let word = if word.eq_ignore_ascii_case("cols") { "columns".into() } else { word.to_lowercase() };
    (!word.is_empty()).then(|| (word, rest.trim_matches(|c: char| c.is_whitespace() || ":=,;\"".contains(c))))
}

fn is_metadata(text: &str) -> bool {
    let is_ours = |(key, _): (String, _)| SECTIONS.iter().any(|&(heading, size)| key == heading || key == size);
    starts_with_word(text) && !key(text).is_some_and(is_ours)
}

fn read_runs<'a>(line: Line, words: impl Iterator<Item = &'a str>) -> Result<Vec<usize>, ReadError> {
    let mut lengths = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        if word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with(char::is_alphabetic) {
            return Err(line.error(format!("the run {word:.20} has a colour; only black and white puzzles are read")));
        }
        lengths.extend(Some(line.number(word, "a run", 0..=MAX_SIDE)?).filter(|&length| length > 0));
        if lengths.len() > MAX_SIDE {
            return Err(line.error(format!("a line has at most {MAX_SIDE} runs")));
        }
    }
    Ok(lengths)
}

fn read_non(record: &Record) -> Result<Nonogram, ReadError> {
    let [rows, columns] = SECTIONS.map(|(heading, size)| read_section(record, heading, size));
    Ok(Nonogram { rows: rows?, columns: columns? })
}

/// The one line that starts with `wanted`, with its index and the rest of its text.
fn find<'a>(record: &Record<'a>, wanted: &str) -> Result<Option<(usize, Line<'a>, &'a str)>, ReadError> {
    let mut matches = record.lines.iter().enumerate().filter_map(|(index, &line)| {
        key(line.text).filter(|(key, _)| key == wanted).map(|(_, rest)| (index, line, rest))
    });
    match (matches.next(), matches.next()) {
        (_, Some((_, line, _))) => Err(line.error(format!("\"{wanted}\" comes twice; a file holds one nonogram"))),
        (first, None) => Ok(first),
    }
}

fn read_section(record: &Record, heading: &str, size_key: &str) -> Result<Vec<Vec<usize>>, ReadError> {
    let missing = || record.first().error(format!("expected a game id, or a line \"{heading}\" with clues below it"));
    let (start, title, count) = find(record, heading)?.ok_or_else(missing)?;
    let size = find(record, size_key)?.or((!count.is_empty()).then_some((start, title, count)));
    let size = size.map(|(_, line, text)| line.number(text, &format!("the {size_key}"), 1..=MAX_SIDE)).transpose()?;

    let below = &record.lines[start + 1..];
    let lines = &below[..below.iter().position(|line| key(line.text).is_some()).unwrap_or(below.len())];
    let is_written = |line: &Line| line.words().next().is_some();
    let written = lines.iter().filter(|line| is_written(line)).count();
    let spanned = lines.iter().rposition(is_written).map_or(0, |last| last + 1);
    // A blank line is an empty clue only where the stated size needs it to be.
    let lines: Vec<&Line> = match size {
        _ if written > MAX_SIDE => return Err(title.error(format!("there are more than {MAX_SIDE} {heading}"))),
        Some(size) if size == written => lines.iter().filter(|line| is_written(line)).collect(),
        Some(size) if (spanned..=lines.len()).contains(&size) => {
            if size > spanned {
                record.warn(
                    lines[spanned].error(format!("this blank line is read as one of the {heading}, with no runs")),
                );
            }
            lines[..size].iter().collect()
        }
        Some(size) => return Err(title.error(format!("the {size_key} is {size}, but {written} {heading} are listed"))),
        None if written == 0 => return Err(title.error(format!("no {heading} are listed"))),
        None => match lines[..spanned].iter().find(|line| !is_written(line)) {
            Some(blank) => return Err(blank.error("write 0 for a line with no runs, or else remove this blank line")),
            None => lines[..spanned].iter().collect(),
        },
    };
    lines.into_iter().map(|&line| read_runs(line, line.words())).collect()
}

/// Reads `WxH:` and the clues of the columns and then the rows, with `/` between lines and `.` between runs.
fn read_id(id: GameId) -> Result<Nonogram, ReadError> {
    let (line, (width, height)) = (id.line, id.sides(MAX_SIDE)?);
    if id.description.contains(',') {
        return Err(line.error("ids with cells filled in, after a comma, are not read"));
    }
    let count = id.description.split('/').count();
    if count != width + height {
        return Err(line.error(format!("a {width}x{height} grid has {} clues; the id lists {count}", width + height)));
    }
    let clues = id.description.split('/').map(|clue| read_runs(line, clue.split('.')));
    let mut columns = clues.collect::<Result<Vec<_>, _>>()?;
    Ok(Nonogram { rows: columns.split_off(width), columns })
}
