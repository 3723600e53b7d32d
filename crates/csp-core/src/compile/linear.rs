//! Compiles linear rules. Once fixed variables are taken out, many are a bound, a clause or a precedence.

use super::Compiler;
use crate::constraints::{LinearAtMost, LinearNotEqual, TripleSum};
use crate::model::{Atom, IntVar, Linear, Relation};

impl Compiler {
    pub(super) fn add_less_equal(&mut self, x: IntVar, y: IntVar) {
        let domains = self.builder.domains();
        let is_plain = domains.max(x) > domains.min(y) && domains.size(x).min(domains.size(y)) > 1;
        if is_plain && self.builder.try_add_less_equal(x, y, self.condition) {
            return;
        }
        let (left, right, bound) = (x - x.offset(), y - y.offset(), i128::from(y.offset()) - i128::from(x.offset()));
        let terms = match (left.index() == right.index(), left.is_negated() == right.is_negated()) {
            (true, true) => vec![],
            (true, false) => vec![(2, left)],
            (false, _) => vec![(1, left), (1, -right)],
        };
        self.add_linear(&Linear { terms, relation: Relation::AtMost, bound });
    }

    pub(super) fn add_linear(&mut self, linear: &Linear) {
        let (domains, mut open) = (self.builder.domains(), linear.clone());
        open.terms
            .retain(|&(a, x)| domains.value(x).map(|value| open.bound -= i128::from(a) * i128::from(value)).is_none());
        if let Some(triple) = TripleSum::new(&open, domains).filter(|_| self.condition.is_none()) {
            return self.add_propagator(triple);
        }
        match open.relation {
            Relation::NotEqual => self.add_propagator(LinearNotEqual(open)),
            Relation::AtMost => self.add_at_most(&open),
            Relation::Equal => [open.mirrored(), open].iter().for_each(|half| self.add_at_most(half)),
        }
    }

    /// Reads `linear`, which has no fixed variable, as a `≤`.
    fn add_at_most(&mut self, linear: &Linear) {
        let domains = self.builder.domains();
        let times = |a: i64, value: i64| i128::from(a) * i128::from(value);
        let slack = linear.bound - linear.terms.iter().map(|&(a, x)| times(a, domains.min(x))).sum::<i128>();
        let reaches = || linear.terms.iter().map(|&(a, x)| times(a, domains.max(x) - domains.min(x)));
        let (total_reach, least_reach) = (reaches().sum::<i128>(), reaches().min().unwrap_or(0));
        let is_boolean = linear.terms.iter().all(|&(_, x)| domains.size(x) == 2);
        let raised: Vec<Atom> = linear.terms.iter().map(|&(_, x)| x.gt(domains.min(x))).collect();
        let pair_bound = i64::try_from(linear.bound).ok().filter(|bound| bound.unsigned_abs() < 1 << 61);
        match (&linear.terms[..], pair_bound) {
            _ if total_reach <= slack => {}
            _ if slack < 0 => self.add_clause([]),
            (&[(a, x)], _) => self.add_clause([x.le(domains.min(x) + (slack / i128::from(a)) as i64)]),
            _ if is_boolean && total_reach - least_reach <= slack => {
                self.add_clause(raised.into_iter().map(|atom| !atom));
            }
            _ if is_boolean && reaches().all(|reach| reach <= slack && 2 * reach > slack) => {
                self.add_at_most_one(&raised)
            }
            (&[(1, x), (1, y)], Some(bound)) if self.builder.try_add_less_equal(x, bound - y, self.condition) => {}
            _ => self.builder.add_propagator(LinearAtMost::boxed(linear, self.builder.domains()), self.condition),
        }
    }
}
