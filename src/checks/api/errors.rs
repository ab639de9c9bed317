//! The error codes of the calls that need no program. Each invalid call differs from a valid one in
//! one respect.

use crate::{
    cl::{
        Buffer, CallbackReceiver, Context, ContextDevices, Event, Info, InvalidContextProperty,
        Overridable, ParameterNames, Platform, Queue, TransferRegion, UserEvent,
        raw::{self, CL_INVALID_CONTEXT, CL_INVALID_VALUE},
    },
    device::Version,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
        requirement::{OPENCL_1_1, OPENCL_2_0, TIMERS},
    },
};

const DEVICES_CLAUSE: &str = api_clause!("Querying Devices");
const PARTITION_CLAUSE: &str = api_clause!("Partitioning a Device");
const EVENTS_CLAUSE: &str = api_clause!("Event Objects");

const BY_COUNTS: isize = raw::CL_DEVICE_PARTITION_BY_COUNTS as isize;
const PARTITION_BY_COUNTS: Requirement =
    Requirement::Query("partitioning by counts", |check| check.supports_partition_type(BY_COUNTS));

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.error.list_devices", DEVICES_CLAUSE, &[], check_list_devices),
        ("api.error.unknown_query", "OpenCL API, each clGet*Info", &[], check_unknown_query),
        ("api.error.partition", PARTITION_CLAUSE, &[PARTITION_BY_COUNTS], check_partition),
        ("api.error.timers", DEVICES_CLAUSE, &[TIMERS], check_timers),
        ("api.error.create_context", api_clause!("Contexts"), &[], check_create_context),
        (
            "api.error.create_queue",
            api_clause!("Command-Queues"),
            &[OPENCL_2_0],
            check_create_queue,
        ),
        ("api.error.callbacks", "OpenCL API, each clSet*Callback", &[OPENCL_1_1], check_callbacks),
        ("api.error.wait_list", EVENTS_CLAUSE, &[OPENCL_1_1], check_wait_list),
        ("api.error.user_event", EVENTS_CLAUSE, &[OPENCL_1_1], check_user_event),
    ])
}

fn check_list_devices(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    check.check_null_arguments(
        "clGetPlatformIDs",
        &[
            (&["num_entries"], CL_INVALID_VALUE),
            (&["platforms", "num_platforms"], CL_INVALID_VALUE),
        ],
        &|nulls| Platform::list_platforms(&platform.get_api().with_override(nulls)).map(drop),
    )?;
    check.check_null_arguments(
        "clGetDeviceIDs",
        &[
            (&["num_entries"], CL_INVALID_VALUE),
            (&["devices", "num_devices"], CL_INVALID_VALUE),
            (&["device_type"], raw::CL_INVALID_DEVICE_TYPE),
        ],
        &|nulls| platform.with_override(nulls).query_devices(raw::CL_DEVICE_TYPE_ALL).map(drop),
    )
}

fn check_unknown_query(check: &CheckContext) -> CheckResult {
    check.check_invalid_query("the platform", &check.device.get_platform()?);
    check.check_invalid_query("the device", check.device);
    check.check_invalid_query("a context", check.context);
    check.check_invalid_query("a command-queue", check.queue);
    check.check_invalid_query("a buffer", &Buffer::new(check.context, 4)?);
    if check.capabilities.version >= Version(1, 1) {
        check.check_invalid_query("an event", &*UserEvent::new(check.context)?);
    }
    Ok(())
}

fn check_partition(check: &CheckContext) -> CheckResult {
    let check = &check.with_usability_probe(|check| {
        Ok(check.device.create_sub_devices(&[BY_COUNTS, 1, 0]).map(drop)?)
    })?;
    check.check_error_code(
        "clCreateSubDevices with an unknown partition type in properties",
        check.device.create_sub_devices(&[1, 1]),
        CL_INVALID_VALUE,
    );
    let unit_count = check.device.get_info_number(raw::CL_DEVICE_MAX_COMPUTE_UNITS)? as isize;
    check.check_error_code(
        format_args!(
            "clCreateSubDevices with excess compute units [{unit_count} and 1, of {unit_count}]"
        ),
        check.device.create_sub_devices(&[BY_COUNTS, unit_count, 1, 0]),
        raw::CL_INVALID_DEVICE_PARTITION_COUNT,
    );
    Ok(())
}

fn check_timers(check: &CheckContext) -> CheckResult {
    check.check_null_arguments(
        "clGetHostTimer",
        &[(&["host_timestamp"], CL_INVALID_VALUE)],
        &|nulls| check.device.with_override(nulls).get_host_timer().map(drop),
    )?;
    check.check_null_arguments(
        "clGetDeviceAndHostTimer",
        &[(&["host_timestamp"], CL_INVALID_VALUE), (&["device_timestamp"], CL_INVALID_VALUE)],
        &|nulls| check.device.with_override(nulls).get_device_and_host_timer().map(drop),
    )
}

fn check_create_context(check: &CheckContext) -> CheckResult {
    // `user_data` is not null, which makes a null `pfn_notify` an error.
    let calls: [(_, _, &[(ParameterNames, i32)]); 2] = [
        (
            "clCreateContext",
            ContextDevices::Additional(&[]),
            &[
                (&["devices"], CL_INVALID_VALUE),
                (&["num_devices"], CL_INVALID_VALUE),
                (&["pfn_notify"], CL_INVALID_VALUE),
            ],
        ),
        (
            "clCreateContextFromType",
            ContextDevices::OfType(raw::CL_DEVICE_TYPE_ALL),
            &[(&["pfn_notify"], CL_INVALID_VALUE), (&["device_type"], raw::CL_INVALID_DEVICE_TYPE)],
        ),
    ];
    for (call, devices, cases) in calls {
        check.check_null_arguments(call, cases, &|nulls| {
            Context::with_devices(&check.device.with_override(nulls), devices, &[]).map(drop)
        })?;
    }
    if check.capabilities.version >= Version(1, 1) {
        for (call, devices, _) in calls {
            for (description, property) in [
                ("an unknown property", InvalidContextProperty::Unknown),
                ("CL_CONTEXT_PLATFORM twice", InvalidContextProperty::DuplicatePlatform),
            ] {
                check.check_error_code(
                    format_args!("{call} with {description} in properties"),
                    Context::with_devices(check.device, devices, &[property]),
                    raw::CL_INVALID_PROPERTY,
                );
            }
        }
    }
    Ok(())
}

fn check_create_queue(check: &CheckContext) -> CheckResult {
    let call = "clCreateCommandQueueWithProperties";
    let create_queue =
        |properties: &[u64]| Queue::with_properties(check.context, properties).map(drop);
    let check = &check
        .with_usability_probe(|_| Ok(create_queue(&[raw::CL_QUEUE_PROPERTIES.into(), 0])?))?;
    let description = format!("{call} with an unknown property");
    check.check_error_code(description, create_queue(&[1, 1]), CL_INVALID_VALUE);
    for (description, flags) in [
        ("CL_QUEUE_ON_DEVICE but not out-of-order execution", raw::CL_QUEUE_ON_DEVICE),
        ("CL_QUEUE_ON_DEVICE_DEFAULT but not CL_QUEUE_ON_DEVICE", raw::CL_QUEUE_ON_DEVICE_DEFAULT),
    ] {
        // The second code applies if the device has no device-side queues.
        check.check_any_error_code(
            format_args!("{call} with {description}"),
            create_queue(&[raw::CL_QUEUE_PROPERTIES.into(), flags]),
            &[CL_INVALID_VALUE, raw::CL_INVALID_QUEUE_PROPERTIES],
        );
    }
    Ok(())
}

fn check_callbacks(check: &CheckContext) -> CheckResult {
    let (receiver, context) = (CallbackReceiver::default(), Context::new(check.device)?);
    let callback = receiver.create_callback(0);
    let cases: &[(ParameterNames, i32)] = &[(&["pfn_notify"], CL_INVALID_VALUE)];
    let (buffer, event) = (Buffer::new(&context, 4)?, UserEvent::new(&context)?);
    check.check_null_arguments("clSetMemObjectDestructorCallback", cases, &|nulls| {
        buffer.with_override(nulls).set_destructor_callback(callback)
    })?;
    check.check_null_arguments("clSetEventCallback", cases, &|nulls| {
        event.with_override(nulls).set_callback(raw::CL_COMPLETE, callback)
    })?;
    check.check_error_code(
        "clSetEventCallback(command_exec_callback_type = CL_QUEUED)",
        event.set_callback(raw::CL_QUEUED, callback),
        CL_INVALID_VALUE,
    );
    if check.capabilities.version >= Version(3, 0) {
        check.check_null_arguments("clSetContextDestructorCallback", cases, &|nulls| {
            context.with_override(nulls).set_destructor_callback(callback)
        })?;
    }
    Ok(())
}

fn check_wait_list(check: &CheckContext) -> CheckResult {
    let event = UserEvent::new(check.context)?;
    let foreign_event = UserEvent::new(&Context::new(check.device)?)?;
    event.set_complete()?;
    foreign_event.set_complete()?;
    let (source, target) =
        (Buffer::with_data(check.context, &[1u32])?, Buffer::new(check.context, 4)?);
    let copy_after = |queue: &Queue, event: &Event| {
        let command = queue.begin_command_after(&[event]);
        command.enqueue_copy(&source, &target, TransferRegion::from_size(4))?.wait_for_completion()
    };
    let check = &check.with_usability_probe(|check| {
        copy_after(check.queue, &event)?;
        check.check_buffer_usable(&target)
    })?;
    let cases: &[(ParameterNames, i32)] = &[
        (&["num_events_in_wait_list"], raw::CL_INVALID_EVENT_WAIT_LIST),
        (&["event_wait_list"], raw::CL_INVALID_EVENT_WAIT_LIST),
    ];
    check.check_null_arguments("clEnqueueCopyBuffer", cases, &|nulls| {
        copy_after(&check.queue.with_override(nulls), &event)
    })?;
    check.check_error_code(
        "clEnqueueCopyBuffer with an event of another context in event_wait_list",
        copy_after(check.queue, &foreign_event),
        CL_INVALID_CONTEXT,
    );
    check.check_null_arguments(
        "clWaitForEvents",
        &[(&["num_events"], CL_INVALID_VALUE), (&["event_list"], CL_INVALID_VALUE)],
        &|nulls| event.with_override(nulls).wait_for_completion(),
    )?;
    check.check_error_code(
        "clWaitForEvents with events of two contexts in event_list",
        event.wait_with_events(&[&foreign_event]),
        CL_INVALID_CONTEXT,
    );
    if check.capabilities.version >= Version(1, 2) {
        check.check_null_arguments("clEnqueueMarkerWithWaitList", cases, &|nulls| {
            let queue = check.queue.with_override(nulls);
            queue.begin_command_after(&[&event]).enqueue_marker()?.wait_for_completion()
        })?;
        check.check_null_arguments("clEnqueueBarrierWithWaitList", cases, &|nulls| {
            let queue = check.queue.with_override(nulls);
            queue.begin_command_after(&[&event]).enqueue_barrier()?.wait_for_completion()
        })?;
        check.check_error_code(
            "clEnqueueMarkerWithWaitList with an event of another context in event_wait_list",
            check.queue.begin_command_after(&[&foreign_event]).enqueue_marker(),
            CL_INVALID_CONTEXT,
        );
    }
    Ok(())
}

fn check_user_event(check: &CheckContext) -> CheckResult {
    let event = UserEvent::new(check.context)?;
    let check_status = |check: &CheckContext, event: &Event, expected| {
        check.check_equal("CL_EVENT_COMMAND_EXECUTION_STATUS", event.get_status()?, expected);
        Ok(())
    };
    check
        .with_usability_probe(|check| check_status(check, &event, raw::CL_SUBMITTED))?
        .check_error_code(
            "clSetUserEventStatus(execution_status = CL_RUNNING)",
            event.set_status(raw::CL_RUNNING),
            CL_INVALID_VALUE,
        );
    let event = UserEvent::new(check.context)?;
    event.set_complete()?;
    check
        .with_usability_probe(|check| check_status(check, &event, raw::CL_COMPLETE))?
        .check_error_code(
            "a second clSetUserEventStatus on one event",
            event.set_complete(),
            raw::CL_INVALID_OPERATION,
        );
    let (source, target) =
        (Buffer::with_data(check.context, &[1u32])?, Buffer::new(check.context, 4)?);
    let copy_event =
        check.queue.begin_command().enqueue_copy(&source, &target, TransferRegion::from_size(4))?;
    copy_event.wait_for_completion()?;
    // The second code applies because the event is already complete.
    check.check_any_error_code(
        "clSetUserEventStatus on the event of a command",
        copy_event.set_status(raw::CL_COMPLETE),
        &[raw::CL_INVALID_EVENT, raw::CL_INVALID_OPERATION],
    );
    Ok(())
}
