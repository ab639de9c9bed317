//! The error codes of creating a kernel, setting its arguments and enqueueing it.

use super::create_objects_source;
use crate::{
    cl::{
        self, Buffer, Context, Info, Kernel, NdRange, Object, Overridable, Program, Queue, Sampler,
        raw::{self, CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE},
    },
    device::Version,
    framework::{
        Check, CheckSpec,
        context::{COUNT_KERNEL_SOURCE, CheckContext, CheckResult, api_clause},
        launch::GuardedBuffer,
        requirement::{COMPILER, IMAGES, OPENCL_1_1},
    },
};

use std::cell::RefCell;

const CREATE_CLAUSE: &str = api_clause!("Creating Kernel Objects");
const ARGUMENTS_CLAUSE: &str = api_clause!("Setting Kernel Arguments");
const LAUNCH_CLAUSE: &str = api_clause!("Executing Kernels");
const OPAQUE_SOURCE: &str = include_str!("../../../kernels/api/opaque.cl");

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks_with_program(
        create_objects_source,
        &[
            ("api.error.create_kernel", CREATE_CLAUSE, &[], check_create_kernel),
            ("api.error.argument", ARGUMENTS_CLAUSE, &[], check_arguments),
            ("api.error.unset_argument", LAUNCH_CLAUSE, &[], check_unset_argument),
            ("api.error.range", LAUNCH_CLAUSE, &[], check_range),
            ("api.error.foreign_queue", LAUNCH_CLAUSE, &[], check_foreign_queue),
            ("api.error.offset", LAUNCH_CLAUSE, &[OPENCL_1_1], check_offset),
            ("api.error.ragged_groups", LAUNCH_CLAUSE, &[], |check| {
                check.check_non_uniform_rejected(&mut check.create_kernel("count")?)
            }),
        ],
    );
    let spec =
        CheckSpec::new("api.error.opaque_argument", ARGUMENTS_CLAUSE, check_opaque_arguments);
    checks.push(spec.with_requirements([IMAGES, COMPILER]).into_check());
    checks
}

fn check_create_kernel(check: &CheckContext) -> CheckResult {
    let program = check.build_declared_program()?;
    let check = &check
        .with_usability_probe(|check| check.check_count_program("a valid kernel", &program))?;
    check.check_null_arguments(
        "clCreateKernel",
        &[(&["kernel_name"], raw::CL_INVALID_VALUE)],
        &|nulls| program.with_override(nulls).create_kernel("count").map(drop),
    )?;
    check.check_error_code(
        "clCreateKernel with an unknown kernel_name",
        program.create_kernel("coun"),
        raw::CL_INVALID_KERNEL_NAME,
    );
    check.check_error_code(
        "clCreateKernel on a program that is not built",
        Program::from_source(check.context, COUNT_KERNEL_SOURCE)?.create_kernel("count"),
        raw::CL_INVALID_PROGRAM_EXECUTABLE,
    );
    Ok(())
}

/// A rejected `clSetKernelArg` must leave every argument as it was.
fn check_arguments(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("first_only")?;
    let (output, range) = (Buffer::with_data(check.context, &[0u32])?, NdRange::new(&[1], &[]));
    kernel.set_buffer(0, &output)?;
    kernel.set_value(1, 7u32)?;
    let kernel = RefCell::new(kernel);
    let check = &check.with_usability_probe(|check| {
        check.queue.copy_buffer(&Buffer::with_data(check.context, &[0u32])?, &output, 4)?;
        launch_and_wait(check.queue, &kernel.borrow(), &range)?;
        check.check_contents(
            "a launch with the earlier arguments",
            check.queue,
            &output,
            &7u32.to_ne_bytes(),
        )
    })?;
    let handles = [output.get_address(); 2];
    let (value, handles) = (&[1; 8], bytemuck::bytes_of(&handles));
    for (description, index, bytes, code) in [
        ("an invalid arg_index", 2, &value[..4], raw::CL_INVALID_ARG_INDEX),
        ("arg_size = 2 for a uint", 1, &value[..2], CL_INVALID_ARG_SIZE),
        ("arg_size = 8 for a uint", 1, value, CL_INVALID_ARG_SIZE),
        ("a doubled arg_size for a buffer", 0, handles, CL_INVALID_ARG_SIZE),
        ("a halved arg_size for a buffer", 0, &handles[..handles.len() / 4], CL_INVALID_ARG_SIZE),
    ] {
        let result = kernel.borrow_mut().set_bytes(index, bytes);
        check.check_error_code(format_args!("clSetKernelArg with {description}"), result, code);
    }
    Ok(())
}

fn check_opaque_arguments(check: &CheckContext) -> CheckResult {
    let program = check.build_program(check.create_program(OPAQUE_SOURCE)?, "")?;
    let mut kernel = program.create_kernel("opaque")?;
    let sampler = Sampler::new(check.context, false, raw::CL_ADDRESS_NONE, raw::CL_FILTER_NEAREST)?;
    kernel.set_object(1, &sampler)?;
    for (index, parameter, code) in
        [(0, "an image", raw::CL_INVALID_MEM_OBJECT), (1, "a sampler", raw::CL_INVALID_SAMPLER)]
    {
        // Older specifications give CL_INVALID_ARG_VALUE for a null handle.
        check.check_any_error_code(
            format_args!("clSetKernelArg(*arg_value = NULL) for {parameter}"),
            kernel.set_null_object(index),
            &[code, CL_INVALID_ARG_VALUE],
        );
    }
    check.check_error_code(
        "clSetKernelArg(arg_size = 2 * sizeof(cl_sampler)) for a sampler",
        kernel.set_bytes(1, bytemuck::bytes_of(&[sampler.get_address(); 2])),
        CL_INVALID_ARG_SIZE,
    );
    Ok(())
}

/// Verifies one valid launch of a kernel, then sets its arguments so that it writes nothing if the
/// driver accepts an invalid launch. The returned buffer is its first argument.
fn create_no_op_kernel(check: &CheckContext) -> CheckResult<(Kernel, GuardedBuffer)> {
    let mut kernel = check.create_kernel("first_only")?;
    let output = GuardedBuffer::new(check.queue, 1)?;
    kernel.set_value(1, 5u32)?;
    check.check_kernel_output("a valid launch", &mut kernel, &[5])?;
    kernel.set_buffer(0, &output.buffer)?;
    kernel.set_value(1, 0u32)?;
    Ok((kernel, output))
}

fn launch_and_wait(queue: &Queue, kernel: &Kernel, range: &NdRange) -> cl::Result<()> {
    queue.begin_command().enqueue_kernel(kernel, range)?.wait_for_completion()
}

/// Returns a context that launches `kernel`, from `create_no_op_kernel`, after each rejected call.
fn add_launch_probe<'a>(
    check: &'a CheckContext,
    kernel: &'a Kernel,
) -> CheckResult<CheckContext<'a>> {
    check.with_usability_probe(|check| {
        launch_and_wait(check.queue, kernel, &NdRange::new(&[1], &[]))?;
        check.check_queue_usable("a copy", check.queue)
    })
}

fn check_unset_argument(check: &CheckContext) -> CheckResult {
    create_no_op_kernel(check)?;
    let mut kernel = check.create_kernel("first_only")?;
    kernel.set_value(1, 0u32)?;
    check.check_error_code(
        "clEnqueueNDRangeKernel with argument 0 not set",
        launch_and_wait(check.queue, &kernel, &NdRange::new(&[1], &[])),
        raw::CL_INVALID_KERNEL_ARGS,
    );
    kernel.set_value(1, 5u32)?;
    check.check_kernel_output("a launch after the argument is set", &mut kernel, &[5])
}

fn check_range(check: &CheckContext) -> CheckResult {
    let call = "clEnqueueNDRangeKernel";
    let (kernel, _output) = create_no_op_kernel(check)?;
    let check = &add_launch_probe(check, &kernel)?;
    check.check_null_arguments(
        call,
        &[(&["work_dim"], raw::CL_INVALID_WORK_DIMENSION)],
        &|nulls| {
            launch_and_wait(&check.queue.with_override(nulls), &kernel, &NdRange::new(&[1], &[]))
        },
    )?;
    let launch = |global_size: &[usize], local_size: &[usize]| {
        launch_and_wait(check.queue, &kernel, &NdRange::new(global_size, local_size))
    };
    let max_work_dim = check.device.get_info_number(raw::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?;
    let work_dim = max_work_dim.min(1000) as usize + 1;
    check.check_error_code(
        format_args!("{call} with work_dim above the maximum [{work_dim}]"),
        launch(&vec![1; work_dim], &[]),
        raw::CL_INVALID_WORK_DIMENSION,
    );
    let size =
        check.device.get_info::<usize>(raw::CL_DEVICE_MAX_WORK_GROUP_SIZE)?.saturating_add(1);
    check.check_any_error_code(
        format_args!("{call} with local_work_size above the maximum [{size}]"),
        launch(&[size], &[size]),
        &[raw::CL_INVALID_WORK_GROUP_SIZE, raw::CL_INVALID_WORK_ITEM_SIZE],
    );
    if check.capabilities.version < Version(2, 1) {
        check.check_error_code(
            format_args!("{call}(global_work_size = 0)"),
            launch(&[0], &[]),
            raw::CL_INVALID_GLOBAL_WORK_SIZE,
        );
    }
    Ok(())
}

fn check_foreign_queue(check: &CheckContext) -> CheckResult {
    let (kernel, _output) = create_no_op_kernel(check)?;
    let check = &add_launch_probe(check, &kernel)?;
    let foreign_queue = Queue::new(&Context::new(check.device)?)?;
    check.check_error_code(
        "clEnqueueNDRangeKernel with a command_queue of another context",
        launch_and_wait(&foreign_queue, &kernel, &NdRange::new(&[1], &[])),
        raw::CL_INVALID_CONTEXT,
    );
    Ok(())
}

fn check_offset(check: &CheckContext) -> CheckResult {
    let (kernel, _output) = create_no_op_kernel(check)?;
    let check = &add_launch_probe(check, &kernel)?;
    let unused_bits =
        usize::BITS.saturating_sub(check.capabilities.address_bits).min(usize::BITS - 1);
    let offset = (usize::MAX >> unused_bits) - 1;
    check.check_error_code(
        format_args!(
            "clEnqueueNDRangeKernel with IDs that overflow size_t \
             [global_work_offset = {offset:#x}, global_work_size = 4]"
        ),
        launch_and_wait(
            check.queue,
            &kernel,
            &NdRange { offset: vec![offset], ..NdRange::new(&[4], &[]) },
        ),
        raw::CL_INVALID_GLOBAL_OFFSET,
    );
    Ok(())
}
