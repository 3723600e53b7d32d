//! The choice of instruction set at run time.

use super::vector::Vector;

/// An instruction set that this CPU has. All give the same results, since all have the same logical lanes.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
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
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Sse4(proof) => on_vectors!(@simd proof, u64x2, $zero, $body),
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
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_sse4_2().map(Self::Sse4),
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

    fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(_) => "sse4",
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
