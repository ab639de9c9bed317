//! Contexts.

use super::{
    Api, Callback, Device, Result,
    callback::notify_object,
    handle::{Handle, impl_object},
    list::terminate_properties,
};
use crate::log::Log;
use cl_sys::CL_CONTEXT_PLATFORM;
use std::{
    ffi::{c_char, c_void},
    iter,
    ptr::{self, NonNull},
};

/// A context, and the selected device: the one for which queues are created and programs built.
#[derive(Clone)]
pub struct Context {
    pub(super) handle: Handle,
    device: Device,
}

impl_object!(Context, clRetainContext, clGetContextInfo);

/// The devices of a new context.
#[derive(Clone, Copy)]
pub enum ContextDevices<'a> {
    /// `clCreateContext`, with the selected device followed by these.
    Additional(&'a [Device]),
    /// `clCreateContextFromType`, with this `device_type`.
    OfType(u64),
}

/// A property that the driver must reject. Arbitrary values are not offered, because the driver
/// dereferences those of some properties.
#[derive(Clone, Copy)]
pub enum InvalidContextProperty {
    Unknown,
    DuplicatePlatform,
}

extern "C" fn ignore_error(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {}

impl Context {
    pub fn new(device: &Device) -> Result<Self> {
        Self::with_devices(device, ContextDevices::Additional(&[]), &[])
    }

    /// The property list is `CL_CONTEXT_PLATFORM`, followed by `invalid_properties`.
    pub fn with_devices(
        device: &Device,
        devices: ContextDevices,
        invalid_properties: &[InvalidContextProperty],
    ) -> Result<Self> {
        let platform = [CL_CONTEXT_PLATFORM as isize, device.get_platform()?.as_raw() as isize];
        let mut properties = platform.to_vec();
        properties.extend(invalid_properties.iter().flat_map(|property| match property {
            InvalidContextProperty::Unknown => [1, 1],
            InvalidContextProperty::DuplicatePlatform => platform,
        }));
        let properties = terminate_properties(&properties);
        let (api, properties) = (&device.api, properties.as_ptr());
        let (notify, user_data) = (Some(ignore_error as _), ptr::dangling_mut());
        // SAFETY: the property list is terminated, `user_data` is not read, and the reference is new.
        unsafe {
            match devices {
                ContextDevices::Additional(additional) => {
                    let ids: Vec<_> =
                        iter::once(device).chain(additional).map(Device::as_raw).collect();
                    let count = ids.len() as u32;
                    let raw =
                        api.clCreateContext(properties, count, ids.as_ptr(), notify, user_data)?;
                    Ok(Self::from_owned_raw(device, raw))
                }
                ContextDevices::OfType(device_type) => {
                    let raw =
                        api.clCreateContextFromType(properties, device_type, notify, user_data)?;
                    Ok(Self::from_owned_raw(device, raw))
                }
            }
        }
    }

    /// Retains a context that the caller owns.
    ///
    /// # Safety
    /// `raw` is a live context that contains `device`.
    pub unsafe fn from_borrowed_raw(device: &Device, raw: NonNull<c_void>) -> Result<Self> {
        // SAFETY: the context is alive, and the result owns the added reference.
        unsafe {
            device.api.clRetainContext(raw.as_ptr())?;
            Ok(Self::from_owned_raw(device, raw))
        }
    }

    /// # Safety
    /// The caller transfers a reference to the context `raw`.
    unsafe fn from_owned_raw(device: &Device, raw: NonNull<c_void>) -> Self {
        // SAFETY: guaranteed by the caller.
        let handle =
            unsafe { Handle::from_owned_raw(&device.api, raw, Api::clReleaseContext, None) };
        Self { handle, device: device.clone() }
    }

    /// Returns the same context with another selected device.
    pub fn with_device(&self, device: &Device) -> Self {
        Self { handle: self.handle.clone(), device: device.clone() }
    }

    pub fn set_destructor_callback(&self, callback: Callback) -> Result<()> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `notify_object` may be called at any time, with any `user_data`.
        unsafe {
            api.clSetContextDestructorCallback(raw, Some(notify_object), callback.to_user_data())
        }
    }

    /// Returns the selected device.
    pub fn get_device(&self) -> &Device {
        &self.device
    }

    pub fn get_log(&self) -> &Log {
        self.handle.api.get_log()
    }
}
