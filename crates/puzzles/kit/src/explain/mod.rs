//! Why a puzzle has no answer, how its answers differ, or how to go on solving it, in the puzzle's own words.
//!
//! It all rests on the names under which a model posts its [rules](Model::rule) and [clues](Model::clue).

mod ambiguity;
mod contradiction;
mod deductions;
mod premise;

use csp_core::prelude::*;

pub use self::ambiguity::Ambiguity;
pub use self::contradiction::{Contradiction, Repair};
pub use self::deductions::{Deduction, Reasoning};
pub use self::premise::{Fact, Premise};
use crate::{Budget, Modelled, Stopped};

/// The most pairs of a cell and a value that are examined one by one.
const MAX_CANDIDATES: u64 = 250_000;
/// The most flat rules and such pairs in a puzzle that is explained at all. It takes several copies of its model.
const MAX_SIZE: u64 = 2_000_000;

/// What there is to say of a puzzle.
#[derive(Clone, Debug)]
pub enum Explanation {
    /// It has no answer.
    None(Contradiction),
    /// It has several.
    Multiple(Ambiguity),
    /// It has one. Each deduction is the simplest found at its point, and may rest on those before it.
    Unique(Vec<Deduction>),
    /// It has an objective, and this is its best value.
    Optimal {
        /// The best value.
        objective: i64,
        /// The clues that rule out a better one.
        bound: Contradiction,
    },
}

/// Explains the instance with these givens. If it has one answer, gives at most `steps` deductions.
///
/// If the budget runs out once a clash is known, the [`Contradiction`] says what is left open.
///
/// ```
/// use csp_kit::explain::{Explanation, explain};
/// use csp_kit::{Budget, prelude::*};
///
/// struct Ages;
///
/// impl Puzzle for Ages {
///     fn model(&self, model: &mut Model) -> Vec<IntVar> {
///         let [ann, bob] = [(); 2].map(|()| model.int_var(1..=20));
///         model.clue("Ann is older than Bob", ann.gt(bob));
///         model.clue("Ann is under ten", ann.lt(10));
///         model.clue("Bob is not 12", bob.ne(12));
///         model.clue("Bob is a teenager", bob.ge(13));
///         vec![ann, bob]
///     }
/// }
///
/// let ages = Instance::new(Ages).modelled();
/// let Explanation::None(why) = explain(&ages, &[], 5, &Budget::default())? else { panic!() };
/// let clash: Vec<String> = why.clash.iter().map(|clue| clue.words(&ages)).collect();
/// assert_eq!(clash, ["Ann is older than Bob", "Ann is under ten", "Bob is a teenager"]);
/// # Ok::<(), csp_kit::Stopped>(())
/// ```
pub fn explain(modelled: &Modelled, givens: &[u8], steps: usize, budget: &Budget) -> Result<Explanation, Stopped> {
    if size(modelled) > MAX_SIZE {
        return Err(Stopped::Refused(format!("the puzzle has over {MAX_SIZE} constraints and candidates")));
    }
    let mut oracle = budget.oracle(modelled.solver(givens));
    if let Some(objective) = modelled.model.objective() {
        let Optimum::Optimal(best) = oracle.run(|solver| solver.optimise(|_| ()))? else {
            return Ok(Explanation::None(contradiction::find(modelled, givens, budget)?));
        };
        let mut better = modelled.clone();
        better.model.post(objective.cost().lt(best.value(objective.cost())));
        let bound = contradiction::find(&better, givens, budget)?;
        return Ok(Explanation::Optimal { objective: best.value(objective.var()), bound });
    }
    Ok(match oracle.run(Solver::verdict)? {
        Verdict::None => Explanation::None(contradiction::find(modelled, givens, budget)?),
        Verdict::Multiple(one, other) => {
            Explanation::Multiple(ambiguity::find(modelled, givens, [one, other], budget)?)
        }
        Verdict::Unique(only) => {
            Explanation::Unique(deductions::find(modelled, givens, &modelled.answer(&only), steps, budget)?)
        }
        Verdict::Unknown(limit, _) => return Err(Stopped::CutShort(limit)),
    })
}

/// The number of flat rules and candidates.
fn size(modelled: &Modelled) -> u64 {
    // A domain that is wider than the puzzle has cells seldom gets a hole for each value.
    let values = |&cell: &IntVar| modelled.model.domain(cell).size().min(modelled.cells.len() as u64);
    modelled.cells.iter().map(values).sum::<u64>() + modelled.model.rules().len() as u64
}
