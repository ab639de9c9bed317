//! The prefilter's fast path for consecutive floats: quadratic interpolation between three
//! estimates.
//!
//! Far from 1, a unary function is analytic within `|x| / 2` of `x` and grows there by less than a
//! factor of four, unless it is far outside the format's range. A block spans less than `2^-13
//! |x|`, so by Cauchy's estimate the interpolation adds a relative error below 2^-39 to that of its
//! nodes.

use super::{
    BLOCK_SIZE, ERROR_MARGIN, Estimates,
    approximate::NAN_EXPECTED,
    column_reader::ColumnReader,
    compare::SHRINK_FACTOR,
    exact::{LanePredicate, verify_predicate},
    format_limits::FormatLimits,
};
use crate::{
    device::Scalar,
    oracle::Column,
    sys::simd::{Isa, Lanes, MAX_LANES, Mask, Register, SimdTask},
};
use bytemuck::cast_slice;

/// The arguments for which a function meets the smoothness condition of this module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SmoothDomain {
    Empty,
    /// For functions that oscillate or have poles at arbitrarily large arguments.
    NearZero,
    /// For functions of period 2, which are also constant from `ALL_EVEN_LIMIT`.
    NearZeroAndEven,
    SmallAndLarge,
}

const NEAR_ZERO_LIMIT: f32 = 0.25;
const LARGE_ARGUMENT_LIMIT: f32 = 512.0;
/// Every float of at least this magnitude is an even integer.
const ALL_EVEN_LIMIT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;

/// Consecutive normal floats within one binade.
#[derive(Clone, Copy)]
pub struct FloatRun {
    first: f32,
    middle: f32,
    last: f32,
}

impl FloatRun {
    pub fn from_column(operand: Column) -> Option<Self> {
        let values = (operand.is_consecutive && operand.scalar == Scalar::Float)
            .then(|| cast_slice::<u8, f32>(operand.bytes))?;
        let (first, middle, last) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        let in_one_binade = (first.to_bits() ^ last.to_bits()) >> (f32::MANTISSA_DIGITS - 1) == 0;
        (first.is_normal() && in_one_binade).then_some(Self { first, middle, last })
    }

    pub fn is_outside(self, [min, max]: [f64; 2]) -> bool {
        let Self { first, last, .. } = self;
        f64::from(first.max(last)) < min || f64::from(first.min(last)) > max
    }

    /// Returns the interpolation nodes (start, middle and end, then padding), or `None` if the run
    /// is outside `smooth_domain`.
    pub fn get_nodes(self, smooth_domain: SmoothDomain) -> Option<[f64; MAX_LANES]> {
        let Self { first, middle, last } = self;
        let min_large_argument = match smooth_domain {
            SmoothDomain::Empty => return None,
            SmoothDomain::NearZero => f32::INFINITY,
            SmoothDomain::NearZeroAndEven => ALL_EVEN_LIMIT,
            SmoothDomain::SmallAndLarge => LARGE_ARGUMENT_LIMIT,
        };
        (last.abs() < NEAR_ZERO_LIMIT || first.abs() >= min_large_argument).then(|| {
            let half = f64::from(middle - first);
            let mut nodes = [f64::from(first); MAX_LANES];
            nodes[1] += half;
            nodes[2] += 2.0 * half;
            nodes
        })
    }
}

/// Returns the maximum error, given `estimates` at the nodes, or infinity if it cannot be bounded.
pub fn bound_errors(
    isa: Isa,
    limits: &FormatLimits,
    result: Column,
    estimates: &Estimates,
    errors: &mut [f64; BLOCK_SIZE],
) -> f64 {
    let (actual, nodes) =
        (cast_slice::<u8, f32>(result.bytes), [0, 1, 2].map(|node| estimates.high[node]));
    let first = f64::from(actual[0]);
    if first.is_finite() {
        return isa.run_task(ParabolaTask { limits, nodes, actual, errors });
    }
    let is_expected = |node: f64| match first.is_nan() {
        true => node.to_bits() == NAN_EXPECTED.to_bits(),
        false => node * first.signum() > 4.0 * limits.max_binade,
    };
    if !nodes.into_iter().all(is_expected) {
        return f64::INFINITY;
    }
    if result.is_constant() {
        0.0
    } else {
        verify_predicate(isa, NanPredicate(actual), actual.len(), errors)
    }
}

/// Accepts any NaN. Some drivers propagate the operand's payload, so a column of NaNs need not be
/// constant.
struct NanPredicate<'a>(&'a [f32]);

impl LanePredicate for NanPredicate<'_> {
    #[inline(always)]
    fn test_at<R: Register>(&self, index: usize) -> Mask<R> {
        ColumnReader::Singles(self.0).load_lanes::<R>(index).is_nan()
    }
}

struct ParabolaTask<'a> {
    limits: &'a FormatLimits,
    nodes: [f64; 3],
    actual: &'a [f32],
    errors: &'a mut [f64; BLOCK_SIZE],
}

impl SimdTask for ParabolaTask<'_> {
    type Output = f64;

    #[inline(always)]
    fn run_vectorized<R: Register>(self) -> f64 {
        let Self { limits, nodes: [start, middle, end], actual, errors } = self;
        // The function is monotonic on its smooth domain, so one end of the run has the smallest
        // ULP.
        let min_magnitude = Lanes::<R>::from(start.abs().min(end.abs()) * SHRINK_FACTOR);
        let (_, inverse_ulp) = limits.get_ulp(min_magnitude);
        let half = (actual.len() / 2) as f64;
        let curvature = inverse_ulp * (((end - middle) - (middle - start)) / (2.0 * half * half));
        let slope = curvature.mul_add(-half, inverse_ulp * ((middle - start) / half));
        let start = inverse_ulp * start;

        let mut position = Lanes::<R>::from_lane_indices();
        let (mut max_error, mut sum) = (Lanes::<R>::from(0.0), Lanes::<R>::from(0.0));
        for group in 0..actual.len().min(BLOCK_SIZE) / Lanes::<R>::COUNT {
            let index = group * Lanes::<R>::COUNT;
            let estimate = curvature.mul_add(position, slope).mul_add(position, start);
            let error = ColumnReader::Singles(actual)
                .load_lanes::<R>(index)
                .mul_add(inverse_ulp, -estimate)
                .abs()
                + ERROR_MARGIN;
            error.store_f64(errors, index);
            (max_error, sum) = (max_error.clamp_min(error), sum + error);
            position = position + Lanes::<R>::COUNT as f64;
        }
        // The sum propagates a NaN, which the maximum may drop.
        if sum.simd_lt(f64::INFINITY).is_all_set() { max_error.reduce_max() } else { f64::INFINITY }
    }
}
