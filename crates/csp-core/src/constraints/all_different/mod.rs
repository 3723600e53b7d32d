//! All-different. `values` removes the value of each fixed variable from the rest; `hall_sets` makes it domain
//! consistent. The compile step chooses between them, and turns a short one into pairs.

mod except;
mod hall_intervals;
mod hall_sets;
mod value_set;
mod values;

pub use self::except::all_different_except;
pub(crate) use self::hall_intervals::HallIntervals;
pub(crate) use self::hall_sets::HallSets;
pub(crate) use self::values::DistinctValues;
use crate::model::{Constraint, Expr, Rule};

/// No two are equal. For offsets, pass views such as `x + 1`.
///
/// ```
/// # use csp_core::prelude::*;
/// let mut model = Model::new();
/// let queens = model.int_vars(6, 0..6);
/// for slope in [-1, 0, 1] {
///     model.post(all_different((0..).zip(&queens).map(|(row, &queen)| queen + slope * row)));
/// }
/// assert_eq!(model.solver().count()?, Count::Exact(4));
/// # Ok::<(), ModelError>(())
/// ```
pub fn all_different(items: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Constraint::over(items, |vars| Rule::AllDifferent(vars).into())
}
