//! Runs a check a second time on programs that are reloaded from their binaries, to detect anything
//! that a program binary loses.

use super::{Check, CheckBody, CheckInvocation, context::prefix_subject};
use crate::{
    config::Settings,
    device::Capabilities,
    outcome::{Category, EarlyExit, Failure, Outcome, ResultDetails},
    program::{CompileMode, Source},
    sweep::ProgressObserver,
};

struct BinaryReload(Box<dyn CheckBody>);

/// Adds the second pass to each of `checks`. They must build through `CheckContext::build_source`.
pub fn add_binary_reload(checks: Vec<Check>) -> Vec<Check> {
    checks.into_iter().map(|check| Check::new(check.name, BinaryReload(check.body))).collect()
}

/// Observes the second pass, and holds the findings of the first.
struct SecondPass<'a> {
    first: &'a ResultDetails,
    observer: &'a dyn ProgressObserver,
}

impl SecondPass<'_> {
    /// Adds the failures that only the binary shows. Their subjects start with `binary`.
    fn merge_findings(&self, second: &ResultDetails) -> ResultDetails {
        let is_new =
            |failure: &&Failure| self.first.failures.iter().all(|first| first.mode != failure.mode);
        let mut merged = self.first.clone();
        merged.add_failures(second.failures.iter().filter(is_new).map(|failure| Failure {
            description: format!("reloaded from the program's binary: {}", failure.description),
            mode: prefix_subject("binary", &failure.mode),
            ..failure.clone()
        }));
        merged
    }
}

impl ProgressObserver for SecondPass<'_> {
    fn report_progress(&self, partial: &ResultDetails, total: u64) {
        self.observer.report_progress(&self.merge_findings(partial), total);
    }

    fn report_program_failure(&self, program_name: &str, outcome: Outcome) {
        self.observer.report_program_failure(program_name, outcome);
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}

impl CheckBody for BinaryReload {
    fn run_check(&self, invocation: &CheckInvocation) -> Result<Outcome, EarlyExit> {
        let first = self.0.run_check(invocation)?;
        let failures = &first.findings.failures;
        if invocation.session.settings.compilation.mode == CompileMode::Binary
            || failures.iter().any(|failure| failure.mode.category == Category::Build)
        {
            return Ok(first);
        }
        let pass = SecondPass { first: &first.findings, observer: invocation.observer };
        let invocation = CheckInvocation { reloads_binaries: true, observer: &pass, ..*invocation };
        // A skip, on a device that provides no binary, has no findings.
        let second = self.0.run_check(&invocation).unwrap_or_else(Outcome::from);
        Ok(pass.merge_findings(&second.findings).into())
    }

    fn list_programs(&self, capabilities: &Capabilities, settings: &Settings) -> Vec<Source> {
        self.0.list_programs(capabilities, settings)
    }

    fn is_compile_bound(&self, settings: &Settings) -> bool {
        self.0.is_compile_bound(settings)
    }
}
