//! Chooses, for each rule of a model, how the trail engine enforces it at a level of propagation.

mod all_different;
mod linear;
mod weak;

use self::weak::{Checker, LastVariable};
use crate::constraints::{AtMostOne, Equal, NotEqual};
use crate::engine::{Builder, Engine};
use crate::limits::Alarm;
use crate::model::{Atom, Domain, Model, Rule};
use crate::propagator::{BoxedPropagator, Propagator};
use crate::search::Propagation;

/// Equal variables with more values than this share their bounds alone, which saves most of the memory.
const MAX_VALUES_WITH_HOLES: u64 = 1 << 16;

/// Builds the trail engine. With no level, it suits both plain search and learning.
pub(crate) fn compile(model: &Model, level: Option<Propagation>) -> Engine {
    compile_within(model, level.unwrap_or(Propagation::Learn), model.domains())
}

/// Rebuilds an engine for a long search: the assumptions become facts, and all that probing then decides is compiled
/// away. No other search can use the engine after this.
pub(crate) fn specialise(engine: &mut Engine, model: &Model, assumptions: &[Atom], alarm: &Alarm) {
    engine.backtrack(0);
    if assumptions.iter().all(|&atom| engine.decide(atom).is_ok())
        && engine.probe(model.answer_variables(), alarm).is_ok()
    {
        *engine = rebuilt(engine, model);
    }
    engine.spend();
}

/// A new engine that starts from the domains at the root of `engine`.
pub(crate) fn rebuilt(engine: &Engine, model: &Model) -> Engine {
    let domains: Vec<Domain> = (0..model.domains().len()).map(|var| engine.domains().domain(var)).collect();
    let mut rebuilt = compile_within(model, Propagation::Learn, &domains);
    rebuilt.resume_steps_from(engine.steps());
    rebuilt.spend();
    rebuilt
}

fn compile_within(model: &Model, level: Propagation, domains: &[Domain]) -> Engine {
    let mut compiler = Compiler { builder: Builder::new(domains, level == Propagation::Learn), level, condition: None };
    for (index, posted) in model.rules().iter().enumerate() {
        let truth = posted.condition.map_or(Some(true), |condition| compiler.builder.domains().truth(condition));
        if truth != Some(false) {
            compiler.builder.blame(index);
            compiler.condition = posted.condition.filter(|_| truth.is_none());
            compiler.add(&posted.rule);
        }
    }
    compiler.builder.finish()
}

struct Compiler {
    builder: Builder,
    level: Propagation,
    /// That of the rule being compiled.
    condition: Option<Atom>,
}

impl Compiler {
    fn add(&mut self, rule: &Rule) {
        let is_conditional = self.condition.is_some();
        match rule {
            Rule::Clause(atoms) if self.level != Propagation::Check || atoms.len() < 2 => {
                self.add_clause(atoms.iter().copied())
            }
            _ if self.level == Propagation::Check => self.add_propagator(Checker::new(rule.clone())),
            Rule::Clause(_) => unreachable!("the arms above take every clause"),
            Rule::AtMostOne(atoms) => self.add_at_most_one(atoms),
            Rule::ExactlyOne(atoms) => {
                self.add_clause(atoms.iter().copied());
                self.add_at_most_one(atoms);
            }
            Rule::AllDifferent(vars) => self.add_all_different(vars),
            &Rule::NotEqual(x, y) if is_conditional => self.add_propagator(NotEqual(x, y)),
            &Rule::NotEqual(x, y) => self.builder.add_not_equal(x, y),
            _ if self.level == Propagation::Forward => self.add_propagator(LastVariable::new(rule.clone())),
            &Rule::Equal(x, y) => {
                self.add_less_equal(x, y);
                self.add_less_equal(y, x);
                if is_conditional || [x, y].iter().any(|&x| self.builder.domains().size(x) <= MAX_VALUES_WITH_HOLES) {
                    self.add_propagator(Equal(x, y));
                }
            }
            &Rule::LessEqual(x, y) => self.add_less_equal(x, y),
            Rule::Linear(linear) => self.add_linear(linear),
            Rule::Propagator(propagator) => self.builder.add_propagator(propagator.clone(), self.condition),
        }
    }

    fn add_clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.builder.add_clause(atoms.into_iter().chain(self.condition.map(|condition| !condition)));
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
}
