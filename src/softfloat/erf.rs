//! The error function and its complement.

use super::{
    Ball, Dyadic,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding, WideFloat,
    constants::sqrt_pi,
};

/// Below this argument the series converges faster than the continued fraction, and `1 - erf` loses
/// at most 26 bits.
const SERIES_LIMIT: Dyadic = Dyadic::new(4, 0);

/// `exp(x^2) erf(x)`, from a series whose terms all have the sign of `x`.
fn compute_scaled_erf<const N: usize>(x: Dyadic) -> Ball<N> {
    let ratio = Ball::<N>::from(x * x).ldexp(1);
    Ball::sum_recurrence(x.into(), |index, term| term * ratio / (2 * index + 1)).ldexp(1)
        / sqrt_pi()
}

/// `exp(x^2) erfc(x)`, for `x >= 0`.
pub fn compute_scaled_erfc<const N: usize>(x: Dyadic) -> Ball<N> {
    if x < SERIES_LIMIT {
        return Ball::<N>::from(x * x).exp() - compute_scaled_erf(x);
    }
    // Laplace's continued fraction x + (1/2) / (x + (2/2) / (x + ...)). Its value lies between any
    // two successive convergents, so `depth` affects only the radius of the result.
    let bits = i64::from(WideFloat::<N>::BITS);
    let integer_part = x.to_integer(Rounding::Down).min(bits.into()) as i64;
    let depth = (bits / (3 * integer_part) + 1).pow(2) + bits / (2 + x.ilogb().min(64) as i64);
    let step = |tail: Ball<N>, level: i64| Ball::from(level).ldexp(-1) / tail + x;
    let [convergent, next] = [depth, depth + 1].map(|depth| (1..=depth).rev().fold(x.into(), step));
    Ball::ONE / (convergent.widen_by(next - convergent) * sqrt_pi())
}

fn compute_gaussian<const N: usize>(x: Dyadic) -> Ball<N> {
    Ball::<N>::from(-(x * x)).exp()
}

fn compute_positive_erf<const N: usize>(x: Dyadic) -> Ball<N> {
    if x < SERIES_LIMIT {
        compute_scaled_erf::<N>(x) * compute_gaussian(x)
    } else {
        Ball::ONE - compute_scaled_erfc::<N>(x) * compute_gaussian(x)
    }
}

pub fn erf<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::ONE, |x| {
        compute_positive_erf::<N>(x).to_enclosure().restrict_below(Dyadic::ONE).into()
    })
}

pub fn erfc<const N: usize>(x: Number) -> ReferenceResult {
    let two = Dyadic::from_integer(2);
    match x {
        Nan(_) => ReferenceResult::NAN,
        Infinite(true) => Prescribed(Finite(two)),
        Infinite(false) => ReferenceResult::ZERO,
        Zero(_) => Dyadic::ONE.into(),
        Finite(x) if x.is_negative() => (compute_positive_erf::<N>(-x) + 1)
            .to_enclosure()
            .restrict_above(Dyadic::ONE)
            .restrict_below(two)
            .into(),
        Finite(x) => (compute_scaled_erfc::<N>(x) * compute_gaussian(x))
            .to_enclosure()
            .restrict_below(Dyadic::ONE)
            .into(),
    }
}
