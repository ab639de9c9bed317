//! Approximations of the trigonometric functions and their inverses.

use super::{
    approximate::{Estimate, scale_up_tiny, split_exponent},
    constants::{Constants, MIN_HALF_TURN_EXPONENT},
    double_double::{DoubleDouble, PrecisionMode, Vector},
};
use crate::sys::simd::get_power_of_two;
use std::f64::consts::SQRT_2;

/// An angle in half-turns (multiples of pi): the sum of `leading`, which is exact and within ±1,
/// and `residual`.
#[derive(Clone, Copy)]
pub struct Angle<M: PrecisionMode> {
    leading: Vector<M>,
    residual: DoubleDouble<M>,
    /// Within this distance of a zero of the sine or cosine, the error of `residual` is too large
    /// for an estimate.
    uncertainty: Vector<M>,
    /// The exponent that undoes `scale_up_tiny`.
    rescale: Option<Vector<M>>,
}

impl<M: PrecisionMode> Angle<M> {
    #[inline(always)]
    pub fn from_half_turns(x: Vector<M>) -> Self {
        let (x, rescale) = scale_up_tiny::<M>(x);
        Self {
            leading: (x * 0.5).round().mul_add(-2.0, x),
            residual: DoubleDouble::new(-0.0),
            uncertainty: 0.0.into(),
            rescale,
        }
    }

    /// Payne-Hanek reduction: `x` is an integer times `2^e`, so `2^e / pi` can be reduced modulo 2
    /// first.
    #[inline(always)]
    pub fn from_radians(constants: &Constants, x: Vector<M>) -> Self {
        let (x, rescale) = scale_up_tiny::<M>(x);
        let min_exponent = f64::from(MIN_HALF_TURN_EXPONENT);
        let exponent =
            (x.get_exponent() - if M::WIDE { 52.0 } else { 23.0 }).clamp_min(min_exponent);
        let [high_part, middle_part, low_part] =
            (exponent - min_exponent).gather_rows(&constants.half_turns);
        let significand = x * (-exponent).exp2();
        let leading = DoubleDouble::<M>::new(significand) * high_part;
        let next = DoubleDouble::<M> { high: middle_part, low: low_part } * significand;
        let uncertainty = (leading.low.abs() + next.high.abs())
            * get_power_of_two(if M::WIDE { -33 } else { -12 });
        let turns = (leading.high * 0.5).round();
        Self {
            leading: turns.mul_add(-2.0, leading.high),
            residual: next + leading.low,
            uncertainty,
            rescale,
        }
    }

    /// Returns the sine of the angle minus `phase` half-turns.
    #[inline(always)]
    fn compute_shifted_sin(self, constants: &Constants, phase: f64) -> DoubleDouble<M> {
        let nearest = (self.leading + self.residual.high - phase).round();
        let mut residual = DoubleDouble::<M>::new(self.leading) - (nearest + phase) + self.residual;
        residual.high =
            residual.high.abs().simd_lt(self.uncertainty).select(f64::NAN, residual.high);
        (residual * constants.sinpi.evaluate_at(residual.to_square()))
            .flip_sign(nearest.is_odd().get_sign_bit())
    }

    #[inline(always)]
    pub fn sin(self, constants: &Constants) -> Estimate<M> {
        Estimate::new(self.compute_shifted_sin(constants, 0.0)).ldexp(self.rescale)
    }

    #[inline(always)]
    pub fn cos(self, constants: &Constants) -> Estimate<M> {
        Estimate::new(self.compute_shifted_sin(constants, -0.5))
    }

    #[inline(always)]
    pub fn tan(self, constants: &Constants) -> Estimate<M> {
        // At a pole, dividing by +0 gives the infinity with the prescribed sign.
        let cosine = self.compute_shifted_sin(constants, -0.5);
        Estimate::new(
            self.compute_shifted_sin(constants, 0.0)
                / DoubleDouble::<M> { high: cosine.high + 0.0, ..cosine },
        )
        .ldexp(self.rescale)
    }
}

/// Returns the angle of `(x, y)` in radians. `y` must be positive, and `y / x` must neither
/// overflow nor underflow.
#[inline(always)]
fn compute_angle<M: PrecisionMode>(
    constants: &Constants,
    y: DoubleDouble<M>,
    x: DoubleDouble<M>,
) -> DoubleDouble<M> {
    let abs_x = x.flip_sign(x.high);
    let is_steep = y.high.simd_gt(abs_x.high);
    let (min_side, max_side) = (
        DoubleDouble::<M>::select(is_steep, abs_x, y),
        DoubleDouble::<M>::select(is_steep, y, abs_x),
    );
    let is_near_diagonal = min_side.high.simd_gt(max_side.high * (SQRT_2 - 1.0));
    let tangent = DoubleDouble::<M>::select(is_near_diagonal, min_side - max_side, min_side)
        / DoubleDouble::<M>::select(is_near_diagonal, min_side + max_side, max_side);
    let is_x_negative = x.high.simd_lt(0.0);
    let turns = is_near_diagonal.select(0.25, is_steep.select(0.5, 0.0));
    let residual = (tangent * constants.atan.evaluate_at(tangent.to_square()))
        .flip_sign(is_steep.get_sign_bit().xor(is_x_negative.get_sign_bit()));
    DoubleDouble::<M>::new(is_x_negative.select(-turns + 1.0, turns)) * constants.pi + residual
}

#[inline(always)]
pub fn atan2<M: PrecisionMode>(constants: &Constants, y: Vector<M>, x: Vector<M>) -> Estimate<M> {
    let ((rise, rise_exponent), (run, run_exponent)) =
        (split_exponent::<M>(y.abs()), split_exponent::<M>(x));
    let slope = rise_exponent - run_exponent;
    let clamped_slope = slope.clamp(-200.0, 200.0);
    // A very small angle is proportional to its slope.
    let scale = x.simd_gt(0.0).select((slope - clamped_slope).clamp_max(0.0), 0.0);
    Estimate::new(compute_angle(constants, rise.scale_by(clamped_slope.exp2()), run))
        .ldexp(M::WIDE.then_some(scale))
        .flip_sign(y)
}

#[inline(always)]
pub fn atan<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    atan2(constants, x, 1.0.into())
}

/// Returns `sqrt(1 - x^2)`.
#[inline(always)]
fn compute_cofunction<M: PrecisionMode>(x: Vector<M>) -> DoubleDouble<M> {
    let one = DoubleDouble::<M>::new(1.0);
    ((one - x) * (one + x)).sqrt()
}

#[inline(always)]
pub fn asin<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let angle = compute_angle::<M>(constants, DoubleDouble::new(x.abs()), compute_cofunction(x));
    Estimate::new(angle).ldexp(rescale).flip_sign(x)
}

#[inline(always)]
pub fn acos<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Estimate::new(compute_angle::<M>(constants, compute_cofunction(x), DoubleDouble::new(x)))
}

#[inline(always)]
pub fn convert_to_half_turns<M: PrecisionMode>(
    constants: &Constants,
    mut radians: Estimate<M>,
) -> Estimate<M> {
    radians.value = radians.value * constants.inverse_pi;
    radians
}

#[inline(always)]
pub fn degrees<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (significand, exponent) = split_exponent::<M>(x);
    Estimate::new(significand * 180.0 * constants.inverse_pi).ldexp(exponent)
}

#[inline(always)]
pub fn radians<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (significand, exponent) = split_exponent::<M>(x);
    Estimate::new(significand * constants.pi / 180.0).ldexp(exponent)
}
