//! New puzzles with exactly one answer.

mod answers;
mod difficulty;
mod in_batches;
mod one_by_one;

use std::sync::Arc;

use csp_core::Propagation;
pub use fastrand::Rng;

use self::answers::Answers;
pub use self::difficulty::Difficulty;
use self::difficulty::Grader;
use crate::{Budget, Instance, Modelled, Puzzle, Stopped};

/// Grids up to this size whose only clues are givens are thinned out in batches.
const MAX_BATCHED_CELLS: usize = 12 * 12;
/// The puzzles of the first round and of the largest, in batches. A small first round makes one puzzle quick.
const BATCHED_ROUNDS: (usize, usize) = (16, 2048);
/// Minimal puzzles that are graded, in batches and one by one, before a simple puzzle may keep spare clues.
/// About one minimal 9x9 Sudoku in a hundred is easy.
const MINIMAL_TRIES: (usize, usize) = (2048, 3);
/// Further puzzles that are graded before giving up on a difficulty, which small grids may lack altogether.
const FURTHER_TRIES: usize = 300;

/// What a kind adds so that its puzzles can be generated; see [`Kind::generated_from`](crate::Kind::generated_from).
///
/// The generator draws a random answer to the blank puzzle, asks for clues that are true of it, gives every cell
/// away, and then removes givens and clues for as long as the answer stays unique. Givens go first.
pub trait Generate: Puzzle {
    /// The puzzle on one line, in a form that its kind reads.
    fn write(&self, givens: &[u8]) -> String;

    /// This blank puzzle with clues that are true of `answer`. `None` if givens are its only clues.
    fn with_clues(&self, _answer: &[i64], _random: &mut Rng) -> Option<Arc<dyn Generate>> {
        None
    }

    /// This puzzle with only some of its clues: `keep` has an entry for each call of `Model::clue`, in order.
    /// `None` if its clues cannot be left out, as cages cannot.
    fn keeping(&self, _keep: &[bool]) -> Option<Arc<dyn Generate>> {
        None
    }
}

/// A new puzzle with exactly one answer.
#[derive(Clone)]
pub struct Generated {
    /// Its rules and clues.
    pub puzzle: Arc<dyn Generate>,
    /// Its givens.
    pub givens: Vec<u8>,
    /// Whether it is known that no given, and no clue that the kind can leave out, is to spare.
    pub is_minimal: bool,
}

impl Generated {
    /// The puzzle on one line, in a form that its kind reads.
    pub fn line(&self) -> String {
        self.puzzle.write(&self.givens)
    }

    /// The puzzle, ready to solve or draw.
    pub fn instance(&self) -> Instance {
        Instance { puzzle: self.puzzle.clone(), givens: self.givens.clone() }
    }
}

/// An endless sequence of puzzles that depends on the seed alone. It comes in rounds, which threads can share.
pub struct Generator {
    blank: Arc<dyn Generate>,
    modelled: Modelled,
    seed: u64,
    difficulty: Option<Difficulty>,
    is_batched: bool,
}

impl Generator {
    /// Puzzles that start from `blank`, of one difficulty or of whichever they turn out to be.
    pub fn new(
        blank: Arc<dyn Generate>,
        seed: u64,
        difficulty: Option<Difficulty>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let modelled = Modelled::new(blank.clone());
        if !modelled.has_byte_cells() {
            return Err(Stopped::Refused("a cell has more values than a given can hold".into()));
        }
        let mut random = Rng::with_seed(seed);
        let is_batched = (1..=MAX_BATCHED_CELLS).contains(&modelled.cells.len())
            && blank.with_clues(&Answers::new(&modelled, budget).draw(&mut random)?, &mut random).is_none();
        Ok(Self { blank, modelled, seed, difficulty, is_batched })
    }

    /// The first `number` puzzles.
    pub fn take(&self, number: usize, budget: &Budget) -> Result<Vec<Generated>, Stopped> {
        let (mut puzzles, mut round) = (Vec::new(), 0);
        while puzzles.len() < number {
            puzzles.extend(self.round(round, number - puzzles.len(), budget)?);
            round += 1;
        }
        Ok(puzzles)
    }

    /// The propagation that must be enough to solve each puzzle, if any.
    fn ceiling(&self) -> Option<Propagation> {
        self.difficulty.and_then(Difficulty::level)
    }

    /// How many puzzles a round has.
    pub fn round_size(&self, round: u64) -> usize {
        let (first, largest) = BATCHED_ROUNDS;
        match (self.is_batched, self.difficulty) {
            (false, _) => 1,
            (true, None) => largest.min(first << (2 * round.min(8))),
            (true, Some(_)) => (largest / 8).min(first << round.min(8)),
        }
    }

    /// The puzzles of a round, up to the first `wanted`.
    pub fn round(&self, round: u64, wanted: usize, budget: &Budget) -> Result<Vec<Generated>, Stopped> {
        let size = self.round_size(round);
        let mut random = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(!round).u64(..));
        let (mut answers, mut grader) = (Answers::new(&self.modelled, budget), Grader::new(&self.modelled, budget));
        let minimal_tries = if self.is_batched { MINIMAL_TRIES.0 } else { MINIMAL_TRIES.1 };
        let (mut puzzles, mut misses) = (Vec::new(), 0);
        while puzzles.len() < wanted.min(size) {
            if misses >= minimal_tries + FURTHER_TRIES {
                let difficulty = self.difficulty.map_or("", Difficulty::name);
                return Err(Stopped::Refused(format!("none of {misses} puzzles of this size was {difficulty}")));
            }
            let may_spare = misses >= minimal_tries;
            let drafts = if self.is_batched && !may_spare {
                let count = if self.difficulty.is_some() { BATCHED_ROUNDS.1 / 8 } else { size };
                in_batches::make(self, &mut answers, count, &mut random, budget)?
            } else {
                vec![one_by_one::make(self, &mut answers, &mut random, budget)?]
            };
            for draft in drafts {
                let grade = match self.difficulty {
                    None => None,
                    Some(_) if Arc::ptr_eq(&draft.puzzle, &self.blank) => Some(grader.grade(&draft.givens)?),
                    Some(_) => Some(Difficulty::of(&draft.instance().modelled(), &draft.givens, budget)?),
                };
                let suits = grade == self.difficulty && (draft.is_minimal || may_spare || self.ceiling().is_none());
                misses = if suits { 0 } else { misses + 1 };
                puzzles.extend(suits.then_some(draft));
            }
        }
        puzzles.truncate(wanted.min(size));
        Ok(puzzles)
    }
}
