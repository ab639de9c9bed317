//! Input regions: one range of bit patterns for each operand. Selecting a region is expensive, and
//! generating its inputs is a SIMD loop.

use super::Random;
use crate::{
    device::Scalar,
    oracle::by_size,
    softfloat::Format,
    sys::simd::packed_integers::{MAX_VECTOR_BYTES, extend_progression, fill_hashed, hash_u32},
};
use bytemuck::cast_slice_mut;

/// The bit patterns `base + (k << shift)` for `k < 2^bit_count`, truncated to the operand's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitRange {
    pub base: u64,
    pub bit_count: u32,
    pub shift: u32,
}

impl BitRange {
    pub const fn new(base: u64, bit_count: u32) -> Self {
        Self { base, bit_count, shift: 0 }
    }

    /// Returns `2^bit_count` consecutive patterns with `center` in the middle.
    pub fn from_center(center: u64, bit_count: u32) -> Self {
        Self::new(center.wrapping_sub((1u128 << bit_count >> 1) as u64), bit_count)
    }

    /// Returns the values in `[2^exponent, 2^(exponent + 1))`, or in the nearest binade of
    /// `format`.
    pub fn from_binade(format: Format, exponent: i32, negative: bool) -> Self {
        let first = format.encode_power_of_two(exponent.min(format.get_max_exponent()));
        Self::new(format.apply_sign(negative, first), first.ilog2().min(format.fraction_bits))
    }

    /// Returns the exponent of `base`.
    pub fn get_exponent(self, format: Format) -> i32 {
        let (significand, exponent) = format.split_bits(self.base);
        significand.max(1).ilog2() as i32 + exponent
    }

    /// Restricts a binade to the multiples of `2^exponent`.
    pub fn keep_multiples(self, format: Format, exponent: i32) -> Self {
        let shift = (exponent - format.split_bits(self.base).1)
            .clamp(0, format.fraction_bits as i32) as u32;
        Self {
            base: self.base >> shift << shift,
            bit_count: self.bit_count.saturating_sub(shift),
            shift,
        }
    }

    fn get_mask(self) -> u64 {
        ((1u128 << self.bit_count) - 1) as u64
    }
}

/// The Cartesian product of one `BitRange` for each operand.
#[derive(Clone, Debug)]
pub struct InputRegion {
    pub ranges: Vec<BitRange>,
    /// `None` enumerates the region in order, with the last operand varying fastest.
    pub random: Option<Random>,
}

impl InputRegion {
    pub fn get_bit_count(&self) -> u32 {
        self.ranges.iter().map(|range| range.bit_count).sum()
    }

    /// Writes operand `operand_index` of the region's inputs to `column`, starting at input
    /// `first`.
    pub fn fill_column(&self, operand_index: usize, scalar: Scalar, first: u32, column: &mut [u8]) {
        let range @ BitRange { base, bit_count, shift } = self.ranges[operand_index];
        let (mask, size) = (range.get_mask() << shift, scalar.get_size());
        let (count, head_count) =
            (column.len() / size, (MAX_VECTOR_BYTES / size).min(column.len() / size));
        if let Some(random) = self.random {
            let key = random.derive_stream(operand_index as u64).next_u64() as u32;
            let byte = |i: usize| (first as usize + i) * size;
            let word = |byte: usize| key.wrapping_add((byte / 4) as u32);
            let get_random_bits = |i| {
                (u64::from(hash_u32(word(byte(i) + 4))) << 32 | u64::from(hash_u32(word(byte(i)))))
                    >> (byte(i) % 4 * 8)
            };
            // The SIMD loop must start at a 32-bit boundary of the random stream.
            let start = (byte(0).wrapping_neg() % 4 / size).min(count);
            let filled_count =
                fill_hashed(&mut column[start * size..], size, word(byte(start)), base, mask)
                    / size;
            store_values(scalar, column, (0..start).chain(start + filled_count..count), |i| {
                base.wrapping_add(get_random_bits(i) & mask)
            });
        } else {
            let lower_bit_count: u32 =
                self.ranges[operand_index + 1..].iter().map(|range| range.bit_count).sum();
            let get_counter = |i: usize| (u64::from(first) + i as u64) >> lower_bit_count;
            let value = |i| base.wrapping_add(get_counter(i) << shift & mask);
            store_values(scalar, column, 0..head_count, value);
            let is_counter = lower_bit_count == 0 && bit_count == scalar.get_bit_width();
            let is_regular = is_counter || get_counter(0) == get_counter(count - 1);
            let filled_count = if is_regular {
                extend_progression(column, size, is_counter.into()) / size
            } else {
                0
            };
            store_values(scalar, column, filled_count.max(head_count)..count, value);
        }
    }
}

fn store_values(
    scalar: Scalar,
    column: &mut [u8],
    indices: impl Iterator<Item = usize>,
    value: impl Fn(usize) -> u64,
) {
    by_size!(scalar, Word => {
        let words = cast_slice_mut::<u8, Word>(column);
        indices.for_each(|i| words[i] = value(i) as Word);
    });
}
