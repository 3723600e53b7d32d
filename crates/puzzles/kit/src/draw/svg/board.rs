//! The picture of a board.

use super::picture::{BLACK, FAINT, GREY, PADDING, Picture, Point};
use crate::draw::board::{Board, Fill, Ink, Lattice, Place, SIDES, Side};

/// The side of a square, in pixels. The other sizes are chosen by eye to suit it.
const SQUARE: f64 = 40.0;
/// The room for one clue in a margin.
const CLUE: f64 = 26.0;
const CAGE_INSET: f64 = 3.5;

const BLUE: &str = "#1859c4";
const SHADE: &str = "#e3e6ea";
const TINTS: [&str; 10] =
    ["#ffd9ad", "#b9d7ff", "#bfe8b8", "#f9c2e6", "#fff3a8", "#cbc3f7", "#ffb8ae", "#b5efee", "#dcd6b4", "#d9dde3"];

pub(super) fn picture(board: &Board) -> Picture {
    let [top, right, bottom, left] = SIDES.map(|side| CLUE * board.margin_depth(side) as f64);
    let (width, height) = (SQUARE * board.columns as f64, SQUARE * board.rows as f64);
    let picture = Picture::new(left + width + right, top + height + bottom);
    let mut painter = Painter { board, picture, origin: (PADDING + left, PADDING + top) };
    painter.fills();
    painter.lattice();
    painter.borders();
    painter.bridges();
    for place in board.places() {
        painter.square(place);
    }
    painter.margins();
    painter.picture
}

/// The step that leads out through `side`.
fn outward(side: Side) -> Point {
    [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)][side as usize]
}

/// The point `out` towards `side` from `centre`, and then `along` that side, clockwise.
fn towards(centre: Point, side: Side, out: f64, along: f64) -> Point {
    let (x, y) = outward(side);
    (centre.0 + x * out - y * along, centre.1 + y * out + x * along)
}

struct Painter<'a> {
    board: &'a Board,
    picture: Picture,
    origin: Point,
}

impl Painter<'_> {
    fn centre(&self, (row, column): Place) -> Point {
        (self.origin.0 + SQUARE * (column as f64 + 0.5), self.origin.1 + SQUARE * (row as f64 + 0.5))
    }

    fn fills(&mut self) {
        for place in self.board.places() {
            let colour = match self.board[place].fill {
                Fill::None => continue,
                Fill::Shade => SHADE,
                Fill::Solid => BLACK,
                Fill::Tint(tint) => TINTS[tint % TINTS.len()],
            };
            self.picture.square(towards(self.centre(place), Side::Top, SQUARE / 2.0, -SQUARE / 2.0), SQUARE, colour);
        }
    }

    fn lattice(&mut self) {
        let (&Board { rows, columns, .. }, (left, top)) = (self.board, self.origin);
        let corner = |row: usize, column: usize| (left + SQUARE * column as f64, top + SQUARE * row as f64);
        let mut lines: Vec<_> = (0..=rows).map(|row| (corner(row, 0), corner(row, columns))).collect();
        match self.board.lattice {
            Lattice::Lines => {
                lines.extend((0..=columns).map(|column| (corner(0, column), corner(rows, column))));
                self.picture.lines(&lines, FAINT, 1.0, "");
            }
            Lattice::Dots => {
                let dots = (0..=rows).flat_map(|row| (0..=columns).map(move |column| corner(row, column)));
                self.picture.lines(&Vec::from_iter(dots.map(|dot| (dot, dot))), GREY, 4.0, "");
            }
            Lattice::None => {}
        }
    }

    fn borders(&mut self) {
        let (board, half) = (self.board, SQUARE / 2.0);
        let [mut walls, mut cages, mut tracks, mut signs] = [const { Vec::new() }; 4];
        for (place, side) in board.places().flat_map(|place| SIDES.map(|side| (place, side))) {
            let (border, centre) = (board.border(place, side), self.centre(place));
            let at = |out, along| towards(centre, side, out, along);
            if border.cage {
                let inside = half - CAGE_INSET;
                cages.push((at(inside, -self.cage_reach(place, side, 3)), at(inside, self.cage_reach(place, side, 1))));
            }
            if border.smaller == Some(side) {
                signs.extend([-5.0, 5.0].map(|along| (at(half - 4.0, along), at(half + 4.0, 0.0))));
            }
            if matches!(side, Side::Right | Side::Bottom) && board.neighbour(place, side).is_some() {
                continue; // The neighbour draws it.
            }
            let (from, to) = (at(half, -half), at(half, half));
            walls.extend(border.wall.then_some((from, to)));
            tracks.extend(border.track.then_some((from, to)));
        }
        self.picture.lines(&cages, GREY, 1.0, " stroke-dasharray=\"2 3\"");
        self.picture.lines(&walls, BLACK, 2.5, "");
        self.picture.lines(&tracks, BLUE, 4.0, "");
        self.picture.lines(&signs, BLACK, 1.8, "");
    }

    /// How far from the middle of `side` a cage's inset outline runs, towards the side `turns` quarter turns on.
    fn cage_reach(&self, place: Place, side: Side, turns: usize) -> f64 {
        let onward = SIDES[(side as usize + turns) % 4];
        match self.board.neighbour(place, onward).filter(|_| !self.board.border(place, onward).cage) {
            None => SQUARE / 2.0 - CAGE_INSET,
            Some(next) if self.board.border(next, side).cage => SQUARE / 2.0,
            Some(_) => SQUARE / 2.0 + CAGE_INSET,
        }
    }

    fn bridges(&mut self) {
        let mut lines = Vec::new();
        for &(from, to, count) in &self.board.bridges {
            let side = if from.0 == to.0 { Side::Right } else { Side::Bottom };
            for line in 0..count {
                let along = 7.0 * (f64::from(line) - f64::from(count - 1) / 2.0);
                lines.push((towards(self.centre(from), side, 0.0, along), towards(self.centre(to), side, 0.0, along)));
            }
        }
        self.picture.lines(&lines, BLUE, 2.5, "");
    }

    fn square(&mut self, place: Place) {
        let (square, (x, y)) = (&self.board[place], self.centre(place));
        if square.circled {
            self.picture.circle((x, y), 0.4 * SQUARE, "white");
        }
        let mut drop = 0.0;
        if !square.label.is_empty() {
            drop = 3.0;
            let corner = (x - SQUARE / 2.0 + 5.0, y - SQUARE / 2.0 + 9.5);
            self.picture.text(corner, 9.0, BLACK, " text-anchor=\"start\"", &square.label);
        }
        if !square.text.is_empty() {
            let (colour, weight) =
                if square.ink == Ink::Answer { (BLUE, "") } else { (BLACK, " font-weight=\"bold\"") };
            let size = (50.0 / square.text.chars().count() as f64).min(22.0);
            return self.picture.text((x, y + drop), size, colour, weight, &square.text);
        }
        let mut data = String::new();
        for candidate in &square.candidates {
            let (slot, slots) = candidate.slot;
            let across = slots.saturating_sub(1).isqrt() + 1;
            let step = (SQUARE - 6.0 - 2.0 * drop) / across as f64;
            let offset = |index: usize, of: usize| step * (index as f64 - (of as f64 - 1.0) / 2.0);
            let at = (x + offset(slot % across, across), y + drop + offset(slot / across, slots.div_ceil(across)));
            data.clear();
            data.extend([" data-cell=\"", itoa::Buffer::new().format(candidate.cell), "\""]);
            data.extend([" data-value=\"", itoa::Buffer::new().format(candidate.value), "\""]);
            self.picture.text(at, (0.85 * step).min(14.0), GREY, &data, &candidate.text);
        }
    }

    fn margins(&mut self) {
        for side in SIDES {
            for (line, distance, clue) in self.board.margin_clues(side) {
                let at = towards(
                    self.centre(self.board.at_edge(side, line)),
                    side,
                    SQUARE / 2.0 + CLUE * (distance as f64 + 0.6),
                    0.0,
                );
                self.picture.text(at, 18.0, BLACK, " font-weight=\"bold\"", clue);
            }
        }
    }
}
