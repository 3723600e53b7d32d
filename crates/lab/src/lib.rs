//! Try a search idea: race strategies with a [`Comparison`], and watch one with a [`Tracer`].
//!
//! ```
//! use csp_core::prelude::*;
//! use csp_lab::{Comparison, Contender, Problem};
//!
//! let mut model = Model::new();
//! let cells = model.grid(6, 6, 1..=6);
//! for line in cells.rows().chain(cells.columns()) {
//!     model.post(all_different(line));
//! }
//! let mine = Strategy::default().var_order(var::min_by_key(|state, x| state.max(x)));
//! let results = Comparison::new()
//!     .problem(Problem::new("latin 6", model))
//!     .contender(Contender::new("mine", mine))
//!     .contenders(Contender::grid(&["first-fail", "dom-wdeg"], &[], &[], &[])?)
//!     .seeds(0..3)
//!     .run()?;
//! assert_eq!(results.runs().len(), 9);
//! println!("{results}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod fingerprint;
mod page;
mod problem;
mod trace;

pub use self::compare::{
    CompareError, Comparison, Contender, Cutoff, Job, Metric, Ranking, Ratio, Results, Run, Standing,
};
pub use self::problem::{Answer, Limits, Problem, Question, Status};
pub use self::trace::{Trace, Tracer};

/// `1234567` as `1,234,567`.
fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        number => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
