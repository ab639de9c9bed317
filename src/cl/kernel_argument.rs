//! Setting kernel arguments.
//!
//! OpenCL does not retain an argument, and a check depends on that. So a kernel holds its objects
//! weakly, and a launch panics if one of them has been dropped.

use super::{
    Buffer, Info, Kernel, Queue, Reference, Result, handle::Handle, info::parse_version, raw,
};
use bytemuck::Pod;
use std::{
    ffi::c_void,
    ptr,
    sync::{Arc, Weak},
};

const HANDLE_SIZE: usize = size_of::<raw::cl_mem>();

/// A type of a by-value argument. `usize` is excluded: OpenCL C forbids `size_t` parameters, and
/// it is the type of an object's address.
pub trait KernelValue: Pod {}

macro_rules! impl_kernel_value {
    ($($type:ty)*) => {
        $(impl KernelValue for $type {})*
    };
}
impl_kernel_value!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

impl<T: KernelValue, const N: usize> KernelValue for [T; N] where Self: Pod {}

/// An object that is passed to a kernel by its handle: a buffer, image, pipe or sampler.
pub trait ObjectArgument {
    #[doc(hidden)]
    fn get_handle(&self) -> &Handle;
}

macro_rules! impl_object_argument {
    ($type:ty) => {
        impl $crate::cl::ObjectArgument for $type {
            fn get_handle(&self) -> &$crate::cl::handle::Handle {
                &self.handle
            }
        }
    };
}
pub(super) use impl_object_argument;

#[derive(Clone, Default)]
pub(super) struct ArgumentState {
    /// The index and object of each argument that is set to an object.
    objects: Vec<(u32, Weak<Reference>)>,
    /// The indices for which `is_handle_parameter` has returned false.
    by_value_indices: Vec<u32>,
}

impl Kernel {
    pub fn set_buffer(&mut self, index: u32, buffer: &Buffer) -> Result<()> {
        self.set_object(index, buffer)
    }

    /// `object` must not be dropped before the kernel is enqueued.
    pub fn set_object(&mut self, index: u32, object: &impl ObjectArgument) -> Result<()> {
        let handle = object.get_handle();
        let raw = handle.as_raw();
        // SAFETY: the value is the handle of a live object, which is recorded next.
        unsafe { self.set_raw(index, HANDLE_SIZE, (&raw const raw).cast()) }?;
        self.record_argument(index, Some(handle.to_weak()));
        Ok(())
    }

    /// Passes a pointer to a null handle.
    pub fn set_null_object(&mut self, index: u32) -> Result<()> {
        self.set_bytes(index, &[0; HANDLE_SIZE])
    }

    pub fn set_value<T: KernelValue>(&mut self, index: u32, value: T) -> Result<()> {
        self.set_bytes(index, bytemuck::bytes_of(&value))
    }

    /// Sets a by-value argument. Panics if the driver would interpret `bytes` as a handle.
    pub fn set_bytes(&mut self, index: u32, bytes: &[u8]) -> Result<()> {
        let may_be_handle = bytes.len() == HANDLE_SIZE && bytes != [0; HANDLE_SIZE];
        if may_be_handle && !self.arguments.by_value_indices.contains(&index) {
            assert!(
                !self.is_handle_parameter(index),
                "argument {index} takes an object, not a value"
            );
            self.arguments.by_value_indices.push(index);
        }
        // SAFETY: `bytes` has the size that is passed, and is not known to be a handle.
        unsafe { self.set_raw(index, bytes.len(), bytes.as_ptr().cast()) }
    }

    /// Sets the size, in bytes, of an argument in local memory.
    pub fn set_local(&mut self, index: u32, size: usize) -> Result<()> {
        // SAFETY: the value is null.
        unsafe { self.set_raw(index, size, ptr::null()) }
    }

    /// # Safety
    /// `value` is null or has `size` readable bytes. If it is a handle, the caller records it.
    unsafe fn set_raw(&mut self, index: u32, size: usize, value: *const c_void) -> Result<()> {
        // SAFETY: the driver copies the value during the call; `&mut self` excludes other threads.
        unsafe { self.handle.api.clSetKernelArg(self.handle.as_raw(), index, size, value) }?;
        self.record_argument(index, None);
        Ok(())
    }

    /// Returns whether parameter `index` takes an object, or false if the driver has no argument
    /// information. `clSetKernelArg` itself must then reject an invalid handle.
    pub fn is_handle_parameter(&self, index: u32) -> bool {
        let version = self.context.get_device().get_info_bytes(raw::CL_DEVICE_VERSION);
        // The dispatch table of an older ICD may end before `clGetKernelArgInfo`.
        if version.ok().and_then(|text| parse_version(&text)) < Some((1, 2)) {
            return false;
        }
        let info = self.as_argument_info(index);
        match info.get_info(raw::CL_KERNEL_ARG_ADDRESS_QUALIFIER) {
            Ok(raw::CL_KERNEL_ARG_ADDRESS_GLOBAL | raw::CL_KERNEL_ARG_ADDRESS_CONSTANT) => true,
            Ok(_) => info
                .get_info_text(raw::CL_KERNEL_ARG_TYPE_NAME)
                .is_ok_and(|name| matches!(&*name, "sampler_t" | "queue_t")),
            Err(_) => false,
        }
    }

    /// Records the object of argument `index`, or that it has none.
    pub(super) fn record_argument(&mut self, index: u32, object: Option<Weak<Reference>>) {
        self.arguments.objects.retain(|(recorded, _)| *recorded != index);
        self.arguments.objects.extend(object.map(|object| (index, object)));
    }

    /// Returns the objects that are set as arguments, to be held while `call` uses them on `queue`.
    pub(super) fn retain_arguments(
        &self,
        call: &'static str,
        queue: &Queue,
    ) -> Vec<Arc<Reference>> {
        let retain = |(index, object): &(u32, Weak<Reference>)| {
            let object = object.upgrade().unwrap_or_else(|| {
                panic!("{call}: the object of argument {index} is no longer valid")
            });
            object.get_raw_for(&queue.handle);
            object
        };
        self.arguments.objects.iter().map(retain).collect()
    }
}
