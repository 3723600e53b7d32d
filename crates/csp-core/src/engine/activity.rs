//! Ranks literals by their part in recent conflicts (VSIDS), and remembers the truth that each last had.

use super::literals::{Lit, Truth};

/// Each conflict counts this much more than the one before. The usual figure, 1 / 0.95.
const GROWTH: f64 = 1.0 / 0.95;
const RESCALE_ABOVE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    score: f64,
    /// The place in the heap, or `ABSENT`.
    place: u32,
    was_negative: bool,
}

/// A binary max-heap of literal pairs. Those that no conflict has touched are not in it.
#[derive(Clone)]
pub(super) struct Activity {
    /// By pair.
    entries: Vec<Entry>,
    heap: Vec<u32>,
    increment: f64,
}

impl Activity {
    pub fn new() -> Self {
        Self { entries: Vec::new(), heap: Vec::new(), increment: 1.0 }
    }

    pub fn reserve(&mut self, pairs: usize) {
        self.entries.resize(pairs, Entry { score: 0.0, place: ABSENT, was_negative: true });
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
        self.increment *= GROWTH;
        if self.increment > RESCALE_ABOVE {
            self.entries.iter_mut().for_each(|entry| entry.score /= RESCALE_ABOVE);
            self.increment /= RESCALE_ABOVE;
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
                return Some(Lit::of_pair(top).negated_if(self.entries[top].was_negative));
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
