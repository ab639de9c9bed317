//! The prefilter for a `FloatRule`.

use super::{
    BLOCK_SIZE, ERROR_MARGIN, Prefilter, Scratch,
    approximate::NAN_EXPECTED,
    column_reader::{BlockReaders, ColumnReader},
    compare::{CompareTask, MergeTask},
    estimators::{Estimator, EstimatorKind},
    format_limits::FormatLimits,
    interpolate::{self, FloatRun},
};
use crate::{
    device::Profile,
    oracle::{Accuracy, Column, ErrorBound, FloatRule},
    sys::simd::{Isa, get_power_of_two},
};

/// The smallest relaxed-math bound, in ULP. A smaller error is accepted without evaluating its own
/// bound.
const MIN_RELAXED_BOUND: f64 = 2.5;

pub struct FloatPrefilter {
    isa: Isa,
    limits: FormatLimits,
    accuracy: Accuracy,
    profile: Profile,
    estimators: &'static [Estimator],
}

impl FloatPrefilter {
    pub fn new(rule: &FloatRule, isa: Isa) -> Option<Self> {
        // An approximation cannot verify that a prescribed result is exact.
        let applies = !(rule.estimators.is_empty() || rule.has_exact_edge_cases);
        applies.then_some(Self {
            isa,
            limits: FormatLimits::new(
                rule.scalar.get_float_format()?,
                rule.arithmetic,
                rule.domain,
            ),
            accuracy: rule.accuracy,
            profile: rule.arithmetic.profile,
            estimators: rule.estimators,
        })
    }

    fn bound_result_errors(
        &self,
        estimator: &Estimator,
        operands: &[Column],
        result: Column,
        scratch: &mut Scratch,
    ) -> f64 {
        let (isa, limits) = (self.isa, &self.limits);
        let Scratch { errors, conversion_buffers: widened, estimates } = scratch;
        let readers = BlockReaders::new(isa, operands, result, widened);
        let (compute_estimates, smooth_domain) = match estimator.0 {
            EstimatorKind::Predicate(verify_block) => {
                return verify_block(isa, limits, &readers, errors);
            }
            EstimatorKind::Approximate(compute_estimates, smooth_domain) => {
                (compute_estimates, smooth_domain)
            }
        };
        let run = FloatRun::from_column(operands[0]);
        if run.zip(limits.domain).is_some_and(|(run, domain)| run.is_outside(domain)) {
            return 0.0;
        }
        if let Some(nodes) = run.and_then(|run| run.get_nodes(smooth_domain)) {
            compute_estimates(
                isa,
                limits,
                [ColumnReader::Doubles(&nodes); 2],
                nodes.len(),
                estimates,
            );
            let max_error = interpolate::bound_errors(isa, limits, result, estimates, errors);
            match self.accuracy {
                Accuracy::Ulps(bound) if max_error < bound => return max_error,
                Accuracy::Varying(_) if max_error < MIN_RELAXED_BOUND => return 0.0,
                _ => {}
            }
        }

        let [x, y, _] = readers.operands;
        compute_estimates(isa, limits, [x, y], readers.count, estimates);
        let max_error = if limits.is_double {
            isa.run_task(CompareTask::<true> { limits, readers: &readers, estimates, errors })
        } else {
            isa.run_task(CompareTask::<false> { limits, readers: &readers, estimates, errors })
        };
        match self.accuracy {
            Accuracy::Varying(_) if max_error < MIN_RELAXED_BOUND => 0.0,
            Accuracy::Varying(get_bound) => self.apply_varying_bound(
                get_bound,
                &readers,
                operands.len(),
                &estimates.high,
                errors,
            ),
            _ => max_error,
        }
    }

    /// Replaces each error by 0 if it is within `get_bound` of its operands, and by infinity
    /// otherwise. Returns the maximum.
    fn apply_varying_bound(
        &self,
        get_bound: fn(&[f64], Profile) -> ErrorBound,
        readers: &BlockReaders,
        operand_count: usize,
        estimates: &[f64; BLOCK_SIZE],
        errors: &mut [f64; BLOCK_SIZE],
    ) -> f64 {
        let mut max_error = 0.0;
        for (i, (error, &estimate)) in errors[..readers.count].iter_mut().zip(estimates).enumerate()
        {
            let operands = &[readers.operands[0].get_value(i), readers.operands[1].get_value(i)]
                [..operand_count];
            // Under relaxed math, a result that is NaN or overflows is undefined.
            let is_undefined = estimate.to_bits() == NAN_EXPECTED.to_bits()
                || estimate.abs() > get_power_of_two(129);
            let is_accepted = *error < MIN_RELAXED_BOUND
                || is_undefined
                || (estimate.is_finite()
                    && match get_bound(operands, self.profile) {
                        ErrorBound::Ulps(bound) => *error < bound,
                        ErrorBound::Absolute(bound) => {
                            (readers.actual.get_value(i) - estimate).abs()
                                < bound * (1.0 - ERROR_MARGIN)
                        }
                        ErrorBound::Unbounded => true,
                    });
            *error = if is_accepted { 0.0 } else { f64::INFINITY };
            max_error = error.max(max_error);
        }
        max_error
    }
}

impl Prefilter for FloatPrefilter {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let first = self.bound_result_errors(&self.estimators[0], operands, results[0], scratch);
        let Some(&result) = results.get(1) else { return first };
        if first == 0.0 {
            return self.bound_result_errors(&self.estimators[1], operands, result, scratch);
        }
        let first_errors = scratch.errors;
        let second = self.bound_result_errors(&self.estimators[1], operands, result, scratch);
        if second == 0.0 {
            scratch.errors = first_errors;
        } else {
            self.isa.run_task(MergeTask(&first_errors, &mut scratch.errors));
        }
        first.max(second)
    }
}
