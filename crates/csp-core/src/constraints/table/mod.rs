//! Tables of allowed or forbidden rows.
//!
//! Allowed rows are domain consistent: two short columns become clauses, and anything else a compact table.
//! Each forbidden row is a clause.

mod compact;
mod exact_sum;

use std::sync::Arc;

use self::compact::CompactTable;
pub use self::exact_sum::exact_sum;
use super::membership::within;
use super::shared::{bad_argument, exprs, post_clause};
use crate::model::{Assignment, Constraint, Domain, Expr, Global, IntVar, Model};

/// A table of two columns becomes clauses up to this many rows.
const MAX_CLAUSAL_ROWS: usize = 1 << 12;

/// The values of `items` are one of the rows.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let [a, b, c] = [(); 3].map(|()| model.int_var(0..=9));
/// model.post(table([a, b, c], [[1, 2, 3], [4, 5, 9], [3, 3, 6]]) & a.lt(b));
/// assert_eq!(model.solver().count()?, Count::Exact(2));
/// # Ok::<(), ModelError>(())
/// ```
pub fn table(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    tabulate(exprs(items), rows, true)
}

/// The values of `items` are none of the rows.
pub fn forbidden(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    tabulate(exprs(items), rows, false)
}

fn tabulate(items: Vec<Expr>, rows: impl IntoIterator<Item = impl AsRef<[i64]>>, allows: bool) -> Constraint {
    let (mut cells, mut len) = (Vec::new(), 0);
    for row in rows {
        let (row, width) = (row.as_ref(), items.len());
        if row.len() != width {
            return bad_argument(format!("row {len} of a table over {width} items has {} values", row.len()));
        }
        cells.extend_from_slice(row);
        len += 1;
    }
    if items.is_empty() {
        return (allows == (len > 0)).into();
    }
    let cells: Arc<[i64]> = cells.into();
    Constraint::over(items, move |vars| Constraint::global(Table { vars, cells: cells.clone(), allows }))
}

#[derive(Clone)]
struct Table {
    /// At least one.
    vars: Vec<IntVar>,
    /// Row after row.
    cells: Arc<[i64]>,
    allows: bool,
}

impl Table {
    fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.cells.chunks(self.vars.len())
    }

    /// The rows that the declared domains allow, sorted and distinct.
    fn possible_rows(&self, model: &Model) -> Vec<&[i64]> {
        let domains: Vec<Domain> = self.vars.iter().map(|&x| model.domain(x)).collect();
        let mut rows: Vec<_> =
            self.rows().filter(|row| domains.iter().zip(*row).all(|(d, &v)| d.contains(v))).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Each value of one column needs one of its partners in the other.
    fn post_supports(&self, model: &mut Model, rows: &mut [&[i64]], [own, other]: [usize; 2]) {
        rows.sort_by_key(|row| row[own]);
        let (x, y) = (self.vars[own], self.vars[other]);
        let partners = model.domain(y).size();
        for group in rows.chunk_by(|a, b| a[own] == b[own]).filter(|group| (group.len() as u64) < partners) {
            post_clause(model, group.iter().map(|row| y.eq(row[other])).chain([x.ne(group[0][own])]));
        }
    }
}

impl Global for Table {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        let values = values.values(&self.vars);
        self.rows().any(|row| row == values) == self.allows
    }

    fn decompose(&self, model: &mut Model) {
        let mut rows = self.possible_rows(model);
        if !self.allows {
            let differs = |row: &[i64]| self.vars.iter().zip(row).map(|(&x, &value)| x.ne(value)).collect::<Vec<_>>();
            return rows.into_iter().for_each(|row| post_clause(model, differs(row)));
        }
        for (column, &x) in self.vars.iter().enumerate() {
            model.post(within(x, rows.iter().map(|row| row[column]).collect::<Domain>()));
        }
        let open: Vec<usize> = (0..self.vars.len()).filter(|&i| rows.iter().any(|row| row[i] != rows[0][i])).collect();
        match open[..] {
            [] | [_] => {}
            [a, b] if rows.len() <= MAX_CLAUSAL_ROWS => {
                self.post_supports(model, &mut rows, [a, b]);
                self.post_supports(model, &mut rows, [b, a]);
            }
            _ => {
                let column = |i: usize| (self.vars[i], rows.iter().map(|row| row[i]).collect());
                model.post(CompactTable::new(open.into_iter().map(column)));
            }
        }
    }

    fn negation(&self) -> Option<Constraint> {
        Some(Constraint::global(Self { allows: !self.allows, ..self.clone() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Consistency, Draw, Harness};

    fn random_table(draw: &mut Draw, width: usize, len: usize) -> Constraint {
        let vars: Vec<IntVar> = (0..width).map(|_| draw.var_in(-2..=3)).collect();
        table(vars, (0..len).map(|_| (0..width).map(|_| draw.value()).collect::<Vec<_>>()))
    }

    #[test]
    fn short_tables_are_domain_consistent() {
        let harness = Harness::new(|draw| {
            let (width, len) = (draw.size(0..=4), draw.size(0..=20));
            random_table(draw, width, len)
        });
        harness.consistency(Consistency::Domain).assert();
    }

    #[test]
    fn tables_of_several_words_are_domain_consistent() {
        Harness::new(|draw| random_table(draw, 4, 300)).consistency(Consistency::Domain).cases(70).assert();
    }
}
