//! Exponentials and the hyperbolic functions.

use super::{
    Ball, Dyadic,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding, WideFloat,
    constants::{ln2, ln10},
};

/// For arguments above `2^SATURATION_EXPONENT` in magnitude, an exponential is far outside the
/// range of every format.
const SATURATION_EXPONENT: i32 = 14;

impl<const N: usize> Ball<N> {
    /// For `|x| < 1`.
    fn expm1_near_zero(self) -> Self {
        let halvings = (self.mid.ilogb() + 7).max(0);
        let x = self.ldexp(-halvings);
        let reduced = Self::sum_recurrence(x, |index, term| term * x / (index + 1));
        (0..halvings).fold(reduced, |value, _| value * (value + 2))
    }

    fn clamp_argument(self) -> Self {
        let limit = WideFloat::new(1, SATURATION_EXPONENT);
        if self.mid.abs() > limit {
            Self::from_exact(limit.with_sign(self.mid.is_negative()))
        } else {
            self
        }
    }

    pub fn exp(self) -> Self {
        let x = self.clamp_argument();
        let exponent = (x.mid / ln2().mid).to_integer(Rounding::NearestEven) as i64;
        ((x - ln2::<N>() * exponent).expm1_near_zero() + 1).ldexp(exponent as i32)
    }

    /// The result is exact for an integer argument.
    pub fn exp2(self) -> Self {
        let x = self.clamp_argument();
        let exponent = x.mid.to_integer(Rounding::NearestEven) as i64;
        (((x - exponent) * ln2()).expm1_near_zero() + 1).ldexp(exponent as i32)
    }

    pub fn expm1(self) -> Self {
        if self.is_below(-1) { self.expm1_near_zero() } else { self.exp() - 1 }
    }
}

/// Handles the special cases of an exponential whose base exceeds 1, and calls `power` for a finite
/// nonzero `x`.
fn evaluate_exponential<const N: usize>(
    x: Number,
    power: impl FnOnce(Dyadic) -> Ball<N>,
) -> ReferenceResult {
    match x {
        Nan(_) | Infinite(false) => Prescribed(x),
        Infinite(true) => ReferenceResult::ZERO,
        Zero(_) => ReferenceResult::ONE,
        Finite(x) => power(x).to_enclosure().restrict_to_side(Dyadic::ONE, !x.is_negative()).into(),
    }
}

pub fn exp<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_exponential(x, |x| Ball::<N>::from(x).exp())
}

pub fn exp2<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_exponential(x, |x| Ball::<N>::from(x).exp2())
}

pub fn exp10<const N: usize>(x: Number) -> ReferenceResult {
    let result = evaluate_exponential(x, |x| match x.to_integer(Rounding::TowardZero) {
        integer @ 1..=40 if x.is_integer() => Ball::<N>::from(10).pow(integer as u64),
        _ => (ln10::<N>() * x).exp(),
    });
    if let Zero(_) = x { result.to_measured() } else { result }
}

pub fn expm1<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Infinite(true) => Prescribed(-Number::ONE),
        Finite(x) => Ball::<N>::from(x)
            .expm1()
            .to_enclosure()
            .restrict_above(x.max(-Dyadic::ONE).min(Dyadic::ONE))
            .into(),
        _ => Prescribed(x),
    }
}

pub fn sinh<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::INFINITY, |x| {
        let value = Ball::<N>::from(x).expm1();
        (value + value / (value + 1)).ldexp(-1).to_enclosure().restrict_above(x).into()
    })
}

pub fn cosh<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_exponential(x.abs(), |x| {
        let value = Ball::<N>::from(x).exp();
        (value + Ball::ONE / value).ldexp(-1)
    })
}

pub fn tanh<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::ONE, |x| {
        let value = Ball::<N>::from(x.ldexp(1)).expm1();
        (value / (value + 2)).to_enclosure().restrict_below(x.min(Dyadic::ONE)).into()
    })
}
