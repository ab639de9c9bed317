//! Reads columns, without rounding, as SIMD vectors of doubles or of 64-bit integers.

use super::{BLOCK_SIZE, ConversionBuffers};
use crate::{
    device::Scalar,
    oracle::{Column, by_size},
    sys::simd::{Isa, Lanes, Register, SimdTask, prefetch_cache_line},
};
use bytemuck::cast_slice;

const CACHE_LINE: usize = 64;

#[derive(Clone, Copy)]
pub enum ColumnReader<'a> {
    Singles(&'a [f32]),
    Doubles(&'a [f64]),
}

impl<'a> ColumnReader<'a> {
    /// `half` and `int` values are converted into `buffer`. Other integer types read as NaN, as no
    /// prefilter uses them.
    #[inline(always)]
    pub fn new(isa: Isa, column: Column<'a>, buffer: &'a mut [f64; BLOCK_SIZE]) -> Self {
        match column.scalar {
            Scalar::Float => return Self::Singles(cast_slice(column.bytes)),
            Scalar::Double => return Self::Doubles(cast_slice(column.bytes)),
            Scalar::Half | Scalar::Int => isa.run_task(WidenTask(column, buffer)),
            _ => buffer.fill(f64::NAN),
        }
        Self::Doubles(buffer)
    }

    /// Loads the values from `index`, and prefetches the same index of the next block.
    #[inline(always)]
    pub fn load_lanes<R: Register>(self, index: usize) -> Lanes<R> {
        match self {
            Self::Singles(values) => Lanes::load_f32(slice_and_prefetch::<R, _>(values, index)),
            Self::Doubles(values) => Lanes::load_f64(slice_and_prefetch::<R, _>(values, index), 0),
        }
    }

    pub fn get_value(self, index: usize) -> f64 {
        match self {
            Self::Singles(values) => values[index].into(),
            Self::Doubles(values) => values[index],
        }
    }
}

#[inline(always)]
fn slice_and_prefetch<R: Register, T>(values: &[T], index: usize) -> &[T] {
    let (vector, mut offset) = (&values[index..index + R::LANES], 0);
    while offset < size_of_val(vector) {
        prefetch_cache_line(
            vector.as_ptr().addr().wrapping_add(BLOCK_SIZE * size_of::<T>() + offset),
        );
        offset += CACHE_LINE;
    }
    vector
}

/// The readers for one result column of a block and its operands. Unused operands repeat the last
/// one.
#[derive(Clone, Copy)]
pub struct BlockReaders<'a> {
    pub operands: [ColumnReader<'a>; 3],
    pub actual: ColumnReader<'a>,
    pub count: usize,
}

impl<'a> BlockReaders<'a> {
    #[inline(always)]
    pub fn new(
        isa: Isa,
        operands: &[Column<'a>],
        result: Column<'a>,
        buffers: &'a mut ConversionBuffers,
    ) -> Self {
        let [result_buffer, x_buffer, y_buffer, z_buffer, ..] = buffers;
        let x = ColumnReader::new(isa, operands[0], x_buffer);
        let y = operands.get(1).map_or(x, |&column| ColumnReader::new(isa, column, y_buffer));
        let z = operands.get(2).map_or(y, |&column| ColumnReader::new(isa, column, z_buffer));
        Self {
            operands: [x, y, z],
            actual: ColumnReader::new(isa, result, result_buffer),
            count: result.len(),
        }
    }
}

struct WidenTask<'a, 'b>(Column<'a>, &'b mut [f64]);

/// Decodes `half` values from their bit patterns, given as numbers from 0 to 65535.
#[inline(always)]
fn decode_half<R: Register>(bits: Lanes<R>) -> Lanes<R> {
    let negative = bits.simd_gt(32767.0);
    let magnitude = negative.select(bits - 32768.0, bits);
    let exponent_field = (magnitude * (1.0 / 1024.0)).floor().clamp_min(1.0);
    let significand = exponent_field.mul_add(-1024.0, magnitude + 1024.0);
    let special = significand.simd_eq(1024.0).select(f64::INFINITY, f64::NAN);
    exponent_field
        .simd_lt(31.0)
        .select(significand * (exponent_field - 25.0).exp2(), special)
        .or(negative.get_sign_bit())
}

impl SimdTask for WidenTask<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run_vectorized<R: Register>(self) {
        let Self(Column { scalar, bytes, .. }, to) = self;
        macro_rules! widen_all {
            ($type:ty, |$from:ident| $lanes:expr) => {{
                let (mut from, mut to) = (cast_slice::<u8, $type>(bytes), to);
                while from.len() >= Lanes::<R>::COUNT && to.len() >= Lanes::<R>::COUNT {
                    let $from = from;
                    $lanes.store_f64(to, 0);
                    (from, to) = (&from[Lanes::<R>::COUNT..], &mut to[Lanes::<R>::COUNT..]);
                }
            }};
        }
        match scalar {
            Scalar::Half => widen_all!(u16, |from| decode_half(Lanes::<R>::load_u16(from))),
            _ => widen_all!(i32, |from| Lanes::<R>::load_i32(from)),
        }
    }
}

/// Sign- or zero-extends each value of `column` to 64 bits, and returns the bits reinterpreted as
/// doubles.
pub fn extend_to_64_bits<'a>(
    isa: Isa,
    column: Column<'a>,
    buffer: &'a mut [f64; BLOCK_SIZE],
) -> &'a [f64] {
    if column.scalar.get_size() == 8 {
        return cast_slice(column.bytes);
    }
    isa.run_task(ExtendTask(column, buffer));
    &buffer[..column.len()]
}

struct ExtendTask<'a, 'b>(Column<'a>, &'b mut [f64]);

impl SimdTask for ExtendTask<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run_vectorized<R: Register>(self) {
        let Self(column @ Column { scalar, bytes, .. }, to) = self;
        let sign = u64::from(scalar.is_signed_integer()) << (scalar.get_bit_width() - 1);
        let (sign_flip, negated_bias) = (f64::from_bits(sign), f64::from_bits(sign.wrapping_neg()));
        by_size!(scalar, Word => {
            for group in 0..column.len() / R::LANES {
                let words = Lanes::<R>::load_zero_extended(&bytes[group * R::LANES * size_of::<Word>()..], size_of::<Word>());
                words.xor(sign_flip).add_u64(negated_bias).store_f64(to, group * R::LANES);
            }
        }; 1 u8, 2 u16, _ u32);
    }
}
