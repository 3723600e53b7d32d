//! An undirected graph, and the structure in it that bounds the number of colours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The search for cliques stops after looking at this many neighbours for each edge of the graph.
const CLIQUE_STEPS_PER_EDGE: usize = 400;
/// Or this many in all, which takes about a tenth of a second.
const MAX_CLIQUE_STEPS: usize = 50_000_000;

/// An undirected graph without self-loops. Vertices count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// In ascending order.
    neighbours: Vec<Vec<usize>>,
    names: Vec<String>,
}

impl Graph {
    /// A graph of `size` vertices, which messages number from 1. Repeated edges and self-loops are dropped.
    ///
    /// # Panics
    /// If an edge names a vertex that is not below `size`.
    pub fn new(size: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut neighbours = vec![Vec::new(); size];
        for (a, b) in edges.into_iter().filter(|(a, b)| a != b) {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self { neighbours, names: Vec::new() }
    }

    /// The same with a name for each vertex.
    #[must_use]
    pub fn named(self, names: Vec<String>) -> Self {
        Self { names, ..self }
    }

    /// The number of vertices.
    pub fn size(&self) -> usize {
        self.neighbours.len()
    }

    /// A vertex's name, or else its number from 1.
    pub fn name(&self, vertex: usize) -> String {
        self.names.get(vertex).cloned().unwrap_or_else(|| (vertex + 1).to_string())
    }

    /// Each edge once, the smaller vertex first, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size()).flat_map(|a| self.neighbours[a].iter().filter(move |&&b| a < b).map(move |&b| (a, b)))
    }

    /// The vertices from `first` on, each next being the one with the most neighbours before it.
    pub(super) fn tightest_order(&self, first: &[usize]) -> Vec<usize> {
        const PLACED: u64 = u64::MAX;
        // Ties go to the most neighbours in all, and then the first vertex. A key is the neighbours
        // before a vertex and then that rank, in one word, to keep a large heap small.
        let mut by_rank: Vec<usize> = (0..self.size()).rev().collect();
        by_rank.sort_by_key(|&vertex| self.neighbours[vertex].len());
        let mut keys = vec![0_u64; self.size()];
        by_rank.iter().zip(0..).for_each(|(&vertex, rank)| keys[vertex] = rank);
        first.iter().for_each(|&vertex| keys[vertex] += (self.size() as u64) << 32);
        let (mut waiting, mut order) = (BinaryHeap::from(keys.clone()), Vec::new());
        while let Some(key) = waiting.pop().filter(|_| order.len() < self.size()) {
            let vertex = by_rank[key as u32 as usize];
            if std::mem::replace(&mut keys[vertex], PLACED) != PLACED {
                order.push(vertex);
                for &other in &self.neighbours[vertex] {
                    if keys[other] != PLACED {
                        keys[other] += 1 << 32;
                        waiting.push(keys[other]);
                    }
                }
            }
        }
        order
    }

    /// An upper bound on the fewest colours: what it takes to give each vertex in turn its first free colour.
    pub(super) fn enough_colours(&self, order: &[usize]) -> usize {
        let (mut colours, mut denied_to) = (vec![0; self.size()], vec![usize::MAX; self.size() + 2]);
        for &vertex in order {
            self.neighbours[vertex].iter().for_each(|&other| denied_to[colours[other]] = vertex);
            colours[vertex] = 1 + denied_to[1..].iter().take_while(|&&denied| denied == vertex).count();
        }
        colours.into_iter().max().unwrap_or(1)
    }

    /// The largest cliques found by growing one greedily from each vertex. They are distinct and of one size.
    pub(super) fn large_cliques(&self) -> Vec<Vec<usize>> {
        let mut starts: Vec<usize> = (0..self.size()).collect();
        starts.sort_by_key(|&vertex| Reverse(self.neighbours[vertex].len()));
        let mut steps_left = MAX_CLIQUE_STEPS.min(CLIQUE_STEPS_PER_EDGE * (self.edges().count() + 1));
        let (mut cliques, mut largest) = (Vec::<Vec<usize>>::new(), 0);
        // For each vertex, how many of its neighbours are candidates.
        let mut inner_degrees = vec![0; self.size()];
        for start in starts {
            if steps_left == 0 || self.neighbours[start].len() + 1 < largest {
                break;
            }
            let mut tally = |inner_degrees: &mut [i32], vertex: usize, change: i32| {
                steps_left = steps_left.saturating_sub(self.neighbours[vertex].len());
                self.neighbours[vertex].iter().for_each(|&other| inner_degrees[other] += change);
            };
            let (mut clique, mut candidates) = (vec![start], self.neighbours[start].clone());
            candidates.iter().for_each(|&vertex| tally(&mut inner_degrees, vertex, 1));
            while let Some(&best) = candidates.iter().rev().max_by_key(|&&vertex| inner_degrees[vertex]) {
                let is_hopeless = clique.len() + candidates.len() < largest;
                let drops_out = |other: &mut usize| is_hopeless || self.neighbours[best].binary_search(other).is_err();
                candidates.extract_if(.., drops_out).for_each(|vertex| tally(&mut inner_degrees, vertex, -1));
                clique.push(best);
            }
            if clique.len() > largest {
                largest = clique.len();
                cliques.clear();
            }
            clique.sort_unstable();
            if clique.len() == largest && cliques.len() < super::MAX_CLIQUES && !cliques.contains(&clique) {
                cliques.push(clique);
            }
        }
        cliques
    }
}
