//! Constraints as values that logical operators combine.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

use super::{Assignment, Atom, Expr, IntVar, Model, ModelError, Relation, Rule};
use crate::propagator::{BoxedPropagator, Propagator};

/// The deepest nesting of expressions and constraints. It bounds every recursion over them, `Drop` included.
/// Chains of one operator, such as `a & b & c` or `x + y + z`, are flat and do not count.
pub(super) const MAX_DEPTH: u32 = 200;

/// A statement about variables. It does nothing until it is posted, and combines with `&`, `|`, `^` and `!`.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let [x, y, z] = [(); 3].map(|()| model.int_var(1..=3));
/// model.post(x.eq(1).implies(all_different([x, y, z])) & (x.lt(y) | y.lt(z)));
/// assert_eq!(model.solver().count()?, Count::Exact(11));
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone)]
#[must_use = "a constraint does nothing until it is posted"]
pub struct Constraint {
    pub(super) node: Node,
    pub(super) depth: u32,
}

type Builder = dyn Fn(Vec<IntVar>) -> Constraint + Send + Sync;

#[derive(Clone)]
pub(super) enum Node {
    Atom(Atom),
    /// The expression stands in the relation to 0.
    Compare(Expr, Relation),
    Rule(Rule),
    Global(Arc<dyn Global>),
    /// A constraint that waits for variables to stand for some expressions.
    Over(Vec<Expr>, Arc<Builder>),
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    Iff(Box<[Node; 2]>),
    Invalid(ModelError),
}

/// A constraint that is stated through others. For one that filters by itself, see [`Propagator`].
pub trait Global: Send + Sync + 'static {
    /// The variables that the constraint speaks of.
    fn scope(&self) -> Vec<IntVar>;

    /// The constraint's meaning, as a plain predicate.
    fn holds(&self, values: Assignment) -> bool;

    /// Posts constraints that can be met exactly where [`holds`](Self::holds) is true.
    ///
    /// Variables made here are helpers and never count as part of an answer. If this constraint is under a condition
    /// or belongs to a clue, so does all that is posted here.
    fn decompose(&self, model: &mut Model);

    /// A constraint that holds exactly where this one does not. Without it, a negation only tests the predicate.
    fn negation(&self) -> Option<Constraint> {
        None
    }
}

impl Constraint {
    /// A constraint given by its decomposition.
    pub fn global(global: impl Global) -> Self {
        Self::leaf(Node::Global(Arc::new(global)))
    }

    /// A constraint whose use is an error, for constructors that are given bad arguments.
    pub fn invalid(error: ModelError) -> Self {
        Self::leaf(Node::Invalid(error))
    }

    /// Lets a constraint on variables take expressions: `build` gets a variable for each.
    pub fn over(
        arguments: impl IntoIterator<Item = impl Into<Expr>>,
        build: impl Fn(Vec<IntVar>) -> Self + Send + Sync + 'static,
    ) -> Self {
        let mut arguments = arguments.into_iter().map(Into::into);
        let mut vars = Vec::with_capacity(arguments.size_hint().0);
        while let Some(argument) = arguments.next() {
            let Some(x) = argument.as_var() else {
                let all: Vec<Expr> = vars.into_iter().map(Expr::from).chain([argument]).chain(arguments).collect();
                let depth = all.iter().map(|expr| expr.depth).max().unwrap_or(0);
                return Self::nest(depth, Node::Over(all, Arc::new(build)));
            };
            vars.push(x);
        }
        build(vars)
    }

    /// If this holds, so does `other`.
    pub fn implies(self, other: impl Into<Self>) -> Self {
        !self | other
    }

    /// This holds exactly where `other` does.
    pub fn iff(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::nest(self.depth.max(other.depth), Node::Iff(Box::new([self.node, other.node])))
    }

    /// The truth of a single atom, rule or global, by its plain predicate. Other constraints have none.
    pub(crate) fn holds(&self, values: Assignment) -> Option<bool> {
        match &self.node {
            Node::Atom(atom) => Some(values.is_true(*atom)),
            Node::Rule(rule) => Some(rule.holds(values)),
            Node::Global(global) => Some(global.holds(values)),
            _ => None,
        }
    }

    fn leaf(node: Node) -> Self {
        Self { node, depth: 0 }
    }

    pub(super) fn nest(inner_depth: u32, node: Node) -> Self {
        if inner_depth >= MAX_DEPTH {
            return Self::invalid(ModelError::TooDeep { limit: MAX_DEPTH });
        }
        Self { node, depth: inner_depth + 1 }
    }

    /// Joins constraints by `and` or by `or`, splicing in parts that are joined the same way.
    fn join(conjunction: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut nodes, mut inner_depth) = (Vec::new(), 0);
        for Self { node, depth } in parts {
            match (node, conjunction) {
                (Node::All(mut inner), true) | (Node::Any(mut inner), false) => {
                    inner_depth = inner_depth.max(depth - 1);
                    // Taking the list over keeps a long fold linear.
                    if nodes.is_empty() { nodes = inner } else { nodes.append(&mut inner) }
                }
                (node, _) => {
                    inner_depth = inner_depth.max(depth);
                    nodes.push(node);
                }
            }
        }
        Self::nest(inner_depth, if conjunction { Node::All(nodes) } else { Node::Any(nodes) })
    }
}

/// Every one of the constraints holds.
pub fn all(parts: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    Constraint::join(true, parts.into_iter().map(Into::into))
}

/// At least one of the constraints holds. Over atoms, this is a clause.
pub fn any(parts: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    Constraint::join(false, parts.into_iter().map(Into::into))
}

impl Atom {
    /// If this holds, so does `other`.
    pub fn implies(self, other: impl Into<Constraint>) -> Constraint {
        Constraint::from(self).implies(other)
    }

    /// This holds exactly where `other` does.
    pub fn iff(self, other: impl Into<Constraint>) -> Constraint {
        Constraint::from(self).iff(other)
    }
}

impl From<Atom> for Constraint {
    fn from(atom: Atom) -> Self {
        Self::leaf(Node::Atom(atom))
    }
}

impl From<&Atom> for Constraint {
    fn from(atom: &Atom) -> Self {
        (*atom).into()
    }
}

impl From<bool> for Constraint {
    fn from(truth: bool) -> Self {
        Atom::from(truth).into()
    }
}

impl From<Rule> for Constraint {
    fn from(rule: Rule) -> Self {
        Self::leaf(Node::Rule(rule))
    }
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        Rule::Propagator(BoxedPropagator::new(propagator)).into()
    }
}

impl Not for Constraint {
    type Output = Self;

    fn not(self) -> Self {
        match self.node {
            Node::Atom(atom) => (!atom).into(),
            Node::Not(inner) => Self { node: *inner, depth: self.depth - 1 },
            node => Self::nest(self.depth, Node::Not(Box::new(node))),
        }
    }
}

macro_rules! logical_operators {
    ($($left:ty),*) => {$(
        impl<T: Into<Constraint>> BitAnd<T> for $left {
            type Output = Constraint;

            fn bitand(self, other: T) -> Constraint {
                all([Constraint::from(self), other.into()])
            }
        }

        impl<T: Into<Constraint>> BitOr<T> for $left {
            type Output = Constraint;

            fn bitor(self, other: T) -> Constraint {
                any([Constraint::from(self), other.into()])
            }
        }

        impl<T: Into<Constraint>> BitXor<T> for $left {
            type Output = Constraint;

            fn bitxor(self, other: T) -> Constraint {
                (!self).iff(other)
            }
        }
    )*};
}
logical_operators!(Constraint, Atom);
