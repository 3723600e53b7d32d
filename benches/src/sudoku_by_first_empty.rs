//! Sudoku by trying ascending digits in the first empty cell.

/// Fills in a board of digits and dots whose givens do not clash. Returns false if that cannot be done.
pub fn solve(board: &mut [Vec<char>]) -> bool {
    let Some(cell) = (0..81).find(|cell| board[cell / 9][cell % 9] == '.') else { return true };
    let (row, column) = (cell / 9, cell % 9);
    for digit in '1'..='9' {
        if fits(board, row, column, digit) {
            board[row][column] = digit;
            if solve(board) {
                return true;
            }
            board[row][column] = '.';
        }
    }
    false
}

fn fits(board: &[Vec<char>], row: usize, column: usize, digit: char) -> bool {
    (0..9).all(|i| {
        board[row][i] != digit
            && board[i][column] != digit
            && board[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3] != digit
    })
}
