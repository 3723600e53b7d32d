//! Named groups of constraints, which explanations speak of and can switch off.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Ambient, Atom, Constraint, Model, all};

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

/// Rules that follow from some clues; see [`Model::implied`].
#[derive(Clone)]
pub(super) struct Consequence {
    rules: Range<usize>,
    clues: Vec<ClueId>,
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

    /// Posts a constraint that follows from some clues and rules, to speed up the search.
    ///
    /// In the [`relaxed`](Self::relaxed) copy it holds only where they all do, so explanations cite them instead.
    pub fn implied(&mut self, because: impl IntoIterator<Item = ClueId>, constraint: impl Into<Constraint>) {
        let first = self.rules.len();
        self.post(constraint);
        self.consequences.push(Consequence { rules: first..self.rules.len(), clues: because.into_iter().collect() });
    }

    /// Whether the rule at this index was posted by [`implied`](Self::implied).
    pub(crate) fn is_implied(&self, rule: usize) -> bool {
        let next = self.consequences.partition_point(|consequence| consequence.rules.end <= rule);
        self.consequences.get(next).is_some_and(|consequence| consequence.rules.contains(&rule))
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
        self.relaxed_where(|_| true)
    }

    /// A copy in which some clues can be switched off. The others cost nothing, and have [`Atom::TRUE`] as selector.
    pub fn relaxed_where(&self, is_switched: impl Fn(ClueId) -> bool) -> Relaxed {
        let mut model = self.clone();
        model.symmetries.clear();
        let selectors =
            self.clues().map(|clue| if is_switched(clue) { model.define(Self::bool_var) } else { Atom::TRUE });
        let selectors: Vec<Atom> = selectors.collect();
        let mut joint_conditions = FxHashMap::default();
        let mut switch = |model: &mut Self, index: usize, selector: Atom| {
            if selector == Atom::TRUE {
                return;
            }
            let condition = model.rules[index].condition.map_or(selector, |own| {
                *joint_conditions.entry((selector, own)).or_insert_with(|| model.reify(selector & own))
            });
            model.rules[index].condition = Some(condition);
        };
        for (index, posted) in self.rules.iter().enumerate() {
            posted.clue.into_iter().for_each(|clue| switch(&mut model, index, selectors[clue.index()]));
        }
        for Consequence { rules, clues } in &self.consequences {
            let needed = clues.iter().map(|clue| selectors[clue.index()]).filter(|&selector| selector != Atom::TRUE);
            let selector = match &needed.collect::<Vec<_>>()[..] {
                [] => Atom::TRUE,
                &[only] => only,
                several => model.reify(all(several)),
            };
            rules.clone().for_each(|index| switch(&mut model, index, selector));
        }
        Relaxed { model, selectors }
    }
}
