//! What the engine solves: literals, and groups of them in which at most one, or exactly one, is true.

use std::ops::Index;

/// A literal's number, below [`Problem::literals`].
pub type Literal = u32;

/// Lists of numbers in one allocation.
#[derive(Clone, Debug)]
pub struct Lists {
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    items: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { bounds: vec![0], items: Vec::new() }
    }
}

impl Lists {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The sum of all lengths.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|list| &self[list])
    }

    /// For each item below `items`, the lists that hold it, in ascending order.
    pub fn inverted(&self, items: usize) -> Self {
        let mut bounds = vec![0; items + 2];
        self.items.iter().for_each(|&item| bounds[item as usize + 2] += 1);
        (2..bounds.len()).for_each(|item| bounds[item] += bounds[item - 1]);
        let mut holders = vec![0; self.total()];
        for (number, list) in self.iter().enumerate() {
            for &item in list {
                let next = &mut bounds[item as usize + 1];
                holders[*next as usize] = number as u32;
                *next += 1;
            }
        }
        bounds.pop();
        Self { bounds, items: holders }
    }
}

impl Index<usize> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: usize) -> &[u32] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}

/// A generalised exact cover problem. Every literal is in an exactly-one group, and in no group twice.
#[derive(Clone, Debug)]
pub struct Problem {
    pub literals: usize,
    /// The exactly-one groups, then the at-most-one groups.
    pub groups: Lists,
    /// How many groups are exactly-one.
    pub exact: usize,
    /// The groups of each literal.
    pub groups_of: Lists,
}

impl Problem {
    pub fn new(literals: usize, groups: Lists, exact: usize) -> Self {
        let groups_of = groups.inverted(literals);
        debug_assert!(groups_of.iter().all(|groups| groups.first().is_some_and(|&group| (group as usize) < exact)));
        Self { literals, groups, exact, groups_of }
    }

    /// How many literals share a group with this one, counted once for each group.
    pub fn rivals(&self, literal: Literal) -> usize {
        self.groups_of[literal as usize].iter().map(|&group| self.groups[group as usize].len() - 1).sum()
    }

    /// The mean number of rivals outside a group that its literals have, in sixteenths. More make a smaller tree.
    pub fn mean_rivals(&self, group: usize) -> usize {
        let literals = &self.groups[group];
        let outside: usize = literals.iter().map(|&literal| self.rivals(literal) + 1 - literals.len()).sum();
        16 * outside / literals.len().max(1)
    }

    /// The exactly-one groups of a literal.
    pub fn exact_groups_of(&self, literal: Literal) -> impl Iterator<Item = usize> {
        self.groups_of[literal as usize].iter().map(|&group| group as usize).take_while(|&group| group < self.exact)
    }
}
