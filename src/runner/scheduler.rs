//! The one run loop. It distributes checks over a pool of one or more workers.

mod check_run;
#[cfg(test)]
mod fake_worker;
#[cfg(test)]
mod tests;

use super::{
    Header, LogRecord, Record, RunError, RunEvent, RunObserver,
    sequencer::ResultSequencer,
    shard::ScheduledCheck,
    store::{CLOSE_INCIDENT, RunState},
    worker::{Worker, WorkerError},
};
use crate::{
    log::Level,
    outcome::{Outcome, Status},
    sys::lock_ignoring_poison,
};
use std::{
    collections::VecDeque,
    ops::Range,
    sync::{Mutex, OnceLock, atomic::AtomicBool},
    thread,
};

pub type WorkerFactory<'a> = &'a (dyn Fn() -> Box<dyn Worker> + Sync);

/// The primary worker runs on the calling thread, and lasts for the whole run. Each sequence of
/// compile-bound checks may add secondary workers, as one process builds one program at a time.
pub struct WorkerPool<'a> {
    pub primary: &'a mut dyn Worker,
    /// Includes the primary worker.
    pub max_size: usize,
    pub create_secondary: Option<WorkerFactory<'a>>,
}

pub struct Schedule<'a> {
    pub checks: Vec<ScheduledCheck>,
    pub header: &'a Header,
    /// What is known before the first check starts, from an earlier run or from opening the driver.
    pub initial_state: &'a RunState,
    pub allows_retries: bool,
}

/// Runs every check of `schedule`. After a worker's panic the other checks still run, and the
/// panic is returned at the end.
pub fn run_schedule(
    mut schedule: Schedule,
    mut pool: WorkerPool,
    observer: &dyn RunObserver,
) -> Result<(), RunError> {
    let expectations = &schedule.header.expectations;
    for check in schedule.checks.extract_if(.., |check| expectations.is_skipped(&check.name)) {
        let record = check.create_record(Outcome::new(Status::Skip, "listed in the skips"));
        observer.handle_event(RunEvent::CheckFinished(&record));
    }
    let Schedule { checks, initial_state, .. } = &schedule;
    let mut sequencer = ResultSequencer::new(checks, &initial_state.records, observer);
    for incident in initial_state.observed_failures.iter().filter(|record| record.is_incident()) {
        sequencer.add_incident(incident.clone());
    }
    let scheduler = Scheduler {
        schedule: &schedule,
        observer,
        sequencer: Mutex::new(sequencer),
        batches: Mutex::default(),
        error: OnceLock::new(),
        first_panic: OnceLock::new(),
        is_precompile_disabled: AtomicBool::new(false),
    };
    let get_phase = |check: &ScheduledCheck| (check.device, check.batch_id.is_some());
    let mut start = 0;
    for phase in checks.chunk_by(|a, b| get_phase(a) == get_phase(b)) {
        scheduler.run_phase(start..start + phase.len(), &mut pool);
        start += phase.len();
    }
    let is_complete = lock_ignoring_poison(&scheduler.sequencer).is_complete();
    if let Some(last_check) = checks.last().filter(|_| is_complete) {
        scheduler.shut_down_worker(pool.primary, last_check);
    }
    lock_ignoring_poison(&scheduler.sequencer).flush_events();

    let cancellation = (!is_complete).then_some(RunError::Cancelled);
    let Scheduler { error, first_panic, .. } = scheduler;
    error.into_inner().or(cancellation).or(first_panic.into_inner()).map_or(Ok(()), Err)
}

struct Scheduler<'a> {
    schedule: &'a Schedule<'a>,
    observer: &'a dyn RunObserver,
    sequencer: Mutex<ResultSequencer<'a>>,
    /// Ranges of checks, from the current phase, that no worker has taken.
    batches: Mutex<VecDeque<Range<usize>>>,
    /// Stops every worker.
    error: OnceLock<RunError>,
    first_panic: OnceLock<RunError>,
    is_precompile_disabled: AtomicBool,
}

#[derive(Clone, Copy)]
struct WorkerRole {
    /// Other workers keep the cores busy, so this one builds nothing in the background. If it
    /// cannot open the driver it leaves its checks to them: some drivers allow only one process.
    is_parallel: bool,
    /// The worker has no check on this device after the current phase.
    is_final_phase: bool,
}

/// Workers see the scheduler as their observer, so that one worker's error cancels the others.
impl RunObserver for Scheduler<'_> {
    fn handle_event(&self, event: RunEvent) {
        self.observer.handle_event(event);
        if let RunEvent::FailureObserved(record) = event
            && record.is_incident()
        {
            lock_ignoring_poison(&self.sequencer).add_incident(record.clone());
        }
    }

    fn is_cancelled(&self) -> bool {
        self.error.get().is_some() || self.observer.is_cancelled()
    }
}

impl Scheduler<'_> {
    /// Runs adjacent checks of one device, of which all or none are compile-bound.
    fn run_phase(&self, phase: Range<usize>, pool: &mut WorkerPool) {
        let checks = &self.schedule.checks;
        let batches = checks[phase.clone()].chunk_by(|a, b| a.batch_id == b.batch_id);
        let batches = VecDeque::from_iter(batches.scan(phase.start, |end, batch| {
            *end += batch.len();
            Some(*end - batch.len()..*end)
        }));
        // Each worker pays for the driver's start-up, which some drivers serialize. After an
        // aborted run, only one worker can tell which check terminates the machine.
        let worker_count = match self.schedule.initial_state.checkpoint.aborted_run_count {
            0 => pool.max_size.min((2 * batches.len()).isqrt()),
            _ => 1,
        };
        *lock_ignoring_poison(&self.batches) = batches;

        let last_check = &checks[phase.end - 1];
        let is_final_phase =
            checks.get(phase.end).is_none_or(|next| next.device != last_check.device);
        if worker_count > 1 {
            thread::scope(|scope| {
                for create_worker in (1..worker_count).filter_map(|_| pool.create_secondary) {
                    // The other workers take the share of a thread that cannot be spawned.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || {
                        let role = WorkerRole { is_parallel: true, is_final_phase: true };
                        let mut worker = create_worker();
                        // It takes no batch until it is ready, as opening may be slow.
                        if self.open_worker(&mut *worker, role, last_check).is_ok() {
                            self.run_batches(&mut *worker, role);
                        }
                        self.shut_down_worker(&mut *worker, last_check);
                    });
                }
                self.run_batches(pool.primary, WorkerRole { is_parallel: true, is_final_phase });
            });
        }
        self.run_batches(pool.primary, WorkerRole { is_parallel: false, is_final_phase });
    }

    fn run_batches(&self, worker: &mut dyn Worker, role: WorkerRole) {
        let lock_batches = || lock_ignoring_poison(&self.batches);
        let take_batch = || lock_batches().pop_front();
        while let Some(batch) = take_batch() {
            for index in batch.clone() {
                if self.is_cancelled() {
                    return;
                }
                let is_last =
                    role.is_final_phase && index + 1 == batch.end && lock_batches().is_empty();
                match self.run_check(worker, role, index, is_last) {
                    Ok(record) => self.add_result(index, Some(record)),
                    Err(WorkerError::Panicked(message)) => {
                        let reason = format!("{}: {message}", self.schedule.checks[index].name);
                        self.handle_event(RunEvent::Log(&LogRecord::new(Level::Error, &reason)));
                        let _ = self.first_panic.set(RunError::Internal(reason));
                        self.add_result(index, None);
                    }
                    Err(_) if role.is_parallel => {
                        return lock_batches().push_front(index..batch.end);
                    }
                    Err(error) => _ = self.error.set(error.into()),
                }
            }
        }
    }

    fn add_result(&self, index: usize, record: Option<Record>) {
        lock_ignoring_poison(&self.sequencer).add_result(index, record);
    }

    fn shut_down_worker(&self, worker: &mut dyn Worker, last_check: &ScheduledCheck) {
        let result = worker.shut_down(self);
        let output = worker.take_output();
        match result {
            Err(WorkerError::Terminated { status, message, .. }) => {
                let outcome = Outcome::new(status, format!("closing the driver: {message}"));
                let incident = last_check.create_record(outcome).into_incident(CLOSE_INCIDENT);
                self.handle_event(RunEvent::FailureObserved(&Record { output, ..incident }));
            }
            _ => {
                if let Some(record) = LogRecord::from_driver_output(&output) {
                    self.handle_event(RunEvent::Log(&record));
                }
            }
        }
    }
}
