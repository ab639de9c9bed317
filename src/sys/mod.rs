//! Platform facilities that the standard library lacks: floating-point state, processes, regular expressions
//! and SIMD.

pub mod capture;
pub mod fenv;
pub mod loaded_libraries;
pub mod process;
pub mod regex;
pub mod simd;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The panic that poisoned `mutex` is reported where it unwinds to, so it is not repeated here.
pub fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
