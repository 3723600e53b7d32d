//! Keeps domains, literals and history in step as atoms become true.
//!
//! Without learning, only the domain changes at once, and literals catch up when the change is propagated.
//! With it, each atom that a change makes true gets its event and its literal straight away.

use super::domains::{Change, Domains, Touched};
use super::history::{Cause, History, ROOT};
use super::literals::{Encoding, Lit, Literals};
use crate::model::{Atom, Side, Test};
use crate::propagator::Conflict;

#[derive(Clone)]
pub(super) struct Store {
    pub domains: Domains,
    pub literals: Literals,
    pub history: History,
    /// The atoms of the reasons that were given at once.
    pub reasons: Vec<Atom>,
    /// After a conflict under learning: a false atom, and the cause that would have made it true.
    pub refused: (Atom, Cause),
}

impl Store {
    pub fn new(domains: Domains) -> Self {
        let literals = Literals::new(&domains);
        Self {
            domains,
            literals,
            history: History::default(),
            reasons: Vec::new(),
            refused: (Atom::FALSE, Cause::Decision),
        }
    }

    /// Makes `atom` true.
    #[inline(always)]
    pub fn set<const LEARN: bool>(&mut self, atom: Atom, cause: Cause) -> Result<(), Conflict> {
        if !LEARN {
            self.domains.set(atom)
        } else if self.domains.is_true(atom) {
            Ok(())
        } else {
            self.record(atom, cause)
        }
    }

    /// Makes a literal true that is not true yet.
    #[inline(always)]
    pub fn set_literal<const LEARN: bool>(&mut self, lit: Lit, cause: Cause) -> Result<(), Conflict> {
        let atom = self.literals.atom(lit);
        if LEARN {
            return self.record(atom, cause);
        }
        self.domains.set(atom)?;
        self.literals.truth.assign(lit, ROOT);
        Ok(())
    }

    /// Under learning, makes an atom true that is not true yet.
    #[inline]
    pub fn record(&mut self, atom: Atom, cause: Cause) -> Result<(), Conflict> {
        if self.domains.is_false(atom) {
            self.refused = (atom, cause);
            return Err(Conflict(()));
        }
        let var = atom.side.var();
        match self.literals.encoding(var) {
            Encoding::Boolean(lit) => {
                let base = self.domains.cell(var).base;
                let is_lower = atom.holds_for(base);
                let (side, old) = if is_lower { (Side::of(var).opposite(), -base - 1) } else { (Side::of(var), base) };
                self.domains.narrow(var, if is_lower { 0b01 } else { 0b10 });
                let event = self.history.record_bound(side, old, old + 1, cause);
                self.literals.truth.assign_if_open(lit.negated_if(is_lower), event);
            }
            Encoding::Table(table) => self.record_integer(Some(table), atom, cause),
            Encoding::None => self.record_integer(None, atom, cause),
        }
        Ok(())
    }

    fn record_integer(&mut self, table: Option<u32>, atom: Atom, cause: Cause) {
        let (side, var, value) = (atom.side, atom.side.var(), atom.value);
        let before = *self.domains.cell(var);
        match atom.test() {
            Test::AtLeast => {
                self.domains.raise(side, value);
                let old = before.lower[side.sign()];
                let event = self.record_bound(table, side, old, value, cause);
                self.record_passed(table, side, old, value, before.bits, Cause::Passed(event));
                self.record_skip(table, side, value);
            }
            Test::NotEqual => {
                self.domains.remove(var, value);
                let event = self.history.record_hole(&self.domains, var, value, cause);
                if let Some(table) = table {
                    self.literals.assign_value(table, value, false, event);
                }
                self.record_skip(table, side, before.lower[0]);
                self.record_skip(table, side.opposite(), before.lower[1]);
            }
            Test::Equal => {
                self.domains.fix(var, value);
                let cause = Cause::Event(self.record_fixed(table, var, value, cause));
                for side in [side, side.opposite()] {
                    let (old, new) = (before.lower[side.sign()], side.orient(value));
                    if new > old {
                        self.record_bound(table, side, old, new, cause);
                        self.record_passed(table, side, old, new, before.bits, cause);
                    }
                }
                return;
            }
        }
        let [min, negated_max] = self.domains.cell(var).lower;
        if min == -negated_max {
            self.record_fixed(table, var, min, Cause::BoundsMet);
        }
    }

    #[inline(always)]
    fn record_bound(&mut self, table: Option<u32>, side: Side, old: i64, new: i64, cause: Cause) -> u32 {
        let event = self.history.record_bound(side, old, new, cause);
        if let Some(table) = table {
            self.literals.assign_bounds(table, side, old, new, event);
        }
        event
    }

    /// Records that the bound went on from `recorded`, if it did.
    #[inline(always)]
    fn record_skip(&mut self, table: Option<u32>, side: Side, recorded: i64) {
        if self.domains.lower(side) > recorded {
            self.record_bound(table, side, recorded, self.domains.lower(side), Cause::Skipped);
        }
    }

    /// Gives an event to each value that a bound passed and that has a literal.
    #[inline(always)]
    fn record_passed(&mut self, table: Option<u32>, side: Side, old: i64, new: i64, among: u64, cause: Cause) {
        let Some(table) = table else { return };
        let (min, max) = passed_values(side, old, new);
        let record = |value| self.history.record_hole(&self.domains, side.var(), value, cause);
        self.literals.deny_values(table, min, max, among, record);
    }

    #[inline(always)]
    fn record_fixed(&mut self, table: Option<u32>, var: usize, value: i64, cause: Cause) -> u32 {
        let event = self.history.record_fixed(var, value, cause);
        if let Some(table) = table {
            self.literals.assign_value(table, value, true, event);
        }
        event
    }

    /// Without learning, gives their truth to the literals that a change decided.
    #[inline]
    pub fn catch_up(&mut self, change: Change) {
        let (var, literals) = (change.var as usize, &mut self.literals);
        let (cell, positive) = (self.domains.cell(var), Side::of(var));
        let table = match literals.encoding(var) {
            Encoding::None => return,
            Encoding::Boolean(lit) => return literals.truth.assign_if_open(lit.negated_if(cell.bits == 1), ROOT),
            Encoding::Table(table) => table,
        };
        if cell.bits != 0 {
            let (base, old) = (cell.base, change.old as u64);
            literals.deny_values(table, base, base + 63, old & !cell.bits, |_| ROOT);
            if change.touched.meets(Touched::BOUNDS) {
                literals.assign_bounds(table, positive, base + i64::from(old.trailing_zeros()), cell.lower[0], ROOT);
                literals.assign_bounds(table, positive.opposite(), -base - i64::from(old.ilog2()), cell.lower[1], ROOT);
            }
        } else if change.touched.meets(Touched::BOUNDS) {
            let side = if change.touched.meets(Touched::MIN) { positive } else { positive.opposite() };
            let (min, max) = passed_values(side, change.old, cell.lower[side.sign()]);
            literals.deny_values(table, min, max, !0, |_| ROOT);
            literals.assign_bounds(table, side, change.old, cell.lower[side.sign()], ROOT);
        } else {
            literals.assign_value(table, change.old, false, ROOT);
        }
        if change.touched.meets(Touched::FIXED) {
            literals.assign_value(table, cell.lower[0], true, ROOT);
        }
    }
}

/// The least and greatest value of the variable that go when the bound of `side` rises from `old` to `new`.
#[inline]
fn passed_values(side: Side, old: i64, new: i64) -> (i64, i64) {
    if side.sign() == 0 { (old, new - 1) } else { (1 - new, -old) }
}
