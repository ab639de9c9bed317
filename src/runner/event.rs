//! The one event type through which workers and the scheduler report to every front end.

use super::store::Record;
use crate::{log::Level, outcome::ResultDetails};
use serde::{Deserialize, Serialize};
use std::fmt;

/// `CheckStarted` and then `CheckFinished` or `CheckAborted` arrive in the order of the checks,
/// whichever worker runs them. An incident, or a check that the skips list excludes, has only
/// `CheckFinished`.
#[derive(Clone, Copy, Debug)]
pub enum RunEvent<'a> {
    /// This is now the first check with no result. With one worker, it has yet to begin.
    CheckStarted {
        name: &'a str,
        device: usize,
    },
    /// `partial.inputs` of `total` inputs are verified; `total` is 0 for a check that counts none.
    /// With several workers, this may concern a check that has had no `CheckStarted` yet.
    Progress {
        name: &'a str,
        partial: &'a ResultDetails,
        total: u64,
    },
    /// A failed attempt or an incident, at once and in no particular order.
    FailureObserved(&'a Record),
    CheckFinished(&'a Record),
    /// The started check gets no result, through no fault of the driver.
    CheckAborted,
    /// Sent about ten times a second while a worker is silent, to drive timers.
    Tick,
    Log(&'a LogRecord),
    Doctor(&'a DoctorEvent),
}

/// Receives the events of a run, from any thread.
pub trait RunObserver: Sync {
    fn handle_event(&self, event: RunEvent);

    fn is_cancelled(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogRecord {
    /// A log level, or `driver` for the driver's own output.
    pub label: String,
    pub text: String,
}

impl LogRecord {
    pub fn new(level: Level, text: impl Into<String>) -> Self {
        Self { label: level.get_name().into(), text: text.into() }
    }

    /// For what the driver printed outside any check. `None` if that is blank.
    pub fn from_driver_output(output: &str) -> Option<Self> {
        let text = output.trim_end();
        (!text.is_empty()).then(|| Self { label: "driver".into(), text: text.into() })
    }
}

impl fmt::Display for LogRecord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.label, self.text)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum DoctorEvent {
    /// Sent before the step, so that a crash or hang can be attributed to it.
    StepStarted(String),
    Output(String),
}
