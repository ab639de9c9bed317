//! The worker that isolates the driver. It keeps a server running with the driver open, and
//! replaces one that has terminated.

use super::{
    ActiveBuild, AttemptRequest, ProbeRequest, Worker, WorkerError,
    device_selection::format_listing_line,
    precompile::BuildEvent,
    process::ServerProcess,
    protocol::{AttemptReply, Message, OpenReply, Request},
};
use crate::{
    config::Options,
    framework::{
        Check,
        kernel_test::{TestFile, list_test_files},
    },
    log::Level,
    outcome::{Category, EarlyExit, FailureMode, Outcome, Status},
    runner::{
        DeviceLabel, LogRecord, RunError, RunEvent, RunObserver,
        store::{OPEN_INCIDENT, PLATFORM_INCIDENT_PREFIX},
    },
};
use serde::de::DeserializeOwned;
use std::{collections::BTreeMap, mem, sync::Arc};

/// What opening the driver for the first time found.
pub struct DriverInfo {
    pub devices: Vec<DeviceLabel>,
    /// See `Header::driver_files`.
    pub driver_files: BTreeMap<String, String>,
    /// The name and the outcome of each fault that did not prevent it.
    pub incidents: Vec<(String, Outcome)>,
}

#[derive(Default)]
pub struct WorkerClient {
    options: Options,
    test_files: Arc<[TestFile]>,
    in_process: bool,
    server: Option<ServerProcess>,
    /// Every server of a run must find the same devices.
    devices: Option<Vec<DeviceLabel>>,
    active_builds: Vec<ActiveBuild>,
    output: String,
}

impl WorkerClient {
    pub fn new(options: &Options, in_process: bool) -> Self {
        Self { options: options.clone(), in_process, ..Self::default() }
    }

    /// Lets the server run the kernel test files among `checks`.
    pub fn with_test_files(self, checks: &[Check]) -> Self {
        Self { test_files: list_test_files(checks).cloned().collect(), ..self }
    }

    /// Returns a function that creates further workers for the same run.
    pub fn create_factory(&self) -> impl Fn() -> Box<dyn Worker> + Sync + use<> {
        let (options, test_files) = (self.options.clone(), self.test_files.clone());
        let devices = self.devices.clone();
        move || {
            let (test_files, devices) = (test_files.clone(), devices.clone());
            Box::new(Self { test_files, devices, ..Self::new(&options, false) })
        }
    }

    /// Opens the driver for the first time, with one retry after a crash or hang.
    pub fn list_devices(&mut self, observer: &dyn RunObserver) -> Result<DriverInfo, RunError> {
        let log_warning =
            |text| observer.handle_event(RunEvent::Log(&LogRecord::new(Level::Warn, text)));
        let (mut reply, mut incidents) = (self.send_open_request(observer), Vec::new());
        if let Err(WorkerError::Terminated { status, message, .. }) = reply {
            log_warning(format!("{message}; trying once more"));
            incidents.push((OPEN_INCIDENT.into(), Outcome::new(status, message)));
            reply = self.send_open_request(observer);
        }
        let OpenReply { devices, driver_files, unselected_devices, platform_errors } =
            reply.map_err(|error| self.attach_output(error))?;
        let requested = self.options.device.as_deref();
        for (index, error) in platform_errors {
            let message = format!("platform {index} cannot list its devices: {error}");
            if requested.is_some_and(|requested| requested.eq_ignore_ascii_case("all")) {
                let failure = EarlyExit::from_failure(message, "OpenCL API, \"Querying Devices\"");
                let failure = failure.with_mode(FailureMode::new(Category::Call, "clGetDeviceIDs"));
                incidents.push((format!("{PLATFORM_INCIDENT_PREFIX}{index}"), failure.into()));
            } else {
                log_warning(message);
            }
        }
        if requested.is_none() && !unselected_devices.is_empty() {
            let listing = String::from_iter(unselected_devices.iter().map(format_listing_line));
            log_warning(format!("testing only the first device; to select another:{listing}"));
        }
        self.devices = Some(devices.clone());
        Ok(DriverInfo { devices, driver_files, incidents })
    }

    fn send_open_request(&mut self, observer: &dyn RunObserver) -> Result<OpenReply, WorkerError> {
        let request = Request::Open(self.options.clone(), self.test_files.to_vec());
        let mut reply = self.send_request(&request, observer);
        if let Err(WorkerError::Terminated { message, .. }) = &mut reply {
            message.insert_str(0, "opening the driver: ");
        }
        reply
    }

    pub fn run_doctor(&mut self, observer: &dyn RunObserver) -> Result<(), WorkerError> {
        let reply = self.send_request(&Request::Doctor(self.options.clone()), observer);
        reply.map_err(|error| self.attach_output(error))
    }

    /// Returns the paths of the files that were written.
    pub fn export_programs(
        &mut self,
        device: usize,
        names: Vec<String>,
        observer: &dyn RunObserver,
    ) -> Result<Vec<String>, WorkerError> {
        let reply = self.send_request(&Request::Export { device, names }, observer);
        reply.map_err(|error| self.attach_output(error))
    }

    /// Appends the driver's output to the error's message.
    fn attach_output(&mut self, mut error: WorkerError) -> WorkerError {
        if let WorkerError::Terminated { message, .. } | WorkerError::RequestFailed(message) =
            &mut error
        {
            *message = format!("{message}\n{}", self.take_output()).trim_end().into();
        }
        error
    }

    /// Starts a server if there is none, and discards it after any error.
    fn send_request<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        observer: &dyn RunObserver,
    ) -> Result<T, WorkerError> {
        let mut server = self.server.take().map_or_else(|| self.spawn_server(), Ok)?;
        server.send_request(request);
        let mut reply = self.wait_for_reply(&mut server, observer);
        self.output += &server.take_output();
        match &mut reply {
            Ok(_) => self.server = Some(server),
            Err(WorkerError::RequestFailed(_)) => {
                // The request's error is the one to report.
                let _ = server.shut_down(observer);
                self.output += &server.take_output();
            }
            Err(WorkerError::Terminated { active_builds, .. }) => {
                *active_builds = mem::take(&mut self.active_builds);
            }
            Err(_) => {}
        }
        reply
    }

    fn wait_for_reply<T: DeserializeOwned>(
        &mut self,
        server: &mut ServerProcess,
        observer: &dyn RunObserver,
    ) -> Result<T, WorkerError> {
        loop {
            match server.receive_message(observer)? {
                Message::Reply(reply) => {
                    return serde_json::from_value(reply).map_err(|error| {
                        let message = format!("the worker's reply is corrupted: {error}");
                        WorkerError::from_termination(Status::Crash, message)
                    });
                }
                Message::Failed(reason) => return Err(WorkerError::RequestFailed(reason)),
                Message::Panicked(message) => return Err(WorkerError::Panicked(message)),
                Message::Build(BuildEvent::Started(build)) => self.active_builds.push(build),
                Message::Build(BuildEvent::Finished(build)) => {
                    self.active_builds.retain(|active| *active != build);
                }
                Message::Progress { ref name, ref partial, total } => {
                    observer.handle_event(RunEvent::Progress { name, partial, total });
                }
                Message::Incident(incident) => {
                    observer.handle_event(RunEvent::FailureObserved(&incident))
                }
                Message::Heartbeat => observer.handle_event(RunEvent::Tick),
                Message::Log(record) => observer.handle_event(RunEvent::Log(&record)),
                Message::Doctor(event) => observer.handle_event(RunEvent::Doctor(&event)),
            }
        }
    }

    fn spawn_server(&mut self) -> Result<ServerProcess, WorkerError> {
        self.active_builds.clear();
        ServerProcess::new(self.in_process, self.options.settings.timeout)
            .map_err(|error| WorkerError::SpawnFailed(error.to_string()))
    }
}

impl Worker for WorkerClient {
    fn open_driver(&mut self, observer: &dyn RunObserver) -> Result<(), WorkerError> {
        if self.server.is_some() {
            return Ok(());
        }
        if Some(self.send_open_request(observer)?.devices) != self.devices {
            self.server = None;
            let reason = "the devices have changed since the run began";
            return Err(WorkerError::RequestFailed(reason.into()));
        }
        Ok(())
    }

    fn run_attempt(
        &mut self,
        request: &AttemptRequest,
        observer: &dyn RunObserver,
    ) -> Result<Outcome, WorkerError> {
        let reply: AttemptReply =
            self.send_request(&Request::Attempt(request.clone()), observer)?;
        self.server.take_if(|_| !reply.is_context_usable);
        Ok(reply.outcome)
    }

    fn probe_builds(
        &mut self,
        request: &ProbeRequest,
        observer: &dyn RunObserver,
    ) -> Result<(), WorkerError> {
        self.send_request(&Request::Probe(request.clone()), observer)
    }

    fn take_output(&mut self) -> String {
        mem::take(&mut self.output)
    }

    fn shut_down(&mut self, observer: &dyn RunObserver) -> Result<(), WorkerError> {
        let Some(mut server) = self.server.take() else { return Ok(()) };
        let result = server.shut_down(observer);
        self.output += &server.take_output();
        result
    }
}
