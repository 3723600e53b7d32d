//! Bounds consistency for all-different in `O(n log n)` time, whatever the domains (after López-Ortiz et al., 2003).
//!
//! In order of their maxima, variables take the least free value. Where that fills an interval, the interval is used
//! up, and later variables start above it. A reason names the shortest such interval.

use crate::model::{Assignment, IntVar, are_distinct};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

#[derive(Clone)]
pub(crate) struct HallIntervals {
    /// The variables and their negations, each in order of the last run's minima.
    sides: [Vec<Range>; 2],
    /// For each side, places in order of the maxima.
    by_max: [Vec<u32>; 2],
    /// The values from each distinct minimum up to the next.
    buckets: Vec<Bucket>,
    /// Used-up intervals as their first and last values, ascending and disjoint.
    used_up: Vec<(i64, i64)>,
}

#[derive(Clone, Copy)]
struct Range {
    x: IntVar,
    min: i64,
    max: i64,
    bucket: u32,
}

#[derive(Clone, Copy)]
struct Bucket {
    /// The least value not taken.
    free: i64,
    /// One past its last value.
    end: i64,
    /// A later bucket to try if this one is full.
    onward: u32,
    /// The first value of the run of taken values that leads up to `free`.
    run_start: i64,
}

impl HallIntervals {
    pub fn new(vars: Vec<IntVar>) -> Self {
        let side = |sign: fn(IntVar) -> IntVar| {
            vars.iter().map(|&x| Range { x: sign(x), min: 0, max: 0, bucket: 0 }).collect()
        };
        let by_max = [(); 2].map(|()| (0..vars.len() as u32).collect());
        Self { sides: [side(|x| x), side(|x| -x)], by_max, buckets: Vec::new(), used_up: Vec::new() }
    }

    /// Raises the minima of one side.
    fn filter(&mut self, cx: &mut impl Context, side: usize) -> Result<(), Conflict> {
        let (ranges, by_max, buckets, used_up) =
            (&mut self.sides[side], &mut self.by_max[side], &mut self.buckets, &mut self.used_up);
        ranges.iter_mut().for_each(|range| (range.min, range.max) = (cx.min(range.x), cx.max(range.x)));
        ranges.sort_by_key(|range| range.min);
        by_max.sort_by_key(|&place| ranges[place as usize].max);
        buckets.clear();
        used_up.clear();
        for range in ranges.iter_mut() {
            if buckets.last().is_none_or(|last| last.free < range.min) {
                buckets.last_mut().into_iter().for_each(|last| last.end = range.min);
                buckets.push(Bucket {
                    free: range.min,
                    end: i64::MAX,
                    onward: buckets.len() as u32,
                    run_start: range.min,
                });
            }
            range.bucket = buckets.len() as u32 - 1;
        }
        for &place in by_max.iter() {
            let Range { x, min, max, bucket } = ranges[place as usize];
            let around = used_up.get(used_up.partition_point(|interval| interval.1 < min));
            if let Some(&(_, last)) = around.filter(|interval| interval.0 <= min) {
                cx.set_min(x, last + 1, |why| explain(ranges, place as usize, last, why))?;
            }
            let mut open = first_open(buckets, bucket as usize);
            buckets[open].free += 1;
            if buckets[open].free == buckets[open].end {
                let run_start = buckets[open].run_start;
                buckets[open].onward += 1;
                open = first_open(buckets, open);
                buckets[open].run_start = run_start;
            }
            if buckets[open].free > max {
                used_up.truncate(used_up.partition_point(|interval| interval.0 < buckets[open].run_start));
                used_up.push((buckets[open].run_start, max));
            }
        }
        Ok(())
    }
}

#[inline]
fn first_open(buckets: &mut [Bucket], mut bucket: usize) -> usize {
    while buckets[bucket].onward as usize != bucket {
        buckets[bucket].onward = buckets[buckets[bucket].onward as usize].onward;
        bucket = buckets[bucket].onward as usize;
    }
    bucket
}

/// Why the variable at `pushed` is above `last`: others use up all values from its minimum, or lower, to there.
fn explain(ranges: &[Range], pushed: usize, last: i64, why: &mut Why) {
    let inside = || {
        (0..ranges.len())
            .rev()
            .filter(|&place| place != pushed && ranges[place].max <= last)
            .map(|place| &ranges[place])
    };
    let is_full = |&(count, range): &(i64, &Range)| range.min <= ranges[pushed].min && range.min + count > last;
    let (count, lowest) = (1..).zip(inside()).find(is_full).expect("the interval is used up");
    why.add(ranges[pushed].x.ge(lowest.min));
    inside().take(count as usize).for_each(|range| why.all([range.x.ge(lowest.min), range.x.le(last)]));
}

impl Propagator for HallIntervals {
    fn scope(&self) -> Vec<IntVar> {
        self.sides[0].iter().map(|range| range.x).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        are_distinct(&mut values.values(&self.scope()))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.scope(), Wake::Bounds);
        setup.priority(Priority::Slow);
        setup.optional();
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        self.filter(cx, 0)?;
        self.filter(cx, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::DistinctValues;
    use crate::model::{Constraint, Global, Model};
    use crate::testing::{Consistency, Harness};

    /// The propagator is optional, so it needs one beside it that always runs.
    struct Backed(Vec<IntVar>);

    impl Global for Backed {
        fn scope(&self) -> Vec<IntVar> {
            self.0.clone()
        }

        fn holds(&self, values: Assignment) -> bool {
            are_distinct(&mut values.values(&self.0))
        }

        fn decompose(&self, model: &mut Model) {
            model.post(HallIntervals::new(self.0.clone()));
            model.post(DistinctValues::new(self.0.clone()));
        }
    }

    #[test]
    fn is_bounds_consistent() {
        Harness::new(|draw| Constraint::global(Backed(draw.vars(0..=6)))).consistency(Consistency::Bounds).assert();
    }
}
