//! Reads DIMACS `.col` files, and lists of edges between named vertices.

use csp_kit::prelude::*;
use rustc_hash::FxHashMap;

use super::{Graph, MAX_VERTICES};

/// The headings that tools write above a list of edges.
const HEADERS: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];
/// How far down a header is looked for. What stands above it is a title.
const MAX_TITLE_LINES: usize = 10;

pub(super) fn read(record: &Record) -> Result<Graph, ReadError> {
    let is_problem = |line: &Line| {
        let words: Vec<&str> = line.words().take(5).collect();
        matches!(words[..], ["p" | "P", format, size, ..] if format.len() > 2 && size.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut edges = Edges::default();
    let (size, names) = match record.lines.iter().position(is_problem) {
        Some(start) => (read_dimacs(record, start, &mut edges)?, Vec::new()),
        None => read_list(record, &mut edges).map(|names| (names.len(), names))?,
    };
    if let Some((line, count)) = edges.loops {
        let others = if count > 1 { format!(", as are {} more", count - 1) } else { String::new() };
        record.warn(ReadError::new(line, format!("this edge joins a vertex to itself and is ignored{others}")));
    }
    Ok(Graph::new(size, edges.pairs).named(names))
}

#[derive(Default)]
struct Edges {
    pairs: Vec<(usize, usize)>,
    /// The line of the first self-loop, and their number.
    loops: Option<(u64, usize)>,
}

impl Edges {
    fn add(&mut self, line: &Line, a: usize, b: usize) {
        if a == b { self.loops.get_or_insert((line.number, 0)).1 += 1 } else { self.pairs.push((a, b)) }
    }
}

/// Reads from the problem line at `start`, and returns the number of vertices.
fn read_dimacs(record: &Record, start: usize, edges: &mut Edges) -> Result<usize, ReadError> {
    let problem = record.lines[start];
    let mut numbers = problem.words().skip(2);
    let size = problem.number(numbers.next().unwrap_or_default(), "the number of vertices", 1..=MAX_VERTICES)?;
    let stated = numbers.next().and_then(|count| count.parse::<usize>().ok());
    for (index, line) in record.lines.iter().enumerate().filter(|&(index, _)| index != start) {
        let mut words = line.words();
        match words.next() {
            Some("e" | "E") => {
                let mut end = || line.number(words.next().unwrap_or_default(), "a vertex", 1..=size);
                edges.add(line, end()? - 1, end()? - 1);
            }
            // Colouring has no use for the weight that `n` gives a vertex.
            None | Some("n" | "N") => {}
            Some(word) if index < start || word.starts_with(['c', 'C', '#']) => {}
            Some("p" | "P") => return Err(line.error("a second problem line; a file holds one graph")),
            Some(word) => return Err(line.error(format!("expected an edge such as \"e 1 2\", not \"{word:.20}\""))),
        }
    }
    // Files count an edge once or twice, whichever way they list it.
    let listed = edges.pairs.len() + edges.loops.map_or(0, |(_, count)| count);
    if let Some(stated) = stated.filter(|&stated| listed < stated && 2 * listed != stated) {
        record.warn(problem.error(format!("{stated} edges are announced, but only {listed} are listed")));
    }
    Ok(size)
}

/// The names on a line. They may have spaces in them if something else sets them apart.
fn names(text: &str) -> Vec<&str> {
    let separators = [':', ',', ';', '\t'];
    let (head, tail) = match [" -- ", " - ", ":"].into_iter().find_map(|joint| text.split_once(joint)) {
        Some((head, tail)) => (Some(head), tail),
        None => (None, text),
    };
    let has_spaced_names = tail.contains(separators) || (head.is_some() && !text.contains(':'));
    let others = tail.split(|c: char| separators.contains(&c) || (!has_spaced_names && c.is_whitespace()));
    head.into_iter().chain(others).map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty()).collect()
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    let is_table = text.contains([',', ';', '\t']);
    let fields = text.split(move |c| if is_table { matches!(c, ',' | ';' | '\t') } else { c == ' ' });
    fields.map(|field| field.trim().trim_matches('"')).filter(move |field| is_table || !field.is_empty())
}

/// If a line is the header of a table of edges, the columns of their two ends.
fn columns(text: &str) -> Option<[usize; 2]> {
    let column = |heading| fields(text).position(|field| field.eq_ignore_ascii_case(heading));
    HEADERS.iter().find_map(|&[from, to]| Some([column(from)?, column(to)?]))
}

/// Reads lines of `a b`, or of `a: b c d` for several neighbours, and returns the names of the vertices.
fn read_list(record: &Record, edges: &mut Edges) -> Result<Vec<String>, ReadError> {
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut order: Vec<&str> = Vec::new();
    let top = record.lines.iter().take(MAX_TITLE_LINES).enumerate();
    let header = top
        .filter(|(_, line)| !line.text.trim_start().starts_with('#'))
        .find_map(|(index, line)| Some((index + 1, columns(line.text)?)));
    for line in &record.lines[header.map_or(0, |(start, _)| start)..] {
        let mut names = names(line.text);
        if names.is_empty() || line.text.trim_start().starts_with('#') {
            continue;
        } else if let Some((_, columns)) = header {
            let ends = columns.map(|column| fields(line.text).nth(column).filter(|name| !name.is_empty()));
            names = ends.into_iter().collect::<Option<_>>().ok_or_else(|| line.error("this edge lacks an end"))?;
        } else if (names.len() > 2 && !line.text.contains(':')) || !line.text.contains(char::is_alphanumeric) {
            return Err(line.error(
                "expected an edge \"a b\" or neighbours \"a: b c d\"; a .col file needs its line \"p edge VERTICES EDGES\"",
            ));
        }
        let mut number = |name| {
            *numbers.entry(name).or_insert_with(|| {
                order.push(name);
                order.len() - 1
            })
        };
        let vertex = number(names[0]);
        names[1..].iter().for_each(|name| edges.add(line, vertex, number(name)));
        if order.len() > MAX_VERTICES {
            return Err(line.error(format!("the graph has more than the limit of {MAX_VERTICES} vertices")));
        }
    }
    if edges.pairs.is_empty() {
        return Err(record.first().error("expected a .col file, or a list of edges such as \"a b\"; found no edge"));
    }
    let mut spellings = FxHashMap::default();
    let twins = order
        .iter()
        .filter(|name| name.len() > 1)
        .find_map(|name| Some((spellings.insert(name.to_lowercase(), name)?, name)));
    if let Some((one, other)) = twins {
        record.warn(record.first().error(format!("{one:?} and {other:?} are read as two vertices")));
    }
    // Numbered vertices go by their numbers, and named ones as they come.
    if order.iter().all(|name| name.parse::<u64>().is_ok()) {
        let as_met = order.clone();
        order.sort_by_cached_key(|name| name.parse::<u64>().ok());
        numbers.extend(order.iter().copied().zip(0..));
        edges.pairs.iter_mut().for_each(|(a, b)| (*a, *b) = (numbers[as_met[*a]], numbers[as_met[*b]]));
    }
    Ok(order.into_iter().map(String::from).collect())
}
