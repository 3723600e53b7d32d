//! Chooses, for each rule of a model, how the trail engine enforces it at a level of propagation.

mod weak;

use self::weak::{Checker, LastVariable};
use crate::constraints::{AtMostOne, DistinctValues, Equal, HallSets, LinearAtMost, LinearNotEqual, NotEqual};
use crate::engine::{Builder, Engine};
use crate::model::{Atom, Domain, IntVar, Linear, Model, Posted, Relation, Rule};
use crate::propagator::{BoxedPropagator, Propagator};
use crate::search::Propagation;

/// An all-different up to this long becomes pairs. Their number is quadratic, but each costs a few instructions.
const MAX_PAIRWISE: usize = 64;
/// A permutation up to this long gets a clause for each value, and so a literal for each variable and value.
const MAX_SUPPORTED: usize = 128;
/// Equal variables with more values than this share their bounds alone, which saves most of the memory.
const MAX_VALUES_WITH_HOLES: u64 = 1 << 16;

/// Builds the trail engine. With no level, it suits both plain search and learning.
pub(crate) fn compile(model: &Model, level: Option<Propagation>) -> Engine {
    let level = level.unwrap_or(Propagation::Learn);
    let builder = Builder::new(model.domains(), level == Propagation::Learn);
    let mut compiler = Compiler { model, builder, level, condition: None };
    for (index, posted) in model.rules().iter().enumerate() {
        compiler.builder.blame(index);
        compiler.condition = posted.condition;
        compiler.add(posted);
    }
    compiler.builder.finish()
}

struct Compiler<'m> {
    model: &'m Model,
    builder: Builder,
    level: Propagation,
    /// That of the rule being compiled.
    condition: Option<Atom>,
}

impl Compiler<'_> {
    fn add(&mut self, posted: &Posted) {
        let unless = self.condition.map(|condition| !condition);
        match &posted.rule {
            Rule::Clause(atoms) if self.level != Propagation::Check || atoms.len() < 2 => {
                self.builder.add_clause(atoms.iter().copied().chain(unless));
            }
            rule if self.level == Propagation::Check => self.add_propagator(Checker::new(rule.clone())),
            Rule::Clause(_) => unreachable!("the arms above take every clause"),
            Rule::AtMostOne(atoms) => self.add_at_most_one(atoms),
            Rule::ExactlyOne(atoms) => {
                self.builder.add_clause(atoms.iter().copied().chain(unless));
                self.add_at_most_one(atoms);
            }
            Rule::AllDifferent(vars) => self.add_all_different(vars),
            &Rule::NotEqual(x, y) if unless.is_none() => self.builder.add_not_equal(x, y),
            &Rule::NotEqual(x, y) => self.add_propagator(NotEqual(x, y)),
            rule if self.level == Propagation::Forward => self.add_propagator(LastVariable::new(rule.clone())),
            &Rule::Equal(x, y) => {
                self.add_less_equal(x, y);
                self.add_less_equal(y, x);
                if unless.is_some() || [x, y].iter().any(|&x| self.model.domain(x).size() <= MAX_VALUES_WITH_HOLES) {
                    self.add_propagator(Equal(x, y));
                }
            }
            &Rule::LessEqual(x, y) => self.add_less_equal(x, y),
            Rule::Linear(linear) => self.add_linear(linear),
            Rule::Propagator(propagator) => self.builder.add_propagator(propagator.clone(), self.condition),
        }
    }

    fn add_propagator(&mut self, propagator: impl Propagator) {
        self.builder.add_propagator(BoxedPropagator::new(propagator), self.condition);
    }

    fn add_at_most_one(&mut self, atoms: &[Atom]) {
        match self.condition {
            None => self.builder.add_at_most_one(atoms),
            Some(_) => self.add_propagator(AtMostOne(atoms.to_vec())),
        }
    }

    fn add_less_equal(&mut self, x: IntVar, y: IntVar) {
        if self.builder.try_add_less_equal(x, y, self.condition) {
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

    fn add_linear(&mut self, linear: &Linear) {
        if linear.relation == Relation::NotEqual {
            return self.add_propagator(LinearNotEqual(linear.clone()));
        }
        let mirrored = (linear.relation == Relation::Equal).then(|| linear.mirrored());
        for half in std::iter::once(linear).chain(&mirrored) {
            match LinearAtMost::<i64>::new(half, self.builder.domains()) {
                Some(narrow) => self.add_propagator(narrow),
                None => self.add_propagator(
                    LinearAtMost::<i128>::new(half, self.builder.domains()).expect("checked when posted"),
                ),
            }
        }
    }

    fn add_all_different(&mut self, vars: &[IntVar]) {
        if self.condition.is_none() && vars.len() <= MAX_PAIRWISE {
            for (index, &y) in vars.iter().enumerate() {
                vars[..index].iter().for_each(|&x| self.builder.add_not_equal(x, y));
            }
        } else {
            self.add_propagator(DistinctValues::new(vars.to_vec()));
        }
        if self.level == Propagation::Forward || vars.len() < 3 {
            return;
        }
        if self.level == Propagation::Learn && vars.len() <= MAX_SUPPORTED {
            let values =
                Domain::from_ranges(vars.iter().flat_map(|&x| self.model.domain(x).ranges().collect::<Vec<_>>()));
            if values.size() == vars.len() as u64 {
                let unless = self.condition.map(|condition| !condition);
                values
                    .values()
                    .for_each(|value| self.builder.add_clause(vars.iter().map(|&x| x.eq(value)).chain(unless)));
            }
        }
        self.add_propagator(HallSets::new(vars.to_vec()));
    }
}
