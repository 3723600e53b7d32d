//! The nine kinds beyond queens and Sudoku: their models against brute force, their readers and their pictures.

mod graphs;
mod latin;
mod reading;
mod shading;

use std::collections::BTreeSet;

use csp_kit::generate::Rng;
use csp_kit::prelude::*;

type Answers = BTreeSet<Vec<i64>>;

fn answers(instance: &Instance) -> Answers {
    let modelled = instance.modelled();
    modelled.solver(&instance.givens).solutions().unwrap().map(|solution| modelled.answer(&solution)).collect()
}

/// The answers that explanations see with all rules on, and of the clues only those in `keep`.
fn relaxed_answers(instance: &Instance, keep: &[bool]) -> Answers {
    let modelled = instance.modelled();
    let (relaxed, mut keep) = (modelled.model.relaxed(), keep.iter());
    let switches = modelled.model.clues().map(|clue| {
        let selector = relaxed.selectors[clue.index()];
        if modelled.model.is_rule(clue) || *keep.next().unwrap() { selector } else { !selector }
    });
    let mut solver = relaxed.model.solver();
    solver.assume(switches).solutions().unwrap().map(|solution| modelled.answer(&solution)).collect()
}

/// Every list of `length` values below `base`.
fn assignments(length: usize, base: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..base.pow(length as u32))
        .map(move |code| (0..length as u32).map(|place| code / base.pow(place) % base).collect())
}

/// Checks random puzzles against the candidates that meet all their clues, and again with some clues switched off.
///
/// `make` gives a puzzle, the candidates that obey its rules, and which of its clues a candidate meets.
fn check_against_brute_force<F: Fn(&[i64]) -> Vec<bool>>(
    cases: u64,
    make: impl Fn(&mut Rng) -> (Instance, Vec<Vec<i64>>, F),
) {
    let mut has_answers = BTreeSet::new();
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let (instance, candidates, meets) = make(random);
        let meeting = |keep: &[bool]| -> Answers {
            let is_answer = |candidate: &&Vec<i64>| meets(candidate).iter().zip(keep).all(|(&met, &kept)| met || !kept);
            candidates.iter().filter(is_answer).cloned().collect()
        };
        let model = instance.modelled().model;
        let mut keep = vec![true; model.clues().filter(|&clue| !model.is_rule(clue)).count()];
        assert_eq!(answers(&instance), meeting(&keep), "seed {seed}");
        has_answers.insert(!meeting(&keep).is_empty());
        keep.fill_with(|| random.u8(..4) > 0);
        assert_eq!(relaxed_answers(&instance, &keep), meeting(&keep), "seed {seed}, keeping {keep:?}");
    }
    assert_eq!(has_answers.len(), 2, "the cases should include puzzles with answers and without");
}

/// `value`, or now and then one more, as a typing mistake would have it.
fn slipped(value: i64, random: &mut Rng) -> i64 {
    value + i64::from(random.u8(..16) == 0)
}

/// Whether `links` hold all of `nodes` together.
fn is_one_piece<T: Copy + Ord>(nodes: &BTreeSet<T>, links: &[(T, T)]) -> bool {
    let mut reached: BTreeSet<T> = nodes.first().copied().into_iter().collect();
    while let Some(&(a, b)) = links.iter().find(|(a, b)| reached.contains(a) != reached.contains(b)) {
        reached.extend([a, b]);
    }
    reached == *nodes
}
