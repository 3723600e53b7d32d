//! LeetCode 51 (N-Queens) and 37 (Sudoku Solver), with the results of plain backtracking, in its order.

use std::error::Error;

use csp_kit::prelude::*;
use csp_queens::Queens;
use csp_sudoku::Sudoku;

/// First unassigned variable, ascending values, and no inference. Leave it out, and the solver picks a faster way.
fn textbook() -> Strategy {
    Strategy::default().var_order(var::input_order()).value_order(value::min()).propagation(Propagation::Check)
}

/// Every board with `n` queens, as rows of `.` and `Q`.
pub fn solve_n_queens(n: usize) -> Result<Vec<Vec<String>>, ModelError> {
    let queens = Instance::new(Queens(n)).modelled();
    let row = |queen: i64| (0..n as i64).map(|column| if column == queen { 'Q' } else { '.' }).collect();
    let mut solver = queens.solver(&[]).strategy(textbook());
    Ok(solver.solutions()?.map(|solution| queens.answer(&solution).into_iter().map(row).collect()).collect())
}

/// Fills in a 9x9 board of digits and dots. Returns false, and leaves the board as it was, if that cannot be done.
pub fn solve_sudoku(board: &mut [Vec<char>]) -> Result<bool, Box<dyn Error>> {
    let givens: Vec<u8> = board.iter().flatten().map(|cell| cell.to_digit(10).unwrap_or(0) as u8).collect();
    let sudoku = Instance::new(Sudoku::new(9)?).modelled();
    let Some(solution) = sudoku.solver(&givens).strategy(textbook()).first()?.solution() else { return Ok(false) };
    for (cell, digit) in board.iter_mut().flatten().zip(sudoku.answer(&solution)) {
        *cell = char::from(b'0' + digit as u8);
    }
    Ok(true)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", solve_n_queens(4)?);

    let rows = [
        "..9..73.6",
        "....8...1",
        "6...4..2.",
        ".82......",
        "4..9.2.13",
        "....7....",
        "..53...4.",
        ".....4..7",
        ".....52..",
    ];
    let mut board = rows.map(|row| row.chars().collect());
    if solve_sudoku(&mut board)? {
        board.iter().for_each(|row| println!("{}", String::from_iter(row)));
    }
    Ok(())
}
