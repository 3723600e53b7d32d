//! The memory of all lanes, which is read in two ways.
//!
//! As *planes*, each vector holds one fact, such as "literal 7 is possible", for many lanes: the form for propagation.
//! As *rows*, each word holds 64 facts of one lane: the form for moving a lane. [`Slab::transpose`] swaps the two.

use super::vector::{Vector, transpose_fields};
use super::{LANE_WORDS, LaneSet};

/// Where a plane starts in its slab, in words.
pub type Slot = u16;

/// The most planes that slots can address on every instruction set.
pub const MAX_PLANES: usize = (Slot::MAX as usize + 1) / LANE_WORDS;

/// A slab is this long whatever it holds, so that no slot needs a bounds check. Untouched pages cost nothing.
pub const REACH: usize = (MAX_PLANES + 4) * LANE_WORDS;

/// Planes for every lane, as one slab after another. Narrow vectors take more slabs, each of which then fits a cache.
pub struct Planes {
    words: Vec<u64>,
    /// Words to skip so that vectors do not straddle cache lines.
    skip: usize,
    planes: usize,
}

impl Planes {
    pub fn new() -> Self {
        // The last slab starts within one reach of the first.
        let words = vec![0_u64; 2 * REACH + 2 * LANE_WORDS];
        let skip = words.as_ptr().addr().wrapping_neg() % 64 / 8;
        Self { words, skip, planes: 0 }
    }

    /// Lays out `planes` planes, whose contents are then arbitrary.
    pub fn reshape(&mut self, planes: usize) {
        assert!(planes <= MAX_PLANES);
        self.planes = planes;
    }

    pub fn len(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn words_from(&mut self, start: usize) -> &mut [u64; REACH] {
        self.words[self.skip + start..].first_chunk_mut().expect("every slab has its full reach")
    }

    /// The slab whose lanes start at word `first_word` of a [`LaneSet`].
    #[inline(always)]
    pub fn slab<V: Vector>(&mut self, zero: V, first_word: usize) -> Slab<'_, V> {
        Slab { words: self.words_from(first_word * self.planes), zero, first_word }
    }
}

/// The plane that is bit `bit` of word `word` in rows of `length` words. A row's words then lie side by side.
#[inline(always)]
pub fn plane_at(word: usize, bit: usize, length: usize) -> usize {
    bit * length + word
}

/// The planes of as many lanes as one vector holds.
pub struct Slab<'a, V> {
    words: &'a mut [u64; REACH],
    pub zero: V,
    first_word: usize,
}

impl<V: Vector> Slab<'_, V> {
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> V {
        self.zero.read(&self.words[usize::from(slot)..])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: V) {
        value.write(&mut self.words[usize::from(slot)..]);
    }

    #[inline(always)]
    pub fn add(&mut self, slot: Slot, lanes: V) {
        self.set(slot, self.get(slot) | lanes);
    }

    #[inline(always)]
    pub fn slot(&self, plane: usize) -> Slot {
        (plane * V::WORDS) as Slot
    }

    /// This slab's part of a set of lanes.
    #[inline(always)]
    pub fn part_of(&self, lanes: &LaneSet) -> V {
        self.zero.read(&lanes.0[self.first_word..])
    }

    /// Replaces this slab's part of a set of lanes.
    #[inline(always)]
    pub fn report(&self, part: V, lanes: &mut LaneSet) {
        part.write(&mut lanes.0[self.first_word..]);
    }

    /// Turns the first `64 * length` planes into rows of `length` words, or back.
    #[inline(always)]
    pub fn transpose(&mut self, length: usize) {
        for word in 0..length {
            for block in 0..8 {
                self.transpose_eight::<1>(plane_at(word, 8 * block, length), length);
            }
            for block in 0..8 {
                self.transpose_eight::<8>(plane_at(word, block, length), 8 * length);
            }
        }
    }

    /// Transposes 8 by 8 blocks of `BITS`-bit fields across eight planes.
    #[inline(always)]
    fn transpose_eight<const BITS: u32>(&mut self, first: usize, stride: usize) {
        let mut held = [self.zero; 8];
        for (i, plane) in held.iter_mut().enumerate() {
            *plane = self.get(self.slot(first + i * stride));
        }
        held = if BITS == 8 { V::transpose_bytes(held) } else { transpose_fields(held, BITS) };
        for (i, plane) in held.iter().enumerate() {
            self.set(self.slot(first + i * stride), *plane);
        }
    }
}
