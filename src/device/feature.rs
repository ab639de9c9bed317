//! The optional features of OpenCL C, and how each is detected through the API.

use super::{Capabilities, Scalar, Version};
use crate::cl::{self, Context, Device, ImageFormat, Info, raw};

#[derive(Clone, Copy)]
enum DetectionMethod {
    /// The query's value is nonzero.
    NonzeroQuery(u32),
    /// The query's value has the bit set.
    QueryBit(u32, u32),
    /// The extension is listed, and its query's value has the bit set.
    ExtensionBit(&'static str, u32, u32),
    Extension(&'static str),
    Type(Scalar),
    Writable3dFormats,
}

/// An optional feature of OpenCL C.
#[derive(Clone, Copy)]
pub struct Feature {
    /// The feature macro's name without the `__opencl_c_` prefix.
    pub name: &'static str,
    /// The query, bit or extension that reports the feature, for messages.
    pub detection_description: &'static str,
    detection: DetectionMethod,
    /// The first OpenCL version that has the feature.
    min_version: Version,
    /// Whether every device from `min_version` to 2.2 supports the feature, with no query to report
    /// it.
    is_mandatory_in_2x: bool,
    /// The features that the specification requires with this one.
    pub dependencies: &'static [Feature],
    /// The features that this one needs in practice, though the specification does not require
    /// them.
    pub implied_dependencies: &'static [Feature],
}

macro_rules! feature {
    ($name:expr, $query:ident) => {
        Feature::new($name, stringify!($query), DetectionMethod::NonzeroQuery(raw::$query))
    };
    ($name:expr, $query:ident & $bit:ident) => {
        Feature::new($name, stringify!($bit), DetectionMethod::QueryBit(raw::$query, raw::$bit))
    };
    ($name:expr, $extension:literal, $query:ident & $bit:expr) => {
        Feature::new(
            $name,
            stringify!($query),
            DetectionMethod::ExtensionBit($extension, raw::$query, $bit),
        )
    };
    ($name:literal, $extension:literal) => {
        Feature::new($name, $extension, DetectionMethod::Extension($extension))
    };
}

impl Feature {
    pub const IMAGES: Self = feature!("images", CL_DEVICE_IMAGE_SUPPORT).with_min_version(1, 0);
    pub const IMAGE_3D_WRITES: Self = Self::new(
        "3d_image_writes",
        "clGetSupportedImageFormats",
        DetectionMethod::Writable3dFormats,
    )
    .with_min_version(1, 0)
    .with_dependencies(&[Self::IMAGES]);
    pub const READ_WRITE_IMAGES: Self =
        feature!("read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)
            .with_dependencies(&[Self::IMAGES]);
    pub const INT64: Self =
        Self::new("int64", "the profile and cles_khr_int64", DetectionMethod::Type(Scalar::Long))
            .with_min_version(1, 0);
    pub const FP64: Self =
        Self::new("fp64", "CL_DEVICE_DOUBLE_FP_CONFIG", DetectionMethod::Type(Scalar::Double))
            .with_min_version(1, 0)
            .with_implied_dependencies(&[Self::INT64]);
    pub const GENERIC_ADDRESS_SPACE: Self =
        feature!("generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)
            .with_mandatory_2x_support();
    pub const GLOBAL_VARIABLES: Self =
        feature!("program_scope_global_variables", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)
            .with_mandatory_2x_support();
    pub const PIPES: Self = feature!("pipes", CL_DEVICE_PIPE_SUPPORT)
        .with_mandatory_2x_support()
        .with_dependencies(&[Self::GENERIC_ADDRESS_SPACE]);
    pub const DEVICE_ENQUEUE: Self = feature!(
        "device_enqueue",
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES & CL_DEVICE_QUEUE_SUPPORTED
    )
    .with_mandatory_2x_support()
    .with_dependencies(&[Self::GENERIC_ADDRESS_SPACE, Self::GLOBAL_VARIABLES]);
    pub const SUB_GROUPS: Self = feature!("subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS)
        .with_min_version(2, 1)
        .with_mandatory_2x_support();
    pub const WORK_GROUP_COLLECTIVES: Self = feature!(
        "work_group_collective_functions",
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT
    )
    .with_mandatory_2x_support();
    pub const ACQ_REL: Self = feature!(
        "atomic_order_acq_rel",
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES & CL_DEVICE_ATOMIC_ORDER_ACQ_REL
    )
    .with_mandatory_2x_support();
    pub const DEVICE_SCOPE: Self = feature!(
        "atomic_scope_device",
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES & CL_DEVICE_ATOMIC_SCOPE_DEVICE
    )
    .with_mandatory_2x_support();
    pub const DOT_PRODUCT: Self = feature!(
        "integer_dot_product_input_4x8bit",
        "cl_khr_integer_dot_product",
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR
            & raw::CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR
    );
    pub const PACKED_DOT_PRODUCT: Self = feature!(
        "integer_dot_product_input_4x8bit_packed",
        "cl_khr_integer_dot_product",
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR
            & raw::CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR
    );

    const fn new(
        name: &'static str,
        detection_description: &'static str,
        detection: DetectionMethod,
    ) -> Self {
        Self {
            name,
            detection_description,
            detection,
            min_version: Version(2, 0),
            is_mandatory_in_2x: false,
            dependencies: &[],
            implied_dependencies: &[],
        }
    }

    const fn with_min_version(self, major: u32, minor: u32) -> Self {
        Self { min_version: Version(major, minor), ..self }
    }

    const fn with_mandatory_2x_support(self) -> Self {
        Self { is_mandatory_in_2x: true, ..self }
    }

    const fn with_dependencies(self, dependencies: &'static [Self]) -> Self {
        Self { dependencies, ..self }
    }

    const fn with_implied_dependencies(self, implied_dependencies: &'static [Self]) -> Self {
        Self { implied_dependencies, ..self }
    }

    pub fn get_macro_name(&self) -> String {
        format!("__opencl_c_{}", self.name)
    }

    /// The extension that defines the feature, or `None` for a core feature of OpenCL C 3.0.
    pub fn get_extension(&self) -> Option<&'static str> {
        match self.detection {
            DetectionMethod::Extension(name) | DetectionMethod::ExtensionBit(name, ..) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// Whether the API reports the feature. 3D image writes are detected from the context's image
    /// formats.
    pub fn is_supported(&self, context: &Context, capabilities: &Capabilities) -> cl::Result<bool> {
        if !matches!(self.detection, DetectionMethod::Writable3dFormats) {
            return self.is_reported_by_queries(context.get_device(), capabilities);
        }
        let mut flags = vec![raw::CL_MEM_WRITE_ONLY, raw::CL_MEM_READ_WRITE];
        flags.extend(
            (capabilities.version >= Version(2, 0)).then_some(raw::CL_MEM_KERNEL_READ_AND_WRITE),
        );
        Ok(!list_image_formats(context, &flags, raw::CL_MEM_OBJECT_IMAGE3D)?.is_empty())
    }

    /// Like `is_supported`, but uses only `clGetDeviceInfo`, so it needs no context.
    pub(super) fn is_reported_by_queries(
        &self,
        device: &Device,
        capabilities: &Capabilities,
    ) -> cl::Result<bool> {
        if capabilities.version < self.min_version && self.get_extension().is_none() {
            return Ok(false);
        } else if capabilities.version < Version(3, 0) && self.is_mandatory_in_2x {
            return Ok(true);
        }
        let has_bit = |query, bit| Ok(device.get_info_number(query)? & u64::from(bit) != 0);
        Ok(match self.detection {
            DetectionMethod::NonzeroQuery(query) => device.get_info_number(query)? != 0,
            DetectionMethod::QueryBit(query, bit) => has_bit(query, bit)?,
            DetectionMethod::ExtensionBit(name, query, bit) => {
                capabilities.has_extension(name) && has_bit(query, bit)?
            }
            DetectionMethod::Extension(name) => capabilities.has_extension(name),
            DetectionMethod::Type(Scalar::Double) => capabilities.double_fp_config != 0,
            DetectionMethod::Type(scalar) => capabilities.get_missing_extension(scalar).is_none(),
            DetectionMethod::Writable3dFormats => {
                capabilities.has_extension("cl_khr_3d_image_writes")
            }
        })
    }
}

/// Lists the formats of `image_type` that are supported with any of `flags`. On a device without
/// image support, a failed `clGetSupportedImageFormats` counts as an empty list.
pub fn list_image_formats(
    context: &Context,
    flags: &[u64],
    image_type: u32,
) -> cl::Result<Vec<ImageFormat>> {
    let has_images = context.get_device().get_info_number(raw::CL_DEVICE_IMAGE_SUPPORT)? != 0;
    let lists = flags.iter().map(|&flags| context.list_image_formats(flags, image_type));
    let lists: cl::Result<Vec<_>> = lists.filter(|list| has_images || list.is_ok()).collect();
    Ok(lists?.concat())
}

macro_rules! float_atomic {
    ($type:literal, $query:ident, $space_and_operation:literal, $bit:literal) => {
        feature!(
            concat!("ext_", $type, "_", $space_and_operation),
            "cl_ext_float_atomics",
            $query & 1 << $bit
        )
    };
}

/// Every feature that the `features` suite checks.
#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    Feature::INT64,
    Feature::FP64,
    Feature::IMAGES,
    Feature::IMAGE_3D_WRITES,
    Feature::READ_WRITE_IMAGES,
    Feature::GENERIC_ADDRESS_SPACE,
    Feature::GLOBAL_VARIABLES,
    Feature::PIPES,
    Feature::DEVICE_ENQUEUE,
    Feature::SUB_GROUPS,
    Feature::WORK_GROUP_COLLECTIVES,
    Feature::ACQ_REL,
    feature!("atomic_order_seq_cst", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES & CL_DEVICE_ATOMIC_ORDER_SEQ_CST).with_implied_dependencies(&[Feature::ACQ_REL]),
    Feature::DEVICE_SCOPE,
    feature!("atomic_scope_all_devices", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES).with_implied_dependencies(&[Feature::DEVICE_SCOPE]),
    Feature::DOT_PRODUCT,
    Feature::PACKED_DOT_PRODUCT,
    feature!("kernel_clock_scope_device", "cl_khr_kernel_clock", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR & 1 << 0),
    feature!("kernel_clock_scope_work_group", "cl_khr_kernel_clock", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR & 1 << 1),
    feature!("kernel_clock_scope_sub_group", "cl_khr_kernel_clock", CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR & 1 << 2),
    feature!("ext_image_unorm_int_2_101010", "cl_ext_image_unorm_int_2_101010"),
    feature!("ext_image_unsigned_10x6_12x4_14x2", "cl_ext_image_unsigned_10x6_12x4_14x2"),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_load_store", 0),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_add", 1),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_min_max", 2),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_load_store", 16),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_add", 17),
    float_atomic!("fp16", CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_min_max", 18),
    float_atomic!("fp32", CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_add", 1),
    float_atomic!("fp32", CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_min_max", 2),
    float_atomic!("fp32", CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_add", 17),
    float_atomic!("fp32", CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_min_max", 18),
    float_atomic!("fp64", CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_add", 1),
    float_atomic!("fp64", CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, "global_atomic_min_max", 2),
    float_atomic!("fp64", CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_add", 17),
    float_atomic!("fp64", CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, "local_atomic_min_max", 18),
];
