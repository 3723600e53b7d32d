//! Conflict analysis: the first unique implication point, with recursive minimisation and shrinking.
//!
//! It resolves over events, not literals. A bound is kept at the weakest value that any premise needed, and only the
//! atoms that end up in the nogood are given literals.

use std::collections::BinaryHeap;

use super::causes::{Causes, Premises};
use super::history::{Cause, History, Premise, ROOT};
use crate::model::{Atom, Test};

/// Minimisation looks this many causes deep, which also bounds its recursion. Deeper finds almost nothing more.
const MAX_MINIMISATION_DEPTH: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Status {
    #[default]
    Unseen,
    /// In the nogood, or resolved away at the conflict's level.
    Seen,
    /// Follows from the nogood.
    Implied,
    NotImplied,
}

/// What is known of an event. For a bound, it is known up to `value`.
#[derive(Clone, Copy, Default)]
struct Mark {
    status: Status,
    value: i64,
}

/// Counts distinct decision levels.
#[derive(Clone, Default)]
pub(super) struct LevelSet {
    stamps: Vec<u64>,
    stamp: u64,
}

impl LevelSet {
    /// Becomes the set of `levels`, and returns its size.
    #[inline]
    pub fn fill(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        let mut size = 0;
        for level in levels.map(|level| level as usize) {
            if level >= self.stamps.len() {
                self.stamps.resize(2 * level + 1, 0);
            }
            size += u32::from(std::mem::replace(&mut self.stamps[level], self.stamp) != self.stamp);
        }
        size
    }

    #[inline]
    fn contains(&self, level: u32) -> bool {
        self.stamps.get(level as usize) == Some(&self.stamp)
    }
}

#[derive(Clone, Default)]
pub(super) struct Analysis {
    /// Premises that cannot all hold. The first is alone at its level, and the second is the latest of the rest.
    pub nogood: Vec<Premise>,
    /// The premises that were resolved away or reached the nogood before it was minimised.
    pub involved: Vec<Premise>,
    pub levels: LevelSet,
    pub premises: Premises,
    /// By event.
    marks: Vec<Mark>,
    marked: Vec<u32>,
    strongest: Vec<i64>,
    /// The events, with their values, that shrinking has yet to resolve.
    frontier: BinaryHeap<(u32, i64)>,
}

impl Analysis {
    /// Takes in the last conflict, and returns the highest level that it depends on.
    pub fn start(&mut self, causes: &Causes) -> u32 {
        let history = &causes.store.history;
        self.marked.drain(..).for_each(|event| self.marks[event as usize].status = Status::Unseen);
        self.marks.resize(self.marks.len().max(history.events.len()), Mark::default());
        self.premises.list.clear();
        causes.of_conflict(&mut self.premises);
        history.event(self.premises.list.iter().map(|premise| premise.event).max().unwrap_or(ROOT)).level
    }

    /// Derives the nogood of a conflict at `level`.
    pub fn find_nogood(&mut self, causes: &Causes, level: u32, shrinks: bool) {
        let history = &causes.store.history;
        self.nogood.clear();
        self.involved.clear();
        let (mut unresolved, mut event) = (0, history.now());
        let implication_point = loop {
            while let Some(premise) = self.premises.list.pop() {
                if self.see(premise) {
                    if history.event(premise.event).level == level {
                        unresolved += 1
                    } else {
                        self.nogood.push(premise)
                    }
                }
            }
            let latest = self.latest_seen_before(event);
            self.involved.push(latest);
            (unresolved, event) = (unresolved - 1, latest.event);
            if unresolved == 0 {
                break latest;
            }
            causes.of_event(latest, &mut self.premises);
        };
        self.nogood.iter_mut().for_each(|premise| premise.value = self.marks[premise.event as usize].value);
        self.involved.extend(&self.nogood);

        self.levels.fill(self.nogood.iter().map(|premise| history.event(premise.event).level));
        let mut nogood = std::mem::take(&mut self.nogood);
        nogood.retain(|&premise| !self.premises_are_implied(causes, premise, 0));
        if shrinks {
            self.shrink(causes, &mut nogood);
        }
        nogood.push(implication_point);
        self.strongest.resize(2 * causes.store.domains.len(), i64::MIN);
        drop_subsumed(history, &mut nogood, &mut self.strongest);
        for place in 0..nogood.len().min(2) {
            let latest = (place..nogood.len()).max_by_key(|&index| nogood[index].event);
            nogood.swap(place, latest.unwrap_or(place));
        }
        self.nogood = nogood;
    }

    /// Replaces the premises of a level by one that implies them all (Fleury and Biere, 2021). Not-equal and groups
    /// make this common, since one choice rules out many values. It halves the time of hard colourings.
    fn shrink(&mut self, causes: &Causes, nogood: &mut Vec<Premise>) {
        let level = |premise: &Premise| causes.store.history.event(premise.event).level;
        nogood.sort_unstable_by_key(|premise| premise.event);
        let (mut start, mut kept) = (0, 0);
        while let Some(own) = nogood.get(start).map(level) {
            let block = start..start + nogood[start..].iter().take_while(|&premise| level(premise) == own).count();
            start = block.end;
            if block.len() > 1
                && let Some(source) = self.common_source(causes, &nogood[block.clone()], own)
            {
                self.involved.push(source);
                nogood[kept] = source;
                kept += 1;
            } else {
                nogood.copy_within(block.clone(), kept);
                kept += block.len();
            }
        }
        nogood.truncate(kept);
    }

    /// The latest event of `level` from which all of `block` follow, with no new premise from an earlier level.
    /// It looks through direct implications alone, as other causes cost more than they give.
    fn common_source(&mut self, causes: &Causes, block: &[Premise], level: u32) -> Option<Premise> {
        let history = &causes.store.history;
        self.frontier.clear();
        self.frontier.extend(block.iter().map(|premise| (premise.event, premise.value)));
        loop {
            let (event, value) = self.frontier.pop()?;
            while self.frontier.peek().is_some_and(|next| next.0 == event) {
                self.frontier.pop();
            }
            if self.frontier.is_empty() {
                return Some(Premise { event, value });
            } else if !history.event(event).cause.is_direct() {
                return None;
            }
            causes.of_event(Premise { event, value }, &mut self.premises);
            while let Some(premise) = self.premises.list.pop() {
                if history.event(premise.event).level == level {
                    self.frontier.push((premise.event, premise.value));
                } else if !self.is_implied(causes, premise, 1) {
                    self.premises.list.clear();
                    return None;
                }
            }
        }
    }

    /// The events without a cause that the conflict rests on, latest first.
    pub fn find_decisions(&mut self, causes: &Causes) -> Vec<u32> {
        let history = &causes.store.history;
        let (mut decisions, mut unresolved, mut event) = (Vec::new(), 0, history.now());
        loop {
            while let Some(premise) = self.premises.list.pop() {
                unresolved += usize::from(self.see(premise));
            }
            if unresolved == 0 {
                return decisions;
            }
            let latest = self.latest_seen_before(event);
            (unresolved, event) = (unresolved - 1, latest.event);
            match history.event(event).cause {
                Cause::Decision => decisions.push(event),
                _ => causes.of_event(latest, &mut self.premises),
            }
        }
    }

    /// Marks a premise, and says whether its event is new.
    #[inline]
    fn see(&mut self, premise: Premise) -> bool {
        let mark = &mut self.marks[premise.event as usize];
        if mark.status == Status::Seen {
            mark.value = mark.value.max(premise.value);
            return false;
        }
        *mark = Mark { status: Status::Seen, value: premise.value };
        self.marked.push(premise.event);
        true
    }

    #[inline]
    fn latest_seen_before(&self, event: u32) -> Premise {
        let latest = self.marks[..event as usize].iter().rposition(|mark| mark.status == Status::Seen);
        let event = latest.expect("every premise comes before its event");
        Premise { event: event as u32, value: self.marks[event].value }
    }

    fn premises_are_implied(&mut self, causes: &Causes, premise: Premise, depth: u32) -> bool {
        if matches!(causes.store.history.event(premise.event).cause, Cause::Decision) {
            return false;
        }
        let start = self.premises.list.len();
        causes.of_event(premise, &mut self.premises);
        let all = (start..self.premises.list.len())
            .all(|index| self.is_implied(causes, self.premises.list[index], depth + 1));
        self.premises.list.truncate(start);
        all
    }

    #[inline]
    fn is_implied(&mut self, causes: &Causes, premise: Premise, depth: u32) -> bool {
        let mark = self.marks[premise.event as usize];
        if mark.status != Status::Unseen {
            return mark.status != Status::NotImplied && mark.value >= premise.value;
        }
        if depth > MAX_MINIMISATION_DEPTH || !self.levels.contains(causes.store.history.event(premise.event).level) {
            return false;
        }
        let is_implied = self.premises_are_implied(causes, premise, depth);
        let status = if is_implied { Status::Implied } else { Status::NotImplied };
        self.marks[premise.event as usize] = Mark { status, value: premise.value };
        self.marked.push(premise.event);
        is_implied
    }
}

/// Drops each premise that another on the same variable implies. `strongest` is by side, and all `i64::MIN`.
fn drop_subsumed(history: &History, nogood: &mut Vec<Premise>, strongest: &mut [i64]) {
    for &premise in nogood.iter() {
        let Atom { side, value, .. } = history.atom_of(premise);
        match history.event(premise.event).atom.test() {
            Test::AtLeast => strongest[side.index()] = strongest[side.index()].max(value),
            Test::Equal => strongest[side.index()..][..2].fill(i64::MAX),
            Test::NotEqual => {}
        }
    }
    nogood.retain(|&premise| {
        let Atom { side, value, .. } = history.atom_of(premise);
        match history.event(premise.event).atom.test() {
            Test::AtLeast => value == strongest[side.index()],
            Test::Equal => true,
            Test::NotEqual => value >= strongest[side.index()] && -value >= strongest[side.opposite().index()],
        }
    });
    for premise in nogood.iter() {
        strongest[2 * history.event(premise.event).atom.side.var()..][..2].fill(i64::MIN);
    }
}
