//! Approximations of the error and gamma functions.

use super::{
    approximate::{Estimate, scale_up_tiny},
    constants::{Constants, ERFC_MAX_ARGUMENT, ERFC_ROWS_PER_UNIT, STIRLING_SHIFT},
    double_double::{DoubleDouble, PrecisionMode, Vector},
    exponential::Power,
    logarithm::ln,
    trig::Angle,
};

/// Returns `erfc(x)` as a value and a binary exponent, for `x` from 0 to `ERFC_MAX_ARGUMENT`.
///
/// `g = exp(x^2) erfc(x)` satisfies `g' = 2 x g - 2 / sqrt(pi)`, which gives a recurrence for its
/// Taylor terms around the nearest table row. Term `n` is below `g * 16^-n / (n/2)!`, and the
/// recurrence amplifies rounding errors by less than `exp(28 / 8)`.
#[inline(always)]
fn compute_erfc_tail<M: PrecisionMode>(
    constants: &Constants,
    x: Vector<M>,
) -> (DoubleDouble<M>, Vector<M>) {
    let row = (x * ERFC_ROWS_PER_UNIT).round();
    let [high, low] = row.gather_rows(&constants.scaled_erfc);
    let center = row * ERFC_ROWS_PER_UNIT.recip();
    let step = DoubleDouble::<M>::new(x - center);
    let (linear_factor, quadratic_factor) = (step * (center * 2.0), step.to_square().scale_by(2.0));
    let mut previous = DoubleDouble::<M> { high, low };
    let mut term = linear_factor * previous - step * constants.two_over_sqrt_pi;
    let mut sum = previous + term;
    for &reciprocal in &constants.reciprocals[1..if M::WIDE { 14 } else { 8 }] {
        (previous, term) =
            (term, (linear_factor * term + quadratic_factor * previous) * reciprocal);
        sum = sum + term;
    }
    let decay = Power::<M>::from_ln(constants, -DoubleDouble::<M>::new(x).to_square());
    (sum * decay.get_value(), decay.exponent)
}

/// `x` must not be negative.
#[inline(always)]
fn compute_positive_erf<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> DoubleDouble<M> {
    let is_small = x.simd_lt(0.5);
    let mut value = DoubleDouble::<M>::new(1.0);
    if (!is_small & x.simd_lt(7.0)).is_any_set() {
        let (complement, scale) = compute_erfc_tail::<M>(constants, x.clamp_max(7.0));
        value = value - complement.scale_by(scale.exp2());
    }
    if is_small.is_any_set() {
        value = DoubleDouble::select(
            is_small,
            constants.erf.evaluate_at(DoubleDouble::<M>::new(x).to_square()) * x,
            value,
        );
    }
    value
}

#[inline(always)]
pub fn erf<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    Estimate::new(compute_positive_erf(constants, x.abs())).ldexp(rescale).flip_sign(x)
}

#[inline(always)]
pub fn erfc<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let is_direct = x.simd_gt(0.5);
    let value = DoubleDouble::<M>::new(1.0)
        - compute_positive_erf::<M>(constants, is_direct.select(8.0, x.abs())).flip_sign(x);
    if !is_direct.is_any_set() {
        return Estimate::new(value).ldexp(Vector::<M>::from(0.0));
    }
    let (complement, scale) = compute_erfc_tail::<M>(constants, x.clamp(0.0, ERFC_MAX_ARGUMENT));
    Estimate::new(DoubleDouble::select(is_direct, complement, value))
        .ldexp(is_direct.select(scale, 0.0))
}

/// Evaluates Stirling's series for `gamma(1 + z)` at `z = |x| + STIRLING_SHIFT`, and applies the
/// recurrence `gamma(1 + z) = z gamma(z)` to return to `x`.
#[inline(always)]
pub fn tgamma<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let magnitude = DoubleDouble::<M>::new(x.abs().clamp_max(300.0));
    let (mut z, mut product) = (magnitude, DoubleDouble::<M>::new(1.0));
    for _ in 0..STIRLING_SHIFT {
        z = z + 1.0;
        product = product * z;
    }
    let inverse = DoubleDouble::<M>::new(1.0) / z;
    let logarithm = (z + 0.5) * ln(constants, &constants.precise_ln, 0.0, z) - z
        + inverse * constants.stirling.evaluate_at(inverse.to_square());
    let power = Power::<M>::from_ln(constants, logarithm);
    let stirling_value = power.get_value() * constants.sqrt_two_pi;

    // gamma(x) = pi / (sin(pi x) gamma(1 - x)).
    let negative = x.simd_lt(0.0);
    let (mut numerator, mut denominator) = (stirling_value, product * magnitude);
    if negative.is_any_set() {
        numerator = DoubleDouble::select(negative, product * constants.pi, numerator);
        denominator = DoubleDouble::select(
            negative,
            stirling_value * Angle::<M>::from_half_turns(x).sin(constants).value,
            denominator,
        );
    }
    let scale = negative.select(-power.exponent, power.exponent) - rescale.unwrap_or(0.0.into());
    Estimate::new(numerator / denominator).ldexp(scale)
}
