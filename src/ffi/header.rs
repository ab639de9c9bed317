//! Generated from `ffi/clcheck.h` by `tests/bindings.rs`. Do not edit.

use core::ffi::{c_void as _cl_command_queue, c_void as _cl_context, c_void as _cl_device_id};

pub const CLCHECK_ABI_VERSION: i32 = 1;
pub const CLCHECK_OK: i32 = 0;
pub const CLCHECK_NULL_ARGUMENT: i32 = 1;
pub const CLCHECK_BAD_ARGUMENT: i32 = 2;
pub const CLCHECK_NO_DEVICE: i32 = 3;
pub const CLCHECK_CANCELLED: i32 = 4;
pub const CLCHECK_BUSY: i32 = 5;
pub const CLCHECK_PANIC: i32 = 6;
pub const CLCHECK_TEST_PASSED: i32 = 0;
pub const CLCHECK_TEST_FAILED: i32 = 1;
pub const CLCHECK_TEST_SKIPPED: i32 = -100;
pub const CLCHECK_SKIP: i32 = 0;
pub const CLCHECK_PASS: i32 = 1;
pub const CLCHECK_WARN: i32 = 2;
pub const CLCHECK_FAIL: i32 = 3;
pub const CLCHECK_LOG_ERROR: i32 = 0;
pub const CLCHECK_LOG_WARN: i32 = 1;
pub const CLCHECK_LOG_INFO: i32 = 2;
pub const CLCHECK_LOG_DEBUG: i32 = 3;
pub const CLCHECK_LOG_TRACE: i32 = 4;
pub const CLCHECK_EMBEDDED_PROFILE: i32 = 1;
pub const CLCHECK_FLUSH_TO_ZERO: i32 = 2;
pub const CLCHECK_ROUND_TO_ZERO: i32 = 4;
pub type clcheck_code = ::core::ffi::c_int;
pub type clcheck_status = ::core::ffi::c_int;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct clcheck_result {
    pub size: usize,
    pub name: *const ::core::ffi::c_char,
    pub status: clcheck_status,
    pub message: *const ::core::ffi::c_char,
    pub seconds: f64,
    pub inputs: u64,
    pub max_ulp: f64,
    pub json: *const ::core::ffi::c_char,
}
impl Default for clcheck_result {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct clcheck_callbacks {
    pub size: usize,
    pub user: *mut ::core::ffi::c_void,
    pub log: ::core::option::Option<
        unsafe extern "C" fn(
            user: *mut ::core::ffi::c_void,
            level: ::core::ffi::c_int,
            text: *const ::core::ffi::c_char,
        ),
    >,
    pub progress: ::core::option::Option<
        unsafe extern "C" fn(
            user: *mut ::core::ffi::c_void,
            name: *const ::core::ffi::c_char,
            done: u64,
            total: u64,
        ),
    >,
    pub result: ::core::option::Option<
        unsafe extern "C" fn(user: *mut ::core::ffi::c_void, result: *const clcheck_result),
    >,
    pub lookup: ::core::option::Option<
        unsafe extern "C" fn(
            user: *mut ::core::ffi::c_void,
            name: *const ::core::ffi::c_char,
        ) -> *mut ::core::ffi::c_void,
    >,
}
impl Default for clcheck_callbacks {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct clcheck_runner {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct clcheck_oracle {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct clcheck_judgement {
    pub size: usize,
    pub first_wrong: usize,
    pub max_ulp: f64,
    pub worst: usize,
}
unsafe extern "C" {
    pub fn clcheck_abi_version() -> u32;
    pub fn clcheck_last_error() -> *const ::core::ffi::c_char;
    pub fn clcheck_test(
        selector: *const ::core::ffi::c_char,
        device: *mut _cl_device_id,
        context: *mut _cl_context,
        queue: *mut _cl_command_queue,
        num_elements: ::core::ffi::c_int,
    ) -> ::core::ffi::c_int;
    pub fn clcheck_list(
        selector: *const ::core::ffi::c_char,
        each: ::core::option::Option<
            unsafe extern "C" fn(user: *mut ::core::ffi::c_void, name: *const ::core::ffi::c_char),
        >,
        user: *mut ::core::ffi::c_void,
    ) -> clcheck_code;
    pub fn clcheck_runner_new(
        callbacks: *const clcheck_callbacks,
        runner: *mut *mut clcheck_runner,
    ) -> clcheck_code;
    pub fn clcheck_runner_free(runner: *mut clcheck_runner);
    pub fn clcheck_runner_set(
        runner: *mut clcheck_runner,
        name: *const ::core::ffi::c_char,
        value: *const ::core::ffi::c_char,
    ) -> clcheck_code;
    pub fn clcheck_runner_run(
        runner: *mut clcheck_runner,
        selector: *const ::core::ffi::c_char,
        device: *mut _cl_device_id,
        worst: *mut clcheck_status,
    ) -> clcheck_code;
    pub fn clcheck_runner_test(
        runner: *mut clcheck_runner,
        selector: *const ::core::ffi::c_char,
        device: *mut _cl_device_id,
    ) -> ::core::ffi::c_int;
    pub fn clcheck_runner_cancel(runner: *const clcheck_runner);
    pub fn clcheck_oracle_new(
        function: *const ::core::ffi::c_char,
        width: ::core::ffi::c_uint,
        float_mode: ::core::ffi::c_uint,
        oracle: *mut *mut clcheck_oracle,
    ) -> clcheck_code;
    pub fn clcheck_oracle_free(oracle: *mut clcheck_oracle);
    pub fn clcheck_oracle_signature(oracle: *const clcheck_oracle) -> *const ::core::ffi::c_char;
    pub fn clcheck_oracle_reference(
        oracle: *const clcheck_oracle,
        operands: *const *const ::core::ffi::c_void,
        results: *const *mut ::core::ffi::c_void,
        count: usize,
    ) -> clcheck_code;
    pub fn clcheck_oracle_judge(
        oracle: *const clcheck_oracle,
        operands: *const *const ::core::ffi::c_void,
        results: *const *const ::core::ffi::c_void,
        count: usize,
        judgement: *mut clcheck_judgement,
    ) -> clcheck_code;
}
