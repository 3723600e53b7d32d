//! Turns nested constraints into flat rules, each under at most one condition.

use std::sync::Arc;

use super::constraint::Node;
use super::{Ambient, Assignment, Atom, Constraint, Expr, Global, IntVar, Model, Posted, Rule, Test};
use crate::constraints::Predicate;

impl Model {
    /// Requires a constraint to hold.
    pub fn post(&mut self, constraint: impl Into<Constraint>) {
        let node = constraint.into().node;
        self.within(Ambient { makes_helpers: true, ..self.ambient }, |model| model.require(node, true));
    }

    /// An atom that is true exactly where `constraint` holds.
    pub fn reify(&mut self, constraint: impl Into<Constraint>) -> Atom {
        let node = constraint.into().node;
        self.define(|model| model.equivalent(node))
    }

    /// A variable that is 1 where `atom` holds and 0 elsewhere.
    pub fn indicator(&mut self, atom: Atom) -> IntVar {
        if !self.admit(atom.var()) {
            return IntVar::constant(0);
        }
        if let Some(truth) = self.settled(atom) {
            return IntVar::constant(truth.into());
        }
        let (x, domain) = (atom.var(), &self.domains[atom.side.var()]);
        if domain.max() - domain.min() == 1 {
            return if atom.holds_for(domain.max()) { x - domain.min() } else { domain.max() - x };
        }
        if let Some(&known) = self.indicators.get(&atom) {
            return known;
        }
        let indicator = self.define(|model| {
            let indicator = model.int_var(0..=1);
            model.post(indicator.ge(1).iff(atom));
            indicator
        });
        self.indicators.extend([(atom, indicator), (!atom, 1 - indicator)]);
        indicator
    }

    /// Requires `node` to have the given truth, under the ambient condition.
    fn require(&mut self, node: Node, truth: bool) {
        match (self.resolve(node), truth) {
            (Node::Atom(atom), _) => self.add_clause(vec![if truth { atom } else { !atom }]),
            (Node::Not(inner), _) => self.require(*inner, !truth),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                parts.into_iter().for_each(|part| self.require(part, truth));
            }
            (Node::Any(parts), true) | (Node::All(parts), false) => self.require_one(parts, truth),
            (Node::Iff(sides), _) => self.require_equivalence(*sides, truth),
            (Node::Rule(Rule::Clause(atoms)), true) => self.add_clause(atoms),
            (Node::Rule(rule), true) => self.add(rule),
            (Node::Rule(rule), false) => {
                let opposite = self.opposite(rule);
                self.require(opposite, true);
            }
            (Node::Global(global), true) => global.decompose(self),
            (Node::Global(global), false) => self.require(violation(global), true),
            (Node::Compare(..) | Node::Over(..) | Node::Invalid(_), _) => unreachable!("resolved above"),
        }
    }

    fn require_if(&mut self, condition: Atom, node: Node, truth: bool) {
        let condition = match (self.settled(condition), self.ambient.condition) {
            (Some(false), _) => return drop(self.resolve(node)),
            (Some(true), outer) => outer,
            (None, None) => Some(condition),
            (None, Some(outer)) => Some(self.reify(outer & condition)),
        };
        self.within(Ambient { condition, ..self.ambient }, |model| model.require(node, truth));
    }

    /// Requires at least one of `parts` to have the given truth.
    fn require_one(&mut self, parts: Vec<Node>, truth: bool) {
        let (mut atoms, mut compounds) = (Vec::with_capacity(parts.len()), Vec::new());
        for part in parts {
            match self.resolve(part) {
                Node::Atom(atom) => atoms.push(if truth { atom } else { !atom }),
                compound => compounds.push(compound),
            }
        }
        if self.ambient.condition.is_none() && !compounds.is_empty() && atoms.len() + compounds.len() == 2 {
            // One Boolean chooses between two alternatives, with no clause.
            let choice = atoms.pop().unwrap_or_else(|| self.bool_var());
            for (condition, part) in [!choice, choice].into_iter().zip(compounds) {
                self.require_if(condition, part, truth);
            }
            return;
        }
        for part in compounds {
            let chosen = self.bool_var();
            self.within(Ambient { condition: Some(chosen), ..self.ambient }, |model| model.require(part, truth));
            atoms.push(chosen);
        }
        self.add_clause(atoms);
    }

    fn require_equivalence(&mut self, sides: [Node; 2], truth: bool) {
        let [a, b] = sides.map(|side| self.resolve(side));
        let (simpler, other) = if matches!(b, Node::Atom(_)) { (b, a) } else { (a, b) };
        let atom = self.define(|model| model.equivalent(simpler));
        self.tie(if truth { atom } else { !atom }, other);
    }

    /// An atom that is true exactly where `node` holds. Call it within a definition.
    fn equivalent(&mut self, node: Node) -> Atom {
        match self.resolve(node) {
            Node::Atom(atom) => atom,
            Node::Not(inner) => !self.equivalent(*inner),
            compound => {
                let atom = self.bool_var();
                self.tie(atom, compound);
                atom
            }
        }
    }

    /// Requires `atom` to be true exactly where the resolved `node` holds.
    fn tie(&mut self, atom: Atom, node: Node) {
        // Parts are named first, since each is needed twice and may be large.
        let mut name = |part| Node::Atom(self.define(|model| model.equivalent(part)));
        let shallow = match node {
            Node::Not(inner) => {
                let inner = self.resolve(*inner);
                return self.tie(!atom, inner);
            }
            Node::All(parts) => Node::All(parts.into_iter().map(name).collect()),
            Node::Any(parts) => Node::Any(parts.into_iter().map(name).collect()),
            Node::Iff(sides) => Node::Iff(Box::new(sides.map(&mut name))),
            Node::Atom(other) => {
                self.add_clause(vec![!atom, other]);
                return self.add_clause(vec![atom, !other]);
            }
            flat => flat,
        };
        self.require_if(atom, shallow.clone(), true);
        self.require_if(!atom, shallow, false);
    }

    /// Checks the top of `node` and replaces its expressions with variables. Mistakes become `true`.
    fn resolve(&mut self, node: Node) -> Node {
        let mut defined = Vec::new();
        let (resolved, scope) = match node {
            Node::Invalid(error) => {
                self.reject(error);
                return Node::Atom(Atom::TRUE);
            }
            Node::Atom(atom) => return Node::Atom(if self.admit(atom.var()) { atom } else { Atom::TRUE }),
            Node::Compare(expr, relation) => (self.comparison(expr, relation, &mut defined), Vec::new()),
            Node::Over(arguments, build) => {
                let vars = arguments.into_iter().map(|argument| self.name_expr(argument, &mut defined)).collect();
                (self.resolve(build(vars).node), Vec::new())
            }
            // Clauses come by the thousand, and need no list of their variables.
            Node::Rule(Rule::Clause(ref atoms)) if atoms.iter().all(|atom| self.admit(atom.var())) => return node,
            // It may have millions of members, which are not worth copying.
            Node::Rule(Rule::AllDifferent(ref vars)) => {
                return if vars.iter().all(|&x| self.admit(x)) { node } else { Node::Atom(Atom::TRUE) };
            }
            Node::Rule(ref rule) => {
                let scope = rule.scope();
                (node, scope)
            }
            Node::Global(ref global) => {
                let scope = global.scope();
                (node, scope)
            }
            compound => return compound,
        };
        if !scope.into_iter().all(|x| self.admit(x)) {
            return Node::Atom(Atom::TRUE);
        }
        if defined.is_empty() {
            resolved
        } else {
            Node::All(defined.into_iter().map(Node::Atom).chain([resolved]).collect())
        }
    }

    /// A node that holds exactly where `rule` does not.
    fn opposite(&mut self, rule: Rule) -> Node {
        match rule {
            Rule::Clause(atoms) => Node::All(atoms.into_iter().map(|atom| Node::Atom(!atom)).collect()),
            Rule::AtMostOne(atoms) => super::sum(atoms).ge(2).node,
            Rule::ExactlyOne(atoms) => super::sum(atoms).ne(1).node,
            Rule::Equal(x, y) => Node::Rule(Rule::NotEqual(x, y)),
            Rule::NotEqual(x, y) => Node::Rule(Rule::Equal(x, y)),
            Rule::LessEqual(x, y) => Expr::from(x).gt(y).node,
            Rule::Linear(linear) => Node::Rule(Rule::Linear(Box::new(linear.opposite()))),
            rule => Constraint::from(Predicate::new(rule.scope(), move |values: Assignment| !rule.holds(values))).node,
        }
    }

    /// Whether what is posted just now is under a condition.
    pub(crate) fn is_conditional(&self) -> bool {
        self.ambient.condition.is_some()
    }

    /// The truth of `atom`, if the declared domain decides it.
    #[inline]
    pub(crate) fn settled(&self, atom: Atom) -> Option<bool> {
        let domain = &self.domains[atom.side.var()];
        let at_min = atom.holds_for(domain.min());
        let is_settled = match atom.test() {
            Test::AtLeast => at_min == atom.holds_for(domain.max()),
            Test::Equal | Test::NotEqual => domain.min() == domain.max() || !domain.contains(atom.value),
        };
        is_settled.then_some(at_min)
    }

    /// The condition joins the clause, so that clauses never have one.
    fn add_clause(&mut self, mut atoms: Vec<Atom>) {
        atoms.extend(self.ambient.condition.map(|condition| !condition));
        let mut is_met = false;
        atoms.retain(|&atom| self.settled(atom).inspect(|truth| is_met |= truth).is_none());
        if !is_met {
            self.rules.push(Posted { rule: Rule::Clause(atoms), condition: None, clue: self.ambient.clue });
        }
    }

    fn add(&mut self, rule: Rule) {
        self.rules.push(Posted { rule, condition: self.ambient.condition, clue: self.ambient.clue });
    }
}

fn violation(global: Arc<dyn Global>) -> Node {
    let negation = global.negation();
    negation.unwrap_or_else(|| Predicate::new(global.scope(), move |values| !global.holds(values)).into()).node
}
