//! The options that choose a grid's shape, where the input does not say it.

use csp_kit::prelude::*;

use crate::{MAX_SIZE, MIN_SIZE, ShapeError, Sudoku};

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::value("size", "N", "The number of cells along a side"),
    Setting::value("box", "RxC", "The height and width of a box"),
    Setting::flag("diagonal", "Each long diagonal also holds every number"),
    Setting::value("regions", "MAP", "Jigsaw regions in place of boxes: a character for each cell, row by row"),
    Setting::flag("jigsaw", "Each line is a puzzle followed by the map of its regions"),
];

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// The shape of every grid, if the options fix it.
    fixed: Option<Sudoku>,
    has_diagonals: bool,
    /// Each puzzle comes with its own regions.
    pub has_maps: bool,
}

impl Variant {
    pub fn new(options: &Options) -> Result<Self, OptionError> {
        let size = options.number("size", MIN_SIZE..=MAX_SIZE)?;
        let (name, shape) = match (options.get("box"), options.get("regions"), size) {
            (Some(_), Some(_), _) => return Err(OptionError::new("box", "a grid with --regions has no boxes")),
            (Some(text), None, _) => {
                let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
                let sides = text.split_once(['x', 'X']).and_then(|(height, width)| side(height).zip(side(width)));
                let (height, width) = sides.ok_or_else(|| OptionError::new("box", "expected a shape such as 2x3"))?;
                ("box", Some(Sudoku::with_boxes(height, width)))
            }
            (None, Some(map), _) => ("regions", Some(Sudoku::jigsaw(&labels(map)))),
            (None, None, size) => ("size", size.map(Sudoku::new)),
        };
        let fixed = shape.transpose().map_err(|error| OptionError::new(name, error.to_string()))?;
        if let Some((size, shape)) = size.zip(fixed.as_ref()).filter(|(size, shape)| shape.size() != *size) {
            return Err(OptionError::new(name, format!("this makes a grid of size {}, not {size}", shape.size())));
        }
        if options.flag("jigsaw") && fixed.is_some() {
            return Err(OptionError::new("jigsaw", format!("each map gives its grid's shape, so leave out --{name}")));
        }
        Ok(Self { fixed, has_diagonals: options.flag("diagonal"), has_maps: options.flag("jigsaw") })
    }

    /// The size of every grid, if the options fix it.
    pub fn size(&self) -> Option<usize> {
        self.fixed.as_ref().map(Sudoku::size)
    }

    /// The shape of a grid that is `size` wide, which the caller has checked against [`size`](Self::size).
    pub fn shape(&self, size: usize) -> Result<Sudoku, ShapeError> {
        Ok(self.fixed.clone().map_or_else(|| Sudoku::new(size), Ok)?.diagonals(self.has_diagonals))
    }

    /// The shape of a grid that comes with this map.
    pub fn mapped(&self, map: &str) -> Result<Sudoku, ShapeError> {
        Ok(Sudoku::jigsaw(&labels(map))?.diagonals(self.has_diagonals))
    }

    /// The shape of new puzzles.
    pub fn blank(&self) -> Result<Sudoku, OptionError> {
        if self.has_maps {
            return Err(OptionError::new("jigsaw", "new puzzles need a map; give one with --regions"));
        }
        self.shape(9).map_err(|error| OptionError::new("size", error.to_string()))
    }
}

fn labels(map: &str) -> Vec<char> {
    map.chars().filter(|c| c.is_alphanumeric()).collect()
}
