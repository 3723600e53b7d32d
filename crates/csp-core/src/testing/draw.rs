//! Random variables, atoms and values for one case, of the shapes that propagators get wrong.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::model::{Atom, IntVar, MAX_VALUE, Model};

/// Domains shrink once a case has this many assignments, so that brute force stays quick.
const MAX_ASSIGNMENTS: u64 = 2000;

/// What a case is about. Each has the traits of those before it too, up to `Repeats`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flavour {
    Ranges,
    Holes,
    Views,
    Repeats,
    /// Spans of 63, 64 and 65, on either side of one word.
    WordSpans,
    HugeSpans,
    /// Values near the limits.
    Extremes,
}

/// The source of a case's variables and constants.
///
/// Between them, the cases have negative values, holes, views, constants, the same variable twice, spans of 63, 64
/// and 65, huge spans, and values near the limits.
pub struct Draw {
    pub(super) rng: Rng,
    pub(super) model: Model,
    /// The views that were handed out, one for each variable.
    pub(super) views: Vec<IntVar>,
    pub(super) has_repeats: bool,
    flavour: Flavour,
    assignments: u64,
}

impl Draw {
    pub(super) fn new(case: u64) -> Self {
        use Flavour::*;
        let flavour = [Ranges, Holes, Views, Repeats, WordSpans, HugeSpans, Extremes][(case % 7) as usize];
        let rng = Rng::with_seed(case);
        Self { rng, model: Model::new(), views: Vec::new(), has_repeats: false, flavour, assignments: 1 }
    }

    /// Whether a model may rightly be refused as too large for the solver's integers.
    pub(super) fn may_overflow(&self) -> bool {
        self.flavour >= Flavour::WordSpans
    }

    /// A number in `range`.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.rng.i64(range)
    }

    /// A length or index in `range`, more often high than low.
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        self.rng.usize(range.clone()).max(self.rng.usize(range))
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// A constant such as the variables of [`var`](Self::var) take.
    pub fn value(&mut self) -> i64 {
        let near = self.int(-2..=3);
        self.far_from(near).filter(|_| self.one_in(4)).unwrap_or(near)
    }

    /// A variable with a few values around 0, and perhaps a far one.
    pub fn var(&mut self) -> IntVar {
        let min = self.int(-3..=1);
        let max = min + self.int(1..=4);
        self.var_in(min..=max)
    }

    /// Some variables, as many as [`size`](Self::size) gives.
    pub fn vars(&mut self, len: RangeInclusive<usize>) -> Vec<IntVar> {
        (0..self.size(len)).map(|_| self.var()).collect()
    }

    /// A variable with most values of a short `range`, and now and then others.
    pub fn var_in(&mut self, range: RangeInclusive<i64>) -> IntVar {
        if self.flavour >= Flavour::Views && self.one_in(10) {
            return IntVar::constant(self.int(range));
        }
        let repeats =
            self.flavour >= Flavour::Repeats && self.one_in(if self.flavour == Flavour::Repeats { 3 } else { 20 });
        if let Some(&x) = self.rng.choice(&self.views).filter(|_| repeats) {
            self.has_repeats = true;
            return if self.one_in(4) { 1 - x } else { x };
        }
        let values = self.values_in(range);
        self.assignments *= values.len() as u64;
        let is_view = self.flavour >= Flavour::Views && values.iter().all(|value| value.abs() < MAX_VALUE - 2);
        let (sign, offset) = if is_view { (if self.one_in(3) { -1 } else { 1 }, self.int(-2..=2)) } else { (1, 0) };
        let base = self.model.int_var(values.iter().map(|value| sign * (value - offset)).collect::<Vec<_>>());
        let x = if sign == 1 { base } else { -base } + offset;
        self.views.push(x);
        x
    }

    /// An atom: most often a Boolean variable, or else a bound, value or hole of an integer.
    pub fn atom(&mut self) -> Atom {
        if self.flavour < Flavour::Views || !self.one_in(4) {
            let x = self.var_in(0..=1);
            return if self.one_in(3) { x.le(0) } else { x.ge(1) };
        }
        let (x, value) = (self.var_in(0..=2), self.int(0..=2));
        [x.eq(value), x.ne(value), x.ge(value), x.le(value)][self.rng.usize(..4)]
    }

    /// Some atoms, as many as [`size`](Self::size) gives.
    pub fn atoms(&mut self, len: RangeInclusive<usize>) -> Vec<Atom> {
        (0..self.size(len)).map(|_| self.atom()).collect()
    }

    fn values_in(&mut self, range: RangeInclusive<i64>) -> Vec<i64> {
        let (first, room) = (*range.start(), (MAX_ASSIGNMENTS / self.assignments).max(1) as usize);
        let mut values: Vec<i64> = range.collect();
        if self.flavour == Flavour::WordSpans && self.assignments < 20 && self.one_in(8) {
            let first = first - self.int(0..=1) * 30;
            return (first..=first + self.int(62..=64)).collect();
        }
        while values.len() > room || values.len() > 2 && self.one_in(4) {
            let end = if self.one_in(2) { 0 } else { values.len() - 1 };
            values.remove(if self.flavour == Flavour::Ranges { end } else { self.rng.usize(..values.len()) });
        }
        if values.len() < room && self.one_in(2) {
            values.extend(self.far_from(values[0]));
        }
        values
    }

    fn far_from(&mut self, value: i64) -> Option<i64> {
        let sign = if self.one_in(3) { -1 } else { 1 };
        match self.flavour {
            Flavour::WordSpans => Some(value + sign * self.int(62..=64)),
            Flavour::HugeSpans => Some(value + sign * [300, 10_000, 1_000_000_000][self.rng.usize(..3)]),
            Flavour::Extremes => Some(sign * ((MAX_VALUE >> [0, 0, 1, 31][self.rng.usize(..4)]) - self.int(0..=1))),
            _ => None,
        }
    }
}
