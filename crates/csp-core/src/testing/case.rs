//! One case: a model, its solutions by brute force, and the checks against them.

use std::fmt;
use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{Consistency, Draw, FaultKind, Subject};
use crate::compile::compile;
use crate::engine::{Domains, Engine, Halt};
use crate::heuristics::{value, var};
use crate::limits::Limits;
use crate::model::{Assignment, Atom, IntVar, Model, ModelError, combinations};
use crate::search::{Propagation, Strategy};
use crate::solver::Outcome;

/// Thousands of times what a case takes.
const PATIENCE: Duration = Duration::from_secs(20);
/// The rounds of decisions in one walk through the search tree.
const WALK_STEPS: usize = 40;

type Checked = Result<(), (FaultKind, String)>;

pub(super) struct Case {
    model: Model,
    /// The variables that were drawn. They come first in the model, and any others are helpers.
    vars: Vec<IntVar>,
    /// The values of `vars` in each solution, sorted.
    solutions: Vec<Vec<i64>>,
    consistency: Option<Consistency>,
    may_overflow: bool,
    seed: u64,
}

impl Case {
    pub fn new(mut draw: Draw, subject: Subject, consistency: Option<Consistency>) -> Self {
        let (Subject { constraint, meaning }, form) = (subject, draw.rng.u8(..8));
        let is_plain = form > 2;
        let condition = if is_plain || form == 0 { is_plain.into() } else { draw.atom() };
        let (may_overflow, mut model) = (draw.may_overflow(), draw.model);
        let vars: Vec<IntVar> = model.variables().collect();
        model.post(match form {
            0 => !constraint,
            1 => condition.iff(constraint),
            2 => condition.implies(constraint),
            _ => constraint,
        });
        let declared: Vec<_> = vars.iter().map(|&x| model.domain(x)).collect();
        let mut solutions = combinations(&declared, u64::MAX).unwrap_or_default();
        solutions.retain(|solution| {
            let value = |index: usize| solution[index - 1];
            let values = Assignment::new(&value);
            meaning(values) == values.is_true(condition) || form == 2 && !values.is_true(condition)
        });
        let bounds = draw.views.iter().map(|&x| model.domain(x)).flat_map(|domain| [domain.min(), domain.max()]);
        let is_narrow = bounds.chain([0]).all(|bound| bound.abs() < 32) && !may_overflow;
        let consistency = consistency
            .filter(|&claim| is_plain && !draw.has_repeats && (is_narrow || claim != Consistency::NarrowDomain));
        Self { model, vars, solutions, consistency, may_overflow, seed: draw.rng.u64(..) }
    }

    pub fn check(&self) -> Checked {
        match self.model.validate() {
            Err(ModelError::Overflow) if self.may_overflow => return Ok(()),
            Err(error) => return Err((FaultKind::Refused, error.to_string())),
            Ok(()) => {}
        }
        self.walk(false)?;
        self.enumerate(Propagation::Full)?;
        self.walk(true)?;
        self.enumerate(Propagation::Learn)
    }

    fn enumerate(&self, level: Propagation) -> Checked {
        let strategy = Strategy::default().propagation(level).var_order(var::random()).value_order(value::random());
        let mut solver = self.model.solver().strategy(strategy).seed(self.seed).time_limit(PATIENCE);
        let mut search = solver.solutions().map_err(|error| (FaultKind::Refused, error.to_string()))?;
        let mut found = Vec::new();
        for solution in search.by_ref() {
            found.push(solution.values(&self.vars));
            if !self.model.accepts(&solution) {
                return Err((FaultKind::WrongSolutions, format!("{level:?} search gave {solution:?}, against a rule")));
            }
        }
        if search.stopped().is_some() {
            return Err((FaultKind::Stalled, format!("{level:?} search")));
        }
        found.sort_unstable();
        let place = (0..found.len().max(self.solutions.len())).find(|&i| found.get(i) != self.solutions.get(i));
        place.map_or(Ok(()), |place| {
            let (found, expected) = (found.get(place), self.solutions.get(place));
            Err((FaultKind::WrongSolutions, format!("{level:?} search gave {found:?} where {expected:?} was due")))
        })
    }

    /// Takes random decisions and backtracks, and checks the state after each.
    fn walk(&self, learns: bool) -> Checked {
        let (mut rng, mut engine) = (Rng::with_seed(self.seed), compile(&self.model, Some(Propagation::Full)));
        engine.set_learning(learns);
        let alarm = Limits { time: Some(PATIENCE), ..Limits::default() }.start();
        let (mut decisions, mut verified) = (Vec::<Vec<Atom>>::new(), FxHashSet::default());
        for _ in 0..WALK_STEPS {
            let has_failed = match engine.propagate(&alarm) {
                Err(Halt::Interrupted(_)) => return Err((FaultKind::Stalled, format!("after {decisions:?}"))),
                outcome => outcome.is_err(),
            };
            self.check_domains((!has_failed).then(|| engine.domains()), &decisions.concat())?;
            let is_leaf = has_failed || self.vars.iter().all(|&x| engine.domains().is_fixed(x));
            if learns && is_leaf && engine.level() > 0 {
                self.check_reasons(&engine, has_failed, &mut verified)?;
            }
            if is_leaf && decisions.is_empty() {
                break;
            } else if is_leaf {
                decisions.truncate(rng.usize(..decisions.len()).min(rng.usize(..decisions.len())));
                engine.backtrack(decisions.len());
            }
            engine.push_level();
            decisions.push((0..rng.usize(1..=2)).filter_map(|_| self.decide(&mut engine, &mut rng)).collect());
        }
        Ok(())
    }

    fn decide(&self, engine: &mut Engine, rng: &mut Rng) -> Option<Atom> {
        let domains = engine.domains();
        let x = rng.choice(self.vars.iter().copied().filter(|&x| !domains.is_fixed(x)).collect::<Vec<_>>())?;
        let value = rng.choice(domains.values(x).collect::<Vec<_>>())?;
        let bound = if value == domains.min(x) { x.le(value) } else { x.ge(value) };
        let atom = rng.choice([x.eq(value), x.ne(value), bound, !bound])?;
        engine.decide(atom).ok().map(|()| atom)
    }

    /// The solutions in which all of `atoms` hold. None of them may be on a helper.
    fn meeting<'a>(&'a self, atoms: &'a [Atom]) -> impl Iterator<Item = &'a Vec<i64>> {
        let value = |solution: &[i64], x: IntVar| x.index().checked_sub(1).map_or(0, |place| solution[place]);
        self.solutions.iter().filter(move |s| atoms.iter().all(|atom| atom.holds_for(value(s, atom.var()))))
    }

    /// Checks what propagation left, which is nothing after a failure.
    fn check_domains(&self, domains: Option<&Domains>, decisions: &[Atom]) -> Checked {
        let due: Vec<_> = self.meeting(decisions).collect();
        let is_kept = |s: &[i64]| domains.is_some_and(|d| self.vars.iter().zip(s).all(|(&x, &v)| d.contains(x, v)));
        if let Some(lost) = due.iter().find(|solution| !is_kept(solution)) {
            return Err((FaultKind::LostSolution, format!("{lost:?} is pruned after {decisions:?}")));
        }
        let (Some(domains), Some(consistency)) = (domains, self.consistency) else { return Ok(()) };
        let has_holes = |x| domains.size(x) <= domains.max(x).abs_diff(domains.min(x));
        if consistency == Consistency::Bounds && self.vars.iter().any(|&x| has_holes(x)) {
            return Ok(());
        }
        for (place, &x) in self.vars.iter().enumerate() {
            let is_claimed =
                |&v: &i64| consistency != Consistency::Bounds || v == domains.min(x) || v == domains.max(x);
            if let Some(value) = domains.values(x).filter(is_claimed).find(|&v| due.iter().all(|s| s[place] != v)) {
                return Err((FaultKind::WeakFiltering, format!("{x:?} keeps {value} after {decisions:?}")));
            }
        }
        Ok(())
    }

    fn check_reasons(&self, engine: &Engine, has_failed: bool, verified: &mut FxHashSet<Vec<Atom>>) -> Checked {
        let inferences = engine.inferences(has_failed).map_err(|(atom, untrue)| {
            (FaultKind::FalseReason, format!("{untrue:?} did not hold when {atom:?} was inferred"))
        })?;
        let mut solver = self.model.solver().propagation(Propagation::Full).time_limit(PATIENCE);
        for (atom, reason) in inferences {
            let nogood = [&reason[..], &[!atom]].concat();
            if !verified.insert(nogood.clone()) {
                continue;
            }
            // Brute force knows nothing of helpers, so there the judge is plain search, which uses no reason.
            let counterexample = if nogood.iter().all(|atom| atom.var().index() <= self.vars.len()) {
                self.meeting(&nogood).next().cloned()
            } else {
                match solver.assume(&nogood).first() {
                    Ok(Outcome::None) => None,
                    Ok(Outcome::Found(solution)) => Some(solution.values(self.model.variables())),
                    _ => return Err((FaultKind::Stalled, format!("plain search under {nogood:?}"))),
                }
            };
            if let Some(values) = counterexample {
                return Err((FaultKind::InvalidReason, format!("{reason:?} does not imply {atom:?}: see {values:?}")));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.model.variables().try_for_each(|x| writeln!(f, "  {x:?} in {:?}", self.model.domain(x)))?;
        self.model.rules().iter().try_for_each(|posted| match posted.condition {
            Some(condition) => writeln!(f, "  if {condition:?}: {:?}", posted.rule),
            None => writeln!(f, "  {:?}", posted.rule),
        })
    }
}
