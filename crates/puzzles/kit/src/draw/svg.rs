//! Draws as SVG, with presentation attributes alone so that any viewer or printer shows the same.

use std::f64::consts::TAU;

use super::board::{Board, Fill, Ink, Lattice, Place, SIDES, Side};
use super::{Drawing, Graph};

/// The side of a square, in pixels. The other sizes are chosen by eye to suit it.
const SQUARE: f64 = 40.0;
/// The room for one clue in a margin.
const CLUE: f64 = 26.0;
const PADDING: f64 = 14.0;
const CAGE_INSET: f64 = 3.5;
const CAPTION: f64 = 20.0;

const BLACK: &str = "#1b1f24";
const BLUE: &str = "#1859c4";
const GREY: &str = "#5f6772";
const FAINT: &str = "#bcc2ca";
const SHADE: &str = "#e3e6ea";
const TINTS: [&str; 10] =
    ["#ffd9ad", "#b9d7ff", "#bfe8b8", "#f9c2e6", "#fff3a8", "#cbc3f7", "#ffb8ae", "#b5efee", "#dcd6b4", "#d9dde3"];

type Point = (f64, f64);

/// Drawings laid out in rows on one page.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pictures: Vec<Picture>,
}

impl Sheet {
    /// Adds a drawing with a line of text, which may be empty, under it.
    pub fn add(&mut self, drawing: &Drawing, caption: &str) {
        let mut picture = match drawing {
            Drawing::Board(drawing) => board(drawing),
            Drawing::Graph(drawing) => graph(drawing),
            Drawing::Text(drawing) => text(drawing),
        };
        if !caption.is_empty() {
            picture.width = picture.width.max(7.0 * caption.chars().count() as f64);
            picture.text((picture.width / 2.0, picture.height + CAPTION / 4.0), 13.0, GREY, "", caption);
            picture.height += CAPTION;
        }
        self.pictures.push(picture);
    }

    /// How many drawings there are.
    pub fn len(&self) -> usize {
        self.pictures.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    /// The document, with about the proportions of an upright page: six drawings make two columns.
    pub fn to_svg(&self) -> String {
        let largest = |size: fn(&Picture) -> f64| self.pictures.iter().map(size).fold(1.0, f64::max);
        let (slot_width, slot_height) = (largest(|picture| picture.width), largest(|picture| picture.height));
        let columns = self.len().isqrt().max(1);
        let (width, height) = (slot_width * columns as f64, slot_height * self.len().div_ceil(columns) as f64);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"
        );
        for (index, picture) in self.pictures.iter().enumerate() {
            let (x, y) = (slot_width * (index % columns) as f64, slot_height * (index / columns) as f64);
            svg += &format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", picture.elements);
        }
        svg + "</svg>\n"
    }
}

#[derive(Clone, Debug)]
struct Picture {
    width: f64,
    height: f64,
    elements: String,
}

impl Picture {
    /// A picture with padding round the given size.
    fn new(width: f64, height: f64) -> Self {
        Self { width: (width + 2.0 * PADDING).ceil(), height: (height + 2.0 * PADDING).ceil(), elements: String::new() }
    }

    /// Text whose middle is at the height of `at`. `extra` is further attributes, each after a space.
    fn text(&mut self, (x, y): Point, size: f64, colour: &str, extra: &str, text: &str) {
        // XML has no way to write most control characters, even escaped.
        let text = html_escape::encode_text(text).replace(char::is_control, "?");
        let y = y + 0.35 * size;
        self.elements += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.0}\" fill=\"{colour}\"{extra}>{text}</text>\n"
        );
    }

    fn lines(&mut self, lines: impl IntoIterator<Item = (Point, Point)>, colour: &str, width: f64, extra: &str) {
        let path: String =
            lines.into_iter().map(|((x1, y1), (x2, y2))| format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}")).collect();
        if !path.is_empty() {
            self.elements += &format!(
                "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" \
                 stroke-linecap=\"round\"{extra}/>\n"
            );
        }
    }

    fn circle(&mut self, (x, y): Point, radius: f64, fill: &str) {
        self.elements +=
            &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{BLACK}\"/>\n");
    }
}

fn text(text: &str) -> Picture {
    let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let mut picture = Picture::new(8.5 * longest as f64, 18.0 * text.lines().count() as f64);
    for (row, line) in text.lines().enumerate() {
        let monospace = " font-family=\"monospace\" text-anchor=\"start\" xml:space=\"preserve\"";
        picture.text((PADDING, PADDING + 18.0 * (row as f64 + 0.5)), 14.0, BLACK, monospace, line);
    }
    picture
}

/// The vertices stand on a circle, in order.
fn graph(graph: &Graph) -> Picture {
    const VERTEX: f64 = 13.0;
    let count = graph.colours.len() as f64;
    let radius = (count * 2.5 * VERTEX / TAU).max(100.0);
    let mut picture = Picture::new(2.0 * (radius + VERTEX), 2.0 * (radius + VERTEX));
    let centre = picture.width / 2.0;
    let at = |vertex: usize| {
        let (sine, cosine) = (TAU * vertex as f64 / count).sin_cos();
        (centre + radius * sine, centre - radius * cosine)
    };
    picture.lines(graph.edges.iter().map(|&(from, to)| (at(from), at(to))), FAINT, 0.8, "");
    for (vertex, colour) in graph.colours.iter().enumerate() {
        // Steps of the golden angle keep any number of hues apart.
        let fill = colour.map_or("white".into(), |colour| format!("hsl({}, 75%, 76%)", colour * 1375 / 10 % 360));
        picture.circle(at(vertex), VERTEX, &fill);
        picture.text(at(vertex), 11.0, BLACK, "", &graph.names[vertex]);
    }
    picture
}

fn board(board: &Board) -> Picture {
    let [top, right, bottom, left] = SIDES.map(|side| CLUE * board.margin_depth(side) as f64);
    let (width, height) = (SQUARE * board.columns as f64, SQUARE * board.rows as f64);
    let picture = Picture::new(left + width + right, top + height + bottom);
    let mut painter = Painter { board, picture, origin: (PADDING + left, PADDING + top) };
    painter.fills();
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
            let (x, y) = towards(self.centre(place), Side::Top, SQUARE / 2.0, -SQUARE / 2.0);
            self.picture.elements +=
                &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{SQUARE}\" height=\"{SQUARE}\" fill=\"{colour}\"/>\n");
        }
    }

    fn borders(&mut self) {
        let (board, half) = (self.board, SQUARE / 2.0);
        let [mut lattice, mut walls, mut cages, mut tracks, mut signs] = [const { Vec::new() }; 5];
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
            match board.lattice {
                Lattice::Lines => lattice.push((from, to)),
                Lattice::Dots => lattice.extend([(from, from), (to, to)]),
                Lattice::None => {}
            }
            walls.extend(border.wall.then_some((from, to)));
            tracks.extend(border.track.then_some((from, to)));
        }
        let (colour, width) = if board.lattice == Lattice::Dots { (GREY, 4.0) } else { (FAINT, 1.0) };
        self.picture.lines(lattice, colour, width, "");
        self.picture.lines(cages, GREY, 1.0, " stroke-dasharray=\"2 3\"");
        self.picture.lines(walls, BLACK, 2.5, "");
        self.picture.lines(tracks, BLUE, 4.0, "");
        self.picture.lines(signs, BLACK, 1.8, "");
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
        self.picture.lines(lines, BLUE, 2.5, "");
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
        for candidate in &square.candidates {
            let (slot, slots) = candidate.slot;
            let across = slots.saturating_sub(1).isqrt() + 1;
            let step = (SQUARE - 6.0 - 2.0 * drop) / across as f64;
            let offset = |index: usize, of: usize| step * (index as f64 - (of as f64 - 1.0) / 2.0);
            let at = (x + offset(slot % across, across), y + drop + offset(slot / across, slots.div_ceil(across)));
            let data = format!(" data-cell=\"{}\" data-value=\"{}\"", candidate.cell, candidate.value);
            self.picture.text(at, (0.85 * step).min(14.0), GREY, &data, &candidate.text);
        }
    }

    fn margins(&mut self) {
        let (last_row, last_column) = (self.board.rows.saturating_sub(1), self.board.columns.saturating_sub(1));
        for side in SIDES {
            for (line, distance, clue) in self.board.margin_clues(side) {
                let place = [(0, line), (line, last_column), (last_row, line), (line, 0)][side as usize];
                let at = towards(self.centre(place), side, SQUARE / 2.0 + CLUE * (distance as f64 + 0.6), 0.0);
                self.picture.text(at, 18.0, BLACK, " font-weight=\"bold\"", clue);
            }
        }
    }
}
