//! Assembles an engine from the pieces that the compile step chooses.

use super::domains::{Domains, Touched};
use super::history::Cause;
use super::lists::Lists;
use super::literals::{Encoding, Lit};
use super::not_equal::{Edge, Link, NotEquals};
use super::precedences::{Precedence, Precedences};
use super::propagators::{Propagators, Slot, Subscription};
use super::{Culprit, Engine, NO_CULPRIT};
use crate::model::{Atom, Domain, IntVar, MAX_VALUE, Side, Test};
use crate::propagator::{BoxedPropagator, Priority, Setup};

/// The domains stay as declared until [`finish`](Self::finish), so all that is added sees the same ones.
pub(crate) struct Builder {
    engine: Engine,
    /// The rule that is blamed for what is added next.
    rule: Culprit,
    /// Whether optional propagators may rest.
    is_adaptive: bool,
    facts: Vec<Atom>,
    edges: Vec<(u32, Edge)>,
    links: Vec<(u32, Link)>,
    precedences: Vec<Precedence>,
    slots: Vec<Slot>,
    subscriptions: Vec<(u32, Subscription)>,
}

impl Builder {
    pub fn new(declared: &[Domain], is_adaptive: bool) -> Self {
        Self {
            engine: Engine::new(Domains::new(declared)),
            rule: NO_CULPRIT,
            is_adaptive,
            facts: Vec::new(),
            edges: Vec::new(),
            links: Vec::new(),
            precedences: Vec::new(),
            slots: Vec::new(),
            subscriptions: Vec::new(),
        }
    }

    pub fn domains(&self) -> &Domains {
        self.engine.domains()
    }

    pub fn blame(&mut self, rule: usize) {
        self.rule = rule as Culprit;
    }

    fn literals(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Vec<Lit> {
        let mut lits: Vec<Lit> = atoms.into_iter().map(|atom| self.engine.literal(atom)).collect();
        lits.retain(|&lit| lit != Lit::FALSE);
        lits.sort_unstable();
        lits
    }

    pub fn add_clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms: smallvec::SmallVec<[Atom; 4]> = atoms.into_iter().collect();
        if let [fact] = atoms[..] {
            return self.facts.push(fact);
        }
        if atoms.iter().any(|&atom| self.domains().is_true(atom)) {
            return;
        }
        let mut lits = self.literals(atoms);
        lits.dedup();
        match lits[..] {
            [] => self.facts.push(Atom::FALSE),
            [only] => self.facts.push(self.engine.store.literals.atom(only)),
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => self.engine.clauses.add(&lits, self.rule),
        }
    }

    pub fn add_at_most_one(&mut self, atoms: &[Atom]) {
        let mut lits = self.literals(atoms.iter().copied());
        let denial = |lit: Lit| !self.engine.store.literals.atom(lit);
        self.facts.extend(lits.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| denial(pair[0])));
        lits.dedup();
        match lits[..] {
            [] | [_] => {}
            [Lit::TRUE, ref rivals @ ..] => self.facts.extend(rivals.iter().map(|&lit| denial(lit))),
            _ => self.engine.clauses.add_group(&lits, self.rule),
        }
    }

    pub fn add_not_equal(&mut self, x: IntVar, y: IntVar) {
        if let Some((value, other)) =
            [(x, y), (y, x)].into_iter().find_map(|(x, y)| Some((self.domains().value(x)?, y)))
        {
            return self.facts.extend(Some(other.ne(value)).filter(|&fact| !self.engine.domains().is_true(fact)));
        }
        for (from, to) in [(x, y), (y, x)] {
            if Edge::suits(self.domains(), x, y) {
                let edge = Edge::new(self.engine.domains(), from, to, self.rule);
                self.edges.extend(edge.map(|edge| (from.index() as u32, edge)));
            } else {
                let (from, to) = if from.is_negated() { (-from, -to) } else { (from, to) };
                let link = Link { other: to.side, offset: from.offset.saturating_sub(to.offset), rule: self.rule };
                self.links.push((from.index() as u32, link));
            }
        }
    }

    /// Adds `x ≤ y` and returns true, unless it is of a form that needs a propagator.
    pub fn try_add_less_equal(&mut self, x: IntVar, y: IntVar, condition: Option<Atom>) -> bool {
        let gap = x.offset.checked_sub(y.offset).filter(|gap| gap.unsigned_abs() <= MAX_VALUE as u64);
        let is_on_a_bound = condition.is_none_or(|atom| atom.test() == Test::AtLeast);
        let Some(gap) = gap.filter(|_| is_on_a_bound && x.index() != y.index()) else { return false };
        let condition = self.engine.literal(condition.unwrap_or(Atom::TRUE));
        self.precedences.push(Precedence { from: x.side, to: y.side, gap, condition, rule: self.rule });
        true
    }

    pub fn add_propagator(&mut self, mut propagator: BoxedPropagator, condition: Option<Atom>) {
        let mut setup = Setup::new(&mut self.engine.store.domains);
        propagator.0.erased_attach(&mut setup);
        condition.into_iter().for_each(|atom| setup.wake_when(atom));
        let Setup { mut subscriptions, priority, is_idempotent, is_optional, .. } = setup;
        subscriptions.retain(|&(var, _)| var != 0);
        subscriptions.sort_unstable_by_key(|&(var, _)| var);
        let (slot, mut has_repeats) = (self.slots.len() as u32, false);
        for repeats in subscriptions.chunk_by(|a, b| a.0 == b.0) {
            let touched = repeats.iter().fold(Touched::default(), |all, &(_, touched)| all | touched);
            self.subscriptions.push((repeats[0].0 as u32, Subscription { slot, touched, priority }));
            has_repeats |= repeats.len() > 1;
        }
        self.slots.push(Slot {
            propagator,
            condition,
            rule: self.rule,
            steps: subscriptions.len() as u32 / if priority == Priority::Slow { 1 } else { 8 },
            priority,
            is_idempotent: is_idempotent && !has_repeats,
            is_optional: is_optional && self.is_adaptive,
            idle_runs: 0,
            rest: 0,
        });
    }

    pub fn finish(self) -> Engine {
        let Self { mut engine, facts, edges, links, precedences, slots, subscriptions: subscribers, .. } = self;
        let variables = engine.domains().len();
        engine.not_equals = NotEquals::new(variables, edges, links);
        engine.precedences = Precedences::new(variables, &precedences, &engine.store.literals);
        drop(precedences);
        let subscriptions = Lists::new(variables, subscribers.iter().map(|&(var, entry)| (var as usize, entry)));
        drop(subscribers);
        engine.propagators = Propagators::new(slots, subscriptions);
        engine.is_watched = (0..variables)
            .map(|var| {
                let sides = [Side::of(var), Side::of(var).opposite()];
                engine.store.literals.encoding(var) != Encoding::None
                    || engine.propagators.is_waiting_for(var)
                    || engine.not_equals.has_links(var)
                    || sides.into_iter().any(|side| engine.precedences.starts_at(side))
            })
            .collect();
        engine.set_learning(false);
        engine.is_infeasible =
            facts.into_iter().any(|fact| engine.set(fact, Cause::Decision).is_err()) || engine.seed().is_err();
        engine
    }
}

impl Engine {
    /// Propagates what was true from the start, and so will never show as a change.
    fn seed(&mut self) -> Result<(), Culprit> {
        let variables = self.domains().len();
        // Equalities push both ways, so it takes a pass back and another forth to settle a tree of them.
        let order = self.precedences.topological_order(variables);
        let mut passes = order.iter().chain(order.iter().rev()).chain(&order);
        passes.try_for_each(|&side| self.precedences.propagate::<false>(&mut self.store, side))?;
        // Models tend to list a chain of small constraints in order, and a pass each way settles it in linear time.
        let slots = 0..self.propagators.slots.len() as u32;
        for slot in slots.clone().chain(slots.rev()) {
            if self.propagators.slots[slot as usize].priority == Priority::Fast {
                self.propagators.run::<false>(&mut self.store, slot)?;
            }
        }
        self.propagators.forget_author();
        Ok(())
    }
}
