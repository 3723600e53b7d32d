//! A count or an enumeration as independent parts, which can be saved, sent elsewhere and cut again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::AddAssign;

use super::race::{self, ROUNDS_PER_POLL};
use super::{Count, Solver};
use crate::lanes::Cutter;
use crate::limits::Limit;
use crate::model::{Atom, ModelError};

/// The size given to a tree that has no estimate, or one so large that it means nothing. Each cut halves it.
const UNKNOWN_SIZE: f64 = 1e100;

/// Some of a model's answers. It speaks only of answer variables, so it means the same to any engine and strategy.
///
/// ```
/// # use csp_core::prelude::*;
/// # use csp_core::Subtotal;
/// let mut model = Model::new();
/// let digits = model.int_vars(5, 1..=5);
/// model.post(all_different(&digits));
/// let mut sum = Subtotal::default();
/// for part in model.solver().split_count(8)? {
///     sum += &model.solver().count_part(&part)?.expect("no limit was set");
/// }
/// assert_eq!(sum.total(), Some(120));
/// # Ok::<(), ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What holds in this part, beside the solver's assumptions.
    pub conditions: Vec<Atom>,
    /// Empty, or assignments that are all symmetric to one of the conditions. An answer in which `k` of them hold then
    /// stands for `orbit.len() / k` answers.
    pub orbit: Vec<Atom>,
    /// Its estimated share of the work.
    pub share: f64,
}

impl Part {
    /// All answers.
    pub const WHOLE: Self = Self { conditions: Vec::new(), orbit: Vec::new(), share: 1.0 };
}

/// What some [`Part`]s add to a count: item `k` is the numerator of a fraction over `k + 1`.
///
/// Under symmetry, the fractions become whole only when all parts have been added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subtotal(pub Vec<u128>);

impl Subtotal {
    /// The count, given all parts. `None` if the fractions are not whole, which shows that a part is missing or wrong.
    pub fn total(&self) -> Option<u128> {
        self.0.iter().zip(1..).all(|(&numerator, over): (_, u128)| numerator % over == 0).then(|| self.at_least())
    }

    /// A lower bound on the count.
    pub fn at_least(&self) -> u128 {
        self.0.iter().zip(1..).map(|(&numerator, over): (_, u128)| numerator / over).fold(0, u128::saturating_add)
    }

    fn add_at(&mut self, item: usize, numerator: u128) {
        self.0.resize(self.0.len().max(item + 1), 0);
        self.0[item] = self.0[item].saturating_add(numerator);
    }

    /// Adds `found` answers, in each of which `hits` of an orbit of this size hold.
    pub(crate) fn weigh(&mut self, orbit: usize, hits: usize, found: u64) {
        if found > 0 {
            self.add_at(hits.max(1) - 1, u128::from(found) * orbit.max(1) as u128);
        }
    }
}

impl AddAssign<&Self> for Subtotal {
    fn add_assign(&mut self, other: &Self) {
        other.0.iter().enumerate().for_each(|(item, &numerator)| self.add_at(item, numerator));
    }
}

impl<'m> Solver<'m> {
    /// Cuts a count into `wanted` parts, largest first, with the symmetries that [`count`](Self::count) would use.
    ///
    /// A small tree gives fewer. Symmetry can give more, but only where a handful are wanted.
    pub fn split_count(&self, wanted: usize) -> Result<Vec<Part>, ModelError> {
        let Some(roots) = self.cutter(&Part::WHOLE)?.and_then(|cutter| cutter.symmetric_roots()) else {
            return self.split(&Part::WHOLE, wanted);
        };
        let roots = roots.into_iter().map(|(conditions, orbit)| Part { conditions, orbit, share: 1.0 });
        self.cut(&Part::WHOLE, roots.collect(), wanted)
    }

    /// Cuts a part into up to `wanted` that partition it, largest first. There is always at least one.
    ///
    /// The parts of [`Part::WHOLE`] have no orbit, so [assuming](Self::assume) each in turn lists every answer once.
    pub fn split(&self, part: &Part, wanted: usize) -> Result<Vec<Part>, ModelError> {
        self.cut(part, vec![part.clone()], wanted)
    }

    /// Counts a part, or returns the limit that cut it short.
    pub fn count_part(&mut self, part: &Part) -> Result<Result<Subtotal, Limit>, ModelError> {
        let limits = &self.brief.limits;
        if !part.orbit.is_empty()
            && !limits.has_count()
            && let Some(cutter) = self.cutter(part)?
        {
            let alarm = self.start()?;
            let mut subtotal = Subtotal::default();
            let Some(mut walk) = cutter.walk(&part.conditions, &part.orbit) else { return Ok(Ok(subtotal)) };
            let mut polled = alarm.check();
            while polled.is_ok() && walk.count(ROUNDS_PER_POLL) {
                polled = alarm.check();
            }
            walk.take_effort().record_in(&mut self.statistics);
            // The walk knows only the members of the orbit that are possible.
            walk.tallies().for_each(|(_, hits, found)| subtotal.weigh(part.orbit.len(), hits, found));
            return Ok(polled.map(|()| subtotal));
        }
        self.within(part.conditions.iter().copied(), |solver| solver.count_assumed(part))
    }

    fn count_assumed(&mut self, part: &Part) -> Result<Result<Subtotal, Limit>, ModelError> {
        if part.orbit.is_empty() {
            return Ok(match self.count()? {
                Count::Exact(count) => Ok(Subtotal(vec![count])),
                Count::AtLeast(_, limit) => Err(limit),
            });
        }
        let (mut solutions, mut subtotal) = (self.solutions()?, Subtotal::default());
        for solution in &mut solutions {
            subtotal.weigh(part.orbit.len(), part.orbit.iter().filter(|&&atom| solution.is_true(atom)).count(), 1);
        }
        Ok(solutions.stopped().map_or(Ok(subtotal), Err))
    }

    fn cutter(&self, part: &Part) -> Result<Option<Cutter<'m>>, ModelError> {
        let (model, named) = (self.brief.model, [&part.conditions[..], &part.orbit].concat());
        self.validate()?;
        named.iter().try_for_each(|atom| model.check(atom.var()))?;
        Ok(race::may_use_lanes(&self.brief).then(|| Cutter::new(model, &self.brief.assumptions, &named)).flatten())
    }

    /// Halves the largest of `roots`, which make up `whole`, until there are enough.
    fn cut(&self, whole: &Part, roots: Vec<Part>, wanted: usize) -> Result<Vec<Part>, ModelError> {
        let (cutter, mut trail, alarm) = (self.cutter(whole)?, self.clone(), self.start()?);
        let mut examine = |part: Part, default_size: f64| {
            let found = match &cutter {
                Some(cutter) => cutter.examine(&part.conditions),
                None => trail.within(part.conditions.iter().copied(), Self::examine)?,
            };
            let sized = |size| Part { share: if size < UNKNOWN_SIZE { size } else { default_size }, ..part };
            Ok::<_, ModelError>(found.map(|(size, branch)| (sized(size), branch)))
        };
        let mut parts = Parts::default();
        for root in roots {
            parts.extend(examine(root, UNKNOWN_SIZE)?);
        }
        // A half that fails makes no part, so there must be an end to trying.
        for _ in 0..wanted.saturating_mul(8).saturating_add(256) {
            if parts.count >= wanted || alarm.check().is_err() {
                break;
            }
            let Some((part, branch)) = parts.take_largest() else { break };
            let half = |atom| Part { conditions: [&part.conditions[..], &[atom]].concat(), ..part.clone() };
            match [examine(half(branch), part.share / 2.0)?, examine(half(!branch), part.share / 2.0)?] {
                [Some((only, branch)), None] | [None, Some((only, branch))] => {
                    parts.extend(Some((Part { share: part.share, ..only }, branch)));
                }
                halves => halves.into_iter().for_each(|half| parts.extend(half)),
            }
        }
        let mut parts: Vec<Part> = parts.slots.into_iter().flatten().collect();
        let size: f64 = parts.iter().map(|part| part.share).sum();
        parts.iter_mut().for_each(|part| part.share *= whole.share / size);
        parts.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(if parts.is_empty() { vec![whole.clone()] } else { parts })
    }

    /// As [`Cutter::examine`], on the trail engine: it halves the smallest domain, and estimates nothing.
    fn examine(&mut self) -> Result<Option<(f64, Option<Atom>)>, ModelError> {
        let model = self.brief.model;
        Ok(self.propagate()?.map(|domains| {
            let x = model.answer_variables().filter(|&x| !domains.is_fixed(x)).min_by_key(|&x| domains.size(x));
            (UNKNOWN_SIZE, x.map(|x| x.at_least(domains.nth(x, domains.size(x) / 2))))
        }))
    }
}

/// The parts so far, each with its estimated size as its share.
#[derive(Default)]
struct Parts {
    slots: Vec<Option<Part>>,
    /// Those that can be cut: the bits of the size, which order as it does, the slot and the branch.
    open: BinaryHeap<(u64, Reverse<usize>, Atom)>,
    count: usize,
}

impl Parts {
    fn extend(&mut self, examined: Option<(Part, Option<Atom>)>) {
        let Some((part, branch)) = examined else { return };
        self.open.extend(branch.map(|branch| (part.share.to_bits(), Reverse(self.slots.len()), branch)));
        self.slots.push(Some(part));
        self.count += 1;
    }

    fn take_largest(&mut self) -> Option<(Part, Atom)> {
        let (_, Reverse(slot), branch) = self.open.pop()?;
        self.count -= 1;
        Some((self.slots[slot].take()?, branch))
    }
}
