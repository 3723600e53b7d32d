//! `csp man`

use std::fs;
use std::path::PathBuf;

use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::files;
use crate::output::tell;

/// Write the man pages: one for the program, and one for each verb
#[derive(clap::Args)]
pub struct Man {
    /// Where to write them
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Verb for Man {
    const NAME: &str = "man";
    const TAKES_KIND: bool = false;

    fn run(self, context: &Context) -> Result<Status, Error> {
        let mut parser = context.parser().disable_help_subcommand(true);
        parser.build();
        let (mut commands, mut pages) = (vec![parser], Vec::new());
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let source = format!("{} {}", context.program, env!("CARGO_PKG_VERSION"));
            let (page, mut text) = (clap_mangen::Man::new(command).source(source), Vec::new());
            page.render(&mut text)?;
            pages.push((self.folder.join(page.get_filename()), text));
        }
        fs::create_dir_all(&self.folder).map_err(|cause| Error::File(self.folder.clone(), cause))?;
        files::replace(&pages)?;
        tell(&format!("wrote {} pages into {}\n", pages.len(), self.folder.display()));
        Ok(Status::Solved)
    }
}
