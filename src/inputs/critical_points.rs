//! Critical points: inputs at which implementations are most likely to be wrong.

use super::special::{with_both_signs, with_neighbours};
use crate::{
    device::Scalar,
    softfloat::{
        Ball, Dyadic, Format, Rounding,
        constants::{REDUCTION_LIMBS, inverse_pi, pi},
    },
};

/// Finds by bisection the inputs of moderate magnitude at which `result` changes sign or class:
/// zeros, poles, domain limits, and the thresholds of overflow, underflow and saturation at 1.
pub fn find_thresholds(format: Format, result: impl Fn(u64) -> Option<u64>) -> Vec<u64> {
    let limits = [
        0,
        format.get_min_normal_bits(),
        format.encode_power_of_two(0),
        format.get_infinity_bits(),
    ];
    let classify = |input| {
        result(input).map(|bits| {
            (format.is_negative(bits), limits.map(|limit| format.get_magnitude(bits).cmp(&limit)))
        })
    };
    let mut thresholds = Vec::new();
    for start in
        with_both_signs(format, (-4..11).map(|exponent| format.encode_power_of_two(exponent)))
    {
        let (mut low, end) = (start, start + format.get_min_normal_bits());
        // At most four per binade, because a periodic function has too many.
        for _ in 0..4 {
            let (start_class, mut high) = (classify(low), end);
            if start_class == classify(end) {
                break;
            }
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if classify(middle) == start_class { &mut low } else { &mut high }) = middle;
            }
            thresholds.push(high);
            low = high;
        }
    }
    thresholds
}

/// Returns the first 32 multiples of pi/2 and, for each exponent, the value closest to a multiple
/// of pi/2.
pub fn find_half_pi_multiples(format: Format) -> Vec<u64> {
    let first = (1..=32).map(|count| (pi::<2>().ldexp(-1) * count).mid);
    let precision = format.fraction_bits as i32 + 1;
    let closest = (1 - precision..=format.get_max_exponent() + 1 - precision).map(|exponent| {
        let turns = inverse_pi::<REDUCTION_LIMBS>().ldexp(exponent + 1).mid;
        let fraction =
            Ball::from_exact(turns - turns.round(Rounding::Down)).to_precision::<2>().mid;
        Dyadic::new(find_best_denominator(fraction, 1 << precision), exponent)
    });
    first.chain(closest).map(|value| value.to_bits(format, Rounding::NearestEven)).collect()
}

/// Returns the `q < limit` for which `q * fraction` is closest to an integer: the largest such
/// denominator of a continued-fraction convergent of `fraction`.
fn find_best_denominator(fraction: Dyadic, limit: u128) -> u64 {
    let high = fraction.ldexp(63).to_integer(Rounding::Down);
    let low =
        (fraction.ldexp(63) - Dyadic::from_integer(high)).ldexp(64).to_integer(Rounding::Down);
    let (mut dividend, mut divisor) = (1u128 << 127, (high as u128) << 64 | low as u128);
    let (mut previous, mut best) = (0, 1u128);
    while let Some(quotient) = dividend.checked_div(divisor) {
        let next = quotient.saturating_mul(best).saturating_add(previous);
        if next >= limit {
            break;
        }
        (previous, best, dividend, divisor) = (best, next, divisor, dividend % divisor);
    }
    best as u64
}

/// Returns the values of `from` at which a conversion to `to` changes behaviour: the limits of
/// `to`, and odd and even rounding ties at several magnitudes. Each appears with both signs and its
/// neighbours.
pub fn list_conversion_edges(from: Scalar, to: Scalar) -> Vec<u64> {
    let mut values: Vec<Dyadic> = Vec::new();
    let half = Dyadic::new(1, -1);
    match to.get_float_format() {
        Some(format) => {
            let powers = [1, 8, 11, 12, 15, 24, 25, 30, 31, 53, 54, 62, 63]
                .map(|power| format.encode_power_of_two(power));
            let limits = [
                0,
                format.get_min_normal_bits() - 1,
                format.encode_power_of_two(0),
                format.get_infinity_bits() - 2,
            ];
            for bits in limits.into_iter().chain(powers).flat_map(|bits| [bits, bits + 1]) {
                let [value, next] = [bits, bits + 1]
                    .map(|bits| Dyadic::from_bits(format, bits.min(format.get_infinity_bits())));
                values.extend([value, (value + next) * half, next]);
            }
        }
        None => {
            let (min, max) = to.get_integer_range();
            for integer in [0, 1, 2, 3, 62, 63, 1022, 1023, max - 1, max, -min] {
                let integer = Dyadic::from_integer(integer);
                values.extend([integer, integer + half, integer + Dyadic::ONE]);
            }
        }
    }
    let encode = |value: Dyadic| match from.get_float_format() {
        Some(format) => value.to_bits(format, Rounding::NearestEven),
        None => value.to_integer(Rounding::NearestEven) as u64,
    };
    with_neighbours(from, values.into_iter().flat_map(|value| [value, -value]).map(encode))
}
