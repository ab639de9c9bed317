//! Ball (midpoint-radius) arithmetic. Each operation returns a ball that contains its exact result,
//! and the radius stays zero until a rounding occurs.

use super::{Dyadic, Enclosure, WideFloat, radius::Radius, wide_float::Rounded};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// All real numbers within `radius` of `mid`, with `N` limbs of precision.
#[derive(Clone, Copy, Debug)]
pub struct Ball<const N: usize> {
    pub mid: WideFloat<N>,
    radius: Radius,
}

impl<const N: usize> Ball<N> {
    pub const ONE: Self = Self::from_exact(WideFloat::ONE);
    const UNBOUNDED: Self = Self { mid: WideFloat::ZERO, radius: Radius::UNBOUNDED };

    pub const fn from_exact(mid: WideFloat<N>) -> Self {
        Self { mid, radius: Radius::ZERO }
    }

    fn from_rounded((mid, inexact): Rounded<N>, radius: Radius) -> Self {
        let ulp = Radius::from_power_of_two(mid.ilogb() + 1 - WideFloat::<N>::BITS);
        Self { mid, radius: if inexact { radius + ulp } else { radius } }
    }

    pub fn is_exact(self) -> bool {
        self.radius == Radius::ZERO
    }

    pub fn get_radius(self) -> WideFloat<N> {
        self.radius.to_wide()
    }

    /// Increases the radius by the maximum magnitude in `error`.
    pub fn widen_by(self, error: Self) -> Self {
        Self { radius: self.radius + error.get_max_magnitude(), ..self }
    }

    fn get_max_magnitude(self) -> Radius {
        Radius::from_magnitude(self.mid) + self.radius
    }

    /// Whether every value in the ball has a magnitude below `2^exponent`.
    pub fn is_below(self, exponent: i32) -> bool {
        self.get_max_magnitude() < Radius::from_power_of_two(exponent)
    }

    /// Multiplies by `2^power`.
    pub fn ldexp(self, power: i32) -> Self {
        Self { mid: self.mid.ldexp(power), radius: self.radius.ldexp(power) }
    }

    pub fn negate_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    pub fn abs(self) -> Self {
        Self { mid: self.mid.abs(), ..self }
    }

    pub fn to_precision<const M: usize>(self) -> Ball<M> {
        Ball::from_rounded(self.mid.round_to_precision(), self.radius)
    }

    pub fn to_enclosure(self) -> Enclosure {
        let radius = self.get_radius();
        Enclosure {
            low: (self.mid - radius).to_precision(),
            high: (self.mid + radius).to_precision(),
        }
    }

    pub fn to_square(self) -> Self {
        self * self
    }

    pub fn pow(self, exponent: u64) -> Self {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, |power, bit| {
            if exponent >> bit & 1 == 1 { power.to_square() * self } else { power.to_square() }
        })
    }

    /// The result is exact if the root has at most 63 bits. Negative values in the ball are
    /// ignored.
    pub fn sqrt(self) -> Self {
        let mid = Self::from_exact(self.mid.abs());
        let mut estimate = Self::from_exact(self.mid.estimate_sqrt());
        if self.mid.is_zero() {
            return mid.widen_by(Self::from_exact(self.get_radius().ldexp(1).estimate_sqrt()));
        }
        let mut root = estimate;
        for _ in 0..=N.next_power_of_two().ilog2() {
            // The root lies between `estimate` and `mid / estimate`.
            let quotient = mid / estimate;
            root = (estimate + quotient).ldexp(-1).widen_by(estimate - quotient);
            estimate = Self::from_exact(root.mid);
        }
        if self.is_exact() {
            return root;
        }
        // |sqrt(m + d) - sqrt(m)| <= |d| / sqrt(m).
        Self { radius: root.radius + self.radius.divide_by(self.mid.estimate_sqrt()), ..root }
    }

    /// Returns `term(0) + term(1) + ...`. Once a term is negligible relative to the sum, each later
    /// term must be at most half of the previous one, so that the last term bounds the truncation
    /// error.
    pub fn sum_series(mut term: impl FnMut(i64) -> Self) -> Self {
        let mut sum = term(0);
        for index in 1..16 * i64::from(WideFloat::<N>::BITS) {
            let next = term(index);
            sum = sum + next;
            if next.get_max_magnitude() <= sum.get_max_magnitude().ldexp(4 - WideFloat::<N>::BITS) {
                return sum.widen_by(next);
            }
        }
        Self::UNBOUNDED
    }

    /// Sums the series that starts with `first`, where `next(index, previous)` gives each later
    /// term.
    pub fn sum_recurrence(first: Self, next: impl Fn(i64, Self) -> Self) -> Self {
        let mut term = first;
        Self::sum_series(|index| {
            term = if index == 0 { first } else { next(index, term) };
            term
        })
    }

    /// Returns `x + x r / 3 + x r^2 / 5 + ...` for `r = ratio` and `|r| <= 1/2`. This is atanh for
    /// `r = x^2`, and atan for `r = -x^2`.
    pub fn sum_odd_reciprocal_series(self, ratio: Self) -> Self {
        let mut power = self;
        Self::sum_series(|index| {
            let term = power / (2 * index + 1);
            power = power * ratio;
            term
        })
    }
}

impl<const N: usize> From<Dyadic> for Ball<N> {
    fn from(value: Dyadic) -> Self {
        Self::from_exact(value.to_precision())
    }
}

impl<const N: usize> From<i64> for Ball<N> {
    fn from(value: i64) -> Self {
        Self::from_exact(WideFloat::from_integer(value.into()))
    }
}

impl<const N: usize> Neg for Ball<N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { mid: -self.mid, ..self }
    }
}

impl<const N: usize, T: Into<Self>> Add<T> for Ball<N> {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        Self::from_rounded(self.mid.add_rounded(other.mid), self.radius + other.radius)
    }
}

impl<const N: usize, T: Into<Self>> Sub<T> for Ball<N> {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl<const N: usize, T: Into<Self>> Mul<T> for Ball<N> {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other = other.into();
        let radius = self.get_max_magnitude() * other.radius
            + Radius::from_magnitude(other.mid) * self.radius;
        Self::from_rounded(self.mid.mul_rounded(other.mid), radius)
    }
}

impl<const N: usize, T: Into<Self>> Div<T> for Ball<N> {
    type Output = Self;

    fn div(self, divisor: T) -> Self {
        let divisor = divisor.into();
        let min_divisor = if divisor.is_exact() {
            divisor.mid.abs()
        } else {
            divisor.mid.abs() - divisor.get_radius()
        };
        if min_divisor <= WideFloat::ZERO {
            return Self::UNBOUNDED;
        }
        let quotient = self.mid.div_rounded(divisor.mid);
        let radius = self.radius + Radius::from_magnitude(quotient.0) * divisor.radius;
        Self::from_rounded(quotient, radius.divide_by(min_divisor))
    }
}
