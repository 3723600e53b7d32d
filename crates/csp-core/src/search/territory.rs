//! How threads divide one enumeration: a search gives away the nearest branch to the root that it has yet to take.
//!
//! Its path then counts that branch as dealt with, so fixed heuristics visit the same tree on any number of threads.

use super::pilot::FEW_SOLUTIONS;
use super::{Search, Stop};
use crate::model::Atom;

/// A search that learns and has fewer solutions than this is mostly a proof, which is shortest in one piece.
const MANY_SOLUTIONS: u64 = 16;

/// A proof is divided only after this many steps, a quarter of a second. That doubles with each division, since the
/// taker starts without the clauses learnt.
const FIRST_PATIENCE: u64 = 8_000_000;

/// The answers that one search is to find, among those that meet its assumptions.
#[derive(Clone)]
pub(crate) struct Territory {
    /// Conjunctions whose answers belong to others. Until it has a few solutions, the pilot may change to another path
    /// or trade the path for clauses, so until then the path alone does not tell what is given or given away.
    excluded: Vec<Vec<Atom>>,
    patience: u64,
    began: u64,
}

impl Territory {
    pub const WHOLE: Self = Self { excluded: Vec::new(), patience: FIRST_PATIENCE, began: 0 };
}

impl Search<'_> {
    /// Keeps a new search to `territory`, and lets it [give parts away](Self::give_away).
    pub fn keep_to(&mut self, mut territory: Territory) {
        if !territory.excluded.is_empty() {
            // If this fails, the search finds that out for itself.
            if self.engine.propagate_under(&self.assumptions, &self.alarm).is_ok() {
                territory.excluded.retain(|atoms| !atoms.iter().any(|&atom| self.engine.domains().is_false(atom)));
            }
            self.engine.backtrack(0);
        }
        self.territory = Some(Box::new(Territory { began: self.clock(), ..territory }));
    }

    /// The assumptions and territory of a search that takes over some of this one's work, if any can be spared now.
    pub fn give_away(&mut self) -> Option<(Vec<Atom>, Territory)> {
        if self.relies_on_scout() {
            return None;
        }
        let is_proof = (self.pilot.is_some() || self.engine.learns()) && self.solutions < MANY_SOLUTIONS;
        let (clock, may_lose_path) = (self.clock(), self.may_lose_path());
        let territory = self.territory.as_mut().filter(|_| matches!(self.pending, None | Some(Stop::Solution)))?;
        if is_proof && clock.saturating_sub(territory.began) < territory.patience {
            return None;
        }
        let branch = self.path.give_away(self.brief.model)?;
        self.statistics.nodes += 1;
        territory.patience = territory.patience.saturating_mul(1 + u64::from(is_proof));
        let given = ([&self.brief.assumptions[..], &branch].concat(), (**territory).clone());
        territory.excluded.extend(may_lose_path.then_some(branch));
        Some(given)
    }

    fn may_lose_path(&self) -> bool {
        self.may_switch && self.solutions <= FEW_SOLUTIONS
    }

    /// Whether the solution just reached is this search's to give.
    #[inline]
    pub(super) fn claim_solution(&mut self) -> bool {
        let may_lose_path = self.may_lose_path();
        let Some(territory) = &mut self.territory else { return true };
        let domains = self.engine.domains();
        // Solutions that follow each other differ in their last variables.
        if territory.excluded.iter().any(|atoms| atoms.iter().rev().all(|&atom| domains.is_true(atom))) {
            return false;
        }
        if may_lose_path {
            territory.excluded.push(self.brief.model.answer_variables().map(|x| x.eq(domains.min(x))).collect());
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::{Search, Stop, Territory};
    use crate::compile::compile;
    use crate::prelude::*;
    use crate::search::Brief;
    use crate::{Catalogue, Statistics};

    /// Enumerates as threads would, but one after another, and gives work away at random after every few `steps`.
    fn divided(model: &Model, strategy: &Strategy, steps: u64, rng: &mut Rng) -> (Vec<Vec<i64>>, Statistics, usize) {
        let mut waiting = vec![(Vec::new(), Territory { patience: 0, ..Territory::WHOLE })];
        let (mut answers, mut statistics, mut gifts) = (Vec::new(), Statistics::default(), 0);
        while let Some((assumptions, territory)) = waiting.pop() {
            let brief = Brief { assumptions, strategy: strategy.clone(), ..Brief::new(model) };
            let mut engine = compile(model, strategy.level());
            let mut search = Search::new(&mut engine, &brief, &mut statistics, brief.limits.start());
            search.keep_to(territory);
            loop {
                search.pause_after(rng.u64(..steps));
                match search.next_or_pause() {
                    Some(Stop::Solution) => answers.push(search.solution().values(model.answer_variables())),
                    Some(_) => break,
                    None => {}
                }
                let gift = (gifts < 30 && rng.bool()).then(|| search.give_away()).flatten();
                gifts += usize::from(gift.is_some());
                waiting.extend(gift);
            }
        }
        answers.sort();
        (answers, statistics, gifts)
    }

    /// Subsets that add up to a total, of which only the first `shown` items are the answer; and those by brute force.
    fn subset_sum(items: usize, shown: usize, heaviest: i64, rng: &mut Rng) -> (Model, Vec<Vec<i64>>) {
        let weights: Vec<i64> = (0..items).map(|_| rng.i64(1..=heaviest)).collect();
        let (mut model, target) = (Model::new(), weights.iter().step_by(2).sum::<i64>());
        let taken = model.int_vars(items, 0..=1);
        model.post(sum(weights.iter().zip(&taken).map(|(&weight, &x)| weight * x)).eq(target));
        model.answer(&taken[..shown]);
        let mut totals = vec![0];
        weights.iter().for_each(|weight| totals.extend(totals.iter().map(|total| total + weight).collect::<Vec<_>>()));
        let subsets = (0..).zip(totals).filter(|&(_, total)| total == target);
        let mut answers: Vec<Vec<i64>> = subsets.map(|(set, _)| (0..shown).map(|at| set >> at & 1).collect()).collect();
        answers.sort();
        answers.dedup();
        (model, answers)
    }

    #[test]
    fn each_answer_comes_once_under_any_strategy() {
        let mut all_gifts = 0;
        for seed in 0..400 {
            let rng = &mut Rng::with_seed(seed);
            let (model, expected) = subset_sum(10, rng.usize(6..=10), rng.i64(2..60), rng);
            let [var, value] =
                [Catalogue::VAR_ORDERS, Catalogue::VALUE_ORDERS].map(|part| rng.choice(part.entries).unwrap().name);
            let level = rng.choice(["check", "forward", "full", "learn"]);
            let named = Strategy::from_names(Some(var), Some(value), level, None).unwrap();
            let helpers_first = Phase::new(model.variables().skip(7), var::input_order(), value::max());
            let strategy = match seed % 5 {
                0 => named.restart(Restart::Geometric { first: 1, growth: 1.5 }),
                1 => named.phase(helpers_first),
                2 => Strategy::default().limited_discrepancy(),
                3 => Strategy::default().propagation(Propagation::Learn),
                _ => named,
            };
            let (answers, _, gifts) = divided(&model, &strategy, 40, rng);
            assert_eq!(answers, expected, "seed {seed}");
            all_gifts += gifts;
        }
        assert!(all_gifts > 4000, "{all_gifts}");
    }

    #[test]
    fn each_answer_comes_once_though_the_pilot_changes_paths() {
        let mut learnt = 0;
        for seed in 0..48 {
            let rng = &mut Rng::with_seed(seed);
            let (items, steps) = if seed % 6 == 0 { (18, 600_000) } else { (15, 20_000) };
            let (model, expected) = subset_sum(items, items - rng.usize(..3), rng.i64(500..1 << (items - 3)), rng);
            let (answers, statistics, _) = divided(&model, &Strategy::default(), steps, rng);
            assert_eq!(answers, expected, "seed {seed}");
            learnt += usize::from(statistics.nogoods > 0);
        }
        assert!(learnt > 24, "{learnt}");
    }

    #[test]
    fn fixed_heuristics_visit_the_same_tree() {
        let rng = &mut Rng::with_seed(0);
        let (model, _) = subset_sum(14, 14, 50, rng);
        let strategy = Strategy::default().var_order(var::first_fail());
        let mut whole = model.solver().strategy(strategy.clone());
        let (answers, statistics, gifts) = divided(&model, &strategy, 100, rng);
        assert_eq!((whole.count(), gifts), (Ok(Count::Exact(answers.len() as u128)), 30));
        assert_eq!((statistics.nodes, statistics.failures), (whole.statistics().nodes, whole.statistics().failures));
    }
}
