//! Records the failures and warnings of a check, each with the mode that baselines compare.
//!
//! A mode's subject is the `subject` or `description` of an assertion. It must be the same for every
//! seed, host and driver build. A value that varies goes last, in square brackets, which are left
//! out of the mode: `clCreateBuffer above the limit [size 4096]`.

use super::{CheckContext, CheckResult};
use crate::{
    framework::launch::GuardError,
    outcome::{Category, EarlyExit, Failure, FailureMode, ResultDetails},
};
use std::{
    cell::RefCell,
    fmt::{Debug, Display},
};

/// Omitted from subjects, to keep signatures short.
const STOP_WORDS: [&str; 11] =
    ["a", "an", "the", "of", "with", "that", "for", "on", "in", "is", "its"];

#[derive(Default)]
pub struct Findings {
    pub(super) details: RefCell<ResultDetails>,
    /// The label and the subject of each enclosing case, outermost first.
    cases: RefCell<Vec<(String, String)>>,
}

fn strip_values(description: &str) -> &str {
    description.split_once(" [").map_or(description, |(subject, _)| subject)
}

/// Creates the mode for the `subject` or `description` of an assertion.
pub fn create_mode(category: Category, subject: impl Display) -> FailureMode {
    let text = subject.to_string();
    let words =
        Vec::from_iter(strip_values(&text).split(' ').filter(|word| !STOP_WORDS.contains(word)));
    FailureMode::new(category, &words.join(" "))
}

/// Inserts `prefix` before the subject of `mode`.
pub fn prefix_subject(prefix: &str, mode: &FailureMode) -> FailureMode {
    let text = mode.to_string();
    let after_category = text.trim_start_matches(char::is_alphabetic);
    create_mode(mode.category, format_args!("{prefix} {after_category}"))
}

impl CheckContext<'_> {
    fn add_failure(&self, mut failure: Failure) {
        for (label, subject) in self.findings.cases.borrow().iter().rev() {
            let line_end = failure.description.find('\n').unwrap_or(failure.description.len());
            failure.description.insert_str(line_end, &format!(", in {label}"));
            if !subject.is_empty() {
                failure.mode = prefix_subject(subject, &failure.mode);
            }
        }
        self.findings.details.borrow_mut().add_failures([failure]);
        // The runner must have the failure in case a later call crashes.
        self.send_heartbeat();
    }

    /// Records a failure, or a warning if the category of `mode` is `Warn`.
    pub fn record_in_mode(&self, mode: FailureMode, message: impl Display) {
        self.add_failure(Failure::new(message.to_string(), self.clause).with_mode(mode));
    }

    pub fn record_failure(&self, subject: impl Display, message: impl Display) {
        self.record_in_mode(create_mode(Category::Wrong, subject), message);
    }

    /// Records the failure in `early_exit`, if it is one, so that the body can continue.
    pub fn record_early_exit(&self, early_exit: EarlyExit) {
        if let EarlyExit::Fail(failure) = early_exit {
            self.add_failure(*failure);
        }
    }

    /// Runs one of several independent cases: an `Err` ends only that case. `label` is added to the
    /// messages but not to the modes, so it may depend on the seed or the device.
    pub fn run_case(&self, label: impl Display, body: impl FnOnce() -> CheckResult) {
        self.findings.cases.borrow_mut().push((label.to_string(), String::new()));
        self.finish_case(body());
    }

    /// As `run_case`, and `description` is also added to the modes.
    pub fn run_subtest(&self, description: impl Display, body: impl FnOnce() -> CheckResult) {
        let label = description.to_string();
        let subject = strip_values(&label).into();
        self.findings.cases.borrow_mut().push((label, subject));
        self.finish_case(body());
    }

    fn finish_case(&self, result: CheckResult) {
        result.unwrap_or_else(|early_exit| self.record_early_exit(early_exit));
        self.findings.cases.borrow_mut().pop();
    }

    /// Creates a failure of the mode `wrong` for the body to return, when it cannot continue.
    pub fn abort_with(&self, message: impl Display) -> EarlyExit {
        EarlyExit::from_failure(message.to_string(), self.clause)
    }

    pub fn abort_on_guard(&self, error: GuardError) -> EarlyExit {
        self.abort_with(error).with_mode(Category::Overrun)
    }

    /// Records `message` as a failure unless `condition` is true.
    pub fn check_true(&self, subject: impl Display, condition: bool, message: impl Display) {
        if !condition {
            self.record_failure(subject, message);
        }
    }

    /// For a rule that the specification only implies, or that the CTS does not enforce.
    pub fn warn_unless(&self, subject: impl Display, condition: bool, message: impl Display) {
        if !condition {
            self.record_in_mode(create_mode(Category::Warn, subject), message);
        }
    }

    pub fn check_equal<T: PartialEq + Debug>(
        &self,
        description: impl Display,
        actual: T,
        expected: T,
    ) {
        self.check_true(
            &description,
            actual == expected,
            format_args!("{description}: expected {expected:?}, actual {actual:?}"),
        );
    }

    pub fn check_bytes(&self, description: impl Display, actual: &[u8], expected: &[u8]) {
        if let Some(difference) = describe_first_difference(actual, expected) {
            self.record_failure(&description, format_args!("{description}: {difference}"));
        }
    }
}

/// Returns `None` if the slices are equal.
pub fn describe_first_difference(actual: &[u8], expected: &[u8]) -> Option<String> {
    let size = actual.len();
    if size != expected.len() {
        return Some(format!("expected {} bytes, actual {size}", expected.len()));
    }
    // The comparison of whole slices is much faster than the search.
    let index = (actual != expected).then(|| (0..size).find(|&i| actual[i] != expected[i]))??;
    let (actual, expected) = (actual[index], expected[index]);
    Some(format!("byte {index} of {size}: expected {expected:#04x}, actual {actual:#04x}"))
}

#[cfg(test)]
#[test]
fn subject_omits_stop_words_and_bracketed_values() {
    let mode = create_mode(Category::Call, "clCreateBuffer with a region[1] above [size 7]");
    assert_eq!(mode.to_string(), "call:clcreatebuffer-region-1-above");
    assert_eq!(
        prefix_subject("binary", &mode.with_width(4)).to_string(),
        "call:binary-clcreatebuffer-region-1-above-4"
    );
    assert_eq!(prefix_subject("binary", &Category::Build.into()).to_string(), "build:binary");
}
