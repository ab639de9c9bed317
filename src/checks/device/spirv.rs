//! Checks that the `cl_khr_spirv_queries` lists have the entries that the supported features and
//! extensions require.

use crate::{
    cl::{Info, SpirvNameQuery, raw},
    device::{Feature, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, environment_clause},
    },
};
use Condition::{Always, WithExtension, WithFeature};

const SPIRV_QUERIES: Requirement = Requirement::AllOf(&[
    Requirement::Extension("cl_khr_spirv_queries"),
    Requirement::Capability("SPIR-V", |capabilities| !capabilities.spirv_versions.is_empty()),
]);

/// When a SPIR-V capability is mandatory.
#[derive(Clone, Copy)]
enum Condition {
    Always,
    WithFeature(&'static Feature),
    WithExtension(&'static str),
}

/// Each capability: its name, its value, its condition, and the SPIR-V minor version that added it.
#[rustfmt::skip]
const CAPABILITIES: &[(&str, u32, Condition, u32)] = &[
    ("Addresses", 4, Always, 0),
    ("Linkage", 5, Always, 0),
    ("Kernel", 6, Always, 0),
    ("Vector16", 7, Always, 0),
    ("Float16Buffer", 8, Always, 0),
    ("Int16", 22, Always, 0),
    ("Int8", 39, Always, 0),
    ("Int64", 11, WithFeature(&Feature::INT64), 0),
    ("Float64", 10, WithFeature(&Feature::FP64), 0),
    ("Float16", 9, WithExtension("cl_khr_fp16"), 0),
    ("Int64Atomics", 12, WithExtension("cl_khr_int64_base_atomics"), 0),
    ("ImageBasic", 13, WithFeature(&Feature::IMAGES), 0),
    ("LiteralSampler", 20, WithFeature(&Feature::IMAGES), 0),
    ("Sampled1D", 43, WithFeature(&Feature::IMAGES), 0),
    ("Image1D", 44, WithFeature(&Feature::IMAGES), 0),
    ("SampledBuffer", 46, WithFeature(&Feature::IMAGES), 0),
    ("ImageBuffer", 47, WithFeature(&Feature::IMAGES), 0),
    ("ImageReadWrite", 14, WithFeature(&Feature::READ_WRITE_IMAGES), 0),
    ("Pipes", 17, WithFeature(&Feature::PIPES), 0),
    ("Groups", 18, WithFeature(&Feature::SUB_GROUPS), 0),
    ("Groups", 18, WithFeature(&Feature::WORK_GROUP_COLLECTIVES), 0),
    ("DeviceEnqueue", 19, WithFeature(&Feature::DEVICE_ENQUEUE), 0),
    ("GenericPointer", 38, WithFeature(&Feature::GENERIC_ADDRESS_SPACE), 0),
    ("GroupNonUniformVote", 62, WithExtension("cl_khr_subgroup_non_uniform_vote"), 3),
    ("GroupNonUniformArithmetic", 63, WithExtension("cl_khr_subgroup_non_uniform_arithmetic"), 3),
    ("GroupNonUniformBallot", 64, WithExtension("cl_khr_subgroup_ballot"), 3),
    ("GroupNonUniformShuffle", 65, WithExtension("cl_khr_subgroup_shuffle"), 3),
    ("GroupNonUniformShuffleRelative", 66, WithExtension("cl_khr_subgroup_shuffle_relative"), 3),
    ("GroupNonUniformClustered", 67, WithExtension("cl_khr_subgroup_clustered_reduce"), 3),
];

/// Each OpenCL extension, the SPIR-V extension that it requires, and the capabilities of the
/// latter.
const EXTENSIONS: &[(&str, &str, &[u32])] = &[
    ("cl_khr_expect_assume", "SPV_KHR_expect_assume", &[5629]),
    ("cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", &[6025]),
    ("cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product", &[6018, 6019]),
    ("cl_khr_kernel_clock", "SPV_KHR_shader_clock", &[5055]),
    ("cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr", &[]),
    ("cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration", &[]),
    ("cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", &[6026]),
    ("cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions", &[6400]),
];

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        (
            "device.spirv.capabilities",
            environment_clause!("Required Capabilities"),
            &[SPIRV_QUERIES],
            check_spirv_capabilities,
        ),
        (
            "device.spirv.extensions",
            environment_clause!("OpenCL Extensions"),
            &[SPIRV_QUERIES],
            check_spirv_extensions,
        ),
    ])
}

fn check_spirv_capabilities(check: &CheckContext) -> CheckResult {
    let listed = check.device.get_info_list::<u32>(raw::CL_DEVICE_SPIRV_CAPABILITIES_KHR)?;
    for &(name, number, condition, minor) in CAPABILITIES {
        let is_required = match condition {
            Always => true,
            WithFeature(feature) => check.supports_feature(feature)?,
            WithExtension(name) => check.capabilities.has_extension(name),
        } && check.capabilities.spirv_versions.contains(&Version(1, minor));
        check.check_true(
            name,
            !is_required || listed.contains(&number),
            format_args!("CL_DEVICE_SPIRV_CAPABILITIES_KHR is missing {name} ({number})"),
        );
    }
    let sets = check.device.list_spirv_names(SpirvNameQuery::InstructionSets)?;
    check.check_true(
        "OpenCL.std",
        sets.iter().any(|set| set == "OpenCL.std"),
        "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR is missing OpenCL.std",
    );
    Ok(())
}

fn check_spirv_extensions(check: &CheckContext) -> CheckResult {
    let capabilities = check.device.get_info_list::<u32>(raw::CL_DEVICE_SPIRV_CAPABILITIES_KHR)?;
    let listed = check.device.list_spirv_names(SpirvNameQuery::Extensions)?;
    // The integer dot products are core in SPIR-V 1.6.
    let is_core = |name| {
        name == "SPV_KHR_integer_dot_product"
            && check.capabilities.spirv_versions.contains(&Version(1, 6))
    };
    for &(opencl, spirv, numbers) in EXTENSIONS {
        let (is_required, is_listed) =
            (check.capabilities.has_extension(opencl), listed.iter().any(|name| name == spirv));
        check.check_true(
            spirv,
            is_listed || !is_required,
            format_args!(
                "CL_DEVICE_SPIRV_EXTENSIONS_KHR is missing {spirv}, which {opencl} requires"
            ),
        );
        for number in numbers {
            if capabilities.contains(number) {
                check.check_true(
                    spirv,
                    is_listed || is_core(spirv),
                    format_args!(
                        "CL_DEVICE_SPIRV_EXTENSIONS_KHR is missing {spirv}, which capability \
                         {number} requires"
                    ),
                );
            } else {
                check.check_true(
                    number,
                    !is_required,
                    format_args!(
                        "CL_DEVICE_SPIRV_CAPABILITIES_KHR is missing {number}, which {opencl} \
                         requires"
                    ),
                );
            }
        }
    }
    Ok(())
}
