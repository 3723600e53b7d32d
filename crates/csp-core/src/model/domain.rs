//! Sets of integers, stored by their gaps so that size never depends on span.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::MAX_VALUE;

/// The values that a variable may take: a range, or any set.
///
/// ```
/// # use csp_core::Domain;
/// let primes = Domain::from([2, 3, 5, 7]);
/// assert!(primes.contains(5) && !primes.contains(4));
/// assert_eq!(Domain::from(1..=9).size(), 9);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Domain {
    min: i64,
    max: i64,
    /// Sorted inclusive ranges of missing values, none touching another or a bound. The `Vec` keeps the pointer thin.
    gaps: Option<Arc<Vec<(i64, i64)>>>,
}

impl Domain {
    const EMPTY: Self = Self { min: 1, max: 0, gaps: None };

    /// The union of any ranges.
    pub fn from_ranges(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|r| !r.is_empty()).map(|r| r.into_inner()).collect();
        ranges.sort_unstable();
        let Some(&(min, mut max)) = ranges.first() else { return Self::EMPTY };
        let mut gaps = Vec::new();
        for (start, end) in ranges {
            if start > max.saturating_add(1) {
                gaps.push((max + 1, start - 1));
            }
            max = max.max(end);
        }
        Self { min, max, gaps: (!gaps.is_empty()).then(|| Arc::new(gaps)) }
    }

    /// The smallest value.
    pub fn min(&self) -> i64 {
        self.min
    }

    /// The largest value.
    pub fn max(&self) -> i64 {
        self.max
    }

    /// Whether there is no value at all.
    pub fn is_empty(&self) -> bool {
        self.min > self.max
    }

    /// The number of values.
    pub fn size(&self) -> u64 {
        self.ranges()
            .fold(0, |size: u64, range| size.saturating_add(range.end().abs_diff(*range.start())).saturating_add(1))
    }

    /// Whether `value` is in the set.
    pub fn contains(&self, value: i64) -> bool {
        let gaps = self.gaps();
        let next_gap = gaps.get(gaps.partition_point(|&(_, end)| end < value));
        (self.min..=self.max).contains(&value) && next_gap.is_none_or(|&(start, _)| value < start)
    }

    /// The runs of missing values between the bounds, each as its first and last value, in ascending order.
    pub fn gaps(&self) -> &[(i64, i64)] {
        self.gaps.as_ref().map_or(&[], |gaps| gaps)
    }

    /// The runs of consecutive values, in ascending order.
    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<i64>> + '_ {
        let starts = std::iter::once(self.min).chain(self.gaps().iter().map(|gap| gap.1 + 1));
        let ends = self.gaps().iter().map(|gap| gap.0 - 1).chain([self.max]);
        starts.zip(ends).map(|(start, end)| start..=end).filter(|range| !range.is_empty())
    }

    /// The values in ascending order.
    pub fn values(&self) -> impl Iterator<Item = i64> + '_ {
        self.ranges().flatten()
    }

    /// The values in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        let mut gaps = [self.gaps(), other.gaps()].concat();
        gaps.sort_unstable();
        let (mut ranges, mut start) = (Vec::new(), min);
        for (first, last) in gaps {
            ranges.push(start..=max.min(first - 1));
            start = start.max(last + 1);
        }
        ranges.push(start..=max);
        Self::from_ranges(ranges)
    }

    /// The values within ±[`MAX_VALUE`] that are not in the set.
    pub fn complement(&self) -> Self {
        let inside = self.intersection(&(-MAX_VALUE..=MAX_VALUE).into());
        let gaps = inside.gaps().iter().map(|&(start, end)| start..=end);
        Self::from_ranges(gaps.chain([-MAX_VALUE..=inside.min - 1, inside.max + 1..=MAX_VALUE]))
    }

    /// The image under a shift or a reflection.
    pub(crate) fn mapped(&self, map: impl Fn(i64) -> i64) -> Self {
        let image = |a, b| map(a).min(map(b))..=map(a).max(map(b));
        match self.gaps {
            None => image(self.min, self.max).into(),
            Some(_) => Self::from_ranges(self.ranges().map(|range| image(*range.start(), *range.end()))),
        }
    }
}

/// Every way to take one value from each domain, in lexicographic order, unless there are more than `limit`.
pub(crate) fn combinations(domains: &[Domain], limit: u64) -> Option<Vec<Vec<i64>>> {
    let extend = |rows: Vec<Vec<i64>>, domain: &Domain| {
        rows.iter().flat_map(|row| domain.values().map(move |value| [row, &[value][..]].concat())).collect()
    };
    let count = domains.iter().map(Domain::size).fold(1, u64::saturating_mul);
    (count <= limit).then(|| domains.iter().fold(vec![Vec::new()], extend))
}

impl From<RangeInclusive<i64>> for Domain {
    fn from(range: RangeInclusive<i64>) -> Self {
        if range.is_empty() { Self::EMPTY } else { Self { min: *range.start(), max: *range.end(), gaps: None } }
    }
}

impl From<Range<i64>> for Domain {
    fn from(range: Range<i64>) -> Self {
        if range.is_empty() { Self::EMPTY } else { (range.start..=range.end - 1).into() }
    }
}

impl FromIterator<i64> for Domain {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        // A table's column repeats a few small values, which need no sorting.
        let mut small = 0_u64;
        let is_large = |&value: &i64| {
            small |= if (0..64).contains(&value) { 1 << value } else { 0 };
            !(0..64).contains(&value)
        };
        let large: Vec<i64> = values.into_iter().filter(is_large).collect();
        Self::from_ranges(crate::engine::ones(small).map(i64::from).chain(large).map(|value| value..=value))
    }
}

impl<const N: usize> From<[i64; N]> for Domain {
    fn from(values: [i64; N]) -> Self {
        values.into_iter().collect()
    }
}

impl From<&[i64]> for Domain {
    fn from(values: &[i64]) -> Self {
        values.iter().copied().collect()
    }
}

impl From<Vec<i64>> for Domain {
    fn from(values: Vec<i64>) -> Self {
        values.into_iter().collect()
    }
}

impl fmt::Debug for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.ranges()).finish()
    }
}
