//! All-different: simplifies those that are given, and finds those that are written as not-equals.

use csp_core::Relation;
use rustc_hash::FxHashMap;

use super::{Constraint, Failure, Linear, Problem, REMOVED, Rewritten, View};
use crate::predicates::Control;
use crate::program::Var;

/// Smaller cliques stay as they are: their pairs filter nearly as well, and faster.
const MIN_CLIQUE: usize = 4;
/// The search for cliques gives up after this many look-ups for each not-equal.
const LOOKUPS_PER_EDGE: usize = 20;

/// `x ≠ y + offset`, where `x < y`.
pub(super) type Edge = (Var, Var, i64);
/// A variable plus an offset.
type Node = (Var, i64);

fn edge(a: Node, b: Node) -> Edge {
    if a.0 < b.0 { (a.0, b.0, b.1 - a.1) } else { (b.0, a.0, a.1 - b.1) }
}

fn as_edge(constraint: &Constraint) -> Option<Edge> {
    let Constraint::Linear(Linear { terms, relation: Relation::NotEqual, bound, control: Control::ALWAYS, .. }) =
        constraint
    else {
        return None;
    };
    match terms[..] {
        [(a @ (1 | -1), x), (b, y)] if a == -b => Some((x, y, a * i64::from(i32::try_from(*bound).ok()?))),
        _ => None,
    }
}

impl Problem<'_> {
    pub(super) fn rewrite_all_different(&mut self, mut items: Vec<View>) -> Rewritten {
        items.iter_mut().for_each(|x| *x = self.resolve(*x));
        let mut sorted = items.clone();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Failure::Infeasible);
        }
        let (constants, open) = sorted.split_at(sorted.partition_point(|x| x.is_constant()));
        if !constants.is_empty() {
            let free = super::variables::complement(&constants.iter().map(|x| x.offset).collect());
            open.iter().try_for_each(|&x| self.restrict(x, &free))?;
            items.retain(|x| !x.is_constant());
        }
        if let [x, y] = items[..] {
            self.linear([(1, x), (-1, y)], Relation::NotEqual, 0, Control::ALWAYS);
        }
        Ok((items.len() > 2).then_some(Constraint::AllDifferent(items)))
    }

    pub(super) fn gather_cliques(&mut self) {
        let edges = self.constraints.iter().filter_map(|(_, constraint)| as_edge(constraint)).collect();
        let (cliques, is_covered) = cover_by_cliques(edges);
        for (_, constraint) in &mut self.constraints {
            if as_edge(constraint).is_some_and(|edge| is_covered[&edge]) {
                *constraint = REMOVED;
            }
        }
        self.sweep();
        for clique in cliques {
            let items = clique.into_iter().map(|(var, offset)| View { var, is_negated: false, offset });
            self.constraints.push((0, Constraint::AllDifferent(items.collect())));
        }
    }
}

/// Grows a clique greedily from each edge that none covers yet. Also returns which edges are covered in the end.
pub(super) fn cover_by_cliques(mut edges: Vec<Edge>) -> (Vec<Vec<Node>>, FxHashMap<Edge, bool>) {
    let mut is_covered: FxHashMap<Edge, bool> = edges.iter().map(|&edge| (edge, false)).collect();
    let mut neighbours = FxHashMap::<Var, Vec<Node>>::default();
    for &(x, y, offset) in &edges {
        neighbours.entry(x).or_default().push((y, offset));
        neighbours.entry(y).or_default().push((x, -offset));
    }
    // Cliques without offsets go first, or they would be cut up among those with.
    edges.sort_by_key(|&(.., offset)| offset != 0);
    let (mut cliques, mut lookups_left) = (Vec::new(), LOOKUPS_PER_EDGE * edges.len());
    for seed @ (x, y, offset) in edges {
        if is_covered[&seed] || lookups_left == 0 {
            continue;
        }
        let (mut clique, mut candidates) = (vec![(x, 0), (y, offset)], neighbours[&x].clone());
        candidates.sort_by_cached_key(|&node| is_covered[&edge(clique[0], node)]);
        for node in candidates {
            let linked = clique[1..].iter().take_while(|&&member| is_covered.contains_key(&edge(member, node))).count();
            lookups_left = lookups_left.saturating_sub(linked + 2);
            if linked == clique.len() - 1 {
                clique.push(node);
            }
        }
        if clique.len() >= MIN_CLIQUE {
            for (place, &member) in clique.iter().enumerate() {
                is_covered.extend(clique[..place].iter().map(|&earlier| (edge(earlier, member), true)));
            }
            cliques.push(clique);
        }
    }
    (cliques, is_covered)
}
