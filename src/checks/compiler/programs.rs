//! Checks creating, building and querying program objects, and unloading the compiler.

use super::build_count_program;
use crate::{
    cl::{
        ArgumentOverride, CallbackReceiver, Info, Object, Overridable, Program, SourceString,
        raw::{self, CL_INVALID_VALUE},
    },
    framework::{
        Check, CheckSpec,
        context::{
            COUNT_KERNEL_SOURCE, CheckContext, CheckResult, OBSERVATION_DELAY, api_clause,
            check_queries, query,
        },
        requirement::{COMPILER, LINKER, OPENCL_1_2},
    },
};
use std::{ffi::CString, thread};

const CREATE_CLAUSE: &str = api_clause!("Creating Program Objects");
const BUILD_CLAUSE: &str = api_clause!("Building Program Executables");
const QUERY_CLAUSE: &str = api_clause!("Program Object Queries");
const UNLOAD_CLAUSE: &str = api_clause!("Unloading the OpenCL Compiler");

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("compiler.build.simplest", BUILD_CLAUSE, &[COMPILER], |check| {
            check.check_count_program("the simplest kernel", &build_count_program(check, "")?)
        }),
        ("compiler.source.pieces", CREATE_CLAUSE, &[COMPILER], check_source_strings),
        ("compiler.program.queries", QUERY_CLAUSE, &[COMPILER], check_program_queries),
        (
            "compiler.program.kernel_names",
            QUERY_CLAUSE,
            &[OPENCL_1_2, COMPILER],
            check_kernel_names,
        ),
        ("compiler.program.two_devices", QUERY_CLAUSE, &[COMPILER], check_two_devices),
        ("compiler.build.callback", BUILD_CLAUSE, &[COMPILER], check_build_callback),
        ("compiler.build.callback_calls", BUILD_CLAUSE, &[COMPILER], check_callback_calls),
        ("compiler.build.defaults", BUILD_CLAUSE, &[COMPILER], check_build_defaults),
        ("compiler.binary.round_trip", CREATE_CLAUSE, &[COMPILER], check_binary_round_trip),
        ("compiler.error.source", CREATE_CLAUSE, &[], check_source_errors),
        ("compiler.error.binary", CREATE_CLAUSE, &[COMPILER], check_binary_errors),
        ("compiler.error.build", BUILD_CLAUSE, &[COMPILER], check_build_errors),
        ("compiler.unload.between_steps", UNLOAD_CLAUSE, &[LINKER], check_unload_between_steps),
        ("compiler.unload.during_builds", UNLOAD_CLAUSE, &[LINKER], check_unload_during_builds),
    ])
}

/// The source is split inside tokens, and a string with a length is not NUL-terminated.
fn check_source_strings(check: &CheckContext) -> CheckResult {
    let texts =
        [&COUNT_KERNEL_SOURCE[..3], &COUNT_KERNEL_SOURCE[3..40], &COUNT_KERNEL_SOURCE[40..]];
    let terminated = texts.map(|text| CString::new(text).unwrap_or_default());
    let (counted, terminated) = (
        texts.map(SourceString::Counted),
        terminated.each_ref().map(|text| SourceString::Terminated(text)),
    );
    for (description, strings) in [
        ("counted", counted),
        ("terminated", terminated),
        ("mixed", [counted[0], terminated[1], counted[2]]),
    ] {
        check.run_subtest(format_args!("{description} strings"), || {
            let program = Program::from_strings(check.context, &strings)?;
            let source = program.get_info_text(raw::CL_PROGRAM_SOURCE)?;
            check.check_true(
            "CL_PROGRAM_SOURCE",
            source == COUNT_KERNEL_SOURCE,
            format_args!(
                "clGetProgramInfo(CL_PROGRAM_SOURCE): expected the concatenated strings, actual \
                 {source:?}"),
        );
            check.check_count_program("a kernel", &check.build_program(program, "")?)?;
            Ok(())
        });
    }
    Ok(())
}

fn check_program_queries(check: &CheckContext) -> CheckResult {
    let program = check.create_program(COUNT_KERNEL_SOURCE)?;
    check_queries!(check, program, CL_PROGRAM_CONTEXT => check.context.get_address(), CL_PROGRAM_SOURCE => COUNT_KERNEL_SOURCE);
    let devices: Vec<usize> = check.context.get_info_list(raw::CL_CONTEXT_DEVICES)?;
    check_queries!(check, program, CL_PROGRAM_NUM_DEVICES => devices.len() as u32);
    check.check_equal(
        "clGetProgramInfo(CL_PROGRAM_DEVICES)",
        program.get_info_list(raw::CL_PROGRAM_DEVICES)?,
        devices,
    );
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_NONE);
    for query in [query!(CL_PROGRAM_BUILD_OPTIONS), query!(CL_PROGRAM_BUILD_LOG)] {
        check.check_equal(
            format_args!("clGetProgramBuildInfo({query}) before the first build"),
            program.as_build_info().get_info_text(query.id)?.as_str(),
            "",
        );
    }
    check.check_reference_count("a program", &program, raw::CL_PROGRAM_REFERENCE_COUNT)?;
    check.check_invalid_query("a program", &program);
    check.check_invalid_query("a build", &program.as_build_info());
    let program = check.build_program(program, "-DUNUSED=1")?;
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_SUCCESS, CL_PROGRAM_BUILD_OPTIONS => check.get_build_options("-DUNUSED=1").as_str());
    Ok(())
}

fn check_kernel_names(check: &CheckContext) -> CheckResult {
    let program = check.create_program(
        &[COUNT_KERNEL_SOURCE, &COUNT_KERNEL_SOURCE.replace("count", "another")].concat(),
    )?;
    check.check_error_code(
        "clGetProgramInfo(CL_PROGRAM_NUM_KERNELS) before the build",
        program.get_info_bytes(raw::CL_PROGRAM_NUM_KERNELS),
        raw::CL_INVALID_PROGRAM_EXECUTABLE,
    );
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BINARY_TYPE => raw::CL_PROGRAM_BINARY_TYPE_NONE as u32);
    let program = check.build_program(program, "")?;
    check_queries!(check, program, CL_PROGRAM_NUM_KERNELS => 2usize);
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BINARY_TYPE => raw::CL_PROGRAM_BINARY_TYPE_EXECUTABLE as u32);
    let names = program.get_info_text(raw::CL_PROGRAM_KERNEL_NAMES)?;
    check.check_true(
        "CL_PROGRAM_KERNEL_NAMES",
        ["count;another", "another;count"].contains(&names.as_str()),
        format_args!(
            "clGetProgramInfo(CL_PROGRAM_KERNEL_NAMES): expected \"count;another\" in either \
             order, actual {names:?}"
        ),
    );
    Ok(())
}

fn check_two_devices(check: &CheckContext) -> CheckResult {
    let [first, second] = check.create_two_device_contexts()?;
    let program = Program::from_source(&first, COUNT_KERNEL_SOURCE)?;
    check_queries!(check, program, CL_PROGRAM_NUM_DEVICES => 2u32);
    let devices: Vec<usize> = program.get_info_list(raw::CL_PROGRAM_DEVICES)?;
    let has_both = [&first, &second]
        .iter()
        .all(|context| devices.contains(&context.get_device().get_address()));
    check.check_true(
        "CL_PROGRAM_DEVICES",
        has_both && devices.len() == 2,
        format_args!(
            "clGetProgramInfo(CL_PROGRAM_DEVICES): expected the context's two devices, actual \
             {devices:x?}"
        ),
    );
    Ok(())
}

fn check_build_callback(check: &CheckContext) -> CheckResult {
    let (program, receiver) =
        (check.create_program(COUNT_KERNEL_SOURCE)?, CallbackReceiver::default());
    check.attach_build_log(
        program
            .build_with_callback(&check.get_build_options(""), Some(receiver.create_callback(0))),
        Some(&program),
        "",
    )?;
    check.check_equal(
        "the program passed to clBuildProgram's pfn_notify",
        check.wait_for_build_callback(&receiver, "clBuildProgram")?.object,
        program.get_address(),
    );
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_SUCCESS);
    check.check_count_program("a program built with a callback", &program)?;

    let invalid_program = check.create_program("#error broken")?;
    // The return value is unspecified: the call may return before or after the build fails.
    let result = invalid_program.build_with_callback("", Some(receiver.create_callback(1)));
    if result.is_err() {
        check.check_error_code(
            "clBuildProgram of an invalid program",
            result,
            raw::CL_BUILD_PROGRAM_FAILURE,
        );
    }
    check.wait_for_build_callback(&receiver, "clBuildProgram of an invalid program")?;
    check_queries!(check, invalid_program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_ERROR);
    Ok(())
}

fn check_callback_calls(check: &CheckContext) -> CheckResult {
    let program = check.create_program(COUNT_KERNEL_SOURCE)?;
    let queried = program.clone();
    let action = move || {
        queried.get_build_log()?;
        queried.as_build_info().get_info::<i32>(raw::CL_PROGRAM_BUILD_STATUS)
    };
    let (built, options) = (program.clone(), check.get_build_options(""));
    let trigger = move |callback| built.build_with_callback(&options, Some(callback));
    let status = check.run_in_callback(action, trigger, check.get_build_timeout())?;
    check.check_equal("CL_PROGRAM_BUILD_STATUS in the callback", status, raw::CL_BUILD_SUCCESS);
    check.check_count_program("a program queried in its callback", &program)
}

/// Every combination of a null `device_list`, `options` and `pfn_notify`.
fn check_build_defaults(check: &CheckContext) -> CheckResult {
    for nulls in [
        &[][..],
        &["options"],
        &["num_devices", "device_list"],
        &["num_devices", "device_list", "options"],
    ] {
        for has_callback in [false, true] {
            let description = format!("null ({}), callback {has_callback}", nulls.join(" "));
            check.run_subtest(description, || {
                let (program, receiver) =
                    (check.create_program(COUNT_KERNEL_SOURCE)?, CallbackReceiver::default());
                let callback = has_callback.then(|| receiver.create_callback(0));
                program
                    .with_override(ArgumentOverride::new("clBuildProgram", nulls))
                    .build_with_callback("", callback)?;
                if has_callback {
                    check.wait_for_build_callback(&receiver, "clBuildProgram")?;
                }
                check.check_count_program("a kernel", &program)
            });
        }
    }
    Ok(())
}

fn check_binary_round_trip(check: &CheckContext) -> CheckResult {
    let mut program = build_count_program(check, "")?;
    for description in ["a program from a binary", "a program from a re-exported binary"] {
        let binary = program.get_binary()?;
        check.skip_unless(!binary.is_empty(), "program binaries")?;
        program = check.build_program(Program::from_binary(check.context, &binary)?, "")?;
        check.check_count_program(description, &program)?;
    }
    Ok(())
}

fn check_source_errors(check: &CheckContext) -> CheckResult {
    let cases: &[(&[_], _)] = &[(&["count"], CL_INVALID_VALUE), (&["strings"], CL_INVALID_VALUE)];
    check.check_null_arguments("clCreateProgramWithSource", cases, &|nulls| {
        Program::from_source(&check.context.with_override(nulls), COUNT_KERNEL_SOURCE).map(drop)
    })
}

fn check_binary_errors(check: &CheckContext) -> CheckResult {
    let binary = build_count_program(check, "")?.get_binary()?;
    check.skip_unless(!binary.is_empty(), "program binaries")?;
    let cases = [&["num_devices"][..], &["device_list"], &["lengths"], &["binaries"]]
        .map(|parameters| (parameters, CL_INVALID_VALUE));
    check.check_null_arguments("clCreateProgramWithBinary", &cases, &|nulls| {
        Program::from_binary(&check.context.with_override(nulls), &binary).map(drop)
    })?;
    check.check_error_code(
        "clCreateProgramWithBinary with a length of 0",
        Program::from_binary(check.context, &[]),
        CL_INVALID_VALUE,
    );
    // A driver may defer validating a binary until it is built.
    let built = Program::from_binary(check.context, &[0x5a; 256])
        .and_then(|program| program.build_executable(""));
    check.check_any_error_code(
        "clCreateProgramWithBinary and clBuildProgram with an invalid binary",
        built,
        &[raw::CL_INVALID_BINARY, raw::CL_BUILD_PROGRAM_FAILURE],
    );
    Ok(())
}

fn check_build_errors(check: &CheckContext) -> CheckResult {
    let program = check.create_program(COUNT_KERNEL_SOURCE)?;
    check.check_null_arguments(
        "clBuildProgram",
        &[(&["num_devices"], CL_INVALID_VALUE), (&["device_list"], CL_INVALID_VALUE)],
        &|nulls| program.with_override(nulls).build_executable(&check.get_build_options("")),
    )?;
    let result = program
        .with_override(ArgumentOverride::new("clBuildProgram", &["pfn_notify"]))
        .build_with_callback("", Some(CallbackReceiver::default().create_callback(0)));
    check.check_error_code(
        "clBuildProgram with user_data and a NULL pfn_notify",
        result,
        CL_INVALID_VALUE,
    );
    let program = build_count_program(check, "")?;
    let invalid_program = check.create_program(&[COUNT_KERNEL_SOURCE, "#error broken"].concat())?;
    check.check_error_code(
        "clCreateKernel after a failed build",
        invalid_program
            .build_executable("")
            .or_else(|_| invalid_program.create_kernel("count").map(drop)),
        raw::CL_INVALID_PROGRAM_EXECUTABLE,
    );
    let _kernel = program.create_kernel("count")?;
    check.check_error_code(
        "clBuildProgram with a kernel object attached",
        program.build_executable(""),
        raw::CL_INVALID_OPERATION,
    );
    check.check_count_program("a program after a rejected clBuildProgram", &program)
}

/// `clUnloadPlatformCompiler` is only a hint, so every later step must still succeed.
fn check_unload_between_steps(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    let unload_twice = |program: Program| {
        platform.unload_compiler().and_then(|()| platform.unload_compiler()).map(|()| program)
    };
    let built =
        unload_twice(check.build_program(
            unload_twice(check.create_program(COUNT_KERNEL_SOURCE)?)?,
            "-DUNUSED=1",
        )?)?;
    check_queries!(check, built.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_SUCCESS, CL_PROGRAM_BUILD_OPTIONS => check.get_build_options("-DUNUSED=1").as_str());
    check.check_count_program("a program built before an unload", &built)?;
    let binary = built.get_binary()?;
    if !binary.is_empty() {
        check.check_count_program(
            "a binary loaded before an unload",
            &check.build_program(
                unload_twice(Program::from_binary(check.context, &binary)?)?,
                "-DUNUSED=1",
            )?,
        )?;
    }
    let objects = [COUNT_KERNEL_SOURCE.into(), COUNT_KERNEL_SOURCE.replace("count", "another")]
        .map(|text: String| {
            Ok(unload_twice(check.compile_program(check.create_program(&text)?, "")?)?)
        });
    let objects: Vec<_> = objects.into_iter().collect::<CheckResult<_>>()?;
    check.check_count_program(
        "objects compiled before an unload",
        &unload_twice(check.link_programs("", &Vec::from_iter(&objects))?)?,
    )
}

fn check_unload_during_builds(check: &CheckContext) -> CheckResult {
    let (platform, program, options) = (
        check.device.get_platform()?,
        check.create_program(COUNT_KERNEL_SOURCE)?,
        check.get_build_options(""),
    );
    thread::scope(|scope| {
        let build_thread = scope.spawn(|| program.build_executable(&options));
        while !build_thread.is_finished() {
            platform.unload_compiler()?;
            thread::sleep(OBSERVATION_DELAY / 4);
        }
        build_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    check.check_count_program("a program built during unloads", &program)
}
