//! The table of extensions: versions, dependencies and related queries.

use crate::{
    cl::{Info, raw},
    device::{Feature, NameVersion, Profile, Version, list_image_formats},
    framework::context::{CheckContext, CheckResult},
};

/// A predicate over the API queries, with a description for messages.
#[derive(Clone, Copy)]
pub struct ApiCondition(pub &'static str, pub fn(&CheckContext) -> CheckResult<bool>);

#[derive(Clone, Copy)]
pub struct ExtensionSpec {
    pub name: &'static str,
    /// The first and last device versions that must list it.
    pub required_versions: Option<(Version, Version)>,
    /// Whether the extension changes OpenCL C, and therefore defines a macro.
    pub has_macro: bool,
    pub min_version: Version,
    pub dependencies: &'static [&'static str],
    /// Must be true if the extension is listed.
    pub postcondition: Option<ApiCondition>,
    /// From this device version, the extension must be listed if the condition is true.
    pub required_when: Option<(Version, ApiCondition)>,
}

const fn define_api_extension(name: &'static str) -> ExtensionSpec {
    ExtensionSpec {
        name,
        required_versions: None,
        has_macro: false,
        min_version: Version(1, 0),
        dependencies: &[],
        postcondition: None,
        required_when: None,
    }
}

const fn define_language_extension(name: &'static str) -> ExtensionSpec {
    ExtensionSpec { has_macro: true, ..define_api_extension(name) }
}

impl ExtensionSpec {
    const fn with_required_from(self, major: u32, minor: u32) -> Self {
        Self { required_versions: Some((Version(major, minor), Version(u32::MAX, 0))), ..self }
    }

    const fn with_required_in_2x(self) -> Self {
        Self { required_versions: Some((Version(2, 0), Version(2, 2))), ..self }
    }

    const fn with_min_version(self, major: u32, minor: u32) -> Self {
        Self { min_version: Version(major, minor), ..self }
    }

    const fn with_dependencies(self, dependencies: &'static [&'static str]) -> Self {
        Self { dependencies, ..self }
    }

    const fn with_postcondition(self, condition: ApiCondition) -> Self {
        Self { postcondition: Some(condition), ..self }
    }

    const fn with_required_when(self, major: u32, minor: u32, condition: ApiCondition) -> Self {
        Self { required_when: Some((Version(major, minor), condition)), ..self }
    }

    /// From OpenCL `major.minor`, the extension must be listed if and only if `condition` is true.
    const fn with_equivalent_condition(
        self,
        major: u32,
        minor: u32,
        condition: ApiCondition,
    ) -> Self {
        self.with_postcondition(condition).with_required_when(major, minor, condition)
    }
}

const DOUBLE: ApiCondition = ApiCondition("CL_DEVICE_DOUBLE_FP_CONFIG is not 0", |check| {
    check.supports_feature(&Feature::FP64)
});
const EMBEDDED_INT64: ApiCondition =
    ApiCondition("an embedded device has double or 64-bit addresses", |check| {
        Ok(check.capabilities.profile == Profile::Embedded
            && (check.supports_feature(&Feature::FP64)? || check.capabilities.address_bits == 64))
    });
const HALF: ApiCondition = ApiCondition("CL_DEVICE_HALF_FP_CONFIG is not 0", |check| {
    Ok(check.capabilities.half_fp_config != 0)
});
const HALF_VECTOR_WIDTH: ApiCondition =
    ApiCondition("the preferred or native vector width for half is not 0", |check| {
        let queries =
            [raw::CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, raw::CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF];
        Ok(check.device.get_info_number(queries[0])? != 0
            || check.device.get_info_number(queries[1])? != 0)
    });
const IMAGE_3D_WRITES: ApiCondition = ApiCondition("a 3D image format can be written", |check| {
    Ok(is_required_without_images(check)? || check.supports_feature(&Feature::IMAGE_3D_WRITES)?)
});
const DEPTH_IMAGES: ApiCondition = ApiCondition("a CL_DEPTH image format is supported", |check| {
    let flags = [raw::CL_MEM_READ_ONLY, raw::CL_MEM_WRITE_ONLY, raw::CL_MEM_READ_WRITE];
    let formats = list_image_formats(check.context, &flags, raw::CL_MEM_OBJECT_IMAGE2D)?;
    Ok(is_required_without_images(check)?
        || formats.iter().any(|&[order, _]| order == raw::CL_DEPTH))
});
const IMAGE_FROM_BUFFER: ApiCondition =
    ApiCondition("the image pitch and base address alignments are not 0", |check| {
        let queries =
            [raw::CL_DEVICE_IMAGE_PITCH_ALIGNMENT, raw::CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT];
        Ok(is_required_without_images(check)?
            || check.device.get_info_number(queries[0])? != 0
                && check.device.get_info_number(queries[1])? != 0)
    });
const SUB_GROUPS: ApiCondition =
    ApiCondition("sub-groups make independent forward progress", |check| {
        let progress =
            || check.device.get_info_number(raw::CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS);
        Ok(check.capabilities.version < Version(2, 1)
            || check.supports_feature(&Feature::SUB_GROUPS)? && progress()? != 0)
    });
const SPIRV: ApiCondition = ApiCondition("SPIR-V 1.0 is supported", |check| {
    Ok(check.capabilities.spirv_versions.contains(&Version(1, 0)))
});
const DOT_PRODUCTS: ApiCondition =
    ApiCondition("the inputs that its revision requires are supported", |check| {
        let entries = match check.capabilities.supports_versioned_queries() {
            true => NameVersion::query_list(check.device, raw::CL_DEVICE_EXTENSIONS_WITH_VERSION)?,
            false => Vec::new(),
        };
        let is_revision_2 = |entry: &NameVersion| {
            entry.name == "cl_khr_integer_dot_product" && entry.version >= Version(2, 0)
        };
        Ok(check.supports_feature(&Feature::PACKED_DOT_PRODUCT)?
            && (check.supports_feature(&Feature::DOT_PRODUCT)?
                || !entries.iter().any(is_revision_2)))
    });
const INT64_ATOMICS: ApiCondition = ApiCondition(
    "the device supports SPIR-V and lists the other 64-bit atomics extension",
    |check| {
        let listed = ["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"]
            .map(|name| check.capabilities.has_extension(name));
        Ok(!check.capabilities.spirv_versions.is_empty() && listed.contains(&true))
    },
);

/// OpenCL 2.x requires the three image extensions even on a device without image support.
fn is_required_without_images(check: &CheckContext) -> CheckResult<bool> {
    Ok(check.capabilities.version.0 == 2 && !check.supports_feature(&Feature::IMAGES)?)
}

const SEMAPHORES: &[&str] = &["cl_khr_semaphore", "cl_khr_external_semaphore"];
const EXTERNAL_MEMORY: &[&str] = &["cl_khr_external_memory"];
const ARM_IMPORT: &[&str] = &["cl_arm_import_memory"];

/// All ratified extensions, and the other extensions that have a version or dependency rule.
#[rustfmt::skip]
pub const EXTENSIONS: &[ExtensionSpec] = &[
    define_language_extension("cl_khr_byte_addressable_store").with_required_from(1, 1),
    define_language_extension("cl_khr_global_int32_base_atomics").with_required_from(1, 1),
    define_language_extension("cl_khr_global_int32_extended_atomics").with_required_from(1, 1),
    define_language_extension("cl_khr_local_int32_base_atomics").with_required_from(1, 1),
    define_language_extension("cl_khr_local_int32_extended_atomics").with_required_from(1, 1),
    define_language_extension("cl_khr_int64_base_atomics").with_required_when(1, 0, INT64_ATOMICS),
    define_language_extension("cl_khr_int64_extended_atomics").with_required_when(1, 0, INT64_ATOMICS),
    define_language_extension("cl_khr_fp16").with_postcondition(HALF).with_required_when(1, 1, HALF_VECTOR_WIDTH),
    define_language_extension("cl_khr_fp64").with_equivalent_condition(1, 2, DOUBLE),
    define_api_extension("cles_khr_int64").with_required_when(1, 2, EMBEDDED_INT64),
    define_language_extension("cl_khr_3d_image_writes").with_required_in_2x().with_equivalent_condition(3, 0, IMAGE_3D_WRITES),
    define_language_extension("cl_khr_depth_images").with_required_in_2x().with_equivalent_condition(3, 0, DEPTH_IMAGES),
    define_api_extension("cl_khr_image2d_from_buffer").with_required_in_2x().with_equivalent_condition(3, 0, IMAGE_FROM_BUFFER),
    define_language_extension("cl_khr_subgroups").with_postcondition(SUB_GROUPS),
    define_api_extension("cl_khr_il_program").with_postcondition(SPIRV),
    define_language_extension("cl_khr_integer_dot_product").with_required_from(3, 1).with_postcondition(DOT_PRODUCTS),
    define_language_extension("cl_khr_extended_bit_ops").with_required_from(3, 1),
    define_language_extension("cl_khr_subgroup_extended_types").with_required_from(3, 1),
    define_language_extension("cl_khr_subgroup_rotate").with_required_from(3, 1),
    define_language_extension("cl_khr_subgroup_shuffle").with_required_from(3, 1),
    define_language_extension("cl_khr_subgroup_shuffle_relative").with_required_from(3, 1),
    define_api_extension("cl_khr_device_uuid").with_required_from(3, 1),
    define_api_extension("cl_khr_spirv_queries").with_required_from(3, 1),
    define_api_extension("cl_khr_suggested_local_work_size").with_required_from(3, 1),

    define_api_extension("cl_khr_gl_event").with_dependencies(&["cl_khr_gl_sharing"]),
    define_api_extension("cl_khr_gl_depth_images").with_dependencies(&["cl_khr_gl_sharing"]),
    define_language_extension("cl_khr_gl_msaa_sharing").with_dependencies(&["cl_khr_gl_sharing", "cl_khr_gl_depth_images"]),
    define_language_extension("cl_khr_mipmap_image_writes").with_dependencies(&["cl_khr_mipmap_image"]),
    define_api_extension("cl_khr_semaphore").with_min_version(1, 2),
    define_api_extension("cl_khr_external_semaphore").with_min_version(1, 2).with_dependencies(&["cl_khr_semaphore"]),
    define_api_extension("cl_khr_external_semaphore_dx_fence").with_min_version(1, 2).with_dependencies(SEMAPHORES),
    define_api_extension("cl_khr_external_semaphore_opaque_fd").with_min_version(1, 2).with_dependencies(SEMAPHORES),
    define_api_extension("cl_khr_external_semaphore_sync_fd").with_min_version(1, 2).with_dependencies(SEMAPHORES),
    define_api_extension("cl_khr_external_semaphore_win32").with_min_version(1, 2).with_dependencies(SEMAPHORES),
    define_api_extension("cl_khr_external_memory").with_min_version(3, 0),
    define_api_extension("cl_khr_external_memory_android_hardware_buffer").with_min_version(3, 0).with_dependencies(EXTERNAL_MEMORY),
    define_api_extension("cl_khr_external_memory_dma_buf").with_min_version(3, 0).with_dependencies(EXTERNAL_MEMORY),
    define_api_extension("cl_khr_external_memory_opaque_fd").with_min_version(3, 0).with_dependencies(EXTERNAL_MEMORY),
    define_api_extension("cl_khr_external_memory_win32").with_min_version(3, 0).with_dependencies(EXTERNAL_MEMORY),
    define_api_extension("cl_khr_command_buffer").with_min_version(1, 2),
    define_api_extension("cl_khr_command_buffer_multi_device").with_dependencies(&["cl_khr_command_buffer"]),
    define_api_extension("cl_khr_command_buffer_mutable_dispatch").with_dependencies(&["cl_khr_command_buffer"]),
    define_api_extension("cl_ext_buffer_device_address").with_min_version(3, 0),
    define_api_extension("cl_ext_cxx_for_opencl").with_min_version(2, 0).with_postcondition(ApiCondition("the *_WITH_VERSION queries are supported", |check| Ok(check.capabilities.supports_versioned_queries()))),
    define_api_extension("cl_ext_float_atomics").with_min_version(2, 0),
    define_api_extension("cl_ext_image_from_buffer").with_min_version(3, 0).with_dependencies(&["cl_ext_image_requirements_info"]),
    define_api_extension("cl_ext_image_raw10_raw12").with_min_version(1, 2),
    define_api_extension("cl_ext_image_requirements_info").with_min_version(3, 0),
    define_api_extension("cl_ext_image_unorm_int_2_101010").with_min_version(1, 2),
    define_api_extension("cl_ext_image_unsigned_10x6_12x4_14x2").with_min_version(1, 2),
    define_api_extension("cl_ext_immutable_memory_objects").with_min_version(1, 2),
    define_api_extension("cl_arm_import_memory_android_hardware_buffer").with_dependencies(ARM_IMPORT),
    define_api_extension("cl_arm_import_memory_dma_buf").with_dependencies(ARM_IMPORT),
    define_api_extension("cl_arm_import_memory_host").with_dependencies(ARM_IMPORT),
    define_api_extension("cl_arm_import_memory_protected").with_dependencies(&["cl_arm_import_memory_dma_buf"]),
    define_api_extension("cl_img_unified_svm_external_memory_dma_buf").with_dependencies(&["cl_khr_unified_svm"]),

    define_language_extension("cl_khr_async_work_group_copy_fence"),
    define_language_extension("cl_khr_device_enqueue_local_arg_types"),
    define_language_extension("cl_khr_extended_async_copies"),
    define_language_extension("cl_khr_kernel_clock"),
    define_language_extension("cl_khr_mipmap_image"),
    define_language_extension("cl_khr_select_fprounding_mode"),
    define_language_extension("cl_khr_srgb_image_writes"),
    define_language_extension("cl_khr_subgroup_ballot"),
    define_language_extension("cl_khr_subgroup_clustered_reduce"),
    define_language_extension("cl_khr_subgroup_non_uniform_arithmetic"),
    define_language_extension("cl_khr_subgroup_non_uniform_vote"),
    define_language_extension("cl_khr_work_group_uniform_arithmetic"),
    define_api_extension("cl_khr_create_command_queue"),
    define_api_extension("cl_khr_d3d10_sharing"),
    define_api_extension("cl_khr_d3d11_sharing"),
    define_api_extension("cl_khr_dx9_media_sharing"),
    define_api_extension("cl_khr_egl_event"),
    define_api_extension("cl_khr_egl_image"),
    define_api_extension("cl_khr_expect_assume"),
    define_api_extension("cl_khr_extended_versioning"),
    define_api_extension("cl_khr_gl_sharing"),
    define_api_extension("cl_khr_icd"),
    define_api_extension("cl_khr_icd_unloadable"),
    define_api_extension("cl_khr_initialize_memory"),
    define_api_extension("cl_khr_pci_bus_info"),
    define_api_extension("cl_khr_priority_hints"),
    define_api_extension("cl_khr_spir"),
    define_api_extension("cl_khr_spirv_extended_debug_info"),
    define_api_extension("cl_khr_spirv_linkonce_odr"),
    define_api_extension("cl_khr_spirv_no_integer_wrap_decoration"),
    define_api_extension("cl_khr_subgroup_named_barrier"),
    define_api_extension("cl_khr_terminate_context"),
    define_api_extension("cl_khr_throttle_hints"),
    define_api_extension("cl_khr_unified_svm"),
    define_api_extension("cles_khr_2d_image_array_writes"),
];
