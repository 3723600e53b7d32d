//! Star battle: the same number of stars in each row, column and region, and no two touching.

use csp_core::ClueId;
use csp_formats::{Link, MAPS, Table, cell_name, has_prose, members, regions_from_labels};
use csp_kit::prelude::*;

/// The kind `starbattle`.
pub const KIND: Kind =
    Kind::new("starbattle", "stars in each row, column and region, none touching (and Queens)", LAYOUT, parse)
        .check(|options| options.number("stars", 1..=MAX_SIZE).map(drop))
        .settings(&[Setting::value("stars", "N", "The stars in each row, where the puzzle does not say [default: 1]")]);

/// The side of the largest grid.
pub const MAX_SIZE: usize = 100;

const LAYOUT: Layout = MAPS
    .titles(|text| has_prose(text) && stated_stars(text).is_none())
    .complete_once(|text| stated_stars(text).is_none());

/// A star battle. Its cells run row by row, with 1 for a star.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StarBattle {
    /// The stars in each row, column and region.
    pub stars: usize,
    /// The region of each cell of a square grid, numbered from 0.
    pub regions: Grid<usize>,
}

impl StarBattle {
    /// What players count: two lines side by side hold their stars in 2x2 blocks that take one each. The more stars
    /// there are, the fewer blocks are to spare.
    fn post_strips(&self, model: &mut Model, cells: &Grid<IntVar>, lines: &[ClueId], apart: ClueId) {
        let size = cells.width();
        // Whether there is a star round each corner, those on the edge of the grid included.
        let has_star = Grid::from_fn(size + 1, size + 1, |(r, c)| {
            let block = [(1, 1), (1, 0), (0, 1), (0, 0)].map(|(up, left)| (r.wrapping_sub(up), c.wrapping_sub(left)));
            let has_star = model.int_var(0..=1);
            let stars = block.into_iter().filter_map(|cell| cells.get(cell)).map(|&cell| cell.ge(1));
            model.implied([apart], exactly_one(stars.chain([has_star.le(0)])));
            has_star
        });
        let strips = (1..size).map(|r| has_star.row(r)).chain((1..size).map(|c| has_star.column(c)));
        for (strip, pair) in strips.zip(lines.chunks(size).flat_map(|lines| lines.windows(2))) {
            let tiling = |first: usize| sum(strip[first..].iter().step_by(2)).eq(2 * self.stars as i64);
            model.implied([pair[0], pair[1], apart], tiling(0) & tiling(1));
        }
    }
}

impl Puzzle for StarBattle {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let size = self.regions.width();
        let cells = model.grid(size, size, 0..=1);
        let full = |cells: Vec<IntVar>| match self.stars {
            1 => exactly_one(cells.iter().map(|&cell| cell.ge(1))),
            stars => sum(cells).eq(stars as i64),
        };
        let lines: Vec<ClueId> = named_lines(&cells).map(|(name, line)| model.rule(name, full(line))).collect();
        for region in members(&self.regions) {
            model.clue(format!("the region at {}", cell_name(region[0])), full(cells.pick(region)));
        }
        let corners = cells.positions().filter(|&(row, column)| row > 0 && column > 0);
        let blocks =
            corners.map(|(r, c)| [(r - 1, c - 1), (r - 1, c), (r, c - 1), (r, c)].map(|cell| cells[cell].ge(1)));
        let apart = model.rule("stars never touch", all(blocks.map(at_most_one)));
        if self.stars > 1 {
            self.post_strips(model, &cells, &lines, apart);
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.regions.width())
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let mut board = Board::new(self.regions.height(), self.regions.width());
        board.regions(|place| self.regions[place]);
        let is_partial = (0..marks.len()).any(|cell| marks.value(cell).is_none());
        for (cell, place) in board.places().enumerate() {
            board[place].fill = Fill::Tint(self.regions[place]);
            match marks.value(cell) {
                Some(1) => board[place].text = "★".into(),
                Some(_) if is_partial => board[place].text = "×".into(),
                _ => {}
            }
        }
        if self.stars > 1 {
            board.margin(Side::Right, 0, [format!("{}★", self.stars)]);
        }
        board.into()
    }

    fn value_name(&self, _cell: usize, value: i64) -> String {
        if value == 1 { "a star" } else { "empty" }.into()
    }
}

/// The number in a line such as `stars 2`, `Stars: 2` or `2 stars`.
fn stated_stars(text: &str) -> Option<&str> {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_key = |word: &str| word.eq_ignore_ascii_case("stars") || word.eq_ignore_ascii_case("star");
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    match (words.next()?, words.next()?, words.next()) {
        (key, number, None) if is_key(key) && is_number(number) => Some(number),
        (number, key, None) if is_key(key) && is_number(number) => Some(number),
        _ => None,
    }
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let line = record.first();
    let (stated, regions) = match Link::find(record, &["starbattle"], MAX_SIZE)? {
        Some(link) if link.height != link.width => return Err(line.error("the grid must be square")),
        Some(link) => (Some(link.part(0)), link.regions(link.part(1))?),
        None => {
            let stated = stated_stars(line.text);
            let table = Table::new(record, &record.lines[usize::from(stated.is_some())..], MAX_SIZE)?;
            let labels = table.square(|_, label| Ok(label))?;
            let mut regions = regions_from_labels(&labels);
            // Case tells regions apart only where there would be too few without it.
            if regions.cells().contains(&regions.width()) {
                regions = regions_from_labels(&labels.map(|label| label.to_uppercase()));
            }
            (stated, regions)
        }
    };
    let (size, count) = (regions.width(), members(&regions).len());
    if count != size {
        return Err(line.error(format!("a {size}x{size} grid needs {size} regions, but this has {count}")));
    }
    let stars =
        line.number(stated.or(record.options.get("stars")).unwrap_or("1"), "the number of stars", 1..=MAX_SIZE)?;
    Ok(Instance::new(StarBattle { stars, regions }))
}
