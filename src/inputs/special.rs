//! The special values with which every operation on a type is tested.

use crate::{
    device::Scalar,
    softfloat::{Dyadic, Format, Rounding},
};

/// Returns the special values of `scalar` by decreasing priority, because a check with a limited
/// input count uses only a prefix.
pub fn list_values(scalar: Scalar) -> Vec<u64> {
    let all = scalar.get_float_format().map_or_else(|| list_integers(scalar), list_floats);
    remove_duplicates(all.into_iter().map(|bits| bits & scalar.get_mask()))
}

/// Removes duplicates and preserves the order.
pub fn remove_duplicates(values: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut seen = std::collections::HashSet::new();
    values.into_iter().filter(|&bits| seen.insert(bits)).collect()
}

/// Returns each bit pattern with its predecessor and successor.
pub fn with_neighbours(scalar: Scalar, values: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let get_neighbours = |bits: u64| [bits, bits.wrapping_sub(1), bits.wrapping_add(1)];
    remove_duplicates(
        values.into_iter().flat_map(get_neighbours).map(|bits| bits & scalar.get_mask()),
    )
}

pub fn with_both_signs(format: Format, magnitudes: impl IntoIterator<Item = u64>) -> Vec<u64> {
    magnitudes.into_iter().flat_map(|bits| [bits, bits ^ format.get_sign_mask()]).collect()
}

/// Returns a sequence in which each two classes of values are neighbouring lanes at every width.
/// Vector code often selects one path for all lanes, and samples rarely mix classes in a narrow
/// vector.
pub fn list_mixed_lanes(format: Format) -> Vec<u64> {
    let (min_normal, infinity) = (format.get_min_normal_bits(), format.get_infinity_bits());
    let one = format.encode_power_of_two(0);
    let values = [
        0,
        min_normal / 3,
        min_normal * 3 / 2,
        one,
        infinity - 1,
        infinity,
        format.get_quiet_nan_bits(),
    ];
    let pairs = (0..values.len()).flat_map(|a| (0..a).map(move |b| [values[a], values[b]]));
    pairs.flat_map(|pair| pair.repeat(3)).collect()
}

pub fn encode_nearest(format: Format, value: f64) -> u64 {
    Dyadic::from_f64(value).to_bits(format, Rounding::NearestEven)
}

fn list_floats(format: Format) -> Vec<u64> {
    let (one, infinity, min_normal) =
        (format.encode_power_of_two(0), format.get_infinity_bits(), format.get_min_normal_bits());
    let encode = |value| encode_nearest(format, value);
    // From 2^fraction_bits every value is an integer, and from the next binade every value is even.
    let all_integers_from = format.encode_power_of_two(format.fraction_bits as i32);
    let all_even_from = all_integers_from + min_normal;
    let primary = [
        0,
        one,
        infinity,
        format.get_quiet_nan_bits(),
        encode(2.0),
        encode(0.5),
        encode(3.0),
        1,
        infinity - 1,
    ];
    let ordinary = [1.5, 2.5, 3.5, 4.0, 8.0, 0.25, 0.75, 10.0, 100.0, 0.1].map(encode);
    let edges = [
        min_normal,
        min_normal - 1,
        min_normal + 1,
        2,
        min_normal / 2,
        one - 1,
        one + 1,
        encode(0.5) - 1,
        encode(0.5) + 1,
    ];
    let large = [
        all_integers_from - 1,
        all_integers_from,
        all_integers_from + 1,
        all_even_from - 1,
        all_even_from,
        all_even_from + 1,
    ];
    let powers = [31, 32, 63, 64, format.get_max_exponent()]
        .map(|exponent| format.encode_power_of_two(exponent));
    let nans = [infinity + 1, format.get_sign_mask() - 1];
    with_both_signs(format, [&primary[..], &ordinary, &edges, &large, &powers, &nans].concat())
}

fn list_integers(scalar: Scalar) -> Vec<u64> {
    let sign_bit = 1u64 << (scalar.get_bit_width() - 1);
    let primary = [0, 1, !0, 2, sign_bit - 1, sign_bit, 3, !1, sign_bit + 1, sign_bit - 2, !2];
    let patterns = [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa];
    let shifts = [3, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32]
        .into_iter()
        .filter(|&shift| shift < scalar.get_bit_width());
    let powers = with_neighbours(scalar, shifts.flat_map(|shift| [1 << shift, !0 << shift]));
    [&primary[..], &patterns, &powers].concat()
}
