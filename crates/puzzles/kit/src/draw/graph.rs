//! A graph with coloured vertices.

use std::collections::BTreeMap;

/// Vertices and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Each vertex's colour, from 1, where it has one.
    pub colours: Vec<Option<usize>>,
    /// Each vertex's name.
    pub names: Vec<String>,
    /// Pairs of positions in `colours`.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    /// The vertices of each colour, which a terminal shows better than it would the edges.
    pub(super) fn legend(&self) -> String {
        let mut classes: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (name, colour) in self.names.iter().zip(&self.colours) {
            if let Some(colour) = colour {
                classes.entry(*colour).or_default().push(name.replace(char::is_control, "?"));
            }
        }
        let heading = format!("{} vertices, {} edges\n", self.colours.len(), self.edges.len());
        classes.iter().fold(heading, |text, (colour, class)| text + &format!("colour {colour}: {}\n", class.join(" ")))
    }
}
