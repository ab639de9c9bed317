//! The path of every OpenCL call: argument overrides, tracing, and the watchdog's counter.

use crate::{
    cl::error::{Error, Result, check_status},
    log::{Level, Log},
};
use cl_sys::cl_int;
use std::{
    ffi::c_void,
    fmt::Debug,
    ptr::NonNull,
    sync::atomic::{AtomicUsize, Ordering},
};

static COMPLETED_CALL_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Returns how many OpenCL calls have returned in this process. The watchdog takes an increase
/// as progress.
pub fn get_completed_call_count() -> usize {
    COMPLETED_CALL_COUNT.load(Ordering::Relaxed)
}

/// Runs `invoke`, which makes the OpenCL call `call`, and logs and counts it.
pub(super) fn trace_call<T: Debug>(
    log: &Log,
    call: &str,
    arguments: &[&dyn Debug],
    invoke: impl FnOnce() -> T,
) -> T {
    log.write_line(Level::Trace, format_args!("{call}{arguments:?}"));
    let result = invoke();
    COMPLETED_CALL_COUNT.fetch_add(1, Ordering::Relaxed);
    log.write_line(Level::Trace, format_args!("{call} -> {result:?}"));
    result
}

/// Runs `create`, which takes `errcode_ret`, and converts an error code or null to an `Error`.
pub(super) fn check_creation(
    call: &'static str,
    create: impl FnOnce(*mut cl_int) -> *mut c_void,
) -> Result<NonNull<c_void>> {
    let mut code = cl_sys::CL_SUCCESS;
    let raw = create(&mut code);
    check_status(call, code)?;
    NonNull::new(raw).ok_or_else(|| Error::from_null_result(call))
}

/// Defines `Table`, and an unsafe method of `Api` for each entry point. An entry is
/// `KIND name(parameters) nullable(names);`, where `KIND` is:
/// - `status`: returns an error code;
/// - `create`: returns a pointer and takes `errcode_ret` last, which the entry omits;
/// - `address`: returns a pointer, which may be null;
/// - `void`: returns nothing.
///
/// The optional `nullable` lists the parameters that an `ArgumentOverride` may replace. The
/// specification must define the result, and no wrapper's soundness may depend on the argument.
///
/// The method of an extension function takes the platform first, and looks the function up there.
macro_rules! entry_points {
    (
        core {
            $($kind:ident $name:ident($($argument:ident: $type:ty),*) $(nullable($($nullable:ident),*))?;)*
        }
        extensions {
            $($extension_kind:ident $extension:ident($($extension_argument:ident: $extension_type:ty),*);)*
        }
    ) => {
        #[allow(non_snake_case)]
        #[derive(Clone)]
        struct Table {
            $($name: Option<entry_points!(@type $kind $($type),*)>,)*
        }

        // Compares each signature with the bindings. An unnamed constant links no symbol.
        $(const _: entry_points!(@type $kind $($type),*) = raw::$name;)*

        #[cfg(feature = "static-opencl")]
        super::linked::define_linked_lookup!($($name)*);

        impl Table {
            /// # Safety
            /// As for `Api::from_lookup`.
            unsafe fn new(lookup: &dyn Fn(&CStr) -> *mut c_void) -> Self {
                Self {
                    // SAFETY: the caller guarantees that the address is null or that function's.
                    $($name: unsafe {
                        mem::transmute::<*mut c_void, Option<entry_points!(@type $kind $($type),*)>>(
                            lookup(entry_points!(@c_name $name)),
                        )
                    },)*
                }
            }
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Api {
            $(pub(in crate::cl) unsafe fn $name(&self, $($argument: $type),*) -> Result<entry_points!(@value $kind)> {
                entry_points!(@body self self.table.$name, $kind $name ($($argument)*) ($($($nullable)*)?))
            })*

            $(pub(in crate::cl) unsafe fn $extension(
                &self,
                platform: cl_platform_id,
                $($extension_argument: $extension_type),*
            ) -> Result<entry_points!(@value $extension_kind)> {
                let name = entry_points!(@c_name $extension).as_ptr();
                // SAFETY: the name is terminated, and the extension specifies this signature for it.
                let function = unsafe {
                    mem::transmute::<*mut c_void, Option<entry_points!(@type $extension_kind $($extension_type),*)>>(
                        self.clGetExtensionFunctionAddressForPlatform(platform, name)?,
                    )
                };
                entry_points!(@body self function, $extension_kind $extension ($($extension_argument)*) ())
            })*
        }
    };
    (@body $api:ident $function:expr, $kind:ident $name:ident ($($argument:ident)*) ($($nullable:ident)*)) => {{
        let call = stringify!($name);
        let function = $function.ok_or(Error::MissingEntryPoint { call })?;
        let _overridden = $api.argument_override.get_parameters(call, &[$(stringify!($nullable)),*]);
        // SAFETY: parameters are integers, raw pointers and optional functions, all valid as zero.
        $(let $nullable = if _overridden.contains(&stringify!($nullable)) { unsafe { mem::zeroed() } } else { $nullable };)*
        // SAFETY: the caller passes arguments that the specification allows.
        trace_call(&$api.log, call, &[$(&$argument),*], || unsafe {
            entry_points!(@call $kind call function $($argument),*)
        })
    }};
    (@c_name $name:ident) => {
        const {
            match CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => unreachable!(),
            }
        }
    };
    (@type status $($type:ty),*) => { unsafe extern "system" fn($($type),*) -> cl_int };
    (@type create $($type:ty),*) => { unsafe extern "system" fn($($type,)* *mut cl_int) -> *mut c_void };
    (@type address $($type:ty),*) => { unsafe extern "system" fn($($type),*) -> *mut c_void };
    (@type void $($type:ty),*) => { unsafe extern "system" fn($($type),*) };
    (@value create) => { NonNull<c_void> };
    (@value address) => { *mut c_void };
    (@value $kind:ident) => { () };
    (@call status $call:ident $function:ident $($argument:ident),*) => { check_status($call, $function($($argument),*)) };
    (@call create $call:ident $function:ident $($argument:ident),*) => { check_creation($call, |code| $function($($argument,)* code)) };
    (@call address $call:ident $function:ident $($argument:ident),*) => { Ok($function($($argument),*)) };
    (@call void $call:ident $function:ident $($argument:ident),*) => {{ $function($($argument),*); Ok(()) }};
}
pub(super) use entry_points;
