//! Checks the values and error codes that calls must return when an optional feature is
//! unsupported.

use crate::{
    cl::{
        Buffer, CallbackReceiver, IlEntryPoint, Image, ImageDescriptor, Info, Pipe, Program, Queue,
        SvmAllocation, TransferRegion,
        raw::{self, CL_FALSE, CL_INVALID_OPERATION},
    },
    device::{Version, list_image_formats},
    framework::{
        Check, CheckSpec, Requirement,
        context::{
            COUNT_KERNEL_SOURCE, CheckContext, CheckResult, api_clause, check_queries,
            create_count_source,
        },
        requirement::{COMPILER, OPENCL_1_2, OPENCL_3_0, SINGLE_DEVICE_CONTEXT},
    },
    program::spirv,
};

const CLAUSE: &str = api_clause!("OpenCL 3.0 Backwards Compatibility");

/// Requires an OpenCL 3.0 device that returns 0 for `$query`. The context must have no other device,
/// because a call on a context fails only if none of its devices supports the feature.
macro_rules! without {
    ($query:ident, $feature:literal) => {
        Requirement::AllOf(&[
            OPENCL_3_0,
            Requirement::Query(concat!("a device without ", $feature), |check| {
                Ok(check.device.get_info_number(raw::$query)? == 0)
            }),
            SINGLE_DEVICE_CONTEXT,
        ])
    };
}

const NO_DEVICE_ENQUEUE: Requirement =
    without!(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "device-side enqueue");
const NO_PIPES: Requirement = without!(CL_DEVICE_PIPE_SUPPORT, "pipes");
const NO_READ_WRITE_IMAGES: Requirement =
    without!(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "read-write images");
const NO_IMAGE_FROM_BUFFER: Requirement =
    without!(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "2D images from buffers");
const NO_NON_UNIFORM_GROUPS: Requirement =
    without!(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "non-uniform work-groups");
const NO_SVM: Requirement = without!(CL_DEVICE_SVM_CAPABILITIES, "SVM");
const NO_GLOBAL_VARIABLES: Requirement =
    without!(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "program-scope global variables");
const NO_SUB_GROUPS: Requirement = without!(CL_DEVICE_MAX_NUM_SUB_GROUPS, "sub-groups");
const NO_TIMERS: Requirement =
    Requirement::Query("a platform without timer synchronization", |check| {
        Ok(check.device.get_platform()?.get_info_number(raw::CL_PLATFORM_HOST_TIMER_RESOLUTION)?
            == 0)
    });
const NO_IL: Requirement = Requirement::Query("a device without IL programs", |check| {
    Ok(check.device.get_info_text(raw::CL_DEVICE_IL_VERSION)?.trim().is_empty())
});
const NO_COMPILER: Requirement =
    Requirement::Capability("a device without a compiler", |capabilities| {
        !capabilities.has_compiler
    });
const NO_LINKER: Requirement = Requirement::Query("a device without a linker", |check| {
    Ok(check.device.get_info_number(raw::CL_DEVICE_LINKER_AVAILABLE)? == 0)
});

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks(&[
        ("device.absent.device_enqueue", CLAUSE, &[NO_DEVICE_ENQUEUE], check_device_enqueue),
        ("device.absent.pipes", CLAUSE, &[NO_PIPES], check_pipes),
        (
            "device.absent.read_write_images",
            CLAUSE,
            &[NO_READ_WRITE_IMAGES],
            check_read_write_images,
        ),
        (
            "device.absent.image_from_buffer",
            CLAUSE,
            &[NO_IMAGE_FROM_BUFFER],
            check_image_from_buffer,
        ),
        (
            "device.absent.non_uniform_groups",
            CLAUSE,
            &[NO_NON_UNIFORM_GROUPS, COMPILER],
            check_non_uniform_work_groups,
        ),
        ("device.absent.timers", CLAUSE, &[OPENCL_3_0, NO_TIMERS], check_timers),
        (
            "device.absent.compiler",
            api_clause!("Building Program Executables"),
            &[NO_COMPILER],
            check_compiler,
        ),
        (
            "device.absent.linker",
            api_clause!("Separate Compilation and Linking of Programs"),
            &[OPENCL_1_2, NO_LINKER],
            check_linker,
        ),
    ]);
    checks.extend(CheckSpec::create_checks_with_program(
        create_count_source,
        &[
            ("device.absent.svm", CLAUSE, &[NO_SVM], check_svm),
            (
                "device.absent.global_variables",
                CLAUSE,
                &[NO_GLOBAL_VARIABLES],
                check_global_variables,
            ),
            ("device.absent.il", CLAUSE, &[OPENCL_3_0, NO_IL], check_il_programs),
            ("device.absent.sub_groups", CLAUSE, &[NO_SUB_GROUPS], check_sub_groups),
            ("device.absent.constructors", CLAUSE, &[OPENCL_3_0], check_constructors),
        ],
    ));
    checks
}

fn check_svm(check: &CheckContext) -> CheckResult {
    check_queries!(check, Buffer::new(check.context, 4)?, CL_MEM_USES_SVM_POINTER => CL_FALSE);
    check.check_true(
        "clSVMAlloc",
        SvmAllocation::new(check.context, raw::CL_MEM_READ_WRITE, 8)?.is_none(),
        "clSVMAlloc: expected NULL, actual an allocation",
    );
    let commands = check.queue.try_svm_commands();
    for (call, result) in
        commands.into_iter().chain(check.create_kernel("count")?.try_svm_settings())
    {
        check.check_error_code(call, result, CL_INVALID_OPERATION);
    }
    Ok(())
}

fn check_device_enqueue(check: &CheckContext) -> CheckResult {
    let queue = Queue::with_flags(check.context, raw::CL_QUEUE_PROFILING_ENABLE)?;
    check.check_error_code(
        "clGetCommandQueueInfo(CL_QUEUE_SIZE)",
        queue.get_info_bytes(raw::CL_QUEUE_SIZE),
        raw::CL_INVALID_COMMAND_QUEUE,
    );
    check_queries!(check, queue, CL_QUEUE_DEVICE_DEFAULT => 0usize);
    check.check_error_code(
        "clSetDefaultDeviceCommandQueue",
        queue.set_device_default(),
        CL_INVALID_OPERATION,
    );
    let (source, destination) =
        (Buffer::with_data(check.context, &[1u32])?, Buffer::new(check.context, 4)?);
    let event =
        queue.begin_command().enqueue_copy(&source, &destination, TransferRegion::from_size(4))?;
    event.wait_for_completion()?;
    let end: u64 = event.as_profiling_info().get_info(raw::CL_PROFILING_COMMAND_END)?;
    check_queries!(check, event.as_profiling_info(), CL_PROFILING_COMMAND_COMPLETE => end);
    Ok(())
}

fn check_pipes(check: &CheckContext) -> CheckResult {
    check.check_error_code("clCreatePipe", Pipe::new(check.context, 4, 4), CL_INVALID_OPERATION);
    let result =
        Buffer::new(check.context, 4)?.as_pipe_info().get_info_bytes(raw::CL_PIPE_PACKET_SIZE);
    check.check_error_code("clGetPipeInfo", result, raw::CL_INVALID_MEM_OBJECT);
    Ok(())
}

fn check_global_variables(check: &CheckContext) -> CheckResult {
    let program = check.build_declared_program()?;
    check_queries!(check, program.as_build_info(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => 0usize);
    Ok(())
}

fn check_non_uniform_work_groups(check: &CheckContext) -> CheckResult {
    let program = Program::from_source(check.context, COUNT_KERNEL_SOURCE)?;
    program.build_executable(&Version(3, 0).to_language_option())?;
    check.check_non_uniform_rejected(&mut program.create_kernel("count")?)
}

fn check_read_write_images(check: &CheckContext) -> CheckResult {
    for image_type in raw::CL_MEM_OBJECT_IMAGE2D..=raw::CL_MEM_OBJECT_IMAGE1D_BUFFER {
        let formats =
            list_image_formats(check.context, &[raw::CL_MEM_KERNEL_READ_AND_WRITE], image_type)?;
        check.check_equal(
            format_args!(
                "clGetSupportedImageFormats(CL_MEM_KERNEL_READ_AND_WRITE, {image_type:#x}): \
                 num_image_formats"
            ),
            formats.len(),
            0,
        );
    }
    Ok(())
}

fn check_image_from_buffer(check: &CheckContext) -> CheckResult {
    let storage = Buffer::new(check.context, 16 * 16 * 4)?;
    let descriptor = ImageDescriptor {
        image_type: raw::CL_MEM_OBJECT_IMAGE2D,
        size: [16, 16, 1],
        array_size: 1,
        buffer: Some(&storage),
    };
    let image = Image::new(check.context, [raw::CL_RGBA, raw::CL_UNORM_INT8], descriptor);
    check.check_error_code(
        "clCreateImage of a 2D image from a buffer",
        image,
        CL_INVALID_OPERATION,
    );
    Ok(())
}

fn check_timers(check: &CheckContext) -> CheckResult {
    check.check_error_code(
        "clGetDeviceAndHostTimer",
        check.device.get_device_and_host_timer(),
        CL_INVALID_OPERATION,
    );
    check.check_error_code("clGetHostTimer", check.device.get_host_timer(), CL_INVALID_OPERATION);
    Ok(())
}

fn check_il_programs(check: &CheckContext) -> CheckResult {
    let module =
        spirv::Module::new(spirv::FRAME, &[], check.capabilities.address_bits, Version(1, 0))
            .assemble_words();
    check.check_error_code(
        "clCreateProgramWithIL",
        Program::from_il(check.context, &module, IlEntryPoint::Core),
        CL_INVALID_OPERATION,
    );
    let program = check.build_declared_program()?;
    check_queries!(check, program, CL_PROGRAM_IL => Vec::<u8>::new());
    // The program was not created from IL, so either error code is valid.
    let codes = [CL_INVALID_OPERATION, raw::CL_INVALID_PROGRAM];
    check.check_any_error_code(
        "clSetProgramSpecializationConstant",
        program.set_specialization_constant(0, &[0; 4]),
        &codes,
    );
    Ok(())
}

fn check_sub_groups(check: &CheckContext) -> CheckResult {
    let result =
        check.create_kernel("count")?.get_sub_group_info(raw::CL_KERNEL_MAX_NUM_SUB_GROUPS, &[]);
    check.check_error_code("clGetKernelSubGroupInfo", result, CL_INVALID_OPERATION);
    Ok(())
}

fn check_constructors(check: &CheckContext) -> CheckResult {
    let program = check.build_declared_program()?;
    check_queries!(check, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT => CL_FALSE, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => CL_FALSE);
    check.check_error_code(
        "clSetProgramReleaseCallback",
        program.set_release_callback(CallbackReceiver::default().create_callback(0)),
        CL_INVALID_OPERATION,
    );
    Ok(())
}

fn check_compiler(check: &CheckContext) -> CheckResult {
    let program = Program::from_source(check.context, COUNT_KERNEL_SOURCE)?;
    check.check_error_code(
        "clBuildProgram",
        program.build_executable(""),
        raw::CL_COMPILER_NOT_AVAILABLE,
    );
    if check.capabilities.version >= Version(1, 2) {
        check.check_error_code(
            "clCompileProgram",
            program.compile_object("", &[], None),
            raw::CL_COMPILER_NOT_AVAILABLE,
        );
    }
    Ok(())
}

fn check_linker(check: &CheckContext) -> CheckResult {
    let linked = Program::link_objects(
        check.context,
        "",
        &[&Program::from_source(check.context, COUNT_KERNEL_SOURCE)?],
        None,
    );
    // Without a compiler the input cannot be a compiled object, so either error code is valid.
    let codes = [raw::CL_LINKER_NOT_AVAILABLE, CL_INVALID_OPERATION];
    check.check_any_error_code(
        "clLinkProgram",
        linked.map(drop).map_err(|failure| failure.error),
        &codes,
    );
    Ok(())
}
