//! Checks each method of synchronizing two commands, in each configuration of queues.

use super::{CopyChain, check_blocked_until_complete};
use crate::{
    cl::{self, Event, Info, Queue, UserEvent, raw},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
};

const MARKER_CLAUSE: &str = api_clause!("Markers, Barriers and Waiting for Events");

/// Makes later commands in the second queue wait for an event of the first queue. Returns the event
/// that those commands must have in their wait list, if any.
type SyncMethod = fn(&Queue, &Queue, &Event) -> cl::Result<Option<Event>>;

const OUT_OF_ORDER_QUEUES: Requirement =
    Requirement::Query("out-of-order queues", |check| Ok(get_out_of_order_flag(check)? != 0));

type QueueSetup = fn(&CheckContext) -> CheckResult<[Queue; 2]>;

/// Each method's name, clause and requirement, and whether it works across queues.
#[rustfmt::skip]
const SYNC_METHODS: [(&str, &str, Requirement, bool, SyncMethod); 8] = [
    ("wait_list", api_clause!("Event Objects"), OPENCL_1_1, true, |_, _, event| Ok(Some(event.clone()))),
    ("marker", MARKER_CLAUSE, OPENCL_1_2, true, |first, _, _| first.begin_command().enqueue_marker().map(Some)),
    ("marker_list", MARKER_CLAUSE, OPENCL_1_2, true, |_, second, event| second.begin_command_after(&[event]).enqueue_marker().map(Some)),
    ("barrier", MARKER_CLAUSE, OPENCL_1_2, false, |first, _, _| first.begin_command().enqueue_barrier().map(|_| None)),
    ("barrier_list", MARKER_CLAUSE, OPENCL_1_2, true, |_, second, event| second.begin_command_after(&[event]).enqueue_barrier().map(|_| None)),
    ("old_marker", MARKER_CLAUSE, OPENCL_1_1, true, |first, _, _| first.begin_command().enqueue_legacy_marker().map(Some)),
    ("old_barrier", MARKER_CLAUSE, OPENCL_1_1, false, |first, _, _| first.enqueue_legacy_barrier().map(|()| None)),
    ("old_wait", MARKER_CLAUSE, OPENCL_1_1, true, |_, second, event| second.begin_command_after(&[event]).enqueue_wait_for_events().map(|()| None)),
];

/// Each configuration's name and requirements, and whether it has two distinct queues.
const QUEUE_SETUPS: [(&str, &[Requirement], bool, QueueSetup); 4] = [
    ("in_order", &[], false, |check| Ok([check.queue.clone(), check.queue.clone()])),
    ("out_of_order", &[OUT_OF_ORDER_QUEUES], false, |check| {
        let [queue, _] = get_shared_queues(check)?;
        Ok([queue.clone(), queue])
    }),
    ("two_queues", &[], true, |check| get_shared_queues(check)),
    ("two_devices", &[], true, |check| {
        let [first, second] = check.create_two_device_contexts()?;
        Ok([
            Queue::with_flags(&first, get_out_of_order_flag(check)?)?,
            Queue::with_flags(&second, get_out_of_order_flag(check)?)?,
        ])
    }),
];

/// `CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE` if the device supports it, and otherwise 0.
fn get_out_of_order_flag(check: &CheckContext) -> CheckResult<u64> {
    Ok(check.device.get_info_number(raw::CL_DEVICE_QUEUE_PROPERTIES)?
        & raw::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
}

/// The session's two queues, which are out of order if the device supports that.
fn get_shared_queues(check: &CheckContext) -> CheckResult<[Queue; 2]> {
    let shared = &check.session.out_of_order_queues;
    if let Some(queues) = shared.get() {
        return Ok(queues.clone());
    }
    let flags = get_out_of_order_flag(check)?;
    let queues =
        [Queue::with_flags(check.context, flags)?, Queue::with_flags(check.context, flags)?];
    Ok(shared.get_or_init(|| queues).clone())
}

pub fn create_checks() -> Vec<Check> {
    create_specs("event", |_| true).into_iter().map(CheckSpec::into_check).collect()
}

/// Creates `PREFIX.SETUP.METHOD` for each configuration of queues whose name `is_selected`.
pub fn create_specs(prefix: &str, is_selected: fn(&str) -> bool) -> Vec<CheckSpec> {
    let mut specs = Vec::new();
    let setups = QUEUE_SETUPS.into_iter().filter(|setup| is_selected(setup.0));
    for (setup_name, setup_requirements, has_two_queues, create_queues) in setups {
        for (name, clause, requirement, _, synchronize) in SYNC_METHODS
            .into_iter()
            .filter(|&(.., is_cross_queue, _)| is_cross_queue || !has_two_queues)
        {
            let spec =
                CheckSpec::new(format!("{prefix}.{setup_name}.{name}"), clause, move |check| {
                    check_execution_order(check, &create_queues(check)?, synchronize)
                });
            specs.push(spec.with_requirements([&[requirement], setup_requirements].concat()));
        }
    }
    specs
}

fn check_execution_order(
    check: &CheckContext,
    [first_queue, second_queue]: &[Queue; 2],
    synchronize: SyncMethod,
) -> CheckResult {
    let (chain, user_event) = (
        CopyChain::new(check, first_queue.get_context())?,
        UserEvent::new(first_queue.get_context())?,
    );
    let first = chain.enqueue_first_copy(first_queue.begin_command_after(&[&user_event]))?;
    let sync_event = synchronize(first_queue, second_queue, &first)?;
    let second = chain
        .enqueue_second_copy(second_queue.begin_command_after(&Vec::from_iter(&sync_event)))?;
    let mut pending = vec![("the first copy", &first), ("the second copy", &second)];
    pending.extend(sync_event.as_ref().map(|event| ("the synchronization event", event)));
    check_blocked_until_complete(check, &user_event, &[first_queue, second_queue], &pending)?;
    second.wait_for_completion()?;
    first_queue.finish_commands()?;
    chain.check_result(check, second_queue)
}
