//! A FlatZinc file as plain data, with every name replaced by what it stands for.

use std::ops::Index;

use csp_core::Domain;

use crate::Error;
use crate::predicates::Predicate;

/// The number of a variable. Variable 0 is the constant 0.
pub(crate) type Var = u32;

/// The bound of a variable that has none.
pub(crate) const UNBOUNDED: i64 = i64::MAX;

/// A run of a program's values, or of the bytes of its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

/// An expression. Nested ones point into flat lists, so that no depth of nesting needs recursion.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    BoolVar(Var),
    IntVar(Var),
    /// An index into [`Program::sets`].
    Set(u32),
    Array(Span),
    Text,
    /// An index into [`Program::annotations`].
    Annotation(u32),
}

pub(crate) struct Annotation<'t> {
    pub name: &'t str,
    pub arguments: Span,
}

/// A constraint item. Its arguments fit its predicate's signature.
pub(crate) struct Call {
    pub predicate: &'static Predicate,
    pub arguments: Span,
    /// Whether it is annotated `domain`.
    pub wants_holes: bool,
    /// Where it stands in the text.
    pub offset: u32,
}

/// A variable or array to print.
pub(crate) struct Output<'t> {
    pub name: &'t str,
    /// The index sets of an array; none for a single variable.
    pub dimensions: Vec<Domain>,
    pub values: Span,
}

impl Output<'_> {
    /// Whether it holds integers or Booleans, and not fixed sets or floats.
    pub fn is_numeric(&self, program: &Program) -> bool {
        program[self.values].iter().all(|value| value.var().is_some() || value.constant().is_some())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Goal {
    #[default]
    Satisfy,
    Minimise(Value),
    Maximise(Value),
}

/// A FlatZinc file that has been read and checked.
#[derive(Default)]
pub(crate) struct Program<'t> {
    pub text: &'t str,
    /// By variable. An empty one makes the program unsatisfiable.
    pub domains: Vec<Domain>,
    pub names: Vec<&'t str>,
    pub values: Vec<Value>,
    pub sets: Vec<Domain>,
    pub annotations: Vec<Annotation<'t>>,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output<'t>>,
    pub goal: Goal,
    /// The annotations of the solve item.
    pub search: Vec<Value>,
    /// The annotations of other items that mean nothing to this solver, each once.
    pub unknown_annotations: Vec<&'t str>,
}

impl Program<'_> {
    /// Whether the program asks for the best solution and not just any.
    pub fn optimises(&self) -> bool {
        !matches!(self.goal, Goal::Satisfy)
    }

    pub fn error_at(&self, call: &Call, cause: impl Into<String>) -> Error {
        Error::at(self.text, call.offset as usize, cause)
    }

    /// An error at the declaration of a variable.
    pub fn error_about(&self, var: Var, cause: &str) -> Error {
        let name = self.names[var as usize];
        Error::at(self.text, name.as_ptr().addr() - self.text.as_ptr().addr(), format!("`{name}` {cause}"))
    }

    /// The elements of an array, or any other value by itself.
    pub fn elements<'a>(&'a self, value: &'a Value) -> &'a [Value] {
        match value {
            Value::Array(span) => &self[*span],
            single => std::slice::from_ref(single),
        }
    }
}

impl Index<Span> for Program<'_> {
    type Output = [Value];

    fn index(&self, span: Span) -> &[Value] {
        &self.values[span.start as usize..][..span.len as usize]
    }
}

impl Value {
    /// The number that an integer or a Boolean stands for.
    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn var(self) -> Option<Var> {
        match self {
            Self::BoolVar(var) | Self::IntVar(var) => Some(var),
            _ => None,
        }
    }

    /// What kind of thing this is, for messages.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Bool(_) => "a Boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::BoolVar(_) => "a Boolean variable",
            Self::IntVar(_) => "an integer variable",
            Self::Set(_) => "a set",
            Self::Array(_) => "an array",
            Self::Text => "a string",
            Self::Annotation(_) => "an annotation",
        }
    }
}
