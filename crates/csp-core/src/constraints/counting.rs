//! Counting values. Each count is a sum of Booleans `x = v`, which learning can name in its clauses.
//!
//! One count of a constant is domain consistent. Several counts share only the fact that they add up.

use super::at_most_one::{at_most_one, exactly_one};
use super::function::{Function, call};
use super::shared::{bounds, exprs, over_lists};
use crate::model::{Assignment, Atom, Constraint, Domain, Expr, Global, IntVar, Model, all, any, sum};

/// The distinct values are counted one by one if the domains hold at most this many for each pair of items.
const VALUES_PER_PAIR: u64 = 16;

/// How many of `items` equal `value`.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let digits = model.int_vars(10, 0..=9);
/// for (value, &digit) in (0..).zip(&digits) {
///     model.post(count(&digits, value).eq(digit));
/// }
/// let Verdict::Unique(solution) = model.solver().verdict()? else { panic!() };
/// assert_eq!(solution.values(&digits), [6, 2, 1, 0, 0, 0, 1, 0, 0, 0]);
/// # Ok::<(), ModelError>(())
/// ```
pub fn count(items: impl IntoIterator<Item = impl Into<Expr>>, value: impl Into<Expr>) -> Expr {
    let (mut arguments, value) = (exprs(items), value.into());
    if value.as_var().is_some() && arguments.iter().all(|item| item.as_var().is_some()) {
        return sum(arguments.into_iter().map(|item| item.eq(&value)));
    }
    arguments.push(value);
    Expr::function(arguments, |model, vars| model.var_for(count(&vars[..vars.len() - 1], vars[vars.len() - 1])).into())
}

/// How many different values `items` take.
pub fn distinct_count(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    call::<DistinctCount>(items)
}

/// For each `(value, count)`, that many of `items` equal the value. Other values may occur freely.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let letters = model.int_vars(6, 0..=2);
/// model.post(global_cardinality(&letters, [(0, 3), (1, 1), (2, 2)]));
/// assert_eq!(model.solver().count()?, Count::Exact(60));
/// # Ok::<(), ModelError>(())
/// ```
pub fn global_cardinality(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    counts: impl IntoIterator<Item = (i64, impl Into<Expr>)>,
) -> Constraint {
    let (values, counts): (Vec<i64>, Vec<_>) = counts.into_iter().unzip();
    over_lists([exprs(items), exprs(counts)], move |[items, counts]| {
        Constraint::global(Cardinality { items, counts: values.iter().copied().zip(counts).collect() })
    })
}

/// For each value that an item was declared with, in order, the atoms that give it to one.
pub(super) fn takers(model: &Model, items: &[IntVar], among: &Domain) -> Vec<(i64, Vec<Atom>)> {
    let mut pairs = Vec::new();
    for &x in items {
        pairs.extend(model.domain(x).intersection(among).values().map(|value| (value, x.eq(value))));
    }
    pairs.sort_by_key(|pair| pair.0);
    pairs.chunk_by(|a, b| a.0 == b.0).map(|group| (group[0].0, group.iter().map(|pair| pair.1).collect())).collect()
}

/// The sizes of the declared domains, added up.
pub(super) fn total_size(model: &Model, items: &[IntVar]) -> u64 {
    items.iter().map(|&x| model.domain(x.base()).size()).fold(0, u64::saturating_add)
}

struct DistinctCount;

impl Function for DistinctCount {
    fn apply(items: &[i64]) -> Option<i64> {
        Some(Domain::from(items).size() as i64)
    }

    fn range(_: &Model, items: &[IntVar]) -> Domain {
        (items.len().min(1) as i64..=items.len() as i64).into()
    }

    fn post(model: &mut Model, result: IntVar, items: &[IntVar]) {
        let witnesses: Vec<Constraint> = if total_size(model, items) <= VALUES_PER_PAIR * (items.len() as u64).pow(2) {
            takers(model, items, &(i64::MIN..=i64::MAX).into()).into_iter().map(|(_, atoms)| any(atoms)).collect()
        } else {
            (0..items.len()).map(|i| all(items[..i].iter().map(|&x| x.ne(items[i])))).collect()
        };
        model.post(sum(witnesses).eq(result));
    }
}

struct Cardinality {
    items: Vec<IntVar>,
    counts: Vec<(i64, IntVar)>,
}

impl Cardinality {
    fn each_count(&self) -> Constraint {
        all(self.counts.iter().map(|&(value, times)| count(&self.items, value).eq(times)))
    }
}

impl Global for Cardinality {
    fn scope(&self) -> Vec<IntVar> {
        self.items.iter().copied().chain(self.counts.iter().map(|count| count.1)).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let occurrences = |value| self.items.iter().filter(|&&x| values.value(x) == value).count() as i64;
        self.counts.iter().all(|&(value, times)| occurrences(value) == values.value(times))
    }

    fn decompose(&self, model: &mut Model) {
        let counted: Domain = self.counts.iter().map(|count| count.0).collect();
        let takers = takers(model, &self.items, &counted);
        for &(value, times) in &self.counts {
            let atoms = takers.binary_search_by_key(&value, |entry| entry.0).map_or(&[][..], |found| &takers[found].1);
            model.post(match bounds(model, times) {
                (1, 1) => exactly_one(atoms),
                (0, 1) => at_most_one(atoms) & times.ge(1).iff(any(atoms)),
                _ => sum(atoms).eq(times),
            });
        }
        if counted.size() == self.counts.len() as u64 {
            let is_counted = |&&x: &&IntVar| model.domain(x).intersection(&counted) == model.domain(x);
            let least = self.items.iter().filter(is_counted).count() as i64;
            let total = sum(self.counts.iter().map(|count| count.1));
            model.post(total.clone().ge(least) & total.le(self.items.len() as i64));
        }
    }

    fn negation(&self) -> Option<Constraint> {
        Some(!self.each_count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::function::is_call;
    use crate::testing::{Consistency, Draw, Harness, Subject};

    fn counting(draw: &mut Draw, value: IntVar) -> Subject {
        let (times, items) = (draw.int(0..=3), draw.vars(0..=4));
        Subject::new(count(&items, value).eq(times), move |v| {
            items.iter().filter(|&&x| v.value(x) == v.value(value)).count() as i64 == times
        })
    }

    #[test]
    fn counts_agree_with_brute_force() {
        let of_constant = Harness::new(|draw| {
            let value = draw.value();
            counting(draw, value.into())
        });
        of_constant.consistency(Consistency::Domain).assert();
        Harness::new(|draw| {
            let value = draw.var();
            counting(draw, value)
        })
        .assert();
    }

    #[test]
    fn distinct_counts_agree_with_brute_force() {
        Harness::new(|draw| is_call::<DistinctCount>(draw.var_in(0..=3), draw.vars(0..=4))).assert();
    }

    #[test]
    fn cardinalities_agree_with_brute_force() {
        Harness::new(|draw| {
            let counts: Vec<_> = (0..draw.size(0..=3)).map(|_| (draw.int(0..=3), draw.var_in(0..=2))).collect();
            global_cardinality((0..draw.size(0..=4)).map(|_| draw.var_in(0..=2)), counts)
        })
        .assert();
    }
}
