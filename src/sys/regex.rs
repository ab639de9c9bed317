//! POSIX extended regular expressions, from the C library.

use std::{ffi::CString, mem::MaybeUninit, ptr};

/// Returns whether `pattern` matches anywhere in `text`, or `None` if `pattern` is invalid.
pub fn match_regex(pattern: &str, text: &str) -> Option<bool> {
    let (pattern, text) = (CString::new(pattern).ok()?, CString::new(text).ok()?);
    let mut storage = MaybeUninit::<libc::regex_t>::uninit();
    let (regex, flags) = (storage.as_mut_ptr(), libc::REG_EXTENDED | libc::REG_NOSUB);
    // SAFETY: both strings are terminated, and `regex` is used and freed only after `regcomp` has
    // initialised it.
    unsafe {
        (libc::regcomp(regex, pattern.as_ptr(), flags) == 0).then(|| {
            let is_match = libc::regexec(regex, text.as_ptr(), 0, ptr::null_mut(), 0) == 0;
            libc::regfree(regex);
            is_match
        })
    }
}
