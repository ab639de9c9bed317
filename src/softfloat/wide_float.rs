//! A binary floating-point number with a significand of `N` limbs.
//!
//! Operations round to odd: an inexact result has its lowest bit set. It then compares with every
//! lower-precision number as the exact result does, so a second rounding to a lower precision is
//! correct.

use super::{
    Format, Rounding,
    limbs::{self, Limbs},
};
use std::{
    array,
    cmp::Ordering,
    ops::{Add, Div, Mul, Neg, Sub},
};

/// Wide enough for any operand, and for the exact product of two doubles.
pub type Dyadic = WideFloat<2>;

/// `0.limbs * 2^exponent`, with the top bit set unless it is zero. The two zeros compare equal.
#[derive(Clone, Copy, Debug)]
pub struct WideFloat<const N: usize> {
    negative: bool,
    exponent: i32,
    limbs: Limbs<N>,
}

/// A result, and whether it is inexact. The error is below one unit in the last place.
pub(super) type Rounded<const N: usize> = (WideFloat<N>, bool);

impl<const N: usize> WideFloat<N> {
    pub const BITS: i32 = 64 * N as i32;
    /// The exponent of zero is below any other, and adding another exponent to it cannot overflow.
    pub const ZERO: Self = Self { negative: false, exponent: i32::MIN / 4, limbs: [0; N] };
    pub const ONE: Self = Self::new(1, 0);

    /// `significand * 2^exponent`.
    pub const fn new(significand: u64, exponent: i32) -> Self {
        if significand == 0 {
            return Self::ZERO;
        }
        let shift = significand.leading_zeros();
        let mut limbs = [0; N];
        limbs[N - 1] = significand << shift;
        Self { negative: false, exponent: exponent + 64 - shift as i32, limbs }
    }

    /// `value` must be in the range of `i64` or `u64`.
    pub const fn from_integer(value: i128) -> Self {
        Self::new(value.unsigned_abs() as u64, 0).with_sign(value < 0)
    }

    /// Infinity is treated as the first power of two above the largest finite value.
    pub const fn from_bits(format: Format, bits: u64) -> Self {
        let (significand, exponent) = format.split_bits(bits);
        Self::new(significand, exponent).with_sign(format.is_negative(bits))
    }

    /// Converts a finite `value` from its bits, without host floating-point arithmetic.
    pub const fn from_f64(value: f64) -> Self {
        Self::from_bits(Format::DOUBLE, value.to_bits())
    }

    /// Normalizes `0.limbs:guard * 2^exponent` and rounds it to odd.
    fn normalize(
        negative: bool,
        mut exponent: i32,
        mut limbs: Limbs<N>,
        mut guard: u64,
    ) -> Rounded<N> {
        while limbs[N - 1] == 0 {
            if guard == 0 && limbs == [0; N] {
                return (Self::ZERO.with_sign(negative), false);
            }
            limbs::push_low(&mut limbs, std::mem::take(&mut guard));
            exponent -= 64;
        }
        let shift = limbs[N - 1].leading_zeros();
        let mut limbs = limbs::shift_left(&limbs, guard, shift);
        let inexact = guard << shift != 0;
        limbs[0] |= u64::from(inexact);
        (Self { negative, exponent: exponent - shift as i32, limbs }, inexact)
    }

    pub const fn is_zero(self) -> bool {
        self.limbs[N - 1] == 0
    }

    pub const fn is_negative(self) -> bool {
        self.negative
    }

    /// Returns `floor(log2(|self|))`.
    pub const fn ilogb(self) -> i32 {
        self.exponent - 1
    }

    /// Returns the exponent of the lowest set bit. `self` must not be zero.
    pub fn get_lowest_bit_exponent(self) -> i32 {
        let limb = self.limbs.iter().position(|&limb| limb != 0).unwrap_or(0);
        self.exponent - Self::BITS + 64 * limb as i32 + self.limbs[limb].trailing_zeros() as i32
    }

    pub fn is_power_of_two(self) -> bool {
        !self.is_zero() && self.get_lowest_bit_exponent() == self.ilogb()
    }

    pub fn is_integer(self) -> bool {
        self.is_zero() || self.get_lowest_bit_exponent() >= 0
    }

    pub fn is_odd(self) -> bool {
        !self.is_zero() && self.get_lowest_bit_exponent() == 0
    }

    pub const fn get_leading_limb(self) -> u64 {
        self.limbs[N - 1]
    }

    pub const fn with_sign(self, negative: bool) -> Self {
        Self { negative, ..self }
    }

    pub const fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// Multiplies by `2^power`.
    pub const fn ldexp(self, power: i32) -> Self {
        if self.is_zero() { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    pub(super) fn round_to_precision<const M: usize>(self) -> Rounded<M> {
        let mut limbs: Limbs<M> =
            array::from_fn(|i| if i + N >= M { self.limbs[i + N - M] } else { 0 });
        let inexact = self.limbs[..N.saturating_sub(M)].iter().any(|&limb| limb != 0);
        limbs[0] |= u64::from(inexact);
        (WideFloat { negative: self.negative, exponent: self.exponent, limbs }, inexact)
    }

    pub fn to_precision<const M: usize>(self) -> WideFloat<M> {
        self.round_to_precision().0
    }

    /// Returns the round-to-odd value of a number infinitesimally above `self` if `up` is set, and
    /// below it otherwise. `self` must not be zero.
    pub fn perturb_lowest_bit(self, up: bool) -> Self {
        let perturbation = Self::ONE.ldexp(self.exponent - 2 * Self::BITS).with_sign(!up);
        if self.limbs[0] & 1 == 1 { self } else { self + perturbation }
    }

    pub(super) fn add_rounded(self, other: Self) -> Rounded<N> {
        let (large, small) = if self.abs() < other.abs() { (other, self) } else { (self, other) };
        let (aligned, guard) =
            limbs::shift_right(&small.limbs, large.exponent.abs_diff(small.exponent));
        let mut limbs = large.limbs;
        if large.negative != small.negative {
            limbs::sub(&mut limbs, &aligned, guard != 0);
            let (difference, inexact) =
                Self::normalize(large.negative, large.exponent, limbs, guard.wrapping_neg());
            (difference.with_sign(large.negative && !difference.is_zero()), inexact)
        } else if limbs::add(&mut limbs, &aligned) {
            let (mut limbs, shifted_out) = limbs::shift_right(&limbs, 1);
            limbs[N - 1] |= 1 << 63;
            Self::normalize(large.negative, large.exponent + 1, limbs, shifted_out | guard)
        } else {
            Self::normalize(large.negative, large.exponent, limbs, guard)
        }
    }

    pub(super) fn mul_rounded(self, other: Self) -> Rounded<N> {
        let (mut limbs, mut guard) = ([0; N], 0);
        for &factor in other.limbs.iter().skip_while(|&&limb| limb == 0) {
            let carry = limbs::add_product(&mut limbs, &self.limbs, factor);
            guard = limbs::push_high(&mut limbs, carry) | u64::from(guard != 0);
        }
        Self::normalize(
            self.negative != other.negative,
            self.exponent + other.exponent,
            limbs,
            guard,
        )
    }

    /// `divisor` must not be zero.
    pub(super) fn div_rounded(self, divisor: Self) -> Rounded<N> {
        let negative = self.negative != divisor.negative;
        let exponent = self.exponent - divisor.exponent;
        let (mut remainder, mut limbs) = (self.limbs, [0; N]);
        let is_at_least_one = limbs::cmp(&remainder, &divisor.limbs).is_ge();
        if is_at_least_one {
            limbs::sub(&mut remainder, &divisor.limbs, false);
        }
        for limb in limbs.iter_mut().rev() {
            *limb = limbs::divide_step(&mut remainder, &divisor.limbs);
        }
        let sticky = u64::from(remainder != [0; N]);
        if !is_at_least_one {
            return Self::normalize(negative, exponent, limbs, sticky);
        }
        let (mut limbs, shifted_out) = limbs::shift_right(&limbs, 1);
        limbs[N - 1] |= 1 << 63;
        Self::normalize(negative, exponent + 1, limbs, shifted_out | sticky)
    }

    /// Returns the square root of the magnitude, truncated to 63 or 64 bits.
    pub(super) fn estimate_sqrt(self) -> Self {
        let leading = u128::from(self.limbs[N - 1]) << 64 | u128::from(self.limbs[N - 2]);
        let odd = self.exponent & 1;
        Self::new((leading >> odd).isqrt() as u64, (self.exponent + odd - 128) / 2)
    }

    /// Returns the magnitude rounded to an integer. It must be below `2^BITS`.
    fn round_to_integer_limbs(self, rounding: Rounding) -> Limbs<N> {
        let (mut integer, sticky) =
            limbs::shift_right(&self.limbs, (Self::BITS - self.exponent) as u32);
        let half = 1 << 63;
        let rounds_away = match rounding {
            Rounding::NearestEven => sticky > half || (sticky == half && integer[0] & 1 == 1),
            Rounding::TowardZero => false,
            Rounding::Up => sticky != 0 && !self.negative,
            Rounding::Down => sticky != 0 && self.negative,
        };
        limbs::add(&mut integer, &array::from_fn(|i| u64::from(rounds_away && i == 0)));
        integer
    }

    /// Rounds to an integer, and preserves the sign.
    pub fn round(self, rounding: Rounding) -> Self {
        if self.exponent >= Self::BITS {
            return self;
        }
        Self::normalize(self.negative, Self::BITS, self.round_to_integer_limbs(rounding), 0).0
    }

    /// Rounds to an integer, clamped to ±2^100.
    pub fn to_integer(self, rounding: Rounding) -> i128 {
        let magnitude = if self.exponent > 100 {
            1 << 100
        } else {
            let integer = self.round_to_integer_limbs(rounding);
            i128::from(integer[1]) << 64 | i128::from(integer[0])
        };
        if self.negative { -magnitude } else { magnitude }
    }

    /// Returns the exponent of the spacing of the values of `format` at `self`.
    pub fn get_ulp_exponent(self, format: Format) -> i32 {
        self.ilogb().clamp(format.get_min_exponent(), format.get_max_exponent())
            - format.fraction_bits as i32
    }

    /// Rounds to `format` as if infinity were the successor of the largest finite value.
    pub fn to_bits_unsaturated(self, format: Format, rounding: Rounding) -> u64 {
        let ulp_exponent = self.get_ulp_exponent(format);
        let steps = self.ldexp(-ulp_exponent).to_integer(rounding).unsigned_abs();
        let binades = (ulp_exponent - format.get_min_subnormal_exponent()) as u128;
        let magnitude = (binades << format.fraction_bits) + steps;
        format.apply_sign(self.negative, magnitude.min(format.get_infinity_bits().into()) as u64)
    }

    /// Rounds to `format`, with IEEE 754 overflow behaviour.
    pub fn to_bits(self, format: Format, rounding: Rounding) -> u64 {
        let bits = self.to_bits_unsaturated(format, rounding);
        let toward_zero = if self.negative { Rounding::Up } else { Rounding::Down };
        let stays_finite = rounding == Rounding::TowardZero || rounding == toward_zero;
        bits - u64::from(stays_finite && format.get_magnitude(bits) == format.get_infinity_bits())
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.to_bits(Format::DOUBLE, Rounding::NearestEven))
    }
}

impl<const N: usize> Ord for WideFloat<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        let below_zero = |x: &Self| x.negative && !x.is_zero();
        let magnitudes = || {
            self.exponent.cmp(&other.exponent).then_with(|| limbs::cmp(&self.limbs, &other.limbs))
        };
        match (below_zero(self), below_zero(other)) {
            (false, false) => magnitudes(),
            (true, true) => magnitudes().reverse(),
            (is_self_negative, is_other_negative) => is_other_negative.cmp(&is_self_negative),
        }
    }
}

impl<const N: usize> PartialOrd for WideFloat<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> PartialEq for WideFloat<N> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<const N: usize> Eq for WideFloat<N> {}

impl<const N: usize> Neg for WideFloat<N> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.negative)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $rounded:expr;)*) => {$(
        impl<const N: usize> $trait for WideFloat<N> {
            type Output = Self;

            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $rounded.0
            }
        }
    )*};
}

operators! {
    Add add |a, b| a.add_rounded(b);
    Sub sub |a, b| a.add_rounded(-b);
    Mul mul |a, b| a.mul_rounded(b);
    Div div |a, b| a.div_rounded(b);
}
