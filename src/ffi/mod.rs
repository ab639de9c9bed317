//! The C ABI. `ffi/clcheck.h` documents each function and its preconditions.
#![allow(non_camel_case_types)]

mod boundary;
mod callbacks;
#[allow(improper_ctypes, clippy::undocumented_unsafe_blocks)]
#[rustfmt::skip]
mod header;
mod oracle;
mod runner;

use crate::{log::Level, outcome::Status, runner::list_check_names};
use boundary::{AbiError, call_returning_code, read_c_string, to_c_string};
use header::clcheck_code;
use std::ffi::{c_char, c_void};

/// Asserts at compile time that each export has the signature that the header declares: array
/// elements must have one type.
macro_rules! assert_signatures_match {
    ($($module:ident::$name:ident),*) => {
        const _: () = { $(let _ = [header::$name, $module::$name];)* };
    };
}
assert_signatures_match!(
    self::clcheck_abi_version,
    self::clcheck_list,
    boundary::clcheck_last_error,
    oracle::clcheck_oracle_new,
    oracle::clcheck_oracle_free,
    oracle::clcheck_oracle_signature,
    oracle::clcheck_oracle_reference,
    oracle::clcheck_oracle_judge,
    runner::clcheck_test,
    runner::clcheck_runner_new,
    runner::clcheck_runner_free,
    runner::clcheck_runner_set,
    runner::clcheck_runner_run,
    runner::clcheck_runner_test,
    runner::clcheck_runner_cancel
);

// Statuses and log levels are passed to C as their discriminants.
const _: () = assert!(
    Status::Skip as i32 == header::CLCHECK_SKIP
        && Status::Pass as i32 == header::CLCHECK_PASS
        && Status::Warn as i32 == header::CLCHECK_WARN
        && Status::Fail as i32 == header::CLCHECK_FAIL
        && Level::Error as i32 == header::CLCHECK_LOG_ERROR
        && Level::Warn as i32 == header::CLCHECK_LOG_WARN
        && Level::Info as i32 == header::CLCHECK_LOG_INFO
        && Level::Debug as i32 == header::CLCHECK_LOG_DEBUG
        && Level::Trace as i32 == header::CLCHECK_LOG_TRACE
);

#[unsafe(no_mangle)]
unsafe extern "C" fn clcheck_abi_version() -> u32 {
    header::CLCHECK_ABI_VERSION as u32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clcheck_list(
    selector: *const c_char,
    each: Option<unsafe extern "C" fn(*mut c_void, *const c_char)>,
    user: *mut c_void,
) -> clcheck_code {
    call_returning_code(|| {
        let each = each.ok_or(AbiError::from_null_argument("each"))?;
        let selector = if selector.is_null() { c"*".as_ptr() } else { selector };
        // SAFETY: the caller passes a NUL-terminated string.
        let selector = unsafe { read_c_string("selector", selector) }?;
        for name in list_check_names(selector)? {
            // SAFETY: `each` receives the caller's own `user` pointer and a NUL-terminated name.
            unsafe { each(user, to_c_string(&name).as_ptr()) };
        }
        Ok(())
    })
}
