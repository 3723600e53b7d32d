//! Latin squares under each sort of clue.

use csp_core::{Grid, Position};
use fastrand::Rng;

use super::{Plant, array, joined, minizinc, typed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clues {
    Boxes,
    Killer,
    KenKen,
    Signs,
    Views,
}

pub struct Latin {
    clues: Clues,
    answer: Grid<usize>,
    givens: Grid<Option<usize>>,
    /// Each with whether its clue is a product, or else a sum.
    cages: Vec<(Vec<Position>, bool)>,
    /// The greater cell first.
    signs: Vec<[Position; 2]>,
    /// Each line of sight with a clue, the nearest cell first, after the clue's place in the frame.
    views: Vec<(Position, Vec<Position>)>,
}

impl Latin {
    pub fn plant(clues: Clues, side: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        let answer = square(side, matches!(clues, Clues::Boxes | Clues::Killer), random);
        // Large grids with fewer givens are hard puzzles, and the point here is size.
        let share = match (is_sparse, side, clues) {
            (true, ..) => 0.0,
            (_, ..=9, Clues::Boxes) => 0.3,
            (_, ..=9, _) => 0.0,
            (_, _, Clues::Killer | Clues::KenKen) => 0.35,
            _ => 0.55,
        };
        let givens = Grid::from_fn(side, side, |cell| (random.f64() < share).then(|| answer[cell]));
        let mut latin = Self { clues, answer, givens, cages: Vec::new(), signs: Vec::new(), views: Vec::new() };
        match clues {
            Clues::Boxes => {}
            Clues::Killer | Clues::KenKen => latin.cut_cages(random),
            Clues::Signs => latin.place_signs(random),
            Clues::Views => latin.place_views(),
        }
        if is_sparse {
            latin.cages.truncate(side);
            latin.signs.truncate(side);
            latin.views.truncate(side);
        }
        Box::new(latin)
    }

    fn side(&self) -> usize {
        self.answer.width()
    }

    fn cut_cages(&mut self, random: &mut Rng) {
        let mut is_free = self.answer.map(|_| true);
        for first in self.answer.positions() {
            let (mut cage, mut next, size) =
                (Vec::new(), Some(first).filter(|&cell| is_free[cell]), random.usize(2..=3));
            while let Some(cell) = next.filter(|_| cage.len() < size) {
                is_free[cell] = false;
                cage.push(cell);
                let fits = |&other: &Position| is_free[other] && !self.answer.pick(&cage).contains(&self.answer[other]);
                next = random.choice(self.answer.neighbours(cell).filter(fits).collect::<Vec<_>>());
            }
            self.cages.extend((!cage.is_empty()).then(|| (cage, self.clues == Clues::KenKen && random.bool())));
        }
    }

    fn place_signs(&mut self, random: &mut Rng) {
        let pairs =
            self.answer.positions().flat_map(|cell| self.answer.neighbours(cell).map(move |other| [cell, other]));
        self.signs = pairs.filter(|&[a, b]| self.answer[a] > self.answer[b] && random.u8(..3) == 0).collect();
    }

    fn place_views(&mut self) {
        let (places, edge) = (self.places(), self.side() + 1);
        for line in 0..self.side() {
            let (row, column) = (places.row(line), places.column(line));
            self.views.push(((line + 1, edge), row.iter().rev().copied().collect()));
            self.views.push(((edge, line + 1), column.iter().rev().copied().collect()));
            self.views.extend([((line + 1, 0), row), ((0, line + 1), column)]);
        }
    }

    fn places(&self) -> Grid<Position> {
        Grid::from_fn(self.side(), self.side(), |cell| cell)
    }

    fn target(&self, (cells, is_product): &(Vec<Position>, bool)) -> usize {
        let values = self.answer.pick(cells).into_iter();
        if *is_product { values.product() } else { values.sum() }
    }

    fn in_view(&self, line: &[Position]) -> usize {
        let mut skyline = self.answer.pick(line);
        skyline.dedup_by(|behind, tallest| behind < tallest);
        skyline.len()
    }

    fn given_cells(&self) -> impl Iterator<Item = (Position, usize)> {
        self.givens.positions().filter_map(|cell| Some((cell, self.givens[cell]?)))
    }
}

/// A patterned square, scrambled by swaps of two numbers along a chain of cells, and by an order of its numbers.
fn square(side: usize, has_boxes: bool, random: &mut Rng) -> Grid<usize> {
    let band = if has_boxes { side.isqrt() } else { side };
    let mut numbers: Vec<usize> = (1..=side).collect();
    random.shuffle(&mut numbers);
    let shift = |row: usize| if has_boxes { row % band * band + row / band } else { row };
    let mut grid = Grid::from_fn(side, side, |(row, column)| numbers[(shift(row) + column) % side]);
    for turn in 0..side * side {
        let first = random.usize(..side / band) * band;
        let lines = [(); 2].map(|()| first + random.usize(..band));
        let cells = |place| lines.map(|line| if turn % 2 == 0 { (line, place) } else { (place, line) });
        let (mut next, is_whole) = (Some(random.usize(..side)), random.bool());
        let mut places: Vec<usize> = if is_whole { (0..side).collect() } else { Vec::new() };
        while let Some(place) = next.filter(|place| !places.contains(place)) {
            places.push(place);
            next = (0..side).find(|&other| grid[cells(other)[0]] == grid[cells(place)[1]]);
        }
        for [a, b] in places.into_iter().map(cells) {
            (grid[a], grid[b]) = (grid[b], grid[a]);
        }
    }
    grid
}

impl Plant for Latin {
    fn text(&self) -> String {
        let side = self.side();
        match self.clues {
            Clues::Boxes => typed(&self.givens),
            Clues::Killer | Clues::KenKen => {
                let (mut map, mut words) = (self.answer.map(|_| None), Vec::new());
                for (index, cage) in self.cages.iter().enumerate() {
                    cage.0.iter().for_each(|&cell| map[cell] = Some(format!("k{index}")));
                    let sign = if self.clues == Clues::Killer { "" } else { ["+", "*"][usize::from(cage.1)] };
                    words.push(format!("k{index}={}{sign}", self.target(cage)));
                }
                words.extend(self.given_cells().map(|((r, c), given)| format!("r{}c{}={given}", r + 1, c + 1)));
                format!("{}\n{}", typed(&map), words.join(" "))
            }
            Clues::Signs => {
                let mut entries = self.givens.map(|given| given.unwrap_or(0).to_string());
                for &[a, b] in &self.signs {
                    entries[a].push([['U', 'D'], ['L', 'R']][usize::from(a.0 == b.0)][usize::from(a < b)]);
                }
                format!("{side}:{},", entries.cells().join(","))
            }
            Clues::Views => {
                let mut frame = Grid::from_fn(side + 2, side + 2, |_| None);
                self.given_cells().for_each(|((row, column), given)| frame[(row + 1, column + 1)] = Some(given));
                self.views.iter().for_each(|(place, line)| frame[*place] = Some(self.in_view(line)));
                typed(&frame)
            }
        }
    }

    fn minizinc(&self) -> String {
        let (side, places) = (self.side(), self.places());
        let mut houses: Vec<Vec<Position>> = places.rows().chain(places.columns()).collect();
        if matches!(self.clues, Clues::Boxes | Clues::Killer) {
            houses.extend(places.boxes(side.isqrt(), side.isqrt()).chain(self.cages.iter().map(|cage| cage.0.clone())));
        }
        let x = |(row, column): Position| format!("x[{}]", row * side + column);
        let houses = houses.into_iter().map(|house| format!("all_different({})", array(house, side)));
        let givens = self.given_cells().map(|(cell, given)| format!("{} = {given}", x(cell)));
        let cages = self.cages.iter().map(|cage| {
            format!(
                "{} = {}",
                joined(cage.0.iter().copied().map(x), ["+", "*"][usize::from(cage.1)]),
                self.target(cage)
            )
        });
        let signs = self.signs.iter().map(|&[a, b]| format!("{} > {}", x(a), x(b)));
        let views = self.views.iter().map(|(_, line)| {
            let (towers, hidden) = (array(line.iter().copied(), side), self.in_view(line) - 1);
            format!("let {{ any: t = {towers} }} in sum(i in 2..{side})(t[i] > max(t[1..i-1])) = {hidden}")
        });
        minizinc(
            side * side,
            &format!("1..{side}"),
            givens.chain(houses).chain(cages).chain(signs).chain(views),
            "satisfy",
        )
    }

    fn pin(&mut self, rival: &[i64], random: &mut Rng) -> bool {
        let differing = self.answer.positions().zip(rival).filter(|&(cell, &value)| self.answer[cell] as i64 != value);
        let chosen = random.choice(differing.collect::<Vec<_>>());
        chosen.map(|(cell, _)| self.givens[cell] = Some(self.answer[cell])).is_some()
    }

    /// A wrong given that no other in its row or column gives away.
    fn damage(&mut self, random: &mut Rng) {
        loop {
            let ((row, column), value) =
                ((random.usize(..self.side()), random.usize(..self.side())), random.usize(1..=self.side()));
            let seen = [self.givens.row(row), self.givens.column(column)].concat();
            if value != self.answer[(row, column)]
                && self.givens[(row, column)].is_none()
                && !seen.contains(&Some(value))
            {
                return self.givens[(row, column)] = Some(value);
            }
        }
    }
}
