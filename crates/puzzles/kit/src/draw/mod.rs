//! Pictures of puzzles. A puzzle says what is on its board; this module draws it in a terminal or as SVG.

mod board;
mod graph;
mod svg;
mod terminal;

pub use board::{Board, Candidate, Fill, Ink, Lattice, Place, Side, Square};
pub use graph::Graph;
pub use svg::Sheet;

/// What a puzzle looks like, apart from any medium.
#[derive(Clone, Debug)]
pub enum Drawing {
    /// A rectangle of squares.
    Board(Board),
    /// Vertices joined by edges.
    Graph(Graph),
    /// Lines of plain text, for what has no picture.
    Text(String),
}

impl Drawing {
    /// Lines for a terminal. With `colour`, givens are bold; without it they stand in parentheses.
    pub fn to_terminal(&self, colour: bool) -> String {
        match self {
            Self::Board(board) => terminal::board(board, colour),
            Self::Graph(graph) => graph.legend(),
            Self::Text(text) => text.lines().map(|line| format!("{line}\n")).collect(),
        }
    }

    /// A standalone SVG document. [`Sheet`] puts several drawings in one.
    pub fn to_svg(&self) -> String {
        let mut sheet = Sheet::default();
        sheet.add(self, "");
        sheet.to_svg()
    }
}

impl From<Board> for Drawing {
    fn from(board: Board) -> Self {
        Self::Board(board)
    }
}

impl From<Graph> for Drawing {
    fn from(graph: Graph) -> Self {
        Self::Graph(graph)
    }
}
