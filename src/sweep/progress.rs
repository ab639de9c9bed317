//! The part of a sweep to run, and progress reports from a running check.

use crate::outcome::{Outcome, ResultDetails};

/// The subset of a sweep's inputs to verify. Checks without a sweep ignore it.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepPartition {
    /// Zero-based, and less than `count`.
    pub index: u64,
    pub count: u64,
    /// The last value passed to `report_progress` for this partition. The sweep resumes from it.
    pub checkpoint: ResultDetails,
    /// Set on a retry after a crash or timeout: the check builds no other check's kernels.
    pub isolated: bool,
}

impl Default for SweepPartition {
    fn default() -> Self {
        Self { index: 0, count: 1, checkpoint: ResultDetails::default(), isolated: false }
    }
}

/// Called from any of a check's threads.
pub trait ProgressObserver: Sync {
    /// Reports that `partial.inputs` of `total` inputs are verified, and serves as a heartbeat.
    /// `total` is 0 if the check does not count inputs. A sweep calls this at most 10 times per
    /// second.
    fn report_progress(&self, partial: &ResultDetails, total: u64);

    /// The shared program `program_name` failed, and the check continues with a program of its own.
    /// The run stores `outcome` as a further result, so that the fallback erases no fault.
    fn report_program_failure(&self, _program_name: &str, _outcome: Outcome) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}
