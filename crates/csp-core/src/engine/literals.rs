//! Literals: dense numbers for the atoms that clauses mention, each with its truth in one byte.
//!
//! They are made on demand. An atom that no clause mentions costs nothing when its variable changes.

use std::ops::Not;

use super::domains::{Domains, ones, window};
use crate::model::{Atom, Side, Test};

/// Twice the number of an atom `x ≥ v` or `x = v`, plus one for its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) struct Lit(pub u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that a literal shares with its negation.
    #[inline]
    pub fn pair(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn of_pair(pair: usize) -> Self {
        Self(2 * pair as u32)
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// One variable's literals of one kind, by value.
#[derive(Clone)]
enum Row {
    /// For a narrow domain: `lits[i]` is that of `base + i`, if bit `i` of `present` is set.
    Dense {
        base: i64,
        present: u64,
        lits: Vec<Lit>,
    },
    Sorted(Vec<(i64, Lit)>),
}

impl Row {
    #[inline]
    fn get(&self, value: i64) -> Option<Lit> {
        match self {
            Self::Dense { base, lits, .. } => {
                lits.get(value.wrapping_sub(*base) as usize).copied().filter(|&lit| lit != Lit::TRUE)
            }
            Self::Sorted(lits) => lits.binary_search_by_key(&value, |entry| entry.0).ok().map(|index| lits[index].1),
        }
    }

    fn insert(&mut self, value: i64, lit: Lit) {
        match self {
            Self::Dense { base, present, lits } => {
                let bit = (value - *base) as usize;
                lits.resize(lits.len().max((bit + 1).next_multiple_of(16)), Lit::TRUE);
                (lits[bit], *present) = (lit, *present | 1 << bit);
            }
            Self::Sorted(lits) => lits.insert(lits.partition_point(|entry| entry.0 < value), (value, lit)),
        }
    }

    /// Visits the values in `min..=max`. A dense row skips those not in `among`.
    #[inline(always)]
    fn visit(&self, min: i64, max: i64, among: u64, mut visit: impl FnMut(i64, Lit)) {
        match self {
            Self::Dense { base, present, lits } => {
                for bit in ones(present & among & window(*base, min, max)) {
                    visit(base + i64::from(bit), lits[bit as usize]);
                }
            }
            Self::Sorted(lits) => {
                let from_min = &lits[lits.partition_point(|entry| entry.0 < min)..];
                from_min.iter().take_while(|entry| entry.0 <= max).for_each(|&(value, lit)| visit(value, lit));
            }
        }
    }
}

#[derive(Clone)]
struct Table {
    at_least: Row,
    equal: Row,
}

/// Where a variable's literals are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    None,
    /// Declared with two adjacent values, so one literal says everything: that it has the upper one.
    /// That is `Lit::TRUE` until it is made.
    Boolean(Lit),
    Table(u32),
}

/// The truth of each literal, and the order in which they became true.
#[derive(Clone)]
pub(super) struct Truth {
    /// By literal: 1 for true, -1 for false, 0 for open.
    values: Vec<i8>,
    /// By pair: the event that decided it. It has a meaning only under learning.
    events: Vec<u32>,
    trail: Vec<Lit>,
}

impl Truth {
    #[inline]
    pub fn of(&self, lit: Lit) -> i8 {
        self.values[lit.index()]
    }

    #[inline]
    pub fn event(&self, lit: Lit) -> u32 {
        self.events[lit.pair()]
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, event: u32) {
        self.write(lit, 1);
        self.events[lit.pair()] = event;
        self.trail.push(lit);
    }

    #[inline]
    pub fn assign_if_open(&mut self, lit: Lit, event: u32) {
        if self.of(lit) == 0 {
            self.assign(lit, event);
        }
    }

    #[inline]
    fn write(&mut self, lit: Lit, value: i8) {
        self.values[lit.index()] = value;
        self.values[(!lit).index()] = -value;
    }
}

#[derive(Clone)]
pub(super) struct Literals {
    pub truth: Truth,
    /// By pair.
    atoms: Vec<Atom>,
    encodings: Vec<Encoding>,
    tables: Vec<Table>,
    /// How many literals of the trail have had their clauses visited.
    propagated: usize,
    /// The length of the trail when each decision level began.
    levels: Vec<u32>,
    /// By level: literals that were made after their atom became true there, and so are not on the trail.
    latecomers: Vec<Vec<Lit>>,
}

impl Literals {
    pub fn new(domains: &Domains) -> Self {
        let mut literals = Self {
            truth: Truth { values: vec![1, -1], events: vec![0], trail: Vec::new() },
            atoms: vec![Atom::TRUE],
            encodings: Vec::new(),
            tables: Vec::new(),
            propagated: 0,
            levels: Vec::new(),
            latecomers: Vec::new(),
        };
        literals.cover(domains);
        literals
    }

    /// Takes in the variables that have just been declared.
    pub fn cover(&mut self, domains: &Domains) {
        let encoding = |var| if domains.cell(var).bits == 0b11 { Encoding::Boolean(Lit::TRUE) } else { Encoding::None };
        self.encodings.extend((self.encodings.len()..domains.len()).map(encoding));
    }

    #[inline]
    pub fn pairs(&self) -> usize {
        self.atoms.len()
    }

    #[inline]
    pub fn atom(&self, lit: Lit) -> Atom {
        let atom = self.atoms[lit.pair()];
        if lit.is_negative() { !atom } else { atom }
    }

    #[inline]
    pub fn encoding(&self, var: usize) -> Encoding {
        self.encodings[var]
    }

    /// The literal of an atom that the declared domain leaves open, if it has been made.
    #[inline]
    pub fn find(&self, domains: &Domains, atom: Atom) -> Option<Lit> {
        let (positive, negate) = self.canonical(domains, atom);
        let lit = match self.encodings[atom.side.var()] {
            Encoding::None | Encoding::Boolean(Lit::TRUE) => None,
            Encoding::Boolean(lit) => Some(lit),
            Encoding::Table(table) if positive.test() == Test::Equal => {
                self.tables[table as usize].equal.get(positive.value)
            }
            Encoding::Table(table) => self.tables[table as usize].at_least.get(positive.value),
        };
        lit.map(|lit| lit.negated_if(negate))
    }

    /// The literal of an atom that the declared domain leaves open. A new one starts open.
    pub fn find_or_make(&mut self, domains: &Domains, atom: Atom) -> Lit {
        if let Some(lit) = self.find(domains, atom) {
            return lit;
        }
        let ((positive, negate), var) = (self.canonical(domains, atom), atom.side.var());
        let lit = Lit::of_pair(self.pairs());
        self.atoms.push(positive);
        self.truth.values.extend([0, 0]);
        self.truth.events.push(0);
        if self.encodings[var] == Encoding::None {
            let cell = domains.cell(var);
            let row = if cell.bits == 0 {
                Row::Sorted(vec![])
            } else {
                Row::Dense { base: cell.base, present: 0, lits: vec![] }
            };
            self.encodings[var] = Encoding::Table(self.tables.len() as u32);
            self.tables.push(Table { at_least: row.clone(), equal: row });
        }
        match self.encodings[var] {
            Encoding::Table(table) => {
                let Table { at_least, equal } = &mut self.tables[table as usize];
                if positive.test() == Test::Equal { equal } else { at_least }.insert(positive.value, lit);
            }
            _ => self.encodings[var] = Encoding::Boolean(lit),
        }
        lit.negated_if(negate)
    }

    /// The atom `x ≥ v` or `x = v` that says the same as `atom`, or the opposite if the flag is set.
    #[inline]
    fn canonical(&self, domains: &Domains, atom: Atom) -> (Atom, bool) {
        let var = atom.side.var();
        if let Encoding::Boolean(_) = self.encodings[var] {
            let upper = domains.cell(var).base + 1;
            return (Atom::bound(Side::of(var), upper), !atom.holds_for(upper));
        }
        let negate = atom.test() == Test::NotEqual || atom.side.sign() == 1;
        (if negate { !atom } else { atom }, negate)
    }

    /// Makes a new literal true as of an earlier event.
    pub fn assign_late(&mut self, lit: Lit, event: u32, level: usize) {
        self.truth.write(lit, 1);
        self.truth.events[lit.pair()] = event;
        self.latecomers.resize_with(self.latecomers.len().max(level + 1), Vec::new);
        self.latecomers[level].push(lit);
    }

    /// Makes true the open literals `side ≥ v` for `v` in `old + 1..=new`.
    #[inline(always)]
    pub fn assign_bounds(&mut self, table: u32, side: Side, old: i64, new: i64, event: u32) {
        let (min, max) = if side.sign() == 0 { (old + 1, new) } else { (1 - new, -old) };
        let assign = |_, lit: Lit| self.truth.assign_if_open(lit.negated_if(side.sign() == 1), event);
        self.tables[table as usize].at_least.visit(min, max, !0, assign);
    }

    /// Makes false the open literals `x = v` for `v` in `min..=max`, each with the event that `event_for` gives it.
    /// For a narrow domain, values not in `among` are skipped.
    #[inline(always)]
    pub fn deny_values(&mut self, table: u32, min: i64, max: i64, among: u64, mut event_for: impl FnMut(i64) -> u32) {
        self.tables[table as usize].equal.visit(min, max, among, |value, lit| {
            if self.truth.of(lit) == 0 {
                self.truth.assign(!lit, event_for(value));
            }
        });
    }

    /// Gives the literal `x = value` its truth, if it is there and open.
    #[inline(always)]
    pub fn assign_value(&mut self, table: u32, value: i64, truth: bool, event: u32) {
        if let Some(lit) = self.tables[table as usize].equal.get(value) {
            self.truth.assign_if_open(lit.negated_if(!truth), event);
        }
    }

    /// The literals that became true before `level`.
    #[inline]
    pub fn before(&self, level: usize) -> &[Lit] {
        &self.truth.trail[..self.levels[level - 1] as usize]
    }

    /// The next true literal whose clauses have not been visited.
    #[inline]
    pub fn next_to_propagate(&mut self) -> Option<Lit> {
        let lit = *self.truth.trail.get(self.propagated)?;
        self.propagated += 1;
        Some(lit)
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.levels.push(self.truth.trail.len() as u32);
    }

    /// Undoes every level above `level`, and reports each literal that was true.
    #[inline]
    pub fn backtrack(&mut self, level: usize, mut undone: impl FnMut(Lit)) {
        let kept = self.levels[level] as usize;
        let above = self.latecomers.iter_mut().take(self.levels.len() + 1).skip(level + 1);
        for lit in self.truth.trail.drain(kept..).chain(above.flat_map(|late| late.drain(..))) {
            self.truth.values[lit.index()] = 0;
            self.truth.values[(!lit).index()] = 0;
            undone(lit);
        }
        self.levels.truncate(level);
        self.propagated = kept;
    }
}
