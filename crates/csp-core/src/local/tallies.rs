//! Violations of all rules but the counted all-differents. Clauses, cardinalities and comparisons are running sums,
//! which take constant time for each change. Any other rule is tested whole by its predicate.

use crate::lists::Lists;
use crate::model::{Assignment, Atom, IntVar, Posted, Relation, Rule};

/// Caps the violation of one sum, so that the total of all fits a word.
const MAX_DISTANCE: i128 = 1 << 32;

/// What a variable adds to a sum.
#[derive(Clone, Copy)]
enum Term {
    /// Its value times this. Zero for a variable that is only watched.
    Times(i64),
    /// 1 if this holds.
    Truth(Atom),
}

impl Term {
    fn at(self, value: i64) -> i128 {
        match self {
            Self::Times(factor) => i128::from(factor) * i128::from(value),
            Self::Truth(atom) => atom.holds_for(value).into(),
        }
    }
}

#[derive(Clone, Copy)]
enum Demand<'m> {
    /// The sum stands in this relation to the bound.
    Sum(Relation, i128),
    /// The sum is not zero.
    Any,
    /// The rule holds. Testing it takes this much work.
    Whole(&'m Rule, u64),
}

struct Tally<'m> {
    demand: Demand<'m>,
    condition: Option<Atom>,
    sum: i128,
    violation: u64,
}

impl Tally<'_> {
    /// Brings the violation up to date, and `total` with it. Returns the work done.
    fn refresh(&mut self, values: &[i64], total: &mut u64) -> u64 {
        let by_index = |index: usize| values[index];
        let (violation, work) = match self.demand {
            _ if self.condition.is_some_and(|atom| !atom.holds_for(values[atom.var().index()])) => (0, 1),
            Demand::Sum(Relation::Equal, bound) => ((self.sum - bound).abs().min(MAX_DISTANCE) as u64, 1),
            Demand::Sum(Relation::AtMost, bound) => ((self.sum - bound).clamp(0, MAX_DISTANCE) as u64, 1),
            Demand::Sum(Relation::NotEqual, bound) => ((self.sum == bound).into(), 1),
            Demand::Any => ((self.sum == 0).into(), 1),
            Demand::Whole(Rule::AllDifferent(vars), work) => {
                let mut sorted = Assignment::new(&by_index).values(vars);
                sorted.sort_unstable();
                (sorted.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64, work)
            }
            Demand::Whole(rule, work) => ((!rule.holds(Assignment::new(&by_index))).into(), work),
        };
        *total = *total - std::mem::replace(&mut self.violation, violation) + violation;
        work
    }
}

/// Collects the rules.
#[derive(Default)]
pub(super) struct Ledger<'m> {
    tallies: Vec<Tally<'m>>,
    terms: Vec<(usize, (u32, Term))>,
}

impl<'m> Ledger<'m> {
    pub fn add_rule(&mut self, posted: &'m Posted) {
        let truths = |atoms: &[Atom]| atoms.iter().map(|&atom| (atom.var(), Term::Truth(atom))).collect();
        let difference = |x: IntVar, y: IntVar, relation| {
            (Demand::Sum(relation, i128::from(y.offset()) - i128::from(x.offset())), vec![times(1, x), times(-1, y)])
        };
        let (demand, terms): (_, Vec<_>) = match &posted.rule {
            Rule::Clause(atoms) => (Demand::Any, truths(atoms)),
            Rule::AtMostOne(atoms) => (Demand::Sum(Relation::AtMost, 1), truths(atoms)),
            Rule::ExactlyOne(atoms) => (Demand::Sum(Relation::Equal, 1), truths(atoms)),
            &Rule::Equal(x, y) => difference(x, y, Relation::Equal),
            &Rule::NotEqual(x, y) => difference(x, y, Relation::NotEqual),
            &Rule::LessEqual(x, y) => difference(x, y, Relation::AtMost),
            Rule::Linear(linear) => {
                let terms = linear.terms().iter().map(|&(factor, x)| times(factor, x));
                (Demand::Sum(linear.relation(), linear.bound()), terms.collect())
            }
            rule @ (Rule::AllDifferent(_) | Rule::Propagator(_)) => {
                let watched: Vec<_> = rule.scope().into_iter().map(|x| times(0, x)).collect();
                (Demand::Whole(rule, 1 + watched.len() as u64), watched)
            }
        };
        self.add(demand, posted.condition, terms);
    }

    pub fn add_atom(&mut self, atom: Atom) {
        self.add(Demand::Any, None, vec![(atom.var(), Term::Truth(atom))]);
    }

    /// Adds the bound that [`Tallies::cap_cost`] lowers. It must come last.
    pub fn add_cost(&mut self, cost: IntVar) {
        self.add(Demand::Sum(Relation::AtMost, i64::MAX.into()), None, vec![times(1, cost)]);
    }

    fn add(&mut self, demand: Demand<'m>, condition: Option<Atom>, terms: Vec<(IntVar, Term)>) {
        let number = self.tallies.len() as u32;
        let terms = terms.into_iter().chain(condition.map(|atom| times(0, atom.var())));
        self.terms.extend(terms.map(|(x, term)| (x.index(), (number, term))));
        self.tallies.push(Tally { demand, condition, sum: 0, violation: 0 });
    }
}

/// A multiple of a view, without its offset.
fn times(factor: i64, x: IntVar) -> (IntVar, Term) {
    (x, Term::Times(if x.is_negated() { -factor } else { factor }))
}

/// How far each rule is from holding.
pub(super) struct Tallies<'m> {
    tallies: Vec<Tally<'m>>,
    terms: Lists<(u32, Term)>,
    pub total: u64,
}

impl<'m> Tallies<'m> {
    /// They mean nothing until [`recount`](Self::recount).
    pub fn new(ledger: Ledger<'m>, variables: usize) -> Self {
        Self { terms: Lists::new(variables, ledger.terms.iter().copied()), tallies: ledger.tallies, total: 0 }
    }

    /// The number of terms.
    pub fn size(&self) -> u64 {
        self.terms.total() as u64
    }

    pub fn recount(&mut self, values: &[i64]) {
        self.tallies.iter_mut().for_each(|tally| tally.sum = 0);
        for (var, &value) in values.iter().enumerate() {
            for &(number, term) in self.terms.of(var) {
                self.tallies[number as usize].sum += term.at(value);
            }
        }
        for tally in &mut self.tallies {
            tally.refresh(values, &mut self.total);
        }
    }

    /// Follows `var` from `old` to its value in `values`. Returns the work done.
    #[inline]
    pub fn update(&mut self, var: usize, old: i64, values: &[i64]) -> u64 {
        let follow = |&(number, term): &(u32, Term)| {
            let tally = &mut self.tallies[number as usize];
            tally.sum += term.at(values[var]) - term.at(old);
            tally.refresh(values, &mut self.total)
        };
        self.terms.of(var).iter().map(follow).sum()
    }

    /// Requires the cost, less its offset, to be at most `bound`.
    pub fn cap_cost(&mut self, bound: i64, values: &[i64]) {
        let tally = self.tallies.last_mut().expect("the cost was added");
        tally.demand = Demand::Sum(Relation::AtMost, bound.into());
        tally.refresh(values, &mut self.total);
    }

    /// Whether `var` is in a violated rule.
    #[inline]
    pub fn blames(&self, var: usize) -> bool {
        self.terms.of(var).iter().any(|&(number, _)| self.tallies[number as usize].violation > 0)
    }

    /// Values for `var`, now at `value`, that each come near to mending a violated rule. In a wide domain, chance
    /// would not find them.
    pub fn remedies(&self, var: usize, value: i64) -> impl Iterator<Item = i64> {
        self.terms.of(var).iter().filter_map(move |&(number, term)| {
            let tally = &self.tallies[number as usize];
            match (term, tally.demand) {
                _ if tally.violation == 0 => None,
                (Term::Truth(atom), _) => Some(atom.side.orient(atom.value)),
                (Term::Times(factor), Demand::Sum(_, bound)) => {
                    (i128::from(value) + (bound - tally.sum).checked_div(factor.into())?).try_into().ok()
                }
                (Term::Times(_), _) => None,
            }
        })
    }
}
