//! `csp generate`

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use csp_kit::generate::{Difficulty, Generated, Generator, Rng};
use csp_kit::{Budget, Stopped};

use crate::answers::write_json;
use crate::args::{Format, RunArgs};
use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::{MAX_DRAWINGS, Printer, Report, tell, wants_colour};
use crate::pipeline::{self, Supply};
use crate::progress::Progress;

/// Make new puzzles with exactly one answer
#[derive(clap::Args)]
pub struct Generate {
    /// The number of cells along a side
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value = "1")]
    number: u64,
    /// The reasoning that each puzzle needs [default: whatever it turns out to need]
    #[arg(long, value_parser = difficulties())]
    difficulty: Option<Difficulty>,
    /// How to show the puzzles; `svg` is a sheet to print
    #[arg(long, default_value = "line")]
    format: Format,
    #[command(flatten)]
    run: RunArgs,
}

fn difficulties() -> impl TypedValueParser<Value = Difficulty> {
    let find = |name: String| Difficulty::ALL.into_iter().find(|grade| grade.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Difficulty::ALL.map(Difficulty::name)).try_map(find)
}

impl Verb for Generate {
    const NAME: &str = "generate";

    fn run(self, context: &Context) -> Result<Status, Error> {
        let (start, seed) = (Instant::now(), self.run.seed.unwrap_or_else(|| Rng::new().u32(..).into()));
        if self.format == Format::Svg && self.number > MAX_DRAWINGS as u64 {
            return Err(Error::Usage(format!("a sheet holds at most {MAX_DRAWINGS} puzzles")));
        }
        let blank = context.kind.blank.ok_or_else(|| cannot_generate(context))?;
        let options = self.size.iter().fold(context.options.clone(), |options, size| options.with("size", size));
        let budget = |puzzles: usize| {
            Budget::new(self.run.time_limit.map(|limit| limit.saturating_mul(puzzles as u32)), &context.cancel)
        };
        let generator = match Generator::new(blank(&options)?, seed, self.difficulty, &budget(1)) {
            Ok(generator) => generator,
            Err(stopped) => {
                tell(&stop(stopped)?);
                return Ok(Status::CutShort);
            }
        };

        let (colour, loose) = (self.format == Format::Grid && wants_colour(), AtomicU64::new(0));
        let rounds = Rounds { generator: &generator, next: 0, made: 0, wanted: self.number };
        let mut printer = Printer::new(Progress::new(Some(self.number).filter(|&number| number > 1)));
        pipeline::run(rounds, self.run.threads_or_cores(), &mut printer, &context.cancel, |worker| {
            while let Some(round) = worker.advance(None) {
                let (budget, report) = (budget(round.size), &mut worker.report);
                match generator.round(round.index, round.size, &budget) {
                    Ok(puzzles) => {
                        for (puzzle, number) in puzzles.iter().zip(round.made + 1..) {
                            self.write(puzzle, number, colour, report);
                            loose.fetch_add(u64::from(!puzzle.is_minimal), Ordering::Relaxed);
                        }
                    }
                    Err(stopped) => {
                        report.messages += &stop(stopped)?;
                        report.raise(Status::CutShort);
                    }
                }
                report.statistics += budget.statistics();
            }
            Ok(())
        })?;
        if let loose @ 1.. = loose.into_inner() {
            tell(&format!("note: {loose} of {} may have clues to spare\n", printer.puzzles));
        }
        if self.run.stats || (self.run.seed.is_none() && io::stderr().is_terminal()) {
            tell(&format!("seed: {seed}\n"));
        }
        self.run.print_statistics(printer.puzzles, &printer.statistics, start);
        Ok(printer.status)
    }
}

fn cannot_generate(context: &Context) -> Error {
    let able: Vec<&str> = context.kinds.iter().filter(|kind| kind.blank.is_some()).map(|kind| kind.name).collect();
    let others = if able.is_empty() { String::new() } else { format!("; these can: {}", able.join(", ")) };
    Error::Usage(format!("{} cannot be generated{others}", context.kind.name))
}

/// The message for work that was cut short. Anything else ends the run.
fn stop(stopped: Stopped) -> Result<String, Error> {
    match stopped {
        Stopped::CutShort(_) => Ok(format!("{stopped}; puzzles are missing\n")),
        Stopped::Model(error) => Err(error.into()),
        Stopped::Refused(cause) => Err(Error::Usage(cause)),
    }
}

impl Generate {
    fn write(&self, puzzle: &Generated, number: u64, colour: bool, report: &mut Report) {
        let drawing = || puzzle.puzzle.draw(&puzzle.instance().modelled().marks(&puzzle.givens, None));
        report.puzzles += 1;
        match self.format {
            Format::Line => report.text.extend((puzzle.line() + "\n").bytes()),
            Format::Grid => {
                let gap = if number == 1 { "" } else { "\n" };
                report.text.extend(format!("{gap}{}", drawing().to_terminal(colour)).bytes());
            }
            Format::Json => {
                write_json(&serde_json::json!({ "puzzle": puzzle.line(), "minimal": puzzle.is_minimal }), report)
            }
            Format::Svg => {
                let grade = self.difficulty.map(|grade| format!(" ({})", grade.name())).unwrap_or_default();
                report.drawings.push((drawing(), format!("{number}{grade}")));
            }
        }
    }
}

struct Round {
    index: u64,
    size: usize,
    /// The puzzles in earlier rounds.
    made: u64,
}

struct Rounds<'a> {
    generator: &'a Generator,
    next: u64,
    made: u64,
    wanted: u64,
}

impl Iterator for Rounds<'_> {
    type Item = Round;

    fn next(&mut self) -> Option<Round> {
        let size = (self.wanted - self.made).min(self.generator.round_size(self.next) as u64);
        let round = Round { index: self.next, size: size as usize, made: self.made };
        (self.next, self.made) = (self.next + 1, self.made + size);
        (size > 0).then_some(round)
    }
}

impl Supply for Rounds<'_> {
    fn is_empty(&self) -> bool {
        self.made == self.wanted
    }

    fn position(&self) -> u64 {
        self.made
    }
}
