//! Tracks the progress of one check, so that a crash loses no failure that preceded it, and a
//! second attempt need not repeat what passed.

use super::{RunEvent, RunObserver};
use crate::{outcome::ResultDetails, sys::lock_ignoring_poison};
use std::sync::Mutex;

/// Forwards every event to the observer that it wraps.
pub struct ProgressTracker<'a> {
    observer: &'a dyn RunObserver,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    latest: ResultDetails,
    last_passing: ResultDetails,
}

impl<'a> ProgressTracker<'a> {
    /// `checkpoint` is where the first attempt starts.
    pub fn new(observer: &'a dyn RunObserver, checkpoint: &ResultDetails) -> Self {
        let tracker = Self { observer, progress: Mutex::default() };
        tracker.set_progress(checkpoint);
        tracker
    }

    pub fn get_latest_progress(&self) -> ResultDetails {
        lock_ignoring_poison(&self.progress).latest.clone()
    }

    /// Goes back to the latest progress before the first failure, and returns it.
    pub fn rewind_progress(&self) -> ResultDetails {
        let Progress { latest, last_passing } = &mut *lock_ignoring_poison(&self.progress);
        latest.clone_from(last_passing);
        latest.clone()
    }

    fn set_progress(&self, partial: &ResultDetails) {
        let mut progress = lock_ignoring_poison(&self.progress);
        progress.latest.clone_from(partial);
        if !partial.has_failures() {
            progress.last_passing.clone_from(partial);
        }
    }
}

impl RunObserver for ProgressTracker<'_> {
    fn handle_event(&self, event: RunEvent) {
        match event {
            // A check that counts no inputs has no position, and reports only its failures.
            RunEvent::Progress { partial, total: 0, .. } => {
                lock_ignoring_poison(&self.progress).latest.add_failures(partial.failures.clone());
            }
            RunEvent::Progress { partial, .. } => self.set_progress(partial),
            _ => {}
        }
        self.observer.handle_event(event);
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
