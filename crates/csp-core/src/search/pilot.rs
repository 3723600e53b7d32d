//! How the trail engine searches when the strategy is left to it.
//!
//! It backtracks plainly for a moment, which settles easy questions at no cost in set-up. After that, several modes
//! take turns, each with a share of the work that follows how well it is doing. Work is counted in steps and not in
//! seconds, so the search is the same on any machine. The figures were chosen on MiniZinc Challenge models.

use super::brancher::Style;
use super::cores::Cores;
use super::path::Path;
use super::restart::Restarts;
use super::scouting::Scouting;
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

/// A turn is some 7 ms, or this part of the work so far if that is more.
const SHORTEST_TURN: u64 = 200_000;
const TURNS_PER_DOUBLING: u64 = 16;

/// Shares of the work, against 1 for activity. Alone, activity does best, and each other mode wins on a few models.
const HINTS_SHARE: f64 = 0.4;
const TARGET_SHARE: f64 = 0.5;
const FIRST_LANES_SHARE: f64 = 0.5;
const CORES_SHARES: (f64, f64) = (0.1, 4.0);
const PLAIN_SHARES: (f64, f64) = (0.08, 8.0);
/// Cores gain while they would close the gap within this many times the work so far.
const CORES_HORIZON: f64 = 4.0;
/// Plain search has a share of 1 when it would finish within this many times the work so far.
const PLAIN_HORIZON: f64 = 20.0;
/// The same with no objective and no advice on branching. At 20, hard killer Sudokus took three times as long.
const UNGUIDED_HORIZON: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Learning, with the branching that the strategy suggests or names.
    Hints,
    /// Learning, with branching on the most active literal.
    Activity,
    /// The same, with few restarts and towards the longest run without a conflict.
    Target,
    /// Learning, under assumptions that raise the bound of the cost.
    Cores,
    /// Backtracking without learning, on an engine of its own.
    Plain,
    /// A search on the lanes engine, which advises the others.
    Lanes,
}

const MODES: [Mode; 6] = [Mode::Hints, Mode::Activity, Mode::Target, Mode::Cores, Mode::Plain, Mode::Lanes];

/// How one mode has fared.
#[derive(Clone, Copy)]
struct Account {
    share: f64,
    work: u64,
    /// Its work, with each turn's divided by its share at the time. The least in debt goes next.
    debt: f64,
}

pub(super) struct Pilot {
    mode: Mode,
    /// The clock and the bound of the cost when the turn began.
    turn_began: (u64, i64),
    accounts: [Account; MODES.len()],
    /// The engine and path that wait for their turn: the plain ones or the learning ones.
    bench: Option<(Engine, Path)>,
    cores: Option<Cores>,
    scouting: Option<Scouting>,
    /// How much of its tree plain search had covered after its last turn.
    progress: f64,
    easy_solutions: u32,
}

impl Pilot {
    fn work(&self) -> u64 {
        self.accounts.iter().map(|account| account.work).sum()
    }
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
        let share = |mode| match mode {
            _ if left_out.is_some_and(|modes| modes.contains(&mode)) => 0.0,
            Mode::Hints if !is_free => 1.0,
            Mode::Hints if !self.brief.strategy.hints.is_empty() => HINTS_SHARE,
            Mode::Activity if is_free => 1.0,
            Mode::Target if is_free => TARGET_SHARE,
            Mode::Cores if cores.is_some() => 1.0,
            // Once an enumeration has given a solution, only its own path knows what is left.
            Mode::Plain if self.solutions == 0 => 2.0 * PLAIN_SHARES.0,
            Mode::Lanes if seat == 0 && self.solutions <= FEW_SOLUTIONS && self.may_scout() => FIRST_LANES_SHARE,
            _ => 0.0,
        };
        let accounts = MODES.map(|mode| Account { share: share(mode), work: 0, debt: 0.0 });
        let turn_began = (self.clock(), self.bound);
        self.pilot = Some(Box::new(Pilot {
            mode: if is_free { Mode::Activity } else { Mode::Hints },
            progress: 0.0,
            turn_began,
            accounts,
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
        let length = (pilot.work() / TURNS_PER_DOUBLING).max(SHORTEST_TURN);
        let debt_after =
            |mode: Mode| pilot.accounts[mode as usize].debt + length as f64 / pilot.accounts[mode as usize].share;
        let mode = MODES.into_iter().min_by(|&a, &b| debt_after(a).total_cmp(&debt_after(b))).unwrap_or(last);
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
            pilot.scouting = scouting.and_then(|mut scouting| self.scout(&mut scouting).then_some(scouting));
            self.turn_end = self.clock();
        }
        self.pilot = Some(pilot);
    }

    /// Charges the mode for its turn, and gives it a new share.
    fn end_turn(&mut self, pilot: &mut Pilot) {
        let turn = self.clock() - pilot.turn_began.0;
        let (work, account) = ((pilot.work() + turn) as f64, &mut pilot.accounts[pilot.mode as usize]);
        account.work += turn;
        if let (Mode::Cores, Some(cores), Some(cost)) = (pilot.mode, &mut pilot.cores, self.cost) {
            self.return_to_root();
            self.assumptions.clear();
            cores.post(self.engine);
            // A failure at the root is final, and the search meets it next.
            let _ = self.engine.propagate(&self.alarm);
            self.bound = self.bound.max(self.engine.domains().min(cost));
            let gain = self.bound as f64 - pilot.turn_began.1 as f64;
            let gap = self.engine.domains().max(cost) as f64 - self.bound as f64;
            let factor = if gain * CORES_HORIZON * work >= gap * turn as f64 { 2.0 } else { 0.5 };
            account.share = (account.share * factor).clamp(CORES_SHARES.0, CORES_SHARES.1);
        } else if pilot.mode == Mode::Plain {
            // The first branches tend to be the easy ones, so the pace of the last turn counts too.
            let progress = self.path.progress();
            let gain = (progress - std::mem::replace(&mut pilot.progress, progress)).max(0.0);
            let work_left = (1.0 - progress) * f64::max(account.work as f64 / progress, turn as f64 / gain);
            // Progress says nothing of when a first solution will come. On one and the same tree, it is an even bet.
            let is_even_bet = self.cost.is_none() && !self.brief.strategy.leaves_branching_open();
            let least = if is_even_bet { 1.0 } else { PLAIN_SHARES.0 };
            let is_unguided = self.cost.is_none() && !is_even_bet && self.brief.strategy.hints.is_empty();
            let horizon = if is_unguided { UNGUIDED_HORIZON } else { PLAIN_HORIZON };
            account.share = (horizon * work / work_left).max(least).min(PLAIN_SHARES.1);
        } else if pilot.mode == Mode::Lanes {
            account.share = pilot.scouting.as_mut().map_or(0.0, |scouting| scouting.share(work));
        }
        account.debt += turn as f64 / account.share;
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
        (pilot.bench, pilot.accounts[Mode::Plain as usize].share) = (None, 0.0);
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
