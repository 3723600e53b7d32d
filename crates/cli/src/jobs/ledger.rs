//! Which jobs of a plan are done. It refuses a record that is doubled or foreign.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Job, Lines, Outcome, Plan, Question, Record, Task};
use crate::error::Error;

/// The most missing jobs that a message names.
const MAX_NAMED: usize = 10;

pub struct Ledger {
    pub task: Task,
    pub digest: u64,
    /// Whether the plan listed all its jobs.
    is_whole: bool,
    jobs: Vec<(Job, Option<Outcome>)>,
    position_by_id: HashMap<String, usize>,
}

impl Ledger {
    pub fn new(plan: Plan) -> Result<Self, Error> {
        let (digest, is_whole) = (plan.task.digest(), plan.jobs.len() == plan.size);
        let mut ledger = Self { task: plan.task, digest, is_whole, jobs: Vec::new(), position_by_id: HashMap::new() };
        ledger.add_jobs(plan.jobs).map_err(Error::Usage)?;
        Ok(ledger)
    }

    /// Takes in the records that follow the plan in `rest`, and those in `others`, in any order.
    ///
    /// The answers of an enumeration are dropped, since memory may not hold them all.
    pub fn read(plan: Plan, rest: &mut Lines, others: &[PathBuf]) -> Result<Self, Error> {
        let mut records = Vec::new();
        let mut take = |lines: &mut Lines| {
            while let Some(mut record) = lines.record()? {
                if let Outcome::Answers(answers) = &mut record.outcome {
                    *answers = String::new();
                }
                records.push((lines.place(), record));
            }
            Ok::<_, Error>(())
        };
        take(rest)?;
        others.iter().try_for_each(|path| take(&mut Lines::open(path)?))?;
        records.sort_by_cached_key(|(_, record)| Job::depth(&record.job));
        let mut ledger = Self::new(plan)?;
        for (place, record) in records {
            ledger.add(record).map_err(|cause| Error::Usage(format!("{place}: {cause}")))?;
        }
        Ok(ledger)
    }

    /// Refuses a plan that lists only some of its jobs.
    pub fn whole(self) -> Result<Self, Error> {
        if self.is_whole { Ok(self) } else { Err(Error::Usage("the plan does not list all its jobs".into())) }
    }

    fn add_jobs(&mut self, jobs: Vec<Job>) -> Result<(), String> {
        for job in jobs {
            if self.position_by_id.insert(job.id.clone(), self.jobs.len()).is_some() {
                return Err(format!("two jobs are called {}", job.id));
            }
            self.jobs.push((job, None));
        }
        Ok(())
    }

    pub fn add(&mut self, record: Record) -> Result<(), String> {
        let Record { job: id, key, mut outcome, .. } = record;
        let position = self.position_by_id.get(&id).filter(|&&position| self.jobs[position].0.key(self.digest) == key);
        let &position = position.ok_or_else(|| format!("job {id} is foreign: it was not run from this plan"))?;
        let (job, earlier) = &self.jobs[position];
        if earlier.is_some() {
            return Err(format!("job {id} is doubled: it has a record already"));
        }
        match (&mut outcome, &self.task.question) {
            (Outcome::Split(jobs), _) if !jobs.is_empty() => self.add_jobs(std::mem::take(jobs))?,
            (Outcome::Count(_), Question::Count(_)) | (Outcome::Answers(_), Question::List(_)) => {}
            (Outcome::Runs(runs), Question::Compare(_)) if runs.len() == job.runs.len() => {}
            _ => return Err(format!("the record of job {id} is damaged")),
        }
        self.jobs[position].1 = Some(outcome);
        Ok(())
    }

    pub fn job(&self, id: &str) -> Option<&Job> {
        self.position_by_id.get(id).map(|&position| &self.jobs[position].0)
    }

    /// The jobs without a record.
    pub fn pending(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().filter(|(_, outcome)| outcome.is_none()).map(|(job, _)| job)
    }

    /// The jobs that ran to their end.
    pub fn finished(&self) -> impl Iterator<Item = (&Job, &Outcome)> {
        let recorded = self.jobs.iter().filter_map(|(job, outcome)| Some((job, outcome.as_ref()?)));
        recorded.filter(|(_, outcome)| !matches!(outcome, Outcome::Split(_)))
    }

    /// Refuses a ledger with a job missing.
    pub fn complete(self) -> Result<Self, Error> {
        let missing: Vec<&str> = self.pending().map(|job| &*job.id).collect();
        let cause = match missing[..] {
            [] => return self.whole(),
            [only] => format!("job {only} is missing"),
            _ if missing.len() <= MAX_NAMED => format!("jobs {} are missing", missing.join(", ")),
            _ => format!("{} jobs are missing: {}, …", missing.len(), missing[..MAX_NAMED].join(", ")),
        };
        Err(Error::Usage(cause))
    }
}
