//! Helpers shared by all exports: pointer validation, panic handling, error reporting and
//! floating-point state.

use super::header::{self, clcheck_code};
use crate::{checks::selection::SelectionError, runner::Error, sys::fenv::FloatEnvironment};
use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    panic::{self, AssertUnwindSafe},
    ptr::NonNull,
};

/// The code that an export returns, and the message for `clcheck_last_error`.
pub struct AbiError(pub clcheck_code, pub String);

impl AbiError {
    pub fn from_null_argument(argument: &str) -> Self {
        Self(header::CLCHECK_NULL_ARGUMENT, format!("{argument} is null"))
    }
}

impl From<String> for AbiError {
    fn from(reason: String) -> Self {
        Self(header::CLCHECK_BAD_ARGUMENT, reason)
    }
}

impl From<SelectionError> for AbiError {
    fn from(error: SelectionError) -> Self {
        error.to_string().into()
    }
}

impl From<Error> for AbiError {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Usage(_) => header::CLCHECK_BAD_ARGUMENT,
            Error::NoDevice(_) => header::CLCHECK_NO_DEVICE,
            Error::Cancelled => header::CLCHECK_CANCELLED,
        };
        Self(code, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn clcheck_last_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs `body` with floating-point traps disabled, then restores the caller's floating-point
/// environment. Turns a panic into an error, and stores the message for `clcheck_last_error`.
pub fn call_guarded<T>(body: impl FnOnce() -> Result<T, AbiError>) -> Result<T, AbiError> {
    let saved_environment = FloatEnvironment::save_and_disable_traps();
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    saved_environment.restore_state();
    result
        .unwrap_or_else(|_| Err(AbiError(header::CLCHECK_PANIC, "clcheck panicked".into())))
        .inspect_err(|AbiError(_, message)| {
            // Thread-local storage may already be destroyed when the caller is an exit handler.
            let _ = LAST_ERROR.try_with(|error| error.replace(to_c_string(message)));
        })
}

/// `call_guarded` for an export that returns a `clcheck_code`.
pub fn call_returning_code(body: impl FnOnce() -> Result<(), AbiError>) -> clcheck_code {
    call_guarded(body).map_or_else(|AbiError(code, _)| code, |()| header::CLCHECK_OK)
}

/// # Safety
/// `pointer` is null, or a NUL-terminated string that outlives the result.
pub unsafe fn read_c_string<'a>(
    argument: &str,
    pointer: *const c_char,
) -> Result<&'a str, AbiError> {
    if pointer.is_null() {
        return Err(AbiError::from_null_argument(argument));
    }
    // SAFETY: guaranteed by the caller.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| format!("{argument} is not UTF-8").into())
}

/// Boxes `object` and stores its pointer in `*output`.
///
/// # Safety
/// `output` is null or valid for writes.
pub unsafe fn write_handle<T, Opaque>(
    argument: &str,
    object: T,
    output: *mut *mut Opaque,
) -> Result<(), AbiError> {
    let output = NonNull::new(output).ok_or(AbiError::from_null_argument(argument))?;
    // SAFETY: guaranteed by the caller.
    unsafe { output.write(Box::into_raw(Box::new(object)).cast()) };
    Ok(())
}

/// # Safety
/// `object` is null, or was created by `write_handle` and is not in use.
pub unsafe fn free_handle<T>(object: *mut T) {
    call_returning_code(|| {
        // SAFETY: guaranteed by the caller.
        drop(NonNull::new(object).map(|object| unsafe { Box::from_raw(object.as_ptr()) }));
        Ok(())
    });
}

/// Returns the size in bytes of the members that the caller's version of a struct has in common
/// with `T`.
///
/// # Safety
/// `pointer` is null, or points to a struct whose first member is its size.
pub unsafe fn get_shared_size<T>(argument: &str, pointer: *const T) -> Result<usize, AbiError> {
    // SAFETY: guaranteed by the caller.
    match *unsafe { pointer.cast::<usize>().as_ref() }
        .ok_or(AbiError::from_null_argument(argument))?
    {
        size if size > 0 && size % size_of::<usize>() == 0 => Ok(size.min(size_of::<T>())),
        size => Err(format!("{argument}->size is {size}, not the struct's size").into()),
    }
}

/// Escapes interior NUL bytes, so the conversion cannot fail.
pub fn to_c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}
