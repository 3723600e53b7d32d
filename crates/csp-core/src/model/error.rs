//! Mistakes in a model.

/// A mistake in a model. Building never fails: the first mistake is kept, and solving returns it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// A variable was made by one model and used in another.
    #[error("a variable of another model was used")]
    ForeignVariable,
    /// A variable was declared with no value.
    #[error("variable {index} has an empty domain")]
    EmptyDomain {
        /// The variable's number, counting from 1 in order of creation.
        index: usize,
    },
    /// A domain, view or expression does not fit the solver's integers.
    #[error("a value or sum can pass the solver's limit of ±(2^62 - 1)")]
    Overflow,
    /// An expression is nested too deeply.
    #[error("an expression is nested more than {limit} deep; name its parts with `Model::var_for` or `Model::reify`")]
    TooDeep {
        /// The deepest nesting allowed.
        limit: u32,
    },
    /// The arguments of a constraint or call do not fit together.
    #[error("{0}")]
    BadArgument(String),
    /// Optimisation was asked of a model without an objective.
    #[error("the model has no objective; call `minimise` or `maximise`")]
    NoObjective,
}
