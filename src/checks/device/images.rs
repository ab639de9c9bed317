//! Checks the image formats and sizes that a device with image support must accept.

use super::limits::clamp_allocation_size;
use crate::{
    cl::{Buffer, Image, ImageDescriptor, ImageFormat, Info, raw},
    device::{Feature, Profile},
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, api_clause},
        requirement::{IMAGES, OPENCL_1_2},
    },
};

const RGBA8_FORMAT: ImageFormat = [raw::CL_RGBA, raw::CL_UNORM_INT8];

/// The channel data types that are in every minimum list of formats.
const COMMON_CHANNEL_TYPES: [u32; 9] = [
    raw::CL_UNORM_INT8,
    raw::CL_SIGNED_INT8,
    raw::CL_SIGNED_INT16,
    raw::CL_SIGNED_INT32,
    raw::CL_UNSIGNED_INT8,
    raw::CL_UNSIGNED_INT16,
    raw::CL_UNSIGNED_INT32,
    raw::CL_HALF_FLOAT,
    raw::CL_FLOAT,
];

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        (
            "device.image_formats",
            api_clause!("Minimum List of Supported Image Formats"),
            &[IMAGES],
            check_image_formats,
        ),
        (
            "device.limit.image_sizes",
            api_clause!("Creating Image Objects"),
            &[OPENCL_1_2, IMAGES],
            check_image_sizes,
        ),
    ])
}

fn combine_formats(orders: &[u32], extra_types: &[u32]) -> Vec<ImageFormat> {
    orders
        .iter()
        .flat_map(|&order| {
            COMMON_CHANNEL_TYPES.iter().chain(extra_types).map(move |&data_type| [order, data_type])
        })
        .collect()
}

fn check_image_formats(check: &CheckContext) -> CheckResult {
    let is_full_profile = check.capabilities.profile == Profile::Full;
    let mut read_or_write_formats = if is_full_profile && check.capabilities.version.0 == 2 {
        combine_formats(
            &[raw::CL_R, raw::CL_RG, raw::CL_RGBA],
            &[raw::CL_UNORM_INT16, raw::CL_SNORM_INT8, raw::CL_SNORM_INT16],
        )
    } else {
        combine_formats(&[raw::CL_RGBA], &[raw::CL_UNORM_INT16])
    };
    read_or_write_formats.extend(is_full_profile.then_some([raw::CL_BGRA, raw::CL_UNORM_INT8]));
    let mut lists = vec![
        ("CL_MEM_READ_ONLY", raw::CL_MEM_READ_ONLY, read_or_write_formats.clone()),
        ("CL_MEM_WRITE_ONLY", raw::CL_MEM_WRITE_ONLY, read_or_write_formats),
    ];
    if is_full_profile && check.supports_feature(&Feature::READ_WRITE_IMAGES)? {
        lists.push((
            "CL_MEM_KERNEL_READ_AND_WRITE",
            raw::CL_MEM_KERNEL_READ_AND_WRITE,
            combine_formats(&[raw::CL_R, raw::CL_RGBA], &[]),
        ));
    }
    for (access, flags, mut missing) in lists {
        let supported = check.context.list_image_formats(flags, raw::CL_MEM_OBJECT_IMAGE2D)?;
        missing.retain(|format| !supported.contains(format));
        check.check_true(
            access,
            missing.is_empty(),
            format_args!(
                "clGetSupportedImageFormats({access}, CL_MEM_OBJECT_IMAGE2D): missing the \
                 required formats {missing:x?} (order and data type, in hexadecimal)"
            ),
        );
    }
    Ok(())
}

/// Creates an image of the maximum reported size in each dimension, one dimension at a time.
fn check_image_sizes(check: &CheckContext) -> CheckResult {
    let get_limit = |query| check.device.get_info::<usize>(query);
    let (image_2d, image_3d) = (raw::CL_MEM_OBJECT_IMAGE2D, raw::CL_MEM_OBJECT_IMAGE3D);
    // Some devices require a 3D image to have a depth of at least 2.
    let cases = [
        (image_2d, [get_limit(raw::CL_DEVICE_IMAGE2D_MAX_WIDTH)?, 1, 1], 1),
        (image_2d, [1, get_limit(raw::CL_DEVICE_IMAGE2D_MAX_HEIGHT)?, 1], 1),
        (image_3d, [get_limit(raw::CL_DEVICE_IMAGE3D_MAX_WIDTH)?, 1, 2], 1),
        (image_3d, [1, get_limit(raw::CL_DEVICE_IMAGE3D_MAX_HEIGHT)?, 2], 1),
        (image_3d, [1, 1, get_limit(raw::CL_DEVICE_IMAGE3D_MAX_DEPTH)?], 1),
        (raw::CL_MEM_OBJECT_IMAGE2D_ARRAY, [1; 3], get_limit(raw::CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)?),
        (
            raw::CL_MEM_OBJECT_IMAGE1D_BUFFER,
            [get_limit(raw::CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)?, 1, 1],
            1,
        ),
    ];
    for (image_type, size, array_size) in cases {
        let bytes = size
            .iter()
            .fold(array_size.saturating_mul(4), |bytes, &extent| bytes.saturating_mul(extent));
        check.check_true(
            format_args!("{image_type:#x} limit"),
            bytes > 0 || image_type == image_3d && check.capabilities.profile == Profile::Embedded,
            format_args!(
                "the maximum size for image_type {image_type:#x} is 0: size {size:?}, \
                 image_array_size {array_size}"
            ),
        );
        if bytes == 0 || clamp_allocation_size(check, bytes) < bytes {
            continue;
        }
        let is_buffer_image = image_type == raw::CL_MEM_OBJECT_IMAGE1D_BUFFER;
        let storage = is_buffer_image.then(|| Buffer::new(check.context, bytes)).transpose()?;
        if let Err(error) = Image::new(
            check.context,
            RGBA8_FORMAT,
            ImageDescriptor { image_type, size, array_size, buffer: storage.as_ref() },
        ) {
            check.record_failure(format_args!("{image_type:#x}"), format_args!(
                "image_type {image_type:#x}, size {size:?}, image_array_size {array_size}: {error}"
            ));
        }
    }
    Ok(())
}
