//! Runs checks on one device, in this process. Every kind of worker ends here.

use super::{
    AttemptRequest,
    precompile::{BuildCallback, Precompiler},
    protocol::AttemptReply,
};
use crate::{
    checks::Registry,
    cl::{self, Buffer},
    framework::Session,
    outcome::{Outcome, ResultDetails, Status},
    runner::{Record, RunEvent, RunObserver},
    sweep::{ProgressObserver, SweepPartition},
};
use std::{sync::Arc, time::Duration};

pub struct DeviceExecutor {
    precompiler: Precompiler,
    session: Arc<Session>,
    registry: Arc<Registry>,
}

impl DeviceExecutor {
    pub fn new(session: Arc<Session>, registry: Arc<Registry>, on_build: BuildCallback) -> Self {
        Self { precompiler: Precompiler::new(session.clone(), on_build), session, registry }
    }

    pub fn get_session(&self) -> Arc<Session> {
        self.session.clone()
    }

    /// Returns the errors from releasing the context, the cached programs and the buffers.
    pub fn release_session(self) -> Vec<cl::Error> {
        let api = self.session.get_context().get_api().clone();
        drop(self);
        api.take_cleanup_errors()
    }

    pub fn run_attempt(
        &mut self,
        request: &AttemptRequest,
        observer: &dyn RunObserver,
    ) -> AttemptReply {
        let AttemptRequest { name, part, precompiled_checks, checkpoint, .. } = request;
        let find_check = |name: &String| {
            self.registry.find_check(name).unwrap_or_else(|| panic!("no check is named {name}"))
        };
        self.precompiler.request_builds(precompiled_checks.iter().map(find_check));
        let partition = SweepPartition {
            index: part.index,
            count: part.count,
            checkpoint: checkpoint.clone(),
            isolated: request.is_isolated,
        };
        let adapter = ProgressAdapter { request, observer };
        let outcome = self.session.run_check(find_check(name), &partition, &adapter);
        let is_context_usable = outcome.status != Status::Fail || self.probe_context().is_ok();
        AttemptReply { outcome, is_context_usable }
    }

    /// After some faults, a context rejects every command.
    fn probe_context(&self) -> cl::Result<()> {
        let buffer = Buffer::with_data(self.session.get_context(), &[0u32])?;
        self.session.queue.read_buffer(&buffer, &mut [0u32])
    }
}

struct ProgressAdapter<'a> {
    request: &'a AttemptRequest,
    observer: &'a dyn RunObserver,
}

impl ProgressObserver for ProgressAdapter<'_> {
    fn report_progress(&self, partial: &ResultDetails, total: u64) {
        self.observer.handle_event(RunEvent::Progress { name: &self.request.name, partial, total });
    }

    fn report_program_failure(&self, program_name: &str, outcome: Outcome) {
        let AttemptRequest { ref name, device, part, .. } = *self.request;
        let record = Record::new(name, device, part, outcome, Duration::ZERO);
        self.observer
            .handle_event(RunEvent::FailureObserved(&record.into_program_incident(program_name)));
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
