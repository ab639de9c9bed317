//! A run of the command line: opens or resumes its journal, and schedules its checks on workers
//! that isolate the driver.

use super::{
    Expectations, Header, Record, RunError, RunObserver, Shard,
    recorder::Recorder,
    scheduler::{Schedule, WorkerPool, run_schedule},
    shard::{ScheduledCheck, assign_checks},
    store::{Journal, RunState, StoreError},
    worker::{DriverInfo, WorkerClient},
};
use crate::{config::Options, framework::Check, sys::process::get_physical_memory_bytes};
use std::{collections::HashSet, path::PathBuf, time::Duration};

const MAX_WORKERS: usize = 16;
/// Keeps the workers' compilers clear of the out-of-memory killer.
const MEMORY_BYTES_PER_WORKER: u64 = 2 << 30;

#[derive(Default)]
pub struct RunRequest {
    pub options: Options,
    pub selectors: Vec<String>,
    pub shard: Shard,
    pub expectations: Expectations,
    pub output_directory: Option<PathBuf>,
    pub resume: bool,
    /// Set by `--seed random`: a resumed run then takes the stored seed.
    pub has_random_seed: bool,
    pub in_process: bool,
}

/// A run whose driver is open, and whose checks have yet to start.
pub struct Run {
    pub header: Header,
    /// What the resumed run had stored, and the incidents of opening the driver.
    pub initial_state: RunState,
    pending_checks: Vec<ScheduledCheck>,
    client: WorkerClient,
    journal: Option<Journal>,
    in_process: bool,
}

pub struct RunResults {
    pub header: Header,
    pub records: Vec<Record>,
    pub error: Option<RunError>,
}

impl Run {
    /// Locks the output directory, opens the driver, and determines which of `checks` are left.
    pub fn new(
        request: RunRequest,
        checks: &[Check],
        observer: &dyn RunObserver,
    ) -> Result<Self, RunError> {
        let RunRequest { mut options, selectors, shard, expectations, in_process, .. } = request;
        let opened =
            request.output_directory.as_deref().map(Journal::open_directory).transpose()?;
        let (mut journal, stored) = opened.unzip();
        let (stored, directory) = (stored.flatten(), request.output_directory.unwrap_or_default());
        match &stored {
            Some(_) if !request.resume => return Err(StoreError::RunExists(directory).into()),
            Some(stored) if request.has_random_seed => {
                options.settings.seed = stored.header.options.settings.seed;
            }
            _ => {}
        }

        let mut client = WorkerClient::new(&options, in_process).with_test_files(checks);
        let DriverInfo { devices, driver_files, incidents } = client.list_devices(observer)?;
        let mut pending_checks = assign_checks(checks, &options.settings, shard, devices.len());
        let header = Header::new(options, selectors, shard, expectations).with_test_files(checks);
        let header = Header { devices, driver_files, planned: pending_checks.len(), ..header };
        match (&mut journal, &stored) {
            (Some(journal), Some(stored)) => match stored.header.find_resume_conflict(&header) {
                Some(difference) => Err(StoreError::ResumeConflict { directory, difference }),
                None => journal.resume_run(stored),
            },
            (Some(journal), None) => journal.begin_run(&header),
            (None, _) => Ok(()),
        }?;

        let mut initial_state = stored.map(|stored| stored.state).unwrap_or_default();
        let finished: HashSet<_> =
            initial_state.records.iter().map(|record| (&record.name, record.device)).collect();
        pending_checks.retain(|check| !finished.contains(&(&check.name, check.device)));
        let first_name = pending_checks.first().map_or(&checks[0].name, |check| &check.name);
        for (name, outcome) in incidents {
            let incident = Record::new(first_name, 0, Shard::WHOLE, outcome, Duration::ZERO)
                .into_incident(&name);
            journal.iter_mut().try_for_each(|journal| journal.write_failure(&incident))?;
            initial_state.observed_failures.push(incident);
        }
        Ok(Self { header, initial_state, pending_checks, client, journal, in_process })
    }

    pub fn run_checks(self, observer: &dyn RunObserver) -> RunResults {
        let Self { header, initial_state, pending_checks, mut client, journal, .. } = self;
        let settings = &header.options.settings;
        let max_size = match self.in_process || settings.max_memory.is_some() {
            true => 1,
            false => (get_physical_memory_bytes() / MEMORY_BYTES_PER_WORKER) as usize,
        };
        let create_secondary = client.create_factory();
        let pool = WorkerPool {
            primary: &mut client,
            max_size: max_size.min(settings.jobs).min(MAX_WORKERS),
            create_secondary: Some(&create_secondary),
        };
        let schedule = Schedule {
            checks: pending_checks,
            header: &header,
            initial_state: &initial_state,
            allows_retries: true,
        };
        let recorder = Recorder::new(&header, journal, &initial_state, observer);
        let run_result = run_schedule(schedule, pool, &recorder);
        let (records, write_result) = recorder.into_records();
        let error = write_result.map_err(RunError::from).and(run_result).err();
        RunResults { header, records, error }
    }
}
