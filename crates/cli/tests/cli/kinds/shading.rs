use csp_kit::prelude::*;
use csp_shading::nonogram::Nonogram;
use csp_shading::starbattle::StarBattle;

use super::{answers, assignments, check_against_brute_force};

/// The runs of each row and then each column.
fn runs_of(picture: &Grid<i64>) -> Vec<Vec<usize>> {
    let runs = |line: Vec<i64>| line.split(|&cell| cell == 0).map(<[i64]>::len).filter(|&length| length > 0).collect();
    picture.rows().chain(picture.columns()).map(runs).collect()
}

#[test]
fn nonograms_agree_with_brute_force() {
    // The tall shape often has sparse rows that the columns' runs must cross.
    for (height, width) in [(3, 4), (6, 2)] {
        check_against_brute_force(30, |random| {
            let mut clues = runs_of(&Grid::from_fn(height, width, |_| random.i64(0..=1)));
            if random.u8(..3) == 0 {
                clues[random.usize(..height + width)].push(random.usize(1..=2));
            }
            let puzzle = Nonogram { rows: clues[..height].to_vec(), columns: clues[height..].to_vec() };
            (Instance::new(puzzle), assignments(12, 2).collect(), move |candidate: &[i64]| {
                let found = runs_of(&Grid::from_cells(height, width, candidate.to_vec()).unwrap());
                found.iter().zip(&clues).map(|(found, clue)| found == clue).collect()
            })
        });
    }
}

#[test]
fn a_nonogram_with_lines_of_several_words_gives_its_picture() {
    let picture =
        Grid::from_fn(150, 140, |(row, column)| i64::from(row.pow(2) + column.pow(2) < 19_000 && row % 7 != 3));
    let mut rows = runs_of(&picture);
    let columns = rows.split_off(150);
    assert_eq!(answers(&Instance::new(Nonogram { rows, columns })), [picture.cells().to_vec()].into());
}

/// Every way to place `stars` in each row and column with none touching.
fn placements(size: usize, stars: u32) -> Vec<Vec<i64>> {
    let rows: Vec<u32> = (0..1_u32 << size).filter(|row| row.count_ones() == stars && row & row << 1 == 0).collect();
    let boards = (0..size).fold(vec![Vec::new()], |tops: Vec<Vec<u32>>, _| {
        let fits = |top: &[u32], row: u32| {
            top.last().is_none_or(|last| (last | last << 1 | last >> 1) & row == 0)
                && (0..size).all(|column| top.iter().chain([&row]).map(|row| row >> column & 1).sum::<u32>() <= stars)
        };
        let below = |top: &Vec<u32>| {
            rows.iter().filter(|&&row| fits(top, row)).map(|&row| [&top[..], &[row]].concat()).collect::<Vec<_>>()
        };
        tops.iter().flat_map(below).collect()
    });
    let cells =
        |board: Vec<u32>| (0..size * size).map(|cell| i64::from(board[cell / size] >> (cell % size) & 1)).collect();
    boards.into_iter().map(cells).collect()
}

#[test]
fn star_battle_agrees_with_brute_force() {
    for (size, stars) in [(6, 1), (9, 2)] {
        let placements = placements(size, stars);
        check_against_brute_force(20, |random| {
            let mut regions = Grid::from_fn(size, size, |(row, _)| row);
            // Drawing from few regions starves the others, which gives puzzles with no answer.
            let favoured = random.usize(1..=size);
            for _ in 0..random.usize(..2 * size * size) {
                regions[(random.usize(..size), random.usize(1..size))] = random.usize(..favoured);
            }
            let instance = Instance::new(StarBattle { stars: stars as usize, regions: regions.clone() });
            (instance, placements.clone(), move |candidate: &[i64]| {
                let stars_in =
                    |region| candidate.iter().zip(&regions).filter(|&(&star, &of)| star == 1 && of == region).count();
                (0..size).map(|region| stars_in(region) == stars as usize).collect()
            })
        });
    }
}
