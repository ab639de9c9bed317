//! Sampling relations, which correlate a function's operands so that samples reach its hard cases.

use crate::{
    device::Scalar,
    inputs::{BitRange, Random},
    softfloat::{Dyadic, Format, Rounding},
};

/// Returns the format of `scalar`, or single precision for an integer type.
#[inline(always)]
pub fn get_float_format(scalar: Scalar) -> Format {
    scalar.get_float_format().unwrap_or(Format::SINGLE)
}

/// Returns a random aligned subrange of `range` with at most `2^bits` values.
fn narrow_range(range: BitRange, bits: u32, random: &mut Random) -> BitRange {
    let offset = random.next_u64() & ((1 << range.bit_count) - 1);
    BitRange::new(range.base + (offset >> bits << bits), bits.min(range.bit_count))
}

/// Samples two operands whose significands overlap, for sums, remainders and comparisons.
pub fn sample_overlapping(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let format = get_float_format(scalar);
    let (exponent, max_exponent_difference) =
        (ranges[0].get_exponent(format), format.fraction_bits as i32 + 3);
    let negative = format.is_negative(ranges[1].base);
    let exponent_difference = random.choose_from(&[2, 8, max_exponent_difference]);
    ranges[1] = BitRange::from_binade(
        format,
        exponent + random.next_in_range(-exponent_difference..=exponent_difference),
        negative,
    );
    match random.next_below(8) {
        // Equal or nearly equal magnitudes.
        0 => {
            ranges[0] = narrow_range(
                ranges[0],
                random.next_in_range(2..=max_exponent_difference / 2) as u32,
                random,
            );
            ranges[1] = BitRange {
                base: format.apply_sign(negative, format.get_magnitude(ranges[0].base)),
                ..ranges[0]
            };
        }
        // Short significands, so that quotients are often integers or rounding ties.
        1 => ranges.iter_mut().for_each(|range| {
            *range = range.keep_multiples(format, range.get_exponent(format) - 6)
        }),
        _ => {}
    }
}

/// Samples an addend that overlaps the product, or nearly cancels it.
pub fn sample_fma_operands(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let format = get_float_format(scalar);
    let fraction_bits = format.fraction_bits as i32;
    let product =
        random.next_in_range(format.get_min_subnormal_exponent()..=format.get_max_exponent() + 1);
    ranges[1] = BitRange::from_binade(
        format,
        product - ranges[0].get_exponent(format),
        random.is_one_in(2),
    );
    let product = ranges[0].get_exponent(format) + ranges[1].get_exponent(format);
    ranges[2] = BitRange::from_binade(
        format,
        product + random.next_in_range(-2 * fraction_bits - 3..=fraction_bits + 3),
        random.is_one_in(2),
    );
    match random.next_below(4) {
        0 => {
            let [x, y] = [0, 1].map(|index| narrow_range(ranges[index], 4, random));
            let product = Dyadic::from_bits(format, x.base) * Dyadic::from_bits(format, y.base);
            ranges.copy_from_slice(&[
                x,
                y,
                BitRange::new((-product).to_bits(format, Rounding::TowardZero), 6),
            ]);
        }
        // Products that are often rounding ties, which a small addend must decide.
        1 => ranges[..2].iter_mut().for_each(|range| {
            *range =
                range.keep_multiples(format, range.get_exponent(format) - fraction_bits / 2 - 1)
        }),
        _ => {}
    }
}

/// Moves `base` close to 1 with probability 1/2. Returns a binade for the exponent operand in which
/// the result is finite and nontrivial, biased toward results near overflow.
fn sample_base_and_exponent(base: &mut BitRange, format: Format, random: &mut Random) -> i32 {
    let fraction_bits = format.fraction_bits as i32;
    let log2_of_logarithm = if random.is_one_in(2) {
        let bits = random
            .next_in_range(fraction_bits / 3..=fraction_bits - 1)
            .max(random.next_in_range(fraction_bits / 3..=fraction_bits - 1))
            as u32;
        let (one, negative) = (format.encode_power_of_two(0), format.is_negative(base.base));
        let first = if random.is_one_in(2) { one + (1 << bits) } else { one - (2 << bits) };
        *base = BitRange::new(format.apply_sign(negative, first), bits);
        bits as i32 - fraction_bits
    } else {
        base.get_exponent(format).unsigned_abs().max(1).ilog2() as i32
    };
    let max_exponent = format.get_max_exponent().ilog2() as i32 - log2_of_logarithm;
    max_exponent - random.next_in_range(0..=12).min(random.next_in_range(0..=12))
}

/// Samples operands for `pow`. The base is negative only if the exponent is an integer.
pub fn sample_pow_operands(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let format = get_float_format(scalar);
    let exponent = sample_base_and_exponent(&mut ranges[0], format, random);
    ranges[1] = BitRange::from_binade(format, exponent, random.is_one_in(2));
    if format.is_negative(ranges[0].base) && exponent > 0 && random.is_one_in(2) {
        ranges[1] = ranges[1].keep_multiples(format, 0);
    } else {
        ranges[0].base = format.get_magnitude(ranges[0].base);
    }
}

/// Samples operands for `pown`.
pub fn sample_pown_operands(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let bits = sample_base_and_exponent(&mut ranges[0], get_float_format(scalar), random)
        .clamp(1, 30) as u32;
    ranges[1] = BitRange::new(if random.is_one_in(2) { 1 << bits } else { !0 << bits << 1 }, bits);
}

/// Makes every exponent an integer, so that half of the bases can be negative.
pub fn constrain_integer_exponent(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let format = get_float_format(scalar);
    let is_uniform = ranges[1].bit_count == format.width;
    let exponent = if is_uniform {
        random.next_in_range(0..=format.get_max_exponent())
    } else {
        ranges[1].get_exponent(format)
    };
    ranges[1] = BitRange::from_binade(format, exponent.max(0), random.is_one_in(2))
        .keep_multiples(format, 0);
    ranges[0].base ^= format.apply_sign(random.is_one_in(2), 0);
}
