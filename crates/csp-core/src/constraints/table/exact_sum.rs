//! A linear equality that is domain consistent, through a table of its solutions.

use super::table;
use crate::model::{Assignment, Constraint, Domain, Global, IntVar, Model, combinations, sum};

/// The table is built if this many combinations cover all variables but the one with the most values.
const MAX_COMBINATIONS: u64 = 1 << 14;

/// The sum of `coefficient · x` is `total`, and every value left is part of a solution.
///
/// The plain `eq` of a sum reasons on bounds, and is much cheaper. This falls back to it if the variables but the
/// largest have more than 16,384 combinations of values.
pub fn exact_sum(terms: impl IntoIterator<Item = (i64, IntVar)>, total: i64) -> Constraint {
    Constraint::global(ExactSum { terms: terms.into_iter().collect(), total })
}

struct ExactSum {
    terms: Vec<(i64, IntVar)>,
    total: i64,
}

impl ExactSum {
    fn on_bounds(&self) -> Constraint {
        sum(self.terms.iter().map(|&(coefficient, x)| coefficient * x)).eq(self.total)
    }

    /// What the total lacks, given the values of the first terms.
    fn shortfall(&self, terms: &[(i64, IntVar)], values: &[i64]) -> i128 {
        let products = terms.iter().zip(values).map(|(term, &value)| i128::from(term.0) * i128::from(value));
        products.fold(self.total.into(), i128::saturating_sub)
    }
}

impl Global for ExactSum {
    fn scope(&self) -> Vec<IntVar> {
        self.terms.iter().map(|term| term.1).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.shortfall(&self.terms, &values.values(&self.scope())) == 0
    }

    fn decompose(&self, model: &mut Model) {
        // Bounds then have short reasons, and the table is left only the holes.
        model.post(self.on_bounds());
        let mut terms: Vec<_> = self.terms.iter().copied().filter(|term| term.0 != 0).collect();
        terms.sort_by_key(|term| model.domain(term.1).size());
        let domains: Vec<Domain> = terms.iter().map(|term| model.domain(term.1)).collect();
        let Some((last, others)) = domains.split_last() else { return };
        let Some(mut rows) = combinations(others, MAX_COMBINATIONS) else { return };
        let coefficient = i128::from(terms[others.len()].0);
        rows.retain_mut(|row| {
            let rest = self.shortfall(&terms, row);
            let value = rest.checked_div(coefficient).filter(|value| value * coefficient == rest);
            row.extend(value.and_then(|value| i64::try_from(value).ok()).filter(|&value| last.contains(value)));
            row.len() == terms.len()
        });
        model.post(table(terms.iter().map(|term| term.1), rows));
    }

    fn negation(&self) -> Option<Constraint> {
        Some(!self.on_bounds())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn is_domain_consistent() {
        let harness = Harness::new(|draw| {
            let terms: Vec<_> = draw.vars(0..=4).into_iter().map(|x| (draw.int(-3..=3), x)).collect();
            exact_sum(terms, draw.value())
        });
        harness.consistency(Consistency::Domain).assert();
    }
}
