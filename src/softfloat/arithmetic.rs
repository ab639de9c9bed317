//! Operations whose results are exact or rounded once, to odd.

use super::{
    Dyadic, Format,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding,
};

pub fn add(x: Number, y: Number) -> Number {
    match (x, y) {
        (Infinite(a), Infinite(b)) if a != b => Nan(false),
        (Nan(_), _) | (_, Nan(_)) => Nan(false),
        (Infinite(_), _) => x,
        (_, Infinite(_)) => y,
        (Zero(a), Zero(b)) => Zero(a && b),
        (Zero(_), other) | (other, Zero(_)) => other,
        (Finite(x), Finite(y)) => (x + y).into(),
    }
}

/// Exact for operands of up to 64 bits.
pub fn mul(x: Number, y: Number) -> Number {
    let negative = x.is_sign_negative() != y.is_sign_negative();
    match (x, y) {
        (Nan(_), _) | (_, Nan(_)) | (Zero(_), Infinite(_)) | (Infinite(_), Zero(_)) => Nan(false),
        (Infinite(_), _) | (_, Infinite(_)) => Infinite(negative),
        (Zero(_), _) | (_, Zero(_)) => Zero(negative),
        (Finite(x), Finite(y)) => Finite(x * y),
    }
}

pub fn div(x: Number, y: Number) -> Number {
    match (x, y) {
        (Finite(x), Finite(y)) => Finite(x / y),
        (_, Zero(negative)) => mul(x, Infinite(negative)),
        (_, Infinite(negative)) => mul(x, Zero(negative)),
        _ => mul(x, y),
    }
}

pub fn fma(x: Number, y: Number, z: Number) -> Number {
    add(mul(x, y), z)
}

pub fn fdim(x: Number, y: Number) -> Number {
    if x <= y { Zero(false) } else { add(x, -y) }
}

/// If exactly one operand is NaN, returns the other.
pub fn fmax(x: Number, y: Number) -> Number {
    if x < y || x.is_nan() { y } else { x }
}

pub fn fmin(x: Number, y: Number) -> Number {
    -fmax(-x, -y)
}

pub fn maxmag(x: Number, y: Number) -> Number {
    if x.abs() > y.abs() {
        x
    } else if y.abs() > x.abs() {
        y
    } else {
        fmax(x, y)
    }
}

pub fn minmag(x: Number, y: Number) -> Number {
    if x.abs() < y.abs() {
        x
    } else if y.abs() < x.abs() {
        y
    } else {
        fmin(x, y)
    }
}

fn map_finite(x: Number, function: impl FnOnce(Dyadic) -> Dyadic) -> Number {
    if let Finite(value) = x { function(value).into() } else { x }
}

pub fn round_to_integral(x: Number, rounding: Rounding) -> Number {
    map_finite(x, |x| x.round(rounding))
}

/// Rounds to the nearest integer, with ties away from zero.
pub fn round(x: Number) -> Number {
    let half = Dyadic::new(1, -1).with_sign(x.is_sign_negative());
    map_finite(x, |x| if x.is_integer() { x } else { (x + half).round(Rounding::TowardZero) })
}

pub fn ldexp(x: Number, power: Number) -> Number {
    let power = power.to_finite().map_or(0, |power| power.to_integer(Rounding::TowardZero));
    map_finite(x, |x| x.ldexp(power.clamp(-1 << 14, 1 << 14) as i32))
}

pub fn logb(x: Number) -> Number {
    match x {
        Zero(_) => Infinite(true),
        _ => map_finite(x.abs(), |x| Dyadic::from_integer(x.ilogb().into())),
    }
}

/// Returns the fraction, with a magnitude in `[1/2, 1)`, and the exponent.
pub fn frexp(x: Number) -> (Number, i32) {
    let exponent = if let Finite(x) = x { x.ilogb() + 1 } else { 0 };
    (map_finite(x, |x| x.ldexp(-exponent)), exponent)
}

/// Returns the fractional and integral parts, both with the sign of `x`.
pub fn modf(x: Number) -> (Number, Number) {
    let integral_part = round_to_integral(x, Rounding::TowardZero);
    let fraction = if let Infinite(_) = x { Zero(false) } else { add(x, -integral_part) };
    (fraction.with_sign(x.is_sign_negative()), integral_part)
}

/// Returns `x - floor(x)`, limited to the largest value below 1 in `format`, and `floor(x)`.
pub fn fract(x: Number, format: Format) -> (Number, Number) {
    let floor = round_to_integral(x, Rounding::Down);
    let below_one = Number::from_bits(format, format.encode_power_of_two(0) - 1);
    match x {
        Finite(_) => (fmin(add(x, -floor), below_one), floor),
        _ => modf(x),
    }
}

pub fn nextafter(x: Number, toward: Number, format: Format) -> Number {
    if x.is_nan() || toward.is_nan() {
        return Nan(false);
    } else if x == toward {
        return toward;
    }
    let from = if let Zero(_) = x { Zero(toward.is_sign_negative()) } else { x };
    let rank = format.get_rank(from.to_bits(format, Rounding::NearestEven));
    Number::from_bits(format, format.get_bits_at_rank(if x < toward { rank + 1 } else { rank - 1 }))
}

/// Returns `x - n y` and the low seven bits of `|n|`, where `n` is `x / y` rounded toward zero or
/// to nearest. The operands must have at most 56 significant bits.
pub fn remainder(x: Number, y: Number, rounding: Rounding) -> (Number, u8) {
    let (a, b) = match (x, y) {
        (Nan(_) | Infinite(_), _) | (_, Nan(_) | Zero(_)) => return (Nan(false), 0),
        (Finite(a), Finite(b)) => (a.abs(), b.abs()),
        _ => return (x, 0),
    };
    // Reducing modulo `128 y` preserves the low seven bits of the quotient.
    let reduced = compute_modulo(a, b.ldexp(7));
    let quotient = (reduced / b).round(rounding);
    let residual = Number::from(reduced - quotient * b);
    (
        if x.is_sign_negative() { -residual } else { residual },
        quotient.to_integer(rounding) as u8 & 127,
    )
}

/// Both operands must be positive, with at most 64 significant bits.
fn compute_modulo(a: Dyadic, b: Dyadic) -> Dyadic {
    if a < b {
        return a;
    }
    let divisor = u128::from(b.get_leading_limb());
    let mut residual = u128::from(a.get_leading_limb()) % divisor;
    let mut shift = a.ilogb() - b.ilogb();
    while shift > 0 {
        residual = (residual << shift.min(64)) % divisor;
        shift -= 64;
    }
    Dyadic::new(residual as u64, b.ilogb() - 63)
}

/// Converts a result of this module. It was rounded to odd, so rounding it to a format is correct.
impl From<Number> for ReferenceResult {
    fn from(number: Number) -> Self {
        if let Finite(value) = number { value.into() } else { Prescribed(number) }
    }
}
