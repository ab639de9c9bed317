//! Accumulates a sweep's mismatches, maximum errors and error profile. Merging is commutative and
//! associative, so results do not depend on thread count or timing.

use super::{
    SweepPlan,
    mismatch::{Mismatch, MismatchMode, format_values, to_ulp},
};
use crate::{
    oracle::MilliUlp,
    outcome::{
        Category, EarlyExit, Failure, MAX_STORED_FAILURES, ProfileBin, ResultDetails, WorstCase,
    },
    softfloat::Format,
    sys::fenv::IeeeMode,
};
use std::{cmp::Reverse, collections::BTreeMap};

/// Number of bins in an error profile. Each covers an equal count of the first operand's values.
pub const PROFILE_BIN_COUNT: usize = 128;

#[derive(Clone, Debug)]
pub struct MaxErrorSample {
    pub error: MilliUlp,
    pub index: u64,
    pub operands: Vec<u64>,
}

impl MaxErrorSample {
    /// Orders by error. Of equal errors, the one with the lowest index is greatest.
    fn get_sort_key(&self) -> (MilliUlp, Reverse<u64>) {
        (self.error, Reverse(self.index))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Accumulator {
    /// The first `MAX_STORED_FAILURES` by input index and variant, and the first of each mode.
    pub mismatches: Vec<Mismatch>,
    first_warning: Option<Mismatch>,
    /// The failures that belong to no input, sorted by mode.
    failures: Vec<Failure>,
    /// Keyed by input region. Only the worst-case search has more than one region.
    pub max_errors: BTreeMap<u64, MaxErrorSample>,
    /// Maximum error in ULP per bin; empty until an error is measured.
    pub profile: Vec<f64>,
}

/// Returns the profile bin of the value `bits`. Bin 0 holds the most negative values.
pub fn get_profile_bin(format: Format, bits: u64) -> usize {
    ((format.get_rank(bits) >> (format.width - PROFILE_BIN_COUNT.ilog2()))
        + PROFILE_BIN_COUNT as i64 / 2) as usize
}

impl Accumulator {
    /// Whether `MAX_STORED_FAILURES` mismatches are stored. From then on the sweep only looks for
    /// further modes.
    pub fn is_full(&self) -> bool {
        self.mismatches.len() >= MAX_STORED_FAILURES
    }

    /// Whether a mismatch of `mode` at `index` or later would be discarded.
    pub fn is_redundant(&self, mode: MismatchMode, index: u64) -> bool {
        self.mismatches.get(MAX_STORED_FAILURES - 1).is_some_and(|last| last.index < index)
            && self.mismatches.iter().any(|stored| stored.mode == mode && stored.index < index)
    }

    pub fn has_warning_before(&self, index: u64) -> bool {
        self.first_warning.as_ref().is_some_and(|warning| warning.index < index)
    }

    pub fn add_mismatch(&mut self, mismatch: Mismatch) {
        if mismatch.mode.category == Category::Warn {
            let candidates = self.first_warning.take().into_iter().chain([mismatch]);
            self.first_warning = candidates.min_by_key(Mismatch::get_sort_key);
            return;
        }
        let get_key = |mismatch: &Mismatch| (mismatch.get_sort_key(), mismatch.mode.category);
        let Err(position) = self.mismatches.binary_search_by_key(&get_key(&mismatch), get_key)
        else {
            return;
        };
        self.mismatches.insert(position, mismatch);
        let (mut modes, mut count) = (Vec::new(), 0);
        self.mismatches.retain(|stored| {
            let is_first = !modes.contains(&stored.mode);
            modes.extend(is_first.then_some(stored.mode));
            count += 1;
            is_first || count <= MAX_STORED_FAILURES
        });
    }

    /// Stores `failure` unless its mode is already stored.
    pub fn add_failure(&mut self, failure: Failure) {
        if let Err(position) =
            self.failures.binary_search_by_key(&&failure.mode, |stored| &stored.mode)
        {
            self.failures.insert(position, failure);
        }
    }

    /// Stores the failure of an OpenCL call or a build.
    pub fn add_error(&mut self, error: EarlyExit) {
        if let EarlyExit::Fail(failure) = error {
            self.add_failure(*failure);
        }
    }

    /// Restores everything that depends on the inputs from `snapshot`.
    pub fn restore_results(&mut self, snapshot: Self) {
        *self = Self { failures: std::mem::take(&mut self.failures), ..snapshot };
    }

    pub fn add_max_error(&mut self, region: u64, sample: MaxErrorSample) {
        let existing = self.max_errors.get(&region);
        if existing.is_none_or(|existing| existing.get_sort_key() < sample.get_sort_key()) {
            self.max_errors.insert(region, sample);
        }
    }

    pub fn add_to_profile(&mut self, bin: usize, ulp: f64) {
        self.profile.resize(PROFILE_BIN_COUNT, f64::NEG_INFINITY);
        self.profile[bin] = self.profile[bin].max(ulp);
    }

    pub fn merge_from(&mut self, other: Self) {
        for mismatch in other.mismatches.into_iter().chain(other.first_warning) {
            self.add_mismatch(mismatch);
        }
        for failure in other.failures {
            self.add_failure(failure);
        }
        for (region, sample) in other.max_errors {
            self.add_max_error(region, sample);
        }
        for (bin, ulp) in other.profile.into_iter().enumerate() {
            self.add_to_profile(bin, ulp);
        }
    }

    /// Returns the first sample with the maximum error. A full accumulator has measured a
    /// timing-dependent set of errors, so only its mismatches count.
    pub fn get_worst_sample(&self) -> Option<MaxErrorSample> {
        let failing =
            self.mismatches.iter().filter_map(|Mismatch { error, index, operands, .. }| {
                Some(MaxErrorSample { error: (*error)?, index: *index, operands: operands.clone() })
            });
        let region_maxima = self.max_errors.values().filter(|_| !self.is_full()).cloned();
        failing.chain(region_maxima).max_by_key(MaxErrorSample::get_sort_key)
    }

    pub fn to_details(&self, plan: &SweepPlan, input_count: u64) -> ResultDetails {
        let _mode = IeeeMode::enter_scope();
        let scalars = plan.inputs.get_scalars();
        let to_worst_case = |sample: MaxErrorSample| WorstCase {
            ulp: to_ulp(sample.error),
            index: sample.index,
            input: format_values(&scalars, &sample.operands, |value| value.to_string()),
        };
        let describe_bin = |(index, &ulp): (usize, &f64)| {
            let format = scalars[0].get_float_format().filter(|_| ulp >= 0.0)?;
            let first = (index as i64 - PROFILE_BIN_COUNT as i64 / 2)
                << (format.width - PROFILE_BIN_COUNT.ilog2());
            let max_finite = format.get_infinity_bits() as i64 - 1;
            let from =
                format.format_hex(format.get_bits_at_rank(first.clamp(!max_finite, max_finite)));
            Some(ProfileBin { index, from, max_ulp: to_ulp((ulp * 1000.0 + 0.5) as MilliUlp) })
        };
        let mismatches = self.mismatches.iter().chain(&self.first_warning);
        let mismatches =
            mismatches.map(|mismatch| mismatch.to_failure(&plan.variants[mismatch.variant]));
        ResultDetails {
            inputs: input_count,
            failures: self.failures.iter().cloned().chain(mismatches).collect(),
            worst: self.get_worst_sample().map(to_worst_case),
            bound: plan.variants.last().and_then(|variant| variant.rule.bound),
            profile: self.profile.iter().enumerate().filter_map(describe_bin).collect(),
        }
    }
}
