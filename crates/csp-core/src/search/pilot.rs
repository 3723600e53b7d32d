//! How the trail engine searches when the strategy is left to it.
//!
//! It backtracks plainly for a moment, which settles easy questions at no cost in set-up. After that, several modes
//! take turns, each with a [share](super::shares) of the work that follows how well it is doing.

use super::brancher::Style;
use super::cores::Cores;
use super::path::Path;
use super::restart::Restarts;
use super::scouting::Scouting;
use super::shares::{Guidance, Mode, Shares};
use super::{Restart, Search};
use crate::compile::{rebuilt, specialise};
use crate::engine::Engine;
use crate::model::Atom;
use crate::statistics::Method;

/// Learning starts after this many failures without a solution. Plain backtracking is several times faster a node, so
/// it gets longer once more than a few solutions have come.
const FAILURES_BEFORE_LEARNING: u64 = 100;
const FAILURES_BETWEEN_SOLUTIONS: u64 = 5000;
pub(super) const FEW_SOLUTIONS: u64 = 3;
/// Learning stops again after this many solutions in a row that each took fewer failures than the first figure.
const EASY_SOLUTIONS_BEFORE_PLAIN: u32 = 16;

pub(super) struct Pilot {
    mode: Mode,
    /// The clock and the bound of the cost when the turn began.
    turn_began: (u64, i64),
    shares: Shares,
    /// The engine and path that wait for their turn: the plain ones or the learning ones.
    bench: Option<(Engine, Path)>,
    cores: Option<Cores>,
    scouting: Option<Scouting>,
    easy_solutions: u32,
}

impl Search<'_> {
    /// Called after each failure of a search that is left to choose.
    #[inline]
    pub(super) fn consider_learning(&mut self) {
        let patience =
            if self.solutions <= FEW_SOLUTIONS { FAILURES_BEFORE_LEARNING } else { FAILURES_BETWEEN_SOLUTIONS };
        if self.failures_since_solution > patience && self.pilot.is_none() {
            self.statistics.note(Method::Backtracking);
            self.begin_turns();
        }
    }

    pub(super) fn begin_turns(&mut self) {
        if !self.engine.is_spent() {
            specialise(self.engine, self.brief.model, &std::mem::take(&mut self.assumptions), &self.alarm);
        }
        self.set_learning(true);
        self.lift_floor();
        let is_free = self.brief.strategy.leaves_branching_open();
        let mut cores = self.cost.filter(|_| is_free).and_then(|cost| Cores::new(self.brief.model, cost, self.engine));
        cores.iter_mut().for_each(|cores| cores.find_cliques(self.engine, &self.alarm));
        // Helper threads leave plain search to the first, and take turns at leaving out one more mode.
        let seat = self.seat_number();
        let left_out = (seat > 0).then(|| [Mode::Plain, [Mode::Hints, Mode::Target, Mode::Cores][seat % 3]]);
        let shares = Shares::new(|mode| match mode {
            _ if left_out.is_some_and(|modes| modes.contains(&mode)) => false,
            Mode::Hints => !is_free || !self.brief.strategy.hints.is_empty(),
            Mode::Activity | Mode::Target => is_free,
            Mode::Cores => cores.is_some(),
            // Once an enumeration has given a solution, only its own path knows what is left.
            Mode::Plain => self.solutions == 0,
            Mode::Lanes => seat == 0 && self.solutions <= FEW_SOLUTIONS && self.may_scout(),
        });
        let turn_began = (self.clock(), self.bound);
        self.pilot = Some(Box::new(Pilot {
            mode: if is_free { Mode::Activity } else { Mode::Hints },
            turn_began,
            shares,
            bench: None,
            cores,
            scouting: None,
            easy_solutions: 0,
        }));
        self.next_turn();
    }

    #[cold]
    pub(super) fn next_turn(&mut self) {
        let Some(mut pilot) = self.pilot.take() else { return };
        let last = pilot.mode;
        self.end_turn(&mut pilot);
        let (mode, length) = pilot.shares.next_turn();
        (pilot.mode, pilot.turn_began, self.turn_end) = (mode, (self.clock(), self.bound), self.clock() + length);
        if (mode == Mode::Plain) != (last == Mode::Plain) {
            self.statistics.note(if last == Mode::Plain { Method::Backtracking } else { Method::Learning });
            self.swap_engines(&mut pilot);
        }
        let usual_restarts = match self.seat_number() {
            0 => self.brief.strategy.restart_policy(true),
            1 => Restart::Glucose,
            seat => Restart::Luby { scale: 15 * seat as u64 },
        };
        let (style, restarts) = match mode {
            Mode::Hints => (Style::Phases, usual_restarts),
            Mode::Activity | Mode::Cores | Mode::Lanes => (Style::GuidedActivity, usual_restarts),
            Mode::Target => (Style::Activity, Restart::Luby { scale: 500 }),
            Mode::Plain => (Style::Phases, Restart::Never),
        };
        self.brancher.set_style(style);
        self.engine.follow_target(mode == Mode::Target);
        if mode != last {
            self.restarts = Restarts::new(restarts);
            if restarts != Restart::Never {
                self.return_to_root();
            }
        }
        if self.listen_to_crew() && mode != Mode::Plain {
            self.return_to_root();
        }
        if mode == Mode::Lanes {
            self.return_to_root();
            let scouting = pilot.scouting.take().or_else(|| self.begin_scouting());
            // The trail engine has no part in this turn, unless the scout gives it something to try.
            let turn_end = std::mem::take(&mut self.turn_end);
            pilot.scouting = scouting.and_then(|mut scouting| self.scout(&mut scouting, turn_end).then_some(scouting));
        }
        self.pilot = Some(pilot);
    }

    /// Charges the mode for its turn, and gives it a new share.
    fn end_turn(&mut self, pilot: &mut Pilot) {
        let turn = self.clock() - pilot.turn_began.0;
        match (pilot.mode, &mut pilot.cores, self.cost) {
            (Mode::Cores, Some(cores), Some(cost)) => {
                self.return_to_root();
                self.assumptions.clear();
                cores.post(self.engine);
                // A failure at the root is final, and the search meets it next.
                let _ = self.engine.propagate(&self.alarm);
                self.bound = self.bound.max(self.engine.domains().min(cost));
                let gain = self.bound as f64 - pilot.turn_began.1 as f64;
                pilot.shares.rate_cores(turn, gain, self.engine.domains().max(cost) as f64 - self.bound as f64);
            }
            (Mode::Plain, ..) => pilot.shares.rate_plain(turn, self.path.progress(), self.guidance()),
            (Mode::Lanes, ..) => match &mut pilot.scouting {
                Some(scouting) => pilot.shares.rate_lanes(turn, scouting.estimate_steps_left()),
                None => pilot.shares.retire(Mode::Lanes),
            },
            _ => {}
        }
        pilot.shares.charge(pilot.mode, turn);
    }

    /// Whether the search rests on a scout's work, which another thread would have to do again.
    pub(super) fn relies_on_scout(&self) -> bool {
        self.is_confined || self.pilot.as_ref().is_some_and(|pilot| pilot.shares.favours(Mode::Lanes))
    }

    fn guidance(&self) -> Guidance {
        let strategy = &self.brief.strategy;
        match self.cost {
            None if !strategy.leaves_branching_open() => Guidance::SameTree,
            None if strategy.hints.is_empty() => Guidance::None,
            _ => Guidance::Some,
        }
    }

    fn swap_engines(&mut self, pilot: &mut Pilot) {
        let (engine, path) = pilot.bench.get_or_insert_with(|| {
            self.engine.backtrack(0);
            (rebuilt(self.engine, self.brief.model), Path::measured())
        });
        engine.resume_steps_from(self.engine.steps());
        std::mem::swap(self.engine, engine);
        std::mem::swap(&mut self.path, path);
    }

    /// While few solutions have come, rules them out with clauses in place of the path's floor. That leaves learning
    /// free to branch anywhere, which makes a proof of uniqueness two or three times shorter.
    fn lift_floor(&mut self) {
        if (1..=FEW_SOLUTIONS).contains(&self.solutions) {
            self.engine.backtrack(0);
            self.path.lift_floor(|nogood| self.engine.forbid(nogood));
        }
    }

    fn cores(&mut self) -> Option<(&mut Cores, &mut Engine)> {
        let pilot = self.pilot.as_mut().filter(|pilot| pilot.mode == Mode::Cores)?;
        Some((pilot.cores.as_mut()?, self.engine))
    }

    /// At the root: renews the assumptions if they are the pilot's.
    pub(super) fn renew_assumptions(&mut self) {
        if let Some((cores, engine)) = self.cores() {
            self.assumptions = cores.assumptions(engine);
        }
    }

    /// Takes in a core of the pilot's own assumptions. Gives any other back.
    pub(super) fn absorb_core(&mut self, core: Vec<Atom>) -> Result<(), Vec<Atom>> {
        let alarm = self.alarm.clone();
        let Some((cores, engine)) = self.cores().filter(|_| !core.is_empty()) else { return Err(core) };
        cores.relax(engine, core, &alarm);
        self.path.restart();
        Ok(())
    }

    /// Called at the root after an improvement under learning.
    pub(super) fn after_improvement(&mut self) {
        if let Some((cores, engine)) = self.cores() {
            cores.widen(engine);
        }
    }

    /// Called after each solution of an enumeration, with the failures that it took.
    pub(super) fn after_solution(&mut self, failures: u64) {
        let Some(pilot) = &mut self.pilot else { return };
        pilot.bench = None;
        pilot.shares.retire(Mode::Plain);
        pilot.easy_solutions = if failures < FAILURES_BEFORE_LEARNING { pilot.easy_solutions + 1 } else { 0 };
        if pilot.easy_solutions >= EASY_SOLUTIONS_BEFORE_PLAIN || pilot.mode == Mode::Plain {
            (self.pilot, self.turn_end) = (None, u64::MAX);
            self.brancher.set_style(Style::Phases);
            self.set_learning(false);
        } else {
            self.lift_floor();
        }
    }
}
