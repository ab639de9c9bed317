//! Checks `clSetEventCallback`.

use super::{CopyChain, observe_while_blocked, run_with_termination};
use crate::{
    cl::{CallbackEvent, CallbackReceiver, Event, Object, Queue, UserEvent, raw},
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, OBSERVATION_DELAY, api_clause},
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
};
use std::{iter, time::Duration};

const CLAUSE: &str = api_clause!("Event Objects");

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("event.callback.complete", CLAUSE, &[OPENCL_1_1], |check| {
            check_status_callbacks(check, &[raw::CL_COMPLETE; 8])
        }),
        ("event.callback.statuses", CLAUSE, &[OPENCL_1_2], |check| {
            check_status_callbacks(check, &[raw::CL_SUBMITTED, raw::CL_RUNNING, raw::CL_COMPLETE])
        }),
        ("event.callback.late", CLAUSE, &[OPENCL_1_1], check_late_registration),
        ("event.callback.failure", CLAUSE, &[OPENCL_1_1], |check| {
            run_with_termination(check, check_error_callbacks)
        }),
    ])
}

/// Registers a callback for each status, tagged from `first_tag`, and returns the calls to expect.
fn register_callbacks(
    receiver: &CallbackReceiver,
    event: &Event,
    statuses: &[i32],
    first_tag: u8,
) -> CheckResult<Vec<CallbackEvent>> {
    let register = |(tag, &status)| {
        event.set_callback(status, receiver.create_callback(tag))?;
        Ok(CallbackEvent { tag, object: event.get_address(), status: Some(status) })
    };
    (first_tag..).zip(statuses).map(register).collect()
}

/// Waits for `count` callbacks, and briefly for an extra one. Sorts them, as their order is
/// unspecified.
fn collect_callbacks(
    check: &CheckContext,
    receiver: &CallbackReceiver,
    count: usize,
) -> CheckResult<Vec<CallbackEvent>> {
    let mut callbacks = (0..count)
        .map(|_| check.wait_for_callback(receiver, "clSetEventCallback"))
        .collect::<CheckResult<Vec<_>>>()?;
    callbacks.extend(receiver.receive_event(OBSERVATION_DELAY));
    callbacks.sort();
    Ok(callbacks)
}

pub fn check_status_callbacks(check: &CheckContext, statuses: &[i32]) -> CheckResult {
    let (chain, user_event, receiver) = (
        CopyChain::new(check, check.context)?,
        UserEvent::new(check.context)?,
        CallbackReceiver::default(),
    );
    let events = [
        chain.enqueue_first_copy(check.queue.begin_command_after(&[&user_event]))?,
        chain.enqueue_second_copy(check.queue.begin_command())?,
    ];
    let expected = [
        register_callbacks(&receiver, &events[0], statuses, 0)?,
        register_callbacks(&receiver, &events[1], statuses, 100)?,
    ]
    .concat();
    let drain_received = || {
        Vec::from_iter(
            iter::from_fn(|| receiver.receive_event(Duration::ZERO)).take(expected.len()),
        )
    };
    let mut actual = observe_while_blocked(&user_event, &[check.queue], drain_received)?;
    let is_early = actual.iter().any(|callback| callback.status == Some(raw::CL_COMPLETE));
    check.check_true(
        "early callback",
        !is_early,
        "clSetEventCallback: a callback reported CL_COMPLETE before the event that its \
             command waits for",
    );
    check.queue.finish_commands()?;
    actual.extend(collect_callbacks(check, &receiver, expected.len() - actual.len())?);
    actual.sort();
    // A callback may receive a later status than the one that it was registered for.
    let is_match = |(actual, expected): (&CallbackEvent, &CallbackEvent)| {
        (actual.tag, actual.object) == (expected.tag, expected.object)
            && (Some(0)..=expected.status).contains(&actual.status)
    };
    check.check_true(
        "callback list",
        actual.len() == expected.len() && actual.iter().zip(&expected).all(is_match),
        format_args!(
            "clSetEventCallback: list of callbacks: expected {expected:?}, actual {actual:?}"
        ),
    );
    chain.check_result(check, check.queue)
}

fn check_late_registration(check: &CheckContext) -> CheckResult {
    let (chain, receiver) = (CopyChain::new(check, check.context)?, CallbackReceiver::default());
    let event = chain.enqueue_first_copy(check.queue.begin_command())?;
    event.wait_for_completion()?;
    let expected = register_callbacks(&receiver, &event, &[raw::CL_COMPLETE], 0)?;
    check.check_equal(
        "clSetEventCallback on a complete event: list of callbacks",
        collect_callbacks(check, &receiver, 1)?,
        expected,
    );
    Ok(())
}

/// The callback of a terminated command receives a negative error code instead of `CL_COMPLETE`.
fn check_error_callbacks(check: &CheckContext, queue: &Queue) -> CheckResult {
    let receiver = CallbackReceiver::default();
    let (chain, user_event) =
        (CopyChain::new(check, queue.get_context())?, UserEvent::new(queue.get_context())?);
    let copy = chain.enqueue_first_copy(queue.begin_command_after(&[&user_event]))?;
    register_callbacks(&receiver, &user_event, &[raw::CL_COMPLETE], 0)?;
    register_callbacks(&receiver, &copy, &[raw::CL_COMPLETE], 1)?;
    user_event.set_status(-1000)?;
    // Any call on the queue may now report the failure.
    let _ = queue.flush_commands();
    let statuses: Vec<_> = collect_callbacks(check, &receiver, 2)?
        .iter()
        .filter_map(|callback| callback.status)
        .collect();
    let are_errors = matches!(statuses[..], [..0, ..0]);
    check.check_true(
        "status",
        are_errors,
        format_args!(
            "event_command_status in the callbacks of a failed user event and of its \
                 dependent command: expected two negative values, actual {statuses:?}"
        ),
    );
    Ok(())
}
