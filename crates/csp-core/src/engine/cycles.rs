//! Stops bounds from creeping round a cycle of inequalities, as in `x < y < x` over a huge range.
//!
//! When propagation has gone on for long, this finds a cycle of inequalities that keep pushing each other, and sums
//! them so that the pushed variables cancel (Fourier–Motzkin). A sum that cannot hold is a conflict.

use std::collections::BTreeMap;

use num_integer::gcd;

use super::Engine;
use super::domains::Domains;
use crate::lists::Lists;
use crate::model::{Atom, Relation, Side};

/// `Σ coefficient * side ≤ bound`, given some atoms.
#[derive(Clone)]
struct Inequality {
    terms: BTreeMap<Side, i128>,
    bound: i128,
    given: Vec<Atom>,
}

impl Inequality {
    fn slack(&self, domains: &Domains) -> Option<i128> {
        let mut terms = self.terms.iter();
        terms.try_fold(self.bound, |slack, (&side, a)| slack.checked_sub(a.checked_mul(domains.lower(side).into())?))
    }

    /// Replaces the terms that fail `is_kept` with their lower bounds, and rounds the rest.
    fn simplified(mut self, domains: &Domains, is_kept: impl Fn(Side) -> bool) -> Option<Self> {
        for (side, a) in self.terms.extract_if(.., |&side, a| *a == 0 || !is_kept(side)) {
            self.bound = self.bound.checked_sub(a.checked_mul(domains.lower(side).into())?)?;
            self.given.extend((a != 0).then(|| Atom::bound(side, domains.lower(side))));
        }
        let divisor = self.terms.values().fold(0, |divisor, &a| gcd(divisor, a)).max(1);
        self.terms.values_mut().for_each(|a| *a /= divisor);
        self.bound = self.bound.div_euclid(divisor);
        Some(self)
    }

    /// Adds multiples of this and `other` so that `side` cancels.
    fn eliminate(mut self, side: Side, other: &Self) -> Option<Self> {
        let (Some(&a), Some(&b)) = (self.terms.get(&side), other.terms.get(&side.opposite())) else {
            return Some(self);
        };
        let (own_factor, other_factor) = (b / gcd(a, b), a / gcd(a, b));
        for a in self.terms.values_mut() {
            *a = a.checked_mul(own_factor)?;
        }
        for (&side, b) in &other.terms {
            let mut b = b.checked_mul(other_factor)?;
            if let Some(opposed) = self.terms.get_mut(&side.opposite()) {
                let cancelled = b.min(*opposed);
                (*opposed, b) = (*opposed - cancelled, b - cancelled);
            }
            let a = self.terms.entry(side).or_default();
            *a = a.checked_add(b)?;
        }
        self.bound = self.bound.checked_mul(own_factor)?.checked_add(other.bound.checked_mul(other_factor)?)?;
        self.given.extend(&other.given);
        Some(self)
    }
}

impl Engine {
    /// Every lower bound, by side.
    pub(super) fn lower_bounds(&self) -> Vec<i64> {
        (0..2 * self.store.domains.len() as u32).map(|side| self.store.domains.lower(Side(side))).collect()
    }

    /// Looks for a cycle among the bounds that have risen since `earlier`. Returns true atoms that cannot all hold.
    pub(super) fn refute_cycle(&self, earlier: &[i64]) -> Option<Vec<Atom>> {
        let domains = &self.store.domains;
        let rise = |side: Side| domains.lower(side) - earlier[side.index()];
        let is_moving = |side: Side| rise(side) > 0 || rise(side.opposite()) > 0;
        let inequalities: Vec<Inequality> = (self.inequalities())
            .filter(|inequality| inequality.terms.keys().any(|&side| rise(side) > 0))
            .filter_map(|inequality| inequality.simplified(domains, is_moving))
            .collect();
        let pushed = |(index, inequality): (usize, &Inequality)| {
            inequality.terms.keys().map(|side| (side.opposite().index(), index)).collect::<Vec<_>>()
        };
        let pushers = Lists::new(earlier.len(), inequalities.iter().enumerate().flat_map(pushed));

        // Walk from each bound to the one that pushes it hardest, until one comes round again.
        let mut side = (0..earlier.len() as u32).map(Side).max_by_key(|&side| rise(side))?;
        let (mut walk, mut places) = (Vec::new(), BTreeMap::new());
        while !places.contains_key(&side) {
            let room = |inequality: &Inequality| {
                let is_live = inequality.terms.keys().any(|&other| other != side.opposite() && rise(other) > 0);
                let to_spare = inequality.slack(domains)?.div_euclid(inequality.terms[&side.opposite()]);
                is_live.then_some(to_spare)
            };
            let candidates = pushers.of(side.index()).iter().map(|&index| &inequalities[index]);
            let pusher = candidates
                .filter_map(|pusher| Some((room(pusher)?, pusher)))
                .max_by_key(|entry| entry.0.wrapping_neg())?
                .1;
            places.insert(side, walk.len());
            walk.push((side, pusher));
            side = pusher
                .terms
                .keys()
                .copied()
                .filter(|&other| other != side.opposite())
                .max_by_key(|&other| rise(other))?;
        }
        let (&(_, first), rest) = walk[places[&side]..].split_first()?;
        let add = |sum: Inequality, &(side, pusher)| sum.eliminate(side, pusher)?.simplified(domains, |_| true);
        let sum = rest.iter().try_fold(first.clone(), add)?.simplified(domains, |_| false)?;
        (sum.bound < 0).then_some(sum.given)
    }

    /// The linear inequalities whose condition is true.
    fn inequalities(&self) -> impl Iterator<Item = Inequality> {
        let precedences = self.precedences.all().iter().filter(|p| self.store.literals.truth.of(p.condition) > 0);
        let precedences = precedences.map(|p| Inequality {
            terms: [(p.from, 1), (p.to.opposite(), 1)].into(),
            bound: (-p.gap).into(),
            given: vec![self.store.literals.atom(p.condition)],
        });
        let literals = &self.store.literals;
        let in_force = self.propagators.slots.iter().filter(|slot| literals.truth.of(slot.condition) > 0);
        let sums = in_force.filter_map(|slot| Some((slot.propagator.0.erased_inequality()?, slot.condition))).flat_map(
            move |(linear, condition)| {
                let mirrored = (linear.relation() == Relation::Equal).then(|| linear.mirrored());
                std::iter::once(linear).chain(mirrored).map(move |half| Inequality {
                    terms: half.terms().iter().map(|&(a, x)| (x.side, a.into())).collect(),
                    bound: half.bound(),
                    given: vec![literals.atom(condition)],
                })
            },
        );
        precedences.chain(sums)
    }
}
