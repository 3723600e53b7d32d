//! The few shapes that every picture is made of, as SVG elements, one to a line.

pub(super) const PADDING: f64 = 14.0;
pub(super) const BLACK: &str = "#1b1f24";
pub(super) const GREY: &str = "#5f6772";
pub(super) const FAINT: &str = "#bcc2ca";

pub(super) type Point = (f64, f64);

/// Appends text and numbers to a string. With `format!`, writing the numbers took nine tenths of a drawing's time.
macro_rules! put {
    ($svg:expr, $($piece:expr),+) => {{ $(Piece::put($piece, &mut $svg);)+ }};
}

trait Piece {
    fn put(self, svg: &mut String);
}

impl Piece for &str {
    #[inline]
    fn put(self, svg: &mut String) {
        svg.push_str(self);
    }
}

/// To a tenth of a pixel. Nothing is drawn at a negative place.
impl Piece for f64 {
    fn put(self, svg: &mut String) {
        let tenths = (10.0 * self + 0.5) as u64;
        svg.push_str(itoa::Buffer::new().format(tenths / 10));
        if !tenths.is_multiple_of(10) {
            svg.extend(['.', char::from(b'0' + (tenths % 10) as u8)]);
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub width: f64,
    pub height: f64,
    pub elements: String,
}

impl Picture {
    /// A picture with padding round the given size.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width: (width + 2.0 * PADDING).ceil(), height: (height + 2.0 * PADDING).ceil(), elements: String::new() }
    }

    /// Text whose middle is at the height of `at`. `extra` is further attributes, each after a space.
    pub fn text(&mut self, (x, y): Point, size: f64, colour: &str, extra: &str, text: &str) {
        let mut text = html_escape::encode_text(text);
        // XML has no way to write most control characters, even escaped.
        if text.contains(char::is_control) {
            text = text.replace(char::is_control, "?").into();
        }
        put!(self.elements, "<text x=\"", x, "\" y=\"", y + 0.35 * size, "\" font-size=\"", size);
        put!(self.elements, "\" fill=\"", colour, "\"", extra, ">", &*text, "</text>\n");
    }

    pub fn lines(&mut self, lines: &[(Point, Point)], colour: &str, width: f64, extra: &str) {
        if lines.is_empty() {
            return;
        }
        put!(self.elements, "<path d=\"");
        for &((x1, y1), (x2, y2)) in lines {
            put!(self.elements, "M", x1, " ", y1, "L", x2, " ", y2);
        }
        put!(self.elements, "\" fill=\"none\" stroke=\"", colour, "\" stroke-width=\"", width);
        put!(self.elements, "\" stroke-linecap=\"round\"", extra, "/>\n");
    }

    pub fn square(&mut self, (x, y): Point, side: f64, fill: &str) {
        put!(self.elements, "<rect x=\"", x, "\" y=\"", y, "\" width=\"", side, "\" height=\"", side);
        put!(self.elements, "\" fill=\"", fill, "\"/>\n");
    }

    /// Adds the picture to a document, with its top left corner at `x` and `y`.
    pub fn place(&self, (x, y): Point, svg: &mut String) {
        put!(*svg, "<g transform=\"translate(", x, " ", y, ")\">\n", &*self.elements, "</g>\n");
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str) {
        put!(self.elements, "<circle cx=\"", x, "\" cy=\"", y, "\" r=\"", radius);
        put!(self.elements, "\" fill=\"", fill, "\" stroke=\"", BLACK, "\"/>\n");
    }
}
