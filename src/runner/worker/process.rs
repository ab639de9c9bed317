//! Starts a server, reads its messages and output, and detects its crash or hang.

use super::{
    WorkerError,
    precompile::STACK_BYTES,
    protocol::{Message, Request, write_message},
    serve_requests,
};
use crate::{
    outcome::Status,
    runner::{RunEvent, RunObserver},
    sys::process::{get_signal_name, kill_process_group, poll_readable},
};
use std::{
    env,
    io::{self, PipeReader, Read},
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    process::{Child, Command},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// The hidden command that makes `clcheck` a server.
pub const WORKER_COMMAND: &str = "__worker";

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(1);
/// How long to wait for the exit of a server that was killed, or that closed its channel.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// Only this much of the end of each check's output is kept.
const MAX_OUTPUT_BYTES: usize = 16 << 10;

enum ServerHandle {
    Process(Child),
    /// For `--in-process`. A thread that hangs is detached.
    Thread(JoinHandle<io::Result<()>>),
}

struct ServerExit {
    is_success: bool,
    description: String,
}

pub struct ServerProcess {
    handle: ServerHandle,
    channel: UnixStream,
    receive_buffer: Vec<u8>,
    /// The process's standard output and error, until they close.
    output_pipe: Option<PipeReader>,
    output: Vec<u8>,
    timeout: Duration,
}

impl ServerProcess {
    /// `timeout` is the longest time allowed between two messages.
    pub fn new(in_process: bool, timeout: Duration) -> io::Result<Self> {
        let (channel, server_channel) = UnixStream::pair()?;
        channel.set_write_timeout(Some(timeout))?;
        let (handle, output_pipe) = if in_process {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            (ServerHandle::Thread(builder.spawn(|| serve_requests(server_channel))?), None)
        } else {
            let (reader, writer) = io::pipe()?;
            let mut command = Command::new(env::current_exe()?);
            command.arg(WORKER_COMMAND).stdin(OwnedFd::from(server_channel));
            // In its own process group it gets no Ctrl-C, and can be killed with its children.
            command.stdout(writer.try_clone()?).stderr(writer).process_group(0);
            (ServerHandle::Process(command.spawn()?), Some(reader))
        };
        let (receive_buffer, output) = Default::default();
        Ok(Self { handle, channel, receive_buffer, output_pipe, output, timeout })
    }

    /// A write fails only if the server has crashed or hung, which `receive_message` reports.
    pub fn send_request(&mut self, request: &Request) {
        let _ = write_message(&self.channel, request);
    }

    /// Waits for the next message, and sends `observer` ticks until then.
    pub fn receive_message(&mut self, observer: &dyn RunObserver) -> Result<Message, WorkerError> {
        let mut idle_time = Duration::ZERO;
        while !observer.is_cancelled() {
            if let Some(end) = self.receive_buffer.iter().position(|&byte| byte == b'\n') {
                let message = serde_json::from_slice(self.receive_buffer.drain(..=end).as_slice());
                return message.map_err(|error| {
                    let message = format!("the worker's channel is corrupted: {error}");
                    WorkerError::from_termination(Status::Crash, message)
                });
            }
            let poll_start = Instant::now();
            let sources = [Some(self.channel.as_fd()), self.output_pipe.as_ref().map(AsFd::as_fd)];
            let [is_channel_readable, has_output] = poll_readable(sources, POLL_INTERVAL);
            if has_output {
                self.read_output();
            }
            if is_channel_readable && append_block(&mut self.channel, &mut self.receive_buffer) {
                continue;
            }
            // A process that the driver forked may hold the channel open after the server's exit.
            if is_channel_readable || self.poll_exit().is_some() {
                let exit = self.wait_for_exit().unwrap_or("the worker closed its channel".into());
                return Err(WorkerError::from_termination(Status::Crash, exit));
            }
            self.add_idle_time(&mut idle_time, poll_start)?;
            observer.handle_event(RunEvent::Tick);
        }
        Err(WorkerError::Cancelled)
    }

    /// Returns what the process has printed since the previous call.
    pub fn take_output(&mut self) -> String {
        // A pipe holds at most one block, so one read gets all that preceded the last message.
        if poll_readable([self.output_pipe.as_ref().map(AsFd::as_fd)], Duration::ZERO) == [true] {
            self.read_output();
        }
        let text = String::from_utf8_lossy(&self.output).into_owned();
        self.output.clear();
        text
    }

    /// Lets the server exit, which unloads the driver and runs its exit handlers.
    pub fn shut_down(&mut self, observer: &dyn RunObserver) -> Result<(), WorkerError> {
        let _ = self.channel.shutdown(Shutdown::Both);
        let mut idle_time = Duration::ZERO;
        while !observer.is_cancelled() {
            match self.poll_exit() {
                Some(exit) if exit.is_success => return Ok(()),
                Some(exit) => {
                    return Err(WorkerError::from_termination(Status::Crash, exit.description));
                }
                None => {}
            }
            let poll_start = Instant::now();
            if poll_readable([self.output_pipe.as_ref().map(AsFd::as_fd)], EXIT_POLL_INTERVAL)
                == [true]
            {
                self.read_output();
            }
            self.add_idle_time(&mut idle_time, poll_start)?;
            observer.handle_event(RunEvent::Tick);
        }
        Err(WorkerError::Cancelled)
    }

    /// Fails once `idle_time` exceeds the timeout. Time spent suspended, or stopped in a debugger,
    /// does not count.
    fn add_idle_time(
        &self,
        idle_time: &mut Duration,
        poll_start: Instant,
    ) -> Result<(), WorkerError> {
        *idle_time += poll_start.elapsed().min(2 * POLL_INTERVAL);
        if *idle_time <= self.timeout {
            return Ok(());
        }
        let message = format!("no progress for {} s", self.timeout.as_secs_f64());
        Err(WorkerError::from_termination(Status::Timeout, message))
    }

    fn read_output(&mut self) {
        self.output_pipe.take_if(|pipe| !append_block(pipe, &mut self.output));
        self.output.drain(..self.output.len().saturating_sub(MAX_OUTPUT_BYTES));
    }

    /// `None` while it is running.
    fn poll_exit(&mut self) -> Option<ServerExit> {
        match &mut self.handle {
            ServerHandle::Thread(thread) => thread.is_finished().then(|| ServerExit {
                is_success: true,
                description: "the worker's thread exited".into(),
            }),
            ServerHandle::Process(child) => {
                let status = child.try_wait().ok()??;
                let description = match (status.signal(), status.code().unwrap_or_default()) {
                    (Some(signal), _) => format!("killed by {}", get_signal_name(signal)),
                    (None, code) => format!("exited with status {code}"),
                };
                Some(ServerExit { is_success: status.success(), description })
            }
        }
    }

    fn wait_for_exit(&mut self) -> Option<String> {
        let start_time = Instant::now();
        while self.poll_exit().is_none() && start_time.elapsed() < EXIT_TIMEOUT {
            thread::sleep(EXIT_POLL_INTERVAL);
        }
        self.poll_exit().map(|exit| exit.description)
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        if let ServerHandle::Process(child) = &self.handle {
            kill_process_group(child);
            // A process that is blocked in the kernel cannot be killed, so the wait is bounded.
            self.wait_for_exit();
        }
    }
}

/// Reads once from `source`. Returns false at the end of the stream.
fn append_block(source: &mut impl Read, buffer: &mut Vec<u8>) -> bool {
    let mut block = [0; 1 << 16];
    let size = source.read(&mut block).unwrap_or(0);
    buffer.extend(&block[..size]);
    size > 0
}
