//! Named groups of constraints, which explanations speak of and can switch off.

use rustc_hash::FxHashMap;

use super::{Ambient, Atom, Constraint, Model};

/// A clue of a model; see [`Model::clue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClueId(u32);

impl ClueId {
    /// The clue's number, from 0 in order of posting.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(super) struct Clue {
    name: String,
    is_rule: bool,
}

/// A model in which each clue holds only if its selector does. Assume selectors to switch clues on.
#[derive(Clone)]
pub struct Relaxed {
    /// It shares the original's variables. The selectors are not part of its answer.
    pub model: Model,
    /// A selector for each clue, by [`ClueId::index`].
    pub selectors: Vec<Atom>,
}

impl Model {
    /// Posts a constraint under a name. Solving is no slower for it.
    pub fn clue(&mut self, name: impl Into<String>, constraint: impl Into<Constraint>) -> ClueId {
        self.post_named(Clue { name: name.into(), is_rule: false }, constraint.into())
    }

    /// Like [`clue`](Self::clue), for what belongs to the kind of puzzle and not to one instance, such as "row 3".
    /// Explanations cite a rule, but never suggest removing one.
    pub fn rule(&mut self, name: impl Into<String>, constraint: impl Into<Constraint>) -> ClueId {
        self.post_named(Clue { name: name.into(), is_rule: true }, constraint.into())
    }

    fn post_named(&mut self, named: Clue, constraint: Constraint) -> ClueId {
        let clue = ClueId(self.clues.len() as u32);
        self.clues.push(named);
        self.within(Ambient { clue: Some(clue), ..self.ambient }, |model| model.post(constraint));
        clue
    }

    /// Every clue, in order of posting.
    pub fn clues(&self) -> impl ExactSizeIterator<Item = ClueId> + use<> {
        (0..self.clues.len() as u32).map(ClueId)
    }

    /// The name that a clue was posted under.
    pub fn clue_name(&self, clue: ClueId) -> &str {
        &self.clues[clue.index()].name
    }

    /// Whether a clue was posted by [`rule`](Self::rule).
    pub fn is_rule(&self, clue: ClueId) -> bool {
        self.clues[clue.index()].is_rule
    }

    /// A copy in which each clue can be switched off.
    pub fn relaxed(&self) -> Relaxed {
        let mut model = self.clone();
        model.symmetries.clear();
        let selectors = model.define(|model| model.bool_vars(self.clues.len()));
        let mut joint_conditions = FxHashMap::default();
        for (index, posted) in self.rules.iter().enumerate() {
            let Some(clue) = posted.clue else { continue };
            let selector = selectors[clue.index()];
            let condition = posted.condition.map_or(selector, |own| {
                *joint_conditions.entry((selector, own)).or_insert_with(|| model.reify(selector & own))
            });
            model.rules[index].condition = Some(condition);
        }
        Relaxed { model, selectors }
    }
}
