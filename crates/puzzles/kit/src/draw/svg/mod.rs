//! Draws as SVG, with presentation attributes alone so that any viewer or printer shows the same.

mod board;
mod picture;

use std::f64::consts::TAU;

use self::picture::{BLACK, FAINT, GREY, PADDING, Picture, Point};
use super::{Drawing, Graph};

const CAPTION: f64 = 20.0;

/// Drawings laid out in rows on one page.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pictures: Vec<Picture>,
}

impl Sheet {
    /// Adds a drawing with a line of text, which may be empty, under it.
    pub fn add(&mut self, drawing: &Drawing, caption: &str) {
        let mut picture = match drawing {
            Drawing::Board(drawing) => board::picture(drawing),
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
        svg.reserve(self.pictures.iter().map(|picture| picture.elements.len() + 64).sum());
        for (index, picture) in self.pictures.iter().enumerate() {
            let (x, y) = (slot_width * (index % columns) as f64, slot_height * (index / columns) as f64);
            picture.place((x, y), &mut svg);
        }
        svg + "</svg>\n"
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
    let longest_name = graph.names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let vertex_radius = (3.0 + 3.0 * longest_name as f64).clamp(13.0, 40.0);
    let count = graph.colours.len() as f64;
    let radius = (count * 2.5 * vertex_radius / TAU).max(100.0);
    let mut picture = Picture::new(2.0 * (radius + vertex_radius), 2.0 * (radius + vertex_radius));
    let centre = picture.width / 2.0;
    let at = |vertex: usize| {
        let (sine, cosine) = (TAU * vertex as f64 / count).sin_cos();
        (centre + radius * sine, centre - radius * cosine)
    };
    let places: Vec<Point> = (0..graph.colours.len()).map(at).collect();
    picture.lines(&Vec::from_iter(graph.edges.iter().map(|&(from, to)| (places[from], places[to]))), FAINT, 0.8, "");
    for (vertex, colour) in graph.colours.iter().enumerate() {
        // Steps of the golden angle keep any number of hues apart.
        let fill = colour.map_or("white".into(), |colour| format!("hsl({}, 75%, 76%)", colour * 1375 / 10 % 360));
        picture.circle(places[vertex], vertex_radius, &fill);
        picture.text(places[vertex], 11.0, BLACK, "", &graph.names[vertex]);
    }
    picture
}
