//! Draws a board with box-drawing characters. A row or column of borders takes room only if something is on it.

mod canvas;

use std::borrow::Cow;
use std::iter::{once, repeat_n};

use anstyle::{Ansi256Color, AnsiColor, Style};

use self::canvas::Canvas;
use super::board::{Board, Border, Fill, Ink, Lattice, Place, SIDES, Side, Square};

/// Junctions by the weight (none, light, heavy) of their arms, read as a base-3 number: up, right, down, left.
const JUNCTIONS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";
/// Pale backgrounds from the 256-colour palette.
const TINTS: [u8; 10] = [223, 153, 157, 219, 229, 147, 217, 159, 187, 183];
const SHADE: u8 = 250;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ANSWER: Style = AnsiColor::Cyan.on_default();

pub(super) fn board(board: &Board, colour: bool) -> String {
    let layout = Layout::new(board, colour);
    let mut canvas = Canvas::new(layout.x.end, colour);
    layout.borders(&mut canvas);
    for place in board.places() {
        layout.square(&mut canvas, place);
    }
    layout.bridges(&mut canvas);
    layout.margins(&mut canvas);
    canvas.finish()
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// What a square shows: its text, or else its candidates side by side.
fn content(square: &Square) -> Cow<'_, str> {
    if !square.text.is_empty() || square.candidates.is_empty() {
        return square.text.as_str().into();
    }
    let marks: Vec<&str> = square.candidates.iter().map(|candidate| candidate.text.as_str()).collect();
    marks.join(if square.candidates.iter().any(|candidate| candidate.slot.1 > 9) { "," } else { "" }).into()
}

/// Where the squares and borders along one axis fall on the canvas.
struct Axis {
    squares: Vec<usize>,
    borders: Vec<Option<usize>>,
    end: usize,
}

impl Axis {
    /// Squares of `size` from `start`, with `pad` on each side of a border that is `shown`, and `gap` for any other.
    fn new(start: usize, shown: &[bool], size: usize, pad: usize, gap: usize) -> Self {
        let mut axis = Self { squares: Vec::new(), borders: Vec::new(), end: start };
        for (line, &is_shown) in shown.iter().enumerate() {
            let before = if line == 0 { 0 } else { pad };
            axis.borders.push(is_shown.then_some(axis.end + before));
            axis.end += if is_shown {
                before + 1 + pad
            } else if line == 0 {
                pad
            } else {
                gap
            };
            if line + 1 < shown.len() {
                axis.squares.push(axis.end);
                axis.end += size;
            }
        }
        axis
    }
}

struct Layout<'a> {
    board: &'a Board,
    x: Axis,
    y: Axis,
    square_width: usize,
    /// 1 if a line for labels stands above each square's text.
    label_height: usize,
    margin_width: usize,
    has_cages: bool,
    parenthesise_givens: bool,
}

impl<'a> Layout<'a> {
    fn new(board: &'a Board, colour: bool) -> Self {
        let any = |test: fn(&Square) -> bool| board.squares.iter().any(test);
        let widest_clue = |sides: [Side; 2]| {
            sides.iter().flat_map(|&side| board.margin_clues(side)).map(|clue| width(clue.2)).max().unwrap_or(0)
        };
        let widest_square = board.squares.iter().map(|square| width(&content(square)).max(width(&square.label))).max();
        let square_width = widest_square.unwrap_or(0).max(widest_clue([Side::Top, Side::Bottom])).max(1);
        let margin_width = widest_clue([Side::Left, Side::Right]) + 1;
        let label_height = usize::from(any(|square| !square.label.is_empty()));
        let parenthesise_givens = !colour
            && any(|square| square.ink == Ink::Given)
            && any(|square| square.ink == Ink::Answer && !content(square).is_empty());
        let painted = colour && any(|square| matches!(square.fill, Fill::Shade | Fill::Tint(_)));

        let has = |test: fn(Border) -> bool| {
            board.places().any(|place| SIDES.iter().any(|&side| test(board.border(place, side))))
        };
        let has_cages = has(|border| border.cage);
        // Walls that stop short of the frame would leave the squares unevenly spaced.
        let wall = |place, side| board.border(place, side).wall;
        let is_uneven = |place @ (row, column): Place| {
            wall(place, Side::Left) != wall((0, column), Side::Left)
                || wall(place, Side::Top) != wall((row, 0), Side::Top)
        };
        let spacious = board.lattice != Lattice::Lines
            || has_cages
            || has(|border| border.smaller.is_some())
            || board.places().any(is_uneven);
        let used = |border: Border| spacious || border.wall || border.track;
        let columns: Vec<bool> = (0..=board.columns)
            .map(|column| (0..board.rows).any(|row| used(board.border((row, column), Side::Left))))
            .collect();
        let rows: Vec<bool> = (0..=board.rows)
            .map(|row| (0..board.columns).any(|column| used(board.border((row, column), Side::Top))))
            .collect();
        let gap = 1 + usize::from(parenthesise_givens || painted);
        let x = Axis::new(board.margin_depth(Side::Left) * margin_width, &columns, square_width, 1, gap);
        let y = Axis::new(board.margin_depth(Side::Top), &rows, 1 + label_height, 0, 0);
        Self { board, x, y, square_width, label_height, margin_width, has_cages, parenthesise_givens }
    }

    /// 0 for no line, 1 for a light one and 2 for a heavy one. Among cages, walls are what is heavy.
    fn weight(&self, border: Border) -> usize {
        match (border.track, border.wall, border.cage) {
            (true, ..) | (_, true, true) => 2,
            (_, false, false) => 0,
            _ => 1,
        }
    }

    fn stroke(&self, border: Border, [light, heavy, dotted]: [char; 3]) -> (char, Style) {
        match self.weight(border) {
            0 => (' ', PLAIN),
            1 if self.has_cages && !border.cage => (dotted, DIM),
            1 => (light, PLAIN),
            _ => (heavy, if border.track { ANSWER } else { PLAIN }),
        }
    }

    fn borders(&self, canvas: &mut Canvas) {
        let (board, height) = (self.board, 1 + self.label_height);
        for (column, x) in self.x.borders.iter().enumerate().filter_map(|(column, x)| Some((column, (*x)?))) {
            for (row, &top) in self.y.squares.iter().enumerate() {
                let border = board.border((row, column), Side::Left);
                let (line, style) = self.stroke(border, ['│', '┃', '┊']);
                (top..top + height).for_each(|y| canvas.paint(x, y, [line], style));
                if let Some(side) = border.smaller {
                    canvas.put(x, top + self.label_height, if side == Side::Right { ">" } else { "<" }, BOLD);
                }
            }
        }
        for (row, y) in self.y.borders.iter().enumerate().filter_map(|(row, y)| Some((row, (*y)?))) {
            for (column, &left) in self.x.squares.iter().enumerate() {
                let border = board.border((row, column), Side::Top);
                let (line, style) = self.stroke(border, ['─', '━', '┈']);
                canvas.paint(left - 1, y, repeat_n(line, self.square_width + 2), style);
                if let Some(side) = border.smaller {
                    canvas.put(left + self.square_width - 1, y, if side == Side::Bottom { "v" } else { "^" }, BOLD);
                }
            }
            for (column, x) in self.x.borders.iter().enumerate().filter_map(|(column, x)| Some((column, (*x)?))) {
                self.junction(canvas, x, y, (row, column));
            }
        }
    }

    fn junction(&self, canvas: &mut Canvas, x: usize, y: usize, (row, column): Place) {
        let board = self.board;
        let arms = [
            row.checked_sub(1).map(|above| board.border((above, column), Side::Left)),
            Some(board.border((row, column), Side::Top)),
            Some(board.border((row, column), Side::Left)),
            column.checked_sub(1).map(|left| board.border((row, left), Side::Top)),
        ]
        .map(Option::unwrap_or_default);
        let index = arms.iter().fold(0, |index, &arm| 3 * index + self.weight(arm));
        if index == 0 && board.lattice == Lattice::Dots {
            canvas.put(x, y, "·", DIM);
        } else {
            let style = if arms.iter().any(|arm| arm.track) { ANSWER } else { PLAIN };
            canvas.paint(x, y, JUNCTIONS.chars().nth(index), style);
        }
    }

    fn square(&self, canvas: &mut Canvas, place: Place) {
        let square = &self.board[place];
        let (left, top, size) = (self.x.squares[place.1], self.y.squares[place.0], self.square_width);
        let y = top + self.label_height;
        let background = match square.fill {
            Fill::None => None,
            Fill::Solid => return canvas.paint(left, y, repeat_n('█', size + 1), PLAIN),
            Fill::Shade => Some(SHADE),
            Fill::Tint(tint) => Some(TINTS[tint % TINTS.len()]),
        };
        let on_paper = |style: Style| match background {
            None => style,
            Some(colour) => style.fg_color(Some(AnsiColor::Black.into())).bg_color(Some(Ansi256Color(colour).into())),
        };
        if background.is_some() {
            (top..=y).for_each(|y| canvas.paint(left - 1, y, repeat_n(' ', size + 2), on_paper(PLAIN)));
        }
        canvas.put(left, top, &square.label, on_paper(DIM));

        let mut text = content(square);
        if text.is_empty() && self.board.lattice == Lattice::Lines {
            text = "·".into();
        }
        let style = match square.ink {
            _ if square.text.is_empty() => DIM,
            Ink::Answer => ANSWER,
            Ink::Given | Ink::Clue => BOLD,
        };
        let x = left + size - width(&text);
        if square.circled || (self.parenthesise_givens && square.ink == Ink::Given) {
            canvas.paint(x - 1, y, once('(').chain(text.chars()).chain([')']), on_paper(style));
        } else {
            canvas.put(x, y, &text, on_paper(style));
        }
    }

    fn bridges(&self, canvas: &mut Canvas) {
        let middle = |(row, column): Place| {
            (self.x.squares[column] + self.square_width - 1, self.y.squares[row] + self.label_height)
        };
        for &(from, to, count) in &self.board.bridges {
            let ((left, top), (right, bottom)) = (middle(from), middle(to));
            let strength = usize::from(count.min(4)) - 1;
            if top == bottom {
                let length = (right - left).saturating_sub(self.square_width + 2);
                canvas.put(left + 2, top, &["─", "═", "≡", "≣"][strength].repeat(length), ANSWER);
            } else {
                (top + 1..bottom).for_each(|y| canvas.put(left, y, ["│", "║", "⦀", "█"][strength], ANSWER));
            }
        }
    }

    fn margins(&self, canvas: &mut Canvas) {
        for side in SIDES {
            let depth = self.board.margin_depth(side);
            for (line, distance, clue) in self.board.margin_clues(side) {
                let (end, y) = match side {
                    Side::Top => (self.x.squares[line] + self.square_width, depth - 1 - distance),
                    Side::Bottom => (self.x.squares[line] + self.square_width, self.y.end + distance),
                    Side::Left => ((depth - distance) * self.margin_width - 1, self.y.squares[line]),
                    Side::Right => (self.x.end + (distance + 1) * self.margin_width - 1, self.y.squares[line]),
                };
                canvas.put(end - width(clue), y, clue, BOLD);
            }
        }
    }
}
