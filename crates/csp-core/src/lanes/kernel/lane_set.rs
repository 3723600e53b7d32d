//! Sets of lanes.

use std::ops::{BitAnd, BitOr, Not};

use super::vector::Vector;
use super::{LANE_WORDS, LANES};

/// Some of the lanes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LaneSet(pub(super) [u64; LANE_WORDS]);

/// Room for [`LaneSet::list`], which writes a little past its result.
pub struct LaneList([u16; LANES + 16]);

impl LaneList {
    #[inline(always)]
    pub fn new() -> Self {
        Self([0; LANES + 16])
    }
}

impl LaneSet {
    /// The lanes below `count`.
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32)))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, member: bool) {
        let word = &mut self.0[lane / 64 % LANE_WORDS];
        *word = *word & !(1 << (lane % 64)) | u64::from(member) << (lane % 64);
    }

    /// The lowest `count` of these lanes, or all of them.
    #[inline(always)]
    pub fn lowest(self, mut count: usize) -> Self {
        let mut lowest = Self::default();
        for (kept, word) in lowest.0.iter_mut().zip(self.0) {
            let Some(rest) = count.checked_sub(word.count_ones() as usize) else {
                *kept = word ^ (0..count).fold(word, |higher, _| higher & (higher - 1));
                break;
            };
            (*kept, count) = (word, rest);
        }
        lowest
    }

    /// The lanes in ascending order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let lane = 64 * word + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane % LANES)
        })
    }

    /// Like [`iter`](Self::iter), but with no branch to mispredict: for the loops that run in every round.
    #[inline(always)]
    pub(super) fn list(self, room: &mut LaneList) -> &[u16] {
        /// The set bits of each byte, in ascending order.
        static BITS_OF: [[u16; 8]; 256] = {
            let (mut table, mut entry) = ([[0; 8]; 256], 0);
            while entry < 8 * 256 {
                let (byte, bit) = (entry / 8, entry % 8);
                table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
                entry += 1;
            }
            table
        };
        let mut count = 0;
        for word in 0..LANE_WORDS {
            for index in 0..8 {
                let (byte, first) = ((self.0[word] >> (8 * index)) as u8, (64 * word + 8 * index) as u16);
                room.0[count % LANES..][..8].copy_from_slice(&BITS_OF[usize::from(byte)].map(|bit| first + bit));
                count += byte.count_ones() as usize;
            }
        }
        &room.0[..count]
    }

    /// The first word of each slab that has one of these lanes.
    #[inline(always)]
    pub(super) fn slabs<V: Vector>(self, _: V) -> impl Iterator<Item = usize> {
        (0..LANE_WORDS)
            .step_by(V::WORDS)
            .filter(move |&first| self.0[first..first + V::WORDS].iter().any(|&word| word != 0))
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
