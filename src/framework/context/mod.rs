//! `CheckContext`: what the body of a `CheckSpec` receives. Its `check_*` methods record a failure
//! and let the body continue; an `Err` ends the body.

mod callbacks;
mod clause;
mod compile;
mod error_codes;
mod findings;
mod kernel_output;
mod macro_probe;
mod objects;
mod queries;

pub(crate) use clause::{api_clause, environment_clause, language_clause};
pub use error_codes::Leniency;
pub(super) use findings::{Findings, prefix_subject};
pub use findings::{create_mode, describe_first_difference};
pub use kernel_output::{COUNT_KERNEL_SOURCE, PREFILL_WORD, create_count_source};
pub use macro_probe::{MacroProbe, MacroValues};
pub(crate) use queries::{Query, check_queries, query};

use super::{CheckInvocation, Session};
use crate::{
    cl::{Context, Device, Info, Queue, raw},
    device::{Capabilities, Feature},
    inputs::Random,
    outcome::{EarlyExit, Outcome},
    program::Source,
    sweep::ProgressObserver,
};
use error_codes::UsabilityProbe;
use std::{fmt::Display, time::Duration};

/// How long to wait before concluding that a forbidden event has not occurred.
pub const OBSERVATION_DELAY: Duration = Duration::from_millis(15);

pub type CheckResult<T = ()> = Result<T, EarlyExit>;

/// Generates the programs that a check declares.
pub type ProgramsFn = dyn Fn(&Capabilities) -> Vec<Source> + Send + Sync;

/// The device under test, and the failures and warnings of one running check.
pub struct CheckContext<'a> {
    pub capabilities: &'a Capabilities,
    pub device: &'a Device,
    pub context: &'a Context,
    pub queue: &'a Queue,
    pub session: &'a Session,
    invocation: &'a CheckInvocation<'a>,
    clause: &'a str,
    programs: &'a ProgramsFn,
    findings: &'a Findings,
    /// `None` while the findings are provisional.
    observer: Option<&'a dyn ProgressObserver>,
    usability_probe: Option<UsabilityProbe<'a>>,
}

impl<'a> CheckContext<'a> {
    /// Every failure and warning that the body records cites `clause`.
    pub(super) fn new(
        invocation: &'a CheckInvocation,
        clause: &'a str,
        programs: &'a ProgramsFn,
        findings: &'a Findings,
    ) -> Self {
        let session = invocation.session;
        Self {
            capabilities: &session.capabilities,
            device: session.get_context().get_device(),
            context: session.get_context(),
            queue: &session.queue,
            session,
            invocation,
            clause,
            programs,
            findings,
            observer: Some(invocation.observer),
            usability_probe: None,
        }
    }

    /// Combines the body's result with what it recorded. A skip does not discard an earlier failure
    /// or warning.
    pub(super) fn into_outcome(self, body_result: CheckResult) -> CheckResult<Outcome> {
        match body_result {
            Err(skip @ EarlyExit::Skip(_))
                if self.findings.details.borrow().failures.is_empty() =>
            {
                return Err(skip);
            }
            Err(early_exit) => self.record_early_exit(early_exit),
            Ok(()) => {}
        }
        Ok(self.findings.details.take().into())
    }

    /// Skips the check for want of `capability`. Only for a condition that the body discovers:
    /// declare any other as a `Requirement`.
    pub fn skip_unless(&self, condition: bool, capability: impl Display) -> CheckResult {
        if condition { Ok(()) } else { Err(EarlyExit::from_missing_capability(capability)) }
    }

    /// Returns a valid alignment in bytes for the origin of a sub-buffer. The check must require
    /// `OPENCL_1_1`.
    pub fn get_sub_buffer_alignment(&self) -> CheckResult<usize> {
        let alignment_bits = self.device.get_info_number(raw::CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
        Ok((alignment_bits / 8).clamp(64, 1 << 16) as usize)
    }

    pub fn supports_feature(&self, feature: &Feature) -> CheckResult<bool> {
        Ok(feature.is_supported(self.context, self.capabilities)?)
    }

    /// Creates a generator whose output depends only on the run's seed and the check's name.
    pub fn create_random(&self) -> Random {
        Random::new(self.session.settings.seed, self.invocation.name)
    }

    /// Returns the same bytes on every call within one check.
    pub fn generate_random_bytes(&self, count: usize) -> Vec<u8> {
        let mut random = self.create_random();
        (0..count).map(|_| random.next_u64() as u8).collect()
    }

    /// Resets the watchdog's timeout, and reports the failures so far.
    pub fn send_heartbeat(&self) {
        if let Some(observer) = self.observer {
            observer.report_progress(&self.findings.details.borrow(), 0);
        }
    }

    /// Reports that a shared program failed, before the check continues with a program of its own.
    pub fn report_program_failure(&self, program_name: &str, early_exit: EarlyExit) {
        self.invocation.observer.report_program_failure(program_name, early_exit.into());
    }

    /// How long to wait for an event that must occur eventually and needs no compiler.
    pub fn get_completion_timeout(&self) -> Duration {
        compute_completion_timeout(self.session.settings.timeout)
    }

    /// Limits `requested_bytes` so that `buffer_count` buffers, on the host and the device together,
    /// fit in `--max-memory` and half of global memory, and each in `CL_DEVICE_MAX_MEM_ALLOC_SIZE`.
    pub fn clamp_buffer_size(&self, requested_bytes: usize, buffer_count: u64) -> usize {
        let max_memory = self.session.settings.max_memory.unwrap_or(u64::MAX);
        let max_bytes = max_memory.min(self.capabilities.global_mem_size / 2) / buffer_count;
        max_bytes.min(self.capabilities.max_mem_alloc_size).min(requested_bytes as u64) as usize
    }
}

/// A thirtieth of `--timeout`, and at least 10 s unless the watchdog would expire first.
fn compute_completion_timeout(timeout: Duration) -> Duration {
    (timeout / 30).max(Duration::from_secs(10).min(timeout / 2))
}

#[cfg(test)]
#[test]
fn completion_timeout_follows_the_run_timeout() {
    let compute_seconds =
        |seconds| compute_completion_timeout(Duration::from_secs(seconds)).as_secs();
    assert_eq!([4, 60, 300, 3000].map(compute_seconds), [2, 10, 10, 100]);
}
