//! Generated from the Khronos OpenCL headers by `tests/bindings.rs`. Do not edit.

use cl_sys::{cl_bool, cl_command_queue, cl_context, cl_int, cl_mem, cl_platform_id, cl_program, cl_uint};
use cl_sys::{cl_bitfield as cl_mem_properties, cl_command_queue_properties, cl_mem_flags};

pub const CL_INVALID_SPEC_ID: i32 = -71;
pub const CL_PLATFORM_NUMERIC_VERSION: u32 = 2310;
pub const CL_PLATFORM_EXTENSIONS_WITH_VERSION: u32 = 2311;
pub const CL_DEVICE_NUMERIC_VERSION: u32 = 4190;
pub const CL_DEVICE_EXTENSIONS_WITH_VERSION: u32 = 4192;
pub const CL_DEVICE_ILS_WITH_VERSION: u32 = 4193;
pub const CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: u32 = 4194;
pub const CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: u32 = 4195;
pub const CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: u32 = 4196;
pub const CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: u32 = 4197;
pub const CL_DEVICE_OPENCL_C_ALL_VERSIONS: u32 = 4198;
pub const CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: u32 = 4199;
pub const CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: u32 = 4200;
pub const CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: u32 = 4201;
pub const CL_DEVICE_OPENCL_C_FEATURES: u32 = 4207;
pub const CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: u32 = 4208;
pub const CL_DEVICE_PIPE_SUPPORT: u32 = 4209;
pub const CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: u32 = 4210;
pub const CL_QUEUE_PROPERTIES_ARRAY: u32 = 4248;
pub const CL_MEM_PROPERTIES: u32 = 4362;
pub const CL_PIPE_PROPERTIES: u32 = 4386;
pub const CL_SAMPLER_PROPERTIES: u32 = 4440;
pub const CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: u32 = 4458;
pub const CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: u32 = 4459;
pub const CL_DEVICE_ATOMIC_ORDER_RELAXED: u32 = 1;
pub const CL_DEVICE_ATOMIC_ORDER_ACQ_REL: u32 = 2;
pub const CL_DEVICE_ATOMIC_ORDER_SEQ_CST: u32 = 4;
pub const CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM: u32 = 8;
pub const CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP: u32 = 16;
pub const CL_DEVICE_ATOMIC_SCOPE_DEVICE: u32 = 32;
pub const CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES: u32 = 64;
pub const CL_DEVICE_QUEUE_SUPPORTED: u32 = 1;
pub const CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT: u32 = 2;
pub const CL_QUEUE_PRIORITY_KHR: u32 = 4246;
pub const CL_QUEUE_PRIORITY_HIGH_KHR: u32 = 1;
pub const CL_QUEUE_PRIORITY_MED_KHR: u32 = 2;
pub const CL_QUEUE_PRIORITY_LOW_KHR: u32 = 4;
pub const CL_QUEUE_THROTTLE_KHR: u32 = 4247;
pub const CL_QUEUE_THROTTLE_HIGH_KHR: u32 = 1;
pub const CL_QUEUE_THROTTLE_MED_KHR: u32 = 2;
pub const CL_QUEUE_THROTTLE_LOW_KHR: u32 = 4;
pub const CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR: u32 = 8245;
pub const CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: u32 = 4191;
pub const CL_DEVICE_UUID_KHR: u32 = 4202;
pub const CL_DRIVER_UUID_KHR: u32 = 4203;
pub const CL_DEVICE_LUID_VALID_KHR: u32 = 4204;
pub const CL_DEVICE_LUID_KHR: u32 = 4205;
pub const CL_DEVICE_NODE_MASK_KHR: u32 = 4206;
pub const CL_DEVICE_PCI_BUS_INFO_KHR: u32 = 16655;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR: u32 = 1;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR: u32 = 2;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: u32 = 4211;
unsafe extern "system" {
    pub fn clSetContextDestructorCallback(
        context: cl_context,
        pfn_notify: ::core::option::Option<
            unsafe extern "C" fn(context: cl_context, user_data: *mut ::core::ffi::c_void),
        >,
        user_data: *mut ::core::ffi::c_void,
    ) -> cl_int;
    pub fn clCreateBufferWithProperties(
        context: cl_context,
        properties: *const cl_mem_properties,
        flags: cl_mem_flags,
        size: usize,
        host_ptr: *mut ::core::ffi::c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clSetProgramReleaseCallback(
        program: cl_program,
        pfn_notify: ::core::option::Option<
            unsafe extern "C" fn(program: cl_program, user_data: *mut ::core::ffi::c_void),
        >,
        user_data: *mut ::core::ffi::c_void,
    ) -> cl_int;
    pub fn clSetProgramSpecializationConstant(
        program: cl_program,
        spec_id: cl_uint,
        spec_size: usize,
        spec_value: *const ::core::ffi::c_void,
    ) -> cl_int;
    pub fn clUnloadPlatformCompiler(platform: cl_platform_id) -> cl_int;
    pub fn clSetCommandQueueProperty(
        command_queue: cl_command_queue,
        properties: cl_command_queue_properties,
        enable: cl_bool,
        old_properties: *mut cl_command_queue_properties,
    ) -> cl_int;
}
