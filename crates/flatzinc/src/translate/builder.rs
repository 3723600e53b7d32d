//! Makes a model of a simplified problem.

use csp_core::prelude::{self as core, Atom, Domain, Expr, IntVar, Model};
use csp_core::{MAX_VALUE, ModelError, Relation, Rule};
use smallvec::SmallVec;

use crate::Error;
use crate::predicates::{Arguments, Meaning};
use crate::program::{UNBOUNDED, Var};
use crate::simplify::{Constraint, Function, Linear, Literal, Operation, Pick, Problem, Test, View};

/// The furthest that a domain is cut off. It leaves room for the offsets of views.
pub(crate) const WIDEST_REACH: i64 = 1 << 61;

/// Up to this many values, clauses beat a propagator for a conditional equality: by up to 3 times on the benchmarks.
const MAX_CLAUSAL_VALUES: u64 = 16;

/// A variable whose domain was cut off, and where.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub var: Var,
    pub min: i64,
    pub max: i64,
}

pub(crate) struct Builder<'p> {
    pub problem: Problem<'p>,
    pub model: Model,
    /// For each open root that has no meaning.
    vars: Vec<Option<IntVar>>,
    pub cuts: Vec<Cut>,
}

impl<'p> Builder<'p> {
    /// Declares the variables. A side of a domain that has no bound is cut off at about `reach`.
    pub fn new(problem: Problem<'p>, reach: i64) -> Result<Self, Error> {
        let (mut model, mut cuts) = (Model::new(), Vec::new());
        let mut declare = |var: Var| {
            let domain = problem.domain(var);
            let cut_off = |bound: i64, opposite: i64| match bound {
                UNBOUNDED => reach.max(opposite.saturating_mul(2)).min(WIDEST_REACH),
                _ if bound > MAX_VALUE => WIDEST_REACH,
                _ => bound,
            };
            let (min, max) = (-cut_off(-domain.min(), -domain.max()), cut_off(domain.max(), domain.min()));
            if (min, max) == (domain.min(), domain.max()) {
                return Ok(model.int_var(domain.clone()));
            }
            cuts.push(Cut { var, min, max });
            let domain = Some(domain.intersection(&(min..=max).into())).filter(|domain| !domain.is_empty());
            domain.map(|domain| model.int_var(domain)).ok_or(ModelError::Overflow)
        };
        let is_needed = |var| problem.is_open(var) && problem.meaning(var).is_none();
        let vars = (0..problem.variable_count() as Var).map(|var| is_needed(var).then(|| declare(var)).transpose());
        let vars = vars.collect::<Result<_, _>>()?;
        Ok(Self { problem, model, vars, cuts })
    }

    pub fn var(&mut self, view: View) -> IntVar {
        let view = self.problem.resolve(view);
        let root = match (self.vars[view.var as usize], self.problem.meaning(view.var)) {
            (Some(x), _) => x,
            (None, Some(meaning)) => {
                let atom = self.atom(meaning);
                self.model.indicator(atom) + self.problem.domain(view.var).min()
            }
            (None, None) => IntVar::constant(0),
        };
        (if view.is_negated { -root } else { root }) + view.offset
    }

    pub fn vars(&mut self, views: impl IntoIterator<Item = View>) -> Vec<IntVar> {
        views.into_iter().map(|view| self.var(view)).collect()
    }

    pub fn atom(&mut self, literal: Literal) -> Atom {
        let Literal { var, value, test } = self.problem.normal(literal);
        let x = self.vars[var as usize].unwrap_or(IntVar::constant(0));
        match test {
            Test::AtLeast => x.ge(value),
            Test::Below => x.lt(value),
            Test::Equal => x.eq(value),
            Test::NotEqual => x.ne(value),
        }
    }

    pub fn atoms(&mut self, literals: impl IntoIterator<Item = Literal>) -> Vec<Atom> {
        literals.into_iter().map(|literal| self.atom(literal)).collect()
    }

    pub fn post_all(&mut self) -> Result<(), Error> {
        for constraint in self.problem.take_constraints() {
            let stated: core::Constraint = match constraint {
                Constraint::Clause(literals) => Rule::Clause(self.atoms(literals)).into(),
                Constraint::Equivalent(a, b) => self.atom(a).iff(self.atom(b)),
                Constraint::AtMostOne(literals) => core::at_most_one(self.atoms(literals)),
                Constraint::ExactlyOne(literals) => core::exactly_one(self.atoms(literals)),
                Constraint::Linear(linear) if self.post_by_values(&linear) => continue,
                Constraint::Linear(linear) => self.linear(&linear),
                Constraint::Function(function) => self.function(&function),
                Constraint::AllDifferent(items) => core::all_different(self.vars(items)),
                Constraint::Disjunctive(tasks) => {
                    core::disjunctive(tasks.into_iter().map(|(start, duration)| (self.var(View::of(start)), duration)))
                }
                Constraint::Pick(pick) => {
                    self.post_pick(&pick);
                    continue;
                }
                Constraint::Global(index) => {
                    self.post_global(index)?;
                    continue;
                }
            };
            self.model.post(stated);
        }
        Ok(self.model.validate()?)
    }

    /// Posts a clause for each combination of values of the parts.
    fn post_pick(&mut self, Pick { parts, offset, places, items, value }: &Pick) {
        let mut cases = vec![(SmallVec::<[Atom; 3]>::new(), *offset)];
        for &(weight, var) in parts {
            let x = self.var(View::of(var));
            let domain = self.model.domain(x);
            let extend = |(unless, place): &(SmallVec<_>, i128), value: i64| {
                let place = place.saturating_add(i128::from(weight) * i128::from(value));
                (unless.iter().copied().chain([x.ne(value)]).collect(), place)
            };
            cases = cases.iter().flat_map(|case| domain.values().map(move |value| extend(case, value))).collect();
        }
        for (unless, place) in cases {
            let place = i64::try_from(place).ok().filter(|&place| places.contains(place));
            let picked = place.map_or(Atom::FALSE, |place| self.atom(items[place as usize].equals((*value).into())));
            self.model.post(Rule::Clause([&unless[..], &[picked]].concat()));
        }
    }

    fn post_global(&mut self, index: usize) -> Result<(), Error> {
        let program = self.problem.program;
        let call = &program.calls[index];
        let Meaning::Global(state) = call.predicate.meaning else { unreachable!("only globals are kept as calls") };
        self.model.validate()?;
        let constraint = state(self, Arguments { program, call });
        self.model.post(constraint);
        self.model.validate().map_err(|error| program.error_at(call, error.to_string()))
    }

    /// Posts a conditional `x = y` or `x ≠ y` as clauses for each value, if there are few. Returns whether it did.
    fn post_by_values(&mut self, linear: &Linear) -> bool {
        let (&[(a @ (1 | -1), x), (b @ (1 | -1), y)], Ok(bound)) = (&linear.terms[..], i32::try_from(linear.bound))
        else {
            return false;
        };
        let is_small = |var| self.problem.domain(var).size() <= MAX_CLAUSAL_VALUES;
        if linear.relation == Relation::AtMost
            || linear.control.condition == Literal::TRUE
            || !is_small(x)
            || !is_small(y)
        {
            return false;
        }
        let x = self.var(View { var: x, is_negated: a < 0, offset: 0 });
        let y = self.var(View { var: y, is_negated: b > 0, offset: bound.into() });
        for half in linear.implications() {
            let (unless, is_equal) = (!self.atom(half.control.condition), half.relation == Relation::Equal);
            for (x, y) in [(x, y), (y, x)].into_iter().take(if is_equal { 2 } else { 1 }) {
                for value in self.model.domain(x).values() {
                    let then = if is_equal { y.eq(value) } else { y.ne(value) };
                    self.model.post(Rule::Clause(vec![unless, x.ne(value), then]));
                }
            }
        }
        true
    }

    fn linear(&mut self, linear: &Linear) -> core::Constraint {
        if let (true, Relation::Equal, Literal::TRUE, Ok(total)) =
            (linear.wants_holes, linear.relation, linear.control.condition, linear.bound.try_into())
        {
            return core::exact_sum(linear.terms.iter().map(|&(weight, var)| (weight, self.var(View::of(var)))), total);
        }
        let mut difference = constant(-linear.bound);
        for &(coefficient, var) in &linear.terms {
            difference += self.var(View::of(var)) * coefficient;
        }
        let comparison = match linear.relation {
            Relation::Equal => difference.eq(0),
            Relation::NotEqual => difference.ne(0),
            Relation::AtMost => difference.le(0),
        };
        match linear.control.condition {
            Literal::TRUE => comparison,
            condition if linear.control.is_reified => self.atom(condition).iff(comparison),
            condition => self.atom(condition).implies(comparison),
        }
    }

    fn function(&mut self, Function { operation, arguments, result }: &Function) -> core::Constraint {
        let z = self.var(*result);
        let mut pair = || (self.var(arguments[0]), self.var(arguments[1]));
        match *operation {
            Operation::Product => apply(core::is_product, z, pair()),
            Operation::Quotient => apply(core::is_quotient, z, pair()),
            Operation::Remainder => apply(core::is_remainder, z, pair()),
            Operation::Power => apply(core::is_power, z, pair()),
            Operation::Abs => core::is_abs(z, self.var(arguments[0])),
            Operation::Maximum => core::is_maximum(z, self.vars(arguments.iter().copied())),
            Operation::Element => self.element(z, arguments[0], |place| arguments[place + 1]),
            Operation::Lookup(table) => {
                let table = &self.problem.program[table];
                self.element(z, arguments[0], |place| table[place].into())
            }
        }
    }

    /// Passes on only the part of an array that the index can reach.
    fn element(&mut self, z: IntVar, index: View, item: impl Fn(usize) -> View) -> core::Constraint {
        let index = self.var(index);
        let places: Domain = self.model.domain(index);
        let reachable =
            (places.min()..=places.max()).map(|place| if places.contains(place) { place } else { places.min() });
        core::is_element(z, self.vars(reachable.map(|place| item(place as usize))), index - places.min())
    }
}

fn apply(
    function: fn(IntVar, IntVar, IntVar) -> core::Constraint,
    z: IntVar,
    (x, y): (IntVar, IntVar),
) -> core::Constraint {
    function(z, x, y)
}

/// A constant that may need more than 64 bits.
fn constant(value: i128) -> Expr {
    const HALF: i64 = 1 << 62;
    match i64::try_from(value) {
        Ok(value) => value.into(),
        Err(_) => constant(value / i128::from(HALF)) * HALF + (value % i128::from(HALF)) as i64,
    }
}
