//! A finite-domain constraint solver. It knows variables, constraints and search, and no puzzle.
//!
//! State the rules in a [`Model`], then ask its [`Solver`] for one solution, all, their number, or the best.
//!
//! ```
//! use csp_core::prelude::*;
//!
//! let mut model = Model::new();
//! let [a, b, c] = [(); 3].map(|()| model.int_var(1..=9));
//! model.post(all_different([a, b, c]) & (a + b + c).eq(7) & a.lt(b) & b.lt(c));
//! let Verdict::Unique(solution) = model.solver().verdict()? else { panic!("not unique") };
//! assert_eq!(solution.values([a, b, c]), [1, 2, 4]);
//! # Ok::<(), ModelError>(())
//! ```
//!
//! Constraints are in [`constraints`] and heuristics in [`var`] and [`value`]. Add your own through [`Propagator`],
//! [`VarOrder`] and [`ValueOrder`].

mod compile;
pub mod constraints;
mod engine;
mod heuristics;
mod lanes;
mod limits;
mod lists;
mod local;
mod model;
mod propagator;
mod search;
mod solver;
mod statistics;
pub mod testing;

pub use self::engine::{Domains, ones};
pub use self::heuristics::{
    ConstraintGraph, Lookahead, Narrowing, Observer, SearchEvent, State, ValueOrder, VarOrder, value, var,
};
pub use self::limits::{CancelToken, Limit};
pub use self::model::*;
pub use self::propagator::*;
pub use self::search::{Catalogue, Named, Phase, Propagation, Restart, Strategy, UnknownName};
pub use self::solver::*;
pub use self::statistics::{Method, Statistics};

/// All that a model, a propagator or a heuristic usually needs, for one `use`.
pub mod prelude {
    pub use crate::constraints::*;
    pub use crate::{
        Assignment, Atom, BoolVar, Conflict, Constraint, Context, Count, Domain, Expr, Global, Grid, IntVar, Limit,
        Model, ModelError, Optimum, Outcome, Phase, Priority, Propagation, Propagator, Restart, SearchEvent, Setup,
        Solution, Solver, State, Strategy, Trailed, ValueOrder, VarOrder, Verdict, Wake, Why, all, any, no_reason, sum,
        value, var,
    };
}
