//! The current domains, and how to read them. `changes` narrows and restores them.

mod cascade;
mod changes;
mod holes;

pub(crate) use self::cascade::Cascade;
pub(crate) use self::changes::{Change, Touched};
use self::holes::Holes;
use crate::model::{Atom, Domain, IntVar, Side, Test};
use crate::propagator::Trailed;

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// Moves bit `i` to `i + places`, for any `places`.
#[inline]
fn shifted(word: u64, places: i64) -> u64 {
    match places {
        0..64 => word << places,
        -63..0 => word >> -places,
        _ => 0,
    }
}

/// The values `first + i` of the view `x` of a narrow domain, in which bit `i` of `bits` stands for `base + i`.
#[inline]
fn narrow_word(bits: u64, base: i64, x: IntVar, first: i64) -> u64 {
    if x.is_negated() {
        shifted(bits.reverse_bits(), (x.offset - base - 63).saturating_sub(first))
    } else {
        shifted(bits, (x.offset + base).saturating_sub(first))
    }
}

/// The bits `i` of a word for which `first + i` lies in `min..=max`.
#[inline]
pub(crate) fn window(first: i64, min: i64, max: i64) -> u64 {
    shifted(!0, min.saturating_sub(first).max(0)) & shifted(!0, max.saturating_sub(first).min(63).saturating_sub(63))
}

/// One variable's domain. It is *narrow* if it was declared with a span of at most 64, and *wide* otherwise.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Cell {
    /// The minimum, and the negated maximum.
    pub lower: [i64; 2],
    /// Narrow: bit `i` is set if `base + i` is in the domain. Wide: 0.
    pub bits: u64,
    /// Narrow: the declared minimum. Wide: the index of its holes, or -1 until it has one.
    pub base: i64,
}

/// A domain before any decision.
#[derive(Clone, Copy)]
struct Root {
    lower: [i64; 2],
    bits: u64,
}

/// The values that each variable can still take.
#[derive(Clone)]
pub struct Domains {
    cells: Vec<Cell>,
    roots: Vec<Root>,
    holes: Vec<Holes>,
    trail: Vec<Change>,
    words: Vec<u64>,
    word_trail: Vec<(Trailed, u64)>,
    /// The lengths of the two trails when each decision level began.
    levels: Vec<(u32, u32)>,
}

impl Domains {
    pub(crate) fn new(declared: &[Domain]) -> Self {
        let (cells, roots) = (Vec::with_capacity(declared.len()), Vec::with_capacity(declared.len()));
        let mut domains =
            Self { cells, roots, holes: vec![], trail: vec![], words: vec![], word_trail: vec![], levels: vec![] };
        declared.iter().for_each(|domain| domains.push(domain));
        domains
    }

    /// Adds a variable.
    pub(crate) fn push(&mut self, domain: &Domain) {
        let (min, max) = (domain.min(), domain.max());
        let (bits, base) = if max.abs_diff(min) < 64 {
            (domain.ranges().fold(0, |bits, range| bits | window(min, *range.start(), *range.end())), min)
        } else if domain.gaps().is_empty() {
            (0, -1)
        } else {
            self.holes.push(Holes::new(min, max, domain.gaps()));
            (0, self.holes.len() as i64 - 1)
        };
        self.cells.push(Cell { lower: [min, -max], bits, base });
        self.roots.push(Root { lower: [min, -max], bits });
    }

    /// The smallest value of `x`.
    #[inline]
    pub fn min(&self, x: IntVar) -> i64 {
        self.lower(x.side) + x.offset
    }

    /// The largest value of `x`.
    #[inline]
    pub fn max(&self, x: IntVar) -> i64 {
        x.offset - self.lower(x.side.opposite())
    }

    /// Whether `x` has one value left.
    #[inline]
    pub fn is_fixed(&self, x: IntVar) -> bool {
        let [min, negated_max] = self.cells[x.index()].lower;
        min == -negated_max
    }

    /// The value of `x`, if it has only one left.
    #[inline]
    pub fn value(&self, x: IntVar) -> Option<i64> {
        self.is_fixed(x).then(|| self.min(x))
    }

    /// Whether `x` can still be `value`.
    #[inline]
    pub fn contains(&self, x: IntVar, value: i64) -> bool {
        self.has(x.index(), x.to_base(value))
    }

    /// How many values `x` has left.
    #[inline]
    pub fn size(&self, x: IntVar) -> u64 {
        let cell = &self.cells[x.index()];
        if cell.bits != 0 {
            return cell.bits.count_ones().into();
        }
        let (min, max) = (cell.lower[0], -cell.lower[1]);
        max.abs_diff(min) + 1 - self.holes_of(cell).map_or(0, |holes| holes.count_between(min, max))
    }

    /// The smallest value of `x` that is at least `value`.
    #[inline]
    pub fn next_from(&self, x: IntVar, value: i64) -> Option<i64> {
        let from = x.to_side(value).max(self.lower(x.side));
        (value <= self.max(x)).then(|| self.first_from(x.side, from) + x.offset)
    }

    /// The values of `x` in ascending order.
    #[inline]
    pub fn values(&self, x: IntVar) -> impl Iterator<Item = i64> + '_ {
        std::iter::successors(Some(self.min(x)), move |&value| self.next_from(x, value + 1))
    }

    /// The value of `x` that has `rank` smaller ones, or its largest if there is none such.
    pub fn nth(&self, x: IntVar, rank: u64) -> i64 {
        let (cell, min) = (&self.cells[x.index()], self.min(x));
        if cell.bits != 0 {
            return ones(self.word(x, min)).nth(rank as usize).map_or(self.max(x), |bit| min + i64::from(bit));
        }
        let (mut low, mut high) = (min, self.max(x));
        while low < high {
            let middle = low + (high - low) / 2;
            // Holes can be counted only between values, and no value lies between `middle` and this one.
            let last = self.next_from(-x, -middle).map_or(min, |negated| -negated);
            let (a, b) = (x.to_base(min), x.to_base(last));
            let holes = self.holes_of(cell).map_or(0, |holes| holes.count_between(a.min(b), a.max(b)));
            if last.abs_diff(min) + 1 - holes > rank { high = middle } else { low = middle + 1 }
        }
        low
    }

    /// 64 values at once: bit `i` is set if `x` can still be `first + i`.
    #[inline]
    pub fn word(&self, x: IntVar, first: i64) -> u64 {
        let cell = &self.cells[x.index()];
        if cell.bits == 0 { self.wide_word(x, first) } else { narrow_word(cell.bits, cell.base, x, first) }
    }

    /// Like [`word`](Self::word) before any decision, if the domain is narrow.
    #[inline]
    pub(crate) fn root_word(&self, x: IntVar, first: i64) -> Option<u64> {
        let bits = self.roots[x.index()].bits;
        (bits != 0).then(|| narrow_word(bits, self.cells[x.index()].base, x, first))
    }

    fn wide_word(&self, x: IntVar, first: i64) -> u64 {
        let within_bounds = window(first, self.min(x), self.max(x));
        let Some(holes) = self.holes_of(&self.cells[x.index()]) else { return within_bounds };
        match (within_bounds, x.is_negated()) {
            (0, _) => 0,
            (_, false) => within_bounds & !holes.word(first - x.offset),
            (_, true) => within_bounds & !holes.word(x.offset - first - 63).reverse_bits(),
        }
    }

    /// Whether `atom` holds for every value left.
    #[inline]
    pub fn is_true(&self, atom: Atom) -> bool {
        match atom.test() {
            Test::AtLeast => self.lower(atom.side) >= atom.value,
            Test::Equal => self.cells[atom.side.var()].lower == [atom.value, -atom.value],
            Test::NotEqual => !self.has(atom.side.var(), atom.value),
        }
    }

    /// Whether `atom` holds for no value left.
    #[inline]
    pub fn is_false(&self, atom: Atom) -> bool {
        self.is_true(!atom)
    }

    /// The truth of `atom`, if the domain decides it.
    #[inline]
    pub fn truth(&self, atom: Atom) -> Option<bool> {
        if self.is_true(atom) { Some(true) } else { self.is_false(atom).then_some(false) }
    }

    /// Reads a cell that is restored on backtracking.
    #[inline]
    pub fn load(&self, cell: Trailed) -> u64 {
        self.words[cell.0 as usize]
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn cell(&self, var: usize) -> &Cell {
        &self.cells[var]
    }

    #[inline]
    pub(crate) fn lower(&self, side: Side) -> i64 {
        self.cells[side.var()].lower[side.sign()]
    }

    #[inline]
    pub(crate) fn upper(&self, side: Side) -> i64 {
        -self.lower(side.opposite())
    }

    #[inline]
    pub(crate) fn root_lower(&self, side: Side) -> i64 {
        self.roots[side.var()].lower[side.sign()]
    }

    /// The values that a variable has left.
    pub(crate) fn domain(&self, var: usize) -> Domain {
        let cell = &self.cells[var];
        let (min, max) = (cell.lower[0], -cell.lower[1]);
        let x = IntVar::plain(Side::of(var));
        match self.holes_of(cell).filter(|_| cell.bits == 0) {
            _ if self.size(x) > max.abs_diff(min) => (min..=max).into(),
            Some(Holes::Sparse(gaps)) => {
                let inside = gaps.iter().filter(|gap| (min..max).contains(&gap.0));
                let starts = std::iter::once(min).chain(inside.clone().map(|gap| gap.1 + 1));
                Domain::from_ranges(
                    starts.zip(inside.map(|gap| gap.0 - 1).chain([max])).map(|(start, end)| start..=end),
                )
            }
            _ => self.values(x).collect(),
        }
    }

    /// The minima of the first `count` variables.
    pub(crate) fn minima(&self, count: usize) -> Vec<i64> {
        self.cells[..count].iter().map(|cell| cell.lower[0]).collect()
    }

    #[inline]
    pub(crate) fn has(&self, var: usize, value: i64) -> bool {
        let cell = &self.cells[var];
        if cell.bits != 0 {
            let bit = value.wrapping_sub(cell.base) as u64;
            return (bit < 64) & (cell.bits >> (bit % 64) & 1 == 1);
        }
        value >= cell.lower[0] && -value >= cell.lower[1] && !self.holes_of(cell).is_some_and(|h| h.contains(value))
    }

    /// Whether a value that no recorded event took out of the middle of the domain was gone before any decision.
    #[inline]
    pub(crate) fn lacked_at_root(&self, var: usize, value: i64) -> bool {
        let (cell, root) = (&self.cells[var], &self.roots[var]);
        if value < root.lower[0] || -value < root.lower[1] {
            true
        } else if cell.bits != 0 {
            root.bits >> (value - cell.base) & 1 == 0
        } else {
            self.holes_of(cell).is_some_and(|holes| holes.contains(value))
        }
    }

    /// The first value of `side` from `value` up. `value` must be within the bounds.
    #[inline]
    fn first_from(&self, side: Side, value: i64) -> i64 {
        let cell = &self.cells[side.var()];
        let skipped = match (cell.bits, side.sign()) {
            (0, 0) => return self.holes_of(cell).map_or(value, |holes| holes.skip_up(value)),
            (0, _) => return self.holes_of(cell).map_or(value, |holes| -holes.skip_down(-value)),
            (bits, 0) => (bits >> (value - cell.base)).trailing_zeros(),
            (bits, _) => (bits << (63 + value + cell.base)).leading_zeros(),
        };
        value + i64::from(skipped)
    }

    #[inline]
    fn holes_of(&self, wide: &Cell) -> Option<&Holes> {
        self.holes.get(wide.base as usize)
    }
}
