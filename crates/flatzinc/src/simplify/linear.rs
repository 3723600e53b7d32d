//! Linear constraints: their normal form, the bounds that they imply, and those that are really something simpler.

use csp_core::Relation;
use num_integer::{Integer, gcd};
use smallvec::SmallVec;

use super::logic::Literals;
use super::terms::{Literal, View};
use super::{Constraint, Failure, INFINITE, Problem, Rewritten};
use crate::predicates::Control;
use crate::program::Var;

pub(super) type Terms = SmallVec<[(i64, Var); 3]>;

/// The largest constant that the core takes in a linear constraint.
const MAX_BOUND: i128 = 1 << 125;

/// `Σ coefficient · variable` stands in a relation to a bound. In normal form, the terms are on distinct open roots,
/// in order, and their coefficients have no common divisor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub terms: Terms,
    pub relation: Relation,
    pub bound: i128,
    pub control: Control,
    /// Whether an equation should remove values from within domains too.
    pub wants_holes: bool,
}

impl Linear {
    /// Multiplies both sides by -1, and keeps the relation.
    pub(super) fn mirror(&mut self) {
        self.terms.iter_mut().for_each(|(coefficient, _)| *coefficient = -*coefficient);
        self.bound = -self.bound;
    }

    /// Turns the comparison into its opposite.
    pub(super) fn negate(&mut self) {
        match self.relation {
            Relation::Equal => self.relation = Relation::NotEqual,
            Relation::NotEqual => self.relation = Relation::Equal,
            Relation::AtMost => {
                self.mirror();
                self.bound -= 1;
            }
        }
    }

    /// This constraint as one implication, or two if it is reified.
    pub fn implications(&self) -> impl Iterator<Item = Self> + use<> {
        let opposite = self.control.is_reified.then(|| {
            let mut opposite = Self { control: Control::only_if(!self.control.condition), ..self.clone() };
            opposite.negate();
            opposite
        });
        std::iter::once(Self { control: Control::only_if(self.control.condition), ..self.clone() }).chain(opposite)
    }
}

/// One end of the range of a sum.
#[derive(Clone, Copy, Default)]
struct Extreme {
    /// The sum of the terms that are bounded at this end, and the number of the others.
    finite: i128,
    infinite: usize,
}

impl Extreme {
    fn add(&mut self, term: Option<i128>) {
        self.finite += term.unwrap_or(0);
        self.infinite += usize::from(term.is_none());
    }

    fn total(self) -> Option<i128> {
        (self.infinite == 0).then_some(self.finite)
    }

    fn without(self, term: Option<i128>) -> Option<i128> {
        (self.infinite == usize::from(term.is_none())).then(|| self.finite - term.unwrap_or(0))
    }
}

impl Problem<'_> {
    pub fn equal(&mut self, x: View, y: View) {
        self.linear([(1, x), (-1, y)], Relation::Equal, 0, Control::ALWAYS);
    }

    pub fn linear(
        &mut self,
        terms: impl IntoIterator<Item = (i64, View)>,
        relation: Relation,
        bound: i128,
        control: Control,
    ) {
        self.weighted_sum(terms, relation, bound, control, false);
    }

    pub fn weighted_sum(
        &mut self,
        terms: impl IntoIterator<Item = (i64, View)>,
        relation: Relation,
        mut bound: i128,
        control: Control,
        wants_holes: bool,
    ) {
        let terms = terms.into_iter().filter_map(|(coefficient, x)| self.fold(coefficient, x, &mut bound)).collect();
        self.add(Constraint::Linear(Linear { terms, relation, bound, control, wants_holes }));
    }

    /// Moves the constant part of a term over to `bound`, and returns the rest.
    #[inline]
    fn fold(&mut self, coefficient: i64, x: View, bound: &mut i128) -> Option<(i64, Var)> {
        *bound -= i128::from(coefficient) * i128::from(x.offset);
        if bound.abs() > MAX_BOUND {
            (self.has_overflowed, *bound) = (true, 0);
        }
        (coefficient != 0 && !x.is_constant()).then(|| (coefficient * x.sign(), x.var))
    }

    fn normalise_terms(&mut self, Linear { terms, bound, .. }: &mut Linear) {
        terms.retain(|term| {
            let x = self.resolve(View::of(term.1));
            self.fold(term.0, x, bound).map(|folded| *term = folded).is_some()
        });
        if !terms.is_sorted_by(|a, b| a.1 < b.1) {
            terms.sort_unstable_by_key(|&(_, var)| var);
            terms.dedup_by(|repeat, first| {
                if repeat.1 == first.1 {
                    let sum = first.0.checked_add(repeat.0).filter(|&sum| sum != i64::MIN);
                    self.has_overflowed |= sum.is_none();
                    first.0 = sum.unwrap_or(0);
                }
                repeat.1 == first.1
            });
            terms.retain(|term| term.0 != 0);
        }
    }

    /// The least and greatest value of a term, where they exist and are small enough to add up.
    #[inline]
    fn term_range(&self, (coefficient, var): (i64, Var)) -> [Option<i128>; 2] {
        let (min, max) = self.bounds(View::of(var));
        let product = |bound: i128| {
            (bound.abs() < INFINITE)
                .then(|| i128::from(bound as i64) * i128::from(coefficient))
                .filter(|p| p.abs() < INFINITE >> 8)
        };
        if coefficient > 0 { [product(min), product(max)] } else { [product(max), product(min)] }
    }

    fn sum_range(&self, terms: &[(i64, Var)]) -> [Extreme; 2] {
        let mut ends = [Extreme::default(); 2];
        for &term in terms {
            ends.iter_mut().zip(self.term_range(term)).for_each(|(end, value)| end.add(value));
        }
        ends
    }

    pub(super) fn rewrite_linear(&mut self, mut linear: Linear) -> Rewritten {
        linear.control.condition = self.normal(linear.control.condition);
        match linear.control {
            Control { condition: Literal::TRUE, .. } => linear.control = Control::ALWAYS,
            Control { condition: Literal::FALSE, is_reified: false } => return Ok(None),
            Control { condition: Literal::FALSE, is_reified: true } => {
                linear.negate();
                linear.control = Control::ALWAYS;
            }
            _ => {}
        }
        self.normalise_terms(&mut linear);
        if self.has_overflowed {
            return Err(Failure::Overflow);
        }
        if let [term] = linear.terms[..] {
            self.tie(compare(term, linear.relation, linear.bound), linear.control);
            return Ok(None);
        }
        let is_divisible = divide(&mut linear);
        let ends = self.sum_range(&linear.terms);
        let [min, max] = ends.map(Extreme::total);
        let Linear { relation, bound, control, .. } = linear;
        let (is_below, is_above) = (min.is_some_and(|min| bound < min), max.is_some_and(|max| bound > max));
        let truth = match relation {
            Relation::AtMost if is_below => Some(false),
            Relation::AtMost => (is_above || max == Some(bound)).then_some(true),
            _ if is_below || is_above || !is_divisible => Some(relation == Relation::NotEqual),
            _ => linear.terms.is_empty().then_some(relation == Relation::Equal),
        };
        if let Some(truth) = truth {
            self.tie(truth.into(), control);
            return Ok(None);
        }
        // A not-equal stays one, since it may be part of a clique.
        let is_not_equal = relation == Relation::NotEqual && control == Control::ALWAYS && linear.terms.len() == 2;
        if relation != Relation::AtMost && !is_not_equal && (min == Some(bound) || max == Some(bound)) {
            // To be at one end of its range, a sum need only not be beyond it.
            if max == Some(bound) {
                linear.mirror();
            }
            linear.relation = Relation::AtMost;
            if relation == Relation::NotEqual {
                linear.negate();
            }
            return self.rewrite_linear(linear);
        }
        if linear.terms.len() == 2 && self.dissolve_pair(&linear)? {
            return Ok(None);
        }
        if let (Some(min), Some(max)) = (min, max)
            && self.dissolve_logical(&linear, bound - min, max - bound)
        {
            return Ok(None);
        }
        if control == Control::ALWAYS && relation != Relation::NotEqual {
            self.tighten(&linear, ends)?;
        }
        Ok(Some(Constraint::Linear(linear)))
    }

    fn tighten(&mut self, linear: &Linear, [least, greatest]: [Extreme; 2]) -> Result<(), Failure> {
        for &term in &linear.terms {
            let [min, max] = self.term_range(term);
            if let Some(limit) = least.without(min).map(|rest| linear.bound - rest)
                && max.is_none_or(|max| limit < max)
            {
                self.enforce(compare(term, Relation::AtMost, limit))?;
            }
            if let Some(limit) = greatest.without(max).map(|rest| linear.bound - rest)
                && linear.relation == Relation::Equal
                && min.is_none_or(|min| limit > min)
            {
                self.enforce(!compare(term, Relation::AtMost, limit - 1))?;
            }
        }
        Ok(())
    }

    /// Turns a constraint on two variables into a view, or into clauses if one has two values. Returns whether it did.
    fn dissolve_pair(&mut self, linear: &Linear) -> Result<bool, Failure> {
        let Linear { relation, bound, control, .. } = *linear;
        let ((a, x), (b, y)) = (linear.terms[0], linear.terms[1]);
        let is_equation = control == Control::ALWAYS && relation == Relation::Equal;
        if is_equation && a.abs() == b.abs() && self.unify(x, a == b, y, bound * i128::from(a))? {
            return Ok(true);
        }
        let is_binary = |var| self.is_flag(var) || (self.domain(var).gaps().len() == 1 && self.domain(var).size() == 2);
        let ((a, x), other) = match (is_binary(x), is_binary(y)) {
            (true, _) => ((a, x), (b, y)),
            (_, true) => ((b, y), (a, x)),
            _ => return Ok(false),
        };
        if control.is_reified {
            linear.implications().for_each(|half| self.add(Constraint::Linear(half)));
            return Ok(true);
        }
        // For each value of `x`: the literal that it has that value, and what is then left for the other term.
        let mut cases = [self.domain(x).min(), self.domain(x).max()]
            .map(|value| (View::of(x).equals(value.into()), bound - i128::from(a) * i128::from(value)));
        cases.sort_unstable_by_key(|&(_, room)| room);
        let ([(is_tight, least), (is_loose, most)], unless) = (cases, !control.condition);
        self.clause([unless, !is_tight, compare(other, relation, least)]);
        if relation != Relation::AtMost {
            self.clause([unless, !is_loose, compare(other, relation, most)]);
        }
        if relation != Relation::NotEqual {
            self.clause([unless, compare(other, Relation::AtMost, most)]);
        }
        if relation == Relation::Equal {
            self.clause([unless, !compare(other, Relation::AtMost, least - 1)]);
        }
        if is_equation {
            self.clause([least, most].map(|room| compare(other, relation, room)));
        }
        Ok(true)
    }

    /// Recognises clauses, conjunctions, big-M constraints, at-most-one and exactly-one. Returns whether it did.
    ///
    /// `slack` is how far the least sum is below the bound, and `excess` how far the greatest is above it.
    fn dissolve_logical(&mut self, linear: &Linear, slack: i128, excess: i128) -> bool {
        let Linear { terms, relation, control, .. } = linear;
        let weights = || terms.iter().map(|&(coefficient, _)| i128::from(coefficient.abs()));
        let lightest = weights().min().unwrap_or(0);
        let are_flags = *control == Control::ALWAYS && terms.iter().all(|&(_, var)| self.is_flag(var));
        let raised: fn(&Self, &Terms) -> Literals = |p, terms| terms.iter().map(|&term| !p.is_least(term)).collect();
        let lowered: fn(&Self, &Terms) -> Literals =
            |p, terms| terms.iter().map(|&term| !p.is_greatest(term)).collect();
        match relation {
            Relation::Equal if are_flags && weights().all(|weight| weight == 1) && slack.min(excess) == 1 => {
                self.add(Constraint::ExactlyOne(if slack == 1 { raised(self, terms) } else { lowered(self, terms) }));
            }
            Relation::Equal | Relation::NotEqual => return false,
            Relation::AtMost if lightest >= excess => self.any(lowered(self, terms), *control),
            Relation::AtMost if lightest > slack => self.all(raised(self, terms).into_iter().map(|l| !l), *control),
            Relation::AtMost if are_flags && 2 * lightest > slack && weights().all(|weight| weight <= slack) => {
                self.add(Constraint::AtMostOne(raised(self, terms)));
            }
            Relation::AtMost => return !control.is_reified && self.dissolve_big_m(linear, excess),
        }
        true
    }

    /// A term that weighs `excess` or more settles an inequality by leaving its greatest value, so it is a condition.
    /// That pays if what is left is a literal or a precedence.
    fn dissolve_big_m(&mut self, linear: &Linear, excess: i128) -> bool {
        let is_switch = |term: &&(i64, Var)| i128::from(term.0.abs()) >= excess;
        let terms: Terms = linear.terms.iter().filter(|term| !is_switch(term)).take(3).copied().collect();
        let is_precedence =
            matches!(terms[..], [(a, x), (b, y)] if a.abs() == b.abs() && !self.is_flag(x) && !self.is_flag(y));
        if terms.len() == linear.terms.len() || !(terms.len() == 1 || is_precedence) {
            return false;
        }
        let bound = self.sum_range(&terms)[1].finite - excess;
        let mut unless: Literals = linear.terms.iter().filter(is_switch).map(|&term| !self.is_greatest(term)).collect();
        unless.extend(Some(!linear.control.condition).filter(|&literal| literal != Literal::FALSE));
        let condition = match unless[..] {
            _ if !is_precedence => compare(terms[0], Relation::AtMost, bound),
            [only] => !only,
            _ => View::of(self.new_variable((0..=1).into())).at_least(1),
        };
        self.clause(unless.into_iter().chain([condition]));
        if is_precedence {
            self.add(Constraint::Linear(Linear { terms, bound, control: Control::only_if(condition), ..*linear }));
        }
        true
    }

    fn is_least(&self, (coefficient, var): (i64, Var)) -> Literal {
        self.is_greatest((-coefficient, var))
    }

    fn is_greatest(&self, (coefficient, var): (i64, Var)) -> Literal {
        let domain = self.domain(var);
        View::of(var).equals(if coefficient > 0 { domain.max() } else { domain.min() }.into())
    }
}

/// The literal for one term standing in `relation` to `bound`.
fn compare((coefficient, var): (i64, Var), relation: Relation, bound: i128) -> Literal {
    let x = View { var, is_negated: coefficient < 0, offset: 0 };
    let (quotient, remainder) = match coefficient.abs() {
        1 => (bound, 0),
        divisor => bound.div_mod_floor(&divisor.into()),
    };
    match relation {
        Relation::AtMost => x.at_most(quotient),
        _ if remainder != 0 => (relation == Relation::NotEqual).into(),
        _ => x.equals(quotient).signed(relation == Relation::Equal),
    }
}

/// Divides by the coefficients' common divisor, rounding the bound down. Returns whether that was exact.
fn divide(linear: &mut Linear) -> bool {
    let common = |divisor, &(coefficient, _): &(i64, Var)| Some(gcd(divisor, coefficient)).filter(|&next| next > 1);
    let Some(divisor @ 2..) = linear.terms.iter().try_fold(0, common) else { return true };
    linear.terms.iter_mut().for_each(|(coefficient, _)| *coefficient /= divisor);
    let (quotient, remainder) = linear.bound.div_mod_floor(&divisor.into());
    linear.bound = quotient;
    remainder == 0
}
