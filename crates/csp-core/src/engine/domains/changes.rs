//! Narrowing domains, and the trail that undoes it.

use std::ops::BitOr;

use super::{Cell, Domains, Holes, Root, ones, shifted};
use crate::model::{Atom, IntVar, Side, Test};
use crate::propagator::{Conflict, Trailed};

/// The kinds of a change to a variable, as a set.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Touched(u8);

impl Touched {
    pub const MIN: Self = Self(1);
    pub const MAX: Self = Self(2);
    pub const BOUNDS: Self = Self(3);
    pub const FIXED: Self = Self(4);
    /// In every change.
    pub const ANY: Self = Self(8);

    #[inline]
    pub fn bound(side: Side) -> Self {
        Self(1 << side.sign())
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    fn when(self, condition: bool) -> Self {
        Self(self.0 * u8::from(condition))
    }
}

impl BitOr for Touched {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// An entry of the trail, which is also the queue of changes to propagate.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub var: u32,
    pub touched: Touched,
    /// Narrow: the old bits. Wide: the old value of the one lower bound that moved, or else the new hole.
    pub old: i64,
}

impl Cell {
    /// Sets the bits of a narrow domain, and the bounds to match. With no bits, the bounds are of no use.
    #[inline(always)]
    pub(super) fn set_bits(&mut self, bits: u64) {
        self.bits = bits;
        let (lowest, highest) = ((bits | 1 << 63).trailing_zeros(), (bits | 1).ilog2());
        self.lower = [self.base + i64::from(lowest), -self.base - i64::from(highest)];
    }
}

impl Change {
    /// A narrow domain going from `old` to a non-empty subset.
    #[inline(always)]
    pub(super) fn of_bits(var: u32, old: u64, new: u64) -> Self {
        let gone = old ^ new;
        let touched = Touched::ANY
            | Touched::MIN.when(gone & old.wrapping_neg() & old != 0)
            | Touched::MAX.when(gone > new)
            | Touched::FIXED.when(new & new.wrapping_sub(1) == 0);
        Self { var, touched, old: old as i64 }
    }
}

impl Domains {
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub(crate) fn trail(&self) -> &[Change] {
        &self.trail
    }

    /// The lower bound that `side` had just before a change to its variable, if the change moved it.
    #[inline]
    pub(crate) fn lower_before(&self, change: Change, side: Side) -> Option<i64> {
        let mut cell = self.cells[side.var()];
        if cell.bits == 0 {
            cell.lower[side.sign()] = change.old;
        } else {
            cell.set_bits(change.old as u64);
        }
        change.touched.meets(Touched::bound(side)).then_some(cell.lower[side.sign()])
    }

    /// The changes made at the current decision level.
    pub(crate) fn latest_changes(&self) -> &[Change] {
        &self.trail[self.levels.last().map_or(0, |level| level.0 as usize)..]
    }

    #[inline]
    pub(crate) fn push_level(&mut self) {
        self.levels.push((self.trail.len() as u32, self.word_trail.len() as u32));
    }

    /// Undoes every level above `level`, of which there must be one.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: usize) {
        let (changes, words) = self.levels[level];
        self.levels.truncate(level);
        for change in self.trail[changes as usize..].iter().rev() {
            let cell = &mut self.cells[change.var as usize];
            if cell.bits != 0 {
                cell.set_bits(change.old as u64);
            } else if change.touched.meets(Touched::BOUNDS) {
                cell.lower[usize::from(change.touched.meets(Touched::MAX))] = change.old;
            } else {
                self.holes[cell.base as usize].toggle(change.old);
            }
        }
        self.trail.truncate(changes as usize);
        for &(cell, old) in self.word_trail[words as usize..].iter().rev() {
            self.words[cell.0 as usize] = old;
        }
        self.word_trail.truncate(words as usize);
    }

    /// Makes the first `count` changes permanent and drops them from the trail. There must be no decision level.
    pub(crate) fn commit(&mut self, count: usize) {
        for change in self.trail.drain(..count) {
            let cell = &self.cells[change.var as usize];
            self.roots[change.var as usize] = Root { lower: cell.lower, bits: cell.bits };
        }
        self.word_trail.clear();
    }

    pub(crate) fn allocate(&mut self, initial: impl IntoIterator<Item = u64>) -> Trailed {
        let first = Trailed(self.words.len() as u32);
        self.words.extend(initial);
        first
    }

    #[inline]
    pub(crate) fn store(&mut self, cell: Trailed, value: u64) {
        let old = std::mem::replace(&mut self.words[cell.0 as usize], value);
        if old != value {
            self.word_trail.push((cell, old));
        }
    }

    /// Makes `atom` true, unless it is false.
    #[inline(always)]
    pub(crate) fn set(&mut self, atom: Atom) -> Result<(), Conflict> {
        if self.is_true(atom) {
            return Ok(());
        }
        if self.is_false(atom) {
            return Err(Conflict(()));
        }
        match atom.test() {
            Test::AtLeast => self.raise(atom.side, atom.value),
            Test::Equal => self.fix(atom.side.var(), atom.value),
            Test::NotEqual => self.remove(atom.side.var(), atom.value),
        }
        Ok(())
    }

    /// `value` must be above the lower bound and not above the upper.
    #[inline]
    pub(crate) fn raise(&mut self, side: Side, value: i64) {
        let (var, cell) = (side.var(), self.cells[side.var()]);
        if cell.bits != 0 {
            let kept = if side.sign() == 0 { !0 << (value - cell.base) } else { !0 >> (63 + value + cell.base) };
            return self.narrow(var, cell.bits & kept);
        }
        let bound = self.first_from(side, value);
        self.cells[var].lower[side.sign()] = bound;
        let touched = Touched::ANY | Touched::bound(side) | Touched::FIXED.when(bound == -cell.lower[1 - side.sign()]);
        self.trail.push(Change { var: var as u32, touched, old: cell.lower[side.sign()] });
    }

    /// `value` must be in the domain, and not alone.
    #[inline]
    pub(crate) fn fix(&mut self, var: usize, value: i64) {
        let cell = self.cells[var];
        if cell.bits != 0 {
            return self.narrow(var, 1 << (value - cell.base));
        }
        for side in [Side::of(var), Side::of(var).opposite()] {
            if side.orient(value) > self.lower(side) {
                self.raise(side, side.orient(value));
            }
        }
    }

    /// `value` must be in the domain, and not alone.
    #[inline]
    pub(crate) fn remove(&mut self, var: usize, value: i64) {
        let cell = self.cells[var];
        if cell.bits != 0 {
            self.narrow(var, cell.bits ^ 1 << (value - cell.base));
        } else if value == cell.lower[0] {
            self.raise(Side::of(var), value + 1);
        } else if -value == cell.lower[1] {
            self.raise(Side::of(var).opposite(), 1 - value);
        } else {
            self.punch(var, value);
        }
    }

    /// Removes from `x` the values `first + i` for the bits `i` of `mask`.
    #[inline]
    pub(crate) fn remove_word(&mut self, x: IntVar, first: i64, mask: u64) -> Result<(), Conflict> {
        let (cell, doomed) = (self.cells[x.index()], mask & self.word(x, first));
        if cell.bits == 0 || x.is_negated() || doomed == 0 {
            return ones(doomed).try_for_each(|bit| self.set(x.ne(first + i64::from(bit))));
        }
        match cell.bits & !shifted(doomed, first - (x.offset + cell.base)) {
            0 => return Err(Conflict(())),
            bits => self.narrow(x.index(), bits),
        }
        Ok(())
    }

    fn punch(&mut self, var: usize, value: i64) {
        if self.cells[var].base < 0 {
            let [min, negated_max] = self.roots[var].lower;
            self.cells[var].base = self.holes.len() as i64;
            self.holes.push(Holes::new(min, -negated_max, &[]));
        }
        self.holes[self.cells[var].base as usize].toggle(value);
        self.trail.push(Change { var: var as u32, touched: Touched::ANY, old: value });
    }

    /// `bits` must be a proper, non-empty subset of the narrow domain.
    #[inline]
    pub(crate) fn narrow(&mut self, var: usize, bits: u64) {
        let cell = &mut self.cells[var];
        self.trail.push(Change::of_bits(var as u32, cell.bits, bits));
        cell.set_bits(bits);
    }
}
