use csp_core::Position;
use csp_kit::generate::Rng;
use csp_kit::prelude::*;
use csp_latin::Cage;
use csp_latin::futoshiki::{self, Futoshiki};
use csp_latin::kenken::{self, Clue, KenKen, Operation};
use csp_latin::killer::{self, Killer};
use csp_latin::skyscrapers::{self, Skyscrapers, View};
use csp_sudoku::Sudoku;

use super::{answers, assignments, check_against_brute_force, slipped};

fn differ(values: &[i64]) -> bool {
    (0..values.len()).all(|i| !values[..i].contains(&values[i]))
}

fn grid(values: &[i64]) -> Grid<i64> {
    Grid::from_cells(4, 4, values.to_vec()).unwrap()
}

/// All 576 Latin squares of side 4.
fn squares() -> Vec<Vec<i64>> {
    let rows: Vec<Vec<i64>> =
        assignments(4, 4).filter(|row| differ(row)).map(|row| row.iter().map(|v| v + 1).collect()).collect();
    (0..4).fold(vec![Vec::new()], |tops, _| {
        let longer = tops.iter().flat_map(|top| rows.iter().map(move |row| [&top[..], row].concat()));
        longer.filter(|cells| (0..cells.len()).all(|i| (i % 4..i).step_by(4).all(|j| cells[i] != cells[j]))).collect()
    })
}

/// Some of the cells of a grid, in groups that are mostly side by side.
fn groups(size: usize, random: &mut Rng) -> Vec<Vec<Position>> {
    let is_transposed = random.bool();
    let snake =
        (0..size * size).map(|i| (i / size, if (i / size).is_multiple_of(2) { i % size } else { size - 1 - i % size }));
    let mut cells: Vec<Position> = snake.map(|(a, b)| if is_transposed { (b, a) } else { (a, b) }).collect();
    cells.swap(random.usize(..size * size), random.usize(..size * size));
    let mut groups: Vec<Vec<Position>> = Vec::new();
    while !cells.is_empty() {
        groups.push(cells.split_off(cells.len().saturating_sub(random.usize(1..=4))));
    }
    groups.retain(|_| random.u8(..8) > 0);
    groups
}

#[test]
fn killer_agrees_with_brute_force() {
    let sudokus: Vec<_> = squares().into_iter().filter(|cells| grid(cells).boxes(2, 2).all(|b| differ(&b))).collect();
    check_against_brute_force(100, |random| {
        let answer = grid(random.choice(&sudokus).unwrap());
        let groups = groups(4, random).into_iter().filter(|cells| differ(&answer.pick(cells)));
        let cage = |cells: Vec<_>| Cage { clue: slipped(answer.pick(&cells).iter().sum(), random), cells };
        let cages: Vec<_> = groups.map(cage).collect();
        let instance = Instance::new(Killer { sudoku: Sudoku::new(4).unwrap(), cages: cages.clone() });
        (instance, sudokus.clone(), move |candidate: &[i64]| {
            let values = cages.iter().map(|cage| (grid(candidate).pick(&cage.cells), cage.clue));
            values.map(|(values, total)| differ(&values) && values.iter().sum::<i64>() == total).collect()
        })
    });
}

#[test]
fn larger_killers_have_the_answers_of_a_model_with_nothing_implied() {
    for (seed, size) in (0..).zip([6, 6, 6, 6, 8, 9, 9, 9, 16, 25]) {
        let random = &mut Rng::with_seed(seed);
        let sudoku = Sudoku::new(size).unwrap();
        let mut model = Model::new();
        let cells = sudoku.post(&mut model);
        let box_height = [2, 2, 3, 4, 5][[6, 8, 9, 16, 25].iter().position(|&side| side == size).unwrap()];
        let answer = Grid::from_fn(size, size, |(r, c)| {
            ((r % box_height * (size / box_height) + r / box_height + c) % size + 1) as i64
        });
        let groups = groups(size, random).into_iter().filter(|cells| differ(&answer.pick(cells)));
        let cages: Vec<_> = groups.map(|cells| Cage { clue: answer.pick(&cells).iter().sum(), cells }).collect();
        for cage in &cages {
            model.post(all_different(cells.pick(&cage.cells)) & sum(cells.pick(&cage.cells)).eq(cage.clue));
        }
        let givens = answer.map(|&value| if random.usize(..size * size) < 50 { 0 } else { value as u8 });
        cells.positions().filter(|&cell| givens[cell] > 0).for_each(|cell| model.post(cells[cell].eq(answer[cell])));
        let expected = model.solver().solutions().unwrap().map(|solution| solution.values(&cells)).collect();
        assert_eq!(answers(&Instance::with_givens(Killer { sudoku, cages }, givens.cells().to_vec())), expected);
    }
}

fn result(operation: Operation, mut values: Vec<i64>) -> Option<i64> {
    values.sort_unstable();
    let (largest, others) = values.split_last().unwrap();
    let (total, product) = (others.iter().sum::<i64>(), others.iter().product::<i64>());
    match operation {
        Operation::None | Operation::Add => Some(largest + total),
        Operation::Subtract => Some(largest - total).filter(|&difference| difference >= 0),
        Operation::Multiply => Some(largest * product),
        Operation::Divide => (largest % product == 0).then_some(largest / product),
    }
}

#[test]
fn kenken_agrees_with_brute_force() {
    let squares = squares();
    check_against_brute_force(100, |random| {
        let answer = grid(random.choice(&squares).unwrap());
        let groups = groups(4, random);
        let cage = |cells: Vec<_>| {
            let operation =
                random.choice([Operation::Add, Operation::Subtract, Operation::Multiply, Operation::Divide])?;
            let target = slipped(result(operation, answer.pick(&cells))?, random);
            Some(Cage { clue: Clue { target, operation }, cells })
        };
        let cages: Vec<_> = groups.into_iter().filter_map(cage).collect();
        (Instance::new(KenKen { size: 4, cages: cages.clone() }), squares.clone(), move |candidate: &[i64]| {
            let meets = |Cage { cells, clue }: &Cage<Clue>| {
                result(clue.operation, grid(candidate).pick(cells)) == Some(clue.target)
            };
            cages.iter().map(meets).collect()
        })
    });
}

#[test]
fn kenken_cages_too_large_for_a_table_are_still_exact() {
    let answer = Grid::from_fn(9, 9, |(row, column)| ((row + column) % 9 + 1) as i64);
    let givens: Vec<u8> = answer.cells().iter().map(|&value| value as u8).collect();
    // Six ones, a two and an eight, no two in a line.
    let sparse = vec![(0, 0), (1, 8), (2, 7), (3, 6), (4, 5), (5, 4), (7, 3), (6, 1)];
    let block: Vec<Position> = answer.positions().filter(|&(row, column)| row < 4 && column < 4).collect();
    for (operation, cells) in [
        (Operation::Add, &block),
        (Operation::Multiply, &block),
        (Operation::Subtract, &sparse),
        (Operation::Divide, &sparse),
    ] {
        for slip in [0, 1] {
            let target = result(operation, answer.pick(cells)).unwrap() * (1 + slip)
                + slip * i64::from(operation == Operation::Subtract);
            let cages = vec![Cage { cells: cells.clone(), clue: Clue { target, operation } }];
            let found = answers(&Instance::with_givens(KenKen { size: 9, cages }, givens.clone()));
            assert_eq!(found.len() as i64, 1 - slip, "{operation:?}");
        }
    }
}

#[test]
fn futoshiki_agrees_with_brute_force() {
    let squares = squares();
    check_against_brute_force(50, |random| {
        let cells = grid(&squares[0]);
        let pairs = cells.positions().flat_map(|cell| cells.neighbours(cell).map(move |other| (cell, other)));
        let signs: Vec<_> = pairs.filter(|_| random.u8(..8) == 0).collect();
        (Instance::new(Futoshiki { size: 4, signs: signs.clone() }), squares.clone(), move |candidate: &[i64]| {
            signs.iter().map(|&(greater, less)| grid(candidate)[greater] > grid(candidate)[less]).collect()
        })
    });
}

#[test]
fn skyscrapers_agree_with_brute_force() {
    let squares = squares();
    check_against_brute_force(100, |random| {
        let view = |_| {
            let side = [Side::Top, Side::Right, Side::Bottom, Side::Left][random.usize(..4)];
            View { side, line: random.usize(..4), count: random.usize(1..=4) }
        };
        let views: Vec<View> = (0..4).map(view).collect();
        (Instance::new(Skyscrapers { size: 4, views: views.clone() }), squares.clone(), move |candidate: &[i64]| {
            let meets = |&View { side, line, count }: &View| {
                let is_column = matches!(side, Side::Top | Side::Bottom);
                let mut towers = if is_column { grid(candidate).column(line) } else { grid(candidate).row(line) };
                if matches!(side, Side::Bottom | Side::Right) {
                    towers.reverse();
                }
                (0..4).filter(|&i| towers[..i].iter().all(|&nearer| nearer < towers[i])).count() == count
            };
            views.iter().map(meets).collect()
        })
    });
}

#[test]
fn clues_made_from_an_answer_are_true_of_it_and_read_back_as_written() {
    for (seed, kind) in (0..20).zip([killer::KIND, kenken::KIND, futoshiki::KIND, skyscrapers::KIND].iter().cycle()) {
        let blank = kind.blank.unwrap()(&Options::default().with("size", 6)).unwrap();
        let answer: Vec<i64> = (0..36).map(|cell| (cell / 6 % 2 * 3 + cell / 12 + cell) % 6 + 1).collect();
        let puzzle = blank.with_clues(&answer, &mut Rng::with_seed(seed)).unwrap();
        let givens: Vec<u8> =
            answer.iter().zip(0..).map(|(&value, cell)| if cell % 5 == 0 { value as u8 } else { 0 }).collect();
        let read = kind.read_all(&puzzle.write(&givens), &Options::default()).unwrap().remove(0);
        assert_eq!(read.givens, givens);
        assert!(answers(&read).contains(&answer), "{}", kind.name);
        assert_eq!(super::reading::picture(&read), super::reading::picture(&Instance { puzzle, givens }));
    }
}
