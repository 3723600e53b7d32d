//! Compiles all-different: pairs or value removal, then what the level of propagation adds.

use super::Compiler;
use crate::constraints::{DistinctValues, HallIntervals, HallSets};
use crate::model::{Domain, IntVar};
use crate::search::Propagation;

/// An all-different up to this long becomes pairs. Their number is quadratic, but each costs a few instructions.
const MAX_PAIRWISE: usize = 64;
/// A permutation up to this long gets a clause for each value, and so a literal for each variable and value.
const MAX_SUPPORTED: usize = 128;

impl Compiler {
    pub(super) fn add_all_different(&mut self, vars: &[IntVar]) {
        if self.condition.is_none() && vars.len() <= MAX_PAIRWISE {
            for (index, &y) in vars.iter().enumerate() {
                vars[..index].iter().for_each(|&x| self.builder.add_not_equal(x, y));
            }
        } else {
            self.add_propagator(DistinctValues::new(vars.to_vec()));
        }
        let domains = self.builder.domains();
        let open: Vec<IntVar> = vars.iter().copied().filter(|&x| !domains.is_fixed(x)).collect();
        if self.level == Propagation::Forward || open.len() < 3 {
            return;
        }
        if self.level == Propagation::Learn
            && vars.len() <= MAX_SUPPORTED
            && vars.iter().all(|&x| domains.size(x) <= vars.len() as u64)
        {
            let values: Domain = vars.iter().flat_map(|&x| domains.values(x)).collect();
            if values.size() == vars.len() as u64 {
                values.values().for_each(|value| self.add_clause(vars.iter().map(|&x| x.eq(value))));
            }
        }
        if open.iter().any(|&x| self.builder.domains().max(x) - self.builder.domains().min(x) >= 64) {
            self.add_propagator(HallIntervals::new(open.clone()));
        }
        self.add_propagator(HallSets::new(open));
    }
}
