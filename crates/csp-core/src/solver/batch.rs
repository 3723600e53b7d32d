//! Many instances of one model, such as a list of puzzles.

use super::race::may_use_lanes;
use super::{Count, Solver};
use crate::lanes::{Batcher, Encoding, InstructionSet, MAX_LITERALS, Quota, Tally, WORK_PER_STEP};
use crate::limits::Limits;
use crate::model::{Atom, IntVar, ModelError};
use crate::search::Stop;

/// How many instances of a small model to pass in one call: enough to keep the lanes full, and few enough for a cache.
pub const BATCH_SIZE: usize = 6144;

/// The work, in counted nanoseconds, that an instance gets in the lanes before it is solved alone. It is about what
/// the trail engine takes for a hard one.
const WORK_PER_INSTANCE: u64 = 1_500_000;

/// Setting the lanes up for this many values costs about what the trail engine takes for one instance.
const VALUES_PER_INSTANCE: usize = 1000;

/// What to find out about each instance of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// One solution.
    First,
    /// One solution, and whether there is a second.
    Verdict,
}

/// What was found out about an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has one answer and no other.
    Unique,
    /// It has several answers.
    Multiple,
    /// It has an answer, and no second was looked for.
    Solved,
    /// It has no answer.
    None,
    /// A limit cut its search short, perhaps after an answer was found.
    Unknown,
}

/// The results of [`Solver::solve_batch`]. Pass the same one to each call, so that its memory is used again.
#[derive(Clone, Debug, Default)]
pub struct BatchResults {
    /// Each instance's status, and whether it has an answer.
    statuses: Vec<(Status, bool)>,
    answers: Vec<u8>,
    width: usize,
}

impl BatchResults {
    /// Each instance's status and answer, in input order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Status, Option<&[u8]>)> {
        let answers = self.answers.chunks_exact(self.width.max(1));
        self.statuses
            .iter()
            .zip(answers)
            .map(|(&(status, is_answered), answer)| (status, is_answered.then_some(answer)))
    }
}

/// What batches keep between calls. None of it can change a result.
#[derive(Clone, Default)]
pub(super) struct BatchCache {
    /// The variables and assumptions that `batcher` is for.
    key: Option<(Vec<IntVar>, Vec<Atom>)>,
    batcher: Option<Batcher>,
    tallies: Vec<Tally>,
}

impl Solver<'_> {
    /// Solves many instances of the model, each under its own givens as well as the assumptions.
    ///
    /// An instance is one byte for each of `vars`: 0 if the variable is not given, and otherwise its value less its
    /// declared minimum, plus 1. Answers are written the same way. Limits apply to each instance. The results depend
    /// on this call's arguments only, not on earlier calls or the CPU. For several threads, give each a clone.
    ///
    /// ```
    /// # use csp_core::{prelude::*, BatchResults, Goal, Status};
    /// let mut model = Model::new();
    /// let vars = model.int_vars(3, 1..=3);
    /// model.post(all_different(&vars));
    /// let mut results = BatchResults::default();
    /// model.solver().solve_batch(&vars, &[3, 0, 1, 2, 2, 0], Goal::Verdict, &mut results)?;
    /// assert!(results.iter().eq([(Status::Unique, Some(&[3, 2, 1][..])), (Status::None, None)]));
    /// # Ok::<(), ModelError>(())
    /// ```
    pub fn solve_batch(
        &mut self,
        vars: &[IntVar],
        givens: &[u8],
        goal: Goal,
        results: &mut BatchResults,
    ) -> Result<(), ModelError> {
        let minima = self.start_batch(vars, givens)?;
        let wanted = if goal == Goal::First { 1 } else { 2 };
        results.width = vars.len();
        results.answers.resize(givens.len(), 0);
        results.statuses.clear();
        let mut tallies = self.run_in_lanes(vars, givens, wanted, &mut results.answers);
        let instances = givens.chunks_exact(vars.len()).zip(results.answers.chunks_exact_mut(vars.len()));
        for (tally, (instance, answer)) in tallies.iter_mut().zip(instances).filter(|(tally, _)| tally.unfinished) {
            self.alone(vars, &minima, instance, |solver| {
                let (mut search, mut found) = (solver.search(solver.brief.limits.start()), 0);
                let mut stop = Stop::Solution;
                while found < wanted && stop == Stop::Solution {
                    stop = search.next();
                    found += u32::from(stop == Stop::Solution);
                    if (stop, found) == (Stop::Solution, 1) {
                        let bytes = vars.iter().zip(&minima).map(|(&x, min)| (search.value(x) - min + 1) as u8);
                        answer.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
                    }
                }
                (tally.solutions, tally.unfinished) = (tally.solutions.max(found), matches!(stop, Stop::Limit(_)));
            });
        }
        let status = |tally: &Tally| match (tally.solutions, goal) {
            (1.., Goal::First) => Status::Solved,
            (2.., _) => Status::Multiple,
            _ if tally.unfinished => Status::Unknown,
            (1, _) => Status::Unique,
            _ => Status::None,
        };
        results.statuses.extend(tallies.iter().map(|tally| (status(tally), tally.solutions > 0)));
        self.batch.tallies = tallies;
        Ok(())
    }

    /// Counts the answers of many instances of the model, written as for [`solve_batch`](Self::solve_batch).
    pub fn count_batch(&mut self, vars: &[IntVar], givens: &[u8]) -> Result<Vec<Count>, ModelError> {
        let minima = self.start_batch(vars, givens)?;
        let tallies = self.run_in_lanes(vars, givens, u32::MAX, &mut []);
        let count = |(tally, instance): (&Tally, _)| match tally.unfinished {
            true => self.alone(vars, &minima, instance, Solver::count),
            false => Ok(Count::Exact(tally.solutions.into())),
        };
        tallies.iter().zip(givens.chunks_exact(vars.len())).map(count).collect()
    }

    /// Checks the arguments and drops what earlier calls left behind. Returns each variable's minimum.
    fn start_batch(&mut self, vars: &[IntVar], givens: &[u8]) -> Result<Vec<i64>, ModelError> {
        self.start()?;
        self.forget();
        if vars.is_empty() || !givens.len().is_multiple_of(vars.len()) {
            let (bytes, width) = (givens.len(), vars.len());
            return Err(ModelError::BadArgument(format!("{bytes} bytes are not whole instances of {width} variables")));
        }
        let minimum = |&x: &IntVar| {
            self.brief.model.check(x)?;
            let domain = self.brief.model.domain(x);
            if domain.max() - domain.min() >= u8::MAX.into() {
                return Err(ModelError::BadArgument(format!(
                    "{x:?} spans more than the 255 values that a byte can give"
                )));
            }
            Ok(domain.min())
        };
        vars.iter().map(minimum).collect()
    }

    /// A tally for each instance, of up to `wanted` solutions. All are unfinished if the lanes do not apply.
    fn run_in_lanes(&mut self, vars: &[IntVar], givens: &[u8], wanted: u32, answers: &mut [u8]) -> Vec<Tally> {
        let (mut tallies, instances) = (std::mem::take(&mut self.batch.tallies), givens.len() / vars.len());
        tallies.clear();
        tallies.resize(instances, Tally::UNTRIED);
        let limits = self.brief.limits.clone();
        // The instances run side by side, so they pool their time.
        let pooled = limits.time.and_then(|time| time.checked_mul(instances.try_into().ok()?));
        let alarm = Limits { time: pooled, ..limits.clone() }.start();
        let is_stopped = || alarm.check().is_err();
        // Limits that could bind within the lanes are left to the trail engine, which keeps to them exactly.
        if !may_use_lanes(&self.brief) || is_stopped() || limits.solutions.is_some_and(|limit| limit < wanted.into()) {
            return tallies;
        }
        let values: u64 = vars.iter().map(|&x| self.brief.model.domain(x).size()).sum();
        if values > (VALUES_PER_INSTANCE * instances).min(MAX_LITERALS) as u64 {
            return tallies;
        }
        let within_limits = |batcher: &&mut Batcher| {
            let nodes = batcher.most_nodes(WORK_PER_INSTANCE);
            limits.nodes.is_none_or(|limit| limit >= nodes)
                && limits.work.is_none_or(|limit| limit >= nodes + WORK_PER_INSTANCE / WORK_PER_STEP)
        };
        if let Some(batcher) = self.batcher(vars).filter(within_limits) {
            let quota = Quota { solutions: wanted, work: WORK_PER_INSTANCE };
            batcher.run(givens, quota, &is_stopped, &mut tallies, answers).record_in(&mut self.statistics);
            let finished = tallies.iter().filter(|tally| !tally.unfinished);
            self.statistics.solutions += finished.map(|tally| u64::from(tally.solutions)).sum::<u64>();
        }
        tallies
    }

    fn batcher(&mut self, vars: &[IntVar]) -> Option<&mut Batcher> {
        let (model, assumptions, cache) = (self.brief.model, &self.brief.assumptions, &mut self.batch);
        if cache.key.as_ref().is_none_or(|key| key.0 != vars || key.1 != *assumptions) {
            cache.key = Some((vars.to_vec(), assumptions.clone()));
            cache.batcher = Encoding::new(model, assumptions, vars)
                .and_then(|encoding| encoding.batcher(model, vars, InstructionSet::preferred()));
        }
        cache.batcher.as_mut()
    }

    /// Asks a question of one instance.
    fn alone<T>(&mut self, vars: &[IntVar], minima: &[i64], instance: &[u8], ask: impl FnOnce(&mut Self) -> T) -> T {
        let given = vars.iter().zip(minima).zip(instance).filter(|&(_, &byte)| byte != 0);
        let nogoods = self.statistics.nogoods;
        let answer = self.within(given.map(|((x, min), &byte)| x.equals(min + i64::from(byte) - 1)), ask);
        // What one instance taught is of little use to the next, and slows it down.
        if self.statistics.nogoods != nogoods {
            self.forget();
        }
        answer
    }
}
