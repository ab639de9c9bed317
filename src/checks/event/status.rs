//! Checks event queries, user events, and the calls that wait for commands.

use super::{
    CopyChain, check_blocked_until_complete,
    commands::{CommandFn, check_kernel_commands, check_runtime_commands, check_wait_list},
    run_with_termination,
};
use crate::{
    cl::{Event, Object, Queue, UserEvent, raw},
    device::Version,
    framework::{
        Check, CheckSpec,
        context::{
            CheckContext, CheckResult, OBSERVATION_DELAY, api_clause, check_queries,
            create_count_source,
        },
        requirement::OPENCL_1_1,
    },
};
use std::thread;

const EVENT_CLAUSE: &str = api_clause!("Event Objects");
const FLUSH_CLAUSE: &str = api_clause!("Flush and Finish");

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("event.queries", EVENT_CLAUSE, &[], |check| {
            check_runtime_commands(check, check.queue, check_event_queries)
        }),
        ("event.wait_list.commands", EVENT_CLAUSE, &[OPENCL_1_1], |check| {
            check_runtime_commands(check, check.queue, check_wait_list)
        }),
        ("event.flush", FLUSH_CLAUSE, &[], check_flush),
        ("event.wait", EVENT_CLAUSE, &[OPENCL_1_1], check_wait),
        ("event.finish", FLUSH_CLAUSE, &[OPENCL_1_1], check_finish),
        ("event.released_early", EVENT_CLAUSE, &[OPENCL_1_1], check_early_release),
        ("event.user.queries", EVENT_CLAUSE, &[OPENCL_1_1], check_user_event_queries),
        ("event.user.several", EVENT_CLAUSE, &[OPENCL_1_1], check_multiple_user_events),
        ("event.user.failure", EVENT_CLAUSE, &[OPENCL_1_1], |check| {
            run_with_termination(check, check_error_status)
        }),
    ])
}

pub fn create_kernel_checks() -> Vec<Check> {
    CheckSpec::create_checks_with_program(
        create_count_source,
        &[("event.wait_list.kernels", EVENT_CLAUSE, &[OPENCL_1_1], |check| {
            check_kernel_commands(check, check.queue, check_wait_list)
        })],
    )
}

fn check_event_queries(
    check: &CheckContext,
    queue: &Queue,
    command_type: u32,
    enqueue: &CommandFn,
) -> CheckResult {
    let event = enqueue(&[])?;
    queue.finish_commands()?;
    check_queries!(check, event,
        CL_EVENT_COMMAND_TYPE => command_type,
        CL_EVENT_COMMAND_QUEUE => queue.get_address(),
        CL_EVENT_COMMAND_EXECUTION_STATUS => raw::CL_COMPLETE,
    );
    if check.capabilities.version >= Version(1, 1) {
        check_queries!(check, event, CL_EVENT_CONTEXT => check.context.get_address());
    }
    Ok(())
}

pub fn check_flush(check: &CheckContext) -> CheckResult {
    let chain = CopyChain::new(check, check.context)?;
    chain.enqueue_first_copy(check.queue.begin_command())?;
    let second = chain.enqueue_second_copy(check.queue.begin_command())?;
    check.queue.flush_commands()?;
    check.poll_until_complete("a command after clFlush", &second)?;
    chain.check_result(check, check.queue)
}

pub fn check_wait(check: &CheckContext) -> CheckResult {
    check_wait_blocks(check, |_, first, second| Ok(first.wait_with_events(&[second])?))
}

pub fn check_finish(check: &CheckContext) -> CheckResult {
    check_wait_blocks(check, |queue, _, _| Ok(queue.finish_commands()?))
}

/// Another thread unblocks the commands after a delay, so a `wait` that does not block returns too
/// early.
fn check_wait_blocks(
    check: &CheckContext,
    wait: fn(&Queue, &Event, &Event) -> CheckResult,
) -> CheckResult {
    let (chain, user_events) = (
        CopyChain::new(check, check.context)?,
        [UserEvent::new(check.context)?, UserEvent::new(check.context)?],
    );
    let first = chain.enqueue_first_copy(check.queue.begin_command_after(&[&user_events[0]]))?;
    let second = chain.enqueue_second_copy(check.queue.begin_command_after(&[&user_events[1]]))?;
    let statuses = thread::scope(|scope| -> CheckResult<_> {
        // Dropping a `UserEvent` completes it.
        scope.spawn(|| {
            user_events.into_iter().for_each(|_user_event| thread::sleep(OBSERVATION_DELAY))
        });
        wait(check.queue, &first, &second)?;
        Ok([first.get_status()?, second.get_status()?])
    })?;
    check.check_equal(
        "CL_EVENT_COMMAND_EXECUTION_STATUS of two commands after the wait",
        statuses,
        [raw::CL_COMPLETE; 2],
    );
    chain.check_result(check, check.queue)
}

pub fn check_early_release(check: &CheckContext) -> CheckResult {
    let (chain, user_event) =
        (CopyChain::new(check, check.context)?, UserEvent::new(check.context)?);
    let first = chain.enqueue_first_copy(check.queue.begin_command_after(&[&user_event]))?;
    chain.enqueue_second_copy(check.queue.begin_command_after(&[&first]))?;
    drop(first);
    user_event.set_complete()?;
    drop(user_event);
    chain.check_result(check, check.queue)
}

fn check_user_event_queries(check: &CheckContext) -> CheckResult {
    let event = UserEvent::new(check.context)?;
    check_queries!(check, *event,
        CL_EVENT_COMMAND_TYPE => raw::CL_COMMAND_USER,
        CL_EVENT_COMMAND_QUEUE => 0usize,
        CL_EVENT_CONTEXT => check.context.get_address(),
        CL_EVENT_COMMAND_EXECUTION_STATUS => raw::CL_SUBMITTED,
    );
    check.check_reference_count("an event", &*event, raw::CL_EVENT_REFERENCE_COUNT)?;
    event.set_complete()?;
    check_queries!(check, *event, CL_EVENT_COMMAND_EXECUTION_STATUS => raw::CL_COMPLETE);
    Ok(event.wait_for_completion()?)
}

/// A command must wait for every event in its wait list, whichever of them completes last.
pub fn check_multiple_user_events(check: &CheckContext) -> CheckResult {
    for last_index in 0..3 {
        let chain = CopyChain::new(check, check.context)?;
        let user_events = [
            UserEvent::new(check.context)?,
            UserEvent::new(check.context)?,
            UserEvent::new(check.context)?,
        ];
        let first = chain.enqueue_first_copy(
            check
                .queue
                .begin_command_after(&user_events.each_ref().map(|user_event| &**user_event)),
        )?;
        chain.enqueue_second_copy(check.queue.begin_command())?;
        (0..3)
            .filter(|&index| index != last_index)
            .try_for_each(|index| user_events[index].set_complete())?;
        check_blocked_until_complete(
            check,
            &user_events[last_index],
            &[check.queue],
            &[("a command with three events in its event_wait_list", &first)],
        )?;
        chain.check_result(check, check.queue)?;
    }
    Ok(())
}

fn check_error_status(check: &CheckContext, queue: &Queue) -> CheckResult {
    let (chain, user_event) =
        (CopyChain::new(check, queue.get_context())?, UserEvent::new(queue.get_context())?);
    let copy = chain.enqueue_first_copy(queue.begin_command_after(&[&user_event]))?;
    user_event.set_status(-1000)?;
    check.check_error_code(
        "clWaitForEvents on a command that depends on a failed user event",
        copy.wait_for_completion(),
        raw::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
    );
    check.check_equal(
        "CL_EVENT_COMMAND_EXECUTION_STATUS of the failed user event",
        user_event.get_status()?,
        -1000,
    );
    let status = copy.get_status()?;
    check.warn_unless(
        "dependent status",
        status < 0,
        format_args!(
            "CL_EVENT_COMMAND_EXECUTION_STATUS of a command that depends on a failed user event: \
             expected a negative value, actual {status}"
        ),
    );
    Ok(())
}
