//! Random models, each with its meaning as a closure that owes nothing to the solver.

mod globals;

use std::collections::BTreeSet;
use std::rc::Rc;

use csp_core::prelude::*;
use fastrand::Rng;

type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;

pub struct RandomModel {
    pub model: Model,
    pub vars: Vec<IntVar>,
    /// How many of `vars`, from the first, make up the answer.
    pub answer_len: usize,
    /// Every assignment of `vars` that meets the constraints, by brute force.
    pub solutions: BTreeSet<Vec<i64>>,
}

impl RandomModel {
    pub fn new(seed: u64) -> Self {
        let mut maker = Maker { rng: Rng::with_seed(seed), vars: Vec::new(), domains: Vec::new() };
        let mut model = Model::new();
        for _ in 0..maker.rng.usize(3..=7) {
            let values = maker.domain();
            maker.vars.push(model.int_var(values.clone()));
            maker.domains.push(values);
        }
        let mut meanings = Vec::new();
        for index in 0..maker.rng.usize(1..=8) {
            let (constraint, meaning) = maker.constraint(2);
            model.clue(format!("clue {index}"), constraint);
            meanings.push(meaning);
        }
        let answer_len = if maker.rng.bool() { maker.vars.len() } else { maker.rng.usize(..maker.vars.len()) };
        model.answer(&maker.vars[..answer_len]);
        let mut assignments = vec![Vec::new()];
        for domain in &maker.domains {
            let extend =
                |start: &Vec<i64>| domain.iter().map(|&value| [start, &[value][..]].concat()).collect::<Vec<_>>();
            assignments = assignments.iter().flat_map(extend).collect();
        }
        let solutions = assignments.into_iter().filter(|values| meanings.iter().all(|holds| holds(values))).collect();
        Self { model, vars: maker.vars, answer_len, solutions }
    }

    /// The distinct answers, sorted.
    pub fn answers(&self) -> Vec<Vec<i64>> {
        let answers: BTreeSet<_> = self.solutions.iter().map(|values| values[..self.answer_len].to_vec()).collect();
        answers.into_iter().collect()
    }
}

struct Maker {
    rng: Rng,
    vars: Vec<IntVar>,
    domains: Vec<Vec<i64>>,
}

impl Maker {
    /// A few small values, and sometimes a far one that makes the span just narrow, just wide, or huge.
    fn domain(&mut self) -> Vec<i64> {
        let first = self.rng.i64(-2..=1);
        let mut values: Vec<i64> =
            (first..first + self.rng.i64(1..=4)).filter(|&v| v == first || self.rng.u8(..5) > 0).collect();
        if self.rng.u8(..3) == 0 {
            values.push(first + self.rng.choice([62, 63, 64, -64, 2000, -1_000_000]).unwrap());
        }
        values
    }

    fn view(&mut self) -> (IntVar, Meaning<i64>) {
        let (index, offset) = (self.rng.usize(..self.vars.len()), self.rng.choice([0, 0, 0, 1, -1, 2]).unwrap());
        match self.rng.u8(..12) {
            0 => (IntVar::constant(offset), Rc::new(move |_| offset)),
            1 => (offset - self.vars[index], Rc::new(move |v| offset - v[index])),
            _ => (self.vars[index] + offset, Rc::new(move |v| v[index] + offset)),
        }
    }

    fn atom(&mut self) -> (Atom, Meaning<bool>) {
        let ((x, value), k) = (self.view(), self.rng.i64(-2..=3));
        match self.rng.u8(..4) {
            0 => (x.eq(k), Rc::new(move |v| value(v) == k)),
            1 => (x.ne(k), Rc::new(move |v| value(v) != k)),
            2 => (x.le(k), Rc::new(move |v| value(v) <= k)),
            _ => (x.gt(k), Rc::new(move |v| value(v) > k)),
        }
    }

    fn several<T, M>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> (T, M)) -> (Vec<T>, Vec<M>) {
        (0..self.rng.usize(..=most).max(self.rng.usize(..=most))).map(|_| make(self)).unzip()
    }

    fn expr(&mut self) -> (Expr, Meaning<i64>) {
        let (terms, values) = self.several(3, |maker| -> (Expr, Meaning<i64>) {
            let factor = maker.rng.choice([1, 1, 1, -1, 2, -3, 0]).unwrap();
            if maker.rng.u8(..5) == 0 {
                let (atom, holds) = maker.atom();
                return (factor * atom, Rc::new(move |v| factor * i64::from(holds(v))));
            }
            let (x, value) = maker.view();
            (factor * x, Rc::new(move |v| factor * value(v)))
        });
        (sum(terms), Rc::new(move |v| values.iter().map(|value| value(v)).sum()))
    }

    fn constraint(&mut self, depth: u32) -> (Constraint, Meaning<bool>) {
        let true_among =
            |meanings: Vec<Meaning<bool>>| move |v: &[i64]| meanings.iter().filter(|holds| holds(v)).count();
        if self.rng.u8(..4) == 0 {
            return if self.rng.bool() { self.function() } else { self.global() };
        }
        match self.rng.u8(..if depth == 0 { 9 } else { 15 }) {
            0..=3 => {
                let ((left, a), (right, b)) = (
                    if self.rng.bool() {
                        self.expr()
                    } else {
                        let (x, a) = self.view();
                        (x.into(), a)
                    },
                    self.view(),
                );
                match self.rng.u8(..5) {
                    0 => (left.eq(right), Rc::new(move |v| a(v) == b(v))),
                    1 | 2 => (left.ne(right), Rc::new(move |v| a(v) != b(v))),
                    3 => (left.le(right), Rc::new(move |v| a(v) <= b(v))),
                    _ => (left.gt(right), Rc::new(move |v| a(v) > b(v))),
                }
            }
            4 => {
                let (vars, values) = self.several(4, Self::view);
                let distinct =
                    move |v: &[i64]| values.iter().map(|value| value(v)).collect::<BTreeSet<_>>().len() == values.len();
                (all_different(vars), Rc::new(distinct))
            }
            5 => {
                let (atoms, meanings) = self.several(4, Self::atom);
                let count = true_among(meanings);
                if self.rng.bool() {
                    (exactly_one(atoms), Rc::new(move |v| count(v) == 1))
                } else {
                    (at_most_one(atoms), Rc::new(move |v| count(v) <= 1))
                }
            }
            6 => {
                let ((x, a), (y, b)) = (self.expr(), self.view());
                (predicate([x, y.into()], |v| (v[0] ^ v[1]) % 3 != 0), Rc::new(move |v| (a(v) ^ b(v)) % 3 != 0))
            }
            7 | 8 => {
                let (atoms, meanings) = self.several(4, Self::atom);
                let count = true_among(meanings);
                (any(atoms), Rc::new(move |v| count(v) >= 1))
            }
            9..=11 => {
                let (parts, meanings) = self.several(3, |maker| maker.constraint(depth - 1));
                let (len, count) = (parts.len(), true_among(meanings));
                if self.rng.u8(..4) == 0 {
                    (all(parts), Rc::new(move |v| count(v) == len))
                } else {
                    (any(parts), Rc::new(move |v| count(v) > 0))
                }
            }
            kind => {
                let ((p, a), (q, b)) = (self.constraint(depth - 1), self.constraint(depth - 1));
                match kind {
                    12 => (p.implies(q), Rc::new(move |v| !a(v) || b(v))),
                    13 => (p.iff(q), Rc::new(move |v| a(v) == b(v))),
                    _ => (p ^ q, Rc::new(move |v| a(v) != b(v))),
                }
            }
        }
    }
}
