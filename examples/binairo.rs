//! A puzzle of your own, with the whole command line: `cargo run --example binairo -- generate --format grid`
//!
//! Binairo: fill the grid with 0 and 1, as many of each in every row and column, and never three alike side by side.

use std::sync::Arc;

use csp_kit::prelude::*;

struct Binairo {
    size: usize,
}

impl Puzzle for Binairo {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = model.grid(self.size, self.size, 0..=1);
        for (name, line) in named_lines(&cells) {
            let mixed = line.windows(3).map(|three| sum(three).ge(1) & sum(three).le(2));
            model.rule(name, all(mixed) & sum(&line).eq(self.size as i64 / 2));
        }
        cells.cells().to_vec()
    }

    fn columns(&self) -> Option<usize> {
        Some(self.size)
    }
}

/// A given counts its cell's values from 1, and 0 is a blank.
const SIGNS: [char; 3] = ['.', '0', '1'];

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let mut givens = Vec::new();
    for line in &record.lines {
        for sign in line.words().flat_map(str::chars) {
            let given = SIGNS.iter().position(|&known| known == sign);
            givens.push(given.ok_or_else(|| line.error(format!("{sign:?} is not 0, 1 or a dot")))? as u8);
        }
    }
    let size = (2..=30).step_by(2).find(|size| size * size == givens.len());
    let size = size.ok_or_else(|| record.first().error("expected a square grid with an even side of up to 30"))?;
    Ok(Instance::with_givens(Binairo { size }, givens))
}

impl Generate for Binairo {
    fn write(&self, givens: &[u8]) -> String {
        givens.iter().map(|&given| SIGNS[usize::from(given)]).collect()
    }
}

/// A long line is a whole puzzle. Short lines are rows, with a blank line after the last.
const LAYOUT: Layout = Layout::PARAGRAPHS.or_line(|line| line.len() > 30 && !line.contains(' '));

const BINAIRO: Kind = Kind::new("binairo", "zeros and ones, balanced and never three alike", LAYOUT, parse)
    .generated_from(|options| Ok(Arc::new(Binairo { size: options.number("size", 2..=30)?.unwrap_or(6) })));

fn main() -> std::process::ExitCode {
    csp_cli::run("binairo", &[BINAIRO])
}
