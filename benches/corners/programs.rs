//! Each verb through a process. This binary stands in for `csp`, so the two are always of one build.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::library::ORDERS;
use crate::{Case, NODE_LIMIT, TIME_LIMIT, Time, Verb, best_time};

const ROLE: &str = "CORNERS_ACTS_AS_CSP";
pub const FORMATS: [&str; 4] = ["line", "json", "grid", "svg"];

/// Runs the command line, if that is what this process was started for, and then reports its CPU time.
pub fn act_as_csp() -> Option<ExitCode> {
    std::env::var_os(ROLE)?;
    let status = csp_cli::run("csp", csp_cli::KINDS);
    eprintln!("{}", ProcessTime::now().as_duration().as_nanos());
    Some(status)
}

/// The formats that a verb has. One that writes a page has a single column.
pub fn formats(verb: Verb) -> &'static [&'static str] {
    match verb {
        Verb::Compare | Verb::Trace => &FORMATS[..1],
        Verb::Count => &FORMATS[..2],
        _ => &FORMATS,
    }
}

pub struct Programs {
    folder: PathBuf,
}

impl Programs {
    pub fn new() -> Self {
        let programs = Self { folder: [env!("CARGO_TARGET_TMPDIR"), "corners"].iter().collect() };
        fs::create_dir_all(&programs.folder).expect("a folder for the inputs");
        assert_eq!(status(programs.as_csp().args(["minizinc", "install", "."])), Some(0));
        programs
    }

    pub fn has_minizinc(&self) -> bool {
        static IS_THERE: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        *IS_THERE.get_or_init(|| status(self.command("minizinc".into()).arg("--version")) == Some(0))
    }

    /// The time of the whole process.
    pub fn csp(&self, case: &Case, format: &str) -> Time {
        let Case { side, number, .. } = case;
        let (verb, flags) = match case.verb {
            Verb::Count => ("count", format!("--format {format}")),
            Verb::List => ("solve", format!("--format {format} --limit {number}")),
            Verb::Explain => ("explain", format!("--format {format}")),
            Verb::Generate => ("generate", format!("--format {format} --size {side} --number {number} --seed 0")),
            Verb::Compare => {
                ("compare", format!("--html page.html --node-limit {NODE_LIMIT} --var {}", ORDERS.join(",")))
            }
            Verb::Trace => ("trace", format!("--html page.html --node-limit {NODE_LIMIT}")),
            Verb::Solve | Verb::MiniZinc => ("solve", format!("--format {format}")),
        };
        let mut command = self.as_csp();
        command.args([verb, case.kind.name, "--threads", "1"]).args(flags.split(' '));
        command.arg(format!("--time-limit={}", TIME_LIMIT.as_secs_f64()));
        command.args(case.input.colours.map(|colours| format!("--colours={colours}")));
        for (index, text) in case.input.files.iter().enumerate() {
            command.arg(self.save(&format!("{}-{index}.txt", case.input.name), text));
        }
        best_time(|| match run_csp(&mut command) {
            (Some(0 | 1), time) => time,
            (Some(3), time) => time.filter(|_| matches!(case.verb, Verb::Compare | Verb::Trace)),
            (status, _) => panic!("{command:?} ended with {status:?}"),
        })
    }

    /// The seconds that MiniZinc takes to flatten the puzzle, and the time of the back end on the result.
    pub fn minizinc(&self, case: &Case) -> (f64, Time) {
        let model = self.save(&format!("{}.mzn", case.input.name), &case.input.minizinc);
        let start = Instant::now();
        let flattened = status(
            self.command("minizinc".into()).args(["-c", "--no-output-ozn", "--solver", "./csp.msc"]).arg(&model),
        );
        assert_eq!(flattened, Some(0), "MiniZinc refused {}", model.display());
        let flattening = start.elapsed().as_secs_f64();
        let mut command = self.as_csp();
        command.args([
            "minizinc",
            "run",
            "-f",
            "-n",
            if case.kind.name == "queens" { "1" } else { "2" },
            "-t",
            &TIME_LIMIT.as_millis().to_string(),
        ]);
        command.arg(model.with_extension("fzn"));
        let is_done =
            |(status, time): (_, Time)| time.filter(|&time| status == Some(0) && time < TIME_LIMIT.mul_f64(0.9));
        (flattening, best_time(|| is_done(run_csp(&mut command))))
    }

    fn save(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.join(name);
        fs::write(&path, text).expect("room for an input");
        path
    }

    fn as_csp(&self) -> Command {
        self.command(std::env::current_exe().expect("a path to this binary"))
    }

    fn command(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env(ROLE, "").stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

/// Its exit status and CPU time.
fn run_csp(command: &mut Command) -> (Option<i32>, Time) {
    let output = command.stderr(Stdio::piped()).output().expect("this binary runs");
    let nanoseconds = String::from_utf8_lossy(&output.stderr).lines().last().and_then(|line| line.parse().ok());
    (output.status.code(), nanoseconds.map(Duration::from_nanos))
}

fn status(command: &mut Command) -> Option<i32> {
    command.status().ok()?.code()
}
