//! The modes of the default search, and the share of the work that each gets.
//!
//! Work is counted in steps and not in seconds, so the search is the same on any machine. The figures were chosen on
//! MiniZinc Challenge models.

/// A turn is some 7 ms, or this part of the work so far if that is more.
const SHORTEST_TURN: u64 = 200_000;
const TURNS_PER_DOUBLING: u64 = 16;

/// The least and greatest shares of the modes whose share changes.
const CORES_SHARES: (f64, f64) = (0.1, 4.0);
const PLAIN_SHARES: (f64, f64) = (0.08, 8.0);
const LANES_SHARES: (f64, f64) = (0.02, 8.0);

/// Cores gain while they would close the gap within this many times the work so far.
const CORES_HORIZON: f64 = 4.0;
/// Plain search has a share of 1 when it would finish within this many times the work so far.
const PLAIN_HORIZON: f64 = 20.0;
/// The same with no objective and no advice on branching, where its estimate is far too hopeful.
const UNGUIDED_HORIZON: f64 = 0.3;
/// The same for the lanes. It was chosen on killer Sudokus, which they win, and 25x25 ones, which they lose.
const LANES_HORIZON: f64 = 300.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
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

/// Each mode with its first share. Alone, activity does best, and each other mode wins on a few models.
const MODES: [(Mode, f64); 6] = [
    (Mode::Hints, 0.4),
    (Mode::Activity, 1.0),
    (Mode::Target, 0.5),
    (Mode::Cores, 1.0),
    (Mode::Plain, 0.16),
    (Mode::Lanes, 0.5),
];

/// What plain search has to go by, which decides how far its progress can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guidance {
    /// Neither an objective nor any word on branching.
    None,
    /// An objective, or hints.
    Some,
    /// No objective, and the same tree as learning has. Which of the two finds a solution first is an even bet.
    SameTree,
}

#[derive(Clone, Copy)]
struct Account {
    share: f64,
    work: u64,
    /// Its work, with each turn's divided by its share at the time. The least in debt goes next.
    debt: f64,
}

pub(super) struct Shares {
    /// By mode.
    accounts: [Account; MODES.len()],
    /// How much of its tree plain search had covered after its last turn.
    progress: f64,
}

impl Shares {
    /// Gives a share to each mode that `takes_part`. Hints get a whole one where activity has none.
    pub fn new(takes_part: impl Fn(Mode) -> bool) -> Self {
        let share = |(mode, share)| match mode {
            _ if !takes_part(mode) => 0.0,
            Mode::Hints if !takes_part(Mode::Activity) => 1.0,
            _ => share,
        };
        Self { accounts: MODES.map(|mode| Account { share: share(mode), work: 0, debt: 0.0 }), progress: 0.0 }
    }

    fn work(&self) -> u64 {
        self.accounts.iter().map(|account| account.work).sum()
    }

    /// The mode to go next, and the length of its turn.
    pub fn next_turn(&self) -> (Mode, u64) {
        let length = (self.work() / TURNS_PER_DOUBLING).max(SHORTEST_TURN);
        let debt_after = |mode: Mode| {
            let Account { debt, share, .. } = self.accounts[mode as usize];
            debt + length as f64 / share
        };
        let modes = MODES.into_iter().map(|(mode, _)| mode);
        (modes.min_by(|&a, &b| debt_after(a).total_cmp(&debt_after(b))).expect("there are modes"), length)
    }

    /// Charges a mode for a turn, once that has been rated.
    pub fn charge(&mut self, mode: Mode, turn: u64) {
        let account = &mut self.accounts[mode as usize];
        account.work += turn;
        account.debt += turn as f64 / account.share;
    }

    /// Whether a mode has more than activity's share.
    pub fn favours(&self, mode: Mode) -> bool {
        self.accounts[mode as usize].share > 1.0
    }

    pub fn retire(&mut self, mode: Mode) {
        self.accounts[mode as usize].share = 0.0;
    }

    /// Rates a turn of cores that raised the bound of the cost by `gain`, and left a `gap` to its upper bound.
    pub fn rate_cores(&mut self, turn: u64, gain: f64, gap: f64) {
        let is_paying = gain * CORES_HORIZON * (self.work() + turn) as f64 >= gap * turn as f64;
        let share = &mut self.accounts[Mode::Cores as usize].share;
        *share = (*share * if is_paying { 2.0 } else { 0.5 }).clamp(CORES_SHARES.0, CORES_SHARES.1);
    }

    /// Rates a turn of plain search, after which it has covered this part of its tree.
    pub fn rate_plain(&mut self, turn: u64, progress: f64, guidance: Guidance) {
        let gain = (progress - std::mem::replace(&mut self.progress, progress)).max(0.0);
        let (work, account) = ((self.work() + turn) as f64, &mut self.accounts[Mode::Plain as usize]);
        // The first branches tend to be the easy ones, so the pace of the last turn counts too.
        let work_left = (1.0 - progress) * f64::max((account.work + turn) as f64 / progress, turn as f64 / gain);
        let least = if guidance == Guidance::SameTree { 1.0 } else { PLAIN_SHARES.0 };
        let horizon = if guidance == Guidance::None { UNGUIDED_HORIZON } else { PLAIN_HORIZON };
        account.share = (horizon * work / work_left).max(least).min(PLAIN_SHARES.1);
    }

    /// Rates a turn of the lanes. Their estimate can be far off at first, so the share follows its square root.
    pub fn rate_lanes(&mut self, turn: u64, work_left: f64) {
        let share = (LANES_HORIZON * (self.work() + turn) as f64 / work_left).sqrt();
        self.accounts[Mode::Lanes as usize].share = share.clamp(LANES_SHARES.0, LANES_SHARES.1);
    }
}
