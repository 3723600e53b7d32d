//! Random functions and global constraints for the random models.

use std::collections::BTreeSet;
use std::rc::Rc;

use csp_core::prelude::*;

use super::{Maker, Meaning};

type Apply = fn(&[i64]) -> Option<i64>;
type Test = Box<dyn Fn(&[i64]) -> bool>;

impl Maker {
    fn views(&mut self, len: usize) -> (Vec<IntVar>, Meaning<Vec<i64>>) {
        let (vars, meanings): (Vec<_>, Vec<_>) = (0..len).map(|_| self.view()).unzip();
        (vars, Rc::new(move |v| meanings.iter().map(|value| value(v)).collect()))
    }

    /// A function of three views compared with a fourth, which is false where the function is undefined.
    pub(super) fn function(&mut self) -> (Constraint, Meaning<bool>) {
        let (x, values) = self.views(4);
        let (expr, apply): (Expr, Apply) = match self.rng.u8(..10) {
            0 => (x[0] * x[1], |v| Some(v[0] * v[1])),
            1 => ((x[0] + x[2]) / x[1], |v| (v[0] + v[2]).checked_div(v[1])),
            2 => (x[0] % x[1], |v| v[0].checked_rem(v[1])),
            3 => (pow(x[0], 3), |v| Some(v[0].pow(3))),
            4 => (abs(x[0] - x[1]), |v| Some((v[0] - v[1]).abs())),
            5 => (minimum(&x[..3]), |v| Some(v[0].min(v[1]).min(v[2]))),
            6 => (element(&x[..2], x[2]), |v| v[..2].get(v[2] as usize).copied()),
            7 => (element([2, -1, 2], x[0]), |v| [2, -1, 2].get(v[0] as usize).copied()),
            8 => (count(&x[..2], x[2]), |v| Some(i64::from(v[0] == v[2]) + i64::from(v[1] == v[2]))),
            _ => (distinct_count(&x[..3]), |v| Some(BTreeSet::from_iter(&v[..3]).len() as i64)),
        };
        let is_equality = self.rng.bool();
        let holds = move |v: &[i64]| apply(v).is_some_and(|result| result == v[3] || !is_equality && result > v[3]);
        (if is_equality { expr.eq(x[3]) } else { expr.ge(x[3]) }, Rc::new(move |v| holds(&values(v))))
    }

    /// A global constraint on four views.
    pub(super) fn global(&mut self) -> (Constraint, Meaning<bool>) {
        let (x, values) = self.views(4);
        let times = |v: &[i64], value: i64| v.iter().filter(|&&other| other == value).count() as i64;
        let (constraint, holds): (Constraint, Test) = match self.rng.u8(..16) {
            0 => {
                let rows: Vec<[i64; 3]> = (0..60).map(|_| [(); 3].map(|()| self.rng.i64(-1..=2))).collect();
                (table(&x[..3], &rows), Box::new(move |v| rows.iter().any(|row| row == &v[..3])))
            }
            1 => {
                let steps =
                    (-2..=3).flat_map(|symbol| [0, 1].map(|state| (state, symbol, state ^ usize::from(symbol > 0))));
                let holds =
                    |v: &[i64]| v.iter().all(|v| (-2..=3).contains(v)) && v.iter().filter(|&&v| v > 0).count() % 2 == 0;
                (regular(&x, &Automaton::new(0, steps, [0])), Box::new(holds))
            }
            2 => (within(x[0], [-1, 1, 2, 63]), Box::new(|v| [-1, 1, 2, 63].contains(&v[0]))),
            3 => (odd(x.iter().map(|&x| x.ge(1))), Box::new(|v| v.iter().filter(|&&v| v >= 1).count() % 2 == 1)),
            4 => (all_different_except(&x, [0]), Box::new(move |v| v.iter().all(|&a| a == 0 || times(v, a) == 1))),
            5 => (
                global_cardinality(&x[..3], [(0, x[3]), (1, 1.into())]),
                Box::new(move |v| times(&v[..3], 0) == v[3] && times(&v[..3], 1) == 1),
            ),
            6 => (inverse(&x[..2], &x[2..]), Box::new(|v| v == [0, 1, 0, 1] || v == [1, 0, 1, 0])),
            7 => (lex_less(&x[..2], &x[2..]), Box::new(|v| v[..2] < v[2..])),
            8 => (value_precedence([1, 0], &x), Box::new(|v| v.iter().find(|v| (0..=1).contains(*v)) != Some(&0))),
            9 => (subcircuit(&x[..3]), Box::new(|v| BTreeSet::from_iter(&v[..3]) == BTreeSet::from([&0, &1, &2]))),
            10 => (
                connected(x.iter().map(|&x| x.ge(0)), (0..3).map(|node| (node, node + 1, Atom::TRUE))),
                Box::new(|v| v.split(|&v| v < 0).filter(|run| !run.is_empty()).count() < 2),
            ),
            11 => (
                single_loop(2, x.iter().map(|&x| (0, 1, x.ge(1)))),
                Box::new(|v| v.iter().filter(|&&v| v >= 1).count() == 2),
            ),
            12 => (
                disjunctive(x[..3].iter().zip([1, 2, 1])),
                Box::new(|v| BTreeSet::from([v[0], v[1], v[1] + 1, v[2]]).len() == 4),
            ),
            13 => (
                cumulative(x.iter().map(|start| (start, 2, 1)), 2),
                Box::new(move |v| v.iter().all(|&time| times(v, time) + times(v, time - 1) <= 2)),
            ),
            14 => (
                no_overlap([(x[0], x[1], 2, 1), (x[2], x[3], 2, 1)]),
                Box::new(|v| v[1] != v[3] || (v[0] - v[2]).abs() >= 2),
            ),
            _ => (exact_sum([(2, x[0]), (-3, x[1]), (1, x[2])], 1), Box::new(|v| 2 * v[0] - 3 * v[1] + v[2] == 1)),
        };
        (constraint, Rc::new(move |v| holds(&values(v))))
    }
}
