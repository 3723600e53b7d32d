//! Seeded puzzles of any size: clues are read off a planted answer, and added until it is the only one.

mod graphs;
mod latin;
mod plain;
mod shading;

use std::collections::HashMap;

use csp_kit::prelude::*;
use fastrand::Rng;

use self::latin::{Clues, Latin};

/// A puzzle that still has a second answer after this many rounds of clues keeps it. The table shows the verdict.
const MAX_PINS: usize = 200;
/// A list repeats this many puzzles.
const DISTINCT_PUZZLES: usize = 10;

/// A puzzle with the answer that it was made from.
trait Plant {
    fn text(&self) -> String;

    /// The same puzzle as a MiniZinc model.
    fn minizinc(&self) -> String;

    /// Changes the puzzle so as to rule out `rival`, and returns true, unless that is the planted answer.
    fn pin(&mut self, _rival: &[i64], _random: &mut Rng) -> bool {
        false
    }

    /// Makes one typing mistake.
    fn damage(&mut self, _random: &mut Rng) {}

    /// The value of `--colours`.
    fn colours(&self, _flaw: Flaw) -> Option<usize> {
        None
    }
}

/// How a puzzle falls short of having one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flaw {
    None,
    /// One clue is wrong.
    Damaged,
    /// It lacks the last few clues.
    Loose,
    /// It has few clues, and a great many answers.
    Sparse,
}

pub struct Subject {
    pub kind: &'static str,
    /// The usual size, and that with about ten times the cells.
    pub sides: [usize; 2],
    pub generated_sides: [usize; 2],
    pub has_one_answer: bool,
    /// From the size, and whether the clues are to be sparse.
    plant: fn(usize, bool, &mut Rng) -> Box<dyn Plant>,
}

impl Subject {
    const fn new(kind: &'static str, sides: [usize; 2], plant: fn(usize, bool, &mut Rng) -> Box<dyn Plant>) -> Self {
        Self { kind, sides, generated_sides: sides, has_one_answer: true, plant }
    }

    /// Proving that no clue can go is exponential, so new puzzles have a smaller large size.
    const fn generated(self, generated_sides: [usize; 2]) -> Self {
        Self { generated_sides, ..self }
    }
}

pub const SUBJECTS: &[Subject] = &[
    Subject { has_one_answer: false, ..Subject::new("queens", [12, 120], plain::queens) },
    Subject::new("sudoku", [9, 25], |side, sparse, random| Latin::plant(Clues::Boxes, side, sparse, random))
        .generated([9, 16]),
    Subject::new("killer", [9, 25], |side, sparse, random| Latin::plant(Clues::Killer, side, sparse, random))
        .generated([9, 12]),
    Subject::new("kenken", [6, 19], |side, sparse, random| Latin::plant(Clues::KenKen, side, sparse, random))
        .generated([6, 12]),
    Subject::new("futoshiki", [6, 19], |side, sparse, random| Latin::plant(Clues::Signs, side, sparse, random))
        .generated([6, 9]),
    Subject::new("skyscrapers", [6, 19], |side, sparse, random| Latin::plant(Clues::Views, side, sparse, random))
        .generated([5, 7]),
    Subject::new("nonogram", [15, 48], shading::Nonogram::plant),
    Subject::new("starbattle", [8, 25], shading::StarBattle::plant),
    Subject::new("slitherlink", [10, 32], graphs::Slitherlink::plant),
    Subject::new("hashi", [15, 48], graphs::Hashi::plant),
    Subject { has_one_answer: false, ..Subject::new("colouring", [100, 1000], graphs::Colouring::plant) },
    Subject::new("flatzinc", [200, 2000], plain::Chain::plant),
];

/// What a run reads.
#[derive(Default)]
pub struct Input {
    pub name: String,
    pub files: Vec<String>,
    pub colours: Option<usize>,
    /// The first puzzle.
    pub minizinc: String,
}

impl Input {
    pub fn options(&self) -> Options {
        self.colours.iter().fold(Options::default(), |options, colours| options.with("colours", colours))
    }
}

/// Makes each puzzle of a kind once.
pub struct Nursery {
    subject: &'static Subject,
    kind: Kind,
    plants: HashMap<(usize, Flaw, u64), Box<dyn Plant>>,
}

impl Nursery {
    pub fn new(subject: &'static Subject, kind: Kind) -> Self {
        Self { subject, kind, plants: HashMap::new() }
    }

    pub fn input(&mut self, side: usize, flaw: Flaw, puzzles: usize) -> Input {
        let name = format!("{}-{side}-{flaw:?}-{puzzles}", self.kind.name).to_lowercase();
        let seeds = (0..DISTINCT_PUZZLES as u64).cycle().take(puzzles);
        let mut files: Vec<String> = seeds.map(|seed| self.plant(side, flaw, seed).text()).collect();
        if !["nonogram", "colouring", "flatzinc"].contains(&self.kind.name) {
            files = vec![files.join("\n\n")];
        }
        let first = self.plant(side, flaw, 0);
        Input { name, files, colours: first.colours(flaw), minizinc: first.minizinc() }
    }

    fn plant(&mut self, side: usize, flaw: Flaw, seed: u64) -> &dyn Plant {
        let plant = self.plants.entry((side, flaw, seed)).or_insert_with(|| {
            let random = &mut Rng::with_seed(seed);
            let mut plant = (self.subject.plant)(side, flaw == Flaw::Sparse, random);
            if self.subject.has_one_answer && matches!(flaw, Flaw::None | Flaw::Damaged) {
                (0..MAX_PINS).take_while(|_| pin_once(&mut *plant, self.kind, random)).count();
            }
            if flaw == Flaw::Damaged {
                plant.damage(random);
            }
            plant
        });
        &**plant
    }
}

/// Whether there was another answer to rule out.
fn pin_once(plant: &mut dyn Plant, kind: Kind, random: &mut Rng) -> bool {
    let instance = &kind.read_all(&plant.text(), &Options::default()).expect("a readable puzzle")[0];
    let modelled = instance.modelled();
    match modelled.solver(&instance.givens).verdict().expect("a sound model") {
        Verdict::Multiple(one, other) => [one, other].iter().any(|rival| plant.pin(&modelled.answer(rival), random)),
        Verdict::Unique(_) => false,
        _ => panic!("the planted answer does not fit:\n{}", plant.text()),
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A grid as it is typed, with `.` for a blank.
fn typed(grid: &Grid<Option<impl ToString + Clone>>) -> String {
    let entry = |entry: Option<_>| entry.as_ref().map_or(".".into(), ToString::to_string);
    joined(grid.rows().map(|row| joined(row.into_iter().map(entry), " ")), "\n")
}

/// A MiniZinc model over the array `x`, which counts from 0.
fn minizinc(cells: usize, domain: &str, constraints: impl IntoIterator<Item = String>, goal: &str) -> String {
    let constraints = joined(constraints.into_iter().map(|constraint| format!("constraint {constraint};\n")), "");
    format!("include \"globals.mzn\";\narray[0..{}] of var {domain}: x;\n{constraints}solve {goal};\n", cells - 1)
}

/// Some cells of `x`, in a grid that is `side` wide, as a MiniZinc array.
fn array(cells: impl IntoIterator<Item = (usize, usize)>, side: usize) -> String {
    format!("[{}]", joined(cells.into_iter().map(|(row, column)| format!("x[{}]", row * side + column)), ","))
}
