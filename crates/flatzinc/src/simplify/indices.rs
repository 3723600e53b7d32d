//! Finds `array[x, y] = constant`, which needs no variable for the place in the array.
//!
//! MiniZinc writes it with a variable for `width · x + y`, which is dear to keep consistent. If nothing else needs that
//! variable it goes, and the constraint becomes a clause for each `x` and `y`.

use csp_core::{Domain, Relation};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::linear::Terms;
use super::{Constraint, Function, Linear, Operation, Problem, REMOVED, View};
use crate::predicates::Control;
use crate::program::Var;

/// An index stays if its parts have more combinations of values than this.
const MAX_COMBINATIONS: u64 = 1 << 14;

/// The sum of `parts` and `offset` is one of `places`, and the item there equals `value`. Places count from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pick {
    pub parts: Terms,
    pub offset: i128,
    pub places: Domain,
    pub items: Vec<View>,
    pub value: i64,
}

impl Problem<'_> {
    /// Turns each element with a constant result into a [`Pick`]. Nothing may be rewritten after this.
    pub(super) fn gather_picks(&mut self, visible: &[Var]) {
        let is_pick = |function: &Function| function.operation == Operation::Element && function.result.is_constant();
        let mut definitions = FxHashMap::<Var, Option<usize>>::default();
        for (_, constraint) in &self.constraints {
            if let Constraint::Function(function) = constraint
                && is_pick(function)
            {
                definitions.insert(function.arguments[0].var, None);
            }
        }
        if definitions.is_empty() {
            return;
        }
        let uses = self.count_uses(visible);
        for (place, (_, constraint)) in self.constraints.iter().enumerate() {
            let Constraint::Linear(linear) = constraint else { continue };
            let indices: SmallVec<[_; 2]> =
                linear.terms.iter().filter(|term| definitions.contains_key(&term.1)).collect();
            if let [&(1 | -1, index)] = indices[..]
                && uses[index as usize] == 2
                && self.can_replace(index, linear)
            {
                definitions.insert(index, Some(place));
            }
        }
        for place in 0..self.constraints.len() {
            if matches!(&self.constraints[place].1, Constraint::Function(function) if is_pick(function))
                && let Constraint::Function(element) = std::mem::replace(&mut self.constraints[place].1, REMOVED)
            {
                let definition = definitions[&element.arguments[0].var];
                self.constraints[place].1 = Constraint::Pick(Box::new(self.pick(element, definition)));
            }
        }
        self.sweep();
    }

    fn can_replace(&self, index: Var, linear: &Linear) -> bool {
        let parts = linear.terms.iter().filter(|term| term.1 != index);
        (linear.wants_holes, linear.relation, linear.control) == (true, Relation::Equal, Control::ALWAYS)
            && linear.terms.iter().all(|term| self.is_open(term.1))
            && self.meaning(index).is_none()
            && parts.map(|term| self.domain(term.1).size()).fold(1, u64::saturating_mul) <= MAX_COMBINATIONS
    }

    /// Uses up the equation at `definition`, if there is one, and the index that it defines.
    fn pick(&mut self, Function { arguments, result, .. }: Function, definition: Option<usize>) -> Pick {
        let (index, mut items) = (arguments[0], arguments.into_vec());
        items.remove(0);
        let places = self.domain(index.var).values().map(|value| index.apply(value) as i64).collect();
        let (mut parts, mut offset) = (Terms::from_elem((index.sign(), index.var), 1), index.offset.into());
        if let Some(place) = definition
            && let Constraint::Linear(Linear { terms, bound, .. }) =
                std::mem::replace(&mut self.constraints[place].1, REMOVED)
        {
            let sign = index.sign() * terms.iter().find(|term| term.1 == index.var).map_or(0, |term| term.0);
            parts =
                terms.iter().filter(|term| term.1 != index.var).map(|&(weight, var)| (-sign * weight, var)).collect();
            offset += i128::from(sign) * bound;
            self.discard(index.var);
        }
        Pick { parts, offset, places, items, value: result.offset }
    }
}
