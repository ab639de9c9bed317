//! OpenCL C's scalar types, and typed values stored as bit patterns.

use crate::softfloat::{Dyadic, Format, Number};
use std::{fmt, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

use Scalar::{Char, Double, Float, Half, Int, Long, Short, Uchar, Uint, Ulong, Ushort};

impl Scalar {
    pub const INTEGERS: [Self; 8] = [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong];
    pub const FLOATS: [Self; 3] = [Half, Float, Double];

    pub const ALL: [Self; 11] =
        [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double];

    pub fn iter_all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter()
    }

    /// The type's name in OpenCL C.
    pub fn get_name(self) -> &'static str {
        [
            "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
            "double",
        ][self as usize]
    }

    #[inline(always)]
    pub const fn get_size(self) -> usize {
        match self {
            Char | Uchar => 1,
            Short | Ushort | Half => 2,
            Int | Uint | Float => 4,
            Long | Ulong | Double => 8,
        }
    }

    #[inline(always)]
    pub const fn get_bit_width(self) -> u32 {
        self.get_size() as u32 * 8
    }

    /// A mask of the type's bits within a `u64`.
    #[inline(always)]
    pub const fn get_mask(self) -> u64 {
        u64::MAX >> (64 - self.get_bit_width())
    }

    #[inline(always)]
    pub const fn get_float_format(self) -> Option<Format> {
        match self {
            Half => Some(Format::HALF),
            Float => Some(Format::SINGLE),
            Double => Some(Format::DOUBLE),
            _ => None,
        }
    }

    pub const fn is_signed_integer(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    /// The signed or unsigned integer type of the same size.
    pub fn to_integer_type(self, is_signed: bool) -> Self {
        Self::INTEGERS[self.get_size().ilog2() as usize * 2 + usize::from(!is_signed)]
    }

    /// Interprets `bits` as a value of this integer type.
    pub const fn decode_integer(self, bits: u64) -> i128 {
        let unused_bits = 64 - self.get_bit_width();
        if self.is_signed_integer() {
            ((bits << unused_bits) as i64 >> unused_bits) as i128
        } else {
            bits as i128
        }
    }

    /// The minimum and maximum of an integer type.
    pub const fn get_integer_range(self) -> (i128, i128) {
        let mask = self.get_mask() as i128;
        if self.is_signed_integer() { (-1 - mask / 2, mask / 2) } else { (0, mask) }
    }

    /// Encodes `number` in this type. An integer type wraps it; a floating-point type must
    /// represent it exactly.
    pub fn encode_integer(self, number: i128) -> u64 {
        let Some(format) = self.get_float_format().filter(|_| number != 0) else {
            return number as u64 & self.get_mask();
        };
        let (magnitude, exponent) = (number.unsigned_abs(), number.unsigned_abs().ilog2());
        let fraction =
            (magnitude << format.fraction_bits >> exponent) as u64 - format.get_min_normal_bits();
        format.apply_sign(number < 0, format.encode_power_of_two(exponent as i32) | fraction)
    }

    /// Converts bit patterns to an array of this type, in native byte order.
    pub fn pack_values(self, values: &[u64]) -> Vec<u8> {
        let byte_range = self.get_low_byte_range();
        values
            .iter()
            .flat_map(|bits| {
                bits.to_ne_bytes().into_iter().take(byte_range.end).skip(byte_range.start)
            })
            .collect()
    }

    /// The inverse of `pack_values`.
    pub fn unpack_values(self, bytes: &[u8]) -> Vec<u64> {
        let widen = |narrow| {
            let mut wide = [0; 8];
            wide[self.get_low_byte_range()].copy_from_slice(narrow);
            u64::from_ne_bytes(wide)
        };
        bytes.chunks_exact(self.get_size()).map(widen).collect()
    }

    /// The bytes of a native-endian `u64` that hold a value of this type.
    fn get_low_byte_range(self) -> Range<usize> {
        if cfg!(target_endian = "little") { 0..self.get_size() } else { 8 - self.get_size()..8 }
    }

    /// The value of this type that has the low bits of `bits`.
    pub const fn with_bits(self, bits: u64) -> ScalarValue {
        ScalarValue { scalar: self, bits: bits & self.get_mask() }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.get_name())
    }
}

/// A bit pattern with its type. Displays as a hexadecimal float, `inf`, `-inf`, `nan` or a decimal
/// integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScalarValue {
    pub scalar: Scalar,
    pub bits: u64,
}

impl ScalarValue {
    pub fn to_number(self) -> Number {
        match self.scalar.get_float_format() {
            Some(format) => Number::from_bits(format, self.bits),
            None => Dyadic::from_integer(self.scalar.decode_integer(self.bits)).into(),
        }
    }

    /// Formats the value and its bit pattern, as in `0x1p+0 (0x3f800000)`.
    pub fn format_with_bits(self) -> String {
        format!("{self} ({})", self.format_bits())
    }

    /// The bit pattern in hexadecimal, at the type's full width.
    pub fn format_bits(self) -> String {
        format!("0x{:01$x}", self.bits, self.scalar.get_size() * 2)
    }

    /// Formats the value so that `--input` parses it to the same bits, NaN payloads included.
    pub fn to_input_text(self) -> String {
        match self.scalar.get_float_format() {
            Some(format) if format.is_nan(self.bits) => format!("bits:{}", self.format_bits()),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for ScalarValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.scalar.get_float_format() {
            Some(format) => f.write_str(&format.format_hex(self.bits)),
            None => self.scalar.decode_integer(self.bits).fmt(f),
        }
    }
}
