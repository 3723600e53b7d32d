//! The implication graph: what became true, in which order, and why. It is kept only under learning.

use rustc_hash::FxHashMap;

use super::domains::Domains;
use super::literals::Lit;
use crate::model::{Atom, Side, Test};

/// Spans up to this find the event of a removed value in an array, and wider ones in a hash table.
const MAX_DENSE_SPAN: u64 = 1 << 10;

/// Stands for all that is true before any decision.
pub(super) const ROOT: u32 = 0;

/// Why an event happened.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    /// A decision or an assumption.
    Decision,
    /// The clause at this offset, whose first literal it is.
    Clause(u32),
    /// This true literal.
    Literal(Lit),
    /// This earlier event, in full.
    Event(u32),
    /// A range of `Store::reasons`.
    Atoms { start: u32, end: u32 },
    /// The precedence with this index.
    Precedence(u32),
    /// A propagator that will explain `payload` when asked, or else gave no reason. In a refutation, it failed and so
    /// made its own condition false.
    Propagator { slot: u32, payload: u32, is_explained: bool, is_refutation: bool },
    /// A bound moved on past values that were gone.
    Skipped,
    /// A value went because the bound of this earlier event passed it.
    Passed(u32),
    /// A variable is fixed because its bounds met.
    BoundsMet,
}

impl Cause {
    /// Whether it is one other atom, or what the domain of the same variable had lost.
    #[inline]
    pub fn is_direct(self) -> bool {
        matches!(self, Self::Literal(_) | Self::Event(_) | Self::Skipped | Self::Passed(_) | Self::BoundsMet)
    }
}

/// An atom becoming true.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub atom: Atom,
    /// For a bound, the one before it.
    pub old: i64,
    /// The last earlier event for the same bound, or the last hole in the same variable.
    pub previous: u32,
    pub level: u32,
    pub cause: Cause,
}

/// A true atom, as the event that made it so. For a bound, `value` may be weaker than the event's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Premise {
    pub event: u32,
    pub value: i64,
}

/// The latest events of one variable.
#[derive(Clone, Copy, Default)]
struct Latest {
    bounds: [u32; 2],
    fixed: u32,
    hole: u32,
}

/// A variable's part of `History::hole_events`.
#[derive(Clone, Copy, Default)]
struct HoleIndex {
    first_value: i64,
    start: u32,
    len: u32,
}

#[derive(Clone, Default)]
pub(crate) struct History {
    pub(super) events: Vec<Event>,
    latest: Vec<Latest>,
    hole_indexes: Vec<HoleIndex>,
    /// Never cleared: an entry counts only if its event is still that hole.
    hole_events: Vec<u32>,
    far_hole_events: FxHashMap<(u32, i64), u32>,
    /// The lengths of `events` and of the store's reasons when each decision level began.
    levels: Vec<(u32, u32)>,
}

impl History {
    /// Makes room for this many variables. Until the first call, a history takes no memory and is of no use.
    pub(super) fn cover(&mut self, variables: usize) {
        self.events
            .resize(1, Event { atom: Atom::TRUE, old: i64::MIN, previous: ROOT, level: 0, cause: Cause::Decision });
        self.latest.resize(variables, Latest::default());
        self.hole_indexes.resize(variables, HoleIndex::default());
    }

    /// The number that the next event will have.
    #[inline]
    pub(super) fn now(&self) -> u32 {
        self.events.len() as u32
    }

    #[inline]
    pub(super) fn event(&self, event: u32) -> &Event {
        &self.events[event as usize]
    }

    #[inline]
    fn push(&mut self, atom: Atom, old: i64, previous: u32, cause: Cause) -> u32 {
        self.events.push(Event { atom, old, previous, level: self.levels.len() as u32, cause });
        self.now() - 1
    }

    #[inline]
    pub(super) fn record_bound(&mut self, side: Side, old: i64, new: i64, cause: Cause) -> u32 {
        let now = self.now();
        let previous = std::mem::replace(&mut self.latest[side.var()].bounds[side.sign()], now);
        self.push(Atom::bound(side, new), old, previous, cause)
    }

    #[inline]
    pub(super) fn record_fixed(&mut self, var: usize, value: i64, cause: Cause) -> u32 {
        self.latest[var].fixed = self.now();
        self.push(Atom::equal(var, value), 0, ROOT, cause)
    }

    #[inline]
    pub(super) fn record_hole(&mut self, domains: &Domains, var: usize, value: i64, cause: Cause) -> u32 {
        let now = self.now();
        if self.hole_indexes[var].len == 0 {
            self.index_holes(domains, var);
        }
        match self.hole_slot(var, value) {
            Some(slot) => self.hole_events[slot] = now,
            None => drop(self.far_hole_events.insert((var as u32, value), now)),
        }
        let previous = std::mem::replace(&mut self.latest[var].hole, now);
        self.push(!Atom::equal(var, value), 0, previous, cause)
    }

    #[cold]
    fn index_holes(&mut self, domains: &Domains, var: usize) {
        let (min, max) = (domains.root_lower(Side::of(var)), -domains.root_lower(Side::of(var).opposite()));
        let len = if max.abs_diff(min) < MAX_DENSE_SPAN { (max - min) as u32 + 1 } else { 1 };
        self.hole_indexes[var] = HoleIndex { first_value: min, start: self.hole_events.len() as u32, len };
        self.hole_events.resize(self.hole_events.len() + len as usize, ROOT);
    }

    #[inline]
    fn hole_slot(&self, var: usize, value: i64) -> Option<usize> {
        let index = &self.hole_indexes[var];
        let offset = value.wrapping_sub(index.first_value) as u64;
        (offset < index.len.into()).then(|| index.start as usize + offset as usize)
    }

    /// The event `x ≠ value`, if there is one.
    #[inline]
    pub(super) fn hole_event(&self, var: usize, value: i64) -> Option<u32> {
        if self.latest[var].hole == ROOT {
            return None;
        }
        let event = match self.hole_slot(var, value) {
            Some(slot) => self.hole_events[slot],
            None => *self.far_hole_events.get(&(var as u32, value))?,
        };
        self.events.get(event as usize).is_some_and(|found| found.atom == !Atom::equal(var, value)).then_some(event)
    }

    /// The events `x ≠ v` of a variable, latest first.
    pub(super) fn hole_chain(&self, var: usize) -> impl Iterator<Item = u32> {
        let chain = std::iter::successors(Some(self.latest[var].hole), |&event| Some(self.event(event).previous));
        chain.take_while(|&event| event != ROOT)
    }

    /// The values with an event `x ≠ v` before `moment`.
    pub(crate) fn holes_before(&self, var: usize, moment: u32) -> impl Iterator<Item = i64> {
        self.hole_chain(var).filter(move |&event| event < moment).map(|event| self.event(event).atom.value)
    }

    /// The lower bound of `side` before `moment`, given what it is now.
    #[inline]
    pub(crate) fn lower_before(&self, side: Side, moment: u32, current: i64) -> i64 {
        let (mut event, mut lower) = (self.latest[side.var()].bounds[side.sign()], current);
        while event >= moment {
            (event, lower) = (self.event(event).previous, self.event(event).old);
        }
        lower
    }

    /// The first event after which the true atom `side ≥ value` held.
    #[inline]
    pub(super) fn locate_bound(&self, side: Side, value: i64) -> Premise {
        let mut event = self.latest[side.var()].bounds[side.sign()];
        while self.event(event).old >= value {
            event = self.event(event).previous;
        }
        Premise { event, value }
    }

    /// The first event after which a true atom held.
    #[inline]
    pub(crate) fn locate(&self, domains: &Domains, atom: Atom) -> Premise {
        let (side, var, value) = (atom.side, atom.side.var(), atom.value);
        match atom.test() {
            Test::AtLeast => self.locate_bound(side, value),
            Test::Equal => match self.latest[var] {
                // A Boolean has a bound event alone, and a variable fixed at the root has none.
                Latest { fixed: ROOT, bounds: [ROOT, upper], .. } => Premise { event: upper, value: -value },
                Latest { fixed: ROOT, bounds: [lower, _], .. } => Premise { event: lower, value },
                Latest { fixed, .. } => Premise { event: fixed, value },
            },
            Test::NotEqual => match self.hole_event(var, value) {
                Some(event) => Premise { event, value },
                None if domains.lacked_at_root(var, value) => Premise { event: ROOT, value },
                None if value < domains.lower(side) => self.locate_bound(side, value + 1),
                None => self.locate_bound(side.opposite(), 1 - value),
            },
        }
    }

    /// The atom that a premise stands for.
    #[inline]
    pub(super) fn atom_of(&self, premise: Premise) -> Atom {
        let mut atom = self.event(premise.event).atom;
        atom.value = premise.value;
        atom
    }

    #[inline]
    pub(super) fn push_level(&mut self, reasons: &[Atom]) {
        self.levels.push((self.now(), reasons.len() as u32));
    }

    pub(super) fn backtrack(&mut self, level: usize, reasons: &mut Vec<Atom>) {
        let (events, reasons_kept) = self.levels[level];
        for event in self.events[events as usize..].iter().rev() {
            let (side, latest) = (event.atom.side, &mut self.latest[event.atom.side.var()]);
            match event.atom.test() {
                Test::AtLeast => latest.bounds[side.sign()] = event.previous,
                Test::Equal => latest.fixed = ROOT,
                Test::NotEqual => {
                    latest.hole = event.previous;
                    if !self.far_hole_events.is_empty() {
                        self.far_hole_events.remove(&(side.var() as u32, event.atom.value));
                    }
                }
            }
        }
        self.events.truncate(events as usize);
        reasons.truncate(reasons_kept as usize);
        self.levels.truncate(level);
    }
}
