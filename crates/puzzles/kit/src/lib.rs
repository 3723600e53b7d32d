//! What every kind of puzzle shares: the [`Puzzle`] trait, and reading, drawing, explaining and generating.
//!
//! A kind of puzzle is a type that implements [`Puzzle`], which states the rules as a constraint model, and a
//! [`Kind`], which names it and says how to read it.
//!
//! ```
//! use csp_kit::prelude::*;
//!
//! struct Latin(usize);
//!
//! impl Puzzle for Latin {
//!     fn model(&self, model: &mut Model) -> Vec<IntVar> {
//!         let cells = model.grid(self.0, self.0, 1..=self.0 as i64);
//!         for line in cells.rows().chain(cells.columns()) {
//!             model.post(all_different(line));
//!         }
//!         cells.cells().to_vec()
//!     }
//! }
//!
//! fn parse(record: &Record) -> Result<Instance, ReadError> {
//!     let line = record.first();
//!     Ok(Instance::new(Latin(line.number(line.text, "the size", 1..=9)?)))
//! }
//!
//! const LATIN: Kind = Kind::new("latin", "Latin squares", Layout::LINES, parse);
//!
//! let instance = &LATIN.read_all("4", &Options::default())?[0];
//! assert_eq!(instance.modelled().model.solver().count()?, Count::Exact(576));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
pub mod draw;
pub mod explain;
pub mod generate;
mod kind;
mod marks;
mod modelled;
mod options;
mod puzzle;
pub mod read;
mod series;

pub use budget::{Budget, Stopped};
pub use kind::{Kind, KindError, MakeBlank, MakeReader, Parse};
pub use marks::Marks;
pub use modelled::Modelled;
pub use options::{OptionError, Options, Setting};
pub use puzzle::{Instance, Notation, Puzzle, named_lines};

/// All that a new kind of puzzle needs, the modelling language included.
pub mod prelude {
    pub use csp_core::prelude::*;

    pub use crate::draw::{Board, Drawing, Fill, Ink, Lattice, Side};
    pub use crate::generate::Generate;
    pub use crate::read::{Layout, Line, ReadError, Record};
    pub use crate::{Instance, Kind, Marks, Modelled, Notation, OptionError, Options, Puzzle, Setting, named_lines};
}
