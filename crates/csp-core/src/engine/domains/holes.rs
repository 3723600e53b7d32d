//! The values missing from within a domain that is too wide for one word.

use super::{shifted, window};

/// Spans up to this get a bit for each value. At 1 KiB it costs about what a few dozen gaps would.
const MAX_DENSE_SPAN: u64 = 1 << 13;

/// A set of missing values. The bounds of its domain are never in it, so searches past them end.
#[derive(Clone)]
pub(super) enum Holes {
    /// Bit `i` is set if `first + i` is missing.
    Dense { first: i64, words: Vec<u64> },
    /// Sorted, disjoint, inclusive ranges. Those added by search hold one value each.
    Sparse(Vec<(i64, i64)>),
}

impl Holes {
    pub fn new(min: i64, max: i64, gaps: &[(i64, i64)]) -> Self {
        if max.abs_diff(min) >= MAX_DENSE_SPAN {
            return Self::Sparse(gaps.to_vec());
        }
        let mut holes = Self::Dense { first: min, words: vec![0; (max - min) as usize / 64 + 1] };
        gaps.iter().flat_map(|&(start, end)| start..=end).for_each(|value| holes.toggle(value));
        holes
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        match self {
            Self::Dense { first, words } => {
                let bit = value.wrapping_sub(*first) as usize;
                words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
            }
            Self::Sparse(gaps) => gap_around(gaps, value).is_some(),
        }
    }

    /// Bit `i` is set if `from + i` is missing. Some of these values must be within the bounds.
    #[inline]
    pub fn word(&self, from: i64) -> u64 {
        match self {
            Self::Dense { first, words } => {
                let (index, bit) = ((from - first).div_euclid(64), (from - first).rem_euclid(64));
                let word = |index: i64| words.get(index as usize).copied().unwrap_or(0);
                word(index) >> bit | shifted(word(index + 1), 64 - bit)
            }
            Self::Sparse(gaps) => {
                let near = gaps[gaps.partition_point(|gap| gap.1 < from)..].iter().take_while(|gap| gap.0 < from + 64);
                near.fold(0, |word, &(start, end)| word | window(from, start, end))
            }
        }
    }

    /// Adds a value, or takes back one that was added.
    #[inline]
    pub fn toggle(&mut self, value: i64) {
        match self {
            Self::Dense { first, words } => {
                let bit = (value - *first) as usize;
                words[bit / 64] ^= 1 << (bit % 64);
            }
            Self::Sparse(gaps) => match gaps.binary_search(&(value, value)) {
                Ok(index) => drop(gaps.remove(index)),
                Err(index) => gaps.insert(index, (value, value)),
            },
        }
    }

    /// The first value from `value` upwards that is not missing.
    pub fn skip_up(&self, mut value: i64) -> i64 {
        match self {
            Self::Dense { first, words } => loop {
                let bit = (value - first) as usize;
                match (words[bit / 64] >> (bit % 64)).trailing_ones() {
                    0 => return value,
                    run => value += i64::from(run),
                }
            },
            Self::Sparse(gaps) => {
                while let Some((_, end)) = gap_around(gaps, value) {
                    value = end + 1;
                }
                value
            }
        }
    }

    /// The first value from `value` downwards that is not missing.
    pub fn skip_down(&self, mut value: i64) -> i64 {
        match self {
            Self::Dense { first, words } => loop {
                let bit = (value - first) as usize;
                match (words[bit / 64] << (63 - bit % 64)).leading_ones() {
                    0 => return value,
                    run => value -= i64::from(run),
                }
            },
            Self::Sparse(gaps) => {
                while let Some((start, _)) = gap_around(gaps, value) {
                    value = start - 1;
                }
                value
            }
        }
    }

    /// How many values are missing between two that are not.
    pub fn count_between(&self, min: i64, max: i64) -> u64 {
        match self {
            Self::Dense { first, words } => {
                let (low, high) = ((min - first) as usize, (max - first) as usize);
                let total: u32 = words[low / 64..=high / 64].iter().map(|word| word.count_ones()).sum();
                let outside = (words[low / 64] & !(!0 << (low % 64))).count_ones()
                    + (words[high / 64] >> (high % 64)).count_ones();
                (total - outside).into()
            }
            Self::Sparse(gaps) => {
                let inside = &gaps[gaps.partition_point(|gap| gap.0 < min)..gaps.partition_point(|gap| gap.0 < max)];
                inside.iter().map(|&(start, end)| end.abs_diff(start) + 1).sum()
            }
        }
    }
}

fn gap_around(gaps: &[(i64, i64)], value: i64) -> Option<(i64, i64)> {
    gaps.get(gaps.partition_point(|gap| gap.1 < value)).copied().filter(|gap| gap.0 <= value)
}
