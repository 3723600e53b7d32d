//! The chosen nodes are connected. One depth-first search finds the nodes out of reach, and the bridges and
//! articulation points (Tarjan, 1972) that separate chosen nodes. Domain consistent, in linear time.
//!
//! A reason is two nodes and a minimal cut between them.

use std::sync::Arc;

use super::{Graph, Link};
use crate::model::{Assignment, Atom, Constraint, IntVar};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Why};

/// A payload is the number of a node or edge times 4, plus one of these.
const UNREACHABLE: u32 = 0;
const ARTICULATION: u32 = 1;
const BRIDGE: u32 = 2;

/// The nodes whose atoms hold form one piece, or there are none.
///
/// Each edge is `(node, node, atom)`, with nodes counted from 0. It joins its ends where its atom and both of theirs
/// hold, and is not otherwise tied to them. Pass [`Atom::TRUE`] for nodes or edges that are always there.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let shaded = model.bool_vars(4);
/// model.post(connected(&shaded, (0..3).map(|cell| (cell, cell + 1, Atom::TRUE))));
/// assert_eq!(model.solver().count()?, Count::Exact(11));
/// # Ok::<(), ModelError>(())
/// ```
pub fn connected(
    nodes: impl IntoIterator<Item = impl Into<Atom>>,
    edges: impl IntoIterator<Item = (usize, usize, Atom)>,
) -> Constraint {
    let nodes: Vec<Atom> = nodes.into_iter().map(Into::into).collect();
    Graph::constrain(nodes.len(), edges.into_iter().collect(), |graph| Connected::new(graph, nodes, false).into())
}

#[derive(Clone)]
pub(super) struct Connected {
    graph: Arc<Graph>,
    nodes: Vec<Atom>,
    is_redundant: bool,
    /// By node: its place in the search from 1, or 0 if it was not reached.
    order: Vec<u32>,
    path: Vec<Visit>,
    /// The payloads of the inferences to make.
    found: Vec<u32>,
}

/// A node on the path of the search.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    /// The edge that led here.
    edge: u32,
    links_done: u32,
    /// The earliest place that the subtree has another edge to.
    low: u32,
    has_chosen: bool,
}

impl Connected {
    pub fn new(graph: Arc<Graph>, nodes: Vec<Atom>, is_redundant: bool) -> Self {
        Self { order: vec![0; nodes.len()], graph, nodes, is_redundant, path: Vec::new(), found: Vec::new() }
    }

    fn search(&mut self, cx: &impl Context, root: usize) {
        let Self { graph, nodes, order, path, found, .. } = self;
        order.fill(0);
        order[root] = 1;
        let (mut visit, mut clock) =
            (Visit { node: root as u32, edge: u32::MAX, links_done: 0, low: 1, has_chosen: true }, 1);
        loop {
            if let Some(link) = graph.links.of(visit.node as usize).get(visit.links_done as usize) {
                visit.links_done += 1;
                let (to, atom) = (link.to as usize, nodes[link.to as usize]);
                if link.edge == visit.edge || cx.is_false(link.atom) {
                    continue;
                } else if order[to] != 0 {
                    visit.low = visit.low.min(order[to]);
                } else if !cx.is_false(atom) {
                    clock += 1;
                    order[to] = clock;
                    path.push(visit);
                    visit = Visit {
                        node: link.to,
                        edge: link.edge,
                        links_done: 0,
                        low: clock,
                        has_chosen: cx.is_true(atom),
                    };
                }
                continue;
            }
            let Some(parent) = path.pop() else { return };
            if visit.has_chosen && visit.low >= order[parent.node as usize] {
                found.push(4 * parent.node + ARTICULATION);
                found.extend((visit.low > order[parent.node as usize]).then_some(4 * visit.edge + BRIDGE));
            }
            visit =
                Visit { low: parent.low.min(visit.low), has_chosen: parent.has_chosen | visit.has_chosen, ..parent };
        }
    }
}

impl Propagator for Connected {
    fn scope(&self) -> Vec<IntVar> {
        self.nodes.iter().chain(self.graph.edges.iter().map(|edge| &edge.2)).map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let mut seen: Vec<bool> = self.nodes.iter().map(|&atom| !values.is_true(atom)).collect();
        if let Some(start) = seen.iter().position(|&seen| !seen) {
            self.graph.flood(start, &mut seen, |link| values.is_true(link.atom));
        }
        seen.into_iter().all(|seen| seen)
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.nodes.iter().flat_map(|&atom| [atom, !atom]).for_each(|atom| setup.wake_when(atom));
        self.graph.edges.iter().for_each(|edge| setup.wake_when(!edge.2));
        setup.priority(Priority::Slow);
        if self.is_redundant {
            setup.optional();
        }
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let Some(root) = self.nodes.iter().position(|&atom| cx.is_true(atom)) else { return Ok(()) };
        self.found.clear();
        self.search(cx, root);
        let unreached = || (0..self.nodes.len()).filter(|&node| self.order[node] == 0);
        // A conflict goes first, so that nothing is inferred in vain.
        for node in unreached().find(|&node| cx.is_true(self.nodes[node])).into_iter().chain(unreached()) {
            cx.set(!self.nodes[node], |why| why.later(4 * node as u32 + UNREACHABLE))?;
        }
        self.found.iter().try_for_each(|&payload| {
            let number = payload as usize / 4;
            let atom = if payload % 4 == BRIDGE { self.graph.edges[number].2 } else { self.nodes[number] };
            cx.set(atom, |why| why.later(payload))
        })
    }

    fn explain(&self, _: Atom, payload: u32, why: &mut Why) {
        let (graph, nodes, number, kind) = (&*self.graph, &self.nodes, payload / 4, payload % 4);
        // With the inference denied, two nodes that must be chosen lie apart.
        let is_denied =
            |link: &Link| kind == BRIDGE && link.edge == number || kind == ARTICULATION && link.to == number;
        let is_open =
            |link: &Link| !is_denied(link) && !why.is_false(link.atom) && !why.is_false(nodes[link.to as usize]);
        let earliest_unseen = |seen: &[bool]| {
            let chosen = (0..nodes.len()).filter(|&node| !seen[node] && why.is_true(nodes[node]));
            chosen.min_by_key(|&node| why.since(nodes[node])).expect("the search found one")
        };
        let mut seen = vec![false; nodes.len()];
        let a = if kind == UNREACHABLE { number as usize } else { earliest_unseen(&seen) };
        let around_a = graph.flood(a, &mut seen, is_open);
        let b = earliest_unseen(&seen);
        let around_b = graph.flood(b, &mut seen, is_open);
        why.all([b, a][..if kind == UNREACHABLE { 1 } else { 2 }].iter().map(|&node| nodes[node]));

        // The cut is what a flood from the other node meets of the smaller piece's border.
        let (inner, outer) = if around_a.len() <= around_b.len() { (around_a, b) } else { (around_b, a) };
        let mut is_walled = vec![false; nodes.len()];
        for link in inner.iter().flat_map(|&node| graph.links.of(node)) {
            is_walled[link.to as usize] |= !is_denied(link) && !why.is_false(link.atom);
        }
        let mut is_inner = vec![false; nodes.len()];
        inner.iter().for_each(|&node| (is_inner[node], is_walled[node]) = (true, true));
        seen.fill(false);
        graph.flood(outer, &mut seen, |link| {
            let to = link.to as usize;
            if is_walled[to] && !is_denied(link) {
                why.add(if is_inner[to] { !link.atom } else { !nodes[to] });
            }
            !is_walled[to] && !is_denied(link)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::graph::random_edges;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn is_domain_consistent() {
        let harness = Harness::new(|draw| {
            let nodes: Vec<Atom> =
                (0..draw.size(0..=6)).map(|_| if draw.one_in(4) { Atom::TRUE } else { draw.atom() }).collect();
            connected(&nodes, random_edges(draw, nodes.len(), 8))
        });
        harness.consistency(Consistency::Domain).assert();
    }
}
