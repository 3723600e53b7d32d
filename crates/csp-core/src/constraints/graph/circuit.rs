//! Successors that form one cycle. A circuit is a subcircuit in which no node is its own successor.
//!
//! Beside all-different, `Chains` keeps fixed successors from closing early in linear time, and the redundant
//! `Reachable` keeps all nodes in use strongly connected. Reasons follow Francis and Stuckey (2014).

use std::sync::Arc;

use crate::constraints::all_different;
use crate::constraints::shared::post_index;
use crate::lists::Lists;
use crate::model::{Assignment, Atom, Constraint, Expr, Global, IntVar, Model};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

/// Following `successors` from any node visits every node before it returns. Nodes count from 0.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let next = model.int_vars(5, 0..5);
/// model.post(circuit(&next));
/// assert_eq!(model.solver().count()?, Count::Exact(24));
/// # Ok::<(), ModelError>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Constraint::over(successors, |next| Constraint::global(Circuit { visits_all: next.len() > 1, next }))
}

/// The nodes that are not their own successors form one cycle, or there are none. Nodes count from 0.
pub fn subcircuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Constraint::over(successors, |next| Constraint::global(Circuit { visits_all: false, next }))
}

/// That a node is on the cycle.
#[inline]
fn is_used(next: &[IntVar], node: usize) -> Atom {
    next[node].ne(node as i64)
}

fn is_subcircuit(next: &[IntVar], values: Assignment) -> bool {
    let used: Vec<usize> = (0..next.len()).filter(|&node| values.is_true(is_used(next, node))).collect();
    let Some(&start) = used.first() else { return true };
    let tour = std::iter::successors(Some(start), |&node| next.get(node).map(|&x| values.value(x) as usize));
    tour.skip(1).take(used.len()).position(|node| node == start) == Some(used.len() - 1)
}

struct Circuit {
    next: Vec<IntVar>,
    visits_all: bool,
}

impl Global for Circuit {
    fn scope(&self) -> Vec<IntVar> {
        self.next.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        let uses_all = || (0..self.next.len()).all(|node| values.is_true(is_used(&self.next, node)));
        is_subcircuit(&self.next, values) && (!self.visits_all || uses_all())
    }

    fn decompose(&self, model: &mut Model) {
        let next = &self.next;
        for (node, &x) in next.iter().enumerate() {
            post_index(model, x, next.len());
            if self.visits_all {
                model.post(is_used(next, node));
            }
        }
        model.post(all_different(next));
        model.post(Chains { next: next.clone(), nodes: Vec::new(), used: Vec::new() });
        model.post(Reachable::new(model, next));
    }
}

#[derive(Clone)]
struct Chains {
    next: Vec<IntVar>,
    nodes: Vec<Node>,
    /// The nodes that are known to be on the cycle.
    used: Vec<usize>,
}

/// A node among the fixed successors.
#[derive(Clone, Copy, Default)]
struct Node {
    before: Option<usize>,
    after: Option<usize>,
    /// The first node of its chain, once that has been walked.
    chain: Option<usize>,
}

impl Chains {
    /// Marks the nodes from `start` on, and returns the last. In a cycle that is the one before `start`.
    fn walk(&mut self, start: usize) -> usize {
        let mut node = start;
        loop {
            self.nodes[node].chain = Some(start);
            match self.nodes[node].after.filter(|&after| after != start) {
                Some(after) => node = after,
                None => return node,
            }
        }
    }

    fn add_chain(&self, start: usize, why: &mut Why) {
        let mut node = start;
        while let Some(after) = self.nodes[node].after {
            why.add(self.next[node].eq(after as i64));
            node = after;
            if node == start {
                break;
            }
        }
    }
}

impl Propagator for Chains {
    fn scope(&self) -> Vec<IntVar> {
        self.next.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        is_subcircuit(&self.next, values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        for (node, &x) in self.next.iter().enumerate() {
            // A node that comes into use keeps every chain without it from closing.
            setup.wake_on(x, if setup.contains(x, node as i64) { Wake::Domain } else { Wake::Fixed });
        }
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let len = self.next.len();
        self.nodes.clear();
        self.nodes.resize(len, Node::default());
        self.used.clear();
        for (node, &x) in self.next.iter().enumerate() {
            self.used.extend(cx.is_true(is_used(&self.next, node)).then_some(node));
            let Some(value) = cx.value(x) else { continue };
            let Some(after) = self.nodes.get_mut(value as usize) else { return cx.fail(|why| why.add(x.eq(value))) };
            if let Some(rival) = after.before.replace(node) {
                return cx.fail(|why| why.all([x.eq(value), self.next[rival].eq(value)]));
            }
            self.nodes[node].after = Some(value as usize).filter(|&after| after != node);
        }
        for start in 0..len {
            if let Node { before: None, after: Some(_), .. } = self.nodes[start] {
                let end = self.walk(start);
                let outside = || {
                    self.used.iter().map(|&node| (self.nodes[node].chain, node)).filter(|node| node.0 != Some(start))
                };
                if outside().next().is_some() {
                    cx.remove(self.next[end], start as i64, |why| {
                        self.add_chain(start, why);
                        why.all(
                            outside().map(|(_, node)| is_used(&self.next, node)).min_by_key(|&atom| why.since(atom)),
                        );
                    })?;
                }
            }
        }
        let Some(start) = self.nodes.iter().position(|node| node.after.is_some() && node.chain.is_none()) else {
            return Ok(());
        };
        self.walk(start);
        let others = self.used.iter().copied().chain(0..len).filter(|&node| self.nodes[node].chain != Some(start));
        others.into_iter().try_for_each(|node| cx.set(!is_used(&self.next, node), |why| self.add_chain(start, why)))
    }
}

/// Each node in use can be reached from a root that is, and can reach it.
#[derive(Clone)]
struct Reachable {
    next: Vec<IntVar>,
    /// The declared successors of each node, and its predecessors.
    arcs: Arc<[Lists<u32>; 2]>,
    search: Search,
}

#[derive(Clone, Default)]
struct Search {
    seen: Vec<bool>,
    reached: Vec<usize>,
}

impl Reachable {
    fn new(model: &Model, next: &[IntVar]) -> Self {
        let mut arcs = Vec::new();
        for (from, &x) in next.iter().enumerate() {
            arcs.extend(
                model.domain(x).intersection(&(0..next.len() as i64).into()).values().map(|to| (from, to as usize)),
            );
        }
        let forward = Lists::new(next.len(), arcs.iter().map(|&(from, to)| (from, to as u32)));
        let backward = Lists::new(next.len(), arcs.iter().map(|&(from, to)| (to, from as u32)));
        Self { next: next.to_vec(), arcs: Arc::new([forward, backward]), search: Search::default() }
    }
}

impl Search {
    /// Floods from `root`, against the arcs if `direction` is 1. `has` says whether a node can have a successor.
    #[inline]
    fn run(
        &mut self,
        arcs: &[Lists<u32>; 2],
        len: usize,
        root: usize,
        direction: usize,
        has: impl Fn(usize, usize) -> bool,
    ) {
        self.seen.clear();
        self.seen.resize(len, false);
        self.reached.clear();
        self.reached.push(root);
        self.seen[root] = true;
        let mut done = 0;
        while done < self.reached.len() && self.reached.len() < len {
            let node = self.reached[done];
            for other in arcs[direction].of(node).iter().map(|&other| other as usize) {
                if !self.seen[other] && if direction == 0 { has(node, other) } else { has(other, node) } {
                    self.seen[other] = true;
                    self.reached.push(other);
                }
            }
            done += 1;
        }
    }
}

impl Propagator for Reachable {
    fn scope(&self) -> Vec<IntVar> {
        self.next.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        is_subcircuit(&self.next, values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.next, Wake::Domain);
        setup.priority(Priority::Slow);
        setup.optional();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (next, len) = (&self.next, self.next.len());
        let Some(root) = (0..len).find(|&node| cx.is_true(is_used(next, node))) else { return Ok(()) };
        for direction in 0..2 {
            self.search.run(&self.arcs, len, root, direction, |from, to| cx.contains(next[from], to as i64));
            let unseen = || (0..len).filter(|&node| !self.search.seen[node]);
            for node in unseen().find(|&node| cx.is_true(is_used(next, node))).into_iter().chain(unseen()) {
                cx.set(!is_used(next, node), |why| why.later((2 * root + direction) as u32))?;
            }
        }
        Ok(())
    }

    /// No arc leads from the root's side to the other, or the other way round.
    fn explain(&self, _: Atom, payload: u32, why: &mut Why) {
        let (next, root, direction) = (&self.next, payload as usize / 2, payload as usize % 2);
        let mut search = Search::default();
        search.run(&self.arcs, next.len(), root, direction, |from, to| why.contains(next[from], to as i64));
        why.add(is_used(next, root));
        for from in (0..next.len()).filter(|&from| search.seen[from] == (direction == 0)) {
            let across = self.arcs[0].of(from).iter().filter(|&&to| search.seen[to as usize] != search.seen[from]);
            why.add_absent(next[from], across.map(|&to| to.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Draw, Harness};

    fn successors(draw: &mut Draw) -> Vec<IntVar> {
        let len = draw.size(0..=5) as i64;
        (0..len).map(|node| draw.var_in(if node == 0 { -1 } else { 0 }..=len - 1)).collect()
    }

    #[test]
    fn circuits_agree_with_brute_force() {
        Harness::new(|draw| circuit(successors(draw))).assert();
    }

    #[test]
    fn subcircuits_agree_with_brute_force() {
        Harness::new(|draw| subcircuit(successors(draw))).assert();
    }
}
