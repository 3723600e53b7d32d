//! Makes one puzzle: clues for a random answer, and then as few of them as keep that answer the only one.

use std::sync::Arc;

use csp_core::prelude::*;

use super::answers::Answers;
use super::difficulty::settles;
use super::{Generate, Generated, Generator, Rng};
use crate::budget::{Oracle, Reply};
use crate::{Budget, Modelled, Stopped};

/// Sets of clues that are drawn in the hope of one that needs no givens, as a killer should not.
const CLUE_DRAWS: usize = 30;
/// Fewer are drawn if judging them has taken this many nodes. Nodes, unlike seconds, are the same on every machine.
const NODES_FOR_DRAWS: u64 = 10_000;
/// A clue stays unless a search shows that it can go: the first figure on the solver that serves all the tests, and
/// then the second on one of its own.
const NODES_PER_CLUE: (u64, u64) = (150, 10_000);
/// Once a puzzle cannot be proved minimal, the remaining clues get this many. That is the fate of a 25x25 Sudoku.
const NODES_IN_HASTE: u64 = 30;

/// Under a ceiling on difficulty, clues stay that keep the puzzle from being harder than that.
pub(super) fn make(
    generator: &Generator,
    answers: &mut Answers,
    random: &mut Rng,
    budget: &Budget,
) -> Result<Generated, Stopped> {
    let Draft { answer, puzzle, needs_givens } = draw(generator, answers, random, budget)?;
    let modelled = Modelled::new(puzzle.clone());
    let (model, switches) = switched(&modelled, &*puzzle);
    let given = |(&cell, &value): (&IntVar, &i64)| cell.eq(value);
    let givens: Vec<Atom> = modelled.cells.iter().zip(&answer).map(given).collect();

    let rivals = without(&model, &givens);
    let mut test = Test {
        cells: &modelled.cells,
        rivals: budget.oracle(rivals.solver().propagation(Propagation::Learn)),
        simple: generator.ceiling().map(|level| budget.oracle(model.solver().propagation(level))),
        is_minimal: true,
    };
    let atoms = [givens.as_slice(), &switches].concat();
    let mut order: Vec<usize> = (0..atoms.len()).collect();
    let (first, second) = order.split_at_mut(givens.len());
    random.shuffle(first);
    random.shuffle(second);

    let mut keep = vec![true; atoms.len()];
    // A switch that is left free costs a decision, but a given that has gone must be left free.
    let state = |keep: &[bool]| -> Vec<Atom> {
        let stated = |index: usize| {
            if keep[index] { Some(atoms[index]) } else { (index >= givens.len()).then(|| !atoms[index]) }
        };
        (0..atoms.len()).filter_map(stated).collect()
    };
    let mut untried = order.as_slice();
    if !needs_givens && test.is_simple(&switches)? != Some(false) {
        keep[..givens.len()].fill(false);
        untried = &order[givens.len()..];
    }
    // At first nearly every clue can go, so they are tried in runs, which grow for as long as no search is needed.
    let mut run = 1;
    while !untried.is_empty() {
        let (trying, rest) = untried.split_at(run.min(untried.len()));
        trying.iter().for_each(|&index| keep[index] = false);
        let can_go = match *trying {
            [only] => test.can_go(atoms[only], state(&keep))?,
            _ => test.is_plainly_enough(state(&keep))?,
        };
        trying.iter().for_each(|&index| keep[index] = !can_go);
        untried = if can_go || run == 1 { rest } else { untried };
        run = if can_go { 2 * run } else { run.div_ceil(4) };
    }

    let (kept_givens, kept_clues) = keep.split_at(givens.len());
    let givens =
        modelled.as_givens(&answer).iter().zip(kept_givens).map(|(&code, &kept)| code * u8::from(kept)).collect();
    let puzzle = if switches.is_empty() { puzzle } else { puzzle.keeping(kept_clues).unwrap_or(puzzle) };
    Ok(Generated { puzzle, givens, is_minimal: test.is_minimal })
}

/// A random answer, and the puzzle with all its clues for that answer.
struct Draft {
    answer: Vec<i64>,
    puzzle: Arc<dyn Generate>,
    /// Unless the clues alone are known to leave no other answer.
    needs_givens: bool,
}

fn draw(generator: &Generator, answers: &mut Answers, random: &mut Rng, budget: &Budget) -> Result<Draft, Stopped> {
    let (mut draws, nodes_before) = (0, budget.statistics().nodes);
    loop {
        let answer = answers.draw(random)?;
        let Some(puzzle) = generator.blank.with_clues(&answer, random) else {
            return Ok(Draft { answer, puzzle: generator.blank.clone(), needs_givens: true });
        };
        let modelled = Modelled::new(puzzle.clone());
        let givens = modelled.assumptions(&modelled.as_givens(&answer));
        let rivals = without(&modelled.model, &givens);
        let needs_givens = !matches!(budget.oracle(rivals.solver()).ask([], NODES_FOR_DRAWS)?, Reply::Impossible(_));
        draws += 1;
        if !needs_givens || draws == CLUE_DRAWS || budget.statistics().nodes - nodes_before > NODES_FOR_DRAWS {
            if let Reply::Impossible(_) = budget.oracle(modelled.model.solver()).ask(givens, NODES_FOR_DRAWS)? {
                return Err(Stopped::Refused("the kind made clues that are false of their answer".into()));
            }
            return Ok(Draft { answer, puzzle, needs_givens });
        }
    }
}

/// The puzzle's model with a switch for each clue, if the kind can leave clues out.
fn switched(modelled: &Modelled, puzzle: &dyn Generate) -> (Model, Vec<Atom>) {
    let is_clue = |clue| !modelled.model.is_rule(clue);
    let clues: Vec<_> = modelled.model.clues().filter(|&clue| is_clue(clue)).collect();
    if clues.is_empty() || puzzle.keeping(&vec![true; clues.len()]).is_none() {
        return (modelled.model.clone(), Vec::new());
    }
    let relaxed = modelled.model.relaxed_where(is_clue);
    (relaxed.model, clues.iter().map(|clue| relaxed.selectors[clue.index()]).collect())
}

/// The model less the one answer that `givens` spell out.
fn without(model: &Model, givens: &[Atom]) -> Model {
    let mut rivals = model.clone();
    rivals.post(any(givens.iter().map(|&given| !given)));
    rivals
}

struct Test<'a> {
    cells: &'a [IntVar],
    /// Looks for another answer.
    rivals: Oracle<'a>,
    /// The propagation that must be enough, under a ceiling.
    simple: Option<Oracle<'a>>,
    is_minimal: bool,
}

impl Test<'_> {
    /// Whether these clues keep the puzzle under the ceiling, if there is one.
    fn is_simple(&mut self, clues: &[Atom]) -> Result<Option<bool>, Stopped> {
        self.simple.as_mut().map(|oracle| settles(oracle, self.cells, clues.to_vec())).transpose()
    }

    /// Whether these clues are enough, with no search.
    fn is_plainly_enough(&mut self, clues: Vec<Atom>) -> Result<bool, Stopped> {
        self.is_simple(&clues)?.map_or_else(|| Ok(self.rivals.propagate(clues, |_| ())?.is_none()), Ok)
    }

    /// Whether the `others` are enough. Since they were along with `clue`, any other answer must break that one.
    fn can_go(&mut self, clue: Atom, mut others: Vec<Atom>) -> Result<bool, Stopped> {
        let is_simple = self.is_simple(&others)?;
        if is_simple == Some(true) || (is_simple == Some(false) && !self.is_minimal) {
            return Ok(is_simple == Some(true));
        }
        others.push(!clue);
        let reply = match self.is_minimal {
            true => self.rivals.insist(&others, NODES_PER_CLUE.0, NODES_PER_CLUE.1)?,
            false => self.rivals.ask(others, NODES_IN_HASTE)?,
        };
        let can_go = is_simple.is_none() && matches!(reply, Reply::Impossible(_));
        self.is_minimal &= can_go || matches!(reply, Reply::Possible(_));
        Ok(can_go)
    }
}
