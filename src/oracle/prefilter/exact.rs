//! Predicates for operations with a single correct result, which the host's IEEE 754 arithmetic can
//! reproduce.

use super::{BLOCK_SIZE, column_reader::BlockReaders, format_limits::FormatLimits};
use crate::sys::simd::{Isa, Lanes, Mask, Register, SimdTask, get_power_of_two};
use std::marker::PhantomData;

pub trait Predicate {
    const OPERANDS: usize;

    /// Returns the lanes in which `actual` is certainly correct.
    fn is_correct<R: Register>(
        limits: &FormatLimits,
        actual: Lanes<R>,
        operands: [Lanes<R>; 3],
    ) -> Mask<R>;
}

/// A predicate that is bound to its operand and result columns.
pub trait LanePredicate {
    fn test_at<R: Register>(&self, index: usize) -> Mask<R>;
}

pub struct BoundPredicate<'a, P>(pub FormatLimits, pub BlockReaders<'a>, pub PhantomData<P>);

impl<P: Predicate> LanePredicate for BoundPredicate<'_, P> {
    #[inline(always)]
    fn test_at<R: Register>(&self, index: usize) -> Mask<R> {
        let Self(limits, BlockReaders { operands: [x, y, z], actual, .. }, _) = self;
        let x = x.load_lanes(index);
        let y = if P::OPERANDS > 1 { y.load_lanes(index) } else { x };
        let z = if P::OPERANDS > 2 { z.load_lanes(index) } else { x };
        P::is_correct::<R>(limits, actual.load_lanes(index), [x, y, z])
    }
}

/// Sets the error to infinity for each of the `count` inputs that fails `predicate`, and returns
/// the maximum error.
pub fn verify_predicate(
    isa: Isa,
    predicate: impl LanePredicate,
    count: usize,
    errors: &mut [f64; BLOCK_SIZE],
) -> f64 {
    struct PredicateTask<'a, H>(H, usize, &'a mut [f64; BLOCK_SIZE]);

    impl<H: LanePredicate> SimdTask for PredicateTask<'_, H> {
        type Output = f64;

        #[inline(always)]
        fn run_vectorized<R: Register>(self) -> f64 {
            let (Self(predicate, count, errors), mut max_error) = (self, 0.0);
            for group in 0..count.min(BLOCK_SIZE) / Lanes::<R>::COUNT {
                let index = group * Lanes::<R>::COUNT;
                let is_correct = predicate.test_at::<R>(index);
                if !is_correct.is_all_set() {
                    if std::mem::replace(&mut max_error, f64::INFINITY) == 0.0 {
                        errors.fill(0.0);
                    }
                    is_correct.select(0.0, f64::INFINITY).store_f64(errors, index);
                }
            }
            max_error
        }
    }

    isa.run_task(PredicateTask(predicate, count, errors))
}

#[inline(always)]
pub fn fma<R: Register>(limits: &FormatLimits, x: Lanes<R>, y: Lanes<R>, z: Lanes<R>) -> Lanes<R> {
    if limits.is_double { x.mul_add(y, z) } else { limits.add_doubles(x * y, z) }
}

#[inline(always)]
pub fn fmax<R: Register>(x: Lanes<R>, y: Lanes<R>) -> Lanes<R> {
    (x.simd_lt(y) | x.is_nan()).select(y, x)
}

#[inline(always)]
pub fn fmin<R: Register>(x: Lanes<R>, y: Lanes<R>) -> Lanes<R> {
    (y.simd_lt(x) | x.is_nan()).select(y, x)
}

#[inline(always)]
pub fn round<R: Register>(x: Lanes<R>) -> Lanes<R> {
    let integer = x.abs().floor();
    (integer + (x.abs() - integer).simd_lt(0.5).select(0.0, 1.0)).copysign(x)
}

#[inline(always)]
pub fn smoothstep<R: Register>(low: Lanes<R>, high: Lanes<R>, x: Lanes<R>) -> Lanes<R> {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * t.mul_add(-2.0, 3.0)
}

#[inline(always)]
pub fn is_finite<R: Register>(x: Lanes<R>) -> Mask<R> {
    x.abs().simd_lt(f64::INFINITY)
}

/// Whether the exponent of `x` can be read from its bits: false for zero, subnormal doubles,
/// infinity and NaN.
#[inline(always)]
pub fn is_normal<R: Register>(x: Lanes<R>) -> Mask<R> {
    x.abs().simd_gt(f64::MIN_POSITIVE) & is_finite(x)
}

/// `x` must be normal. Only the last multiplication can round.
#[inline(always)]
pub fn ldexp<R: Register>(limits: &FormatLimits, x: Lanes<R>, power: Lanes<R>) -> Lanes<R> {
    let exponent = x.get_exponent() + power;
    let clamped = exponent.clamp(-900.0, 900.0);
    let remaining =
        if limits.is_double { (exponent - clamped).clamp(-200.0, 200.0) } else { 0.0.into() };
    limits.round_to_nearest(x.get_significand() * clamped.exp2() * remaining.exp2())
}

/// `x` must be normal and differ from `toward`.
#[inline(always)]
pub fn nextafter<R: Register>(limits: &FormatLimits, x: Lanes<R>, toward: Lanes<R>) -> Lanes<R> {
    let direction = toward - x;
    let is_toward_zero = direction.xor(x.get_sign_bit()).simd_lt(0.0);
    let (ulp, _) = limits.get_ulp(is_toward_zero.select(x * (1.0 - get_power_of_two(-53)), x));
    limits.round_to_nearest(x + ulp.copysign(direction)).copysign(x)
}

/// The remainder of `|x| / |y|`, and the quotient modulo 128.
pub struct Division<R: Register> {
    pub remainder: Lanes<R>,
    pub quotient: Lanes<R>,
    pub is_valid: Mask<R>,
}

impl<R: Register> Division<R> {
    /// Each iteration subtracts an exact multiple of `y`, with a factor of up to 49 bits.
    #[inline(always)]
    pub fn divide_truncating(x: Lanes<R>, y: Lanes<R>) -> Self {
        let is_valid = is_normal(y)
            & y.abs().simd_lt(get_power_of_two(1020))
            & x.abs().simd_lt(get_power_of_two(1020));
        let (mut remainder, y) = (is_valid.select(x.abs(), 0.0), is_valid.select(y.abs(), 1.0));
        let (significand, divisor_exponent) = (y.get_significand(), y.get_exponent());
        let reciprocal = Lanes::from(1.0) / significand;
        let mut quotient = Lanes::from(0.0);
        loop {
            let excess = remainder.get_exponent() - divisor_exponent - 48.0;
            let is_partial_step = excess.simd_gt(0.0);
            // The digit of a partial step has a weight of at least 128, so it does not change the
            // quotient modulo 128.
            let exponent = divisor_exponent + is_partial_step.select(excess.clamp_min(7.0), 0.0);
            let digit = (remainder * (-exponent).exp2() * reciprocal).round();
            remainder = (-digit).mul_add(significand * exponent.exp2(), remainder);
            quotient = quotient + is_partial_step.select(0.0, digit);
            if !is_partial_step.is_any_set() {
                break;
            }
        }
        Self { remainder, quotient, is_valid }.adjust_quotient(remainder.simd_lt(0.0), -1.0, y)
    }

    #[inline(always)]
    pub fn divide_to_nearest(x: Lanes<R>, y: Lanes<R>) -> Self {
        let division = Self::divide_truncating(x, y);
        let doubled = division.remainder * 2.0;
        let rounds_up =
            doubled.simd_gt(y.abs()) | (doubled.simd_eq(y.abs()) & division.quotient.is_odd());
        division.adjust_quotient(rounds_up, 1.0, y.abs())
    }

    #[inline(always)]
    fn adjust_quotient(self, mask: Mask<R>, step: f64, y: Lanes<R>) -> Self {
        let remainder = mask.select(y.mul_add(-step, self.remainder), self.remainder);
        Self { remainder, quotient: self.quotient + mask.select(step, 0.0), ..self }
    }

    #[inline(always)]
    pub fn has_remainder(
        &self,
        limits: &FormatLimits,
        actual: Lanes<R>,
        x: Lanes<R>,
        y: Lanes<R>,
    ) -> Mask<R> {
        let is_expected_nan = (x.is_nan() | y.is_nan()) & actual.is_nan();
        is_expected_nan
            | (self.is_valid & limits.is_match(actual, self.remainder.xor(x.get_sign_bit())))
    }

    #[inline(always)]
    pub fn has_quotient(&self, actual: Lanes<R>, x: Lanes<R>, y: Lanes<R>) -> Mask<R> {
        let low_bits = (self.quotient * (1.0 / 128.0)).floor().mul_add(-128.0, self.quotient);
        let actual_low_bits = (actual * (1.0 / 128.0)).trunc().mul_add(-128.0, actual);
        x.is_nan()
            | y.is_nan()
            | (self.is_valid & actual_low_bits.simd_eq(low_bits.xor(x.xor(y).get_sign_bit())))
    }
}
