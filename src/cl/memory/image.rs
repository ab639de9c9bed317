//! Creating and querying images.

mod pixels;

pub use pixels::{Image2d, ImageLayout};

use super::buffer::{Buffer, wrap_memory_object};
use crate::cl::{
    Context, Info, Result,
    handle::{Handle, impl_object},
    info::impl_info,
    kernel_argument::impl_object_argument,
    list::query_list,
};
use cl_sys::{CL_MEM_READ_ONLY, cl_image_desc};
use std::ptr;

/// `image_channel_order` and `image_channel_data_type`, laid out as in `cl_image_format`.
pub type ImageFormat = [u32; 2];

/// The fields of a `cl_image_desc` that are not always 0.
#[derive(Clone, Copy)]
pub struct ImageDescriptor<'a> {
    pub image_type: u32,
    /// Width, height and depth.
    pub size: [usize; 3],
    pub array_size: usize,
    /// The buffer whose data store the image uses.
    pub buffer: Option<&'a Buffer>,
}

#[derive(Clone)]
pub struct Image {
    handle: Handle,
    _context: Context,
}

impl_object!(Image, clRetainMemObject, clGetMemObjectInfo);
impl_object_argument!(Image);

struct ImageInfo<'a>(&'a Handle);
impl_info!(ImageInfo<'_>, clGetImageInfo, |this| this.0.api, this.0.as_raw());

impl Image {
    /// Creates a `CL_MEM_READ_ONLY` image.
    pub fn new(
        context: &Context,
        format: ImageFormat,
        descriptor: ImageDescriptor,
    ) -> Result<Self> {
        let [image_width, image_height, image_depth] = descriptor.size;
        let buffer = descriptor.buffer.map(|buffer| &buffer.handle);
        let descriptor = cl_image_desc {
            image_type: descriptor.image_type,
            image_width,
            image_height,
            image_depth,
            image_array_size: descriptor.array_size,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: buffer.map_or(ptr::null_mut(), Handle::as_raw),
        };
        let (api, raw, format) =
            (&context.handle.api, context.handle.as_raw(), format.as_ptr().cast());
        // SAFETY: `format` has the layout of `cl_image_format`, `host_ptr` is null, and the
        // reference is new.
        let handle = unsafe {
            let raw =
                api.clCreateImage(raw, CL_MEM_READ_ONLY, format, &descriptor, ptr::null_mut())?;
            wrap_memory_object(context, raw, buffer.and_then(Handle::get_dependency))
        };
        Ok(Self { handle, _context: context.clone() })
    }

    /// Gives access to `clGetImageInfo`.
    pub fn as_image_info(&self) -> impl Info {
        ImageInfo(&self.handle)
    }
}

impl Context {
    /// Calls `clGetSupportedImageFormats`.
    pub fn list_image_formats(&self, flags: u64, image_type: u32) -> Result<Vec<ImageFormat>> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `query_list` passes `capacity` entries, laid out as `cl_image_format`.
        query_list("clGetSupportedImageFormats", [0; 2], |capacity, formats, count| unsafe {
            api.clGetSupportedImageFormats(raw, flags, image_type, capacity, formats.cast(), count)
        })
    }
}
