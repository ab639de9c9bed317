//! What the scheduler requires of a worker.

use crate::{
    outcome::{Outcome, ResultDetails, Status},
    runner::{RunError, RunObserver, Shard},
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// After an error, or a check that leaves the context unusable, `open_driver` starts afresh.
pub trait Worker {
    /// Does nothing if the driver is open already.
    fn open_driver(&mut self, observer: &dyn RunObserver) -> Result<(), WorkerError>;

    fn run_attempt(
        &mut self,
        request: &AttemptRequest,
        observer: &dyn RunObserver,
    ) -> Result<Outcome, WorkerError>;

    /// A worker whose termination would end the run has nothing to probe.
    fn probe_builds(&mut self, _: &ProbeRequest, _: &dyn RunObserver) -> Result<(), WorkerError> {
        Ok(())
    }

    /// Returns what the driver has printed since the previous call.
    fn take_output(&mut self) -> String {
        String::new()
    }

    /// Closes the driver. `Terminated` means that it crashed or hung in doing so.
    fn shut_down(&mut self, _: &dyn RunObserver) -> Result<(), WorkerError> {
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttemptRequest {
    pub name: String,
    pub device: usize,
    pub part: Shard,
    /// This check and those after it, if their programs may be built in the background.
    pub precompiled_checks: Vec<String>,
    /// The progress from which a sweep continues.
    pub checkpoint: ResultDetails,
    /// Compile no kernel of another check.
    pub is_isolated: bool,
    /// Release the context afterwards, so that a fault in doing so is attributed to a check.
    pub is_last: bool,
}

/// Compiles the shared programs of the named checks, and executes none of their code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProbeRequest {
    pub device: usize,
    pub names: Vec<String>,
}

/// A program in the compiler, and the check that it is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveBuild {
    pub check: String,
    pub program: String,
}

#[derive(Clone, Debug)]
pub enum WorkerError {
    /// The driver crashed or hung. `active_builds` are those of the background thread or a probe.
    Terminated {
        status: Status,
        message: String,
        active_builds: Vec<ActiveBuild>,
    },
    /// The worker replied with an error, such as a driver that does not load.
    RequestFailed(String),
    /// A bug in clcheck.
    Panicked(String),
    /// The operating system did not create the process or thread.
    SpawnFailed(String),
    Cancelled,
}

impl WorkerError {
    pub(super) fn from_termination(status: Status, message: impl Into<String>) -> Self {
        Self::Terminated { status, message: message.into(), active_builds: Vec::new() }
    }
}

impl fmt::Display for WorkerError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Terminated { message, .. }
            | Self::RequestFailed(message)
            | Self::Panicked(message) => f.write_str(message),
            Self::SpawnFailed(reason) => {
                write!(f, "cannot start a worker: {reason}; --in-process needs none")
            }
            Self::Cancelled => f.write_str("interrupted"),
        }
    }
}

/// For an error that no check's result can take.
impl From<WorkerError> for RunError {
    fn from(error: WorkerError) -> Self {
        match error {
            WorkerError::Cancelled => Self::Cancelled,
            WorkerError::Panicked(_) | WorkerError::SpawnFailed(_) => {
                Self::Internal(error.to_string())
            }
            _ => Self::NoDevice(error.to_string()),
        }
    }
}
