//! The set of accepted values for one result of one input.

use super::tolerance::measure_error;
use crate::{
    device::{Scalar, ScalarValue},
    softfloat::{Enclosure, Format},
};
use std::{fmt, ops::RangeInclusive};

/// An error in thousandths of a ULP. Quantizing it makes the first input with the largest error
/// independent of how the results were verified.
pub type MilliUlp = u64;

#[derive(Clone, Debug)]
pub struct AcceptedValues {
    pub scalar: Scalar,
    /// The correctly rounded result, if one is defined.
    pub correctly_rounded: Option<u64>,
    /// Ranges of ranks. The rank of an integer is its value. The rank of a float is
    /// `Format::get_rank`, which orders NaNs at both ends.
    pub ranges: Vec<RangeInclusive<i128>>,
    /// If set, an integer result is reduced by this modulus, keeping its sign, before it is
    /// compared.
    pub modulus: Option<i128>,
    /// The exact result, from which errors are measured.
    pub exact: Option<Enclosure>,
    /// Whether the result is undefined. A compiler may then omit the store, so an unwritten output
    /// is accepted.
    pub is_undefined: bool,
    /// Overrides the rule's clause.
    pub clause: Option<&'static str>,
}

fn get_rank(scalar: Scalar, bits: u64) -> i128 {
    scalar
        .get_float_format()
        .map_or(scalar.decode_integer(bits), |format| format.get_rank(bits).into())
}

fn get_rank_range(scalar: Scalar) -> RangeInclusive<i128> {
    let (min, max) =
        if scalar.get_float_format().is_some() { scalar.to_integer_type(true) } else { scalar }
            .get_integer_range();
    min..=max
}

impl AcceptedValues {
    /// Accepts the values from `low` to `high`, in numeric order.
    pub fn from_range(scalar: Scalar, low: u64, high: u64) -> Self {
        let ranges = vec![get_rank(scalar, low)..=get_rank(scalar, high)];
        Self {
            scalar,
            correctly_rounded: Some(low),
            ranges,
            modulus: None,
            exact: None,
            is_undefined: false,
            clause: None,
        }
    }

    /// Accepts exactly `bits`.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self::from_range(scalar, bits & scalar.get_mask(), bits & scalar.get_mask())
    }

    /// For a result that is undefined or implementation-defined.
    pub fn new_undefined(scalar: Scalar) -> Self {
        Self { is_undefined: true, ..Self::new_unbounded(scalar) }
    }

    /// For a result that must be written but has no error bound.
    pub fn new_unbounded(scalar: Scalar) -> Self {
        Self {
            correctly_rounded: None,
            ranges: vec![get_rank_range(scalar)],
            ..Self::from_bits(scalar, 0)
        }
    }

    /// Like `from_bits`, but accepts any NaN if `bits` is a NaN.
    pub fn from_value(scalar: Scalar, bits: u64) -> Self {
        match scalar.get_float_format() {
            Some(format) if format.is_nan(bits) => {
                let (first, last) = (format.get_infinity_bits() + 1, format.get_sign_mask() - 1);
                let negative = Self::from_range(
                    scalar,
                    format.apply_sign(true, last),
                    format.apply_sign(true, first),
                );
                Self {
                    correctly_rounded: Some(format.get_quiet_nan_bits()),
                    ..Self::from_range(scalar, first, last).or(negative)
                }
            }
            _ => Self::from_bits(scalar, bits),
        }
    }

    /// Returns the union of both sets. Errors are still measured from the exact result of `self`.
    pub fn or(mut self, other: Self) -> Self {
        self.ranges.extend(other.ranges);
        self.is_undefined |= other.is_undefined;
        self
    }

    pub fn with_clause(self, clause: &'static str) -> Self {
        Self { clause: Some(clause), ..self }
    }

    /// Accepts every value, but still requires one to be written.
    pub fn or_any_value(self) -> Self {
        let scalar = self.scalar;
        self.or(Self::new_unbounded(scalar))
    }

    pub fn or_either_zero(mut self) -> Self {
        self.ranges.push(-1..=0);
        self
    }

    /// Whether a zero or a subnormal number is accepted.
    pub fn includes_below_normal(&self, format: Format) -> bool {
        let limit = i128::from(format.get_min_normal_bits());
        self.ranges.iter().any(|range| *range.start() < limit && *range.end() >= -limit)
    }

    pub fn contains_bits(&self, bits: u64) -> bool {
        let rank = get_rank(self.scalar, bits);
        let rank = self.modulus.map_or(rank, |modulus| rank % modulus);
        self.ranges.iter().any(|range| range.contains(&rank))
    }

    /// Returns the error of `bits`, or `None` if the result has no measured error or `bits` is a
    /// NaN.
    pub fn measure_error(&self, bits: u64) -> Option<MilliUlp> {
        measure_error(self.exact?, self.scalar.get_float_format()?, bits)
    }

    fn get_value_at_rank(&self, rank: i128) -> ScalarValue {
        self.scalar.with_bits(
            self.scalar
                .get_float_format()
                .map_or(rank as u64, |format| format.get_bits_at_rank(rank as i64)),
        )
    }

    /// Returns the ranges sorted, with adjacent and overlapping ones merged.
    fn merge_ranges(&self) -> Vec<RangeInclusive<i128>> {
        let mut ranges = self.ranges.clone();
        ranges.sort_unstable_by_key(|range| *range.start());
        ranges.dedup_by(|next, previous| {
            let is_adjacent = *next.start() <= previous.end() + 1;
            if is_adjacent {
                *previous = *previous.start()..=*previous.end().max(next.end());
            }
            is_adjacent
        });
        ranges
    }
}

impl fmt::Display for AcceptedValues {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ranges = self.merge_ranges();
        if ranges == [get_rank_range(self.scalar)] {
            return f.write_str("anything");
        }
        let describe = |range: &RangeInclusive<i128>| {
            let (low, high) =
                (self.get_value_at_rank(*range.start()), self.get_value_at_rank(*range.end()));
            let is_nan = |value: ScalarValue| {
                self.scalar.get_float_format().is_some_and(|format| format.is_nan(value.bits))
            };
            if low == high {
                low.format_with_bits()
            } else if is_nan(low) && is_nan(high) {
                let is_quiet = |value: ScalarValue| {
                    self.scalar.get_float_format().is_some_and(|format| {
                        value.bits & format.get_quiet_nan_bits() == format.get_quiet_nan_bits()
                    })
                };
                if is_quiet(low) && is_quiet(high) { "any quiet NaN" } else { "any NaN" }.into()
            } else {
                format!("{} to {}", low.format_with_bits(), high.format_with_bits())
            }
        };
        let mut parts: Vec<String> = ranges.iter().map(describe).collect();
        // Negative NaNs rank first and positive NaNs last, and both have the same description.
        if parts.len() > 1 && parts.first() == parts.last() {
            parts.remove(0);
        }
        f.write_str(&parts.join(" or "))?;
        self.modulus.map_or(Ok(()), |modulus| write!(f, ", with the magnitude modulo {modulus}"))
    }
}
