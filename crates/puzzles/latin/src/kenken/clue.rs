//! The arithmetic of a cage.

use std::fmt;

use csp_kit::generate::Rng;
use csp_kit::prelude::*;

/// The largest target. Times any cell, it still fits the solver's integers.
pub const MAX_TARGET: i64 = 100_000_000_000_000_000;

/// How the numbers of a cage make its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The cage has one cell, which holds the target.
    None,
    /// They add up to it.
    Add,
    /// The largest less the others.
    Subtract,
    /// They multiply to it.
    Multiply,
    /// The largest divided by the others.
    Divide,
}

/// A target with its operation, such as `12+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clue {
    /// The result, up to [`MAX_TARGET`].
    pub target: i64,
    /// How it is made.
    pub operation: Operation,
}

impl Operation {
    pub(super) const WRITTEN: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    /// Its letter in a game id.
    pub(super) fn letter(self) -> char {
        match self {
            Self::None | Self::Add => 'a',
            Self::Subtract => 's',
            Self::Multiply => 'm',
            Self::Divide => 'd',
        }
    }

    /// The signs that people type for it, the usual one first.
    pub(super) fn signs(self) -> &'static [char] {
        match self {
            Self::None => &[],
            Self::Add => &['+'],
            Self::Subtract => &['−', '-', '–'],
            Self::Multiply => &['×', '*', 'x', 'X'],
            Self::Divide => &['÷', '/'],
        }
    }

    /// The result for a full cage, if it is a whole number.
    fn apply(self, values: &[i64]) -> Option<i64> {
        let largest = values.iter().copied().max()?;
        let product = || values.iter().try_fold(1, |product: i64, &value| product.checked_mul(value));
        match self {
            Self::None | Self::Add => Some(values.iter().sum()),
            Self::Subtract => Some(2 * largest - values.iter().sum::<i64>()),
            Self::Multiply => product(),
            Self::Divide => product().filter(|product| largest * largest % product == 0).map(|p| largest * largest / p),
        }
    }
}

impl Clue {
    /// The clue for a cage of `cells` cells. One cell needs no operation.
    pub(super) fn new(target: i64, operation: Operation, cells: usize) -> Self {
        Self { target, operation: if cells == 1 { Operation::None } else { operation } }
    }

    /// A clue that is true of `values`. As in newspapers, only pairs are subtracted or divided.
    pub(super) fn random(values: &[i64], random: &mut Rng) -> Self {
        let suits = |operation| values.len() == 2 || matches!(operation, Operation::Add | Operation::Multiply);
        let clue = |operation: Operation| Some(Self::new(operation.apply(values)?, operation, values.len()));
        let clues: Vec<Self> = Operation::WRITTEN.into_iter().filter(|&one| suits(one)).filter_map(clue).collect();
        clues[random.usize(..clues.len())]
    }

    /// Whether a full cage meets the clue.
    pub(super) fn holds(self, values: &[i64]) -> bool {
        self.operation.apply(values) == Some(self.target)
    }

    /// The numbers up to `size` that may follow `values`, themselves from this, with `missing` more to come after.
    pub(super) fn next_values(self, values: &[i64], missing: usize, size: i64) -> impl Iterator<Item = i64> + use<> {
        let (range, multiple) = match self.operation {
            Operation::None | Operation::Add => {
                let rest = self.target - values.iter().sum::<i64>();
                ([rest - missing as i64 * size, rest - missing as i64], 0)
            }
            Operation::Multiply => {
                let rest = self.target / values.iter().product::<i64>();
                ([1 + (rest - 1) / size.saturating_pow(missing as u32), rest], rest)
            }
            Operation::Subtract | Operation::Divide => ([1, size], 0),
        };
        (range[0].max(1)..range[1].min(size) + 1).filter(move |value| multiple == 0 || multiple % value == 0)
    }

    /// The clue as a constraint, for a cage that is too large for a table.
    pub(super) fn as_arithmetic(self, model: &mut Model, cells: &[IntVar]) -> Constraint {
        // Partial products are variables with bounds of their own, since a product of all the cells could overflow.
        let mut product = |bound: i64| {
            let mut steps = Vec::new();
            let result = cells.iter().fold(IntVar::constant(1), |before, &cell| {
                let after = model.int_var(1..=bound.max(1));
                steps.push(is_product(after, before, cell));
                after
            });
            (result, all(steps))
        };
        match self.operation {
            Operation::None | Operation::Add => sum(cells).eq(self.target),
            Operation::Subtract => (maximum(cells) * 2 - sum(cells)).eq(self.target),
            Operation::Multiply => {
                let (result, steps) = product(self.target);
                steps & result.eq(self.target)
            }
            Operation::Divide => {
                let (result, steps) = product((crate::MAX_SIZE * crate::MAX_SIZE) as i64);
                steps & (result * self.target).eq(maximum(cells) * maximum(cells))
            }
        }
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.target)?;
        self.operation.signs().first().map_or(Ok(()), |sign| write!(f, "{sign}"))
    }
}
