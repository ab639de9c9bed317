//! Exit statuses, and the mapping of each layer's errors to them.

use crate::{
    checks::selection::SelectionError,
    config::OptionError,
    runner::{RunError, store::StoreError},
};
use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Expected = 0,
    Unexpected = 1,
    /// Also for an invalid input file, or results that cannot be written.
    Usage = 2,
    NoDevice = 3,
    Internal = 4,
    AllSkipped = 77,
}

/// Ends a command with this status, and this message on standard error.
pub struct CliError(pub ExitStatus, pub String);

impl CliError {
    pub fn from_usage(message: impl Display) -> Self {
        Self(ExitStatus::Usage, message.to_string())
    }
}

macro_rules! impl_from_usage_errors {
    ($($error:ty),*) => {
        $(impl From<$error> for CliError {
            fn from(error: $error) -> Self {
                Self::from_usage(error)
            }
        })*
    };
}
impl_from_usage_errors!(OptionError, SelectionError, StoreError);

impl From<lexopt::Error> for CliError {
    fn from(error: lexopt::Error) -> Self {
        Self::from_usage(format!("{error}; see clcheck --help"))
    }
}

impl From<RunError> for CliError {
    fn from(error: RunError) -> Self {
        let (status, hint) = match error {
            RunError::Cancelled => (ExitStatus::Unexpected, ""),
            RunError::Store(_) => (ExitStatus::Usage, ""),
            RunError::NoDevice(_) => {
                (ExitStatus::NoDevice, "\nclcheck doctor shows the first step that fails")
            }
            RunError::Internal(_) => (ExitStatus::Internal, ""),
        };
        Self(status, format!("{error}{hint}"))
    }
}
