//! Each call must reject a null handle with the error code for that type of object.

use super::create_objects_source;
use crate::{
    cl::{
        ArgumentOverride, Buffer, CallbackReceiver, Context, Event, NdRange, Object, Overridable,
        ParameterNames, Program, Queue, TransferRegion, UserEvent, raw,
    },
    device::Version,
    framework::{
        Check, CheckSpec, Requirement,
        context::{COUNT_KERNEL_SOURCE, CheckContext, CheckResult},
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
};
use std::cell::RefCell;

const CLAUSE: &str = "OpenCL API, the errors of each call";

/// A loader dispatches on a call's first handle, so an ICD never receives null there.
const ICD_LOADER: Requirement =
    Requirement::Query("an ICD loader, which rejects null handles", has_loader);

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks(&[
        ("api.error.null.device", CLAUSE, &[OPENCL_1_2], check_device),
        ("api.error.null.context", CLAUSE, &[ICD_LOADER], check_context),
        ("api.error.null.queue", CLAUSE, &[ICD_LOADER], check_queue),
        ("api.error.null.buffer", CLAUSE, &[], check_buffer),
        ("api.error.null.event", CLAUSE, &[ICD_LOADER, OPENCL_1_1], check_event),
        ("api.error.null.program", CLAUSE, &[ICD_LOADER], check_program),
    ]);
    checks.extend(CheckSpec::create_checks_with_program(
        create_objects_source,
        &[("api.error.null.kernel", CLAUSE, &[], check_kernel)],
    ));
    checks
}

/// Whether the library is one that applications link, and not a vendor's ICD.
fn has_loader(check: &CheckContext) -> CheckResult<bool> {
    Ok(!check.device.get_platform()?.get_api().bypasses_loader)
}

/// Checks the query, retain and release calls of `object`, whose handle they name `parameter`.
/// `param_name` is any valid query. Returns the object, without an override.
fn check_object_calls<T: Object>(
    check: &CheckContext,
    object: T,
    parameter: ParameterNames,
    [retain_call, release_call]: [&'static str; 2],
    param_name: u32,
    code: i32,
) -> CheckResult<T> {
    if !has_loader(check)? {
        return Ok(object);
    }
    let object = RefCell::new(object);
    let override_object = |nulls| {
        object.borrow_mut().set_override(nulls);
        object.borrow()
    };
    check.check_null_arguments(T::CALL_NAME, &[(parameter, code)], &|nulls| {
        override_object(nulls).get_info_bytes(param_name).map(drop)
    })?;
    check.check_null_arguments(retain_call, &[(parameter, code)], &|nulls| {
        override_object(nulls).retain_reference().map(drop)
    })?;
    let mut reference = override_object(ArgumentOverride::NONE).retain_reference()?;
    reference.set_override(ArgumentOverride::new(release_call, parameter));
    let description = format!("{release_call}({} = 0)", parameter[0]);
    check.check_error_code(description, reference.release_reference(), code);
    reference.set_override(ArgumentOverride::NONE);
    reference.release_reference()?;
    Ok(object.into_inner())
}

fn check_device(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainDevice", "clReleaseDevice"], raw::CL_INVALID_DEVICE);
    check_object_calls(check, check.device.clone(), &["device"], calls, raw::CL_DEVICE_TYPE, code)?;
    check.check_null_arguments("clCreateCommandQueue", &[(&["device"], code)], &|nulls| {
        Queue::new(&check.context.with_override(nulls)).map(drop)
    })
}

fn check_context(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainContext", "clReleaseContext"], raw::CL_INVALID_CONTEXT);
    let (context, parameter): (_, ParameterNames) = (check.context, &["context"]);
    check_object_calls(check, context.clone(), parameter, calls, raw::CL_CONTEXT_DEVICES, code)?;
    let cases = &[(parameter, code)];
    check.check_null_arguments("clCreateCommandQueue", cases, &|nulls| {
        Queue::new(&context.with_override(nulls)).map(drop)
    })?;
    check.check_null_arguments("clCreateBuffer", cases, &|nulls| {
        Buffer::new(&context.with_override(nulls), 4).map(drop)
    })?;
    check.check_null_arguments("clCreateProgramWithSource", cases, &|nulls| {
        Program::from_source(&context.with_override(nulls), COUNT_KERNEL_SOURCE).map(drop)
    })?;
    if check.capabilities.version >= Version(3, 0) {
        check.check_null_arguments("clCreateCommandQueueWithProperties", cases, &|nulls| {
            Queue::with_properties(&context.with_override(nulls), &[]).map(drop)
        })?;
        let (context, receiver) = (Context::new(check.device)?, CallbackReceiver::default());
        check.check_null_arguments("clSetContextDestructorCallback", cases, &|nulls| {
            context.with_override(nulls).set_destructor_callback(receiver.create_callback(0))
        })?;
    }
    Ok(())
}

fn check_queue(check: &CheckContext) -> CheckResult {
    let (calls, code) =
        (["clRetainCommandQueue", "clReleaseCommandQueue"], raw::CL_INVALID_COMMAND_QUEUE);
    let (queue, parameter): (_, ParameterNames) = (check.queue, &["command_queue"]);
    check_object_calls(check, queue.clone(), parameter, calls, raw::CL_QUEUE_CONTEXT, code)?;
    let cases = &[(parameter, code)];
    check.check_null_arguments("clFlush", cases, &|nulls| {
        queue.with_override(nulls).flush_commands()
    })?;
    check.check_null_arguments("clFinish", cases, &|nulls| {
        queue.with_override(nulls).finish_commands()
    })?;
    if check.capabilities.version >= Version(1, 2) {
        check.check_null_arguments("clEnqueueMarkerWithWaitList", cases, &|nulls| {
            queue.with_override(nulls).begin_command().enqueue_marker()?.wait_for_completion()
        })?;
    }
    Ok(())
}

fn check_buffer(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainMemObject", "clReleaseMemObject"], raw::CL_INVALID_MEM_OBJECT);
    let (source, target) =
        (Buffer::with_data(check.context, &[1u32])?, Buffer::new(check.context, 4)?);
    let source = check_object_calls(check, source, &["memobj"], calls, raw::CL_MEM_SIZE, code)?;
    let cases: &[(ParameterNames, i32)] = &[(&["src_buffer"], code), (&["dst_buffer"], code)];
    check.check_null_arguments("clEnqueueCopyBuffer", cases, &|nulls| {
        let (queue, region) = (check.queue.with_override(nulls), TransferRegion::from_size(4));
        queue.begin_command().enqueue_copy(&source, &target, region)?.wait_for_completion()
    })
}

fn check_event(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainEvent", "clReleaseEvent"], raw::CL_INVALID_EVENT);
    let user_event = UserEvent::new(check.context)?;
    let event = Event::clone(&user_event);
    check_object_calls(check, event, &["event"], calls, raw::CL_EVENT_CONTEXT, code).map(drop)
}

fn check_program(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainProgram", "clReleaseProgram"], raw::CL_INVALID_PROGRAM);
    let program = Program::from_source(check.context, COUNT_KERNEL_SOURCE)?;
    check_object_calls(check, program, &["program"], calls, raw::CL_PROGRAM_CONTEXT, code).map(drop)
}

fn check_kernel(check: &CheckContext) -> CheckResult {
    let (calls, code) = (["clRetainKernel", "clReleaseKernel"], raw::CL_INVALID_KERNEL);
    let kernel = check.create_kernel("count")?;
    let mut kernel =
        check_object_calls(check, kernel, &["kernel"], calls, raw::CL_KERNEL_NUM_ARGS, code)?;
    let (output, range) = (Buffer::new(check.context, 4)?, NdRange::new(&[1], &[]));
    kernel.set_buffer(0, &output)?;
    kernel.set_value(1, 1u32)?;
    check.check_null_arguments("clEnqueueNDRangeKernel", &[(&["kernel"], code)], &|nulls| {
        check
            .queue
            .with_override(nulls)
            .begin_command()
            .enqueue_kernel(&kernel, &range)?
            .wait_for_completion()
    })?;
    check.check_count_kernel("a valid launch", &mut kernel, &range)?;
    if !has_loader(check)? {
        return Ok(());
    }
    kernel.set_override(ArgumentOverride::new("clSetKernelArg", &["kernel"]));
    check.check_error_code("clSetKernelArg(kernel = 0)", kernel.set_value(1, 1u32), code);
    Ok(())
}
