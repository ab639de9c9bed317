//! Checks that the compiler rejects invalid programs, and explains the error in the build log.

use crate::{
    cl::raw,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, check_queries, language_clause},
        requirement::COMPILER,
    },
    program::Source,
};

const INVALID_SOURCE: &str = include_str!("../../../kernels/compiler/rejected.cl");
const C99_CLAUSE: &str = language_clause!("The OpenCL C Programming Language");

/// Each macro that makes the source invalid, and the clause that the source then violates.
const INVALID_CASES: [(&str, &str); 12] = [
    ("syntax", C99_CLAUSE),
    ("undeclared_name", C99_CLAUSE),
    ("error_directive", language_clause!("Preprocessor Directives and Macros")),
    ("missing_include", language_clause!("Preprocessor Directives and Macros")),
    ("write_to_constant", language_clause!("Address Space Qualifiers")),
    ("mixed_address_spaces", language_clause!("Address Space Conversions")),
    ("implicit_vector_conversion", language_clause!("Implicit Conversions")),
    ("lane_out_of_range", language_clause!("Vector Components")),
    ("lane_assigned_twice", language_clause!("Vector Components")),
    ("reinterpret_other_size", language_clause!("Reinterpreting Data as Another Type")),
    ("kernel_returns_value", language_clause!("Restrictions")),
    ("private_pointer_argument", language_clause!("Restrictions")),
];

pub fn create_checks() -> Vec<Check> {
    let create_check = |(name, clause): (&'static str, _)| {
        CheckSpec::new(format!("compiler.reject.{name}"), clause, move |check| {
            check_build_fails(check, name)
        })
        .with_requirements([COMPILER])
        .with_program(|_| Source::from_opencl_c("rejected-control", INVALID_SOURCE.into(), ""))
        .into_check()
    };
    INVALID_CASES.map(create_check).into()
}

fn check_build_fails(check: &CheckContext, name: &str) -> CheckResult {
    let program = check.create_program(INVALID_SOURCE)?;
    // The source must build without the macro, or a failure would prove nothing.
    check.build_declared_program()?;
    let result = program.build_executable(&check.get_build_options(&format!("-D{name}")));
    let has_failed = result.is_err();
    check.check_error_code(
        format_args!("clBuildProgram of rejected.cl with -D{name}"),
        result,
        raw::CL_BUILD_PROGRAM_FAILURE,
    );
    if has_failed {
        check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_ERROR);

        let log = program.get_build_log()?;
        let has_diagnostic = if name == "error_directive" {
            log.contains("must not build")
        } else {
            !log.trim().is_empty()
        };
        check.warn_unless(
            "build log",
            has_diagnostic,
            format_args!("CL_PROGRAM_BUILD_LOG: expected a diagnostic, actual {log:?}"),
        );
    }
    Ok(())
}
