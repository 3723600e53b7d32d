//! Every `x ≠ ±y + c` without a condition. They run ahead of the queue.
//!
//! Between narrow variables, they are merged into one mask for each pair: when a variable is fixed, each neighbour
//! loses all the values that clash in one step.

use super::domains::{Cascade, Domains, ones};
use super::history::Cause;
use super::store::Store;
use super::{Culprit, NO_CULPRIT};
use crate::lists::Lists;
use crate::model::{Atom, IntVar, Side};

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Of these 128 bits, bit `63 + d` is set if the neighbour's bit `i + d` clashes with this variable's bit `i`.
    pattern: [u64; 2],
    neighbour: u32,
    rule: Culprit,
}

impl Edge {
    /// Whether `x ≠ y` can be a pair of edges.
    pub fn suits(domains: &Domains, x: IntVar, y: IntVar) -> bool {
        let is_narrow = |x: IntVar| domains.cell(x.index()).bits != 0;
        is_narrow(x) && is_narrow(y) && x.is_negated() == y.is_negated() && x.index() != y.index()
    }

    /// The edges from `x` to `y` and back, unless their values cannot meet.
    pub fn both_ways(domains: &Domains, x: IntVar, y: IntVar, rule: Culprit) -> Option<[Self; 2]> {
        let first = |x: IntVar| x.from_base(domains.cell(x.index()).base);
        let distance = x.side.orient(first(x) - first(y));
        let can_meet = distance.abs() < 64 && domains.word(x, domains.min(y)) & domains.word(y, domains.min(y)) != 0;
        let edge = |distance: i64, to: IntVar| Self {
            pattern: [
                u64::from(distance < 1) << ((63 + distance) & 63),
                u64::from(distance >= 1) << ((63 + distance) & 63),
            ],
            neighbour: to.index() as u32,
            rule,
        };
        can_meet.then(|| [edge(distance, y), edge(-distance, x)])
    }

    #[inline(always)]
    fn clashes(&self, bit: u32) -> u64 {
        self.pattern[0] >> (!bit & 63) | self.pattern[1] << 1 << (bit & 63)
    }
}

/// A not-equal that is no [`Edge`]: `other ≠ this + offset`, where `this` is the positive side of its variable.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub other: Side,
    pub offset: i64,
    pub rule: Culprit,
}

#[derive(Clone, Default)]
pub(super) struct NotEquals {
    edges: Lists<Edge>,
    links: Lists<Link>,
    pub scratch: Cascade,
}

impl NotEquals {
    pub fn new(variables: usize, edges: Vec<(u32, Edge)>, links: Vec<(u32, Link)>) -> Self {
        let links = Lists::new(variables, links.iter().map(|&(from, link)| (from as usize, link)));
        let unmerged = Lists::new(variables, edges.iter().map(|&(from, edge)| (from as usize, edge)));
        // For each neighbour, where its edge went when it was last met.
        let (mut merged, mut places) = (edges, vec![usize::MAX; variables]);
        merged.clear();
        for from in 0..variables as u32 {
            for &edge in unmerged.of(from as usize) {
                match merged.get_mut(places[edge.neighbour as usize]) {
                    Some((owner, earlier)) if *owner == from => {
                        earlier.pattern = [0, 1].map(|half| earlier.pattern[half] | edge.pattern[half])
                    }
                    _ => {
                        places[edge.neighbour as usize] = merged.len();
                        merged.push((from, edge));
                    }
                }
            }
        }
        drop(unmerged);
        Self {
            edges: Lists::new(variables, merged.iter().map(|&(from, edge)| (from as usize, edge))),
            links,
            scratch: Cascade::default(),
        }
    }

    #[inline]
    pub fn has_edges(&self, var: usize) -> bool {
        !self.edges.range(var).is_empty()
    }

    #[inline]
    pub fn has_links(&self, var: usize) -> bool {
        !self.links.range(var).is_empty()
    }

    /// Removes what the links of the fixed variable `var` forbid.
    pub fn follow_links<const LEARN: bool>(&self, store: &mut Store, var: usize) -> Result<(), Culprit> {
        let value = store.domains.lower(Side::of(var));
        let cause = if LEARN { fixing(store, var) } else { Cause::Decision };
        self.links.of(var).iter().try_for_each(|link| {
            store
                .set::<LEARN>(IntVar::plain(link.other).ne(value.saturating_add(link.offset)), cause)
                .map_err(|_| link.rule)
        })
    }

    /// Without learning: removes what clashes with the fixed variable `var`, and with each that this fixes in turn.
    pub fn cascade(&mut self, domains: &mut Domains, var: usize) -> Result<(), Culprit> {
        let masks = |var, bit| self.edges.of(var).iter().map(move |edge| (edge.neighbour, edge.clashes(bit)));
        domains.cascade(var, masks, &mut self.scratch).map_err(|(var, victim)| {
            self.edges.of(var).iter().find(|edge| edge.neighbour == victim).map_or(NO_CULPRIT, |edge| edge.rule)
        })
    }

    /// Under learning: removes what clashes with the fixed variable `var`.
    pub fn record(&self, store: &mut Store, var: usize) -> Result<(), Culprit> {
        let cell = *store.domains.cell(var);
        let cause = fixing(store, var);
        for edge in self.edges.of(var) {
            let neighbour = *store.domains.cell(edge.neighbour as usize);
            for clash in ones(neighbour.bits & edge.clashes(cell.bits.trailing_zeros())) {
                let removal = !Atom::equal(edge.neighbour as usize, neighbour.base + i64::from(clash));
                store.record(removal, cause).map_err(|_| edge.rule)?;
            }
        }
        Ok(())
    }
}

/// The event that fixed `var`, as a cause.
fn fixing(store: &Store, var: usize) -> Cause {
    Cause::Event(store.history.locate(&store.domains, Atom::equal(var, store.domains.lower(Side::of(var)))).event)
}
