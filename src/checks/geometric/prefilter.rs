//! The prefilter for the geometric functions, which evaluates them in double precision.

use super::{GeometricFunction, GeometricKind};
use crate::{
    oracle::prefilter::{ColumnPredicate, ColumnReader},
    sys::simd::{Lanes, Mask, Register, get_power_of_two},
};

/// A bound, in ULP of double, on the error of a sum of four squares, its square root and one
/// division.
const ESTIMATE_ERROR: f64 = 4.5;

/// The four components of a vector, padded with zeros. Each SIMD lane holds a different input.
type Vectors<R> = [Lanes<R>; 4];

#[inline(always)]
fn load_components<R: Register>(
    readers: &[ColumnReader],
    first: usize,
    stride: usize,
    index: usize,
) -> Vectors<R> {
    let mut vectors = [0.0.into(); 4];
    for (lane, component) in vectors.iter_mut().enumerate() {
        if first < stride
            && let Some(reader) = readers.get(first + lane * stride)
        {
            *component = reader.load_lanes(index);
        }
    }
    vectors
}

#[inline(always)]
fn get_max_magnitude<R: Register>([a, b, c, d]: Vectors<R>) -> Lanes<R> {
    a.abs().clamp_min(b.abs()).clamp_min(c.abs().clamp_min(d.abs()))
}

#[inline(always)]
fn dot<R: Register>(x: Vectors<R>, y: Vectors<R>) -> Lanes<R> {
    x[0] * y[0] + x[1] * y[1] + x[2] * y[2] + x[3] * y[3]
}

impl ColumnPredicate for GeometricFunction {
    #[inline(always)]
    fn test_columns<R: Register>(
        &self,
        operands: &[ColumnReader],
        results: &[ColumnReader],
        index: usize,
    ) -> Mask<R> {
        let x = load_components::<R>(operands, 0, self.kind.get_vector_count(), index);
        let y = load_components::<R>(operands, 1, self.kind.get_vector_count(), index);
        let actual = load_components::<R>(results, 0, 1, index);
        let zeros = [0.0.into(); 4];
        let is_finite = (dot(x, zeros) + dot(y, zeros)).simd_eq(0.0);
        let max_magnitude = get_max_magnitude(x).clamp_min(get_max_magnitude(y));
        let is_correct = match self.kind {
            GeometricKind::Dot | GeometricKind::Cross => {
                self.is_outside_safe_range(max_magnitude)
                    | self.is_correct_product(x, y, max_magnitude, actual)
            }
            _ => {
                self.is_correct_length([x[0] - y[0], x[1] - y[1], x[2] - y[2], x[3] - y[3]], actual)
            }
        };
        let is_correct = is_finite & max_magnitude.simd_gt(0.0) & is_correct;
        if self.kind == GeometricKind::Normalize { is_correct } else { is_correct | !is_finite }
    }
}

impl GeometricFunction {
    #[inline(always)]
    fn is_outside_safe_range<R: Register>(&self, max_magnitude: Lanes<R>) -> Mask<R> {
        let (min, max) = self.get_safe_exponents().into_inner();
        max_magnitude.simd_gt(0.0)
            & (max_magnitude.simd_lt(get_power_of_two(min))
                | !max_magnitude.simd_lt(get_power_of_two(max + 1)))
    }

    #[inline(always)]
    fn is_correct_product<R: Register>(
        &self,
        x: Vectors<R>,
        y: Vectors<R>,
        max_magnitude: Lanes<R>,
        actual: Vectors<R>,
    ) -> Mask<R> {
        // The fourth component of a cross product must be zero, even if there is no bound.
        let mut is_correct = actual[3].simd_eq(0.0);
        let Some(bound) = self.bound else { return is_correct };
        let tolerance = max_magnitude
            * max_magnitude
            * (0.99 * bound * get_power_of_two(self.get_epsilon_exponent()));
        if self.kind == GeometricKind::Dot {
            return (actual[0] - dot(x, y)).abs().simd_lt(tolerance);
        }
        for (lane, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            is_correct = is_correct
                & (actual[lane] - (x[next] * y[last] - x[last] * y[next])).abs().simd_lt(tolerance);
        }
        is_correct
    }

    #[inline(always)]
    fn is_correct_length<R: Register>(&self, x: Vectors<R>, actual: Vectors<R>) -> Mask<R> {
        let max_magnitude = get_max_magnitude(x);
        let Some(bound) = self.bound else { return max_magnitude.simd_eq(max_magnitude) };
        // Scale by a power of two so that the squares neither overflow nor underflow.
        let scale =
            max_magnitude.get_binade().clamp(get_power_of_two(-1000), get_power_of_two(1000));
        let inverse_scale = scale.divide_two_by_binade() * 0.5;
        let x = [
            x[0] * inverse_scale,
            x[1] * inverse_scale,
            x[2] * inverse_scale,
            x[3] * inverse_scale,
        ];
        let norm = dot(x, x).sqrt();
        let is_correct = match self.kind {
            GeometricKind::Normalize => (0..4).fold(
                max_magnitude.simd_eq(max_magnitude),
                #[inline(always)]
                |is_correct, lane| {
                    is_correct & self.is_within_bound(bound, actual[lane], x[lane] / norm)
                },
            ),
            _ => self.is_within_bound(bound, actual[0], norm * scale),
        };
        if self.is_fast {
            is_correct | self.is_outside_safe_range(max_magnitude)
        } else {
            is_correct
        }
    }

    #[inline(always)]
    fn is_within_bound<R: Register>(
        &self,
        bound: f64,
        actual: Lanes<R>,
        estimate: Lanes<R>,
    ) -> Mask<R> {
        let fraction_bits = self.format.fraction_bits as i32;
        let reduced_bound = bound - ESTIMATE_ERROR * get_power_of_two(fraction_bits - 52);
        let min_normal = get_power_of_two(self.format.get_min_exponent());
        let binade = (estimate * (1.0 - get_power_of_two(-40))).get_binade().clamp_min(min_normal);
        let ulps = (actual - estimate).abs()
            * binade.divide_two_by_binade()
            * get_power_of_two(fraction_bits - 1);
        ulps.simd_lt(reduced_bound)
            & binade.simd_lt(get_power_of_two(self.format.get_max_exponent().min(1022)) * 2.0)
    }
}
