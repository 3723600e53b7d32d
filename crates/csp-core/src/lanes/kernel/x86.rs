//! Vectors on x86-64, with the instructions that the compiler does not find by itself.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, SimdInto, Sse4_2, kernel, u64x2, u64x4, u64x8};

use super::vector::{Vector, simd_basics};

/// [`Vector::transpose_bytes`] in 32 instructions. Each of three rounds moves a bit of the plane's number into the byte's
/// position. That pushes out the bit that tells the two words of 128 bits apart, and a fourth round puts it back.
macro_rules! by_unpacking {
    ($proof:ident, $raw:ident, $low_bytes:ident, $high_bytes:ident, $low_words:ident, $high_words:ident) => {
        #[inline(always)]
        fn transpose_bytes(planes: [Self; 8]) -> [Self; 8] {
            kernel!(
                #[inline(always)]
                fn unpack(proof: $proof, planes: [$raw; 8]) -> [$raw; 8] {
                    let mut planes = planes;
                    for round in 0..4 {
                        let before = planes;
                        for pair in 0..4 {
                            let (a, b) = (before[pair], before[pair + 4]);
                            planes[2 * pair] = if round < 3 { $low_bytes(a, b) } else { $low_words(a, b) };
                            planes[2 * pair + 1] = if round < 3 { $high_bytes(a, b) } else { $high_words(a, b) };
                        }
                    }
                    planes
                }
            );
            let (proof, mut planes, mut raw) = (planes[0].simd, planes, [planes[0].into(); 8]);
            for i in 0..8 {
                raw[i] = planes[i].into();
            }
            raw = unpack(proof, raw);
            for i in 0..8 {
                planes[i] = raw[i].simd_into(proof);
            }
            planes
        }
    };
}

impl Vector for u64x2<Sse4_2> {
    simd_basics!(2);
    by_unpacking!(Sse4_2, __m128i, _mm_unpacklo_epi8, _mm_unpackhi_epi8, _mm_unpacklo_epi64, _mm_unpackhi_epi64);
}

impl Vector for u64x4<Avx2> {
    simd_basics!(4);
    by_unpacking!(
        Avx2,
        __m256i,
        _mm256_unpacklo_epi8,
        _mm256_unpackhi_epi8,
        _mm256_unpacklo_epi64,
        _mm256_unpackhi_epi64
    );
}

kernel!(
    #[inline(always)]
    fn ternary<const TABLE: i32>(proof: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
    }
);

/// The columns of a truth table of three inputs.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

/// Methods that take one instruction each.
macro_rules! by_truth_table {
    ($($name:ident: $table:expr,)*) => {$(
        #[inline(always)]
        fn $name(self, b: Self, c: Self) -> Self {
            ternary::<{ $table & 0xff }>(self.simd, self.into(), b.into(), c.into()).simd_into(self.simd)
        }
    )*};
}

impl Vector for u64x8<Avx512> {
    simd_basics!(8);
    by_unpacking!(
        Avx512,
        __m512i,
        _mm512_unpacklo_epi8,
        _mm512_unpackhi_epi8,
        _mm512_unpacklo_epi64,
        _mm512_unpackhi_epi64
    );
    by_truth_table! {
        majority: (A & B) | (A & C) | (B & C),
        pick: (A & B) | (!A & C),
        or3: A | B | C,
        unless_both: A & !(B & C),
        or_difference: A | (B & !C),
    }

    #[inline(always)]
    fn add3(self, a: Self, b: Self) -> (Self, Self) {
        let odd = ternary::<{ A ^ B ^ C }>(self.simd, self.into(), a.into(), b.into());
        (odd.simd_into(self.simd), self.majority(a, b))
    }

    #[inline(always)]
    fn exchange(self, high: Self, low: Self, shift: u32) -> (Self, Self) {
        (self.pick(high, low << shift), self.pick(high >> shift, low))
    }
}
