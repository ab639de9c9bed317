//! `src/cl/bindings.rs` and `src/ffi/header.rs` are what bindgen makes of their headers. To write
//! them anew, run `UPDATE_BINDINGS=1 cargo test --features bindgen --test bindings`.
#![cfg(feature = "bindgen")]

use std::{env, fs};

const HEADER: &str = "
    #define CL_TARGET_OPENCL_VERSION 300
    #define CL_USE_DEPRECATED_OPENCL_1_0_APIS
    #include <CL/cl_ext.h>
";

/// Patterns for what we use and `cl-sys` lacks.
const ALLOWLIST: &[&str] = &[
    "CL_(PLATFORM|DEVICE)_(NUMERIC_VERSION|(EXTENSIONS|ILS|BUILT_IN_KERNELS)_WITH_VERSION)",
    "CL_DEVICE_OPENCL_C_(ALL_VERSIONS|FEATURES|NUMERIC_VERSION_KHR)",
    "CL_DEVICE_ATOMIC_((MEMORY|FENCE)_CAPABILITIES|ORDER_.*|SCOPE_.*)",
    "CL_DEVICE_(NON_UNIFORM_WORK_GROUP|WORK_GROUP_COLLECTIVE_FUNCTIONS)_SUPPORT",
    "CL_DEVICE_(GENERIC_ADDRESS_SPACE|PIPE)_SUPPORT",
    "CL_DEVICE_(DEVICE_ENQUEUE_CAPABILITIES|QUEUE_SUPPORTED|QUEUE_REPLACEABLE_DEFAULT)",
    "CL_DEVICE_(PREFERRED_WORK_GROUP_SIZE_MULTIPLE|LATEST_CONFORMANCE_VERSION_PASSED)",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_(CAPABILITIES|INPUT_.*)_KHR",
    "CL_(DEVICE|DRIVER)_(UUID|LUID|LUID_VALID|NODE_MASK|PCI_BUS_INFO|MAX_NAMED_BARRIER_COUNT)_KHR",
    "CL_(QUEUE_PROPERTIES_ARRAY|MEM_PROPERTIES|PIPE_PROPERTIES|SAMPLER_PROPERTIES)",
    "CL_QUEUE_(PRIORITY|THROTTLE)(_HIGH|_MED|_LOW)?_KHR",
    "CL_(PROGRAM_SCOPE_GLOBAL_.TORS_PRESENT|INVALID_SPEC_ID)",
    "clCreateBufferWithProperties|clUnloadPlatformCompiler",
    "clSet(CommandQueueProperty|ContextDestructorCallback)",
    "clSetProgram(SpecializationConstant|ReleaseCallback)",
];

const OPENCL_PREAMBLE: &str = "\
//! Generated from the Khronos OpenCL headers by `tests/bindings.rs`. Do not edit.

use cl_sys::{cl_bool, cl_command_queue, cl_context, cl_int, cl_mem, cl_platform_id, cl_program, cl_uint};
use cl_sys::{cl_bitfield as cl_mem_properties, cl_command_queue_properties, cl_mem_flags};";

const ABI_PREAMBLE: &str = "\
//! Generated from `ffi/clcheck.h` by `tests/bindings.rs`. Do not edit.

use core::ffi::{c_void as _cl_command_queue, c_void as _cl_context, c_void as _cl_device_id};";

fn assert_committed(path: &str, builder: bindgen::Builder) {
    let builder = builder.allowlist_recursively(false).use_core().merge_extern_blocks(true);
    let builder = builder.generate_comments(false).disable_header_comment().layout_tests(false);
    let bindings = builder.generate().unwrap().to_string();
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(path, &bindings).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), bindings);
}

#[test]
fn committed_bindings_match_the_headers() {
    let builder = bindgen::builder()
        .header_contents("opencl.h", HEADER)
        .allowlist_item(ALLOWLIST.join("|"))
        .override_abi(bindgen::Abi::System, "cl.*");
    assert_committed("src/cl/bindings.rs", builder.raw_line(OPENCL_PREAMBLE));
}

/// The exports use these types and constants, and are held to these signatures as they compile.
#[test]
fn committed_declarations_match_the_abi_header() {
    let builder = bindgen::builder()
        .header("ffi/clcheck.h")
        .allowlist_item("clcheck_.*|CLCHECK_.*")
        .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
        .derive_default(true);
    assert_committed("src/ffi/header.rs", builder.raw_line(ABI_PREAMBLE));
}
