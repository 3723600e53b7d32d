//! Slitherlinks, hashi and graphs to colour.

use csp_core::{Grid, Position};
use fastrand::Rng;

use super::{Flaw, Plant, array, joined, minizinc, typed};

pub struct Slitherlink {
    inside: Grid<bool>,
    clues: Grid<Option<usize>>,
}

/// How many sides of a cell the loop takes.
fn sides(inside: &Grid<bool>, cell: Position) -> usize {
    let neighbours_inside = inside.neighbours(cell).filter(|&other| inside[other]).count();
    if inside[cell] { 4 - neighbours_inside } else { neighbours_inside }
}

impl Slitherlink {
    /// The inside grows by cells that touch it in one short stretch, so it winds and has no hole.
    pub fn plant(side: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        const RING: [(isize, isize); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
        let mut inside = Grid::from_fn(side, side, |cell| cell == (side / 2, side / 2));
        for _ in 0..3 * side * side * side {
            let cell = (random.usize(..side), random.usize(..side));
            let ring = RING.map(|step| inside.steps(cell, &[step]).any(|other| inside[other]));
            let stretches = (0..8).filter(|&place| ring[place] && !ring[(place + 1) % 8]).count();
            inside[cell] |= stretches == 1 && sides(&inside, cell) == 1;
        }
        let share = if is_sparse { 0.1 } else { 0.6 };
        let clues = Grid::from_fn(side, side, |cell| (random.f64() < share).then(|| sides(&inside, cell)));
        Box::new(Self { inside, clues })
    }
}

impl Plant for Slitherlink {
    fn text(&self) -> String {
        typed(&self.clues)
    }

    /// In a frame of cells that are outside, both the inside and the outside are connected.
    fn minizinc(&self) -> String {
        let side = self.clues.width() + 2;
        let frame = Grid::from_fn(side, side, |(row, column)| row * side + column);
        let edges =
            frame.positions().flat_map(|cell| frame.steps(cell, &[(0, 1), (1, 0)]).map(move |other| [cell, other]));
        let edges: Vec<[usize; 2]> = edges.map(|ends| ends.map(|cell| frame[cell])).collect();
        let [from, to] = [0, 1].map(|end| joined(edges.iter().map(|edge| edge[end] + 1), ","));
        let connected = [1, 0].map(|value| {
            let edges = joined(edges.iter().map(|[a, b]| format!("x[{a}] = {value} /\\ x[{b}] = {value}")), ",");
            format!("connected([{from}], [{to}], [cell = {value} | cell in x], [{edges}])")
        });
        let rules = frame.positions().filter_map(|cell @ (row, column)| {
            let x = frame[cell];
            match self.clues.get((row.wrapping_sub(1), column.wrapping_sub(1))) {
                None => Some(format!("x[{x}] = 0")),
                Some(clue) => {
                    Some(format!("sum(y in {})(y != x[{x}]) = {}", array(frame.neighbours(cell), side), (*clue)?))
                }
            }
        });
        minizinc(side * side, "0..1", rules.chain(connected), "satisfy")
    }

    fn pin(&mut self, rival: &[i64], random: &mut Rng) -> bool {
        let side = self.inside.width();
        let rival = Grid::from_fn(side, side, |(row, column)| rival[row * side + column] == 1);
        let telling = rival.positions().filter(|&cell| sides(&rival, cell) != sides(&self.inside, cell));
        let chosen = random.choice(telling.collect::<Vec<_>>());
        chosen.map(|cell| self.clues[cell] = Some(sides(&self.inside, cell))).is_some()
    }

    fn damage(&mut self, random: &mut Rng) {
        let blanks = self.clues.positions().filter(|&cell| self.clues[cell].is_none());
        if let Some(cell) = random.choice(blanks.collect::<Vec<_>>()) {
            self.clues[cell] = Some(sides(&self.inside, cell) % 3 + 1);
        }
    }
}

pub struct Hashi {
    is_island: Grid<bool>,
    /// The bridges that leave each cell to the right and downwards, over water too.
    bridges: Grid<[usize; 2]>,
    is_sparse: bool,
    mistyped: Option<Position>,
}

/// The cell some steps to the right or downwards.
fn ahead((row, column): Position, direction: usize, steps: usize) -> Position {
    if direction == 0 { (row, column + steps) } else { (row + steps, column) }
}

impl Hashi {
    /// Each new island is joined to an old one.
    pub fn plant(side: usize, is_sparse: bool, random: &mut Rng) -> Box<dyn Plant> {
        let is_island = Grid::from_fn(side, side, |cell| cell == (side / 2, side / 2));
        let mut hashi = Self { bridges: is_island.map(|_| [0; 2]), is_island, is_sparse, mistyped: None };
        for _ in 0..10 * side * side * side {
            let (from, direction, length) =
                ((random.usize(..side), random.usize(..side)), random.usize(..2), random.usize(2..5));
            let to = ahead(from, direction, length);
            let is_free = |cell| hashi.is_island.get(cell) == Some(&false) && hashi.bridges[cell] == [0; 2];
            let is_apart =
                |cell| is_free(cell) && !hashi.is_island.neighbours(cell).any(|other| hashi.is_island[other]);
            let extends = |old, new| hashi.is_island.get(old) == Some(&true) && is_apart(new);
            if (extends(from, to) || extends(to, from)) && (1..length).all(|step| is_free(ahead(from, direction, step)))
            {
                (hashi.is_island[from], hashi.is_island[to]) = (true, true);
                hashi.join(from, direction, length, random.usize(1..=2));
            }
        }
        Box::new(hashi)
    }

    fn join(&mut self, from: Position, direction: usize, length: usize, count: usize) {
        (0..length).for_each(|step| self.bridges[ahead(from, direction, step)][direction] = count);
    }

    /// For each cell of the answer: its island, its direction, and how far the next island is if there is one.
    fn spans(&self) -> Vec<(Position, usize, Option<usize>)> {
        let islands = self.is_island.positions().filter(|&cell| self.is_island[cell]);
        let span = |from, direction| {
            let mut line = (1..).map_while(|step| self.is_island.get(ahead(from, direction, step)));
            (from, direction, line.position(|&is_island| is_island).map(|water| water + 1))
        };
        islands.flat_map(|island| [span(island, 0), span(island, 1)]).collect()
    }

    fn clue(&self, cell @ (row, column): Position) -> usize {
        let arriving = |from, direction: usize| self.bridges.get(from).map_or(0, |bridges| bridges[direction]);
        let own = self.bridges[cell][0] + self.bridges[cell][1] + usize::from(self.mistyped == Some(cell));
        own + arriving((row, column.wrapping_sub(1)), 0) + arriving((row.wrapping_sub(1), column), 1)
    }
}

impl Plant for Hashi {
    fn text(&self) -> String {
        let clue = |cell: Position| {
            if self.is_sparse && cell.0.is_multiple_of(2) { "?".into() } else { self.clue(cell).to_string() }
        };
        let side = self.is_island.width();
        typed(&Grid::from_fn(side, side, |cell| self.is_island[cell].then(|| clue(cell))))
    }

    fn minizinc(&self) -> String {
        let mut numbers = self.is_island.map(|_| 0);
        let (mut touching, mut edges) = (self.is_island.map(|_| Vec::new()), Vec::new());
        for (from, direction, length) in
            self.spans().into_iter().filter_map(|(from, way, length)| Some((from, way, length?)))
        {
            (0..=length).for_each(|step| touching[ahead(from, direction, step)].push(format!("x[{}]", edges.len())));
            edges.push([from, ahead(from, direction, length)]);
        }
        let islands: Vec<Position> = numbers.positions().filter(|&cell| self.is_island[cell]).collect();
        islands.iter().zip(1..).for_each(|(&island, number)| numbers[island] = number);
        let [from, to] = [0, 1].map(|end| joined(edges.iter().map(|edge| numbers[edge[end]]), ","));
        let all = format!("connected([{from}], [{to}], [true | i in 1..{}], [count > 0 | count in x])", islands.len());
        let rules = touching.positions().filter_map(|cell| match &touching[cell][..] {
            spans if self.is_island[cell] => Some(format!("{} = {}", spans.join(" + "), self.clue(cell))),
            [across, down] => Some(format!("{across} = 0 \\/ {down} = 0")),
            _ => None,
        });
        minizinc(edges.len(), "0..2", rules.chain([all]), "satisfy")
    }

    /// Doubles a bridge on which the rival differs, or builds one.
    fn pin(&mut self, rival: &[i64], random: &mut Rng) -> bool {
        let spans = self.spans().into_iter().zip(rival).filter_map(|((from, direction, length), &count)| {
            let is_clear = (1..length?).all(|step| self.bridges[ahead(from, direction, step)][1 - direction] == 0);
            let planted = self.bridges[from][direction];
            (is_clear && planted < 2 && planted as i64 != count).then_some((from, direction, length?))
        });
        let chosen = random.choice(spans.collect::<Vec<_>>());
        chosen.map(|(from, direction, length)| self.join(from, direction, length, 2)).is_some()
    }

    fn damage(&mut self, random: &mut Rng) {
        let small = self.is_island.positions().filter(|&cell| self.is_island[cell] && self.clue(cell) == 3);
        self.mistyped = random.choice(small.collect::<Vec<_>>());
    }
}

pub struct Colouring {
    size: usize,
    edges: Vec<(usize, usize)>,
}

impl Colouring {
    const COLOURS: usize = 5;

    /// One clique of all the colours, and three edges a vertex to later ones nearby.
    pub fn plant(size: usize, _: bool, random: &mut Rng) -> Box<dyn Plant> {
        let colour = |vertex| if vertex < Self::COLOURS { vertex } else { random.usize(..Self::COLOURS) };
        let colours: Vec<usize> = (0..size).map(colour).collect();
        let mut edges: Vec<_> = (0..Self::COLOURS).flat_map(|a| (0..a).map(move |b| (b, a))).collect();
        edges.extend((0..4 * size).map(|edge| (edge / 4, (edge / 4 + random.usize(1..30)) % size)));
        edges.retain(|&(a, b)| colours[a] != colours[b]);
        Box::new(Self { size, edges })
    }
}

impl Plant for Colouring {
    fn text(&self) -> String {
        let edges = self.edges.iter().map(|(a, b)| format!("e {} {}", a + 1, b + 1));
        format!("p edge {} {}\n{}\n", self.size, self.edges.len(), joined(edges, "\n"))
    }

    fn minizinc(&self) -> String {
        minizinc(self.size, "1..10", self.edges.iter().map(|(a, b)| format!("x[{a}] != x[{b}]")), "minimize max(x)")
    }

    fn colours(&self, flaw: Flaw) -> Option<usize> {
        match flaw {
            Flaw::None => None,
            Flaw::Damaged => Some(Self::COLOURS - 1),
            Flaw::Loose | Flaw::Sparse => Some(Self::COLOURS),
        }
    }
}
