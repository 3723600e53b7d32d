//! The built-in heuristics by name, for command lines and configuration files.

use super::{Propagation, Restart, Strategy};
use crate::heuristics::{VarOrder, value, var};

/// One choice for one part of a strategy.
#[derive(Clone, Copy)]
pub struct Named {
    /// The name to type.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    apply: fn(Strategy) -> Strategy,
    /// Whether `apply` builds on the choice that the strategy already has.
    wraps: bool,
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
    Named { name, summary, apply, wraps: false }
}

const fn wrapper(name: &'static str, summary: &'static str, apply: fn(Strategy) -> Strategy) -> Named {
    Named { name, summary, apply, wraps: true }
}

fn wrap_var_order(mut strategy: Strategy, wrap: fn(Box<dyn VarOrder>) -> Box<dyn VarOrder>) -> Strategy {
    let inner = strategy.var_order.take().unwrap_or_else(|| var::first_fail().into());
    strategy.var_order(wrap(inner))
}

impl Catalogue {
    /// The variable orders.
    pub const VAR_ORDERS: Self = Self {
        subject: "variable order",
        entries: &[
            named("input-order", "the first unassigned variable", |s| s.var_order(var::input_order())),
            named("random", "any unassigned variable, by the seed", |s| s.var_order(var::random())),
            named("first-fail", "the fewest values left", |s| s.var_order(var::first_fail())),
            named("anti-first-fail", "the most values left", |s| s.var_order(var::anti_first_fail())),
            named("degree", "the most constraints on other unassigned variables", |s| s.var_order(var::degree())),
            named("occurrence", "the most constraints", |s| s.var_order(var::occurrence())),
            named("dom-deg", "the fewest values for its number of constraints", |s| s.var_order(var::dom_deg())),
            named("dom-ddeg", "the fewest values for its degree", |s| s.var_order(var::dom_ddeg())),
            named("brelaz", "first-fail, with ties to the highest degree", |s| s.var_order(var::brelaz())),
            named("most-constrained", "first-fail, with ties to the most constraints", |s| {
                s.var_order(var::most_constrained())
            }),
            named("dom-wdeg", "the fewest values for the failures of its constraints", |s| {
                s.var_order(var::dom_wdeg())
            }),
            named("conflict-history", "the fewest values for the recent failures of its constraints", |s| {
                s.var_order(var::conflict_history())
            }),
            named("activity", "the fewest values for how often it is narrowed", |s| s.var_order(var::activity())),
            named("impact", "the values that have cut the search space most", |s| s.var_order(var::impact())),
            named("smallest", "the smallest lower bound", |s| s.var_order(var::smallest())),
            named("largest", "the largest upper bound", |s| s.var_order(var::largest())),
            named("max-regret", "the widest gap between its two smallest values", |s| s.var_order(var::max_regret())),
            wrapper(
                "last-conflict",
                "the variable that just failed; else first-fail, or NAME in last-conflict+NAME",
                |s| wrap_var_order(s, |inner| var::last_conflict(inner).into()),
            ),
            wrapper(
                "conflict-ordering",
                "the variables that failed, latest first; takes +NAME as last-conflict does",
                |s| wrap_var_order(s, |inner| var::conflict_ordering(inner).into()),
            ),
        ],
    };

    /// The value orders.
    pub const VALUE_ORDERS: Self = Self {
        subject: "value order",
        entries: &[
            named("min", "the smallest value first", |s| s.value_order(value::min())),
            named("max", "the largest value first", |s| s.value_order(value::max())),
            named("middle", "the value nearest to the mean of the bounds", |s| s.value_order(value::middle())),
            named("median", "the median of the values left", |s| s.value_order(value::median())),
            named("random", "any value, by the seed", |s| s.value_order(value::random())),
            named("least-constraining", "the value that takes the fewest from other variables", |s| {
                s.value_order(value::least_constraining())
            }),
            named("split", "the lower half of the range first", |s| s.value_order(value::split())),
            named("reverse-split", "the upper half of the range first", |s| s.value_order(value::reverse_split())),
            wrapper("saved-phase", "the value it last had; else min, or NAME in saved-phase+NAME", |mut s| {
                let inner = s.value_order.take().unwrap_or_else(|| value::min().into());
                s.value_order(value::saved_phase(inner))
            }),
        ],
    };

    /// The levels of propagation, and last of all local search.
    pub const PROPAGATIONS: Self = Self {
        subject: "propagation level",
        entries: &[
            named("check", "test constraints on assigned variables only", |s| s.propagation(Propagation::Check)),
            named("forward", "forward checking", |s| s.propagation(Propagation::Forward)),
            named("full", "the strongest filtering", |s| s.propagation(Propagation::Full)),
            named("learn", "filtering, and a clause learnt from each conflict", |s| s.propagation(Propagation::Learn)),
            named(
                "local",
                "none: local search by min-conflicts, which finds answers and proves nothing",
                Strategy::local_search,
            ),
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
            named(
                "limited-discrepancy",
                "rounds that go against the heuristic 0, 1, 2, … times",
                Strategy::limited_discrepancy,
            ),
        ],
    };

    /// Sets this part of `strategy` by name. Letter case does not matter, and `_` or `/` is as good as `-`.
    ///
    /// A wrapper takes what it wraps after a plus sign: `last-conflict+dom-wdeg`.
    pub fn apply(&self, name: &str, strategy: Strategy) -> Result<Strategy, UnknownName> {
        Ok(self.parse(name)?.iter().rev().fold(strategy, |strategy, entry| (entry.apply)(strategy)))
    }

    /// The catalogue's own spelling of a name.
    pub fn spell(&self, name: &str) -> Result<String, UnknownName> {
        Ok(self.parse(name)?.iter().map(|entry| entry.name).collect::<Vec<_>>().join("+"))
    }

    fn parse(&self, name: &str) -> Result<Vec<&'static Named>, UnknownName> {
        let spelling = name.to_lowercase().replace(['_', '/'], "-").replace('é', "e");
        let find = |part: &str| self.entries.iter().find(|entry| entry.name == part.trim());
        let entries: Option<Vec<_>> = spelling.split('+').map(find).collect();
        entries.filter(|entries| entries.iter().rev().skip(1).all(|outer| outer.wraps)).ok_or_else(|| UnknownName {
            subject: self.subject,
            name: name.to_owned(),
            known: self.entries.iter().map(|entry| entry.name).collect(),
        })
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
