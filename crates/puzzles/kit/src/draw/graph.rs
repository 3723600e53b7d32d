//! A graph with coloured vertices.

use std::collections::BTreeMap;

/// Vertices, numbered from 1 in the picture, and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Each vertex's colour, from 1, where it has one.
    pub colours: Vec<Option<usize>>,
    /// Pairs of positions in `colours`.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    /// The vertices of each colour, which a terminal shows better than it would the edges.
    pub(super) fn legend(&self) -> String {
        let mut classes: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (vertex, colour) in self.colours.iter().enumerate() {
            if let Some(colour) = colour {
                classes.entry(*colour).or_default().push((vertex + 1).to_string());
            }
        }
        let heading = format!("{} vertices, {} edges\n", self.colours.len(), self.edges.len());
        classes.iter().fold(heading, |text, (colour, class)| text + &format!("colour {colour}: {}\n", class.join(" ")))
    }
}
