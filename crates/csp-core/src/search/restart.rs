//! When a search begins again.

/// When a search begins again from the top. No policy loses or repeats a solution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Restart {
    /// One run to the end.
    Never,
    /// After `scale` times 1, 1, 2, 1, 1, 2, 4, … failures (Luby, Sinclair and Zuckerman, 1993).
    Luby {
        /// The failures in the shortest run.
        scale: u64,
    },
    /// After `scale` times 1, 2, 3, … failures.
    Linear {
        /// The failures in the first run.
        scale: u64,
    },
    /// After `first` failures, and `growth` times more in each later run (Walsh, 1999).
    Geometric {
        /// The failures in the first run.
        first: u64,
        /// The factor from one run to the next. Each run is at least one failure longer than the last.
        growth: f64,
    },
    /// When recent clauses span more levels than usual (Audemard and Simon, 2012). Without learning, never.
    Glucose,
}

/// The averages of glue forget over this many conflicts, as in CaDiCaL.
const RECENT_WINDOW: f64 = 32.0;
const USUAL_WINDOW: f64 = 8192.0;
const GLUCOSE_MARGIN: f64 = 1.1;
/// Taking the first decisions again costs more here than in a SAT solver, so runs are not as short.
const MIN_GLUCOSE_RUN: u64 = 50;

pub(super) struct Restarts {
    policy: Restart,
    runs: u64,
    failures: u64,
    /// The failures that this run may have, or under `Glucose` must have.
    allowance: u64,
    conflicts: f64,
    recent_glue: f64,
    usual_glue: f64,
}

impl Restarts {
    pub fn new(policy: Restart) -> Self {
        let mut restarts =
            Self { policy, runs: 0, failures: 0, allowance: 0, conflicts: 0.0, recent_glue: 0.0, usual_glue: 0.0 };
        restarts.begin_run();
        restarts
    }

    /// Counts a failure, and says whether to restart now.
    #[inline]
    pub fn is_due(&mut self, glue: u32) -> bool {
        self.failures += 1;
        let is_glucose = matches!(self.policy, Restart::Glucose);
        if is_glucose {
            self.conflicts += 1.0;
            self.recent_glue += (f64::from(glue) - self.recent_glue) / self.conflicts.min(RECENT_WINDOW);
            self.usual_glue += (f64::from(glue) - self.usual_glue) / self.conflicts.min(USUAL_WINDOW);
        }
        let is_due =
            self.failures >= self.allowance && (!is_glucose || self.recent_glue > GLUCOSE_MARGIN * self.usual_glue);
        if is_due {
            self.begin_run();
        }
        is_due
    }

    fn begin_run(&mut self) {
        (self.runs, self.failures) = (self.runs + 1, 0);
        self.allowance = match self.policy {
            Restart::Never => u64::MAX,
            Restart::Luby { scale } => scale.max(1).saturating_mul(luby(self.runs)),
            Restart::Linear { scale } => scale.max(1).saturating_mul(self.runs),
            Restart::Geometric { first, .. } if self.runs == 1 => first,
            Restart::Geometric { growth, .. } => {
                ((self.allowance as f64 * growth) as u64).max(self.allowance.saturating_add(1))
            }
            Restart::Glucose => MIN_GLUCOSE_RUN,
        };
    }
}

/// The term of the Luby sequence at `place`, from 1.
fn luby(mut place: u64) -> u64 {
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}

#[test]
fn luby_sequence_begins_as_published() {
    assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
