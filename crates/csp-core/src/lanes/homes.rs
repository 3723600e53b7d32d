//! Gives each literal one exactly-one group as its *home*, usually its variable.

use super::kernel::DEGREE_BITS;
use super::problem::{Lists, Literal, Problem};

/// A partition of the literals into exactly-one groups.
pub struct Homes {
    pub members: Lists,
    /// The problem's group for each home that is a whole group. These come first.
    pub whole: Vec<usize>,
    /// The home of each literal, slack ones included.
    pub of: Vec<usize>,
}

impl Homes {
    /// Takes disjoint groups greedily. What is left of any other group gets a slack literal, "none of these".
    fn greedy(problem: &Problem, order: impl Iterator<Item = usize> + Clone) -> Self {
        const NONE: usize = usize::MAX;
        let mut homes = Self { members: Lists::default(), whole: Vec::new(), of: vec![NONE; problem.literals] };
        for group in order.clone() {
            if problem.groups[group].iter().all(|&literal| homes.of[literal as usize] == NONE) {
                homes.whole.push(group);
                homes.add(&problem.groups[group]);
            }
        }
        for group in order {
            let mut rest: Vec<_> =
                problem.groups[group].iter().copied().filter(|&literal| homes.of[literal as usize] == NONE).collect();
            if !rest.is_empty() {
                rest.push(homes.of.len() as Literal);
                homes.of.push(NONE);
                homes.add(&rest);
            }
        }
        homes
    }

    pub fn find(problem: &Problem) -> Self {
        let forwards = Self::greedy(problem, 0..problem.exact);
        if !forwards.has_slack() {
            return forwards;
        }
        std::cmp::min_by_key(forwards, Self::greedy(problem, (0..problem.exact).rev()), |homes| homes.of.len())
    }

    fn add(&mut self, literals: &[Literal]) {
        literals.iter().for_each(|&literal| self.of[literal as usize] = self.members.len());
        self.members.push(literals.iter().copied());
    }

    pub fn has_slack(&self) -> bool {
        self.members.len() > self.whole.len()
    }

    /// The homes that share a group with each, if they are few enough for their number to tell homes apart.
    pub fn neighbours(&self, problem: &Problem) -> Option<Lists> {
        let most = (self.members.len() / 2).min((1 << DEGREE_BITS) - 1);
        let (mut neighbours, mut seen_from, mut list) =
            (Lists::default(), vec![usize::MAX; self.members.len()], Vec::new());
        for (home, members) in self.members.iter().enumerate() {
            seen_from[home] = home;
            for &group in members.iter().flat_map(|&literal| &problem.groups_of[literal as usize]) {
                for &rival in &problem.groups[group as usize] {
                    let other = self.of[rival as usize];
                    if std::mem::replace(&mut seen_from[other], home) != home {
                        list.push(other as u32);
                    }
                }
                if list.len() > most {
                    return None;
                }
            }
            neighbours.push(list.drain(..));
        }
        Some(neighbours)
    }
}
