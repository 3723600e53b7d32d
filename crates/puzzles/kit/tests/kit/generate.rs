use std::sync::Arc;

use csp_kit::Budget;
use csp_kit::generate::{Difficulty, Generator};

use crate::{CELLS, Sums};

fn read(line: &str) -> Sums {
    let numbers: Vec<usize> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    Sums(numbers.chunks(3).map(|clue| (clue[0], clue[1], clue[2] as i64)).collect())
}

#[test]
fn puzzles_have_one_answer_and_are_minimal_when_they_say_so() {
    let budget = Budget::default();
    for difficulty in [None].into_iter().chain(Difficulty::ALL.map(Some)) {
        let generator = Generator::new(Arc::new(Sums::default()), 5, difficulty, &budget).unwrap();
        for puzzle in generator.take(25, &budget).unwrap() {
            let (sums, givens) = (read(&puzzle.line()), &puzzle.givens);
            assert_eq!(sums.answers(givens).len(), 1);
            let grade = Difficulty::of(&puzzle.instance().modelled(), givens, &budget).unwrap();
            assert!(difficulty.map_or(puzzle.is_minimal, |difficulty| difficulty == grade));

            let without_clue = |clue| Sums([&sums.0[..clue], &sums.0[clue + 1..]].concat()).answers(givens).len();
            let without_given = |cell| sums.answers(&[&givens[..cell], &[0], &givens[cell + 1..]].concat()).len();
            let given = (0..CELLS).filter(|&cell| givens[cell] != 0);
            let mut counts = (0..sums.0.len()).map(without_clue).chain(given.map(without_given));
            assert!(!puzzle.is_minimal || counts.all(|count| count > 1), "{sums:?} {givens:?}");
        }
    }
}
