//! Graph colouring: neighbours differ in colour, with the fewest colours or a given number.

mod graph;
mod read;

use csp_kit::prelude::*;

pub use self::graph::Graph;

/// The kind `colouring`.
pub const KIND: Kind = Kind::new("colouring", "the fewest colours for a graph", Layout::FILE, parse)
    .settings(&[Setting::value("colours", "K", "Use at most K colours, instead of looking for the fewest")])
    .check(|options| match options.number("colours", 1..=MAX_VERTICES)? {
        None if options.exhaustive => Err(OptionError::new("colours", "needed to count or list colourings")),
        _ => Ok(()),
    });

/// The most vertices that are read.
pub const MAX_VERTICES: usize = 1_000_000;
/// Enough for the rows and columns of a board, or the exam slots of a timetable.
const MAX_CLIQUES: usize = 100;

/// A graph to colour. Its cells are the colours of the vertices, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colouring {
    /// The graph.
    pub graph: Graph,
    /// What is asked for.
    pub goal: Goal,
}

/// What is asked of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A colouring with the fewest colours.
    Fewest,
    /// A colouring with at most this many. Of those that only rename the colours, the model keeps one.
    Any(usize),
    /// Every colouring with at most this many.
    Every(usize),
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let goal = match record.options.number("colours", 1..=MAX_VERTICES).ok().flatten() {
        None => Goal::Fewest,
        Some(colours) if record.options.exhaustive => Goal::Every(colours),
        Some(colours) => Goal::Any(colours),
    };
    Ok(Instance::new(Colouring { graph: read::read(record)?, goal }))
}

impl Puzzle for Colouring {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        let graph = &self.graph;
        let cliques = graph.large_cliques();
        let largest = cliques.first().map_or(&[][..], Vec::as_slice);
        let order = graph.tightest_order(largest);
        let most = match self.goal {
            Goal::Fewest => graph.enough_colours(&order),
            Goal::Any(colours) => graph.enough_colours(&order).min(colours),
            Goal::Every(colours) => colours,
        } as i64;
        let colours = model.int_vars(graph.size(), 1..=most);
        let names: Vec<String> = (0..graph.size()).map(|vertex| graph.name(vertex)).collect();
        let edges: Vec<(usize, usize)> = graph.edges().collect();
        let differ = |&(a, b): &(usize, usize)| {
            model.clue(
                ["the edge ", &names[a], "–", &names[b]].concat(),
                csp_core::Rule::NotEqual(colours[a], colours[b]),
            )
        };
        let clues: Vec<_> = edges.iter().map(differ).collect();

        let used = if self.goal == Goal::Fewest { model.int_var(1..=most) } else { IntVar::constant(most) };
        if self.goal == Goal::Fewest {
            colours.iter().for_each(|&colour| model.post(colour.le(used)));
            model.minimise(used);
        }
        if !matches!(self.goal, Goal::Every(_)) {
            model.post(value_precedence(1..=most, order.iter().map(|&vertex| colours[vertex])));
        }

        // A clique needs a colour for each vertex. With none to spare, it has every colour.
        for clique in &cliques {
            let size = clique.len() as i64;
            let pairs = clique.iter().flat_map(|&a| clique.iter().map(move |&b| (a, b)));
            let own_edges = pairs.filter_map(|pair| edges.binary_search(&pair).ok()).map(|edge| clues[edge]);
            let has = |colour| any(clique.iter().map(|&vertex| colours[vertex].eq(colour)).chain([used.gt(size)]));
            model.implied(own_edges, used.ge(size) & all((1..=size).map(has)));
        }
        colours
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let colours = (0..marks.len()).map(|vertex| marks.value(vertex).map(|colour| colour as usize)).collect();
        let names = (0..marks.len()).map(|vertex| self.graph.name(vertex)).collect();
        csp_kit::draw::Graph { colours, names, edges: self.graph.edges().collect() }.into()
    }

    fn cell_name(&self, vertex: usize) -> String {
        format!("vertex {}", self.graph.name(vertex))
    }

    fn value_name(&self, _vertex: usize, colour: i64) -> String {
        format!("colour {colour}")
    }

    fn notation(&self) -> Notation {
        Notation::Spaced
    }

    fn should_be_unique(&self) -> bool {
        false
    }
}
