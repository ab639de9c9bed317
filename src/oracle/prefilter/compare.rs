//! Computes upper bounds on the errors of the actual results from the estimates.

use super::{
    BLOCK_SIZE, ERROR_MARGIN, Estimates, approximate::NAN_EXPECTED, column_reader::BlockReaders,
    format_limits::FormatLimits,
};
use crate::sys::simd::{Lanes, Mask, Register, SimdTask, get_power_of_two};

/// An estimate times this factor has a smaller magnitude than the exact result, so its ULP is never
/// overestimated.
pub const SHRINK_FACTOR: f64 = 1.0 - get_power_of_two(-30);

/// Fills `errors` and returns the maximum.
pub struct CompareTask<'a, const WIDE: bool> {
    pub limits: &'a FormatLimits,
    pub readers: &'a BlockReaders<'a>,
    pub estimates: &'a Estimates,
    pub errors: &'a mut [f64; BLOCK_SIZE],
}

/// The distance in ULP, and whether the exact result is certainly below the smallest normal number.
type Distance<R> = (Lanes<R>, Mask<R>);

#[inline(always)]
fn measure_narrow<R: Register>(
    limits: &FormatLimits,
    actual: Lanes<R>,
    estimate: Lanes<R>,
) -> Distance<R> {
    let (_, inverse_ulp) = limits.get_ulp(estimate * SHRINK_FACTOR);
    // Infinity represents the successor of the largest finite value and everything beyond it.
    let distance_to_overflow =
        (-estimate.xor(actual.get_sign_bit()) + 2.0 * limits.max_binade).clamp_min(0.0);
    let distance =
        actual.abs().simd_eq(f64::INFINITY).select(distance_to_overflow, (actual - estimate).abs());
    (distance * inverse_ulp, estimate.abs().simd_lt(limits.min_normal * SHRINK_FACTOR))
}

#[inline(always)]
fn measure_wide<R: Register>(
    actual: Lanes<R>,
    high: Lanes<R>,
    low: Lanes<R>,
    scale: Lanes<R>,
) -> Distance<R> {
    let exponent = (high * SHRINK_FACTOR).get_exponent() + scale;
    let to_ulps = -exponent.clamp_min(-1022.0) + 52.0;
    let (high_ulps, low_ulps) = (high.ldexp(to_ulps + scale), low.ldexp(to_ulps + scale));
    let distance = (actual.ldexp(to_ulps) - high_ulps - low_ulps).abs();
    let overflowed = actual.simd_eq(high * f64::INFINITY).select(0.0, f64::INFINITY);
    (
        exponent.simd_gt(1023.0).select(overflowed, distance),
        (high * SHRINK_FACTOR.recip()).get_exponent().simd_lt(-scale - 1022.0),
    )
}

impl<const WIDE: bool> SimdTask for CompareTask<'_, WIDE> {
    type Output = f64;

    #[inline(always)]
    fn run_vectorized<R: Register>(self) -> f64 {
        let Self {
            readers: &BlockReaders { operands, actual, count },
            estimates: Estimates { high, low, scale },
            errors,
            ..
        } = self;
        let (limits, mut max_error) = (*self.limits, Lanes::<R>::from(0.0));
        let mut is_fast_path = !WIDE && !limits.may_flush && limits.domain.is_none();
        for group in 0..count.min(BLOCK_SIZE) / Lanes::<R>::COUNT {
            let index = group * Lanes::<R>::COUNT;
            let (actual, high) = (actual.load_lanes::<R>(index), Lanes::load_f64(high, index));
            // Fast path for finite errors. It is abandoned at the first vector that fails it,
            // because the rest of such a block usually fails it too.
            if is_fast_path {
                let error = (actual - high)
                    .abs()
                    .mul_add(limits.get_ulp(high * SHRINK_FACTOR).1, ERROR_MARGIN);
                if error.simd_lt(f64::INFINITY).is_all_set() {
                    error.store_f64(errors, index);
                    max_error = max_error.clamp_min(error);
                    continue;
                }
                is_fast_path = false;
            }
            let is_expected_nan = high.has_same_bits(NAN_EXPECTED) & actual.is_nan();
            if is_expected_nan.is_all_set() {
                Lanes::<R>::from(0.0).store_f64(errors, index);
                continue;
            }
            let (distance, is_below_normal) = if WIDE {
                measure_wide(
                    actual,
                    high,
                    Lanes::load_f64(low, index),
                    Lanes::load_f64(scale, index),
                )
            } else {
                measure_narrow(&limits, actual, high)
            };
            let is_measured = high.abs().simd_lt(f64::INFINITY) & distance.simd_lt(f64::INFINITY);
            let mut is_correct =
                is_expected_nan | (actual.simd_eq(high) & high.abs().simd_eq(f64::INFINITY));
            if limits.may_flush {
                is_correct = is_correct | (is_measured & is_below_normal & actual.simd_eq(0.0));
            }
            if let Some([min, max]) = limits.domain {
                let x = operands[0].load_lanes::<R>(index);
                is_correct = is_correct
                    | ((x.simd_lt(min) | x.simd_gt(max)) & x.abs().simd_lt(f64::INFINITY));
            }
            let error =
                is_correct.select(0.0, is_measured.select(distance + ERROR_MARGIN, f64::INFINITY));
            error.store_f64(errors, index);
            max_error = max_error.clamp_min(error);
        }
        max_error.reduce_max()
    }
}

/// Replaces each error in the second array by the maximum of both arrays.
pub struct MergeTask<'a>(pub &'a [f64; BLOCK_SIZE], pub &'a mut [f64; BLOCK_SIZE]);

impl SimdTask for MergeTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run_vectorized<R: Register>(self) {
        for group in 0..BLOCK_SIZE / Lanes::<R>::COUNT {
            let index = group * Lanes::<R>::COUNT;
            Lanes::<R>::load_f64(self.1, index)
                .clamp_min(Lanes::load_f64(self.0, index))
                .store_f64(self.1, index);
        }
    }
}
