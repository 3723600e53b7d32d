//! Puzzles on graphs: a loop in slitherlink, a connected network in hashi, and graph colouring.
//!
//! ```
//! use csp_kit::prelude::*;
//!
//! let modelled = csp_graphs::slitherlink::KIND.read_all("3 3\n1 1", &Options::default())?[0].modelled();
//! let Verdict::Unique(solution) = modelled.solver(&[]).verdict()? else { panic!() };
//! assert_eq!(modelled.answer(&solution), [1, 1, 0, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod colouring;
pub mod hashi;
pub mod slitherlink;

/// The most rows or columns of a slitherlink or hashi.
pub const MAX_SIDE: usize = 500;
