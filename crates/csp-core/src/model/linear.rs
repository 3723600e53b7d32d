//! Reduces expressions to linear forms over variables, and comparisons to the simplest rule that says them.

use num_integer::gcd;

use super::constraint::Node;
use super::expr::Operand;
use super::{Atom, Expr, IntVar, Linear, MAX_VALUE, Model, ModelError, Relation, Rule};

/// Bounds the magnitude of a sum and of its constant, so that propagators can subtract them in an `i128`.
const MAX_SUM: i128 = 1 << 125;

/// A constant plus positive multiples of distinct variables or their negations.
struct LinearForm {
    terms: Vec<(i64, IntVar)>,
    constant: i128,
    /// The least and greatest value of the terms' sum.
    range: (i128, i128),
}

impl Model {
    /// A variable equal to `expr`. This also requires the expression to be defined.
    pub fn var_for(&mut self, expr: impl Into<Expr>) -> IntVar {
        let mut defined = Vec::new();
        let x = self.name_expr(expr.into(), &mut defined);
        defined.into_iter().for_each(|atom| self.post(atom));
        x
    }

    /// A variable equal to `expr`. The atoms under which it is defined are added to `defined`.
    pub(super) fn name_expr(&mut self, expr: Expr, defined: &mut Vec<Atom>) -> IntVar {
        let named = self.linear_form(expr, defined).and_then(|form| {
            let value = |sum: i128| i64::try_from(sum + form.constant).map_err(|_| ModelError::Overflow);
            let (min, max) = (value(form.range.0)?, value(form.range.1)?);
            let x = match form.terms[..] {
                [] => IntVar::constant(min),
                [(1, x)] => x + value(0)?,
                _ => self.define(|model| {
                    let total = model.int_var(min..=max);
                    let terms = form.terms.iter().copied().chain([(1, -total)]).collect();
                    model.post(Rule::Linear(Box::new(Linear {
                        terms,
                        relation: Relation::Equal,
                        bound: -form.constant,
                    })));
                    total
                }),
            };
            self.check(x).map(|()| x)
        });
        named.unwrap_or_else(|error| {
            self.reject(error);
            IntVar::constant(0)
        })
    }

    /// The simplest node for `expr` standing in `relation` to 0.
    pub(super) fn comparison(&mut self, expr: Expr, relation: Relation, defined: &mut Vec<Atom>) -> Node {
        let LinearForm { mut terms, constant, range: (min, max) } = match self.linear_form(expr, defined) {
            Ok(form) => form,
            Err(error) => {
                self.reject(error);
                return Node::Atom(Atom::TRUE);
            }
        };
        let bound = -constant;
        let divisor = terms.iter().fold(0, |divisor, &(coefficient, _)| gcd(divisor, coefficient.into())).max(1);
        let is_settled = match relation {
            Relation::AtMost => bound < min || bound >= max,
            Relation::Equal | Relation::NotEqual => min == max || bound < min || bound > max || bound % divisor != 0,
        };
        if is_settled {
            return Node::Atom(relation.holds(min, bound).into());
        }
        terms.iter_mut().for_each(|(coefficient, _)| *coefficient /= divisor as i64);
        let bound = bound.div_euclid(divisor);
        match (&terms[..], i64::try_from(bound)) {
            (&[(1, x)], Ok(bound)) => Node::Atom(match relation {
                Relation::Equal => x.eq(bound),
                Relation::NotEqual => x.ne(bound),
                Relation::AtMost => x.le(bound),
            }),
            (&[(1, x), (1, y)], Ok(bound))
                if bound.unsigned_abs() <= MAX_VALUE as u64 && self.check(bound - y).is_ok() =>
            {
                // Plain variables suit the engines better than negated ones.
                let (x, y) =
                    if x.is_negated() && relation != Relation::AtMost { (-x, y - bound) } else { (x, bound - y) };
                Node::Rule(match relation {
                    Relation::Equal => Rule::Equal(x, y),
                    Relation::NotEqual => Rule::NotEqual(x, y),
                    Relation::AtMost => Rule::LessEqual(x, y),
                })
            }
            _ => Node::Rule(Rule::Linear(Box::new(Linear { terms, relation, bound }))),
        }
    }

    fn linear_form(&mut self, expr: Expr, defined: &mut Vec<Atom>) -> Result<LinearForm, ModelError> {
        if let Some(error) = expr.error {
            return Err(*error);
        }
        let mut constant = Some(expr.constant);
        let mut add_constant =
            |a: i64, b: i64| constant = constant.and_then(|c| c.checked_add(i128::from(a) * i128::from(b)));
        let mut weighted = Vec::with_capacity(expr.terms.len());
        for (coefficient, operand) in expr.terms {
            let x = match operand {
                Operand::Var(x) => x,
                Operand::Call(call) => {
                    let arguments: Vec<_> = call.arguments.iter().map(|e| self.name_expr(e.clone(), defined)).collect();
                    let result = self.define(|model| (call.define)(model, &arguments));
                    defined.extend(Some(result.defined).filter(|&atom| atom != Atom::TRUE));
                    result.value
                }
            };
            self.check(x)?;
            let domain = &self.domains[x.index()];
            if domain.min() == domain.max() {
                add_constant(coefficient, x.from_base(domain.min()));
            } else {
                add_constant(coefficient, x.offset);
                weighted.push((x.base(), i128::from(coefficient) * i128::from(x.side.orient(1))));
            }
        }
        weighted.sort_by_key(|&(x, _)| x.index());
        let (mut terms, mut range, mut magnitude) = (Vec::with_capacity(weighted.len()), (0, 0), 0);
        for repeats in weighted.chunk_by(|a, b| a.0.index() == b.0.index()) {
            let (x, weight) = (repeats[0].0, repeats.iter().map(|&(_, weight)| weight).sum::<i128>());
            let coefficient = i64::try_from(weight.abs()).map_err(|_| ModelError::Overflow)?;
            let domain = &self.domains[x.index()];
            let (a, b) = (weight * i128::from(domain.min()), weight * i128::from(domain.max()));
            magnitude += a.abs().max(b.abs());
            if magnitude > MAX_SUM {
                return Err(ModelError::Overflow);
            }
            range = (range.0 + a.min(b), range.1 + a.max(b));
            if weight != 0 {
                terms.push((coefficient, if weight > 0 { x } else { -x }));
            }
        }
        let constant = constant.filter(|c| (-MAX_SUM..=MAX_SUM).contains(c)).ok_or(ModelError::Overflow)?;
        Ok(LinearForm { terms, constant, range })
    }
}

impl Linear {
    /// The linear constraint that holds exactly where this one does not.
    pub(super) fn opposite(&self) -> Self {
        match self.relation {
            Relation::Equal => Self { relation: Relation::NotEqual, ..self.clone() },
            Relation::NotEqual => Self { relation: Relation::Equal, ..self.clone() },
            Relation::AtMost => Self { bound: -self.bound - 1, ..self.mirrored() },
        }
    }
}
