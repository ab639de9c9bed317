//! `clSetKernelArg` with valid arguments: buffers, scalars, vectors, structs and local memory.

use super::{create_objects_source, format_type_name, generate_value_bytes};
use crate::{
    cl::{self, ArgumentOverride, Buffer, NdRange, Overridable, UserEvent, raw},
    device::{Capabilities, Scalar, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
        launch::{GuardedBuffer, KernelLaunch},
    },
    program::{Source, template::fill_template},
};
use bytemuck::bytes_of;

const CLAUSE: &str = api_clause!("Setting Kernel Arguments");
const BY_VALUE_TEMPLATE: &str = include_str!("../../../kernels/api/by_value.cl");

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks_with_program(
        create_objects_source,
        &[
            ("api.argument.buffers", CLAUSE, &[], check_buffers),
            ("api.argument.captured_at_enqueue", CLAUSE, &[], check_captured_at_enqueue),
            ("api.argument.null_buffer", CLAUSE, &[], check_null_buffer),
            ("api.argument.struct", CLAUSE, &[], check_structs),
            ("api.argument.empty_local", CLAUSE, &[], check_empty_local),
        ],
    );
    checks.extend(Scalar::iter_all().map(|scalar| {
        CheckSpec::new(format!("api.argument.{scalar}"), CLAUSE, move |check| {
            check_by_value(check, scalar)
        })
        .with_requirements([Requirement::ScalarType(scalar)])
        .with_program(move |capabilities| create_by_value_source(capabilities, scalar))
        .into_check()
    }));
    checks
}

/// Arguments may be set in any order, and changed one at a time.
fn check_buffers(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("sum")?;
    let buffers = [1u32, 20, 300].map(|value| Buffer::with_data(check.context, &[value]));
    let buffers: Vec<_> = buffers.into_iter().collect::<cl::Result<_>>()?;
    kernel.set_buffer(2, &buffers[0])?;
    for (arg_index, buffer_index, sum) in [(1, 1, 21), (2, 2, 320), (1, 0, 301), (1, 2, 600)] {
        kernel.set_buffer(arg_index, &buffers[buffer_index])?;
        let description =
            format!("the sum of two buffers after clSetKernelArg(arg_index = {arg_index})");
        check.check_kernel_output(&description, &mut kernel, &[sum])?;
    }
    Ok(())
}

fn check_captured_at_enqueue(check: &CheckContext) -> CheckResult {
    let (mut kernel, range) = (check.create_kernel("count")?, NdRange::new(&[1], &[]));
    let has_user_events = check.capabilities.version >= Version(1, 1);
    let user_event = has_user_events.then(|| UserEvent::new(check.context)).transpose()?;
    let (wait_list, mut outputs) = (Vec::from_iter(user_event.as_deref()), Vec::new());
    for first in 0..32u32 {
        let output = GuardedBuffer::new(check.queue, 1)?;
        KernelLaunch::new(&mut kernel, &range)
            .with_argument(&output)
            .with_value(first)
            .enqueue_after(check.queue, &wait_list)?;
        outputs.push((first, output));
    }
    drop(user_event);
    for (first, output) in outputs {
        let description = "a launch whose arguments changed after clEnqueueNDRangeKernel";
        check.check_words(description, &output.read_output(check, check.queue)?, &[first]);
    }
    Ok(())
}

fn check_null_buffer(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("is_null")?;
    let buffer = Buffer::with_data(check.context, &[0u32])?;
    kernel.set_null_object(1)?;
    kernel.set_buffer(2, &buffer)?;
    check.check_kernel_output("clSetKernelArg(*arg_value = NULL)", &mut kernel, &[1, 0])?;
    kernel.set_buffer(1, &buffer)?;
    kernel.set_override(ArgumentOverride::new("clSetKernelArg", &["arg_value"]));
    kernel.set_buffer(2, &buffer)?;
    kernel.set_override(ArgumentOverride::NONE);
    check.check_kernel_output("clSetKernelArg(arg_value = NULL)", &mut kernel, &[0, 1])
}

/// Encodes the kernel's type `record`, with 0xff as padding.
fn encode_record(tag: u8, values: [u32; 3], last: u16) -> Vec<u8> {
    [&[tag, 0xff, 0xff, 0xff], bytes_of(&values), bytes_of(&[last, 0xffff])].concat()
}

fn check_structs(check: &CheckContext) -> CheckResult {
    let records = [encode_record(0, [0; 3], 0), encode_record(9, [10, 11, 12], 13)].concat();
    let records = Buffer::with_data(check.context, &records)?;
    let mut kernel = check.create_kernel("with_struct")?;
    kernel.set_value(1, 1u8)?;
    kernel.set_bytes(2, &encode_record(2, [3, 4, 5], 6))?;
    kernel.set_buffer(3, &records)?;
    let description = "struct members passed by value and in a buffer";
    check.check_kernel_output(description, &mut kernel, &[1, 2, 5, 6, 10, 13])
}

/// An `arg_size` of 0 for local memory is an error before OpenCL 3.1, and valid from then on.
fn check_empty_local(check: &CheckContext) -> CheckResult {
    let description = "clSetKernelArg(arg_size = 0) for local memory";
    let mut kernel = check.create_kernel("with_local")?;
    kernel.set_local(1, 4)?;
    if check.get_platform_version()? < Version(3, 1) {
        check.check_error_code(description, kernel.set_local(1, 0), raw::CL_INVALID_ARG_SIZE);
        return Ok(());
    }
    kernel.set_local(1, 0)?;
    kernel.set_value(2, 0u32)?;
    check.check_kernel_output(description, &mut kernel, &[7])
}

/// Returns the size in bytes of a vector. One of 3 elements is as large as one of 4.
fn get_vector_size(scalar: Scalar, width: usize) -> usize {
    width.next_power_of_two() * scalar.get_size()
}

/// Lists the widths that fit in `CL_DEVICE_MAX_PARAMETER_SIZE`, with padding on both sides.
fn list_widths(capabilities: &Capabilities, scalar: Scalar) -> impl Iterator<Item = usize> {
    let max_size = capabilities.max_parameter_size;
    [1, 3, 16]
        .into_iter()
        .filter(move |&width| 3 * get_vector_size(scalar, width) as u64 <= max_size)
}

fn create_by_value_source(capabilities: &Capabilities, scalar: Scalar) -> Source {
    let kernels = list_widths(capabilities, scalar).map(|width| {
        let (name, size) = (format!("width_{width}"), (width * scalar.get_size()).to_string());
        let type_name = format_type_name(scalar, width);
        fill_template(BY_VALUE_TEMPLATE, &[("NAME", &name), ("TYPE", &type_name), ("BYTES", &size)])
    });
    let text = capabilities.get_type_pragmas() + &kernels.collect::<String>();
    Source::from_opencl_c(format!("by-value-{scalar}"), text, "")
}

fn check_by_value(check: &CheckContext, scalar: Scalar) -> CheckResult {
    let program = check.build_declared_program()?;
    for width in list_widths(check.capabilities, scalar) {
        check.run_subtest(format_type_name(scalar, width), || {
            let bytes = generate_value_bytes(0, get_vector_size(scalar, width));
            let mut kernel = program.create_kernel(&format!("width_{width}"))?;
            kernel.set_value(1, 0xabu8)?;
            kernel.set_bytes(2, &bytes)?;
            kernel.set_value(3, 0xcdu8)?;
            let mut expected = vec![0xabcd];
            expected.extend(bytes[..width * scalar.get_size()].iter().map(|&byte| u32::from(byte)));
            check.check_kernel_output(
                "an argument [between two uchar arguments]",
                &mut kernel,
                &expected,
            )?;
            Ok(())
        });
    }
    Ok(())
}
