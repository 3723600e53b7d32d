//! Counts with a fraction of the search, given symmetries of the problem.
//!
//! All literals of an orbit `O` are true in equally many solutions. So it is enough to search under one of them, and to
//! weigh a solution `S` by `|O| / |S ∩ O|`. The whole orbit is then made false, which keeps the problem symmetric, and
//! the next orbit is taken, until an exactly-one group is used up.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::cubes::Cube;
use super::problem::{Literal, Problem};

/// Whether mapping each literal `l` to `image[l]` provably takes solutions to solutions.
///
/// It does if it is a permutation under which each exactly-one group becomes one, and rivals become rivals.
pub fn preserves(problem: &Problem, image: &[Literal]) -> bool {
    let sorted = |literals: &mut dyn Iterator<Item = Literal>| {
        let mut literals: Vec<_> = literals.collect();
        literals.sort_unstable();
        literals
    };
    if !sorted(&mut image.iter().copied()).into_iter().eq(0..problem.literals as Literal) {
        return false;
    }
    let mut is_exact = FxHashMap::default();
    for (index, group) in problem.groups.iter().enumerate() {
        is_exact.entry(sorted(&mut group.iter().copied())).or_insert(index < problem.exact);
    }
    let are_rivals = |a: Literal, b: Literal| {
        problem.groups_of[a as usize].iter().any(|group| problem.groups_of[b as usize].binary_search(group).is_ok())
    };
    problem.groups.iter().enumerate().all(|(index, group)| {
        let mapped = sorted(&mut group.iter().map(|&literal| image[literal as usize]));
        match is_exact.get(&mapped) {
            known if index < problem.exact => known == Some(&true),
            Some(_) => true,
            None => (1..mapped.len()).all(|i| mapped[..i].iter().all(|&other| are_rivals(mapped[i], other))),
        }
    })
}

/// The orbits under verified symmetries, and the orbit of each literal.
fn orbits(problem: &Problem, symmetries: &[Vec<Literal>]) -> (Vec<Vec<Literal>>, Vec<usize>) {
    let (mut orbits, mut orbit_of) = (Vec::new(), vec![usize::MAX; problem.literals]);
    for first in 0..problem.literals as Literal {
        let (mut orbit, mut reached) = (Vec::new(), vec![first]);
        while let Some(literal) = reached.pop() {
            if orbit_of[literal as usize] == usize::MAX {
                orbit_of[literal as usize] = orbits.len();
                orbit.push(literal);
                reached.extend(symmetries.iter().map(|image| image[literal as usize]));
            }
        }
        if !orbit.is_empty() {
            orbits.push(orbit);
        }
    }
    (orbits, orbit_of)
}

/// The cubes to search, last first, and for each class of cube the orbit that weighs its solutions.
///
/// Without a useful symmetry there is one cube, whose orbit is empty.
pub fn roots(problem: &Problem, symmetries: &[Vec<Literal>]) -> (Vec<Cube>, Vec<Vec<Literal>>) {
    let (orbits, orbit_of) = orbits(problem, symmetries);
    let orbit = |literal: Literal| &orbits[orbit_of[literal as usize]];
    let mean_orbit = |group: usize| {
        let literals = &problem.groups[group];
        16 * literals.iter().map(|&literal| orbit(literal).len()).sum::<usize>() / literals.len().max(1)
    };
    let useful = (0..problem.exact).filter(|&group| problem.groups[group].len() > 1 && mean_orbit(group) > 16);
    let Some(group) = useful.min_by_key(|&group| Reverse((mean_orbit(group), problem.mean_rivals(group)))) else {
        return (vec![Cube::whole(problem)], vec![Vec::new()]);
    };
    let mut literals = problem.groups[group].to_vec();
    // The first cubes are the largest, so they go to the literals that save and prune the most.
    literals.sort_by_key(|&literal| Reverse((orbit(literal).len(), problem.rivals(literal))));
    let (mut rest, mut cubes, mut classes) = (Cube::whole(problem), Vec::new(), Vec::new());
    for literal in literals {
        if rest.is_open(literal) {
            let mut cube = rest.clone();
            cube.class = classes.len();
            cube.assert(problem, literal);
            cubes.push(cube);
            classes.push(orbit(literal).clone());
            orbit(literal).iter().for_each(|&member| rest.refute(problem, member));
        }
    }
    cubes.reverse();
    (cubes, classes)
}
