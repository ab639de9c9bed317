//! The calls that launch a kernel, and the kernel attributes that affect a launch.

use super::create_objects_source;
use crate::{
    cl::{ArgumentOverride, Buffer, Info, NdRange, Overridable, Queue, raw},
    device::Capabilities,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, api_clause, check_queries, language_clause},
        launch::{GuardedBuffer, KernelLaunch},
        requirement::{COMPILER, OPENCL_1_2, OPENCL_2_1, OPENCL_3_1},
    },
    program::{Source, template::fill_template},
};

const CLAUSE: &str = api_clause!("Executing Kernels");
const QUERIES_CLAUSE: &str = api_clause!("Kernel Object Queries");

const ATTRIBUTES_TEMPLATE: &str = include_str!("../../../kernels/api/attributes.cl");

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks_with_program(
        create_objects_source,
        &[
            ("api.launch.group_sizes", CLAUSE, &[], check_local_sizes),
            ("api.launch.task", CLAUSE, &[], check_task),
            ("api.launch.empty_range", CLAUSE, &[OPENCL_2_1], check_empty_range),
        ],
    );
    checks.extend(CheckSpec::create_checks_with_program(
        |capabilities| {
            Source::from_opencl_c("attributes", generate_attributes_text(capabilities), "")
        },
        &[
            ("api.launch.required_group", CLAUSE, &[], check_required_size),
            ("api.launch.implied_group", CLAUSE, &[OPENCL_3_1], check_implied_size),
            (
                "api.launch.hints",
                language_clause!("Optional Attribute Qualifiers"),
                &[],
                check_hints,
            ),
        ],
    ));
    checks.extend(CheckSpec::create_checks(&[
        ("api.kernel.attributes", QUERIES_CLAUSE, &[OPENCL_1_2, COMPILER], check_attributes),
        ("api.launch.native", CLAUSE, &[], check_native_kernel),
    ]));
    checks
}

fn check_local_sizes(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("count")?;
    let description = "clEnqueueNDRangeKernel(local_work_size = NULL)";
    check.check_count_kernel(description, &mut kernel, &NdRange::new(&[3 * 17], &[]))?;
    for requested_size in [1, 3, 32] {
        let size = check.clamp_work_group_size(&kernel, requested_size)?;
        let description = format!("an explicit local_work_size [{size}]");
        check.check_count_kernel(&description, &mut kernel, &NdRange::new(&[5 * size], &[size]))?;
    }
    Ok(())
}

fn check_task(check: &CheckContext) -> CheckResult {
    let (mut kernel, output) = (check.create_kernel("count")?, GuardedBuffer::new(check.queue, 1)?);
    kernel.set_buffer(0, &output.buffer)?;
    kernel.set_value(1, 77u32)?;
    check.queue.begin_command().enqueue_task(&kernel)?;
    check.check_words("clEnqueueTask", &output.read_output(check, check.queue)?, &[77]);
    Ok(())
}

fn check_empty_range(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("first_only")?;
    let output = GuardedBuffer::new(check.queue, 1)?;
    let mut launch = |queue: &Queue, global_size: &[usize], value: u32| {
        let range = NdRange::new(global_size, &[]);
        let mut launch =
            KernelLaunch::new(&mut kernel, &range).with_argument(&output).with_value(value);
        launch.enqueue_on(queue)?.wait_for_completion()
    };
    launch(check.queue, &[1], 1)?;
    for global_size in [&[0][..], &[4, 0], &[0, 4, 4]] {
        launch(check.queue, global_size, 2)?;
    }
    let null_size = ArgumentOverride::new("clEnqueueNDRangeKernel", &["global_work_size"]);
    launch(&check.queue.with_override(null_size), &[1], 2)?;
    let description = "after clEnqueueNDRangeKernel with a global_work_size of 0 or NULL";
    check.check_words(description, &output.read_output(check, check.queue)?, &[1]);
    Ok(())
}

/// Returns the first dimension of the `reqd_work_group_size` of the kernel `required`.
fn get_required_size(capabilities: &Capabilities) -> usize {
    capabilities.max_work_item_size.clamp(1, 2)
}

fn generate_attributes_text(capabilities: &Capabilities) -> String {
    fill_template(ATTRIBUTES_TEMPLATE, &[("WIDTH", &get_required_size(capabilities).to_string())])
}

fn check_required_size(check: &CheckContext) -> CheckResult {
    let (mut kernel, size) =
        (check.create_kernel("required")?, get_required_size(check.capabilities));
    check_queries!(check, kernel.as_work_group_info(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE => vec![size, 1, 1]);
    let describe = |local_size| {
        format!(
            "clEnqueueNDRangeKernel(local_work_size = {local_size}) with \
                 reqd_work_group_size({size}, 1, 1)"
        )
    };
    check.check_count_kernel(&describe(size), &mut kernel, &NdRange::new(&[8], &[size]))?;
    if size > 1 {
        let (output, range) = (GuardedBuffer::new(check.queue, 8)?, NdRange::new(&[8], &[1]));
        check.check_error_code(
            describe(1),
            KernelLaunch::new(&mut kernel, &range).with_argument(&output).enqueue_on(check.queue),
            raw::CL_INVALID_WORK_GROUP_SIZE,
        );
    }
    Ok(())
}

/// Before OpenCL 3.1, a null `local_work_size` is an error for a kernel with a required size.
fn check_implied_size(check: &CheckContext) -> CheckResult {
    let description = "clEnqueueNDRangeKernel(local_work_size = NULL) with reqd_work_group_size";
    check.check_count_kernel(
        description,
        &mut check.create_kernel("required")?,
        &NdRange::new(&[8], &[]),
    )
}

fn check_hints(check: &CheckContext) -> CheckResult {
    let description = "a kernel with work_group_size_hint and vec_type_hint";
    check.check_count_kernel(
        description,
        &mut check.create_kernel("hinted")?,
        &NdRange::new(&[6], &[]),
    )
}

/// `CL_KERNEL_ATTRIBUTES` is specified only for a program that was created from source.
fn check_attributes(check: &CheckContext) -> CheckResult {
    let program = check.create_program(&generate_attributes_text(check.capabilities))?;
    let program = check.build_program(program, "")?;
    let required = format!("reqd_work_group_size({},1,1)", get_required_size(check.capabilities));
    for (name, expected) in [
        ("plain", &[][..]),
        ("required", &[&*required]),
        ("hinted", &["vec_type_hint(float4)", "work_group_size_hint(8,4,2)"]),
    ] {
        let text =
            program.create_kernel(name)?.get_info_text(raw::CL_KERNEL_ATTRIBUTES)?.replace(' ', "");
        let mut actual: Vec<_> = text.split_inclusive(')').collect();
        actual.sort_unstable();
        let description = format!("clGetKernelInfo(CL_KERNEL_ATTRIBUTES) of the kernel {name}");
        check.check_equal(description, &actual[..], expected);
    }
    Ok(())
}

fn check_native_kernel(check: &CheckContext) -> CheckResult {
    let buffer = Buffer::with_data(check.context, &[1u8, 2, 3, 4])?;
    let result = check.queue.begin_command().enqueue_native_kernel(<[u8]>::reverse, &buffer);
    let capabilities = check.device.get_info_number(raw::CL_DEVICE_EXECUTION_CAPABILITIES)?;
    if capabilities & raw::CL_EXEC_NATIVE_KERNEL == 0 {
        let description = "clEnqueueNativeKernel on a device without CL_EXEC_NATIVE_KERNEL";
        check.check_error_code(description, result, raw::CL_INVALID_OPERATION);
        return Ok(());
    }
    result?;
    let description = "a buffer that clEnqueueNativeKernel reversed";
    check.check_contents(description, check.queue, &buffer, &[4, 3, 2, 1])
}
