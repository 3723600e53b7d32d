//! Checks a constraint against its plain predicate, by brute force on many small random cases.
//!
//! ```
//! use csp_core::prelude::*;
//! use csp_core::testing::{Consistency, Harness};
//!
//! Harness::new(|draw| all_different(draw.vars(0..=4))).consistency(Consistency::Domain).run()?;
//! # Ok::<(), csp_core::testing::Fault>(())
//! ```

mod case;
mod draw;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use self::case::Case;
pub use self::draw::Draw;
use crate::model::{Assignment, Constraint};
use crate::propagator::Propagator;

/// Enough to catch each of the deliberate faults in the harness's own tests, in a fraction of a second.
const DEFAULT_CASES: u64 = 280;

/// How much a constraint claims to prune. A claim is checked only where no variable occurs twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consistency {
    /// Each bound is part of a solution, as long as no domain has a hole.
    Bounds,
    /// Each value left is part of a solution, as long as all values are within a span of 64.
    NarrowDomain,
    /// Each value left is part of a solution.
    Domain,
}

/// A constraint to check, with its meaning. A [`Propagator`] converts to this, and so does a [`Constraint`] that is
/// one propagator or one [`Global`](crate::Global): their `holds` is the meaning.
pub struct Subject {
    constraint: Constraint,
    meaning: Box<dyn Fn(Assignment) -> bool>,
}

impl Subject {
    /// Any constraint, and a predicate that says when it holds.
    pub fn new(constraint: impl Into<Constraint>, meaning: impl Fn(Assignment) -> bool + 'static) -> Self {
        Self { constraint: constraint.into(), meaning: Box::new(meaning) }
    }
}

impl From<Constraint> for Subject {
    fn from(constraint: Constraint) -> Self {
        Self::new(constraint.clone(), move |values| {
            constraint.holds(values).expect("a compound constraint needs its meaning: use `Subject::new`")
        })
    }
}

impl<P: Propagator> From<P> for Subject {
    fn from(propagator: P) -> Self {
        Constraint::from(propagator).into()
    }
}

/// What the harness found wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The model was refused, though none of its values is large.
    Refused,
    /// A search did not give each solution of the predicate exactly once.
    WrongSolutions,
    /// Propagation removed a value that is part of a solution.
    LostSolution,
    /// Propagation left more than the claimed consistency allows.
    WeakFiltering,
    /// A reason does not imply its inference.
    InvalidReason,
    /// An atom in a reason was not true when the inference was made. In a debug build this is a panic instead.
    FalseReason,
    /// Propagation or search did not end.
    Stalled,
    /// The constraint panicked.
    Panicked,
}

/// The first fault that the harness found.
#[derive(Clone, thiserror::Error)]
#[error("case {case}, {kind:?}: {detail}")]
pub struct Fault {
    /// The number of the case. [`Harness::run_case`] repeats it.
    pub case: u64,
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// What happened, and the model in which it did.
    pub detail: String,
}

/// The same as `Display`, so that `unwrap` is readable.
impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Checks one kind of constraint: posted, implied, negated and reified, with and without learning.
///
/// In each case, search must find exactly the solutions of the predicate. Then, along random decisions and
/// backtracks, no solution may be pruned, and each reason must have been true and must imply its inference.
#[must_use]
pub struct Harness<'a> {
    make: Box<dyn Fn(&mut Draw) -> Subject + 'a>,
    consistency: Option<Consistency>,
    cases: u64,
}

impl<'a> Harness<'a> {
    /// `make` builds the constraint of one case from what it draws.
    pub fn new<S: Into<Subject>>(make: impl Fn(&mut Draw) -> S + 'a) -> Self {
        Self { make: Box::new(move |draw| make(draw).into()), consistency: None, cases: DEFAULT_CASES }
    }

    /// Also checks that propagation prunes this much.
    pub fn consistency(self, consistency: Consistency) -> Self {
        Self { consistency: Some(consistency), ..self }
    }

    /// Sets the number of cases. They are the same on every run.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// Runs every case, up to the first fault.
    pub fn run(&self) -> Result<(), Fault> {
        (0..self.cases).try_for_each(|case| self.run_case(case))
    }

    /// Runs the case with this number.
    pub fn run_case(&self, case: u64) -> Result<(), Fault> {
        let mut draw = Draw::new(case);
        let subject = (self.make)(&mut draw);
        let built = Case::new(draw, subject, self.consistency);
        let outcome = catch_unwind(AssertUnwindSafe(|| built.check())).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err((FaultKind::Panicked, text.unwrap_or_default().to_owned()))
        });
        outcome.map_err(|(kind, what)| Fault { case, kind, detail: format!("{what}\n{built}") })
    }

    /// Runs a test of this crate. Set `CSP_SEEDS` for more cases.
    #[cfg(test)]
    #[track_caller]
    pub(crate) fn assert(self) {
        let cases = std::env::var("CSP_SEEDS").map_or(self.cases, |cases| cases.parse().unwrap());
        self.cases(cases).run().unwrap();
    }
}
