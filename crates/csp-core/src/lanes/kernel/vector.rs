//! The vector type that the kernel is written over.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One bit for each of `64 * WORDS` lanes.
///
/// The constructors take `self` because holding a vector is the proof that the CPU has its instructions. All code over
/// vectors is `#[inline(always)]` and free of closures: it must end up inside `on_vectors!` to be compiled for them.
pub trait Vector:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;

    fn repeat(self, word: u64) -> Self;
    /// Reads the first `WORDS` words.
    fn read(self, words: &[u64]) -> Self;
    /// Writes the first `WORDS` words.
    fn write(self, words: &mut [u64]);

    /// Where at least two of the three are set.
    #[inline(always)]
    fn majority(self, a: Self, b: Self) -> Self {
        (a & b) | (self & (a | b))
    }

    /// `then` where `self` is set, and `otherwise` elsewhere.
    #[inline(always)]
    fn pick(self, then: Self, otherwise: Self) -> Self {
        otherwise ^ (self & (then ^ otherwise))
    }

    #[inline(always)]
    fn or3(self, a: Self, b: Self) -> Self {
        self | (a | b)
    }

    /// `self`, less the lanes where both `a` and `b` are set.
    #[inline(always)]
    fn unless_both(self, a: Self, b: Self) -> Self {
        self & !(a & b)
    }

    /// `self`, and the lanes where `a` is set and `b` is not.
    #[inline(always)]
    fn or_difference(self, a: Self, b: Self) -> Self {
        self | (a & !b)
    }

    /// The sum of the three, as its low and its high digit.
    #[inline(always)]
    fn add3(self, a: Self, b: Self) -> (Self, Self) {
        let differ = a ^ b;
        (self ^ differ, (a & b) | (self & differ))
    }

    /// Swaps the fields of `low` that this mask selects with those of `high` that lie `shift` bits above them.
    #[inline(always)]
    fn exchange(self, high: Self, low: Self, shift: u32) -> (Self, Self) {
        let differences = ((high >> shift) ^ low) & self;
        (high ^ (differences << shift), low ^ differences)
    }

    /// Swaps byte `i` of each word of plane `j` with byte `j` of that word of plane `i`.
    #[inline(always)]
    fn transpose_bytes(planes: [Self; 8]) -> [Self; 8] {
        transpose_fields(planes, 8)
    }
}

/// Transposes 8 by 8 blocks of fields across eight planes, by swapping ever larger quadrants.
#[inline(always)]
pub fn transpose_fields<V: Vector>(mut planes: [V; 8], bits: u32) -> [V; 8] {
    swap_quadrants(&mut planes, 1, bits);
    swap_quadrants(&mut planes, 2, bits);
    swap_quadrants(&mut planes, 4, bits);
    planes
}

/// Swaps the upper right and lower left quadrants of each block of `2 * side` planes by as many fields of `bits` bits.
#[inline(always)]
fn swap_quadrants<V: Vector>(planes: &mut [V; 8], side: usize, bits: u32) {
    let shift = bits * side as u32;
    let low_halves = planes[0].repeat(u64::MAX / ((1 << shift) + 1));
    for pair in 0..4 {
        let upper = pair / side * 2 * side + pair % side;
        (planes[upper], planes[upper + side]) = low_halves.exchange(planes[upper], planes[upper + side], shift);
    }
}

impl Vector for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn repeat(self, word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn read(self, words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn write(self, words: &mut [u64]) {
        words[0] = self;
    }
}

/// The required items of [`Vector`] for a `fearless_simd` type.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! simd_basics {
    ($words:literal) => {
        const WORDS: usize = $words;

        #[inline(always)]
        fn repeat(self, word: u64) -> Self {
            fearless_simd::SimdBase::splat(self.simd, word)
        }

        #[inline(always)]
        fn read(self, words: &[u64]) -> Self {
            fearless_simd::SimdBase::from_slice(self.simd, &words[..$words])
        }

        #[inline(always)]
        fn write(self, words: &mut [u64]) {
            fearless_simd::SimdBase::store_slice(&self, &mut words[..$words]);
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) use simd_basics;

#[cfg(target_arch = "aarch64")]
impl Vector for fearless_simd::u64x2<fearless_simd::Neon> {
    simd_basics!(2);
}
