//! `csp completions`

use clap_complete::Shell;

use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::print;

/// Print a script that completes this program's arguments in a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Verb for Completions {
    const NAME: &str = "completions";
    const TAKES_KIND: bool = false;

    fn run(self, context: &Context) -> Result<Status, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut context.parser(), context.program, &mut script);
        print(&script)?;
        Ok(Status::Solved)
    }
}
