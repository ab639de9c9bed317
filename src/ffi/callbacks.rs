//! Invokes the C caller's callbacks, serialised by a mutex.

use super::{
    boundary::{AbiError, get_shared_size, to_c_string},
    header::{self, clcheck_callbacks, clcheck_result},
};
use crate::{
    cl::{self, Api},
    log::{Level, Log},
    outcome::Status,
    report::text,
    runner::{Header, Record, Watcher, store::create_result_line},
    sys::lock_ignoring_poison,
};
use std::{
    cell::Cell,
    ffi::{CStr, c_int},
    ptr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

// SAFETY: the header documents that callbacks may receive `user` on any thread.
unsafe impl Send for clcheck_callbacks {}

thread_local!(static IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

pub fn is_in_callback() -> bool {
    IN_CALLBACK.get()
}

#[derive(Default)]
pub struct CallbackTable {
    callbacks: Mutex<clcheck_callbacks>,
    pub is_cancelled: AtomicBool,
}

impl CallbackTable {
    /// Copies the callbacks. Members beyond the caller's `size` are null.
    ///
    /// # Safety
    /// `pointer` is null, or points to at least as many bytes as its `size` member states.
    pub unsafe fn new(pointer: *const clcheck_callbacks) -> Result<Self, AbiError> {
        let mut callbacks = clcheck_callbacks::default();
        if !pointer.is_null() {
            // SAFETY: `size` exceeds neither struct's size.
            unsafe {
                let size = get_shared_size("callbacks", pointer)?;
                ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut callbacks).cast(), size);
            }
        }
        Ok(Self { callbacks: Mutex::new(callbacks), is_cancelled: AtomicBool::new(false) })
    }

    fn invoke_callback<T>(&self, call: impl FnOnce(&clcheck_callbacks) -> T) -> T {
        let callbacks = lock_ignoring_poison(&self.callbacks);
        IN_CALLBACK.set(true);
        let result = call(&callbacks);
        IN_CALLBACK.set(false);
        result
    }

    pub fn write_log(&self, level: Level, line: &str) {
        let line = to_c_string(&text::escape_control_characters(line));
        // SAFETY: `line` is NUL-terminated. `puts` shares the harness's stdio buffer, which keeps
        // the output in order.
        self.invoke_callback(|callbacks| unsafe {
            match callbacks.log {
                Some(log) => log(callbacks.user, level as c_int, line.as_ptr()),
                None => _ = libc::puts(line.as_ptr()),
            }
        });
    }

    /// Resolves the OpenCL entry points through the `lookup` callback, or else from the libraries
    /// already loaded in this process.
    pub fn load_api(self: &Arc<Self>, level: Level) -> Result<Arc<Api>, AbiError> {
        let this = self.clone();
        let log = Log::new(level, move |level, line| this.write_log(level, line));
        let api = self.invoke_callback(|&clcheck_callbacks { user, lookup, .. }| match lookup {
            // SAFETY: the header requires `lookup` to return OpenCL entry points from a library
            // that stays loaded.
            Some(lookup) => Some(Arc::new(unsafe {
                Api::from_lookup(&|name: &CStr| lookup(user, name.as_ptr()), log)
            })),
            None => cl::find_loaded_api(&log),
        });
        let reason =
            "no OpenCL library is visible in this process; give the runner a lookup callback";
        api.ok_or(AbiError(header::CLCHECK_NO_DEVICE, reason.into()))
    }
}

impl Watcher for CallbackTable {
    fn progress(&self, name: &str, done: u64, total: u64) {
        let name = to_c_string(name);
        self.invoke_callback(|&clcheck_callbacks { user, progress, .. }| {
            // SAFETY: `name` is NUL-terminated.
            progress.map(|progress| unsafe { progress(user, name.as_ptr(), done, total) })
        });
    }

    fn finished(&self, header: &Header, record: &Record) {
        let (outcome, line) = (&record.outcome, text::format_result_line(header, record));
        let format_full_result = || format!("{line}\n{}", text::format_details(header, record));
        match outcome.status {
            Status::Skip | Status::Pass => self.write_log(Level::Info, &line),
            Status::Warn => self.write_log(Level::Warn, &format_full_result()),
            _ => self.write_log(Level::Error, &format_full_result()),
        }
        let json = create_result_line(header, record).to_string();
        let [name, message, json] =
            [&record.name, &outcome.message, &json].map(|text| to_c_string(text));
        let result = clcheck_result {
            size: size_of::<clcheck_result>(),
            name: name.as_ptr(),
            status: outcome.status as c_int,
            message: message.as_ptr(),
            seconds: record.seconds,
            inputs: outcome.findings.inputs,
            max_ulp: outcome.findings.worst.as_ref().map_or(-1.0, |worst| worst.ulp),
            json: json.as_ptr(),
        };
        // SAFETY: the result and its strings outlive the call.
        self.invoke_callback(|c| c.result.map(|report| unsafe { report(c.user, &result) }));
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
