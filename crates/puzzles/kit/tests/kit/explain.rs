use std::collections::BTreeSet;

use csp_kit::Budget;
use csp_kit::explain::{Contradiction, Deduction, Explanation, Fact, Premise, explain};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use crate::{CELLS, Sums, grids};

fn is_true(fact: Fact, grid: &[i64]) -> bool {
    (grid[fact.cell] == fact.value) == fact.holds
}

fn meeting(sums: &Sums, premises: &[Premise]) -> Vec<Vec<i64>> {
    grids(|grid| {
        premises.iter().all(|&premise| match premise {
            Premise::Named(clue) => sums.holds(clue.index(), grid),
            Premise::Fact(fact) => is_true(fact, grid),
        })
    })
}

fn less(premises: &[Premise], dropped: Premise) -> Vec<Premise> {
    premises.iter().copied().filter(|&premise| premise != dropped).collect()
}

fn check_contradiction(sums: &Sums, modelled: &Modelled, all: &[Premise], why: &Contradiction) {
    let (rules, clues): (Vec<Premise>, Vec<Premise>) = all.iter().partition(|premise| premise.is_rule(modelled));
    assert!(meeting(sums, &[why.clash.as_slice(), &why.rules].concat()).is_empty());
    let clash = [why.clash.as_slice(), &rules].concat();
    assert!(why.clash.iter().all(|&clue| clues.contains(&clue) && !meeting(sums, &less(&clash, clue)).is_empty()));

    let repairs: BTreeSet<Premise> =
        clues.into_iter().filter(|&clue| !meeting(sums, &less(all, clue)).is_empty()).collect();
    assert_eq!(repairs, why.repairs.iter().map(|repair| repair.premise).collect());
    for repair in &why.repairs {
        let answers = meeting(sums, &less(all, repair.premise));
        assert!(answers.contains(&repair.answer) && repair.is_unique == (answers.len() == 1));
    }
}

fn check_deductions(sums: &Sums, mut known: Vec<Premise>, deductions: &[Deduction]) {
    for Deduction { fact, premises, .. } in deductions {
        assert!(premises.iter().all(|premise| known.contains(premise)));
        assert!(meeting(sums, premises).iter().all(|grid| is_true(*fact, grid)), "{fact:?} from {premises:?}");
        known.push(Premise::Fact(*fact));
    }
    assert_eq!(known.iter().filter(|premise| matches!(premise, Premise::Fact(fact) if fact.holds)).count(), CELLS);
}

#[test]
fn explanations_agree_with_brute_force() {
    let mut met = [0; 3];
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let mut clue = |_| (random.usize(..3), random.usize(2..CELLS), random.i64(3..=7));
        let sums = Sums((0..2 + seed % 4).map(&mut clue).collect());
        let givens: Vec<u8> = (0..CELLS).map(|_| if random.u8(..8) == 0 { random.u8(1..=4) } else { 0 }).collect();
        let (modelled, answers) = (Instance::new(sums.clone()).modelled(), sums.answers(&givens));
        let facts =
            modelled.given_values(&givens).map(|(cell, value)| Premise::Fact(Fact { cell, value, holds: true }));
        let all: Vec<Premise> = modelled.model.clues().map(Premise::Named).chain(facts).collect();

        met[answers.len().min(2)] += 1;
        match (explain(&modelled, &givens, usize::MAX, &Budget::default()).unwrap(), answers.len()) {
            (Explanation::None(why), 0) => check_contradiction(&sums, &modelled, &all, &why),
            (Explanation::Unique(deductions), 1) => check_deductions(&sums, all, &deductions),
            (Explanation::Multiple(ambiguity), 2..) => {
                let values =
                    |cell: usize| Vec::from_iter(answers.iter().map(|grid| grid[cell]).collect::<BTreeSet<_>>());
                assert_eq!(ambiguity.candidates, (0..CELLS).map(values).collect::<Vec<_>>());
            }
            (wrong, count) => panic!("seed {seed}: {count} answers, but {wrong:?}"),
        }
    }
    assert!(met.iter().all(|&count| count >= 20), "{met:?}");
}

#[test]
fn an_optimum_is_explained_by_the_clues_that_bound_it() {
    struct Cheapest;
    impl Puzzle for Cheapest {
        fn model(&self, model: &mut Model) -> Vec<IntVar> {
            let [a, b] = [(); 2].map(|()| model.int_var(0..=9));
            for (name, atom) in [("a is 2 or more", a.ge(2)), ("a is not 7", a.ne(7)), ("b is 3 or more", b.ge(3))] {
                model.clue(name, atom);
            }
            model.minimise(a + b);
            vec![a, b]
        }
    }
    let modelled = Instance::new(Cheapest).modelled();
    let Ok(Explanation::Optimal { objective: 5, bound }) = explain(&modelled, &[], 0, &Budget::default()) else {
        panic!()
    };
    assert_eq!(
        Vec::from_iter(bound.clash.iter().map(|clue| clue.words(&modelled))),
        ["a is 2 or more", "b is 3 or more"]
    );
}
