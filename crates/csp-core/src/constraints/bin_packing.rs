//! Bin packing, as a weighted sum of Booleans for each bin and one sum over all loads. Each is bounds consistent.

use super::shared::{bad_argument, exprs, over_lists, post_index};
use crate::model::{Assignment, Constraint, Expr, Global, IntVar, Model, sum};

/// Each item `(bin, size)` goes into its bin, counting from 0, and each load is the sum of the sizes in that bin.
///
/// For a capacity, make it the loads' greatest value.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let (bins, loads) = (model.int_vars(4, 0..2), model.int_vars(2, 0..=5));
/// model.post(bin_packing(bins.iter().zip([1, 2, 3, 4]), &loads));
/// assert_eq!(model.solver().count()?, Count::Exact(2));
/// # Ok::<(), ModelError>(())
/// ```
pub fn bin_packing(
    items: impl IntoIterator<Item = (impl Into<Expr>, i64)>,
    loads: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let (bins, sizes): (Vec<_>, Vec<i64>) = items.into_iter().unzip();
    if let Some(size) = sizes.iter().find(|&&size| size < 0) {
        return bad_argument(format!("an item to pack has the negative size {size}"));
    }
    over_lists([exprs(bins), exprs(loads)], move |[bins, loads]| {
        Constraint::global(BinPacking { items: bins.into_iter().zip(sizes.iter().copied()).collect(), loads })
    })
}

struct BinPacking {
    items: Vec<(IntVar, i64)>,
    loads: Vec<IntVar>,
}

impl Global for BinPacking {
    fn scope(&self) -> Vec<IntVar> {
        self.items.iter().map(|item| item.0).chain(self.loads.iter().copied()).collect()
    }

    fn holds(&self, values: Assignment) -> bool {
        let mut loads = vec![0i64; self.loads.len()];
        for &(bin, size) in &self.items {
            let Some(load) = loads.get_mut(values.value(bin) as usize) else { return false };
            *load = load.saturating_add(size);
        }
        loads == values.values(&self.loads)
    }

    fn decompose(&self, model: &mut Model) {
        self.items.iter().for_each(|item| post_index(model, item.0, self.loads.len()));
        for (bin, &load) in (0..).zip(&self.loads) {
            model.post(sum(self.items.iter().map(|&(x, size)| size * x.eq(bin))).eq(load));
        }
        model.post(sum(&self.loads).eq(sum(self.items.iter().map(|item| item.1))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Harness;

    #[test]
    fn agrees_with_brute_force() {
        Harness::new(|draw| {
            let loads: Vec<_> = (0..draw.size(0..=2)).map(|_| draw.var_in(0..=5)).collect();
            bin_packing((0..draw.size(0..=4)).map(|_| (draw.var_in(0..=2), draw.value().abs())), loads)
        })
        .assert();
    }
}
