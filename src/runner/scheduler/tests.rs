//! The scheduler against a fake worker.

use super::{
    fake_worker::{EventLog, FakeWorker, create_crash, return_status},
    *,
};
use crate::{
    config::Options,
    outcome::{Failure, ResultDetails},
    runner::{Shard, store::Checkpoint},
};
use std::time::Duration;

/// A run whose secondary workers are copies of `secondary`, or else of `primary`.
struct Scenario {
    checks: Vec<ScheduledCheck>,
    primary: FakeWorker,
    secondary: Option<FakeWorker>,
    max_workers: usize,
    header: Header,
    initial_state: RunState,
    allows_retries: bool,
    log: EventLog,
}

impl Scenario {
    /// The checks are named `0`, `1` and so on. With several workers, each is its own batch.
    fn new(check_count: usize, max_workers: usize, primary: FakeWorker) -> Self {
        let create_check = |index: usize| ScheduledCheck {
            name: index.to_string(),
            device: 0,
            part: Shard::WHOLE,
            batch_id: (max_workers > 1).then_some(index),
        };
        let checks = (0..check_count).map(create_check).collect();
        let (secondary, initial_state, log) = Default::default();
        let header = Header::new(Options::default(), Vec::new(), Shard::WHOLE, Default::default());
        let allows_retries = true;
        Self { checks, primary, secondary, max_workers, header, initial_state, allows_retries, log }
    }

    fn run_checks(&mut self) -> Result<(), RunError> {
        let secondary = self.secondary.clone().unwrap_or(self.primary.clone());
        let create_secondary = || Box::new(secondary.clone()) as Box<dyn Worker>;
        let pool = WorkerPool {
            primary: &mut self.primary,
            max_size: self.max_workers,
            create_secondary: Some(&create_secondary),
        };
        let schedule = Schedule {
            checks: self.checks.clone(),
            header: &self.header,
            initial_state: &self.initial_state,
            allows_retries: self.allows_retries,
        };
        run_schedule(schedule, pool, &self.log)
    }

    fn format_events(&self) -> String {
        self.log.lines.lock().unwrap().join(", ")
    }

    fn get_record(&self, index: usize) -> Record {
        self.log.records.lock().unwrap()[index].clone()
    }
}

fn create_passing_worker() -> FakeWorker {
    FakeWorker::new(|_, _, _| return_status(Status::Pass))
}

#[test]
fn events_keep_their_order_for_any_worker_count() {
    let events = [1, 2, 5].map(|max_workers| {
        let worker = FakeWorker::new(|request, _, _| {
            let index: u64 = request.name.parse().unwrap();
            thread::sleep(Duration::from_micros(index * 7 % 5 * 300));
            if index % 9 == 4 { Err(create_crash(&[])) } else { return_status(Status::Pass) }
        });
        let mut scenario = Scenario::new(40, max_workers, worker);
        scenario.run_checks().unwrap();
        scenario.format_events()
    });
    assert!(events[0].starts_with("start 0, pass 0, start 1,") && events[0].contains("crash 13"));
    assert_eq!([&events[1], &events[2]], [&events[0]; 2]);
}

#[test]
fn workers_run_concurrently() {
    static BARRIER: std::sync::Barrier = std::sync::Barrier::new(2);
    let worker = FakeWorker::new(|_, _, _| {
        BARRIER.wait();
        return_status(Status::Pass)
    });
    let mut scenario = Scenario::new(2, 2, worker);
    scenario.run_checks().unwrap();
    assert_eq!(scenario.format_events(), "start 0, pass 0, start 1, pass 1");
}

#[test]
fn primary_worker_takes_over_from_secondaries_that_cannot_open() {
    for attempts_before_open_error in [0, 1] {
        let mut scenario = Scenario::new(20, 3, create_passing_worker());
        let open_error = Some(WorkerError::RequestFailed("device busy".into()));
        scenario.secondary =
            Some(FakeWorker { open_error, attempts_before_open_error, ..scenario.primary.clone() });
        scenario.run_checks().unwrap();
        assert_eq!(scenario.format_events().matches("pass").count(), 20);
        assert_eq!(scenario.primary.list_requests().len(), 20);
    }
}

#[test]
fn driver_that_no_longer_opens_stops_the_run_and_fails_no_check() {
    let open_error = Some(WorkerError::RequestFailed("no device".into()));
    let worker =
        FakeWorker { open_error, attempts_before_open_error: 1, ..create_passing_worker() };
    let mut scenario = Scenario::new(6, 1, worker);
    assert!(matches!(scenario.run_checks(), Err(RunError::NoDevice(_))));
    assert_eq!(scenario.format_events(), "start 0, pass 0, start 1, abort");
}

#[test]
fn panic_is_an_internal_error_and_the_other_checks_run() {
    let worker = FakeWorker::new(|request, _, _| match request.name.as_str() {
        "1" => Err(WorkerError::Panicked("overflow".into())),
        _ => return_status(Status::Pass),
    });
    let mut scenario = Scenario::new(3, 1, worker);
    assert_eq!(scenario.run_checks().unwrap_err().to_string(), "internal error: 1: overflow");
    assert_eq!(scenario.format_events(), "start 0, pass 0, start 1, abort, start 2, pass 2");
}

#[test]
fn spawn_failure_is_an_internal_error_and_fails_no_check() {
    let open_error = Some(WorkerError::SpawnFailed("out of memory".into()));
    let mut scenario = Scenario::new(3, 1, FakeWorker { open_error, ..create_passing_worker() });
    assert!(matches!(scenario.run_checks(), Err(RunError::Internal(_))));
    assert_eq!(scenario.format_events(), "start 0, abort");
}

#[test]
fn cancellation_aborts_the_started_check() {
    let mut scenario = Scenario::new(3, 1, create_passing_worker());
    scenario.log.max_record_count = Some(1);
    assert!(matches!(scenario.run_checks(), Err(RunError::Cancelled)));
    assert_eq!(scenario.format_events(), "start 0, pass 0, start 1, abort");
    assert_eq!(scenario.primary.list_requests().len(), 1);
}

#[test]
fn skipped_check_reaches_no_worker() {
    let mut scenario = Scenario::new(2, 1, create_passing_worker());
    scenario.header.expectations.skips.push("1".into());
    scenario.run_checks().unwrap();
    assert_eq!(scenario.format_events(), "skip 1, start 0, pass 0");
}

#[test]
fn retry_starts_from_the_last_progress_before_a_failure() {
    let worker = FakeWorker::new(|request, _, observer| {
        for (inputs, failures) in [(10, vec![]), (20, vec![Failure::new("mismatch", "clause")])] {
            let partial = &ResultDetails { inputs, failures, ..ResultDetails::default() };
            observer.handle_event(RunEvent::Progress { name: &request.name, partial, total: 30 });
        }
        return_status(Status::Fail)
    });
    for (allows_retries, expected_starts) in [(true, &[5, 10][..]), (false, &[5])] {
        let worker = FakeWorker::new(worker.script);
        let mut scenario = Scenario { allows_retries, ..Scenario::new(1, 1, worker) };
        scenario.initial_state.checkpoint.name = "0".into();
        scenario.initial_state.checkpoint.partial.inputs = 5;
        scenario.run_checks().unwrap();
        let requests = scenario.primary.list_requests();
        let starts = Vec::from_iter(requests.iter().map(|request| request.checkpoint.inputs));
        assert_eq!(starts, expected_starts);
    }
}

#[test]
fn background_builds_stay_off_after_a_suspected_race() {
    let worker =
        FakeWorker::new(|request, attempt_count, _| match (&*request.name, attempt_count) {
            ("0", 0) => Err(create_crash(&["1"])),
            _ => return_status(Status::Pass),
        });
    let mut scenario = Scenario::new(12, 2, worker);
    // Sequential checks before and after a parallel phase.
    for index in [0, 10, 11] {
        scenario.checks[index].batch_id = None;
    }
    scenario.run_checks().unwrap();
    let Outcome { status, message, .. } = scenario.get_record(0).outcome;
    assert!(status == Status::Crash && message.contains("thread-safe"));
    let requests = scenario.primary.list_requests();
    assert_eq!(requests[0].precompiled_checks.len(), 12);
    assert!(requests[1..].iter().all(|request| request.precompiled_checks.is_empty()));
}

#[test]
fn aborted_runs_isolate_the_check_and_then_count_as_its_crash() {
    let run_after_aborts = |aborted_run_count| {
        let mut scenario = Scenario::new(9, 4, create_passing_worker());
        scenario.secondary = Some(FakeWorker::new(|_, _, _| return_status(Status::Fail)));
        scenario.initial_state.checkpoint =
            Checkpoint { name: "0".into(), aborted_run_count, ..Default::default() };
        scenario.run_checks().unwrap();
        (scenario.primary.list_requests(), scenario.get_record(0).outcome.status)
    };
    let (requests, _) = run_after_aborts(1);
    assert!(requests.len() == 9 && requests[0].is_isolated && !requests[1].is_isolated);
    let (requests, status) = run_after_aborts(2);
    assert_eq!((requests.len(), status), (8, Status::Crash));
}

#[test]
fn last_check_of_each_device_releases_the_context() {
    let mut scenario = Scenario::new(4, 1, create_passing_worker());
    scenario.checks[0].batch_id = Some(0);
    scenario.checks[2..].iter_mut().for_each(|check| check.device = 1);
    scenario.run_checks().unwrap();
    let requests = scenario.primary.list_requests();
    assert_eq!(
        Vec::from_iter(requests.iter().map(|request| request.is_last)),
        [false, true, false, true]
    );
}

#[test]
fn crashing_program_is_reported_once_unless_its_check_crashes_in_isolation() {
    let worker = FakeWorker::new(|request, _, _| match (&*request.name, request.is_isolated) {
        ("2", _) | (_, false) => Err(create_crash(&[])),
        _ => return_status(Status::Pass),
    });
    for (program_owner, expected) in [
        ("1", "start 0, pass 0, start 1, crash program.p.1, pass 1, start 2, crash 2"),
        ("2", "start 0, pass 0, start 1, pass 1, start 2, crash 2"),
    ] {
        let probe_error = Some(create_crash(&[program_owner]));
        let mut scenario = Scenario::new(3, 1, FakeWorker { probe_error, ..worker.clone() });
        scenario.run_checks().unwrap();
        assert_eq!(scenario.format_events(), expected);
    }
}

#[test]
fn crash_keeps_the_failures_that_preceded_it() {
    let worker = FakeWorker::new(|request, _, observer| {
        let partial = &ResultDetails {
            failures: vec![Failure::new("mismatch", "clause")],
            ..ResultDetails::default()
        };
        let total = if request.name == "0" { 0 } else { 30 };
        observer.handle_event(RunEvent::Progress { name: &request.name, partial, total });
        Err(create_crash(&[]))
    });
    let mut scenario = Scenario::new(2, 1, worker);
    scenario.run_checks().unwrap();
    assert_eq!(
        [0, 1].map(|index| scenario.get_record(index).signature.to_string()),
        ["[wrong crash]"; 2]
    );
}
