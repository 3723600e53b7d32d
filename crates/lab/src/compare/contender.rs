//! A strategy with its name in reports.

use csp_core::{Catalogue, Strategy, UnknownName};

/// In a list of names, leaves that part of the strategy to the solver.
const UNNAMED: &str = "default";
/// The level of propagation that stands for local search, which has no other parts.
const LOCAL: &str = "local";
/// What the solver takes for each part that is left out of a strategy with a heuristic in it.
const IMPLIED: [&str; 4] = ["first-fail", "min", "full", "none"];

/// A strategy with its name in reports.
#[derive(Clone)]
pub struct Contender {
    pub(super) name: String,
    /// The variable order, value order, propagation and restarts, which identify it in a CSV file.
    pub(super) parts: [String; 4],
    pub(super) strategy: Strategy,
}

impl Contender {
    /// Any strategy. In a CSV file, its name stands in the column `var`.
    pub fn new(name: impl Into<String>, strategy: Strategy) -> Self {
        let name = name.into();
        Self { parts: [name.clone(), String::new(), String::new(), String::new()], name, strategy }
    }

    /// Every combination of names from the [`Catalogue`]. An empty list, or the name `default`, leaves a part unnamed.
    /// Local search combines with nothing, so it comes once.
    pub fn grid(
        var_orders: &[&str],
        value_orders: &[&str],
        propagations: &[&str],
        restarts: &[&str],
    ) -> Result<Vec<Self>, UnknownName> {
        let lists = [
            spellings(Catalogue::VAR_ORDERS, var_orders)?,
            spellings(Catalogue::VALUE_ORDERS, value_orders)?,
            spellings(Catalogue::PROPAGATIONS, propagations)?,
            spellings(Catalogue::RESTARTS, restarts)?,
        ];
        let combinations: usize = lists.iter().map(Vec::len).product();
        let combination = |mut number: usize| {
            let mut names = [None; 4];
            for (name, list) in names.iter_mut().zip(&lists).rev() {
                (*name, number) = (list[number % list.len()].as_deref(), number / list.len());
            }
            if names[2] == Some(LOCAL) {
                return Self::named(LOCAL.to_owned(), [None, None, names[2], None]);
            }
            let tells_apart = |part: usize| lists[part].len() > 1 || (combinations == 1 && names[part].is_some());
            let label: Vec<_> =
                (0..4).filter(|&part| tells_apart(part)).map(|part| names[part].unwrap_or(UNNAMED)).collect();
            Self::named(if label.is_empty() { UNNAMED.to_owned() } else { label.join(" / ") }, names)
        };
        let mut contenders = (0..combinations).map(combination).collect::<Result<Vec<_>, _>>()?;
        let mut has_local = false;
        contenders.retain(|contender| !(contender.strategy.is_local() && std::mem::replace(&mut has_local, true)));
        Ok(contenders)
    }

    fn named(name: String, names: [Option<&str>; 4]) -> Result<Self, UnknownName> {
        let [var, value, propagation, restart] = names;
        let strategy = Strategy::from_names(var, value, propagation, restart)?;
        let solver_branches =
            strategy.is_automatic() || strategy.is_local() || (var.or(value).is_none() && propagation == Some("learn"));
        let part =
            |part: usize| names[part].unwrap_or(if solver_branches { UNNAMED } else { IMPLIED[part] }).to_owned();
        Ok(Self { name, parts: std::array::from_fn(part), strategy })
    }
}

/// The distinct choices in `names`, as the catalogue spells them.
fn spellings(catalogue: Catalogue, names: &[&str]) -> Result<Vec<Option<String>>, UnknownName> {
    let mut spellings = Vec::new();
    for name in if names.is_empty() { &[UNNAMED] } else { names } {
        let spelling = if name.trim().eq_ignore_ascii_case(UNNAMED) { None } else { Some(catalogue.spell(name)?) };
        if !spellings.contains(&spelling) {
            spellings.push(spelling);
        }
    }
    Ok(spellings)
}
