//! Tests the soundness guards of the wrappers against a fake driver.

use super::{
    raw::{cl_int, cl_mem},
    *,
};
use crate::log::{Level, Log};
use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_void},
    ptr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

thread_local! {
    static FINISH_STATUS: Cell<cl_int> = const { Cell::new(raw::CL_SUCCESS) };
}

/// Returns a distinct handle, which the fake driver never dereferences.
fn create_handle() -> *mut c_void {
    static NEXT_ADDRESS: AtomicUsize = AtomicUsize::new(8);
    NEXT_ADDRESS.fetch_add(8, Ordering::Relaxed) as _
}

/// Defines `find_function`. Each entry lists its names, and one signature and body for all of them.
macro_rules! fake_driver {
    ($($($name:literal)|+: fn($($argument:tt: $type:ty),*) $(-> $result:ty)? $body:block)*) => {
        fn find_function(name: &CStr) -> *mut c_void {
            match name.to_str().unwrap() {
                $($($name)|+ => {
                    unsafe extern "system" fn handle_call($($argument: $type),*) $(-> $result)? $body
                    handle_call as _
                })*
                _ => ptr::null_mut(),
            }
        }
    };
}

type Pointer = *mut c_void;

fake_driver! {
    "clReleaseContext" | "clReleaseCommandQueue" | "clReleaseMemObject" | "clReleaseProgram"
        | "clReleaseKernel" | "clRetainContext": fn(_: Pointer) -> cl_int { 0 }
    "clFinish": fn(_: Pointer) -> cl_int { FINISH_STATUS.get() }
    "clFlush": fn(queue: Pointer) -> cl_int {
        if queue.is_null() { raw::CL_INVALID_COMMAND_QUEUE } else { 0 }
    }
    "clGetDeviceInfo": fn(_: Pointer, _: u32, size: usize, value: *mut u8, size_ret: *mut usize) -> cl_int {
        // SAFETY: the wrappers pass valid outputs. The text also serves as a platform handle.
        unsafe { copy_info(b"OpenCL 1.2 ", size, value, size_ret) }
    }
    // Argument 0 is a global pointer, and the others are passed by value.
    "clGetKernelArgInfo": fn(_: Pointer, index: u32, _: u32, size: usize, value: *mut u8, size_ret: *mut usize) -> cl_int {
        let qualifier = [raw::CL_KERNEL_ARG_ADDRESS_PRIVATE, raw::CL_KERNEL_ARG_ADDRESS_GLOBAL][usize::from(index == 0)];
        // SAFETY: the wrappers pass valid outputs.
        unsafe { copy_info(&qualifier.to_ne_bytes(), size, value, size_ret) }
    }
    "clGetExtensionFunctionAddressForPlatform": fn(_: Pointer, name: *const c_char) -> Pointer {
        // SAFETY: the wrappers pass a terminated name.
        find_function(unsafe { CStr::from_ptr(name) })
    }
    "clCreateCommandQueue": fn(_: Pointer, _: Pointer, _: u64, _: Pointer) -> Pointer { create_handle() }
    "clCreateCommandQueueWithPropertiesKHR": fn(_: Pointer, _: Pointer, _: Pointer, _: Pointer) -> Pointer { create_handle() }
    "clCreateBuffer": fn(_: Pointer, _: u64, _: usize, _: Pointer, _: Pointer) -> cl_mem { create_handle() }
    "clCreateProgramWithSource": fn(_: Pointer, _: u32, _: Pointer, _: Pointer, _: Pointer) -> Pointer { create_handle() }
    "clCreateKernel": fn(_: Pointer, _: Pointer, _: Pointer) -> Pointer { create_handle() }
    "clSetKernelArg": fn(_: Pointer, _: u32, _: usize, _: Pointer) -> cl_int { 0 }
    "clSetKernelArgSVMPointer": fn(_: Pointer, _: u32, _: Pointer) -> cl_int { 0 }
    "clEnqueueNDRangeKernel": fn(_: Pointer, _: Pointer, _: u32, _: Pointer, _: Pointer, _: Pointer, _: u32, _: Pointer, _: Pointer) -> cl_int { 0 }
    "clEnqueueReadBuffer": fn(_: Pointer, _: Pointer, _: u32, _: usize, _: usize, _: Pointer, _: u32, _: Pointer, _: Pointer) -> cl_int { 0 }
    "clSVMAlloc": fn(_: Pointer, _: u64, size: usize, _: u32) -> Pointer { vec![0u8; size].leak().as_mut_ptr().cast() }
    "clSVMFree": fn(_: Pointer, _: Pointer) {}
    "clEnqueueSVMMemcpy": fn(_: Pointer, _: u32, target: *mut u8, source: *const u8, size: usize, _: u32, _: Pointer, _: Pointer) -> cl_int {
        // SAFETY: the wrappers pass two ranges of `size` bytes.
        unsafe { target.copy_from(source, size) };
        0
    }
}

/// # Safety
/// `value` is null or has `size` bytes, and `size_ret` is null or writable.
unsafe fn copy_info(bytes: &[u8], size: usize, value: *mut u8, size_ret: *mut usize) -> cl_int {
    // SAFETY: guaranteed by the caller.
    unsafe {
        if !value.is_null() {
            value.copy_from(bytes.as_ptr(), size.min(bytes.len()));
        }
        size_ret.as_mut().into_iter().for_each(|size_ret| *size_ret = bytes.len());
    }
    0
}

struct Fixture {
    context: Context,
    queue: Queue,
    kernel: Kernel,
    trace: Arc<Mutex<Vec<String>>>,
}

impl Fixture {
    fn new() -> Self {
        let trace = Arc::new(Mutex::new(Vec::new()));
        let sink = trace.clone();
        let log = Log::new(Level::Trace, move |_, line| sink.lock().unwrap().push(line.into()));
        // SAFETY: the fake functions have OpenCL's signatures, and accept any handle.
        let context = unsafe {
            let api = Arc::new(Api::from_lookup(&find_function, log));
            let device = Device::from_raw(&api, create_handle());
            Context::from_borrowed_raw(&device, ptr::NonNull::dangling()).unwrap()
        };
        let kernel = Program::from_source(&context, "").unwrap().create_kernel("").unwrap();
        Self { queue: Queue::new(&context).unwrap(), context, kernel, trace }
    }

    fn count_calls(&self, call: &str) -> usize {
        let prefix = format!("{call}[");
        self.trace.lock().unwrap().iter().filter(|line| line.starts_with(&prefix)).count()
    }

    fn launch_staged(&mut self) -> StagedBuffer {
        let mut staged = StagedBuffer::new(&self.queue, 64, true).unwrap();
        self.queue.launch_staged(&mut self.kernel, &mut [&mut staged], 1, None).unwrap();
        staged
    }

    fn allocate_svm(&self) -> SvmAllocation {
        SvmAllocation::new(&self.context, raw::CL_MEM_READ_WRITE, 8).unwrap().unwrap()
    }
}

/// Invalid usage is a bug in clcheck, so it must panic and not return a driver error.
fn is_invalid_usage(call: impl FnOnce() -> Result<()>) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).is_err()
}

#[test]
fn an_override_affects_only_its_wrapper() {
    let queue = Fixture::new().queue;
    let overridden = queue.with_override(ArgumentOverride::new("clFlush", &["command_queue"]));
    let error = overridden.flush_commands().unwrap_err();
    assert_eq!(error.get_code(), Some(raw::CL_INVALID_COMMAND_QUEUE));
    assert_eq!(queue.flush_commands(), Ok(()));
}

#[test]
#[should_panic(expected = "clEnqueueReadBuffer has no nullable parameter blocking_read")]
fn an_override_cannot_make_a_read_non_blocking() {
    let Fixture { context, queue, .. } = Fixture::new();
    let queue =
        queue.with_override(ArgumentOverride::new("clEnqueueReadBuffer", &["blocking_read"]));
    queue.read_buffer(&Buffer::new(&context, 4).unwrap(), &mut [0u32]).unwrap();
}

#[test]
fn a_value_is_rejected_for_a_handle_parameter() {
    let mut kernel = Fixture::new().kernel;
    assert!(is_invalid_usage(|| kernel.set_bytes(0, &1usize.to_ne_bytes())));
    assert_eq!(kernel.set_null_object(0), Ok(()));
    assert_eq!(kernel.set_bytes(1, &1usize.to_ne_bytes()), Ok(()));
}

#[test]
fn a_launch_fails_after_its_argument_is_dropped() {
    let Fixture { context, queue, mut kernel, .. } = Fixture::new();
    let buffer = Buffer::new(&context, 4).unwrap();
    kernel.set_buffer(0, &buffer).unwrap();
    assert_eq!(queue.launch_kernel(&kernel, 1, None), Ok(()));
    drop(buffer);
    assert!(is_invalid_usage(|| queue.launch_kernel(&kernel, 1, None)));
}

#[test]
#[should_panic(expected = "a command may be writing the host memory")]
fn staged_bytes_cannot_be_borrowed_during_a_launch() {
    Fixture::new().launch_staged().get_host_bytes();
}

#[test]
fn a_staged_argument_is_valid_for_one_launch() {
    let mut fixture = Fixture::new();
    let _staged = fixture.launch_staged();
    assert!(is_invalid_usage(|| fixture.queue.launch_kernel(&fixture.kernel, 1, None)));
}

#[test]
fn a_download_makes_both_staged_buffers_accessible_without_clfinish() {
    let mut fixture = Fixture::new();
    let (mut output, mut input) = (fixture.launch_staged(), fixture.launch_staged());
    output.download_bytes(64, &mut input).unwrap();
    assert_eq!(output.get_host_bytes(), input.get_host_bytes_mut().unwrap());
    assert_eq!(fixture.count_calls("clFinish"), 0);
}

#[test]
fn memory_is_freed_only_if_the_queue_that_used_it_finishes() {
    for (status, free_count) in [(raw::CL_OUT_OF_RESOURCES, 0), (raw::CL_SUCCESS, 1)] {
        let mut fixture = Fixture::new();
        let allocation = fixture.allocate_svm();
        fixture.kernel.set_svm(0, &allocation).unwrap();
        fixture.queue.launch_kernel(&fixture.kernel, 1, None).unwrap();
        FINISH_STATUS.set(status);
        drop(allocation);
        assert_eq!(fixture.count_calls("clFinish"), 1);
        assert_eq!(fixture.count_calls("clSVMFree"), free_count);
    }
}

#[test]
fn svm_data_is_read_back() {
    let (fixture, mut actual) = (Fixture::new(), [0u32; 2]);
    let allocation = fixture.allocate_svm();
    fixture.queue.write_svm(&allocation, &[3u32, 4]).unwrap();
    fixture.queue.read_svm(&allocation, &mut actual).unwrap();
    assert_eq!(actual, [3, 4]);
}

#[test]
fn an_extension_function_is_traced() {
    let fixture = Fixture::new();
    Queue::with_properties_khr(&fixture.context, &[]).unwrap();
    assert_eq!(fixture.count_calls("clCreateCommandQueueWithPropertiesKHR"), 1);
}

#[test]
#[should_panic(expected = "in host memory of 4 bytes")]
fn an_overflowing_transfer_region_is_out_of_bounds() {
    let Fixture { context, queue, .. } = Fixture::new();
    let region = TransferRegion::Linear { from: 0, to: usize::MAX, size: 2 };
    let buffer = Buffer::new(&context, 4).unwrap();
    queue
        .begin_command()
        .enqueue_read(&buffer, vec![0; 4], region, BlockingMode::Blocking)
        .unwrap();
}
