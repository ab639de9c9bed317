//! The table of `clGetDeviceInfo` queries: return type, requirement, minimum and validator.

use super::{
    query_spec::{KB, MB, QuerySpec, ReturnType},
    validators,
    versions::VERSIONED_QUERIES,
};
use crate::{
    cl::raw,
    device::{Feature, NAME_VERSION_SIZE, Version},
    framework::{
        Requirement::{self, Extension, VersionOrExtension},
        context::query,
        requirement::{OPENCL_1_1, OPENCL_1_2, OPENCL_2_0, OPENCL_2_1, OPENCL_3_0},
    },
};
use ReturnType::{Bits, Bool, Bytes, List, OneOf, Size, Text, Uint, Ulong};

const POINTER_SIZE: usize = size_of::<usize>();

const UUID_QUERIES: Requirement = VersionOrExtension(Version(3, 1), "cl_khr_device_uuid");
const SPIRV_QUERIES: Requirement = VersionOrExtension(Version(3, 1), "cl_khr_spirv_queries");

const IMAGES: &Feature = &Feature::IMAGES;
const PIPES: &Feature = &Feature::PIPES;
const DEVICE_ENQUEUE: &Feature = &Feature::DEVICE_ENQUEUE;
const GLOBAL_VARIABLES: &Feature = &Feature::GLOBAL_VARIABLES;
const DOUBLE: &Feature = &Feature::FP64;
const PROFILING: u64 = raw::CL_QUEUE_PROFILING_ENABLE;
const OUT_OF_ORDER: u64 = raw::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const RELAXED_WORK_GROUP_SCOPE: u64 =
    (raw::CL_DEVICE_ATOMIC_ORDER_RELAXED | raw::CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP) as u64;

macro_rules! row {
    ($name:ident, $return_type:expr) => {
        QuerySpec::new(query!($name), $return_type)
    };
}

#[rustfmt::skip]
pub const QUERY_SPECS: &[QuerySpec] = &[
    row!(CL_DEVICE_TYPE, Ulong).with_validator(validators::check_device_type),
    row!(CL_DEVICE_VENDOR_ID, Uint),
    row!(CL_DEVICE_NAME, Text),
    row!(CL_DEVICE_VENDOR, Text),
    row!(CL_DRIVER_VERSION, Text),
    row!(CL_DEVICE_PROFILE, Text),
    row!(CL_DEVICE_VERSION, Text),
    row!(CL_DEVICE_EXTENSIONS, Text),
    row!(CL_DEVICE_PLATFORM, Size).with_validator(validators::check_platform),
    row!(CL_DEVICE_AVAILABLE, Bool),
    row!(CL_DEVICE_COMPILER_AVAILABLE, Bool).with_minimum(1, 0),
    row!(CL_DEVICE_LINKER_AVAILABLE, Bool).with_requirement(OPENCL_1_2).with_minimum(1, 0).with_validator(validators::check_linker_available),
    row!(CL_DEVICE_OPENCL_C_VERSION, Text).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_ENDIAN_LITTLE, Bool),
    row!(CL_DEVICE_ERROR_CORRECTION_SUPPORT, Bool),
    row!(CL_DEVICE_HOST_UNIFIED_MEMORY, Bool).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, Bool).with_requirement(OPENCL_1_2),
    row!(CL_DEVICE_MAX_CLOCK_FREQUENCY, Uint),
    row!(CL_DEVICE_PROFILING_TIMER_RESOLUTION, Size),
    row!(CL_DEVICE_ADDRESS_BITS, OneOf(&[32, 64])),
    row!(CL_DEVICE_EXECUTION_CAPABILITIES, Bits(raw::CL_EXEC_KERNEL)),
    row!(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, Bits(PROFILING)),

    row!(CL_DEVICE_MAX_COMPUTE_UNITS, Uint).with_minimum(1, 1),
    row!(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, Uint).with_minimum(3, 3),
    row!(CL_DEVICE_MAX_WORK_ITEM_SIZES, List(POINTER_SIZE)).with_validator(validators::check_work_item_sizes),
    row!(CL_DEVICE_MAX_WORK_GROUP_SIZE, Size).with_minimum(1, 1),
    row!(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, Size).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, Bool).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, Bool).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, Bool).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_MAX_NUM_SUB_GROUPS, Uint).with_requirement(OPENCL_2_1).with_minimum(1, 1).with_feature(&Feature::SUB_GROUPS),
    row!(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, Bool).with_requirement(OPENCL_2_1).with_feature(&Feature::SUB_GROUPS),
    row!(CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, Uint).with_requirement(Extension("cl_khr_subgroup_named_barrier")).with_minimum(8, 8),

    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, Uint),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, Uint),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, Uint),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, Uint),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, Uint),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, Uint).with_feature(DOUBLE),
    row!(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, Uint).with_requirement(OPENCL_1_1).with_feature(DOUBLE),
    row!(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, Uint).with_requirement(OPENCL_1_1),
    row!(CL_DEVICE_SINGLE_FP_CONFIG, Ulong).with_validator(validators::check_single_fp_config),
    row!(CL_DEVICE_DOUBLE_FP_CONFIG, Ulong).with_requirement(VersionOrExtension(Version(1, 2), "cl_khr_fp64")).with_validator(validators::check_double_fp_config),
    row!(CL_DEVICE_HALF_FP_CONFIG, Ulong).with_requirement(Extension("cl_khr_fp16")).with_validator(validators::check_half_fp_config),

    row!(CL_DEVICE_GLOBAL_MEM_SIZE, Ulong),
    row!(CL_DEVICE_MAX_MEM_ALLOC_SIZE, Ulong).with_validator(validators::check_max_mem_alloc_size),
    row!(CL_DEVICE_MEM_BASE_ADDR_ALIGN, Uint).with_validator(validators::check_base_address_alignment),
    row!(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, Uint).with_validator(validators::check_min_data_type_align_size),
    row!(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, OneOf(&[raw::CL_NONE, raw::CL_READ_ONLY_CACHE, raw::CL_READ_WRITE_CACHE])),
    row!(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, Uint),
    row!(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, Ulong),
    row!(CL_DEVICE_MAX_PARAMETER_SIZE, Size).with_minimum(1024, 256).with_minimum_in_1_0(256),
    row!(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Ulong).with_minimum(64 * KB, KB),
    row!(CL_DEVICE_MAX_CONSTANT_ARGS, Uint).with_minimum(8, 4),
    row!(CL_DEVICE_LOCAL_MEM_TYPE, OneOf(&[raw::CL_LOCAL, raw::CL_GLOBAL])),
    row!(CL_DEVICE_LOCAL_MEM_SIZE, Ulong).with_minimum(32 * KB, KB).with_minimum_in_1_0(16 * KB),
    row!(CL_DEVICE_PRINTF_BUFFER_SIZE, Size).with_requirement(OPENCL_1_2).with_minimum(MB, KB),
    row!(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, Size).with_requirement(OPENCL_2_0).with_minimum(64 * KB, 64 * KB).with_cts_minimum(64_000, 64_000).with_feature(GLOBAL_VARIABLES),
    row!(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, Size).with_requirement(OPENCL_2_0).with_feature(GLOBAL_VARIABLES),
    row!(CL_DEVICE_SVM_CAPABILITIES, Ulong).with_requirement(OPENCL_2_0).with_validator(validators::check_svm_capabilities),
    row!(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, Uint).with_requirement(OPENCL_2_0),
    row!(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, Uint).with_requirement(OPENCL_2_0),
    row!(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, Uint).with_requirement(OPENCL_2_0),
    row!(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, Bits(RELAXED_WORK_GROUP_SCOPE)).with_requirement(OPENCL_3_0).with_validator(validators::check_atomic_capabilities),
    row!(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, Bits(RELAXED_WORK_GROUP_SCOPE | raw::CL_DEVICE_ATOMIC_ORDER_ACQ_REL as u64)).with_requirement(OPENCL_3_0).with_validator(validators::check_atomic_capabilities),

    row!(CL_DEVICE_IMAGE_SUPPORT, Bool),
    row!(CL_DEVICE_MAX_READ_IMAGE_ARGS, Uint).with_minimum(128, 8).with_feature(IMAGES),
    row!(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, Uint).with_minimum(64, 8).with_cts_minimum(8, 1).with_feature(IMAGES),
    row!(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, Uint).with_requirement(OPENCL_2_0).with_minimum(64, 8).with_feature(&Feature::READ_WRITE_IMAGES),
    row!(CL_DEVICE_MAX_SAMPLERS, Uint).with_minimum(16, 8).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE2D_MAX_WIDTH, Size).with_minimum(16384, 2048).with_cts_minimum(8192, 2048).with_minimum_in_1_0(4096).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE2D_MAX_HEIGHT, Size).with_minimum(16384, 2048).with_cts_minimum(8192, 2048).with_minimum_in_1_0(4096).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE3D_MAX_WIDTH, Size).with_minimum(2048, 2048).with_cts_minimum(2048, 0).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE3D_MAX_HEIGHT, Size).with_minimum(2048, 2048).with_cts_minimum(2048, 0).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE3D_MAX_DEPTH, Size).with_minimum(2048, 2048).with_cts_minimum(2048, 0).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Size).with_requirement(OPENCL_1_2).with_minimum(65536, 2048).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Size).with_requirement(OPENCL_1_2).with_minimum(2048, 256).with_feature(IMAGES),
    row!(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, Uint).with_requirement(OPENCL_2_0).with_feature(IMAGES).with_validator(validators::check_image_alignment),
    row!(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, Uint).with_requirement(OPENCL_2_0).with_feature(IMAGES).with_validator(validators::check_image_alignment),

    row!(CL_DEVICE_PIPE_SUPPORT, Bool).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_MAX_PIPE_ARGS, Uint).with_requirement(OPENCL_2_0).with_minimum(16, 16).with_feature(PIPES),
    row!(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, Uint).with_requirement(OPENCL_2_0).with_minimum(1, 1).with_feature(PIPES),
    row!(CL_DEVICE_PIPE_MAX_PACKET_SIZE, Uint).with_requirement(OPENCL_2_0).with_minimum(1024, 1024).with_feature(PIPES),
    row!(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, Ulong).with_requirement(OPENCL_3_0).with_feature(DEVICE_ENQUEUE),
    row!(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, Bits(PROFILING | OUT_OF_ORDER)).with_requirement(OPENCL_2_0).with_feature(DEVICE_ENQUEUE),
    row!(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, Uint).with_requirement(OPENCL_2_0).with_minimum(16 * KB, 16 * KB).with_feature(DEVICE_ENQUEUE),
    row!(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, Uint).with_requirement(OPENCL_2_0).with_minimum(256 * KB, 64 * KB).with_feature(DEVICE_ENQUEUE),
    row!(CL_DEVICE_MAX_ON_DEVICE_QUEUES, Uint).with_requirement(OPENCL_2_0).with_minimum(1, 1).with_feature(DEVICE_ENQUEUE),
    row!(CL_DEVICE_MAX_ON_DEVICE_EVENTS, Uint).with_requirement(OPENCL_2_0).with_minimum(1024, 1024).with_feature(DEVICE_ENQUEUE),

    row!(CL_DEVICE_PARENT_DEVICE, Size).with_requirement(OPENCL_1_2).with_validator(validators::check_parent_device),
    row!(CL_DEVICE_REFERENCE_COUNT, Uint).with_requirement(OPENCL_1_2).with_validator(validators::check_reference_count),
    row!(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, Uint).with_requirement(OPENCL_1_2).with_validator(validators::check_max_sub_devices),
    row!(CL_DEVICE_PARTITION_PROPERTIES, List(POINTER_SIZE)).with_requirement(OPENCL_1_2),
    row!(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, Ulong).with_requirement(OPENCL_1_2),
    row!(CL_DEVICE_PARTITION_TYPE, List(POINTER_SIZE)).with_requirement(OPENCL_1_2),

    row!(CL_DEVICE_BUILT_IN_KERNELS, Text).with_requirement(OPENCL_1_2),
    row!(CL_DEVICE_IL_VERSION, Text).with_requirement(VersionOrExtension(Version(2, 1), "cl_khr_il_program")),
    row!(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, Text).with_requirement(OPENCL_3_0).with_validator(validators::check_conformance_version),
    row!(CL_DEVICE_NUMERIC_VERSION, Uint).with_requirement(VERSIONED_QUERIES),
    row!(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, Uint).with_requirement(Extension("cl_khr_extended_versioning")),
    row!(CL_DEVICE_EXTENSIONS_WITH_VERSION, List(NAME_VERSION_SIZE)).with_requirement(VERSIONED_QUERIES),
    row!(CL_DEVICE_ILS_WITH_VERSION, List(NAME_VERSION_SIZE)).with_requirement(VERSIONED_QUERIES),
    row!(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, List(NAME_VERSION_SIZE)).with_requirement(VERSIONED_QUERIES),
    row!(CL_DEVICE_OPENCL_C_ALL_VERSIONS, List(NAME_VERSION_SIZE)).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_OPENCL_C_FEATURES, List(NAME_VERSION_SIZE)).with_requirement(OPENCL_3_0),
    row!(CL_DEVICE_UUID_KHR, Bytes(16)).with_requirement(UUID_QUERIES),
    row!(CL_DRIVER_UUID_KHR, Bytes(16)).with_requirement(UUID_QUERIES),
    row!(CL_DEVICE_LUID_VALID_KHR, Bool).with_requirement(UUID_QUERIES),
    row!(CL_DEVICE_LUID_KHR, Bytes(8)).with_requirement(UUID_QUERIES),
    row!(CL_DEVICE_NODE_MASK_KHR, Uint).with_requirement(UUID_QUERIES).with_validator(validators::check_node_mask),
    row!(CL_DEVICE_PCI_BUS_INFO_KHR, Bytes(16)).with_requirement(Extension("cl_khr_pci_bus_info")),
    row!(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, Ulong).with_requirement(VersionOrExtension(Version(3, 1), "cl_khr_integer_dot_product")),
    row!(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, List(POINTER_SIZE)).with_requirement(SPIRV_QUERIES),
    row!(CL_DEVICE_SPIRV_EXTENSIONS_KHR, List(POINTER_SIZE)).with_requirement(SPIRV_QUERIES),
    row!(CL_DEVICE_SPIRV_CAPABILITIES_KHR, List(4)).with_requirement(SPIRV_QUERIES),
];
