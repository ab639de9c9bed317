//! The worker of the Rust API and the C ABI, which runs checks on the calling thread.

use super::{AttemptRequest, Worker, WorkerError, executor::DeviceExecutor};
use crate::{
    checks::Registry,
    cl::{self, Context, Device},
    config::Settings,
    framework::Session,
    outcome::Outcome,
    runner::RunObserver,
};
use std::sync::Arc;

pub struct LocalWorker {
    /// `None` after a check has left the context unusable.
    executor: Option<DeviceExecutor>,
    device: Device,
    settings: Settings,
    registry: Arc<Registry>,
}

impl LocalWorker {
    pub fn new(session: Arc<Session>, registry: Registry) -> Self {
        let (device, settings) =
            (session.get_context().get_device().clone(), session.settings.clone());
        let mut worker = Self { executor: None, device, settings, registry: registry.into() };
        worker.set_session(session);
        worker
    }

    /// Returns the session for a later run, unless its context is unusable.
    pub fn into_session(self) -> Option<Arc<Session>> {
        self.executor.map(|executor| executor.get_session())
    }

    fn set_session(&mut self, session: Arc<Session>) {
        self.executor = Some(DeviceExecutor::new(session, self.registry.clone(), Arc::new(drop)));
    }

    fn create_session(&self) -> cl::Result<Session> {
        Session::new(&Context::new(&self.device)?, self.settings.clone())
    }
}

impl Worker for LocalWorker {
    fn open_driver(&mut self, _: &dyn RunObserver) -> Result<(), WorkerError> {
        if self.executor.is_none() {
            let session = self.create_session().map_err(|error| {
                WorkerError::RequestFailed(format!("cannot use the device: {error}"))
            })?;
            self.set_session(session.into());
        }
        Ok(())
    }

    fn run_attempt(
        &mut self,
        request: &AttemptRequest,
        observer: &dyn RunObserver,
    ) -> Result<Outcome, WorkerError> {
        let executor = self.executor.as_mut().expect("the scheduler calls open_driver first");
        let reply = executor.run_attempt(request, observer);
        self.executor.take_if(|_| !reply.is_context_usable);
        // A sweep that was cancelled has not passed.
        if observer.is_cancelled() { Err(WorkerError::Cancelled) } else { Ok(reply.outcome) }
    }
}
