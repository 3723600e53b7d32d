//! Impact-based search (Refalo, 2004). The impact of `x = v` is the share of the search space that it removes.

use super::least;
use crate::engine::ones;
use crate::heuristics::{Lookahead, SearchEvent, State, VarOrder};
use crate::model::{Claim, IntVar};

/// A domain wider than this is cut into as many blocks, whose values share one impact, as in the paper.
const MAX_BLOCKS: i64 = 64;

/// The variable whose values, by their mean impact so far, leave the least search space between them.
///
/// The first impacts come from trying each value once.
pub fn impact() -> impl VarOrder + Clone {
    Impact { tables: Vec::new(), assignment: None, ahead: None }
}

#[derive(Clone)]
struct Impact {
    /// By variable index, once the variable has been a candidate.
    tables: Vec<Option<Table>>,
    /// The assignment being propagated, and the logarithm of the search space before it.
    assignment: Option<(IntVar, i64, f64)>,
    ahead: Option<Lookahead>,
}

/// For each block of a variable's declared range, the share of the search space that an assignment leaves.
#[derive(Clone)]
struct Table {
    first: i64,
    width: i64,
    means: Vec<f64>,
    samples: Vec<u64>,
}

impl Table {
    /// Measures each block on `ahead`, if there is one.
    fn new(state: &State, x: IntVar, mut ahead: Option<&mut Lookahead>) -> Self {
        let declared = state.model().domain(x);
        let (first, span) = (declared.min(), declared.max() - declared.min());
        let width = span / MAX_BLOCKS + 1;
        let blocks = (span / width + 1) as usize;
        let mut table = Self { first, width, means: vec![1.0; blocks], samples: vec![0; blocks] };
        for low in (first..=declared.max()).step_by(width as usize) {
            let is_possible = state.next_from(x, low).is_some_and(|value| value - low < width);
            let Some(ahead) = ahead.as_mut().filter(|_| is_possible) else { continue };
            let left = ahead.probe(state, &[x.ge(low), x.lt(low + width)]).map_or(0.0, |narrowings| {
                narrowings.iter().map(|narrowing| narrowing.after as f64 / narrowing.before as f64).product()
            });
            table.record(low, left / width as f64);
        }
        table
    }

    fn block(&self, value: i64) -> usize {
        ((value - self.first) / self.width) as usize
    }

    fn record(&mut self, value: i64, left: f64) {
        let block = self.block(value);
        self.samples[block] += 1;
        self.means[block] += (left - self.means[block]) / self.samples[block] as f64;
    }

    /// The sum, over the values of `x`, of one less their impact.
    fn space_left(&self, state: &State, x: IntVar) -> f64 {
        if self.width == 1 {
            return ones(state.word(x, self.first)).map(|block| self.means[block as usize]).sum();
        }
        let means = &self.means[self.block(state.min(x))..=self.block(state.max(x))];
        means.iter().sum::<f64>() / means.len() as f64 * state.size(x) as f64
    }
}

impl VarOrder for Impact {
    fn select(&mut self, state: &State, vars: &[IntVar]) -> IntVar {
        let mut is_ready = None;
        least(state, vars, |x| {
            let table = self.tables[x.index()].get_or_insert_with(|| {
                let ahead = self.ahead.get_or_insert_with(|| Lookahead::new(state, state.propagation()));
                let can_probe = *is_ready.get_or_insert_with(|| ahead.move_to(state)) && !ahead.is_interrupted();
                Table::new(state, x.base(), can_probe.then_some(ahead))
            });
            table.space_left(state, x.base())
        })
    }

    fn notify(&mut self, event: SearchEvent, state: &State) {
        match event {
            SearchEvent::Start => self.tables = state.for_each_variable(None),
            SearchEvent::Branch { atom, .. } => {
                let x = atom.var();
                let value = match atom.claim() {
                    Claim::Equal(value) => Some(value),
                    Claim::AtMost(value) => Some(value).filter(|&value| value == state.min(x)),
                    Claim::AtLeast(value) => Some(value).filter(|&value| value == state.max(x)),
                    Claim::NotEqual(_) => None,
                };
                let value = value.filter(|&value| self.tables[x.index()].is_some() && state.contains(x, value));
                self.assignment = value.map(|value| (x, value, log_space(state)));
            }
            SearchEvent::Fixpoint | SearchEvent::Conflict => {
                if let Some((x, value, before)) = self.assignment.take()
                    && let Some(table) = &mut self.tables[x.index()]
                {
                    let is_conflict = event == SearchEvent::Conflict;
                    table.record(value, if is_conflict { 0.0 } else { (log_space(state) - before).exp() });
                }
            }
            _ => {}
        }
    }
}

/// The logarithm of the product of all domain sizes.
fn log_space(state: &State) -> f64 {
    // Multiplying is much cheaper than a logarithm, so one is taken only before the product could overflow.
    let (logarithm, product) = state.model().variables().fold((0.0, 1.0_f64), |(logarithm, product), x| {
        let size = state.size(x) as f64;
        if product < 1e280 { (logarithm, product * size) } else { (logarithm + product.ln(), size) }
    });
    logarithm + product.ln()
}
