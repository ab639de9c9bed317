//! Parses inputs given by the user: C literals, or `bits:` followed by a bit pattern.

use crate::{
    device::Scalar,
    softfloat::{Ball, Dyadic, Format, HIGH_PRECISION_LIMBS, Rounding, WideFloat},
};
use std::fmt;

const MAX_LITERAL_LENGTH: usize = 2000;

/// Why a user's input could not be parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseInputError {
    /// The number of values differs from the number of operands.
    WrongValueCount { expected: Vec<Scalar>, actual: usize },
    /// A value is longer than `MAX_LITERAL_LENGTH`.
    LiteralTooLong,
    /// A value is malformed, or out of range for its type.
    InvalidLiteral { literal: String, scalar: Scalar },
}

impl fmt::Display for ParseInputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WrongValueCount { expected, actual } => {
                let types = Vec::from_iter(expected.iter().map(Scalar::to_string)).join(", ");
                write!(f, "expected {} values ({types}), found {actual}", expected.len())
            }
            Self::LiteralTooLong => {
                write!(f, "a value has more than {MAX_LITERAL_LENGTH} characters")
            }
            Self::InvalidLiteral { literal, scalar } => write!(
                f,
                "{literal:?} is not a value of type {scalar}; use a C literal, or bits:0x and a pattern"
            ),
        }
    }
}

impl std::error::Error for ParseInputError {}

/// Parses one value for each type in `scalars`, separated by commas, semicolons or white space.
pub fn parse_operands(text: &str, scalars: &[Scalar]) -> Result<Vec<u64>, ParseInputError> {
    let text = text.trim_start_matches('\u{feff}').trim().trim_end_matches([',', ';']);
    let separator = [';', ','].into_iter().find(|&separator| text.contains(separator));
    let literals: Vec<&str> = match separator {
        Some(separator) => text.split(separator).collect(),
        None => text.split_whitespace().collect(),
    };
    if literals.len() != scalars.len() {
        return Err(ParseInputError::WrongValueCount {
            expected: scalars.to_vec(),
            actual: literals.len(),
        });
    }
    let value = |(literal, &scalar): (&str, &Scalar)| {
        let literal = literal.trim().trim_matches('"');
        if literal.len() > MAX_LITERAL_LENGTH {
            return Err(ParseInputError::LiteralTooLong);
        }
        parse_value(&literal.to_ascii_lowercase(), scalar)
            .ok_or_else(|| ParseInputError::InvalidLiteral { literal: literal.into(), scalar })
    };
    literals.into_iter().zip(scalars).map(value).collect()
}

fn parse_value(literal: &str, scalar: Scalar) -> Option<u64> {
    if let Some(pattern) = literal.strip_prefix("bits:") {
        return parse_unsigned(pattern).filter(|&bits| bits <= scalar.get_mask());
    }
    let negative = literal.starts_with('-');
    let literal = literal.strip_prefix(['-', '+']).unwrap_or(literal);
    if let Some(format) = scalar.get_float_format() {
        return Some(format.apply_sign(negative, parse_float_magnitude(literal, format)?));
    }
    let magnitude = i128::from(parse_unsigned(literal.trim_end_matches(['u', 'l']))?);
    let number = if negative { -magnitude } else { magnitude };
    let (min, max) = scalar.get_integer_range();
    (min..=max).contains(&number).then_some(number as u64 & scalar.get_mask())
}

fn parse_unsigned(literal: &str) -> Option<u64> {
    // A leading zero is ambiguous (octal in C, decimal to most users), so it is rejected.
    let is_octal = literal.len() > 1 && literal.starts_with('0');
    match literal.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => literal.parse().ok().filter(|_| !is_octal && !literal.starts_with('+')),
    }
}

/// Parses an unsigned float literal. Rounds once, directly to `format`, without host floating
/// point.
fn parse_float_magnitude(literal: &str, format: Format) -> Option<u64> {
    let (radix, exponent_marker, literal) = match literal.strip_prefix("0x") {
        Some(digits) => (16, 'p', digits),
        None if literal == "inf" || literal == "infinity" => {
            return Some(format.get_infinity_bits());
        }
        None if literal == "nan" => return Some(format.get_quiet_nan_bits()),
        None => (10, 'e', literal),
    };
    let has_suffix = radix == 10 || literal.contains(exponent_marker);
    let literal = literal.strip_suffix(['f', 'h']).filter(|_| has_suffix).unwrap_or(literal);
    let (digits, exponent) = literal.split_once(exponent_marker).unwrap_or((literal, "0"));
    let exponent = exponent.parse::<i64>().ok()?.clamp(-100_000, 100_000) as i32;
    let (integer_part, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = integer_part.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let value = digits.try_fold(WideFloat::<HIGH_PRECISION_LIMBS>::ZERO, |value, digit| {
        Some(
            value * WideFloat::from_integer(radix.into())
                + WideFloat::from_integer(digit.to_digit(radix)?.into()),
        )
    })?;
    let fraction_digit_count = fraction.len() as i32;
    let value: Dyadic = if radix == 16 {
        value.ldexp(exponent - 4 * fraction_digit_count).to_precision()
    } else {
        let power = Ball::from(10).pow(exponent.abs_diff(fraction_digit_count).into()).mid;
        if exponent < fraction_digit_count { value / power } else { value * power }.to_precision()
    };
    Some(value.to_bits(format, Rounding::NearestEven))
}
