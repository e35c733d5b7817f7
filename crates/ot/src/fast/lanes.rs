//! A vector of `f32` lanes at any SIMD level, and its elementary functions.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

/// The lanes of the widest vector.
pub const MOST_LANES: usize = 16;
/// Sums of products start here, so that they never pass through the slow subnormal numbers.
pub const SEED: f32 = 1e-30;
/// Adding this leaves the nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Compiles `$body` as a function of its own, with the instructions of a level.
macro_rules! vectorized {
    ($isa:expr, $body:expr) => {
        $crate::fast::lanes::outlined(
            $isa,
            #[inline(always)]
            move || $body,
        )
    };
}
pub(super) use vectorized;

#[inline(never)]
pub fn outlined<S: Simd, R>(isa: S, body: impl FnOnce() -> R) -> R {
    isa.vectorize(body)
}

/// One number of each pair of a group.
pub trait Lanes: SimdFloat<<Self as Lanes>::Isa, Element = f32> {
    /// The proof that the processor has this level.
    type Isa: Simd;

    /// Whether usual sizes get code of their own. On x86, four lanes are a rare last resort, which is
    /// not worth the compile time.
    const SPECIALISED: bool = Self::LEN > 4 || cfg!(target_arch = "aarch64");

    /// Joins runs of four lanes, given by their number.
    fn from_runs(run: impl Fn(usize) -> f32x4<Self::Isa>) -> Self;

    /// Lanes `4 * index..4 * index + 4`.
    fn run(self, index: usize) -> f32x4<Self::Isa>;

    /// `value` in every lane.
    #[inline(always)]
    fn all(self, value: f32) -> Self {
        Self::splat(self.token(), value)
    }

    /// The larger of two numbers without a sign. It keeps a NaN, and leaves the multipliers free.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().max(other.to_bits()))
    }

    /// The smaller of two numbers without a sign.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().min(other.to_bits()))
    }

    /// `self / divisor`, to the last bit or two; NaN if that is 0 or infinite. Sixteen lanes divide
    /// four times as slowly as they refine a rough reciprocal.
    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        if Self::LEN < MOST_LANES {
            return self / divisor;
        }
        let inverse = divisor.approximate_recip();
        let rough = self * inverse;
        (-rough).mul_add(divisor, self).mul_add(inverse, rough)
    }

    /// The square root of a normal number, likewise.
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    /// The inverse of that.
    #[inline(always)]
    fn inverse_root(self) -> Self {
        self.sqrt() * self.recip()
    }

    /// −1, 0 or 1.
    #[inline(always)]
    fn sign(self) -> Self {
        self.all(1.0).copysign(self).zero_where(self.simd_eq(0.0))
    }

    /// Zero in the lanes of `mask`, and otherwise unchanged.
    #[inline(always)]
    fn zero_where(self, mask: Self::Mask) -> Self {
        mask.select(self.all(0.0), self)
    }

    /// The polynomial with these coefficients, the highest power first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.all(coefficients[0]);
        for &coefficient in &coefficients[1..] {
            sum = sum.mul_add(self, coefficient);
        }
        sum
    }

    /// `2^z` to 3e-6, from −125 to 127. The steps of several are interleaved, since each is a long
    /// chain and a core looks only so far ahead.
    #[inline(always)]
    fn rough_exp2<const N: usize>(mut z: [Self; N]) -> [Self; N] {
        let (mut rounded, mut power) = (z, [z[0].all(0.009_570_1); N]);
        for at in 0..N {
            rounded[at] = z[at] + ROUNDER;
        }
        for at in 0..N {
            z[at] -= rounded[at] - ROUNDER;
        }
        for &coefficient in &[0.055_917_86, 0.240_247_45, 0.693_121_8, 0.999_999_3] {
            for at in 0..N {
                power[at] = power[at].mul_add(z[at], coefficient);
            }
        }
        for at in 0..N {
            power[at] = Self::from_bits(power[at].to_bits() + (rounded[at].to_bits() << 23));
        }
        power
    }

    /// `e^self`, held between 1e-37 and 1e38.
    #[inline(always)]
    fn exp(self) -> Self {
        let held = self.max(-85.0).min(87.5);
        let rounded = held.mul_add(LOG2_E, ROUNDER);
        let rest = (rounded - ROUNDER).mul_add(-LN_2, held);
        let taylor = [
            1.0 / 720.0,
            1.0 / 120.0,
            1.0 / 24.0,
            1.0 / 6.0,
            0.5,
            1.0,
            1.0,
        ];
        let power = Self::from_bits(rest.polynomial(taylor).to_bits() + (rounded.to_bits() << 23));
        self.mul_add(0.0, power)
    }

    /// The logarithm of a positive number; NaN if it is not finite.
    #[inline(always)]
    fn ln(self) -> Self {
        let (low, one) = (self.all(FRAC_1_SQRT_2).to_bits(), self.all(1.0).to_bits());
        let biased = (self.to_bits() + (one - low)) >> 23;
        let mantissa = Self::from_bits(self.to_bits() + one - (biased << 23));
        let exponent = Self::from_bits(biased + self.all(ROUNDER).to_bits()) - (ROUNDER + 127.0);
        let ratio = (mantissa - 1.0) / (mantissa + 1.0);
        let series = (ratio * ratio).polynomial([2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
        self.mul_add(0.0, exponent.mul_add(LN_2, ratio * series))
    }

    /// `self^exponent` for a number without a sign.
    #[inline(always)]
    fn power(self, exponent: f32) -> Self {
        match exponent {
            1.0 => self,
            2.0 => self * self,
            0.5 => self.sqrt(),
            _ => (self.ln() * exponent).exp().zero_where(self.simd_eq(0.0)),
        }
    }

    /// [`Self::power`] of each number, by squaring if the exponent is whole.
    #[inline(always)]
    fn raise(numbers: &mut [Self], exponent: f32) {
        let whole = exponent as u32;
        if whole as f32 != exponent {
            for number in numbers {
                *number = number.power(exponent);
            }
        } else if whole > 1 {
            let (eights, rest) = numbers.as_chunks_mut::<8>();
            for eight in eights {
                *eight = Self::whole_powers(*eight, whole);
            }
            for number in rest {
                [*number] = Self::whole_powers([*number], whole);
            }
        }
    }

    #[inline(always)]
    fn whole_powers<const N: usize>(bases: [Self; N], exponent: u32) -> [Self; N] {
        let mut powers = bases;
        for bit in (0..exponent.ilog2()).rev() {
            for at in 0..N {
                powers[at] *= powers[at];
            }
            if exponent >> bit & 1 == 1 {
                for at in 0..N {
                    powers[at] *= bases[at];
                }
            }
        }
        powers
    }

    /// The hyperbolic sine and cosine.
    #[inline(always)]
    fn sinh_cosh(self) -> (Self, Self) {
        let half = self.exp() * 0.5;
        let inverse = self.all(0.25) / half;
        let square = self.mul_add(self, SEED);
        let series = self * square.polynomial([1.0 / 5040.0, 1.0 / 120.0, 1.0 / 6.0, 1.0]);
        let sinh = square.simd_lt(0.25).select(series, half - inverse);
        (sinh, half + inverse)
    }
}

impl<S: Simd> Lanes for f32x4<S> {
    type Isa = S;

    #[inline(always)]
    fn from_runs(run: impl Fn(usize) -> f32x4<S>) -> Self {
        run(0)
    }

    #[inline(always)]
    fn run(self, _: usize) -> f32x4<S> {
        self
    }
}

impl<S: Simd> Lanes for f32x8<S> {
    type Isa = S;

    #[inline(always)]
    fn from_runs(run: impl Fn(usize) -> f32x4<S>) -> Self {
        run(0).combine(run(1))
    }

    #[inline(always)]
    fn run(self, index: usize) -> f32x4<S> {
        let (low, high) = self.split();
        if index == 0 { low } else { high }
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn rough_inverse_root(isa: Avx512, squares: [f32; 16]) -> [f32; 16] {
        let squares: f32x16<_> = squares.simd_into(isa);
        let inverses: f32x16<_> =
            std::arch::x86_64::_mm512_rsqrt14_ps(squares.into()).simd_into(isa);
        inverses.into()
    }
);

impl<S: Simd> Lanes for f32x16<S> {
    type Isa = S;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn root(self) -> Self {
        let Some(isa) = self.token().level().as_avx512() else {
            return self.sqrt();
        };
        let inverse: Self = rough_inverse_root(isa, self.into()).simd_into(self.token());
        let rough = self * inverse;
        (-rough).mul_add(rough, self).mul_add(inverse * 0.5, rough)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn inverse_root(self) -> Self {
        let Some(isa) = self.token().level().as_avx512() else {
            return self.sqrt() * self.recip();
        };
        let rough: Self = rough_inverse_root(isa, self.into()).simd_into(self.token());
        let error = (-self * rough).mul_add(rough, 1.0);
        error.mul_add(rough * 0.5, rough)
    }

    #[inline(always)]
    fn from_runs(run: impl Fn(usize) -> f32x4<S>) -> Self {
        run(0).combine(run(1)).combine(run(2).combine(run(3)))
    }

    #[inline(always)]
    fn run(self, index: usize) -> f32x4<S> {
        let (low, high) = self.split();
        if index < 2 { low } else { high }.run(index % 2)
    }
}
