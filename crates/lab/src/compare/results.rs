//! The runs of a comparison, checked against each other as they come.

use std::fmt;

use super::{CompareError, Comparison, Job, Metric, Ranking, Run};
use crate::Answer;

/// The runs of a comparison, all of which agree. It displays as the [`Ranking`] by time.
#[derive(Clone, Debug)]
pub struct Results {
    pub(super) problems: Vec<String>,
    pub(super) contenders: Vec<String>,
    pub(super) seeds: u64,
    pub(super) threads: usize,
    pub(super) runs: Vec<Run>,
    pub(super) resumed: usize,
    witnesses: Vec<Witness>,
}

/// What is known about one problem.
#[derive(Clone, Debug)]
enum Witness {
    /// No run has finished. These were cut short.
    Waiting(Vec<(Job, Answer)>),
    Finished((Job, Answer)),
}

impl Results {
    pub(super) fn new(comparison: &Comparison) -> Self {
        Self {
            problems: comparison.problems.iter().map(|problem| problem.name.clone()).collect(),
            contenders: comparison.contenders.iter().map(|contender| contender.name.clone()).collect(),
            seeds: comparison.seeds.end.saturating_sub(comparison.seeds.start),
            threads: comparison.threads,
            runs: Vec::new(),
            resumed: 0,
            witnesses: vec![Witness::Waiting(Vec::new()); comparison.problems.len()],
        }
    }

    pub(super) fn add(&mut self, run: Run) -> Result<(), CompareError> {
        let (claim, witness) = ((run.job, run.found()), &mut self.witnesses[run.job.problem]);
        let (finished, others) = match witness {
            Witness::Finished(finished) => (*finished, vec![claim]),
            Witness::Waiting(cut) if run.is_finished() => (claim, std::mem::take(cut)),
            Witness::Waiting(cut) => {
                cut.push(claim);
                self.runs.push(run);
                return Ok(());
            }
        };
        *witness = Witness::Finished(finished);
        if let Some(&other) = others.iter().find(|other| !finished.1.admits(&other.1, run.question)) {
            let [first, second] = [finished, other]
                .map(|(job, answer)| format!("{} (seed {}) found {answer}", self.contenders[job.contender], job.seed));
            return Err(CompareError::Disagreement { problem: run.instance, first, second });
        }
        self.runs.push(run);
        Ok(())
    }

    /// Every run that was made or resumed, by problem, then seed, then strategy.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// How many runs of the grid are still to be made, as after cancelling.
    pub fn missing(&self) -> u64 {
        (self.problems.len() as u64 * self.contenders.len() as u64 * self.seeds).saturating_sub(self.runs.len() as u64)
    }

    /// The strategies, best first.
    pub fn ranking(&self, metric: Metric) -> Ranking {
        Ranking::new(self, metric)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ranking(Metric::Time).fmt(f)
    }
}
