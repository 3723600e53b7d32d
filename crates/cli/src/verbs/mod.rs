//! The subcommands, a file each.

mod compare;
mod completions;
mod count;
mod each_puzzle;
mod explain;
mod generate;
mod jobs;
mod list;
mod listing;
mod man;
mod minizinc;
mod solve;
mod trace;

use crate::command::Entry;

/// In the order that help shows them.
pub const VERBS: &[Entry] = &[
    Entry::of::<solve::Solve>(),
    Entry::of::<count::Count>(),
    Entry::of::<explain::Explain>(),
    Entry::of::<generate::Generate>(),
    Entry::of::<compare::Compare>(),
    Entry::of::<trace::Trace>(),
    Entry::of::<jobs::Jobs>(),
    Entry::of::<list::List>(),
    Entry::of::<minizinc::MiniZinc>(),
    Entry::of::<completions::Completions>(),
    Entry::of::<man::Man>(),
];
