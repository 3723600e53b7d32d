//! Queens row by row, with an array of columns and a scan of the rows above.

use crate::queens_board;

/// Every board with `n` queens.
pub fn solve(n: usize) -> Vec<Vec<String>> {
    let mut boards = Vec::new();
    place(0, &mut vec![0; n], &mut boards);
    boards
}

fn place(row: usize, columns: &mut [usize], boards: &mut Vec<Vec<String>>) {
    if row == columns.len() {
        return boards.push(queens_board(columns));
    }
    for column in 0..columns.len() {
        if (0..row).all(|above| columns[above] != column && columns[above].abs_diff(column) != row - above) {
            columns[row] = column;
            place(row + 1, columns, boards);
        }
    }
}
