//! The two textbook levels of propagation, for any rule, from its plain predicate.

use smallvec::SmallVec;

use crate::constraints::forward_check;
use crate::model::{Assignment, IntVar, Rule, are_distinct};
use crate::propagator::{Conflict, Context, Propagator, Setup, Wake, no_reason};

/// Tests a rule on the assigned variables, and prunes nothing.
#[derive(Clone)]
pub(super) struct Checker {
    rule: Rule,
    scope: Vec<IntVar>,
}

impl Checker {
    pub fn new(rule: Rule) -> Self {
        Self { scope: rule.scope(), rule }
    }
}

impl Propagator for Checker {
    fn scope(&self) -> Vec<IntVar> {
        self.scope.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.rule.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.scope, Wake::Fixed);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let pairs_hold = match &self.rule {
            Rule::AllDifferent(vars) => {
                are_distinct(&mut vars.iter().filter_map(|&x| cx.value(x)).collect::<SmallVec<[_; 32]>>())
            }
            Rule::AtMostOne(atoms) | Rule::ExactlyOne(atoms) => {
                atoms.iter().filter(|&&atom| cx.is_fixed(atom.var()) && cx.is_true(atom)).count() < 2
            }
            _ => true,
        };
        let is_open = self.scope.iter().any(|&x| !cx.is_fixed(x));
        if pairs_hold && (is_open || self.holds(Assignment::new(&|var| cx.cell(var).lower[0]))) {
            Ok(())
        } else {
            cx.fail(no_reason)
        }
    }
}

/// Prunes the last unassigned variable of a rule.
#[derive(Clone)]
pub(super) struct LastVariable(Checker);

impl LastVariable {
    pub fn new(rule: Rule) -> Self {
        Self(Checker::new(rule))
    }
}

impl Propagator for LastVariable {
    fn scope(&self) -> Vec<IntVar> {
        self.0.scope()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.0.holds(values)
    }

    fn attach(&mut self, setup: &mut Setup) {
        self.0.attach(setup);
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        forward_check(cx, &self.0.scope, |values| self.holds(values))
    }
}
