//! The chosen edges form one cycle. Clauses keep each node's degree at 0 or 2, a propagator that tracks the ends of
//! each path keeps any from closing early, and connectivity is added as a redundant constraint.
//!
//! A run takes time linear in the undecided edges.

use std::sync::Arc;

use super::Graph;
use super::connected::Connected;
use crate::constraints::shared::post_clause;
use crate::model::{Assignment, Atom, Constraint, Global, IntVar, Model, sum};
use crate::propagator::{Conflict, Context, Propagator, Setup, Trailed, Why};

/// A node with up to this many edges gets a clause for each three of them.
const MAX_CLAUSAL_DEGREE: usize = 8;

/// The far end of a node that is in the middle of a path.
const INTERIOR: u64 = u64::MAX;

/// The edges whose atoms hold form exactly one cycle, which need not visit every node.
///
/// Each edge is `(node, node, atom)`, with nodes counted from 0. Two parallel edges are a cycle, and so is one from a
/// node to itself.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let pairs = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
/// let edges: Vec<_> = pairs.map(|(a, b)| (a, b, model.bool_var())).collect();
/// model.post(single_loop(4, edges));
/// assert_eq!(model.solver().count()?, Count::Exact(7));
/// # Ok::<(), ModelError>(())
/// ```
pub fn single_loop(node_count: usize, edges: impl IntoIterator<Item = (usize, usize, Atom)>) -> Constraint {
    Graph::constrain(node_count, edges.into_iter().collect(), |graph| Constraint::global(SingleLoop(graph)))
}

impl Graph {
    fn edge_vars(&self) -> Vec<IntVar> {
        self.edges.iter().map(|edge| edge.2.var()).collect()
    }

    /// For each piece that the chosen edges form, the degrees of its nodes.
    fn degrees_by_piece(&self, values: Assignment) -> Vec<Vec<usize>> {
        let degree = |node: usize| self.links.of(node).iter().filter(|link| values.is_true(link.atom)).count();
        let (mut seen, mut pieces) = (vec![false; self.node_count], Vec::new());
        for node in 0..self.node_count {
            if !seen[node] && degree(node) > 0 {
                pieces.push(
                    self.flood(node, &mut seen, |link| values.is_true(link.atom)).into_iter().map(degree).collect(),
                );
            }
        }
        pieces
    }
}

struct SingleLoop(Arc<Graph>);

impl Global for SingleLoop {
    fn scope(&self) -> Vec<IntVar> {
        self.0.edge_vars()
    }

    fn holds(&self, values: Assignment) -> bool {
        matches!(&self.0.degrees_by_piece(values)[..], [only] if only.iter().all(|&degree| degree == 2))
    }

    fn decompose(&self, model: &mut Model) {
        let graph = &self.0;
        let visited: Vec<Atom> = (0..graph.node_count)
            .map(|node| post_degree(model, graph.links.of(node).iter().map(|link| link.atom).collect()))
            .collect();
        post_clause(model, visited.iter().copied());
        model.post(Paths::new(graph.clone()));
        model.post(Connected::new(graph.clone(), visited, true));
    }
}

/// Requires none or two of `edges` to hold, and returns the atom that says it is two.
fn post_degree(model: &mut Model, edges: Vec<Atom>) -> Atom {
    let visited = model.define(Model::bool_var);
    edges.iter().for_each(|&edge| post_clause(model, [!edge, visited]));
    if edges.is_empty() || edges.len() > MAX_CLAUSAL_DEGREE {
        model.post(sum(&edges).eq(2 * visited));
        return visited;
    }
    for (i, &edge) in edges.iter().enumerate() {
        post_clause(model, edges[..i].iter().chain(&edges[i + 1..]).copied().chain([!visited]));
        for j in 0..i {
            edges[..j].iter().for_each(|&third| post_clause(model, [!edge, !edges[j], !third]));
        }
    }
    visited
}

/// The chosen edges form either paths or one cycle.
#[derive(Clone)]
struct Paths {
    graph: Arc<Graph>,
    /// The edges, with those that are done first, in order of time. Backtracking shortens that prefix.
    order: Vec<u32>,
    /// The cells that the constants below name.
    counts: Trailed,
    /// By node: the other end of its path, itself if it has no edge, or `INTERIOR`.
    far_ends: Trailed,
    /// Ends of paths whose closing edges are to be ruled out.
    ends: Vec<usize>,
}

impl Paths {
    const DONE: usize = 0;
    const PATHS: usize = 1;
    /// An end of the path that last grew. It may have been the only path, and so free to close.
    const LATEST_END: usize = 2;

    fn new(graph: Arc<Graph>) -> Self {
        let (order, unset) = ((0..graph.edges.len() as u32).collect(), Trailed::default());
        Self { graph, order, counts: unset, far_ends: unset, ends: Vec::new() }
    }

    fn atom(&self, edge: u32) -> Atom {
        self.graph.edges[edge as usize].2
    }

    /// The edges among the first `done` that were chosen, earliest first.
    fn chosen<'a>(&'a self, done: usize, why: &'a Why) -> impl Iterator<Item = u32> {
        self.order[..done].iter().copied().filter(|&edge| why.is_true(self.atom(edge)))
    }

    /// Why `closing` cannot be chosen: it would close a path, and the earliest edge off that path is chosen too.
    fn explain_closing(&self, closing: u32, done: usize, why: &mut Why) {
        let mut is_left = vec![false; self.order.len()];
        self.chosen(done, why).for_each(|edge| is_left[edge as usize] = true);
        let (mut node, goal, _) = self.graph.edges[closing as usize];
        while node != goal {
            let link = self.graph.links.of(node).iter().find(|link| is_left[link.edge as usize]).expect("a path");
            why.add(link.atom);
            (is_left[link.edge as usize], node) = (false, link.to as usize);
        }
        let other = self.order.iter().find(|&&edge| is_left[edge as usize]).expect("another path");
        why.add(self.atom(*other));
    }

    /// Takes in the chosen edge at `order[done]`, and says whether it closed the cycle.
    fn join(&mut self, cx: &mut impl Context, done: usize) -> Result<bool, Conflict> {
        let (edge, paths) = (self.order[done], cx.load(self.counts.at(Self::PATHS)));
        let (a, b, atom) = self.graph.edges[edge as usize];
        let [far_a, far_b] = [a, b].map(|node| cx.load(self.far_ends.at(node)));
        if far_a == INTERIOR || far_b == INTERIOR || a == b && far_a != a as u64 {
            let crowded = self.graph.links.of(if far_a == INTERIOR { a } else { b }).iter().map(|link| link.atom);
            let chosen: Vec<Atom> = crowded.filter(|&atom| cx.is_true(atom)).take(3).collect();
            cx.fail(|why| why.all(chosen))?;
        }
        if far_a == b as u64 {
            if paths > u64::from(a != b) {
                cx.set(!atom, |why| self.explain_closing(edge, done, why))?;
            }
            return Ok(true);
        }
        for (node, far) in [(a, INTERIOR), (b, INTERIOR), (far_a as usize, far_b), (far_b as usize, far_a)] {
            cx.store(self.far_ends.at(node), far);
        }
        cx.store(self.counts.at(Self::PATHS), paths + 1 - u64::from(far_a != a as u64) - u64::from(far_b != b as u64));
        self.ends.push(far_a as usize);
        Ok(false)
    }

    /// Rules out all edges after `order[done]`, which closed the cycle.
    fn finish(&self, cx: &mut impl Context, done: usize) -> Result<(), Conflict> {
        self.order[done + 1..]
            .iter()
            .try_for_each(|&edge| cx.set(!self.atom(edge), |why| why.later(done as u32 + 1)))?;
        cx.store(self.counts.at(Self::DONE), self.order.len() as u64);
        Ok(())
    }
}

impl Propagator for Paths {
    fn scope(&self) -> Vec<IntVar> {
        self.graph.edge_vars()
    }

    fn holds(&self, values: Assignment) -> bool {
        let pieces = self.graph.degrees_by_piece(values);
        pieces.iter().flatten().all(|&degree| degree <= 2)
            && (pieces.len() < 2 || pieces.iter().all(|piece| piece.contains(&1)))
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.graph.edges.iter().for_each(|edge| setup.wake_when(edge.2));
        self.counts = setup.trailed_block([0; 3]);
        self.far_ends = setup.trailed_block(0..self.graph.node_count as u64);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let mut done = cx.load(self.counts.at(Self::DONE)) as usize;
        self.ends.clear();
        let pending = done..self.order.len();
        for place in pending {
            let Some(is_chosen) = cx.truth(self.atom(self.order[place])) else { continue };
            self.order.swap(place, done);
            if is_chosen && self.join(cx, done)? {
                return self.finish(cx, done);
            }
            done += 1;
        }
        cx.store(self.counts.at(Self::DONE), done as u64);
        let Some(&latest) = self.ends.last() else { return Ok(()) };
        self.ends.push(cx.load(self.counts.at(Self::LATEST_END)) as usize);
        cx.store(self.counts.at(Self::LATEST_END), latest as u64);
        if cx.load(self.counts.at(Self::PATHS)) < 2 {
            return Ok(());
        }
        for &end in &self.ends {
            let far = cx.load(self.far_ends.at(end));
            for link in self.graph.links.of(end).iter().filter(|link| u64::from(link.to) == far) {
                // A path of one edge has that edge between its ends.
                if !cx.is_true(link.atom) {
                    cx.set(!link.atom, |why| self.explain_closing(link.edge, done, why))?;
                }
            }
        }
        Ok(())
    }

    /// The cycle is the chosen edges among the first `done`.
    fn explain(&self, _: Atom, done: u32, why: &mut Why) {
        let cycle: Vec<u32> = self.chosen(done as usize, why).collect();
        why.all(cycle.into_iter().map(|edge| self.atom(edge)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::graph::random_edges;
    use crate::testing::Harness;

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| {
            let node_count = draw.size(0..=7);
            single_loop(node_count, random_edges(draw, node_count, 11))
        })
        .assert();
    }

    #[test]
    fn paths_need_no_help_from_the_degrees() {
        Harness::new(|draw| {
            let node_count = draw.size(0..=7);
            Graph::constrain(node_count, random_edges(draw, node_count, 10), |graph| Paths::new(graph).into())
        })
        .assert();
    }
}
