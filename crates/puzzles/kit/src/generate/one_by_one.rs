//! Makes one puzzle: clues for a random answer, and then as few of them as keep that answer the only one.

use std::sync::Arc;

use csp_core::prelude::*;

use super::answers::Answers;
use super::difficulty::settles;
use super::{Difficulty, Generate, Generated, Generator, Rng};
use crate::budget::{Oracle, Reply};
use crate::{Budget, Modelled, Stopped};

/// Sets of clues that are drawn in the hope of one that needs no givens, as a killer should not.
const CLUE_DRAWS: usize = 30;
/// A clue stays if this many nodes do not show that it can go. Nodes, unlike seconds, are the same on every machine.
const NODES_PER_CLUE: u64 = 100_000;
/// Once a puzzle cannot be proved minimal, the remaining clues get this many. That is the fate of a 25x25 Sudoku.
const NODES_IN_HASTE: u64 = 300;

/// With a `ceiling`, clues stay that keep the puzzle from being harder than that.
pub(super) fn make(
    generator: &Generator,
    answers: &mut Answers,
    ceiling: Option<Difficulty>,
    random: &mut Rng,
    budget: &Budget,
) -> Result<Generated, Stopped> {
    let (answer, puzzle) = draw(generator, answers, random, budget)?;
    let modelled = Modelled::new(puzzle.clone());
    let (model, switches) = switched(&modelled, &*puzzle);
    let given = |(&cell, &value): (&IntVar, &i64)| cell.eq(value);
    let givens: Vec<Atom> = modelled.cells.iter().zip(&answer).map(given).collect();

    let level = ceiling.and_then(Difficulty::level);
    let rivals = without(&model, &givens);
    let mut test = Test {
        cells: &modelled.cells,
        rivals: budget.oracle(rivals.solver().propagation(Propagation::Learn)),
        simple: level.map(|level| budget.oracle(model.solver().propagation(level))),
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
    if !Arc::ptr_eq(&puzzle, &generator.blank) && test.suffice(switches.clone(), None)? {
        keep[..givens.len()].fill(false);
        untried = &order[givens.len()..];
    }
    test.is_minimal = true;
    for &index in untried {
        keep[index] = false;
        keep[index] = !test.suffice(state(&keep), Some(atoms[index]))?;
    }

    let (kept_givens, kept_clues) = keep.split_at(givens.len());
    let givens =
        modelled.as_givens(&answer).iter().zip(kept_givens).map(|(&code, &kept)| code * u8::from(kept)).collect();
    let puzzle = if switches.is_empty() { puzzle } else { puzzle.keeping(kept_clues).unwrap_or(puzzle) };
    Ok(Generated { puzzle, givens, is_minimal: test.is_minimal })
}

/// A random answer, and the puzzle with all its clues for that answer.
fn draw(
    generator: &Generator,
    answers: &mut Answers,
    random: &mut Rng,
    budget: &Budget,
) -> Result<(Vec<i64>, Arc<dyn Generate>), Stopped> {
    let mut draws = 0;
    loop {
        let answer = answers.draw(random)?;
        let Some(puzzle) = generator.blank.with_clues(&answer, random) else {
            return Ok((answer, generator.blank.clone()));
        };
        let modelled = Modelled::new(puzzle.clone());
        let givens = modelled.assumptions(&modelled.as_givens(&answer));
        draws += 1;
        let rivals = without(&modelled.model, &givens);
        let reply = budget.oracle(rivals.solver()).ask([], NODES_PER_CLUE / 10)?;
        if draws == CLUE_DRAWS || !matches!(reply, Reply::Possible(_)) {
            return match budget.oracle(modelled.model.solver()).ask(givens, NODES_PER_CLUE)? {
                Reply::Impossible(_) => {
                    Err(Stopped::Refused("the kind made clues that are false of their answer".into()))
                }
                _ => Ok((answer, puzzle)),
            };
        }
    }
}

/// The puzzle's model with a switch for each clue, if the kind can leave clues out.
fn switched(modelled: &Modelled, puzzle: &dyn Generate) -> (Model, Vec<Atom>) {
    let (rules, clues): (Vec<_>, Vec<_>) = modelled.model.clues().partition(|&clue| modelled.model.is_rule(clue));
    if clues.is_empty() || puzzle.keeping(&vec![true; clues.len()]).is_none() {
        return (modelled.model.clone(), Vec::new());
    }
    let mut relaxed = modelled.model.relaxed();
    rules.iter().for_each(|rule| relaxed.model.post(relaxed.selectors[rule.index()]));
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
    /// Whether these clues are enough. If they were with `removed` too, any other answer must break that one.
    fn suffice(&mut self, clues: Vec<Atom>, removed: Option<Atom>) -> Result<bool, Stopped> {
        let is_simple = self.simple.as_mut().map(|oracle| settles(oracle, self.cells, clues.clone())).transpose()?;
        if is_simple == Some(true) || (is_simple == Some(false) && !self.is_minimal) {
            return Ok(is_simple == Some(true));
        }
        let nodes = if self.is_minimal { NODES_PER_CLUE } else { NODES_IN_HASTE };
        let reply = self.rivals.ask(clues.into_iter().chain(removed.map(|atom| !atom)), nodes)?;
        let is_enough = is_simple.is_none() && matches!(reply, Reply::Impossible(_));
        self.is_minimal &= is_enough || matches!(reply, Reply::Possible(_));
        Ok(is_enough)
    }
}
