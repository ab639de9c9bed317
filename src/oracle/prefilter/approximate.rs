//! The SIMD loop that evaluates an approximation, and helpers for the approximations.
//!
//! For ordinary operands, an approximation has a relative error below 2^-37 (narrow mode) or 2^-66
//! (wide mode). If the exact result is far outside the format's range, the estimate only has to be
//! far outside it too.

use super::{
    BLOCK_SIZE, Estimates,
    column_reader::ColumnReader,
    constants::{CONSTANTS, Constants},
    double_double::{DoubleDouble, PrecisionMode, StaticPrecision, Vector},
};
use crate::sys::simd::{Lanes, Mask, Register, RegisterPair, SimdTask, get_power_of_two};
use std::marker::PhantomData;

/// The estimate for a result that must be NaN. Any other NaN means that there is no estimate.
pub const NAN_EXPECTED: f64 = f64::from_bits(0x7ff8_0000_0c1c_4ec4);

/// `value * 2^scale`.
#[derive(Clone, Copy)]
pub struct Estimate<M: PrecisionMode> {
    pub value: DoubleDouble<M>,
    pub scale: Option<Vector<M>>,
}

impl<M: PrecisionMode> Estimate<M> {
    #[inline(always)]
    pub fn new(value: DoubleDouble<M>) -> Self {
        Self { value, scale: None }
    }

    #[inline(always)]
    pub fn ldexp(self, power: impl Into<Option<Vector<M>>>) -> Self {
        let scale = match (self.scale, power.into()) {
            (Some(scale), Some(power)) => Some(scale + power),
            (scale, power) => scale.or(power),
        };
        Self { scale, ..self }
    }

    /// Negates the lanes in which `sign` has its sign bit set.
    #[inline(always)]
    pub fn flip_sign(self, sign: Vector<M>) -> Self {
        Self { value: self.value.flip_sign(sign), ..self }
    }
}

/// Scales a double below 2^-700 up to where double-double arithmetic keeps its precision, and
/// returns the exponent that undoes the scaling. The scaled value is still small enough for a
/// function with a simple zero at 0 to be linear.
#[inline(always)]
pub fn scale_up_tiny<M: PrecisionMode>(x: Vector<M>) -> (Vector<M>, Option<Vector<M>>) {
    if !M::WIDE {
        return (x, None);
    }
    let is_tiny = x.abs().simd_lt(get_power_of_two(-700));
    (x * is_tiny.select(get_power_of_two(500), 1.0), Some(is_tiny.select(-500.0, 0.0)))
}

/// Splits `x` into significand and exponent. In narrow mode it returns `x` and 0, because half and
/// float operands cannot overflow a double.
#[inline(always)]
pub fn split_exponent<M: PrecisionMode>(x: Vector<M>) -> (DoubleDouble<M>, Vector<M>) {
    if !M::WIDE {
        return (DoubleDouble::new(x), 0.0.into());
    }
    let prescale = get_prescale_exponent(x);
    let normal = x.mul_power_of_two(-prescale);
    (DoubleDouble::new(normal.get_significand()), normal.get_exponent() + prescale)
}

/// Returns an exponent `e` for which `x / 2^e` is normal and far from overflow, for any double `x`.
#[inline(always)]
pub fn get_prescale_exponent<R: Register>(x: Lanes<R>) -> Lanes<R> {
    x.get_exponent().clamp(-200.0, 200.0)
}

/// A vectorized estimate of a function, with the accuracy stated for this module.
pub trait Approximation {
    const OPERANDS: usize;

    /// Returns the lanes that are outside the function's domain, or `None` if it is defined
    /// everywhere.
    #[inline(always)]
    fn is_outside<R: Register>(_operands: [Lanes<R>; 2]) -> Option<Mask<R>> {
        None
    }

    fn compute_estimate<M: PrecisionMode>(
        constants: &Constants,
        operands: [Vector<M>; 2],
    ) -> Estimate<M>;
}

pub struct EstimateTask<'a, A, const WIDE: bool> {
    pub operands: [ColumnReader<'a>; 2],
    pub count: usize,
    pub estimates: &'a mut Estimates,
    pub approximation: PhantomData<A>,
}

impl<A: Approximation, const WIDE: bool> SimdTask for EstimateTask<'_, A, WIDE> {
    type Output = ();

    #[inline(always)]
    fn run_vectorized<R: Register>(self) {
        let count = self.count.min(BLOCK_SIZE);
        // Narrow mode is bound by instruction latency, and AVX-512 has enough registers to
        // interleave twice as many lanes.
        if !WIDE && R::LANES >= 16 {
            estimate_all::<A, StaticPrecision<RegisterPair<R>, false>>(
                self.operands,
                count,
                self.estimates,
            );
        } else {
            estimate_all::<A, StaticPrecision<R, WIDE>>(self.operands, count, self.estimates);
        }
    }
}

/// The specification prescribes the results for these operands, so the reference verifies them.
#[inline(always)]
fn is_zero_or_infinite<M: PrecisionMode>(x: Vector<M>) -> Mask<M::R> {
    x.simd_eq(0.0) | x.abs().simd_eq(f64::INFINITY)
}

#[inline(always)]
fn estimate_all<A: Approximation, M: PrecisionMode>(
    operands: [ColumnReader; 2],
    count: usize,
    estimates: &mut Estimates,
) {
    let constants = &*CONSTANTS;
    for group in 0..count / Vector::<M>::COUNT {
        let index = group * Vector::<M>::COUNT;
        let x: Vector<M> = operands[0].load_lanes(index);
        let y = if A::OPERANDS > 1 { operands[1].load_lanes(index) } else { x };
        let Estimate { value, scale } = A::compute_estimate::<M>(constants, [x, y]);
        let mut high = value.high;
        if M::WIDE {
            value.low.store_f64(&mut estimates.low, index);
            scale.unwrap_or(0.0.into()).store_f64(&mut estimates.scale, index);
        } else if let Some(scale) = scale {
            high = high.mul_power_of_two(scale);
        }
        if let Some(outside) = A::is_outside([x, y])
            && outside.is_any_set()
        {
            high = outside.select(NAN_EXPECTED, high);
        }
        // In narrow mode, this product is zero, infinite or NaN if an operand is, or if `x` is ±1.
        let product = if A::OPERANDS == 1 { x } else { x * y } * x.mul_add(x, -1.0);
        if M::WIDE || !product.is_finite_nonzero().is_all_set() {
            let is_prescribed =
                is_zero_or_infinite::<M>(x) | is_zero_or_infinite::<M>(y) | x.abs().simd_eq(1.0);
            high = is_prescribed
                .select(f64::NAN, (x.is_nan() | y.is_nan()).select(NAN_EXPECTED, high));
        }
        high.store_f64(&mut estimates.high, index);
    }
}
