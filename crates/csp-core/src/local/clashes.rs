//! Violations of all-different constraints, kept as a count for each value: constant time for each change.

use rustc_hash::FxHashMap;

use crate::lists::Lists;
use crate::model::{Domain, IntVar};

/// A constraint whose values lie further apart than this is mostly empty counters, and is checked whole instead.
const MAX_SPAN_PER_MEMBER: u64 = 64;

/// Slots are numbered in 31 bits.
const SLOT_MASK: u32 = u32::MAX >> 1;

/// One variable's part in one constraint: the slot of its value 0, modulo 2^31, then a bit for a negated view.
/// It is this small so that a million variables stay in the cache.
#[derive(Clone, Copy)]
struct Seat(u32);

impl Seat {
    #[inline]
    fn slot(self, value: i64) -> usize {
        let step = if self.0 & 1 == 0 { value as u32 } else { (value as u32).wrapping_neg() };
        ((self.0 >> 1).wrapping_add(step) & SLOT_MASK) as usize
    }
}

/// Gives each constraint a slot for each of its values.
#[derive(Default)]
pub(super) struct Layout<'m> {
    /// Each constraint, with the slot of its value 0.
    constraints: Vec<(&'m [IntVar], i64)>,
    slots: u64,
    /// Whether some constraint has no value to spare.
    pub is_tight: bool,
}

impl<'m> Layout<'m> {
    /// Adds an all-different, unless its values are too far apart.
    pub fn add(&mut self, vars: &'m [IntVar], domains: &[Domain]) -> bool {
        let (low, high) = vars.iter().fold((i64::MAX, i64::MIN), |(low, high), x| {
            let (a, b) = (x.from_base(domains[x.index()].min()), x.from_base(domains[x.index()].max()));
            (low.min(a).min(b), high.max(a).max(b))
        });
        let (span, members) = (high.abs_diff(low).saturating_add(1), vars.len() as u64);
        let fits = span <= MAX_SPAN_PER_MEMBER * members && self.slots + span <= SLOT_MASK.into();
        if fits {
            self.constraints.push((vars, self.slots as i64 - low));
            self.slots += span;
            self.is_tight |= span <= members;
        }
        fits
    }
}

/// How many variables have each value of each constraint.
pub(super) struct Clashes {
    seats: Lists<Seat>,
    counts: Vec<u8>,
    /// What does not fit in `counts`.
    overflow: FxHashMap<usize, u32>,
    /// The variables that would have to leave their slots for all to differ.
    pub total: u64,
}

impl Clashes {
    /// No variable is placed yet.
    pub fn new(layout: &Layout, variables: usize) -> Self {
        let seats = layout.constraints.iter().flat_map(|&(vars, origin)| {
            let seat =
                move |x: &IntVar| Seat((origin.wrapping_add(x.offset()) as u32) << 1 | u32::from(x.is_negated()));
            vars.iter().map(move |x| (x.index(), seat(x)))
        });
        let counts = vec![0; layout.slots as usize];
        Self { seats: Lists::new(variables, seats), counts, overflow: FxHashMap::default(), total: 0 }
    }

    /// The sum of all degrees.
    pub fn size(&self) -> u64 {
        self.seats.total() as u64
    }

    /// The number of constraints on `var`.
    #[inline]
    pub fn degree(&self, var: usize) -> u64 {
        self.seats.range(var).len() as u64
    }

    /// Lifts every variable.
    pub fn clear(&mut self) {
        self.counts.fill(0);
        self.overflow.clear();
        self.total = 0;
    }

    /// For a variable that is not placed: in how many constraints each value is taken.
    #[inline]
    pub fn cost_of(&self, var: usize) -> impl Fn(i64) -> u64 {
        let seats = self.seats.of(var);
        move |value| seats.iter().map(|seat| u64::from(self.counts[seat.slot(value)] > 0)).sum()
    }

    /// Whether a variable that is placed at `value` shares a slot.
    #[inline]
    pub fn is_clashing(&self, var: usize, value: i64) -> bool {
        self.seats.of(var).iter().any(|seat| self.counts[seat.slot(value)] > 1)
    }

    #[inline]
    pub fn place(&mut self, var: usize, value: i64) {
        for slot in self.seats.of(var).iter().map(|seat| seat.slot(value)) {
            self.total += u64::from(self.counts[slot] > 0);
            match self.counts[slot].checked_add(1) {
                Some(count) => self.counts[slot] = count,
                None => *self.overflow.entry(slot).or_default() += 1,
            }
        }
    }

    #[inline]
    pub fn lift(&mut self, var: usize, value: i64) {
        for slot in self.seats.of(var).iter().map(|seat| seat.slot(value)) {
            self.total -= u64::from(self.counts[slot] > 1);
            if self.counts[slot] == u8::MAX
                && let Some(extra @ 1..) = self.overflow.get_mut(&slot)
            {
                *extra -= 1;
            } else {
                self.counts[slot] -= 1;
            }
        }
    }
}

#[test]
fn counts_go_past_a_byte_and_back() {
    let mut model = crate::Model::new();
    let vars = model.int_vars(600, 0..=1);
    let mut layout = Layout::default();
    assert!(layout.add(&vars, model.domains()) && layout.is_tight);
    let mut clashes = Clashes::new(&layout, 601);
    (1..=600).for_each(|var| clashes.place(var, 1));
    assert_eq!(clashes.total, 599);
    (2..=600).for_each(|var| clashes.lift(var, 1));
    assert_eq!((clashes.total, clashes.is_clashing(1, 1), clashes.cost_of(2)(1)), (0, false, 1));
}
