//! Checks that invalid calls are rejected, and that their objects are still usable afterwards.

use super::{CheckContext, CheckResult, Findings, create_mode};
use crate::{
    cl::{self, ArgumentOverride, ParameterNames, get_error_name},
    outcome::Category,
};
use std::{cell::Cell, fmt::Display};

/// Makes valid use of the objects that a check passes to invalid calls.
pub(super) struct UsabilityProbe<'a> {
    body: Box<dyn Fn(&CheckContext) -> CheckResult + 'a>,
    /// Set by the first failure, so that later calls are not blamed for it.
    has_failed: Cell<bool>,
}

/// The deviation from the expected error code that is only a warning.
#[derive(Clone, Copy, PartialEq)]
pub enum Leniency {
    None,
    Success,
    OtherCode,
}

impl CheckContext<'_> {
    /// Runs `probe` now, and returns a context that runs it again after each rejected call.
    pub fn with_usability_probe<'b>(
        &'b self,
        probe: impl Fn(&CheckContext) -> CheckResult + 'b,
    ) -> CheckResult<CheckContext<'b>> {
        let failure = self.find_failure(&probe);
        let probe = UsabilityProbe { body: Box::new(probe), has_failed: Cell::new(false) };
        match failure {
            Some(message) => {
                Err(self.abort_with(format_args!("before any invalid call, {message}")))
            }
            None => Ok(CheckContext { usability_probe: Some(probe), ..*self }),
        }
    }

    /// Returns the first failure of `body`, without recording it.
    fn find_failure(&self, body: &dyn Fn(&CheckContext) -> CheckResult) -> Option<String> {
        let findings = Findings::default();
        let check =
            CheckContext { findings: &findings, observer: None, usability_probe: None, ..*self };
        body(&check).unwrap_or_else(|early_exit| check.record_early_exit(early_exit));
        let first = findings.details.take().failures.into_iter().next();
        first.filter(|failure| !failure.is_warning()).map(|failure| failure.description)
    }

    fn record_unusable(&self, description: &dyn Display, message: impl Display) {
        let mode = create_mode(Category::Wrong, format_args!("unusable after {description}"));
        self.record_in_mode(mode, format_args!("after the rejected {description}, {message}"));
    }

    /// Checks that the call that `description` names returned the error `code`.
    pub fn check_error_code<T>(&self, description: impl Display, result: cl::Result<T>, code: i32) {
        self.check_any_error_code(description, result.map(drop), &[code]);
    }

    /// For a call that violates several rules, of which a driver may report any.
    pub fn check_any_error_code(
        &self,
        description: impl Display,
        result: cl::Result<()>,
        codes: &[i32],
    ) {
        self.check_rejected(&description, result, codes, Leniency::None);
    }

    /// As `check_any_error_code`, where the specification leaves some deviation open.
    pub fn check_rejected(
        &self,
        description: &dyn Display,
        result: cl::Result<()>,
        codes: &[i32],
        leniency: Leniency,
    ) {
        let error = result.err();
        let code = error.as_ref().and_then(cl::Error::get_code);
        if !code.is_some_and(|code| codes.contains(&code)) {
            let (actual, is_warning) = match &error {
                None => ("actual CL_SUCCESS".into(), leniency == Leniency::Success),
                Some(error) => {
                    (format!("but {error}"), leniency == Leniency::OtherCode && code.is_some())
                }
            };
            let expected =
                Vec::from_iter(codes.iter().map(|&code| get_error_name(code))).join(" or ");
            self.record_in_mode(
                create_mode(if is_warning { Category::Warn } else { Category::Call }, description),
                format_args!("{description}: expected {expected}, {actual}"),
            );
        }
        let failure = match &self.usability_probe {
            Some(probe) if probe.has_failed.get() => None,
            Some(probe) => self.find_failure(&probe.body).inspect(|_| probe.has_failed.set(true)),
            None if error
                .as_ref()
                .is_some_and(|error| error.get_call_name().starts_with("clEnqueue")) =>
            {
                self.find_failure(&|check| check.check_queue_usable("a copy", check.queue))
            }
            None => None,
        };
        // An invalid call that the driver accepted may have changed anything.
        if let (Some(message), Some(_)) = (failure, error) {
            self.record_unusable(description, message);
        }
    }

    /// Checks that `action` returns each case's error code when those parameters of `call` are NULL
    /// or 0, and that it succeeds unmodified before and after. `action` applies its argument to the
    /// object that makes the call.
    pub fn check_null_arguments(
        &self,
        call: &'static str,
        cases: &[(ParameterNames, i32)],
        action: &dyn Fn(ArgumentOverride) -> cl::Result<()>,
    ) -> CheckResult {
        action(ArgumentOverride::NONE)?;
        for &(parameters, code) in cases {
            let description = format!("{call}({} = 0)", parameters.join(" = 0, "));
            let result = action(ArgumentOverride::new(call, parameters));
            let is_rejected = result.is_err();
            self.check_error_code(&description, result, code);
            if is_rejected && let Err(error) = action(ArgumentOverride::NONE) {
                self.record_unusable(&description, error);
            }
        }
        Ok(())
    }
}
