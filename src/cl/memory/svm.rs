//! Shared virtual memory (SVM): allocations, and probes for a device that must reject its calls.

use super::host_memory::DeferredFree;
use crate::cl::{Context, Kernel, Queue, Result, handle::Handle};
use bytemuck::Pod;
use cl_sys::{CL_KERNEL_EXEC_INFO_SVM_PTRS, CL_MAP_READ, CL_TRUE};
use std::{
    ffi::c_void,
    ptr::{self, NonNull},
    sync::{Arc, atomic::AtomicU64},
};

/// Memory from `clSVMAlloc`. It is freed after the commands that use it are complete.
#[derive(Clone)]
pub struct SvmAllocation {
    /// Holds the SVM pointer, and a `DeferredFree<SvmStorage>`.
    handle: Handle,
    size: usize,
}

struct SvmStorage {
    context: Context,
    address: usize,
}

impl Drop for SvmStorage {
    fn drop(&mut self) {
        let context = &self.context.handle;
        // SAFETY: the pointer is from `clSVMAlloc` in this context, and no command uses it.
        context.api.record_cleanup_result(unsafe {
            context.api.clSVMFree(context.as_raw(), self.address as _)
        });
    }
}

impl SvmAllocation {
    /// Returns `None` if `clSVMAlloc` returns null.
    pub fn new(context: &Context, flags: u64, size: usize) -> Result<Option<Self>> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        // SAFETY: the context is alive.
        let pointer = unsafe { api.clSVMAlloc(raw, flags, size, 0) }?;
        Ok(NonNull::new(pointer).map(|pointer| {
            let storage = SvmStorage { context: context.clone(), address: pointer.as_ptr() as _ };
            let storage = Arc::new(DeferredFree::new(storage));
            // SAFETY: `storage` frees the memory, so there is no reference to release.
            let handle =
                unsafe { Handle::from_owned_raw(api, pointer, |_, _| Ok(()), Some(storage)) };
            Self { handle, size }
        }))
    }
}

/// Replaces SVM allocations in the probes. It is static in case a driver accepts a command.
static SCRATCH: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

fn get_scratch_pointer(index: usize) -> *mut c_void {
    SCRATCH[index].as_ptr().cast()
}

impl Queue {
    /// Fills `data` from the start of `allocation`, with a blocking `clEnqueueSVMMemcpy`.
    pub fn read_svm<T: Pod>(&self, allocation: &SvmAllocation, data: &mut [T]) -> Result<()> {
        let (source, size) = self.get_svm_range(allocation, data);
        // SAFETY: both ranges have `size` bytes, and any bit pattern is valid in `data`.
        unsafe { self.copy_svm(data.as_mut_ptr().cast(), source, size) }
    }

    /// Copies `data` to the start of `allocation`, with a blocking `clEnqueueSVMMemcpy`.
    pub fn write_svm<T: Pod>(&self, allocation: &SvmAllocation, data: &[T]) -> Result<()> {
        let (target, size) = self.get_svm_range(allocation, data);
        // SAFETY: both ranges have `size` bytes.
        unsafe { self.copy_svm(target, data.as_ptr().cast(), size) }
    }

    fn get_svm_range<T>(&self, allocation: &SvmAllocation, data: &[T]) -> (*mut c_void, usize) {
        let (size, capacity) = (size_of_val(data), allocation.size);
        assert!(size <= capacity, "copy size {size} exceeds the SVM allocation size {capacity}");
        (allocation.handle.get_raw_for(&self.handle), size)
    }

    /// # Safety
    /// `source` has `size` readable bytes, and `target` has `size` writable bytes.
    unsafe fn copy_svm(
        &self,
        target: *mut c_void,
        source: *const c_void,
        size: usize,
    ) -> Result<()> {
        let (api, queue, event) = (&self.handle.api, self.handle.as_raw(), ptr::null_mut());
        // SAFETY: guaranteed by the caller, and the copy blocks.
        unsafe {
            api.clEnqueueSVMMemcpy(queue, CL_TRUE, target, source, size, 0, ptr::null(), event)
        }
    }

    /// Makes each `clEnqueueSVM*` call without an allocation, and returns its name and result.
    pub fn try_svm_commands(&self) -> [(&'static str, Result<()>); 6] {
        extern "C" fn skip_free(_: *mut c_void, _: u32, _: *const *const c_void, _: *mut c_void) {}
        let (api, queue) = (&self.handle.api, self.handle.as_raw());
        let (target, source, size) =
            (get_scratch_pointer(0), get_scratch_pointer(1), size_of::<u64>());
        let pointers = &target.cast_const();
        macro_rules! try_call {
            ($call:ident($($argument:expr),*)) => {
                (stringify!($call), api.$call(queue, $($argument,)* 0, ptr::null(), ptr::null_mut()))
            };
        }
        // SAFETY: both pointers are to `size` static bytes, which `skip_free` does not free.
        unsafe {
            [
                try_call!(clEnqueueSVMMemcpy(CL_TRUE, target, source, size)),
                try_call!(clEnqueueSVMMemFill(target, source, size, size)),
                try_call!(clEnqueueSVMMap(CL_TRUE, CL_MAP_READ, target, size)),
                try_call!(clEnqueueSVMUnmap(target)),
                try_call!(clEnqueueSVMMigrateMem(1, pointers, &size, 0)),
                try_call!(clEnqueueSVMFree(1, pointers, Some(skip_free), ptr::null_mut())),
            ]
        }
    }
}

impl Kernel {
    /// `allocation` must not be dropped before the kernel is enqueued.
    pub fn set_svm(&mut self, index: u32, allocation: &SvmAllocation) -> Result<()> {
        let (api, pointer) = (&self.handle.api, allocation.handle.as_raw());
        // SAFETY: the allocation is alive and is recorded next; `&mut self` excludes other threads.
        unsafe { api.clSetKernelArgSVMPointer(self.handle.as_raw(), index, pointer) }?;
        self.record_argument(index, Some(allocation.handle.to_weak()));
        Ok(())
    }

    /// Makes each SVM call on a kernel without an allocation, and returns its name and result.
    /// Argument 0 must be a pointer to global memory.
    pub fn try_svm_settings(&mut self) -> [(&'static str, Result<()>); 2] {
        let (api, kernel, pointer) =
            (&self.handle.api, self.handle.as_raw(), get_scratch_pointer(0));
        let (name, size, value) =
            (CL_KERNEL_EXEC_INFO_SVM_PTRS, size_of_val(&pointer), (&raw const pointer).cast());
        // SAFETY: `pointer` is to static bytes, and `value` is copied during the call.
        unsafe {
            [
                ("clSetKernelArgSVMPointer", api.clSetKernelArgSVMPointer(kernel, 0, pointer)),
                ("clSetKernelExecInfo", api.clSetKernelExecInfo(kernel, name, size, value)),
            ]
        }
    }
}
