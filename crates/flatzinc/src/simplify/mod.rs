//! Simplifies a program before it becomes a model.
//!
//! Each constraint is rewritten by itself until little changes. Between those passes come the steps that look at
//! several at once. Every step keeps the set of solutions, as far as the variables that a user can see go.

mod cliques;
mod comparisons;
mod disjunctions;
mod dominance;
mod duplicates;
mod functions;
mod indices;
mod linear;
mod logic;
mod reach;
mod terms;
mod variables;

use rustc_hash::FxHashMap;

use self::disjunctions::Task;
pub(crate) use self::functions::{Function, Operation};
pub(crate) use self::indices::Pick;
pub(crate) use self::linear::Linear;
use self::logic::Literals;
pub(crate) use self::terms::{Literal, Test, View};
pub(crate) use self::variables::INFINITE;
use self::variables::Variable;
use crate::predicates::{Arguments, Meaning};
use crate::program::{Program, Var};

/// Passes over the constraints in one round. Bounds that creep for longer are left to the engine.
const MAX_PASSES: usize = 8;
/// Passes go on beyond that while they find bounds for variables without any, for this many visits of constraints.
const MAX_VISITS_FOR_BOUNDS: usize = 50_000_000;
/// Rounds of the steps that look at several constraints. On the benchmarks a further one finds next to nothing.
const MAX_ROUNDS: usize = 3;
/// Limits are looked at once in this many constraints, which keeps the clock out of a profile.
const POLL_INTERVAL: usize = 64;

/// Why simplification ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Infeasible,
    /// A number does not fit the solver's integers.
    Overflow,
    /// A limit was reached.
    Stopped,
}

/// What is left of a constraint, once what could be said more simply has been added apart.
type Rewritten = Result<Option<Constraint>, Failure>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    Clause(Literals),
    /// Never outlasts a pass.
    Equivalent(Literal, Literal),
    AtMostOne(Literals),
    ExactlyOne(Literals),
    Linear(Linear),
    Function(Function),
    AllDifferent(Vec<View>),
    Pick(Box<Pick>),
    Disjunctive(Vec<Task>),
    /// An index into the program's calls.
    Global(usize),
}

impl Constraint {
    /// Calls `visit` with each variable, perhaps more than once.
    #[inline]
    fn for_each_var(&self, program: &Program, mut visit: impl FnMut(Var)) {
        match self {
            Self::Clause(literals) | Self::AtMostOne(literals) | Self::ExactlyOne(literals) => {
                literals.iter().for_each(|literal| visit(literal.var));
            }
            Self::Equivalent(a, b) => [a.var, b.var].into_iter().for_each(visit),
            Self::Linear(linear) => {
                visit(linear.control.condition.var);
                linear.terms.iter().for_each(|&(_, var)| visit(var));
            }
            Self::Function(function) => {
                visit(function.result.var);
                function.arguments.iter().for_each(|view| visit(view.var));
            }
            Self::AllDifferent(views) => views.iter().for_each(|view| visit(view.var)),
            Self::Pick(pick) => {
                pick.parts.iter().map(|part| part.1).chain(pick.items.iter().map(|item| item.var)).for_each(visit);
            }
            Self::Disjunctive(tasks) => tasks.iter().for_each(|&(start, _)| visit(start)),
            Self::Global(call) => {
                let values = program[program.calls[*call].arguments].iter().flat_map(|value| program.elements(value));
                values.filter_map(|value| value.var()).for_each(visit);
            }
        }
    }
}

/// A program on its way to being a model.
pub(crate) struct Problem<'p> {
    pub program: &'p Program<'p>,
    variables: Vec<Variable>,
    /// Counts changes to variables. Each variable has the time of its last, and each constraint that of its rewriting.
    clock: u64,
    changed_at: Vec<u64>,
    /// When the last pass began.
    settled_at: u64,
    constraints: Vec<(u64, Constraint)>,
    /// Constraints that have yet to be rewritten for the first time.
    pending: Vec<Constraint>,
    /// Values that have yet to leave their domains.
    removals: Vec<(Var, i64)>,
    /// For a positive literal of a wide variable, an equivalent one of a flag.
    flags: FxHashMap<Literal, Literal>,
    /// Whether this pass has bounded a variable that had no bound.
    found_bound: bool,
    /// Whether stating a constraint has overflowed.
    has_overflowed: bool,
    is_stopped: &'p dyn Fn() -> bool,
}

impl<'p> Problem<'p> {
    /// Simplifies `program`, with the further fact `cutoff`. The values of `visible` variables must all stay possible.
    pub fn simplified(
        program: &'p Program<'p>,
        cutoff: Literal,
        visible: &[Var],
        is_stopped: &'p dyn Fn() -> bool,
    ) -> Result<Self, Failure> {
        let mut problem = Self::stated(program, is_stopped)?;
        problem.enforce(cutoff)?;
        problem.settle()?;
        problem.gather_cliques();
        problem.merge_duplicates()?;
        problem.link_comparisons()?;
        for _ in 0..MAX_ROUNDS {
            let before = problem.clock;
            problem.merge_duplicates()?;
            problem.use_dominance(visible)?;
            if problem.clock == before {
                break;
            }
        }
        problem.gather_picks(visible);
        problem.gather_machines(visible);
        Ok(problem)
    }

    fn stated(program: &'p Program<'p>, is_stopped: &'p dyn Fn() -> bool) -> Result<Self, Failure> {
        let mut problem = Self {
            program,
            variables: Vec::with_capacity(program.domains.len()),
            clock: 0,
            settled_at: 0,
            changed_at: Vec::with_capacity(program.domains.len()),
            constraints: Vec::with_capacity(program.calls.len()),
            pending: Vec::new(),
            removals: Vec::new(),
            flags: FxHashMap::default(),
            found_bound: false,
            has_overflowed: false,
            is_stopped,
        };
        for domain in &program.domains {
            if domain.is_empty() {
                return Err(Failure::Infeasible);
            }
            problem.new_variable(domain.clone());
        }
        for (index, call) in program.calls.iter().enumerate() {
            problem.poll(index)?;
            let arguments = Arguments { program, call };
            match call.predicate.meaning {
                Meaning::Simple(state) => state(&mut problem, arguments),
                Meaning::Logical(state) => state(&mut problem, arguments, arguments.control()),
                Meaning::Global(_) => problem.add(Constraint::Global(index)),
            }
            problem.rewrite_pending()?;
        }
        Ok(problem)
    }

    fn poll(&self, step: usize) -> Result<(), Failure> {
        if step.is_multiple_of(POLL_INTERVAL) && (self.is_stopped)() { Err(Failure::Stopped) } else { Ok(()) }
    }

    pub fn add(&mut self, constraint: Constraint) {
        self.pending.push(constraint);
    }

    pub fn take_constraints(&mut self) -> impl Iterator<Item = Constraint> + use<> {
        std::mem::take(&mut self.constraints).into_iter().map(|(_, constraint)| constraint)
    }

    fn rewrite_pending(&mut self) -> Result<(), Failure> {
        while let Some(constraint) = self.pending.pop() {
            let time = self.clock;
            if let Some(rest) = self.rewrite(constraint)? {
                self.constraints.push((time, rest));
            }
        }
        if self.has_overflowed { Err(Failure::Overflow) } else { Ok(()) }
    }

    fn rewrite(&mut self, constraint: Constraint) -> Rewritten {
        match constraint {
            Constraint::Clause(literals) => self.rewrite_clause(literals),
            Constraint::Equivalent(a, b) => self.equate(a, b).map(|()| None),
            Constraint::AtMostOne(literals) => self.rewrite_group(literals, false),
            Constraint::ExactlyOne(literals) => self.rewrite_group(literals, true),
            Constraint::Linear(linear) => self.rewrite_linear(linear),
            Constraint::Function(function) => self.rewrite_function(function),
            Constraint::AllDifferent(views) => self.rewrite_all_different(views),
            opaque @ (Constraint::Pick(_) | Constraint::Disjunctive(_) | Constraint::Global(_)) => Ok(Some(opaque)),
        }
    }

    /// Rewrites the constraints whose variables have changed, until none has or the passes run out.
    fn settle(&mut self) -> Result<(), Failure> {
        let (mut passes, mut visits) = (0, 0);
        loop {
            self.flush()?;
            if self.settled_at == self.clock
                || (passes >= MAX_PASSES && (!self.found_bound || visits > MAX_VISITS_FOR_BOUNDS))
            {
                return Ok(());
            }
            (self.settled_at, self.found_bound) = (self.clock, false);
            self.refresh_meanings()?;
            self.pass(passes % 2 == 0)?;
            (passes, visits) = (passes + 1, visits + self.constraints.len());
        }
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.rewrite_pending()?;
        while !self.removals.is_empty() {
            self.apply_removals()?;
            self.rewrite_pending()?;
        }
        Ok(())
    }

    /// Passes go each way in turn, so that a chain settles in two whichever way it is listed.
    fn pass(&mut self, is_backward: bool) -> Result<(), Failure> {
        let (count, mut has_holes) = (self.constraints.len(), false);
        for step in 0..count {
            self.poll(step)?;
            let index = if is_backward { count - 1 - step } else { step };
            let (time, constraint) = &mut self.constraints[index];
            let mut is_stale = false;
            constraint.for_each_var(self.program, |var| is_stale |= self.changed_at[var as usize] > *time);
            if is_stale {
                *time = self.clock;
                let constraint = std::mem::replace(constraint, REMOVED);
                match self.rewrite(constraint)? {
                    Some(rest) => self.constraints[index].1 = rest,
                    None => has_holes = true,
                }
                self.rewrite_pending()?;
            }
        }
        if has_holes {
            self.sweep();
        }
        Ok(())
    }

    /// How often each root occurs in the constraints and meanings, and among the visible variables.
    fn count_uses(&mut self, visible: &[Var]) -> Vec<u32> {
        let (constraints, program) = (std::mem::take(&mut self.constraints), self.program);
        let meant: Vec<Var> = self.variables.iter().filter_map(|variable| Some(variable.meaning?.var)).collect();
        let mut uses = vec![0; self.variable_count()];
        let mut count = |var| uses[self.resolve(View::of(var)).var as usize] += 1;
        visible.iter().chain(&meant).copied().for_each(&mut count);
        constraints.iter().for_each(|(_, constraint)| constraint.for_each_var(program, &mut count));
        self.constraints = constraints;
        uses
    }

    fn sweep(&mut self) {
        self.constraints.retain(|(_, constraint)| !matches!(constraint, Constraint::Equivalent(..)));
    }
}

/// Holds the place of a constraint until the next sweep.
const REMOVED: Constraint = Constraint::Equivalent(Literal::TRUE, Literal::TRUE);
