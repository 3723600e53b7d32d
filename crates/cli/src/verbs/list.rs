//! `csp list`

use csp_core::Catalogue;

use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::print;

/// Show the kinds of puzzle and the heuristics
#[derive(clap::Args)]
pub struct List {}

impl Verb for List {
    const NAME: &str = "list";
    const TAKES_KIND: bool = false;

    fn run(self, context: &Context) -> Result<Status, Error> {
        let kinds: Vec<_> = context.kinds.iter().map(|kind| (kind.name, kind.about)).collect();
        let rows = |catalogue: Catalogue| catalogue.entries.iter().map(|entry| (entry.name, entry.summary)).collect();
        let sections = [
            ("Kinds", kinds),
            ("Variable orders (--var)", rows(Catalogue::VAR_ORDERS)),
            ("Value orders (--val)", rows(Catalogue::VALUE_ORDERS)),
            ("Propagation levels (--propagation)", rows(Catalogue::PROPAGATIONS)),
            ("Restart policies (--restart)", rows(Catalogue::RESTARTS)),
        ];
        let width = sections.iter().flat_map(|(_, rows)| rows).map(|(name, _)| name.len()).max().unwrap_or(0);
        let sections = sections.map(|(heading, rows)| {
            rows.iter()
                .fold(format!("{heading}:\n"), |text, (name, about)| text + &format!("  {name:width$}  {about}\n"))
        });
        print(sections.join("\n").as_bytes())?;
        Ok(Status::Solved)
    }
}
