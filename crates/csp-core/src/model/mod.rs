//! Models: plain data that says what a solution is, and nothing of how to find one.

mod atom;
mod clues;
mod compare;
mod constraint;
mod domain;
mod error;
mod expr;
mod flatten;
mod grid;
mod linear;
mod rule;
mod solution;
mod var;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

pub(crate) use self::atom::Test;
pub use self::atom::{Atom, BoolVar, Claim, Variable};
pub use self::clues::{ClueId, Relaxed};
pub use self::compare::Comparand;
pub use self::constraint::{Constraint, Global, all, any};
pub use self::domain::Domain;
pub(crate) use self::domain::combinations;
pub use self::error::ModelError;
pub use self::expr::{Expr, FunctionValue, sum};
pub use self::grid::{Grid, Position};
pub(crate) use self::rule::are_distinct;
pub use self::rule::{Linear, Posted, Relation, Rule};
pub use self::solution::{Assignment, Solution};
pub(crate) use self::var::Side;
use self::var::{ANY_MODEL, ModelTag, OVERFLOWED};
pub use self::var::{IntVar, MAX_VALUE};

/// A map from each assignment `x = v` to its image; see [`Model::symmetry`].
pub type Symmetry = Arc<dyn Fn(IntVar, i64) -> (IntVar, i64) + Send + Sync>;

/// What a model optimises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// Smaller is better.
    Minimise(IntVar),
    /// Larger is better.
    Maximise(IntVar),
}

impl Objective {
    /// The variable that holds the objective's value.
    pub fn var(self) -> IntVar {
        let (Self::Minimise(x) | Self::Maximise(x)) = self;
        x
    }

    /// The view of the objective for which smaller is better.
    pub fn cost(self) -> IntVar {
        match self {
            Self::Minimise(x) => x,
            Self::Maximise(x) => -x,
        }
    }
}

/// Variables and the constraints on them.
///
/// ```
/// use csp_core::prelude::*;
///
/// let mut model = Model::new();
/// let cells = model.grid(4, 4, 1..=4);
/// for line in cells.rows().chain(cells.columns()) {
///     model.post(all_different(line));
/// }
/// assert_eq!(model.solver().count()?, Count::Exact(576));
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone)]
pub struct Model {
    tag: ModelTag,
    /// By variable index. Variable 0 is the constant 0.
    domains: Vec<Domain>,
    is_answer: BitVec,
    answer_is_explicit: bool,
    names: FxHashMap<usize, String>,
    rules: Vec<Posted>,
    clues: Vec<clues::Clue>,
    consequences: Vec<clues::Consequence>,
    objective: Option<Objective>,
    symmetries: Vec<Symmetry>,
    indicators: FxHashMap<Atom, IntVar>,
    ambient: Ambient,
    error: Option<ModelError>,
}

/// What applies to all that is being made and posted just now.
#[derive(Clone, Copy, Default)]
struct Ambient {
    condition: Option<Atom>,
    clue: Option<ClueId>,
    makes_helpers: bool,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl Model {
    /// A model with no variables.
    pub fn new() -> Self {
        static MODELS_MADE: AtomicU32 = AtomicU32::new(0);
        Self {
            tag: MODELS_MADE.fetch_add(1, Ordering::Relaxed) % (OVERFLOWED - 1) + 1,
            domains: vec![(0..=0).into()],
            is_answer: BitVec::repeat(false, 1),
            answer_is_explicit: false,
            names: FxHashMap::default(),
            rules: Vec::new(),
            clues: Vec::new(),
            consequences: Vec::new(),
            objective: None,
            symmetries: Vec::new(),
            indicators: FxHashMap::default(),
            ambient: Ambient::default(),
            error: None,
        }
    }

    /// A new variable over a range or a list of values, within ±[`MAX_VALUE`].
    pub fn int_var(&mut self, domain: impl Into<Domain>) -> IntVar {
        let (mut domain, index) = (domain.into(), self.domains.len());
        if domain.is_empty() || domain.min() < -MAX_VALUE || domain.max() > MAX_VALUE {
            self.reject(if domain.is_empty() { ModelError::EmptyDomain { index } } else { ModelError::Overflow });
            domain = (0..=0).into();
        }
        self.domains.push(domain);
        self.is_answer.push(!self.answer_is_explicit && !self.ambient.makes_helpers);
        self.variable(index)
    }

    /// `count` new variables over the same domain.
    pub fn int_vars(&mut self, count: usize, domain: impl Into<Domain>) -> Vec<IntVar> {
        if count == 0 {
            return Vec::new();
        }
        // The first is checked, and the rest are copies of it.
        let first = self.int_var(domain).index();
        self.domains.resize(first + count, self.domains[first].clone());
        let is_answer = self.is_answer[first];
        self.is_answer.resize(first + count, is_answer);
        (first..first + count).map(|index| self.variable(index)).collect()
    }

    /// A grid of new variables over the same domain.
    pub fn grid(&mut self, height: usize, width: usize, domain: impl Into<Domain>) -> Grid<IntVar> {
        let domain = domain.into();
        Grid::from_fn(height, width, |_| self.int_var(domain.clone()))
    }

    /// A new Boolean variable.
    pub fn bool_var(&mut self) -> BoolVar {
        self.int_var(0..=1).ge(1)
    }

    /// `count` new Boolean variables.
    pub fn bool_vars(&mut self, count: usize) -> Vec<BoolVar> {
        (0..count).map(|_| self.bool_var()).collect()
    }

    /// A grid of new Boolean variables.
    pub fn bool_grid(&mut self, height: usize, width: usize) -> Grid<BoolVar> {
        Grid::from_fn(height, width, |_| self.bool_var())
    }

    /// A new variable with a name, for messages and traces.
    pub fn named_var(&mut self, name: impl Into<String>, domain: impl Into<Domain>) -> IntVar {
        let x = self.int_var(domain);
        self.names.insert(x.index(), name.into());
        x
    }

    /// Marks variables as part of the answer. Until the first call, all that you made are.
    ///
    /// Counting, enumeration and uniqueness range over the answer: solutions that differ elsewhere only are one.
    pub fn answer(&mut self, vars: impl IntoIterator<Item = impl Variable>) {
        if !std::mem::replace(&mut self.answer_is_explicit, true) {
            self.is_answer.fill(false);
        }
        for x in vars.into_iter().map(|x| x.variable()) {
            if self.admit(x) && x.index() != 0 {
                self.is_answer.set(x.index(), true);
            }
        }
    }

    /// Makes smaller values of `cost` better, for [`Solver::optimise`](crate::Solver::optimise).
    pub fn minimise(&mut self, cost: impl Into<Expr>) {
        self.objective = Some(Objective::Minimise(self.var_for(cost)));
    }

    /// Makes larger values of `gain` better, for [`Solver::optimise`](crate::Solver::optimise).
    pub fn maximise(&mut self, gain: impl Into<Expr>) {
        self.objective = Some(Objective::Maximise(self.var_for(gain)));
    }

    /// Declares that mapping each `x = v` to `image(x, v)` takes solutions to solutions.
    ///
    /// Counting uses a symmetry only once it has verified it, so a false one costs speed and never an answer.
    /// Generators are enough: a quarter turn and a reflection give all eight symmetries of a square.
    pub fn symmetry(&mut self, image: impl Fn(IntVar, i64) -> (IntVar, i64) + Send + Sync + 'static) {
        self.symmetries.push(Arc::new(image));
    }

    /// Every variable, helpers included, in order of creation.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = IntVar> + '_ {
        (1..self.domains.len()).map(|index| self.variable(index))
    }

    /// The variables that make up an answer, in order of creation.
    pub fn answer_variables(&self) -> impl Iterator<Item = IntVar> + '_ {
        self.is_answer.iter_ones().map(|index| self.variable(index))
    }

    /// Whether the variable under `x` is part of the answer.
    pub fn is_answer(&self, x: IntVar) -> bool {
        // A search may add variables of its own.
        self.is_answer.get(x.index()).is_some_and(|is_answer| *is_answer)
    }

    /// The values that `x` was declared with. Constraints do not narrow them.
    #[inline]
    pub fn domain(&self, x: IntVar) -> Domain {
        let declared = &self.domains[x.index()];
        if x == x.base() { declared.clone() } else { declared.mapped(|value| x.from_base(value)) }
    }

    /// The name of the variable under `x`, if it has one.
    pub fn name(&self, x: IntVar) -> Option<&str> {
        self.names.get(&x.index()).map(String::as_str)
    }

    /// All that was posted, flattened.
    pub fn rules(&self) -> &[Posted] {
        &self.rules
    }

    /// What the model optimises, if anything.
    pub fn objective(&self) -> Option<Objective> {
        self.objective
    }

    /// The declared symmetries.
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }

    /// The first mistake made while building, if any. Every way of solving checks this too.
    pub fn validate(&self) -> Result<(), ModelError> {
        self.error.clone().map_or(Ok(()), Err)
    }

    /// Records a mistake, unless there was an earlier one.
    pub(crate) fn reject(&mut self, error: ModelError) {
        self.error.get_or_insert(error);
    }

    /// Whether a solution is within the domains and meets every rule, by their plain predicates.
    pub fn accepts(&self, solution: &Solution) -> bool {
        let values = solution.by_index();
        values.len() == self.domains.len()
            && self.domains.iter().zip(values).all(|(domain, &value)| domain.contains(value))
            && self.rules.iter().all(|posted| posted.holds(Assignment::new(&|index| values[index])))
    }

    /// The declared domains by variable index, the constant 0 first.
    pub(crate) fn domains(&self) -> &[Domain] {
        &self.domains
    }

    pub(crate) fn variable(&self, index: usize) -> IntVar {
        IntVar { side: Side::of(index), model: self.tag, offset: 0 }
    }

    /// Wraps values by variable index, the constant 0 first.
    pub(crate) fn solution(&self, values: Vec<i64>) -> Solution {
        Solution::new(self.tag, values)
    }

    /// Checks that `x` belongs here and that all its values are in range.
    #[inline]
    pub(crate) fn check(&self, x: IntVar) -> Result<(), ModelError> {
        if x.model == OVERFLOWED {
            return Err(ModelError::Overflow);
        }
        let domain = self.domains.get(x.index()).filter(|_| x.model == self.tag || x.model == ANY_MODEL);
        let domain = domain.ok_or(ModelError::ForeignVariable)?;
        let fits = |value| x.side.orient(value).saturating_add(x.offset).unsigned_abs() <= MAX_VALUE as u64;
        if fits(domain.min()) && fits(domain.max()) { Ok(()) } else { Err(ModelError::Overflow) }
    }

    /// Whether `x` passes [`check`](Self::check). If not, the mistake is recorded.
    #[inline]
    fn admit(&mut self, x: IntVar) -> bool {
        self.check(x).map_err(|error| self.reject(error)).is_ok()
    }

    fn within<T>(&mut self, ambient: Ambient, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ambient, ambient);
        let built = build(self);
        self.ambient = outer;
        built
    }

    /// Builds something that holds whatever the conditions and clues around it, from helper variables.
    pub(crate) fn define<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Ambient { condition: None, clue: None, makes_helpers: true }, build)
    }
}
