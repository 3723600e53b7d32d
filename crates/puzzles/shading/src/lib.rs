//! Puzzles that mark some cells of a grid: nonograms and star battle.
//!
//! ```
//! use csp_kit::prelude::*;
//!
//! let text = "rows\n2\n1\ncolumns\n2\n1";
//! let modelled = csp_shading::nonogram::KIND.read_all(text, &Options::default())?[0].modelled();
//! let Verdict::Unique(solution) = modelled.solver(&[]).verdict()? else { panic!() };
//! assert_eq!(modelled.answer(&solution), [1, 1, 1, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod nonogram;
pub mod starbattle;
