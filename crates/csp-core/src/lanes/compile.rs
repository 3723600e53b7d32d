//! Turns a model into literals and groups, if all its rules can be said that way.

use std::ops::Range;
use std::sync::Arc;

use super::batch::Batcher;
use super::cliques::{self, View, view};
use super::kernel::{InstructionSet, MAX_PLANES};
use super::problem::{Lists, Literal, Problem};
use super::symmetry;
use crate::engine::Domains;
use crate::model::{Atom, Claim, IntVar, Model, Rule, Solution};

/// The most memberships of literals in groups. A sweep reads them all, while the trail engine reads only what changes.
const MAX_MEMBERSHIPS: usize = 100_000;

/// The most exactly-one groups. It bounds the depth of a search, which keeps a copy of its state for each level.
const MAX_EXACT_GROUPS: usize = 2048;

/// The most not-equal constraints, which keeps the search for cliques within milliseconds.
const MAX_PAIRS: usize = 20_000;

/// The most values of all variables together. Half those of Booleans may need no literal.
const MAX_VALUES: u64 = 2 * MAX_PLANES as u64;

/// A quick test that a model must pass to have an [`Encoding`].
pub fn may_suit(model: &Model) -> bool {
    has_room(model) && model.rules().iter().all(|posted| is_plain(&posted.rule, posted.condition))
}

fn has_room(model: &Model) -> bool {
    model.domains().iter().try_fold(MAX_VALUES, |room, domain| room.checked_sub(domain.size())).is_some()
}

fn is_plain(rule: &Rule, condition: Option<Atom>) -> bool {
    match rule {
        Rule::Linear(_) | Rule::Propagator(_) => false,
        Rule::Clause(_) => true,
        _ => condition.is_none(),
    }
}

/// A model as a [`Problem`] with the same solutions.
#[derive(Clone)]
pub struct Encoding {
    pub problem: Arc<Problem>,
    /// The variable and value of each literal, in ascending order.
    meanings: Vec<(usize, i64)>,
    /// The value of each variable when none of its literals is true.
    defaults: Vec<i64>,
}

impl Encoding {
    /// `None` if the model is too large, has a rule of another kind, or has helpers that an answer leaves open.
    ///
    /// The variables of `explicit` get a literal for every value that they may take.
    pub fn new(model: &Model, assumptions: &[Atom], explicit: &[IntVar]) -> Option<Self> {
        let mut draft = may_suit(model).then(|| Draft::new(model))?;
        assumptions.iter().for_each(|&atom| draft.forbid(&[!atom]));
        draft.add_rules(model, model.rules().iter().map(|posted| (&posted.rule, posted.condition)))?;
        let encoding = draft.finish(explicit, true);
        (encoding.problem.exact <= MAX_EXACT_GROUPS && encoding.answers_decide_helpers(model)).then_some(encoding)
    }

    /// A problem with a solution for each of the model's within `domains`. It leaves out the implied rules that are not
    /// plain groups, and the variables that are then in no rule.
    pub fn relaxation(model: &Model, domains: &Domains) -> Option<Self> {
        let mut rules = has_room(model).then(Vec::new)?;
        for (index, posted) in model.rules().iter().enumerate() {
            let truth = posted.condition.map_or(Some(true), |condition| domains.truth(condition));
            let condition = posted.condition.filter(|_| truth.is_none());
            let is_group = matches!(posted.rule, Rule::AtMostOne(_) | Rule::ExactlyOne(_) | Rule::AllDifferent(_));
            let is_true = |&atom: &Atom| domains.truth(atom) == Some(true);
            let is_met =
                truth == Some(false) || matches!(&posted.rule, Rule::Clause(atoms) if atoms.iter().any(is_true));
            if !is_met && (is_group && condition.is_none() || !model.is_implied(index)) {
                is_plain(&posted.rule, condition).then(|| rules.push((&posted.rule, condition)))?;
            }
        }
        let mut draft = Draft::new(model);
        for (&(var, value), is_false) in draft.meanings.iter().zip(&mut draft.is_false) {
            *is_false = !domains.contains(model.variable(var), value);
        }
        draft.add_rules(model, rules.into_iter())?;
        Some(draft.finish(&[], false))
    }

    /// What a literal says.
    pub fn atom(&self, literal: Literal) -> Atom {
        let (var, value) = self.meaning(literal);
        Atom::equal(var, value)
    }

    /// Whether every literal follows from those of the answer variables, so that solutions and answers are one to one.
    fn answers_decide_helpers(&self, model: &Model) -> bool {
        let problem = &self.problem;
        let mut is_known: Vec<_> = self.meanings.iter().map(|&(var, _)| model.is_answer(model.variable(var))).collect();
        let mut to_check: Vec<_> = (0..problem.exact).collect();
        while let Some(group) = to_check.pop() {
            let mut unknown = problem.groups[group].iter().filter(|&&literal| !is_known[literal as usize]);
            if let (Some(&last), None) = (unknown.next(), unknown.next()) {
                is_known[last as usize] = true;
                to_check.extend(problem.exact_groups_of(last));
            }
        }
        is_known.iter().all(|&known| known)
    }

    /// Lays the problem out for instances with a byte for each of `vars`, which were explicit and span under 256 values.
    pub fn batcher(&self, model: &Model, vars: &[IntVar], set: InstructionSet) -> Option<Batcher> {
        let mut is_listed = vec![false; self.defaults.len()];
        if vars.iter().any(|x| std::mem::replace(&mut is_listed[x.index()], true)) {
            return None;
        }
        let column = |&x: &IntVar| {
            let (min, first) = (model.domain(x).min(), self.meanings.partition_point(|&(var, _)| var < x.index()));
            let own = self.meanings[first..].iter().take_while(|&&(var, _)| var == x.index());
            own.map(|&(_, value)| (x.from_base(value) - min + 1) as u8).zip(first as Literal..).collect()
        };
        Batcher::new(&self.problem, &vars.iter().map(column).collect::<Vec<_>>(), set)
    }

    /// The index of a literal's variable, and its value.
    pub fn meaning(&self, literal: Literal) -> (usize, i64) {
        self.meanings[literal as usize]
    }

    /// The literals of the variable under `x`.
    pub fn literals_of(&self, x: IntVar) -> Range<Literal> {
        let first_of = |index| self.meanings.partition_point(|&(var, _)| var < index) as Literal;
        first_of(x.index())..first_of(x.index() + 1)
    }

    /// The solution in which these literals are true.
    pub fn solution(&self, model: &Model, literals: &[Literal]) -> Solution {
        let mut values = self.defaults.clone();
        for &(var, value) in literals.iter().map(|&literal| &self.meanings[literal as usize]) {
            values[var] = value;
        }
        model.solution(values)
    }

    /// Those of the model's symmetries that provably hold here, as permutations of the literals.
    pub fn symmetries(&self, model: &Model) -> Vec<Vec<Literal>> {
        let permutations = model.symmetries().iter().filter_map(|image| {
            let images = self.meanings.iter().zip(0..).map(|(&(var, value), literal)| {
                if var == 0 {
                    return Some(literal);
                }
                let (x, value) = image(model.variable(var), value);
                model.check(x).ok()?;
                self.meanings.binary_search(&(x.index(), x.to_base(value))).ok().map(|literal| literal as Literal)
            });
            images.collect::<Option<Vec<_>>>()
        });
        permutations.filter(|image| symmetry::preserves(&self.problem, image)).collect()
    }
}

/// Groups over one literal for every value of every variable.
struct Draft {
    meanings: Vec<(usize, i64)>,
    /// The literals of each variable.
    spans: Vec<Range<usize>>,
    is_false: Vec<bool>,
    exactly_one: Lists,
    at_most_one: Lists,
    pairs: Vec<(View, View)>,
}

impl Draft {
    fn new(model: &Model) -> Self {
        let (mut meanings, mut spans) = (Vec::new(), Vec::new());
        for (var, domain) in model.domains().iter().enumerate() {
            let start = meanings.len();
            meanings.extend(domain.values().map(|value| (var, value)));
            spans.push(start..meanings.len());
        }
        let is_false = vec![false; meanings.len()];
        Self {
            meanings,
            spans,
            is_false,
            exactly_one: Lists::default(),
            at_most_one: Lists::default(),
            pairs: Vec::new(),
        }
    }

    /// The literals of which one is true just when the atom is.
    fn literals(&self, atom: Atom) -> impl Iterator<Item = Literal> {
        let mut span = self.spans[atom.var().index()].clone();
        if let Claim::Equal(value) = atom.claim() {
            span.start += self.meanings[span.clone()].partition_point(|&(_, other)| other < value);
            span.end = span.end.min(span.start + 1);
        }
        span.filter(move |&literal| atom.holds_for(self.meanings[literal].1)).map(|literal| literal as Literal)
    }

    /// The literals of which one is true just when all these atoms of one variable are.
    fn conjunction(&self, atoms: &[Atom]) -> Vec<Literal> {
        let holds = |&literal: &Literal| atoms.iter().all(|atom| atom.holds_for(self.meanings[literal as usize].1));
        self.literals(atoms[0]).filter(holds).collect()
    }

    /// Rules out that all these atoms of one variable hold.
    fn forbid(&mut self, atoms: &[Atom]) {
        self.conjunction(atoms).into_iter().for_each(|literal| self.is_false[literal as usize] = true);
    }

    fn add_rules<'a>(
        &mut self,
        model: &Model,
        rules: impl Iterator<Item = (&'a Rule, Option<Atom>)> + Clone,
    ) -> Option<()> {
        // Clauses go first, since the values that they rule out can make an all-different a permutation.
        for clauses in [true, false] {
            let mut rules = rules.clone().filter(|(rule, _)| matches!(rule, Rule::Clause(_)) == clauses);
            rules.try_for_each(|(rule, condition)| self.add(model, rule, condition))?;
        }
        cliques::cover(&std::mem::take(&mut self.pairs)).iter().try_for_each(|clique| self.add_all_different(clique))
    }

    fn add(&mut self, model: &Model, rule: &Rule, condition: Option<Atom>) -> Option<()> {
        match (rule, condition) {
            (Rule::Clause(atoms), condition) => {
                self.add_nogood(atoms.iter().map(|&atom| !atom).chain(condition).collect())
            }
            (_, Some(_)) | (Rule::Linear(_) | Rule::Propagator(_), _) => None,
            (Rule::AtMostOne(atoms), _) => self.add_atoms(atoms, false),
            (Rule::ExactlyOne(atoms), _) => self.add_atoms(atoms, true),
            (Rule::AllDifferent(vars), _) => {
                self.add_all_different(&vars.iter().copied().map(view).collect::<Vec<_>>())
            }
            (&Rule::NotEqual(x, y), _) => (self.pairs.len() < MAX_PAIRS).then(|| self.pairs.push((view(x), view(y)))),
            (&Rule::Equal(x, y), _) => [(x, y), (y, x)].into_iter().try_for_each(|(x, y)| {
                model
                    .domain(x)
                    .values()
                    .try_for_each(|value| self.add_atoms(&[x.equals(value), !y.equals(value)], true))
            }),
            (&Rule::LessEqual(x, y), _) => model
                .domain(x)
                .values()
                .try_for_each(|value| self.add_atoms(&[x.at_least(value), !y.at_least(value)], false)),
        }
    }

    /// Rules out that all the atoms hold, which a group can say if they speak of two variables at most.
    fn add_nogood(&mut self, mut atoms: Vec<Atom>) -> Option<()> {
        atoms.sort_by_key(|atom| atom.var().index());
        match atoms.chunk_by(|a, b| a.var().index() == b.var().index()).collect::<Vec<_>>()[..] {
            [] => self.add_group(Vec::new(), true),
            [only] => {
                self.forbid(only);
                Some(())
            }
            [first, second] => self.add_group([self.conjunction(first), self.conjunction(second)].concat(), false),
            _ => None,
        }
    }

    fn add_atoms(&mut self, atoms: &[Atom], exact: bool) -> Option<()> {
        let literals = atoms.iter().flat_map(|&atom| self.literals(atom)).take(MAX_MEMBERSHIPS + 1).collect();
        self.add_group(literals, exact)
    }

    fn add_all_different(&mut self, views: &[View]) -> Option<()> {
        let mut takers = Vec::new();
        for &(side, offset) in views {
            let possible = self.spans[side.var()].clone().filter(|&literal| !self.is_false[literal]);
            takers.extend(
                possible
                    .map(|literal| (i128::from(side.orient(self.meanings[literal].1)) + offset, literal as Literal)),
            );
            if takers.len() > MAX_MEMBERSHIPS {
                return None;
            }
        }
        takers.sort_by_key(|&(value, _)| value);
        let by_value = takers.chunk_by(|a, b| a.0 == b.0);
        let values = by_value.clone().count();
        if values < views.len() {
            return self.add_group(Vec::new(), true);
        }
        by_value
            .into_iter()
            .try_for_each(|takers| self.add_group(takers.iter().map(|taker| taker.1).collect(), values == views.len()))
    }

    fn add_group(&mut self, mut literals: Vec<Literal>, exact: bool) -> Option<()> {
        if self.exactly_one.total() + self.at_most_one.total() + literals.len() > MAX_MEMBERSHIPS {
            return None;
        }
        literals.sort_unstable();
        // A literal that counts twice cannot be true.
        literals.windows(2).filter(|pair| pair[0] == pair[1]).for_each(|pair| self.is_false[pair[0] as usize] = true);
        if exact { &mut self.exactly_one } else { &mut self.at_most_one }.push(literals);
        Some(())
    }

    /// Drops the literals that are false or that no group needs, and adds a group for each variable that needs one.
    /// A variable that is in no group is left out unless `keeps_free`.
    fn finish(self, explicit: &[IntVar], keeps_free: bool) -> Encoding {
        let in_any = |groups: &Lists| {
            let mut is_member = vec![false; self.meanings.len()];
            groups.iter().flatten().for_each(|&literal| is_member[literal as usize] = true);
            is_member
        };
        let (in_exact, in_loose) = (in_any(&self.exactly_one), in_any(&self.at_most_one));
        let mut is_explicit = vec![false; self.spans.len()];
        explicit.iter().for_each(|x| is_explicit[x.index()] = true);

        let (mut meanings, mut defaults, mut groups) = (Vec::new(), Vec::new(), Lists::default());
        let mut renamed = vec![None; self.meanings.len()];
        for (span, is_explicit) in self.spans.iter().zip(is_explicit) {
            let possible: Vec<_> = span.clone().filter(|&literal| !self.is_false[literal]).collect();
            let is_unused = |literal: usize| !is_explicit && !in_exact[literal] && !in_loose[literal];
            if !keeps_free && !possible.is_empty() && possible.iter().all(|&literal| is_unused(literal)) {
                defaults.push(0);
                continue;
            }
            // The usual case is the false side of a Boolean in an exact cover.
            let implicit = match possible[..] {
                [only] if is_unused(only) => Some(only),
                [a, b] => [(a, b), (b, a)].into_iter().find(|&(a, b)| is_unused(a) && in_exact[b]).map(|(a, _)| a),
                _ => None,
            };
            defaults.push(implicit.map_or(0, |literal| self.meanings[literal].1));
            let first = meanings.len() as Literal;
            for literal in possible.into_iter().filter(|&literal| Some(literal) != implicit) {
                renamed[literal] = Some(meanings.len() as Literal);
                meanings.push(self.meanings[literal]);
            }
            if implicit.is_none() {
                groups.push(first..meanings.len() as Literal);
            }
        }
        let rename =
            |group: &[Literal]| group.iter().filter_map(|&literal| renamed[literal as usize]).collect::<Vec<_>>();
        self.exactly_one.iter().for_each(|group| groups.push(rename(group)));
        let exact = groups.len();
        self.at_most_one.iter().map(rename).filter(|group| group.len() > 1).for_each(|group| groups.push(group));
        Encoding { problem: Arc::new(Problem::new(meanings.len(), groups, exact)), meanings, defaults }
    }
}
