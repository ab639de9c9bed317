//! The server: the only part of a command-line run that opens the driver.

use super::{
    AttemptRequest,
    build_probe::probe_build,
    device_selection::{DeviceSelection, select_devices},
    doctor::diagnose_driver,
    executor::DeviceExecutor,
    export::export_programs,
    precompile::BuildCallback,
    protocol::{AttemptReply, Message, OpenReply, Request, write_message},
};
use crate::{
    checks::Registry,
    cl::{self, Context},
    config::Options,
    framework::{Session, kernel_test::TestFile},
    log::Log,
    outcome::EarlyExit,
    runner::{LogRecord, Record, RunEvent, RunObserver, store::CLOSE_INCIDENT},
    sys::{loaded_libraries::list_loaded_libraries, lock_ignoring_poison},
};
use serde_json::{Value, to_value};
use std::{
    error::Error,
    io::{self, BufRead, BufReader},
    mem,
    os::unix::net::UnixStream,
    panic,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);

/// Only its text reaches the client.
type RequestError = Box<dyn Error>;

/// Responds to requests until the client closes `channel`.
pub fn serve_requests(channel: UnixStream) -> io::Result<()> {
    let sender = MessageSender::new(channel.try_clone()?);
    report_panics(Arc::downgrade(&sender));
    let heartbeat_sender = Arc::downgrade(&sender);
    thread::Builder::new().spawn(move || send_heartbeats(&heartbeat_sender))?;
    let mut state = None;
    for line in BufReader::new(channel).lines() {
        let message = match handle_request(serde_json::from_str(&line?)?, &mut state, &sender) {
            Ok(reply) => Message::Reply(reply),
            Err(error) => Message::Failed(error.to_string()),
        };
        sender.send_message(&message);
    }
    Ok(())
}

fn handle_request(
    request: Request,
    state: &mut Option<ServerState>,
    sender: &Arc<MessageSender>,
) -> Result<Value, RequestError> {
    match (request, &mut *state) {
        (Request::Open(options, test_files), _) => {
            let initial_files = list_loaded_libraries();
            let DeviceSelection { selected, unselected, platform_errors } =
                &state.insert(ServerState::new(options, test_files, sender)?).devices;
            let mut driver_files = list_loaded_libraries();
            driver_files.retain(|name, _| !initial_files.contains_key(name));
            Ok(to_value(OpenReply {
                devices: selected.iter().map(|device| device.label.clone()).collect(),
                driver_files,
                unselected_devices: unselected.clone(),
                platform_errors: platform_errors.clone(),
            })?)
        }
        (Request::Doctor(options), _) => {
            let send_event = |event| sender.send_message(&Message::Doctor(event));
            diagnose_driver(&options, &sender.create_log(&options), &send_event)?;
            Ok(Value::Null)
        }
        (Request::Attempt(request), Some(state)) => Ok(to_value(state.run_attempt(&request))?),
        (Request::Probe(request), Some(state)) => {
            let session = state.open_device(request.device)?.get_session();
            let checks = request.names.iter().filter_map(|name| state.registry.find_check(name));
            checks.for_each(|check| probe_build(&session, check, &sender.create_build_callback()));
            Ok(Value::Null)
        }
        (Request::Export { device, names }, Some(state)) => {
            let session = state.open_device(device)?.get_session();
            let checks = names.iter().filter_map(|name| state.registry.find_check(name));
            let label = &state.devices.selected[device].label;
            Ok(to_value(export_programs(&session, &Vec::from_iter(checks), label)?)?)
        }
        (_, None) => unreachable!("the client sends Request::Open first"),
    }
}

struct ServerState {
    /// For the device with that index. One device is open at a time.
    executor: Option<(usize, DeviceExecutor)>,
    options: Options,
    registry: Arc<Registry>,
    devices: DeviceSelection,
    sender: Arc<MessageSender>,
}

impl ServerState {
    fn new(
        options: Options,
        test_files: Vec<TestFile>,
        sender: &Arc<MessageSender>,
    ) -> Result<Self, RequestError> {
        let library = cl::find_library(options.library.as_deref(), &sender.create_log(&options))?;
        let devices = select_devices(&library.api, &options)?;
        let (registry, sender) = (Arc::new(Registry::with_test_files(test_files)), sender.clone());
        let mut state = Self { executor: None, options, registry, devices, sender };
        // Among several devices, an unusable one fails only its own checks.
        if state.devices.selected.len() == 1 {
            state.open_device(0).map_err(|error| format!("cannot use the device: {error}"))?;
        }
        Ok(state)
    }

    fn open_device(&mut self, device: usize) -> cl::Result<&mut DeviceExecutor> {
        let executor = match self.executor.take().filter(|(current, _)| *current == device) {
            Some((_, executor)) => executor,
            None => {
                let context = Context::new(&self.devices.selected[device].device)?;
                let session = Session::new(&context, self.options.settings.clone())?;
                let on_build = self.sender.create_build_callback();
                DeviceExecutor::new(session.into(), self.registry.clone(), on_build)
            }
        };
        Ok(&mut self.executor.insert((device, executor)).1)
    }

    fn run_attempt(&mut self, request: &AttemptRequest) -> AttemptReply {
        let sender = self.sender.clone();
        let reply = match self.open_device(request.device) {
            Ok(executor) => executor.run_attempt(request, &*sender),
            Err(error) => {
                AttemptReply { outcome: EarlyExit::from(error).into(), is_context_usable: true }
            }
        };
        if let Some((_, executor)) = self.executor.take_if(|_| request.is_last) {
            for error in executor.release_session() {
                let outcome = EarlyExit::from(error).with_context("closing the device").into();
                let AttemptRequest { ref name, device, part, .. } = *request;
                let record = Record::new(name, device, part, outcome, Duration::ZERO);
                sender
                    .handle_event(RunEvent::FailureObserved(&record.into_incident(CLOSE_INCIDENT)));
            }
        }
        reply
    }
}

struct MessageSender {
    channel: Mutex<UnixStream>,
    is_disconnected: AtomicBool,
}

impl MessageSender {
    fn new(channel: UnixStream) -> Arc<Self> {
        Arc::new(Self { channel: Mutex::new(channel), is_disconnected: AtomicBool::new(false) })
    }

    fn send_message(&self, message: &Message) {
        if write_message(&*lock_ignoring_poison(&self.channel), message).is_err() {
            self.is_disconnected.store(true, Ordering::Relaxed);
        }
    }

    fn create_build_callback(self: &Arc<Self>) -> BuildCallback {
        let sender = self.clone();
        Arc::new(move |event| sender.send_message(&Message::Build(event)))
    }

    fn create_log(self: &Arc<Self>, options: &Options) -> Log {
        let sender = self.clone();
        Log::new(options.log_level, move |level, line| {
            sender.send_message(&Message::Log(LogRecord::new(level, line)));
        })
    }
}

impl RunObserver for MessageSender {
    fn handle_event(&self, event: RunEvent) {
        self.send_message(&match event {
            RunEvent::Progress { name, partial, total } => {
                Message::Progress { name: name.into(), partial: partial.clone(), total }
            }
            RunEvent::FailureObserved(incident) => Message::Incident(incident.clone().into()),
            _ => return,
        });
    }

    fn is_cancelled(&self) -> bool {
        self.is_disconnected.load(Ordering::Relaxed)
    }
}

/// Without this message, the client would take a panic's exit or abort for the driver's crash.
fn report_panics(sender: Weak<MessageSender>) {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        previous_hook(info);
        if let Some(sender) = sender.upgrade() {
            sender.send_message(&Message::Panicked(format!("the worker {info}")));
        }
    }));
}

/// Resets the client's watchdog for as long as OpenCL calls keep returning.
fn send_heartbeats(sender: &Weak<MessageSender>) {
    let mut reported_count = 0;
    while let Some(sender) = sender.upgrade() {
        let call_count = cl::get_completed_call_count();
        if mem::replace(&mut reported_count, call_count) != call_count {
            sender.send_message(&Message::Heartbeat);
        }
        drop(sender);
        thread::sleep(HEARTBEAT_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panic_on_any_thread_reaches_the_client() {
        let (client_channel, server_channel) = UnixStream::pair().unwrap();
        let sender = MessageSender::new(server_channel);
        report_panics(Arc::downgrade(&sender));
        thread::spawn(|| panic!("injected")).join().unwrap_err();
        drop(sender);
        // The hook is global, so it may also report another test's panic.
        let mut messages = BufReader::new(client_channel).lines();
        assert!(messages.any(|line| matches!(
            serde_json::from_str(&line.unwrap()),
            Ok(Message::Panicked(text)) if text.ends_with("injected")
        )));
    }
}
