//! A scripted worker with no driver, and an observer that logs events, for the scheduler's tests.

use crate::{
    outcome::{Outcome, Status},
    runner::{
        Record, RunEvent, RunObserver,
        worker::{ActiveBuild, AttemptRequest, ProbeRequest, Worker, WorkerError},
    },
};
use std::sync::{Arc, Mutex};

pub type AttemptResult = Result<Outcome, WorkerError>;

/// Gets the request, the number of earlier attempts at that check, and the observer.
pub type AttemptScript = fn(&AttemptRequest, usize, &dyn RunObserver) -> AttemptResult;

/// Clones share `requests`.
#[derive(Clone)]
pub struct FakeWorker {
    pub script: AttemptScript,
    pub open_error: Option<WorkerError>,
    /// `open_error` applies once the worker has made this many attempts.
    pub attempts_before_open_error: usize,
    pub probe_error: Option<WorkerError>,
    pub requests: Arc<Mutex<Vec<AttemptRequest>>>,
}

impl FakeWorker {
    pub fn new(script: AttemptScript) -> Self {
        Self {
            script,
            open_error: None,
            attempts_before_open_error: 0,
            probe_error: None,
            requests: Arc::default(),
        }
    }

    pub fn list_requests(&self) -> Vec<AttemptRequest> {
        self.requests.lock().unwrap().clone()
    }
}

impl Worker for FakeWorker {
    fn open_driver(&mut self, _: &dyn RunObserver) -> Result<(), WorkerError> {
        self.open_error.clone().filter(|_| self.attempts_before_open_error == 0).map_or(Ok(()), Err)
    }

    fn run_attempt(
        &mut self,
        request: &AttemptRequest,
        observer: &dyn RunObserver,
    ) -> AttemptResult {
        let mut requests = self.requests.lock().unwrap();
        let attempt_count = requests.iter().filter(|other| other.name == request.name).count();
        requests.push(request.clone());
        drop(requests);
        self.attempts_before_open_error = self.attempts_before_open_error.saturating_sub(1);
        (self.script)(request, attempt_count, observer)
    }

    fn probe_builds(&mut self, _: &ProbeRequest, _: &dyn RunObserver) -> Result<(), WorkerError> {
        self.probe_error.clone().map_or(Ok(()), Err)
    }
}

pub fn return_status(status: Status) -> AttemptResult {
    Ok(Outcome::new(status, ""))
}

pub fn create_crash(active_builds: &[&str]) -> WorkerError {
    let active_builds = active_builds
        .iter()
        .map(|&check| ActiveBuild { check: check.into(), program: format!("p-{check}") })
        .collect();
    WorkerError::Terminated { status: Status::Crash, message: "SIGSEGV".into(), active_builds }
}

#[derive(Default)]
pub struct EventLog {
    /// The start, result and abort events, such as `start a` and `pass a`.
    pub lines: Mutex<Vec<String>>,
    pub records: Mutex<Vec<Record>>,
    /// Cancels the run once there are this many records.
    pub max_record_count: Option<usize>,
}

impl RunObserver for EventLog {
    fn handle_event(&self, event: RunEvent) {
        let line = match event {
            RunEvent::CheckStarted { name, .. } => format!("start {name}"),
            RunEvent::CheckAborted => "abort".into(),
            RunEvent::CheckFinished(record) => {
                self.records.lock().unwrap().push(record.clone());
                format!("{} {}", record.outcome.status.name(), record.name)
            }
            _ => return,
        };
        self.lines.lock().unwrap().push(line);
    }

    fn is_cancelled(&self) -> bool {
        self.max_record_count == Some(self.records.lock().unwrap().len())
    }
}
