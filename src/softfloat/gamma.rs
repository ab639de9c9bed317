//! The gamma function and its logarithm, from Stirling's series.

use super::{
    Ball, Dyadic, HIGH_PRECISION_LIMBS,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding, WideFloat,
    constants::pi,
    trig::Angle,
};
use std::sync::LazyLock;

const STIRLING_TERMS: usize = 48;

/// `B(2k) / (2k (2k - 1))` from `k = 1`: the coefficients of `z^(1 - 2k)` in Stirling's series.
pub fn get_stirling_coefficients() -> &'static [Ball<HIGH_PRECISION_LIMBS>] {
    static COEFFICIENTS: LazyLock<Vec<Ball<HIGH_PRECISION_LIMBS>>> = LazyLock::new(|| {
        // The Taylor coefficients t(k) of tan follow from tan' = 1 + tan^2, which adds only
        // positive terms, and |B(2k)| = t(k) (2k)! / (4^k (4^k - 1)).
        let mut tangent = vec![Ball::<HIGH_PRECISION_LIMBS>::ONE];
        while tangent.len() < STIRLING_TERMS {
            let products = tangent.iter().zip(tangent.iter().rev()).map(|(&a, &b)| a * b);
            let sum = products.fold(Ball::from(0), |sum, product| sum + product);
            tangent.push(sum / (2 * tangent.len() as i64 + 1));
        }
        let mut factorial = Ball::<HIGH_PRECISION_LIMBS>::ONE;
        let coefficient = |(k, t): (i64, Ball<HIGH_PRECISION_LIMBS>)| {
            let four_to_k = Ball::ONE.ldexp(2 * k as i32);
            let magnitude = t * factorial / (four_to_k * (four_to_k - 1));
            factorial = factorial * (2 * k * (2 * k - 1));
            magnitude.negate_if(k % 2 == 0)
        };
        (1..).zip(tangent).map(coefficient).collect()
    });
    &COEFFICIENTS
}

/// `(l, p)` with `gamma(1 + x) = exp(l) / p`, for positive `x`.
fn compute_factorial_parts<const N: usize>(x: Dyadic) -> (Ball<N>, Ball<N>) {
    let min_argument = WideFloat::new(WideFloat::<N>::BITS as u64 / 5, 0);
    let (mut z, mut product) = (Ball::<N>::from(x), Ball::ONE);
    while z.mid < min_argument {
        z = z + 1;
        product = product * z;
    }
    let mut sum = z * (z.ln() - 1) + (z * pi()).ldexp(1).ln().ldexp(-1);
    let (mut power, ratio) = (Ball::ONE / z, Ball::ONE / z.to_square());
    for (index, coefficient) in get_stirling_coefficients().iter().enumerate() {
        let term = power * coefficient.to_precision();
        // For real z, the first omitted term bounds the truncation error.
        if term.is_below(-WideFloat::<N>::BITS) || index + 1 == STIRLING_TERMS {
            sum = sum.widen_by(term);
            break;
        }
        sum = sum + term;
        power = power * ratio;
    }
    (sum, product)
}

/// `(l, f)` with `gamma(x) = exp(l) f`, away from the poles.
fn compute_gamma_parts<const N: usize>(x: Dyadic) -> (Ball<N>, Ball<N>) {
    let (logarithm, product) = compute_factorial_parts::<N>(x.abs());
    if x.is_negative() {
        (-logarithm, product * pi() / Angle::from_half_turns::<N>(x.into()).sin())
    } else {
        (logarithm, Ball::ONE / (product * x))
    }
}

fn is_pole(x: Dyadic) -> bool {
    x.is_negative() && x.is_integer()
}

pub fn tgamma<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Zero(negative) => Prescribed(Infinite(negative)),
        Infinite(false) => Prescribed(x),
        Finite(x) if !is_pole(x) => match x.to_integer(Rounding::Down) {
            integer @ 1..=30 if x.is_integer() => {
                (1..integer as i64).fold(Ball::<N>::ONE, |product, factor| product * factor).into()
            }
            _ => {
                let (logarithm, factor) = compute_gamma_parts::<N>(x);
                let value = (logarithm.exp() * factor).to_enclosure();
                // Near zero, gamma(x) is about 1/x minus Euler's constant.
                if x.ilogb() < -2 { value.restrict_below(Dyadic::ONE / x) } else { value }.into()
            }
        },
        _ => ReferenceResult::NAN,
    }
}

pub fn lgamma<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Nan(_) => ReferenceResult::NAN,
        Finite(x) if x == Dyadic::ONE || x == Dyadic::from_integer(2) => ReferenceResult::ZERO,
        Finite(x) if !is_pole(x) => {
            let (logarithm, factor) = compute_gamma_parts::<N>(x);
            (logarithm + factor.abs().ln()).into()
        }
        _ => ReferenceResult::INFINITY,
    }
}

/// Returns the sign of gamma(x): 0 at a pole, and `None` for NaN and negative infinity.
pub fn get_gamma_sign(x: Number) -> Option<i32> {
    match x {
        Nan(_) | Infinite(true) => None,
        Zero(_) => Some(0),
        Finite(x) if is_pole(x) => Some(0),
        Finite(x) if x.is_negative() && x.round(Rounding::Down).is_odd() => Some(-1),
        _ => Some(1),
    }
}
