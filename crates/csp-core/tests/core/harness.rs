//! The harness passes the basic constraints, and catches propagators that are broken on purpose.

use csp_core::prelude::*;
use csp_core::testing::{Consistency, Draw, FaultKind, Harness, Subject};

/// A weighted sum against a constant, by one of `≤`, `≠` and `=`.
fn linear(draw: &mut Draw, relation: usize) -> Subject {
    let terms: Vec<(i64, IntVar)> = draw.vars(0..=4).into_iter().map(|x| (draw.value(), x)).collect();
    let (total, bound) = (sum(terms.iter().map(|&(factor, x)| factor * x)), draw.value());
    let constraint = [Expr::le, Expr::ne, Expr::eq][relation](total, bound);
    Subject::new(constraint, move |values| {
        let total: i128 = terms.iter().map(|&(factor, x)| i128::from(factor) * i128::from(values.value(x))).sum();
        [i128::le, i128::ne, i128::eq][relation](&total, &bound.into())
    })
}

#[test]
fn linear_constraints_pass() {
    Harness::new(|draw| linear(draw, 0)).consistency(Consistency::Domain).run().unwrap();
    Harness::new(|draw| linear(draw, 1)).consistency(Consistency::Domain).run().unwrap();
    Harness::new(|draw| linear(draw, 2)).run().unwrap();
}

#[test]
fn sums_of_three_pass() {
    let harness = Harness::new(|draw| {
        let [x, y, z] = [(); 3].map(|()| draw.var());
        Subject::new((x + y).eq(z), move |values| values.value(x) + values.value(y) == values.value(z))
    });
    harness.run().unwrap();
}

#[test]
fn comparisons_of_two_variables_pass() {
    let harness = Harness::new(|draw| {
        let (x, y, relation) = (draw.var(), draw.var(), draw.int(0..=2) as usize);
        Subject::new([IntVar::lt, IntVar::ne, IntVar::eq][relation](x, y), move |values| {
            [i64::lt, i64::ne, i64::eq][relation](&values.value(x), &values.value(y))
        })
    });
    harness.consistency(Consistency::NarrowDomain).run().unwrap();
}

#[test]
fn all_different_passes() {
    Harness::new(|draw| all_different(draw.vars(0..=6))).consistency(Consistency::Domain).run().unwrap();
}

#[test]
fn groups_of_atoms_pass() {
    Harness::new(|draw| at_most_one(draw.atoms(0..=6))).consistency(Consistency::Domain).run().unwrap();
    Harness::new(|draw| exactly_one(draw.atoms(0..=6))).consistency(Consistency::Domain).run().unwrap();
    let clauses = Harness::new(|draw| {
        let atoms = draw.atoms(0..=6);
        Subject::new(any(&atoms), move |values| atoms.iter().any(|&atom| values.is_true(atom)))
    });
    clauses.consistency(Consistency::Domain).run().unwrap();
}

#[test]
fn predicates_pass() {
    let harness = Harness::new(|draw| predicate(draw.vars(0..=3), |v| v.iter().fold(0, |all, v| all ^ v) % 3 == 1));
    harness.consistency(Consistency::Domain).run().unwrap();
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    PrunesTooMuch,
    NeverFails,
    SleepsThroughChanges,
    KeepsStateOverBacktracks,
    DropsPartOfItsReason,
    LiftsItsReasonTooFar,
    ExplainsFromTheFuture,
    AssumesNoNegatives,
    AssumesSmallValues,
    RefutesTooSoon,
}

/// `x + y ≤ z`, which raises only the result and so is not bounds consistent.
#[derive(Clone)]
struct SumAtMost {
    vars: [IntVar; 3],
    bug: Bug,
    highest: i64,
}

impl Propagator for SumAtMost {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.to_vec()
    }

    fn holds(&self, values: Assignment) -> bool {
        let [x, y, z] = self.vars.map(|x| values.value(x));
        x + y <= z
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(self.vars, if self.bug == Bug::SleepsThroughChanges { Wake::Max } else { Wake::Min });
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let [x, y, z] = self.vars;
        let (a, b) = (cx.min(x), cx.min(y));
        self.highest = self.highest.max(a + b);
        let least = match self.bug {
            Bug::PrunesTooMuch => a + b + 1,
            Bug::NeverFails => (a + b).min(cx.max(z)),
            Bug::KeepsStateOverBacktracks => self.highest,
            Bug::AssumesNoNegatives => a.max(0) + b,
            Bug::AssumesSmallValues => i64::from((a + b) as i32),
            _ => a + b,
        };
        cx.set_min(z, least, |why| match self.bug {
            Bug::DropsPartOfItsReason => why.add(x.ge(a)),
            Bug::LiftsItsReasonTooFar => why.all([x.ge(a), y.ge(b - 1)]),
            Bug::ExplainsFromTheFuture => why.later(0),
            _ => why.all([x.ge(a), y.ge(b)]),
        })
    }

    fn refute(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let [x, y, z] = self.vars;
        let spare = i64::from(self.bug == Bug::RefutesTooSoon);
        if cx.min(x) + cx.min(y) > cx.max(z) - spare { cx.fail(no_reason) } else { Ok(()) }
    }

    fn explain(&self, atom: Atom, _: u32, why: &mut Why) {
        why.add(atom);
    }
}

fn harness(bug: Bug) -> Harness<'static> {
    Harness::new(move |draw| SumAtMost { vars: [(); 3].map(|()| draw.var()), bug, highest: i64::MIN })
}

#[test]
fn broken_propagators_are_caught() {
    use FaultKind::*;
    harness(Bug::None).run().unwrap();
    let false_reason = if cfg!(debug_assertions) { Panicked } else { FalseReason };
    for (bug, kinds) in [
        (Bug::PrunesTooMuch, &[LostSolution][..]),
        (Bug::NeverFails, &[WrongSolutions]),
        (Bug::SleepsThroughChanges, &[WrongSolutions]),
        (Bug::KeepsStateOverBacktracks, &[LostSolution]),
        (Bug::DropsPartOfItsReason, &[InvalidReason]),
        (Bug::LiftsItsReasonTooFar, &[InvalidReason]),
        (Bug::ExplainsFromTheFuture, &[false_reason]),
        (Bug::AssumesNoNegatives, &[LostSolution]),
        (Bug::AssumesSmallValues, &[LostSolution, WrongSolutions]),
        (Bug::RefutesTooSoon, &[LostSolution, WrongSolutions]),
    ] {
        let fault = harness(bug).run().err().unwrap_or_else(|| panic!("{bug:?} was not caught"));
        assert!(kinds.contains(&fault.kind), "{bug:?} gave {fault}");
        assert_eq!(harness(bug).run_case(fault.case).unwrap_err().detail, fault.detail);
    }
}

#[test]
fn a_claim_that_is_too_strong_is_caught() {
    let fault = harness(Bug::None).consistency(Consistency::Bounds).run().unwrap_err();
    assert_eq!(fault.kind, FaultKind::WeakFiltering);
}
