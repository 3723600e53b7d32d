//! Core-guided search (OLL, with stratification and weight-aware extraction; Gange, Berg, Demirović and Stuckey, 2020).
//!
//! It assumes that each term of the cost is at its least. Terms that cannot all be so are replaced by a new variable
//! for their sum, which is at least one more. The cost rewritten that way is posted, so that every other kind of
//! search on the engine gains from it too.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bitvec::{bitvec, vec::BitVec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constraints::LinearAtMost;
use crate::engine::{Engine, Halt};
use crate::limits::Alarm;
use crate::model::{Atom, IntVar, Linear, Model, Relation, Rule, Side};
use crate::propagator::BoxedPropagator;

/// Costs beyond this are left to branch and bound, so that no sum here can overflow.
const MAX_MAGNITUDE: i128 = 1 << 50;
/// A core up to this long is shrunk by leaving each atom out in turn, at quadratic cost.
const MAX_SHRUNK: usize = 64;
/// Cliques are sought among this many of the heaviest terms, for at most this many steps: some 20 ms.
const MAX_CLIQUE_CANDIDATES: usize = 500;
const CLIQUE_STEPS: u64 = 500_000;

pub(super) struct Cores {
    /// The cost is `constant`, plus these weighted sides, plus the weighted sums in `pending`.
    terms: BTreeMap<Side, i64>,
    constant: i128,
    cost: IntVar,
    /// Cores that have no variable yet: the weight, the sides, and the least that they can add up to.
    pending: Vec<(i64, Vec<Side>, i64)>,
    /// Only terms this heavy are assumed.
    stratum: i64,
    /// The propagator of the latest rewriting.
    posted: Option<u32>,
}

impl Cores {
    /// `None` unless the cost is a sum of several terms.
    pub fn new(model: &Model, cost: IntVar, engine: &Engine) -> Option<Self> {
        let (mut terms, constant) = expand(model, cost)?;
        let domains = engine.domains();
        let magnitude = |(&side, &weight): (&Side, &i64)| {
            i128::from(weight).saturating_mul(domains.lower(side).abs().max(domains.upper(side).abs()).into())
        };
        let total = terms.iter().map(magnitude).fold(constant.abs(), i128::saturating_add);
        terms.retain(|_, weight| *weight > 0);
        let stratum = terms.values().max()? / 2 + 1;
        (terms.len() > 2 && total < MAX_MAGNITUDE).then_some(Self {
            terms,
            constant,
            cost,
            pending: vec![],
            stratum,
            posted: None,
        })
    }

    /// What to assume next. The engine must be at the root, and may have more to propagate afterwards.
    pub fn assumptions(&mut self, engine: &mut Engine) -> Vec<Atom> {
        loop {
            let assumptions = self.least_values(engine, self.stratum);
            if !assumptions.is_empty() || (self.pending.is_empty() && self.stratum == 1) {
                return assumptions;
            }
            self.widen(engine);
        }
    }

    /// Brings in more terms, once those assumed have all been met. The engine must be at the root.
    pub fn widen(&mut self, engine: &mut Engine) {
        if self.pending.is_empty() {
            let heaviest_left = self.terms.values().copied().filter(|&weight| weight < self.stratum).max();
            self.stratum = heaviest_left.unwrap_or(0) / 2 + 1;
        }
        self.post(engine);
    }

    /// Takes in assumptions that cannot all hold, and leaves the engine at the root.
    pub fn relax(&mut self, engine: &mut Engine, mut core: Vec<Atom>, alarm: &Alarm) {
        let weight = |atom: &Atom| self.terms[&atom.side.opposite()];
        // The lightest go first, since the lightest that stays limits the gain.
        core.sort_by_key(weight);
        let mut kept = 0;
        while kept < core.len() && (2..=MAX_SHRUNK).contains(&core.len()) {
            let left_out = core.remove(kept);
            if !matches!(engine.propagate_under(&core, alarm), Err(Halt::Conflict)) {
                core.insert(kept, left_out);
                kept += 1;
            }
        }
        engine.backtrack(0);
        if let [only] = core[..] {
            return drop(engine.decide(!only));
        }
        self.note(&core, 1);
    }

    /// Finds assumptions that exclude each other in pairs, by propagation alone. Cores would take exponential work to
    /// show that all of such a clique but one must fail. Leaves the engine at the root.
    pub fn find_cliques(&mut self, engine: &mut Engine, alarm: &Alarm) {
        let mut atoms = self.least_values(engine, 1);
        atoms.sort_by_key(|atom| Reverse(self.terms[&atom.side.opposite()]));
        atoms.truncate(MAX_CLIQUE_CANDIDATES);
        let (mut rivals, last_step) = (vec![bitvec![0; atoms.len()]; atoms.len()], engine.steps() + CLIQUE_STEPS);
        for (index, &atom) in atoms.iter().enumerate() {
            if engine.steps() < last_step && engine.propagate_under(&[atom], alarm).is_ok() {
                for other in (0..atoms.len()).filter(|&other| engine.domains().is_false(atoms[other])) {
                    rivals[index].set(other, true);
                    rivals[other].set(index, true);
                }
            }
        }
        engine.backtrack(0);
        for first in 0..atoms.len() {
            let weight = |index: usize| self.terms.get(&atoms[index].side.opposite()).copied().unwrap_or(0);
            let (mut clique, mut candidates) = (vec![atoms[first]], rivals[first].clone());
            (0..atoms.len())
                .filter(|&index| 2 * weight(index) < weight(first).max(1))
                .for_each(|light| candidates.set(light, false));
            let shared = |candidates: &BitVec, index: usize| (rivals[index].clone() & candidates).count_ones();
            while let Some(next) =
                candidates.iter_ones().max_by_key(|&index| (weight(index), shared(&candidates, index)))
            {
                clique.push(atoms[next]);
                candidates &= &rivals[next];
            }
            if clique.len() > 2 && weight(first) > 0 {
                self.note(&clique, clique.len() as i64 - 1);
            }
        }
        self.post(engine);
    }

    /// That each term of at least some weight, and not fixed, is at its least.
    fn least_values(&self, engine: &Engine, weight: i64) -> Vec<Atom> {
        let domains = engine.domains();
        let sides = self.terms.iter().filter(|term| *term.1 >= weight).map(|term| *term.0);
        sides
            .filter(|&side| domains.lower(side) < domains.upper(side))
            .map(|side| !Atom::bound(side, domains.lower(side) + 1))
            .collect()
    }

    /// Takes in that at least `failures` of some assumptions fail.
    fn note(&mut self, core: &[Atom], failures: i64) {
        let gain = core.iter().map(|atom| self.terms[&atom.side.opposite()]).min().unwrap_or(0);
        let least = core.iter().map(|atom| -atom.value).sum::<i64>();
        let sides: Vec<Side> = core.iter().map(|atom| atom.side.opposite()).collect();
        sides.iter().for_each(|side| *self.terms.entry(*side).or_default() -= gain);
        self.terms.retain(|_, weight| *weight > 0);
        self.pending.push((gain, sides, least + failures));
    }

    /// Gives each pending core its variable, and posts the cost as it now reads. The engine must be at the root.
    pub fn post(&mut self, engine: &mut Engine) {
        if self.pending.is_empty() {
            return;
        }
        let (mut sums, mut facts) = (Vec::new(), Vec::new());
        for (weight, sides, least) in self.pending.drain(..) {
            let most = sides.iter().map(|&side| engine.domains().upper(side)).sum::<i64>();
            let total = engine.add_variable(least.min(most), most);
            facts.push(total.ge(least));
            let terms = sides.into_iter().map(IntVar::plain).chain([-total]).map(|x| (1, x)).collect();
            let definition = Linear { terms, relation: Relation::Equal, bound: 0 };
            sums.extend([definition.mirrored(), definition]);
            self.terms.insert(total.side, weight);
        }
        let cost = (1, IntVar::plain(self.cost.side.opposite()));
        let terms = self.terms.iter().map(|(&side, &weight)| (weight, IntVar::plain(side))).chain([cost]).collect();
        sums.push(Linear { terms, relation: Relation::AtMost, bound: i128::from(self.cost.offset) - self.constant });
        let propagators: Vec<BoxedPropagator> =
            sums.iter().map(|sum| LinearAtMost::boxed(sum, engine.domains())).collect();
        let slots = engine.add_propagators(propagators);
        self.posted.replace(slots.end - 1).into_iter().for_each(|outdated| engine.retire(outdated));
        facts.into_iter().for_each(|fact| drop(engine.decide(fact)));
    }
}

/// The cost as weighted sides and a constant, with each variable that an equation defines replaced by its sum.
fn expand(model: &Model, cost: IntVar) -> Option<(BTreeMap<Side, i64>, i128)> {
    let mut equations: FxHashMap<usize, Vec<(usize, &Linear)>> = FxHashMap::default();
    for (index, posted) in model.rules().iter().enumerate().filter(|(_, posted)| posted.condition.is_none()) {
        let Rule::Linear(linear) = &posted.rule else { continue };
        if linear.relation == Relation::Equal {
            // The total of a sum is taken to be the variable with the widest range, if it has no factor.
            let reach = |&&(a, x): &&(i64, IntVar)| {
                let domain = &model.domains()[x.index()];
                (i128::from(a) * i128::from(domain.max() - domain.min()), a == 1)
            };
            let widest = linear
                .terms
                .iter()
                .max_by_key(reach)
                .filter(|_| linear.terms.iter().all(|term| term.1.index() != cost.index()));
            let total = widest.or(linear.terms.iter().find(|term| term.1.index() == cost.index()));
            if let Some(&(1, x)) = total {
                equations.entry(x.index()).or_default().push((index, linear));
            }
        }
    }
    let (mut weights, mut constant) = (BTreeMap::<usize, i64>::new(), i128::from(cost.offset));
    let (mut open, mut used) = (vec![(cost.index(), cost.side.orient(1))], FxHashSet::default());
    while let Some((var, weight)) = open.pop() {
        let definition = equations.get(&var).and_then(|found| found.iter().max_by_key(|entry| entry.1.terms.len()));
        let Some(&(_, linear)) = definition.filter(|entry| used.insert(entry.0)) else {
            let total = weights.entry(var).or_default();
            *total = total.checked_add(weight)?;
            continue;
        };
        let factor = weight.checked_mul(linear.terms.iter().find(|term| term.1.index() == var)?.1.side.orient(1))?;
        constant = constant.checked_add(linear.bound.checked_mul(factor.into())?)?;
        for &(a, x) in linear.terms.iter().filter(|term| term.1.index() != var) {
            open.push((x.index(), factor.checked_mul(-x.side.orient(a))?));
        }
    }
    let term = |(&var, &weight): (&usize, &i64)| {
        Some((if weight < 0 { Side::of(var).opposite() } else { Side::of(var) }, weight.checked_abs()?))
    };
    (!weights.contains_key(&cost.index())).then_some((weights.iter().map(term).collect::<Option<_>>()?, constant))
}
