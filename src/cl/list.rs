//! Conversions between Rust slices and the lists that OpenCL calls take and return.

use super::error::{Error, Result};

use std::{
    ffi::{CString, c_void},
    ptr::{self, NonNull},
};

/// Bounds the allocation for a count that the driver reports.
const MAX_LIST_LENGTH: u32 = 1 << 16;

/// Returns null for an empty list, as OpenCL requires of a list whose count is 0.
pub(super) fn as_ptr_or_null<T>(list: &[T]) -> *const T {
    if list.is_empty() { ptr::null() } else { list.as_ptr() }
}

/// Appends the terminator. A second 0 stops the driver from reading past the end if the last
/// property lacks its value.
pub(super) fn terminate_properties<T: Copy + Default>(properties: &[T]) -> Vec<T> {
    [properties, &[T::default(); 2]].concat()
}

/// Converts an argument of `call`. Panics if it contains NUL.
pub(super) fn to_c_string(call: &'static str, text: &str) -> CString {
    CString::new(text).unwrap_or_else(|_| panic!("{call}: the argument {text:?} contains NUL"))
}

/// Calls `query(num_entries, entries, count_ret)` for the count, and then for the entries.
/// `entries` is null or has `num_entries` elements, initialised to `empty`.
pub(super) fn query_list<T: Clone>(
    call: &'static str,
    empty: T,
    query: impl Fn(u32, *mut T, *mut u32) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    query(0, ptr::null_mut(), &mut count)?;
    if count > MAX_LIST_LENGTH {
        let description = format!("returned a count of {count}, above the limit {MAX_LIST_LENGTH}");
        return Err(Error::InvalidOutput { call, description });
    }
    let mut entries = vec![empty; count as usize];
    if count > 0 {
        query(count, entries.as_mut_ptr(), ptr::null_mut())?;
    }
    Ok(entries)
}

/// As `query_list`, for handles. A null handle is an error.
pub(super) fn query_handles(
    call: &'static str,
    query: impl Fn(u32, *mut *mut c_void, *mut u32) -> Result<()>,
) -> Result<Vec<NonNull<c_void>>> {
    let handles = query_list(call, ptr::null_mut(), query)?.into_iter();
    handles.map(|raw| NonNull::new(raw).ok_or_else(|| Error::from_null_result(call))).collect()
}
