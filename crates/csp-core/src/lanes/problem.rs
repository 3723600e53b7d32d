//! What the engine solves: literals, and groups of them in which at most one, or exactly one, is true.

/// A literal's number, below [`Problem::literals`].
pub type Literal = u32;

/// Lists of literals or of groups.
pub type Lists = crate::lists::Lists<u32>;

/// A generalised exact cover problem. Every literal is in an exactly-one group, and in no group twice.
#[derive(Clone, Debug)]
pub struct Problem {
    pub literals: usize,
    /// The exactly-one groups, then the at-most-one groups.
    pub groups: Lists,
    /// How many groups are exactly-one.
    pub exact: usize,
    /// The groups of each literal, in ascending order.
    pub groups_of: Lists,
}

impl Problem {
    pub fn new(literals: usize, groups: Lists, exact: usize) -> Self {
        let memberships = (0..groups.len())
            .flat_map(|group| groups[group].iter().map(move |&literal| (literal as usize, group as u32)));
        let groups_of = Lists::new(literals, memberships);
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
