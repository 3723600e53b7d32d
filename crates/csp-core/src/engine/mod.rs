//! The trail engine: domains that narrow and are restored, propagation to a fixpoint, and learning from conflicts.
//!
//! It takes no decisions; `search` does. Level 0 is the root, level 1 holds all assumptions, and each later level
//! holds one decision. The root always propagates without reasons.

mod activity;
mod analysis;
mod audit;
mod builder;
mod causes;
mod clauses;
mod contexts;
mod cycles;
mod domains;
mod extension;
mod history;
mod learning;
mod literals;
mod not_equal;
mod precedences;
mod probing;
mod propagators;
mod queue;
mod refutation;
mod store;

use self::activity::Activity;
use self::analysis::Analysis;
pub(crate) use self::builder::Builder;
use self::clauses::Clauses;
pub(crate) use self::contexts::{Learning, Plain};
use self::domains::Change;
pub use self::domains::{Domains, ones};
pub(crate) use self::domains::{Touched, window};
use self::history::Cause;
pub(crate) use self::history::History;
pub(crate) use self::learning::Lesson;
use self::literals::Lit;
use self::not_equal::NotEquals;
use self::precedences::Precedences;
use self::propagators::Propagators;
use self::store::Store;
use crate::limits::{Alarm, Limit};
use crate::model::{Atom, Side};
use crate::propagator::Conflict;

/// The level at which all assumptions are made.
pub(crate) const ASSUMPTION_LEVEL: usize = 1;

/// The index of the model's rule that a conflict is blamed on.
type Culprit = u32;
/// Blames no rule. It leaves free the two top bits, which watches use.
const NO_CULPRIT: Culprit = (1 << 30) - 1;

/// The clock is read once in this many steps of propagation: about every 50 µs.
const STEPS_PER_POLL: u64 = 1 << 11;
/// One fixpoint that takes more steps than this, plus a few for each variable, is suspected of creeping.
const CREEP_STEPS: u64 = 1 << 14;

/// Why propagation did not reach a fixpoint.
pub(crate) enum Halt {
    Conflict,
    Interrupted(Limit),
}

#[derive(Clone)]
pub(crate) struct Engine {
    store: Store,
    clauses: Clauses,
    not_equals: NotEquals,
    precedences: Precedences,
    propagators: Propagators,
    /// How many changes on the trail have been propagated.
    propagated: usize,
    /// Without learning, how many of them not-equal has seen. It is never behind the rest.
    cascaded: usize,
    /// By variable: whether a change may matter to anything but not-equal without learning.
    is_watched: Vec<bool>,
    /// Whether the root has failed, which is final.
    is_infeasible: bool,
    /// Whether the root holds facts that are true for one search only.
    is_spent: bool,
    culprit: Culprit,
    /// Changes propagated and propagators run: a measure of work that is the same on any machine.
    steps: u64,
    next_poll: u64,

    learns: bool,
    analysis: Analysis,
    activity: Activity,
    /// The assumptions that changed something, each with its event.
    assumed: Vec<(u32, Atom)>,
    clause: Vec<Lit>,
    conflicts_since_reduction: u64,
    reductions: u64,
}

impl Engine {
    fn new(domains: Domains) -> Self {
        Self {
            store: Store::new(domains),
            clauses: Clauses::default(),
            not_equals: NotEquals::default(),
            precedences: Precedences::default(),
            propagators: Propagators::default(),
            propagated: 0,
            cascaded: 0,
            is_watched: Vec::new(),
            is_infeasible: false,
            is_spent: false,
            culprit: NO_CULPRIT,
            steps: 0,
            next_poll: STEPS_PER_POLL,
            learns: false,
            analysis: Analysis::default(),
            activity: Activity::new(),
            assumed: Vec::new(),
            clause: Vec::new(),
            conflicts_since_reduction: 0,
            reductions: 0,
        }
    }

    #[inline]
    pub fn domains(&self) -> &Domains {
        &self.store.domains
    }

    #[inline]
    pub fn level(&self) -> usize {
        self.store.domains.level()
    }

    /// Makes a failure leave in the domains all the pruning that led to it, which costs a little.
    pub fn show_failures(&mut self, shows: bool) {
        self.not_equals.scratch.shows_failures = shows;
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn resume_steps_from(&mut self, steps: u64) {
        (self.steps, self.next_poll) = (steps, steps);
    }

    /// Marks the engine as of no use to a later search.
    pub fn spend(&mut self) {
        self.is_spent = true;
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// The index of the model's rule that failed last, unless that was a learnt clause or a decision.
    #[inline]
    pub fn culprit(&self) -> Option<usize> {
        (self.culprit != NO_CULPRIT).then_some(self.culprit as usize)
    }

    /// The literal of an atom, at the root.
    fn literal(&mut self, atom: Atom) -> Lit {
        match self.store.domains.truth(atom) {
            Some(truth) => Lit::TRUE.negated_if(!truth),
            None => self.store.literals.find_or_make(&self.store.domains, atom),
        }
    }

    /// Starts a decision level. Propagation must be complete.
    #[inline]
    pub fn push_level(&mut self) {
        self.store.domains.push_level();
        self.store.literals.push_level();
        if self.learns {
            self.store.history.push_level(&self.store.reasons);
        }
    }

    /// Undoes every level above `level`.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        if level >= self.level() {
            return;
        }
        self.store.domains.backtrack(level);
        if self.learns {
            self.store.history.backtrack(level, &mut self.store.reasons);
            self.analysis.premises.forget_from(self.store.history.now());
        }
        self.store.literals.backtrack(level, |lit| self.activity.undo(lit));
        self.propagators.clear_queue();
        self.propagated = self.store.domains.trail().len();
        self.cascaded = self.propagated;
    }

    #[inline]
    fn set(&mut self, atom: Atom, cause: Cause) -> Result<(), Conflict> {
        self.culprit = NO_CULPRIT;
        if self.learns && self.level() > 0 {
            self.store.set::<true>(atom, cause)
        } else {
            self.store.set::<false>(atom, cause)
        }
    }

    /// Makes an atom true without a reason. At the root, that is for good.
    #[inline]
    pub fn decide(&mut self, atom: Atom) -> Result<(), Conflict> {
        self.set(atom, Cause::Decision).inspect_err(|_| self.is_infeasible |= self.level() == 0)
    }

    /// Starts the level of the assumptions, from the root.
    pub fn assume(&mut self, assumptions: &[Atom]) -> Result<(), Conflict> {
        self.push_level();
        self.assumed.clear();
        for &atom in assumptions {
            if self.learns && self.domains().truth(atom).is_none() {
                self.assumed.push((self.store.history.now(), atom));
            }
            self.decide(atom)?;
        }
        Ok(())
    }

    /// Propagates to a fixpoint.
    #[inline]
    pub fn propagate(&mut self, alarm: &Alarm) -> Result<(), Halt> {
        if self.level() > 0 {
            return if self.learns { self.fixpoint::<true>(alarm) } else { self.fixpoint::<false>(alarm) };
        }
        let outcome = if self.is_infeasible { Err(Halt::Conflict) } else { self.fixpoint::<false>(alarm) };
        self.is_infeasible = matches!(outcome, Err(Halt::Conflict));
        self.commit();
        outcome
    }

    /// Starts again from the root, and propagates some assumptions.
    pub fn propagate_under(&mut self, assumptions: &[Atom], alarm: &Alarm) -> Result<(), Halt> {
        self.backtrack(0);
        self.propagate(alarm)?;
        self.assume(assumptions).map_err(|_| Halt::Conflict)?;
        self.propagate(alarm)
    }

    /// At the root, drops from the trail all that has been propagated.
    fn commit(&mut self) {
        self.cascaded -= self.propagated;
        self.store.domains.commit(std::mem::take(&mut self.propagated));
        self.propagators.forget_author();
    }

    fn fixpoint<const LEARN: bool>(&mut self, alarm: &Alarm) -> Result<(), Halt> {
        let (start, mut patience, mut earlier_bounds) =
            (self.steps, CREEP_STEPS + 8 * self.domains().len() as u64, None);
        loop {
            match self.advance::<LEARN>() {
                Ok(true) => return Ok(()),
                Ok(false) => alarm.check().map_err(Halt::Interrupted)?,
                Err(culprit) => {
                    self.culprit = culprit;
                    return Err(Halt::Conflict);
                }
            }
            // Committing moves what is left of the trail, so it waits until that is the smaller part.
            if self.level() == 0 && 2 * self.propagated >= self.domains().trail().len() {
                self.commit();
            }
            if self.steps - start > patience {
                patience *= 2;
                if let Some(atoms) =
                    earlier_bounds.replace(self.lower_bounds()).and_then(|bounds| self.refute_cycle(&bounds))
                {
                    let start = self.store.reasons.len() as u32;
                    self.store.reasons.extend(atoms.into_iter().filter(|_| LEARN));
                    let cause = Cause::Atoms { start, end: self.store.reasons.len() as u32 };
                    return self.set(Atom::FALSE, cause).map_err(|_| Halt::Conflict);
                }
            }
        }
    }

    /// Propagates until the fixpoint, which gives true, or until it is time to poll. Cheap things go first.
    #[inline]
    fn advance<const LEARN: bool>(&mut self) -> Result<bool, Culprit> {
        loop {
            self.steps += 1;
            if self.steps > self.next_poll {
                self.next_poll = self.steps + STEPS_PER_POLL;
                return Ok(false);
            }
            while let Some(lit) = self.store.literals.next_to_propagate() {
                let watches = self.clauses.watches_of(lit);
                if watches > 0 {
                    self.steps += watches as u64 / 4;
                    self.clauses.propagate::<LEARN>(&mut self.store, lit)?;
                }
                self.steps += self.precedences.propagate::<LEARN>(&mut self.store, self.precedences.under(lit))?;
            }
            if !LEARN && self.cascaded < self.store.domains.trail().len() {
                self.cascade()?;
            }
            if let Some(change) = self.next_change() {
                self.pass_on::<LEARN>(change)?;
            } else if let Some(slot) = self.propagators.next() {
                self.steps += u64::from(self.propagators.slots[slot as usize].steps);
                self.propagators.run::<LEARN>(&mut self.store, slot)?;
            } else {
                return Ok(true);
            }
        }
    }

    /// Without learning, not-equal runs ahead of all else, and to its own fixpoint.
    #[inline]
    fn cascade(&mut self) -> Result<(), Culprit> {
        for position in self.cascaded..self.store.domains.trail().len() {
            let Change { var, touched, .. } = self.store.domains.trail()[position];
            if touched.meets(Touched::FIXED) & self.not_equals.has_edges(var as usize) {
                self.not_equals.cascade(&mut self.store.domains, var as usize)?;
            }
        }
        self.cascaded = self.store.domains.trail().len();
        Ok(())
    }

    #[inline]
    fn next_change(&mut self) -> Option<Change> {
        let pending = &self.store.domains.trail()[self.propagated..];
        let found = pending.iter().position(|change| self.is_watched[change.var as usize]);
        self.propagated += found.map_or(pending.len(), |skipped| skipped + 1);
        found.map(|skipped| pending[skipped])
    }

    #[inline]
    fn pass_on<const LEARN: bool>(&mut self, change: Change) -> Result<(), Culprit> {
        let side = Side::of(change.var as usize);
        self.propagators.wake(change, self.propagated - 1, &self.store.literals.truth);
        if !LEARN {
            self.store.catch_up(change);
        } else if change.touched.meets(Touched::FIXED) && self.not_equals.has_edges(side.var()) {
            self.not_equals.record(&mut self.store, side.var())?;
        }
        if change.touched.meets(Touched::FIXED) && self.not_equals.has_links(side.var()) {
            self.not_equals.follow_links::<LEARN>(&mut self.store, side.var())?;
        }
        if !self.precedences.all().is_empty() {
            for side in [side, side.opposite()] {
                if change.touched.meets(Touched::bound(side)) {
                    self.steps += self.precedences.propagate::<LEARN>(&mut self.store, self.precedences.from(side))?;
                }
            }
        }
        Ok(())
    }
}
