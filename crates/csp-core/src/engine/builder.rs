//! Assembles an engine from the pieces that the compile step chooses.

use super::domains::Domains;
use super::history::Cause;
use super::literals::{Encoding, Lit};
use super::not_equal::{Edge, Link, NotEquals};
use super::precedences::{Precedence, Precedences};
use super::propagators::{Slot, Subscription};
use super::store::Store;
use super::{Culprit, Engine, NO_CULPRIT};
use crate::model::{Atom, Domain, IntVar, MAX_VALUE, Side};
use crate::propagator::{BoxedPropagator, Priority};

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
    /// Scratch for the clause being added.
    open: Vec<Atom>,
    lits: Vec<Lit>,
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
            open: Vec::new(),
            lits: Vec::new(),
        }
    }

    pub fn domains(&self) -> &Domains {
        self.engine.domains()
    }

    pub fn blame(&mut self, rule: usize) {
        self.rule = rule as Culprit;
    }

    pub fn add_clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.open.clear();
        for atom in atoms {
            match self.domains().truth(atom) {
                Some(true) => return,
                Some(false) => {}
                None => self.open.push(atom),
            }
        }
        if self.open.len() < 2 {
            return self.facts.push(self.open.pop().unwrap_or(Atom::FALSE));
        }
        let Store { literals, domains, .. } = &mut self.engine.store;
        self.lits.clear();
        self.lits.extend(self.open.iter().map(|&atom| literals.find_or_make(domains, atom)));
        self.lits.sort_unstable();
        self.lits.dedup();
        match self.lits[..] {
            [only] => self.facts.push(literals.atom(only)),
            _ if self.lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => self.engine.clauses.add(&self.lits, self.rule),
        }
    }

    pub fn add_at_most_one(&mut self, atoms: &[Atom]) {
        let mut lits: Vec<Lit> = atoms.iter().map(|&atom| self.engine.literal(atom)).collect();
        lits.retain(|&lit| lit != Lit::FALSE);
        lits.sort_unstable();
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
        if Edge::suits(self.domains(), x, y) {
            let edges = Edge::both_ways(self.engine.domains(), x, y, self.rule);
            edges
                .into_iter()
                .for_each(|[forth, back]| self.edges.extend([(x.index() as u32, forth), (y.index() as u32, back)]));
        } else {
            for (from, to) in [(x, y), (y, x)] {
                let (from, to) = if from.is_negated() { (-from, -to) } else { (from, to) };
                let link = Link { other: to.side, offset: from.offset.saturating_sub(to.offset), rule: self.rule };
                self.links.push((from.index() as u32, link));
            }
        }
    }

    /// Adds `x ≤ y` and returns true, unless it is of a form that needs a propagator.
    pub fn try_add_less_equal(&mut self, x: IntVar, y: IntVar, condition: Option<Atom>) -> bool {
        let gap = x.offset.checked_sub(y.offset).filter(|gap| gap.unsigned_abs() <= MAX_VALUE as u64);
        let Some(gap) = gap.filter(|_| x.index() != y.index()) else { return false };
        let condition = self.engine.literal(condition.unwrap_or(Atom::TRUE));
        self.precedences.push(Precedence { from: x.side, to: y.side, gap, condition, rule: self.rule });
        true
    }

    pub fn add_propagator(&mut self, propagator: BoxedPropagator, condition: Option<Atom>) {
        let condition = condition.unwrap_or(Atom::TRUE);
        let condition = (self.engine.literal(condition), condition);
        let (index, domains) = (self.slots.len() as u32, &mut self.engine.store.domains);
        let mut slot = Slot::attach(propagator, condition, self.rule, index, domains, &mut self.subscriptions);
        slot.is_optional &= self.is_adaptive;
        self.slots.push(slot);
    }

    pub fn finish(self) -> Engine {
        let Self { mut engine, facts, edges, links, precedences, slots, subscriptions, .. } = self;
        let variables = engine.domains().len();
        engine.not_equals = NotEquals::new(variables, edges, links);
        engine.precedences = Precedences::new(variables, &precedences, engine.store.literals.pairs());
        drop(precedences);
        engine.propagators.extend(slots, subscriptions, variables);
        engine.is_watched = (0..variables)
            .map(|var| {
                let sides = [Side::of(var), Side::of(var).opposite()];
                engine.store.literals.encoding(var) != Encoding::None
                    || engine.propagators.is_waiting_for(var)
                    || engine.not_equals.has_links(var)
                    || sides.into_iter().any(|side| !engine.precedences.from(side).is_empty())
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
        passes.try_for_each(|&side| {
            self.precedences.propagate::<false>(&mut self.store, self.precedences.from(side)).map(drop)
        })?;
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
