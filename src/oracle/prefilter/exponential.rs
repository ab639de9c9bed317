//! Approximations of exponentials, hyperbolic functions, powers and roots.

use super::{
    approximate::{Estimate, scale_up_tiny, split_exponent},
    constants::Constants,
    double_double::{DoubleDouble, PrecisionMode, Vector},
    logarithm::compute_precise_log2,
};
use crate::sys::simd::{Lanes, Mask, Register};

/// `2^t` as `2^exponent * (1 + fraction * slope)`.
#[derive(Clone, Copy)]
pub struct Power<M: PrecisionMode> {
    pub exponent: Vector<M>,
    fraction: DoubleDouble<M>,
    slope: DoubleDouble<M>,
}

impl<M: PrecisionMode> Power<M> {
    #[inline(always)]
    pub fn from_log2(constants: &Constants, t: DoubleDouble<M>) -> Self {
        let max_exponent = if M::WIDE { 4000.0 } else { 400.0 };
        let t = DoubleDouble::<M> {
            high: t.high.clamp(-max_exponent, max_exponent),
            low: t.high.abs().simd_lt(max_exponent).select(t.low, 0.0),
        };
        let exponent = t.high.round();
        let fraction = t - exponent;
        Self { exponent, fraction, slope: constants.exp2.evaluate_at(fraction) }
    }

    #[inline(always)]
    pub fn from_ln(constants: &Constants, x: impl Into<DoubleDouble<M>>) -> Self {
        Self::from_log2(constants, x.into() * constants.log2_e)
    }

    /// Returns the power divided by `2^exponent`.
    #[inline(always)]
    pub fn get_value(self) -> DoubleDouble<M> {
        self.fraction.mul_add(self.slope, 1.0)
    }

    #[inline(always)]
    pub fn to_estimate(self) -> Estimate<M> {
        Estimate::new(self.get_value()).ldexp(self.exponent)
    }

    /// Returns `2^-exponent`, or 2^-200 if that is larger, which is equally negligible.
    #[inline(always)]
    fn get_scaled_one(self) -> Vector<M> {
        (-self.exponent).clamp_min(-200.0).exp2()
    }

    /// Returns the power minus one, divided by `2^exponent`. Cancellation loses less than two bits.
    #[inline(always)]
    fn get_value_minus_one(self) -> DoubleDouble<M> {
        self.fraction.mul_add(self.slope, DoubleDouble::<M>::new(1.0) - self.get_scaled_one())
    }
}

#[inline(always)]
pub fn exp<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Power::from_ln(constants, x).to_estimate()
}

#[inline(always)]
pub fn exp2<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Power::from_log2(constants, DoubleDouble::new(x)).to_estimate()
}

#[inline(always)]
pub fn exp10<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Power::from_log2(constants, DoubleDouble::new(x) * constants.log2_10).to_estimate()
}

#[inline(always)]
pub fn expm1<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let power = Power::<M>::from_ln(constants, x.clamp_min(-100.0));
    Estimate::new(power.get_value_minus_one()).ldexp(power.exponent).ldexp(rescale)
}

#[inline(always)]
pub fn sinh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let power = Power::<M>::from_ln(constants, x.abs());
    let value = power.get_value();
    let doubled = power.get_value_minus_one() * (value + power.get_scaled_one()) / value;
    Estimate::new(doubled).ldexp(power.exponent - 1.0).ldexp(rescale).flip_sign(x)
}

#[inline(always)]
pub fn cosh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let power = Power::<M>::from_ln(constants, x.abs());
    let value = power.get_value();
    Estimate::new(
        value + DoubleDouble::<M>::new(power.get_scaled_one() * power.get_scaled_one()) / value,
    )
    .ldexp(power.exponent - 1.0)
}

#[inline(always)]
pub fn tanh<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let (x, rescale) = scale_up_tiny::<M>(x);
    let power = Power::<M>::from_ln(constants, x.abs() * 2.0);
    let minus_one = power.get_value_minus_one();
    Estimate::new(minus_one / (minus_one + power.get_scaled_one() * 2.0))
        .ldexp(rescale)
        .flip_sign(x)
}

#[inline(always)]
pub fn powr<M: PrecisionMode>(constants: &Constants, x: Vector<M>, y: Vector<M>) -> Estimate<M> {
    Power::from_log2(constants, compute_precise_log2::<M>(constants, x.abs()) * y).to_estimate()
}

#[inline(always)]
pub fn is_pow_undefined<R: Register>(x: Lanes<R>, y: Lanes<R>) -> Mask<R> {
    let negative = x.simd_lt(0.0);
    if negative.is_any_set() { negative & y.floor().simd_lt(y) } else { negative }
}

#[inline(always)]
pub fn pow<M: PrecisionMode>(constants: &Constants, x: Vector<M>, y: Vector<M>) -> Estimate<M> {
    let magnitude = powr::<M>(constants, x, y);
    if x.simd_lt(0.0).is_any_set() {
        magnitude.flip_sign(y.is_odd().select(x, 0.0))
    } else {
        magnitude
    }
}

#[inline(always)]
pub fn rootn<M: PrecisionMode>(constants: &Constants, x: Vector<M>, n: Vector<M>) -> Estimate<M> {
    let root = Power::from_log2(constants, compute_precise_log2::<M>(constants, x.abs()) / n)
        .to_estimate();
    root.flip_sign(x)
}

#[inline(always)]
pub fn cbrt<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    Power::from_log2(
        constants,
        compute_precise_log2::<M>(constants, x.abs()) * constants.reciprocals[2],
    )
    .to_estimate()
    .flip_sign(x)
}

#[inline(always)]
pub fn sqrt<M: PrecisionMode>(_: &Constants, x: Vector<M>) -> Estimate<M> {
    let (significand, exponent) = split_exponent::<M>(x.abs());
    let half = (exponent * 0.5).floor();
    let root = significand.scale_by(exponent - half * 2.0 + 1.0).sqrt();
    Estimate::new(root).ldexp(half)
}

#[inline(always)]
pub fn rsqrt<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    let root = sqrt::<M>(constants, x);
    let scale = -root.scale.unwrap_or(0.0.into());
    Estimate::new(DoubleDouble::<M>::new(1.0) / root.value).ldexp(scale)
}

#[inline(always)]
pub fn div<M: PrecisionMode>(_: &Constants, x: Vector<M>, y: Vector<M>) -> Estimate<M> {
    let ((x, x_exponent), (y, y_exponent)) = (split_exponent::<M>(x), split_exponent::<M>(y));
    Estimate::new(x / y).ldexp(x_exponent - y_exponent)
}

#[inline(always)]
pub fn recip<M: PrecisionMode>(constants: &Constants, x: Vector<M>) -> Estimate<M> {
    div(constants, 1.0.into(), x)
}

#[inline(always)]
pub fn hypot<M: PrecisionMode>(_: &Constants, x: Vector<M>, y: Vector<M>) -> Estimate<M> {
    let exponent = split_exponent::<M>(x.abs().clamp_min(y.abs())).1.clamp(-1000.0, 1000.0);
    let (x, y) = (
        DoubleDouble::<M>::new(x * (-exponent).exp2()),
        DoubleDouble::<M>::new(y * (-exponent).exp2()),
    );
    Estimate::new((x.to_square() + y.to_square()).sqrt()).ldexp(exponent)
}
