//! Runs checks inside another program: the Rust API, and the base of the C ABI.

use super::{
    Expectations, Header, Record, RunError, RunEvent, RunObserver, Shard,
    recorder::Recorder,
    scheduler::{Schedule, WorkerPool, run_schedule},
    shard::assign_checks,
    store::RunState,
    worker::{LocalWorker, device_selection},
};
use crate::{
    checks::{Registry, file::FileError, selection},
    cl::{self, Context, Device, Object},
    config::Options,
    framework::{
        Session,
        kernel_test::{TestFile, list_test_files},
    },
    log::Log,
    sys::lock_ignoring_poison,
};
use std::{
    collections::BTreeMap,
    fmt, fs,
    sync::{Arc, Mutex},
};

/// The kernel test files that `list_check_names` has loaded, by the names of their checks.
static LISTED_FILES: Mutex<BTreeMap<String, TestFile>> = Mutex::new(BTreeMap::new());

/// Returns the names of the selected checks. Each is a selector from then on, that of a kernel test
/// file too, so a harness can register the names and run them later.
pub fn list_check_names(selector: &str) -> Result<Vec<String>, Error> {
    let checks = selection::select_checks(&[selector.into()]).map_err(Error::from_usage)?;
    let mut listed_files = lock_ignoring_poison(&LISTED_FILES);
    for file in list_test_files(&checks) {
        // Otherwise the earlier name would run this file, and its own never.
        if let Some(earlier) = listed_files.get(&file.name)
            && fs::canonicalize(&earlier.path).ok() != fs::canonicalize(&file.path).ok()
        {
            let paths = [earlier.path.clone(), file.path.clone()];
            return Err(Error::from_usage(FileError::DuplicateName {
                name: file.name.clone(),
                paths,
            }));
        }
        listed_files.insert(file.name.clone(), file.clone());
    }
    Ok(checks.into_iter().map(|check| check.name).collect())
}

/// Observes a run. Calls to `progress` and `cancelled` come from any thread.
pub trait Watcher: Sync {
    /// `done` of `total` inputs are verified. `total` is 0 for a check that counts no inputs.
    fn progress(&self, _name: &str, _done: u64, _total: u64) {}

    /// A check has its result. `header` is for `Header::repeat` and the `report` module.
    fn finished(&self, _header: &Header, _record: &Record) {}

    /// Once this returns true, the run soon ends with `Error::Cancelled`.
    fn cancelled(&self) -> bool {
        false
    }
}

/// Ignores every event.
impl Watcher for () {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An invalid option or selector.
    Usage(String),
    NoDevice(String),
    Cancelled,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(reason) | Self::NoDevice(reason) => f.write_str(reason),
            Self::Cancelled => f.write_str("the run was cancelled"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    fn from_usage(error: impl fmt::Display) -> Self {
        Self::Usage(error.to_string())
    }

    fn from_device(error: impl fmt::Display) -> Self {
        Self::NoDevice(error.to_string())
    }
}

/// Runs checks in this process, so a driver's crash or hang is the caller's too. It keeps its
/// context and built programs for as long as the device and the options stay the same.
#[derive(Default)]
pub struct Runner {
    options: Options,
    cached_session: Option<(Header, Arc<Session>)>,
}

impl Runner {
    /// Sets an option of `clcheck run`, by its name without the dashes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let previous = self.options.clone();
        self.options.set_option(name, value).map_err(Error::from_usage)?;
        self.cached_session.take_if(|_| self.options != previous);
        Ok(())
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Runs on the device that the options `library`, `platform` and `device` select.
    pub fn run(&mut self, selector: &str, watcher: &dyn Watcher) -> Result<Vec<Record>, Error> {
        let device = match &self.cached_session {
            Some((_, session)) => session.get_context().get_device().clone(),
            None => {
                let log = Log::new(self.options.log_level, |_, line| eprintln!("clcheck: {line}"));
                let library = cl::find_library(self.options.library.as_deref(), &log);
                let api = library.map_err(Error::from_device)?.api;
                let devices = device_selection::select_devices(&api, &self.options);
                devices.map_err(Error::from_device)?.selected.swap_remove(0).device
            }
        };
        self.run_on(selector, &device, None, watcher)
    }

    /// Runs on the caller's device, and in the caller's context if there is one.
    #[doc(hidden)]
    pub fn run_on(
        &mut self,
        selector: &str,
        device: &Device,
        context: Option<Context>,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Record>, Error> {
        let listed_file = lock_ignoring_poison(&LISTED_FILES).get(selector).cloned();
        let checks = match listed_file {
            Some(file) => vec![file.into_check()],
            None => selection::select_checks_for_run(&[selector.into()], &self.options.settings)
                .map_err(Error::from_usage)?,
        };
        let cached = self.cached_session.take().filter(|(_, session)| {
            let cached_device = session.get_context().get_device();
            context.is_none() && cached_device.get_address() == device.get_address()
        });
        let opened = cached.map_or_else(|| self.open_session(device, context), Ok);
        let (header, session) = opened.map_err(Error::from_device)?;
        let header = header.with_test_files(&checks);

        let initial_state = RunState::default();
        let schedule = Schedule {
            checks: assign_checks(&checks, &self.options.settings, Shard::WHOLE, 1),
            header: &header,
            initial_state: &initial_state,
            allows_retries: false,
        };
        let mut worker = LocalWorker::new(session, Registry::new(checks));
        let pool = WorkerPool { primary: &mut worker, max_size: 1, create_secondary: None };
        let adapter = WatcherAdapter { header: &header, watcher };
        let recorder = Recorder::new(&header, None, &initial_state, &adapter);
        let result = run_schedule(schedule, pool, &recorder);
        let (records, _) = recorder.into_records();
        self.cached_session = worker.into_session().map(|session| (header, session));
        match result {
            Ok(()) => Ok(records),
            Err(RunError::Cancelled) => Err(Error::Cancelled),
            Err(error) => Err(Error::from_device(error)),
        }
    }

    fn open_session(
        &self,
        device: &Device,
        context: Option<Context>,
    ) -> cl::Result<(Header, Arc<Session>)> {
        let context = context.map_or_else(|| Context::new(device), Ok)?;
        let session = Arc::new(Session::new(&context, self.options.settings.clone())?);
        let label = device_selection::find_label(device).unwrap_or_default();
        let mut options = self.options.clone();
        // Repeat commands must name any device but the first.
        if (label.platform_index, label.index) != (0, 0) {
            options.device = Some(label.index.to_string());
        }
        let header = Header::new(options, Vec::new(), Shard::WHOLE, Expectations::default());
        Ok((Header { devices: vec![label], ..header }, session))
    }
}

struct WatcherAdapter<'a> {
    header: &'a Header,
    watcher: &'a dyn Watcher,
}

impl RunObserver for WatcherAdapter<'_> {
    fn handle_event(&self, event: RunEvent) {
        match event {
            RunEvent::Progress { name, partial, total } => {
                self.watcher.progress(name, partial.inputs, total);
            }
            RunEvent::CheckFinished(record) => self.watcher.finished(self.header, record),
            _ => {}
        }
    }

    fn is_cancelled(&self) -> bool {
        self.watcher.cancelled()
    }
}
