//! The outcome of a check: its status, and the failures and measurements behind it.

mod details;
mod signature;

pub use details::{
    FailingCase, Failure, MAX_STORED_FAILURES, ProfileBin, ResultDetails, WorstCase,
};
pub use signature::{Category, FailureMode, Signature};

use crate::{cl, program::BuildError};
use serde::{Deserialize, Serialize};
use std::fmt::Display;

/// How a check ended, regardless of any baseline. Ordered by increasing severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Status {
    Skip,
    Pass,
    Warn,
    Fail,
    Timeout,
    Crash,
}

impl Status {
    pub const ALL: [Self; 6] =
        [Self::Skip, Self::Pass, Self::Warn, Self::Fail, Self::Timeout, Self::Crash];

    pub fn name(self) -> &'static str {
        ["skip", "pass", "warn", "fail", "timeout", "crash"][self as usize]
    }

    /// The inverse of `name`, ignoring letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(name))
    }

    pub fn is_failure(self) -> bool {
        self >= Self::Fail
    }
}

impl TryFrom<String> for Status {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("unknown status")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// The reason for any status but `Pass`.
    #[serde(default)]
    pub message: String,
    #[serde(flatten)]
    pub findings: ResultDetails,
}

impl Outcome {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), findings: ResultDetails::default() }
    }

    /// The modes of the failures and warnings, and the status where those do not account for it.
    pub fn compute_signature(&self) -> Signature {
        let category = match self.status {
            Status::Skip => Some(Category::Skip),
            Status::Warn if self.findings.failures.is_empty() => Some(Category::Warn),
            Status::Fail if !self.findings.has_failures() => Some(Category::Call),
            Status::Timeout => Some(Category::Timeout),
            Status::Crash => Some(Category::Crash),
            _ => None,
        };
        let modes = self.findings.failures.iter().map(|failure| failure.mode.clone());
        Signature(modes.chain(category.map(FailureMode::from)).collect())
    }
}

/// The status and the message are those of the first failure or warning, if there is one.
impl From<ResultDetails> for Outcome {
    fn from(findings: ResultDetails) -> Self {
        let (status, message) =
            match findings.failures.iter().min_by_key(|failure| failure.is_warning()) {
                Some(first) if first.is_warning() => (Status::Warn, first.description.clone()),
                Some(first) => (Status::Fail, first.description.clone()),
                None => (Status::Pass, String::new()),
            };
        Self { status, message, findings }
    }
}

/// Why a check ends early.
#[derive(Clone, Debug)]
pub enum EarlyExit {
    /// Names the missing capability.
    Skip(String),
    Fail(Box<Failure>),
}

impl EarlyExit {
    pub fn from_missing_capability(capability: impl Display) -> Self {
        Self::Skip(format!("needs {capability}"))
    }

    /// Appends `context` to the description of a failure.
    pub fn with_context(mut self, context: impl Display) -> Self {
        if let Self::Fail(failure) = &mut self {
            failure.description += &format!(", in {context}");
        }
        self
    }

    /// Sets the mode of a failure.
    pub fn with_mode(mut self, mode: impl Into<FailureMode>) -> Self {
        if let Self::Fail(failure) = &mut self {
            failure.mode = mode.into();
        }
        self
    }

    pub fn from_failure(description: impl Into<String>, clause: impl Into<String>) -> Self {
        Self::Fail(Box::new(Failure::new(description, clause)))
    }
}

impl From<cl::Error> for EarlyExit {
    fn from(error: cl::Error) -> Self {
        Self::from_failure(error.to_string(), format!("OpenCL API, {}", error.get_call_name()))
            .with_mode(FailureMode::new(Category::Call, error.get_call_name()))
    }
}

impl From<BuildError> for EarlyExit {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Unsupported(capability) => Self::Skip(format!("needs {capability}")),
            _ => Self::from_failure(
                error.to_string(),
                "OpenCL API, \"Building Program Executables\"",
            )
            .with_mode(Category::Build),
        }
    }
}

impl From<EarlyExit> for Outcome {
    fn from(exit: EarlyExit) -> Self {
        match exit {
            EarlyExit::Skip(reason) => Self::new(Status::Skip, reason),
            EarlyExit::Fail(failure) => {
                ResultDetails { failures: vec![*failure], ..ResultDetails::default() }.into()
            }
        }
    }
}
