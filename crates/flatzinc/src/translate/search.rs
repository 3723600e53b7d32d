//! The annotations of the solve item: search phases, restarts and warm starts.

use csp_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::program::{Annotation, Program, Value};

/// A group of variables and how to branch on them.
pub(super) struct Branching<'p> {
    pub vars: &'p [Value],
    pub var_order: Box<dyn VarOrder>,
    pub value_order: Box<dyn ValueOrder>,
}

/// What the solve item says.
#[derive(Default)]
pub(super) struct Annotations<'p> {
    pub branchings: Vec<Branching<'p>>,
    /// Variables, and values to try first.
    pub warm_start: Vec<(Value, i64)>,
    pub restart: Option<Restart>,
    /// The names that mean nothing here.
    pub ignored: Vec<&'p str>,
}

impl<'p> Annotations<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mut found = Self::default();
        let mut stack: Vec<&Value> = program.search.iter().rev().collect();
        while let Some(&value) = stack.pop() {
            let Value::Annotation(index) = value else { continue };
            let Annotation { name, arguments } = program.annotations[index as usize];
            match (name, &program[arguments]) {
                ("seq_search" | "warm_start_array", [list]) => stack.extend(program.elements(list).iter().rev()),
                ("int_search" | "bool_search", [vars, pick, branch, ..]) => {
                    let var_order =
                        found.choose(program, *pick, var_order).unwrap_or_else(|| var::input_order().into());
                    let value_order =
                        found.choose(program, *branch, value_order).unwrap_or_else(|| value::min().into());
                    found.branchings.push(Branching { vars: program.elements(vars), var_order, value_order });
                }
                ("warm_start", [vars, values]) => {
                    let pairs = program.elements(vars).iter().zip(program.elements(values));
                    found.warm_start.extend(pairs.filter_map(|(&x, value)| Some((x, value.constant()?))));
                }
                (_, arguments) => match restart(name, arguments) {
                    Some(policy) => found.restart = Some(policy),
                    None => found.ignored.push(name),
                },
            }
        }
        found
    }

    fn choose<T>(&mut self, program: &'p Program, choice: Value, by_name: fn(&str) -> Option<T>) -> Option<T> {
        let Value::Annotation(index) = choice else { return None };
        let name = program.annotations[index as usize].name;
        let chosen = by_name(name);
        self.ignored.extend(chosen.is_none().then_some(name));
        chosen
    }
}

/// Tries the given value of each variable first.
pub(super) fn warm_phase(start: Vec<(IntVar, i64)>) -> Phase {
    let values: FxHashMap<usize, Atom> = start.iter().map(|&(x, value)| (x.index(), x.eq(value))).collect();
    let branch = move |state: &State, x: IntVar| match values.get(&x.index()) {
        Some(&given) if !state.is_false(given) => given,
        _ => x.eq(state.min(x)),
    };
    Phase::new(start.into_iter().map(|(x, _)| x), var::input_order(), value::from_fn(branch))
}

fn var_order(name: &str) -> Option<Box<dyn VarOrder>> {
    Some(match name {
        "input_order" => var::input_order().into(),
        "first_fail" => var::first_fail().into(),
        "anti_first_fail" => var::anti_first_fail().into(),
        "smallest" => var::smallest().into(),
        "largest" => var::largest().into(),
        "occurrence" => var::occurrence().into(),
        "most_constrained" => var::most_constrained().into(),
        "max_regret" => var::max_regret().into(),
        "dom_w_deg" => var::dom_wdeg().into(),
        "impact" => var::impact().into(),
        "random" | "random_order" => var::random().into(),
        _ => return None,
    })
}

fn value_order(name: &str) -> Option<Box<dyn ValueOrder>> {
    Some(match name {
        "indomain" | "indomain_min" => value::min().into(),
        "indomain_max" => value::max().into(),
        "indomain_middle" => value::middle().into(),
        "indomain_median" => value::median().into(),
        "indomain_random" => value::random().into(),
        "indomain_split" => value::split().into(),
        "indomain_reverse_split" => value::reverse_split().into(),
        "indomain_split_random" => value::from_fn(|state, x| {
            let lower_half = value::split().branch(state, x);
            if state.random_below(2) == 0 { lower_half } else { !lower_half }
        })
        .into(),
        "indomain_interval" => value::from_fn(|state, x| {
            let (min, max) = (state.min(x), state.max(x));
            let has_holes = state.size(x) <= max.abs_diff(min);
            let first_hole = has_holes.then(|| (min..max).take(MAX_INTERVAL).find(|&value| !state.contains(x, value)));
            first_hole.flatten().map_or_else(|| value::split().branch(state, x), |hole| x.lt(hole))
        })
        .into(),
        "outdomain_min" => excluding(value::min()),
        "outdomain_max" => excluding(value::max()),
        "outdomain_median" => excluding(value::median()),
        "outdomain_random" => excluding(value::random()),
        _ => return None,
    })
}

/// A first interval that is longer than this is split as if it were the whole domain.
const MAX_INTERVAL: usize = 1 << 16;

fn excluding(order: impl ValueOrder + Clone) -> Box<dyn ValueOrder> {
    value::from_fn(move |state, x| !order.clone().branch(state, x)).into()
}

fn restart(name: &str, arguments: &[Value]) -> Option<Restart> {
    let failures = |scale: i64| scale.max(1).unsigned_abs();
    let growing = |growth, scale| Restart::Geometric { first: failures(scale), growth };
    Some(match (name, arguments) {
        ("restart_none", []) => Restart::Never,
        ("restart_luby", &[Value::Int(scale)]) => Restart::Luby { scale: failures(scale) },
        ("restart_geometric", &[Value::Float(base), Value::Int(scale)]) => growing(base, scale),
        ("restart_geometric", &[Value::Int(base), Value::Int(scale)]) => growing(base as f64, scale),
        // Each run is still one failure longer than the last, which keeps the search complete.
        ("restart_constant", &[Value::Int(scale)]) => growing(1.0, scale),
        ("restart_linear", &[Value::Int(scale)]) => Restart::Linear { scale: failures(scale) },
        _ => return None,
    })
}
