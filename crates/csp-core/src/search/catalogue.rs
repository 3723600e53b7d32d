//! The built-in heuristics by name, for command lines and configuration files.

use super::{Propagation, Restart, Strategy};
use crate::heuristics::{value, var};

/// One choice for one part of a strategy.
#[derive(Clone, Copy)]
pub struct Named {
    /// The name to type.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    apply: fn(Strategy) -> Strategy,
}

/// The choices for one part of a strategy.
#[derive(Clone, Copy)]
pub struct Catalogue {
    /// The part, such as "variable order".
    pub subject: &'static str,
    /// The choices.
    pub entries: &'static [Named],
}

/// A name that is not in a [`Catalogue`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {subject} '{name}'; the known ones are {}", known.join(", "))]
pub struct UnknownName {
    /// The part of the strategy.
    pub subject: &'static str,
    /// The name that was given.
    pub name: String,
    /// The names that there are.
    pub known: Vec<&'static str>,
}

const fn named(name: &'static str, summary: &'static str, apply: fn(Strategy) -> Strategy) -> Named {
    Named { name, summary, apply }
}

impl Catalogue {
    /// The variable orders.
    pub const VAR_ORDERS: Self = Self {
        subject: "variable order",
        entries: &[
            named("input-order", "the first unassigned variable", |s| s.var_order(var::input_order())),
            named("first-fail", "the fewest values left", |s| s.var_order(var::first_fail())),
            named("dom-wdeg", "the fewest values for the failures of its constraints", |s| {
                s.var_order(var::dom_wdeg())
            }),
        ],
    };

    /// The value orders.
    pub const VALUE_ORDERS: Self = Self {
        subject: "value order",
        entries: &[
            named("min", "the smallest value first", |s| s.value_order(value::min())),
            named("max", "the largest value first", |s| s.value_order(value::max())),
        ],
    };

    /// The levels of propagation.
    pub const PROPAGATIONS: Self = Self {
        subject: "propagation level",
        entries: &[
            named("check", "test constraints on assigned variables only", |s| s.propagation(Propagation::Check)),
            named("forward", "forward checking", |s| s.propagation(Propagation::Forward)),
            named("full", "the strongest filtering", |s| s.propagation(Propagation::Full)),
            named("learn", "filtering, and a clause learnt from each conflict", |s| s.propagation(Propagation::Learn)),
        ],
    };

    /// The restart policies.
    pub const RESTARTS: Self = Self {
        subject: "restart policy",
        entries: &[
            named("none", "one run to the end", |s| s.restart(Restart::Never)),
            named("luby", "after 100 times 1, 1, 2, 1, 1, 2, 4, … failures", |s| {
                s.restart(Restart::Luby { scale: 100 })
            }),
            named("geometric", "after 100 failures, then half as many again each time", |s| {
                s.restart(Restart::Geometric { first: 100, growth: 1.5 })
            }),
            named("glucose", "when recent learnt clauses are worse than usual", |s| s.restart(Restart::Glucose)),
        ],
    };

    /// Sets this part of `strategy` by name. Letter case does not matter, and `_` is as good as `-`.
    pub fn apply(&self, name: &str, strategy: Strategy) -> Result<Strategy, UnknownName> {
        let spelling = name.trim().to_lowercase().replace(['_', '/'], "-");
        let entry = self.entries.iter().find(|entry| entry.name == spelling).ok_or_else(|| UnknownName {
            subject: self.subject,
            name: name.to_owned(),
            known: self.entries.iter().map(|entry| entry.name).collect(),
        })?;
        Ok((entry.apply)(strategy))
    }
}

impl Strategy {
    /// A strategy from names in the [`Catalogue`]. With none, the solver picks.
    pub fn from_names(
        var_order: Option<&str>,
        value_order: Option<&str>,
        propagation: Option<&str>,
        restart: Option<&str>,
    ) -> Result<Self, UnknownName> {
        let catalogues = [Catalogue::VAR_ORDERS, Catalogue::VALUE_ORDERS, Catalogue::PROPAGATIONS, Catalogue::RESTARTS];
        let mut parts = catalogues.into_iter().zip([var_order, value_order, propagation, restart]);
        parts.try_fold(Self::default(), |strategy, (catalogue, name)| match name {
            Some(name) => catalogue.apply(name, strategy),
            None => Ok(strategy),
        })
    }
}
