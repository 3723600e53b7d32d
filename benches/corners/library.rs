//! Each verb through the library: from the text to the result, with no output.

use std::sync::Arc;

use csp_core::{BatchResults, CancelToken, Goal, Status};
use csp_kit::Budget;
use csp_kit::explain::{Explanation, explain};
use csp_kit::generate::Generator;
use csp_kit::prelude::*;
use csp_lab::{Comparison, Contender, Limits, Problem, Tracer};

use crate::{Case, NODE_LIMIT, TIME_LIMIT, Verb};

/// The variable orders that are compared.
pub const ORDERS: [&str; 3] = ["input-order", "first-fail", "dom-wdeg"];

/// A few words on the last puzzle's result, or `None` if the run was cut short.
pub fn run(case: &Case) -> Option<String> {
    let budget = Budget::new(Some(TIME_LIMIT * case.number as u32), &CancelToken::default());
    if case.verb == Verb::Generate {
        let blank = case.kind.blank?(&Options::default().with("size", case.side)).ok()?;
        let puzzles = Generator::new(blank, 0, None, &budget).ok()?.take(case.number, &budget).ok()?;
        return Some(if puzzles.iter().all(|puzzle| puzzle.is_minimal) { "minimal" } else { "not minimal" }.into());
    }
    let mut options = case.input.options();
    options.exhaustive = case.input.colours.is_some() && matches!(case.verb, Verb::List | Verb::Explain);
    let read = |text: &String| case.kind.read_all(text, &options).expect("a readable puzzle");
    let instances: Vec<Instance> = case.input.files.iter().flat_map(read).collect();
    let (first, limits) = (&instances[0], Limits { nodes: Some(NODE_LIMIT), ..Limits::default() });
    match case.verb {
        Verb::List => {
            let modelled = first.modelled();
            let mut solver = modelled.solver(&first.givens).time_limit(TIME_LIMIT);
            let mut solutions = solver.solutions().ok()?;
            let listed = solutions.by_ref().take(case.number).count();
            solutions.stopped().is_none().then(|| format!("{listed} listed"))
        }
        Verb::Explain => Some(match explain(&first.modelled(), &first.givens, 5, &budget).ok()? {
            _ if budget.check().is_err() => return None,
            Explanation::None(why) => format!("{} clash", why.clash.len()),
            Explanation::Multiple(_) => "multiple".into(),
            Explanation::Unique(_) => "unique".into(),
            Explanation::Optimal { .. } => "optimal".into(),
        }),
        Verb::Compare => {
            let problems = instances.into_iter().map(|instance| Problem::puzzle("", instance));
            let comparison = Comparison::new().problems(problems).limits(limits);
            let results = comparison.contenders(Contender::grid(&ORDERS, &[], &[], &[]).ok()?).run().ok()?;
            Some(format!("{} runs", results.runs().len()))
        }
        Verb::Trace => {
            let trace = Tracer::new(Problem::puzzle("", first.clone())).limits(limits).run().ok()?;
            Some(format!("{} nodes, {} kB", trace.statistics().nodes, trace.to_html("").len() / 1000))
        }
        _ => {
            let alike = instances.chunk_by(|a, b| Arc::ptr_eq(&a.puzzle, &b.puzzle));
            alike.map(|instances| solve(instances, case.verb)).collect::<Option<Vec<_>>>()?.pop()
        }
    }
}

/// Solves or counts instances that share a model.
fn solve(instances: &[Instance], verb: Verb) -> Option<String> {
    let modelled = instances[0].modelled();
    if instances.len() > 1 {
        let givens: Vec<u8> = instances.iter().flat_map(|instance| &instance.givens).copied().collect();
        let (mut solver, mut results) = (modelled.solver(&[]), BatchResults::default());
        if verb == Verb::Count {
            return Some(solver.count_batch(&modelled.cells, &givens).ok()?.pop()?.exact()?.to_string());
        }
        solver.solve_batch(&modelled.cells, &givens, Goal::Verdict, &mut results).ok()?;
        return Some(if results.iter().last()?.0 == Status::Unique { "unique" } else { "multiple" }.into());
    }
    let mut solver = modelled.solver(&instances[0].givens).time_limit(TIME_LIMIT);
    let word = if verb == Verb::Count {
        return Some(solver.count().ok()?.exact()?.to_string());
    } else if modelled.model.objective().is_some() {
        matches!(solver.optimise(|_| ()).ok()?, Optimum::Optimal(_)).then_some("optimal")?
    } else if modelled.puzzle.should_be_unique() {
        match solver.verdict().ok()? {
            Verdict::Unique(_) => "unique",
            Verdict::Multiple(..) => "multiple",
            Verdict::None => "none",
            Verdict::Unknown(..) => return None,
        }
    } else {
        match solver.first().ok()? {
            Outcome::Found(_) => "solved",
            Outcome::None => "none",
            Outcome::Unknown(_) => return None,
        }
    };
    Some(word.into())
}
