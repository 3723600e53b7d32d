//! Clauses, propagated by two watched literals, and at-most-one groups, which share their watch lists.

use super::history::Cause;
use super::literals::{Lit, Truth};
use super::store::Store;
use super::{Culprit, NO_CULPRIT};

/// A clause is a header and then its literals. These are the header's words.
const LEN: usize = 0;
/// Where the last search for a watch ended. Going on from there keeps long clauses linear (Gent, 2013).
const RESUME: usize = 1;
/// For a model's clause, its rule. For a learnt one, its glue times 4, plus the reductions it may still sit out.
const TAG: usize = 2;
const HEADER: usize = 3;

/// Learnt clauses over at most this many levels stay for good, and those up to the second figure get a longer grace.
const CORE_GLUE: u32 = 2;
const MIDDLE_GLUE: u32 = 6;

/// The two top bits of a watch's target say what it is.
const BINARY: u32 = 1 << 31;
const GROUP: u32 = 1 << 30;

#[derive(Clone, Copy)]
struct Watch {
    /// If this is true, there is nothing to do. In a binary clause it is the other literal.
    blocker: Lit,
    /// The offset of a clause, `GROUP` and the offset of a group, or `BINARY` and a rule.
    target: u32,
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    /// The model's clauses and groups, then the learnt clauses.
    arena: Vec<u32>,
    first_learnt: usize,
    /// By literal: what to visit when it becomes true.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    /// Adds a clause of the model: at least two open literals, all distinct.
    pub fn add(&mut self, lits: &[Lit], rule: Culprit) {
        self.attach(lits, rule);
        self.first_learnt = self.arena.len();
    }

    /// Adds an at-most-one over distinct open literals.
    pub fn add_group(&mut self, lits: &[Lit], rule: Culprit) {
        let target = GROUP | self.allocate(lits, rule);
        lits.iter().for_each(|&lit| self.watch(lit, Watch { blocker: Lit::FALSE, target }));
        self.first_learnt = self.arena.len();
    }

    /// Adds a learnt clause of at least two literals, and returns the cause that it is for the first.
    pub fn learn(&mut self, lits: &[Lit], glue: u32) -> Cause {
        self.attach(lits, if lits.len() == 2 { NO_CULPRIT } else { glue << 2 | 1 })
    }

    fn attach(&mut self, lits: &[Lit], tag: u32) -> Cause {
        let target = if lits.len() == 2 { BINARY | tag } else { self.allocate(lits, tag) };
        self.watch(!lits[0], Watch { blocker: lits[1], target });
        self.watch(!lits[1], Watch { blocker: lits[0], target });
        if lits.len() == 2 { Cause::Literal(!lits[1]) } else { Cause::Clause(target) }
    }

    fn allocate(&mut self, lits: &[Lit], tag: u32) -> u32 {
        let offset = self.arena.len() as u32;
        assert!(offset < GROUP, "the clauses take more than 4 GiB");
        self.arena.extend([lits.len() as u32, 2, tag]);
        self.arena.extend(lits.iter().map(|lit| lit.0));
        offset
    }

    fn watch(&mut self, lit: Lit, watch: Watch) {
        self.reserve(lit.pair() + 1);
        self.watches[lit.index()].push(watch);
    }

    /// Makes room for the watches of `pairs` literals and their negations.
    pub fn reserve(&mut self, pairs: usize) {
        self.watches.resize_with(self.watches.len().max(2 * pairs), Vec::new);
    }

    #[inline]
    pub fn literals(&self, offset: u32) -> impl ExactSizeIterator<Item = Lit> + Clone {
        let clause = &self.arena[offset as usize..];
        clause[HEADER..][..clause[LEN] as usize].iter().map(|&lit| Lit(lit))
    }

    /// Notes that a clause took part in a conflict. `glue` counts its levels now, and is asked only if that matters.
    #[inline]
    pub fn mark_used(&mut self, offset: u32, glue: impl FnOnce(&Self) -> u32) {
        let tag = self.arena[offset as usize + TAG];
        if offset as usize >= self.first_learnt && tag >> 2 > CORE_GLUE {
            let glue = glue(self).min(tag >> 2);
            self.arena[offset as usize + TAG] = glue << 2 | if glue <= MIDDLE_GLUE { 3 } else { 1 };
        }
    }

    #[inline]
    pub fn watches_of(&self, lit: Lit) -> usize {
        self.watches[lit.index()].len()
    }

    /// Visits all that `lit`, now true, may force.
    #[inline(never)]
    pub fn propagate<const LEARN: bool>(&mut self, store: &mut Store, lit: Lit) -> Result<(), Culprit> {
        let mut watches = std::mem::take(&mut self.watches[lit.index()]);
        let (mut read, mut kept, mut outcome) = (0, 0, Ok(()));
        while let Some(&watch) = watches.get(read) {
            watches[kept] = watch;
            (read, kept) = (read + 1, kept + 1);
            if store.literals.truth.of(watch.blocker) > 0 {
                continue;
            }
            outcome = if watch.target & BINARY != 0 {
                store.set_literal::<LEARN>(watch.blocker, Cause::Literal(lit)).map_err(|_| watch.target ^ BINARY)
            } else if watch.target & GROUP != 0 {
                self.exclude_rivals::<LEARN>(store, lit, watch.target ^ GROUP)
            } else {
                let clause = &mut self.arena[watch.target as usize..];
                let other = Lit(clause[HEADER] ^ clause[HEADER + 1] ^ (!lit).0);
                watches[kept - 1].blocker = other;
                if store.literals.truth.of(other) > 0 {
                    continue;
                }
                (clause[HEADER], clause[HEADER + 1]) = (other.0, (!lit).0);
                if let Some(replacement) = replace_second(clause, &store.literals.truth) {
                    self.watches[(!replacement).index()].push(Watch { blocker: other, target: watch.target });
                    kept -= 1;
                    continue;
                }
                let rule = if (watch.target as usize) < self.first_learnt { clause[TAG] } else { NO_CULPRIT };
                store.set_literal::<LEARN>(other, Cause::Clause(watch.target)).map_err(|_| rule)
            };
            if outcome.is_err() {
                break;
            }
        }
        if kept < read {
            watches.drain(kept..read);
        }
        self.watches[lit.index()] = watches;
        outcome
    }

    fn exclude_rivals<const LEARN: bool>(&self, store: &mut Store, lit: Lit, group: u32) -> Result<(), Culprit> {
        for rival in self.literals(group) {
            if store.literals.truth.of(rival) >= 0 && rival != lit {
                store
                    .set_literal::<LEARN>(!rival, Cause::Literal(lit))
                    .map_err(|_| self.arena[group as usize + TAG])?;
            }
        }
        Ok(())
    }

    /// Drops the learnt clauses that are satisfied, and most of those that have gone unused. There must be no
    /// decision level, so that no clause is a cause, and propagation must be complete.
    pub fn reduce(&mut self, truth: &Truth) {
        let next = |&offset: &usize| Some(offset + HEADER + *self.arena.get(offset)? as usize);
        let mut offsets: Vec<usize> = std::iter::successors(Some(self.first_learnt), next).collect();
        offsets.pop();
        offsets.retain(|&offset| self.literals(offset as u32).all(|lit| truth.of(lit) <= 0));
        let is_idle = |&offset: &usize| self.arena[offset + TAG] >> 2 > CORE_GLUE && self.arena[offset + TAG] & 3 == 0;
        let (mut idle, mut kept): (Vec<usize>, Vec<usize>) = offsets.into_iter().partition(is_idle);
        idle.sort_by_key(|&offset| (self.arena[offset + TAG], self.arena[offset + LEN]));
        kept.extend(&idle[..idle.len() / 4]);
        kept.sort_unstable();

        let first_learnt = self.first_learnt;
        let is_learnt = |watch: &Watch| (first_learnt..GROUP as usize).contains(&(watch.target as usize));
        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| !is_learnt(watch)));
        let learnt = self.arena.split_off(first_learnt);
        let mut open = Vec::new();
        for clause in kept.into_iter().map(|offset| &learnt[offset - first_learnt..]) {
            open.clear();
            open.extend(
                clause[HEADER..][..clause[LEN] as usize].iter().map(|&lit| Lit(lit)).filter(|&lit| truth.of(lit) == 0),
            );
            self.attach(&open, if open.len() == 2 { NO_CULPRIT } else { clause[TAG] - (clause[TAG] & 3).min(1) });
        }
    }
}

/// Swaps a literal that is not false into the second place of `clause`, and returns it.
#[inline(always)]
fn replace_second(clause: &mut [u32], truth: &Truth) -> Option<Lit> {
    let (header, lits) = clause.split_at_mut(HEADER);
    let (lits, resume) = (&mut lits[..header[LEN] as usize], header[RESUME] as usize);
    let is_alive = |&lit: &u32| truth.of(Lit(lit)) >= 0;
    let found = match lits[resume..].iter().position(is_alive) {
        Some(steps) => resume + steps,
        None => 2 + lits[2..resume].iter().position(is_alive)?,
    };
    header[RESUME] = found as u32;
    lits.swap(1, found);
    Some(Lit(lits[1]))
}
