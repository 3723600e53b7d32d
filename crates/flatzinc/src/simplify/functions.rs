//! Functions that are not linear: the bounds that they imply, and the cases in which they are something simpler.

use csp_core::{Domain, Relation};
use smallvec::SmallVec;

use super::terms::View;
use super::{Constraint, Failure, INFINITE, Problem, Rewritten};
use crate::predicates::Control;
use crate::program::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Product,
    Quotient,
    Remainder,
    Power,
    Abs,
    Maximum,
    /// The first argument is an index from 0 into the rest.
    Element,
    /// The one argument is an index from 0 into some constants of the program.
    Lookup(Span),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub operation: Operation,
    pub arguments: SmallVec<[View; 2]>,
    pub result: View,
}

impl Problem<'_> {
    pub fn function(&mut self, operation: Operation, arguments: impl IntoIterator<Item = View>, result: View) {
        self.add(Constraint::Function(Function { operation, arguments: arguments.into_iter().collect(), result }));
    }

    pub(super) fn rewrite_function(&mut self, mut function: Function) -> Rewritten {
        let Function { operation, arguments, result } = &mut function;
        arguments.iter_mut().for_each(|argument| *argument = self.resolve(*argument));
        *result = self.resolve(*result);
        let is_needed = match *operation {
            Operation::Product => {
                arguments.sort_unstable();
                self.product(arguments[0], arguments[1], *result)?
            }
            Operation::Quotient => self.quotient(arguments[0], arguments[1], *result)?,
            Operation::Remainder => self.remainder(arguments[0], arguments[1], *result)?,
            Operation::Power => self.power(arguments[0], arguments[1], *result)?,
            Operation::Abs => self.abs(arguments[0], *result)?,
            Operation::Maximum => self.maximum(arguments, *result)?,
            Operation::Element => self.element(arguments[0], &arguments[1..], *result)?,
            Operation::Lookup(table) => self.lookup(arguments[0], table, *result)?,
        };
        Ok(is_needed.then_some(Constraint::Function(function)))
    }

    pub(super) fn magnitude(&self, x: View) -> i128 {
        let (min, max) = self.bounds(x);
        max.max(-min)
    }

    fn cap_magnitude(&mut self, x: View, limit: i128) -> Result<(), Failure> {
        self.narrow(x, -limit, limit)
    }

    // Each of the following narrows bounds, and returns whether the function is still needed.

    fn product(&mut self, x: View, y: View, z: View) -> Result<bool, Failure> {
        if x.is_constant() {
            self.linear([(x.offset, y), (-1, z)], Relation::Equal, 0, Control::ALWAYS);
            return Ok(false);
        }
        let ((a, b), (c, d)) = (self.bounds(x), self.bounds(y));
        let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(a, b)| a.saturating_mul(b).clamp(-INFINITE, INFINITE));
        let (min, max) = corners.into_iter().fold((INFINITE, -INFINITE), |(min, max), p| (min.min(p), max.max(p)));
        self.narrow(z, if x == y { min.max(0) } else { min }, max)?;
        if [(a, b), (c, d)] == [(0, 1); 2] {
            self.all([x.at_least(1), y.at_least(1)], Control::exactly_if(z.at_least(1)));
            return Ok(false);
        }
        let limit = self.magnitude(z);
        for (factor, other) in [(x, y), (y, x)] {
            if x == y && limit < INFINITE {
                self.cap_magnitude(factor, limit.isqrt())?;
            } else if !self.contains(z, 0) || !self.contains(other, 0) {
                self.cap_magnitude(factor, limit)?;
            }
        }
        Ok(true)
    }

    fn quotient(&mut self, x: View, y: View, z: View) -> Result<bool, Failure> {
        self.enforce(!y.equals(0))?;
        let ((a, b), (c, d)) = (self.bounds(x), self.bounds(y));
        if c > 0 && self.magnitude(x) < INFINITE {
            self.narrow(z, (a / c).min(a / d), (b / c).max(b / d))?;
        }
        self.narrow(z, if a >= 0 && c > 0 { 0 } else { -self.magnitude(x) }, self.magnitude(x))?;
        self.cap_magnitude(x, (self.magnitude(z) + 1).saturating_mul(self.magnitude(y)).min(INFINITE))?;
        if y == View::constant(1) {
            self.equal(x, z);
        }
        Ok(y != View::constant(1))
    }

    fn remainder(&mut self, x: View, y: View, z: View) -> Result<bool, Failure> {
        self.enforce(!y.equals(0))?;
        let ((min, max), limit) = (self.bounds(x), self.magnitude(y) - 1);
        self.narrow(z, min.clamp(-limit, 0), max.clamp(0, limit)).map(|()| true)
    }

    fn power(&mut self, base: View, exponent: View, z: View) -> Result<bool, Failure> {
        if exponent == View::constant(2) {
            self.function(Operation::Product, [base, base], z);
            return Ok(false);
        }
        let (least, greatest) = self.bounds(exponent);
        let limit = self.magnitude(base).max(1).saturating_pow(greatest.clamp(0, 128) as u32).min(INFINITE);
        self.narrow(z, if self.bounds(base).0 >= 0 { 0 } else { -limit }, limit)?;
        if least >= 1 {
            self.cap_magnitude(base, self.magnitude(z))?;
        }
        if (1..INFINITE).contains(&self.magnitude(z)) && (-1..=1).all(|value| !self.contains(base, value)) {
            self.narrow(exponent, if self.contains(z, 0) { -INFINITE } else { 0 }, self.magnitude(z).ilog2().into())?;
        }
        Ok(true)
    }

    fn abs(&mut self, x: View, z: View) -> Result<bool, Failure> {
        let (min, max) = self.bounds(x);
        if min >= 0 || max <= 0 {
            self.equal(if min >= 0 { x } else { -x }, z);
            return Ok(false);
        }
        self.narrow(z, 0, self.magnitude(x))?;
        self.cap_magnitude(x, self.magnitude(z)).map(|()| true)
    }

    fn maximum(&mut self, items: &mut SmallVec<[View; 2]>, z: View) -> Result<bool, Failure> {
        items.sort_unstable();
        items.dedup();
        let floor = items.iter().copied().max_by_key(|&x| self.bounds(x).0).ok_or(Failure::Infeasible)?;
        let ceiling = items.iter().map(|&x| self.bounds(x).1).max().unwrap_or(INFINITE);
        self.narrow(z, self.bounds(floor).0, ceiling)?;
        let (min, max) = self.bounds(z);
        items.iter().try_for_each(|&x| self.narrow(x, -INFINITE, max))?;
        items.retain(|x| self.bounds(*x).1 >= min && (*x == floor || self.bounds(*x).1 > self.bounds(floor).0));
        if let [only] = items[..] {
            self.equal(only, z);
        } else if max - min <= 1 {
            for value in min..=max {
                self.any(items.iter().map(|x| x.at_least(value)), Control::exactly_if(z.at_least(value)));
            }
        } else {
            return if items.is_empty() { Err(Failure::Infeasible) } else { Ok(true) };
        }
        Ok(false)
    }

    /// Narrows `index` to the places below `len` that pass `is_possible`, and returns them.
    fn keep_places(
        &mut self,
        index: View,
        len: usize,
        is_possible: impl Fn(&Self, usize) -> bool,
    ) -> Result<Vec<usize>, Failure> {
        self.narrow(index, 0, len as i128 - 1)?;
        let mut places: Vec<usize> = self.domain(index.var).values().map(|value| index.apply(value) as usize).collect();
        let count = places.len();
        places.retain(|&place| is_possible(self, place));
        if places.len() < count {
            self.restrict(index, &places.iter().map(|&place| place as i64).collect())?;
        }
        Ok(places)
    }

    fn element(&mut self, index: View, items: &[View], z: View) -> Result<bool, Failure> {
        let places = self.keep_places(index, items.len(), |problem, place| {
            let (item, (min, max)) = (items[place], problem.bounds(z));
            let overlaps = problem.bounds(item).0 <= max && min <= problem.bounds(item).1;
            overlaps && (!item.is_constant() || problem.contains(z, item.offset.into()))
        })?;
        let first = items[places[0]];
        if places.iter().all(|&place| items[place] == first) {
            self.equal(first, z);
            return Ok(false);
        }
        let bounds = places.iter().map(|&place| self.bounds(items[place]));
        let (min, max) = bounds.fold((INFINITE, -INFINITE), |(min, max), (a, b)| (min.min(a), max.max(b)));
        self.narrow(z, min, max).map(|()| true)
    }

    fn lookup(&mut self, index: View, table: Span, z: View) -> Result<bool, Failure> {
        let table = &self.program[table];
        let entry = |place: usize| View::from(table[place]).offset;
        let places = self.keep_places(index, table.len(), |problem, place| problem.contains(z, entry(place).into()))?;
        let values: Domain = places.iter().map(|&place| entry(place)).collect();
        self.restrict(z, &values)?;
        let rest = |slope: i64, place: usize| i128::from(entry(place)) - i128::from(slope) * place as i128;
        let is_line = |&slope: &i64| places.iter().all(|&place| rest(slope, place) == rest(slope, places[0]));
        if let Some(slope) = [0, 1, -1].into_iter().find(is_line) {
            self.linear([(1, z), (-slope, index)], Relation::Equal, rest(slope, places[0]), Control::ALWAYS);
        } else if values.size() == 2 {
            let larger = places.iter().filter(|&&place| entry(place) == values.max()).map(|&place| place as i64);
            self.within(index, &larger.collect(), Control::exactly_if(z.equals(values.max().into())));
        } else {
            return Ok(true);
        }
        Ok(false)
    }
}
