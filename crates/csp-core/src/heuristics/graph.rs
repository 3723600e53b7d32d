//! Which rules mention which variables.

use crate::lists::Lists;
use crate::model::{IntVar, Model};

/// A model's rules and variables, each linked to the other. Rules are numbered as in [`Model::rules`].
#[derive(Clone)]
pub struct ConstraintGraph {
    scopes: Lists<IntVar>,
    rules: Lists<u32>,
}

impl ConstraintGraph {
    /// The graph of `model`.
    pub fn new(model: &Model) -> Self {
        let mut links = Vec::new();
        for (rule, posted) in model.rules().iter().enumerate() {
            let mut scope: Vec<IntVar> =
                posted.scope().into_iter().filter(|x| x.index() != 0).map(IntVar::base).collect();
            scope.sort_unstable();
            scope.dedup();
            links.extend(scope.into_iter().map(|x| (rule, x)));
        }
        Self {
            scopes: Lists::new(model.rules().len(), links.iter().copied()),
            rules: Lists::new(model.domains().len(), links.iter().map(|&(rule, x)| (x.index(), rule as u32))),
        }
    }

    /// The distinct variables of a rule, without signs or offsets.
    pub fn scope(&self, rule: usize) -> &[IntVar] {
        self.scopes.of(rule)
    }

    /// The rules that mention `x`.
    pub fn rules_of(&self, x: IntVar) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.rules.of(x.index()).iter().map(|&rule| rule as usize)
    }
}
