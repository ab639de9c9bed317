//! `Check`: a name, and a body that runs on a `Session`.

use super::Session;
use crate::{
    config::Settings,
    device::Capabilities,
    outcome::{EarlyExit, Outcome},
    program::Source,
    sweep::{ProgressObserver, SweepPartition},
};
use std::any::Any;

/// The parameters of one execution of a check.
pub struct CheckInvocation<'a> {
    pub name: &'a str,
    pub session: &'a Session,
    pub partition: &'a SweepPartition,
    pub observer: &'a dyn ProgressObserver,
    /// Whether each program is reloaded from its binary after it is built.
    pub reloads_binaries: bool,
}

/// Implemented by `CheckSpec`, `ValueCheck` and `TestFile`.
pub trait CheckBody: Any + Send + Sync {
    fn run_check(&self, invocation: &CheckInvocation) -> Result<Outcome, EarlyExit>;

    /// Lists the programs that `run_check` would build, for export and precompilation.
    fn list_programs(&self, capabilities: &Capabilities, settings: &Settings) -> Vec<Source>;

    /// Returns whether `run_check` honours its `SweepPartition`, and is long enough to divide among
    /// shards.
    fn is_splittable(&self, _settings: &Settings) -> bool {
        false
    }

    /// Returns whether the check mostly waits for the compiler, so that several such checks gain from
    /// running in parallel workers.
    fn is_compile_bound(&self, settings: &Settings) -> bool;
}

pub struct Check {
    pub name: String,
    pub body: Box<dyn CheckBody>,
}

impl Check {
    pub fn new(name: impl Into<String>, body: impl CheckBody + 'static) -> Self {
        Self { name: name.into(), body: Box::new(body) }
    }
}

impl Session {
    pub fn run_check(
        &self,
        check: &Check,
        partition: &SweepPartition,
        observer: &dyn ProgressObserver,
    ) -> Outcome {
        let invocation = CheckInvocation {
            name: &check.name,
            session: self,
            partition,
            observer,
            reloads_binaries: false,
        };
        let outcome = check.body.run_check(&invocation).unwrap_or_else(Outcome::from);
        // A command that the check left in the queue must not fail during the next check.
        let finish_error = self.queue.finish_commands().err();
        let errors = finish_error.into_iter().chain(self.get_context().take_cleanup_errors());
        errors.fold(outcome, |outcome, error| {
            let failure =
                Outcome::from(EarlyExit::from(error).with_context("the cleanup after the check"));
            let mut findings = outcome.findings;
            findings.add_failures(failure.findings.failures);
            findings.into()
        })
    }
}
