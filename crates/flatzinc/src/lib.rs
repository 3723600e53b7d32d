//! The MiniZinc back end of `csp`.
//!
//! [`run`] solves a FlatZinc file as MiniZinc expects, and [`solver_files`] make MiniZinc find the solver. A
//! [`Translation`] gives the model itself:
//!
//! ```
//! let text = "var 1..3: x :: output_var; var 1..3: y :: output_var; constraint int_lt(x, y); solve satisfy;";
//! let translation = csp_flatzinc::Translation::new(text)?;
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
pub use self::install::{CONFIGURATION_FILE, LIBRARY_FOLDER, solver_files};
pub use self::kind::KIND;
pub use self::read::MAX_TEXT_MIB;
pub use self::run::{Options, run};
pub use self::translate::Translation;
