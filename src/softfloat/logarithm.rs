//! Logarithms and the inverse hyperbolic functions.

use super::{
    Ball, Dyadic,
    Number::{self, Finite, Infinite, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding, WideFloat,
    constants::{ln2, ln10},
};
use std::cmp::Ordering;

impl<const N: usize> Ball<N> {
    /// For `|x| <= 1/2`: ln(1 + x) = 2 atanh(x / (2 + x)).
    fn log1p_near_zero(self) -> Self {
        let ratio = self / (self + 2);
        ratio.sum_odd_reciprocal_series(ratio.to_square()).ldexp(1)
    }

    /// Returns `k` and `ln(m)`, where `self = m 2^k` and `m` is within a factor of about sqrt(2) of
    /// 1.
    fn compute_ln_parts(self) -> (i64, Self) {
        let exponent = (self.mid * WideFloat::from_f64(1.4140625)).ilogb();
        (exponent.into(), (self.ldexp(-exponent) - 1).log1p_near_zero())
    }

    /// The ball must be positive, as for the other logarithms.
    pub fn ln(self) -> Self {
        let (exponent, ln_significand) = self.compute_ln_parts();
        ln2::<N>() * exponent + ln_significand
    }

    /// Exact for powers of two.
    pub fn log2(self) -> Self {
        let (exponent, ln_significand) = self.compute_ln_parts();
        ln_significand / ln2() + exponent
    }

    fn log1p(self) -> Self {
        if self.is_below(-2) { self.log1p_near_zero() } else { (self + 1).ln() }
    }
}

fn evaluate_logarithm<const N: usize>(
    x: Number,
    function: impl FnOnce(Ball<N>) -> Ball<N>,
) -> ReferenceResult {
    match x {
        Zero(_) => Prescribed(Infinite(true)),
        Infinite(false) => Prescribed(x),
        Finite(x) if x == Dyadic::ONE => ReferenceResult::ZERO,
        Finite(x) if !x.is_negative() => function(x.into()).into(),
        _ => ReferenceResult::NAN,
    }
}

pub fn log<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_logarithm::<N>(x, Ball::ln)
}

pub fn log2<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_logarithm::<N>(x, Ball::log2)
}

pub fn log10<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_logarithm::<N>(x, |x| {
        let value = x.ln() / ln10();
        match value.mid.to_integer(Rounding::NearestEven) as i64 {
            integer @ 1..=40 if Ball::from(10).pow(integer as u64).mid == x.mid => integer.into(),
            _ => value,
        }
    })
}

pub fn log1p<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Zero(_) | Infinite(false) => Prescribed(x),
        Finite(x) if x == -Dyadic::ONE => Prescribed(Infinite(true)),
        Finite(x) if x > -Dyadic::ONE => {
            Ball::<N>::from(x).log1p().to_enclosure().restrict_below(x).into()
        }
        _ => ReferenceResult::NAN,
    }
}

pub fn asinh<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::INFINITY, |x| {
        let square = Ball::<N>::from(x).to_square();
        (square / ((square + 1).sqrt() + 1) + x).log1p().to_enclosure().restrict_below(x).into()
    })
}

pub fn acosh<const N: usize>(x: Number) -> ReferenceResult {
    if x < Number::ONE {
        return ReferenceResult::NAN;
    }
    evaluate_logarithm::<N>(x, |x| {
        let excess = x - 1;
        (excess + (excess * (x + 1)).sqrt()).log1p()
    })
}

pub fn atanh<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| match x.cmp(&Dyadic::ONE) {
        Ordering::Greater => ReferenceResult::NAN,
        Ordering::Equal => ReferenceResult::INFINITY,
        Ordering::Less => {
            let excess = Ball::<N>::from(x.ldexp(1)) / (Ball::ONE - x);
            excess.log1p().ldexp(-1).to_enclosure().restrict_above(x).into()
        }
    })
}
