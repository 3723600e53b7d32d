//! Constraints on graphs: connectivity and a single loop over Boolean edges, and circuits over successors.

mod circuit;
mod connected;
mod single_loop;

use std::sync::Arc;

pub use self::circuit::{circuit, subcircuit};
pub use self::connected::connected;
pub use self::single_loop::single_loop;
use super::shared::bad_argument;
use crate::lists::Lists;
use crate::model::{Atom, Constraint};

/// An undirected edge, and the atom that chooses it.
type Edge = (usize, usize, Atom);

/// An edge as one of its ends sees it.
#[derive(Clone, Copy)]
struct Link {
    to: u32,
    edge: u32,
    atom: Atom,
}

struct Graph {
    node_count: usize,
    edges: Vec<Edge>,
    /// By node. An edge from a node to itself is there twice.
    links: Lists<Link>,
}

impl Graph {
    /// Builds a constraint on the graph, unless an edge names a node that is not there.
    fn constrain(node_count: usize, edges: Vec<Edge>, build: impl FnOnce(Arc<Self>) -> Constraint) -> Constraint {
        if let Some((a, b, _)) = edges.iter().find(|edge| edge.0.max(edge.1) >= node_count) {
            return bad_argument(format!("an edge joins nodes {a} and {b}, but the graph has {node_count}, from 0"));
        }
        let both_ways = |(edge, &(a, b, atom)): (u32, &Edge)| {
            [(a, b), (b, a)].map(|(from, to)| (from, Link { to: to as u32, edge, atom }))
        };
        let links = Lists::new(node_count, (0..).zip(&edges).flat_map(both_ways));
        build(Arc::new(Self { node_count, edges, links }))
    }

    /// The nodes that can be reached from `start` over the links that `follows` accepts. It marks them in `seen`,
    /// and does not ask about links to nodes that are marked.
    fn flood(&self, start: usize, seen: &mut [bool], mut follows: impl FnMut(&Link) -> bool) -> Vec<usize> {
        let (mut reached, mut done) = (vec![start], 0);
        seen[start] = true;
        while let Some(&node) = reached.get(done) {
            for link in self.links.of(node) {
                if !seen[link.to as usize] && follows(link) {
                    seen[link.to as usize] = true;
                    reached.push(link.to as usize);
                }
            }
            done += 1;
        }
        reached
    }
}

/// A few edges among `node_count` nodes, some of them parallel or from a node to itself.
#[cfg(test)]
fn random_edges(draw: &mut crate::testing::Draw, node_count: usize, most: usize) -> Vec<Edge> {
    let edge = |draw: &mut crate::testing::Draw, index: usize| {
        let step = if draw.one_in(2) { 1 } else { draw.size(0..=node_count) };
        (index % node_count, (index + step) % node_count, draw.atom())
    };
    (0..draw.size(0..=most.min(2 * node_count))).map(|index| edge(draw, index)).collect()
}
