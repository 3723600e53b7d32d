//! Textbook programs, written plainly and without the framework: baselines for speed, and oracles for results.

pub mod dancing_links;
pub mod queens_by_scan;
pub mod queens_by_sets;
pub mod sudoku_by_first_empty;

/// A board as rows of `.` and `Q`, from the column of each row's queen.
pub fn queens_board(columns: &[usize]) -> Vec<String> {
    let row = |&queen: &usize| (0..columns.len()).map(|column| if column == queen { 'Q' } else { '.' }).collect();
    columns.iter().map(row).collect()
}
