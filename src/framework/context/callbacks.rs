//! Waits for the driver's callbacks, and makes OpenCL calls from inside them.

use super::{CheckContext, CheckResult, create_mode};
use crate::{
    cl::{self, Callback, CallbackEvent, CallbackReceiver},
    outcome::{Category, EarlyExit},
};
use std::{
    panic,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

/// A compiler expects the stack of a main thread.
const STACK_SIZE: usize = 16 << 20;

impl CheckContext<'_> {
    /// How long to wait for an asynchronous build: nearly as long as the watchdog allows.
    pub fn get_build_timeout(&self) -> Duration {
        self.session.settings.timeout.mul_f64(0.9)
    }

    /// Returns the next callback, or a failure after the completion timeout.
    pub fn wait_for_callback(
        &self,
        receiver: &CallbackReceiver,
        description: &str,
    ) -> CheckResult<CallbackEvent> {
        self.receive_callback(receiver, description, self.get_completion_timeout())
    }

    /// As `wait_for_callback`, with the build timeout.
    pub fn wait_for_build_callback(
        &self,
        receiver: &CallbackReceiver,
        description: &str,
    ) -> CheckResult<CallbackEvent> {
        self.receive_callback(receiver, description, self.get_build_timeout())
    }

    fn receive_callback(
        &self,
        receiver: &CallbackReceiver,
        description: &str,
        timeout: Duration,
    ) -> CheckResult<CallbackEvent> {
        receiver.receive_event(timeout).ok_or_else(|| {
            let message =
                format!("the callback for {description} was not called within {timeout:?}");
            self.abort_with(message).with_mode(create_mode(Category::Wrong, "missing callback"))
        })
    }

    /// Runs `action` inside a callback, which `trigger` registers and causes, and returns its result.
    pub fn run_in_callback<T: Send + 'static>(
        &self,
        action: impl FnOnce() -> cl::Result<T> + Send + 'static,
        trigger: impl FnOnce(Callback) -> cl::Result<()> + Send + 'static,
        timeout: Duration,
    ) -> CheckResult<T> {
        let (sender, results) = mpsc::channel();
        self.wait_for_triggered_callback(
            |receiver| {
                trigger(receiver.create_action_callback(0, move || drop(sender.send(action()))))
            },
            timeout,
        )?;
        let result =
            results.try_recv().map_err(|_| self.abort_with("a callback ran twice at once"))?;
        result.map_err(|error| EarlyExit::from(error).with_context("a callback"))
    }

    /// Runs `trigger`, and waits until a callback of its receiver has returned. `trigger` has its own
    /// thread, which is abandoned after `timeout`, so a deadlock need not wait for the watchdog.
    pub fn wait_for_triggered_callback(
        &self,
        trigger: impl FnOnce(&CallbackReceiver) -> cl::Result<()> + Send + 'static,
        timeout: Duration,
    ) -> CheckResult {
        let (sender, results) = mpsc::channel();
        let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            let receiver = CallbackReceiver::default();
            drop(sender.send(trigger(&receiver).map(|()| receiver.receive_event(timeout))));
        });
        let thread = thread.expect("a thread could not be started");
        let result = results.recv_timeout(timeout);
        if result != Err(RecvTimeoutError::Timeout) {
            thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
        if result.ok().transpose()?.flatten().is_some() {
            return Ok(());
        }
        let message = format!("a callback that calls OpenCL did not return within {timeout:?}");
        Err(self.abort_with(message).with_mode(create_mode(Category::Wrong, "callback deadlock")))
    }
}
