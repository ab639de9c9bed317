//! The errors that end a run before its last check.

use super::store::StoreError;
use std::fmt;

#[derive(Debug)]
pub enum RunError {
    /// By a signal, or at the request of the embedding program.
    Cancelled,
    Store(StoreError),
    NoDevice(String),
    /// A failure of clcheck itself, which says nothing about the driver.
    Internal(String),
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("interrupted"),
            Self::Store(error) => error.fmt(f),
            Self::NoDevice(reason) => f.write_str(reason),
            Self::Internal(reason) => write!(f, "internal error: {reason}"),
        }
    }
}

impl std::error::Error for RunError {}

impl From<StoreError> for RunError {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}
