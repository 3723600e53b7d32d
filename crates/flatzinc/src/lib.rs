//! The MiniZinc back end of `csp`.
//!
//! [`run`] solves a FlatZinc file as MiniZinc expects, and [`install`] makes MiniZinc find the solver. To use the
//! model itself, read a [`Program`] and make a [`Translation`]:
//!
//! ```
//! use csp_flatzinc::{Program, Translation};
//!
//! let text = "var 1..3: x :: output_var; var 1..3: y :: output_var; constraint int_lt(x, y); solve satisfy;";
//! let translation = Translation::new(&Program::read(text)?)?;
//! assert_eq!(translation.model().solver().count()?.exact(), Some(3));
//! # Ok::<(), csp_flatzinc::Error>(())
//! ```

mod error;
mod install;
mod kind;
mod predicates;
mod program;
mod read;
mod run;
mod simplify;
mod translate;

pub use self::error::Error;
pub use self::install::install;
pub use self::kind::KIND;
pub use self::program::Program;
pub use self::run::{Options, run};
pub use self::translate::Translation;
