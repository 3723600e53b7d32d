//! Every verb on every kind, through the library, the command line and MiniZinc, at a usual size and at ten times it.
//!
//! `cargo bench --bench corners -- WORD...` runs the rows whose names hold all the words. The inputs stay in
//! `target/tmp/corners`, for a profiler.

mod library;
mod plants;
mod programs;
mod table;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use csp_kit::Kind;

use self::plants::{Flaw, Input, SUBJECTS, Subject};
use self::programs::Programs;
use self::table::{Row, Table};

/// What a puzzle may take before it is cut short.
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// What each strategy of a comparison, and a trace, may take.
const NODE_LIMIT: u64 = 200;
/// A run is repeated until it has taken this long, and the best time counts.
const STEADY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Solve,
    Count,
    /// Lists `number` solutions.
    List,
    Explain,
    Generate,
    Compare,
    Trace,
    MiniZinc,
}

/// What there is ten times as much of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Cells,
    /// Puzzles or solutions, from this many.
    Number(usize),
}

const JOBS: [(&str, Verb, Flaw, Axis); 14] = [
    ("solve board", Verb::Solve, Flaw::None, Axis::Cells),
    ("solve damaged", Verb::Solve, Flaw::Damaged, Axis::Cells),
    ("solve list", Verb::Solve, Flaw::None, Axis::Number(10)),
    ("count board", Verb::Count, Flaw::None, Axis::Cells),
    ("count list", Verb::Count, Flaw::None, Axis::Number(10)),
    ("solve --all", Verb::List, Flaw::Sparse, Axis::Number(100)),
    ("explain board", Verb::Explain, Flaw::None, Axis::Cells),
    ("explain damaged", Verb::Explain, Flaw::Damaged, Axis::Cells),
    ("explain loose", Verb::Explain, Flaw::Loose, Axis::Cells),
    ("generate board", Verb::Generate, Flaw::None, Axis::Cells),
    ("generate list", Verb::Generate, Flaw::None, Axis::Number(2)),
    ("compare list", Verb::Compare, Flaw::None, Axis::Number(1)),
    ("trace board", Verb::Trace, Flaw::Loose, Axis::Cells),
    ("minizinc board", Verb::MiniZinc, Flaw::None, Axis::Cells),
];

/// One verb on one input.
struct Case {
    kind: Kind,
    verb: Verb,
    side: usize,
    number: usize,
    input: Input,
}

/// The CPU time of a run, unless it was cut short.
type Time = Option<Duration>;

/// The best time of `run`.
fn best_time(mut run: impl FnMut() -> Time) -> Time {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < STEADY {
        best = best.min(run()?);
    }
    Some(best)
}

fn applies(subject: &Subject, kind: Kind, (verb, flaw): (Verb, Flaw), programs: &Programs) -> bool {
    match verb {
        _ if kind.name == "queens" && (flaw == Flaw::Damaged || (verb, flaw) == (Verb::Explain, Flaw::None)) => false,
        Verb::Count => subject.has_one_answer,
        Verb::Generate => kind.blank.is_some(),
        Verb::MiniZinc => programs.has_minizinc() && kind.name != "flatzinc",
        _ => true,
    }
}

fn measure(name: String, cases: [Case; 2], programs: &Programs) -> Row {
    let [usual, large] = &cases;
    let sizes = if usual.number == large.number { [usual.side, large.side] } else { [usual.number, large.number] };
    let mut row = Row { name, sizes, ..Row::default() };
    if usual.verb == Verb::MiniZinc {
        let [(_, usual), (flattening, large)] = cases.each_ref().map(|case| programs.minizinc(case));
        (row.times, row.result) = ([usual, large], format!("after {:.0} ms of flattening", flattening * 1e3));
        return row;
    }
    row.times = cases.each_ref().map(|case| {
        best_time(|| {
            row.result.clear();
            let start = ProcessTime::now();
            row.result = library::run(case)?;
            Some(start.elapsed())
        })
    });
    if row.times[1].is_some() {
        row.formats = programs::formats(large.verb).iter().map(|format| programs.csp(large, format)).collect();
    }
    row
}

fn main() -> ExitCode {
    if let Some(status) = programs::act_as_csp() {
        return status;
    }
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let (programs, mut table) = (Programs::new(), Table::start());
    for subject in SUBJECTS {
        let kind = *csp_cli::KINDS.iter().find(|kind| kind.name == subject.kind).expect("a built-in kind");
        let mut nursery = plants::Nursery::new(subject, kind);
        for (job, verb, flaw, axis) in JOBS {
            let name = format!("{} {job}", kind.name);
            if !words.iter().all(|word| name.contains(word)) || !applies(subject, kind, (verb, flaw), &programs) {
                continue;
            }
            let cases = [0, 1].map(|scale| {
                let (side, number) = match (axis, verb) {
                    (Axis::Cells, Verb::Generate) => (subject.generated_sides[scale], 1),
                    (Axis::Cells, _) => (subject.sides[scale], 1),
                    (Axis::Number(number), _) => (subject.sides[0], number * [1, 10][scale]),
                };
                let input = match verb {
                    Verb::Generate => Input::default(),
                    Verb::List => nursery.input(side, flaw, 1),
                    _ => nursery.input(side, flaw, number),
                };
                Case { kind, verb, side, number, input }
            });
            table.add(measure(name, cases, &programs));
        }
    }
    table.finish();
    ExitCode::SUCCESS
}
