//! Two-dimensional images that are initialised from host memory and read back whole.

use super::{Image, ImageFormat, wrap_memory_object};
use crate::cl::{Context, Queue, Result, raw};
use std::ptr;

/// The format and size of a 2D image whose rows have no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageLayout {
    pub format: ImageFormat,
    pub width: usize,
    pub height: usize,
}

impl ImageLayout {
    /// Returns the size of a pixel in bytes, or `None` if OpenCL 1.2 does not define the format.
    pub fn get_pixel_size(&self) -> Option<usize> {
        let [order, data_type] = self.format;
        let channel_count = match order {
            raw::CL_R | raw::CL_A | raw::CL_INTENSITY | raw::CL_LUMINANCE => 1,
            raw::CL_RG | raw::CL_RA | raw::CL_Rx => 2,
            raw::CL_RGx => 3,
            raw::CL_RGBA | raw::CL_ARGB | raw::CL_BGRA => 4,
            // All channels are packed into one integer.
            raw::CL_RGB | raw::CL_RGBx => {
                return match data_type {
                    raw::CL_UNORM_SHORT_565 | raw::CL_UNORM_SHORT_555 => Some(2),
                    raw::CL_UNORM_INT_101010 => Some(4),
                    _ => None,
                };
            }
            _ => return None,
        };
        let channel_size = match data_type {
            raw::CL_SNORM_INT8 | raw::CL_UNORM_INT8 => 1,
            raw::CL_SIGNED_INT8 | raw::CL_UNSIGNED_INT8 => 1,
            raw::CL_SNORM_INT16 | raw::CL_UNORM_INT16 | raw::CL_HALF_FLOAT => 2,
            raw::CL_SIGNED_INT16 | raw::CL_UNSIGNED_INT16 => 2,
            raw::CL_SIGNED_INT32 | raw::CL_UNSIGNED_INT32 | raw::CL_FLOAT => 4,
            _ => return None,
        };
        Some(channel_count * channel_size)
    }
}

/// An image that knows its size. Transfers pass an explicit row pitch, so a driver that assumes a
/// larger pixel must reject them rather than overrun the host's memory.
pub struct Image2d {
    pub image: Image,
    layout: ImageLayout,
    row_pitch: usize,
}

impl Image2d {
    /// Calls `clCreateImage2D`, which every version has. Panics unless `pixels` has the size that
    /// `layout` gives.
    pub fn with_pixels(
        context: &Context,
        flags: u64,
        layout: ImageLayout,
        pixels: &[u8],
    ) -> Result<Self> {
        let ImageLayout { format, width, height } = layout;
        let row_pitch = layout.get_pixel_size().and_then(|size| size.checked_mul(width));
        let row_pitch = row_pitch.filter(|pitch| pitch.checked_mul(height) == Some(pixels.len()));
        let row_pitch = row_pitch.expect("the pixels do not match the image's layout");
        let flags = flags & !raw::CL_MEM_USE_HOST_PTR | raw::CL_MEM_COPY_HOST_PTR;
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let (format, pixels) =
            (format.as_ptr().cast_mut().cast(), pixels.as_ptr().cast_mut().cast());
        // SAFETY: `format` has the layout of `cl_image_format`, the call only reads it and `height`
        // rows of `row_pitch` bytes from `pixels`, and the reference is new.
        let handle = unsafe {
            let raw = api.clCreateImage2D(raw, flags, format, width, height, row_pitch, pixels)?;
            wrap_memory_object(context, raw, None)
        };
        Ok(Self { image: Image { handle, _context: context.clone() }, layout, row_pitch })
    }

    /// Waits for the earlier commands of `queue`, and reads all pixels.
    pub fn read_pixels(&self, queue: &Queue) -> Result<Vec<u8>> {
        let (origin, region) = ([0; 3], [self.layout.width, self.layout.height, 1]);
        let mut pixels = vec![0u8; self.row_pitch * self.layout.height];
        // SAFETY: the read blocks, and `pixels` has `row_pitch` bytes for each row.
        unsafe {
            queue.handle.api.clEnqueueReadImage(
                queue.handle.as_raw(),
                self.image.handle.as_raw(),
                raw::CL_TRUE,
                origin.as_ptr(),
                region.as_ptr(),
                self.row_pitch,
                0,
                pixels.as_mut_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        }?;
        Ok(pixels)
    }
}
