//! The prefilter's number type: a double for half and float results (narrow mode), and a
//! double-double for double results (wide mode).
//!
//! A narrow operation has a relative error of at most 2^-53. A wide operation has an error of about
//! 2^-102 relative to its result or, for a sum, to its larger operand.

use crate::sys::simd::{Lanes, Mask, Register};
use std::{
    marker::PhantomData,
    ops::{Add, Div, Mul, Neg, Sub},
};

/// Selects, at compile time, the register type and narrow or wide mode.
pub trait PrecisionMode: Copy {
    type R: Register;
    const WIDE: bool;
}

#[derive(Clone, Copy)]
pub struct StaticPrecision<R, const WIDE: bool>(PhantomData<R>);

impl<R: Register, const WIDE: bool> PrecisionMode for StaticPrecision<R, WIDE> {
    type R = R;
    const WIDE: bool = WIDE;
}

pub type Vector<M> = Lanes<<M as PrecisionMode>::R>;

/// A constant, as the sum of two doubles.
pub type Pair = [f64; 2];

/// The value `high + low`. A narrow sum ignores `low`, so the compiler removes its computation.
#[derive(Clone, Copy)]
pub struct DoubleDouble<M: PrecisionMode> {
    pub high: Vector<M>,
    pub low: Vector<M>,
}

impl<M: PrecisionMode> DoubleDouble<M> {
    #[inline(always)]
    pub fn new(value: impl Into<Vector<M>>) -> Self {
        Self { high: value.into(), low: (-0.0).into() }
    }

    #[inline(always)]
    pub fn select(mask: Mask<M::R>, if_true: impl Into<Self>, if_false: impl Into<Self>) -> Self {
        let (if_true, if_false) = (if_true.into(), if_false.into());
        Self {
            high: mask.select(if_true.high, if_false.high),
            low: mask.select(if_true.low, if_false.low),
        }
    }

    /// Multiplies exactly. `factor` must be a power of two.
    #[inline(always)]
    pub fn scale_by(self, factor: impl Into<Vector<M>>) -> Self {
        let factor = factor.into();
        Self { high: self.high * factor, low: self.low * factor }
    }

    /// Negates the lanes in which `sign` has its sign bit set.
    #[inline(always)]
    pub fn flip_sign(self, sign: Vector<M>) -> Self {
        Self { high: self.high.xor(sign.get_sign_bit()), low: self.low.xor(sign.get_sign_bit()) }
    }

    /// Returns `self * factor + addend`, fused in narrow mode.
    #[inline(always)]
    pub fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let (factor, addend) = (factor.into(), addend.into());
        if M::WIDE {
            self * factor + addend
        } else {
            Self::new(self.high.mul_add(factor.high, addend.high))
        }
    }

    #[inline(always)]
    pub fn to_square(self) -> Self {
        self * self
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let high = self.high.sqrt();
        Self { high, low: ((-high).mul_add(high, self.high) + self.low) / (high + high) }
    }
}

impl<M: PrecisionMode> From<Vector<M>> for DoubleDouble<M> {
    #[inline(always)]
    fn from(value: Vector<M>) -> Self {
        Self::new(value)
    }
}

impl<M: PrecisionMode> From<f64> for DoubleDouble<M> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::new(value)
    }
}

impl<M: PrecisionMode> From<Pair> for DoubleDouble<M> {
    #[inline(always)]
    fn from([high, low]: Pair) -> Self {
        Self { high: high.into(), low: low.into() }
    }
}

impl<M: PrecisionMode> Neg for DoubleDouble<M> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<M: PrecisionMode, T: Into<Self>> Add<T> for DoubleDouble<M> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        if !M::WIDE {
            return Self::new(self.high + other.high);
        }
        let (sum, error) = self.high.add_with_error(other.high);
        let residual = error + (self.low + other.low);
        let high = sum + residual;
        Self { high, low: residual - (high - sum) }
    }
}

impl<M: PrecisionMode, T: Into<Self>> Sub<T> for DoubleDouble<M> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl<M: PrecisionMode, T: Into<Self>> Mul<T> for DoubleDouble<M> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        let high = self.high * other.high;
        let error = self.high.mul_add(other.high, -high);
        Self { high, low: self.high.mul_add(other.low, self.low.mul_add(other.high, error)) }
    }
}

impl<M: PrecisionMode, T: Into<Self>> Div<T> for DoubleDouble<M> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        let divisor = divisor.into();
        let high = self.high / divisor.high;
        let remainder =
            (-high).mul_add(divisor.low, (-high).mul_add(divisor.high, self.high) + self.low);
        Self { high, low: remainder / divisor.high }
    }
}
