//! Samplers.

use super::{
    Api, Context, Result,
    handle::{Handle, impl_object},
    kernel_argument::impl_object_argument,
    list::terminate_properties,
};
use std::{ffi::c_void, ptr::NonNull};

#[derive(Clone)]
pub struct Sampler {
    handle: Handle,
}

impl_object!(Sampler, clRetainSampler, clGetSamplerInfo);
impl_object_argument!(Sampler);

impl Sampler {
    /// Calls `clCreateSampler`.
    pub fn new(
        context: &Context,
        normalized_coords: bool,
        addressing_mode: u32,
        filter_mode: u32,
    ) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        // SAFETY: the context is alive, and the reference is new.
        unsafe {
            let raw =
                api.clCreateSampler(raw, normalized_coords.into(), addressing_mode, filter_mode)?;
            Ok(Self::from_owned_raw(context, raw))
        }
    }

    /// Calls `clCreateSamplerWithProperties`. `properties` excludes the terminator.
    pub fn with_properties(context: &Context, properties: &[u64]) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let properties = terminate_properties(properties);
        // SAFETY: the list is terminated, and the reference is new.
        unsafe {
            let raw = api.clCreateSamplerWithProperties(raw, properties.as_ptr())?;
            Ok(Self::from_owned_raw(context, raw))
        }
    }

    /// # Safety
    /// The caller transfers a reference to the sampler `raw`.
    unsafe fn from_owned_raw(context: &Context, raw: NonNull<c_void>) -> Self {
        let api = &context.handle.api;
        // SAFETY: guaranteed by the caller.
        Self { handle: unsafe { Handle::from_owned_raw(api, raw, Api::clReleaseSampler, None) } }
    }
}
