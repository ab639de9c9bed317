//! Checks that non-blocking OpenCL calls work inside an event's callback.

use super::CopyChain;
use crate::{
    cl::{self, Buffer, CallbackReceiver, Event, Queue, UserEvent, raw},
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, api_clause},
        requirement::OPENCL_1_1,
    },
};
use std::sync::Arc;

const CLAUSE: &str = api_clause!("Event Objects");

/// The event whose callback makes the calls. A driver may run the two kinds on different threads.
#[derive(Clone, Copy)]
enum EventKind {
    User,
    Command,
}

type CallsFn = fn(&CheckContext, EventKind) -> CheckResult;

const CALLS: [(&str, CallsFn); 6] = [
    ("query", check_query),
    ("create", check_create),
    ("enqueue", check_enqueue),
    ("set_status", check_set_status),
    ("register", check_register),
    ("release", check_release),
];

/// A fault here is often a crash or a deadlock, so each combination is a check of its own.
pub fn create_checks() -> Vec<Check> {
    let kinds = [("user", EventKind::User), ("command", EventKind::Command)];
    let create_checks = |(kind_name, kind)| {
        CALLS.map(|(name, body)| {
            let name = format!("event.callback.calls.{kind_name}.{name}");
            CheckSpec::new(name, CLAUSE, move |check| body(check, kind))
                .with_requirements([OPENCL_1_1])
                .into_check()
        })
    };
    kinds.into_iter().flat_map(create_checks).collect()
}

/// Runs `action` in the `CL_COMPLETE` callback of a new event, and passes it that event. For a
/// command, that is the application's only reference.
fn run_in_event_callback<T: Send + 'static>(
    check: &CheckContext,
    kind: EventKind,
    action: impl FnOnce(Event) -> cl::Result<T> + Send + 'static,
) -> CheckResult<T> {
    let (chain, user_event) =
        (CopyChain::new(check, check.context)?, UserEvent::new(check.context)?);
    // A deadlock must not block the session's queue.
    let queue = Queue::new(check.context)?;
    let event = match kind {
        EventKind::User => Event::clone(&user_event),
        EventKind::Command => {
            chain.enqueue_first_copy(queue.begin_command_after(&[&user_event]))?
        }
    };
    let argument = event.clone();
    let trigger = move |callback| {
        event.set_callback(raw::CL_COMPLETE, callback)?;
        drop(event);
        user_event.set_complete()?;
        queue.finish_commands()?;
        drop(chain);
        Ok(())
    };
    check.run_in_callback(move || action(argument), trigger, check.get_completion_timeout())
}

fn check_query(check: &CheckContext, kind: EventKind) -> CheckResult {
    let status = run_in_event_callback(check, kind, |event| event.get_status())?;
    check.check_equal(
        "CL_EVENT_COMMAND_EXECUTION_STATUS in the callback",
        status,
        raw::CL_COMPLETE,
    );
    Ok(())
}

fn check_create(check: &CheckContext, kind: EventKind) -> CheckResult {
    let context = check.context.clone();
    let buffer = run_in_event_callback(check, kind, move |_| {
        UserEvent::new(&context)?.set_complete()?;
        Buffer::with_data(&context, &[1u8, 2, 3, 4])
    })?;
    check.check_contents("a buffer created in the callback", check.queue, &buffer, &[1, 2, 3, 4])
}

fn check_enqueue(check: &CheckContext, kind: EventKind) -> CheckResult {
    let (chain, queue) =
        (Arc::new(CopyChain::new(check, check.context)?), Queue::new(check.context)?);
    let (callback_chain, callback_queue) = (chain.clone(), queue.clone());
    run_in_event_callback(check, kind, move |_| {
        callback_chain.enqueue_first_copy(callback_queue.begin_command())?;
        callback_chain.enqueue_second_copy(callback_queue.begin_command())?;
        callback_queue.flush_commands()
    })?;
    chain.check_result(check, &queue)
}

fn check_set_status(check: &CheckContext, kind: EventKind) -> CheckResult {
    let user_event = UserEvent::new(check.context)?;
    let target = Event::clone(&user_event);
    run_in_event_callback(check, kind, move |_| target.set_status(raw::CL_COMPLETE))?;
    check.poll_until_complete("a user event that the callback completed", &user_event)
}

fn check_register(check: &CheckContext, kind: EventKind) -> CheckResult {
    let (user_event, receiver) = (UserEvent::new(check.context)?, CallbackReceiver::default());
    let (target, callback) = (Event::clone(&user_event), receiver.create_callback(0));
    run_in_event_callback(check, kind, move |_| target.set_callback(raw::CL_COMPLETE, callback))?;
    user_event.set_complete()?;
    check.wait_for_callback(&receiver, "a registration inside a callback").map(drop)
}

/// The callback releases the last reference to its own event. A failed release is a cleanup error.
fn check_release(check: &CheckContext, kind: EventKind) -> CheckResult {
    match kind {
        EventKind::User => {
            let context = check.context.clone();
            check.wait_for_triggered_callback(
                move |receiver| UserEvent::complete_and_release_in_callback(&context, receiver),
                check.get_completion_timeout(),
            )?;
        }
        EventKind::Command => run_in_event_callback(check, kind, |_released| Ok(()))?,
    }
    check.check_queue_usable("a copy after the release", check.queue)
}
