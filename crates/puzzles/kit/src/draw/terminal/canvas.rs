//! Text that is put together in any order.

use std::fmt::Write;

use anstyle::Style;

/// Styled characters, growing to fit what is put on it.
pub(super) struct Canvas {
    /// Each character with its place in `styles`.
    lines: Vec<Vec<(char, u8)>>,
    styles: Vec<Style>,
    has_colour: bool,
    usual_width: usize,
}

impl Canvas {
    pub fn new(usual_width: usize, has_colour: bool) -> Self {
        Self { lines: Vec::new(), styles: vec![Style::new()], has_colour, usual_width }
    }

    pub fn put(&mut self, x: usize, y: usize, text: &str, style: Style) {
        self.paint(x, y, text.chars(), style);
    }

    pub fn paint(&mut self, x: usize, y: usize, characters: impl IntoIterator<Item = char>, style: Style) {
        let style = if self.has_colour { self.number(style) } else { 0 };
        while self.lines.len() <= y {
            self.lines.push(vec![(' ', 0); self.usual_width]);
        }
        let line = &mut self.lines[y];
        for (character, x) in characters.into_iter().zip(x..) {
            if x >= line.len() {
                line.resize(x + 1, (' ', 0));
            }
            line[x] = (if character.is_control() { '?' } else { character }, style);
        }
    }

    /// There are a few styles on each of a dozen backgrounds, so a byte is enough.
    fn number(&mut self, style: Style) -> u8 {
        self.styles.iter().position(|&known| known == style).unwrap_or_else(|| {
            self.styles.push(style);
            self.styles.len() - 1
        }) as u8
    }

    pub fn finish(self) -> String {
        let mut text = String::with_capacity(2 * self.lines.len() * self.usual_width);
        for line in &self.lines {
            let end = line.iter().rposition(|&slot| slot != (' ', 0)).map_or(0, |last| last + 1);
            for run in line[..end].chunk_by(|a, b| a.1 == b.1) {
                let style = (run[0].1 > 0).then(|| self.styles[usize::from(run[0].1)]);
                style.inspect(|style| _ = write!(text, "{style}"));
                text.extend(run.iter().map(|slot| slot.0));
                style.inspect(|style| _ = write!(text, "{style:#}"));
            }
            text.push('\n');
        }
        text
    }
}
