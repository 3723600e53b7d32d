//! Addresses of puzz.link and the other pzprjs sites: `…?kind/width/height/data`.

use csp_kit::prelude::*;

use crate::layout::refuse_other_columns;
use crate::regions::regions_from_links;

/// A puzz.link address.
#[derive(Clone, Debug)]
pub struct Link<'a> {
    /// The line that it is on.
    pub line: Line<'a>,
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
    /// What follows the size, split at slashes.
    parts: Vec<&'a str>,
}

impl<'a> Link<'a> {
    pub(crate) fn is_one(text: &str) -> bool {
        let Some((site, query)) = text.split_once('?') else { return false };
        !site.contains(char::is_whitespace) && query.starts_with(char::is_alphabetic) && query.contains('/')
    }

    /// The address that a record consists of, if it does. It must be for a kind with one of `names`.
    pub fn find(record: &Record<'a>, names: &[&str], longest: usize) -> Result<Option<Self>, ReadError> {
        let line = record.first();
        let Some((_, query)) = line.text.split_once('?').filter(|_| Self::is_one(line.text)) else { return Ok(None) };
        refuse_other_columns(line)?;
        let mut parts = query.split('/');
        let name = parts.next().unwrap_or_default().to_ascii_lowercase();
        if !names.contains(&name.trim_end_matches("_edit").trim_end_matches("_play")) {
            return Err(line.error(format!("this address is for a {name:.20} puzzle, not {}", names[0])));
        }
        let mut side = |what| line.number(parts.next().unwrap_or_default(), what, 1..=longest);
        let (width, height) = (side("the width")?, side("the height")?);
        Ok(Some(Self { line, height, width, parts: parts.collect() }))
    }

    /// A part of the address after the size, counting from 0. One that is missing is empty.
    pub fn part(&self, index: usize) -> &'a str {
        self.parts.get(index).copied().unwrap_or_default()
    }

    /// Reads the first part as a list of cells, in which `g` to `z` skip 1 to 20.
    ///
    /// `decode` gives the content of any other character, and the number of blanks after it.
    pub fn cells<T: Clone>(&self, decode: impl Fn(char) -> Option<(T, usize)>) -> Result<Grid<Option<T>>, ReadError> {
        let (mut cells, expected) = (Vec::new(), self.height * self.width);
        for symbol in self.part(0).chars() {
            if cells.len() >= expected {
                return Err(self.line.error(format!("the address lists more than the grid's {expected} cells")));
            }
            let blanks = if symbol.is_ascii_lowercase() && symbol >= 'g' {
                symbol as usize - 'f' as usize
            } else {
                let unknown = || self.line.error(format!("{symbol:?} has no meaning in this list of cells"));
                let (content, blanks) = decode(symbol).ok_or_else(unknown)?;
                cells.push(Some(content));
                blanks
            };
            cells.resize(cells.len() + blanks, None);
        }
        if cells.len() < expected {
            return Err(self.line.error(format!("the address lists {} of the grid's {expected} cells", cells.len())));
        }
        Ok(Grid::from_fn(self.height, self.width, |(row, column)| cells[row * self.width + column].take()))
    }

    /// Reads walls, five to a base-32 digit: those between side-by-side cells, then those between stacked ones.
    pub fn regions(&self, text: &str) -> Result<Grid<usize>, ReadError> {
        let (height, width) = (self.height, self.width);
        let lengths = [height * (width - 1), (height - 1) * width].map(|borders| borders.div_ceil(5));
        let digits = text.chars().map(|c| c.to_digit(32)).collect::<Option<Vec<_>>>();
        let Some(digits) = digits.filter(|digits| digits.len() == lengths[0] + lengths[1]) else {
            let expected = lengths[0] + lengths[1];
            return Err(self.line.error(format!("the walls of this grid take {expected} characters from 0-9 and a-v")));
        };
        let mut links = Vec::new();
        for (digits, (down, right)) in [(&digits[..lengths[0]], (0, 1)), (&digits[lengths[0]..], (1, 0))] {
            let cells = (0..height - down).flat_map(|row| (0..width - right).map(move |column| (row, column)));
            let open = cells.enumerate().filter(|(border, _)| digits[border / 5] & 16 >> (border % 5) == 0);
            links.extend(open.map(|(_, (row, column))| ((row, column), (row + down, column + right))));
        }
        Ok(regions_from_links(height, width, links))
    }
}
