//! Probing at the root: a value that fails at once goes, and what follows from both values of a variable holds.

use super::{Engine, Halt};
use crate::limits::Alarm;
use crate::model::{Atom, IntVar, Side};

/// Probing may take this many steps, some 7 ms, and the second figure more for each fact that it proves.
const FIRST_BUDGET: u64 = 200_000;
const BUDGET_PER_FACT: u64 = 10_000;

/// What earlier probes showed of one variable.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The probe that last changed it, and its bounds then.
    probe: u32,
    bounds: (i64, i64),
    /// For its smaller and its larger value: the last round in which a probe that held implied it.
    implied: [u32; 2],
}

impl Engine {
    /// Probes each of `vars` that has two values, back and forth for as long as that pays. It starts at the root.
    pub fn probe(&mut self, vars: impl Iterator<Item = IntVar>, alarm: &Alarm) -> Result<(), Halt> {
        self.propagate(alarm)?;
        let mut open: Vec<IntVar> = vars.filter(|&x| self.domains().size(x) == 2).collect();
        let (mut seen, mut probe) = (vec![Seen::default(); self.domains().len()], 0);
        let mut last_step = self.steps + FIRST_BUDGET;
        for round in 1.. {
            let before = open.len();
            for &x in &open {
                if self.steps > last_step {
                    return Ok(());
                } else if self.domains().is_fixed(x) || seen[x.index()].implied == [round; 2] {
                    continue;
                }
                probe += 1;
                for fact in self.probe_one(x, (round, probe), &mut seen, alarm)? {
                    self.decide(fact).map_err(|_| Halt::Conflict)?;
                    last_step += BUDGET_PER_FACT;
                }
                self.propagate(alarm)?;
            }
            open.retain(|&x| !self.domains().is_fixed(x));
            if open.len() == before {
                break;
            }
            open.reverse();
        }
        Ok(())
    }

    /// The facts that trying both values of `x` proves.
    fn probe_one(
        &mut self,
        x: IntVar,
        (round, probe): (u32, u32),
        seen: &mut [Seen],
        alarm: &Alarm,
    ) -> Result<Vec<Atom>, Halt> {
        let (larger, mut facts) = (x.gt(self.domains().min(x)), Vec::new());
        for atom in [larger, !larger] {
            let outcome = self.propagate_under(&[atom], alarm);
            let domains = self.domains();
            for var in domains.latest_changes().iter().map(|change| change.var as usize).filter(|_| outcome.is_ok()) {
                let (y, seen) = (IntVar::plain(Side::of(var)), &mut seen[var]);
                let (min, max) = (domains.min(y), domains.max(y));
                if atom == larger {
                    (seen.probe, seen.bounds) = (probe, (min, max));
                } else if seen.probe == probe {
                    facts.extend([y.ge(min.min(seen.bounds.0)), y.le(max.max(seen.bounds.1))]);
                }
                if min == max {
                    seen.implied[usize::from(min > domains.root_lower(y.side))] = round;
                }
            }
            self.backtrack(0);
            match outcome {
                Err(Halt::Conflict) => return Ok(vec![!atom]),
                outcome => outcome?,
            }
        }
        facts.retain(|&fact| !self.domains().is_true(fact));
        Ok(facts)
    }
}

#[cfg(test)]
mod tests {
    use crate::compile::compile;
    use crate::limits::Limits;
    use crate::prelude::*;

    #[test]
    fn narrows_some_domains_and_loses_no_solution() {
        let mut narrowed = 0;
        for seed in 0..300 {
            let (mut random, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
            let vars = [model.int_vars(5, 0..=1), model.int_vars(1, [2, 7]), model.int_vars(2, 0..=4)].concat();
            for _ in 0..random.usize(4..20) {
                let [a, b] = [(); 2].map(|()| {
                    let x = vars[random.usize(..vars.len())];
                    let middle = random.i64(model.domain(x).min()..model.domain(x).max());
                    if random.bool() { x.le(middle) } else { x.gt(middle) }
                });
                model.post(a | b);
            }
            let mut solver = model.solver().propagation(Propagation::Check);
            let solutions: Vec<Solution> = solver.solutions().unwrap().collect();
            let (mut engine, alarm) = (compile(&model, None), Limits::default().start());
            let before: Vec<u64> = vars.iter().map(|&x| model.domain(x).size()).collect();
            if engine.probe(model.variables(), &alarm).is_err() {
                assert!(solutions.is_empty(), "seed {seed}");
                continue;
            }
            for (&x, before) in vars.iter().zip(before) {
                assert!(solutions.iter().all(|solution| engine.domains().contains(x, solution[x])), "seed {seed}");
                narrowed += usize::from(engine.domains().size(x) < before);
            }
        }
        assert!(narrowed > 100);
    }
}
