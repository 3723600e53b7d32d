//! What local search may move: the values that each variable can take, and the permutations that swaps preserve.

use std::borrow::Cow;

use crate::model::{Atom, Claim, Domain, IntVar, MAX_VALUE, Model, Rule};

/// The assignments that a search moves among. Variables go by their index.
pub(super) struct Space<'m> {
    declared: &'m [Domain],
    /// The declared domains, less what assumptions and clauses of one atom rule out.
    pub domains: Cow<'m, [Domain]>,
    /// The unfixed variables of each permutation. No two share one.
    pub permutations: Vec<Vec<u32>>,
    /// For each variable, the number of its permutation from 1, or 0.
    homes: Vec<u32>,
}

impl<'m> Space<'m> {
    pub fn new(model: &'m Model, assumptions: &[Atom]) -> Self {
        let mut domains = Cow::Borrowed(model.domains());
        let units = model.rules().iter().filter_map(|posted| match &posted.rule {
            Rule::Clause(atoms) if atoms.len() == 1 && posted.condition.is_none() => atoms.first(),
            _ => None,
        });
        for &atom in units.chain(assumptions) {
            let narrowed = domains[atom.var().index()].intersection(&values_meeting(atom));
            // An atom that no value meets stays violated, so nothing is ever reported.
            if !narrowed.is_empty() {
                domains.to_mut()[atom.var().index()] = narrowed;
            }
        }
        Self { declared: model.domains(), homes: vec![0; domains.len()], domains, permutations: Vec::new() }
    }

    pub fn is_fixed(&self, var: usize) -> bool {
        self.domains[var].min() == self.domains[var].max()
    }

    /// Which of the permutations `var` is in.
    pub fn permutation_of(&self, var: usize) -> Option<usize> {
        (self.homes[var] as usize).checked_sub(1)
    }

    /// Takes an all-different on as a permutation, if it is one and shares no variable with another. Its unfixed
    /// variables then get distinct `values`, and it holds for as long as they are only swapped.
    pub fn adopt_permutation(&mut self, vars: &[IntVar], values: &mut [i64]) -> bool {
        let Some(&lead) = vars.iter().find(|x| !self.is_fixed(x.index())) else { return false };
        let domain = &self.declared[lead.index()];
        if domain.size() != vars.len() as u64 {
            return false;
        }
        let (home, mut members, mut taken) = (self.permutations.len() as u32 + 1, Vec::new(), Vec::new());
        let are_alike = vars.iter().all(|&x| {
            let var = x.index();
            if self.is_fixed(var) {
                taken.push(lead.to_base(x.from_base(values[var])));
                return true;
            }
            let is_alike = (x.is_negated(), x.offset()) == (lead.is_negated(), lead.offset())
                && self.declared[var] == *domain
                && self.homes[var] == 0;
            if is_alike {
                self.homes[var] = home;
                members.push(var as u32);
            }
            is_alike
        });
        taken.sort_unstable();
        taken.dedup();
        taken.retain(|&value| domain.contains(value));
        if !are_alike || taken.len() + members.len() != vars.len() {
            members.iter().for_each(|&var| self.homes[var as usize] = 0);
            return false;
        }
        let free = domain.values().filter(|value| taken.binary_search(value).is_err());
        members.iter().zip(free).for_each(|(&var, value)| values[var as usize] = value);
        self.permutations.push(members);
        true
    }
}

fn values_meeting(atom: Atom) -> Domain {
    match atom.claim() {
        Claim::AtLeast(value) => (value..=MAX_VALUE).into(),
        Claim::AtMost(value) => (-MAX_VALUE..=value).into(),
        Claim::Equal(value) => (value..=value).into(),
        Claim::NotEqual(value) => Domain::from(value..=value).complement(),
    }
}
