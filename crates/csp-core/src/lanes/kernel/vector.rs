//! The vector type that the kernel is written over, and the choice of instruction set at run time.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One bit for each of `64 * WORDS` lanes.
///
/// The constructors take `self` because holding a vector is the proof that the CPU has its instructions. All code over
/// vectors is `#[inline(always)]` and free of closures: it must end up inside [`on_vectors`] to be compiled for them.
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

    #[inline(always)]
    fn xor3(self, a: Self, b: Self) -> Self {
        self ^ a ^ b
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

#[cfg(target_arch = "aarch64")]
impl Vector for fearless_simd::u64x2<fearless_simd::Neon> {
    simd_basics!(2);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};

    use fearless_simd::{Avx2, Avx512, SimdInto, u64x4, u64x8};

    use super::Vector;

    impl Vector for u64x4<Avx2> {
        simd_basics!(4);
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn ternary<const TABLE: i32>(proof: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    );

    /// The columns of a truth table of three inputs.
    const A: i32 = 0xf0;
    const B: i32 = 0xcc;
    const C: i32 = 0xaa;

    /// Methods that take one instruction each. The compiler finds few of these by itself.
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
        by_truth_table! {
            majority: (A & B) | (A & C) | (B & C),
            pick: (A & B) | (!A & C),
            or3: A | B | C,
            xor3: A ^ B ^ C,
            unless_both: A & !(B & C),
            or_difference: A | (B & !C),
        }
    }
}

/// An instruction set that this CPU has. All give the same results, since all have the same logical lanes.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Words,
}

/// Evaluates `$body` with `$zero` bound to the zero [`Vector`] of an instruction set, and compiled for that set.
macro_rules! on_vectors {
    ($set:expr, |$zero:ident| $body:expr) => {{
        use $crate::lanes::kernel::InstructionSet;
        match $set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(proof) => on_vectors!(@simd proof, u64x8, $zero, $body),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(proof) => on_vectors!(@simd proof, u64x4, $zero, $body),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(proof) => on_vectors!(@simd proof, u64x2, $zero, $body),
            InstructionSet::Words => {
                let $zero = 0_u64;
                $body
            }
        }
    }};
    (@simd $proof:ident, $vector:ident, $zero:ident, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $proof,
            #[inline(always)]
            || {
                let $zero: fearless_simd::$vector<_> = fearless_simd::SimdBase::splat($proof, 0);
                $body
            },
        )
    };
}
pub(super) use on_vectors;

impl InstructionSet {
    /// Those that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(Self::Neon),
            Some(Self::Words),
        ];
        sets.into_iter().flatten()
    }

    /// The one that the environment variable `CSP_SIMD` names if this CPU has it, and otherwise the widest.
    pub fn preferred() -> Self {
        let wanted = std::env::var("CSP_SIMD").unwrap_or_default();
        let named = Self::available().find(|set| set.name().eq_ignore_ascii_case(&wanted));
        named.or_else(|| Self::available().next()).unwrap_or(Self::Words)
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Words => "words",
        }
    }

    /// How many words a vector has.
    pub fn width(self) -> usize {
        fn of<V: Vector>(_: V) -> usize {
            V::WORDS
        }
        on_vectors!(self, |zero| of(zero))
    }
}
