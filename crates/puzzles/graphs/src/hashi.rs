//! Hashi: join all islands with straight bridges that never cross, as many at each island as its number says.

use csp_core::Position;
use csp_formats::{Digits, GameId, Link, NUMBER_GRIDS, Table, cell_name};
use csp_kit::prelude::*;

use crate::MAX_SIDE;

/// The kind `hashi`.
pub const KIND: Kind = Kind::new("hashi", "bridges that join numbered islands", NUMBER_GRIDS, parse)
    .check(|options| options.number("bridges", 1..=MAX_BRIDGES).map(drop))
    .settings(&[Setting::value(
        "bridges",
        "N",
        "The most bridges between two islands, where the puzzle does not say [default: 2]",
    )]);

/// The most bridges that a puzzle may allow between two islands.
pub const MAX_BRIDGES: i64 = 4;
const MAX_CLUE: i64 = 4 * MAX_BRIDGES;

/// A hashi. Each island in reading order has two cells: its bridges going right, then those going down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hashi {
    height: usize,
    width: usize,
    most_bridges: i64,
    islands: Vec<Island>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Island {
    place: Position,
    clue: Option<i64>,
    /// The next island to the right, and the next below.
    facing: [Option<usize>; 2],
}

impl Hashi {
    /// A puzzle from its map, in which an island is `Some`, with its number if it has one.
    pub fn new(map: &Grid<Option<Option<i64>>>, most_bridges: i64) -> Self {
        let mut islands: Vec<Island> = Vec::new();
        let mut last = [vec![None::<usize>; map.height()], vec![None; map.width()]];
        for (place, clue) in map.positions().filter_map(|place| Some((place, map[place]?))) {
            for (direction, line) in [place.0, place.1].into_iter().enumerate() {
                if let Some(before) = last[direction][line].replace(islands.len()) {
                    islands[before].facing[direction] = Some(islands.len());
                }
            }
            islands.push(Island { place, clue, facing: [None; 2] });
        }
        Self { height: map.height(), width: map.width(), most_bridges, islands }
    }

    /// Each pair of islands that face each other, after the cell that counts its bridges.
    fn spans(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..2 * self.islands.len()).filter_map(|cell| Some((cell, cell / 2, self.islands[cell / 2].facing[cell % 2]?)))
    }

    /// The pairs of cells whose bridges would cross.
    fn crossings(&self) -> Vec<(usize, usize)> {
        let (mut water, mut crossings) = (Grid::from_fn(self.height, self.width, |_| None), Vec::new());
        for (cell, from, to) in self.spans() {
            let ((top, left), (bottom, right)) = (self.islands[from].place, self.islands[to].place);
            let across = (left + 1..right).map(|column| (top, column));
            for place in across.chain((top + 1..bottom).map(|row| (row, left))) {
                crossings.extend(water[place].replace(cell).map(|other| (other, cell)));
            }
        }
        crossings
    }
}

impl Puzzle for Hashi {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let mut cells = vec![IntVar::constant(0); 2 * self.islands.len()];
        let mut ends = vec![Vec::new(); self.islands.len()];
        for (cell, from, to) in self.spans() {
            cells[cell] = model.int_var(0..=self.most_bridges);
            ends[from].push(cells[cell]);
            ends[to].push(cells[cell]);
        }
        let clue = |(island, bridges): (&Island, Vec<IntVar>)| {
            let clue = island.clue?;
            Some(model.clue(format!("the {clue} at {}", cell_name(island.place)), sum(bridges).eq(clue)))
        };
        let clues: Vec<_> = self.islands.iter().zip(ends).map(clue).collect();
        let apart = self.crossings().into_iter().map(|(a, b)| cells[a].le(0) | cells[b].le(0));
        model.rule("bridges never cross", all(apart));
        let edges = self.spans().map(|(cell, from, to)| (from, to, cells[cell].ge(1)));
        let joined = model.rule("all islands are joined", connected(vec![Atom::TRUE; self.islands.len()], edges));

        // Two islands that used each other up would be cut off from the rest.
        for (cell, from, to) in self.spans().filter(|_| self.islands.len() > 2) {
            let shared = self.islands[from].clue.filter(|&clue| self.islands[to].clue == Some(clue));
            if let Some(clue) = shared.filter(|&clue| clue <= self.most_bridges) {
                model.implied([clues[from], clues[to], Some(joined)].into_iter().flatten(), cells[cell].lt(clue));
            }
        }
        cells
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::unframed(self.height, self.width, Lattice::None);
        for island in &self.islands {
            let square = &mut board[island.place];
            square.text = island.clue.map_or("?".into(), |clue| clue.to_string());
            (square.ink, square.circled) = (Ink::Clue, true);
        }
        for (cell, from, to) in self.spans() {
            let certain = marks.value(cell).or(marks.candidates(cell).first().copied()).unwrap_or(0);
            board.bridge(self.islands[from].place, self.islands[to].place, certain as u8);
        }
        board.into()
    }

    fn cell_name(&self, cell: usize) -> String {
        let island = &self.islands[cell / 2];
        match island.facing[cell % 2] {
            Some(other) => format!("{}–{}", cell_name(island.place), cell_name(self.islands[other].place)),
            None => format!("the water {} {}", ["right of", "below"][cell % 2], cell_name(island.place)),
        }
    }

    fn value_name(&self, _cell: usize, value: i64) -> String {
        match value {
            0 => "unbridged".into(),
            1 => "a single bridge".into(),
            2 => "a double bridge".into(),
            _ => format!("{value} bridges"),
        }
    }
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let (line, mut most) = (record.first(), record.options.get("bridges"));
    let map = if let Some(id) = GameId::find(record)? {
        if id.setting('L').is_some() {
            return Err(line.error("ids that forbid loops, with L, are not read"));
        }
        let (width, height) = id.sides(MAX_SIDE)?;
        most = id.setting('m').or(most);
        id.cells(id.description, (height, width), Digits::Single, ("an island", 1..=MAX_CLUE))?
            .map(|clue| clue.map(Some))
    } else if let Some(link) = Link::find(record, &["hashi", "hashikake", "bridges"], MAX_SIDE)? {
        link.cells(|symbol| match symbol.to_digit(16) {
            Some(clue) => Some((Some(clue.into()), 0)),
            None => (symbol == '.').then_some((None, 0)),
        })?
    } else {
        Table::new(record, &record.lines, MAX_SIDE)?.rectangle(record, |row, entry| match entry {
            "?" => Ok(Some(None)),
            _ => Ok(row.number(entry, "an island", 1..=MAX_CLUE)?.map(Some)),
        })?
    };
    if map.cells().iter().all(Option::is_none) {
        return Err(line.error("the grid has no islands"));
    }
    Ok(Instance::new(Hashi::new(&map, line.number(most.unwrap_or("2"), "the most bridges", 1..=MAX_BRIDGES)?)))
}
