//! Clauses, equivalences, groups of which one holds, and membership in a set.

use csp_core::Domain;
use smallvec::SmallVec;

use super::terms::{Literal, Test, View, saturate};
use super::variables::complement;
use super::{Constraint, Failure, Problem, Rewritten};
use crate::predicates::Control;
use crate::program::{UNBOUNDED, Var};

pub(super) type Literals = SmallVec<[Literal; 3]>;

/// Up to this many values are named one by one in the clauses for membership. More are named by their bounds.
const MAX_LISTED_VALUES: u64 = 32;

impl Problem<'_> {
    pub(super) fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.add(Constraint::Clause(literals.into_iter().collect()));
    }

    /// Makes `literal` hold where `control` says.
    pub(super) fn tie(&mut self, literal: Literal, control: Control) {
        match control {
            Control { condition, is_reified: true } => self.add(Constraint::Equivalent(condition, literal)),
            Control { condition, .. } => self.clause([!condition, literal]),
        }
    }

    pub fn any(&mut self, literals: impl IntoIterator<Item = Literal>, control: Control) {
        let mut literals: Literals = literals.into_iter().collect();
        if control.is_reified && self.normal(control.condition) != Literal::TRUE {
            literals.iter().for_each(|&literal| self.clause([!literal, control.condition]));
        }
        literals.extend(Some(self.normal(!control.condition)).filter(|&unless| unless != Literal::FALSE));
        self.add(Constraint::Clause(literals));
    }

    pub fn all(&mut self, literals: impl IntoIterator<Item = Literal>, control: Control) {
        if control.is_reified {
            self.any(literals.into_iter().map(|literal| !literal), Control::exactly_if(!control.condition));
        } else {
            literals.into_iter().for_each(|literal| self.tie(literal, control));
        }
    }

    /// Makes `x` a member of `set` where `control` says.
    pub fn within(&mut self, x: View, set: &Domain, control: Control) {
        let x = self.resolve(x);
        let inverse = |value: i64| saturate(x.invert(value.into()));
        let image = |(a, b): (i64, i64)| inverse(a).min(inverse(b))..=inverse(a).max(inverse(b));
        let set = Domain::from_ranges(set.ranges().map(|range| image(range.into_inner())));
        let [inside, outside] = [&set, &complement(&set)].map(|part| self.domain(x.var).intersection(part));
        self.confine(x.var, &inside, &outside, control.condition);
        if control.is_reified {
            self.confine(x.var, &outside, &inside, !control.condition);
        }
    }

    /// Where `condition` holds, `root` is in `allowed`. The rest of its domain is `banned`.
    fn confine(&mut self, root: Var, allowed: &Domain, banned: &Domain, condition: Literal) {
        let (x, unless) = (View::of(root), !condition);
        let has_gaps = banned.ranges().any(|gap| (allowed.min()..allowed.max()).contains(gap.start()));
        if allowed.size() <= 1 || (allowed.size() <= MAX_LISTED_VALUES && has_gaps) {
            self.clause(allowed.values().map(|value| x.equals(value.into())).chain([unless]));
            if allowed.size() <= 1 {
                return;
            }
        }
        for (bound, literal) in
            [(-allowed.min(), x.at_least(allowed.min().into())), (allowed.max(), x.at_most(allowed.max().into()))]
        {
            if bound != UNBOUNDED {
                self.clause([unless, literal]);
            }
        }
        for (first, last) in banned.ranges().map(|gap| gap.into_inner()) {
            if first < allowed.min() || last > allowed.max() {
                continue;
            }
            if last.abs_diff(first) < MAX_LISTED_VALUES {
                (first..=last).for_each(|value| self.clause([unless, !x.equals(value.into())]));
            } else {
                self.clause([unless, !x.at_least(first.into()), !x.at_most(last.into())]);
            }
        }
    }

    /// Puts literals into normal form and in order, and drops the false ones.
    fn normalise(&mut self, literals: &mut Literals) {
        literals.retain(|literal| {
            *literal = self.normal(*literal);
            *literal != Literal::FALSE
        });
        literals.sort_unstable();
    }

    pub(super) fn rewrite_clause(&mut self, mut literals: Literals) -> Rewritten {
        self.normalise(&mut literals);
        literals.dedup();
        match literals[..] {
            [] => Err(Failure::Infeasible),
            [only] => self.enforce(only).map(|()| None),
            [Literal::TRUE, ..] => Ok(None),
            [first, .., last] if first.var == last.var => {
                let ranges = literals.iter().flat_map(|&Literal { value, test, .. }| match test {
                    Test::AtLeast => [Some(value..=UNBOUNDED), None],
                    Test::Below => [Some(-UNBOUNDED..=value - 1), None],
                    Test::Equal => [Some(value..=value), None],
                    Test::NotEqual => [Some(-UNBOUNDED..=value - 1), Some(value + 1..=UNBOUNDED)],
                });
                self.restrict(View::of(first.var), &Domain::from_ranges(ranges.flatten())).map(|()| None)
            }
            _ if literals.windows(2).any(|pair| pair[0] == !pair[1]) => Ok(None),
            _ => Ok(Some(Constraint::Clause(literals))),
        }
    }

    /// At most one of `literals` holds, or exactly one.
    pub(super) fn rewrite_group(&mut self, mut literals: Literals, is_exact: bool) -> Rewritten {
        self.normalise(&mut literals);
        match literals[..] {
            [Literal::TRUE, ref rivals @ ..] => rivals.iter().try_for_each(|&rival| self.enforce(!rival))?,
            [a, b] if is_exact => self.equate(a, !b)?,
            [a, b] => self.clause([!a, !b]),
            [] | [_] if is_exact => self.add(Constraint::Clause(literals)),
            [] | [_] => {}
            _ if is_exact => return Ok(Some(Constraint::ExactlyOne(literals))),
            _ => return Ok(Some(Constraint::AtMostOne(literals))),
        }
        Ok(None)
    }

    /// Makes two literals equivalent: by doing away with a flag, if one is on a flag.
    pub(super) fn equate(&mut self, a: Literal, b: Literal) -> Result<(), Failure> {
        let (a, b) = (self.normal(a), self.normal(b));
        let (a, b) = if b.var == 0 || (a.var != 0 && self.is_flag(b.var)) { (b, a) } else { (a, b) };
        if a.var == 0 {
            return self.enforce(b.signed(a == Literal::TRUE));
        }
        if a.var != b.var && self.is_flag(a.var) {
            if !self.is_flag(b.var) {
                return self.give_meaning(a, b);
            }
            if self.unify_flags(a, b)? {
                return Ok(());
            }
        }
        self.clause([a, !b]);
        self.clause([!a, b]);
        Ok(())
    }

    fn unify_flags(&mut self, a: Literal, b: Literal) -> Result<bool, Failure> {
        let (x, y) = (i128::from(a.value), i128::from(b.value));
        let is_negated = a.test != b.test;
        self.unify(a.var, is_negated, b.var, if is_negated { x + y - 1 } else { x - y })
    }

    fn give_meaning(&mut self, flag: Literal, meaning: Literal) -> Result<(), Failure> {
        let (flag, meaning) = (flag.signed(meaning.is_positive()), meaning.signed(meaning.is_positive()));
        let twin = *self.flags.entry(meaning).or_insert(flag);
        let twin = self.on_root(twin);
        if twin.var != flag.var && twin.var != 0 && self.is_flag(twin.var) && self.unify_flags(flag, twin)? {
            self.add(Constraint::Equivalent(flag, meaning));
        } else {
            self.variables[flag.var as usize].meaning = Some(meaning.signed(flag.is_positive()));
            self.touch(flag.var);
        }
        Ok(())
    }

    /// Takes up again each meaning whose variable has changed enough to matter.
    pub(super) fn refresh_meanings(&mut self) -> Result<(), Failure> {
        for flag in 0..self.variables.len() as Var {
            if self.meaning(flag).is_some_and(|meaning| self.normal(meaning) != meaning || self.is_flag(meaning.var)) {
                self.release_meaning(flag);
                self.rewrite_pending()?;
            }
        }
        Ok(())
    }
}
