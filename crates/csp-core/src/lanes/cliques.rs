//! Merges not-equal constraints into all-different ones, whose groups are fewer and may be exactly-one.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::{IntVar, Side};

/// A view `±x + c`. The offset is wide, since it may be the sum of several.
pub type View = (Side, i128);

pub fn view(x: IntVar) -> View {
    (x.side, x.offset.into())
}

/// Sets of views that must all differ, and that together say the same as `pairs`. Each is grown greedily from a pair.
pub fn cover(pairs: &[(View, View)]) -> Vec<Vec<View>> {
    // Adding a constant to both views changes nothing, so an edge is two sides and a difference.
    let edge = |a: View, b: View| (a.0, b.0, b.1 - a.1);
    let mut is_covered = FxHashMap::default();
    let mut neighbours = FxHashMap::<Side, Vec<View>>::default();
    for (a, b) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        if is_covered.insert(edge(a, b), false).is_none() {
            neighbours.entry(a.0).or_default().push((b.0, b.1 - a.1));
        }
    }
    let mut cliques = Vec::new();
    for &(a, b) in pairs {
        if is_covered[&edge(a, b)] {
            continue;
        }
        let differ = |a, b| is_covered.contains_key(&edge(a, b));
        let near_a = neighbours[&a.0].iter().map(|&(side, difference)| (side, a.1 + difference));
        let common: Vec<_> = near_a.filter(|&other| differ(b, other)).collect();
        // The best connected go first, so that one stray neighbour does not shut out a large clique.
        let mut candidates = common.clone();
        candidates
            .sort_by_cached_key(|&candidate| Reverse(common.iter().filter(|&&other| differ(candidate, other)).count()));
        let mut clique = vec![a, b];
        for candidate in candidates {
            if clique[2..].iter().all(|&member| differ(member, candidate)) {
                clique.push(candidate);
            }
        }
        for (i, &first) in clique.iter().enumerate() {
            for &second in &clique[..i] {
                is_covered.extend([(edge(first, second), true), (edge(second, first), true)]);
            }
        }
        cliques.push(clique);
    }
    cliques
}
