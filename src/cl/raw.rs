//! Every OpenCL declaration in one namespace: those of `cl-sys`, and those that it lacks.

pub use super::bindings::*;
pub use cl_sys::*;

// Newer than the headers from which `bindings` is generated.
pub const CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR: u32 = 0x1076;
pub const CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: u32 = 0x4231;
pub const CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: u32 = 0x4232;
pub const CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: u32 = 0x4233;
pub const CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR: u32 = 0x12B9;
pub const CL_DEVICE_SPIRV_EXTENSIONS_KHR: u32 = 0x12BA;
pub const CL_DEVICE_SPIRV_CAPABILITIES_KHR: u32 = 0x12BB;
pub const CL_MEM_IMMUTABLE_EXT: u64 = 1 << 6;
