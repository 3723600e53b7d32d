//! The greedy start, and the two repairs: a swap within a permutation, and a new value for any other variable.

use fastrand::Rng;
use smallvec::SmallVec;

use super::LocalSearch;
use crate::limits::Limit;
use crate::model::Domain;

/// A move looks at up to this many values or partners. Among more it takes a sample, so its cost does not grow.
const SAMPLE: usize = 64;

/// One repair in this many is made blindly, to leave a local minimum. Two in a hundred is the customary rate.
const WALK_ODDS: u32 = 50;

impl LocalSearch<'_> {
    /// Gives each variable in turn a value that clashes least with those before it.
    pub(super) fn place_all(&mut self) -> Result<(), Limit> {
        self.suspects.clear();
        self.state.clashes.clear();
        let variables = 0..self.state.values.len();
        let is_fixed = |&var: &usize| self.space.permutation_of(var).is_none() && self.space.is_fixed(var);
        for var in variables.clone().filter(is_fixed) {
            self.state.clashes.place(var, self.state.values[var]);
        }
        for permutation in 0..self.space.permutations.len() {
            self.place_permutation(permutation)?;
        }
        for var in variables {
            if self.space.permutation_of(var).is_none() && !self.space.is_fixed(var) {
                self.count_node()?;
                let (domain, cost_of) = (&self.space.domains[var], self.state.clashes.cost_of(var));
                let draws = std::iter::repeat_with(|| draw(domain, &mut self.rng)).take(SAMPLE);
                let (value, cost, tries) = cheapest(draws, cost_of);
                self.state.values[var] = value;
                self.settle(var, cost, tries);
            }
        }
        self.state.tallies.recount(&self.state.values);
        self.state.work += self.state.size();
        Ok(())
    }

    /// Shuffles the values once and then tries them in order. One that is passed over is tried again for the next
    /// variable, while its counters are still in the cache.
    fn place_permutation(&mut self, permutation: usize) -> Result<(), Limit> {
        let members = &self.space.permutations[permutation];
        for (place, &var) in members.iter().enumerate() {
            self.state.values.swap(var as usize, members[self.rng.usize(..=place)] as usize);
        }
        for place in 0..members.len() {
            self.count_node()?;
            let unplaced = &self.space.permutations[permutation][place..];
            let (var, values) = (unplaced[0] as usize, &mut self.state.values);
            let cost_of = self.state.clashes.cost_of(var);
            let holders = unplaced.iter().take(SAMPLE).map(|&holder| holder as usize);
            let (holder, cost, tries) = cheapest(holders, |holder| cost_of(values[holder]));
            drop(cost_of);
            values.swap(var, holder);
            self.settle(var, cost, tries);
        }
        Ok(())
    }

    /// Places `var` at its value, which took `tries` to find and has `cost` clashes.
    #[inline]
    fn settle(&mut self, var: usize, cost: u64, tries: u64) {
        self.state.clashes.place(var, self.state.values[var]);
        self.state.work += tries * self.state.clashes.degree(var);
        if cost > 0 {
            self.suspects.push(var as u32);
        }
    }

    /// Makes the move of `var` that leaves the least violation, unless that is more than before.
    pub(super) fn repair(&mut self, var: usize) {
        let is_blind = self.rng.u32(..WALK_ODDS) == 0;
        match self.space.permutation_of(var) {
            Some(permutation) => self.swap(var, permutation, is_blind),
            None => self.reassign(var, is_blind),
        }
    }

    fn swap(&mut self, var: usize, permutation: usize, is_blind: bool) {
        let (members, state) = (&self.space.permutations[permutation], &mut self.state);
        let (before, is_sampled, first) = (state.violation(), members.len() > SAMPLE, self.rng.usize(..members.len()));
        let places = (first..first + SAMPLE.min(members.len()))
            .map(|place| if is_sampled { self.rng.usize(..members.len()) } else { place % members.len() });
        let partners = places.map(|place| members[place] as usize).filter(|&partner| partner != var);
        let chosen = choose(partners, before, (is_blind, is_sampled), |partner| {
            state.swap(var, partner);
            let violation = state.violation();
            state.swap(var, partner);
            violation
        });
        if let Some(partner) = chosen {
            state.swap(var, partner);
            self.suspects.push(partner as u32);
        }
    }

    fn reassign(&mut self, var: usize, is_blind: bool) {
        let (domain, state) = (&self.space.domains[var], &mut self.state);
        let (before, old, is_sampled) = (state.violation(), state.values[var], domain.size() > SAMPLE as u64);
        let mut values = SmallVec::<[i64; SAMPLE]>::new();
        if is_sampled {
            let near = state.tallies.remedies(var, old).take(SAMPLE / 8).chain([old]);
            let near = near.flat_map(|value| [value, value.saturating_sub(1), value.saturating_add(1)]);
            let near = near.map(|value| value.clamp(domain.min(), domain.max()));
            values.extend(near.filter(|&value| domain.contains(value)));
            self.rng.shuffle(&mut values);
            values.resize_with(SAMPLE, || draw(domain, &mut self.rng));
        } else {
            values.extend(domain.values());
            self.rng.shuffle(&mut values);
        }
        let others = values.into_iter().filter(|&value| value != old);
        let chosen = choose(others, before, (is_blind, is_sampled), |value| {
            state.set(var, value);
            state.violation()
        });
        state.set(var, chosen.unwrap_or(old));
    }
}

/// The move that leaves the least violation, if that is no more than `before`. From a sample, the first gain will do.
fn choose<T: Copy>(
    mut moves: impl Iterator<Item = T>,
    before: u64,
    (is_blind, is_sampled): (bool, bool),
    mut violation_after: impl FnMut(T) -> u64,
) -> Option<T> {
    if is_blind {
        return moves.next();
    }
    let (mut best, mut to_beat) = (None, before + 1);
    for candidate in moves {
        let violation = violation_after(candidate);
        if violation < to_beat {
            (best, to_beat) = (Some(candidate), violation);
            if is_sampled && violation < before {
                break;
            }
        }
    }
    best
}

/// The first option that costs nothing, or else the cheapest; then its cost, and the number of options tried.
#[inline]
fn cheapest<T: Copy + Default>(options: impl Iterator<Item = T>, cost_of: impl Fn(T) -> u64) -> (T, u64, u64) {
    let (mut best, mut least, mut tries) = (T::default(), u64::MAX, 0);
    for option in options {
        tries += 1;
        match cost_of(option) {
            0 => return (option, 0, tries),
            cost if cost < least => (best, least) = (option, cost),
            _ => {}
        }
    }
    (best, least, tries)
}

/// Any value of a domain, each as likely.
fn draw(domain: &Domain, rng: &mut Rng) -> i64 {
    let skip_gap = |value, &(first, last): &(i64, i64)| if value >= first { value + (last - first + 1) } else { value };
    domain.gaps().iter().fold(domain.min() + rng.u64(..domain.size()) as i64, skip_gap)
}
