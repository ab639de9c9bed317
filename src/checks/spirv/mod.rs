//! SPIR-V modules: versions, decorations, instructions, linking and specialization.

mod conversion;
mod float_arithmetic;
mod linkage;
mod module;
mod specialization;

use crate::{
    cl::{Program, raw},
    device::Version,
    framework::{
        Check, CheckSpec, Requirement,
        context::{
            COUNT_KERNEL_SOURCE, CheckContext, CheckResult, api_clause, check_queries,
            environment_clause,
        },
        kernel_test::{self, TemplateTest},
        requirement::OPENCL_2_0,
    },
    program::spirv::{FRAME, Module, get_default_il_entry},
};
pub(super) use module::{BASE_VERSION, INVOCATION_FRAME, SPIRV};
use module::{check_writes_21, create_il_program};

const MAX_MINOR_VERSION: u32 = 6;

pub fn create_checks() -> Vec<Check> {
    let program_checks = CheckSpec::create_checks(&[
        ("spirv.program.il", api_clause!("Program Object Queries"), &[SPIRV], check_il_query),
        ("spirv.program.errors", api_clause!("Creating Program Objects"), &[SPIRV], check_errors),
    ]);
    let khr_checks = kernel_test::list_builtin_tests("spirv.decorate.").flat_map(|(name, test)| {
        test.into_khr_checks(&name.replacen("decorate.", "decorate.khr.", 1), name)
    });
    [
        (0..=MAX_MINOR_VERSION).map(create_version_check).collect(),
        program_checks,
        kernel_test::list_builtin_tests("spirv.").flat_map(create_test_checks).collect(),
        float_arithmetic::create_checks(),
        conversion::create_checks(false),
        khr_checks.collect(),
        conversion::create_checks(true),
        linkage::create_checks(),
        specialization::create_checks(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn create_test_checks((name, mut test): (&str, TemplateTest)) -> Vec<Check> {
    // That module has the memory scope `Workgroup`, and OpenCL 1.2 allows only `Device`.
    test.requirements.extend((name == "spirv.atomic").then_some(OPENCL_2_0));
    test.into_checks(name)
}

fn create_version_check(minor_version: u32) -> Check {
    let (name, version) = (format!("spirv.version.1_{minor_version}"), Version(1, minor_version));
    CheckSpec::new(name, environment_clause!("Supported SPIR-V Versions"), |check| {
        check_writes_21(check, "a minimal module", &check.build_declared_program()?)
    })
    .with_requirements([Requirement::SpirvVersion(version)])
    .with_program(move |capabilities| {
        compose_minimal_module(capabilities.address_bits, version)
            .to_source(format!("spirv-{version}"), get_default_il_entry(capabilities))
    })
    .into_check()
}

fn compose_minimal_module(address_bits: u32, version: Version) -> Module {
    let fragment = include_str!("../../../spirv/simplest.spvasm");
    Module::new(FRAME, &[fragment.into()], address_bits, version)
}

fn check_il_query(check: &CheckContext) -> CheckResult {
    let words =
        compose_minimal_module(check.capabilities.address_bits, BASE_VERSION).assemble_words();
    let il_bytes: Vec<u8> = bytemuck::cast_slice(&words).into();
    check_queries!(check, create_il_program(check, &words)?, CL_PROGRAM_IL => il_bytes);
    let source_program = Program::from_source(check.context, COUNT_KERNEL_SOURCE)?;
    check_queries!(check, source_program, CL_PROGRAM_IL => Vec::<u8>::new());
    Ok(())
}

fn check_errors(check: &CheckContext) -> CheckResult {
    let module = compose_minimal_module(check.capabilities.address_bits, BASE_VERSION);
    create_il_program(check, &module.assemble_words())?;
    for (arguments, words) in [("length = 0", &[][..]), ("il = 64 zero bytes", &[0; 16])] {
        check.check_error_code(
            format_args!("clCreateProgramWithIL({arguments})"),
            create_il_program(check, words),
            raw::CL_INVALID_VALUE,
        );
    }
    Ok(())
}

#[cfg(test)]
#[test]
fn minimal_module_is_valid_in_every_version() {
    for minor_version in 0..=MAX_MINOR_VERSION {
        crate::program::spirv::assert_valid(|address_bits| {
            compose_minimal_module(address_bits, Version(1, minor_version))
        });
    }
}
