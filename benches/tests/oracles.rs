//! The framework against the textbook programs: the same results, and with their search, in the same order.

#[path = "../../examples/leetcode.rs"]
#[expect(dead_code, reason = "only the example's two functions are under test")]
mod leetcode;

use csp_benches::dancing_links::count_exact_covers;
use csp_benches::{queens_board, queens_by_scan, queens_by_sets, sudoku_by_first_empty};
use csp_kit::prelude::*;
use csp_queens::Queens;

#[test]
fn the_textbook_search_lists_queens_in_the_textbook_order() {
    for n in 1..=9 {
        let boards = leetcode::solve_n_queens(n).unwrap();
        assert_eq!(boards, queens_by_scan::solve(n));
        assert_eq!(boards, queens_by_sets::solve(n));
    }
}

#[test]
fn the_default_search_finds_the_same_queens() {
    for n in 1..=11 {
        let queens = Instance::new(Queens(n)).modelled();
        let columns = |solution| queens.answer(&solution).iter().map(|&column| column as usize).collect::<Vec<_>>();
        let mut found: Vec<_> = queens.solver(&[]).solutions().unwrap().map(columns).collect();
        found.sort();
        assert_eq!(found.iter().map(|columns| queens_board(columns)).collect::<Vec<_>>(), queens_by_scan::solve(n));
    }
}

#[test]
fn the_textbook_search_fills_a_sudoku_as_the_textbook_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solvable = 0;
    for _ in 0..200 {
        // Part of a finished grid has many answers. With a wrong digit among the givens, it often has none.
        let digit = |row: usize, column: usize| char::from(b'1' + ((row * 3 + row / 3 + column) % 9) as u8);
        let mut row = |row| (0..9).map(|column| if random.bool() { digit(row, column) } else { '.' }).collect();
        let mut board: Vec<Vec<char>> = (0..9).map(&mut row).collect();
        let (row, column) = (random.usize(..9), random.usize(..9));
        let sees = |r: usize, c: usize| r == row || c == column || (r / 3, c / 3) == (row / 3, column / 3);
        let is_free = |&digit: &char| (0..81).all(|i| !sees(i / 9, i % 9) || board[i / 9][i % 9] != digit);
        board[row][column] = ('1'..='9').find(is_free).unwrap_or('.');

        let mut expected = board.clone();
        let is_solvable = sudoku_by_first_empty::solve(&mut expected);
        assert_eq!(leetcode::solve_sudoku(&mut board).unwrap(), is_solvable);
        assert_eq!(board, expected);
        solvable += usize::from(is_solvable);
    }
    assert!((20..180).contains(&solvable), "{solvable} solvable");
}

#[test]
fn exact_covers_are_counted_as_by_dancing_links() {
    let (mut rng, mut total) = (fastrand::Rng::with_seed(3), 0);
    for items in 12..28 {
        let option = |_| {
            let size = rng.usize(2..=4);
            rng.choose_multiple(0..items, size)
        };
        let options: Vec<_> = (0..4 * items).map(option).collect();
        let mut model = Model::new();
        let chosen = model.bool_vars(options.len());
        for item in 0..items {
            let takers = options.iter().zip(&chosen).filter(|(option, _)| option.contains(&item));
            model.post(exactly_one(takers.map(|(_, &is_chosen)| is_chosen)));
        }
        let expected = count_exact_covers(items, &options);
        assert_eq!(model.solver().count(), Ok(Count::Exact(expected.into())));
        total += expected;
    }
    assert!(total > 1000, "{total}");
}
