//! Command-queues.

use super::{
    Api, Context, Device, Result,
    handle::{Handle, impl_object},
    list::terminate_properties,
};
use std::{ffi::c_void, ptr::NonNull};

#[derive(Clone)]
pub struct Queue {
    pub(super) handle: Handle,
    context: Context,
    /// True only for a queue from `new`, whose properties cannot change while it has clones.
    pub(super) is_known_in_order: bool,
}

impl_object!(Queue, clRetainCommandQueue, clGetCommandQueueInfo);

impl Queue {
    /// Creates an in-order queue on the context's selected device.
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { is_known_in_order: true, ..Self::with_flags(context, 0)? })
    }

    /// Calls `clCreateCommandQueue`.
    pub fn with_flags(context: &Context, flags: u64) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let device = context.get_device().as_raw();
        // SAFETY: the context is alive, and the reference is new.
        unsafe { Ok(Self::from_owned_raw(context, api.clCreateCommandQueue(raw, device, flags)?)) }
    }

    /// Calls `clCreateCommandQueueWithProperties`. `properties` excludes the terminator.
    pub fn with_properties(context: &Context, properties: &[u64]) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let (device, properties) =
            (context.get_device().as_raw(), terminate_properties(properties));
        // SAFETY: the list is terminated, and the reference is new.
        unsafe {
            let raw = api.clCreateCommandQueueWithProperties(raw, device, properties.as_ptr())?;
            Ok(Self::from_owned_raw(context, raw))
        }
    }

    /// As `with_properties`, through `cl_khr_create_command_queue`.
    pub fn with_properties_khr(context: &Context, properties: &[u64]) -> Result<Self> {
        let (device, properties) = (context.get_device(), terminate_properties(properties));
        // SAFETY: the list is terminated, and the reference is new.
        unsafe {
            let raw = context.handle.api.clCreateCommandQueueWithPropertiesKHR(
                device.get_platform()?.as_raw(),
                context.handle.as_raw(),
                device.as_raw(),
                properties.as_ptr(),
            )?;
            Ok(Self::from_owned_raw(context, raw))
        }
    }

    /// # Safety
    /// The caller transfers a reference to the queue `raw`.
    unsafe fn from_owned_raw(context: &Context, raw: NonNull<c_void>) -> Self {
        let api = &context.handle.api;
        // SAFETY: guaranteed by the caller.
        let handle = unsafe { Handle::from_owned_raw(api, raw, Api::clReleaseCommandQueue, None) };
        Self { handle, context: context.clone(), is_known_in_order: false }
    }

    /// Drops this wrapper's reference to the queue's sub-device, so that only the driver keeps it
    /// alive. The context's selected device becomes `parent`.
    pub fn release_sub_device(self, parent: &Device) -> Self {
        Self { context: self.context.with_device(parent), ..self }
    }

    pub fn get_context(&self) -> &Context {
        &self.context
    }

    /// Calls `clSetCommandQueueProperty` and returns `old_properties`. Panics if the queue has
    /// clones, because the call is not thread-safe and may change the order of execution.
    pub fn set_property(&mut self, properties: u64, enable: bool) -> Result<u64> {
        assert!(!self.handle.has_clones(), "clSetCommandQueueProperty on a shared queue");
        self.is_known_in_order = false;
        let (api, raw, mut old_properties) = (&self.handle.api, self.handle.as_raw(), 0);
        // SAFETY: no other thread has the queue, and the output is writable.
        unsafe {
            api.clSetCommandQueueProperty(raw, properties, enable.into(), &mut old_properties)
        }?;
        Ok(old_properties)
    }

    /// Calls `clSetDefaultDeviceCommandQueue`.
    pub fn set_device_default(&self) -> Result<()> {
        let (context, device) = (self.context.handle.as_raw(), self.context.get_device().as_raw());
        // SAFETY: all three objects are alive.
        unsafe {
            self.handle.api.clSetDefaultDeviceCommandQueue(context, device, self.handle.as_raw())
        }
    }

    /// Calls `clFlush`.
    pub fn flush_commands(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { self.handle.api.clFlush(self.handle.as_raw()) }
    }

    /// Calls `clFinish`.
    pub fn finish_commands(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { self.handle.api.clFinish(self.handle.as_raw()) }
    }
}
