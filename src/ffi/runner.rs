//! The exports that run checks in the caller's process.

use super::{
    boundary::{
        AbiError, call_guarded, call_returning_code, free_handle, read_c_string, write_handle,
    },
    callbacks::{CallbackTable, is_in_callback},
    header::{self, clcheck_callbacks, clcheck_code, clcheck_runner},
};
use crate::{
    cl::{Context, Device, Info, raw},
    log::Level,
    outcome::Status,
    runner::Runner,
    sys::lock_ignoring_poison,
};
use std::{
    ffi::{c_char, c_int, c_void},
    ptr::{self, NonNull},
    sync::{Arc, Mutex, MutexGuard, atomic::Ordering},
};

/// Options that do not apply in a harness, which supplies the device and has no watchdog.
const CLI_ONLY_OPTIONS: [&str; 4] = ["library", "platform", "device", "timeout"];

/// What a `clcheck_runner` pointer points to.
#[derive(Default)]
struct RunnerHandle {
    runner: Mutex<Runner>,
    callback_table: Arc<CallbackTable>,
}

impl RunnerHandle {
    /// Fails inside a callback, where locking would deadlock.
    fn lock_runner(&self) -> Result<MutexGuard<'_, Runner>, AbiError> {
        if is_in_callback() {
            return Err(AbiError(header::CLCHECK_BUSY, "a callback may only cancel".into()));
        }
        Ok(lock_ignoring_poison(&self.runner))
    }

    /// Runs the selected checks and returns their worst status.
    ///
    /// # Safety
    /// Each pointer is null or meets the preconditions in `clcheck.h`.
    unsafe fn run_checks(
        &self,
        selector: *const c_char,
        device: *mut c_void,
        context: *mut c_void,
    ) -> Result<Status, AbiError> {
        let mut runner = self.lock_runner()?;
        self.callback_table.is_cancelled.store(false, Ordering::Relaxed);
        let device = NonNull::new(device).ok_or(AbiError::from_null_argument("device"))?;
        let api = self.callback_table.load_api(runner.options().log_level)?;
        // SAFETY: `device` and `context` are valid handles of the caller's OpenCL library.
        let (selector, device, context) = unsafe {
            let device = Device::from_raw(&api, device.as_ptr());
            let context =
                NonNull::new(context).map(|context| Context::from_borrowed_raw(&device, context));
            (read_c_string("selector", selector)?, device, context.transpose())
        };
        device.get_info::<u64>(raw::CL_DEVICE_TYPE).map_err(|error| format!("device: {error}"))?;
        let context = context.map_err(|error| format!("context: {error}"))?;
        let records = runner.run_on(selector, &device, context, &*self.callback_table)?;
        Ok(records.iter().map(|record| record.outcome.status).max().unwrap_or(Status::Skip))
    }

    /// Converts to the return value of a CTS test function, and logs an error's message.
    fn to_cts_status(&self, worst_status: Result<Status, AbiError>) -> c_int {
        match worst_status {
            Ok(Status::Skip) => header::CLCHECK_TEST_SKIPPED,
            Ok(Status::Pass | Status::Warn) => header::CLCHECK_TEST_PASSED,
            Ok(_) | Err(AbiError(header::CLCHECK_BUSY, _)) => header::CLCHECK_TEST_FAILED,
            Err(AbiError(_, reason)) => {
                self.callback_table.write_log(Level::Error, &format!("clcheck: {reason}"));
                header::CLCHECK_TEST_FAILED
            }
        }
    }
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_test(
    selector: *const c_char,
    device: *mut c_void,
    context: *mut c_void,
    _queue: *mut c_void,
    _num_elements: c_int,
) -> c_int {
    // SAFETY: guaranteed by the caller. The runner and its OpenCL references are dropped inside
    // `call_guarded`.
    let worst_status =
        call_guarded(|| unsafe { RunnerHandle::default().run_checks(selector, device, context) });
    RunnerHandle::default().to_cts_status(worst_status)
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_new(
    callbacks: *const clcheck_callbacks,
    runner: *mut *mut clcheck_runner,
) -> clcheck_code {
    // SAFETY: `callbacks` is null or has a valid `size` member, and `runner` is null or valid for
    // writes.
    call_returning_code(|| unsafe {
        let callback_table = CallbackTable::new(callbacks)?.into();
        write_handle("runner", RunnerHandle { runner: Mutex::default(), callback_table }, runner)
    })
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_free(runner: *mut clcheck_runner) {
    // SAFETY: `runner` is null, or was created by `clcheck_runner_new` and is not in use.
    unsafe { free_handle(runner.cast::<RunnerHandle>()) }
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_set(
    runner: *mut clcheck_runner,
    name: *const c_char,
    value: *const c_char,
) -> clcheck_code {
    call_returning_code(|| {
        // SAFETY: each pointer is null, a valid handle or a NUL-terminated string.
        let (runner, name, value) = unsafe {
            (
                runner.cast::<RunnerHandle>().as_ref(),
                read_c_string("name", name)?,
                read_c_string("value", value)?,
            )
        };
        if CLI_ONLY_OPTIONS.contains(&name) {
            return Err(format!("{name} is an option of the command line only").into());
        }
        Ok(runner.ok_or(AbiError::from_null_argument("runner"))?.lock_runner()?.set(name, value)?)
    })
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_run(
    runner: *mut clcheck_runner,
    selector: *const c_char,
    device: *mut c_void,
    worst_status: *mut c_int,
) -> clcheck_code {
    // SAFETY: guaranteed by the caller.
    call_returning_code(|| unsafe {
        let runner =
            runner.cast::<RunnerHandle>().as_ref().ok_or(AbiError::from_null_argument("runner"))?;
        let status = runner.run_checks(selector, device, ptr::null_mut())?;
        if !worst_status.is_null() {
            worst_status.write(status as c_int);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_test(
    runner: *mut clcheck_runner,
    selector: *const c_char,
    device: *mut c_void,
) -> c_int {
    // SAFETY: guaranteed by the caller.
    unsafe {
        let runner = runner.cast::<RunnerHandle>().as_ref();
        let worst_status = call_guarded(|| {
            runner.ok_or(AbiError::from_null_argument("runner"))?.run_checks(
                selector,
                device,
                ptr::null_mut(),
            )
        });
        runner.map_or(header::CLCHECK_TEST_FAILED, |runner| runner.to_cts_status(worst_status))
    }
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_runner_cancel(runner: *const clcheck_runner) {
    // SAFETY: `runner` is null or a valid handle.
    if let Some(runner) = unsafe { runner.cast::<RunnerHandle>().as_ref() } {
        runner.callback_table.is_cancelled.store(true, Ordering::Relaxed);
    }
}
