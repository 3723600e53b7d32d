//! Domain consistency for all-different (Régin, 1994), on bit sets. It keeps a matching of variables to values.
//! A Hall set is some values that as many variables have no choice but to use up; other variables lose them.
//!
//! About quadratic in the unfixed variables. It leaves the values of fixed ones to the propagator in `values`.

use std::hint::select_unpredictable;

use super::value_set::{ValueSet, WideSet};
use crate::engine::Domains;
use crate::model::{Assignment, IntVar, are_distinct};
use crate::propagator::{Conflict, Context, Priority, Propagator, Setup, Wake, Why};

const UNMATCHED: usize = usize::MAX;

/// Hall sets with more values than this in all their domains are not looked for: one of 2,000 variables takes a tenth of
/// a second, during which no limit is polled.
const MAX_WIDE_VALUES: u64 = 1 << 22;

#[derive(Clone)]
pub(crate) struct HallSets {
    vars: Vec<IntVar>,
    /// The value that each variable was last matched to, as a start for the next matching.
    hints: Vec<i64>,
    /// The least value, if all of them fit a word.
    first: Option<i64>,
    narrow: Graph<u64>,
}

impl HallSets {
    pub fn new(vars: Vec<IntVar>) -> Self {
        Self { hints: vec![0; vars.len()], vars, first: None, narrow: Graph::default() }
    }

    fn propagate_narrow(&mut self, cx: &mut impl Context, first: i64) -> Result<(), Conflict> {
        let graph = &mut self.narrow;
        graph.nodes.clear();
        graph.nodes.extend(self.vars.iter().zip(&self.hints).enumerate().map(|(index, (&x, hint))| Node {
            index,
            values: cx.word(x, first),
            matched: hint.wrapping_sub(first) as usize,
        }));
        // Which variables are fixed is hard to predict, so they are dropped without a branch.
        let mut open = 0;
        for index in 0..graph.nodes.len() {
            let node = graph.nodes[index].clone();
            let is_open = node.values & node.values.wrapping_sub(1) != 0;
            graph.nodes[open] = node;
            open += usize::from(is_open);
        }
        graph.nodes.truncate(open);
        // A Hall set needs two variables, and a third to prune.
        if graph.nodes.len() < 3 {
            return Ok(());
        }
        let value_of = |value: usize| first + value as i64;
        graph.filter(64, &self.vars, &mut self.hints, value_of, cx).map(drop)
    }

    fn propagate_wide(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        // A Hall set of k values takes k variables with at most k values each, so larger domains cannot be in one.
        let mut open: Vec<(u64, usize)> =
            (0..self.vars.len()).map(|index| (cx.size(self.vars[index]), index)).collect();
        open.retain(|&(size, _)| size > 1);
        open.sort_unstable();
        let may_be_hall_set = |&k: &usize| open[k - 1].0 <= (k as u64).min(MAX_WIDE_VALUES / k as u64);
        let (small, large) = open.split_at((1..=open.len()).rev().find(may_be_hall_set).unwrap_or(0));
        let mut universe: Vec<i64> = small.iter().flat_map(|&(_, index)| cx.values(self.vars[index])).collect();
        universe.sort_unstable();
        universe.dedup();
        let rank = |value: i64| universe.binary_search(&value).unwrap_or(UNMATCHED);
        let node = |&(_, index): &(u64, usize)| {
            let mut values = WideSet::empty(universe.len());
            cx.values(self.vars[index]).for_each(|value| values.insert_if(rank(value), true));
            Node { index, values, matched: rank(self.hints[index]) }
        };
        let mut graph = Graph { nodes: small.iter().map(node).collect(), ..Graph::default() };
        let value_of = |value: usize| universe[value];
        let used_up = graph.filter(universe.len(), &self.vars, &mut self.hints, value_of, cx)?;
        for (value, x) in used_up.members().flat_map(|value| large.iter().map(move |&(_, index)| (value, index))) {
            cx.remove(self.vars[x], value_of(value), |why| {
                graph.explain(&graph.closure(value), &self.vars, value_of, why)
            })?;
        }
        Ok(())
    }
}

impl Propagator for HallSets {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        are_distinct(&mut values.values(&self.vars))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.vars, Wake::Domain);
        setup.priority(Priority::Slow);
        setup.idempotent();
        setup.optional();
        let domains: &Domains = setup;
        let first = self.vars.iter().map(|&x| domains.min(x)).min();
        self.first = first.filter(|first| self.vars.iter().all(|&x| domains.max(x) - first < 64));
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        match self.first {
            Some(first) => self.propagate_narrow(cx, first),
            None => self.propagate_wide(cx),
        }
    }
}

/// An unfixed variable.
#[derive(Clone)]
struct Node<S> {
    index: usize,
    values: S,
    matched: usize,
}

/// Variables and values, numbered from 0. A matched value leads to all values of its owner.
#[derive(Clone, Default)]
struct Graph<S> {
    nodes: Vec<Node<S>>,
    /// By value: its node, if it is matched. One spare entry takes the writes that do not count.
    owners: Vec<u32>,
    /// By value: the node from which the search for an augmenting path reached it.
    reached_from: Vec<u32>,
}

impl<S: ValueSet> Graph<S> {
    /// Prunes the nodes' variables, and returns the values that are in Hall sets.
    #[inline(always)]
    fn filter(
        &mut self,
        capacity: usize,
        vars: &[IntVar],
        hints: &mut [i64],
        value_of: impl Fn(usize) -> i64 + Copy,
        cx: &mut impl Context,
    ) -> Result<S, Conflict> {
        self.owners.resize(capacity + 1, 0);
        self.reached_from.resize(capacity, 0);
        let (mut taken, mut all, mut is_complete) = (S::empty(capacity), S::empty(capacity), true);
        for (place, node) in (0..).zip(&mut self.nodes) {
            all.absorb(&node.values);
            let hint = node.matched.min(capacity - 1);
            let is_kept = node.values.has(hint) & !taken.has(hint);
            taken.insert_if(hint, is_kept);
            self.owners[select_unpredictable(is_kept, hint, capacity)] = place;
            node.matched = select_unpredictable(is_kept, hint, UNMATCHED);
            is_complete &= is_kept;
        }
        if !is_complete {
            for place in 0..self.nodes.len() {
                if self.nodes[place].matched == UNMATCHED
                    && let Err(too_few) = self.augment(place, &mut taken)
                {
                    cx.fail(|why| {
                        self.explain(&too_few, vars, value_of, why);
                        confine(vars[self.nodes[place].index], &too_few, value_of, why);
                    })?;
                }
            }
            self.nodes.iter().for_each(|node| hints[node.index] = value_of(node.matched));
        }

        // A value that leads to a free one can be given up by its owner. The others are used up.
        let free = all.without(&taken);
        let mut settled = self.leading_to(free, &all);
        let used_up = all.without(&settled);
        self.confine_group(&settled, &used_up, vars, value_of, cx)?;
        while let Some(value) = all.first_outside(&settled) {
            let (mut seed, reach) = (S::empty(capacity), self.closure(value));
            seed.insert(value);
            let component = self.leading_to(seed, &reach.without(&settled));
            self.confine_group(&component, &reach.without(&component), vars, value_of, cx)?;
            settled.absorb(&component);
        }
        Ok(used_up)
    }

    /// Removes `lost` from the owners of `group`.
    #[inline(always)]
    fn confine_group(
        &self,
        group: &S,
        lost: &S,
        vars: &[IntVar],
        value_of: impl Fn(usize) -> i64 + Copy,
        cx: &mut impl Context,
    ) -> Result<(), Conflict> {
        if !lost.meets(lost) {
            return Ok(());
        }
        for node in self.nodes.iter().filter(|node| group.has(node.matched) & node.values.meets(lost)) {
            for value in node.values.without(group).members() {
                cx.remove(vars[node.index], value_of(value), |why| {
                    self.explain(&self.closure(value), vars, value_of, why)
                })?;
            }
        }
        Ok(())
    }

    /// Matches a node along a path to a free value, or else returns all the values that it leads to.
    #[inline(always)]
    fn augment(&mut self, start: usize, taken: &mut S) -> Result<(), S> {
        let (mut place, mut seen, mut expanded) = (start, taken.without(taken), taken.without(taken));
        let mut value = loop {
            let values = &self.nodes[place].values;
            if let Some(free) = values.first_outside(taken) {
                break free;
            }
            values.without(&seen).members().for_each(|value| self.reached_from[value] = place as u32);
            seen.absorb(values);
            let Some(next) = seen.first_outside(&expanded) else { return Err(seen) };
            expanded.insert(next);
            place = self.owners[next] as usize;
        };
        taken.insert(value);
        loop {
            self.owners[value] = place as u32;
            value = std::mem::replace(&mut self.nodes[place].matched, value);
            if place == start {
                return Ok(());
            }
            place = self.reached_from[value] as usize;
        }
    }

    /// The values that a used-up value leads to, itself included: the smallest Hall set that holds it.
    #[inline(always)]
    fn closure(&self, value: usize) -> S {
        let mut reach = self.nodes[self.owners[value] as usize].values.clone();
        let mut frontier = reach.clone();
        while frontier.meets(&frontier) {
            let known = reach.clone();
            frontier.members().for_each(|value| reach.absorb(&self.nodes[self.owners[value] as usize].values));
            frontier = reach.without(&known);
        }
        reach
    }

    /// `targets`, and the values of `within` that lead to them.
    #[inline(always)]
    fn leading_to(&self, mut targets: S, within: &S) -> S {
        while targets != *within && targets.meets(&targets) {
            let known = targets.clone();
            for node in &self.nodes {
                targets.insert_if(node.matched, node.values.meets(&targets) & within.has(node.matched));
            }
            if targets == known {
                break;
            }
        }
        targets
    }

    /// The owners of `hall_set` have no value outside it.
    fn explain(&self, hall_set: &S, vars: &[IntVar], value_of: impl Fn(usize) -> i64 + Copy, why: &mut Why) {
        for value in hall_set.members() {
            confine(vars[self.nodes[self.owners[value] as usize].index], hall_set, value_of, why);
        }
    }
}

/// Says that `x` has no value outside `values`.
fn confine(x: IntVar, values: &impl ValueSet, value_of: impl Fn(usize) -> i64, why: &mut Why) {
    let mut values = values.members().map(value_of);
    let Some(mut last) = values.next() else { return };
    why.add(x.ge(last));
    for value in values {
        if value - last > 64 {
            return why.add_domain(x);
        }
        why.all((last + 1..value).map(|missing| x.ne(missing)));
        last = value;
    }
    why.add(x.le(last));
}
