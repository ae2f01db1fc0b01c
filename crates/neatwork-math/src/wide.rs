//! Vector lanes, and the choice among instruction sets at run time.

use fearless_simd::{Level, f32x8, f32x16, mask32x8, mask32x16, prelude::*};

use crate::lanes::{Lanes, MANTISSA_BITS, Mask, Sealed};

/// A computation that can run at any lane width.
pub trait Kernel {
    /// What it computes.
    type Output;
    /// Runs it. `zero` is 0 in every lane. Mark the implementation `#[inline(always)]`.
    fn run<L: Lanes>(self, zero: L) -> Self::Output;
}

/// Which vector instructions to use. The choice changes speed only, never a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simd {
    /// The widest that this CPU has.
    #[default]
    Auto,
    /// Those that every CPU of the compile target has.
    Baseline,
    /// None: one `f32` at a time.
    Off,
}

impl Simd {
    /// Runs `kernel` with these instructions enabled.
    #[allow(unused_variables, reason = "some targets have no vectors")]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        let level = match self {
            Self::Auto => Level::try_detect().or(Some(Level::baseline())),
            Self::Baseline => Some(Level::baseline()),
            Self::Off => None,
        };
        // Each level is one more copy of every kernel to compile. SSE4.2 is not worth one.
        #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(disable_dispatch_avx512)))]
        if let Some(simd) = level.and_then(Level::as_avx512) {
            return run_on(simd, kernel);
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(simd) = level.and_then(Level::as_avx2) {
            return run_on(simd, kernel);
        } else if let Some(simd) = level.and_then(Level::as_sse2) {
            // Sixteen lanes would not fit in its registers.
            return run_narrow(simd, kernel);
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(simd) = level.and_then(Level::as_neon) {
            return run_on(simd, kernel);
        }
        // Unoptimised, a kernel can have more locals than a browser will load.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128", not(debug_assertions)))]
        if let Some(simd) = level.and_then(Level::as_wasm_simd128) {
            return run_on(simd, kernel);
        }
        kernel.run(0.0)
    }

    /// [`Simd::run`] for a kernel that has work for at most `lanes` lanes, which may then get fewer.
    #[allow(unused_variables, reason = "some targets have one width")]
    pub fn run_for<K: Kernel>(self, lanes: usize, kernel: K) -> K::Output {
        // Under AVX2, half a block of sixteen takes little over half its time.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if self == Self::Auto
            && matches!(lanes, 0..=8 | 17..=24)
            && let Some(level) = Level::try_detect()
            && (cfg!(disable_dispatch_avx512) || level.as_avx512().is_none())
            && let Some(simd) = level.as_avx2()
        {
            return run_narrow(simd, kernel);
        }
        self.run(kernel)
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn run_narrow<S: fearless_simd::Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    run_with(<f32x8<S> as SimdBase<S>>::splat(simd, 0.0), kernel)
}

/// Sixteen lanes even where vectors are narrower: several are then in flight, which hides latency.
#[allow(dead_code, reason = "some targets have no vectors")]
fn run_on<S: fearless_simd::Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    run_with(<f32x16<S> as SimdBase<S>>::splat(simd, 0.0), kernel)
}

#[allow(dead_code, reason = "some targets have no vectors")]
#[inline(always)]
fn run_with<K: Kernel>(zero: impl Lanes, kernel: K) -> K::Output {
    zero.vectorize(
        #[inline(always)]
        || kernel.run(zero.splat(0.0)),
    )
}

macro_rules! lanes {
    ($vector:ident, $mask:ident, $width:literal) => {
        impl<S: fearless_simd::Simd> Sealed for $vector<S> {
            #[inline(always)]
            fn power_of_two(self) -> Self {
                Self::from_bits((self.to_bits() << MANTISSA_BITS) + 1f32.to_bits())
            }
        }

        impl<S: fearless_simd::Simd> Lanes for $vector<S> {
            const WIDTH: usize = $width;
            type Mask = $mask<S>;

            #[inline(always)]
            fn splat(self, value: f32) -> Self {
                <Self as SimdBase<S>>::splat(self.simd, value)
            }
            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                self.simd.vectorize(
                    #[inline(always)]
                    || {
                        // Without a vector on the stack, the compiler spills registers across cache lines.
                        core::hint::black_box(Lanes::splat(self, 0.0));
                        work()
                    },
                )
            }
            #[inline(always)]
            fn mask(self, bits: u32) -> Self::Mask {
                $mask::from_bitmask(self.simd, bits.into())
            }
            #[inline(always)]
            fn lanes(&self) -> &[f32] {
                self.as_slice()
            }
            #[inline(always)]
            fn lanes_mut(&mut self) -> &mut [f32] {
                self.as_mut_slice()
            }
            #[inline(always)]
            fn abs(self) -> Self {
                SimdBase::abs(self)
            }
            #[inline(always)]
            fn greatest(self) -> f32 {
                self.reduce_max()
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                SimdFloat::sqrt(self)
            }
            #[inline(always)]
            fn below(self, other: Self) -> Self::Mask {
                self.simd_lt(other)
            }
            #[inline(always)]
            fn equals(self, other: Self) -> Self::Mask {
                self.simd_eq(other)
            }
            #[inline(always)]
            fn within(self, bound: f32) -> Self::Mask {
                Lanes::abs(self).simd_le(bound)
            }
            // On x86 each is one instruction, which keeps its second operand for NaN and for equal zeros.
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                other.max(self)
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                other.min(self)
            }
        }

        impl<S: fearless_simd::Simd> Mask<$vector<S>> for $mask<S> {
            #[inline(always)]
            fn select(self, yes: $vector<S>, no: $vector<S>) -> $vector<S> {
                Select::select(self, yes, no)
            }
            #[inline(always)]
            fn bits(self) -> u32 {
                self.to_bitmask() as u32
            }
        }
    };
}

lanes!(f32x8, mask32x8, 8);
lanes!(f32x16, mask32x16, 16);
