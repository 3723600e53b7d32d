//! Every `x ≠ y + c` between narrow variables, merged into one mask for each pair.
//!
//! When a variable is fixed, each neighbour loses all the values that clash in one step.

use super::Culprit;
use super::domains::{Domains, ones};
use super::history::Cause;
use super::lists::Lists;
use super::store::Store;
use crate::model::{Atom, IntVar};

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Bit `63 + d` is set if the neighbour's bit `i + d` clashes with this variable's bit `i`.
    pattern: u128,
    neighbour: u32,
    rule: Culprit,
}

impl Edge {
    /// Whether `x ≠ y` can be a pair of edges.
    pub fn suits(domains: &Domains, x: IntVar, y: IntVar) -> bool {
        let is_narrow = |x: IntVar| domains.cell(x.index()).bits != 0;
        is_narrow(x) && is_narrow(y) && x.is_negated() == y.is_negated() && x.index() != y.index()
    }

    /// The edge from `x` to `y`, unless their values cannot meet.
    pub fn new(domains: &Domains, x: IntVar, y: IntVar, rule: Culprit) -> Option<Self> {
        let first = |x: IntVar| x.from_base(domains.cell(x.index()).base);
        let distance = x.side.orient(first(x) - first(y));
        (distance.abs() < 64).then(|| Self { pattern: 1 << (63 + distance), neighbour: y.index() as u32, rule })
    }

    #[inline(always)]
    fn clashes(&self, bit: u32) -> u64 {
        (self.pattern >> (!bit & 63)) as u64
    }
}

#[derive(Clone, Default)]
pub(super) struct NotEquals(Lists<Edge>);

impl NotEquals {
    pub fn new(variables: usize, edges: Vec<(u32, Edge)>) -> Self {
        let unmerged = Lists::new(variables, edges.iter().map(|&(from, edge)| (from as usize, edge)));
        drop(edges);
        // For each neighbour, where its edge went when it was last met.
        let (mut merged, mut places) = (Vec::<(u32, Edge)>::new(), vec![usize::MAX; variables]);
        for from in 0..variables as u32 {
            for &edge in unmerged.of(from as usize) {
                match merged.get_mut(places[edge.neighbour as usize]) {
                    Some((owner, earlier)) if *owner == from => earlier.pattern |= edge.pattern,
                    _ => {
                        places[edge.neighbour as usize] = merged.len();
                        merged.push((from, edge));
                    }
                }
            }
        }
        drop(unmerged);
        Self(Lists::new(variables, merged.iter().map(|&(from, edge)| (from as usize, edge))))
    }

    /// Removes what clashes with the fixed variable `var`.
    #[inline]
    pub fn propagate<const LEARN: bool>(&self, store: &mut Store, var: usize) -> Result<(), Culprit> {
        let (edges, cell) = (self.0.of(var), *store.domains.cell(var));
        if edges.is_empty() {
            return Ok(());
        }
        let bit = cell.bits.trailing_zeros();
        if !LEARN {
            let masks = edges.iter().map(|edge| (edge.neighbour as usize, edge.clashes(bit)));
            return store.domains.clear_masks(masks).map_err(|index| edges[index].rule);
        }
        let cause = Cause::Event(store.history.locate(&store.domains, Atom::equal(var, cell.lower[0])).event);
        for edge in edges {
            let neighbour = *store.domains.cell(edge.neighbour as usize);
            for clash in ones(neighbour.bits & edge.clashes(bit)) {
                let removal = !Atom::equal(edge.neighbour as usize, neighbour.base + i64::from(clash));
                store.record(removal, cause).map_err(|_| edge.rule)?;
            }
        }
        Ok(())
    }
}
