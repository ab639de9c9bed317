//! Checks the timestamps that `clGetEventProfilingInfo` returns.

use super::{
    CopyChain, check_blocked_until_complete,
    commands::{CommandFn, check_kernel_commands, check_runtime_commands},
    observe_while_blocked,
};
use crate::{
    cl::{Event, Info, NdRange, Queue, UserEvent, raw},
    framework::{
        Check, CheckSpec,
        context::{
            CheckContext, CheckResult, OBSERVATION_DELAY, api_clause, check_queries,
            create_count_source, query,
        },
        launch::{GuardedBuffer, KernelLaunch},
        requirement::{OPENCL_1_1, TIMERS},
    },
};
use std::thread;

const CLAUSE: &str = api_clause!("Profiling Operations on Memory Objects and Kernels");

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("event.profiling.order", CLAUSE, &[], check_timestamp_order),
        ("event.profiling.commands", CLAUSE, &[OPENCL_1_1], |check| {
            check_runtime_commands(
                check,
                &create_profiling_queue(check)?,
                check_end_after_predecessor,
            )
        }),
        ("event.profiling.unavailable", CLAUSE, &[OPENCL_1_1], check_info_unavailable),
        ("event.profiling.timebase", CLAUSE, &[TIMERS], check_timebase),
    ])
}

pub fn create_kernel_checks() -> Vec<Check> {
    CheckSpec::create_checks_with_program(
        create_count_source,
        &[
            ("event.profiling.launch", CLAUSE, &[OPENCL_1_1], check_kernel_timestamps),
            ("event.profiling.kernels", CLAUSE, &[OPENCL_1_1], |check| {
                check_kernel_commands(
                    check,
                    &create_profiling_queue(check)?,
                    check_end_after_predecessor,
                )
            }),
        ],
    )
}

fn create_profiling_queue(check: &CheckContext) -> CheckResult<Queue> {
    Ok(Queue::with_flags(check.context, raw::CL_QUEUE_PROFILING_ENABLE)?)
}

/// Returns the QUEUED, SUBMIT, START and END timestamps, and checks that they do not decrease.
fn query_timestamps(
    check: &CheckContext,
    description: &str,
    event: &Event,
) -> CheckResult<[u64; 4]> {
    let queries = [
        query!(CL_PROFILING_COMMAND_QUEUED),
        query!(CL_PROFILING_COMMAND_SUBMIT),
        query!(CL_PROFILING_COMMAND_START),
        query!(CL_PROFILING_COMMAND_END),
    ];
    let mut timestamps = [0; 4];
    for (timestamp, query) in timestamps.iter_mut().zip(queries) {
        let bytes = check.query_bytes(&event.as_profiling_info(), query)?;
        *timestamp = bytemuck::try_pod_read_unaligned(&bytes).map_err(|_| {
            check.abort_with(format_args!(
                "clGetEventProfilingInfo({query}): param_value_size_ret: expected 8, actual {}",
                bytes.len()
            ))
        })?;
    }
    check.check_true(
        "timestamp order",
        timestamps.is_sorted(),
        format_args!(
            "clGetEventProfilingInfo of {description}: expected QUEUED <= SUBMIT <= START <= \
             END, actual {timestamps:?}"
        ),
    );
    Ok(timestamps)
}

fn check_timestamp_order(check: &CheckContext) -> CheckResult {
    let (queue, chain) = (create_profiling_queue(check)?, CopyChain::new(check, check.context)?);
    let run_copy = || -> CheckResult<u64> {
        let event = chain.enqueue_first_copy(queue.begin_command())?;
        event.wait_for_completion()?;
        Ok(query_timestamps(check, "a copy", &event)?[3])
    };
    let earlier = run_copy()?;
    check_runtime_commands(check, &queue, |check, _, _, enqueue| {
        let event = enqueue(&[])?;
        event.wait_for_completion()?;
        query_timestamps(check, "the command", &event).map(drop)
    })?;
    thread::sleep(OBSERVATION_DELAY);
    let later = run_copy()?;
    check.check_true(
        "increase",
        earlier < later,
        format_args!(
            "CL_PROFILING_COMMAND_END of two copies {OBSERVATION_DELAY:?} apart: expected an \
             increase, actual {earlier} then {later}"
        ),
    );
    Ok(())
}

/// The command follows a copy that a user event delays, so it cannot end before that copy does.
fn check_end_after_predecessor(
    check: &CheckContext,
    queue: &Queue,
    _: u32,
    enqueue: &CommandFn,
) -> CheckResult {
    let (chain, user_event) =
        (CopyChain::new(check, check.context)?, UserEvent::new(check.context)?);
    let copy = chain.enqueue_first_copy(queue.begin_command_after(&[&user_event]))?;
    let event = enqueue(&[])?;
    observe_while_blocked(&user_event, &[queue], || ())?;
    event.wait_with_events(&[&copy])?;
    let copy_end: u64 = copy.as_profiling_info().get_info(raw::CL_PROFILING_COMMAND_END)?;
    let [.., end] = query_timestamps(check, "the command", &event)?;
    check.check_true(
        "ends early",
        copy_end <= end,
        format_args!(
            "CL_PROFILING_COMMAND_END: expected at least that of the preceding copy \
             ({copy_end}), actual {end}"
        ),
    );
    Ok(())
}

fn check_info_unavailable(check: &CheckContext) -> CheckResult {
    let (queue, chain, user_event) = (
        create_profiling_queue(check)?,
        CopyChain::new(check, check.context)?,
        UserEvent::new(check.context)?,
    );
    let query_end_time =
        |event: &Event| event.as_profiling_info().get_info_bytes(raw::CL_PROFILING_COMMAND_END);
    let profiled = chain.enqueue_first_copy(queue.begin_command_after(&[&user_event]))?;
    check.check_error_code(
        "CL_PROFILING_COMMAND_END of a command that has not run",
        query_end_time(&profiled),
        raw::CL_PROFILING_INFO_NOT_AVAILABLE,
    );
    user_event.set_complete()?;
    profiled.wait_for_completion()?;
    query_end_time(&profiled)?;
    check.check_invalid_query("an event's profiling info", &profiled.as_profiling_info());
    check.check_error_code(
        "CL_PROFILING_COMMAND_END of a user event",
        query_end_time(&user_event),
        raw::CL_PROFILING_INFO_NOT_AVAILABLE,
    );
    let unprofiled = chain.enqueue_second_copy(check.queue.begin_command())?;
    unprofiled.wait_for_completion()?;
    check.check_error_code(
        "CL_PROFILING_COMMAND_END of a command in a queue without profiling",
        query_end_time(&unprofiled),
        raw::CL_PROFILING_INFO_NOT_AVAILABLE,
    );
    Ok(())
}

/// Events and `clGetDeviceAndHostTimer` read the same clock.
fn check_timebase(check: &CheckContext) -> CheckResult {
    let (queue, chain) = (create_profiling_queue(check)?, CopyChain::new(check, check.context)?);
    let (before, _) = check.device.get_device_and_host_timer()?;
    // The delays absorb the error of synchronizing the two clocks.
    thread::sleep(OBSERVATION_DELAY);
    let event = chain.enqueue_first_copy(queue.begin_command())?;
    event.wait_for_completion()?;
    thread::sleep(OBSERVATION_DELAY);
    let ([queued, .., ended], (after, _)) =
        (query_timestamps(check, "a copy", &event)?, check.device.get_device_and_host_timer()?);
    check.check_true(
        "timebase",
        before <= queued && ended <= after,
        format_args!(
            "CL_PROFILING_COMMAND_QUEUED and _END of a copy: expected values from {before} \
                 to {after} (clGetDeviceAndHostTimer), actual {queued} and {ended}"
        ),
    );
    Ok(())
}

fn check_kernel_timestamps(check: &CheckContext) -> CheckResult {
    let (queue, mut kernel, user_event) = (
        create_profiling_queue(check)?,
        check.create_kernel("count")?,
        UserEvent::new(check.context)?,
    );
    let (output, mut events) = (GuardedBuffer::new(&queue, 4)?, Vec::new());
    let range = NdRange::new(&[4], &[]);
    for first in [10u32, 20] {
        let mut launch =
            KernelLaunch::new(&mut kernel, &range).with_argument(&output).with_value(first);
        events.push(launch.enqueue_after(&queue, &[&user_event])?);
    }
    check_blocked_until_complete(
        check,
        &user_event,
        &[&queue],
        &[("clEnqueueNDRangeKernel", &events[0])],
    )?;
    check.check_words(
        "the second of two launches",
        &output.read_output(check, &queue)?,
        &[20, 21, 22, 23],
    );
    queue.finish_commands()?;
    check_queries!(check, events[0], CL_EVENT_COMMAND_TYPE => raw::CL_COMMAND_NDRANGE_KERNEL, CL_EVENT_COMMAND_EXECUTION_STATUS => raw::CL_COMPLETE);
    let ([.., ended], [.., started, _]) = (
        query_timestamps(check, "a launch", &events[0])?,
        query_timestamps(check, "a launch", &events[1])?,
    );
    // Only warn, because devices overlap the setup of a launch with the end of the previous one.
    check.warn_unless(
        "overlap",
        ended <= started,
        format_args!(
            "CL_PROFILING_COMMAND_START in an in-order queue: expected at least the previous \
                 launch's END ({ended}), actual {started}"
        ),
    );
    Ok(())
}
