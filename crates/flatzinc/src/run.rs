//! Solves a program and reports as MiniZinc expects of a back end.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use csp_core::{CancelToken, Count, Optimum, Outcome, Solution, Solver, Statistics};

use crate::program::Program;
use crate::translate::{Purpose, WIDEST_REACH};
use crate::{Error, Translation};

/// Integers without bounds are first tried within 32 bits, where arithmetic is fast and values are readable.
const NEAR_REACH: i64 = i32::MAX as i64;

/// The standard flags of a FlatZinc solver.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-a`: print every solution, or when optimising every improvement.
    pub all_solutions: bool,
    /// `-i`: when optimising, print every improvement.
    pub intermediate: bool,
    /// `-n`: when not optimising, stop after this many solutions. 0 is no limit.
    pub solution_limit: Option<u64>,
    /// `-f`: take search annotations as advice only.
    pub free_search: bool,
    /// `-s`: print statistics.
    pub statistics: bool,
    /// `-v`: log progress.
    pub verbose: bool,
    /// `-p`: the threads that may be used. 0 counts as 1.
    pub threads: usize,
    /// `-r`: the seed of the heuristics that use chance.
    pub seed: u64,
    /// `-t`: wall time for all of [`run`], reading included.
    pub time_limit: Option<Duration>,
    /// Ends the search early. The best solution so far is still printed.
    pub cancel: CancelToken,
}

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    /// Nothing more is to be found within the domains of the model.
    Exhausted,
    Unbounded,
    Stopped,
}

/// Solves the FlatZinc in `text`. Solutions and statistics go to `out`, and warnings and progress to `log`.
///
/// ```
/// let text = "var 1..3: x :: output_var; constraint int_lt(1, x); solve minimize x;";
/// let mut out = Vec::new();
/// csp_flatzinc::run(text, &Default::default(), &mut out, &mut std::io::stderr())?;
/// assert_eq!(out, b"x = 2;\n----------\n==========\n");
/// # Ok::<(), csp_flatzinc::Error>(())
/// ```
pub fn run(text: &str, options: &Options, out: &mut (dyn Write + Send), log: &mut dyn Write) -> Result<(), Error> {
    let started = Instant::now();
    let program = Program::read(text)?;
    let mut run =
        Run { program: &program, options, out, log, started, tally: Tally::default(), unprinted: String::new() };
    for name in program.ignored_annotations() {
        run.log(format_args!("Warning: ignoring the unknown annotation `{name}`"));
    }
    run.trace(format_args!("read {} variables and {} constraints", program.domains.len() - 1, program.calls.len()));
    let end = run.solve()?;
    run.finish(end)
}

/// What the statistics report.
#[derive(Default)]
struct Tally {
    work: Statistics,
    solutions: u64,
    variables: usize,
    rules: usize,
    objective: Option<i64>,
    bound: Option<i64>,
    init_time: Option<Duration>,
}

struct Run<'r> {
    program: &'r Program<'r>,
    options: &'r Options,
    out: &'r mut (dyn Write + Send),
    log: &'r mut dyn Write,
    started: Instant,
    tally: Tally,
    /// The latest solution, if it has yet to be printed.
    unprinted: String,
}

impl Run<'_> {
    /// A log that cannot be written is no reason to lose the results.
    fn log(&mut self, line: std::fmt::Arguments) {
        let _ = writeln!(self.log, "{line}");
    }

    fn trace(&mut self, event: std::fmt::Arguments) {
        if self.options.verbose {
            let seconds = self.started.elapsed().as_secs_f64();
            self.log(format_args!("% {seconds:.3} s: {event}"));
        }
    }

    /// Searches ever further out, until the cutting off of domains cannot have hidden a solution.
    fn solve(&mut self) -> Result<End, Error> {
        let Options { all_solutions, solution_limit, .. } = *self.options;
        let enumerates = !self.program.optimises() && solution_limit.map_or(all_solutions, |limit| limit != 1);
        let mut reach = if enumerates { WIDEST_REACH } else { NEAR_REACH };
        let (options, started) = (self.options, self.started);
        let is_stopped =
            &|| options.cancel.is_cancelled() || options.time_limit.is_some_and(|limit| started.elapsed() >= limit);
        loop {
            let purpose = Purpose { to_beat: self.tally.objective, reach, enumerates, needs_cells: false, is_stopped };
            let Some(translation) = Translation::with(self.program, purpose)? else {
                self.tally.bound = None;
                return Ok(End::Stopped);
            };
            let end = self.search(&translation, enumerates)?;
            if end != End::Exhausted {
                return Ok(end);
            }
            let Some(name) = translation.doubtful(self.program, self.tally.objective)? else { return Ok(end) };
            if std::mem::replace(&mut reach, WIDEST_REACH) == WIDEST_REACH {
                self.log(format_args!("Warning: `{name}` has no bounds, and values beyond ±2^61 were not searched"));
                self.tally.bound = None;
                return Ok(End::Stopped);
            }
        }
    }

    fn search(&mut self, translation: &Translation, enumerates: bool) -> Result<End, Error> {
        let (model, options) = (translation.model(), self.options);
        let (variables, rules) = (model.variables().len(), model.rules().len());
        (self.tally.variables, self.tally.rules) = (variables, rules);
        self.tally.init_time.get_or_insert(self.started.elapsed());
        self.trace(format_args!("simplified to {variables} variables and {rules} constraints"));
        let strategy = if options.free_search { translation.free_strategy() } else { translation.own_strategy() };
        let mut solver = model
            .solver()
            .strategy(strategy)
            .seed(options.seed)
            .threads(options.threads)
            .cancel_on(options.cancel.clone());
        if let Some(limit) = options.time_limit {
            solver = solver.time_limit(limit.saturating_sub(self.started.elapsed()));
        }
        let end = if self.program.optimises() {
            self.optimise(translation, &mut solver)?
        } else if enumerates {
            self.enumerate(translation, &mut solver)?
        } else {
            match solver.first()? {
                Outcome::Found(solution) => self.report(translation, &solution, true).map(|()| End::Stopped)?,
                Outcome::None => End::Exhausted,
                Outcome::Unknown(_) => End::Stopped,
            }
        };
        self.tally.work += solver.statistics();
        Ok(end)
    }

    fn enumerate(&mut self, translation: &Translation, solver: &mut Solver) -> Result<End, Error> {
        let wanted = self.options.solution_limit.filter(|&limit| limit > 0).unwrap_or(u64::MAX);
        let (mut written, mut is_endless) = (Ok(()), false);
        let shared = Mutex::new((&mut *self.out, &mut self.tally.solutions, &mut written, &mut is_endless));
        let count = solver.enumerate(|found| {
            let texts: Vec<String> = found.iter().map(|solution| text_of(translation, solution)).collect();
            let is_far = found.iter().any(|one| translation.is_on_a_ray(one, |x| translation.model().is_answer(x)));
            let (out, printed, written, is_endless) = &mut *shared.lock().expect("no thread panics");
            let texts = &texts[..(wanted - **printed).min(texts.len() as u64) as usize];
            (**printed, **is_endless) = (**printed + texts.len() as u64, **is_endless | is_far);
            if written.is_ok() {
                **written = out.write_all(texts.concat().as_bytes()).and_then(|()| out.flush());
            }
            if written.is_err() || **printed == wanted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        written?;
        let is_whole = matches!(count, Count::Exact(_)) && !is_endless && self.tally.solutions < wanted;
        Ok(if is_whole { End::Exhausted } else { End::Stopped })
    }

    fn optimise(&mut self, translation: &Translation, solver: &mut Solver) -> Result<End, Error> {
        let (prints_each, mut written) = (self.options.all_solutions || self.options.intermediate, Ok(()));
        let optimum = solver.optimise(|improvement| {
            self.tally.objective = Some(improvement.objective);
            self.trace(format_args!("objective {}, bound {}", improvement.objective, improvement.bound));
            if let Err(error) = self.report(translation, improvement.solution, prints_each) {
                written = Err(error);
                self.options.cancel.cancel();
            }
        })?;
        written?;
        let objective = translation.model().objective().map(|objective| objective.var().index());
        let (end, bound) = match optimum {
            Optimum::Optimal(best) if translation.is_on_a_ray(&best, |x| Some(x.index()) == objective) => {
                (End::Unbounded, None)
            }
            Optimum::Optimal(_) | Optimum::None => (End::Exhausted, self.tally.objective),
            Optimum::Best { bound, .. } => (End::Stopped, Some(bound).filter(|_| translation.is_exact())),
            Optimum::Unknown(_) => (End::Stopped, None),
        };
        self.tally.bound = bound;
        Ok(end)
    }

    fn report(&mut self, translation: &Translation, solution: &Solution, prints_now: bool) -> Result<(), Error> {
        self.tally.solutions += 1;
        self.unprinted = text_of(translation, solution);
        if prints_now { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.out.write_all(self.unprinted.as_bytes())?;
        self.unprinted.clear();
        Ok(self.out.flush()?)
    }

    fn finish(&mut self, end: End) -> Result<(), Error> {
        if end == End::Unbounded {
            self.unprinted.clear();
        }
        self.unprinted += match (end, self.tally.solutions) {
            (End::Unbounded, _) => "=====UNBOUNDED=====\n",
            (End::Exhausted, 0) => "=====UNSATISFIABLE=====\n",
            (End::Exhausted, _) => "==========\n",
            (End::Stopped, 0) => "=====UNKNOWN=====\n",
            (End::Stopped, _) => "",
        };
        if self.options.statistics {
            self.unprinted += &self.tally.text(self.started.elapsed());
        }
        self.flush()
    }
}

fn text_of(translation: &Translation, solution: &Solution) -> String {
    let mut text = String::new();
    translation.print(solution, &mut text);
    text + "----------\n"
}

impl Tally {
    fn text(&self, elapsed: Duration) -> String {
        let (work, init_time) = (self.work, self.init_time.unwrap_or(elapsed));
        let seconds = |time: Duration| Some(format!("{:.6}", time.as_secs_f64()));
        let count = |count: u64| Some(count.to_string());
        let figures = [
            ("initTime", seconds(init_time)),
            ("solveTime", seconds(elapsed - init_time)),
            ("solutions", count(self.solutions)),
            ("variables", count(self.variables as u64)),
            ("propagators", count(self.rules as u64)),
            ("propagations", count(work.propagations)),
            ("nodes", count(work.nodes)),
            ("failures", count(work.failures)),
            ("restarts", count(work.restarts)),
            ("nogoods", count(work.nogoods)),
            ("peakDepth", count(work.peak_depth)),
            ("objective", self.objective.map(|value| value.to_string())),
            ("objectiveBound", self.bound.map(|value| value.to_string())),
        ];
        let lines = figures.into_iter().filter_map(|(name, figure)| Some(format!("%%%mzn-stat: {name}={}\n", figure?)));
        lines.chain(["%%%mzn-stat-end\n".to_owned()]).collect()
    }
}
