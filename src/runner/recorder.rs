//! The observer that collects a run's results and appends its events to the journal.

use super::{
    Header, Record, RunEvent, RunObserver,
    store::{Checkpoint, Journal, RunState, StoreError},
};
use crate::sys::lock_ignoring_poison;
use std::{
    sync::{Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

/// A sweep's checkpoint is saved each time it has run a twentieth longer, within these limits.
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const MAX_SAVE_INTERVAL: Duration = Duration::from_secs(60);

/// Forwards each event once it is stored. A write error cancels the run.
pub struct Recorder<'a> {
    header: &'a Header,
    observer: &'a dyn RunObserver,
    state: Mutex<RecorderState>,
    error: OnceLock<StoreError>,
}

struct RecorderState {
    journal: Option<Journal>,
    records: Vec<Record>,
    /// Of the started check.
    checkpoint: Checkpoint,
    saved_input_count: u64,
    start_time: Instant,
    /// Measured from `start_time`.
    next_save_time: Duration,
}

impl<'a> Recorder<'a> {
    pub fn new(
        header: &'a Header,
        journal: Option<Journal>,
        initial_state: &RunState,
        observer: &'a dyn RunObserver,
    ) -> Self {
        let state = RecorderState {
            journal,
            records: initial_state.records.clone(),
            checkpoint: initial_state.checkpoint.clone(),
            saved_input_count: 0,
            start_time: Instant::now(),
            next_save_time: MIN_SAVE_INTERVAL,
        };
        Self { header, observer, state: Mutex::new(state), error: OnceLock::new() }
    }

    /// Returns the stored records, and the first write error.
    pub fn into_records(self) -> (Vec<Record>, Result<(), StoreError>) {
        let mut state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let result =
            self.error.into_inner().map_or_else(|| state.write_with(Journal::sync_data), Err);
        (state.records, result)
    }
}

impl RunObserver for Recorder<'_> {
    fn handle_event(&self, event: RunEvent) {
        let mut state = lock_ignoring_poison(&self.state);
        if self.error.get().is_none() {
            match state.record_event(self.header, event) {
                Ok(()) => self.observer.handle_event(event),
                Err(error) => _ = self.error.set(error),
            }
        }
    }

    fn is_cancelled(&self) -> bool {
        self.error.get().is_some() || self.observer.is_cancelled()
    }
}

impl RecorderState {
    fn record_event(&mut self, header: &Header, event: RunEvent) -> Result<(), StoreError> {
        match event {
            RunEvent::CheckStarted { name, device } => {
                self.checkpoint = self.checkpoint.get_for_check(name, device);
                self.saved_input_count = self.checkpoint.partial.inputs;
                (self.start_time, self.next_save_time) = (Instant::now(), MIN_SAVE_INTERVAL);
                return self.write_with(|journal| journal.write_start(name, device));
            }
            RunEvent::CheckFinished(record) => {
                self.write_with(|journal| journal.write_result(header, record))?;
                self.records.push(record.clone());
                if !record.is_incident() {
                    // Nothing of this check is left to save.
                    self.saved_input_count = u64::MAX;
                }
            }
            RunEvent::FailureObserved(record) => {
                self.write_with(|journal| journal.write_failure(record))?;
            }
            RunEvent::CheckAborted => {
                self.save_checkpoint()?;
                self.write_with(Journal::write_stop)?;
                self.saved_input_count = u64::MAX;
            }
            RunEvent::Progress { name, partial, total: 1.. } if name == self.checkpoint.name => {
                self.checkpoint.partial.clone_from(partial);
            }
            _ => {}
        }
        let elapsed = self.start_time.elapsed();
        if elapsed >= self.next_save_time {
            let interval = (elapsed / 20).clamp(MIN_SAVE_INTERVAL, MAX_SAVE_INTERVAL);
            self.next_save_time = elapsed + interval;
            self.save_checkpoint()?;
        }
        Ok(())
    }

    fn save_checkpoint(&mut self) -> Result<(), StoreError> {
        let partial = &self.checkpoint.partial;
        if let Some(journal) = &mut self.journal
            && partial.inputs > self.saved_input_count
        {
            self.saved_input_count = partial.inputs;
            journal.write_position(partial)?;
        }
        Ok(())
    }

    fn write_with(
        &mut self,
        write: impl FnOnce(&mut Journal) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        self.journal.as_mut().map_or(Ok(()), write)
    }
}
