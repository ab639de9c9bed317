//! Collects the errors of OpenCL calls in destructors, which cannot return them.

use super::{Api, Context, Error, Result};
use crate::{log::Level, sys::lock_ignoring_poison};
use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard},
};

/// The distinct errors since they were last taken. Clones of an `Api` share one list.
#[derive(Clone, Default)]
pub(super) struct CleanupErrors(Arc<Mutex<Vec<Error>>>);

impl CleanupErrors {
    fn lock_errors(&self) -> MutexGuard<'_, Vec<Error>> {
        lock_ignoring_poison(&self.0)
    }
}

impl Api {
    /// Records the error of a call in a destructor, and returns the value of a successful one.
    pub(super) fn record_cleanup_result<T>(&self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.get_log().write_line(Level::Warn, format_args!("{error}"));
            let mut errors = self.cleanup_errors.lock_errors();
            if !errors.contains(error) {
                errors.push(error.clone());
            }
        }
        result.ok()
    }

    /// Returns and clears the errors of releases, unmaps and finishes in destructors.
    pub fn take_cleanup_errors(&self) -> Vec<Error> {
        mem::take(&mut self.cleanup_errors.lock_errors())
    }
}

impl Context {
    /// The library outlives the context, and gets the errors from releasing it.
    pub fn get_api(&self) -> &Arc<Api> {
        &self.handle.api
    }

    /// As `Api::take_cleanup_errors`, for the library of this context.
    pub fn take_cleanup_errors(&self) -> Vec<Error> {
        self.handle.api.take_cleanup_errors()
    }
}
