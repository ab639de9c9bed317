//! Powers and roots. A result that is a short dyadic rational is computed exactly.

use super::{
    Ball, Dyadic, Enclosure, Format,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding,
};

/// A higher power of anything but a power of two has too many bits to be a representable value or a
/// rounding tie.
const MAX_EXACT_POWER: i128 = 64;

/// Computes `x^y` by square roots and multiplications. Returns `None` if a root is inexact or `y`
/// has too many bits.
fn compute_small_power<const N: usize>(x: Dyadic, y: Dyadic) -> Option<Ball<N>> {
    let root_count = (-y.get_lowest_bit_exponent()).max(0);
    let integer_power = y.abs().ldexp(root_count).to_integer(Rounding::TowardZero);
    if root_count > 6 || integer_power > MAX_EXACT_POWER {
        return None;
    }
    let root = (0..root_count)
        .try_fold(Ball::<N>::from(x), |x, _| Some(x.sqrt()).filter(|root| root.is_exact()))?;
    let power = root.pow(integer_power as u64);
    Some(if y.is_negative() { Ball::ONE / power } else { power })
}

/// `x` must be positive and `y` nonzero.
fn compute_positive_power<const N: usize>(x: Dyadic, y: Dyadic) -> Enclosure {
    if x == Dyadic::ONE {
        return x.into();
    }
    let power = compute_small_power(x, y).unwrap_or_else(|| (Ball::<N>::from(x).log2() * y).exp2());
    power.to_enclosure().restrict_to_side(Dyadic::ONE, (x > Dyadic::ONE) != y.is_negative())
}

fn select_zero_or_infinity(infinite: bool) -> ReferenceResult {
    if infinite { ReferenceResult::INFINITY } else { ReferenceResult::ZERO }
}

fn is_odd(y: Number) -> bool {
    matches!(y, Finite(y) if y.is_odd())
}

pub fn pow<const N: usize>(x: Number, y: Number) -> ReferenceResult {
    let magnitude = match (x, y) {
        (_, Zero(_)) => ReferenceResult::ONE,
        _ if x == Number::ONE => ReferenceResult::ONE,
        (Nan(_), _) | (_, Nan(_)) => ReferenceResult::NAN,
        (_, Infinite(_)) if x == -Number::ONE => ReferenceResult::ONE,
        (Finite(x), Finite(y)) if x.is_negative() && !y.is_integer() => ReferenceResult::NAN,
        (Finite(x), Finite(y)) => compute_positive_power::<N>(x.abs(), y).into(),
        _ => select_zero_or_infinity((x.abs() > Number::ONE) != y.is_sign_negative()),
    };
    magnitude.negate_if(x.is_sign_negative() && is_odd(y))
}

pub fn pown<const N: usize>(x: Number, n: Number) -> ReferenceResult {
    match (x, n) {
        (Zero(_), _) | (_, Zero(_)) => pow::<N>(x, n),
        _ => pow::<N>(x, n).to_measured(),
    }
}

pub fn powr<const N: usize>(x: Number, y: Number) -> ReferenceResult {
    match (x, y) {
        (Nan(_), _) | (_, Nan(_)) | (Zero(_) | Infinite(_), Zero(_)) => ReferenceResult::NAN,
        (_, Infinite(_)) if x == Number::ONE => ReferenceResult::NAN,
        (Zero(_), _) => pow::<N>(x.abs(), y),
        _ if x.is_sign_negative() => ReferenceResult::NAN,
        (Infinite(_), _) | (_, Infinite(_)) => pow::<N>(x, y).to_measured(),
        _ => pow::<N>(x, y),
    }
}

/// Returns the `n`th root of `x`, which must be positive.
fn compute_positive_root<const N: usize>(x: Dyadic, n: Dyadic) -> Enclosure {
    let root = (Ball::<N>::from(x).log2() / n).exp2();
    let nearest =
        Dyadic::from_bits(Format::DOUBLE, root.mid.to_bits(Format::DOUBLE, Rounding::NearestEven));
    let is_exact = |power: Ball<N>| power.is_exact() && power.mid == x.to_precision();
    if !nearest.is_zero() && compute_small_power(nearest, n).is_some_and(is_exact) {
        nearest.into()
    } else {
        root.to_enclosure()
    }
}

pub fn rootn<const N: usize>(x: Number, n: Number) -> ReferenceResult {
    match (x, n) {
        (_, Zero(_)) => ReferenceResult::NAN,
        _ if x < Zero(false) && !is_odd(n) => ReferenceResult::NAN,
        (Finite(x), Finite(n)) => {
            compute_positive_root::<N>(x.abs(), n).negate_if(x.is_negative()).into()
        }
        _ => pown::<N>(x, n),
    }
}

pub fn cbrt<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::INFINITY, |x| {
        compute_positive_root::<N>(x, Dyadic::from_integer(3)).into()
    })
}

pub fn sqrt<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Zero(_) | Infinite(false) => Prescribed(x),
        Finite(x) if !x.is_negative() => Ball::<N>::from(x).sqrt().into(),
        _ => ReferenceResult::NAN,
    }
}

pub fn rsqrt<const N: usize>(x: Number) -> ReferenceResult {
    match x {
        Zero(negative) => Prescribed(Infinite(negative)),
        Infinite(false) => ReferenceResult::ZERO.to_measured(),
        Finite(x) if !x.is_negative() => (Ball::ONE / Ball::<N>::from(x).sqrt()).into(),
        _ => ReferenceResult::NAN,
    }
}

pub fn hypot<const N: usize>(x: Number, y: Number) -> ReferenceResult {
    match (x, y) {
        (Infinite(_), _) | (_, Infinite(_)) => ReferenceResult::INFINITY,
        (Nan(_), _) | (_, Nan(_)) => ReferenceResult::NAN,
        (Zero(_), other) | (other, Zero(_)) => Prescribed(other.abs()),
        (Finite(x), Finite(y)) => {
            let length = (Ball::<N>::from(x * x) + y * y).sqrt();
            length.to_enclosure().restrict_above(x.abs().max(y.abs())).into()
        }
    }
}
