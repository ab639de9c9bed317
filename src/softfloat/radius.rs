//! The radius of a ball: a low-precision float whose operations round up.

use super::WideFloat;
use std::ops::{Add, Mul};

/// `significand * 2^exponent`, with a significand of 31 bits unless it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Radius {
    exponent: i32,
    significand: u32,
}

/// The exponent saturates here, where the radius means "unbounded".
const MAX_EXPONENT: i32 = 1 << 24;

impl Radius {
    pub const ZERO: Self = Self { exponent: i32::MIN / 4, significand: 0 };
    pub const UNBOUNDED: Self = Self::from_power_of_two(MAX_EXPONENT);

    pub const fn from_power_of_two(exponent: i32) -> Self {
        Self { exponent: exponent - 30, significand: 1 << 30 }
    }

    fn from_rounded_up(significand: u64, exponent: i32) -> Self {
        if significand == 0 {
            return Self::ZERO;
        }
        let shift = significand.leading_zeros();
        let rounded_up = (significand << shift >> 33) as u32 + 1;
        let carry = rounded_up >> 31;
        let exponent = exponent + 33 - shift as i32 + carry as i32;
        Self { exponent: exponent.min(MAX_EXPONENT), significand: rounded_up >> carry }
    }

    /// Returns an upper bound on `|value|`.
    pub fn from_magnitude<const N: usize>(value: WideFloat<N>) -> Self {
        Self::from_rounded_up(value.get_leading_limb(), value.ilogb() - 63)
    }

    /// Returns an upper bound on `self / |divisor|`. `divisor` must not be zero.
    pub fn divide_by<const N: usize>(self, divisor: WideFloat<N>) -> Self {
        let quotient = (u64::from(self.significand) << 32) / (divisor.get_leading_limb() >> 33);
        Self::from_rounded_up(quotient, self.exponent - 32 - (divisor.ilogb() - 30))
    }

    pub fn ldexp(self, power: i32) -> Self {
        if self == Self::ZERO { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    pub fn to_wide<const N: usize>(self) -> WideFloat<N> {
        WideFloat::new(self.significand.into(), self.exponent)
    }
}

impl Add for Radius {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) = (self.max(other), self.min(other));
        let aligned =
            u64::from(small.significand) << 32 >> large.exponent.abs_diff(small.exponent).min(63);
        Self::from_rounded_up((u64::from(large.significand) << 32) + aligned, large.exponent - 32)
    }
}

impl Mul for Radius {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = u64::from(self.significand) * u64::from(other.significand);
        Self::from_rounded_up(product, self.exponent + other.exponent)
    }
}
