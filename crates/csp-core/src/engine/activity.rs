//! Ranks literals by their part in recent conflicts (VSIDS), and remembers the truth that each last had.

use super::literals::{Lit, Truth};

/// Each conflict counts this much more than the one before. The usual figure, 1 / 0.95.
const GROWTH: f64 = 1.0 / 0.95;
/// The same while following a target, early in a search. With few restarts, a short memory keeps it from dwelling on
/// one region, which halves the time of hard nonograms. Later it would only lengthen a proof.
const TARGET_GROWTH: f64 = 1.0 / 0.75;
const EARLY_CONFLICTS: u64 = 20_000;
const RESCALE_ABOVE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    score: f64,
    /// The place in the heap, or `ABSENT`.
    place: u32,
    was_negative: bool,
    /// Its truth in the longest run without a conflict, if it had one there.
    target_is_negative: Option<bool>,
}

/// A binary max-heap of literal pairs. Those that no conflict has touched are not in it.
#[derive(Clone)]
pub(super) struct Activity {
    /// By pair.
    entries: Vec<Entry>,
    heap: Vec<u32>,
    increment: f64,
    conflicts: u64,
    /// While decisions follow the target: the number of literals in it.
    target_len: Option<usize>,
}

impl Activity {
    pub fn new() -> Self {
        Self { entries: Vec::new(), heap: Vec::new(), increment: 1.0, conflicts: 0, target_len: None }
    }

    pub fn reserve(&mut self, pairs: usize) {
        self.entries.resize(pairs, Entry { score: 0.0, place: ABSENT, was_negative: true, target_is_negative: None });
    }

    /// Credits a literal that is assigned. It enters the heap when it is undone.
    #[inline]
    pub fn bump(&mut self, lit: Lit) {
        let entry = &mut self.entries[lit.pair()];
        entry.score += self.increment;
        if entry.place != ABSENT {
            let place = entry.place;
            self.sift_up(place as usize, lit.pair() as u32);
        }
    }

    pub fn decay(&mut self) {
        self.conflicts += 1;
        self.increment *=
            if self.target_len.is_some() && self.conflicts <= EARLY_CONFLICTS { TARGET_GROWTH } else { GROWTH };
        if self.increment > RESCALE_ABOVE {
            self.entries.iter_mut().for_each(|entry| entry.score /= RESCALE_ABOVE);
            self.increment /= RESCALE_ABOVE;
        }
    }

    /// Makes decisions steer back to the longest run without a conflict from now on (Biere and Fleury, 2020), or not.
    pub fn follow_target(&mut self, follows: bool) {
        self.target_len = follows.then_some(0);
    }

    /// Offers literals that were true together without a conflict.
    #[inline]
    pub fn offer_target(&mut self, lits: &[Lit]) {
        if self.target_len.is_some_and(|len| lits.len() > len) {
            self.target_len = Some(lits.len());
            lits.iter().for_each(|lit| self.entries[lit.pair()].target_is_negative = Some(lit.is_negative()));
        }
    }

    /// Notes that a true literal is open again.
    #[inline]
    pub fn undo(&mut self, lit: Lit) {
        let entry = &mut self.entries[lit.pair()];
        entry.was_negative = lit.is_negative();
        if entry.place == ABSENT && entry.score > 0.0 {
            self.heap.push(0);
            self.sift_up(self.heap.len() - 1, lit.pair() as u32);
        }
    }

    /// The most active open literal, with the truth that it last had.
    #[inline]
    pub fn most_active(&mut self, truth: &Truth) -> Option<Lit> {
        loop {
            let top = *self.heap.first()? as usize;
            if truth.of(Lit::of_pair(top)) == 0 {
                let Entry { was_negative, target_is_negative, .. } = self.entries[top];
                let is_negative = self.target_len.and(target_is_negative).unwrap_or(was_negative);
                return Some(Lit::of_pair(top).negated_if(is_negative));
            }
            self.entries[top].place = ABSENT;
            let last = self.heap.pop()?;
            if !self.heap.is_empty() {
                self.sift_down(last);
            }
        }
    }

    #[inline]
    fn score(&self, pair: u32) -> f64 {
        self.entries[pair as usize].score
    }

    #[inline]
    fn put(&mut self, place: usize, pair: u32) {
        self.heap[place] = pair;
        self.entries[pair as usize].place = place as u32;
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, pair: u32) {
        while place > 0 && self.score(self.heap[(place - 1) / 2]) < self.score(pair) {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, pair);
    }

    fn sift_down(&mut self, pair: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let child = 2 * place + 1 + usize::from(self.score(right) > self.score(left));
            if self.score(self.heap[child]) <= self.score(pair) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, pair);
    }
}
