//! Puzzles on a Latin square, in which each row and column holds each number once.
//!
//! ```
//! use csp_kit::prelude::*;
//!
//! let text = "a a b \n c d b \n c d d \n a=3+ b=3/ c=2- d=12*";
//! let modelled = csp_latin::kenken::KIND.read_all(text, &Options::default())?[0].modelled();
//! let Verdict::Unique(solution) = modelled.solver(&[]).verdict()? else { panic!() };
//! assert_eq!(modelled.answer(&solution), [2, 1, 3, 3, 2, 1, 1, 3, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cages;
pub mod futoshiki;
pub mod kenken;
pub mod killer;
pub mod skyscrapers;
mod square;

pub use cages::Cage;
pub use square::MAX_SIZE;
