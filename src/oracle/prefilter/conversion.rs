//! The prefilter for conversions.

use super::{
    Prefilter, Scratch,
    column_reader::{ColumnReader, extend_to_64_bits},
    exact::{LanePredicate, verify_predicate},
    format_limits::FormatLimits,
};
use crate::{
    device::{FloatCapabilities, Scalar},
    oracle::{Column, conversion::Conversion},
    softfloat::Rounding,
    sys::simd::{Isa, Lanes, Mask, Register, get_power_of_two},
};

/// An integer of up to 66 bits as the sum of two doubles: `high` is a multiple of 2^32, and `low`
/// is in `[0, 2^32)`.
#[derive(Clone, Copy)]
struct SplitInteger<R> {
    high: Lanes<R>,
    low: Lanes<R>,
}

impl<R: Register> SplitInteger<R> {
    #[inline(always)]
    fn from_word(word: Lanes<R>, scalar: Scalar) -> Self {
        // Flipping the sign bit turns a signed value into an unsigned one with a bias of 2^63.
        let (sign_flip, bias) =
            if scalar.is_signed_integer() { (-0.0, get_power_of_two(63)) } else { (0.0, 0.0) };
        let high = word.xor(sign_flip).shift_right_u64(32).or(get_power_of_two(84))
            - (get_power_of_two(84) + bias);
        Self {
            high,
            low: word.and(f64::from_bits(u32::MAX.into())).or(get_power_of_two(52))
                - get_power_of_two(52),
        }
    }

    #[inline(always)]
    fn from_double(integer: Lanes<R>) -> Self {
        let integer = integer.clamp(-get_power_of_two(65), get_power_of_two(65));
        let high = (integer * get_power_of_two(-32)).floor() * get_power_of_two(32);
        Self { high, low: integer - high }
    }

    #[inline(always)]
    fn from_parts([high, low]: [f64; 2]) -> Self {
        Self { high: high.into(), low: low.into() }
    }

    #[inline(always)]
    fn simd_lt(self, other: Self) -> Mask<R> {
        (self.high - other.high).simd_lt(other.low - self.low)
    }

    #[inline(always)]
    fn replace_where(self, mask: Mask<R>, other: Self) -> Self {
        Self { high: mask.select(other.high, self.high), low: mask.select(other.low, self.low) }
    }

    /// Whether `self` and `other` are equal modulo `2^bits`.
    #[inline(always)]
    fn has_same_low_bits(self, other: Self, bits: i32) -> Mask<R> {
        ((self.low - other.low) * get_power_of_two(-bits.min(32))).is_integer()
            & ((self.high - other.high) * get_power_of_two(-bits)).is_integer()
    }
}

#[derive(Clone, Copy)]
enum Destination {
    Float(FormatLimits),
    /// The minimum and maximum of the type, each as the two parts of a `SplitInteger`.
    Integer([[f64; 2]; 2]),
}

#[derive(Clone, Copy)]
pub struct ConversionPrefilter {
    isa: Isa,
    conversion: Conversion,
    is_lenient: bool,
    rounding: Rounding,
    destination: Destination,
}

impl ConversionPrefilter {
    /// `arithmetic` must be the result of `Conversion::get_arithmetic`. If `is_lenient`, any result is
    /// accepted for NaN and, without saturation, for an out-of-range integer.
    pub fn new(
        conversion: Conversion,
        arithmetic: FloatCapabilities,
        is_lenient: bool,
        isa: Isa,
    ) -> Self {
        let rounding = arithmetic.rounding;
        let destination = match conversion.to.get_float_format() {
            // The directed rounding modes are computed from the truncated result.
            Some(format) if rounding != Rounding::NearestEven => {
                let truncating = FloatCapabilities { rounding: Rounding::TowardZero, ..arithmetic };
                Destination::Float(FormatLimits::new(format, truncating, None))
            }
            Some(format) => Destination::Float(FormatLimits::new(format, arithmetic, None)),
            None => {
                let parts =
                    |end: i128| [(end >> 32) as f64 * get_power_of_two(32), f64::from(end as u32)];
                Destination::Integer(
                    <[i128; 2]>::from(conversion.to.get_integer_range()).map(parts),
                )
            }
        };
        Self { isa, conversion, is_lenient, rounding, destination }
    }

    #[inline(always)]
    fn convert_to_float<R: Register>(&self, limits: &FormatLimits, x: Lanes<R>) -> Lanes<R> {
        let (high, low, rounded) = if self.conversion.from.get_float_format().is_some() {
            (x, 0.0.into(), if limits.is_double { x } else { limits.round_to_format(x) })
        } else {
            let SplitInteger { high, low } = SplitInteger::from_word(x, self.conversion.from);
            (high, low, limits.add_doubles(high, low))
        };
        let direction = match self.rounding {
            Rounding::Up => 1.0,
            Rounding::Down => -1.0,
            _ => return rounded,
        };
        let needs_step = ((high - rounded + low) * direction).simd_gt(0.0);
        needs_step.select(
            limits.round_to_nearest(rounded + limits.get_ulp(rounded).0 * direction),
            rounded,
        )
    }

    #[inline(always)]
    fn is_correct_integer<R: Register>(
        &self,
        limits: [[f64; 2]; 2],
        x: Lanes<R>,
        actual: Lanes<R>,
    ) -> Mask<R> {
        let Conversion { from, to, saturate, .. } = self.conversion;
        let (value, is_nan) = if from.get_float_format().is_some() {
            let integer = match self.rounding {
                Rounding::NearestEven => x.round(),
                Rounding::TowardZero => x.trunc(),
                Rounding::Up => x.ceil(),
                Rounding::Down => x.floor(),
            };
            (SplitInteger::from_double(x.is_nan().select(0.0, integer)), x.is_nan())
        } else {
            (SplitInteger::from_word(x, from), !x.has_same_bits(x))
        };
        let (min, max) = (SplitInteger::from_parts(limits[0]), SplitInteger::from_parts(limits[1]));
        let (is_below, is_above) = (value.simd_lt(min), max.simd_lt(value));
        let (actual, bits) = (SplitInteger::from_word(actual, to), to.get_bit_width() as i32);
        if saturate {
            let saturated = value.replace_where(is_below, min).replace_where(is_above, max);
            let is_equal = saturated.has_same_low_bits(actual, bits);
            if self.is_lenient { is_equal | is_nan } else { is_equal }
        } else if from.get_float_format().is_none() && !self.is_lenient {
            value.has_same_low_bits(actual, bits)
        } else {
            value.has_same_low_bits(actual, bits) | is_below | is_above | is_nan
        }
    }
}

impl LanePredicate for (ConversionPrefilter, [ColumnReader<'_>; 2]) {
    #[inline(always)]
    fn test_at<R: Register>(&self, index: usize) -> Mask<R> {
        let (prefilter, [x, actual]) = self;
        let (x, actual) = (x.load_lanes::<R>(index), actual.load_lanes(index));
        match &prefilter.destination {
            Destination::Float(limits) => {
                limits.is_match(actual, prefilter.convert_to_float(limits, x))
            }
            &Destination::Integer(limits) => prefilter.is_correct_integer(limits, x, actual),
        }
    }
}

impl Prefilter for ConversionPrefilter {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let [operand_buffer, result_buffer, ..] = &mut scratch.conversion_buffers;
        let readers =
            [(operands[0], operand_buffer), (results[0], result_buffer)].map(|(column, buffer)| {
                match column.scalar.get_float_format() {
                    Some(_) => ColumnReader::new(self.isa, column, buffer),
                    None => ColumnReader::Doubles(extend_to_64_bits(self.isa, column, buffer)),
                }
            });
        verify_predicate(self.isa, (*self, readers), results[0].len(), &mut scratch.errors)
    }
}
