//! Queens row by row, with hash sets of the columns and diagonals that are taken.

use std::collections::HashSet;

use crate::queens_board;

#[derive(Default)]
struct Search {
    queens: Vec<usize>,
    columns: HashSet<usize>,
    rising: HashSet<usize>,
    falling: HashSet<usize>,
    boards: Vec<Vec<String>>,
}

/// Every board with `n` queens.
pub fn solve(n: usize) -> Vec<Vec<String>> {
    let mut search = Search::default();
    search.place(n);
    search.boards
}

impl Search {
    fn place(&mut self, n: usize) {
        let row = self.queens.len();
        if row == n {
            return self.boards.push(queens_board(&self.queens));
        }
        for column in 0..n {
            let (rising, falling) = (row + column, row + n - column);
            if self.columns.contains(&column) || self.rising.contains(&rising) || self.falling.contains(&falling) {
                continue;
            }
            self.queens.push(column);
            self.columns.insert(column);
            self.rising.insert(rising);
            self.falling.insert(falling);
            self.place(n);
            self.queens.pop();
            self.columns.remove(&column);
            self.rising.remove(&rising);
            self.falling.remove(&falling);
        }
    }
}
