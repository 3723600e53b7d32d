//! Nonograms and star battles.

use csp_core::{Grid, Position};
use fastrand::Rng;

use super::{Plant, array, joined, minizinc, typed};

pub struct Nonogram {
    picture: Grid<bool>,
    /// A row whose first run is typed one too long.
    mistyped: Option<usize>,
}

impl Nonogram {
    /// Noise that is two thirds black solves line by line, as published pictures do.
    pub fn plant(side: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        let share = if is_sparse { 0.1 } else { 0.65 };
        Box::new(Self { picture: Grid::from_fn(side, side, |_| random.f64() < share), mistyped: None })
    }

    /// The runs of each row, and then of each column.
    fn clues(&self) -> Vec<Vec<usize>> {
        let runs = |line: Vec<bool>| line.split(|&cell| !cell).map(<[_]>::len).filter(|&run| run > 0).collect();
        let mut clues: Vec<Vec<usize>> = self.picture.rows().chain(self.picture.columns()).map(runs).collect();
        self.mistyped.into_iter().for_each(|row| clues[row][0] += 1);
        clues
    }
}

impl Plant for Nonogram {
    fn text(&self) -> String {
        let line = |runs: &Vec<usize>| if runs.is_empty() { "0".into() } else { joined(runs, " ") };
        let lines: Vec<String> = self.clues().iter().map(line).collect();
        let (rows, columns) = lines.split_at(self.picture.height());
        format!("rows\n{}\ncolumns\n{}\n", rows.join("\n"), columns.join("\n"))
    }

    fn minizinc(&self) -> String {
        let side = self.picture.width();
        let places = Grid::from_fn(side, side, |cell| cell);
        let lines = places.rows().chain(places.columns()).zip(self.clues()).map(|(line, runs)| {
            let runs = joined(runs.iter().map(|run| format!("2{{{run}}}")), " 1+ ");
            format!("regular({}, \"1* {runs} 1*\")", array(line, side))
        });
        minizinc(side * side, "1..2", lines, "satisfy")
    }

    fn pin(&mut self, rival: &[i64], random: &mut Rng) -> bool {
        let extra = self.picture.positions().zip(rival).filter(|&(cell, &value)| value == 1 && !self.picture[cell]);
        random.choice(extra.collect::<Vec<_>>()).map(|(cell, _)| self.picture[cell] = true).is_some()
    }

    fn damage(&mut self, _: &mut Rng) {
        let has_room = |&row: &usize| self.picture.row(row).windows(2).any(|pair| pair == [false; 2]);
        self.mistyped = (self.picture.height() / 2..self.picture.height()).find(has_room);
    }
}

pub struct StarBattle {
    /// The star of each row, which is also the number of its region.
    stars: Vec<Position>,
    regions: Grid<usize>,
}

impl StarBattle {
    pub fn plant(side: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        let mut columns: Vec<usize> = (0..side).collect();
        while columns.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1) {
            random.shuffle(&mut columns);
        }
        let stars: Vec<Position> = columns.into_iter().enumerate().collect();
        let distance = |a: Position, b: Position| a.0.abs_diff(b.0) + a.1.abs_diff(b.1);
        let nearest = |cell| (0..side).min_by_key(|&star| distance(cell, stars[star])).unwrap_or(0);
        let regions = Grid::from_fn(side, side, |cell| if is_sparse { cell.0 } else { nearest(cell) });
        Box::new(Self { stars, regions })
    }
}

impl Plant for StarBattle {
    fn text(&self) -> String {
        typed(&self.regions.map(|region| Some(format!("k{region}"))))
    }

    fn minizinc(&self) -> String {
        let side = self.stars.len();
        let places = Grid::from_fn(side, side, |cell| cell);
        let regions = (0..side).map(|region| places.positions().filter(|&cell| self.regions[cell] == region).collect());
        let houses = places.rows().chain(places.columns()).chain(regions);
        let blocks = places.positions().filter(|&(r, c)| r > 0 && c > 0);
        let blocks = blocks.map(|(r, c)| array([(r - 1, c - 1), (r - 1, c), (r, c - 1), (r, c)], side));
        let houses = houses.map(|house| format!("sum({}) = 1", array(house, side)));
        minizinc(side * side, "0..1", houses.chain(blocks.map(|block| format!("sum({block}) <= 1"))), "satisfy")
    }

    /// Hands some of the rival's stars to a neighbouring region with a higher number, so that this comes to an end.
    fn pin(&mut self, rival: &[i64], random: &mut Rng) -> bool {
        let strays =
            self.regions.positions().zip(rival).filter(|(cell, value)| **value == 1 && !self.stars.contains(cell));
        let strays: Vec<_> = strays.collect();
        for &(cell, _) in strays.iter().filter(|_| random.bool()) {
            let highest = self.regions.neighbours(cell).map(|other| self.regions[other]).max().unwrap_or(0);
            self.regions[cell] = if highest > self.regions[cell] { highest } else { self.stars.len() - 1 };
        }
        !strays.is_empty()
    }

    fn damage(&mut self, _: &mut Rng) {
        let size = |region: usize| self.regions.cells().iter().filter(|&&other| other == region).count();
        if let Some(region) = (0..self.stars.len() - 1).rfind(|&region| size(region) > 1) {
            self.regions[self.stars[region]] = region + 1;
        }
    }
}
