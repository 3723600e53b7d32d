//! Tables of allowed or forbidden rows.
//!
//! Allowed rows are domain consistent. They become clauses if one column determines the others, if only a few
//! scattered rows are missing, or if there are two columns. Otherwise they are a compact table, which also under
//! learning is faster than a Boolean for each row. Each forbidden row is a clause.

mod compact;
mod exact_sum;

use std::sync::Arc;

use self::compact::CompactTable;
pub use self::exact_sum::exact_sum;
use super::element::post_lookup;
use super::membership::post_within;
use super::shared::{bad_argument, exprs, post_clause};
use crate::model::{Assignment, Constraint, Domain, Expr, Global, IntVar, Model, combinations};

/// A longer table is always a compact table, to save memory.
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

    fn post_forbidden(&self, model: &mut Model, row: &[i64]) {
        post_clause(model, self.vars.iter().zip(row).map(|(&x, &value)| x.ne(value)));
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

/// The combinations of `values` that the sorted `rows` lack, if they are few and no two differ in one place alone.
/// Forbidding such rows one by one is domain consistent.
fn scattered_gaps(rows: &[&[i64]], values: &[Domain]) -> Option<Vec<Vec<i64>>> {
    let mut missing = combinations(values, 2 * rows.len() as u64)?;
    let is_missing = |row: &[i64]| rows.binary_search(&row).is_err();
    missing.retain(|row| is_missing(row));
    let is_alone = |row: &Vec<i64>, place: usize| {
        let mut later = values[place].values().filter(|&value| value > row[place]);
        !later.any(|value| is_missing(&[&row[..place], &[value], &row[place + 1..]].concat()))
    };
    missing.iter().all(|row| (0..row.len()).all(|place| is_alone(row, place))).then_some(missing)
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
            return rows.into_iter().for_each(|row| self.post_forbidden(model, row));
        }
        let column = |i: usize| rows.iter().map(move |row| row[i]);
        let values: Vec<Domain> = (0..self.vars.len()).map(|i| column(i).collect()).collect();
        self.vars.iter().zip(&values).for_each(|(&x, set)| post_within(model, x, set));
        let open: Vec<usize> = (0..self.vars.len()).filter(|&i| values[i].size() > 1).collect();
        let is_short = rows.len() <= MAX_CLAUSAL_ROWS;
        if let Some(&key) = open.iter().find(|&&i| is_short && values[i].size() == rows.len() as u64) {
            for &i in open.iter().filter(|&&i| i != key) {
                post_lookup(model, self.vars[i], self.vars[key], column(key).zip(column(i)).collect());
            }
        } else if let Some(missing) = is_short.then(|| scattered_gaps(&rows, &values)).flatten() {
            missing.iter().for_each(|row| self.post_forbidden(model, row));
        } else if let (&[a, b], true) = (&open[..], is_short) {
            self.post_supports(model, &mut rows, [a, b]);
            self.post_supports(model, &mut rows, [b, a]);
        } else if open.len() > 1 {
            model.post(CompactTable::new(open.into_iter().map(|i| (self.vars[i], column(i).collect()))));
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
    fn nearly_full_tables_are_domain_consistent() {
        let harness = Harness::new(|draw| {
            let vars: Vec<IntVar> = (0..draw.size(1..=3)).map(|_| draw.var_in(0..=2)).collect();
            let mut rows = combinations(&vec![(0..=2).into(); vars.len()], 27).unwrap();
            rows.retain(|_| !draw.one_in(6));
            table(vars, rows)
        });
        harness.consistency(Consistency::Domain).assert();
    }

    #[test]
    fn tables_of_several_words_are_domain_consistent() {
        Harness::new(|draw| random_table(draw, 4, 300)).consistency(Consistency::Domain).cases(70).assert();
    }
}
