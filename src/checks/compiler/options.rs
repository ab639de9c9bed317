//! Checks the compiler options, and rebuilding a program with different options.

use super::build_count_program;
use crate::{
    cl::{self, Info, Kernel, Object, Program, raw},
    device::{NameVersion, Scalar, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{
            COUNT_KERNEL_SOURCE, CheckContext, CheckResult, Leniency, OBSERVATION_DELAY,
            api_clause, check_queries,
        },
        requirement::{COMPILER, LINKER, OPENCL_1_1, OPENCL_2_0},
    },
};
use std::{env, ffi::CStr, fs, process, thread, time::Instant};

const VALUE_SOURCE: &str = include_str!("../../../kernels/compiler/value.cl");
const OPTIONS_CLAUSE: &str = api_clause!("Compiler Options");
const VERSIONS_CLAUSE: &str = api_clause!("Options Controlling the OpenCL C Version");

pub const UNKNOWN_OPTION: &str = "-cl-no-such-option";
pub const INCLUDING_SOURCE: &str = include_str!("../../../kernels/compiler/including.cl");
pub const HEADERS: [(&CStr, &str); 2] = [
    (c"clcheck_outer.h", include_str!("../../../kernels/compiler/clcheck_outer.h")),
    (c"clcheck_inner.h", include_str!("../../../kernels/compiler/clcheck_inner.h")),
];

/// Options that cannot change the count kernel's result, and the version that added each.
const PERMISSIVE_OPTIONS: [(&str, Version); 11] = [
    ("-cl-opt-disable", Version(1, 0)),
    ("-cl-mad-enable", Version(1, 0)),
    ("-cl-no-signed-zeros", Version(1, 0)),
    ("-cl-unsafe-math-optimizations", Version(1, 0)),
    ("-cl-finite-math-only", Version(1, 0)),
    ("-cl-fast-relaxed-math", Version(1, 0)),
    ("-cl-denorms-are-zero", Version(1, 0)),
    ("-w", Version(1, 0)),
    ("-Werror", Version(1, 0)),
    ("-cl-kernel-arg-info", Version(1, 2)),
    ("-g", Version(2, 0)),
];

const FLOAT_SUBNORMALS: Requirement =
    Requirement::Capability("subnormal floats (CL_FP_DENORM)", |capabilities| {
        !capabilities.get_float_capabilities(Scalar::Float).may_flush
    });
const NO_EXTRA_OPTIONS: Requirement =
    Requirement::Query("a run without --build-options", |check| {
        Ok(check.session.settings.build_options.is_empty())
    });

pub fn create_checks() -> Vec<Check> {
    let permissive_checks = PERMISSIVE_OPTIONS.map(|(option, min_version)| {
        let name = option.trim_start_matches("-cl").trim_start_matches('-').replace('-', "_");
        let body = move |check: &CheckContext| {
            check.check_count_program(option, &build_count_program(check, option)?)
        };
        CheckSpec::new(format!("compiler.option.{}", name.to_lowercase()), OPTIONS_CLAUSE, body)
            .with_requirements([Requirement::ApiVersion(min_version), COMPILER])
            .into_check()
    });
    let other_checks = CheckSpec::create_checks(&[
        (
            "compiler.option.unknown",
            api_clause!("Building Program Executables"),
            &[COMPILER],
            check_unknown_option,
        ),
        (
            "compiler.option.include_folder",
            api_clause!("Preprocessor Options"),
            &[COMPILER],
            check_include_directory,
        ),
        (
            "compiler.link.include_folder",
            api_clause!("Preprocessor Options"),
            &[LINKER],
            check_compile_include_directory,
        ),
        (
            "compiler.option.uniform_work_group_size",
            api_clause!("Optimization Options"),
            &[OPENCL_2_0, COMPILER],
            check_uniform_work_group_size,
        ),
        (
            "compiler.option.language",
            VERSIONS_CLAUSE,
            &[OPENCL_1_1, COMPILER],
            check_language_options,
        ),
        (
            "compiler.option.unsupported_language",
            VERSIONS_CLAUSE,
            &[OPENCL_1_1, COMPILER],
            check_unsupported_language,
        ),
        (
            "compiler.build.again",
            api_clause!("Building Program Executables"),
            &[COMPILER],
            check_rebuild,
        ),
        (
            "compiler.build.forgets_flushing",
            api_clause!("Math Intrinsics Options"),
            &[FLOAT_SUBNORMALS, NO_EXTRA_OPTIONS, COMPILER],
            check_rebuild_without_flushing,
        ),
        (
            "compiler.build.long_name",
            api_clause!("Creating Kernel Objects"),
            &[COMPILER],
            check_long_kernel_name,
        ),
    ]);
    permissive_checks.into_iter().chain(other_checks).collect()
}

/// Creates the kernel of `VALUE_SOURCE`, with the arguments `x = FLT_MIN` and `y = 0.5`.
fn create_value_kernel(program: &Program, name: &str) -> CheckResult<Kernel> {
    let mut kernel = program.create_kernel(name)?;
    kernel.set_value(1, f32::MIN_POSITIVE)?;
    kernel.set_value(2, 0.5f32)?;
    Ok(kernel)
}

fn check_unknown_option(check: &CheckContext) -> CheckResult {
    let program = check.create_program(COUNT_KERNEL_SOURCE)?;
    let check =
        &check.with_usability_probe(|check| check.build_program(program.clone(), "").map(drop))?;
    check_unknown_option_rejected(
        check,
        "clBuildProgram",
        program.build_executable(UNKNOWN_OPTION),
        [raw::CL_INVALID_BUILD_OPTIONS, raw::CL_BUILD_PROGRAM_FAILURE],
    );
    Ok(())
}

/// A step that fails on `UNKNOWN_OPTION` meets the conditions of both `codes`. A vendor may define
/// further options, so success is only a warning.
pub fn check_unknown_option_rejected(
    check: &CheckContext,
    call: &str,
    result: cl::Result<()>,
    codes: [i32; 2],
) {
    check.check_rejected(
        &format!("{call} with an unknown option"),
        result,
        &codes,
        Leniency::Success,
    );
}

fn check_include_directory(check: &CheckContext) -> CheckResult {
    check_build_with_headers(check, |program, options| check.build_program(program, options))
}

fn check_compile_include_directory(check: &CheckContext) -> CheckResult {
    check_build_with_headers(check, |program, options| {
        check.link_programs("", &[&check.compile_program(program, options)?])
    })
}

/// Writes each header to its own temporary directory, and builds with one `-I` option per
/// directory.
fn check_build_with_headers(
    check: &CheckContext,
    build: impl FnOnce(Program, &str) -> CheckResult<Program>,
) -> CheckResult {
    let program = check.create_program(INCLUDING_SOURCE)?;
    let root =
        env::temp_dir().join(format!("clcheck-{}-{:x}", process::id(), program.get_address()));
    let is_created =
        !root.to_string_lossy().contains(char::is_whitespace) && fs::create_dir(&root).is_ok();
    check.skip_unless(
        is_created,
        "a writable temporary directory with no space in its path (TMPDIR)",
    )?;
    let write = |(name, text): (&CStr, &str)| {
        let (name, directory) =
            (&*name.to_string_lossy(), root.join(format!("for-{}", name.to_string_lossy())));
        fs::create_dir(&directory).and_then(|()| fs::write(directory.join(name), text)).ok()?;
        Some(format!("-I {} ", directory.display()))
    };
    let built = HEADERS
        .map(write)
        .into_iter()
        .collect::<Option<String>>()
        .map(|options| build(program, &options));
    let _ = fs::remove_dir_all(&root);
    check.skip_unless(built.is_some(), "free space in the temporary directory (TMPDIR)")?;
    built.map_or(Ok(()), |program| {
        check.check_count_program("a program that includes headers", &program?)
    })
}

fn check_uniform_work_group_size(check: &CheckContext) -> CheckResult {
    let options = check.capabilities.get_newest_language_option() + " -cl-uniform-work-group-size";
    check.check_non_uniform_rejected(
        &mut build_count_program(check, &options)?.create_kernel("count")?,
    )
}

fn list_supported_languages(check: &CheckContext) -> CheckResult<Vec<Version>> {
    let mut languages = check.capabilities.list_language_versions();
    if check.capabilities.version >= Version(3, 0) {
        languages.extend(
            NameVersion::query_list(check.device, raw::CL_DEVICE_OPENCL_C_ALL_VERSIONS)?
                .iter()
                .map(|entry| entry.version),
        );
    }
    languages.extend(Version::parse_after_prefix(
        "OpenCL C ",
        &check.device.get_info_text(raw::CL_DEVICE_OPENCL_C_VERSION)?,
    ));
    languages.retain(|&language| language > Version(1, 0));
    languages.sort();
    languages.dedup();
    Ok(languages)
}

fn check_language_options(check: &CheckContext) -> CheckResult {
    for option in list_supported_languages(check)?.into_iter().map(Version::to_language_option) {
        check.run_subtest(&option, || {
            check.check_count_program("a kernel", &build_count_program(check, &option)?)
        });
    }
    Ok(())
}

fn check_unsupported_language(check: &CheckContext) -> CheckResult {
    let supported = list_supported_languages(check)?;
    build_count_program(check, "")?;
    for language in
        [Version(2, 0), Version(9, 9)].into_iter().filter(|language| !supported.contains(language))
    {
        let built = check
            .create_program(COUNT_KERNEL_SOURCE)?
            .build_executable(&language.to_language_option());
        let message = format!(
            "clBuildProgram with {}, a version that the device does not list: expected an \
                 error, actual CL_SUCCESS",
            language.to_language_option()
        );
        // Certified drivers accept `-cl-std=CL2.0` for programs that use only supported features.
        check.check_true(
            format_args!("{language}"),
            built.is_err() || language == Version(2, 0),
            &message,
        );
        check.warn_unless(format_args!("{language}"), built.is_err(), &message);
    }
    Ok(())
}

fn check_rebuild(check: &CheckContext) -> CheckResult {
    let program = check.create_program(VALUE_SOURCE)?;
    for value in [1, 2, 1] {
        let (options, start_time) = (format!("-DVALUE={value}"), Instant::now());
        // The driver may keep the previous launch's kernel attached for a while after its release.
        let result = loop {
            let result = program.build_executable(&check.get_build_options(&options));
            let is_attached = result
                .as_ref()
                .is_err_and(|error| error.get_code() == Some(raw::CL_INVALID_OPERATION));
            if !is_attached || start_time.elapsed() > check.get_completion_timeout() {
                break result;
            }
            check.queue.finish_commands()?;
            thread::sleep(OBSERVATION_DELAY);
        };
        check.attach_build_log(result, Some(&program), &options)?;
        check.check_kernel_output(
            "a program rebuilt with a different -DVALUE",
            &mut create_value_kernel(&program, "value")?,
            &[value],
        )?;
    }
    Ok(())
}

/// A driver's build cache must not return the binary that was built with `-cl-denorms-are-zero`.
fn check_rebuild_without_flushing(check: &CheckContext) -> CheckResult {
    let product = "-DVALUE=as_uint(x*y)";
    let program = check.build_program(
        check.create_program(VALUE_SOURCE)?,
        &format!("{product} -cl-denorms-are-zero"),
    )?;
    for program in [
        check.build_program(program, product)?,
        check.build_program(check.create_program(VALUE_SOURCE)?, product)?,
    ] {
        check.check_kernel_output(
            "a subnormal product, rebuilt without -cl-denorms-are-zero",
            &mut create_value_kernel(&program, "value")?,
            &[1 << 22],
        )?;
    }
    Ok(())
}

/// C99 guarantees 63 significant characters in an identifier, and the CTS tests 2048.
fn check_long_kernel_name(check: &CheckContext) -> CheckResult {
    for length in [63, 1024, 2048] {
        check.run_subtest(format_args!("a name of {length} characters"), || {
            let name = "k".repeat(length);
            let program = check.build_program(
                check
                    .create_program(&VALUE_SOURCE.replace("NAME value", &format!("NAME {name}")))?,
                "-DVALUE=3",
            )?;
            let mut kernel = create_value_kernel(&program, &name)?;
            check_queries!(check, kernel, CL_KERNEL_FUNCTION_NAME => name.as_str());
            check.check_kernel_output("the output", &mut kernel, &[3])
        });
    }
    Ok(())
}
