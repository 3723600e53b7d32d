//! Reads DIMACS `.col` files, and lists of edges between named vertices.

use csp_kit::prelude::*;
use csp_kit::read::whole_number;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Graph, MAX_VERTICES};

/// The headings that tools write above a list of edges.
const HEADERS: [[&str; 2]; 4] = [["source", "target"], ["from", "to"], ["src", "dst"], ["node1", "node2"]];
/// How far down a header is looked for. What stands above it is a title.
const MAX_TITLE_LINES: usize = 10;
/// As many as a puzzle may have lines, for a file that lists many on each.
const MAX_EDGES: usize = 16_000_000;
const NOT_AN_EDGE: &str =
    "expected an edge \"a b\" or neighbours \"a: b c d\"; a .col file needs its line \"p edge VERTICES EDGES\"";

pub(super) fn read(record: &Record) -> Result<Graph, ReadError> {
    let is_problem = |line: &Line| {
        let mut words = line.words();
        matches!(words.next(), Some("p" | "P"))
            && words.next().is_some_and(|format| format.len() > 2)
            && words.next().is_some_and(|size| size.starts_with(|c: char| c.is_ascii_digit()))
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
            Some(word) if index < start || word.starts_with(['c', 'C']) => {}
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

/// The names on a line, and whether a colon makes it a list of neighbours.
///
/// Names may have spaces in them if something else sets them apart.
fn names(mut line: Line<'_>) -> (impl Iterator<Item = &str>, bool) {
    // A spreadsheet puts quotes round a whole line that was typed into one cell.
    let only_cell = line.text.trim_end_matches([',', ';', '\t']).strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    line.text = only_cell.filter(|cell| !cell.contains('"')).unwrap_or(line.text);
    let split = |joint| {
        let (head, tail) = line.text.split_once(joint).filter(|(head, _)| head.matches('"').count() % 2 == 0)?;
        Some((Some(head), tail, joint))
    };
    // Most lines have no joint, and one look at their bytes is cheaper than three searches.
    let joints =
        if line.text.bytes().any(|byte| matches!(byte, b'-' | b':')) { &[" -- ", " - ", ":"][..] } else { &[] };
    let (head, text, joint) = joints.iter().copied().find_map(split).unwrap_or((None, line.text, ""));
    let tail = fields(Line { text, ..line }, joint.contains('-'));
    let head = head.map(|name| name.trim().trim_matches('"'));
    (head.into_iter().chain(tail).filter(|name| !name.is_empty()), joint == ":")
}

/// The fields of a table's row, or else the words of the line, or with `is_one_name` all of it.
fn fields(line: Line<'_>, is_one_name: bool) -> impl Iterator<Item = &str> {
    let fields = line.fields();
    let words = fields.is_none().then(|| line.text.split(move |c: char| c.is_whitespace() && !is_one_name));
    let words = words.into_iter().flatten().map(|word| word.trim().trim_matches('"')).filter(|word| !word.is_empty());
    fields.into_iter().flatten().chain(words)
}

/// If a line is the header of a table of edges, the columns of their two ends.
fn columns(line: Line) -> Option<[usize; 2]> {
    let column = |heading| fields(line, false).position(|field| field.eq_ignore_ascii_case(heading));
    HEADERS.iter().find_map(|&[from, to]| Some([column(from)?, column(to)?]))
}

/// Where the edges start below any title or header, and the columns of their ends if a header names them.
fn body(lines: &[Line]) -> (usize, Option<[usize; 2]>) {
    let top = || lines.iter().take(MAX_TITLE_LINES);
    if let Some(header) = top().zip(1..).find_map(|(&line, next)| Some((next, Some(columns(line)?)))) {
        return header;
    }
    // Words above a graph whose vertices are all numbered can only be a title.
    let start = top().position(|&line| names(line).0.any(|name| whole_number::<u64>(name).is_some())).unwrap_or(0);
    let is_numbered = |&line: &Line| names(line).0.all(|name| whole_number::<u64>(name).is_some());
    (if start > 0 && lines[start..].iter().all(is_numbered) { start } else { 0 }, None)
}

/// The names of the vertices, in order of appearance.
#[derive(Default)]
struct Vertices<'a> {
    names: Vec<(&'a str, u64)>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Vertices<'a> {
    fn position(&mut self, name: &'a str, line: Line) -> Result<usize, ReadError> {
        // A column with a gap in it comes out of some programs as decimals.
        let name = name.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(name);
        if let Some(&position) = self.positions.get(name) {
            return Ok(position);
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(line.error(format!("the name \"{name:.20}\" has letters missing")));
        } else if self.names.len() == MAX_VERTICES {
            return Err(line.error(format!("the graph has more than the limit of {MAX_VERTICES} vertices")));
        }
        self.positions.insert(name, self.names.len());
        self.names.push((name, line.number));
        Ok(self.names.len() - 1)
    }

    /// Names a vertex that is more likely a slip than meant.
    fn oddity(&self, edges: &[(usize, usize)], has_header: bool) -> Option<ReadError> {
        let mut spellings = FxHashMap::default();
        for &(name, line) in self.names.iter().filter(|(name, _)| name.len() > 1) {
            if let Some(twin) =
                spellings.insert(String::from_iter(name.trim_end_matches('.').nfkc()).to_lowercase(), name)
            {
                return Some(ReadError::new(line, format!("{twin:?} and {name:?} are read as two vertices")));
            }
        }
        let mut words = self.names.iter().filter(|(name, _)| name.parse::<u64>().is_err());
        if let Some(&(name, line)) = words.next().filter(|_| 2 * (1 + words.count()) < self.names.len()) {
            return Some(ReadError::new(line, format!("{name:?} is read as a vertex, among numbered ones")));
        }
        let (name, line) = self.names[0];
        let on_first_line = self.names.iter().take_while(|other| other.1 == line).count();
        let uses = edges.iter().filter(|&&(a, b)| a.min(b) < on_first_line).count();
        let is_apart = !has_header && uses < on_first_line && uses < edges.len() && whole_number::<u64>(name).is_none();
        is_apart.then(|| ReadError::new(line, "these vertices join no others; if this is a title, start it with #"))
    }
}

/// Reads lines of `a b`, or of `a: b c d` for several neighbours, and returns the names of the vertices.
fn read_list(record: &Record, edges: &mut Edges) -> Result<Vec<String>, ReadError> {
    let ((start, columns), mut vertices) = (body(&record.lines), Vertices::default());
    for &line in record.lines[start..].iter().filter(|line| line.words().next().is_some()) {
        if let Some(columns) = columns {
            let [from, to] = columns.map(|column| {
                let name = fields(line, false).nth(column).filter(|name| !name.is_empty());
                vertices.position(name.ok_or_else(|| line.error("this edge lacks an end"))?, line)
            });
            edges.add(&line, from?, to?);
            continue;
        }
        let (mut names, is_list) = names(line);
        let first = names.next().filter(|_| line.text.contains(char::is_alphanumeric));
        let vertex = vertices.position(first.ok_or_else(|| line.error(NOT_AN_EDGE))?, line)?;
        for (others, name) in names.enumerate() {
            if is_list && name.contains(':') {
                return Err(line.error("the line has two colons; put quotes round a name that has one"));
            } else if !is_list && others > 0 {
                return Err(line.error(NOT_AN_EDGE));
            } else if edges.pairs.len() == MAX_EDGES {
                return Err(line.error(format!("the graph has more than the limit of {MAX_EDGES} edges")));
            }
            edges.add(&line, vertex, vertices.position(name, line)?);
        }
    }
    if edges.pairs.is_empty() {
        return Err(record.first().error("expected a .col file, or a list of edges such as \"a b\"; found no edge"));
    }
    vertices.oddity(&edges.pairs, columns.is_some()).into_iter().for_each(|warning| record.warn(warning));

    // Numbered vertices go by their numbers, and named ones as they come.
    let mut order: Vec<&str> = vertices.names.iter().map(|&(name, _)| name).collect();
    if order.iter().all(|name| whole_number::<u64>(name).is_some()) {
        order.sort_by_cached_key(|name| whole_number::<u64>(name));
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(name, rank)| ranks[vertices.positions[name]] = rank);
        edges.pairs.iter_mut().for_each(|(a, b)| (*a, *b) = (ranks[*a], ranks[*b]));
    }
    Ok(order.into_iter().map(String::from).collect())
}
