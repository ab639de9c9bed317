//! The parameters of a floating-point format and a device's rounding and flushing modes, for the
//! prefilter's SIMD arithmetic.

use crate::{
    device::FloatCapabilities,
    softfloat::{Format, Rounding},
    sys::simd::{Lanes, Mask, Register, get_power_of_two},
};

#[derive(Clone, Copy)]
pub struct FormatLimits {
    pub is_double: bool,
    is_single: bool,
    pub may_flush: bool,
    pub truncates: bool,
    /// The distance from 1 to the next larger value.
    pub epsilon: f64,
    /// Half the number of values in a binade.
    inverse_ulp_factor: f64,
    pub min_normal: f64,
    /// The largest finite power of two.
    pub max_binade: f64,
    /// The result is undefined if the first operand is finite and outside this range.
    pub domain: Option<[f64; 2]>,
}

impl FormatLimits {
    pub fn new(format: Format, arithmetic: FloatCapabilities, domain: Option<[f64; 2]>) -> Self {
        Self {
            is_double: format == Format::DOUBLE,
            is_single: format == Format::SINGLE,
            may_flush: arithmetic.may_flush,
            truncates: arithmetic.rounding == Rounding::TowardZero,
            epsilon: get_power_of_two(-(format.fraction_bits as i32)),
            inverse_ulp_factor: get_power_of_two(format.fraction_bits as i32 - 1),
            min_normal: get_power_of_two(format.get_min_exponent()),
            max_binade: get_power_of_two(format.get_max_exponent()),
            domain,
        }
    }

    /// Returns the spacing of the format's values at `x`, and its reciprocal, which is valid only
    /// for half and float.
    #[inline(always)]
    pub fn get_ulp<R: Register>(&self, x: Lanes<R>) -> (Lanes<R>, Lanes<R>) {
        let binade = x.get_binade().clamp(self.min_normal, self.max_binade);
        (binade * self.epsilon, binade.divide_two_by_binade() * self.inverse_ulp_factor)
    }

    /// Rounds to nearest even. If `x` is the result of one operation on half or float operands, the
    /// double rounding is innocuous.
    #[inline(always)]
    pub fn round_to_nearest<R: Register>(&self, x: Lanes<R>) -> Lanes<R> {
        if self.is_double {
            return x;
        }
        if self.is_single {
            return x.round_to_f32();
        }
        let (ulp, inverse_ulp) = self.get_ulp(x);
        let rounded = (x * inverse_ulp).round() * ulp;
        rounded.abs().simd_lt(2.0 * self.max_binade).select(rounded, rounded * f64::INFINITY)
    }

    /// Rounds in the device's mode. `x` must be exact or rounded to odd.
    #[inline(always)]
    pub fn round_to_format<R: Register>(&self, x: Lanes<R>) -> Lanes<R> {
        if !self.truncates {
            return self.round_to_nearest(x);
        }
        let (ulp, inverse_ulp) = self.get_ulp(x);
        let max_finite = self.max_binade * (2.0 - self.epsilon);
        x.abs()
            .simd_lt(f64::INFINITY)
            .select(((x * inverse_ulp).trunc() * ulp).clamp(-max_finite, max_finite), x)
    }

    /// Adds two doubles, and rounds once to the format in the device's mode.
    #[inline(always)]
    pub fn add_doubles<R: Register>(&self, x: Lanes<R>, y: Lanes<R>) -> Lanes<R> {
        let (sum, error) = x.add_with_error(y);
        let toward_zero = error
            .xor(sum.get_sign_bit())
            .simd_lt(0.0)
            .select(sum * (1.0 - get_power_of_two(-53)), sum);
        if self.is_double {
            return if self.truncates { toward_zero } else { sum };
        }
        self.round_to_format(
            error.abs().simd_gt(0.0).select(toward_zero.or(f64::from_bits(1)), sum),
        )
    }

    /// Adds two values of the format, and rounds in the device's mode.
    #[inline(always)]
    pub fn add_rounded<R: Register>(&self, x: Lanes<R>, y: Lanes<R>) -> Lanes<R> {
        if self.truncates { self.add_doubles(x, y) } else { self.round_to_nearest(x + y) }
    }

    /// Whether `actual` has the bits of `value`, or both are NaN, or `actual` is a permitted flush
    /// of a subnormal `value`.
    #[inline(always)]
    pub fn is_match<R: Register>(&self, actual: Lanes<R>, value: Lanes<R>) -> Mask<R> {
        let same = actual.has_same_bits(value) | (actual.is_nan() & value.is_nan());
        if !self.may_flush {
            return same;
        }
        same | (actual.simd_eq(0.0)
            & value.abs().simd_gt(0.0)
            & value.abs().simd_lt(self.min_normal))
    }
}
