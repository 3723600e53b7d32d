//! How far out a solution can hide, where variables have no bounds.
//!
//! Once the bounded variables are fixed and each disjunction is decided, what is left is a system of linear
//! inequalities. If that has an integer solution, or an optimal one, it has one no larger than the number of variables
//! times its largest subdeterminant (Schrijver, *Theory of Linear and Integer Programming*, section 17.1). The
//! product of the rows' norms bounds the determinant, and rows that compare two variables add nothing to it.

use super::{Constraint, INFINITE, Operation, Problem, View};
use crate::program::{UNBOUNDED, Var};

impl Problem<'_> {
    /// A magnitude within which to look for the variables without bounds. It is infinite if none is known.
    pub fn solution_bound(&mut self) -> f64 {
        let unbounded: Vec<Var> = (0..self.variable_count() as Var)
            .filter(|&var| self.is_open(var) && self.magnitude(View::of(var)) == INFINITE)
            .collect();
        if unbounded.is_empty() {
            return 0.0;
        }
        let ends = unbounded.iter().flat_map(|&var| self.domain(var).ranges().flat_map(|r| [*r.start(), *r.end()]));
        let meanings = (0..self.variable_count() as Var).filter_map(|flag| self.meaning(flag));
        let compared = meanings.filter(|meaning| self.magnitude(View::of(meaning.var)) == INFINITE).map(|l| l.value);
        let mut constants =
            ends.chain(compared).map(i64::abs).filter(|&end| end != UNBOUNDED).max().unwrap_or(0) as f64;
        let (constraints, mut norms) = (std::mem::take(&mut self.constraints), Vec::new());
        for (_, constraint) in &constraints {
            if let Some((norm, constant)) = self.measure(constraint) {
                norms.push(norm);
                constants += constant + 1.0;
            }
        }
        self.constraints = constraints;
        norms.sort_unstable_by(|a, b| b.total_cmp(a));
        2.0 * (unbounded.len() + 1) as f64 * (constants + 1.0) * norms.iter().take(unbounded.len()).product::<f64>()
    }

    /// If a constraint has variables without bounds: the product of the norms of its rows, and their largest constant.
    fn measure(&mut self, constraint: &Constraint) -> Option<(f64, f64)> {
        let (program, mut scope) = (self.program, Vec::new());
        constraint.for_each_var(program, |var| scope.push(var));
        let mut size = |x: View| {
            let x = self.resolve(x);
            Some(self.magnitude(x)).filter(|&magnitude| magnitude < INFINITE).map(|magnitude| magnitude as f64)
        };
        let open = scope.iter().filter(|&&var| size(View::of(var)).is_none()).count();
        if open == 0 {
            return None;
        }
        let mut total = |views: &mut dyn Iterator<Item = View>| -> f64 {
            views.map(|x| size(x).unwrap_or(x.offset.unsigned_abs() as f64)).sum()
        };
        Some(match constraint {
            Constraint::Clause(literals) | Constraint::AtMostOne(literals) | Constraint::ExactlyOne(literals) => {
                (1.0, total(&mut literals.iter().map(|literal| View::constant(literal.value))))
            }
            Constraint::Linear(linear) => {
                let (mut norm, mut constant) =
                    (0.0, linear.bound.abs() as f64 + linear.control.condition.value.abs() as f64);
                for &(coefficient, var) in &linear.terms {
                    match size(View::of(var)) {
                        Some(magnitude) => constant += coefficient.abs() as f64 * magnitude,
                        None => norm += coefficient.abs() as f64,
                    }
                }
                (if norm <= open.min(2) as f64 { 1.0 } else { norm }, constant)
            }
            Constraint::Function(function) => {
                let constant = total(&mut function.arguments.iter().copied().chain([function.result]));
                let factor = match (function.operation, &function.arguments[..]) {
                    (Operation::Product, &[x, y]) => size(x).or(size(y)),
                    (Operation::Quotient | Operation::Remainder, &[_, divisor]) => size(divisor),
                    (Operation::Power, _) => None,
                    _ => Some(0.0),
                };
                let norm = factor.map_or(f64::INFINITY, |factor| factor + 1.0);
                (norm, constant * norm)
            }
            Constraint::AllDifferent(items) => (1.0, total(&mut items.iter().copied()) + items.len() as f64),
            Constraint::Pick(pick) => (1.0, total(&mut pick.items.iter().copied().chain([View::constant(pick.value)]))),
            Constraint::Disjunctive(tasks) => (
                1.0,
                total(&mut tasks.iter().flat_map(|&(start, duration)| [View::of(start), View::constant(duration)])),
            ),
            Constraint::Equivalent(..) => unreachable!("none outlasts a pass"),
            // The rows of a global have unit coefficients, and at most one for each variable is in a basis.
            Constraint::Global(call) => {
                let values = program[program.calls[*call].arguments].iter().flat_map(|value| program.elements(value));
                (3_f64.powi(open.min(1000) as i32), total(&mut values.map(|&value| value.into())))
            }
        })
    }
}
