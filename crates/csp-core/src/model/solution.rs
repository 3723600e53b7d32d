//! Values for variables.

use std::fmt;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use super::var::{ANY_MODEL, ModelTag};
use super::{Atom, Grid, IntVar};

/// Values for the variables of a constraint, as its plain predicate sees them.
#[derive(Clone, Copy)]
pub struct Assignment<'a>(&'a dyn Fn(usize) -> i64);

impl<'a> Assignment<'a> {
    /// Takes the value of each underlying variable by its [`IntVar::index`].
    pub fn new(value_by_index: &'a dyn Fn(usize) -> i64) -> Self {
        Self(value_by_index)
    }

    /// The value of a variable or view.
    pub fn value(&self, x: IntVar) -> i64 {
        x.from_base(if x.index() == 0 { 0 } else { (self.0)(x.index()) })
    }

    /// The values of several variables.
    pub fn values(&self, vars: &[IntVar]) -> Vec<i64> {
        vars.iter().map(|&x| self.value(x)).collect()
    }

    /// Whether an atom holds.
    pub fn is_true(&self, atom: Atom) -> bool {
        atom.holds_for(self.value(atom.var()))
    }
}

/// A value for every variable of a model. Index it by a variable, a view or an atom.
///
/// Reading a variable of another model panics, as an index out of bounds does.
#[derive(Clone)]
pub struct Solution {
    model: ModelTag,
    values: Vec<i64>,
    /// Indexing must lend a reference, so the values of views are kept here once asked for.
    view_values: OnceLock<Arc<elsa::sync::FrozenMap<i64, Box<i64>>>>,
}

impl Solution {
    /// `values` holds each underlying variable's value by its index, the constant 0 first.
    pub(crate) fn new(model: ModelTag, values: Vec<i64>) -> Self {
        Self { model, values, view_values: OnceLock::new() }
    }

    pub(crate) fn by_index(&self) -> &[i64] {
        &self.values
    }

    /// The value of a variable or view.
    #[inline]
    pub fn value(&self, x: IntVar) -> i64 {
        assert!(x.model == self.model || x.model == ANY_MODEL, "{x:?} is a variable of another model");
        x.from_base(self.values[x.index()])
    }

    /// The values of several variables.
    pub fn values(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<i64> {
        vars.into_iter().map(|x| self.value(x.into())).collect()
    }

    /// The values of a grid of variables.
    pub fn grid(&self, cells: &Grid<IntVar>) -> Grid<i64> {
        cells.map(|&x| self.value(x))
    }

    /// Whether an atom holds.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        atom.holds_for(self.value(atom.var()))
    }

    /// Those of `vars` on which two solutions differ.
    pub fn differences(&self, other: &Self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<IntVar> {
        vars.into_iter().map(Into::into).filter(|&x| self.value(x) != other.value(x)).collect()
    }
}

impl Index<IntVar> for Solution {
    type Output = i64;

    fn index(&self, x: IntVar) -> &i64 {
        let (value, stored) = (self.value(x), &self.values[x.index()]);
        if value == *stored {
            return stored;
        }
        self.view_values.get_or_init(Arc::default).insert_with(value, || Box::new(value))
    }
}

impl Index<Atom> for Solution {
    type Output = bool;

    fn index(&self, atom: Atom) -> &bool {
        if self.is_true(atom) { &true } else { &false }
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Eq for Solution {}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&&self.values[1..]).finish()
    }
}
