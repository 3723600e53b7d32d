use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use csp_core::CancelToken;
use csp_kit::explain::{Contradiction, Deduction, Explanation, Fact, Premise, Reasoning, explain};
use csp_kit::generate::Rng;
use csp_kit::prelude::*;
use csp_kit::{Budget, Stopped};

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
    assert!(why.is_minimal && why.undecided.is_empty());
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

/// Nine pigeons in eight holes, unless the door is open. No short argument shows that they do not fit.
struct Pigeons {
    is_door_shut: bool,
}

impl Puzzle for Pigeons {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let (door, perches) = (model.int_var(0..=1), model.bool_grid(9, 8));
        let places = perches.rows().map(|holes| any(holes) | door.eq(1));
        model.rule("the pigeons", all(places) & all(perches.columns().map(at_most_one)));
        if self.is_door_shut {
            model.clue("the door is shut", door.eq(0));
        }
        vec![door]
    }
}

#[test]
fn what_takes_a_long_search_is_settled_too() {
    // With the door given as open, the puzzle fails at once; without that, only slowly.
    let modelled = Instance::new(Pigeons { is_door_shut: true }).modelled();
    let Ok(Explanation::None(why)) = explain(&modelled, &[2], 0, &Budget::default()) else { panic!() };
    assert!(why.is_minimal && why.undecided.is_empty());
    assert_eq!(words(why.clash, &modelled), ["the door is shut"]);
    assert_eq!(words(why.repairs.iter().map(|repair| repair.premise), &modelled), ["the door is shut"]);
}

fn words(premises: impl IntoIterator<Item = Premise>, modelled: &Modelled) -> Vec<String> {
    premises.into_iter().map(|premise| premise.words(modelled)).collect()
}

/// Each clue says that one more pigeon has a hole. That they do not all fit is implied, so it shows at once.
struct Flock {
    pigeons: usize,
    holes: usize,
    /// It is cancelled once the search has looked so many times at the perches.
    cancel_after: (CancelToken, u64),
}

impl Puzzle for Flock {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let perches = model.grid(self.pigeons, self.holes, 0..=1);
        let are_taken = |cells: Vec<IntVar>| Vec::from_iter(cells.iter().map(|&cell| cell.eq(1)));
        model.rule("the holes", all(perches.columns().map(are_taken).map(at_most_one)));
        let seated = perches.rows().map(are_taken).enumerate();
        let clues: Vec<_> = seated.map(|(pigeon, holes)| model.clue(format!("pigeon {pigeon}"), any(holes))).collect();
        model.implied(clues, Atom::FALSE);
        let looks = Arc::new(AtomicU64::new(0));
        for &cell in perches.cells() {
            let (looks, (token, most)) = (looks.clone(), self.cancel_after.clone());
            model.post(predicate([cell], move |_| {
                (looks.fetch_add(1, Relaxed) == most).then(|| token.cancel());
                true
            }));
        }
        perches.cells().to_vec()
    }
}

#[test]
fn a_hard_clash_is_minimal_and_the_same_on_any_number_of_threads() {
    for (pigeons, repairs) in [(8, 8), (10, 0)] {
        let modelled = Instance::new(Flock { pigeons, holes: 7, cancel_after: Default::default() }).modelled();
        let [alone, shared] = [1, 3].map(|threads| explain(&modelled, &[], 0, &Budget::default().threads(threads)));
        assert_eq!(format!("{alone:?}"), format!("{shared:?}"));
        let Ok(Explanation::None(why)) = alone else { panic!() };
        assert_eq!((why.clash.len(), why.is_minimal, why.repairs.len(), why.undecided.len()), (8, true, repairs, 0));
    }
}

#[test]
fn a_clash_that_is_cut_short_says_what_is_open() {
    for threads in [1, 3] {
        let token = CancelToken::new();
        let modelled =
            Instance::new(Flock { pigeons: 15, holes: 13, cancel_after: (token.clone(), 1_000_000) }).modelled();
        let budget = Budget::new(None, &token).threads(threads);
        let Ok(Explanation::None(why)) = explain(&modelled, &[], 0, &budget) else { panic!() };
        assert_eq!((why.clash.len(), why.is_minimal, why.repairs.len(), why.undecided.len()), (15, false, 0, 15));
        assert_eq!(budget.check(), Err(Stopped::CutShort(Limit::Cancelled)));
    }
}

#[test]
fn a_deduction_with_no_short_argument_cites_everything() {
    let modelled = Instance::new(Pigeons { is_door_shut: false }).modelled();
    let Ok(Explanation::Unique(steps)) = explain(&modelled, &[], 5, &Budget::default()) else { panic!() };
    let [Deduction { fact, premises, reasoning }] = &steps[..] else { panic!() };
    assert_eq!((fact.value, premises.len(), *reasoning), (1, 1, Reasoning::Search));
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

/// A few answers are simply listed, so it takes many to reach the search for each candidate.
#[test]
fn candidates_among_many_answers_agree_with_brute_force() {
    struct Loose(Vec<Vec<i64>>);

    impl Puzzle for Loose {
        fn model(&self, model: &mut Model) -> Vec<IntVar> {
            let cells = model.int_vars(5, 0..=5);
            self.0.iter().for_each(|factors| model.post(sum(factors.iter().zip(&cells).map(|(&a, &x)| a * x)).eq(12)));
            cells
        }
    }

    let mut with_many = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let sums: Vec<Vec<i64>> = (0..1 + seed % 2).map(|_| (0..5).map(|_| random.i64(-2..=6)).collect()).collect();
        let holds = |grid: &Vec<i64>| sums.iter().all(|a| a.iter().zip(grid).map(|(a, x)| a * x).sum::<i64>() == 12);
        let grids = (0..6_i64.pow(5)).map(|code| (0..5).map(|cell| code / 6_i64.pow(cell) % 6).collect());
        let answers: Vec<Vec<i64>> = grids.filter(holds).collect();
        if answers.len() > 32 {
            let explanation = explain(&Instance::new(Loose(sums)).modelled(), &[], 0, &Budget::default());
            let Ok(Explanation::Multiple(ambiguity)) = explanation else { panic!("seed {seed}: {explanation:?}") };
            let values = |cell: usize| Vec::from_iter(answers.iter().map(|grid| grid[cell]).collect::<BTreeSet<_>>());
            assert_eq!(ambiguity.candidates, (0..5).map(values).collect::<Vec<_>>(), "seed {seed}");
            with_many += 1;
        }
    }
    assert!(with_many >= 40, "{with_many}");
}
