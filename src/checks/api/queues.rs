//! Command-queues and their properties.

use crate::{
    cl::{
        self, ArgumentOverride, Buffer, Context, Info, Object, Overridable, Queue, TransferRegion,
        raw,
    },
    device::{Feature, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause, check_queries},
        requirement::{OPENCL_2_0, OPENCL_2_1, OPENCL_3_0},
    },
};

const CLAUSE: &str = api_clause!("Command-Queues");
const CREATE_QUEUE_EXTENSION: &str = "cl_khr_create_command_queue";

const PROFILING: u64 = raw::CL_QUEUE_PROFILING_ENABLE;
const OUT_OF_ORDER: u64 = raw::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const PROPERTIES: u64 = raw::CL_QUEUE_PROPERTIES as u64;
/// Undefined flags are both invalid and unsupported, so either code is correct.
const UNDEFINED_FLAG_CODES: [i32; 2] = [raw::CL_INVALID_VALUE, raw::CL_INVALID_QUEUE_PROPERTIES];

/// Each hint's extension, property name and values.
const HINTS: [(&str, u32, [u32; 3]); 2] = [
    (
        "cl_khr_priority_hints",
        raw::CL_QUEUE_PRIORITY_KHR,
        [
            raw::CL_QUEUE_PRIORITY_HIGH_KHR,
            raw::CL_QUEUE_PRIORITY_MED_KHR,
            raw::CL_QUEUE_PRIORITY_LOW_KHR,
        ],
    ),
    (
        "cl_khr_throttle_hints",
        raw::CL_QUEUE_THROTTLE_KHR,
        [
            raw::CL_QUEUE_THROTTLE_HIGH_KHR,
            raw::CL_QUEUE_THROTTLE_MED_KHR,
            raw::CL_QUEUE_THROTTLE_LOW_KHR,
        ],
    ),
];
const ANY_HINT: Requirement =
    Requirement::Capability("cl_khr_priority_hints or cl_khr_throttle_hints", |capabilities| {
        HINTS.iter().any(|(extension, ..)| capabilities.has_extension(extension))
    });
const DEVICE_ENQUEUE: Requirement = Requirement::Feature(&Feature::DEVICE_ENQUEUE);

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.queue.flags", CLAUSE, &[], |check| {
            check_flags(check, "clCreateCommandQueue", Queue::with_flags)
        }),
        ("api.queue.properties", CLAUSE, &[OPENCL_2_0], |check| {
            check_flags(check, "clCreateCommandQueueWithProperties", |context, flags| {
                Queue::with_properties(context, &[PROPERTIES, flags])
            })
        }),
        (
            "api.queue.properties_khr",
            CREATE_QUEUE_EXTENSION,
            &[Requirement::Extension(CREATE_QUEUE_EXTENSION)],
            |check| {
                check_flags(check, "clCreateCommandQueueWithPropertiesKHR", |context, flags| {
                    Queue::with_properties_khr(context, &[PROPERTIES, flags])
                })
            },
        ),
        ("api.queue.properties_array", CLAUSE, &[OPENCL_3_0], check_properties_array),
        ("api.queue.hints", CLAUSE, &[OPENCL_2_0, ANY_HINT], check_hints),
        ("api.queue.set_property", CLAUSE, &[], check_set_property),
        ("api.queue.device_default", CLAUSE, &[OPENCL_2_1, DEVICE_ENQUEUE], check_device_default),
        ("api.queue.release_flushes", api_clause!("Flush and Finish"), &[], check_release_flushes),
    ])
}

/// `create_queue` calls `call` with the given `cl_command_queue_properties`.
fn check_flags(
    check: &CheckContext,
    call: &str,
    create_queue: fn(&Context, u64) -> cl::Result<Queue>,
) -> CheckResult {
    let supported_flags = check.device.get_info_number(raw::CL_DEVICE_QUEUE_PROPERTIES)?;
    for flags in [0, PROFILING, OUT_OF_ORDER, PROFILING | OUT_OF_ORDER] {
        check.run_subtest(format_args!("properties {flags:#x}"), || {
            let result = create_queue(check.context, flags);
            if flags & !supported_flags != 0 {
                let description = format!("{call} with unsupported properties");
                check.check_error_code(description, result, raw::CL_INVALID_QUEUE_PROPERTIES);
                return Ok(());
            }
            let (queue, description) = (result?, "a new queue");
            check_queries!(check, queue,
                CL_QUEUE_CONTEXT => check.context.get_address(),
                CL_QUEUE_DEVICE => check.device.get_address(),
                CL_QUEUE_PROPERTIES => flags,
            );
            check.check_reference_count(description, &queue, raw::CL_QUEUE_REFERENCE_COUNT)?;
            check.check_queue_usable(description, &queue)?;
            Ok(())
        });
    }
    check.check_any_error_code(
        format_args!("{call} with every bit of the properties set"),
        create_queue(check.context, u64::MAX).map(drop),
        &UNDEFINED_FLAG_CODES,
    );
    Ok(())
}

fn check_properties_array(check: &CheckContext) -> CheckResult {
    check_queries!(check, Queue::new(check.context)?, CL_QUEUE_PROPERTIES_ARRAY => Vec::<u64>::new());
    for flags in [0, PROFILING] {
        let queue = Queue::with_properties(check.context, &[PROPERTIES, flags])?;
        check_queries!(check, queue, CL_QUEUE_PROPERTIES_ARRAY => vec![PROPERTIES, flags, 0]);
    }
    let null_list = ArgumentOverride::new("clCreateCommandQueueWithProperties", &["properties"]);
    let queue = Queue::with_properties(&check.context.with_override(null_list), &[])?;
    check_queries!(check, queue, CL_QUEUE_PROPERTIES_ARRAY => Vec::<u64>::new(), CL_QUEUE_PROPERTIES => 0u64);
    Ok(())
}

fn check_hints(check: &CheckContext) -> CheckResult {
    let hints =
        HINTS.into_iter().filter(|(extension, ..)| check.capabilities.has_extension(extension));
    for (extension, name, values) in hints {
        for value in values {
            let queue = Queue::with_properties(check.context, &[name.into(), value.into()])?;
            check.check_queue_usable(
                &format!("a queue with the value {value} of {extension}"),
                &queue,
            )?;
        }
    }
    Ok(())
}

/// After OpenCL 1.0, a device may reject `clSetCommandQueueProperty`.
fn check_set_property(check: &CheckContext) -> CheckResult {
    let call = "clSetCommandQueueProperty";
    let mut queue = Queue::new(check.context)?;
    let result = queue.set_property(PROFILING, true);
    let is_unsupported = matches!(
        result,
        Err(cl::Error::MissingEntryPoint { .. }
            | cl::Error::Code { code: raw::CL_INVALID_OPERATION, .. })
    );
    check.skip_unless(!is_unsupported || check.capabilities.version == Version(1, 0), call)?;
    check.check_equal(format_args!("{call}(enable = CL_TRUE): old_properties"), result?, 0);
    check_queries!(check, queue, CL_QUEUE_PROPERTIES => PROFILING);
    let old_properties = queue.set_property(PROFILING, false)?;
    check.check_equal(
        format_args!("{call}(enable = CL_FALSE): old_properties"),
        old_properties,
        PROFILING,
    );
    check_queries!(check, queue, CL_QUEUE_PROPERTIES => 0u64);
    check.check_any_error_code(
        format_args!("{call} with every bit of the properties set"),
        queue.set_property(u64::MAX, true).map(drop),
        &UNDEFINED_FLAG_CODES,
    );
    Ok(())
}

fn check_device_default(check: &CheckContext) -> CheckResult {
    let (context, device) = (Context::new(check.device)?, check.device);
    let size = device.get_info::<u32>(raw::CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE)?;
    let create_device_queue = |flags: u64| {
        let flags = flags | raw::CL_QUEUE_ON_DEVICE | OUT_OF_ORDER;
        Queue::with_properties(
            &context,
            &[PROPERTIES, flags, raw::CL_QUEUE_SIZE.into(), size.into()],
        )
    };
    let host_queue = Queue::new(&context)?;
    let default_queue = create_device_queue(raw::CL_QUEUE_ON_DEVICE_DEFAULT)?;
    check_queries!(check, default_queue, CL_QUEUE_SIZE => size);
    check_queries!(check, host_queue, CL_QUEUE_DEVICE_DEFAULT => default_queue.get_address());
    let replaceable = u64::from(raw::CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    if check.capabilities.version >= Version(3, 0)
        && device.get_info_number(raw::CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)? & replaceable == 0
    {
        check.check_error_code(
            "clSetDefaultDeviceCommandQueue without CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT",
            default_queue.set_device_default(),
            raw::CL_INVALID_OPERATION,
        );
        return Ok(());
    }
    check.check_error_code(
        "clSetDefaultDeviceCommandQueue with a host queue as command_queue",
        host_queue.set_device_default(),
        raw::CL_INVALID_COMMAND_QUEUE,
    );
    if device.get_info_number(raw::CL_DEVICE_MAX_ON_DEVICE_QUEUES)? > 1 {
        let replacement = create_device_queue(0)?;
        replacement.set_device_default()?;
        check_queries!(check, host_queue, CL_QUEUE_DEVICE_DEFAULT => replacement.get_address());
        default_queue.set_device_default()?;
    }
    Ok(())
}

/// The second queue's command waits for one in the first queue, which only its release flushes.
fn check_release_flushes(check: &CheckContext) -> CheckResult {
    let (data, zeros) = (check.generate_random_bytes(64), vec![0; 64]);
    let [source, intermediate, target] =
        [&data, &zeros, &zeros].map(|bytes| Buffer::with_data(check.context, bytes));
    let (source, intermediate, target) = (source?, intermediate?, target?);
    let (first_queue, second_queue) = (Queue::new(check.context)?, Queue::new(check.context)?);
    let region = TransferRegion::from_size(data.len());
    let first_copy = first_queue.begin_command().enqueue_copy(&source, &intermediate, region)?;
    let second_copy = second_queue.begin_command_after(&[&first_copy]).enqueue_copy(
        &intermediate,
        &target,
        region,
    )?;
    drop(first_queue);
    check.poll_until_complete("a command after clReleaseCommandQueue", &first_copy)?;
    drop(second_queue);
    check.poll_until_complete("a dependent command in a second released queue", &second_copy)?;
    second_copy.wait_for_completion()?;
    check.check_contents("the destination of two chained copies", check.queue, &target, &data)
}
