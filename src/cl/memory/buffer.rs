//! Creating buffers and sub-buffers.

use super::host_memory::DeferredFree;
use crate::cl::{
    Api, Callback, Context, Result,
    callback::notify_object,
    handle::{Dependency, Handle, impl_object},
    kernel_argument::impl_object_argument,
    list::terminate_properties,
};
use bytemuck::Pod;
use cl_sys::{
    CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR,
    cl_buffer_region,
};
use std::{
    ffi::c_void,
    ops::Range,
    ptr::{self, NonNull},
    sync::Arc,
};

pub(super) const PAGE_SIZE: usize = 4096;

#[derive(Clone)]
pub struct Buffer {
    pub(super) handle: Handle,
    context: Context,
    host_address: Option<usize>,
}

impl_object!(Buffer, clRetainMemObject, clGetMemObjectInfo);
impl_object_argument!(Buffer);

/// Wraps a new buffer, image or pipe.
///
/// # Safety
/// The caller transfers a reference to the memory object `raw`.
pub(super) unsafe fn wrap_memory_object(
    context: &Context,
    raw: NonNull<c_void>,
    host_memory: Option<Arc<dyn Dependency>>,
) -> Handle {
    // SAFETY: guaranteed by the caller.
    unsafe {
        Handle::from_owned_raw(&context.handle.api, raw, Api::clReleaseMemObject, host_memory)
    }
}

impl Buffer {
    /// Creates a `CL_MEM_READ_WRITE` buffer with undefined contents.
    pub fn new(context: &Context, size: usize) -> Result<Self> {
        Self::with_flags(context, CL_MEM_READ_WRITE, size)
    }

    /// Creates a buffer with a null `host_ptr`.
    pub fn with_flags(context: &Context, flags: u64, size: usize) -> Result<Self> {
        // SAFETY: `host_ptr` is null.
        unsafe { Self::from_raw_host_ptr(context, flags, size, ptr::null_mut(), None) }
    }

    /// Creates a `CL_MEM_READ_WRITE` buffer that holds a copy of `data`.
    pub fn with_data<T: Pod>(context: &Context, data: &[T]) -> Result<Self> {
        let (flags, host_ptr) =
            (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data.as_ptr().cast_mut());
        // SAFETY: the driver only reads `data`, and only during the call.
        unsafe { Self::from_raw_host_ptr(context, flags, size_of_val(data), host_ptr.cast(), None) }
    }

    /// Passes a page-aligned copy of `data` as `host_ptr`.
    pub fn with_host_ptr(context: &Context, flags: u64, data: &[u8]) -> Result<Self> {
        Self::with_host_offset(context, flags, data, 0)
    }

    /// As `with_host_ptr`, with `host_ptr` at `page_offset` bytes after a page boundary.
    pub fn with_host_offset(
        context: &Context,
        flags: u64,
        data: &[u8],
        page_offset: usize,
    ) -> Result<Self> {
        let mut storage = vec![0; PAGE_SIZE + page_offset + data.len()];
        let start = storage.as_ptr().align_offset(PAGE_SIZE) + page_offset;
        storage[start..][..data.len()].copy_from_slice(data);
        let host_ptr = storage.as_mut_ptr().wrapping_add(start);
        let storage = Arc::new(DeferredFree::new(storage));
        let host_memory = (flags & CL_MEM_USE_HOST_PTR != 0).then(|| storage.clone() as _);
        // SAFETY: `storage` outlives the call. If the driver keeps the pointer, the buffer owns it.
        unsafe { Self::from_raw_host_ptr(context, flags, data.len(), host_ptr, host_memory) }
    }

    /// # Safety
    /// `host_ptr` is null or has `size` bytes. If `flags` let the driver use it after the call,
    /// `host_memory` owns it.
    pub(super) unsafe fn from_raw_host_ptr(
        context: &Context,
        flags: u64,
        size: usize,
        host_ptr: *mut u8,
        host_memory: Option<Arc<dyn Dependency>>,
    ) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let host_address = host_memory.is_some().then_some(host_ptr as usize);
        // SAFETY: the caller guarantees `host_ptr`, and the reference is new.
        let handle = unsafe {
            let raw = api.clCreateBuffer(raw, flags, size, host_ptr.cast())?;
            wrap_memory_object(context, raw, host_memory)
        };
        Ok(Self { handle, context: context.clone(), host_address })
    }

    /// Calls `clCreateBufferWithProperties`. `properties` excludes the terminator.
    pub fn with_properties(context: &Context, properties: &[u64], size: usize) -> Result<Self> {
        let properties = terminate_properties(properties);
        // SAFETY: the list is terminated, `host_ptr` is null, and the reference is new.
        let handle = unsafe {
            let raw = context.handle.api.clCreateBufferWithProperties(
                context.handle.as_raw(),
                properties.as_ptr(),
                CL_MEM_READ_WRITE,
                size,
                ptr::null_mut(),
            )?;
            wrap_memory_object(context, raw, None)
        };
        Ok(Self { handle, context: context.clone(), host_address: None })
    }

    /// The sub-buffer does not hold its parent, so that checks can test whether the driver does.
    pub fn create_sub_buffer(&self, flags: u64, range: Range<usize>) -> Result<Self> {
        let region = cl_buffer_region { origin: range.start, size: range.len() };
        let (api, raw, info) = (&self.handle.api, self.handle.as_raw(), (&raw const region).cast());
        // SAFETY: `info` has the type that the creation type requires, and the reference is new.
        let handle = unsafe {
            let raw = api.clCreateSubBuffer(raw, flags, CL_BUFFER_CREATE_TYPE_REGION, info)?;
            wrap_memory_object(&self.context, raw, self.handle.get_dependency())
        };
        Ok(Self { handle, context: self.context.clone(), host_address: self.host_address })
    }

    /// Returns the `host_ptr` of a `CL_MEM_USE_HOST_PTR` buffer, or that of a sub-buffer's parent.
    pub fn get_host_address(&self) -> Option<usize> {
        self.host_address
    }

    pub fn set_destructor_callback(&self, callback: Callback) -> Result<()> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `notify_object` may be called at any time, with any `user_data`.
        unsafe {
            api.clSetMemObjectDestructorCallback(raw, Some(notify_object), callback.to_user_data())
        }
    }
}
