//! Translates a program into a model, a strategy and a way to print solutions.

mod builder;
mod printer;
mod search;

use csp_core::prelude::*;

use self::builder::Cut;
pub(crate) use self::builder::{Builder, WIDEST_REACH};
use self::printer::Printer;
use self::search::{Annotations, warm_phase};
use crate::Error;
use crate::program::{Goal, Program, Var};
use crate::simplify::{Failure, INFINITE, Literal, Problem, View};

/// A program as a model.
///
/// The model's answer variables are the program's output variables.
#[derive(Default)]
pub struct Translation {
    pub(crate) model: Model,
    /// The values of the numeric output items, if the purpose asked for them.
    pub(crate) cells: Vec<IntVar>,
    printer: Printer,
    phases: Vec<Phase>,
    warm_start: Option<Phase>,
    restart: Option<Restart>,
    /// The domains that were cut off, and the variables of the model that have them.
    cuts: Vec<(Cut, IntVar)>,
    /// If there is a solution, or a best one, there is one in which no variable that had no bound is larger than this.
    solution_bound: f64,
}

/// What a translation is for.
#[derive(Clone, Copy)]
pub(crate) struct Purpose<'a> {
    /// A value of the objective that solutions must beat.
    pub to_beat: Option<i64>,
    /// Where to cut off a domain that has no bound.
    pub reach: i64,
    /// Whether every answer is wanted, and not just any or the best.
    pub enumerates: bool,
    /// Whether each output value needs a variable, even one that an atom would do for.
    pub needs_cells: bool,
    /// Whether a limit has been reached. Once it says so, it always will.
    pub is_stopped: &'a dyn Fn() -> bool,
}

impl Translation {
    /// Reads and translates the text of a FlatZinc file. It is an error if no bounds can be inferred for a variable
    /// that matters; [`run`](crate::run) copes with those.
    pub fn new(text: &str) -> Result<Self, Error> {
        Self::exact(&Program::read(text)?)
    }

    pub(crate) fn exact(program: &Program) -> Result<Self, Error> {
        let purpose =
            Purpose { to_beat: None, reach: WIDEST_REACH, enumerates: true, needs_cells: true, is_stopped: &|| false };
        let translation = Self::with(program, purpose)?.expect("nothing stops it");
        match translation.cuts.first() {
            Some((cut, _)) => {
                Err(program.error_about(cut.var, "has no bounds; give it some, or use `csp minizinc run`"))
            }
            None => Ok(translation),
        }
    }

    /// The translation, unless a limit stopped it.
    pub(crate) fn with(program: &Program, purpose: Purpose) -> Result<Option<Self>, Error> {
        let annotations = Annotations::of(program);
        match simplify(program, &annotations, purpose.to_beat, purpose.is_stopped)? {
            _ if (purpose.is_stopped)() => Ok(None),
            None => Ok(Some(Self::unsatisfiable(program))),
            Some(problem) => Self::build(problem, annotations, purpose).map(Some),
        }
    }

    fn build(mut problem: Problem, annotations: Annotations, purpose: Purpose) -> Result<Self, Error> {
        let program = problem.program;
        let solution_bound = problem.solution_bound();
        // Twice the bound leaves room to see that an objective or the list of answers has no end.
        let reach = if purpose.enumerates { purpose.reach } else { purpose.reach.min((2.0 * solution_bound) as i64) };
        let mut builder = Builder::new(problem, reach)?;
        builder.post_all()?;
        mark_answers(&mut builder);
        match program.goal {
            Goal::Satisfy => {}
            Goal::Minimise(cost) => {
                let cost = builder.var(cost.into());
                builder.model.minimise(cost);
            }
            Goal::Maximise(gain) => {
                let gain = builder.var(gain.into());
                builder.model.maximise(gain);
            }
        }
        let Annotations { branchings, warm_start, restart, .. } = annotations;
        let phases = branchings.into_iter().map(|branching| {
            let vars = builder.vars(branching.vars.iter().filter_map(|value| value.var()).map(View::of));
            Phase::new(vars.into_iter().filter(|x| x.index() != 0), branching.var_order, branching.value_order)
        });
        let phases = phases.collect();
        let warm_start: Vec<_> = warm_start.into_iter().map(|(x, value)| (builder.var(x.into()), value)).collect();
        let warm_start = (!warm_start.is_empty()).then(|| warm_phase(warm_start));
        let cuts = std::mem::take(&mut builder.cuts).into_iter().map(|cut| (cut, builder.var(View::of(cut.var))));
        let (cuts, printer) = (cuts.collect(), Printer::new(&mut builder));
        let cells = if purpose.needs_cells { builder.vars(cells(program)) } else { Vec::new() };
        builder.model.validate()?;
        Ok(Self { model: builder.model, cells, printer, phases, warm_start, restart, cuts, solution_bound })
    }

    fn unsatisfiable(program: &Program) -> Self {
        let mut model = Model::new();
        model.post(false);
        if program.optimises() {
            model.minimise(0);
        }
        Self { model, cells: cells(program).map(|_| IntVar::constant(0)).collect(), ..Self::default() }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The search that the program's annotations ask for, with learning. Without any, the solver picks.
    pub fn own_strategy(&self) -> Strategy {
        if self.phases.is_empty() {
            return self.free_strategy();
        }
        let strategy = self.phases.iter().cloned().fold(Strategy::default(), Strategy::phase);
        match self.restart {
            Some(policy) => strategy.propagation(Propagation::Learn).restart(policy),
            None => strategy.learn_if_faster(),
        }
    }

    /// The solver picks, and takes the program's annotations as advice.
    pub fn free_strategy(&self) -> Strategy {
        self.warm_start.iter().chain(&self.phases).cloned().fold(Strategy::default(), Strategy::hint)
    }

    /// Appends `name = value;` and a line break for each output item.
    pub fn print(&self, solution: &Solution, out: &mut String) {
        self.printer.print(solution, out);
    }

    /// Whether no domain had to be cut off.
    pub(crate) fn is_exact(&self) -> bool {
        self.cuts.is_empty()
    }

    /// Whether `solution` lies so far out that there is no end of others like it, in the variables that pass `counts`.
    pub(crate) fn is_on_a_ray(&self, solution: &Solution, counts: impl Fn(IntVar) -> bool) -> bool {
        let is_far = |x| solution.value(x).abs() as f64 > self.solution_bound;
        self.solution_bound > 0.0 && self.cuts.iter().any(|&(_, x)| counts(x) && is_far(x))
    }

    /// The name of a variable that was cut off too near to rule out a solution that beats `to_beat`, if there is one.
    pub(crate) fn doubtful<'t>(&self, program: &Program<'t>, to_beat: Option<i64>) -> Result<Option<&'t str>, Error> {
        if self.cuts.is_empty() {
            return Ok(None);
        }
        let Some(mut problem) = simplify(program, &Annotations::of(program), to_beat, &|| false)? else {
            return Ok(None);
        };
        let mut bound = problem.solution_bound();
        if self.solution_bound > 0.0 {
            bound = bound.min(self.solution_bound);
        }
        let mut is_doubtful = |Cut { var, min, max }: &Cut| {
            let x = problem.resolve(View::of(*var));
            let (lower, upper) = problem.bounds(x);
            let within = |end: i128| {
                if end.abs() == INFINITE {
                    end.signum() * (bound.min(1e30) as i128 + i128::from(x.offset.abs()))
                } else {
                    end
                }
            };
            within(lower) < i128::from(*min) || within(upper) > i128::from(*max)
        };
        Ok(self.cuts.iter().map(|(cut, _)| cut).find(|cut| is_doubtful(cut)).map(|cut| program.names[cut.var as usize]))
    }
}

impl<'t> Program<'t> {
    /// The names of the annotations that mean nothing to this solver, each once.
    pub fn ignored_annotations(&self) -> Vec<&str> {
        let mut names = Annotations::of(self).ignored;
        names.extend(&self.unknown_annotations);
        names.sort_unstable();
        names.dedup();
        names
    }
}

fn cells(program: &Program) -> impl Iterator<Item = View> {
    let numeric = program.outputs.iter().filter(|output| output.is_numeric(program));
    numeric.flat_map(|output| &program[output.values]).map(|&value| value.into())
}

/// The simplified problem, unless it has no solution or was stopped.
fn simplify<'p>(
    program: &'p Program<'p>,
    annotations: &Annotations,
    to_beat: Option<i64>,
    is_stopped: &'p dyn Fn() -> bool,
) -> Result<Option<Problem<'p>>, Error> {
    let (objective, cutoff) = match (program.goal, to_beat.map(i128::from)) {
        (Goal::Minimise(cost), Some(best)) => (Some(cost), !View::from(cost).at_least(best)),
        (Goal::Maximise(gain), Some(best)) => (Some(gain), !View::from(gain).at_most(best)),
        (Goal::Minimise(objective) | Goal::Maximise(objective), None) => (Some(objective), Literal::TRUE),
        (Goal::Satisfy, _) => (None, Literal::TRUE),
    };
    let printed = program.outputs.iter().flat_map(|output| &program[output.values]);
    let searched = annotations.branchings.iter().flat_map(|branching| branching.vars);
    let visible: Vec<Var> = printed.chain(searched).chain(&objective).filter_map(|value| value.var()).collect();
    match Problem::simplified(program, cutoff, &visible, is_stopped) {
        Ok(problem) => Ok(Some(problem)),
        Err(Failure::Infeasible | Failure::Stopped) => Ok(None),
        Err(Failure::Overflow) => Err(ModelError::Overflow.into()),
    }
}

/// Makes the output variables the model's answer.
fn mark_answers(builder: &mut Builder) {
    let roots: Vec<Var> = cells(builder.problem.program).map(|x| builder.problem.resolve(x).var).collect();
    let (plain, flags): (Vec<Var>, Vec<Var>) =
        roots.into_iter().partition(|&var| builder.problem.meaning(var).is_none());
    let answers = builder.vars(plain.into_iter().map(View::of));
    builder.model.answer(answers);
    // A flag that speaks of an answer adds nothing to it, and so needs no variable.
    for flag in flags {
        let meaning = builder.atom(builder.problem.meaning(flag).unwrap_or(Literal::TRUE));
        if !builder.model.is_answer(meaning.var()) {
            let indicator = builder.var(View::of(flag));
            builder.model.answer([indicator]);
        }
    }
}
