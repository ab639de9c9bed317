//! Approximations of logarithms and the inverse hyperbolic functions.

use super::{
    approximate::{Estimate, get_prescale_exponent, scale_up_tiny},
    constants::{Constants, Series},
    double_double::{DoubleDouble, PrecisionMode, Vector},
};
use std::f64::consts::SQRT_2;

/// Returns `(k, r)` such that `offset + x = 2^k (1 + r) / (1 - r)`, with the fraction within a
/// factor of `sqrt(2)` of 1. To avoid cancellation, `offset` (0 or 1) is added to `x` only after
/// both are divided by `2^k`.
#[inline(always)]
fn reduce_argument<M: PrecisionMode>(
    offset: f64,
    x: DoubleDouble<M>,
) -> (Vector<M>, DoubleDouble<M>) {
    let sum = if offset == 0.0 { x.high } else { x.high + offset };
    // In narrow mode these are identity elements, so the compiler removes the operations on them.
    let prescale = if M::WIDE { get_prescale_exponent(sum) } else { (-0.0).into() };
    let prescale_factor = if M::WIDE { (-prescale).exp2() } else { 1.0.into() };
    let exponent = (sum * prescale_factor * SQRT_2).get_normal_exponent();
    let (x, inverse_scale) =
        (x.scale_by(prescale_factor), Vector::<M>::from(1.0).mul_power_of_two(-exponent));
    let offset = DoubleDouble::<M>::new(if offset == 0.0 {
        0.0.into()
    } else {
        inverse_scale * prescale_factor
    });
    (
        exponent + prescale,
        x.mul_add(inverse_scale, offset - 1.0) / x.mul_add(inverse_scale, offset + 1.0),
    )
}

#[inline(always)]
pub fn ln<M: PrecisionMode>(
    constants: &Constants,
    series: &Series,
    offset: f64,
    x: DoubleDouble<M>,
) -> DoubleDouble<M> {
    let (exponent, ratio) = reduce_argument(offset, x);
    DoubleDouble::<M>::new(exponent)
        .mul_add(constants.ln2, ratio * series.evaluate_at(ratio.to_square()))
}

/// Returns `log2(x)` with 9 more bits than an approximation requires.
#[inline(always)]
pub fn compute_precise_log2<M: PrecisionMode>(
    constants: &Constants,
    x: Vector<M>,
) -> DoubleDouble<M> {
    let (exponent, ratio) = reduce_argument::<M>(0.0, DoubleDouble::new(x));
    ratio.mul_add(constants.precise_log2.evaluate_at(ratio.to_square()), exponent)
}

#[inline(always)]
pub fn log<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Estimate::new(ln(constants, &constants.ln, 0.0, DoubleDouble::new(x.abs())))
}

#[inline(always)]
pub fn log2<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Estimate::new(compute_precise_log2(constants, x.abs()))
}

#[inline(always)]
pub fn log10<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Estimate::new(log::<M>(constants, x).value * constants.log10_e)
}

#[inline(always)]
pub fn log1p<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    Estimate::new(ln(constants, &constants.ln, 1.0, DoubleDouble::new(x))).ldexp(rescale)
}

/// Scales a large double down to at most 2^101, so that its square is finite and 1 is still
/// negligible. Also returns the natural logarithm of the divisor.
#[inline(always)]
fn scale_down_huge<M: PrecisionMode>(
    constants: &Constants,
    x: Vector<M>,
) -> (DoubleDouble<M>, DoubleDouble<M>) {
    let exponent = if M::WIDE { (x.get_exponent() - 100.0).clamp_min(0.0) } else { 0.0.into() };
    (DoubleDouble::new(x * (-exponent).exp2()), DoubleDouble::<M>::new(exponent) * constants.ln2)
}

#[inline(always)]
pub fn asinh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let (magnitude, ln_scale) = scale_down_huge::<M>(constants, x.abs());
    let excess = magnitude + magnitude.to_square() / ((magnitude.to_square() + 1.0).sqrt() + 1.0);
    Estimate::new(ln(constants, &constants.ln, 1.0, excess) + ln_scale).ldexp(rescale).flip_sign(x)
}

#[inline(always)]
pub fn acosh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (magnitude, ln_scale) = scale_down_huge::<M>(constants, x.clamp_min(1.0));
    let excess = magnitude - 1.0 + ((magnitude - 1.0) * (magnitude + 1.0)).sqrt();
    Estimate::new(ln(constants, &constants.ln, 1.0, excess) + ln_scale)
}

#[inline(always)]
pub fn atanh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let excess = DoubleDouble::<M>::new(x.abs() * 2.0) / (DoubleDouble::<M>::new(1.0) - x.abs());
    Estimate::new(ln(constants, &constants.ln, 1.0, excess).scale_by(0.5))
        .ldexp(rescale)
        .flip_sign(x)
}
