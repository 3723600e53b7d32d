//! Sets of small numbers, so that one matching algorithm serves a word's worth of values and any number more.

use crate::engine::ones;

pub(super) trait ValueSet: Clone + PartialEq {
    /// An empty set with room for `0..capacity`.
    fn empty(capacity: usize) -> Self;
    fn word_of(value: usize) -> usize;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    #[inline(always)]
    fn insert(&mut self, value: usize) {
        self.insert_if(value, true);
    }

    #[inline(always)]
    fn insert_if(&mut self, value: usize, condition: bool) {
        self.words_mut()[Self::word_of(value)] |= u64::from(condition) << (value % 64);
    }

    #[inline(always)]
    fn has(&self, value: usize) -> bool {
        self.words()[Self::word_of(value)] >> (value % 64) & 1 == 1
    }

    #[inline(always)]
    fn absorb(&mut self, other: &Self) {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(word, other)| *word |= other);
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.words_mut().iter_mut().zip(other.words()).for_each(|(word, other)| *word &= !other);
        rest
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).any(|(word, other)| word & other != 0)
    }

    /// The smallest member that is not in `other`.
    #[inline(always)]
    fn first_outside(&self, other: &Self) -> Option<usize> {
        let mut rests = self.words().iter().zip(other.words()).map(|(word, other)| word & !other).enumerate();
        rests.find(|&(_, rest)| rest != 0).map(|(index, rest)| 64 * index + rest.trailing_zeros() as usize)
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        self.words().iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit as usize))
    }
}

impl ValueSet for u64 {
    #[inline(always)]
    fn empty(_: usize) -> Self {
        0
    }

    #[inline(always)]
    fn word_of(_: usize) -> usize {
        0
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        std::slice::from_mut(self)
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = usize> {
        ones(*self).map(|bit| bit as usize)
    }
}

pub(super) type WideSet = smallvec::SmallVec<[u64; 4]>;

impl ValueSet for WideSet {
    fn empty(capacity: usize) -> Self {
        Self::from_elem(0, capacity / 64 + 1)
    }

    fn word_of(value: usize) -> usize {
        value / 64
    }

    fn words(&self) -> &[u64] {
        self
    }

    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}
