//! The prefilter's constants and polynomials, computed with `softfloat` on first use.

use super::double_double::{DoubleDouble, Pair, PrecisionMode, Vector};
use crate::softfloat::{
    Ball, Dyadic, LOW_PRECISION_LIMBS, Rounding, WideFloat,
    constants::{REDUCTION_LIMBS, inverse_pi, ln2, ln10, pi, sqrt_pi},
    erf::compute_scaled_erfc,
    gamma::get_stirling_coefficients,
};
use std::sync::LazyLock;

type Real = Ball<LOW_PRECISION_LIMBS>;

/// Splits `value` into `K` doubles, each the rounded remainder of the previous ones.
fn split_into_doubles<const N: usize, const K: usize>(mut value: WideFloat<N>) -> [f64; K] {
    std::array::from_fn(|_| {
        let part = value.to_f64();
        value = value - WideFloat::from_f64(part);
        part
    })
}

/// Chebyshev economization: lowers the degree of `terms` while the accumulated error on `range`
/// stays negligible. Each step subtracts a multiple of the Chebyshev polynomial of `range`, whose
/// magnitude there is at most 1.
fn economize_series(
    mut terms: Vec<Real>,
    range: [f64; 2],
    is_negligible: impl Fn(Real) -> bool,
) -> Vec<Real> {
    let [min, max] = range.map(|end| Real::from(Dyadic::from_f64(end)));
    let (slope, offset) = (Real::from(2) / (max - min), (max + min) / (min - max));
    let mut chebyshev = vec![vec![Real::ONE], vec![offset, slope]];
    for degree in 2..terms.len() {
        let term =
            |degree: usize, power: usize| chebyshev[degree].get(power).copied().unwrap_or(0.into());
        let next = |power: usize| {
            let shifted = term(degree - 1, power.wrapping_sub(1)) * slope;
            (shifted + term(degree - 1, power) * offset).ldexp(1) - term(degree - 2, power)
        };
        chebyshev.push((0..=degree).map(next).collect());
    }
    let mut error = Real::from(0);
    for degree in (1..terms.len()).rev() {
        let multiple = terms[degree] / chebyshev[degree][degree];
        error = error + multiple.abs();
        if !is_negligible(error) {
            break;
        }
        terms.pop();
        terms
            .iter_mut()
            .zip(&chebyshev[degree])
            .for_each(|(term, &part)| *term = *term - multiple * part);
    }
    terms
}

/// A power series, truncated separately to the precision of each mode.
pub struct Series {
    /// The narrow mode's coefficients in pairs, highest degree first.
    narrow: Vec<[f64; 2]>,
    /// The wide mode's low-degree coefficients, as double-doubles. The terms of `wide_tail` are
    /// small enough for doubles.
    wide_head: Vec<Pair>,
    wide_tail: Vec<[f64; 2]>,
}

impl Series {
    /// Creates a series for arguments in `range`. From the truncation point, each term must be at
    /// most half of the previous one. The truncation error relative to the first term is below
    /// `2^-(38 + extra_bits)` in narrow mode and `2^-(68 + extra_bits)` in wide mode.
    fn new(range: [f64; 2], extra_bits: i32, coefficient: impl Fn(i64) -> Real) -> Self {
        let (first, max_argument) = (coefficient(0), Real::from(Dyadic::from_f64(range[1])));
        let terms = |bits: i32| -> Vec<Real> {
            let is_significant = |&index: &i64| {
                !(coefficient(index) / first * max_argument.pow(index as u64))
                    .is_below(-bits - extra_bits)
            };
            (0..).take_while(is_significant).map(&coefficient).collect()
        };
        let group_in_pairs = |terms: &[Real]| {
            let to_pair = |chunk: &[Real]| {
                [0, 1].map(|index| chunk.get(index).map_or(0.0, |term| term.mid.to_f64()))
            };
            terms.chunks(2).rev().map(to_pair).collect()
        };
        let wide_head = Vec::from_iter(terms(19).iter().map(|term| split_into_doubles(term.mid)));
        let narrow =
            economize_series(terms(42), range, |error| (error / first).is_below(-39 - extra_bits));
        Self {
            narrow: group_in_pairs(&narrow),
            wide_tail: group_in_pairs(&terms(69)[wide_head.len()..]),
            wide_head,
        }
    }

    #[inline(always)]
    pub fn evaluate_at<M: PrecisionMode>(&self, x: DoubleDouble<M>) -> DoubleDouble<M> {
        let (wide_head, tail_coefficients) =
            if M::WIDE { (&self.wide_head[..], &self.wide_tail) } else { (&[][..], &self.narrow) };
        // Separate Horner chains for the even and odd terms halve the latency.
        let square = x.high * x.high;
        let (mut even, mut odd) = (
            Vector::<M>::from(tail_coefficients[0][0]),
            Vector::<M>::from(tail_coefficients[0][1]),
        );
        for terms in &tail_coefficients[1..] {
            (even, odd) = (even.mul_add(square, terms[0]), odd.mul_add(square, terms[1]));
        }
        let tail = odd.mul_add(x.high, even);
        let mut sum = DoubleDouble::new(tail);
        for &coefficient in wide_head.iter().rev() {
            sum = sum * x + coefficient;
        }
        sum
    }
}

/// The exponent of the first row of `Constants::half_turns`.
pub const MIN_HALF_TURN_EXPONENT: i32 = -64;
/// `Constants::scaled_erfc` has this many rows per unit, up to `ERFC_MAX_ARGUMENT`.
pub const ERFC_ROWS_PER_UNIT: f64 = 8.0;
/// At this argument, erfc is far below the smallest double.
pub const ERFC_MAX_ARGUMENT: f64 = 28.0;
/// The minimum argument of Stirling's series.
pub const STIRLING_SHIFT: i32 = 12;

pub struct Constants {
    pub ln2: Pair,
    pub log2_e: Pair,
    pub log2_10: Pair,
    pub log10_e: Pair,
    pub pi: Pair,
    pub inverse_pi: Pair,
    pub two_over_sqrt_pi: Pair,
    pub sqrt_two_pi: Pair,
    /// `1 / (n + 1)`.
    pub reciprocals: [Pair; 16],
    /// `(2^x - 1) / x`, for `|x| <= 1/2`.
    pub exp2: Series,
    /// `2 atanh(x) / x` in `x^2`, for `|x| <= 3 - 2 sqrt(2)`.
    pub ln: Series,
    /// `ln` with 9 more bits, for logarithms whose error is multiplied by an exponent of several
    /// hundred.
    pub precise_ln: Series,
    /// `precise_ln` divided by `ln(2)`.
    pub precise_log2: Series,
    /// `sin(pi x) / x` in `x^2`, for `|x| <= 1/2`.
    pub sinpi: Series,
    /// `atan(x) / x` in `x^2`, for `|x| <= sqrt(2) - 1`.
    pub atan: Series,
    /// `erf(x) / x` in `x^2`, for `|x| <= 1/2`.
    pub erf: Series,
    /// `z` times the tail of Stirling's series, in `1 / z^2`.
    pub stirling: Series,
    /// `2^e / pi` modulo 2, by exponent.
    pub half_turns: LazyLock<Vec<[f64; 3]>>,
    /// `exp(x^2) erfc(x)` at multiples of `1 / ERFC_ROWS_PER_UNIT`.
    pub scaled_erfc: LazyLock<Vec<Pair>>,
}

fn compute_factorial(n: i64) -> Real {
    (1..=n).fold(Real::ONE, |product, factor| product * factor)
}

fn get_alternating_sign(index: i64) -> Real {
    Real::ONE.negate_if(index % 2 == 1)
}

pub static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let pair = |value: Real| split_into_doubles(value.mid);
    let logarithm = |extra_bits, unit: Real| {
        Series::new([0.0, 0.0295], extra_bits, |k| Real::from(2) / (unit * (2 * k + 1)))
    };
    let two_over_sqrt_pi = Real::from(2) / sqrt_pi();
    Constants {
        ln2: pair(ln2()),
        log2_e: pair(Real::ONE / ln2()),
        log2_10: pair(ln10::<LOW_PRECISION_LIMBS>() / ln2()),
        log10_e: pair(Real::ONE / ln10()),
        pi: pair(pi()),
        inverse_pi: pair(Real::ONE / pi()),
        two_over_sqrt_pi: pair(two_over_sqrt_pi),
        sqrt_two_pi: pair(pi().ldexp(1).sqrt()),
        reciprocals: std::array::from_fn(|n| pair(Real::ONE / (n as i64 + 1))),
        exp2: Series::new([-0.501, 0.501], 1, |k| {
            ln2::<LOW_PRECISION_LIMBS>().pow(k as u64 + 1) / compute_factorial(k + 1)
        }),
        ln: logarithm(0, Real::ONE),
        precise_ln: logarithm(9, Real::ONE),
        precise_log2: logarithm(9, ln2()),
        sinpi: Series::new([0.0, 0.251], 1, |k| {
            get_alternating_sign(k) * pi().pow(2 * k as u64 + 1) / compute_factorial(2 * k + 1)
        }),
        atan: Series::new([0.0, 0.172], 0, |k| get_alternating_sign(k) / (2 * k + 1)),
        erf: Series::new([0.0, 0.25], 0, |k| {
            get_alternating_sign(k) * two_over_sqrt_pi / (compute_factorial(k) * (2 * k + 1))
        }),
        // Only the absolute error matters here, and the sum is below 1/144, so 6 fewer bits
        // suffice.
        stirling: Series::new([0.0, 1.0 / 144.0], -6, |k| {
            get_stirling_coefficients()[k as usize].to_precision()
        }),
        half_turns: LazyLock::new(|| {
            let row = |exponent| {
                let turns = inverse_pi::<REDUCTION_LIMBS>().mid.ldexp(exponent - 1);
                split_into_doubles(
                    (turns - turns.round(Rounding::Down)).ldexp(1).to_precision::<3>(),
                )
            };
            (MIN_HALF_TURN_EXPONENT..=1023 - 52).map(row).collect()
        }),
        scaled_erfc: LazyLock::new(|| {
            let row = |row| {
                split_into_doubles(
                    compute_scaled_erfc::<LOW_PRECISION_LIMBS>(
                        Dyadic::from_integer(row) / Dyadic::from_f64(ERFC_ROWS_PER_UNIT),
                    )
                    .mid,
                )
            };
            (0..=(ERFC_MAX_ARGUMENT * ERFC_ROWS_PER_UNIT) as i128).map(row).collect()
        }),
    }
});
