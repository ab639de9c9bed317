//! Runs checks through the C ABI.
#![allow(unsafe_code)]

use super::timing::Result;
use clcheck::{
    cl::{self, Object},
    config::Options,
    log::Log,
    runner::worker::device_selection,
};
use lexopt::{Arg, Parser, ValueExt};
use std::{
    ffi::{CString, c_char, c_int, c_void},
    ptr,
};

unsafe extern "C" {
    fn clcheck_runner_new(callbacks: *const c_void, runner: *mut *mut c_void) -> c_int;
    fn clcheck_runner_set(runner: *mut c_void, name: *const c_char, value: *const c_char) -> c_int;
    fn clcheck_runner_run(
        runner: *mut c_void,
        selector: *const c_char,
        device: *mut c_void,
        worst: *mut c_int,
    ) -> c_int;
    fn clcheck_runner_free(runner: *mut c_void);
}

fn check_return_code(code: c_int) -> Result<()> {
    if code == 0 { Ok(()) } else { Err(format!("the C ABI returned {code}").into()) }
}

/// Takes the options of `clcheck run`, and one selector.
pub fn run_through_abi(mut parser: Parser) -> Result<()> {
    let options = Options::default();
    let library = cl::find_library(None, &Log::new(options.log_level, |_, _| ()))?;
    let devices = device_selection::select_devices(&library.api, &options)?.selected;
    let device = ptr::with_exposed_provenance_mut(devices[0].device.get_address());
    let (mut runner, mut selector) = (ptr::null_mut(), CString::default());
    // SAFETY: the callbacks may be null.
    check_return_code(unsafe { clcheck_runner_new(ptr::null(), &mut runner) })?;
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long(name) => {
                let (name, value) = (CString::new(name)?, CString::new(parser.value()?.string()?)?);
                // SAFETY: the runner is alive, and both strings are terminated.
                check_return_code(unsafe {
                    clcheck_runner_set(runner, name.as_ptr(), value.as_ptr())
                })?;
            }
            Arg::Value(value) => selector = CString::new(value.string()?)?,
            other => return Err(other.unexpected().into()),
        }
    }
    // SAFETY: the runner and the device are alive, and the runner is not used again.
    unsafe {
        let code = clcheck_runner_run(runner, selector.as_ptr(), device, ptr::null_mut());
        clcheck_runner_free(runner);
        check_return_code(code)
    }
}
