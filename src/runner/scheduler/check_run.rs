//! Runs one check on one worker, and carries out the actions of the retry policy.

use super::{Scheduler, WorkerRole};
use crate::{
    outcome::{Outcome, ResultDetails, Status},
    runner::{
        Record, RunEvent, RunObserver,
        progress::ProgressTracker,
        retry::{Attempt, History, RetryAction, choose_next_action},
        shard::ScheduledCheck,
        store::OPEN_INCIDENT,
        worker::{ActiveBuild, AttemptRequest, ProbeRequest, Worker, WorkerError},
    },
};
use std::{sync::atomic::Ordering::Relaxed, time::Instant};

/// How many checks, the current one included, a worker may compile programs for in advance.
const MAX_LOOK_AHEAD: usize = 128;
/// A check is recorded as `crash` after this many runs terminated during it without progress.
const MAX_ABORTED_RUNS: u32 = 2;
/// The run stops after this many consecutive failures to open the driver.
const MAX_OPEN_FAILURES: u32 = 3;

impl Scheduler<'_> {
    /// Makes attempts until the retry policy gives a record. After an error the check has no
    /// result, so a resumed run tries it again.
    pub(super) fn run_check(
        &self,
        worker: &mut dyn Worker,
        role: WorkerRole,
        index: usize,
        is_last: bool,
    ) -> Result<Record, WorkerError> {
        let (checks, initial_state) = (&self.schedule.checks, self.schedule.initial_state);
        let check = &checks[index];
        let checkpoint = initial_state.checkpoint.get_for_check(&check.name, check.device);
        let tracker = ProgressTracker::new(self, &checkpoint.partial);
        let create_request = |checkpoint: ResultDetails, is_isolated: bool| {
            let precompiles =
                !(is_isolated || role.is_parallel || self.is_precompile_disabled.load(Relaxed));
            let look_ahead = checks[index..].iter().take_while(|next| next.device == check.device);
            let look_ahead = look_ahead.take(if precompiles { MAX_LOOK_AHEAD } else { 0 });
            AttemptRequest {
                name: check.name.clone(),
                device: check.device,
                part: check.part,
                precompiled_checks: look_ahead.map(|next| next.name.clone()).collect(),
                checkpoint,
                is_isolated,
                is_last,
            }
        };

        let was_aborted = checkpoint.aborted_run_count > 0;
        let mut stored_failure = initial_state.merge_observed_failures(&check.name, check.device);
        let is_fatal = checkpoint.aborted_run_count >= MAX_ABORTED_RUNS;
        if is_fatal {
            let message = "the whole run, or the machine, went down twice during this check";
            let crash = check.create_record(Outcome::new(Status::Crash, message));
            stored_failure =
                stored_failure.into_iter().chain([crash]).reduce(Record::with_later_attempt);
        }
        let first = match stored_failure {
            Some(record) => Attempt { record, is_isolated: was_aborted, active_builds: Vec::new() },
            None => {
                self.open_worker(worker, role, check)?;
                self.run_attempt(
                    worker,
                    &create_request(checkpoint.partial, was_aborted),
                    &tracker,
                )?
            }
        };
        let mut history = History { first, second: None, has_probe_terminated: None };
        let record = loop {
            let action = match self.schedule.allows_retries && !is_fatal {
                true => choose_next_action(&history, self.schedule.header),
                false => RetryAction::Finish(history.merge_attempts()),
            };
            let needs_worker =
                matches!(action, RetryAction::Retry { .. } | RetryAction::ProbeBuilds(_));
            match if needs_worker { self.open_worker(worker, role, check) } else { Ok(()) } {
                Err(error @ (WorkerError::Cancelled | WorkerError::Panicked(_))) => {
                    return Err(error);
                }
                // The failure that was observed stands without a retry.
                Err(_) => break history.merge_attempts(),
                Ok(()) => {}
            }
            match action {
                RetryAction::Retry { is_isolated } => {
                    let request = create_request(tracker.rewind_progress(), is_isolated);
                    history.second = Some(self.run_attempt(worker, &request, &tracker)?);
                }
                RetryAction::ProbeBuilds(names) => {
                    history.has_probe_terminated = Some(self.run_probe(worker, check, names)?);
                }
                RetryAction::Finish(record) => break record,
                RetryAction::FinishAndSerializeBuilds(record) => {
                    self.is_precompile_disabled.store(true, Relaxed);
                    break record;
                }
            }
        };
        Ok(Record { aborted_runs: checkpoint.total_aborted_run_count, ..record })
    }

    /// Opens the driver unless it is open. A failure that does not stop the run is an incident.
    pub(super) fn open_worker(
        &self,
        worker: &mut dyn Worker,
        role: WorkerRole,
        check: &ScheduledCheck,
    ) -> Result<(), WorkerError> {
        let report_incident =
            |incident: &Record| self.handle_event(RunEvent::FailureObserved(incident));
        let (mut first_incident, mut failure_count) = (None, 0);
        while let Err(error) = worker.open_driver(self) {
            let status = match error {
                WorkerError::Terminated { status, .. } => status,
                WorkerError::RequestFailed(_) if !role.is_parallel => Status::Fail,
                _ => return Err(error),
            };
            let record = check.create_record(Outcome::new(status, error.to_string()));
            let incident =
                Record { output: worker.take_output(), ..record.into_incident(OPEN_INCIDENT) };
            failure_count += 1;
            if role.is_parallel {
                report_incident(&incident);
                return Err(error);
            } else if failure_count == MAX_OPEN_FAILURES {
                return Err(WorkerError::RequestFailed(format!(
                    "the driver no longer opens: {error}"
                )));
            }
            first_incident.get_or_insert(incident);
        }
        first_incident.iter().for_each(report_incident);
        Ok(())
    }

    fn run_attempt(
        &self,
        worker: &mut dyn Worker,
        request: &AttemptRequest,
        tracker: &ProgressTracker,
    ) -> Result<Attempt, WorkerError> {
        let start_time = Instant::now();
        let reply = worker.run_attempt(request, tracker);
        let output = worker.take_output();
        let (outcome, active_builds) = match reply {
            Ok(outcome) => (outcome, Vec::new()),
            Err(WorkerError::Terminated { status, message, active_builds }) => (
                Outcome { status, message, findings: tracker.get_latest_progress() },
                active_builds,
            ),
            Err(error) => return Err(error),
        };
        let AttemptRequest { ref name, device, part, is_isolated, .. } = *request;
        let record =
            Record { output, ..Record::new(name, device, part, outcome, start_time.elapsed()) };
        if record.outcome.status.is_failure() {
            self.handle_event(RunEvent::FailureObserved(&record));
        }
        Ok(Attempt { record, is_isolated, active_builds })
    }

    /// Returns whether a program terminated the worker, which is then an incident.
    fn run_probe(
        &self,
        worker: &mut dyn Worker,
        check: &ScheduledCheck,
        names: Vec<String>,
    ) -> Result<bool, WorkerError> {
        let reply = worker.probe_builds(&ProbeRequest { device: check.device, names }, self);
        let output = worker.take_output();
        match reply {
            Err(WorkerError::Terminated { status, message, mut active_builds }) => {
                let Some(ActiveBuild { check: name, program }) = active_builds.pop() else {
                    return Ok(false);
                };
                let record =
                    Record { name, output, ..check.create_record(Outcome::new(status, message)) };
                self.handle_event(RunEvent::FailureObserved(
                    &record.into_program_incident(&program),
                ));
                Ok(true)
            }
            Ok(()) | Err(WorkerError::RequestFailed(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
