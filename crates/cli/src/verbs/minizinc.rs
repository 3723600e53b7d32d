//! `csp minizinc`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use csp_flatzinc::{CONFIGURATION_FILE, LIBRARY_FOLDER, MAX_TEXT_MIB, solver_files};
use csp_kit::read::read_whole;

use crate::command::{Context, Verb};
use crate::error::{Error, Status};
use crate::output::print;
use crate::{files, signals};

/// Serve MiniZinc as a solver
#[derive(clap::Args)]
pub struct MiniZinc {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make `minizinc --solver csp` work, by writing the solver's configuration and library
    Install {
        /// Where to write them [default: the folder in which MiniZinc looks for your solvers]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Solve a FlatZinc file, with the flags and output that MiniZinc expects
    Run(Run),
}

#[derive(clap::Args)]
#[command(args_override_self = true)]
struct Run {
    /// The FlatZinc file, or - for standard input
    file: PathBuf,
    /// Print every solution, or when optimising every improvement
    #[arg(short, long)]
    all_solutions: bool,
    /// When optimising, print every improvement
    #[arg(short, long)]
    intermediate: bool,
    /// When not optimising, stop after N solutions (0: no limit)
    #[arg(short, long, value_name = "N")]
    num_solutions: Option<u64>,
    /// Take search annotations as advice only
    #[arg(short, long)]
    free_search: bool,
    /// Print statistics
    #[arg(short, long)]
    statistics: bool,
    /// Log progress to standard error
    #[arg(short, long)]
    verbose: bool,
    /// Use up to N threads
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    parallel: usize,
    /// Seed the heuristics that use chance
    #[arg(short, long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    random_seed: i128,
    /// Stop after this many milliseconds (0: no limit)
    #[arg(short, long, value_name = "MS")]
    time_limit: Option<u64>,
}

impl Verb for MiniZinc {
    const NAME: &str = "minizinc";
    const TAKES_KIND: bool = false;

    fn run(self, context: &Context) -> Result<Status, Error> {
        match self.action {
            Action::Install { folder } => install(folder)?,
            Action::Run(run) => run.solve(context)?,
        }
        // MiniZinc takes any other status for a crash, even after "unsatisfiable" or a time limit.
        Ok(Status::Solved)
    }
}

fn install(folder: Option<PathBuf>) -> Result<(), Error> {
    let default = user_folder();
    let folder = folder.or(default.clone()).ok_or_else(|| Error::Usage("no home folder is known; give DIR".into()))?;
    let binary = env::current_exe().ok().and_then(|binary| binary.into_os_string().into_string().ok());
    let binary = binary.ok_or_else(|| Error::Usage("the path of this program is unknown, or is not UTF-8".into()))?;
    let (library, files) = (folder.join(LIBRARY_FOLDER), solver_files(&folder, &[&binary, "minizinc", "run"]));
    fs::create_dir_all(&library).map_err(|cause| Error::File(library.clone(), cause))?;
    files::replace(&files)?;
    remove_models(&library, |path| files.iter().all(|file| file.0 != path))
        .map_err(|cause| Error::File(library, cause))?;
    let path = folder.join(CONFIGURATION_FILE);
    let advice = if Some(&folder) == default.as_ref() { "Run" } else { "With its folder in MZN_SOLVER_PATH, run" };
    Ok(print(format!("Wrote {}\n{advice}: minizinc --solver csp model.mzn data.dzn\n", path.display()).as_bytes())?)
}

/// Removes the models that another version left in the library.
fn remove_models(library: &Path, is_stale: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(library)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "mzn") && is_stale(&path) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

fn user_folder() -> Option<PathBuf> {
    let settings = if cfg!(windows) {
        PathBuf::from(env::var_os("APPDATA")?).join("MiniZinc")
    } else {
        env::home_dir()?.join(".minizinc")
    };
    Some(settings.join("solvers"))
}

impl Run {
    fn solve(self, context: &Context) -> Result<(), Error> {
        let started = Instant::now();
        let fault = |cause: &dyn std::fmt::Display| Error::Usage(format!("{}: {cause}", self.file.display()));
        let read = || read_whole(&self.file, MAX_TEXT_MIB).map_err(|error| fault(&error));
        let bytes = if self.file.is_file() { read() } else { signals::abruptly(read) }?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        signals::watch_termination();
        let time_limit = self.time_limit.filter(|&limit| limit > 0).map(Duration::from_millis);
        let options = csp_flatzinc::Options {
            all_solutions: self.all_solutions,
            intermediate: self.intermediate,
            solution_limit: self.num_solutions,
            free_search: self.free_search,
            statistics: self.statistics,
            verbose: self.verbose,
            threads: self.parallel,
            seed: self.random_seed as u64,
            time_limit: time_limit.map(|limit| limit.saturating_sub(started.elapsed())),
            cancel: context.cancel.clone(),
        };
        csp_flatzinc::run(&text, &options, &mut io::stdout(), &mut io::stderr()).map_err(|error| match error {
            csp_flatzinc::Error::Output(error) => error.into(),
            error => fault(&error),
        })
    }
}
