//! `z = array[index]`. An array of constants becomes clauses, which are domain consistent.
//!
//! Over variables it takes linear time. It is domain consistent if the result spans at most 64 values, and otherwise
//! reasons on bounds until the index is fixed.

use super::function::{Function, call, is_call};
use super::membership::post_within;
use super::shared::{bounds, claimed_min, constant, exprs, post_clause, post_index};
use crate::model::{Assignment, Atom, Constraint, Domain, Expr, IntVar, Model};
use crate::propagator::{Conflict, Context, Propagator, Setup, Wake, Why};

/// Constants become clauses up to this many. A longer array is scanned instead, to save memory.
const MAX_LOOKUP: u64 = 1 << 12;
/// Holes pass between the result and the chosen item only within a span this short.
const MAX_SPAN: i64 = 1 << 10;

/// Payloads of the result's bounds. That of a removed value is its bit.
const MIN: u32 = 64;
const MAX: u32 = 65;

/// `array[index]`, counting from 0. It is undefined where the index is out of range.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let month = model.int_var(1..=12);
/// model.post(element([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], month - 1).eq(30));
/// assert_eq!(model.solver().count()?, Count::Exact(4));
/// # Ok::<(), ModelError>(())
/// ```
pub fn element(array: impl IntoIterator<Item = impl Into<Expr>>, index: impl Into<Expr>) -> Expr {
    call::<Indexing>(std::iter::once(index.into()).chain(exprs(array)))
}

/// `result = array[index]`, counting from 0. It is false where the index is out of range.
pub fn is_element(
    result: impl Into<Expr>,
    array: impl IntoIterator<Item = impl Into<Expr>>,
    index: impl Into<Expr>,
) -> Constraint {
    is_call::<Indexing>(result, std::iter::once(index.into()).chain(exprs(array)))
}

/// Posts `result = f(x)`, given `(v, f(v))` for each value that `x` can take.
pub(super) fn post_lookup(model: &mut Model, result: IntVar, x: IntVar, mut pairs: Vec<(i64, i64)>) {
    post_within(model, result, &pairs.iter().map(|pair| pair.1).collect());
    pairs.sort_by_key(|pair| pair.1);
    for group in pairs.chunk_by(|a, b| a.1 == b.1) {
        let image = result.eq(group[0].1);
        group.iter().for_each(|pair| post_clause(model, [x.ne(pair.0), image]));
        post_clause(model, group.iter().map(|pair| x.eq(pair.0)).chain([!image]));
    }
}

/// The arguments are the index, then the array.
struct Indexing;

impl Indexing {
    /// The items that the declared index can pick, each with its place.
    fn reachable(model: &Model, arguments: &[IntVar]) -> Vec<(i64, IntVar)> {
        let places = model.domain(arguments[0]).intersection(&(0..arguments.len() as i64 - 1).into());
        places.values().map(|place| (place, arguments[place as usize + 1])).collect()
    }
}

impl Function for Indexing {
    fn apply(arguments: &[i64]) -> Option<i64> {
        arguments[1..].get(usize::try_from(arguments[0]).ok()?).copied()
    }

    fn range(model: &Model, arguments: &[IntVar]) -> Domain {
        let ranges = Self::reachable(model, arguments).into_iter().map(|(_, x)| bounds(model, x));
        let union = Domain::from_ranges(ranges.map(|(min, max)| min..=max));
        if union.is_empty() { (0..=0).into() } else { union }
    }

    fn defined(model: &mut Model, arguments: &[IntVar]) -> Atom {
        let ((min, max), len) = (bounds(model, arguments[0]), arguments.len() as i64 - 1);
        if min >= 0 && max < len { Atom::TRUE } else { model.reify(arguments[0].ge(0) & arguments[0].lt(len)) }
    }

    fn post(model: &mut Model, result: IntVar, arguments: &[IntVar]) {
        let (index, array) = (arguments[0], &arguments[1..]);
        post_index(model, index, array.len());
        let reachable = Self::reachable(model, arguments);
        let constants: Option<Vec<_>> =
            reachable.iter().map(|&(place, x)| Some((place, constant(model, x)?))).collect();
        match (constants, &reachable[..]) {
            (_, &[(_, only)]) => model.post(result.eq(only)),
            (Some(pairs), _) if pairs.len() as u64 <= MAX_LOOKUP => post_lookup(model, result, index, pairs),
            _ => {
                let (start, end) = (reachable[0].0, reachable[reachable.len() - 1].0);
                let array = array[start as usize..=end as usize].to_vec();
                model.post(Element { result, index: index - start, array, first: None });
            }
        }
    }
}

#[derive(Clone)]
struct Element {
    result: IntVar,
    index: IntVar,
    array: Vec<IntVar>,
    /// The least value of the result, if all of them fit a word.
    first: Option<i64>,
}

impl Element {
    fn equate(&self, cx: &mut impl Context, place: i64) -> Result<(), Conflict> {
        let (chosen, item) = (self.index.eq(place), self.array[place as usize]);
        for (x, y) in [(self.result, item), (item, self.result)] {
            if let Some(value) = cx.value(x) {
                return cx.fix(y, value, |why| why.all([chosen, x.eq(value)]));
            }
        }
        for (x, y) in [(self.result, item), (item, self.result)] {
            let (min, max) = (cx.min(x), cx.max(x));
            cx.set_min(y, min, |why| why.all([chosen, x.ge(min)]))?;
            cx.set_max(y, max, |why| why.all([chosen, x.le(max)]))?;
            if max - min < MAX_SPAN {
                for first in (min..=max).step_by(64) {
                    cx.remove_word(y, first, !cx.word(x, first), |value, why| why.all([chosen, x.ne(value)]))?;
                }
            }
        }
        Ok(())
    }

    /// Why the result and an item have no value in common.
    fn explain_apart(&self, item: IntVar, why: &mut Why) {
        let sides = [(self.result, item), (item, self.result)];
        if let Some((low, high)) = sides.into_iter().find(|&(low, high)| why.max(low) < why.min(high)) {
            // The line between them goes where one side needs no atom, if there is such a place.
            let line = why.root_max(low).min(why.min(high) - 1);
            let line = if why.root_min(high) > why.max(low) { why.root_min(high) - 1 } else { line };
            why.all([low.le(line), high.gt(line)]);
        } else if let Some((value, x, y)) = sides.into_iter().find_map(|(x, y)| Some((why.value(x)?, x, y))) {
            why.all([x.eq(value), y.ne(value)]);
        } else {
            why.add_domain(self.result);
            why.add_domain(item);
        }
    }

    /// Why the result meets a claim: each item that the index could pick does.
    fn explain_all(&self, claim: impl Fn(IntVar) -> Atom, why: &mut Why) {
        let mut excluded = smallvec::SmallVec::<[i64; 32]>::new();
        for (place, &item) in (0..).zip(&self.array) {
            let (holds, is_open) = (why.is_true(claim(item)), why.contains(self.index, place));
            if is_open || holds && why.since(claim(item)) <= why.since(self.index.ne(place)) {
                why.add(claim(item));
            } else {
                excluded.push(place);
            }
        }
        why.add_absent(self.index, excluded);
    }
}

impl Propagator for Element {
    fn scope(&self) -> Vec<IntVar> {
        [&[self.result, self.index], &self.array[..]].concat()
    }

    fn holds(&self, values: Assignment) -> bool {
        let item = self.array.get(values.value(self.index) as usize);
        item.is_some_and(|&item| values.value(item) == values.value(self.result))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Domain);
        self.first = Some(setup.min(self.result)).filter(|&first| setup.max(self.result) - first < 64);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (result, index) = (self.result, self.index);
        cx.set_min(index, 0, |why| why.always())?;
        cx.set_max(index, self.array.len() as i64 - 1, |why| why.always())?;
        if let Some(place) = cx.value(index) {
            return self.equate(cx, place);
        }
        let (floor, ceiling) = (cx.min(result), cx.max(result));
        let wanted = self.first.map_or(0, |first| cx.word(result, first));
        let (mut least, mut most, mut offered, mut next) = (i64::MAX, i64::MIN, 0, Some(cx.min(index)));
        while let Some(place) = next {
            let item = self.array[place as usize];
            let (min, max) = (cx.min(item), cx.max(item));
            let common = self.first.map_or(0, |first| cx.word(item, first) & wanted);
            let can_match = match self.first {
                Some(_) => common != 0,
                None if min == max => cx.contains(result, min),
                None if floor == ceiling => cx.contains(item, floor),
                None => min <= ceiling && floor <= max,
            };
            if can_match {
                (least, most, offered) = (least.min(min), most.max(max), offered | common);
            } else {
                cx.remove(index, place, |why| self.explain_apart(item, why))?;
            }
            next = cx.next_from(index, place + 1);
        }
        if let Some(place) = cx.value(index) {
            return self.equate(cx, place);
        }
        cx.set_min(result, least, |why| why.later(MIN))?;
        cx.set_max(result, most, |why| why.later(MAX))?;
        match self.first {
            Some(first) => cx.remove_word(result, first, !offered, |value, why| why.later((value - first) as u32)),
            None => Ok(()),
        }
    }

    fn explain(&self, atom: Atom, payload: u32, why: &mut Why) {
        match payload {
            MIN => self.explain_all(|item| item.ge(claimed_min(atom, self.result)), why),
            MAX => self.explain_all(|item| item.le(-claimed_min(atom, -self.result)), why),
            bit => self.explain_all(|item| item.ne(self.first.unwrap_or(0) + i64::from(bit)), why),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Harness};

    #[test]
    fn constants_are_domain_consistent() {
        let harness = Harness::new(|draw| {
            let array: Vec<i64> = (0..draw.size(0..=6)).map(|_| draw.value()).collect();
            is_element(draw.var(), array, draw.var_in(-1..=6))
        });
        harness.consistency(Consistency::Domain).assert();
    }

    #[test]
    fn narrow_variables_are_domain_consistent() {
        let harness = Harness::new(|draw| {
            let index = draw.var_in(-1..=3);
            is_element(draw.var(), draw.vars(0..=4), index)
        });
        harness.consistency(Consistency::NarrowDomain).assert();
    }
}
