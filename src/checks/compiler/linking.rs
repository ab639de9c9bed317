//! Checks separate compilation and linking: `clCompileProgram` and `clLinkProgram`.

use super::options::{HEADERS, INCLUDING_SOURCE, UNKNOWN_OPTION, check_unknown_option_rejected};
use crate::{
    cl::{ArgumentOverride, CallbackReceiver, Info, Object, Overridable, Program, raw},
    config::Tier,
    framework::{
        Check, CheckSpec,
        context::{COUNT_KERNEL_SOURCE, CheckContext, CheckResult, api_clause, check_queries},
        requirement::LINKER,
    },
};

const CLAUSE: &str = api_clause!("Separate Compilation and Linking of Programs");
const LINKED_SOURCE: &str = include_str!("../../../kernels/compiler/linked.cl");
const CHAIN_SOURCE: &str = include_str!("../../../kernels/compiler/chain.cl");
const CREATE_LIBRARY: &str = "-create-library";

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("compiler.link.one_object", CLAUSE, &[LINKER], check_one_object),
        ("compiler.link.all_devices", CLAUSE, &[LINKER], check_null_device_list),
        ("compiler.link.objects", CLAUSE, &[LINKER], |check| {
            check.check_count_program(
                "three objects",
                &check.link_programs("", &compile_units(check)?.each_ref())?,
            )
        }),
        ("compiler.link.headers", CLAUSE, &[LINKER], check_embedded_headers),
        (
            "compiler.link.libraries",
            api_clause!("Library Linking Options"),
            &[LINKER],
            check_libraries,
        ),
        ("compiler.link.binaries", CLAUSE, &[LINKER], check_binaries),
        ("compiler.link.many", CLAUSE, &[LINKER], check_many_units),
        ("compiler.link.callbacks", CLAUSE, &[LINKER], check_callbacks),
        (
            "compiler.link.options",
            api_clause!("Program Linking Options"),
            &[LINKER],
            check_link_options,
        ),
        ("compiler.link.unresolved", CLAUSE, &[LINKER], check_unresolved_symbol),
        ("compiler.error.compile", CLAUSE, &[LINKER], check_compile_errors),
        ("compiler.error.link", CLAUSE, &[LINKER], check_link_errors),
    ])
}

fn compile_object(check: &CheckContext, text: &str, options: &str) -> CheckResult<Program> {
    check.compile_program(check.create_program(text)?, options)
}

/// Compiles three units: the kernel, a function that it calls, and the definitions that both use.
fn compile_units(check: &CheckContext) -> CheckResult<[Program; 3]> {
    Ok([
        compile_object(check, LINKED_SOURCE, "-DUNIT=0")?,
        compile_object(check, LINKED_SOURCE, "-DUNIT=1")?,
        compile_object(check, LINKED_SOURCE, "-DUNIT=2")?,
    ])
}

fn check_binary_type(check: &CheckContext, program: &Program, binary_type: u64) {
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BINARY_TYPE => binary_type as u32);
}

fn check_one_object(check: &CheckContext) -> CheckResult {
    let object = compile_object(check, COUNT_KERNEL_SOURCE, "-DUNUSED=1")?;
    check_binary_type(check, &object, raw::CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    check_queries!(check, object.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_SUCCESS, CL_PROGRAM_BUILD_OPTIONS => check.get_build_options("-DUNUSED=1").as_str());
    let program = check.link_programs("", &[&object])?;
    check_binary_type(check, &program, raw::CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_SUCCESS);
    check_queries!(check, program, CL_PROGRAM_NUM_KERNELS => 1usize, CL_PROGRAM_KERNEL_NAMES => "count");
    program.get_build_log()?;
    check.check_count_program("one linked object", &program)
}

fn check_null_device_list(check: &CheckContext) -> CheckResult {
    let null_devices = |call| ArgumentOverride::new(call, &["num_devices", "device_list"]);
    let source = check.create_program(COUNT_KERNEL_SOURCE)?;
    let object =
        check.compile_program(source.with_override(null_devices("clCompileProgram")), "")?;
    let context = check.context.with_override(null_devices("clLinkProgram"));
    let program = check.link_programs_in(&context, "", &[&object])?;
    check.check_count_program("a program linked with a NULL device_list", &program)
}

fn check_embedded_headers(check: &CheckContext) -> CheckResult {
    let (program, outer, inner) = (
        check.create_program(INCLUDING_SOURCE)?,
        check.create_program(HEADERS[0].1)?,
        check.create_program(HEADERS[1].1)?,
    );
    let compiled = program.compile_object(
        &check.get_build_options(""),
        &[(HEADERS[0].0, &outer), (HEADERS[1].0, &inner)],
        None,
    );
    check.attach_build_log(compiled, Some(&program), "")?;
    check.check_count_program(
        "a program with embedded headers",
        &check.link_programs("", &[&program])?,
    )
}

fn check_libraries(check: &CheckContext) -> CheckResult {
    let [kernel, middle, last] = compile_units(check)?;
    let (inner, other) = (
        check.link_programs(CREATE_LIBRARY, &[&last])?,
        check.link_programs(CREATE_LIBRARY, &[&middle])?,
    );
    check_binary_type(check, &inner, raw::CL_PROGRAM_BINARY_TYPE_LIBRARY);
    check.check_count_program(
        "an object and two libraries",
        &check.link_programs("", &[&kernel, &other, &inner])?,
    )?;
    let outer = check.link_programs(CREATE_LIBRARY, &[&kernel, &middle, &inner])?;
    check.check_count_program(
        "a library of objects and a library",
        &check.link_programs("", &[&outer])?,
    )
}

fn check_binaries(check: &CheckContext) -> CheckResult {
    let [kernel, middle, last] = compile_units(check)?;
    let (object, library) = (
        kernel.get_binary()?,
        check.link_programs(CREATE_LIBRARY, &[&middle, &last])?.get_binary()?,
    );
    check.skip_unless(!object.is_empty() && !library.is_empty(), "program binaries")?;
    let (object, library) = (
        Program::from_binary(check.context, &object)?,
        Program::from_binary(check.context, &library)?,
    );
    check_binary_type(check, &object, raw::CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    check_binary_type(check, &library, raw::CL_PROGRAM_BINARY_TYPE_LIBRARY);
    check.check_count_program(
        "an object and a library from binaries",
        &check.link_programs("", &[&object, &library])?,
    )
}

/// The second half of the units is linked as libraries of four objects each.
fn check_many_units(check: &CheckContext) -> CheckResult {
    let count = if check.session.settings.tier == Tier::Smoke { 16 } else { 256 };
    let compile_unit = |k: usize| {
        let next = if k + 1 < count { format!("-DNEXT=f{}", k + 1) } else { String::new() };
        let kernel = if k == 0 { format!("-DLENGTH={}", count - 1) } else { String::new() };
        compile_object(check, CHAIN_SOURCE, &format!("-DTHIS=f{k} {next} {kernel}"))
    };
    let mut inputs = (0..count).map(compile_unit).collect::<CheckResult<Vec<_>>>()?;
    for objects in inputs.split_off(count / 2).chunks(4) {
        inputs.push(check.link_programs(CREATE_LIBRARY, &Vec::from_iter(objects))?);
    }
    check.check_count_program(
        &format!("a chain of units [{count}]"),
        &check.link_programs("", &Vec::from_iter(&inputs))?,
    )
}

fn check_callbacks(check: &CheckContext) -> CheckResult {
    let (mut program, receiver) =
        (check.create_program(COUNT_KERNEL_SOURCE)?, CallbackReceiver::default());
    program.compile_object(&check.get_build_options(""), &[], Some(receiver.create_callback(0)))?;
    check.check_equal(
        "the program passed to clCompileProgram's pfn_notify",
        check.wait_for_build_callback(&receiver, "clCompileProgram")?.object,
        program.get_address(),
    );
    for options in [CREATE_LIBRARY, ""] {
        program = Program::link_objects(
            check.context,
            options,
            &[&program],
            Some(receiver.create_callback(0)),
        )
        .map_err(|failure| failure.error)?;
        check.check_equal(
            "the program passed to clLinkProgram's pfn_notify",
            check.wait_for_build_callback(&receiver, "clLinkProgram")?.object,
            program.get_address(),
        );
    }
    check.check_count_program("a program compiled and linked with callbacks", &program)
}

fn check_link_options(check: &CheckContext) -> CheckResult {
    let library = check.link_programs(
        &format!("{CREATE_LIBRARY} -enable-link-options"),
        &[&compile_object(check, COUNT_KERNEL_SOURCE, "")?],
    )?;
    let options = "-cl-denorms-are-zero -cl-unsafe-math-optimizations -cl-finite-math-only \
         -cl-fast-relaxed-math";
    let program = check.link_programs(options, &[&library])?;
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_OPTIONS => options);
    check.check_count_program("a program linked with options", &program)
}

fn check_unresolved_symbol(check: &CheckContext) -> CheckResult {
    let Err(failure) = Program::link_objects(
        check.context,
        "",
        &[&compile_object(check, LINKED_SOURCE, "-DUNIT=0")?],
        None,
    ) else {
        return Err(check.abort_with(
            "clLinkProgram with an undefined function: expected CL_LINK_PROGRAM_FAILURE, actual \
             CL_SUCCESS",
        ));
    };
    check.check_error_code::<()>(
        "clLinkProgram with an undefined function",
        Err(failure.error),
        raw::CL_LINK_PROGRAM_FAILURE,
    );
    // The specification is ambiguous: it returns a program once linking has begun, but also lists
    // this error among those that return NULL.
    check.warn_unless(
        "null program",
        failure.program.is_some(),
        "clLinkProgram failed and returned NULL, so the build log cannot be queried",
    );
    if let Some(program) = failure.program {
        check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_STATUS => raw::CL_BUILD_ERROR);
    }
    Ok(())
}

fn check_compile_errors(check: &CheckContext) -> CheckResult {
    let object = compile_object(check, COUNT_KERNEL_SOURCE, "")?;
    // An object has no executable, and therefore no kernel of any name.
    check.check_any_error_code(
        "clCreateKernel on a compiled object",
        object.create_kernel("count").map(drop),
        &[raw::CL_INVALID_PROGRAM_EXECUTABLE, raw::CL_INVALID_KERNEL_NAME],
    );
    check.check_count_program(
        "an object linked after clCreateKernel",
        &check.link_programs("", &[&object])?,
    )?;
    let invalid_program = check.create_program("#error broken")?;
    check.check_error_code(
        "clCompileProgram with an invalid source",
        invalid_program.compile_object("", &[], None),
        raw::CL_COMPILE_PROGRAM_FAILURE,
    );
    check.check_equal(
        "CL_PROGRAM_BUILD_STATUS after a failed compilation",
        invalid_program.as_build_info().get_info::<i32>(raw::CL_PROGRAM_BUILD_STATUS)?,
        raw::CL_BUILD_ERROR,
    );
    let program = check.create_program(COUNT_KERNEL_SOURCE)?;
    let check = &check
        .with_usability_probe(|check| check.compile_program(program.clone(), "").map(drop))?;
    check_unknown_option_rejected(
        check,
        "clCompileProgram",
        program.compile_object(UNKNOWN_OPTION, &[], None),
        [raw::CL_INVALID_COMPILER_OPTIONS, raw::CL_COMPILE_PROGRAM_FAILURE],
    );
    Ok(())
}

fn check_link_errors(check: &CheckContext) -> CheckResult {
    let object = compile_object(check, COUNT_KERNEL_SOURCE, "")?;
    let link = |options, inputs: &[&Program]| {
        Program::link_objects(check.context, options, inputs, None)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    let cases =
        [&["num_input_programs"][..], &["input_programs"], &["num_devices"], &["device_list"]]
            .map(|parameters| (parameters, raw::CL_INVALID_VALUE));
    check.check_null_arguments("clLinkProgram", &cases, &|nulls| {
        Program::link_objects(&check.context.with_override(nulls), "", &[&object], None)
            .map(drop)
            .map_err(|failure| failure.error)
    })?;
    let check = &check.with_usability_probe(|_| Ok(link("", &[&object])?))?;
    check_unknown_option_rejected(
        check,
        "clLinkProgram",
        link(UNKNOWN_OPTION, &[&object]),
        [raw::CL_INVALID_LINKER_OPTIONS, raw::CL_LINK_PROGRAM_FAILURE],
    );
    check.check_error_code(
        "clLinkProgram with an uncompiled program in input_programs",
        link("", &[&object, &check.create_program(COUNT_KERNEL_SOURCE)?]),
        raw::CL_INVALID_OPERATION,
    );
    Ok(())
}
